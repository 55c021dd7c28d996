//! Holds a YAML tree against a [`Shape`].

use super::format::{Key, Shape};
use super::yaml::{Node, Origin, Yaml};
use crate::diagnostic::{Cause, Faults, prose};

/// Reports every unknown key and every value of the wrong sort under `name`. Blank values pass.
pub fn check(name: &str, node: &Node, shape: Shape, faults: &mut Faults) {
    if node.is_null() || faults.is_full() {
        return;
    }
    let fitting = match shape {
        Shape::Either(shapes) => shapes.iter().copied().find(|shape| shape.is_sort_of(node)),
        _ => shape.is_sort_of(node).then_some(shape),
    };
    match fitting {
        Some(Shape::Number) if node.number().is_none() => mismatch(name, node, shape, faults),
        Some(Shape::Flag) if node.flag().is_none() => mismatch(name, node, shape, faults),
        Some(Shape::Choice(choices)) => {
            let word = node.to_string().to_lowercase();
            if !choices.contains(&word.as_str()) {
                faults.add(node.error(format!("`{name}` cannot be `{node}`")).suggest(&word, choices));
            }
        }
        Some(Shape::List(item)) => node.items().iter().for_each(|node| check(name, node, *item, faults)),
        Some(Shape::Named(value)) => node.entries().for_each(|(name, entry)| check(name, &entry.node, *value, faults)),
        Some(shape @ (Shape::Keys(keys) | Shape::OpenKeys(keys))) => {
            for (word, entry) in node.entries().filter(|(_, entry)| !entry.key.is_cell()) {
                let is_open = matches!(shape, Shape::OpenKeys(_));
                match keys.iter().find(|key| key.name == spelt_as_key(word) && !(is_open && key.gives_way())) {
                    Some(key) if key.name == word => check(word, &entry.node, key.shape, faults),
                    None if is_open => {}
                    _ => unknown_key(name, word, &entry.key, entry.node.is_null(), keys, faults),
                }
            }
        }
        Some(_) => {}
        None => mismatch(name, node, shape, faults),
    }
}

/// Whether a key of a kind has its own meaning in a ruleset. One that gives way has none where the ruleset
/// declares that name, makes a family by it, spells it in other letters, or gives it a value of another shape.
pub(super) fn holds_for_kinds(key: &Key, tree: &Node) -> bool {
    let is_it = |word: &str| spelt_as_key(word) == key.name;
    let kinds = || tree.section("kinds").map(|(_, kind)| &kind.node);
    let factors = || kinds().flat_map(|kind| kind.section("each"));
    let by_value = factors().flat_map(|(_, values)| values.node.entries()).map(|(_, keys)| &keys.node);
    let mut given = kinds().chain(by_value).flat_map(Node::entries).filter(|(word, _)| is_it(word));
    let fits = |node: &Node| node.is_null() || key.shape.is_sort_of(node);
    !key.gives_way()
        || !tree.section("attributes").chain(factors()).any(|(word, _)| is_it(word))
            && given.all(|(word, entry)| word == key.name && fits(&entry.node))
}

/// `Symbol` is a slip for `symbol`, even where keys of the designer's own are allowed.
fn spelt_as_key(word: &str) -> String {
    word.to_lowercase().replace(['-', ' '], "_")
}

pub fn unknown_key(parent: &str, word: &str, at: &Origin, blank: bool, keys: &[Key], faults: &mut Faults) {
    if faults.is_full() {
        return;
    }
    let fault = at.error(format!("`{parent}` has no key `{word}`")).because(Cause::UnknownName);
    let names = || keys.iter().map(|key| key.name);
    faults.add(match word.split_once(':') {
        Some((key, value)) => fault.help(format!("put a space after the colon: `{key}: {value}`")),
        None if blank && word.contains(' ') && prose::nearest(word, names()).is_none() => {
            fault.help("inside `{ }` a comma ends a value: put quotes round text that holds one")
        }
        None => fault.suggest(word, names()),
    });
}

fn mismatch(name: &str, node: &Node, shape: Shape, faults: &mut Faults) {
    let found = match node.value {
        Yaml::List(_) => "a list".into(),
        Yaml::Map(_) => "a map".into(),
        _ => format!("`{node}`"),
    };
    faults.add(node.error(format!("`{name}` cannot be {found}")).help(format!("write {}", shape.described())));
}

impl Shape {
    fn is_sort_of(self, node: &Node) -> bool {
        match self {
            Self::Free => true,
            Self::Text | Self::Number | Self::Flag | Self::Choice(_) => !node.is_list() && !node.is_map(),
            Self::List(_) => node.is_list(),
            Self::Named(_) | Self::Keys(_) | Self::OpenKeys(_) => node.is_map(),
            Self::Either(shapes) => shapes.iter().any(|shape| shape.is_sort_of(node)),
        }
    }

    fn described(self) -> String {
        match self {
            Self::Text | Self::Free => "a single value".into(),
            Self::Number => "a whole number".into(),
            Self::Flag => "`true` or `false`".into(),
            Self::Choice(choices) => prose::either(choices.iter().map(|choice| format!("`{choice}`"))),
            Self::List(_) => "a list such as `[a, b]`".into(),
            Self::Named(_) => "a map such as `{ name: value }`".into(),
            Self::Keys(keys) | Self::OpenKeys(keys) => {
                format!("a map such as `{{ {}: ... }}`", keys.first().map_or("name", |key| key.name))
            }
            Self::Either(shapes) => prose::either(shapes.iter().map(|shape| shape.described())),
        }
    }
}
