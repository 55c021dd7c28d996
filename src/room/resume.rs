//! The game that a room starts with.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Error, Severity};
use crate::game::{Detail, Game, Rules};
use crate::record::{Record, Replay, RulesCache};

pub struct Start {
    pub(super) game: Game,
    /// It deals what is still unseen, and the bots choose by it.
    pub(super) seed: u64,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) file: Option<PathBuf>,
}

impl Start {
    pub fn fresh(rules: &Rules, seed: u64) -> Result<Self, Diagnostic> {
        Ok(Self { game: Game::new(rules, seed, Detail::Story, None)?, seed, warnings: Vec::new(), file: None })
    }

    /// Goes on from the last record of a file. Under changed rules, that is as far as it stays legal.
    pub fn resume(path: &Path, instead: Option<&str>, seed: u64, interpret: bool) -> Result<Self, Error> {
        let records = Record::open_with(path, instead.is_some())?.enumerate().last();
        let (earlier, record) = records.ok_or_else(|| Diagnostic::error(format!("{} is empty", path.display())))?;
        let mut cache = RulesCache::default();
        let rules = record.rules(instead, &mut cache)?;
        let rules = if interpret { rules.interpreted() } else { rules };
        let mut warnings: Vec<Diagnostic> = record.remarks(&rules, &mut cache).collect();
        let may_stop = (instead.is_some() && !record.is_published()) || record.changed_rules(&rules).is_some();
        let mut replay = Replay::start(&record, &rules, seed, Detail::Story)?;
        // Saving over a published record would lose its variations and its form.
        let mut is_whole = earlier == 0 && !record.is_published();
        if replay.has_guesses() {
            let remark = Diagnostic::remark("what this record leaves unknown has been dealt afresh, so as to fit it");
            warnings.push(remark.help("to go on with the real game, add `--notes SEAT`"));
            is_whole = false;
        }
        match replay.finish() {
            Err(fault) if may_stop => {
                warnings.push(
                    Diagnostic { severity: Severity::Warning, ..fault }.note("the game goes on from just before this"),
                );
                is_whole = false;
            }
            Err(fault) => {
                return Err(fault.note("to go on from before this, mend it or cut the record off here").into());
            }
            Ok(()) => {}
        }
        if earlier > 0 {
            warnings.push(Diagnostic::warning(format!(
                "{} holds {} games; this is the last",
                path.display(),
                earlier + 1
            )));
        }
        replay.game.take_printed();
        Ok(Self { game: replay.game, seed, warnings, file: is_whole.then(|| path.to_owned()) })
    }

    pub fn rules(&self) -> &Rules {
        self.game.rules()
    }

    /// The record's file, if the game holds all that the file does.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}
