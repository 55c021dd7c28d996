//! Which builtin a call means. The type checker and rhai's calls both ask here, so they cannot disagree.

use super::targets::{converted, converted_set, stands_for};
use super::values::Pieces;
use super::{Builtin, Context, Range, Vocabulary, offering, pieces};
use crate::diagnostic::limits;
use crate::spec::{Action, Atom, NONE, Ty, Value};
use crate::state::{Fault, fault, past_limit};

/// How an argument becomes what a parameter wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Coercion {
    /// The bits stay.
    Same,
    /// An optional must hold something.
    Present(Atom),
    /// A member, or an optional one, stands for a set.
    Single(Atom),
    /// A list stands for a set.
    Gather(Atom),
    /// A range stands for a list.
    Count,
    /// Cells, pieces or seats, of this type, stand for a set of targets.
    Aim(Ty),
    /// A set of pieces is walked in an order of its own.
    Listed,
    /// As an argument of a move, something of this type stands for cells or targets. A piece may stand for none.
    Stand(Ty, Atom),
    /// A number or a word must be one that this argument of an action can be.
    Argument(Action, u8),
}

/// The cost of a conversion that format 1 did not have. A builtin that needs one is the last resort.
const FAR: u32 = 100;

impl Coercion {
    /// With a cost, by which the closest of several builtins is chosen.
    pub fn between(given: Ty, wanted: Ty) -> Option<(Self, u32)> {
        Some(match (given, wanted) {
            _ if given == wanted => (Self::Same, 0),
            (_, Ty::Any) | (Ty::Never, _) => (Self::Same, 1),
            (Ty::Optional(a), Ty::One(b)) if a == b => (Self::Present(a), 0),
            (Ty::One(a) | Ty::Optional(a), Ty::One(set)) if a.set() == Some(set) => (Self::Single(set), 2),
            (Ty::List(a), Ty::One(set)) if a.set() == Some(set) => (Self::Gather(set), 2),
            (Ty::EmptyList, Ty::One(set)) if set.member().is_some() => (Self::Gather(set), 3),
            (Ty::Range, Ty::List(Atom::Number)) => (Self::Count, 2),
            (_, Ty::One(Atom::Targets)) if given.item().is_some_and(|it| stands_for(it, Atom::Target)) => {
                (Self::Aim(given), FAR)
            }
            _ if given.join(wanted) == wanted => (Self::Same, 1),
            _ => return None,
        })
    }

    #[inline]
    pub fn apply(self, context: &mut Context, bits: i64) -> Result<i64, Fault> {
        Ok(match self {
            Self::Present(_) | Self::Single(_) | Self::Aim(Ty::Optional(_)) if bits == NONE => {
                fault!("a value is needed here, and there is none")
            }
            Self::Same | Self::Present(_) => bits,
            Self::Single(set) => context.scratch.gather(context.width_of(set), [bits as usize]) as i64,
            Self::Gather(set) => {
                let members = context.items(Value { ty: Ty::List(set), bits });
                context.spend(members.len())?;
                context.pack(Ty::One(set), &members)
            }
            Self::Aim(Ty::One(set)) if let Some(given) = set.member() => {
                converted_set(context, given, bits as u64, Atom::Target) as i64
            }
            Self::Aim(ty) => match converted(context, Value { ty, bits }, Atom::Target) {
                Value { ty: Ty::List(_), bits } => Self::Gather(Atom::Targets).apply(context, bits)?,
                Value { bits, .. } => {
                    context.scratch.gather(context.target_width, (bits != NONE).then_some(bits as usize)) as i64
                }
            },
            Self::Listed => pieces::in_order(context, Pieces(bits as u64))? as i64,
            Self::Stand(ty, wanted) => converted(context, Value { ty, bits }, wanted).bits,
            Self::Argument(action, at) => offering::argument(context, action, at.into(), bits)?.into(),
            Self::Count => {
                let numbers = Range::from_bits(bits).numbers();
                if numbers.end - numbers.start > limits::LIST_ITEMS as i64 {
                    past_limit!("this range is longer than the limit of {} for a list", limits::LIST_ITEMS);
                }
                context.scratch.list(numbers) as i64
            }
        })
    }
}

impl Builtin {
    /// The cost of calling this builtin with these types, if it can be. [`Ty::Any`] fits every parameter.
    pub fn cost(&self, given: impl ExactSizeIterator<Item = Ty>) -> Option<u32> {
        if given.len() != self.params.len() {
            return None;
        }
        let cost = |(at, (given, &wanted)): (usize, (Ty, &Ty))| match Coercion::between(given, wanted) {
            _ if given == Ty::Any => Some(0),
            // Only the signs join things of different sorts: a zone's `.cells.count` is no count of targets.
            Some((Coercion::Aim(_), _)) if at == 0 && self.name.starts_with(char::is_alphabetic) => None,
            // `cell.count` must not quietly mean the size of a set of one, and rhai's own functions convert nothing.
            Some((Coercion::Single(_) | Coercion::Gather(_), _))
                if at == 0 && self.name.starts_with("get$") && given != Ty::EmptyList =>
            {
                None
            }
            Some((Coercion::Single(_) | Coercion::Gather(_) | Coercion::Count, _)) if self.native => None,
            found => found.map(|(_, cost)| cost),
        };
        given.zip(&self.params).enumerate().map(cost).sum()
    }

    /// Converts the arguments and calls the builtin, if the running hook may.
    pub fn invoke(&self, context: &mut Context, args: &mut [Value]) -> Result<Value, Fault> {
        if !self.mark.is_allowed(context.role) {
            return Err(self.refusal(context.role).unwrap_or_else(|| Fault::new("this cannot be done here")));
        }
        for (arg, &wanted) in args.iter_mut().zip(&self.params) {
            if let Some((coercion, _)) = Coercion::between(arg.ty, wanted).filter(|_| wanted != Ty::Any) {
                *arg = Value { ty: wanted, bits: coercion.apply(context, arg.bits)? };
            }
        }
        Ok(Value { ty: self.result, bits: self.call(context, args)? })
    }
}

impl Vocabulary {
    /// The closest of these builtins for these types. One of format 1, or of the ruleset's own, beats any newer one.
    pub fn closest(&self, among: impl Iterator<Item = usize>, given: &[Ty]) -> Option<usize> {
        let rank = |index: usize| {
            let (builtin, cost) = (&self.builtins[index], self.builtins[index].cost(given.iter().copied())?);
            Some((cost >= FAR, builtin.is_newer, builtin.is_newer && builtin.declared.is_none(), cost, index))
        };
        among.filter_map(rank).min().map(|(.., index)| index)
    }
}
