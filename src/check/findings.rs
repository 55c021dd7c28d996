//! Keeps each fault once, with the shortest game that shows it.

use std::path::Path;

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Severity, limits};
use crate::game::{Act, Game, Ply};
use crate::record;

/// A word for the sort of fault, and the fault.
pub type Found = (&'static str, Diagnostic);

#[derive(Clone)]
pub struct Finding {
    pub fault: Diagnostic,
    /// A word for the file's name, and a record that leads to the fault.
    pub record: Option<(&'static str, String)>,
    plies: usize,
    choice: String,
}

pub struct Findings<'a> {
    /// The players and options being tried, as the command line spells them.
    pub choice: String,
    folder: &'a Path,
    found: IndexMap<String, Finding>,
}

impl<'a> Findings<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { choice: String::new(), folder, found: IndexMap::new() }
    }

    pub fn add(&mut self, fault: Diagnostic) {
        // One slip in the YAML is worded anew for each size of a board.
        let key = if fault.place.is_some() && fault.severity == Severity::Error { "" } else { &fault.message };
        let key = format!("{key} {}", fault.spot());
        if !self.found.contains_key(&key) {
            self.keep(key, Finding { fault, record: None, plies: 0, choice: self.choice.clone() });
        }
    }

    /// A fault at the end of `game`, or in the act that `failed` there. Faults of one sort and place are one.
    pub fn add_played(&mut self, sort: &'static str, fault: Diagnostic, game: &Game, failed: Option<Act>) {
        let (key, plies) = (format!("{sort} {}", fault.spot()), game.plies().len());
        // A fault of the usual game is not to be blamed on an option.
        if self.found.get(&key).is_some_and(|old| old.plies <= plies || old.choice != self.choice) {
            return;
        }
        let mut text = record::text(game, self.folder);
        if let Some(act) = failed {
            let drawn = game.drawn_before_failure().to_vec();
            let ply = Ply {
                act,
                number: game.moves().count() + 1,
                drawn,
                events: Vec::new(),
                reveals: false,
                customary: None,
                comments: Vec::new(),
            };
            record::write_ply(&mut text, game.spec(), &ply);
        }
        record::write_comment(&mut text, &fault.message);
        self.keep(key, Finding { fault, record: Some((sort, text)), plies, choice: self.choice.clone() });
    }

    fn keep(&mut self, key: String, finding: Finding) {
        if self.found.len() < limits::FAULTS || self.found.contains_key(&key) {
            self.found.insert(key, finding);
        }
    }

    pub fn has_error(&self) -> bool {
        self.found.values().any(|finding| finding.fault.severity == Severity::Error)
    }

    /// Errors first.
    pub fn finish(self) -> Vec<Finding> {
        // A line that fails in real games fails in imagined ones too.
        let is_echo =
            |key: &str| key.strip_prefix("imagined ").is_some_and(|at| self.found.contains_key(&format!("error {at}")));
        let mut findings: Vec<_> =
            self.found.iter().filter(|(key, _)| !is_echo(key)).map(|(_, it)| it.clone()).collect();
        for finding in findings.iter_mut().filter(|finding| !finding.choice.is_empty()) {
            finding.fault.notes.push(format!("with `{}`", finding.choice));
        }
        findings.sort_by_key(|finding| finding.fault.severity == Severity::Warning);
        findings
    }
}
