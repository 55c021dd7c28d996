//! Trying moves on imagined positions, and judging where they lead.

use std::sync::Arc;

use smallvec::SmallVec;

use super::round::{Round, is_secret};
use super::value::{Appraiser, Mean, Model, Values, worth, worth_of_a_draw};
use crate::diagnostic::limits::SEATS;
use crate::game::{PlayError, Rules, Runner};
use crate::script::Hook;
use crate::spec::{Seat, Spec};
use crate::state::{Move, Position, Rng, View};

/// What one resample counts for, in moves: the engine's deal alone, or with the script's `imagine`.
const DEALING: u64 = 2;
const IMAGINING: u64 = 12;
/// A playout is given up after this many moves. That shrinks while playouts fail to end, since they teach nothing.
const LONGEST_PLAYOUT: usize = 1024;
const SHORTEST_PLAYOUT: usize = 16;
/// Of the moves that luck decides, so many of the best are weighed up to so many more times.
const LEADERS: usize = 3;
const RETRIES: u64 = 5;
/// That goes on while they are within so many errors of the best move. Luck's swing is taken to be wide until it is known.
const DOUBT: f32 = 1.5;
const FIRST_SWING: f32 = 0.2;
/// The unit of `evaluate` is found on so many random walks, of so many moves.
const WALKS: u64 = 4;
const WALK: usize = 6;
/// So many failed simulations are put down to samples that the rules could never have reached.
const FORGIVEN: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub simulations: u32,
    /// The most moves to try in all: a bound on time that is the same on every machine.
    pub moves: Option<u64>,
    /// Random moves after the tree, before the position is judged.
    pub depth: Option<usize>,
}

/// What says how good a position is.
pub enum Judge {
    /// Nothing but playing it out.
    Playouts,
    /// The ruleset's `evaluate`.
    Written,
    Learned(Box<Appraiser>),
}

impl Judge {
    /// What a ruleset gives with no learning.
    pub fn of(rules: &Rules) -> Self {
        if rules.script().has(Hook::Evaluate) { Self::Written } else { Self::Playouts }
    }

    pub fn learned(model: &Arc<Model>, spec: &Spec) -> Self {
        Self::Learned(Box::new(Appraiser::new(model, spec)))
    }
}

/// Brings `evaluate`, whose unit is the designer's own, onto the scale of wins and losses.
#[derive(Default)]
struct Scale {
    root: [f64; SEATS],
    spread: f64,
    count: f64,
    reach: Reach,
}

/// How many usual gains take a value halfway from even to a win. Over several turns with hidden pieces, the gains that
/// matter are large and seldom, and a short reach would make too little of them.
#[derive(Clone, Copy, Default)]
pub enum Reach {
    #[default]
    Near = 3,
    Far = 10,
}

/// Counts simulations that met a script error, which may be the fault of the sample and not of the script.
#[derive(Default)]
pub struct Failures(u32);

impl Failures {
    pub fn forgive(&mut self, error: PlayError, simulations: u32) -> Result<(), PlayError> {
        self.0 += 1;
        if error.is_limit() || self.0 > FORGIVEN.max(simulations / 2) { Err(error) } else { Ok(()) }
    }
}

/// None for an error that may be the fault of one imagined position.
pub fn unless_flawed<T>(result: Result<T, PlayError>) -> Result<Option<T>, PlayError> {
    result.map(Some).or_else(|error| if error.is_limit() { Err(error) } else { Ok(None) })
}

/// What a move led to, for the seat that made it.
#[derive(Clone, Copy)]
pub struct Weighed {
    pub value: f32,
    pub is_lucky: bool,
    pub ending: Option<crate::state::Ending>,
}

pub struct Lookahead {
    pub runner: Runner,
    pub judge: Judge,
    /// For the bot's own choices. The runner's stream is set anew for each move that is tried.
    pub rng: Rng,
    /// The moves tried so far.
    pub work: u64,
    /// One seat plays for a score, so that a win is not the best there is.
    pub plays_for_points: bool,
    scale: Scale,
    /// How far luck moves the value of a move.
    swing: Mean,
    patience: usize,
    spare: Position,
}

impl Lookahead {
    pub fn new(rules: &Rules, judge: Judge, rng: Rng) -> Self {
        let runner = Runner::new(rules, rng.clone());
        let plays_for_points = rules.spec().seats.len() == 1 && rules.script().has(Hook::Score);
        let (spare, scale) = (runner.position().clone(), Scale::default());
        Self {
            runner,
            judge,
            rng,
            work: 0,
            plays_for_points,
            scale,
            swing: Mean::default(),
            patience: LONGEST_PLAYOUT,
            spare,
        }
    }

    pub fn spec(&self) -> &Spec {
        self.runner.spec()
    }

    pub fn position(&self) -> &Position {
        self.runner.position()
    }

    pub fn has_judge(&self) -> bool {
        !matches!(self.judge, Judge::Playouts)
    }

    pub fn has_learned(&self) -> bool {
        matches!(self.judge, Judge::Learned(_))
    }

    /// Takes a position that fits the view, and lists its moves. The same `world` gives the same one.
    pub fn imagine(&mut self, view: &View, world: u64) -> Result<(), PlayError> {
        self.work += if self.runner.imagines() { IMAGINING } else { DEALING };
        *self.runner.rng() = Rng::new(world, 0);
        self.runner.without_rollback(|runner| runner.resample(view))
    }

    /// Makes a move in `from`, and lists no moves after it. True if it drew on `luck`.
    pub fn try_move(&mut self, from: &Position, made: Move, luck: &Rng) -> Result<bool, PlayError> {
        self.with_luck(luck, |runner| {
            runner.without_rollback(|runner| {
                runner.load(from);
                runner.apply(made)
            })
        })
    }

    /// Makes a move in the present position, and lists the next ones. True if it drew on `luck`.
    pub fn play(&mut self, made: Move, luck: &Rng) -> Result<bool, PlayError> {
        self.with_luck(luck, |runner| runner.play(made))
    }

    fn with_luck(
        &mut self,
        luck: &Rng,
        make: impl FnOnce(&mut Runner) -> Result<(), PlayError>,
    ) -> Result<bool, PlayError> {
        self.work += 1;
        self.runner.rng().clone_from(luck);
        make(&mut self.runner)?;
        Ok(self.runner.rng().clone().next_u64() != luck.clone().next_u64())
    }

    /// The listed moves, or a random choice of them if there are more than `most`.
    pub fn list(&mut self, most: usize, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend(self.runner.moves());
        if moves.len() > most {
            for at in 0..most {
                let other = at + self.rng.below(moves.len() - at);
                moves.swap(at, other);
            }
            moves.truncate(most);
        }
    }

    /// Whether a seat may make a move now.
    pub fn offers(&self, seat: Seat, made: Move) -> bool {
        self.position().to_move() == Some(seat) && self.runner.moves().any(|it| it == made)
    }

    /// Lets the other seats make, at random, the secret picks that are still to come. True if there were any.
    pub fn finish_round(&mut self, round: &mut Round, me: Seat) -> Result<bool, PlayError> {
        let before = self.work;
        while round.next(self.position()).is_some_and(|seat| seat != me) {
            self.runner.offer()?;
            let Some(pick) = self.runner.random_move().filter(|&pick| is_secret(self.spec(), pick)) else { break };
            round.add(self.position());
            self.work += 1;
            self.runner.apply(pick)?;
        }
        Ok(self.work > before)
    }

    /// Judges each move of the seat to move, all with the same luck. With a `round`, a secret move is judged once
    /// that is over.
    pub fn weigh(
        &mut self,
        from: &Position,
        moves: &[Move],
        round: Option<Round>,
        weighed: &mut Vec<Weighed>,
    ) -> Result<(), PlayError> {
        let seed = self.rng.next_u64();
        let luck = Rng::new(seed, 0);
        weighed.clear();
        for &made in moves {
            weighed.push(self.weigh_one(from, made, round, &luck)?);
        }
        let mut leaders: SmallVec<[usize; 32]> = (0..moves.len()).filter(|&at| weighed[at].is_lucky).collect();
        leaders.sort_by(|&a, &b| weighed[b].value.total_cmp(&weighed[a].value));
        leaders.truncate(LEADERS);
        for retry in 1..=RETRIES {
            let tries = retry as f32;
            let best = weighed.iter().map(|it| it.value).fold(0.0, f32::max);
            let least = best - DOUBT * self.swing.with(FIRST_SWING, 0.5) / tries.sqrt();
            leaders.retain(|at| weighed[*at].value >= least);
            // A move that has just won by luck is far ahead of the rest, and in doubt all the same.
            let is_close = weighed.iter().filter(|it| it.value >= least || it.ending.is_some()).nth(1).is_some();
            if leaders.is_empty() || !is_close && weighed[leaders[0]].ending.is_none() {
                break;
            }
            let (luck, mut shift) = (Rng::new(seed, retry), 0.0);
            for &at in &leaders {
                let change = self.weigh_one(from, moves[at], round, &luck)?.value - weighed[at].value;
                self.swing.add(change.abs(), 1.0);
                weighed[at].value += change / (tries + 1.0);
                shift += change / (tries + 1.0) / leaders.len() as f32;
            }
            // The others had the same luck, so they rise and fall with the leaders.
            let others = weighed.iter_mut().enumerate().filter(|(at, it)| it.is_lucky && !leaders.contains(at));
            others.for_each(|(_, it)| it.value += shift);
        }
        Ok(())
    }

    fn weigh_one(
        &mut self,
        from: &Position,
        made: Move,
        round: Option<Round>,
        luck: &Rng,
    ) -> Result<Weighed, PlayError> {
        let me = from.to_move().unwrap_or(from.turn);
        let mut is_lucky = self.try_move(from, made, luck)?;
        if let Some(mut round) = round.filter(|_| is_secret(self.spec(), made)) {
            round.add(from);
            is_lucky |= self.finish_round(&mut round, me)?;
        }
        Ok(Weighed { value: self.value(me)?, is_lucky, ending: self.position().ending })
    }

    /// The judge's own number for a seat: higher is better.
    pub fn standing(&mut self, seat: Seat) -> Result<f64, PlayError> {
        Ok(match &mut self.judge {
            Judge::Playouts => 0.0,
            Judge::Written => self.runner.evaluate(seat)?.unwrap_or(0) as f64,
            Judge::Learned(appraiser) => appraiser.values(&mut self.runner)?[seat.index()].into(),
        })
    }

    /// A standing as a value. That of `evaluate` is halfway where the seat stands as it did at the root.
    pub fn scaled(&self, standing: f64, seat: Seat) -> f32 {
        match self.judge {
            Judge::Playouts => worth_of_a_draw(self.spec().seats.len()),
            Judge::Written => {
                let gain = standing - self.scale.root[seat.index()];
                let halfway = f64::from(self.scale.reach as u8) * self.scale.spread.max(1.0);
                (0.5 + 0.5 * gain / (gain.abs() + halfway)) as f32
            }
            Judge::Learned(_) => standing as f32,
        }
    }

    /// What the position is worth to a seat, from 0 for a loss to 1 for a win.
    pub fn value(&mut self, seat: Seat) -> Result<f32, PlayError> {
        let is_ruled = match self.judge {
            Judge::Playouts => true,
            Judge::Written => !self.plays_for_points,
            Judge::Learned(_) => false,
        };
        match self.position().ending.filter(|_| is_ruled) {
            Some(ending) => Ok(worth(ending, seat, self.spec().seats.len())),
            None => self.standing(seat).map(|standing| self.scaled(standing, seat)),
        }
    }

    pub fn values(&mut self) -> Result<Values, PlayError> {
        if let Judge::Learned(appraiser) = &mut self.judge {
            return appraiser.values(&mut self.runner);
        }
        let mut values = Values::default();
        for seat in self.spec().everyone().iter() {
            values[seat.index()] = self.value(seat)?;
        }
        Ok(values)
    }

    /// The values after `depth` random moves: by default none with a judge, and without one all to the end.
    pub fn values_after(&mut self, depth: Option<usize>) -> Result<Values, PlayError> {
        let moves = depth.unwrap_or(if self.has_judge() { 0 } else { self.patience });
        if moves > 0 && self.position().ending.is_none() {
            self.spare.copy_untracked(self.runner.position());
            self.work += self.runner.playout_from(&self.spare, moves)? as u64;
            self.patience = match self.position().ending {
                Some(_) => LONGEST_PLAYOUT,
                None => (self.patience - self.patience / 8).max(SHORTEST_PLAYOUT),
            };
        }
        self.values()
    }

    /// Finds where `evaluate` stands in a view, and by how much a few moves change it.
    pub fn gauge(&mut self, view: &View, me: Seat, reach: Reach) -> Result<(), PlayError> {
        if !matches!(self.judge, Judge::Written) {
            return Ok(());
        }
        self.scale.reach = reach;
        // Earlier moves of the game count for as much as this one.
        self.scale.count = self.scale.count.min((WALKS as usize * WALK) as f64);
        for _ in 0..WALKS {
            let world = self.rng.next_u64();
            self.imagine(view, world)?;
            for seat in self.spec().everyone().iter() {
                self.scale.root[seat.index()] = self.standing(seat)?;
            }
            unless_flawed(self.walk(me))?;
        }
        Ok(())
    }

    fn walk(&mut self, me: Seat) -> Result<(), PlayError> {
        for _ in 0..WALK {
            self.work += self.runner.playout(1)? as u64;
            let gain = (self.standing(me)? - self.scale.root[me.index()]).abs();
            if gain > 0.0 && self.position().ending.is_none() {
                self.scale.count += 1.0;
                self.scale.spread += (gain - self.scale.spread) / self.scale.count;
            }
        }
        Ok(())
    }
}
