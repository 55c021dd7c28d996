//! Runs a study: bots play one or more rulesets on the same seeds, and what was asked for is kept.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::play::{Side, play_all};
use super::study::LEARNERS;
use super::{CsvTable, Lineup, Plan, RulesetInfo, Shard, Study};
use crate::bots::BotSpec;
use crate::bots::learn::{Course, Halt, Learner, Rival};
use crate::diagnostic::Diagnostic;
use crate::game::Rules;
use crate::record;
use crate::script::Hook;

/// Each of a comparison's learners has this part of the effort.
const EFFORT_DIVISOR: u32 = 6;
/// Fewer games only show whether the rules run, and nobody wants to wait for that.
const WORTH_LEARNING: u64 = 10;

pub struct Playtest<'a> {
    /// Each with its label. The others are compared with the first.
    pub rulesets: Vec<(String, Rules)>,
    pub lineup: Lineup,
    /// For each ruleset, in all shards together.
    pub games: u64,
    pub shard: Shard,
    /// Threads; 0 for one on each core.
    pub jobs: usize,
    /// The file for a row on each game.
    pub csv: Option<&'a Path>,
    /// The folder for the records of games worth a look.
    pub examples: Option<&'a Path>,
}

pub struct Played {
    /// If the run was stopped, its plan has only the games that were played.
    pub study: Study,
    pub was_stopped: bool,
    /// Each file is tried, so that one that fails loses neither the others nor the figures.
    pub unwritten: Vec<Diagnostic>,
}

impl Playtest<'_> {
    /// The games that this shard plays, on all sides together.
    pub fn size(&self) -> u64 {
        let numbers = self.shard.numbers(self.games);
        (numbers.end - numbers.start).saturating_mul(self.rulesets.len() as u64)
    }

    /// Plays until done or until `stop` is set. Any thread may call `tick`, once for each game.
    pub fn run(&self, stop: &AtomicBool, tick: impl Fn() + Sync) -> Result<Played, Diagnostic> {
        self.rulesets.iter().try_for_each(|(_, rules)| self.lineup.check(rules))?;
        let lineup = self.lineup(stop)?;
        let courses = |course| self.courses(course);
        let side = |rules| Side::new(rules, &lineup, self.games, &Learner::new(rules, self.jobs, stop), &courses);
        let sides = self.rulesets.iter().map(|(_, rules)| side(rules)).collect::<Result<Vec<_>, _>>()?;
        let mut table = self.csv.map(CsvTable::new).transpose()?;
        let (mut study, numbers) = (Study::new(self.plan(&lineup), self.shard), self.shard.numbers(self.games));
        study.note_learners(sides.iter().flat_map(Side::learners).collect());
        let (mut played, due) = (0, numbers.end - numbers.start);
        play_all(&sides, numbers, self.jobs, stop, tick, |results| {
            played += 1;
            study.add(results);
            table.as_mut().map_or(Ok(()), |table| table.add(&study.plan, results))
        })?;
        let was_stopped = played < due;
        if was_stopped {
            study.plan.games = played;
        }
        // A run that was stopped at once has nothing to put in place of an earlier table.
        let written = table.filter(|_| study.plan.games > 0).map(CsvTable::finish);
        let saved = self.examples.map(|folder| save_examples(&study, &sides, folder));
        let unwritten = written.into_iter().chain(saved).filter_map(Result::err).collect();
        Ok(Played { study, was_stopped, unwritten })
    }

    /// Two learners of the same rules have different habits. So each side of a comparison has several, and the
    /// differences among those show how much is the luck of learning.
    fn courses(&self, course: Course) -> Vec<Course> {
        match self.rulesets.len() {
            1 => vec![course],
            _ => (1..=LEARNERS as u64).map(|seed| Course { seed, ..course.divided(EFFORT_DIVISOR) }).collect(),
        }
    }

    /// With no bot named, all sides get the same one: a difference of bots would pass for one of rules.
    fn lineup(&self, stop: &AtomicBool) -> Result<Lineup, Halt> {
        if !self.lineup.bots.is_empty() {
            return Ok(self.lineup.clone());
        }
        let course = self.courses(BotSpec::LEARNED.course())[0];
        let unjudged = self.rulesets.iter().map(|(_, rules)| rules).filter(|rules| !rules.script().has(Hook::Evaluate));
        for rules in unjudged.filter(|_| self.games >= WORTH_LEARNING) {
            if Learner::new(rules, self.jobs, stop).helps(course, Rival::Greedy)? {
                return Ok(Lineup { bots: vec![BotSpec::LEARNED], ..self.lineup });
            }
        }
        Ok(Lineup { bots: vec![BotSpec::GREEDY], ..self.lineup })
    }

    fn plan(&self, Lineup { bots, rotate, seed, max_moves }: &Lineup) -> Plan {
        Plan {
            version: Plan::VERSION.into(),
            sides: self.rulesets.iter().map(|(label, rules)| (label.clone(), RulesetInfo::of(rules))).collect(),
            bots: bots.iter().map(ToString::to_string).collect(),
            rotate: *rotate,
            games: self.games,
            seed: *seed,
            max_moves: *max_moves,
        }
    }
}

/// Plays the examples again, which is cheaper than keeping a record of every game.
fn save_examples(study: &Study, sides: &[Side], folder: &Path) -> Result<(), Diagnostic> {
    for ((tally, side), place) in study.tallies.iter().zip(sides).zip(1..) {
        let sorts = [
            ("shortest", tally.shortest.as_slice()),
            ("longest", tally.longest.as_slice()),
            ("unfinished", &tally.unfinished),
        ];
        let examples = sorts.into_iter().flat_map(|(sort, examples)| examples.iter().map(move |it| (sort, it.number)));
        let prefix = if sides.len() > 1 { format!("side{place}-") } else { String::new() };
        for (sort, number) in examples.chain(tally.mishaps.iter().map(|(number, _)| ("error", *number))) {
            if let (_, Some(game)) = side.play(number, &AtomicBool::new(false)) {
                record::save_new(&game, folder, &format!("{prefix}{sort}-{number}"))?;
            }
        }
    }
    Ok(())
}
