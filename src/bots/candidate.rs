//! The moves and plans among which a search chooses, and what it has found of each.

use std::sync::atomic::AtomicBool;

use super::greedy::{self, Merit};
use super::lookahead::Lookahead;
use super::plans::Plan;
use super::value::Mean;
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::View;

pub struct Candidate {
    pub plan: Plan,
    /// How far it fell short of the best at first sight.
    shortfall: f32,
    /// Of its simulations, one in each of the first `visits` worlds.
    pub mean: Mean,
    pub visits: usize,
    /// What the judge makes of it at once, world by world.
    pub glances: Vec<f32>,
    /// What it is proved to be worth.
    pub proved: Option<f32>,
}

impl Candidate {
    /// One for each plan, the most promising first.
    pub fn field(
        look: &mut Lookahead,
        view: &View,
        me: Seat,
        plans: &[Plan],
        stop: &AtomicBool,
    ) -> Result<Vec<Self>, PlayError> {
        let mut ranked: Vec<(usize, f32)> = (0..plans.len()).map(|at| (at, 0.0)).collect();
        if look.has_judge() {
            let has_endings_in_it = look.has_learned() || look.plays_for_points;
            let merits = greedy::rank(look, view, plans.iter().map(Plan::as_slice), stop)?;
            let value = |merit: Merit| {
                look.scaled(merit.standing, me) + if has_endings_in_it { 0.0 } else { merit.result as f32 }
            };
            ranked = merits.into_iter().map(|(at, merit)| (at, value(merit))).collect();
            ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        }
        let candidate = |&(at, value): &(usize, f32)| Self {
            plan: plans[at].clone(),
            shortfall: ranked[0].1 - value,
            mean: Mean::default(),
            visits: 0,
            glances: Vec::new(),
            proved: None,
        };
        Ok(ranked.iter().map(candidate).collect())
    }

    /// `usual` is the mean of all candidates' simulations.
    pub fn score(&self, usual: f32) -> f32 {
        let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
        let simulated = self.glances.get(..self.visits).filter(|it| !it.is_empty());
        // The worlds of its few simulations were so much kinder to it than the many of its glances.
        let luck = simulated.map_or(0.0, |simulated| mean(simulated) - mean(&self.glances));
        self.proved.unwrap_or_else(|| self.mean.with(usual - self.shortfall + luck, 1.0) - luck)
    }
}
