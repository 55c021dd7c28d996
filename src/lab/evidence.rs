//! Sums that no figure shows, and that the findings need for their tests.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::result::Control;
use super::stats::{self, ALPHA, Sums};
use super::{Estimate, GameResult, RulesetInfo, Topic};

/// A seat must have started so many games for its edge as the starter to be known.
const FEWEST_STARTS: u64 = 5;

/// A sum, and over how many games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counted {
    pub games: u64,
    pub sums: Sums,
}

impl Counted {
    fn join(&mut self, other: Self) {
        self.games = self.games.saturating_add(other.games);
        self.sums.join(other.sums);
    }
}

/// A bot's lead over a weaker one in its place, and the wins of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contest {
    pub lead: Counted,
    pub wins: [u64; 2],
    /// The wins that it had and the other had not, less the reverse.
    pub gain: Sums,
}

impl Contest {
    fn of(control: &Control) -> Self {
        let (lead, wins) = (Counted { games: 1, sums: Sums::of(control.lead.into()) }, control.wins.map(u64::from));
        Self { lead, wins, gain: Sums::of(i128::from(wins[0]) - i128::from(wins[1])) }
    }

    fn join(&mut self, other: Self) {
        self.lead.join(other.lead);
        self.gain.join(other.gain);
        self.wins.iter_mut().zip(other.wins).for_each(|(sum, more)| *sum = sum.saturating_add(more));
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// Fewer than the run has, if some of its shards are from before these sums were kept.
    pub games: u64,
    /// For each two seats or bots, the games that both won.
    shared: BTreeMap<Topic, BTreeMap<String, u64>>,
    /// The starter's lead: by who sat where, and by which seat started.
    leads: BTreeMap<String, BTreeMap<u8, Counted>>,
    /// The bot's lead over a random one in its place, and the wins of each.
    pub control: Counted,
    pub control_wins: [u64; 2],
    /// For each bot of the ladder but the lowest, against the one below.
    #[serde(default)]
    pub ladder: Vec<Contest>,
}

fn pair(a: &str, b: &str) -> String {
    format!("{} {}", a.min(b), a.max(b))
}

impl Evidence {
    pub fn add(&mut self, result: &GameResult, ruleset: &RulesetInfo, starter_lead: Sums) {
        self.games += 1;
        for (topic, names) in [(Topic::Seats, &ruleset.seats), (Topic::Bots, &result.bots)] {
            let winners = result.winners().iter().filter(|_| result.winners().len() > 1);
            let winners: IndexSet<&String> = winners.filter_map(|seat| names.get(seat.index())).collect();
            for (at, a) in winners.iter().enumerate() {
                winners
                    .iter()
                    .take(at)
                    .for_each(|b| *self.shared.entry(topic).or_default().entry(pair(a, b)).or_default() += 1);
            }
        }
        if let Some(starter) = result.starter {
            let leads = self.leads.entry(result.bots.join(" ")).or_default();
            leads.entry(starter.0).or_default().join(Counted { games: 1, sums: starter_lead });
        }
        if let Some(control) = result.control {
            self.control.join(Counted { games: 1, sums: Sums::of(control.lead.into()) });
            self.control_wins.iter_mut().zip(control.wins).for_each(|(sum, won)| *sum += u64::from(won));
        }
        self.climb(result.ladder.iter().map(Contest::of));
    }

    fn climb(&mut self, steps: impl ExactSizeIterator<Item = Contest>) {
        self.ladder.resize(self.ladder.len().max(steps.len()), Contest::default());
        self.ladder.iter_mut().zip(steps).for_each(|(sum, more)| sum.join(more));
    }

    pub fn join(&mut self, other: &Self) {
        let add = |sum: &mut u64, more: u64| *sum = sum.saturating_add(more);
        add(&mut self.games, other.games);
        for (&topic, pairs) in &other.shared {
            pairs.iter().for_each(|(pair, &more)| {
                add(self.shared.entry(topic).or_default().entry(pair.clone()).or_default(), more)
            });
        }
        for (seating, leads) in &other.leads {
            let own = self.leads.entry(seating.clone()).or_default();
            leads.iter().for_each(|(&seat, &more)| own.entry(seat).or_default().join(more));
        }
        self.climb(other.ladder.iter().copied());
        self.control.join(other.control);
        self.control_wins.iter_mut().zip(other.control_wins).for_each(|(sum, more)| add(sum, more));
    }

    pub fn won_together(&self, topic: Topic, a: &str, b: &str) -> u64 {
        self.shared.get(&topic).and_then(|pairs| pairs.get(&pair(a, b))).copied().unwrap_or(0)
    }

    /// The starter's lead if every seat and every bot started equally often. A stronger seat or bot then gains as
    /// much when it starts as the others lose when they do. None if one of them hardly ever starts.
    pub fn fair_lead(&self, seats: usize) -> Option<Estimate> {
        let groups = || self.leads.values().flat_map(BTreeMap::values);
        let count = Some(groups().count()).filter(|&count| count > 0 && count == seats * self.leads.len())? as f64;
        let value = groups().map(|it| it.sums.total as f64 / it.games as f64).sum::<f64>() / count;
        // A few games can agree by luck, so each group has the spread of one more that did not.
        let variance = |it: &Counted| (it.sums.deviation(it.games).powi(2) + 1.0 / it.games as f64) / it.games as f64;
        let margin = stats::critical(ALPHA) * groups().map(variance).sum::<f64>().sqrt() / count;
        groups().all(|it| it.games >= FEWEST_STARTS).then_some(Estimate::around(value, margin))
    }
}
