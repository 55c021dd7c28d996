//! Moves, and the sets in which scripts offer them.

use super::{Fault, Scratch, bits, fault};
use crate::diagnostic::limits::{self, ACTION_ARGS};
use crate::spec::{Action, Cell, Direction, NONE, Spec, Value};

/// An action with its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    pub action: Action,
    pub arity: u8,
    /// Zero past `arity`.
    pub args: [i32; ACTION_ARGS],
}

impl Move {
    #[inline]
    pub const fn bare(action: Action) -> Self {
        Self { action, arity: 0, args: [0; ACTION_ARGS] }
    }

    /// The arguments as the action's handler gets them: those left out are none.
    #[inline]
    pub fn values(&self, spec: &Spec) -> [Value; ACTION_ARGS] {
        let (action, mut values) = (spec.action(self.action), [Value::NOTHING; ACTION_ARGS]);
        for (at, value) in values.iter_mut().enumerate().take(action.args.len()) {
            *value = Value {
                ty: action.arg_type(at),
                bits: if at < self.arity.into() { self.args[at].into() } else { NONE },
            };
        }
        values
    }

    /// The action and then each argument, in plain lower case.
    pub fn words(&self, spec: &Spec) -> Vec<String> {
        let action = spec.action(self.action);
        let args = action.args.iter().zip(self.args).take(self.arity.into());
        std::iter::once(action.name.clone()).chain(args.map(|(arg, bits)| spec.spell(arg.atom, bits.into()))).collect()
    }

    pub fn spelt(&self, spec: &Spec) -> String {
        self.words(spec).join(" ")
    }
}

/// The moves that differ from `base` in one argument, which ranges over a set.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    /// Zero in the arguments that vary.
    pub base: Move,
    /// Which argument ranges over `set`. With none, `set` is 1 for the one move or 0 for no move.
    pub open: Option<u8>,
    /// For steps: the way from the open argument's cell back to the cell before it in the move.
    pub back: Option<Direction>,
    pub width: u8,
    pub set: u64,
}

impl Offer {
    #[inline]
    pub const fn single(base: Move) -> Self {
        Self { base, open: None, back: None, width: 1, set: 1 }
    }

    #[inline]
    fn with(&self, member: usize, spec: &Spec) -> Move {
        let mut made = self.base;
        if let Some(open) = self.open.map(usize::from) {
            made.args[open] = member as i32;
            if let Some(from) = self.back.and_then(|back| spec.geometry.next(Cell::at(member), back)) {
                made.args[open - 1] = from.0.into();
            }
        }
        made
    }

    pub fn moves<'a>(&'a self, spec: &'a Spec, scratch: &'a Scratch) -> impl Iterator<Item = Move> {
        bits::members(scratch.words(&self.set, self.width.into())).map(|member| self.with(member, spec))
    }

    #[inline]
    fn shape(&self) -> (Action, u8, Option<u8>, bool) {
        (self.base.action, self.base.arity, self.open, self.back.is_some())
    }
}

/// The legal moves of a position, each once, in the order offered. They live as long as their scratch memory.
#[derive(Clone, Debug, Default)]
pub struct Offers {
    pub list: Vec<Offer>,
    /// For each offer, the number of moves in it and before it.
    ends: Vec<u32>,
}

impl Offers {
    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.ends.clear();
    }

    #[inline]
    pub fn push(&mut self, offer: Offer) -> Result<(), Fault> {
        if self.list.len() >= limits::OFFERS {
            fault!("this makes more offers than the limit of {}", limits::OFFERS; help "offer whole sets of cells or kinds");
        }
        self.list.push(offer);
        Ok(())
    }

    /// Drops repeated moves, and counts the rest.
    #[inline]
    pub fn close(&mut self, spec: &Spec, scratch: &mut Scratch) -> Result<(), Fault> {
        let total = self.tally(scratch);
        if total > limits::OFFERED_MOVES {
            fault!("{total} moves are offered, which is more than the limit of {}", limits::OFFERED_MOVES;
                help "split the move in two, asking for the second part with `g.ask`");
        }
        if self.list.len() > 1 && self.may_repeat() {
            self.drop_repeats(spec, scratch);
            self.tally(scratch);
        }
        Ok(())
    }

    #[inline]
    fn tally(&mut self, scratch: &Scratch) -> usize {
        let mut total = 0;
        self.ends.clear();
        self.list.retain(|offer| {
            let count = scratch.count(offer.set, offer.width.into()) as u32;
            total += count;
            self.ends.extend((count > 0).then_some(total));
            count > 0
        });
        total as usize
    }

    /// False where no two offers can share a move, which is so in nearly every ruleset.
    #[inline]
    fn may_repeat(&self) -> bool {
        let apart = |a: &Offer, b: &Offer| {
            (a.base.action, a.base.arity) != (b.base.action, b.base.arity)
                || (a.shape() == b.shape() && (a.base.args, a.back) != (b.base.args, b.back))
        };
        let rising = |pair: &[Offer]| pair[0].base < pair[1].base && apart(&pair[0], &pair[1]);
        let list = &self.list;
        !(list.windows(2).all(rising)
            || (list.len() <= 64 && (1..list.len()).all(|at| list[..at].iter().all(|old| apart(old, &list[at])))))
    }

    #[cold]
    fn drop_repeats(&mut self, spec: &Spec, scratch: &mut Scratch) {
        let mut seen = std::collections::HashSet::new();
        for offer in &mut self.list {
            offer.set = scratch.filter(offer.set, offer.width.into(), |member| seen.insert(offer.with(member, spec)));
        }
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    /// One move, without listing the others. `n` is less than [`Self::count`].
    #[inline]
    pub fn nth(&self, n: usize, spec: &Spec, scratch: &Scratch) -> Move {
        let index = self.ends.iter().filter(|&&end| end as usize <= n).count();
        let (offer, before) = (&self.list[index], index.checked_sub(1).map_or(0, |at| self.ends[at] as usize));
        offer.with(bits::nth(scratch.words(&offer.set, offer.width.into()), n - before), spec)
    }

    pub fn moves<'a>(&'a self, spec: &'a Spec, scratch: &'a Scratch) -> impl Iterator<Item = Move> {
        self.list.iter().flat_map(|offer| offer.moves(spec, scratch))
    }
}
