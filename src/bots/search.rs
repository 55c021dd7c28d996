//! Information-set Monte Carlo tree search, with one tree for each seat.
//!
//! Each simulation plays on a position freshly resampled from the view. A seat's statistics are filed under the
//! moves that it has seen since the search began, never under the sampled position, so no choice can depend on a
//! hidden piece or on the arguments of another seat's secret move.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Method, worth, worth_of_a_draw};
use crate::diagnostic::limits::SEATS;
use crate::game::{PlayError, Runner};
use crate::spec::Seat;
use crate::state::{Ending, Move, View};

/// The most moves weighed in one position below the root.
const BREADTH: usize = 256;
/// The most moves that one simulation follows in the tree.
const DEEPEST: usize = 200;
/// Past this many edges the trees stop growing, which bounds memory at about 100 MB.
const EDGES: usize = 1_500_000;
/// A playout that has no `evaluate` to turn to is given up after this many moves.
const LONGEST_PLAYOUT: usize = 1024;
const SHORTEST_PLAYOUT: usize = 16;
/// What one resample counts for, in moves: the engine's deal alone, or with the script's `imagine`.
const DEALING: u64 = 2;
const IMAGINING: u64 = 12;
/// So many failed simulations are put down to samples that the rules could never have reached.
const FORGIVEN: u32 = 16;
/// The weight of exploration in UCB1. Judged positions differ by less than wins and losses do.
const EXPLORATION: f64 = 0.7;
const EXPLORATION_JUDGED: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub simulations: u32,
    /// The most moves to simulate in all: a bound on time that is the same on every machine.
    pub moves: Option<u64>,
    /// Random moves after the tree, before `evaluate` is asked.
    pub depth: Option<usize>,
}

/// A move of one seat after one history.
#[derive(Clone, Copy, Default)]
struct Edge {
    visits: u32,
    /// How often it was legal when that history came up.
    offered: u32,
    /// How often it won the game on the spot.
    wins: u32,
    total: f64,
}

impl Edge {
    fn always_wins(&self) -> bool {
        self.wins == self.visits
    }
}

type PerSeat<T> = [T; SEATS];

/// Where a simulation stopped.
enum Leaf {
    Ended(Ending),
    Judged(PerSeat<f64>),
    Open,
}

#[derive(Default)]
struct Trees {
    edges: FxHashMap<u64, Edge>,
    exploration: f64,
    /// The edges that this simulation followed, with who moved.
    path: Vec<(u64, Seat)>,
    /// The last of them ended the game.
    decisive: bool,
    sampled: Vec<Move>,
    moves_made: u64,
}

/// Brings `evaluate`, whose unit is the designer's own, onto the scale of wins and losses.
#[derive(Default)]
struct Scale {
    root: PerSeat<f64>,
    spread: f64,
    count: f64,
}

pub struct Search {
    runner: Runner,
    budget: Budget,
    trees: Trees,
    /// Shrinks while playouts fail to end, since they then teach nothing.
    patience: usize,
}

impl Search {
    pub fn new(runner: Runner, budget: Budget) -> Self {
        Self { runner, budget, trees: Trees::default(), patience: LONGEST_PLAYOUT }
    }

    fn rewards(&mut self, leaf: &Leaf, scale: &mut Scale) -> PerSeat<f64> {
        let seats = self.runner.spec().seats.len();
        match leaf {
            Leaf::Ended(ending) => {
                self.patience = LONGEST_PLAYOUT;
                std::array::from_fn(|seat| worth(*ending, Seat::at(seat), seats))
            }
            Leaf::Judged(standings) => scale.rewards(standings, seats),
            Leaf::Open => {
                self.patience = (self.patience - self.patience / 8).max(SHORTEST_PLAYOUT);
                [worth_of_a_draw(seats); SEATS]
            }
        }
    }
}

impl Method for Search {
    fn best(&mut self, view: &View, moves: &[Move], stop: &AtomicBool) -> Result<Move, PlayError> {
        self.runner.resample(view)?;
        let root = standings(&mut self.runner)?;
        let mut scale = Scale { root: root.unwrap_or_default(), ..Scale::default() };
        self.trees.edges.clear();
        self.trees.moves_made = 0;
        self.trees.exploration = if root.is_some() { EXPLORATION_JUDGED } else { EXPLORATION };
        let depth = self.budget.depth.or(root.map(|_| 0));
        let mut failures = 0;
        for done in 0..self.budget.simulations {
            if stop.load(Ordering::Relaxed) || self.budget.moves.is_some_and(|most| self.trees.moves_made >= most) {
                break;
            }
            let depth = depth.unwrap_or(self.patience);
            let leaf = match self.runner.without_rollback(|runner| self.trees.simulate(runner, view, moves, depth)) {
                Ok(leaf) => leaf,
                Err(error) if error.is_limit() || failures >= FORGIVEN.max(done / 2) => return Err(error),
                Err(_) => {
                    failures += 1;
                    Leaf::Open
                }
            };
            let rewards = self.rewards(&leaf, &mut scale);
            self.trees.learn(&rewards);
        }
        let me = view.position.to_move().unwrap_or(view.position.turn);
        let merit = |made: Move| self.trees.edges.get(&edge_key(0, me, made)).map(|it| (it.always_wins(), it.total));
        Ok(moves.iter().fold(moves[0], |best, &next| if merit(next) > merit(best) { next } else { best }))
    }
}

impl Trees {
    fn simulate(&mut self, runner: &mut Runner, view: &View, roots: &[Move], depth: usize) -> Result<Leaf, PlayError> {
        self.path.clear();
        self.decisive = false;
        runner.resample(view)?;
        let mut histories: PerSeat<u64> = [0; SEATS];
        while let Some(mover) = runner.position().to_move() {
            let history = histories[mover.index()];
            let (made, is_new) = self.select(runner, history, mover, self.path.is_empty().then_some(roots));
            self.path.push((edge_key(history, mover, made), mover));
            self.moves_made += 1;
            let is_last = is_new || self.path.len() >= DEEPEST;
            if is_last && depth == 0 {
                runner.apply(made)?
            } else {
                runner.play(made)?
            }
            self.decisive = runner.position().ending.is_some();
            if is_last {
                break;
            }
            let public = if runner.spec().action(made.action).secret { Move::bare(made.action) } else { made };
            for (seat, history) in histories.iter_mut().enumerate().take(runner.spec().seats.len()) {
                *history = edge_key(*history, mover, if seat == mover.index() { made } else { public });
            }
        }
        self.moves_made += runner.playout(depth)? as u64 + if runner.imagines() { IMAGINING } else { DEALING };
        Ok(match runner.position().ending {
            Some(ending) => Leaf::Ended(ending),
            None => standings(runner)?.map_or(Leaf::Open, Leaf::Judged),
        })
    }

    /// A move that has always won on the spot; else an untried one; else the best by UCB1. True if it is untried.
    fn select(&mut self, runner: &mut Runner, history: u64, mover: Seat, roots: Option<&[Move]>) -> (Move, bool) {
        self.sampled.clear();
        if roots.is_none() && runner.count() <= BREADTH {
            self.sampled.extend(runner.moves());
        } else if roots.is_none() {
            self.sampled.extend((0..BREADTH).filter_map(|_| runner.random_move()));
        }
        let moves = roots.unwrap_or(&self.sampled);
        let (mut best, mut highest, mut untried) = (moves[0], f64::MIN, 0);
        for &made in moves {
            let Some(edge) = self.edges.get_mut(&edge_key(history, mover, made)) else {
                untried += 1;
                if runner.rng().below(untried) == 0 {
                    (best, highest) = (made, f64::MAX);
                }
                continue;
            };
            if edge.always_wins() {
                return (made, false);
            }
            edge.offered += 1;
            let share = 1.0 / f64::from(edge.visits);
            let promise = edge.total * share + self.exploration * (rough_ln(edge.offered) * share).sqrt();
            if promise > highest {
                (best, highest) = (made, promise);
            }
        }
        (best, untried > 0)
    }

    fn learn(&mut self, rewards: &PerSeat<f64>) {
        for (at, &(key, mover)) in self.path.iter().enumerate() {
            if self.edges.len() >= EDGES && !self.edges.contains_key(&key) {
                return;
            }
            let (edge, reward) = (self.edges.entry(key).or_default(), rewards[mover.index()]);
            edge.visits += 1;
            edge.total += reward;
            edge.wins += u32::from(self.decisive && at + 1 == self.path.len() && reward >= 1.0);
        }
    }
}

impl Scale {
    /// Strictly between a loss and a win, and halfway where a seat stands as it did at the root.
    fn rewards(&mut self, standings: &PerSeat<f64>, seats: usize) -> PerSeat<f64> {
        let mut rewards = [0.5; SEATS];
        for (seat, reward) in rewards.iter_mut().enumerate().take(seats) {
            let gain = standings[seat] - self.root[seat];
            if gain != 0.0 {
                self.count += 1.0;
                self.spread += (gain.abs() - self.spread) / self.count;
                *reward += 0.5 * gain / (gain.abs() + 2.0 * self.spread);
            }
        }
        rewards
    }
}

/// Each seat's `evaluate`, if the ruleset has one.
fn standings(runner: &mut Runner) -> Result<Option<PerSeat<f64>>, PlayError> {
    let mut standings = [0.0; SEATS];
    for seat in runner.spec().everyone().iter() {
        let Some(standing) = runner.evaluate(seat)? else { return Ok(None) };
        standings[seat.index()] = standing as f64;
    }
    Ok(Some(standings))
}

#[inline]
fn edge_key(history: u64, mover: Seat, made: Move) -> u64 {
    let [a, b, c, d] = made.args.map(|arg| u64::from(arg.cast_unsigned()));
    let verb = 1 << 40 | (made.action.index() as u64) << 16 | u64::from(made.arity) << 8 | mover.index() as u64;
    FxBuildHasher.hash_one((history, verb, a << 32 | b, c << 32 | d))
}

/// Within 0.06 of the natural logarithm, read off the bits. The library's own may differ between platforms.
#[inline]
fn rough_ln(count: u32) -> f64 {
    f64::from((count as f32).to_bits() - 1f32.to_bits()) * (std::f64::consts::LN_2 / f64::from(1 << 23))
}
