//! Moves, and the sets in which scripts offer them.

use super::{Fault, Scratch, bits};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::limits::{self, ACTION_ARGS};
use crate::spec::{Action, Atom, Cell, Direction, NONE, Spec, Value};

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

    /// None for an argument that is left out.
    #[inline(always)]
    pub fn bits(&self, at: usize) -> i64 {
        if at < self.arity.into() { self.args[at % ACTION_ARGS].into() } else { NONE }
    }

    /// The arguments as the action's handler gets them: those left out are none.
    #[inline]
    pub fn values(&self, spec: &Spec) -> [Value; ACTION_ARGS] {
        let (action, mut values) = (spec.action(self.action), [Value::NOTHING; ACTION_ARGS]);
        for (at, value) in values.iter_mut().enumerate().take(action.args.len()) {
            *value = Value { ty: action.arg_type(at), bits: self.bits(at) };
        }
        values
    }

    /// The action and then each argument, in plain lower case.
    pub fn words(&self, spec: &Spec) -> Vec<String> {
        let action = spec.action(self.action);
        let args = action.args.iter().zip(self.args).take(self.arity.into());
        std::iter::once(action.name.clone()).chain(args.map(|(arg, bits)| spec.spell_arg(arg, bits.into()))).collect()
    }

    /// The cells that it names.
    pub fn cells<'a>(&self, spec: &'a Spec) -> impl Iterator<Item = Cell> + use<'a> {
        let args = spec.action(self.action).args.iter().zip(self.args).take(self.arity.into());
        let is_cell =
            |atom, bits: i32| atom == Atom::Cell || (atom == Atom::Target && spec.target_cell(bits.into()).is_some());
        args.filter(move |(arg, bits)| is_cell(arg.atom, *bits)).map(|(_, bits)| Cell::at(bits as usize))
    }

    pub fn spelt(&self, spec: &Spec) -> String {
        self.words(spec).join(" ")
    }
}

/// The moves that differ from `base` in one argument, which ranges over a set.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    /// Zero in the arguments that vary; but a number that varies counts from the multiple of 64 that is here.
    pub base: Move,
    /// Which argument ranges over `set`. With none, `set` is 1 for the one move or 0 for no move.
    pub open: Option<u8>,
    /// The type of set that narrows the open argument, if no later argument has its type.
    pub narrowed_by: Option<Atom>,
    /// For steps: the way from the open argument's cell back to the cell before it in the move.
    pub back: Option<Direction>,
    pub width: u8,
    pub set: u64,
    /// Set when the offers are closed.
    count: usize,
}

impl Offer {
    pub const fn single(base: Move) -> Self {
        Self { base, open: None, narrowed_by: None, back: None, width: 1, set: 1, count: 0 }
    }

    /// Lets one argument range over a set. A set of numbers holds 64 of them.
    pub fn opened(self, at: usize, set: u64, spec: &Spec) -> Self {
        let args = &spec.action(self.base.action).args[at..self.base.arity.into()];
        let narrowed_by = args[0].atom.set().filter(|_| args[1..].iter().all(|later| later.atom != args[0].atom));
        Self { open: Some(at as u8), narrowed_by, width: spec.width(args[0].atom) as u8, set, ..self }
    }

    #[inline(always)]
    pub fn with(&self, member: usize, spec: &Spec) -> Move {
        let open = self.open.map_or(usize::MAX, usize::from);
        let mut args = std::array::from_fn(|at| self.base.args[at] + if at == open { member as i32 } else { 0 });
        if let Some(from) = self.back.and_then(|back| spec.geometry.next(Cell::at(member), back)) {
            args[0] = from.0.into();
        }
        Move { args, ..self.base }
    }

    pub fn moves<'a>(&'a self, spec: &'a Spec, scratch: &'a Scratch) -> impl Iterator<Item = Move> {
        bits::members(scratch.words(&self.set, self.width.into())).map(|member| self.with(member, spec))
    }

    /// True only if the two cannot share a move.
    #[inline]
    fn is_apart_from(&self, other: &Self) -> bool {
        (self.base.action, self.base.arity) != (other.base.action, other.base.arity)
            || ((self.open, self.back.is_some()) == (other.open, other.back.is_some())
                && (self.back != other.back || self.base.args != other.base.args))
    }
}

/// The legal moves of a position, each once, in the order offered. They live as long as their scratch memory.
#[derive(Clone, Debug, Default)]
pub struct Offers {
    pub list: Vec<Offer>,
    total: usize,
}

impl Offers {
    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.total = 0;
    }

    /// Gives the copy in the list, since filling that in is quicker than copying a fresh offer.
    #[inline(always)]
    pub fn push(&mut self, offer: &Offer) -> Result<&mut Offer, Fault> {
        if self.list.len() >= limits::OFFERS {
            return Err(too_many_offers());
        }
        Ok(self.list.push_mut(*offer))
    }

    /// Drops repeated moves, and counts the rest.
    #[inline(always)]
    pub fn close(&mut self, spec: &Spec, scratch: &mut Scratch) -> Result<(), Fault> {
        let shares_action = self.tally(scratch);
        if self.total > limits::OFFERED_MOVES {
            return Err(too_many_moves(self.total));
        }
        if shares_action && self.may_repeat() {
            self.drop_repeats(spec, scratch);
        }
        Ok(())
    }

    /// Also says whether two offers may be of one action.
    #[inline(always)]
    fn tally(&mut self, scratch: &Scratch) -> bool {
        let (mut total, mut actions, mut twice) = (0, 0u64, 0);
        for offer in &mut self.list {
            offer.count = scratch.count(offer.set, offer.width.into());
            total += offer.count;
            let action = 1 << (offer.base.action.0 % 64);
            (twice, actions) = (twice | actions & action, actions | action);
        }
        self.total = total;
        twice != 0
    }

    /// False where no two offers can share a move, which is so in nearly every ruleset.
    fn may_repeat(&mut self) -> bool {
        if self.list.len() > 8 {
            self.list.retain(|offer| offer.count > 0);
        }
        let list = &self.list;
        let rising = |pair: &[Offer]| pair[0].base < pair[1].base && pair[0].is_apart_from(&pair[1]);
        let all_apart = || (1..list.len()).all(|at| list[..at].iter().all(|old| old.is_apart_from(&list[at])));
        !((list.len() > 4 && list.windows(2).all(rising)) || (list.len() <= 64 && all_apart()))
    }

    #[cold]
    fn drop_repeats(&mut self, spec: &Spec, scratch: &mut Scratch) {
        let mut seen = std::collections::HashSet::new();
        for offer in &mut self.list {
            offer.set = scratch.filter(offer.set, offer.width.into(), |member| seen.insert(offer.with(member, spec)));
        }
        self.tally(scratch);
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.total
    }

    /// One move, without listing the others. `n` is less than [`Self::count`].
    #[inline(always)]
    pub fn nth(&self, n: usize, spec: &Spec, scratch: &Scratch) -> Move {
        // With no branch on `n`, which is random and so would be mispredicted.
        let (mut index, mut before, mut end) = (0, 0, 0);
        for offer in &self.list {
            end += offer.count;
            index += usize::from(end <= n);
            before = std::hint::select_unpredictable(end <= n, end, before);
        }
        let offer = &self.list[index];
        let words = scratch.words(&offer.set, offer.width.into());
        offer.with(if offer.open.is_some() { bits::nth(words, n - before) } else { 0 }, spec)
    }

    pub fn moves<'a>(&'a self, spec: &'a Spec, scratch: &'a Scratch) -> impl Iterator<Item = Move> {
        self.list.iter().flat_map(|offer| offer.moves(spec, scratch))
    }
}

#[cold]
fn too_many_offers() -> Fault {
    Diagnostic::past_limit(format!("this makes more offers than the limit of {}", limits::OFFERS))
        .help(
            "offer whole sets of cells or kinds; where numbers or words come before them, each is an offer of its own",
        )
        .into()
}

#[cold]
fn too_many_moves(total: usize) -> Fault {
    Diagnostic::past_limit(format!(
        "{total} moves are offered, which is more than the limit of {}",
        limits::OFFERED_MOVES
    ))
    .help("split the move in two, asking for the second part with `g.ask`")
    .into()
}
