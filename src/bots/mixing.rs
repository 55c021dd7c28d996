//! Choosing in a round of secret picks, by regret matching. The round is played again and again from its start,
//! whoever has picked already, and every seat in it leans towards the picks that it would have done better with.
//! The average of that is a mix which a rival cannot exploit.

use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::FxHashMap;

use super::lookahead::{Budget, Failures, Lookahead};
use super::round::{Round, is_secret, under_way};
use super::sight::{extended, situation};
use super::value::Values;
use crate::diagnostic::limits::SEATS;
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::{Move, Position, Rng, View};

/// The most picks that the bot weighs, and the most among which an imagined rival learns to choose.
const BREADTH: usize = 1000;
const RIVALS_BREADTH: usize = 128;
/// The most situations kept, which bounds memory.
const SITUATIONS: usize = 50_000;
/// A pick that is so much rarer than the commonest is left over from early guesses, and is never made.
const RARE: f64 = 0.04;
/// The key of the choice that is to be made.
const OWN: u64 = 0;

/// What one seat has learned in one situation.
#[derive(Default)]
struct Mix {
    regrets: Vec<f64>,
    /// Each pick's chance, summed over the plays.
    chances: Vec<f64>,
}

/// A point in a play of the round.
#[derive(Clone, Copy, Default)]
struct Stage {
    step: usize,
    round: Round,
    histories: [u64; SEATS],
}

struct Choice {
    position: Position,
    stage: Stage,
    mover: Seat,
    key: u64,
    picks: Vec<Move>,
}

struct Solver<'a> {
    look: &'a mut Lookahead,
    /// The picks made so far: the bot's own whole, and of the others' only the action.
    made: &'a [(Seat, Move)],
    me: Seat,
    moves: &'a [Move],
    depth: Option<usize>,
    world: u64,
    mixes: FxHashMap<u64, Mix>,
}

/// None if this is no such round, or it cannot be played again from its start.
pub fn choose(
    look: &mut Lookahead,
    view: &View,
    moves: &[Move],
    budget: Budget,
    stop: &AtomicBool,
) -> Result<Option<Move>, PlayError> {
    let (start, made) = under_way(view).map_or((view, &[][..]), |run| (&run.before, &run.moves));
    let is_alone = look.position().playing.len() < 2;
    if is_alone || made.is_empty() && !moves.iter().any(|&it| is_secret(look.spec(), it)) {
        return Ok(None);
    }
    let moves = &moves[..moves.len().min(BREADTH).min(budget.simulations as usize + 1)];
    let me = view.position.to_move().unwrap_or(view.position.turn);
    let end = look.work.saturating_add(budget.moves.unwrap_or(u64::MAX));
    let mut solver = Solver { look, made, me, moves, depth: budget.depth, world: 0, mixes: FxHashMap::default() };
    let (mut failures, mut plays, mut contested) = (Failures::default(), 0, 0);
    for attempt in 1..=budget.simulations {
        if stop.load(Ordering::Relaxed) || solver.look.work >= end {
            break;
        }
        match solver.improve(start, attempt.into()) {
            Ok(None) => {}
            Ok(Some(rivals_learned)) => (plays, contested) = (plays + 1, contested + u32::from(rivals_learned)),
            Err(error) => failures.forgive(error, attempt)?,
        }
    }
    let Some(Mix { regrets, chances }) = solver.mixes.get(&OWN).filter(|_| plays > 0) else { return Ok(None) };
    let highest = |numbers: &[f64]| numbers.iter().copied().fold(f64::MIN, f64::max);
    // Rivals whose situations do not come up again pick at random, and against that the best pick needs no mixing.
    if 2 * contested < plays {
        return Ok(regrets.iter().position(|&regret| regret == highest(regrets)).map(|at| moves[at]));
    }
    let least = RARE * highest(chances);
    let chances: Vec<f64> = chances.iter().map(|&chance| if chance < least { 0.0 } else { chance }).collect();
    Ok(Some(moves[draw(&chances, &mut solver.look.rng)]))
}

impl Solver<'_> {
    /// Plays the round once, and then each of its choices in every other way. Says whether a rival learned from that;
    /// None if the play did not lead to the bot's choice.
    fn improve(&mut self, start: &View, weight: f64) -> Result<Option<bool>, PlayError> {
        self.world = self.look.rng.next_u64();
        self.look.imagine(start, self.world)?;
        let mut choices = Vec::new();
        if self.play(Stage::default(), None, Some(&mut choices))?.is_none() {
            return Ok(None);
        }
        let mut lessons = Vec::new();
        for choice in choices.iter().filter(|it| it.key == OWN || (2..=RIVALS_BREADTH).contains(&it.picks.len())) {
            if choice.key != OWN && !self.mixes.contains_key(&choice.key) {
                if self.mixes.len() < SITUATIONS {
                    self.mixes.insert(choice.key, Mix::default());
                }
                continue;
            }
            let mut gains = Vec::with_capacity(choice.picks.len());
            for &pick in &choice.picks {
                self.look.runner.load(&choice.position);
                let Some(values) = self.play(choice.stage, Some((choice.key, pick)), None)? else { return Ok(None) };
                gains.push(f64::from(values[choice.mover.index()]));
            }
            lessons.push((choice, gains));
        }
        for (choice, gains) in &lessons {
            self.mixes.entry(choice.key).or_default().learn(gains, weight);
        }
        Ok(Some(lessons.iter().any(|(choice, _)| choice.mover != self.me)))
    }

    /// Plays from `stage` to the end of the round. `first` is a pick to begin with, and the key of its situation.
    fn play(
        &mut self,
        mut stage: Stage,
        mut first: Option<(u64, Move)>,
        mut choices: Option<&mut Vec<Choice>>,
    ) -> Result<Option<Values>, PlayError> {
        while let Some(mover) = self.look.position().to_move() {
            // Each step has the same luck however the steps before it went.
            let mut luck = Rng::new(self.world, 1 + stage.step as u64);
            let mut lots = Rng::new(luck.next_u64(), 0);
            let (key, pick) = match first.take() {
                Some(first) => first,
                None => {
                    let Some((key, picks)) = self.picks(&stage, mover) else { return Ok(None) };
                    let chances = self.mixes.get(&key).filter(|mix| mix.regrets.len() == picks.len());
                    let pick = picks[match chances {
                        Some(mix) => draw(&mix.present(), &mut lots),
                        None => lots.below(picks.len()),
                    }];
                    if let Some(choices) = &mut choices {
                        choices.push(Choice { position: self.look.position().clone(), stage, mover, key, picks });
                    }
                    (key, pick)
                }
            };
            stage.round.add(self.look.position());
            stage.step += 1;
            stage.histories[mover.index()] = key;
            self.look.play(pick, &luck)?;
            let spec = self.look.spec();
            for seat in spec.everyone().iter() {
                stage.histories[seat.index()] = extended(spec, stage.histories[seat.index()], seat, mover, pick);
            }
            // An open move by a seat that has not picked is made blind, so it is the last of the round.
            let is_blind = |next: Seat| next != mover || self.look.runner.moves().any(|it| is_secret(spec, it));
            let goes_on = is_secret(spec, pick) && stage.round.next(self.look.position()).is_some_and(is_blind);
            if stage.step > self.made.len() && !goes_on {
                break;
            }
        }
        if stage.step <= self.made.len() {
            return Ok(None);
        }
        *self.look.runner.rng() = Rng::new(self.world, u64::MAX);
        self.look.values_after(self.depth).map(Some)
    }

    /// The key of the mover's situation, and what it may pick. None if the play has left the way that the round went.
    fn picks(&self, stage: &Stage, mover: Seat) -> Option<(u64, Vec<Move>)> {
        let mut picks: Vec<Move> = self.look.runner.moves().collect();
        if stage.step == self.made.len() {
            picks.sort_unstable();
            let is_same = mover == self.me && self.moves.iter().all(|made| picks.binary_search(made).is_ok());
            return is_same.then(|| (OWN, self.moves.to_vec()));
        }
        if let Some(&(seat, made)) = self.made.get(stage.step) {
            picks.retain(|it| seat == mover && if seat == self.me { *it == made } else { it.action == made.action });
        }
        let key = situation(self.look.spec(), self.look.position(), mover, stage.histories[mover.index()], &picks);
        (!picks.is_empty()).then_some((key, picks))
    }
}

impl Mix {
    /// Each pick's chance now: in proportion to how much it is missed.
    fn present(&self) -> Vec<f64> {
        let total: f64 = self.regrets.iter().map(|regret| regret.max(0.0)).sum();
        let even = 1.0 / self.regrets.len() as f64;
        self.regrets.iter().map(|regret| if total > 0.0 { regret.max(0.0) / total } else { even }).collect()
    }

    /// Later plays count for more in the average, since the early ones are guesses.
    fn learn(&mut self, gains: &[f64], weight: f64) {
        self.regrets.resize(gains.len(), 0.0);
        self.chances.resize(gains.len(), 0.0);
        let present = self.present();
        let expected: f64 = present.iter().zip(gains).map(|(chance, gain)| chance * gain).sum();
        for (at, gain) in gains.iter().enumerate() {
            self.regrets[at] += gain - expected;
            self.chances[at] += weight * present[at];
        }
    }
}

/// An index, as likely as its weight.
fn draw(weights: &[f64], rng: &mut Rng) -> usize {
    let mut rest = weights.iter().sum::<f64>() * (rng.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
    let passes = |weight: &f64| {
        rest -= weight;
        rest < 0.0
    };
    weights.iter().position(passes).unwrap_or(0)
}
