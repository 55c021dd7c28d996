//! The settings that are being tried, and their games so far. All play the same deals.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Tried;
use super::aim::{Aim, Subject};
use super::dial::{self, Dial, Setting};
use super::reading::{Miss, Reading};
use crate::bots::learn::Halt;
use crate::diagnostic::{Cause, Diagnostic, Error};
use crate::game::Rules;
use crate::lab::play::Side;
use crate::lab::result::UNFINISHED;
use crate::lab::worth::{Catalogue, Survey, Worth};
use crate::lab::{Crew, GameResult, Lineup, Plan, RulesetInfo, Summary, Tally, Topic};
use crate::spec::Spec;

/// The games of each setting's survey are as for a study of this size.
const SURVEYED: u64 = 800;
/// That most games do not end is believed after so many.
const STALLED: u64 = 10;

/// A setting that loads, and its games.
pub struct Candidate {
    side: Side,
    ruleset: RulesetInfo,
    /// Only where an aim is about worth.
    survey: Option<(Survey, Catalogue)>,
    /// Of the games with no random choice.
    tally: Tally,
    worth: Worth,
    games: u64,
    /// Settings that have had the very same games have the same.
    digest: u64,
}

pub struct Field<'a> {
    rules: &'a Rules,
    pub dials: &'a [Dial],
    aims: &'a [Aim],
    pub lineup: &'a Lineup,
    /// The most games for one setting.
    pub most: u64,
    pub crew: &'a Crew<'a>,
    entries: BTreeMap<Setting, Result<Candidate, Diagnostic>>,
    /// Rules whose learning serves all others of their shape. To learn each setting would take minutes apiece, and
    /// the luck of learning would pass for what the values do.
    teachers: Vec<Rules>,
    pub played: u64,
}

/// What a learned judgement depends on.
fn shape(spec: &Spec) -> [usize; 6] {
    [
        spec.seats.len(),
        spec.kinds.len(),
        spec.zones.len(),
        spec.vars.len(),
        spec.attributes.len(),
        spec.geometry.cells.len(),
    ]
}

impl Candidate {
    pub fn rules(&self) -> &Rules {
        &self.side.rules
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn has_same_games(&self, other: &Self) -> bool {
        (self.games, self.digest) == (other.games, other.digest)
    }

    fn play(&self, number: u64, crew: &Crew) -> GameResult {
        match &self.survey {
            Some((survey, _)) => survey.play(&self.side, number, crew.stop).0,
            None => self.side.play(number, &mut (), crew.stop).0,
        }
    }

    fn add(&mut self, result: &GameResult) {
        let course =
            (result.winners(), result.result(), result.moves, result.choices, &result.scores, &result.measures);
        (self.games, self.digest) = (self.games + 1, FxBuildHasher.hash_one((self.digest, course)));
        result.worth.iter().for_each(|worth| self.worth.join(worth));
        if result.worth.as_ref().is_none_or(|worth| worth.plain > 0) || !result.is_finished() {
            self.tally.add(result, &self.ruleset);
        }
    }

    /// Why its games are of no use.
    pub fn fault(&self) -> Option<Diagnostic> {
        if let Some((_, mishap)) = self.tally.mishaps.first() {
            let message = format!("a script error stopped a game: {}", mishap.message);
            return Some(
                Diagnostic::error(message)
                    .because(Cause::Script)
                    .help("`rulebox playtest` with `--set` shows that game"),
            );
        }
        let unfinished = self.tally.ledger.hits(Topic::Results, UNFINISHED);
        (unfinished >= STALLED.min(self.games).max(1) && 2 * unfinished > self.games).then(|| {
            let message = format!("most games had not ended after {} moves", self.side.lineup.max_moves);
            Diagnostic::past_limit(message).help("if they are only long, raise `--max-moves`")
        })
    }
}

impl<'a> Field<'a> {
    pub fn new(
        rules: &'a Rules,
        dials: &'a [Dial],
        aims: &'a [Aim],
        lineup: &'a Lineup,
        most: u64,
        crew: &'a Crew,
    ) -> Self {
        Self {
            rules,
            dials,
            aims,
            lineup,
            most,
            crew,
            entries: BTreeMap::new(),
            teachers: vec![rules.clone()],
            played: 0,
        }
    }

    pub fn is_about_worth(&self) -> bool {
        self.aims.iter().any(|aim| matches!(aim.subject, Subject::Worth(_)))
    }

    /// None if it has been passed over, or not yet tried.
    pub fn candidate(&self, setting: &Setting) -> Option<&Candidate> {
        self.entries.get(setting)?.as_ref().ok()
    }

    pub fn has_tried(&self, setting: &Setting) -> bool {
        self.entries.contains_key(setting)
    }

    /// Those that have had games, and have not been passed over.
    pub fn playing(&self) -> impl Iterator<Item = (&Setting, &Candidate)> {
        self.entries.iter().filter_map(|(setting, it)| Some((setting, it.as_ref().ok().filter(|it| it.games > 0)?)))
    }

    pub fn readings(&self, candidate: &Candidate) -> Vec<Reading> {
        let Candidate { ruleset, tally, survey, worth, .. } = candidate;
        let summary = Summary { plan: &Plan::default(), label: "", bots: &[], ruleset, tally };
        let kinds = survey.as_ref().map(|(_, catalogue)| worth.in_wins(catalogue)).unwrap_or_default();
        self.aims.iter().map(|aim| Reading::of(aim, &summary, &kinds)).collect()
    }

    pub fn miss(&self, candidate: &Candidate) -> Miss {
        Miss::of(&self.readings(candidate))
    }

    pub fn tried(&self, setting: &Setting, candidate: &Candidate) -> Tried {
        Tried { setting: setting.clone(), games: candidate.games, readings: self.readings(candidate) }
    }

    /// Its bots go by what they learn of `teacher`.
    fn seat(&self, rules: &Rules, teacher: &Rules) -> Result<Candidate, Halt> {
        self.lineup.check(rules).map_err(Halt::Failed)?;
        let side = Side::new(rules, self.lineup, &self.crew.learner(teacher), &|course| vec![course])?;
        let catalogue =
            self.is_about_worth().then(|| Catalogue::of(rules.spec(), None)).transpose().map_err(Halt::Failed)?;
        let survey = catalogue.map(|it| (Survey::make(&side, self.most.min(SURVEYED), self.crew), it));
        let (tally, worth) = Default::default();
        Ok(Candidate { side, ruleset: RulesetInfo::of(rules), survey, tally, worth, games: 0, digest: 0 })
    }

    fn load(&self, setting: &Setting) -> Result<Rules, Error> {
        let mut dials = self.dials.iter().zip(setting);
        let settings =
            dials.try_fold(self.rules.spec().settings.clone(), |settings, (dial, &at)| dial.set(at, settings))?;
        self.rules.with_settings(&settings)
    }

    /// Gets a setting ready, unless it is. False if it cannot be played.
    pub fn enter(&mut self, setting: &Setting) -> bool {
        if !self.has_tried(setting) && !self.crew.is_stopped() {
            let loaded = self.load(setting).map_err(|error| {
                Halt::Failed(
                    error.faults.into_iter().next().unwrap_or_else(|| Diagnostic::error("the rules do not load")),
                )
            });
            let seated = loaded.and_then(|rules| {
                let known = self.teachers.iter().find(|it| shape(it.spec()) == shape(rules.spec())).cloned();
                let candidate = self.seat(&rules, known.as_ref().unwrap_or(&rules))?;
                self.teachers.extend(known.is_none().then_some(rules));
                Ok(candidate)
            });
            if !matches!(seated, Err(Halt::Stopped)) {
                self.entries.insert(setting.clone(), seated.map_err(Diagnostic::from));
            }
        }
        self.candidate(setting).is_some()
    }

    /// Plays until each of these has had so many games, or is passed over.
    pub fn play(&mut self, settings: &[Setting], games: u64) {
        let ready: Vec<&Setting> = settings.iter().filter(|setting| self.enter(setting)).collect();
        // They are taken out, so that their games can be added while their sides play on.
        let mut due: Vec<(&Setting, Candidate)> =
            ready.into_iter().filter_map(|setting| Some((setting, self.entries.remove(setting)?.ok()?))).collect();
        let sort = format!("games of {}", crate::diagnostic::prose::counted(due.len(), "setting"));
        self.played += play_up_to(&mut Vec::from_iter(due.iter_mut().map(|(_, it)| it)), 0, games, &sort, self.crew);
        for (setting, candidate) in due {
            self.entries.insert(setting.clone(), candidate.fault().map_or(Ok(candidate), Err));
        }
    }

    /// Games after the number `first`, by bots that have learned these very rules. None if that was stopped.
    pub fn play_afresh(&mut self, rules: &Rules, first: u64, games: u64) -> Result<Option<Candidate>, Diagnostic> {
        let mut candidate = match self.seat(rules, rules) {
            Err(Halt::Stopped) => return Ok(None),
            seated => seated?,
        };
        self.played += play_up_to(&mut [&mut candidate], first, games, "fresh games", self.crew);
        Ok(Some(candidate))
    }

    /// Why there is no result.
    pub fn hopeless(&self) -> Diagnostic {
        let first = self.entries.iter().find_map(|(setting, it)| Some((setting, it.as_ref().err()?)));
        match first.filter(|_| !self.crew.is_stopped()) {
            Some((setting, fault)) => fault
                .clone()
                .note(format!("no setting could be played; this was with {}", dial::spell(self.dials, setting))),
            None => Diagnostic::error("the search was stopped before any setting had been played"),
        }
    }

    /// What was played, and what was passed over.
    pub fn close(self) -> (Vec<Tried>, Vec<(Setting, Diagnostic)>) {
        let tried = self.playing().map(|(setting, candidate)| self.tried(setting, candidate)).collect();
        (tried, self.entries.into_iter().filter_map(|(setting, it)| Some((setting, it.err()?))).collect())
    }
}

/// Gives how many games that took.
fn play_up_to(candidates: &mut [&mut Candidate], first: u64, games: u64, sort: &str, crew: &Crew) -> u64 {
    /// The results of so many games are held at once.
    const HELD: u64 = 20_000;
    let mut played = 0;
    while let Some(fewest) = candidates.iter().map(|it| it.games).min().filter(|&it| it < games && !crew.is_stopped()) {
        let end = games.min(fewest + HELD.div_ceil(candidates.len() as u64));
        // Deal by deal, so that a search that is stopped has played all alike.
        let owed = |had: u64| {
            candidates.iter().enumerate().filter(move |(_, it)| it.games <= had).map(move |(at, _)| (at, had + 1))
        };
        let jobs: Vec<(usize, u64)> = (fewest..end).flat_map(owed).collect();
        let play = |job: u64| {
            let (at, number) = jobs[job as usize];
            (at, candidates[at].play(first + number, crew))
        };
        let results: Vec<_> = crew.results(jobs.len() as u64, sort, &play).collect();
        played += results.len() as u64;
        results.iter().for_each(|(at, result)| candidates[*at].add(result));
    }
    played
}
