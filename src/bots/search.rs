//! Information-set Monte Carlo tree search. At the root it halves the field of moves round by round, and tries all
//! that are left on the same imagined positions with the same luck, so that luck does not choose between them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::lookahead::{Budget, Failures, Judge, Lookahead};
use super::tactics::Tactics;
use super::tree::{Mean, Tree};
use super::value::worth;
use super::{greedy, mixing};
use crate::game::PlayError;
use crate::state::{Move, View};

/// With a judge, a simulation weighs many moves. It may try so many on average, which is about a playout's worth.
const MOVES_A_SIMULATION: u64 = 32;
/// The share of the budget in which each move gets its first simulation, the likeliest first.
const FIRST_LOOK: f64 = 0.2;
/// So many moves get one, whatever it costs.
const FEWEST: usize = 3;

#[derive(Clone, Copy)]
struct Candidate {
    made: Move,
    /// How far it fell short of the best move at first sight.
    shortfall: f32,
    mean: Mean,
    visits: u64,
    /// What it is proved to be worth.
    proved: Option<f32>,
}

pub struct Search {
    budget: Budget,
    tree: Tree,
}

/// The search for one move.
struct Contest<'a> {
    look: &'a mut Lookahead,
    tree: &'a mut Tree,
    tactics: Tactics,
    view: &'a View,
    stop: &'a AtomicBool,
    budget: Budget,
    /// The work that had been done before, and the first of the worlds that it imagines.
    start: u64,
    world: u64,
    simulations: u32,
    failures: Failures,
    mean: Mean,
    /// Those not known to lose, the most promising first.
    field: Vec<Candidate>,
    /// Of those that lose, the one that was hardest to refute.
    last_resort: Move,
}

impl Search {
    pub fn new(budget: Budget) -> Self {
        Self { budget, tree: Tree::default() }
    }

    pub fn best(
        &mut self,
        look: &mut Lookahead,
        tactics: Tactics,
        view: &View,
        moves: &[Move],
        stop: &AtomicBool,
    ) -> Result<Move, PlayError> {
        let (me, most) = (tactics.me, self.budget.moves.unwrap_or(u64::MAX));
        let usual = most.min(u64::from(self.budget.simulations) * MOVES_A_SIMULATION);
        look.gauge(view, me)?;
        if let Some(mixed) = mixing::choose(look, view, moves, Budget { moves: Some(usual), ..self.budget }, stop)? {
            return Ok(mixed);
        }
        let mut ranked: Vec<(Move, f32)> = moves.iter().map(|&made| (made, 0.0)).collect();
        if look.has_judge() {
            let has_endings_in_it = matches!(look.judge, Judge::Learned(_)) || look.plays_for_points;
            let merits = greedy::rank(look, view, moves, stop)?;
            let value = |merit: greedy::Merit| {
                look.scaled(merit.standing, me) + if has_endings_in_it { 0.0 } else { merit.result as f32 }
            };
            ranked = merits.into_iter().map(|(made, merit)| (made, value(merit))).collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        let candidate = |&(made, value): &(Move, f32)| Candidate {
            made,
            shortfall: ranked[0].1 - value,
            mean: Mean::default(),
            visits: 0,
            proved: None,
        };
        self.tree.clear(look);
        let is_weighing = look.has_judge() && self.budget.depth.is_none();
        let contest = Contest {
            tree: &mut self.tree,
            tactics,
            view,
            stop,
            budget: Budget { moves: Some(if is_weighing { usual } else { most }), ..self.budget },
            start: look.work,
            world: look.rng.next_u64(),
            simulations: 0,
            failures: Failures::default(),
            mean: Mean::default(),
            field: ranked.iter().map(candidate).collect(),
            last_resort: ranked[0].0,
            look,
        };
        contest.run()
    }
}

impl Contest<'_> {
    fn run(mut self) -> Result<Move, PlayError> {
        let mut left = 0;
        while left < self.field.len() && (left < FEWEST || self.progress() < FIRST_LOOK) && !self.is_over() {
            left += usize::from(self.visit(left)?);
        }
        loop {
            let rounds = left.next_power_of_two().ilog2().max(1);
            let until = self.progress() + (1.0 - self.progress()) / f64::from(rounds);
            while self.progress() < until && self.pass(left)? {}
            left = left.min(self.field.len());
            let usual = self.mean.value();
            let score = |it: &Candidate| it.proved.unwrap_or_else(|| it.mean.with(usual - it.shortfall, 1.0));
            self.field[..left].sort_by(|a, b| score(b).total_cmp(&score(a)));
            if left <= 2 || self.is_over() {
                break;
            }
            left = left.div_ceil(2);
        }
        // A move that has moved up from the rear has not been looked at.
        while self.field.first().is_some_and(|it| it.visits == 0) && !self.visit(0)? {}
        let won = self.field.iter().find(|it| it.proved == Some(1.0));
        Ok(won.or(self.field.first()).map_or(self.last_resort, |it| it.made))
    }

    /// The share of the budget that is spent.
    fn progress(&self) -> f64 {
        let work = (self.look.work - self.start) as f64 / self.budget.moves.unwrap_or(u64::MAX) as f64;
        work.max(f64::from(self.simulations) / f64::from(self.budget.simulations))
    }

    fn is_over(&self) -> bool {
        self.stop.load(Ordering::Relaxed) || self.field.iter().any(|it| it.proved == Some(1.0))
    }

    /// Gives each of the leading moves one more simulation. False if there is nothing left to find out.
    fn pass(&mut self, leading: usize) -> Result<bool, PlayError> {
        let (before, mut at) = (self.simulations, 0);
        while at < leading.min(self.field.len()) && self.field.len() > 1 && !self.stop.load(Ordering::Relaxed) {
            at += usize::from(self.field[at].proved.is_some() || self.visit(at)?);
        }
        Ok(self.simulations > before && !self.is_over())
    }

    /// Simulates one move. False if it turns out to lose, and has left the field.
    fn visit(&mut self, at: usize) -> Result<bool, PlayError> {
        let (Candidate { made, visits, .. }, me) = (self.field[at], self.tactics.me);
        if visits == 0 && self.tactics.loses(self.look, self.view, made)? {
            self.field.remove(at);
            return Ok(false);
        }
        let world = self.world.wrapping_add(visits);
        self.field[at].visits += 1;
        self.simulations += 1;
        self.look.imagine(self.view, world)?;
        self.tactics.is_open &= *self.look.position() == self.tactics.sample;
        let is_exact = self.tactics.is_open && !self.look.plays_for_points;
        let finding = match self.tree.simulate(self.look, made, world, is_exact, self.budget.depth) {
            Ok(finding) => finding,
            Err(error) => return self.failures.forgive(error, self.simulations).map(|()| true),
        };
        self.mean.add(finding.values[me.index()], finding.weight);
        self.field[at].mean.add(finding.values[me.index()], finding.weight);
        self.field[at].proved = finding.proof.map(|ending| worth(ending, me, self.look.spec().seats.len()));
        let is_lost = self.field[at].proved == Some(0.0);
        if is_lost {
            self.last_resort = self.field.remove(at).made;
        }
        Ok(!is_lost)
    }
}
