//! Warnings of YAML that loads, and does not do what it seems to say.

use std::collections::HashSet;

use super::layer::Layer;
use super::yaml::{Node, Origin, Yaml};
use super::{Atom, Files, Form, Spec, Ty, Word, ZoneSpec};
use crate::diagnostic::{Diagnostic, Faults, Severity, prose};

/// Keys whose value is only shown, and is shown as it is written.
const PROSE: [&str; 7] = ["title", "about", "author", "version", "help", "symbol", "label"];

#[derive(Default)]
pub(super) struct Slips(Faults);

impl Slips {
    pub fn warn(&mut self, at: &Origin, message: impl Into<String>, help: impl Into<String>) {
        if !self.0.is_full() {
            self.0.add(Diagnostic { severity: Severity::Warning, ..at.error(message).help(help) });
        }
    }

    /// Adds the slips of a ruleset that has loaded, and lists all in the order of their lines.
    pub fn finish(mut self, files: &Files, spec: &Spec) -> Vec<Diagnostic> {
        let mut base: Option<Node> = None;
        spec.sheets().flat_map(|sheet| &sheet.warnings).for_each(|warning| self.0.add(warning.clone()));
        for (layer, tree) in files.layers().zip(files.trees(&spec.sheets)) {
            layer.left_out.iter().for_each(|warning| self.0.add(warning.clone()));
            self.comments(layer);
            if let Some(base) = &base {
                self.removals(Some(base), &tree, spec);
            }
            match &mut base {
                Some(base) => base.merge(&tree),
                None => base = Some(tree),
            }
        }
        for (name, option) in base.iter().flat_map(|tree| tree.section("options")) {
            self.option(name, &option.node, spec);
        }
        // Under `looks`, millimetres need not be whole.
        for (key, entry) in spec.tree.entries().filter(|(key, _)| *key != "looks") {
            self.values(key, &entry.node, spec);
        }
        self.kinds(spec);
        for (name, entry) in spec.tree.section("zones") {
            let copies: Vec<_> = spec.zones.iter().filter(|zone| zone.name == name.to_lowercase()).collect();
            self.zone(&entry.node, &copies);
            self.layout(&entry.node, &copies, spec);
        }
        for section in ["vars", "piece_state", "attributes"] {
            spec.tree.section(section).for_each(|(name, entry)| self.declaration(name, &entry.node));
        }
        let args = spec.tree.section("actions").filter_map(|(_, action)| action.node.get("args"));
        args.flat_map(Node::items).for_each(|arg| self.argument(arg));
        self.0.finish().err().map(|all| all.faults).unwrap_or_default()
    }

    /// `symbol: #`, `colour: #f00`, `help: beats card #1`
    fn comments(&mut self, layer: &Layer) {
        for (index, line) in layer.yaml.text.lines().enumerate() {
            let Some((before, comment)) = line.split_once(" #") else { continue };
            let Some((key, value)) = before.trim().split_once(':') else { continue };
            let is_meant = match value {
                "" if key == "symbol" => true,
                "" => comment.starts_with(|c: char| !c.is_whitespace()),
                _ => comment.starts_with(|c: char| c.is_ascii_digit()) && !value.contains(['"', '\'', '{', '[']),
            };
            let next = || layer.yaml.text.lines().nth(index + 1).unwrap_or_default();
            let indent = |line: &str| line.len() - line.trim_start().len();
            if is_meant
                && (PROSE.contains(&key) || key == "colour")
                && !self.0.is_full()
                && indent(next()) <= indent(line)
            {
                let warning = Diagnostic::warning(format!("this `#` starts a comment, so it is no part of `{key}`"));
                let place = layer.yaml.token(index + 1, before.chars().count() + 2);
                self.0.add(warning.at(place).help("put quotes round the whole value"));
            }
        }
    }

    fn removals(&mut self, base: Option<&Node>, patch: &Node, spec: &Spec) {
        for (key, entry) in patch.entries() {
            let known = || base.into_iter().flat_map(Node::entries);
            let old = base.and_then(|base| base.entry(key));
            // A zone that a sheet fills has no line for each kind.
            let is_dealt =
                || spec.sheets().any(|it| it.rows.contains_key(key) && known().any(|(name, _)| name == it.name));
            if entry.node.is_spelt_null() && old.is_none() && !is_dealt() && !self.0.is_full() {
                let help = prose::suggest(key, known().map(|(key, _)| key)).unwrap_or_else(|| "leave it out".into());
                self.warn(&entry.key, format!("the base has no `{key}` here to remove"), help);
            }
            // An option's patch removes from the game, not from the base's option.
            if let Some(old) = old.filter(|old| key != "options" && old.node.is_map()) {
                self.removals(Some(&old.node), &entry.node, spec);
            }
        }
    }

    fn option(&mut self, name: &str, node: &Node, spec: &Spec) {
        self.listed(name, node, true);
        for (_, patch) in node.section("values") {
            for (key, entry) in
                patch.node.entries().filter(|(key, _)| ["options", "extends", "script", "title"].contains(key))
            {
                self.warn(&entry.key, format!("an option cannot change `{key}`"), "make a variant with `extends`");
            }
        }
        let Some(option) = spec.options.iter().find(|option| option.name == name) else { return };
        for (alias, entry) in node.section("aliases").take(crate::diagnostic::limits::NAMES) {
            if option.clone().choose(alias).is_err() {
                let message = format!("`{alias}` stands for `{}`, which `{name}` cannot be", entry.node);
                self.warn(&entry.node.origin, message, format!("write {}", option.allowed()));
            }
        }
    }

    /// Single values, anywhere, that YAML or rulebox reads as something else.
    fn values(&mut self, key: &str, node: &Node, spec: &Spec) {
        match &node.value {
            Yaml::Text(_) if node.origin.is_cell() => {}
            Yaml::List(items) => items.iter().for_each(|item| self.values(key, item, spec)),
            Yaml::Map(_) => node.entries().for_each(|(key, entry)| self.values(key, &entry.node, spec)),
            Yaml::Null if key == "symbol" && node.written().as_deref() == Some("~") => {
                self.warn(&node.origin, "YAML reads `~` as nothing, so there is no `symbol`", "put quotes round it");
            }
            Yaml::Text(text) if PROSE.contains(&key) => {
                let words = text
                    .split('$')
                    .skip(1)
                    .filter_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_').next());
                for name in words.filter(|word| spec.options.iter().any(|option| option.name == *word)) {
                    self.warn(&node.origin, format!("`${name}` is not filled in under `{key}`"), "say it in words");
                }
            }
            Yaml::Text(text) if node.is_bare_fraction() => {
                let written = node.written().unwrap_or_default();
                let read = match node.number() {
                    None => format!("the word `{text}`, since numbers are whole"),
                    Some(number) if written.contains(['e', 'E']) => format!("the number {number}"),
                    Some(_) => return,
                };
                let help = "write a whole number, or put quotes round a word";
                self.warn(&node.origin, format!("`{written}` is read as {read}"), help);
            }
            _ => {}
        }
    }

    fn kinds(&mut self, spec: &Spec) {
        for (name, kind) in spec.tree.section("kinds") {
            if let (Some(node), None) = (kind.node.get_in_yaml("name"), kind.node.get("each")) {
                let help = "only a family, with `each`, has a `name`; call an attribute something else";
                self.warn(&node.origin, format!("`name` has no effect on `{name}`"), help);
            }
            for (factor, values) in kind.node.section("each") {
                if values.node.items().is_empty() || values.node.is_map() && values.node.entries().next().is_none() {
                    self.warn(&values.key, format!("`{factor}` has no values, so `{name}` has no kinds"), "list some");
                }
            }
        }
        for attribute in spec.attributes.iter().filter(|it| is_set(it.ty)) {
            let (name, member) = (&attribute.name, attribute.ty.item().map_or("", Atom::name));
            let help = format!("to keep repeats, add `attributes: {{ {name}: list of {member}s }}`");
            attribute.given().for_each(|list| self.set(name, list, &help));
        }
        for var in spec.vars.iter().filter(|it| is_set(it.ty)) {
            let help = format!("to keep repeats, write `type: list of {}s`", var.ty.item().map_or("", Atom::name));
            let start = spec.tree.get("vars").and_then(|vars| vars.get(&var.name)?.get("start"));
            start.into_iter().for_each(|list| self.set(&var.name, list, &help));
        }
    }

    fn set(&mut self, name: &str, list: &Node, help: &str) {
        if let Some(item) = repeated(list) {
            self.warn(&item.origin, format!("`{name}` is a set, so `{item}` counts only once"), help);
        }
    }

    fn zone(&mut self, node: &Node, copies: &[&ZoneSpec]) {
        let Some(zone) = copies.first() else { return };
        let is_grid = matches!(zone.form, Form::Grid { .. });
        let draw = node.get("draw");
        for (parent, key, applies, needs) in [
            (Some(node), "touching", matches!(zone.form, Form::Grid { hex: false, .. }), "a `grid`"),
            (Some(node), "origin", is_grid, "a `grid` or `hex`"),
            (draw, "files", is_grid, "a `grid` or `hex`"),
            (draw, "crop", is_grid, "a `grid` or `hex`"),
            (draw, "columns", zone.has_cells() && !is_grid, "`slots` or `cells`"),
            (draw, "look", zone.has_cells(), "cells"),
            (draw, "hide_empty", zone.form == Form::Slots, "`slots`"),
            (draw, "together", zone.seat.is_some(), "`per_seat: true`"),
        ] {
            let given =
                parent.and_then(|it| it.entry(key)).filter(|it| !it.node.is_null() && it.node.flag() != Some(false));
            if let Some(entry) = given.filter(|_| !applies) {
                let help = format!("leave it out: it is for a zone with {needs}");
                self.warn(&entry.key, format!("`{key}` has no effect on `{}`", zone.name), help);
            }
        }
        if let Some(until) = draw.and_then(|it| it.get("until")).filter(|it| it.to_string().to_lowercase() == zone.name)
        {
            self.warn(&until.origin, format!("`{}` cannot take its own place", zone.name), "name another zone");
        }
        for (name, link) in node.section("links") {
            let help = match link.node.items() {
                _ if link.node.entries().any(|(_, to)| !to.node.items().is_empty()) => continue,
                [only] if only.text().is_some() => match ends(only) {
                    Some((first, last)) if first < last => continue,
                    Some((first, last)) if first > last => "a range only counts up: list the cells one by one",
                    _ => "a path has at least two cells, with commas between them",
                },
                [_, _, ..] => continue,
                _ => "give it a path, as in `[a, b, c]`",
            };
            self.warn(&link.key, format!("the link `{name}` joins no cells"), help);
        }
        let lines = node.section("start").flat_map(|line| std::iter::once(line).chain(line.1.node.entries()));
        for (name, entry) in lines.filter(|(_, entry)| entry.node.is_null() && !entry.node.is_spelt_null()) {
            self.warn(
                &entry.key,
                format!("no `{name}` starts here, since nothing follows it"),
                "give a count or cells, or 0",
            );
        }
    }

    fn layout(&mut self, node: &Node, copies: &[&ZoneSpec], spec: &Spec) {
        let Some((layout, zone)) = node.get("draw").and_then(|draw| draw.get("layout")).zip(copies.first()) else {
            return;
        };
        let mut drawn = HashSet::new();
        if let Some(cell) = zone.drawing.layout.iter().flatten().flatten().find(|cell| !drawn.insert(cell.index())) {
            self.warn(
                &layout.origin,
                format!("this layout has `{}` twice", spec.cell_name(*cell)),
                "name each cell once",
            );
        }
        drawn
            .extend(copies.iter().flat_map(|zone| zone.drawing.layout.iter().flatten().flatten()).map(|it| it.index()));
        let omitted: Vec<_> =
            zone.cells().filter(|it| !drawn.contains(&it.index())).map(|it| spec.cell_name(it)).collect();
        if !omitted.is_empty() && !drawn.is_empty() {
            self.warn(
                &layout.origin,
                format!("this layout leaves out {}", prose::all_of(omitted)),
                "give each cell a place",
            );
        }
    }

    fn declaration(&mut self, name: &str, node: &Node) {
        // Bots draw a secret from its values, so a repeat there is a weight.
        self.listed(name, node, node.text_of("seen_by").is_none_or(|by| by.eq_ignore_ascii_case("all")));
        if node.get("type").is_some() {
            return;
        }
        let start = node.get("start").or(node.text().map(|_| node)).map_or(&[][..], Node::items);
        let values = node.get("values").or(node.is_list().then_some(node)).map_or(&[][..], Node::items);
        let descending = values.iter().filter(|item| ends(item).is_some_and(|(first, last)| first > last));
        for item in start.iter().filter(|item| ends(item).is_some()).chain(descending) {
            let help = format!("a range counts up, in a list of the values allowed: `{name}: [1..6]`");
            self.warn(&item.origin, format!("`{item}` is one word here, not a range"), help);
        }
        let word = node.text().unwrap_or_default().to_lowercase();
        let is_near = |ty: &String| (6..32).contains(&word.len()) && strsim::damerau_levenshtein(ty, &word) == 1;
        if let Some(ty) = Ty::spellings()
            .find(is_near)
            .filter(|_| word.contains(' ') || word.starts_with("num") || word.starts_with("bool"))
            .filter(|_| Ty::parse(&word).is_none())
        {
            let help = format!("did you mean `{ty}`? For the word, write `{{ type: word, start: {node} }}`");
            self.warn(&node.origin, format!("`{node}` is no type, so `{name}` starts as that word"), help);
        }
    }

    /// The `values` of an option or a declaration.
    fn listed(&mut self, name: &str, node: &Node, are_distinct: bool) {
        let Some(values) = node.get("values").or(node.is_list().then_some(node)) else { return };
        if values.items().is_empty() {
            return self.warn(&values.origin, format!("an empty list sets no bound on `{name}`"), "list its values");
        }
        for key in ["min", "max"] {
            if let Some(bound) = node.get(key) {
                self.warn(&bound.origin, format!("`{key}` has no effect beside `values`"), "keep one of the two");
            }
        }
        if let Some(item) = repeated(values).filter(|_| are_distinct) {
            self.warn(&item.origin, format!("`{item}` is given twice among the values of `{name}`"), "remove one");
        }
    }

    fn argument(&mut self, arg: &Node) {
        if let Some((name, entry)) = arg.entries().nth(1) {
            let help = "give each argument its own item: `args: [from: cell, to: cell]`";
            self.warn(&entry.key, format!("the argument `{name}` is dropped"), help);
        }
        let words = arg.entries().next().map_or(arg, |(_, entry)| &entry.node);
        let words = words.get("optional").unwrap_or(words);
        if words.is_list() && words.items().is_empty() {
            self.warn(&words.origin, "no word fits this argument", "list its words, or give a type");
        }
        if let Some(item) = repeated(words) {
            self.warn(&item.origin, format!("`{item}` is given twice among this argument's words"), "remove one");
        }
    }
}

impl Spec {
    /// Each word that only one kind has for an attribute, and that is a letter off a word that others have,
    /// with a warning. It is a slip unless a script names it. A sheet's column counts only if a script reads it,
    /// and no declaration checks it.
    pub fn odd_words(&self, is_read: impl Fn(&str) -> bool) -> Vec<(Word, Diagnostic)> {
        let mut odd = Vec::new();
        let is_declared = |name: &str| self.tree.get("attributes").is_some_and(|all| all.get(name).is_some());
        let attributes =
            self.attributes.iter().filter(|it| !it.is_from_sheet() || is_read(&it.name) && !is_declared(&it.name));
        for attribute in attributes.filter(|it| it.ty.item() == Some(Atom::Word)) {
            let mut uses: indexmap::IndexMap<String, Vec<&Node>> = indexmap::IndexMap::new();
            for item in attribute.given().flat_map(Node::items) {
                uses.entry(item.to_string()).or_default().push(item);
            }
            let is_long = |word: &str| (4..64).contains(&word.len()) && !word.contains(|c: char| c.is_ascii_digit());
            let words = || uses.iter().filter(|(word, _)| is_long(word)).take(MOST_WORDS);
            for (word, items) in words().filter(|(_, items)| items.len() == 1) {
                let is_near = |other: &str| strsim::damerau_levenshtein(word, other) == 1;
                let usual = words().find(|(other, items)| items.len() > 1 && is_near(other));
                if let Some(((usual, _), id)) = usual.zip(self.words.find(word)).filter(|_| odd.len() < MOST_ODD_WORDS)
                {
                    let warning =
                        Diagnostic::warning(format!("no other kind has `{word}` as its `{}`", attribute.name));
                    odd.push((id, warning.at(items[0].origin.place()).help(format!("did you mean `{usual}`?"))));
                }
            }
        }
        odd
    }
}

/// The words of one attribute that are held against each other, and how many are reported in all.
const MOST_WORDS: usize = 200;
const MOST_ODD_WORDS: usize = 10;

fn is_set(ty: Ty) -> bool {
    matches!(ty, Ty::One(atom) if atom.member().is_some())
}

/// The first item of a list that an earlier one equals.
fn repeated(list: &Node) -> Option<&Node> {
    let mut seen = HashSet::new();
    list.items().iter().find(|item| item.text().is_some_and(|text| !seen.insert(text.to_lowercase())))
}

/// The ends of a range, in whichever order they are written.
fn ends(node: &Node) -> Option<(i64, i64)> {
    let text = node.text()?;
    let (first, last) = text.split_once("..")?;
    first.trim().parse().ok().zip(last.trim().parse().ok())
}
