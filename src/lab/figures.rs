//! From sums to figures with intervals, in the order in which they are shown.

use std::cmp::Reverse;

use indexmap::IndexSet;

use super::result::{CHOICES, DRAWN, FAILED, LOST, MOVES, OTHERS, PARTS, STARTER, TURNS, UNFINISHED, WON};
use super::stats::{self, ALPHA};
use super::{Estimate, Plan, RulesetInfo, Study, Tally, Topic};
use crate::diagnostic::prose;

#[derive(Clone, Debug)]
pub struct Figure {
    pub name: String,
    /// For a rate, in how many games.
    pub hits: Option<u64>,
    pub estimate: Estimate,
}

#[derive(Clone, Debug)]
pub struct Section {
    pub topic: Topic,
    pub figures: Vec<Figure>,
}

/// One side of a study.
#[derive(Clone, Copy)]
pub struct Summary<'a> {
    pub plan: &'a Plan,
    pub label: &'a str,
    /// Those that played this side.
    pub bots: &'a [String],
    pub ruleset: &'a RulesetInfo,
    pub tally: &'a Tally,
}

impl Study {
    /// The rulesets' titles, with the settings that all sides share.
    pub fn heading(&self) -> String {
        let rulesets = || self.plan.sides.iter().map(|(_, ruleset)| ruleset);
        let titles: IndexSet<_> = rulesets().map(|ruleset| &ruleset.title).collect();
        let settings = rulesets().take(1).flat_map(|ruleset| &ruleset.settings);
        let shared = settings.filter(|setting| rulesets().all(|ruleset| ruleset.settings.contains(setting)));
        shared.fold(prose::all_of(titles), |heading, setting| format!("{heading}, {setting}"))
    }

    pub fn summaries(&self) -> impl Iterator<Item = Summary<'_>> {
        let sides = self.plan.sides.iter().zip(&self.tallies).enumerate();
        let bots = |side: usize| self.plan.bots_by_side.get(side..=side).unwrap_or(&self.plan.bots);
        sides.map(move |(at, ((label, ruleset), tally))| Summary {
            plan: &self.plan,
            label,
            bots: bots(at),
            ruleset,
            tally,
        })
    }
}

impl<'a> Summary<'a> {
    pub fn sections(&self) -> Vec<Section> {
        let section =
            |topic| Section { topic, figures: self.names(topic).iter().map(|name| self.figure(topic, name)).collect() };
        Topic::ALL.into_iter().map(section).filter(|section| !section.figures.is_empty()).collect()
    }

    /// The figures of a topic that are worth showing.
    pub(super) fn names(&self, topic: Topic) -> Vec<&'a str> {
        let (ledger, ruleset) = (&self.tally.ledger, self.ruleset);
        let all = |names: &'a [String]| names.iter().map(String::as_str).collect::<Vec<_>>();
        let seen = || ledger.names(topic);
        match topic {
            Topic::Seats => all(&ruleset.seats),
            Topic::FirstTurn if ruleset.seats.len() > 1 && !self.is_one_team() => vec![STARTER, OTHERS],
            Topic::Bots if self.plan.rivals().len() > 1 => self.plan.rivals(),
            Topic::Results => {
                let is_wanted = |name: &&str| ![LOST, FAILED].contains(name) || ledger.hits(topic, name) > 0;
                [WON, DRAWN, LOST, UNFINISHED, FAILED].into_iter().filter(is_wanted).collect()
            }
            Topic::Endings => {
                let mut reasons: Vec<_> = seen().collect();
                reasons.sort_by_key(|reason| Reverse(ledger.hits(topic, reason)));
                reasons
            }
            Topic::Starts | Topic::Scores if seen().count() > usize::from(topic == Topic::Starts) => {
                all(&ruleset.seats)
            }
            Topic::Length if ledger.finished > 0 => vec![MOVES, TURNS, CHOICES],
            Topic::Actions => all(&ruleset.actions),
            Topic::Kinds => all(&ruleset.kinds).into_iter().filter(|kind| ledger.hits(topic, kind) > 0).collect(),
            Topic::Measures | Topic::Choices | Topic::Lead | Topic::Suspense => seen().collect(),
            _ => Vec::new(),
        }
    }

    pub fn figure(&self, topic: Topic, name: &str) -> Figure {
        let ledger = &self.tally.ledger;
        let hits = topic.is_rate().then(|| ledger.hits(topic, name));
        let estimate = match hits {
            Some(hits) => stats::rate(hits, ledger.games),
            None => ledger.sums(topic, name).mean(ledger.count(topic), ALPHA).scaled(self.unit(topic, name)),
        };
        let estimate = match topic {
            Topic::Length | Topic::Actions | Topic::Kinds | Topic::Lead => estimate.within(0.0, f64::INFINITY),
            _ if topic.is_share() => estimate.within(0.0, 1.0),
            _ => estimate,
        };
        Figure { name: name.into(), hits, estimate }
    }

    /// What one of a figure's whole numbers stands for.
    pub(super) fn unit(&self, topic: Topic, name: &str) -> f64 {
        match (topic, name) {
            (Topic::Length, CHOICES) | (Topic::Choices | Topic::Suspense, _) => 1.0 / PARTS as f64,
            (Topic::Scores, _) if self.ruleset.has_half_points => 0.5,
            _ => 1.0,
        }
    }

    /// Whether the seats have only ever won and lost together.
    pub(super) fn is_one_team(&self) -> bool {
        let hits = |topic, name| self.tally.ledger.hits(topic, name);
        let (seats, won) = (&self.ruleset.seats, hits(Topic::Results, WON));
        // A few shared wins may be ties between rivals.
        (hits(Topic::Results, LOST) > 0 || won >= 10)
            && seats.len() > 1
            && seats.iter().all(|it| hits(Topic::Seats, it) == won)
    }

    pub fn draws(&self) -> u64 {
        self.tally.ledger.hits(Topic::Results, DRAWN)
    }

    pub fn unfinished(&self) -> u64 {
        self.tally.ledger.hits(Topic::Results, UNFINISHED)
    }

    pub fn errors(&self) -> u64 {
        self.tally.ledger.hits(Topic::Results, FAILED)
    }
}

impl Topic {
    pub fn title(self) -> &'static str {
        match self {
            Self::Seats => "Wins by seat",
            Self::FirstTurn => "Wins by first turn",
            Self::Bots => "Wins by bot",
            Self::Results => "Results",
            Self::Endings => "How games end",
            Self::Starts => "Who starts",
            Self::Length => "Length of a finished game",
            Self::Scores => "Scores",
            Self::Actions => "Actions played, a game",
            Self::Kinds => "Kinds played, a game",
            Self::Measures => "Measures, a game",
            Self::Choices => "Share of a game's moves",
            Self::Lead => "The lead, a game",
            Self::Suspense => "Suspense",
        }
    }

    /// A value of this topic: "58.5%", "7.63".
    pub fn spell(self, value: f64) -> String {
        match value.abs() {
            size if !size.is_finite() => "?".into(),
            _ if self.is_share() => format!("{:.1}%", 100.0 * value),
            ..10.0 => format!("{value:.2}"),
            _ => format!("{value:.1}"),
        }
    }

    /// A difference: "+5.0" for five points of a rate.
    pub fn spell_change(self, change: f64) -> String {
        let size = self.spell(change.abs());
        format!("{}{}", if change < 0.0 { "-" } else { "+" }, size.trim_end_matches('%'))
    }

    /// "55.4% to 61.5%"
    pub fn spell_interval(self, estimate: Estimate) -> String {
        format!("{} to {}", self.spell(estimate.low), self.spell(estimate.high))
    }

    /// "+1.2 to +8.8"
    pub fn spell_change_interval(self, estimate: Estimate) -> String {
        format!("{} to {}", self.spell_change(estimate.low), self.spell_change(estimate.high))
    }
}
