//! Trying moves out on a copy of the position, and asking about earlier positions.
//!
//! A trial runs the move's own function and nothing that this leaves on the agenda. So it stops short of the dice and
//! the draws that follow a move, and if the function itself would use chance or turn a piece up, that is an error.

use smallvec::SmallVec;

use super::builtin::{Named, builtins};
use super::offering::Offering;
use super::values::{Game, Offered, Text};
use super::{Acting, Context, Hook, Vocabulary, narrowing};
use crate::diagnostic::limits;
use crate::spec::{Seat, Ty, Value, Word};
use crate::state::{Chance, Fault, Move, Position, Rng, fault, past_limit};

type C = Context;

/// The memory of trials, kept so that they allocate nothing.
#[derive(Clone, Debug, Default)]
pub struct Trials {
    spare: Vec<Spare>,
    /// The hashes of the positions that the running trials have left behind.
    passed: Vec<u64>,
}

/// The position from which moves are being tried.
pub(super) struct Trial<'a> {
    original: &'a Position,
    me: Seat,
    /// Where the scratch memory ended.
    top: usize,
    /// The copy is still as the original.
    is_fresh: bool,
}

impl Trial<'_> {
    pub fn make(&mut self, c: &mut C, made: Move) -> Result<(), Fault> {
        c.spend(16 + c.spec().geometry.cells.len() / 16)?;
        if !std::mem::take(&mut self.is_fresh) {
            c.table.position.copy_untracked(self.original);
        }
        c.scratch.truncate(self.top);
        c.set_me(self.me);
        c.make_on_trial(made)
    }
}

/// What a trial works with in place of the game's own.
#[derive(Clone, Debug)]
struct Spare(Box<(Position, Offering)>);

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Trying moves, and earlier positions");
    builtins! { vocabulary;
        Offer "offer.only_if_after(test, reason)",
            "Tries each move, and keeps those after which your `fn test(g)` is true. `g.me` is still the mover there.",
            only_if_after => naming(Named::Test);
        Offer "offer.only_longest(offering, most, reason)",
            "Keeps the moves that begin the longest run of moves in a row, as `moves_in_a_row` counts them.",
            only_longest => naming(Named::Offering);
        Pure "g.could_move(seat)", "Whether `moves` would offer that seat anything, were it its turn.",
            |c: &mut C, _: Game, seat| could_move(c, seat, Hook::Moves) => calling_back();
        Pure "g.could_move(seat, offering)", "The same for another function that offers moves, `fn offering(g)`.",
            |c: &mut C, _: Game, seat, name| could_move(c, seat, Hook::Question(name)) => naming(Named::Offering);
        Pure "g.moves_in_a_row(offering, most)",
            "How many of that function's moves `g.me` could make before its turn passes, up to `most`. Ending the game counts as `most`.",
            |c: &mut C, _: Game, name, most| { let most = depth(most)?; longest_run(c, name, most) } => naming(Named::Offering);
        Pure "g.times_before(part)", "How often a part named under `history` was just as it is now, when an earlier move was to be made.",
            times_before => naming(Named::Part);
    }
}

impl Context {
    /// Does `work` on a copy of the position, with the original at hand. Nothing that it does lasts.
    pub fn on_a_copy<T>(&mut self, work: impl FnOnce(&mut C, &Position) -> Result<T, Fault>) -> Result<T, Fault> {
        let fresh = || Spare(Box::new((self.table.position.clone(), Offering::default())));
        let mut spare = self.trials.spare.pop().unwrap_or_else(fresh);
        let (position, offering) = &mut *spare.0;
        let (mut acting, mut chance, mut log, mut measures) =
            (Acting::default(), Chance::quick(Rng::new(0, 0)), None, None);
        let mut exchange = |c: &mut C, position: &mut Position| {
            std::mem::swap(&mut c.table.position, position);
            std::mem::swap(&mut c.offering, offering);
            std::mem::swap(&mut c.acting, &mut acting);
            std::mem::swap(&mut c.table.chance, &mut chance);
            std::mem::swap(&mut c.table.log, &mut log);
            std::mem::swap(&mut c.reports.measures, &mut measures);
        };
        let before = (self.me(), self.table.disclosed, self.reports.ranking);
        let (passed, top) = (self.trials.passed.len(), self.scratch.len());
        position.copy_untracked(&self.table.position);
        exchange(self, position);
        let result = work(self, position);
        exchange(self, position);
        self.set_me(before.0);
        (self.table.disclosed, self.reports.ranking) = (before.1, before.2);
        self.trials.passed.truncate(passed);
        self.scratch.truncate(top);
        self.trials.spare.push(spare);
        result
    }

    /// Makes each move in turn from the present position, and asks what is then so, until `ask` gives false.
    pub fn try_each(
        &mut self,
        moves: &[Move],
        mut ask: impl FnMut(&mut C, usize) -> Result<bool, Fault>,
    ) -> Result<(), Fault> {
        self.with_trials(|c, trial| {
            for (at, &made) in moves.iter().enumerate() {
                trial.make(c, made)?;
                if !ask(c, at)? {
                    break;
                }
            }
            Ok(())
        })
    }

    /// Lets `work` try moves from the present position.
    pub(super) fn with_trials<T>(
        &mut self,
        work: impl FnOnce(&mut C, &mut Trial) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.on_a_copy(|c, original| {
            for part in &c.table.spec.history {
                c.trials.passed.push(original.hash_of(&c.table.spec, part));
            }
            let (me, top) = (c.me(), c.scratch.len());
            work(c, &mut Trial { original, me, top, is_fresh: true })
        })
    }

    fn make_on_trial(&mut self, made: Move) -> Result<(), Fault> {
        self.table.disclosed = false;
        self.acting.clear();
        let question = self.table.position.agenda.pop_if(|step| step.asks);
        let (hook, args) = self.handler(made, question.as_ref());
        self.call_back(hook, &args)?;
        if self.table.disclosed {
            let name = hook.name(self.spec());
            fault!("`{name}` uses chance or turns a piece up, so its move cannot be tried out";
                help "leave that part to a step, with `g.then`: a trial runs no steps");
        }
        Ok(())
    }

    /// What a test says of the position.
    pub(super) fn test(&mut self, name: Word) -> Result<bool, Fault> {
        match self.call_back(Hook::Query(name), &[])?.settled() {
            Value { ty: Ty::BOOLEAN, bits } => Ok(bits != 0),
            value => fault!("`{}` must give true or false, and it gives {}", self.text(name), value.ty.described()),
        }
    }
}

type Moves = SmallVec<[Move; 64]>;

/// The moves that are left in some offers, in order.
fn moves_of(c: &C, offers: Offered) -> Moves {
    c.offering.offers.list[narrowing::places(c, offers)].iter().flat_map(|it| it.moves(c.spec(), &c.scratch)).collect()
}

/// Keeps those of [`moves_of`] for which `keep` gives true.
fn retain(c: &mut C, offers: Offered, reason: Text, mut keep: impl Iterator<Item = bool>) -> Offered {
    for at in narrowing::places(c, offers) {
        let offer = c.offering.offers.list[at];
        let kept = c.scratch.filter(offer.set, offer.width.into(), |_| keep.next().unwrap_or(false));
        narrowing::cut(c, at, kept, reason);
    }
    offers
}

fn only_if_after(c: &mut C, offers: Offered, test: Word, reason: Text) -> Result<Offered, Fault> {
    let places = narrowing::places(c, offers);
    if c.offering.puts_off_trials && c.offering.offers.put_off(test, places.clone()) {
        return Ok(offers);
    }
    c.hold_trials(places)?;
    let (moves, mut passes) = (moves_of(c, offers), SmallVec::<[bool; 128]>::new());
    c.try_each(&moves, |c, _| c.test(test).map(|it| passes.push(it)).map(|()| true))?;
    Ok(retain(c, offers, reason, passes.into_iter()))
}

fn only_longest(c: &mut C, offers: Offered, offering: Word, most: i64, reason: Text) -> Result<Offered, Fault> {
    c.hold_trials(narrowing::places(c, offers))?;
    let (moves, most, turns) = (moves_of(c, offers), depth(most)?, c.table.position.turns);
    let mut lengths = SmallVec::<[usize; 64]>::new();
    c.try_each(&moves, |c, _| run_after(c, offering, most, turns).map(|it| lengths.push(it)).map(|()| true))?;
    let longest = lengths.iter().copied().max();
    Ok(retain(c, offers, reason, lengths.into_iter().map(|length| Some(length) == longest)))
}

fn depth(most: i64) -> Result<usize, Fault> {
    if most > limits::MOVES_IN_A_ROW as i64 {
        past_limit!("a trial looks no further than the limit of {} moves", limits::MOVES_IN_A_ROW);
    }
    Ok(most.max(0) as usize)
}

/// The longest run that begins with the move just tried. `turns` had ended before it.
fn run_after(c: &mut C, offering: Word, most: usize, turns: u32) -> Result<usize, Fault> {
    match &c.table.position {
        position if position.ending.is_some() => Ok(most),
        position if position.turns != turns || most <= 1 => Ok(1),
        _ => Ok(1 + longest_run(c, offering, most - 1)?),
    }
}

fn longest_run(c: &mut C, offering: Word, most: usize) -> Result<usize, Fault> {
    let (moves, turns) = (c.on_a_copy(|c, _| offered(c, Hook::Question(offering)))?, c.table.position.turns);
    if most <= 1 {
        return Ok(most.min(moves.len()));
    }
    let mut longest = 0;
    c.try_each(&moves, |c, _| {
        longest = longest.max(run_after(c, offering, most, turns)?);
        Ok(longest < most)
    })?;
    Ok(longest)
}

fn offered(c: &mut C, hook: Hook) -> Result<Moves, Fault> {
    c.offering.offers.clear();
    c.offering.puts_off_trials = false;
    c.call_back(hook, &[])?;
    c.settle_offers()?;
    c.spend(c.offering.offers.count())?;
    Ok(c.offering.offers.moves(c.spec(), &c.scratch).collect())
}

fn could_move(c: &mut C, seat: Seat, hook: Hook) -> Result<bool, Fault> {
    c.on_a_copy(|c, _| {
        c.table.position.turn = seat;
        c.table.position.agenda.clear();
        c.set_me(seat);
        c.offering.offers.clear();
        c.offering.puts_off_trials = true;
        c.call_back(hook, &[])?;
        for at in 0..c.offering.offers.list.len() {
            c.hold_trials(at..at + 1)?;
            if !c.scratch.is_empty(c.offering.offers.list[at].set, c.offering.offers.list[at].width.into()) {
                return Ok(true);
            }
        }
        Ok(false)
    })
}

fn times_before(c: &mut C, _: Game, name: Word) -> Result<usize, Fault> {
    let Some(part) = c.spec().history.iter().find(|part| part.name == name) else {
        fault!("`history` has no part `{}`", c.text(name));
    };
    let hash = c.table.position.hash_of(c.spec(), part);
    c.spend(c.spec().geometry.cells.len() / 8)?;
    Ok(c.table.position.times_before(hash) + c.trials.passed.iter().filter(|&&it| it == hash).count())
}
