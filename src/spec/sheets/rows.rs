//! From a sheet's rows to its kinds.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::columns::{self, Column, Holds, Role};
use super::grid::{Cell, Flaw, Row, is_same};
use super::{Listed, Sheet, naming};
use crate::diagnostic::{Cause, Diagnostic, Severity, limits};
use crate::spec::yaml::{Entry, Node, Yaml};

/// Warnings for one sheet.
const MOST_WARNINGS: usize = 5;

impl Sheet {
    pub(super) fn fill(&mut self, file: &str, rows: &[&Row], taken: &mut HashSet<String>) -> Result<(), Diagnostic> {
        let Some(names) = self.columns.iter().find(|it| it.role == Role::Name).cloned() else { return Ok(()) };
        let mut alike = IndexMap::<&[Cell], (&Row, &str, usize)>::new();
        for row in rows {
            match row.cell(names.index) {
                Some(name) => alike.entry(&row.cells).or_insert((row, &name.text, 0)).2 += 1,
                None if self.used(row).next().is_none() => {}
                None => {
                    let fault = || {
                        names.origin(row.number, "").error(format!("row {} has no name, so it is left out", row.number))
                    };
                    self.warn(|| fault().help(format!("write one under `{}`, or clear the row", names.heading)));
                }
            }
        }
        if alike.is_empty() {
            let message = format!("{file} has no cards under its headings, in row {}", self.header);
            return Err(Diagnostic::error(message).help("give each card a row, with its name"));
        }
        if alike.len() > limits::KINDS {
            let (count, limit) = (alike.len(), limits::KINDS);
            return Err(Diagnostic::past_limit(format!(
                "{file} has {count} different cards, and the limit is {limit} kinds"
            )));
        }
        let labels: Vec<_> = alike.values().map(|&(_, label, _)| (label, "unnamed".to_owned())).collect();
        let mut kinds = IndexMap::new();
        for (name, &(row, label, repeats)) in naming::distinct(&labels, taken).into_iter().zip(alike.values()) {
            self.check_cells(row)?;
            let copies = self.row_copies(row)?.iter().map(|count| count * repeats).collect();
            let origin = names.origin(row.number, label);
            let node = Node { value: Yaml::Map(self.attributes(row, &names, label)), origin: origin.clone() };
            kinds.insert(name.clone(), Entry { key: origin, node });
            self.rows.insert(name, Listed { label: label.into(), copies });
        }
        self.kinds.value = Yaml::Map(kinds);
        if let Some((_, &(row, label, _))) = alike.last() {
            self.check_ends(&names, row, label);
        }
        self.check_size(file)
    }

    /// Warns of a first row that may be a card, and of a last one that may be none.
    fn check_ends(&mut self, names: &Column, last: &Row, label: &str) {
        let is_cell = |it: &Column| columns::whole(&it.heading).is_some() && matches!(it.holds, Holds::Numbers { .. });
        let is_sure = self.keys.get("header").is_some() || is_same(&names.heading, "name");
        if !is_sure && self.columns.iter().any(is_cell) {
            let row = self.header;
            let fault = names
                .origin(row, &names.heading)
                .error(format!("row {row} looks like a card, and is read as the headings"));
            self.warn(|| {
                fault.help(format!(
                    "put headings above it; if these are headings, add `header: {row}` to the sheet's keys"
                ))
            });
        }
        if ["total", "totals", "sum"].iter().any(|word| is_same(label.trim_end_matches(':'), word)) {
            let fault = names
                .origin(last.number, label)
                .error(format!("row {} looks like a sum, and is read as a card", last.number));
            self.warn(|| fault.help("clear that row; if it is a card, move it up"));
        }
    }

    /// A row's cells, but for those of the columns that are ignored.
    fn used<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a Column, &'a Cell)> {
        self.columns.iter().filter(|it| it.role != Role::Ignored).filter_map(|it| Some((it, row.cell(it.index)?)))
    }

    fn warn(&mut self, warning: impl FnOnce() -> Diagnostic) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(Diagnostic { severity: Severity::Warning, ..warning() });
        }
    }

    fn check_cells(&mut self, row: &Row) -> Result<(), Diagnostic> {
        let is_odd = |(column, cell): &(&Column, &Cell)| {
            cell.flaw.is_some() || !column.has_heading && column.role == Role::Attribute
        };
        let odd: Vec<_> = self
            .used(row)
            .filter(is_odd)
            .map(|(column, cell)| (column.clone(), cell.flaw, cell.text.clone()))
            .collect();
        for (column, flaw, text) in odd {
            let ignore = format!("or add `ignore: [{}]` to the sheet's keys", column.heading);
            let (what, help) = match flaw {
                Some(Flaw::Unsaved) => {
                    ("is a formula with no saved value", "open the file in a spreadsheet and save it")
                }
                Some(Flaw::Failed) => ("is a formula's error", "mend the formula"),
                Some(Flaw::Date) => (
                    "is a date or a time",
                    "if you typed something like 1/2, format the column as text and type it again",
                ),
                None => ("is under no heading", "head the column, or put quotes round text that holds the separator"),
            };
            let message = format!("row {}, column `{}` {what}", row.number, column.heading);
            let fault = || column.origin(row.number, &text).error(message).help(format!("{help}; {ignore}"));
            match flaw {
                Some(Flaw::Unsaved) => return Err(fault()),
                _ => self.warn(fault),
            }
        }
        Ok(())
    }

    fn row_copies(&self, row: &Row) -> Result<Vec<usize>, Diagnostic> {
        let is_only = !self.keys.get("copies").is_some_and(Node::is_list);
        let count = |column: &Column| {
            let Some(Cell { text, .. }) = row.cell(column.index) else { return Ok(usize::from(is_only)) };
            let number = columns::whole(text).or((!is_only && columns::is_dash(text)).then_some(0));
            number.and_then(|it| usize::try_from(it).ok()).filter(|&it| it <= limits::PIECES).ok_or_else(|| {
                let cause = if number > Some(0) { Cause::Limit } else { Cause::Invalid };
                let message =
                    format!("`{text}` in row {}, column `{}`, is no number of copies", row.number, column.heading);
                let help =
                    format!("write a whole number from 0 to {}; a blank is {}", limits::PIECES, usize::from(is_only));
                column.origin(row.number, text).error(message).because(cause).help(help)
            })
        };
        let counts: Vec<usize> = self.counts().map(count).collect::<Result<_, _>>()?;
        Ok(if counts.is_empty() { vec![1] } else { counts })
    }

    fn attributes(&mut self, row: &Row, names: &Column, label: &str) -> IndexMap<String, Entry> {
        let (mut own, mut keywords) = (IndexMap::new(), None);
        let blanks = self.keys.get("blanks").map_or(&[][..], Node::items);
        let mut set =
            |name: &str, node: Node| _ = own.insert(name.to_owned(), Entry { key: node.origin.clone(), node });
        if self.columns.iter().all(|it| it.name != "label") {
            set("label", Node { value: Yaml::Text(label.into()), origin: names.origin(row.number, label) });
        }
        for column in &self.columns {
            let Some(Cell { text, .. }) = row.cell(column.index) else { continue };
            match column.role {
                Role::Attribute | Role::List => set(&column.name, column.value(row.number, text, blanks)),
                Role::Keywords => {
                    for (word, name) in columns::items(text).filter_map(|word| Some((word, naming::of(word)?))) {
                        set(&name, Node { value: Yaml::Flag(true), origin: column.origin(row.number, word) });
                        self.keywords.insert(name);
                        keywords = Some((column, text));
                    }
                }
                Role::Name | Role::Copies | Role::Ignored => {}
            }
        }
        if let Some((column, words)) = keywords {
            let rest = own.get("text").map(|text| format!(" {}", text.node)).unwrap_or_default();
            let text = format!("{}.{rest}", words.trim_end_matches('.'));
            let origin = column.origin(row.number, &text);
            own.insert("text".into(), Entry { key: origin.clone(), node: Node { value: Yaml::Text(text), origin } });
        }
        own
    }

    fn check_size(&self, file: &str) -> Result<(), Diagnostic> {
        let attributes = self.columns.iter().filter(|it| !it.name.is_empty()).count() + self.keywords.len();
        let pieces: usize = self.rows.values().flat_map(|row| &row.copies).sum();
        let (what, count, limit) = match attributes >= limits::NAMES {
            true => ("attributes, with the label", attributes + 1, limits::NAMES),
            false => ("copies in all", pieces, limits::PIECES),
        };
        if count > limit {
            return Err(Diagnostic::past_limit(format!("{file} has {count} {what}, and the limit is {limit}")));
        }
        Ok(())
    }
}
