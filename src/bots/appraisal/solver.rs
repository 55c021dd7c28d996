//! The exact value of a position in which nothing is hidden, as far as neither luck nor a secret move has a say.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use super::Forecast;
use crate::bots::lookahead::{Lookahead, unless_flawed};
use crate::bots::round::is_secret;
use crate::bots::value::Values;
use crate::game::{PlayError, Rules};
use crate::spec::Seat;
use crate::state::{Move, Position, Rng};

/// The moves that are tried for one position: in compiled code, and where part of the script is on rhai.
const MOVES: u64 = 250_000;
const INTERPRETED_MOVES: u64 = 80_000;
/// The reach of each attempt is so many times that of the last.
const GROWTH: f64 = 6.0;
/// A position's reach is shared among the moves that are still open, so forced lines are followed far, but not for ever.
const LEAST_DIVISOR: f64 = 1.15;
const DEEPEST: usize = 400;

#[derive(Clone, Copy)]
enum Known {
    /// What each seat gets with the best play, and a move that leads to it.
    Solved(Values, Move),
    /// It was tried with this reach.
    Open(f64),
}

/// What a move leads to.
enum Sequel {
    Solved(Values),
    Open(Box<Position>, u64),
    /// Luck or a secret decides.
    Uncertain,
}

pub struct Solver<'a> {
    forecast: &'a dyn Forecast,
    stop: &'a AtomicBool,
    allowance: u64,
    /// Where the rules look back, a position is also the way to it.
    has_history: bool,
    known: FxHashMap<u64, Known>,
    /// The work at which this attempt is given up.
    end: u64,
    /// More reach might have solved more.
    fell_short: bool,
}

fn key(content: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    hasher.finish()
}

impl<'a> Solver<'a> {
    pub fn new(rules: &Rules, forecast: &'a dyn Forecast, stop: &'a AtomicBool) -> Self {
        let allowance = if rules.script().obstacles().is_empty() { MOVES } else { INTERPRETED_MOVES };
        let has_history = !rules.spec().history.is_empty();
        Self { forecast, stop, allowance, has_history, known: FxHashMap::default(), end: 0, fell_short: false }
    }

    /// What each seat gets with the best play, and a move that leads to it. Asking again costs nothing.
    pub fn solve(&mut self, look: &mut Lookahead, position: &Position) -> Result<Option<(Values, Move)>, PlayError> {
        let key = key(position);
        self.deepen(look, position, key)?;
        Ok(if let Some(&Known::Solved(values, best)) = self.known.get(&key) { Some((values, best)) } else { None })
    }

    /// What each seat gets after this move.
    pub fn solve_move(
        &mut self,
        look: &mut Lookahead,
        from: &Position,
        made: Move,
    ) -> Result<Option<Values>, PlayError> {
        match self.sequel(look, from, key(from), made)? {
            Sequel::Solved(values) => Ok(Some(values)),
            Sequel::Open(position, key) => self.deepen(look, &position, key),
            Sequel::Uncertain => Ok(None),
        }
    }

    fn deepen(&mut self, look: &mut Lookahead, position: &Position, key: u64) -> Result<Option<Values>, PlayError> {
        self.end = look.work + self.allowance;
        let mut reach = 1.0;
        loop {
            self.fell_short = false;
            if let Some(values) = self.visit(look, position, key, reach, 0)? {
                return Ok(Some(values));
            }
            reach *= GROWTH;
            if !self.fell_short || self.is_spent(look) || reach.is_infinite() {
                self.known.insert(key, Known::Open(f64::INFINITY));
                return Ok(None);
            }
        }
    }

    fn is_spent(&self, look: &Lookahead) -> bool {
        look.work >= self.end || self.stop.load(Ordering::Relaxed)
    }

    fn sequel(&self, look: &mut Lookahead, from: &Position, path: u64, made: Move) -> Result<Sequel, PlayError> {
        if is_secret(look.spec(), made) || unless_flawed(look.try_move(from, made, &Rng::new(0, 0)))? != Some(false) {
            return Ok(Sequel::Uncertain);
        }
        let position = look.position();
        if let Some(ending) = position.ending {
            return Ok(Sequel::Solved(self.forecast.ended(ending)));
        }
        let key = if self.has_history { key((path, made)) } else { key(position) };
        Ok(match self.known.get(&key) {
            Some(&Known::Solved(values, _)) => Sequel::Solved(values),
            _ => Sequel::Open(Box::new(position.clone()), key),
        })
    }

    /// With no reach, it looks only at what the moves do at once.
    fn visit(
        &mut self,
        look: &mut Lookahead,
        position: &Position,
        key: u64,
        reach: f64,
        depth: usize,
    ) -> Result<Option<Values>, PlayError> {
        match self.known.get(&key) {
            Some(&Known::Solved(values, _)) => return Ok(Some(values)),
            Some(&Known::Open(tried)) if tried >= reach => {
                self.fell_short |= tried.is_finite();
                return Ok(None);
            }
            _ => {}
        }
        look.runner.load(position);
        let Some(mover) = position.to_move().filter(|_| !self.is_spent(look) && depth < DEEPEST) else {
            return Ok(None);
        };
        if unless_flawed(look.runner.offer())?.is_none() {
            return Ok(None);
        }
        // A line that comes back here finds it tried.
        self.known.insert(key, Known::Open(reach));
        let wins = |sequel: &Sequel| matches!(sequel, Sequel::Solved(values) if values[mover.index()] >= 1.0);
        let mut sequels = Vec::new();
        for made in Vec::from_iter(look.runner.moves()) {
            sequels.push((made, self.sequel(look, position, key, made)?));
            if sequels.last().is_some_and(|(_, sequel)| wins(sequel)) {
                return Ok(self.conclude(key, mover, &sequels[sequels.len() - 1..]));
            }
        }
        let open = |sequels: &[(Move, Sequel)]| sequels.iter().filter(|(_, it)| matches!(it, Sequel::Open(..))).count();
        self.fell_short |= reach < 1.0 && open(&sequels) > 0;
        // Moves that lose to one reply are found first, and take no share of the reach.
        for is_thorough in [false, true].into_iter().filter(|_| reach >= 1.0) {
            let share = if is_thorough { reach / (open(&sequels) as f64).max(LEAST_DIVISOR) } else { 0.0 };
            for at in (0..sequels.len()).filter(|_| !is_thorough || share >= 1.0) {
                let Sequel::Open(next, next_key) = &sequels[at].1 else { continue };
                let Some(values) = self.visit(look, next, *next_key, share, depth + 1)? else { continue };
                sequels[at].1 = Sequel::Solved(values);
                if wins(&sequels[at].1) {
                    return Ok(self.conclude(key, mover, &sequels[at..=at]));
                }
            }
        }
        Ok(self.conclude(key, mover, &sequels))
    }

    /// The best of these moves, if all are solved. Those that are equally good for the mover are equally likely.
    fn conclude(&mut self, key: u64, mover: Seat, sequels: &[(Move, Sequel)]) -> Option<Values> {
        let solved = |(made, it): &(Move, Sequel)| if let Sequel::Solved(it) = it { Some((*made, *it)) } else { None };
        let mut best: Vec<(Move, Values)> = sequels.iter().map(solved).collect::<Option<_>>()?;
        let most = best.iter().map(|(_, values)| values[mover.index()]).fold(0.0, f32::max);
        best.retain(|(_, values)| values[mover.index()] == most);
        let mean = |seat: usize| best.iter().map(|(_, it)| f64::from(it[seat])).sum::<f64>() / best.len() as f64;
        let values = std::array::from_fn(|seat| mean(seat) as f32);
        self.known.insert(key, Known::Solved(values, best.first()?.0));
        Some(values)
    }
}
