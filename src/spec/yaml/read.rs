//! From text to the tree, within the limits, with serde_yaml's errors reworded.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, Visitor};

use super::{Entry, Node, Origin, Spelling, Yaml};
use crate::diagnostic::{Cause, Diagnostic, Place, Source, limits, printable};

pub fn tree(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    refuse_deep_brackets(source)?;
    let reader = Reader::new(source, None);
    let fault = |error| reader.own_fault().unwrap_or_else(|| reword(source, &error)).or_because(Cause::Syntax);
    let tree = reader.read().map_err(fault)?;
    // serde_yaml gives a value or its spelling, never both. Only an empty file has no spelling to give.
    Ok(Reader { to_spell: reader.bare.take(), ..Reader::new(source, None) }.read().unwrap_or(tree))
}

/// Where the nth node starts.
pub fn place(source: &Arc<Source>, index: usize) -> Place {
    let location = Reader::new(source, Some(index)).read().err().and_then(|error| error.location());
    location.map_or_else(|| source.token(1, 1), |at| source.token(at.line(), at.column()))
}

/// serde_yaml takes quadratic time over nested brackets before it checks their depth, and only a parser
/// can tell which brackets are in quotes. So the text is tried up to every thousandth bracket first.
fn refuse_deep_brackets(source: &Arc<Source>) -> Result<(), Diagnostic> {
    for (count, (at, _)) in source.text.match_indices(['[', '{']).enumerate().step_by(1000).skip(1) {
        if count >= limits::YAML_BRACKETS {
            let message = format!("this file has more brackets than the limit of {}", limits::YAML_BRACKETS);
            return Err(Diagnostic::past_limit(message).at(source.place(at..at + 1)));
        }
        let start = Source::new(&source.name, &source.text[..at]);
        let reader = Reader::new(&start, None);
        if let Some(fault) = reader.read().err().and_then(|_| reader.own_fault()) {
            return Err(fault.or_because(Cause::Syntax));
        }
    }
    Ok(())
}

fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("this is nested deeper than the limit of {} levels", limits::YAML_DEPTH))
        .because(Cause::Limit)
}

fn too_large() -> Diagnostic {
    let limit = limits::YAML_VALUES;
    Diagnostic::error(format!("with its aliases written out, this file is past the limit of {limit} values"))
        .because(Cause::Limit)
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
    /// The single values found so far that YAML does not take for text, by their index.
    bare: RefCell<HashMap<usize, Yaml>>,
    /// Those of an earlier reading.
    to_spell: HashMap<usize, Yaml>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Arc<Source>, fail_at: Option<usize>) -> Self {
        let (nodes, bytes, fault, bare, to_spell) = Default::default();
        Self { source, fail_at, nodes, bytes, fault, bare, to_spell }
    }

    fn read(&self) -> Result<Node, serde_yaml::Error> {
        Seed { reader: self, depth: 0 }.deserialize(serde_yaml::Deserializer::from_str(&self.source.text))
    }

    /// What stopped the reading, unless it was serde_yaml.
    fn own_fault(&self) -> Option<Diagnostic> {
        self.fault.take().map(|(index, fault)| fault.at(place(self.source, index)))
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
        } else if index >= limits::YAML_VALUES
            || reader.bytes.get() > (8 * limits::RULES_BYTES).max(reader.source.text.len())
        {
            reader.fail(index, too_large())
        } else {
            Ok(Origin { source: reader.source.clone(), index, heading: None, spelling: None })
        }
    }

    fn leaf<E: de::Error>(self, value: Yaml) -> Result<Node, E> {
        let origin = self.enter()?;
        self.reader.bare.borrow_mut().insert(origin.index, value.clone());
        Ok(Node { value, origin })
    }

    fn spelt<E: de::Error>(self, value: Yaml, spelling: Option<Spelling>) -> Result<Node, E> {
        self.reader
            .bytes
            .set(self.reader.bytes.get() + spelling.as_ref().filter(|it| it.is_bare).map_or(0, |it| it.text.len()));
        Ok(Node { value, origin: Origin { spelling: spelling.map(Arc::new), ..self.enter()? } })
    }

    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        match self.reader.to_spell.get(&self.reader.nodes.get()) {
            Some(value) => {
                self.spelt(value.clone(), Some(Spelling { text: String::deserialize(deserializer)?, is_bare: true }))
            }
            None => deserializer.deserialize_any(self),
        }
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
        let plain = printable(unquoted.unwrap_or(text)).into_owned();
        let spelling = (plain != text).then(|| Spelling { text: text.into(), is_bare: false });
        self.spelt(Yaml::Text(plain), spelling)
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
