//! The same figures for games that people played.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::lead::LeadWatch;
use super::play::Onlooker;
use super::result::Moment;
use super::{GameResult, Plan, RulesetInfo, Shard, Study};
use crate::diagnostic::{Cause, Diagnostic, Error, prose};
use crate::game::{Act, Detail, Rules};
use crate::record::{Record, Replay, RulesCache};
use crate::state::Viewer;

/// The endings of the files that hold published games.
const PUBLISHED: [&str; 3] = ["pgn", "pdn", "txt"];

#[derive(Clone, Copy)]
pub struct RecordedRules<'a> {
    /// Only records of these are counted, and those that name no game are taken to be.
    pub wanted: Option<&'a Rules>,
    /// Every record is replayed under this ruleset.
    pub instead: Option<&'a str>,
}

/// Sums up the records in a folder or file that are of `wanted`, or else of the game that the first is of.
/// `complain` hears of each record that is left out, and `take` gets the result of each that is not.
pub fn read_records(
    path: &Path,
    RecordedRules { wanted, instead }: RecordedRules,
    mut complain: impl FnMut(Error),
    mut take: impl FnMut(&Plan, &[GameResult]) -> Result<(), Diagnostic>,
) -> Result<Study, Diagnostic> {
    let (mut cache, mut study) = (RulesCache::default(), wanted.map(begin));
    let mut others: BTreeMap<String, usize> = BTreeMap::new();
    let mut last: Option<(Rules, RulesetInfo)> = None;
    for file in files(path, instead.is_some())? {
        let has_rules = instead.is_some() || (wanted.is_some() && file == path);
        let Ok(records) = open(&file, file == path, has_rules).map_err(|fault| complain(fault.into())) else {
            continue;
        };
        for record in records {
            let rules = match wanted.filter(|_| has_rules && instead.is_none() && record.is_published()) {
                Some(wanted) => record.check_heading().map(|()| wanted.clone()).map_err(Error::from),
                None => record.rules(instead, &mut cache),
            };
            let Ok(rules) = rules.map_err(&mut complain) else { continue };
            last.take_if(|(known, _)| !std::ptr::eq(known.spec(), rules.spec()));
            let (_, ruleset) = last.get_or_insert_with(|| (rules.clone(), RulesetInfo::of(&rules)));
            let study = study.get_or_insert_with(|| begin(&rules));
            if let Some(other) = unlike(ruleset, &study.plan.sides[0].1) {
                *others.entry(other).or_default() += 1;
                continue;
            }
            record.changed_rules(&rules).into_iter().for_each(|warning| complain(warning.into()));
            let Ok(result) = replay(&record, &rules, study.plan.games + 1).map_err(|fault| complain(fault.into()))
            else {
                continue;
            };
            let results = [result];
            study.plan.games += 1;
            study.add(&results);
            take(&study.plan, &results)?;
        }
    }
    for (other, count) in others {
        let warning = Diagnostic::warning(format!("left out {} of {other}", prose::counted(count, "record")));
        complain(warning.help("to count those instead, name their game, with its `--set` and `--players`").into());
    }
    let none = || Diagnostic::error(format!("{} holds no record that can be counted", path.display()));
    study
        .filter(|study| study.plan.games > 0)
        .ok_or_else(|| none().help("records are files named NAME.record; for published ones, add `--rules GAME`"))
}

fn begin(rules: &Rules) -> Study {
    let (version, sides) = (Plan::VERSION.into(), vec![(rules.spec().name.clone(), RulesetInfo::of(rules))]);
    Study::new(Plan { version, sides, ..Plan::default() }, Shard::WHOLE)
}

/// What a record is of, if that is not the game wanted.
fn unlike(ruleset: &RulesetInfo, wanted: &RulesetInfo) -> Option<String> {
    let name = |it: &RulesetInfo| format!("{}, for {}", it.heading(), prose::counted(it.seats.len(), "player"));
    if name(ruleset) != name(wanted) {
        return Some(name(ruleset));
    }
    (ruleset.fingerprint != wanted.fingerprint).then(|| format!("another version of {}", ruleset.title))
}

fn files(path: &Path, has_rules: bool) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    let paths = path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths
        .map_err(|error| Diagnostic::error(format!("cannot read {}: {error}", path.display())).because(Cause::File))?;
    let endings = || PUBLISHED.iter().filter(|_| has_rules).chain(&["record"]);
    paths.retain(|path| path.extension().is_some_and(|ending| endings().any(|it| ending.eq_ignore_ascii_case(it))));
    paths.sort();
    Ok(paths)
}

/// A file that was only found in a folder may be anything, or a link to anything: it is not waited on, nor quoted
/// unless it is a record.
fn open(file: &Path, was_named: bool, has_rules: bool) -> Result<impl Iterator<Item = Record>, Diagnostic> {
    let refused = |why: &str| Diagnostic::error(format!("{} is not a record: {why}", file.display()));
    if !was_named && file.exists() && !file.is_file() {
        return Err(refused("it is not a plain file").because(Cause::File));
    }
    Record::open_with(file, has_rules).map_err(|fault| match fault.cause {
        Cause::Syntax if !was_named => refused("it has no `Game` tag").because(Cause::Syntax),
        _ => fault,
    })
}

fn replay(record: &Record, rules: &Rules, number: u64) -> Result<GameResult, Diagnostic> {
    let mut replay = Replay::start(record, rules, 0, Detail::Quiet)?;
    replay.weigh_unknowns()?;
    let mut result = GameResult::new(rules.spec(), number, record.source.name.clone());
    let mut watch = LeadWatch::new(rules, None, false, number);
    watch.see(&replay.game);
    loop {
        let (before, plies) = (Moment::of(&replay.game), replay.game.plies().len());
        if !replay.step()? {
            replay.check_known(Viewer::Public).map_err(|fault| fault.at(record.place()))?;
            result.close(&replay.game);
            // Who led would depend on the guesses.
            result.lead = watch.lead(&replay.game).filter(|_| !replay.has_guesses());
            return Ok(result);
        }
        if let Some(&Act::Move(seat, made)) = replay.game.plies().get(plies).map(|ply| &ply.act) {
            result.note(rules.spec(), before, seat, made);
            watch.see(&replay.game);
        }
    }
}
