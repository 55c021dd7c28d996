//! A CSV file with a row for each game.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::result::End;
use super::{GameResult, Plan, RulesetInfo};
use crate::diagnostic::{Diagnostic, printable};
use crate::disk::{self, unwritable};

/// A measure is known only once a game has used it, so rows wait in a temporary file until all columns are.
pub struct CsvTable {
    path: PathBuf,
    waiting: BufWriter<File>,
    columns: IndexSet<String>,
    measures: BTreeSet<String>,
}

impl CsvTable {
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        let waiting = BufWriter::new(tempfile::tempfile().map_err(|error| unwritable(path, &error))?);
        Ok(Self { path: path.into(), waiting, columns: IndexSet::new(), measures: BTreeSet::new() })
    }

    /// Takes one game of each side.
    pub fn add(&mut self, plan: &Plan, results: &[GameResult]) -> Result<(), Diagnostic> {
        for (result, (label, ruleset)) in results.iter().zip(&plan.sides) {
            let mut cells = cells(result, ruleset, (results.len() > 1).then_some(label));
            self.columns.extend(cells.iter().map(|(column, _)| column.clone()));
            for (name, total) in &result.measures {
                self.measures.insert(format!("measure {name}"));
                cells.push((format!("measure {name}"), total.to_string()));
            }
            let line = serde_json::to_string(&cells).map_err(io::Error::from);
            line.and_then(|line| writeln!(self.waiting, "{line}")).map_err(|error| unwritable(&self.path, &error))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Diagnostic> {
        disk::replace_with(&self.path.clone(), |out| self.write(out))
    }

    fn write(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.waiting.rewind()?;
        let mut out = csv::Writer::from_writer(out);
        let columns = || self.columns.iter().map(|it| (it, "")).chain(self.measures.iter().map(|it| (it, "0")));
        out.write_record(columns().map(|(column, _)| text(column)))?;
        for line in BufReader::new(self.waiting.get_ref()).lines() {
            let cells: HashMap<_, _> = serde_json::from_str::<Vec<(String, String)>>(&line?)?.into_iter().collect();
            out.write_record(columns().map(|(column, absent)| cells.get(column).map_or(absent, String::as_str)))?;
        }
        out.flush()
    }
}

fn cells(result: &GameResult, ruleset: &RulesetInfo, side: Option<&String>) -> Vec<(String, String)> {
    let seat = |seat: crate::spec::Seat| ruleset.seats[seat.index()].as_str();
    let reason = match &result.end {
        End::Finished { reason, .. } => reason,
        End::Failed(mishap) => &mishap.message,
        End::Unfinished => "",
    };
    let mut cells = vec![("game".into(), result.number.to_string())];
    cells.extend(side.map(|label| ("side".into(), text(label))));
    let common = [
        (if result.bots.is_empty() { "record" } else { "seed" }, text(&result.source)),
        ("result", result.result().into()),
        ("winners", text(&result.winners().iter().map(seat).collect::<Vec<_>>().join(" "))),
        ("reason", text(reason)),
        ("starter", text(result.starter.map_or("", seat))),
        ("moves", result.moves.to_string()),
        ("turns", result.turns.to_string()),
        ("choices", format!("{:.2}", result.choices as f64 / result.moves.max(1) as f64)),
    ];
    cells.extend(common.map(|(column, cell)| (column.into(), cell)));
    cells.extend(ruleset.seats.iter().zip(&result.bots).map(|(seat, bot)| (format!("bot {seat}"), text(bot))));
    cells
        .extend(ruleset.actions.iter().zip(&result.actions).map(|(name, n)| (format!("action {name}"), n.to_string())));
    cells.extend(
        ruleset
            .seats
            .iter()
            .zip(&result.scores)
            .map(|(seat, &n)| (format!("score {seat}"), crate::spec::spell_score(n, ruleset.has_half_points))),
    );
    cells
}

/// Text that no spreadsheet takes for a formula, even one that splits cells at semicolons.
fn text(text: &str) -> String {
    let tame = |part: &str| {
        let is_formula = part.trim_start().trim_start_matches('"').starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    printable(text).replace(['\n', '\t'], " ").split(';').map(tame).collect::<Vec<_>>().join(";")
}
