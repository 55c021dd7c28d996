//! The `kinds` section: single kinds, families of them, and their attributes.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::format::KIND;
use super::reader::{self, Reader};
use super::vars::Declared;
use super::yaml::{Entry, Node, Origin, Yaml};
use super::{Atom, Design, Domain, Kind, NONE, Ty, Word, shape, sheets};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};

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

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    pub ty: Ty,
    /// For each kind: one value, or the items of a list or set.
    pub values: Vec<Vec<i64>>,
    pub origin: Origin,
    /// It is written as a map of amounts, and holds an item for each unit.
    pub is_cost: bool,
    /// Its name for people: its column's heading, if it has one.
    pub(super) heading: String,
    /// Most kinds that have it have a number.
    pub(super) is_mostly_numbers: bool,
    /// It is a word in a sheet's column of keywords.
    pub(super) is_keyword: bool,
    /// For each kind, what it gives, as written.
    pub(super) written: Vec<Option<Node>>,
}

impl Attribute {
    /// The values that kinds give it, as written.
    pub(super) fn given(&self) -> impl Iterator<Item = &Node> {
        self.written.iter().flatten().filter(|node| !node.is_null())
    }

    /// Whether a sheet has a column for it. Nobody chose its name with scripts in mind.
    pub fn is_from_sheet(&self) -> bool {
        self.written.iter().flatten().any(|node| node.origin.is_cell())
    }

    /// Whether a kind has a value of its own, or a default that says something.
    pub fn is_had_by(&self, kind: Kind) -> bool {
        self.written[kind.index()].as_ref().is_some_and(|node| !node.is_null()) || !self.is_blank(kind)
    }

    /// Whether a kind's value is false, zero or empty.
    pub fn is_blank(&self, kind: Kind) -> bool {
        matches!((self.ty, &self.values[kind.index()][..]), (_, [] | [NONE]) | (Ty::BOOLEAN | Ty::NUMBER, [0]))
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

    /// Gives every attribute one type, and every kind a value for it.
    pub fn attributes(&mut self, tree: &Node, traits: &Traits) {
        let mut found: IndexMap<String, (Origin, Option<Declared>)> = IndexMap::new();
        self.each(tree, "attributes", |reader, name, entry| {
            found.insert(name.into(), (entry.key.clone(), Some(reader.declared(name, entry)?)));
            Ok(())
        });
        let factors: HashSet<&str> =
            tree.section("kinds").flat_map(|(_, kind)| kind.node.section("each")).map(|(name, _)| name).collect();
        let is_own = |name: &str| {
            name == "colour" || factors.contains(name) || KIND.iter().all(|key| key.name != name || key.gives_way())
        };
        for (name, entry) in
            traits.values().flat_map(Node::entries).filter(|(name, it)| it.key.is_cell() || is_own(name))
        {
            found.entry(name.into()).or_insert_with(|| (entry.key.clone(), None));
        }
        if let Some((_, (origin, _))) = found.get_index(limits::NAMES) {
            return self.faults.add(
                origin
                    .error(format!("there are more attributes than the limit of {}", limits::NAMES))
                    .because(Cause::Limit),
            );
        }
        for (name, (origin, declared)) in found {
            if self.faults.is_full() {
                return;
            }
            let is_factor = factors.contains(name.as_str());
            match self.attribute(name, origin, (declared, is_factor), traits) {
                Ok(attribute) => self.spec.attributes.push(attribute),
                Err(fault) => self.faults.add(fault),
            }
        }
    }

    fn attribute(
        &mut self,
        name: String,
        origin: Origin,
        (declared, is_factor): (Option<Declared>, bool),
        traits: &Traits,
    ) -> Result<Attribute, Diagnostic> {
        if reader::check_name(&name, &origin).is_err() && name.contains(' ') {
            let help = "inside `{ }` a comma ends a value: put quotes round text that holds one";
            return Err(origin.error(format!("`{name}` cannot be the name of an attribute")).help(help));
        }
        reader::check_name(&name, &origin)?;
        let given: Vec<&Node> = traits.values().filter_map(|keys| keys.get(&name)).collect();
        let is_cost = given.iter().any(|node| node.is_map());
        let declared = match declared {
            Some(Declared { ty, .. }) if ty.item() == Some(Atom::Piece) => {
                return Err(origin
                    .error(format!("`{name}` is the same in every game, so it cannot be a piece"))
                    .help("use a `kind`"));
            }
            Some(declared) => declared,
            None if given.iter().any(|node| node.origin.is_cell()) && !is_cost => of_cells(&name, &given)?,
            None if is_cost => self.cost_type(&name, &given)?,
            // Prose is words, even where some look like numbers.
            None => self.inferred(&name, &given, is_factor || ["label", "text"].contains(&name.as_str()))?,
        };
        let is_blank = |node: &Node| {
            node.origin.is_cell() && declared.ty.item() != Some(Atom::Word) && sheets::is_dash(&node.to_string())
        };
        let value = |keys: &Node| match keys.get(&name).filter(|node| !is_blank(node)) {
            Some(node) => self.datum(&name, declared.ty, &declared.domain, node),
            None => Ok(declared.start.clone()),
        };
        let values = traits.values().map(value).collect::<Result<_, _>>()?;
        // A cell that counts as blank is still printed.
        let written =
            |keys: &Node| keys.entry(&name).map(|it| it.node.clone()).filter(|it| !it.is_null() || it.origin.is_cell());
        let is_keyword = self.spec.sheets().any(|sheet| sheet.keywords.contains(&name));
        let heading = given.iter().find_map(|node| node.origin.heading()).filter(|_| !is_keyword);
        Ok(Attribute {
            ty: declared.ty,
            values,
            origin,
            is_cost,
            heading: heading.map_or_else(|| name.replace(['-', '_'], " "), String::from),
            is_mostly_numbers: 2 * given.iter().filter(|node| node.number().is_some()).count() >= given.len(),
            is_keyword,
            written: traits.values().map(written).collect(),
            name,
        })
    }

    /// A cost is in kinds, or else in words that name vars.
    fn cost_type(&self, name: &str, given: &[&Node]) -> Result<Declared, Diagnostic> {
        if let Some(other) = given.iter().find(|node| node.number().is_some()) {
            let fault = other.error(format!("`{name}` is a map of amounts for other kinds, and `{other}` here"));
            return Err(fault.help(format!("write `{{ NAME: {other} }}`, or `{{}}` for nothing")));
        }
        let mut names = given.iter().flat_map(|node| node.entries()).map(|(name, _)| name).peekable();
        let is_kinds = names.peek().is_none() || names.any(|name| self.spec.find_kind(name).is_ok());
        let ty = Ty::List(if is_kinds { Atom::Kind } else { Atom::Word });
        Ok(Declared { ty, start: Vec::new(), domain: Domain::Open })
    }

    /// An attribute's type, from the values that kinds give it. Only a family's factor, such as a
    /// card's rank, mixes numbers and words on purpose.
    fn inferred(&mut self, name: &str, given: &[&Node], is_factor: bool) -> Result<Declared, Diagnostic> {
        let items: Vec<&Node> = given.iter().flat_map(|node| node.items()).collect();
        let all = |test: fn(&Node) -> bool| !items.is_empty() && items.iter().all(|item| test(item));
        let names: HashSet<&str> = self.spec.kinds.iter().map(|kind| kind.name.as_str()).collect();
        let is_kind = |item: &Node| names.contains(item.to_string().to_lowercase().as_str());
        let kinds = items.iter().filter(|item| is_kind(item)).count();
        let many = given.iter().any(|node| node.is_list());
        let as_words = format!(
            "if it holds words, say so: `attributes: {{ {name}: {} }}`",
            if many { "list of words" } else { "word" }
        );
        let atom = if all(|item| item.number().is_some()) {
            Atom::Number
        } else if all(|item| item.flag().is_some()) {
            Atom::Boolean
        } else if kinds == items.len() {
            Atom::Kind
        } else {
            let odd = |test: fn(&Node) -> bool| {
                let usual = items.iter().filter(|item| test(item)).count();
                items.iter().find(|item| !test(item)).filter(|_| usual * 2 >= items.len() && !is_factor)
            };
            if let Some(item) = odd(|item| item.number().is_some()) {
                let fault = item.error(format!("`{name}` is a number for other kinds, and `{item}` here"));
                return Err(fault.help(format!("write a whole number; or, {as_words}")));
            }
            if let Some(item) = odd(|item| item.flag().is_some()) {
                let fault = item.error(format!("`{name}` is true or false for other kinds, and `{item}` here"));
                return Err(fault.help(format!("write `true` or `false`; or, {as_words}")));
            }
            if let Some(item) = items.iter().find(|item| !is_kind(item)).filter(|_| many && kinds * 2 >= items.len()) {
                let names = self.spec.kinds.iter().map(|kind| &kind.name);
                let fault = item
                    .error(format!("`{name}` lists kinds, and there is no kind `{item}`"))
                    .lacking(&item.to_string());
                return Err(match prose::nearest(&item.to_string(), names) {
                    Some(kind) => fault.help(format!("did you mean `{kind}`?")),
                    None => fault.help(format!("declare the kind; or, {as_words}")),
                });
            }
            Atom::Word
        };
        let (ty, start) = match atom {
            Atom::Kind if many => (Ty::One(Atom::Kinds), Vec::new()),
            _ if many => (Ty::List(atom), Vec::new()),
            Atom::Number | Atom::Boolean => (Ty::One(atom), vec![0]),
            _ => (Ty::Optional(atom), vec![NONE]),
        };
        Ok(Declared { ty, start, domain: Domain::Open })
    }
}

/// The type of an attribute that a sheet has a column for. Its cells choose it, and the YAML must follow.
fn of_cells(name: &str, given: &[&Node]) -> Result<Declared, Diagnostic> {
    let items = || given.iter().flat_map(|node| node.items());
    let all = |test: fn(&Node) -> bool| name != "label" && items().filter(|it| it.origin.is_cell()).all(test);
    let is_list = given.iter().any(|node| node.is_list());
    let (atom, odd) = match () {
        _ if all(|it| matches!(it.value, Yaml::Number(_))) || is_list && all(|it| it.number().is_some()) => {
            (Atom::Number, items().find(|it| it.number().is_none()))
        }
        _ if all(|it| it.flag().is_some()) => (Atom::Boolean, items().find(|it| it.flag().is_none())),
        _ => (Atom::Word, None),
    };
    if let Some(item) = odd {
        let usual = Ty::One(atom).described();
        let fault = item.error(format!("`{name}` is {usual} for other kinds, and `{item}` here"));
        return Err(
            fault.help(format!("write {usual}; or, if it holds words, say so: `attributes: {{ {name}: word }}`"))
        );
    }
    let (ty, start) = match atom {
        _ if is_list => (Ty::List(atom), Vec::new()),
        Atom::Word => (Ty::Optional(atom), vec![NONE]),
        _ => (Ty::One(atom), vec![0]),
    };
    Ok(Declared { ty, start, domain: Domain::Open })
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
