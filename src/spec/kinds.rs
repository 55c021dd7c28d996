//! The `kinds` section: single kinds, and families of them.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::format::KIND;
use super::reader::{self, Reader};
use super::yaml::{Entry, Node, Origin, Yaml};
use super::{Design, Kind, Word, shape};
use crate::diagnostic::{Cause, Diagnostic, limits};

/// The widest cell under the heading `symbol` that is taken for one.
const SYMBOL_WIDTH: usize = 2;

#[derive(Clone, Debug)]
pub struct KindSpec {
    pub name: String,
    /// The name as the YAML spells it, for scripts.
    pub written: String,
    pub symbol: Option<String>,
    pub colour: Option<String>,
    /// Its name for people, if the ruleset gives one.
    pub label: Option<String>,
    /// What its card says.
    pub text: String,
    pub help: String,
    /// The name of the script function that holds its effect, if there is one.
    pub effect: Option<Word>,
    pub design: Arc<Design>,
    /// Nobody chose its name with scripts in mind.
    pub is_from_sheet: bool,
}

impl KindSpec {
    /// Its label, where that says more than its name, and then its text.
    pub fn caption(&self) -> String {
        let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
        match self.label.as_deref().filter(|label| letters(label) != letters(&self.name)) {
            Some(label) if !self.text.is_empty() => format!("{label}: {}", self.text),
            Some(label) => label.into(),
            None => self.text.clone(),
        }
    }
}

/// Each kind's keys, by its name as written.
pub(super) type Traits = IndexMap<String, Node>;

impl Reader {
    pub fn kinds(&mut self, tree: &Node) -> Result<Traits, Diagnostic> {
        let mut traits = Traits::new();
        let mut families = Vec::new();
        // A single kind overrides its family wherever it is written.
        let mut singles = Vec::new();
        self.each(tree, "kinds", |_, name, entry| {
            if entry.node.get_in_yaml("each").is_some() {
                let members = family(name, entry)?;
                families.push((name.to_owned(), members.keys().cloned().collect::<Vec<_>>()));
                traits.extend(members);
            } else {
                traits.entry(name.into()).or_insert_with(|| entry.node.with(Yaml::Map(IndexMap::new())));
                singles.push((name.to_owned(), entry.node.clone()));
            }
            if traits.len() > limits::KINDS {
                traits.truncate(limits::KINDS);
                return Err(entry
                    .key
                    .error(format!("this makes more kinds than the limit of {}", limits::KINDS))
                    .because(Cause::Limit));
            }
            Ok(())
        });
        for (name, own) in singles.iter().filter(|(_, own)| own.is_map()) {
            traits.entry(name.clone()).and_modify(|keys| keys.merge(own));
        }
        let yielded: Vec<_> = KIND.iter().filter(|key| !shape::holds_for_kinds(key, tree)).collect();
        let mut names = HashSet::new();
        for (written, keys) in &traits {
            let mut keys = keys.clone();
            yielded.iter().for_each(|key| keys.remove(key.name));
            // A column that is headed so may hold anything.
            if keys.get("symbol").is_some_and(|it| it.origin.is_cell() && it.to_string().width() > SYMBOL_WIDTH)
                && keys.get("edges").is_none_or(|it| !it.is_list())
            {
                keys.remove("symbol");
            }
            let keys = &keys;
            let name = written.to_lowercase();
            let is_seat = self.spec.seats.iter().any(|seat| seat.name == name);
            if is_seat || !names.insert(name.clone()) {
                let other = if is_seat { "a seat" } else { "another kind" };
                return Err(keys.error(format!("`{name}` names both a kind and {other}")).help("rename one of them"));
            }
            let (symbol, help) = (reader::symbol(keys)?, keys.text_of("help").unwrap_or_default());
            let (written, colour) = (written.clone(), reader::colour(keys));
            // A number or a flag by these names is no prose, and stays the ruleset's own attribute.
            let prose = |key| {
                let node = keys.get(key).filter(|node| node.number().is_none() && node.flag().is_none())?;
                node.text().map(|text| {
                    if node.origin.is_cell() { text } else { fill(&text, keys, &node.origin).unwrap_or(text) }
                })
            };
            let listed = self.spec.sheets().find_map(|sheet| sheet.rows.get(&written));
            let is_from_sheet = listed.is_some();
            let label = match listed.filter(|_| keys.get_in_yaml("label").is_none()) {
                Some(listed) => Some(listed.label.clone()),
                None => prose("label"),
            };
            let text = prose("text").unwrap_or_default();
            let (effect, design) = Default::default();
            self.spec.kinds.push(KindSpec {
                name,
                written,
                symbol,
                colour,
                label,
                text,
                help,
                effect,
                design,
                is_from_sheet,
            });
        }
        families.extend(self.spec.sheets().map(|sheet| (sheet.name.clone(), sheet.rows.keys().cloned().collect())));
        let ids =
            |names: Vec<String>| names.iter().filter_map(|name| traits.get_index_of(name)).map(Kind::at).collect();
        self.spec.families = families.into_iter().map(|(name, members)| (name, ids(members))).collect();
        Ok(traits)
    }
}

/// The kinds of a product, the first factor changing slowest.
fn family(name: &str, entry: &Entry) -> Result<Traits, Diagnostic> {
    let mut shared = entry.node.clone();
    shared.remove("each");
    shared.remove("name");
    let mut members = vec![shared];
    let mut pattern = String::new();
    for (factor, values) in entry.node.section("each") {
        pattern.push_str(&format!("{{{factor}}}"));
        let plain = |value: Node| (value.clone(), value.with(Yaml::Null));
        let with_keys = |(value, keys): (&str, &Entry)| {
            (Node { value: Yaml::Text(value.into()), origin: keys.key.clone() }, keys.node.clone())
        };
        let choices: Vec<(Node, Node)> = if values.node.is_map() {
            values.node.entries().map(with_keys).collect()
        } else {
            reader::expanded(&values.node, limits::KINDS)?.into_iter().map(plain).collect()
        };
        let size = members.len() * choices.len();
        if size <= limits::KINDS && size * entry.node.size() > 4 * limits::YAML_VALUES {
            let limit = 4 * limits::YAML_VALUES;
            return Err(values
                .key
                .error(format!("this family's kinds together are past the limit of {limit} values"))
                .because(Cause::Limit));
        }
        if size > limits::KINDS {
            return Err(values
                .key
                .error(format!("this family is larger than the limit of {} kinds", limits::KINDS))
                .because(Cause::Limit));
        }
        let extend = |member: &Node, (value, keys): &(Node, Node)| {
            let mut member = member.clone();
            let own = Entry { key: values.key.clone(), node: value.clone() };
            member.merge(&value.with(Yaml::Map(IndexMap::from([(factor.to_owned(), own)]))));
            if keys.is_map() {
                member.merge(keys);
            }
            member
        };
        members = members.iter().flat_map(|member| choices.iter().map(|choice| extend(member, choice))).collect();
    }
    let written = entry.node.get("name");
    let at = written.map_or(&entry.key, |node| &node.origin);
    let pattern = written.and_then(Node::text).unwrap_or(pattern);
    let mut kinds = Traits::new();
    for mut member in members {
        let keys = member.clone();
        let kind = fill(&pattern, &keys, at)?;
        reader::check_name(&kind, at)?;
        if let Yaml::Map(map) = &mut member.value {
            for (_, entry) in
                map.iter_mut().filter(|(key, it)| ["symbol", "help"].contains(&key.as_str()) && !it.node.is_null())
            {
                entry.node.value = Yaml::Text(fill(&entry.node.to_string(), &keys, &entry.node.origin)?);
            }
        }
        if kinds.insert(kind.clone(), member).is_some() {
            let help = "use every attribute of `each` in `name`";
            return Err(at.error(format!("two kinds of the family `{name}` are called `{kind}`")).help(help));
        }
    }
    Ok(kinds)
}

/// Replaces each `{attribute}` with its value.
fn fill(pattern: &str, keys: &Node, at: &Origin) -> Result<String, Diagnostic> {
    let (mut text, mut rest) = (String::new(), pattern);
    while let Some((before, (name, after))) = rest.split_once('{').and_then(|(a, b)| Some((a, b.split_once('}')?))) {
        let unknown = || at.error(format!("this family has no attribute `{name}`")).lacking(name);
        text += before;
        text += &keys.text_of(name).ok_or_else(|| unknown().suggest(name, keys.entries().map(|(key, _)| key)))?;
        if text.len() > limits::TEXT_BYTES {
            return Err(at
                .error(format!("this text is longer than the limit of {} bytes", limits::TEXT_BYTES))
                .because(Cause::Limit));
        }
        rest = after;
    }
    Ok(text + rest)
}
