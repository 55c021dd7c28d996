//! Sums over games. Their size depends on the ruleset, and not on how many games there were.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::result::{End, Mishap};
use super::stats::Sums;
use super::{GameResult, RulesetInfo, Topic};
use crate::bots::appraisal::Yardstick;
use crate::spec::Seats;

/// How many unfinished games, and how many different script errors, are kept as examples.
const EXAMPLES: usize = 5;

/// The sums of each figure, over games or over the differences between paired games.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ledger {
    pub games: u64,
    pub finished: u64,
    sums: BTreeMap<Topic, BTreeMap<String, Sums>>,
    /// Of a ledger of differences: the first side's own sums over the pairs in which both games ended.
    #[serde(default)]
    ended: Option<Box<Ledger>>,
    /// For each topic that only some games have, how many do.
    #[serde(default)]
    counts: BTreeMap<Topic, u64>,
}

impl Ledger {
    pub fn add(&mut self, topic: Topic, name: &str, sums: Sums) {
        let named = self.sums.entry(topic).or_default();
        match named.get_mut(name) {
            Some(old) => old.join(sums),
            None => drop(named.insert(name.into(), sums)),
        }
    }

    /// Counts one more game, or pair of games, that has the topics for which this is true.
    fn count_one(&mut self, is_finished: bool, has: impl Fn(Topic) -> bool) {
        self.games += 1;
        self.finished += u64::from(is_finished);
        for topic in Topic::ALL.into_iter().filter(|&topic| topic.is_occasional() && has(topic)) {
            *self.counts.entry(topic).or_default() += 1;
        }
    }

    /// Adds how `other` differs from `base`, which had the same seed.
    pub fn add_pair(&mut self, base: (&GameResult, &RulesetInfo), other: (&GameResult, &RulesetInfo)) {
        let finished = base.0.is_finished() && other.0.is_finished();
        let both_have = |topic| base.0.counts_in(topic) && other.0.counts_in(topic);
        let mut differences: BTreeMap<(Topic, &str), i128> = BTreeMap::new();
        for ((result, ruleset), sign) in [(base, -1), (other, 1)] {
            result.values(ruleset, |topic, name, value| {
                *differences.entry((topic, name)).or_default() += sign * i128::from(value);
            });
        }
        let counted = differences.into_iter().filter(|((topic, _), _)| both_have(*topic));
        counted.for_each(|((topic, name), difference)| self.add(topic, name, Sums::of(difference)));
        self.count_one(finished, both_have);
        if finished {
            let ended = self.ended.get_or_insert_default();
            ended.finished += 1;
            base.0.values(base.1, |topic, name, value| {
                if topic.needs_an_end() && both_have(topic) {
                    ended.add(topic, name, Sums::of(value.into()));
                }
            });
        }
    }

    /// The first side's mean over the pairs that a figure of finished games is compared on. Older shards lack it.
    pub fn paired_base(&self, topic: Topic, name: &str) -> Option<f64> {
        let ended = self.ended.as_ref().filter(|ended| topic.needs_an_end() && ended.finished == self.finished)?;
        Some(ended.sums(topic, name).total as f64 / self.count(topic) as f64)
    }

    pub fn join(&mut self, other: &Self) {
        self.games = self.games.saturating_add(other.games);
        self.finished = self.finished.saturating_add(other.finished);
        other.ended.iter().for_each(|more| self.ended.get_or_insert_default().join(more));
        for (&topic, &more) in &other.counts {
            let count = self.counts.entry(topic).or_default();
            *count = count.saturating_add(more);
        }
        for (&topic, named) in &other.sums {
            named.iter().for_each(|(name, &sums)| self.add(topic, name, sums));
        }
    }

    pub fn sums(&self, topic: Topic, name: &str) -> Sums {
        self.sums.get(&topic).and_then(|named| named.get(name)).copied().unwrap_or_default()
    }

    /// In how many games something happened.
    pub fn hits(&self, topic: Topic, name: &str) -> u64 {
        self.sums(topic, name).total.try_into().unwrap_or(0)
    }

    pub fn names(&self, topic: Topic) -> impl Iterator<Item = &str> {
        self.sums.get(&topic).into_iter().flat_map(BTreeMap::keys).map(String::as_str)
    }

    /// How many games a topic's sums are over.
    pub fn count(&self, topic: Topic) -> u64 {
        match topic {
            _ if topic.is_occasional() => self.counts.get(&topic).copied().unwrap_or(0),
            _ if topic.needs_an_end() => self.finished,
            _ => self.games,
        }
    }
}

/// What happened on one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Heat {
    /// Moves that named it.
    pub named: u64,
    /// Games that ended with a piece on it, and with a winner's piece.
    pub held: u64,
    pub held_by_winner: u64,
}

/// A game worth a look.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    pub number: u64,
    pub moves: u64,
    pub source: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub ledger: Ledger,
    /// For each game, the starter's win counted once for each other seat, less the other seats' wins.
    /// It comes to nothing if going first is worth nothing.
    pub starter_lead: Sums,
    #[serde(default)]
    pub evidence: Evidence,
    /// What told who was in the lead.
    #[serde(default)]
    pub yardstick: Option<Yardstick>,
    /// Games in which only one seat moved.
    pub solos: u64,
    /// Finished games by their number of moves.
    pub lengths: BTreeMap<u32, u64>,
    pub heat: BTreeMap<u16, Heat>,
    pub shortest: Option<Example>,
    pub longest: Option<Example>,
    pub unfinished: Vec<Example>,
    /// The first game with each script error.
    pub mishaps: Vec<(u64, Mishap)>,
}

impl Tally {
    /// Games must be added in the order of their numbers, and tallies joined so.
    pub fn add(&mut self, result: &GameResult, ruleset: &RulesetInfo) {
        self.ledger.count_one(result.is_finished(), |topic| result.counts_in(topic));
        self.yardstick = self.yardstick.or(result.lead.map(|lead| lead.yardstick));
        self.solos += u64::from(result.movers.len() == 1);
        result.values(ruleset, |topic, name, value| self.ledger.add(topic, name, Sums::of(value.into())));
        let lead = result.starter.map(Seats::only).map_or_else(Sums::default, |starter| {
            let own = (result.winners() & starter).len() * (ruleset.seats.len() - 1);
            Sums::of(own as i128 - (result.winners() - starter).len() as i128)
        });
        self.starter_lead.join(lead);
        self.evidence.add(result, ruleset, lead);
        result.named.iter().for_each(|cell| self.heat.entry(cell.0).or_default().named += 1);
        for &(cell, by_winner) in &result.held {
            let heat = self.heat.entry(cell.0).or_default();
            heat.held += 1;
            heat.held_by_winner += u64::from(by_winner);
        }
        let example = Example { number: result.number, moves: result.moves, source: result.source.clone() };
        match &result.end {
            End::Finished { .. } => {
                *self.lengths.entry(result.moves as u32).or_default() += 1;
                self.rank(&example);
            }
            End::Unfinished => self.unfinished.extend((self.unfinished.len() < EXAMPLES).then_some(example)),
            End::Failed(mishap) => self.keep(result.number, mishap),
        }
    }

    pub fn join(&mut self, later: &Self) {
        let add = |sum: &mut u64, more: u64| *sum = sum.saturating_add(more);
        self.ledger.join(&later.ledger);
        self.yardstick = self.yardstick.or(later.yardstick);
        self.starter_lead.join(later.starter_lead);
        self.evidence.join(&later.evidence);
        add(&mut self.solos, later.solos);
        later.lengths.iter().for_each(|(&moves, &games)| add(self.lengths.entry(moves).or_default(), games));
        for (&cell, more) in &later.heat {
            let heat = self.heat.entry(cell).or_default();
            add(&mut heat.named, more.named);
            add(&mut heat.held, more.held);
            add(&mut heat.held_by_winner, more.held_by_winner);
        }
        later.shortest.iter().chain(&later.longest).for_each(|example| self.rank(example));
        self.unfinished.extend_from_slice(&later.unfinished);
        self.unfinished.truncate(EXAMPLES);
        later.mishaps.iter().for_each(|(number, mishap)| self.keep(*number, mishap));
    }

    /// Of equally short or long games, the first stays.
    fn rank(&mut self, example: &Example) {
        if self.shortest.as_ref().is_none_or(|old| (example.moves, example.number) < (old.moves, old.number)) {
            self.shortest = Some(example.clone());
        }
        let length = |example: &Example| (example.moves, Reverse(example.number));
        if self.longest.as_ref().is_none_or(|old| length(example) > length(old)) {
            self.longest = Some(example.clone());
        }
    }

    fn keep(&mut self, number: u64, mishap: &Mishap) {
        if self.mishaps.len() < EXAMPLES && self.mishaps.iter().all(|(_, old)| old.key != mishap.key) {
            self.mishaps.push((number, mishap.clone()));
        }
    }

    /// The number of moves that this share of the finished games stays within.
    pub fn length_within(&self, share: f64) -> Option<u32> {
        let (wanted, mut seen) = (share * self.ledger.finished as f64, 0.0);
        let reaches = |games: u64| {
            seen += games as f64;
            seen >= wanted
        };
        self.lengths.values().copied().position(reaches).and_then(|at| self.lengths.keys().nth(at).copied())
    }
}
