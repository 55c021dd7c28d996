//! What games show of a ruleset: random ones before anything is learned, and then the latest.

use std::collections::{BTreeSet, VecDeque};

use super::self_play::Episode;
use crate::bots::round::is_secret;
use crate::bots::value::{Length, Scoring, Traits, margin, worth};
use crate::spec::{Seat, Spec};
use crate::state::Position;

/// Points are taken to bear on the result if they go with it at least so closely.
const CORRELATION: f32 = 0.3;
/// A clear margin is so many spreads of those of random games, or so many times the mean of the latest, if that is more.
const SPREADS: f32 = 6.0;
const RECENT_MARGINS: f32 = 2.0;
/// How many games are the latest.
const RECENT: usize = 400;

pub fn traits(spec: &Spec, games: &[Episode]) -> Traits {
    let ends: Vec<&Position> = games.iter().map(|game| &game.last).filter(|last| last.ending.is_some()).collect();
    let endings = || ends.iter().filter_map(|last| last.ending);
    let is_one_team = spec.seats.len() == 1
        || endings().all(|it| it.winners.is_empty() || it.winners == spec.everyone())
            && endings().any(|it| it.is_lost || !it.winners.is_empty());
    let moves = || games.iter().flat_map(|game| &game.moves);
    let actions = |seat: Seat| moves().filter(|it| it.0 == seat).map(|it| it.1.action).collect::<BTreeSet<_>>();
    let is_simultaneous = 2 * moves().filter(|it| is_secret(spec, it.1)).count() > moves().count()
        && spec.everyone().iter().all(|seat| actions(seat) == actions(Seat(0)));
    let usual_sign = if games.iter().any(|game| game.ranks_lowest_first) { -1 } else { 1 };
    let scoring = scoring(spec, &ends, is_one_team, usual_sign);
    Traits { is_simultaneous, is_one_team, scoring, length: Length::default() }
}

/// Of the latest games, the turns and the first seat's margin. Good play is unlike random play in both.
#[derive(Default)]
pub struct Recent(VecDeque<(u64, f32)>);

impl Recent {
    pub fn add(&mut self, games: &[Episode], traits: &Traits) {
        let margin =
            |last| traits.scoring.map_or(0.0, |it| margin(last, Seat(0), it.sign, traits.is_one_team) - it.par as f32);
        let ended = games.iter().map(|game| &game.last).filter(|last| last.ending.is_some());
        self.0.extend(ended.map(|last| (last.turns.into(), margin(last))));
        self.0.drain(..self.0.len().saturating_sub(RECENT));
    }

    pub fn adjusted(&self, traits: Traits) -> Traits {
        let games = self.0.len().max(1) as u64;
        let usual = self.0.iter().map(|&(turns, _)| turns).sum::<u64>() / games;
        let spread = self.0.iter().map(|&(turns, _)| usual.abs_diff(turns)).sum::<u64>() / games;
        let clear = RECENT_MARGINS * self.0.iter().map(|(_, margin)| margin.abs()).sum::<f32>() / games as f32;
        Traits {
            length: Length { usual: usual as u32, spread: spread as u32 },
            scoring: traits.scoring.map(|it| Scoring { spread: it.spread.max(clear as i64), ..it }),
            ..traits
        }
    }
}

/// None if there are no points, or they say little about who wins.
fn scoring(spec: &Spec, ends: &[&Position], is_one_team: bool, usual_sign: i64) -> Option<Scoring> {
    let results = |sign| -> (Vec<f32>, Vec<f32>) {
        let scored = ends.iter().filter(|last| !last.scores.is_empty());
        let seats = scored.flat_map(|last| spec.everyone().iter().map(move |seat| (*last, seat)));
        let result = |(last, seat): (&Position, _)| {
            Some((margin(last, seat, sign, is_one_team), worth(last.ending?, seat, spec.seats.len())))
        };
        seats.filter_map(result).unzip()
    };
    let mean = |numbers: &[f32]| numbers.iter().sum::<f32>() / numbers.len().max(1) as f32;
    let covariance = |a: &[f32], b: &[f32]| {
        let (centre_a, centre_b) = (mean(a), mean(b));
        mean(&a.iter().zip(b).map(|(a, b)| (a - centre_a) * (b - centre_b)).collect::<Vec<_>>())
    };
    [usual_sign, -usual_sign].into_iter().find_map(|sign| {
        let (margins, worths) = results(sign);
        let spread = covariance(&margins, &margins).sqrt();
        // Where the result never varies, the points are all that there is to learn from.
        let is_telling = worths.iter().all(|&worth| worth == worths[0])
            || covariance(&margins, &worths) > CORRELATION * spread * covariance(&worths, &worths).sqrt();
        let par = if is_one_team { mean(&margins) as i64 } else { 0 };
        (spread > 0.0 && is_telling).then_some(Scoring { sign, par, spread: (SPREADS * spread) as i64 + 1 })
    })
}
