//! YAML as a tree whose nodes remember where they were written. The only user of serde_yaml.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::{Diagnostic, Place, Source, limits, printable};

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
    index: usize,
}

impl Origin {
    pub fn place(&self) -> Place {
        let reader = Reader::new(&self.source, Some(self.index));
        let location = reader.read().err().and_then(|error| error.location());
        location.map_or_else(|| self.source.token(1, 1), |at| self.source.token(at.line(), at.column()))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place())
    }
}

impl Node {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        refuse_deep_brackets(source)?;
        let reader = Reader::new(source, None);
        reader.read().map_err(|error| match reader.fault.take() {
            Some((index, fault)) => fault.at(Origin { source: source.clone(), index }.place()),
            None => reword(source, &error),
        })
    }

    pub fn with(&self, value: Yaml) -> Self {
        Self { value, origin: self.origin.clone() }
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
        match &self.value {
            Yaml::Map(map) => map.get(key).map(|entry| &entry.node).filter(|node| !node.is_null()),
            _ => None,
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &Entry)> {
        let map = if let Yaml::Map(map) = &self.value { Some(map) } else { None };
        map.into_iter().flatten().map(|(key, entry)| (key.as_str(), entry))
    }

    /// The entries of the map under a key.
    pub fn section(&self, key: &str) -> impl Iterator<Item = (&str, &Entry)> + use<'_> {
        self.get(key).into_iter().flat_map(Self::entries)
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
            Yaml::Text(text) => text.trim().trim_end_matches(".0").parse().ok().filter(|&n| n != i64::MIN),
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

/// serde_yaml takes quadratic time over nested brackets before it checks their depth, and only a parser
/// can tell which brackets are in quotes. So the text is tried up to every thousandth bracket first.
fn refuse_deep_brackets(source: &Arc<Source>) -> Result<(), Diagnostic> {
    for (count, (at, _)) in source.text.match_indices(['[', '{']).enumerate().step_by(1000).skip(1) {
        if count >= limits::YAML_BRACKETS {
            let message = format!("this file has more brackets than the limit of {}", limits::YAML_BRACKETS);
            return Err(Diagnostic::error(message).at(source.place(at..at + 1)));
        }
        let start = Source::new(&source.name, &source.text[..at]);
        let reader = Reader::new(&start, None);
        if let (Err(_), Some((index, fault))) = (reader.read(), reader.fault.take()) {
            return Err(fault.at(Origin { source: start.clone(), index }.place()));
        }
    }
    Ok(())
}

fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("this is nested deeper than the limit of {} levels", limits::YAML_DEPTH))
}

fn too_large() -> Diagnostic {
    let limit = limits::YAML_VALUES;
    Diagnostic::error(format!("with its aliases written out, this file is past the limit of {limit} values"))
}

fn reword(source: &Arc<Source>, error: &serde_yaml::Error) -> Diagnostic {
    let text = error.to_string();
    let (line, column) = error.location().map_or((1, 1), |at| (at.line(), at.column()));
    // The line on which the unfinished bracket or quote was opened.
    let opened = text.rsplit_once(" at line ").and_then(|(_, rest)| {
        let (line, column) = rest.split_once(" column ")?;
        Some(source.token(line.parse().ok()?, column.parse().ok()?))
    });
    let here = source.token(line, column);
    let indented_by_tab = |line: usize| {
        let text = source.text.lines().nth(line.checked_sub(1)?)?;
        let tab = text[..text.len() - text.trim_start().len()].find('\t')?;
        Some(source.token(line, tab + 1))
    };
    let says = |part: &str| text.contains(part);
    let (message, help, place) = if let Some(tab) = indented_by_tab(line) {
        ("this line is indented with a tab, which YAML does not allow", "indent with spaces", Some(tab))
    } else if says("expected ',' or ']'") {
        ("this `[` is not closed, or a comma is missing inside it", "write a list as `[a, b, c]`", opened)
    } else if says("expected ',' or '}'") {
        let help = "write `{ key: value, key: value }`, with quotes round any text that holds `:`, `{` or `[`";
        ("this `{` is not closed, or a comma is missing inside it", help, opened)
    } else if says("while scanning a quoted scalar") {
        ("this quoted text is not closed, or holds a stray `\\`", "end it with the quote that it starts with", opened)
    } else if says("mapping values are not allowed") {
        let help = "check that the line above has its `:` and that both are indented alike; quote text that holds `: `";
        ("YAML does not expect a `:` here", help, None)
    } else if says("could not find expected ':'") {
        ("this line is not of the form `key: value`", "put a colon and a space after the key", opened)
    } else if says("did not find expected key") && is_in_block(&source.text, line) {
        (
            "this starts further left than the first line after the `|`",
            "take the extra spaces off that first line",
            None,
        )
    } else if says("did not find expected key") || says("expected '-' indicator") {
        let help = "indent it like the lines that it belongs with; quote text that starts with `{`, `[` or a quote";
        ("this does not line up with what comes before it", help, None)
    } else if says("unknown anchor") {
        (
            "this alias has no anchor",
            "mark a value above with `&name`, or put quotes round text starting with `*`",
            None,
        )
    } else if says("more than one document") {
        ("this file holds several YAML documents", "remove the `---` line between them", None)
    } else if says("repetition limit") {
        return too_large().at(here);
    } else if says("recursion limit") {
        return too_deep().at(here);
    } else {
        let cause = text.split(" at line ").next().unwrap_or_default();
        let help = "put quotes round text that starts with a sign";
        return Diagnostic::error(format!("this is not valid YAML: {cause}")).at(here).help(help);
    };
    Diagnostic::error(message).at(place.unwrap_or(here)).help(help)
}

/// Whether a line, counted from 1, is indented under one that opens a block of text.
fn is_in_block(text: &str, line: usize) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let mut above: Vec<&str> = text.lines().take(line).collect();
    let own = above.pop().map_or(0, indent);
    above.iter().rfind(|it| !it.trim().is_empty() && indent(it) < own).is_some_and(|it| it.trim_end().ends_with('|'))
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    fail_at: Option<usize>,
    nodes: Cell<usize>,
    bytes: Cell<usize>,
    fault: RefCell<Option<(usize, Diagnostic)>>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Arc<Source>, fail_at: Option<usize>) -> Self {
        Self { source, fail_at, nodes: Cell::new(0), bytes: Cell::new(0), fault: RefCell::new(None) }
    }

    fn read(&self) -> Result<Node, serde_yaml::Error> {
        Seed { reader: self, depth: 0 }.deserialize(serde_yaml::Deserializer::from_str(&self.source.text))
    }

    fn fail<T, E: de::Error>(&self, index: usize, fault: Diagnostic) -> Result<T, E> {
        self.fault.replace(Some((index, fault)));
        Err(E::custom("refused"))
    }
}

#[derive(Clone, Copy)]
struct Seed<'a> {
    reader: &'a Reader<'a>,
    depth: usize,
}

impl Seed<'_> {
    fn enter<E: de::Error>(self) -> Result<Origin, E> {
        let reader = self.reader;
        let index = reader.nodes.replace(reader.nodes.get() + 1);
        if reader.fail_at == Some(index) {
            Err(E::custom("found"))
        } else if self.depth > limits::YAML_DEPTH {
            reader.fail(index, too_deep())
        } else if index >= limits::YAML_VALUES || reader.bytes.get() > 8 * limits::RULES_BYTES {
            reader.fail(index, too_large())
        } else {
            Ok(Origin { source: reader.source.clone(), index })
        }
    }

    fn leaf<E: de::Error>(self, value: Yaml) -> Result<Node, E> {
        Ok(Node { value, origin: self.enter()? })
    }

    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a smaller number")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.leaf(Yaml::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.leaf(Yaml::Null)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Node, E> {
        self.leaf(Yaml::Flag(flag))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Node, E> {
        self.leaf(if number == i64::MIN { Yaml::Text(number.to_string()) } else { Yaml::Number(number) })
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Node, E> {
        self.leaf(i64::try_from(number).map_or_else(|_| Yaml::Text(number.to_string()), Yaml::Number))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Node, E> {
        self.leaf(Yaml::Text(format!("{number:?}")))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.reader.bytes.set(self.reader.bytes.get() + text.len());
        // A word processor's quotes mean what straight ones would.
        let unquoted = text.strip_prefix(['“', '‘', '„']).and_then(|rest| rest.strip_suffix(['”', '’', '“']));
        self.leaf(Yaml::Text(printable(unquoted.unwrap_or(text)).into_owned()))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Node, A::Error> {
        let fault = Diagnostic::error("YAML reads a word that starts with `!` as a tag").help("put quotes round it");
        self.reader.fail(self.enter()?.index, fault)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let origin = self.enter()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.deeper())? {
            items.push(item);
        }
        Ok(Node { value: Yaml::List(items), origin })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let origin = self.enter()?;
        let mut own = IndexMap::new();
        let mut merged: IndexMap<String, Entry> = IndexMap::new();
        while let Some(key) = access.next_key_seed(self.deeper())? {
            let node = access.next_value_seed(self.deeper())?;
            let Some(name) = key.text() else {
                let help = "put quotes round text that starts with `{` or `[`";
                return self.reader.fail(key.origin.index, Diagnostic::error("a key must be a single word").help(help));
            };
            if name == "<<" {
                if !node.items().iter().all(Node::is_map) {
                    let fault = Diagnostic::error("`<<` merges maps, and this is no map").help("write `<<: *name`");
                    return self.reader.fail(key.origin.index, fault);
                }
                for (name, entry) in node.items().iter().flat_map(Node::entries) {
                    merged.entry(name.to_owned()).or_insert_with(|| entry.clone());
                }
            } else if own.contains_key(&name) {
                let fault = Diagnostic::error(format!("`{name}` is given twice"));
                return self.reader.fail(key.origin.index, fault.help("remove or rename one of them, or join them"));
            } else {
                own.insert(name, Entry { key: key.origin, node });
            }
        }
        merged.extend(own);
        Ok(Node { value: Yaml::Map(merged), origin })
    }
}
