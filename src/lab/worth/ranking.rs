//! From the sums of trials to what each kind is worth.

use std::cmp::Reverse;

use super::sums::{KindSums, Outcome};
use super::{Catalogue, CostLine, Way, Worth};
use crate::lab::{Estimate, Study, Summary, Topic};

/// What a kind is worth to a seat that comes by it in one way.
#[derive(Clone, Copy, Debug)]
pub struct WayWorth<'a> {
    pub way: Way,
    /// The action's name, or the zone's.
    pub name: &'a str,
    /// In points of win rate; or in points of score, where the ranking is by that.
    pub worth: Estimate,
    /// The games that it mostly rests on.
    pub games: u64,
    taken: u64,
}

#[derive(Clone, Debug)]
pub struct KindWorth<'a> {
    pub name: &'a str,
    pub cost: Option<i64>,
    /// Those that the games can tell. The first is the one that counts.
    pub ways: Vec<WayWorth<'a>>,
    /// Whether it was in any trial at all.
    pub was_tried: bool,
    /// How often in a game.
    pub drawn: f64,
    pub chosen: f64,
    /// The share of those that a seat had to play.
    pub unplayed: Option<f64>,
}

pub struct Ranking<'a> {
    /// The best first, and last those that the games cannot tell.
    pub kinds: Vec<KindWorth<'a>>,
    /// Every game had the same winners, so it is scores that are compared.
    pub is_by_score: bool,
    /// Nor are there any scores.
    pub is_foregone: bool,
    pub cost: Option<&'a str>,
    pub line: Option<CostLine>,
}

impl WayWorth<'_> {
    /// "dealt", "buy"
    pub fn how(&self) -> &str {
        match self.way {
            Way::Chosen | Way::Named => self.name,
            Way::Dealt => "dealt",
            Way::Turned => "turned up",
        }
    }
}

impl KindWorth<'_> {
    pub fn worth(&self) -> Option<Estimate> {
        self.ways.first().map(|way| way.worth)
    }
}

impl Worth {
    /// What each kind of the catalogue is worth, in its order. `measure` is an outcome, and what one of it counts for.
    fn kinds<'a>(&'a self, catalogue: &'a Catalogue, measure: Option<(Outcome, f64)>) -> Vec<KindWorth<'a>> {
        let per_game = |count: u64| count as f64 / self.plain.max(1) as f64;
        let kind = |((name, cost), kind): (&'a (String, Option<i64>), u16)| {
            let sums = self.kinds.get(&kind);
            let (counts, ways) = sums.map(|sums| (sums.counts, sums.ways(measure))).unwrap_or_default();
            let taken = |way: Way| ways.first().filter(|it| it.way == way).map(|it| it.taken);
            KindWorth {
                name,
                cost: *cost,
                was_tried: sums.is_some_and(|sums| !sums.ways.is_empty()),
                drawn: per_game(taken(Way::Turned).unwrap_or(counts.drawn)),
                chosen: per_game(taken(Way::Chosen).unwrap_or(counts.chosen)),
                unplayed: (self.has_plays && counts.had > 0).then(|| counts.unplayed as f64 / counts.had as f64),
                ways,
            }
        };
        catalogue.kinds.iter().zip(0..).map(kind).collect()
    }

    /// In points of win rate, and in the catalogue's order.
    pub fn in_wins<'a>(&'a self, catalogue: &'a Catalogue) -> Vec<KindWorth<'a>> {
        self.kinds(catalogue, Some((Outcome::Win, 100.0)))
    }
}

impl KindSums {
    fn ways(&self, measure: Option<(Outcome, f64)>) -> Vec<WayWorth<'_>> {
        let Some((outcome, unit)) = measure else { return Vec::new() };
        let reach = if let Outcome::Win = outcome { 1.0 } else { f64::INFINITY };
        let all = self.ways.iter().flat_map(|(&way, named)| named.iter().map(move |(name, it)| (way, name, it)));
        let mut ways = Vec::from_iter(all.filter_map(|(way, name, trials)| {
            let worth = trials.effect(outcome)?.within(-reach, reach).scaled(unit);
            Some(WayWorth { way, name, worth, games: trials.games(), taken: trials.taken })
        }));
        ways.sort_by_key(|it| (it.way, Reverse((it.taken, it.games))));
        ways
    }
}

impl Summary<'_> {
    /// Whether every game had the same winners.
    fn is_foregone(&self) -> bool {
        let ledger = &self.tally.ledger;
        self.ruleset.seats.iter().all(|seat| [0, ledger.games].contains(&ledger.hits(Topic::Seats, seat)))
    }
}

impl Study {
    /// None unless it is a study of worth.
    pub fn ranking(&self) -> Option<Ranking<'_>> {
        let (catalogue, summary) = self.plan.catalogue.as_ref().zip(self.summaries().next())?;
        let is_by_score = summary.is_foregone() && !summary.names(Topic::Scores).is_empty();
        let is_foregone = summary.is_foregone() && !is_by_score;
        let mut kinds = match () {
            () if is_by_score => self.worth.kinds(catalogue, Some((Outcome::Score, summary.unit(Topic::Scores, "")))),
            () if is_foregone => self.worth.kinds(catalogue, None),
            () => self.worth.in_wins(catalogue),
        };
        let value = |kind: &KindWorth| kind.worth().map_or(f64::NEG_INFINITY, |it| it.value);
        kinds.sort_by(|a, b| value(b).total_cmp(&value(a)));
        let line = CostLine::through(&kinds, if is_by_score { 0.0 } else { 1.0 });
        Some(Ranking { kinds, is_by_score, is_foregone, cost: catalogue.cost.as_deref(), line })
    }
}
