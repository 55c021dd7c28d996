//! `rulebox new --cards`: a ruleset around a designer's own sheet, and an account of how the sheet was read.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexSet;

use super::{quoted, scalar};
use crate::diagnostic::{Cause, Diagnostic, Source, limits, printable, prose};
use crate::spec::sheets::{Column, Form, Holds, Role, Sheet};
use crate::spec::{Picture, identifier};

/// Headings under which designers keep their counts.
const COUNTS: [&str; 17] = [
    "count",
    "copies",
    "qty",
    "quantity",
    "amount",
    "number",
    "num",
    "n",
    "x",
    "#",
    "anzahl",
    "menge",
    "nombre",
    "quantité",
    "cantidad",
    "copias",
    "aantal",
];
/// Headings that the stand-in game takes for a card's strength, the likeliest first.
const STRENGTHS: [&str; 8] = ["strength", "power", "attack", "value", "rank", "points", "damage", "cost"];

#[derive(clap::Args)]
#[group(id = "sheet-keys")]
pub struct Args {
    /// Make a game with a deck of the cards in this CSV, TSV, XLSX or ODS file
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    cards: Option<PathBuf>,
    /// The column of names, if it is not `Name` or the first
    #[arg(long = "name", value_name = "COLUMN", requires = "cards")]
    names: Option<String>,
    /// The column that says how many there are of each card
    #[arg(long, value_name = "COLUMN", requires = "cards")]
    copies: Option<String>,
    /// The workbook's tab, if it is not the first
    #[arg(long, alias = "sheet", value_name = "NAME", requires = "cards")]
    tab: Option<String>,
    /// The row of the headings, if it is not found
    #[arg(long, value_name = "ROW", requires = "cards")]
    header: Option<u32>,
    /// What parts the cells, such as ";" or tab, if it is not found
    #[arg(long, value_name = "SIGN", requires = "cards")]
    separator: Option<String>,
}

/// A sheet that has been read, with all that goes into its ruleset's folder.
pub struct Deck {
    pub sheet: Sheet,
    path: PathBuf,
    bytes: Vec<u8>,
    keys: Vec<String>,
}

impl Args {
    pub fn read(&self) -> Result<Option<Deck>, Diagnostic> {
        let Some(path) = &self.cards else { return Ok(None) };
        let bytes = Source::bytes(path, limits::SHEET_BYTES)?;
        let is_fit = |name: &&str| {
            !name.starts_with('.') && !name.ends_with(".rhai") && !name.contains('\\') && printable(name) == *name
        };
        let Some(file) = path.file_name().and_then(|name| name.to_str()).filter(is_fit) else {
            let fault = Diagnostic::error(format!("a ruleset cannot hold a sheet called {}", path.display()));
            return Err(fault.because(Cause::File).help("rename it, as cards.csv for one"));
        };
        let is_plain =
            file.starts_with(char::is_alphabetic) && file.chars().all(|it| it.is_alphanumeric() || "-_.".contains(it));
        let given =
            [("tab", &self.tab), ("separator", &self.separator), ("name", &self.names), ("copies", &self.copies)];
        let mut keys = vec![format!("file: {}", if is_plain { file.into() } else { quoted(file) })];
        keys.extend(given.iter().filter_map(|(key, value)| Some(format!("{key}: {}", scalar(value.as_ref()?)))));
        keys.extend(self.header.map(|row| format!("header: {row}")));
        let sheet = Sheet::try_out(&keys.join("\n"), &path.display().to_string(), &bytes)?;
        Ok(Some(Deck { sheet, path: path.clone(), bytes, keys }))
    }
}

impl Deck {
    /// The ruleset's YAML and script, and the sheet.
    pub fn files(&self, title: &str) -> Vec<(String, Vec<u8>)> {
        // A card keeps its name, so the ruleset's own names make way.
        let is_free = |name: &String| self.sheet.rows.keys().all(|kind| identifier(kind) != *name);
        let longer =
            |stem: &'static str, more: &'static str| (0..).map(move |times| format!("{stem}{}", more.repeat(times)));
        let family = longer("cards", "_all").find(is_free).unwrap_or_default();
        let seats = longer("p", "p").map(|stem| [1, 2, 3, 4].map(|seat| format!("{stem}{seat}")));
        let seats = seats.take(limits::KINDS).find(|seats| seats.iter().all(is_free)).unwrap_or_default();
        let (attributes, showing, hint, strength) = match self.strength().map(|it| (&it.name, &it.heading)) {
            Some((name, heading)) => (
                format!(
                    "\n# The script needs a number here, so a cell that holds anything else is refused.\nattributes:\n  {name}: number\n"
                ),
                format!(", draw: {{ showing: {name} }}"),
                format!("Any column can be read like this one, `{heading}`."),
                format!("card.{}", identifier(name)),
            ),
            None => (
                String::new(),
                String::new(),
                "A column of numbers headed `Power` would be `card.power`.".into(),
                "1".into(),
            ),
        };
        let keys: Vec<String> = self.keys.iter().map(|line| format!("    {line}")).collect();
        let yaml = [
            ("{{title}}", title),
            ("{{seats}}", &seats.join(", ")),
            ("{{sheet}}", &family),
            ("{{attributes}}", &attributes),
            ("{{showing}}", &showing),
            ("{{keys}}", &keys.join("\n")),
        ]
        .iter()
        .fold(include_str!("templates/cards.yaml").to_owned(), |yaml, (mark, text)| yaml.replace(mark, text));
        let script = include_str!("templates/cards.rhai").replace("{{strength}}", &strength).replace("{{hint}}", &hint);
        let sheet = (self.sheet.file.clone(), self.bytes.clone());
        vec![("game.yaml".into(), yaml.into()), ("rules.rhai".into(), script.into()), sheet]
    }

    /// The pictures that the cells name, and that lie in the sheet's folder or below.
    pub fn pictures(&self) -> Vec<(String, Vec<u8>)> {
        let is_below = |name: &String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let names: IndexSet<String> = self.sheet.pictures().filter(is_below).collect();
        let read = |name: String| {
            let bytes =
                Source::bytes(Some(&self.path.with_file_name(&name)).filter(|it| it.is_file())?, limits::PICTURE_BYTES)
                    .ok()?;
            Picture::read(&name, &bytes).is_ok().then_some((name, bytes))
        };
        names.into_iter().filter_map(read).collect()
    }

    fn attributes(&self) -> impl Iterator<Item = &Column> + Clone {
        self.sheet.columns.iter().filter(|it| it.role == Role::Attribute)
    }

    fn strength(&self) -> Option<&Column> {
        let is_fit = |it: &&Column| {
            let is_varied =
                matches!(it.holds, Holds::Numbers { least, most } if least < most && (least, most) != (0, 1));
            is_varied
                && !is_count(it)
                && !["id", "label", "text"].contains(&it.name.as_str())
                && crate::script::is_property(&identifier(&it.name))
        };
        let rank = |it: &&Column| STRENGTHS.iter().position(|name| *name == it.name).unwrap_or(STRENGTHS.len());
        self.attributes().filter(is_fit).min_by_key(rank)
    }

    /// What was understood, a line for each column.
    pub fn account(&self) -> String {
        let sheet = &self.sheet;
        let form = match &sheet.form {
            Form::Text { separator: '\t' } => "cells parted by tabs".into(),
            Form::Text { separator } => format!("cells parted by `{separator}`"),
            Form::Workbook { tab, .. } => format!("tab `{tab}`"),
        };
        let copies: usize = sheet.rows.values().flat_map(|row| &row.copies).sum();
        let (cards, kinds) = (prose::counted(copies, "card"), prose::counted(sheet.rows.len(), "kind"));
        let line = |column: &Column| {
            let what = match (column.role, &column.holds) {
                (Role::Name, _) => "the names".into(),
                (Role::Copies, _) => "the copies of each".into(),
                (_, Holds::Nothing) => "empty".into(),
                (_, Holds::Numbers { least, most }) if least == most => format!("{}: the number {least}", column.name),
                (_, Holds::Numbers { least, most }) => format!("{}: numbers from {least} to {most}", column.name),
                (_, Holds::Flags) => format!("{}: true or false", column.name),
                (_, Holds::Words | Holds::Mixed { .. }) => format!("{}: words", column.name),
            };
            [column.heading.to_string(), what]
        };
        let mut table = comfy_table::Table::new();
        table.load_style(comfy_table::presets::NOTHING).add_rows(sheet.columns.iter().map(line));
        let (file, header, columns) = (&sheet.file, sheet.header, table.trim_fmt());
        format!("Read {cards} of {kinds} from {file} ({form}, headings in row {header}):\n{columns}")
    }

    /// What the designer may want otherwise.
    pub fn remarks(&self) -> Vec<Diagnostic> {
        let (sheet, mut remarks) = (&self.sheet, self.sheet.warnings.clone());
        let has_copies = sheet.columns.iter().any(|it| it.role == Role::Copies);
        if let Some(Column { heading, .. }) = self.attributes().find(|it| !has_copies && is_count(it)) {
            let remark = Diagnostic::remark(format!(
                "the column `{heading}` looks like a count, and each row is read as one card"
            ));
            let key = scalar(heading);
            remarks.push(remark.help(format!(
                "if it is, use `--copies {key}`, or add `copies: {key}` to the sheet's keys in game.yaml"
            )));
        }
        for Column { heading, holds, .. } in self.attributes() {
            let Holds::Mixed { row, text } = holds else { continue };
            let text: String = text.lines().next().unwrap_or_default().chars().take(40).collect();
            let message =
                format!("the column `{heading}` is not all numbers, so it is read as words: row {row} has `{text}`");
            let help = format!(
                "for a script to count with it, write whole numbers, or add `blanks: [{}]` to the sheet's keys in game.yaml",
                scalar(&text)
            );
            remarks.push(Diagnostic::remark(message).help(help));
        }
        let renamed = sheet.rows.iter().filter(|(name, row)| **name != row.label.to_lowercase().replace(' ', "-"));
        let renamed: Vec<String> =
            renamed.map(|(name, row)| format!("`{name}` for {}", row.label.replace('\n', " "))).collect();
        remarks.extend(
            (!renamed.is_empty()).then(|| Diagnostic::remark(format!("in moves, type {}", prose::all_of(renamed)))),
        );
        if let Form::Workbook { others, .. } = &sheet.form
            && !others.is_empty()
            && !self.keys.iter().any(|line| line.starts_with("tab:"))
        {
            let remark =
                Diagnostic::remark(format!("the workbook's other tabs are not read: {}", prose::all_of(others)));
            remarks.push(remark.help("choose one with `--tab`; more go under `sheets` in game.yaml"));
        }
        remarks
    }
}

fn is_count(column: &Column) -> bool {
    let heading = column.heading.to_lowercase();
    let mut words = heading.split(|it: char| !it.is_alphanumeric() && it != '#').filter(|word| !word.is_empty());
    let is_named_so = words.clone().any(|word| COUNTS[..4].contains(&word))
        || words.all(|word| COUNTS.contains(&word) || ["of", "cards"].contains(&word));
    is_named_so
        && heading.contains(|it: char| it.is_alphabetic() || it == '#')
        && matches!(column.holds, Holds::Numbers { least: 0.., .. } | Holds::Mixed { .. })
}
