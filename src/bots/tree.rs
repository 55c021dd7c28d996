//! What a search knows below its root: for each situation that a seat has been in, how its moves did.
//!
//! A situation is what that seat has seen, never the imagined position, so no choice can depend on a hidden piece
//! or on the arguments of another seat's secret move.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::horizon::Horizon;
use super::lookahead::{Lookahead, Weighed};
use super::round::is_secret;
use super::sight::situation;
use super::value::{Mean, Values, worth};
use super::walk::Walk;
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::{Ending, Move};

/// The most moves weighed in one position.
const BREADTH: usize = 400;
/// The most moves that one simulation follows.
const DEEPEST: usize = 200;
/// Past this many edges the tree stops growing, which bounds memory at about 100 MB.
const EDGES: usize = 1_500_000;
/// The weight of exploration in UCB1. Judged positions differ by less than wins and losses do. With luck,
/// few situations come up often enough for trying out other moves to pay.
const EXPLORATION: f32 = 0.6;
const EXPLORATION_JUDGED: f32 = 0.12;
const EXPLORATION_NOISY: f32 = 0.03;
/// How many simulations a move's first impression counts for, where there is no judge to give one. A judge's is one.
const BLIND_PRIOR: f32 = 0.25;
/// What a judged simulation counts for above a move that was only being tried out.
const DETOUR: f32 = 0.2;
/// What a judged simulation counts for where there is luck, which would drown the judge's fine differences.
const NOISY: f32 = 0.25;

struct Edge {
    made: Move,
    /// How far it fell short of the best move at first sight.
    shortfall: f32,
    mean: Mean,
    /// It has won the game on the spot whenever it was made.
    always_wins: bool,
    /// How the game ends after it, with the best play.
    proof: Option<Ending>,
}

struct Node {
    mover: Seat,
    /// Empty until its moves have been weighed.
    edges: Range<usize>,
    mean: Mean,
    /// It stands for one position, and has all of its moves.
    is_exact: bool,
}

/// What came of one simulation.
pub struct Finding {
    pub values: Values,
    pub weight: f32,
    /// How the game is proved to end after the plan.
    pub proof: Option<Ending>,
    /// How it ended, or was proved to end from where it stopped.
    pub reached: Option<Ending>,
}

struct Visit {
    node: usize,
    edge: usize,
    /// The move was open and drew on no luck, in a position that was the only one possible.
    is_exact: bool,
    /// What the judge made of the position before it, where the situation stands for many. A move is credited with
    /// what it gains on that, and not with the luck of the deal.
    before: f32,
}

#[derive(Default)]
pub struct Tree {
    index: FxHashMap<u64, usize>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    path: Vec<Visit>,
    /// The keys of the nodes that this simulation added.
    added: Vec<u64>,
    moves: Vec<Move>,
    weighed: Vec<Weighed>,
    /// How many landmarks of a [`Horizon`] a simulation sees.
    sight: usize,
    is_judged: bool,
    /// Luck or hidden pieces have had a say in a simulation.
    pub is_noisy: bool,
    seats: usize,
}

impl Tree {
    pub fn clear(&mut self, look: &Lookahead, sight: usize) {
        self.sight = sight;
        self.index.clear();
        self.nodes.clear();
        self.edges.clear();
        (self.is_judged, self.is_noisy, self.seats) = (look.has_judge(), false, look.spec().seats.len());
    }

    /// Plays on from the imagined position, beginning with the moves of `plan`. With a judge it goes on by the best-looking
    /// moves, as far as its horizon.
    pub fn simulate(
        &mut self,
        look: &mut Lookahead,
        plan: &[Move],
        world: u64,
        is_exact: bool,
        depth: Option<usize>,
    ) -> Result<Finding, PlayError> {
        let mut walk = Walk::new(look, world, is_exact);
        let (nodes, edges) = (self.nodes.len(), self.edges.len());
        self.path.clear();
        self.added.clear();
        walk.follow(look, plan)?;
        let is_exact = walk.is_exact;
        let mut horizon = Horizon::new(self.sight);
        let proof = self.descend(look, &mut walk, &mut horizon, depth.is_none())?;
        let values = match proof {
            Some(ending) => std::array::from_fn(|seat| worth(ending, Seat::at(seat), self.seats)),
            None => look.values_after(depth)?,
        };
        self.is_noisy |= !walk.is_exact;
        let finding = self.learn(horizon.blend(values), proof, look.position().ending);
        if edges > EDGES {
            self.added.iter().for_each(|key| _ = self.index.remove(key));
            self.nodes.truncate(nodes);
            self.edges.truncate(edges);
        }
        Ok(Finding { proof: finding.proof.filter(|_| is_exact), ..finding })
    }

    /// Gives the ending, if that is proved where it stops.
    fn descend(
        &mut self,
        look: &mut Lookahead,
        walk: &mut Walk,
        horizon: &mut Horizon,
        rolls_on: bool,
    ) -> Result<Option<Ending>, PlayError> {
        while let Some(mover) = look.position().to_move() {
            let is_far_enough = horizon.moves > 0 && (!rolls_on || horizon.is_reached(look, walk)?);
            if is_far_enough || self.path.len() >= DEEPEST {
                return Ok(None);
            }
            let history = &mut walk.histories[mover.index()];
            if !walk.is_exact {
                self.moves.clear();
                self.moves.extend(look.runner.moves().take(BREADTH));
                *history = situation(look.spec(), look.position(), mover, *history, &self.moves);
            }
            let is_full = self.edges.len() > EDGES;
            let node = *self.index.entry(*history).or_insert(self.nodes.len());
            let is_new = node == self.nodes.len();
            if is_new {
                self.added.push(*history);
                self.nodes.push(Node { mover, edges: 0..0, mean: Mean::default(), is_exact: walk.is_exact });
            }
            if self.nodes[node].edges.is_empty() {
                // With no judge, weighing costs more than a playout, so it waits until a situation comes up again.
                if is_new && !self.is_judged || is_full && !is_new {
                    return Ok(None);
                }
                self.expand(look, node)?;
            }
            horizon.moves += usize::from(is_new || horizon.moves > 0);
            if let Some(ending) = self.proof(node) {
                return Ok(Some(ending));
            }
            let edge = self.select(look, node);
            if let Some(ending) = self.edges[edge].proof {
                self.path.push(Visit { node, edge, is_exact: true, before: 0.0 });
                return Ok(Some(ending));
            }
            let before = if self.is_judged && !walk.is_exact { look.value(mover)? } else { 0.0 };
            walk.play(look, mover, self.edges[edge].made)?;
            self.path.push(Visit { node, edge, is_exact: walk.is_exact, before });
        }
        Ok(look.position().ending.filter(|_| walk.is_exact))
    }

    fn expand(&mut self, look: &mut Lookahead, node: usize) -> Result<(), PlayError> {
        self.nodes[node].is_exact &= look.runner.count() <= BREADTH;
        look.list(BREADTH, &mut self.moves);
        look.rng.shuffle(&mut self.moves);
        // Weighing a secret pick would let it see the picks before it.
        if self.moves.len() == 1 || self.moves.iter().any(|&made| is_secret(look.spec(), made)) {
            self.weighed.clear();
            self.weighed.resize(self.moves.len(), Weighed { value: 0.0, is_lucky: true, ending: None });
        } else {
            let here = look.position().clone();
            look.weigh(&here, &self.moves, None, &mut self.weighed)?;
            look.runner.load(&here);
        }
        let (Node { mover, is_exact, .. }, start) = (&self.nodes[node], self.edges.len());
        let best = self.weighed.iter().map(|it| it.value).fold(0.0, f32::max);
        let may_stop = !look.plays_for_points;
        self.edges.extend(self.moves.iter().zip(&self.weighed).map(|(&made, it)| Edge {
            made,
            shortfall: best - it.value,
            mean: Mean::default(),
            always_wins: may_stop && !it.is_lucky && it.ending.is_some_and(|it| worth(it, *mover, self.seats) == 1.0),
            proof: it.ending.filter(|_| *is_exact && !it.is_lucky),
        }));
        self.nodes[node].edges = start..self.edges.len();
        Ok(())
    }

    /// A proved win; or, once every move is proved, the best of them.
    fn proof(&self, node: usize) -> Option<Ending> {
        let Node { mover, edges, is_exact, .. } = &self.nodes[node];
        let (edges, worth) = (&self.edges[edges.clone()], |ending: &Ending| worth(*ending, *mover, self.seats));
        let best = edges.iter().filter_map(|edge| edge.proof).max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
        (worth(&best) == 1.0 || *is_exact && edges.iter().all(|edge| edge.proof.is_some())).then_some(best)
    }

    /// The edge that promises most, with this much weight on what is not known of it.
    fn best(&self, node: usize, exploration: f32) -> usize {
        let Node { mover, edges, mean, .. } = &self.nodes[node];
        let (usual, prior) = (mean.value(), if self.is_judged { 1.0 } else { BLIND_PRIOR });
        let curiosity = exploration * libm::logf(1.0 + mean.weight).sqrt();
        let (mut best, mut highest) = (edges.start, f32::MIN);
        for (edge, at) in self.edges[edges.clone()].iter().zip(edges.start..) {
            let promise = match edge.proof.map(|ending| worth(ending, *mover, self.seats)) {
                _ if edge.always_wins => return at,
                Some(0.0) => -2.0,
                Some(worth) => worth,
                None => edge.mean.with(usual - edge.shortfall, prior) + curiosity / (prior + edge.mean.weight).sqrt(),
            };
            if promise > highest {
                (best, highest) = (at, promise);
            }
        }
        best
    }

    fn select(&self, look: &mut Lookahead, node: usize) -> usize {
        let edges = &self.nodes[node].edges;
        // Seats that picked by rule alone would fall into step, and each would seem to foresee the other.
        if is_secret(look.spec(), self.edges[edges.start].made) && look.rng.below(3) == 0 {
            return edges.start + look.rng.below(edges.len());
        }
        let exploration = match (self.is_judged, self.is_noisy) {
            (false, _) => EXPLORATION,
            (true, false) => EXPLORATION_JUDGED,
            (true, true) => EXPLORATION_NOISY,
        };
        self.best(node, exploration)
    }

    fn learn(&mut self, values: Values, mut proof: Option<Ending>, ending: Option<Ending>) -> Finding {
        let reached = proof.or(ending);
        let mut weight = if self.is_judged && self.is_noisy { NOISY } else { 1.0 };
        for at in (0..self.path.len()).rev() {
            let Visit { node, edge, is_exact, before } = self.path[at];
            let mover = self.nodes[node].mover;
            let has_won = at + 1 == self.path.len() && ending.is_some_and(|it| worth(it, mover, self.seats) == 1.0);
            let made = &mut self.edges[edge];
            made.mean.add(values[mover.index()] - before, weight);
            made.always_wins &= has_won;
            made.proof = proof.filter(|_| is_exact);
            proof = made.proof.and_then(|_| self.proof(node));
            self.nodes[node].mean.add(values[mover.index()] - before, weight);
            if self.is_judged && weight == 1.0 && self.best(node, 0.0) != edge {
                weight = DETOUR;
            }
        }
        Finding { values, weight, proof, reached }
    }
}
