//! Information-set Monte Carlo tree search. At the root it halves the field of plans round by round, and tries all
//! that are left on the same imagined positions with the same luck, so that luck does not choose between them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::candidate::Candidate;
use super::lookahead::{Budget, Failures, Lookahead, Reach, unless_flawed};
use super::mixing;
use super::plans::{self, Plan};
use super::tactics::Tactics;
use super::tree::Tree;
use super::value::{Mean, worth};
use super::walk::Walk;
use crate::game::PlayError;
use crate::state::{Move, View};

/// With a judge, a simulation weighs many moves, and may try so many on average. A learned judge is hard to improve
/// on, and it takes more to tell its best moves apart.
const MOVES_A_SIMULATION: u64 = 32;
const MOVES_A_LEARNED_SIMULATION: u64 = 48;
/// A search of so many simulations is far-sighted: it sees more landmarks, and may try more moves for each. A smaller
/// one would have too few simulations to average out the added luck.
const FAR_SIGHTED: u64 = 300;
const FAR_LANDMARKS: usize = 3;
const MOVES_A_FAR_SIMULATION: u64 = 96;
/// This part of the budget goes to finding plans. One is kept for each so many moves of the budget, up to the most.
const PLANNING: u64 = 6;
const MOVES_A_PLAN: u64 = 300;
const PLANS: u64 = 48;
/// The moves spent on glances, beside those of the simulations.
const GLANCING: f64 = 0.5;
/// The share of the budget in which each move gets its first simulation, the likeliest first.
const FIRST_LOOK: f64 = 0.2;
/// So many moves get one, whatever it costs.
const FEWEST: usize = 3;
/// Where there is luck, only so many do that a learned judge likes best.
const SHORTLIST: usize = 24;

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
    /// Simulations go by the judge, and not by random moves.
    is_weighing: bool,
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
        let each = if look.has_learned() { MOVES_A_LEARNED_SIMULATION } else { MOVES_A_SIMULATION };
        let simulations = u64::from(self.budget.simulations);
        let is_far_sighted = most.min(simulations * each) >= FAR_SIGHTED * each;
        let usual = most.min(simulations * if is_far_sighted { MOVES_A_FAR_SIMULATION } else { each });
        look.gauge(view, me, if is_far_sighted && !tactics.is_open { Reach::Far } else { Reach::Near })?;
        if let Some(mixed) = mixing::choose(look, view, moves, Budget { moves: Some(usual), ..self.budget }, stop)? {
            return Ok(mixed);
        }
        let (start, is_weighing) = (look.work, look.has_judge() && self.budget.depth.is_none());
        let plans = match is_weighing {
            true => {
                plans::find(look, view, moves, PLANS.min(1 + usual / MOVES_A_PLAN) as usize, usual / PLANNING, stop)?
            }
            false => moves.chunks(1).map(Plan::from).collect(),
        };
        let field = Candidate::field(look, view, me, &plans, stop)?;
        self.tree.clear(look, if is_far_sighted { FAR_LANDMARKS } else { 1 });
        let contest = Contest {
            tree: &mut self.tree,
            tactics,
            view,
            stop,
            budget: Budget { moves: Some(if is_weighing { usual } else { most }), ..self.budget },
            start,
            is_weighing,
            world: look.rng.next_u64(),
            simulations: 0,
            failures: Failures::default(),
            mean: Mean::default(),
            last_resort: field[0].plan[0],
            field,
            look,
        };
        contest.run()
    }
}

impl Contest<'_> {
    fn run(mut self) -> Result<Move, PlayError> {
        let (mut left, begun) = (0, self.progress());
        while left < self.field.len() && (left < FEWEST || self.progress() < begun + FIRST_LOOK) && !self.is_over() {
            left += usize::from(self.visit(left)?);
            if left >= SHORTLIST && self.tree.is_noisy && self.look.has_learned() {
                break;
            }
        }
        loop {
            let rounds = left.next_power_of_two().ilog2().max(1);
            let until = self.progress() + (1.0 - self.progress()) / f64::from(rounds);
            let before = self.look.work;
            while self.progress() < until && self.pass(left)? {}
            left = left.min(self.field.len());
            self.glance(left, ((self.look.work - before) as f64 * GLANCING) as u64)?;
            let usual = self.mean.value();
            self.field[..left].sort_by(|a, b| b.score(usual).total_cmp(&a.score(usual)));
            // Plans with the same first move need not be told apart yet.
            let is_agreed = || self.field[..left.div_ceil(2)].iter().all(|it| it.plan[0] == self.field[0].plan[0]);
            if left <= 2 || self.is_over() || is_agreed() {
                break;
            }
            left = left.div_ceil(2);
        }
        // A move that has moved up from the rear has not been looked at.
        while self.field.first().is_some_and(|it| it.visits == 0) && !self.visit(0)? {}
        let won = self.field.iter().find(|it| it.proved == Some(1.0));
        Ok(won.or(self.field.first()).map_or(self.last_resort, |it| it.plan[0]))
    }

    /// Judges the leading plans at once in world after world, which costs far less than simulating them.
    fn glance(&mut self, leading: usize, moves: u64) -> Result<(), PlayError> {
        let (end, field) = (self.look.work + moves, &mut self.field[..leading]);
        let mut sample = self.tactics.sample.clone();
        while self.is_weighing && self.tree.is_noisy && self.look.work < end && !self.stop.load(Ordering::Relaxed) {
            let Some(next) = field.iter().map(|it| it.glances.len()).min() else { break };
            let world = self.world.wrapping_add(next as u64);
            self.look.imagine(self.view, world)?;
            sample.copy_untracked(self.look.position());
            for Candidate { plan, glances, .. } in field.iter_mut().filter(|it| it.glances.len() == next) {
                self.look.runner.load(&sample);
                let followed = Walk::new(self.look, world, false).follow(self.look, plan);
                let Some(value) = unless_flawed(followed.and_then(|()| self.look.value(self.tactics.me)))? else {
                    return Ok(());
                };
                glances.push(value);
            }
        }
        Ok(())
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
        let (made, visits, me) = (self.field[at].plan[0], self.field[at].visits, self.tactics.me);
        if visits == 0 && self.tactics.loses(self.look, self.view, made)? {
            self.field.remove(at);
            return Ok(false);
        }
        let world = self.world.wrapping_add(visits as u64);
        self.field[at].visits += 1;
        self.simulations += 1;
        self.look.imagine(self.view, world)?;
        self.tactics.is_open &= *self.look.position() == self.tactics.sample;
        let is_exact = self.tactics.is_open && !self.look.plays_for_points;
        let finding = match self.tree.simulate(self.look, &self.field[at].plan, world, is_exact, self.budget.depth) {
            Ok(finding) => finding,
            Err(error) => return self.failures.forgive(error, self.simulations).map(|()| true),
        };
        self.mean.add(finding.values[me.index()], finding.weight);
        self.field[at].mean.add(finding.values[me.index()], finding.weight);
        self.field[at].proved = finding.proof.map(|ending| worth(ending, me, self.look.spec().seats.len()));
        let is_lost = self.field[at].proved == Some(0.0);
        if is_lost {
            self.last_resort = self.field.remove(at).plan[0];
        }
        Ok(!is_lost)
    }
}
