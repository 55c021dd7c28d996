//! The sets in which scripts offer moves.

use super::{Fault, Move, Scratch, bits};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::limits::{self, ACTION_ARGS};
use crate::spec::{Atom, Cell, Direction, Spec, Word};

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
    /// A bit for each of [`Offers::tests`] that its moves have still to pass.
    pub untried: u8,
    /// Set when the offers are closed.
    count: usize,
}

impl Offer {
    #[inline]
    pub const fn single(base: Move) -> Self {
        Self { base, open: None, narrowed_by: None, back: None, width: 1, set: 1, untried: 0, count: 0 }
    }

    /// Lets one argument range over a set. A set of numbers holds 64 of them.
    #[inline]
    pub fn opened(self, at: usize, set: u64, spec: &Spec) -> Self {
        let args = &spec.action(self.base.action).args[at..self.base.arity.into()];
        let narrowed_by = args[0].atom.set().filter(|_| args[1..].iter().all(|later| later.atom != args[0].atom));
        Self { open: Some(at as u8), narrowed_by, width: spec.width(args[0].atom) as u8, set, ..self }
    }

    #[inline(always)]
    pub fn with(&self, member: usize, spec: &Spec) -> Move {
        // Indexing by `open` would go through memory, and the wait for that comes just before a branch on the move.
        let arg = |at: usize| self.base.args[at] + if self.open == Some(at as u8) { member as i32 } else { 0 };
        let mut made = Move { args: [arg(0), arg(1), arg(2), arg(3)], ..self.base };
        if let Some(from) = self.back.and_then(|back| spec.geometry.next(Cell::at(member), back)) {
            made.args[0] = from.0.into();
        }
        made
    }

    pub fn moves<'a>(&'a self, spec: &'a Spec, scratch: &'a Scratch) -> impl Iterator<Item = Move> {
        bits::members(scratch.words(&self.set, self.width.into())).map(|member| self.with(member, spec))
    }

    /// Offers of one shape vary in the same arguments.
    #[inline]
    fn shape(&self) -> (Option<u8>, bool) {
        (self.open, self.back.is_some())
    }

    /// True only if the two cannot share a move.
    #[inline(always)]
    fn is_apart_from(&self, other: &Self) -> bool {
        if (self.base.action, self.base.arity) != (other.base.action, other.base.arity) {
            return true;
        }
        if self.shape() == other.shape() {
            return self.back != other.back || self.base.args != other.base.args;
        }
        self.differs_where_both_are_fixed(other)
    }

    #[inline(never)]
    fn differs_where_both_are_fixed(&self, other: &Self) -> bool {
        let varies = |offer: &Self, at: usize| offer.open == Some(at as u8) || at == 0 && offer.back.is_some();
        (0..ACTION_ARGS).any(|at| !varies(self, at) && !varies(other, at) && self.base.args[at] != other.base.args[at])
    }

    /// Whether it is of the same action and shape as an earlier one, with later arguments: as a loop makes them.
    #[inline(always)]
    fn follows(&self, earlier: &Self) -> bool {
        let form = |offer: &Self| (offer.base.action, offer.base.arity, offer.open, offer.back);
        form(self) == form(earlier) && self.base.args > earlier.base.args
    }

    /// Two of one shape that share a move have the same digest, which is below 256.
    #[inline]
    fn digest(&self) -> usize {
        let Move { action, args: [a, b, c, d], .. } = self.base;
        let way: i64 = self.back.map_or(0, |way| way.0.into());
        let [a, b, c, d] = [i64::from(a), b.into(), c.into(), d.into()];
        (101 * i64::from(action.0) + a + 17 * b + 67 * c + 151 * d + 29 * way) as usize % 256
    }
}

/// The legal moves of a position, each once, in the order offered. They live as long as their scratch memory.
#[derive(Clone, Debug, Default)]
pub struct Offers {
    pub list: Vec<Offer>,
    /// The script's tests that are put off until a move is picked or counted. Until then, not all moves are legal.
    pub tests: Vec<Word>,
    /// How many more offers rhai would have made, only to narrow them to nothing. They count towards the limit.
    unmade: usize,
    total: usize,
}

impl Offers {
    #[inline]
    pub fn clear(&mut self) {
        self.list.clear();
        self.tests.clear();
        (self.total, self.unmade) = (0, 0);
    }

    /// Gives the copy in the list, since filling that in is quicker than copying a fresh offer.
    #[inline(always)]
    pub fn push(&mut self, offer: &Offer) -> Result<&mut Offer, Fault> {
        if self.list.len() + self.unmade >= limits::OFFERS {
            return Err(too_many_offers());
        }
        Ok(self.list.push_mut(*offer))
    }

    #[inline(always)]
    pub fn leave_unmade(&mut self, offers: usize) -> Result<(), Fault> {
        self.unmade += offers;
        if self.list.len() + self.unmade > limits::OFFERS { Err(too_many_offers()) } else { Ok(()) }
    }

    /// Notes a test that the moves of some offers must pass. False if there is no bit left for it.
    #[inline]
    pub fn put_off(&mut self, test: Word, places: std::ops::Range<usize>) -> bool {
        // An offer's tests are tried in the order written, so only the latest can be shared.
        if self.tests.last() != Some(&test) {
            if self.tests.len() == u8::BITS as usize {
                return false;
            }
            self.tests.push(test);
        }
        self.list[places].iter_mut().for_each(|offer| offer.untried |= 1 << (self.tests.len() - 1));
        true
    }

    /// Counts the moves. False if they must be tidied first.
    #[inline(always)]
    pub fn tally(&mut self, scratch: &Scratch) -> bool {
        if let [only] = &mut self.list[..] {
            only.count = scratch.count(only.set, only.width.into());
            self.total = only.count;
            return true;
        }
        let (mut total, mut actions, mut twice) = (0, 0u64, 0);
        for offer in &mut self.list {
            offer.count =
                if offer.open.is_some() { scratch.count(offer.set, offer.width.into()) } else { offer.set as usize };
            total += offer.count;
            let action = 1 << (offer.base.action.0 % 64);
            (twice, actions) = (twice | actions & action, actions | action);
        }
        self.total = total;
        total <= limits::OFFERED_MOVES && (twice == 0 || !self.may_repeat())
    }

    /// False where no two offers can share a move, which is so in nearly every ruleset.
    #[inline(never)]
    fn may_repeat(&self) -> bool {
        /// Past so many comparisons, dropping repeats is quicker than ruling them out.
        const PATIENCE: usize = 20_000;
        if let [a, b, rest @ ..] = &self.list[..]
            && rest.len() <= 1
            && a.is_apart_from(b)
            && rest.first().is_none_or(|c| c.is_apart_from(a) && c.is_apart_from(b))
        {
            return false;
        }
        if self.list.is_sorted_by(|earlier, offer| offer.follows(earlier)) {
            return false;
        }
        let (mut digests, mut shapes, mut compared) = ([0; 4], [0u8; 64], 0);
        for (at, offer) in self.list.iter().enumerate() {
            if offer.count == 0 {
                continue;
            }
            let (open, steps) = offer.shape();
            let shape = 1 << (if steps { 5 } else { open.unwrap_or(4) % 8 });
            let known = &mut shapes[(5 * offer.base.action.index() + usize::from(offer.base.arity)) % 64];
            if *known & !shape != 0 || bits::contains(&digests, offer.digest()) {
                compared += at;
                if compared > PATIENCE || !self.list[..at].iter().all(|old| old.count == 0 || old.is_apart_from(offer))
                {
                    return true;
                }
            }
            *known |= shape;
            bits::insert(&mut digests, offer.digest());
        }
        false
    }

    /// Drops repeated moves, and counts the rest. No test may be pending.
    pub fn tidy(&mut self, spec: &Spec, scratch: &mut Scratch) -> Result<(), Fault> {
        if self.tally(scratch) {
            return Ok(());
        }
        if self.total > limits::OFFERED_MOVES {
            return Err(too_many_moves(self.total));
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for offer in &mut self.list {
            offer.set = scratch.filter(offer.set, offer.width.into(), |member| seen.insert(offer.with(member, spec)));
            offer.count = scratch.count(offer.set, offer.width.into());
        }
        self.total = seen.len();
        Ok(())
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.total
    }

    /// One move, without listing the others. `n` is less than [`Self::count`].
    #[inline(always)]
    pub fn nth(&self, n: usize, spec: &Spec, scratch: &Scratch) -> Move {
        let (index, member) = self.find(n, scratch);
        self.list[index].with(member, spec)
    }

    /// Which offer holds that move, and which member of its set it is.
    #[inline(always)]
    pub fn find(&self, n: usize, scratch: &Scratch) -> (usize, usize) {
        // With no branch on `n`, which is random and so would be mispredicted.
        let (mut index, mut before, mut end) = (0, 0, 0);
        for offer in &self.list[..self.list.len() - 1] {
            end += offer.count;
            index += usize::from(end <= n);
            before = std::hint::select_unpredictable(end <= n, end, before);
        }
        let offer = &self.list[index];
        let words = scratch.words(&offer.set, offer.width.into());
        (index, if offer.open.is_some() { bits::nth(words, n - before) } else { 0 })
    }

    /// Gives each wide offer a set of its own, which [`Self::withdraw`] may change.
    pub fn make_withdrawable(&mut self, scratch: &mut Scratch) {
        for offer in &mut self.list {
            offer.set = scratch.map(offer.set, offer.width.into(), |_, word| word);
        }
    }

    /// Takes out one move, after the offers were counted.
    pub fn withdraw(&mut self, (index, member): (usize, usize), scratch: &mut Scratch) {
        let offer = &mut self.list[index];
        offer.set = scratch.remove(offer.set, offer.width.into(), member);
        (offer.count, self.total) = (offer.count - 1, self.total - 1);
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
