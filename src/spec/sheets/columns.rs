//! What each column of a sheet is for, and what its cells hold.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::grid::{Cell, Grid, Row, is_same, letters};
use super::naming;
use crate::diagnostic::{Diagnostic, Source, limits, prose};
use crate::spec::reader::check_name;
use crate::spec::yaml::{Node, Origin, Yaml, parse_flag};

const DASHES: [&str; 4] = ["-", "–", "—", "−"];

#[derive(Clone, Debug)]
pub struct Column {
    /// Its letters, if it has no heading.
    pub heading: Arc<str>,
    pub has_heading: bool,
    /// Its attribute's.
    pub name: String,
    pub role: Role,
    pub holds: Holds,
    pub(super) index: usize,
    pub(super) file: Arc<Source>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Name,
    Copies,
    Keywords,
    List,
    Attribute,
    Ignored,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holds {
    Nothing,
    Numbers {
        least: i64,
        most: i64,
    },
    Flags,
    Words,
    /// Words, though many look like numbers. This is the first that is no whole number.
    Mixed {
        row: usize,
        text: String,
    },
}

/// `2`, `+2`, `−2` or `2.0`. `1.000` and `1,000` could mean two things, and are none.
pub(super) fn whole(text: &str) -> Option<i64> {
    let digits = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| text.strip_suffix(zeros)).unwrap_or(text);
    digits.replace(['–', '−'], "-").parse().ok().filter(|&number| number != i64::MIN)
}

pub(in crate::spec) fn is_dash(text: &str) -> bool {
    DASHES.contains(&text)
}

fn is_among(text: &str, blanks: &[Node]) -> bool {
    blanks.iter().any(|blank| is_same(&blank.to_string(), text))
}

/// The items of a list in a cell.
pub(super) fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty() && !is_dash(item))
}

impl Holds {
    fn of(cells: &[(usize, &Cell)], blanks: &[Node]) -> Self {
        let is_blank = |text: &str| is_dash(text) || is_among(text, blanks);
        let filled = || cells.iter().filter(|(_, cell)| !is_blank(&cell.text));
        let numbers = || filled().filter_map(|(_, cell)| whole(&cell.text));
        // `3`, `1.5`, `$2` or `50%`
        let is_numeric = |text: &str| {
            let amount = text.trim_start_matches(['$', '€', '£', '+', '-', '−', ' ']);
            let signs = amount.chars().filter(|it| !it.is_numeric()).count();
            amount.starts_with(char::is_numeric) && signs <= 3
        };
        let numeric = filled().filter(|(_, cell)| is_numeric(&cell.text)).count();
        match (numbers().min().zip(numbers().max()), filled().find(|(_, cell)| whole(&cell.text).is_none())) {
            _ if cells.is_empty() => Self::Nothing,
            (Some((least, most)), None) => Self::Numbers { least, most },
            (_, Some((row, cell))) if 4 * numeric >= filled().count() => {
                Self::Mixed { row: *row, text: cell.text.clone() }
            }
            (_, Some(_)) if filled().all(|(_, cell)| parse_flag(&cell.text).is_some()) => Self::Flags,
            _ => Self::Words,
        }
    }
}

impl Column {
    pub(super) fn origin(&self, row: usize, text: &str) -> Origin {
        Origin::cell(&self.file, &self.heading, row, text)
    }

    /// A cell as the value of this column's attribute.
    pub(super) fn value(&self, row: usize, text: &str, blanks: &[Node]) -> Node {
        let item = |text: &str| Node { value: Yaml::Text(text.into()), origin: self.origin(row, text) };
        let value = match self.holds {
            _ if self.role == Role::List => Yaml::List(items(text).map(item).collect()),
            Holds::Numbers { .. } => whole(text).map_or(Yaml::Null, Yaml::Number),
            Holds::Mixed { .. } if is_among(text, blanks) => Yaml::Null,
            Holds::Flags if parse_flag(text).is_none() => Yaml::Null,
            _ => Yaml::Text(text.into()),
        };
        Node { value, origin: self.origin(row, text) }
    }
}

/// The columns that hold anything, with the roles that `keys` give them.
pub(super) fn read(grid: &Grid, header: &Row, rows: &[&Row], keys: &Node) -> Result<Vec<Column>, Diagnostic> {
    let used: BTreeSet<usize> = rows.iter().chain([&header]).flat_map(|row| &row.cells).map(|it| it.column).collect();
    if used.len() > limits::SHEET_COLUMNS {
        let (name, limit) = (&grid.name, limits::SHEET_COLUMNS);
        return Err(Diagnostic::past_limit(format!("{name} uses more columns than the limit of {limit}")));
    }
    let (file, listed) = (Source::new(&grid.name, ""), |key| keys.get(key).map_or(&[][..], Node::items));
    let column = |index: usize| {
        let heading = header.cell(index).map(|cell| cell.text.split_whitespace().collect::<Vec<_>>().join(" "));

        Column {
            has_heading: heading.is_some(),
            heading: heading.unwrap_or_else(|| letters(index)).into(),
            name: String::new(),
            role: Role::Attribute,
            holds: Holds::Nothing,
            index,
            file: file.clone(),
        }
    };
    let mut columns: Vec<Column> = used.into_iter().map(column).collect();
    let roles = [
        ("name", Role::Name),
        ("copies", Role::Copies),
        ("keywords", Role::Keywords),
        ("lists", Role::List),
        ("ignore", Role::Ignored),
    ];
    for (key, role, node) in roles.into_iter().flat_map(|(key, role)| listed(key).iter().map(move |it| (key, role, it)))
    {
        let at = find(&columns, &node.to_string(), &node.origin, grid, header)?;
        if ![Role::Attribute, role].contains(&std::mem::replace(&mut columns[at].role, role)) {
            let fault = node.error(format!("the column `{node}` has another use, so it cannot be under `{key}`"));
            return Err(fault.help("give each column one use"));
        }
    }
    if columns.iter().all(|it| it.role != Role::Name) {
        let mut free = (0..columns.len()).filter(|&at| columns[at].role == Role::Attribute);
        let at = free.clone().find(|&at| is_same(&columns[at].heading, "name")).or(free.next());
        let lacking =
            || keys.error(format!("{} has no column left for the names", grid.name)).help("add one headed `Name`");
        columns[at.ok_or_else(lacking)?].role = Role::Name;
    }

    let names = columns.iter().find(|it| it.role == Role::Name).map_or(0, |it| it.index);
    for column in &mut columns {
        let named = rows.iter().filter(|row| row.cell(names).is_some());
        let cells: Vec<_> = named.filter_map(|row| Some((row.number, row.cell(column.index)?))).collect();
        column.holds = Holds::of(&cells, listed("blanks"));
    }
    name_attributes(&mut columns, keys, grid, header)?;
    Ok(columns)
}

/// The place among the columns of the one with a heading, which may be spelt as its attribute is.
fn find(columns: &[Column], heading: &str, at: &Origin, grid: &Grid, header: &Row) -> Result<usize, Diagnostic> {
    let by_name = || columns.iter().position(|it| naming::of(&it.heading).as_deref() == Some(heading));
    columns.iter().position(|it| is_same(&it.heading, heading)).or_else(by_name).ok_or_else(|| {
        let headings = prose::all_of(columns.iter().map(|it| format!("`{}`", it.heading)));
        let fault = at.error(format!("{} has no column `{heading}`", grid.name)).lacking(heading);
        fault.help(format!("its headings, in row {}, are {headings}", header.number))
    })
}

fn name_attributes(columns: &mut [Column], keys: &Node, grid: &Grid, header: &Row) -> Result<(), Diagnostic> {
    let mut taken = HashSet::new();
    for (heading, entry) in keys.section("rename").filter(|(_, entry)| !entry.node.is_null()) {
        let (at, name) = (find(columns, heading, &entry.key, grid, header)?, entry.node.to_string());
        check_name(&name, &entry.node.origin)?;
        if !taken.insert(crate::spec::identifier(&name)) {
            return Err(entry.node.error(format!("two columns are renamed `{name}`")).help("give each its own name"));
        }
        columns[at].name = name;
    }
    let is_unnamed = |it: &&mut Column| it.name.is_empty() && [Role::Attribute, Role::List].contains(&it.role);
    let unnamed: Vec<&mut Column> = columns.iter_mut().filter(is_unnamed).collect();
    let by_letters = |it: &Column| format!("column-{}", letters(it.index).to_lowercase());
    let texts: Vec<_> =
        unnamed.iter().map(|it| (if it.has_heading { &*it.heading } else { "" }, by_letters(it))).collect();
    let names = naming::distinct(&texts, &mut taken);
    unnamed.into_iter().zip(names).for_each(|(column, name)| column.name = name);
    Ok(())
}
