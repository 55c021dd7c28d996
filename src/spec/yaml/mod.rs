//! YAML as a tree whose nodes remember where they were written. The only user of serde_yaml.

mod read;

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::{Diagnostic, Place, Source};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Yaml,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Yaml {
    Null,
    Flag(bool),
    Number(i64),
    Text(String),
    List(Vec<Node>),
    Map(IndexMap<String, Entry>),
}

/// A value in a map, with the place of its key.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Origin,
    pub node: Node,
}

/// The nth node of a file. serde_yaml gives positions only in errors, so finding one means reading the
/// file again and failing there.
#[derive(Clone, Debug)]
pub struct Origin {
    source: Arc<Source>,
    /// Of a sheet's cell, its row.
    index: usize,
    /// Of a sheet's cell, its column's.
    heading: Option<Arc<str>>,
    spelling: Option<Arc<Spelling>>,
}

/// A single value as the file has it, where the tree may have it otherwise: `1.10`, `+1`, `~`, a text with tabs.
#[derive(Debug)]
struct Spelling {
    text: String,
    /// Whether YAML took it for something other than text.
    is_bare: bool,
}

impl Origin {
    /// `file` gives only its name. Rows count from 1.
    pub(super) fn cell(file: &Arc<Source>, heading: &Arc<str>, row: usize, text: &str) -> Self {
        let spelling = Some(Arc::new(Spelling { text: text.into(), is_bare: false }));
        Self { source: file.clone(), index: row, heading: Some(heading.clone()), spelling }
    }

    pub fn place(&self) -> Place {
        let Some(heading) = &self.heading else { return read::place(&self.source, self.index) };
        // A workbook has no lines to quote, so the cell is spelt out on a line that has its row's number.
        let cell = self.spelling.as_ref().and_then(|it| it.text.lines().next()).unwrap_or_default();
        let before = format!("{}row {}, column {heading}: ", "\n".repeat(self.index - 1), self.index);
        Source::new(&self.source.name, &format!("{before}{cell}")).place(before.len()..before.len() + cell.len())
    }

    /// Whether it lies in a sheet, where text means only itself.
    pub fn is_cell(&self) -> bool {
        self.heading.is_some()
    }

    pub(super) fn heading(&self) -> Option<&str> {
        self.heading.as_deref()
    }

    pub(super) fn is_in(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(&self.source, source)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place())
    }
}

impl Node {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        read::tree(source)
    }

    pub fn with(&self, value: Yaml) -> Self {
        Self { value, origin: Origin { spelling: None, ..self.origin.clone() } }
    }

    /// A map that has this as its one value.
    pub(super) fn under(&self, key: &str) -> Self {
        self.with(Yaml::Map(IndexMap::from([(key.into(), Entry { key: self.origin.clone(), node: self.clone() })])))
    }

    /// Like [`Self::get`], for a key that means something to the engine only where the YAML gives it.
    pub(super) fn get_in_yaml(&self, key: &str) -> Option<&Self> {
        self.get(key).filter(|node| !node.origin.is_cell())
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.origin.error(message)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Yaml::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Yaml::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value, Yaml::List(_))
    }

    /// The value under a key, unless it is missing or left blank.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entry(key).map(|entry| &entry.node).filter(|node| !node.is_null())
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        if let Yaml::Map(map) = &self.value { map.get(key) } else { None }
    }

    /// Any single value as the file spells it.
    pub(super) fn written(&self) -> Option<String> {
        self.origin.spelling.as_ref().map(|spelling| spelling.text.clone()).or_else(|| self.text())
    }

    /// The text for people under a key. `1.10` and `+1` are not respelt as numbers.
    pub(super) fn prose_of(&self, key: &str) -> Option<String> {
        let node = self.get(key)?;
        node.bare().map(String::from).or_else(|| node.text())
    }

    fn bare(&self) -> Option<&str> {
        self.origin.spelling.as_ref().filter(|it| it.is_bare).map(|it| it.text.as_str())
    }

    /// `null` or `~`, and not a blank.
    pub(super) fn is_spelt_null(&self) -> bool {
        self.is_null() && self.bare().is_some_and(|text| !text.is_empty())
    }

    /// `1.5` or `2e1`, without quotes.
    pub(super) fn is_bare_fraction(&self) -> bool {
        matches!(self.value, Yaml::Text(_)) && self.bare().is_some()
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let map = if let Yaml::Map(map) = &self.value { Some(map) } else { None };
        map.into_iter().flatten().map(|(key, entry)| (key.as_str(), entry))
    }

    /// The entries of the map under a key.
    pub fn section(&self, key: &str) -> impl Iterator<Item = (&str, &Entry)> + use<'_> {
        self.get(key).into_iter().flat_map(Self::entries)
    }

    /// The values of the map under a key, to change.
    pub(super) fn values_under(&mut self, key: &str) -> impl Iterator<Item = &mut Self> + use<'_> {
        let section = if let Yaml::Map(map) = &mut self.value { map.get_mut(key) } else { None };
        let map = section.and_then(|it| if let Yaml::Map(map) = &mut it.node.value { Some(map) } else { None });
        map.into_iter().flatten().map(|(_, entry)| &mut entry.node)
    }

    /// A list's items. Anything else that is not blank counts as a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Yaml::List(items) => items,
            Yaml::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Any single value, as text.
    pub fn text(&self) -> Option<String> {
        match &self.value {
            Yaml::Flag(flag) => Some(flag.to_string()),
            Yaml::Number(number) => Some(number.to_string()),
            Yaml::Text(text) => Some(text.clone()),
            _ => None,
        }
    }

    /// A whole number, quoted or not.
    pub fn number(&self) -> Option<i64> {
        match &self.value {
            Yaml::Number(number) => Some(*number),
            Yaml::Text(text) => {
                text.trim().replace(['–', '−'], "-").trim_end_matches(".0").parse().ok().filter(|&n| n != i64::MIN)
            }
            _ => None,
        }
    }

    pub fn flag(&self) -> Option<bool> {
        match &self.value {
            Yaml::Flag(flag) => Some(*flag),
            Yaml::Text(text) => parse_flag(text),
            _ => None,
        }
    }

    pub fn text_of(&self, key: &str) -> Option<String> {
        self.get(key).and_then(Self::text)
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).and_then(Self::flag).unwrap_or(false)
    }

    /// Lays `patch` over this node: maps merge, anything else is replaced, and `null` removes.
    pub fn merge(&mut self, patch: &Self) {
        let (Yaml::Map(map), Yaml::Map(changes)) = (&mut self.value, &patch.value) else {
            *self = patch.clone();
            return;
        };
        let removed = |key: &String| changes.get(key).is_some_and(|change| change.node.is_null());
        let added: Vec<_> = changes.iter().filter(|(key, _)| !map.contains_key(*key)).collect();
        map.retain(|key, _| !removed(key));
        for (key, change) in changes {
            if let Some(entry) = map.get_mut(key) {
                entry.node.merge(&change.node);
            }
        }
        map.extend(added.into_iter().map(|(key, change)| (key.clone(), change.clone())));
    }

    pub fn remove(&mut self, key: &str) {
        if let Yaml::Map(map) = &mut self.value {
            map.shift_remove(key);
        }
    }

    /// The number of values in the tree.
    pub fn size(&self) -> usize {
        match &self.value {
            Yaml::List(items) => 1 + items.iter().map(Self::size).sum::<usize>(),
            _ => 1 + self.entries().map(|(_, entry)| entry.node.size()).sum::<usize>(),
        }
    }
}

/// On one line, in YAML's flow style.
impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Yaml::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Yaml::Map(map) => {
                let entries: Vec<_> = map.iter().map(|(key, entry)| format!("{key}: {}", entry.node)).collect();
                write!(f, "{{{}}}", entries.join(", "))
            }
            _ => f.write_str(self.text().as_deref().unwrap_or("null")),
        }
    }
}

pub fn parse_flag(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

pub(super) fn write(value: &impl serde::Serialize) -> Result<String, Diagnostic> {
    serde_yaml::to_string(value).map_err(|error| Diagnostic::error(format!("cannot write YAML: {error}")))
}
