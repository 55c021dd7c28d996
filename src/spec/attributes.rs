//! What kinds have under keys of the designer's own: each attribute's type, and every kind's value.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::format::KIND;
use super::kinds::Traits;
use super::reader::{self, Reader};
use super::vars::Declared;
use super::yaml::{Node, Origin, Yaml};
use super::{Atom, Domain, Kind, NONE, Ty, sheets};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};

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

impl Reader {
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
