//! The trials of many games. The trials of one game hang together, so it is games that are summed, as whole numbers.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::lab::Estimate;
use crate::lab::stats::{self, ALPHA, Sums};
use crate::spec::Kind;

/// What 1 is in whole numbers.
const ONE: f64 = (1 << 20) as f64;
/// A kind must have been got in so many games, and missed in as many, for its worth to be known.
const FEWEST: u64 = 10;

/// How a seat comes to have a kind. Of those that the games can tell, the first gives the kind's worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    /// It buys, drafts or takes one.
    Chosen,
    /// Chance puts one in a zone of its own.
    Dealt,
    /// It names one in some other move.
    Named,
    /// Chance puts one in a shared zone on its turn.
    Turned,
}

/// What a kind may do for a seat.
#[derive(Clone, Copy)]
pub enum Outcome {
    Win,
    Score,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trials {
    /// How often the kind came this way, in games with no random choice.
    pub taken: u64,
    /// The games in which a seat got more of it than it could expect, and those in which one got less.
    got: u64,
    missed: u64,
    /// Of each game's squared surprises.
    squares: Sums,
    /// For each outcome: of each game's surprises times what came of them, and of that times its squared surprises.
    products: [(Sums, i128); 2],
}

impl Trials {
    pub fn of_game(squares: f64, products: [f64; 2], has_got: bool, has_missed: bool) -> Self {
        let whole = |value: f64| (value * ONE).round() as i128;
        let products = products.map(|it| (Sums::of(whole(it)), whole(it).saturating_mul(whole(squares))));
        Self { taken: 0, got: has_got.into(), missed: has_missed.into(), squares: Sums::of(whole(squares)), products }
    }

    pub fn taken(taken: u64) -> Self {
        Self { taken, ..Self::default() }
    }

    fn join(&mut self, other: &Self) {
        for (sum, more) in
            [(&mut self.taken, other.taken), (&mut self.got, other.got), (&mut self.missed, other.missed)]
        {
            *sum = sum.saturating_add(more);
        }
        self.squares.join(other.squares);
        for ((sums, mixed), (more, more_mixed)) in self.products.iter_mut().zip(other.products) {
            sums.join(more);
            *mixed = mixed.saturating_add(more_mixed);
        }
    }

    /// The games that say most about it.
    pub fn games(&self) -> u64 {
        self.got.min(self.missed)
    }

    /// What one more of the kind does to an outcome: the slope of that against the surprises.
    pub fn effect(&self, outcome: Outcome) -> Option<Estimate> {
        let ((products, mixed), weight) = (self.products[outcome as usize], self.squares.total as f64);
        let quantile = stats::student(self.games(), ALPHA).filter(|_| self.games() >= FEWEST && weight > 0.0)?;
        let slope = products.total as f64 / weight;
        let scatter =
            products.squares as f64 - 2.0 * slope * mixed as f64 + slope * slope * self.squares.squares as f64;
        // A few games can agree by luck, so they have the scatter of one more that did not.
        Some(Estimate::around(slope, quantile * (scatter.max(0.0) + ONE * ONE).sqrt() / weight))
    }
}

/// Pieces of one kind, in games with no random choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub drawn: u64,
    /// By any move that is about kinds.
    pub chosen: u64,
    /// Those that a seat had to play, and how many of them no move named.
    pub had: u64,
    pub unplayed: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KindSums {
    pub counts: Counts,
    /// By the name of the action or the zone.
    pub ways: BTreeMap<Way, BTreeMap<String, Trials>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worth {
    /// The games with no random choice.
    pub plain: u64,
    /// Some action plays kinds that a seat has.
    pub(super) has_plays: bool,
    pub(super) kinds: BTreeMap<u16, KindSums>,
}

impl Worth {
    pub(super) fn of_game(is_plain: bool, has_plays: bool) -> Self {
        Self { plain: is_plain.into(), has_plays, kinds: BTreeMap::new() }
    }

    pub(super) fn add_trials(&mut self, kind: Kind, way: Way, name: &str, trials: Trials) {
        let named = self.kinds.entry(kind.0).or_default().ways.entry(way).or_default();
        match named.get_mut(name) {
            Some(old) => old.join(&trials),
            None => drop(named.insert(name.into(), trials)),
        }
    }

    pub(super) fn add_counts(&mut self, kind: Kind, more: Counts) {
        let Counts { drawn, chosen, had, unplayed } = &mut self.kinds.entry(kind.0).or_default().counts;
        for (sum, more) in [(drawn, more.drawn), (chosen, more.chosen), (had, more.had), (unplayed, more.unplayed)] {
            *sum = sum.saturating_add(more);
        }
    }

    pub fn join(&mut self, other: &Self) {
        self.plain = self.plain.saturating_add(other.plain);
        self.has_plays |= other.has_plays;
        for (&kind, sums) in &other.kinds {
            self.add_counts(Kind(kind), sums.counts);
            for (&way, named) in &sums.ways {
                named.iter().for_each(|(name, &trials)| self.add_trials(Kind(kind), way, name, trials));
            }
        }
    }
}
