//! A sheet's cells, whatever sort of file they came from, and the row that heads them.

use crate::diagnostic::{Cause, Diagnostic, limits, printable};

/// How far down the headings are looked for, in rows that are not empty.
const TITLE_ROWS: usize = 50;

#[derive(Default)]
pub(super) struct Grid {
    /// The file's name for messages, with a workbook's tab.
    pub name: String,
    /// Those that are not empty.
    pub rows: Vec<Row>,
    pub form: Form,
    cells: usize,
    bytes: usize,
}

/// How a file holds its cells.
#[derive(Clone, Debug)]
pub enum Form {
    Text { separator: char },
    Workbook { tab: String, others: Vec<String> },
}

impl Default for Form {
    fn default() -> Self {
        Self::Text { separator: ',' }
    }
}

pub(super) struct Row {
    /// As a spreadsheet shows it.
    pub number: usize,
    /// Those that are not empty, from the left.
    pub cells: Vec<Cell>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Cell {
    /// Counted from 0.
    pub column: usize,
    pub text: String,
    pub flaw: Option<Flaw>,
}

/// Why a cell's text may not be what the designer meant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Flaw {
    Date,
    /// A formula's error, such as `#REF!`.
    Failed,
    /// A formula that was saved without its value.
    Unsaved,
}

/// `A` for 0, `AA` for 26.
pub(super) fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

impl Row {
    pub fn cell(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |cell| cell.column).ok().map(|at| &self.cells[at])
    }
}

impl Grid {
    pub fn new(name: String, form: Form) -> Self {
        Self { name, form, ..Self::default() }
    }

    /// Cells must come row by row, and from the left.
    pub fn add(&mut self, row: usize, column: usize, text: &str, flaw: Option<Flaw>) -> Result<(), Diagnostic> {
        let text = text.trim();
        if text.is_empty() {
            return Ok(());
        }
        let place = || format!("{}, row {row}, column {}", self.name, letters(column));
        if text.len() > limits::TEXT_BYTES {
            let message = format!("{}: this cell is longer than the limit of {} bytes", place(), limits::TEXT_BYTES);
            return Err(Diagnostic::past_limit(message));
        }
        let last = self.rows.last().and_then(|row| Some((row.number, row.cells.last()?.column)));
        if last >= Some((row, column)) {
            return Err(Diagnostic::error(format!("{}: the cells are out of order", place())).because(Cause::File));
        }
        (self.cells, self.bytes) = (self.cells + 1, self.bytes + text.len());
        if self.cells > limits::SHEET_CELLS || self.bytes > limits::SHEET_BYTES || row > limits::SHEET_ROWS {
            return Err(too_large(&self.name));
        }
        if last.is_none_or(|(number, _)| number != row) {
            self.rows.push(Row { number: row, cells: Vec::new() });
        }
        let is_error = ["#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#N/A", "#NUM!", "#ERROR!"].contains(&text);
        let cell = Cell { column, text: printable(text).into(), flaw: flaw.or(is_error.then_some(Flaw::Failed)) };
        if let Some(row) = self.rows.last_mut() {
            row.cells.push(cell);
        }
        Ok(())
    }

    /// The place among the rows of the headings. A title above them is narrower than the table, and lacks the
    /// headings that are looked for.
    pub fn header(&self, wanted: &[String]) -> usize {
        let top = &self.rows[..self.rows.len().min(TITLE_ROWS)];
        let mut widths: Vec<usize> = self.rows.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let (usual, widest) = (widths.get(widths.len() / 2).map_or(0, |it| *it), widths.last().map_or(0, |it| *it));
        let is_wide = |row: &Row| 2 * row.cells.len() > widest || row.cells.len() >= usual;
        let has = |row: &Row, heading: &str| row.cells.iter().any(|cell| is_same(&cell.text, heading));
        let full = top.iter().position(|row| row.cells.len() >= usual);
        let asked = top.iter().position(|row| !wanted.is_empty() && wanted.iter().all(|it| has(row, it)));
        // Further down, `Name` may be a card's own word.
        let is_set_apart = |at: usize| top.get(at + 1).is_some_and(|next| next.number > top[at].number + 1);
        let reach = (0..top.len())
            .position(|at| top[at].cells.len() == widest && !is_set_apart(at))
            .map_or(top.len(), |at| at + 1);
        let reach = if widest == 1 { top.len().min(4) } else { reach };
        let named = top[..reach].iter().position(|row| is_wide(row) && has(row, "name"));
        asked.filter(|&at| is_wide(&top[at])).or(named).or(full).unwrap_or(0)
    }
}

/// Whether two headings are one, in any letter case and spacing.
pub(super) fn is_same(one: &str, other: &str) -> bool {
    let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    plain(one) == plain(other)
}

pub(super) fn too_large(name: &str) -> Diagnostic {
    let (cells, size) = (limits::SHEET_CELLS, limits::SHEET_BYTES >> 20);
    Diagnostic::past_limit(format!("{name} is past the limit of {cells} cells, or of {size} MB of text in them"))
        .help("keep the cards in a file of their own")
}
