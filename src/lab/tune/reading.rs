//! How near some games came to an aim. Distances are in the aim's own unit, so that aims can be weighed together.

use super::aim::{Aim, Subject};
use crate::lab::result::{DRAWN, MOVES, STARTER, TURNS, WON};
use crate::lab::stats::{self, ALPHA, average};
use crate::lab::worth::KindWorth;
use crate::lab::{Estimate, Summary, Topic};

/// The distance of an aim that the games cannot tell, and the error of that.
const UNTOLD: f64 = 100.0;

/// One figure that an aim is about: a seat's wins, a kind's worth, a length.
#[derive(Clone, Debug)]
pub struct Term {
    pub name: String,
    pub estimate: Estimate,
    /// Where it is to lie.
    pub low: f64,
    pub high: f64,
    unit: f64,
}

/// It has no terms if the games cannot tell.
#[derive(Clone, Debug)]
pub struct Reading {
    pub terms: Vec<Term>,
}

/// How far a setting is from all aims.
#[derive(Clone, Copy, Debug)]
pub struct Miss {
    pub size: f64,
    pub error: f64,
    /// The distance of its furthest term.
    pub worst: f64,
}

impl Term {
    /// What it is to be: a point, or all that is well within a wide range.
    pub(super) fn ideal(&self) -> (f64, f64) {
        (self.low + self.unit, self.high - self.unit)
    }

    /// From its ideal. Up to 1, it is where it is to lie.
    pub fn distance(&self) -> f64 {
        let (value, (low, high)) = (self.estimate.value, self.ideal());
        (low - value).max(value - high).max(0.0) / self.unit
    }

    pub fn error(&self) -> f64 {
        (self.estimate.error() / self.unit).min(UNTOLD)
    }

    /// The same figure, were it this.
    pub(super) fn at(&self, value: f64) -> Self {
        Self { name: String::new(), estimate: Estimate::around(value, 0.0), ..*self }
    }

    /// A point that keeps its place in the range, wherever that lies.
    pub(super) fn anchor(&self) -> f64 {
        if self.low.is_finite() { self.low } else { self.high }
    }
}

impl Reading {
    /// `kinds` is empty unless an aim is about worth.
    pub(super) fn of(aim: &Aim, summary: &Summary, kinds: &[KindWorth]) -> Self {
        let (ledger, seats) = (&summary.tally.ledger, &summary.ruleset.seats);
        let term = |name: &str, estimate, mean: f64| Term {
            name: name.into(),
            estimate,
            low: mean + aim.low,
            high: mean + aim.high,
            unit: aim.unit,
        };
        let figure = |topic, name: &str, shown: &str| {
            Vec::from_iter((ledger.count(topic) > 0).then(|| term(shown, summary.figure(topic, name).estimate, 0.0)))
        };
        // Among the games that someone won: rules under which nobody ever does are not thereby fair.
        let won = ledger.hits(Topic::Results, WON);
        let share = |topic, name: &str| stats::rate(ledger.hits(topic, name), won);
        let usual = average(seats.iter().map(|seat| share(Topic::Seats, seat).value));
        let terms = match &aim.subject {
            Subject::Seats | Subject::FirstTurn if won == 0 || seats.len() < 2 => Vec::new(),
            Subject::Seats => seats.iter().map(|seat| term(seat, share(Topic::Seats, seat), usual)).collect(),
            Subject::FirstTurn => vec![term(STARTER, share(Topic::FirstTurn, STARTER), usual)],
            Subject::Moves => figure(Topic::Length, MOVES, MOVES),
            Subject::Turns => figure(Topic::Length, TURNS, TURNS),
            Subject::Draws => figure(Topic::Results, DRAWN, DRAWN),
            Subject::Wins(None) => figure(Topic::Results, WON, WON),
            Subject::Wins(Some(seat)) => figure(Topic::Seats, seat, seat),
            Subject::Ending(reason) => figure(Topic::Endings, reason, reason),
            Subject::Measure(name) => figure(Topic::Measures, name, name),
            Subject::Worth(named) => {
                let wanted = kinds.iter().filter(|kind| named.is_empty() || named.iter().any(|it| it == kind.name));
                let told: Vec<_> = wanted.filter_map(|kind| Some((kind.name, kind.worth()?.scaled(0.01)))).collect();
                let mean = if told.len() > 1 { average(told.iter().map(|(_, worth)| worth.value)) } else { 0.0 };
                let is_whole = named.iter().all(|name| told.iter().any(|(kind, _)| kind == name));
                told.iter().filter(|_| is_whole).map(|(name, worth)| term(name, *worth, mean)).collect()
            }
        };
        Self { terms }
    }

    /// The term that is furthest from where it is to lie. Of two that mirror each other, the first.
    pub fn worst(&self) -> Option<&Term> {
        self.terms.iter().reduce(|worst, it| if it.distance() > worst.distance() + 1e-9 { it } else { worst })
    }

    /// None if the games leave it open.
    pub fn is_met(&self) -> Option<bool> {
        let critical = stats::critical(ALPHA / self.terms.len().max(1) as f64);
        let is_out = |it: &Term| it.distance() - critical * it.error() > 1.0;
        // With an error as large as what matters, a figure can be in place by luck.
        let is_in = |it: &Term| {
            it.distance() <= 1.0 + 1e-9
                && (it.error() <= 1.0 || it.low <= it.estimate.low && it.estimate.high <= it.high)
        };
        match () {
            () if self.terms.iter().any(is_out) => Some(false),
            () => (!self.terms.is_empty() && self.terms.iter().all(is_in)).then_some(true),
        }
    }
}

impl Miss {
    /// Each aim counts alike, however many terms it has.
    pub fn of(readings: &[Reading]) -> Self {
        let (mut squares, mut errors, mut weights, mut worst) = (0.0, 0.0, 0.0, 0.0);
        for Reading { terms } in readings {
            let untold = terms.is_empty().then_some((UNTOLD, UNTOLD));
            for (distance, error) in terms.iter().map(|it| (it.distance(), it.error())).chain(untold) {
                let square = distance * distance / terms.len().max(1) as f64;
                // A term's error bears on the whole as far as its distance does.
                let weight = square + 1e-6;
                (squares, errors, weights) = (squares + square, errors + weight * error * error, weights + weight);
                worst = distance.max(worst);
            }
        }
        Self { size: f64::sqrt(squares), error: f64::sqrt(errors / weights), worst }
    }

    /// How far the truth is likely to be. A figure that rests on few games must not win by luck.
    pub fn likely(self) -> f64 {
        (self.size * self.size + self.error * self.error).sqrt()
    }
}
