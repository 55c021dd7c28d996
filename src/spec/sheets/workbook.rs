//! The cells of one tab of an XLSX or ODS file.

use std::io::{self, BufReader, Cursor, Read};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::grid::{Flaw, Form, Grid, is_same, too_large};
use crate::diagnostic::{Cause, Diagnostic, Source, limits, printable, prose};

type Bytes<'a> = Cursor<&'a [u8]>;

/// Reads the tab of that name, or else the first that is shown and holds anything.
pub(super) fn read(name: &str, bytes: &[u8], wanted: Option<&str>) -> Result<Grid, Diagnostic> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    check_unpacked_size(name, &mut archive)?;
    if let Ok(content) = archive.by_name("content.xml") {
        check_repeats(name, content)?;
        return tab(name, Ods::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?, wanted, fill_from_ods);
    }
    tab(name, Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?, wanted, fill_from_xlsx)
}

fn damaged(name: &str, error: impl std::fmt::Display) -> Diagnostic {
    let fault = Diagnostic::error(format!("{name} is damaged, or is no XLSX or ODS workbook")).because(Cause::File);
    fault.note(error.to_string()).help("open it in a spreadsheet, and save it again as XLSX, ODS or CSV")
}

fn tab<'a, W: Reader<Bytes<'a>>>(
    name: &str,
    mut workbook: W,
    wanted: Option<&str>,
    fill: fn(&mut W, &str, &mut Grid) -> Result<(), Diagnostic>,
) -> Result<Grid, Diagnostic> {
    let tabs: Vec<_> = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet).cloned().collect();
    let shown = || tabs.iter().filter(|it| it.visible == SheetVisible::Visible);
    let tried: Vec<_> = match wanted {
        Some(wanted) => tabs.iter().filter(|it| is_same(&it.name, wanted)).take(1).collect(),
        None => shown().take(limits::SHEETS).collect(),
    };
    if let Some(wanted) = wanted.filter(|_| tried.is_empty()) {
        let fault = Diagnostic::error(format!("{name} has no tab `{wanted}`")).lacking(wanted);
        return Err(fault.help(format!("its tabs are {}", prose::all_of(tabs.iter().map(|it| &it.name)))));
    }
    for own in tried {
        let others = shown().filter(|it| it.name != own.name).map(|it| printable(&it.name).into()).collect();
        let form = Form::Workbook { tab: printable(&own.name).into(), others };
        let mut grid = Grid::new(if tabs.len() > 1 { format!("{name} ({})", own.name) } else { name.into() }, form);
        fill(&mut workbook, &own.name, &mut grid)?;
        if !grid.rows.is_empty() {
            return Ok(grid);
        }
    }
    Ok(Grid::new(name.into(), Form::default()))
}

/// Cell by cell, since a whole tab would take room for every empty one.
fn fill_from_xlsx(workbook: &mut Xlsx<Bytes<'_>>, tab: &str, grid: &mut Grid) -> Result<(), Diagnostic> {
    let mut cells = workbook.worksheet_cells_reader(tab).map_err(|error| damaged(&grid.name, error))?;
    while let Some(cell) = cells.next_cell_with_formula().map_err(|error| damaged(&grid.name, error))? {
        add(grid, cell.pos, &cell.value.into(), cell.formula.as_deref())?;
    }
    Ok(())
}

fn fill_from_ods(workbook: &mut Ods<Bytes<'_>>, tab: &str, grid: &mut Grid) -> Result<(), Diagnostic> {
    let cells = workbook.worksheet_range(tab).map_err(|error| damaged(&grid.name, error))?;
    let (top, left) = cells.start().unwrap_or_default();
    cells.used_cells().try_for_each(|(row, column, it)| add(grid, (top + row as u32, left + column as u32), it, None))
}

fn add(grid: &mut Grid, (row, column): (u32, u32), value: &Data, formula: Option<&str>) -> Result<(), Diagnostic> {
    let (text, flaw) = match value {
        Data::Empty => (formula.map(|it| format!("={it}")).unwrap_or_default(), Some(Flaw::Unsaved)),
        Data::String(text) => (Source::new("", text).text.clone(), None),
        // A spreadsheet shows 15 digits, so that 0.1 * 30 is 3.
        Data::Float(number) => (format!("{number:.14e}").parse().map_or(*number, |it: f64| it + 0.0).to_string(), None),
        Data::Int(number) => (number.to_string(), None),
        Data::Bool(flag) => (flag.to_string().to_uppercase(), None),
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let (date, time) = (format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            (if moment.as_f64() < 1.0 { time } else { date }, Some(Flaw::Date))
        }
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text.clone(), Some(Flaw::Date)),
        Data::Error(error) => (error.to_string(), Some(Flaw::Failed)),
    };
    grid.add(row as usize + 1, column as usize, &text, flaw)
}

/// An archive may understate its sizes, so it is unpacked to nowhere, as far as the limit.
fn check_unpacked_size(name: &str, archive: &mut ZipArchive<Bytes<'_>>) -> Result<(), Diagnostic> {
    let mut room = limits::WORKBOOK_BYTES as u64;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| damaged(name, error))?;
        let size = match entry.size() {
            stated if stated > room => stated,
            _ => io::copy(&mut entry.take(room + 1), &mut io::sink()).map_err(|error| damaged(name, error))?,
        };
        room = room.checked_sub(size).ok_or_else(|| {
            let limit = limits::WORKBOOK_BYTES >> 20;
            Diagnostic::past_limit(format!("{name} unpacks to more than the limit of {limit} MB"))
                .help("keep the cards in a file of their own, without pictures")
        })?;
    }
    Ok(())
}

/// A few bytes of ODS can repeat a cell a billion times, and calamine makes room for each, in every tab.
fn check_repeats(name: &str, content: impl Read) -> Result<(), Diagnostic> {
    let times = |tag: &BytesStart<'_>, key: &str| {
        let value = tag.try_get_attribute(key).ok().flatten();
        value.and_then(|it| it.value.parse::<u32>().ok()).map_or(1, u64::from)
    };
    let is_filled = |tag: &BytesStart<'_>| {
        let mut keys = tag.attributes().flatten().map(|it| it.key.0);
        keys.any(|key| key.starts_with("office:") || key == "table:formula")
    };
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(content)), Vec::new());
    let (mut cells_before, mut bytes) = (0u64, 0u64);
    let (mut row, mut rows, mut column, mut copies, mut widest, mut area) = (0u64, 1, 0u64, 1u64, 0, 0u64);
    loop {
        buffer.clear();
        let length = match reader.read_event_into(&mut buffer).map_err(|error| damaged(name, error))? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().0 {
                "table:table" => {
                    (cells_before, row, widest, area) = (cells_before + area, 0, 0, 0);
                    0
                }
                "table:table-row" => {
                    rows = times(&tag, "table:number-rows-repeated");
                    (row, column) = (row + rows, 0);
                    0
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let columns = times(&tag, "table:number-columns-repeated");
                    (column, copies) = (column + columns, if is_filled(&tag) { rows * columns } else { 0 });
                    if copies > 0 {
                        widest = column.max(widest);
                        area = row.saturating_mul(widest);
                    }
                    tag.len() as u64
                }
                "text:s" => times(&tag, "text:c"),
                _ => 1,
            },
            other => other.len() as u64,
        };
        bytes = bytes.saturating_add(length.saturating_mul(copies));
        if cells_before.saturating_add(area) > 4 * limits::SHEET_CELLS as u64
            || bytes > 2 * limits::WORKBOOK_BYTES as u64
        {
            return Err(too_large(name));
        }
    }
}
