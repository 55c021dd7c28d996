//! The cells of a CSV or TSV file.

use std::sync::Arc;

use super::grid::{Cell, Form, Grid, is_same, letters};
use crate::diagnostic::{Cause, Diagnostic, Source};

/// Those that spreadsheets write. A guess at any other, such as a space, means that there is one column.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// The bytes from which the separator is told.
const SAMPLE: usize = 32 << 10;

/// `wanted` are the headings that the ruleset names.
pub(super) fn read(name: &str, bytes: &[u8], separator: Option<u8>, wanted: &[String]) -> Result<Grid, Diagnostic> {
    let source = Source::decode(name, bytes);
    let text = source.text.as_str();
    if 20 * text.matches(char::REPLACEMENT_CHARACTER).count() > text.chars().count() {
        let fault = Diagnostic::error(format!("{name} is neither text nor a workbook")).because(Cause::File);
        return Err(fault.help("save the cards as CSV, XLSX or ODS"));
    }
    if let Some(separator) = separator {
        return Ok(parted(&source, separator)?.0);
    }
    // The guess goes by all rows, and is led astray by empty columns and by prose. So the headings have the last word.
    let guess = guess(text);
    let others = SEPARATORS.into_iter().filter(|&it| it != guess && text.contains(char::from(it)));
    let mut readings: Vec<_> = std::iter::once(guess).chain(others).map(|it| parted(&source, it)).collect();
    let best = (0..readings.len()).rev().max_by_key(|&at| Merit::of(&readings[at], wanted)).unwrap_or(0);
    Ok(readings.swap_remove(best)?.0)
}

/// The cells, and the rows in which one of them holds another separator.
type Reading = Result<(Grid, Vec<usize>), Diagnostic>;

/// How well a separator parts the headings, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    OneColumn,
    /// A misplaced quote shows only under the right separator.
    Refused,
    RunTogether,
    Columns(usize),
    /// One of them is looked for.
    Known(usize),
}

impl Merit {
    fn of(reading: &Reading, wanted: &[String]) -> Self {
        let Ok((grid, run_together)) = reading else { return Self::Refused };
        let Some(row) = grid.rows.get(grid.header(wanted)) else { return Self::OneColumn };
        let is_wanted =
            |cell: &Cell| wanted.iter().map(String::as_str).chain(["name"]).any(|it| is_same(&cell.text, it));
        match row.cells.len() {
            count if row.cells.iter().any(is_wanted) => Self::Known(count),
            1 => Self::OneColumn,
            _ if run_together.contains(&row.number) => Self::RunTogether,
            count => Self::Columns(count),
        }
    }
}

fn parted(source: &Arc<Source>, separator: u8) -> Reading {
    let (name, text) = (&source.name, source.text.as_str());
    let (mut grid, mut run_together) =
        (Grid::new(name.clone(), Form::Text { separator: separator.into() }), Vec::new());
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut record, mut row, mut start) = (csv::StringRecord::new(), 0, 0);
    let unreadable = |error| Diagnostic::error(format!("cannot read {name}: {error}")).because(Cause::Syntax);
    while reader.read_record(&mut record).map_err(unreadable)? {
        let end = reader.position().byte() as usize;
        let mut rest = text[start..end].trim_start_matches('\n');
        (row, start) = (row + 1 + (end - start - rest.len()), end);
        run_together
            .extend(record.as_slice().bytes().any(|it| it != separator && SEPARATORS.contains(&it)).then_some(row));
        for (column, cell) in record.iter().enumerate() {
            let Some((cell, after)) = as_meant(cell, rest, separator.into()) else {
                let message =
                    format!("row {row}, column {}: this quote is not closed where the cell ends", letters(column));
                let at = end - rest.len();
                let help =
                    "put the whole cell between quotes, with no space before them, and double any quote inside it";
                return Err(Diagnostic::error(message).because(Cause::Syntax).at(source.place(at..at + 1)).help(help));
            };
            grid.add(row, column, &cell, None)?;
            rest = after.get(1..).unwrap_or_default();
        }
    }
    Ok((grid, run_together))
}

fn guess(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE)];
    let sniffed = csv_nose::Sniffer::new().sniff_bytes(sample.as_bytes()).map(|it| it.dialect.delimiter);
    sniffed.ok().filter(|it| SEPARATORS.contains(it)).unwrap_or(b',')
}

/// A cell, and what follows it in `written`. `csv` reads any misplaced quote somehow, which can swallow the rows below
/// it, so each cell is held against what was written. None if a quote may have joined cells or parted one.
fn as_meant<'a>(cell: &str, written: &'a str, separator: char) -> Option<(String, &'a str)> {
    if !written.starts_with('"') {
        let Some(quoted) = cell.trim().strip_prefix('"') else {
            return Some((cell.into(), written.get(cell.len()..)?));
        };
        return Some((quoted.strip_suffix('"')?.replace("\"\"", "\""), written.get(cell.len()..)?));
    }
    let quoted = format!("\"{}\"", cell.trim_end_matches(' ').replace('"', "\"\""));
    let exact = format!("\"{}\"", cell.replace('"', "\"\""));
    let rest =
        [exact, quoted].iter().find_map(|it| written.strip_prefix(it.as_str())).map(|it| it.trim_start_matches(' '));
    if let Some(rest) = rest.filter(|rest| rest.is_empty() || rest.starts_with([separator, '\n'])) {
        return Some((cell.into(), rest));
    }
    // As in `"Run!" she said`, from a program that quotes nothing.
    let (own, rest) = written.split_at(written.find([separator, '\n']).unwrap_or(written.len()));
    (!cell.contains([separator, '\n']) && own[1..].contains('"')).then(|| (own.into(), rest))
}
