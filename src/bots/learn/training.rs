//! Batch after batch of self-play. While one is played, the network learns from those before it.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::network::{Network, Sample};
use super::self_play::{self, Episode, Manner};
use super::survey::Recent;
use super::{Course, Halt, Learner, USUAL_EFFORT, survey};
use crate::bots::value::{Model, Term, Traits};
use crate::state::Rng;

/// The random games that come first, and about how many of their positions set the scale of the terms.
const SURVEYED: u64 = 96;
const SCALED: usize = 3000;
/// A game is a draw after twice the moves of a random one, within these bounds.
const LONGEST: std::ops::RangeInclusive<usize> = 500..=1500;
/// A small game needs no more positions than this for each term and each choice in a game, nor fewer than the least.
const POSITIONS: f64 = 200.0;
const FEWEST_POSITIONS: f64 = 8000.0;
/// About so many positions are played between one model and the next.
const BATCH: usize = 1024;
/// The latest positions are kept, and each is learned from so many times, among so many at once.
const KEPT: usize = 30_000;
const USES: usize = 2;
const AT_ONCE: usize = 128;
const RATE: f32 = 0.008;
/// The share of the budget in which all moves are random.
const OPENING: f64 = 0.03;
/// The parts of a [`Manner`], at the start and at the end. No seat has a fancy in the last three tenths.
const WHIM: [f32; 2] = [0.075, 0.025];
const FANCY: [f32; 2] = [0.7, -0.3];
const LAMBDA: [f32; 2] = [0.95, 0.4];
/// The work of learning from one fact for one seat.
const FACT_WORK: u64 = 35;

#[derive(Serialize, Deserialize)]
pub struct Lesson {
    #[serde(with = "shared")]
    pub model: Arc<Model>,
    pub games: u64,
    pub positions: u64,
    /// The work of trying and judging one move.
    pub(super) move_work: u64,
    /// The weightiest first, in millionths of a win.
    pub(super) influences: Vec<(Term, i32)>,
}

mod shared {
    use super::*;

    pub fn serialize<S: serde::Serializer>(model: &Arc<Model>, out: S) -> Result<S::Ok, S::Error> {
        Model::serialize(model, out)
    }

    pub fn deserialize<'a, D: serde::Deserializer<'a>>(input: D) -> Result<Arc<Model>, D::Error> {
        Model::deserialize(input).map(Arc::new)
    }
}

/// The games so far.
#[derive(Default)]
struct Tally {
    games: u64,
    failed: u64,
    positions: u64,
    tried: u64,
    work: u64,
}

impl Tally {
    fn play(
        &mut self,
        learner: &Learner,
        seed: u64,
        model: &Arc<Model>,
        manner: Manner,
        games: u64,
    ) -> Result<Vec<Episode>, Halt> {
        let first = self.games;
        let play = |game: usize| self_play::play(learner, model, manner, Rng::new(seed, 1 + first + game as u64));
        let mut episodes: Vec<Episode> = (0..games as usize).into_par_iter().with_max_len(1).map(play).collect();
        learner.go_on()?;
        for episode in &mut episodes {
            self.games += 1;
            self.positions += episode.moves.len().max(1) as u64;
            (self.tried, self.work) = (self.tried + episode.tried, self.work + episode.work);
            let Some(fault) = episode.fault.take() else { continue };
            self.failed += 1;
            // Rules that are still being written may fail now and then, and be worth learning all the same.
            if fault.is_limit() || self.failed > (self.games / 2).max(8) {
                return Err(fault.into());
            }
        }
        Ok(episodes)
    }
}

struct Pupil<'a> {
    learner: &'a Learner<'a>,
    network: Network,
    kept: VecDeque<Sample>,
    rng: Rng,
    work: u64,
}

impl Pupil<'_> {
    fn study(&mut self, episodes: Vec<Episode>, progress: f64) {
        let (spec, mut fresh) = (self.learner.rules.spec(), 0);
        for example in episodes.into_iter().flat_map(|episode| episode.examples) {
            self.kept.push_back(self.network.sample(spec, example));
            fresh += 1;
        }
        self.kept.drain(..self.kept.len().saturating_sub(KEPT));
        let rate = RATE * (1.0 - progress).max(0.02) as f32;
        for _ in 0..(fresh * USES).div_ceil(AT_ONCE) {
            let samples: Vec<&Sample> = (0..AT_ONCE).map(|_| &self.kept[self.rng.below(self.kept.len())]).collect();
            let facts: usize = samples.iter().map(|sample| sample.size() + 12).sum();
            self.work += FACT_WORK * (facts * spec.seats.len() + 8 * self.network.terms()) as u64;
            self.network.update(&samples, rate);
        }
    }

    fn influences(&mut self) -> Vec<(Term, i32)> {
        let samples: Vec<&Sample> = self.kept.iter().step_by((self.kept.len() / SCALED) | 1).collect();
        let whole = |(term, influence): (Term, f32)| (term, (influence * 1e6) as i32);
        let mut influences: Vec<_> = self.network.influences(&samples).into_iter().map(whole).collect();
        influences.sort_by_key(|(_, influence)| std::cmp::Reverse(influence.unsigned_abs()));
        influences
    }
}

fn along([start, end]: [f32; 2], progress: f64) -> f32 {
    start + (end - start) * progress as f32
}

pub fn train(learner: &Learner, course: Course) -> Result<Lesson, Halt> {
    let (spec, budget, mut rng) = (learner.rules.spec(), course.work(), Rng::new(course.seed, 0));
    let blank = Arc::new(Network::new(spec, Traits::default(), Vec::new(), &mut rng).model());
    let mut manner = Manner { whim: 1.0, fancy: 0.0, lambda: 0.9, longest: *LONGEST.end(), most_work: budget / 64 };
    let (mut tally, mut surveyed) = (Tally::default(), Vec::new());
    while tally.games < SURVEYED && tally.work < budget / 20 {
        surveyed.extend(tally.play(learner, course.seed, &blank, manner, 4)?);
    }
    let traits = survey::traits(spec, &surveyed);
    let choices = surveyed.iter().map(|game| game.choices).sum::<usize>() as f64 / tally.games as f64;
    let ended = || surveyed.iter().filter(|game| game.last.ending.is_some());
    let length = ended().map(|game| game.moves.len()).sum::<usize>() / ended().count().max(1);
    manner.longest = (2 * length).clamp(*LONGEST.start(), *LONGEST.end());
    let mut recent = Recent::default();
    recent.add(&surveyed, &traits);
    let examples = surveyed.into_iter().flat_map(|game| game.examples).step_by((tally.positions as usize / SCALED) | 1);
    let network = Network::new(spec, traits, examples.collect(), &mut rng);
    let enough = (POSITIONS * network.terms() as f64 * choices).max(FEWEST_POSITIONS * choices.min(1.0));
    let enough = enough * f64::from(course.effort) / f64::from(USUAL_EFFORT);

    let mut pupil = Pupil { learner, network, kept: VecDeque::new(), rng, work: 0 };
    let (surveyed, mut played) = (tally.positions, Vec::<Episode>::new());
    loop {
        let by_work = (tally.work + pupil.work) as f64 / budget as f64;
        let progress = by_work.max((tally.positions - surveyed + 1) as f64 / enough);
        if progress >= 1.0 {
            pupil.study(played, 0.9);
            break;
        }
        learner.show("learning", progress);
        manner.whim = if progress < OPENING { 1.0 } else { along(WHIM, progress) };
        manner.fancy = along(FANCY, progress).max(0.0);
        manner.lambda = along(LAMBDA, progress);
        let length = (played.iter().map(|game| game.moves.len()).sum::<usize>() / played.len().max(1)).max(1);
        let batch = BATCH.min(enough as usize / 40);
        let games = if played.is_empty() { 4 } else { (batch / length).clamp(4, 256) as u64 };
        recent.add(&played, &traits);
        pupil.network.traits = recent.adjusted(traits);
        let (model, earlier) = (Arc::new(pupil.network.model()), played);
        let play = || tally.play(learner, course.seed, &model, manner, games);
        played = rayon::join(|| pupil.study(earlier, progress), play).1?;
    }
    Ok(Lesson {
        model: Arc::new(pupil.network.model()),
        games: tally.games,
        positions: tally.positions,
        move_work: tally.work / tally.tried.max(1),
        influences: pupil.influences(),
    })
}
