//! From how the seats stand to their chances: a logistic model, fitted to how some games went on from there.

use super::stats::{self, average, dot};
use crate::bots::appraisal::{Standing, Values, Yardstick};

/// What is read of a standing for one seat. A weight for each seat comes after them.
const FEATURES: usize = 7;
/// The most standings that are taken from one game, and how many independent ones they count for.
const TAKEN: usize = 24;
const GAME_WEIGHT: f64 = 3.0;
/// How firmly the weights are held to what is expected of them before any game.
const PRIOR: f64 = 1.0;
const STEPS: usize = 12;

/// A game that has ended.
pub struct Example {
    pub standings: Vec<Standing>,
    /// What each seat got, from 0 to 1.
    pub shares: Values,
}

pub struct Odds {
    seats: usize,
    /// The usual standing and number of turns, and the usual size of each feature.
    level: f64,
    turns: f64,
    sizes: [f64; FEATURES],
    weights: Vec<f64>,
    /// In every game, the shares came to one win.
    add_up: bool,
    /// Each seat's chance before the setup.
    pub usual: Values,
}

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

impl Odds {
    pub fn fit(examples: &[Example], seats: usize, yardstick: Yardstick) -> Self {
        let taken = |example: &Example| example.standings.len().div_ceil(TAKEN).max(1);
        let standings = || examples.iter().flat_map(|it| it.standings.iter().step_by(taken(it)));
        let total = |example: &Example| example.shares[..seats].iter().sum::<f32>();
        let usual = |seat: usize| {
            (examples.iter().map(|it| it.shares[seat]).sum::<f32>() + 1.0 / seats as f32) / (examples.len() + 1) as f32
        };
        let mut odds = Self {
            seats,
            level: average(standings().flat_map(|it| &it.seats[..seats]).map(|&it| it.into())),
            turns: average(examples.iter().filter_map(|it| it.standings.last()).map(|it| it.turns.into())).max(1.0),
            sizes: [1.0; FEATURES],
            weights: vec![0.0; FEATURES + seats],
            add_up: seats > 1 && !examples.is_empty() && examples.iter().all(|it| (total(it) - 1.0).abs() < 0.01),
            usual: std::array::from_fn(usual),
        };
        let raw: Vec<_> = standings().flat_map(|it| (0..seats).map(|seat| odds.features(it, seat))).collect();
        let size = |at: usize| average(raw.iter().map(|features| features[at] * features[at])).sqrt();
        odds.sizes = std::array::from_fn(|at| if size(at) > 1e-6 { size(at) } else { 1.0 });
        if matches!(yardstick, Yardstick::Evaluate | Yardstick::Learned) {
            // Where the seats never stand apart, they are one team.
            odds.weights[if size(0) > 1e-6 { 0 } else { 3 }] = 1.5;
        }
        odds.weights[FEATURES..].fill(-libm::log((seats.max(2) - 1) as f64));
        let mut rows = Vec::new();
        for example in examples {
            let standings = example.standings.iter().step_by(taken(example));
            let weight = (GAME_WEIGHT / standings.len() as f64).min(1.0);
            let row = |it, seat: usize| (odds.features(it, seat), example.shares[seat].into(), weight);
            rows.extend(standings.flat_map(|it| (0..seats).map(move |seat| row(it, seat))));
        }
        odds.weights = newton(&rows, &odds.weights);
        odds
    }

    fn features(&self, standing: &Standing, seat: usize) -> Vec<f64> {
        let own = f64::from(standing.seats[seat]);
        let rivals = || (0..self.seats).filter(|&other| other != seat).map(|other| f64::from(standing.seats[other]));
        let best = rivals().reduce(f64::max);
        let (lead, gap) = best.map_or((0.0, 0.0), |best| (own - average(rivals()), average(rivals()) - best));
        let (late, level) = ((f64::from(standing.turns) / self.turns).min(1.5) - 0.5, own - self.level);
        let turn = f64::from(u8::from(standing.turn.index() == seat)) - 1.0 / self.seats as f64;
        let read = [lead, lead * late, gap, level, level * late, late, turn];
        let mut features: Vec<f64> = read.iter().zip(self.sizes).map(|(value, size)| value / size).collect();
        features.extend((0..self.seats).map(|other| f64::from(u8::from(other == seat))));
        features
    }

    pub fn chance(&self, standing: &Standing, seat: usize) -> f64 {
        logistic(dot(&self.features(standing, seat), &self.weights))
    }

    pub fn chances(&self, standing: &Standing) -> Values {
        let own: Vec<f64> = (0..self.seats).map(|seat| self.chance(standing, seat)).collect();
        let total = if self.add_up { own.iter().sum::<f64>().max(f64::MIN_POSITIVE) } else { 1.0 };
        std::array::from_fn(|seat| own.get(seat).map_or(0.0, |chance| (chance / total) as f32))
    }
}

/// The likeliest weights. Each row has its features, its share of a win, and how much it counts.
fn newton(rows: &[(Vec<f64>, f64, f64)], prior: &[f64]) -> Vec<f64> {
    let mut weights = prior.to_vec();
    for _ in 0..STEPS {
        let mut slope: Vec<f64> = prior.iter().zip(&weights).map(|(prior, weight)| PRIOR * (prior - weight)).collect();
        let mut bend = vec![vec![0.0; prior.len()]; prior.len()];
        bend.iter_mut().enumerate().for_each(|(at, row)| row[at] = PRIOR);
        for (features, share, count) in rows {
            let chance = logistic(dot(features, &weights));
            for ((slope, row), feature) in slope.iter_mut().zip(&mut bend).zip(features).filter(|it| *it.1 != 0.0) {
                *slope += count * (share - chance) * feature;
                let pull = count * chance * (1.0 - chance) * feature;
                row.iter_mut().zip(features).for_each(|(cell, other)| *cell += pull * other);
            }
        }
        let step = stats::solve(bend, slope);
        // A whole step can overshoot while the weights are still far off.
        let longest = step.iter().fold(1.0, |most: f64, it| most.max(it.abs()));
        weights.iter_mut().zip(step).for_each(|(weight, step)| *weight += step / longest);
    }
    weights
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spec::Seat;
    use crate::state::Rng;

    fn standing(lead: f32) -> Standing {
        let mut seats = Values::default();
        seats[0] = lead;
        Standing { seats, turn: Seat(0), turns: 0 }
    }

    #[test]
    fn chances_follow_how_games_went_whatever_the_unit_and_the_sign() {
        let mut rng = Rng::new(1, 0);
        let mut example = || {
            let lead = rng.below(601) as f32 - 300.0;
            let mut shares = Values::default();
            shares[usize::from(rng.below(1000) as f64 >= 1000.0 * logistic(f64::from(-lead) / 100.0))] = 1.0;
            Example { standings: vec![standing(lead)], shares }
        };
        let odds = Odds::fit(&(0..10_000).map(|_| example()).collect::<Vec<_>>(), 2, Yardstick::Score);
        for (lead, truth) in [(-200.0, 0.88), (0.0, 0.5), (100.0, 0.27)] {
            let chances = odds.chances(&standing(lead));
            assert!((chances[0] - truth).abs() < 0.025 && (chances[0] + chances[1] - 1.0).abs() < 1e-5, "{chances:?}");
        }
    }
}
