//! The `sheets` section: kinds, their attributes and their counts, from the rows of a spreadsheet.

mod columns;
mod grid;
pub(super) mod naming;
mod rows;
mod text;
#[cfg(feature = "workbooks")]
mod workbook;

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

pub(super) use columns::is_dash;
pub use columns::{Column, Holds, Role};
pub use grid::Form;

use super::format::SHEET;
use super::yaml::{Node, Yaml};
use super::{reader, shape};
use crate::diagnostic::{Cause, Diagnostic, Faults, Source, limits, prose};
use grid::{Grid, is_same};

/// A family of kinds, one for each different row of a file.
#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    /// As the ruleset names it.
    pub file: String,
    pub form: Form,
    /// The row of the headings.
    pub header: usize,
    pub columns: Vec<Column>,
    /// By the kind's name.
    pub rows: IndexMap<String, Listed>,
    pub warnings: Vec<Diagnostic>,
    /// The rows as a `kinds` section.
    pub(super) kinds: Node,
    /// The attributes that its column of keywords makes.
    pub(super) keywords: HashSet<String>,
    pub(super) bytes: Arc<[u8]>,
    /// The keys that it was read by.
    pub(super) keys: Node,
}

/// What a sheet says of a kind besides its attributes.
#[derive(Debug)]
pub struct Listed {
    pub label: String,
    /// By each column of copies; if there is none, how often its row comes.
    pub copies: Vec<usize>,
}

/// Whether a file's bytes are those of an archive, as all workbooks are.
pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// A sheet's keys, which may be given as its file alone.
pub(super) fn keys_of(node: &Node) -> Node {
    if node.text().is_some() { node.under("file") } else { node.clone() }
}

impl Sheet {
    /// `shown` is the file's name for messages. No kind gets a name that is `taken`, to which its own are added.
    pub(super) fn read(
        name: &str,
        keys: &Node,
        (shown, bytes): (&str, &[u8]),
        taken: &mut HashSet<String>,
    ) -> Result<Self, Diagnostic> {
        let grid = cells(shown, bytes, keys)?;
        let header = header(&grid, keys)?;
        // Lists that were pasted together repeat their headings.
        let (header, below) = (&grid.rows[header], &grid.rows[header + 1..]);
        let rows: Vec<_> = below.iter().filter(|row| row.cells != header.cells || header.cells.len() == 1).collect();
        let mut sheet = Self {
            name: name.into(),
            file: keys.text_of("file").unwrap_or_default(),
            form: grid.form.clone(),
            header: header.number,
            columns: columns::read(&grid, header, &rows, keys)?,
            rows: IndexMap::new(),
            warnings: Vec::new(),
            kinds: keys.with(Yaml::Null),
            keywords: HashSet::new(),
            bytes: bytes.into(),
            keys: keys.clone(),
        };
        sheet.fill(&grid.name, &rows, taken)?;
        Ok(sheet)
    }

    /// Reads a file that no ruleset has yet. `keys` is what would stand under its name in the YAML.
    pub fn try_out(keys: &str, shown: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let source = Source::new("", keys);
        let read = Node::parse(&source).and_then(|keys| Self::read("", &keys, (shown, bytes), &mut HashSet::new()));
        read.map_err(|mut fault| {
            fault.place.take_if(|place| Arc::ptr_eq(&place.source, &source));
            fault
        })
    }

    /// Refuses keys that a sheet does not have.
    pub(super) fn check_keys(name: &str, keys: &Node) -> Result<(), Diagnostic> {
        let mut faults = Faults::default();
        shape::check(name, keys, super::format::Shape::Keys(SHEET), &mut faults);
        faults.finish().map_err(|mut error| error.faults.swap_remove(0))
    }

    /// The cells that name a picture.
    pub fn pictures(&self) -> impl Iterator<Item = String> {
        let cells = self.kinds.entries().flat_map(|(_, kind)| kind.node.entries()).filter_map(|(_, it)| it.node.text());
        cells.filter(|text| super::picture::is_picture_name(text)).map(|name| name.replace('\\', "/"))
    }

    fn counts(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().filter(|it| it.role == Role::Copies)
    }

    /// How many of a kind a zone starts with, where its `start` has this beside the sheet's name: so many of each
    /// copy, or a column of copies. None for what any family can have there: an attribute, or cells.
    pub(super) fn copies(&self, kind: &str, node: &Node) -> Result<Option<usize>, Diagnostic> {
        let copies = self.rows.get(kind).map_or(&[][..], |it| &it.copies);
        let column = self.counts().position(|it| is_same(&it.heading, &node.to_string()));
        match (column, node.number(), copies) {
            (Some(column), ..) => Ok(copies.get(column).copied()),
            (_, Some(_), [each]) => Ok(Some(each * reader::count(node, "a number of sets", 0..=limits::PIECES)?)),
            (_, Some(0), _) => Ok(Some(0)),
            (_, Some(_), _) => {
                let columns = prose::either(self.counts().map(|it| format!("`{}`", it.heading)));
                Err(node
                    .error(format!("`{}` has several columns of copies", self.name))
                    .help(format!("write {columns}")))
            }
            _ if node.text().is_none_or(|name| self.columns.iter().any(|it| it.name == name)) => Ok(None),
            _ => Err(node
                .error(format!("`{}` has no column of copies `{node}`", self.name))
                .lacking(&node.to_string())
                .help("write a number, or list that column under the sheet's `copies`")),
        }
    }

    /// Explains a column that a script reads, and may take for numbers though it holds words.
    pub(super) fn odd_cell_behind(&self, script: &str) -> Option<String> {
        self.columns.iter().filter(|it| it.role == Role::Attribute).find_map(
            |Column { name, heading, holds, .. }| {
                let Holds::Mixed { row, text } = holds else { return None };
                let is_read = script.contains(&format!(".{}", super::identifier(name)))
                    || script.contains(&format!("\"{name}\""));
                let cure = format!("write a whole number there, or add `blanks: [{text}]` to the sheet's keys");
                is_read.then(|| {
                    format!(
                        "`{name}` holds words, since {} has `{text}` in row {row}, column `{heading}`: {cure}",
                        self.file
                    )
                })
            },
        )
    }

    /// What a fingerprint must cover besides [`Self::kinds`].
    pub(super) fn tally(&self) -> String {
        let headings: Vec<String> = self.counts().map(|it| it.heading.to_lowercase()).collect();
        let rows = self.rows.iter().map(|(name, row)| format!("{name} {:?};", row.copies));
        // A single column of copies is the same under any heading.
        format!(
            "{} {} {}",
            self.name,
            if headings.len() > 1 { headings.join(";") } else { String::new() },
            rows.collect::<String>()
        )
    }
}

fn cells(shown: &str, bytes: &[u8], keys: &Node) -> Result<Grid, Diagnostic> {
    if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let fault = Diagnostic::error(format!("{shown} is an old Excel file, or has a password")).because(Cause::File);
        return Err(fault.help("save it as XLSX, ODS or CSV, without a password"));
    }
    if !is_workbook(bytes) {
        return text::read(shown, bytes, keys.get("separator").map(separator).transpose()?, &wanted(keys));
    }
    #[cfg(feature = "workbooks")]
    return workbook::read(shown, bytes, keys.prose_of("tab").as_deref());
    #[cfg(not(feature = "workbooks"))]
    Err(Diagnostic::error(format!("{shown} is a workbook, and this rulebox was built without the feature `workbooks`"))
        .because(Cause::File)
        .help("save it as CSV"))
}

fn separator(node: &Node) -> Result<u8, Diagnostic> {
    match node.written().unwrap_or_default().to_lowercase().as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(b'\t'),
        b"comma" => Ok(b','),
        b"semicolon" => Ok(b';'),
        &[sign] if sign.is_ascii_punctuation() && sign != b'"' => Ok(sign),
        _ => {
            Err(node.error(format!("`separator` cannot be `{node}`")).help("write `tab`, or one sign in quotes: \";\""))
        }
    }
}

/// The headings by which their row is known.
fn wanted(keys: &Node) -> Vec<String> {
    ["name", "copies"].iter().filter_map(|key| keys.get(key)).flat_map(Node::items).map(Node::to_string).collect()
}

/// The place of the headings among the rows.
fn header(grid: &Grid, keys: &Node) -> Result<usize, Diagnostic> {
    let name = &grid.name;
    if grid.rows.is_empty() {
        let help = "give it a row of headings, and under that a row for each card";
        return Err(Diagnostic::error(format!("{name} is empty")).because(Cause::File).help(help));
    }
    let Some(node) = keys.get("header") else { return Ok(grid.header(&wanted(keys))) };
    let stated = grid.rows.iter().position(|row| Some(row.number as i64) == node.number());
    let help = "count rows from 1, as a spreadsheet does";
    stated.ok_or_else(|| node.error(format!("row {node} of {name} is empty, so it has no headings")).help(help))
}
