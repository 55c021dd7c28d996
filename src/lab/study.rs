//! A run of games on one or more rulesets: what was asked for, what came of it, and joining its shards.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::tally::Ledger;
use super::worth::{Catalogue, Worth};
use super::{GameResult, RulesetInfo, Tally};
use crate::diagnostic::{Cause, Diagnostic, prose};
use crate::spec::format::FORMAT;

/// How many times each side of a comparison is learned.
pub const LEARNERS: usize = 8;

/// All that decides the result of a run. Shards belong together exactly when their plans are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    pub version: String,
    /// Each side's label and rules. The others are compared with the first.
    pub sides: Vec<(String, RulesetInfo)>,
    /// As `--bots` gave them. Empty for games that people played, and where each side has its own.
    pub bots: Vec<String>,
    /// The bot in every seat of each side, if it is bots that are compared.
    #[serde(default)]
    pub bots_by_side: Vec<String>,
    /// Bots from the weakest up, each of which also plays the one below.
    #[serde(default)]
    pub ladder: Vec<String>,
    /// Only for a study of what kinds are worth.
    #[serde(default)]
    pub catalogue: Option<Catalogue>,
    pub rotate: bool,
    pub games: u64,
    pub seed: u64,
    pub max_moves: u64,
}

impl Plan {
    pub const VERSION: &str = env!("CARGO_PKG_VERSION");

    pub fn is_of_people(&self) -> bool {
        self.bots.is_empty() && self.bots_by_side.is_empty()
    }

    /// The bots, each once.
    pub fn rivals(&self) -> Vec<&str> {
        self.bots.iter().map(String::as_str).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// "greedy against random"
    pub fn players(&self) -> String {
        match self.rivals()[..] {
            [] if self.is_of_people() => "people".into(),
            [] => format!("{}, each in every seat", prose::all_of(&self.bots_by_side)),
            [only] => format!("{only} in every seat"),
            _ if self.rotate => format!("{}, changing seats", self.bots.join(" against ")),
            _ => self.bots.join(" against "),
        }
    }

    /// What sets this plan apart from another.
    fn difference(&self, other: &Self) -> Option<&'static str> {
        let settings =
            |plan: &Self| plan.sides.iter().map(|(_, it)| (it.settings.clone(), it.seats.len())).collect::<Vec<_>>();
        let checks = [
            (self.version != other.version, "version of rulebox"),
            (self.catalogue.is_some() != other.catalogue.is_some(), "command"),
            (settings(self) != settings(other), "choice of sides, options or players"),
            (self.sides.iter().zip(&other.sides).any(|(a, b)| a.0 != b.0 || !a.1.is_same(&b.1)), "ruleset"),
            (self.bots != other.bots || self.bots_by_side != other.bots_by_side, "`--bots`"),
            (self.ladder != other.ladder, "`--ladder`"),
            (self.rotate != other.rotate, "`--rotate`"),
            (self.games != other.games, "`--games`"),
            (self.seed != other.seed, "`--seed`"),
            (self.max_moves != other.max_moves, "`--max-moves`"),
            (self.catalogue != other.catalogue, "`--cost`"),
        ];
        checks.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }
}

/// One of several equal parts of a run, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    index: u32,
    of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 1, of: 1 };

    fn is_possible(self) -> bool {
        (1..=self.of).contains(&self.index)
    }

    /// The numbers of its games.
    pub fn numbers(self, games: u64) -> Range<u64> {
        let edge =
            |index: u32| ((u128::from(games) * u128::from(index) / u128::from(self.of)) as u64).saturating_add(1);
        edge(self.index - 1)..edge(self.index)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = |(index, of): (&str, &str)| Some(Self { index: index.parse().ok()?, of: of.parse().ok()? });
        let shard = text.split_once('/').and_then(read).filter(|shard| shard.is_possible());
        shard.ok_or("give I/N with I from 1 to N, as in 3/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Study {
    format: i64,
    pub shard: Shard,
    pub plan: Plan,
    /// One for each side.
    pub tallies: Vec<Tally>,
    /// One for each side after the first.
    pub differences: Vec<Ledger>,
    /// The bots that went by what they had learned.
    #[serde(default)]
    pub learners: BTreeSet<String>,
    /// If there are such, `differences` again, split by which of the learners played.
    #[serde(default)]
    pub by_learner: Vec<[Ledger; LEARNERS]>,
    /// Empty unless the plan has a catalogue.
    #[serde(default)]
    pub worth: Worth,
}

/// The part of a shard that every format has.
#[derive(Deserialize)]
struct Heading {
    format: i64,
}

impl Study {
    pub fn new(plan: Plan, shard: Shard) -> Self {
        let sides = plan.sides.len();
        let (tallies, differences) = (vec![Tally::default(); sides], vec![Ledger::default(); sides - 1]);
        let (learners, by_learner, worth) = Default::default();
        Self { format: FORMAT, shard, plan, tallies, differences, learners, by_learner, worth }
    }

    /// Comes before any game.
    pub fn note_learners(&mut self, learners: BTreeSet<String>) {
        let take_turns = !learners.is_empty() && self.plan.bots_by_side.is_empty();
        self.by_learner = vec![Default::default(); if take_turns { self.differences.len() } else { 0 }];
        self.learners = learners;
    }

    /// Adds one game of each side, all played from the same seed.
    pub fn add(&mut self, results: &[GameResult]) {
        let sides = || results.iter().zip(self.plan.sides.iter().map(|(_, ruleset)| ruleset));
        self.tallies.iter_mut().zip(sides()).for_each(|(tally, (result, ruleset))| tally.add(result, ruleset));
        results.iter().flat_map(|result| &result.worth).for_each(|worth| self.worth.join(worth));
        if let Some(base) = sides().next() {
            self.differences.iter_mut().zip(sides().skip(1)).for_each(|(ledger, side)| ledger.add_pair(base, side));
            for (ledgers, side) in self.by_learner.iter_mut().zip(sides().skip(1)) {
                ledgers[(base.0.lap % LEARNERS as u64) as usize].add_pair(base, side);
            }
        }
    }

    /// The line that `--shard` prints.
    pub fn write(&self) -> serde_json::Result<String> {
        serde_json::to_string(self).map(|json| crate::disk::exact_json(&json))
    }

    /// Reads what `--shard` printed.
    pub fn read(name: &str, text: &str) -> Result<Self, Diagnostic> {
        let refused = |cause: String| {
            let help =
                "a shard is all that `playtest`, `compare` or `worth` prints with `--shard I/N`; run that shard again";
            Diagnostic::error(format!("{name} is not a whole shard: {cause}")).because(Cause::Syntax).help(help)
        };
        if text.trim().is_empty() {
            return Err(refused("it is empty".into()));
        }
        if let Ok(Heading { format }) = serde_json::from_str(text)
            && format > FORMAT
        {
            let message =
                format!("{name} is of format {format}, newer than the format {FORMAT} that this version reads");
            return Err(Diagnostic::error(message).help("install a newer rulebox"));
        }
        let study: Self = serde_json::from_str(text).map_err(|error| refused(error.to_string()))?;
        if study.is_sound() { Ok(study) } else { Err(refused("its numbers do not add up".into())) }
    }

    fn is_sound(&self) -> bool {
        let sides = self.plan.sides.len();
        let holds_its_games = |ledger: &Ledger| {
            let numbers = self.shard.numbers(self.plan.games);
            ledger.games == numbers.end - numbers.start && ledger.finished <= ledger.games
        };
        self.shard.is_possible()
            && (self.tallies.len(), self.differences.len() + 1) == (sides, sides)
            && self.tallies.iter().map(|tally| &tally.ledger).chain(&self.differences).all(holds_its_games)
    }

    /// The whole run from all its shards, each with the name of its file.
    pub fn merge(mut shards: Vec<(String, Self)>) -> Result<Self, Diagnostic> {
        shards.sort_by_key(|(_, study)| study.shard.index);
        let (first_name, first) = shards.first().ok_or_else(|| Diagnostic::error("there are no shards to merge"))?;
        for (name, study) in &shards {
            let split = (study.shard.of != first.shard.of).then_some("number of shards");
            let learning = (study.learners != first.learners).then_some("version of rulebox");
            if let Some(what) = study.plan.difference(&first.plan).or(split).or(learning) {
                let message = format!("{name} is not of the same run as {first_name}: it has another {what}");
                return Err(Diagnostic::error(message)
                    .help("give every shard the same command, but for the I of `--shard I/N`"));
            }
        }
        if let Some([(a, study), (b, _)]) = shards.windows(2).find(|pair| pair[0].1.shard == pair[1].1.shard) {
            return Err(
                Diagnostic::error(format!("{a} and {b} are both shard {}", study.shard)).help("give each shard once")
            );
        }
        let (of, absent) = (first.shard.of, first.shard.of as usize - shards.len());
        if absent > 0 {
            let is_missing = |index: &u32| shards.binary_search_by_key(index, |(_, study)| study.shard.index).is_err();
            let named = (1..=of).filter(is_missing).take(10).map(|index| Shard { index, of }.to_string());
            let list = prose::all_of(named.chain((absent > 10).then(|| format!("{} more", absent - 10))));
            let message =
                if absent == 1 { format!("shard {list} is missing") } else { format!("shards {list} are missing") };
            return Err(Diagnostic::error(message).help("run what is missing, and merge all the files at once"));
        }
        let mut whole = Self::new(first.plan.clone(), Shard::WHOLE);
        whole.note_learners(first.learners.clone());
        for (_, study) in &shards {
            whole.worth.join(&study.worth);
            let parts = study.by_learner.iter().flatten();
            whole.by_learner.iter_mut().flatten().zip(parts).for_each(|(sum, part)| sum.join(part));
            whole.tallies.iter_mut().zip(&study.tallies).for_each(|(sum, part)| sum.join(part));
            whole.differences.iter_mut().zip(&study.differences).for_each(|(sum, part)| sum.join(part));
        }
        Ok(whole)
    }
}
