//! Looking one move ahead.

use std::sync::atomic::{AtomicBool, Ordering};

use super::{Method, worth, worth_of_a_draw};
use crate::game::{PlayError, Runner};
use crate::spec::Seat;
use crate::state::{Move, Position, View};

pub const BREADTH: usize = 5000;
/// Positions imagined where a move's value depends on luck or on what is hidden.
const SAMPLES: usize = 12;
/// To learn whether it does, so many moves are tried again on so many further positions.
const PROBES: usize = 3;
const PROBE_SAMPLES: usize = 2;

/// Winning comes before any `evaluate`: fields compare in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
struct Value {
    /// What endings gain over a draw.
    result: f64,
    standing: f64,
}

#[derive(Clone, Copy)]
struct Candidate {
    made: Move,
    total: Value,
    samples: f64,
}

impl Candidate {
    fn mean(&self) -> Option<Value> {
        let Value { result, standing } = self.total;
        (self.samples > 0.0).then(|| Value { result: result / self.samples, standing: standing / self.samples })
    }
}

pub struct Greedy {
    runner: Runner,
    sample: Position,
    candidates: Vec<Candidate>,
}

impl Greedy {
    pub fn new(runner: Runner) -> Self {
        Self { sample: runner.position().clone(), runner, candidates: Vec::new() }
    }

    fn imagine(&mut self, view: &View) -> Result<(), PlayError> {
        self.runner.without_rollback(|runner| runner.resample(view))?;
        self.sample.clone_from(self.runner.position());
        Ok(())
    }

    fn value(&mut self, made: Move, me: Seat) -> Result<Value, PlayError> {
        self.runner.without_rollback(|runner| {
            runner.load(&self.sample);
            runner.apply(made)?;
            let seats = runner.spec().seats.len();
            let gain = runner.position().ending.map_or(0.0, |ending| worth(ending, me, seats) - worth_of_a_draw(seats));
            Ok(Value { result: gain, standing: runner.evaluate(me)?.unwrap_or(0) as f64 })
        })
    }

    /// Tries every move on one more imagined position. Gives the last fault, which may be the sample's own.
    fn weigh(&mut self, view: &View, me: Seat, stop: &AtomicBool) -> Result<Option<PlayError>, PlayError> {
        self.imagine(view)?;
        let mut fault = None;
        for at in (0..self.candidates.len()).take_while(|_| !stop.load(Ordering::Relaxed)) {
            match self.value(self.candidates[at].made, me) {
                Ok(Value { result, standing }) => {
                    let Candidate { total, samples, .. } = &mut self.candidates[at];
                    *total = Value { result: total.result + result, standing: total.standing + standing };
                    *samples += 1.0;
                }
                Err(error) if error.is_limit() => return Err(error),
                Err(error) => fault = Some(error),
            }
        }
        Ok(fault)
    }

    fn leader(&self) -> Candidate {
        let better = |best: Candidate, next: &Candidate| if next.mean() > best.mean() { *next } else { best };
        self.candidates.iter().fold(self.candidates[0], better)
    }

    /// Whether the leader, or one of a few other moves, turns out differently in another position.
    fn is_uncertain(&mut self, view: &View, me: Seat) -> Result<bool, PlayError> {
        let leader = self.leader();
        for _ in 0..PROBE_SAMPLES {
            self.imagine(view)?;
            for at in 0..self.candidates.len().min(PROBES) + 1 {
                let probe = at.checked_sub(1).map_or(leader, |at| self.candidates[at]);
                if self.value(probe.made, me).ok() != probe.mean() {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Method for Greedy {
    fn best(&mut self, view: &View, moves: &[Move], stop: &AtomicBool) -> Result<Move, PlayError> {
        let me = view.position.to_move().unwrap_or(view.position.turn);
        self.candidates.clear();
        self.candidates.extend(moves.iter().map(|&made| Candidate { made, total: Value::default(), samples: 0.0 }));
        let mut fault = self.weigh(view, me, stop)?;
        if fault.is_some() || self.is_uncertain(view, me)? {
            for _ in 1..SAMPLES {
                fault = self.weigh(view, me, stop)?;
            }
        }
        // A move that fails in every position is the script's fault, and steering round it would hide that.
        match fault.filter(|_| self.candidates.iter().any(|candidate| candidate.samples == 0.0)) {
            Some(fault) => Err(fault),
            None => Ok(self.leader().made),
        }
    }
}
