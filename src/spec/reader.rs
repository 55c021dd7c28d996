//! Reads the resolved YAML section by section, gathering every fault.

use std::ops::RangeInclusive;

use super::format::{self, GAME, Shape};
use super::kinds::Traits;
use super::options::{self, Choice, Settings};
use super::yaml::{Entry, Node, Origin, Yaml};
use super::{Atom, Files, Geometry, SeatSpec, Spec, Words, looks, shape};
use crate::diagnostic::{Cause, Diagnostic, Error, Faults, limits};

pub(super) struct Reader {
    pub spec: Spec,
    pub faults: Faults,
    /// Each kind's keys, once the kinds are read.
    pub traits: Traits,
}

impl Spec {
    pub fn load(files: &Files, settings: &Settings) -> Result<Self, Error> {
        let sheets = files.sheets_for(settings)?;
        let options::Resolved { mut tree, options, set, slips } =
            options::resolve(files.merged_with(&sheets), settings)?;
        tree.remove("options");
        let top = files.top();
        let text = |key| tree.prose_of(key).unwrap_or_default();
        let spec = Self {
            name: top.name.clone(),
            title: top.tree.prose_of("title").unwrap_or_else(|| top.name.clone()),
            about: text("about"),
            author: text("author"),
            version: text("version"),
            tree: tree.with(Yaml::Null),
            seats: Vec::new(),
            absent: Vec::new(),
            players: 0..=0,
            options,
            settings: Settings { players: settings.players, set },
            kinds: Vec::new(),
            families: Vec::new(),
            sheets,
            attributes: Vec::new(),
            states: Vec::new(),
            zones: Vec::new(),
            geometry: Geometry::default(),
            vars: Vec::new(),
            lots: Vec::new(),
            actions: Vec::new(),
            the_box: Default::default(),
            identity: None,
            abilities: Default::default(),
            values: Vec::new(),
            history: Vec::new(),
            published: Default::default(),
            looks: Default::default(),
            tabletop: Default::default(),
            has_half_points: text("scores").eq_ignore_ascii_case("halves"),
            words: Words::default(),
            warnings: Vec::new(),
        };
        let mut reader = Reader { spec, faults: Faults::default(), traits: Traits::new() };
        if let Err(fault) = reader.read(&mut tree) {
            reader.faults.add(fault);
        }
        reader.faults.finish()?;
        reader.spec.tree = tree;
        reader.spec.warnings = slips.finish(files, &reader.spec);
        looks::read(&mut reader.spec, files)?;
        Ok(reader.spec)
    }
}

impl Reader {
    /// Fails only where nothing more can be read.
    fn read(&mut self, tree: &mut Node) -> Result<(), Diagnostic> {
        let misspelt = self.check_sections(tree);
        // They are read already, and a heading may hold a `$`.
        tree.remove("sheets");
        self.seats(tree)?;
        let mut values: Vec<_> = self.spec.options.iter().map(|it| (it.name.as_str(), it.chosen.clone())).collect();
        values.push(("players", Choice::Number(self.spec.seats.len() as i64)));
        let before = self.faults.len();
        options::substitute(tree, &values, &mut self.faults);
        // Past either fault, most others would only be its echoes.
        if misspelt || self.faults.len() > before {
            return Ok(());
        }
        let tree = &*tree;
        tree.get("kinds").map_or(Ok(()), |kinds| check_count(kinds, "kinds", limits::KINDS))?;
        self.actions(tree)?;
        self.traits = self.kinds(tree)?;
        self.zones(tree)?;
        self.spec.the_box = super::Zone::at(self.spec.zones.len() - 1);
        self.identity(tree)?;
        let traits = std::mem::take(&mut self.traits);
        self.attributes(tree, &traits);
        self.check_drawings(tree);
        self.each(tree, "piece_state", Self::piece_state);
        self.each(tree, "vars", Self::var);
        self.each(tree, "dice", Self::die);
        self.each(tree, "lots", Self::lot);
        self.abilities(tree, &traits)?;
        self.each(tree, "values", Self::value);
        self.each(tree, "history", Self::part);
        if self.faults.len() == 0 {
            tree.get("published").filter(|it| it.is_map()).map_or(Ok(()), |section| self.published(section))?;
            tree.get("table").filter(|it| it.is_map()).map_or(Ok(()), |section| self.tabletop(section))?;
        }
        let words = self.spec.options.iter().flat_map(|option| option.values.iter().chain([&option.chosen]));
        for word in words.filter(|value| matches!(value, Choice::Word(_))) {
            self.spec.words.intern(&word.to_string());
        }
        Ok(())
    }

    /// Checks the top level, leaving each section's entries to [`Self::each`]. True if a section is lost.
    fn check_sections(&mut self, tree: &Node) -> bool {
        let mut lost = false;
        for (name, entry) in tree.entries() {
            match GAME.iter().find(|key| key.name == name) {
                Some(key) if entry.node.is_map() && entry_shape(key.name).is_some() => {
                    let limit = match name {
                        "kinds" => limits::KINDS,
                        "zones" => limits::ZONES,
                        "seats" => limits::SEATS,
                        _ => limits::NAMES,
                    };
                    if let Err(fault) = check_count(&entry.node, name, limit) {
                        self.faults.add(fault);
                        lost = true;
                    }
                }
                Some(key) => lost |= !self.fits(name, &entry.node, key.shape) && entry_shape(name).is_some(),
                None => {
                    shape::unknown_key("game.yaml", name, &entry.key, false, GAME, &mut self.faults);
                    lost |= entry.node.is_map() || entry.node.is_list();
                }
            }
        }
        lost
    }

    fn fits(&mut self, name: &str, node: &Node, shape: Shape) -> bool {
        let before = self.faults.len();
        shape::check(name, node, shape, &mut self.faults);
        self.faults.len() == before
    }

    /// Reads each entry of a section. One that is of the wrong shape is read too, so that its name is
    /// known elsewhere, but its further faults are dropped.
    pub fn each(
        &mut self,
        tree: &Node,
        section: &str,
        mut read: impl FnMut(&mut Self, &str, &Entry) -> Result<(), Diagnostic>,
    ) {
        let named = |node: &Node| (node.to_string(), Entry { key: node.origin.clone(), node: node.with(Yaml::Null) });
        let entries: Vec<(String, Entry)> = match tree.get(section) {
            Some(list) if list.is_list() => list.items().iter().map(named).collect(),
            _ => tree.section(section).map(|(name, entry)| (name.into(), entry.clone())).collect(),
        };
        let mut seen = std::collections::HashSet::new();
        for (name, entry) in &entries {
            if self.faults.is_full() {
                return;
            }
            let fits = self.fits(name, &entry.node, entry_shape(section).unwrap_or(Shape::Free));
            if let Err(fault) = check_name(name, &entry.key) {
                self.faults.add(fault);
            }
            if !seen.insert(super::identifier(&name.to_lowercase())) {
                let help = "rename one of them; capitals make no difference";
                self.faults.add(entry.key.error(format!("`{name}` is given twice under `{section}`")).help(help));
                continue;
            }
            let before = self.faults.len();
            if let Err(fault) = read(self, name, entry) {
                self.faults.add(fault);
            }
            if !fits {
                self.faults.truncate(before);
            }
        }
    }

    fn seats(&mut self, tree: &Node) -> Result<(), Diagnostic> {
        self.each(tree, "seats", |reader, written, entry| {
            let name = written.to_lowercase();
            if ["draw", "next"].contains(&name.as_str()) {
                return Err(entry.key.error(format!("a seat cannot be called `{name}`")).help("choose another name"));
            }
            let own_colour = format::COLOURS.contains(&name.as_str()).then(|| name.clone());
            let (symbol, colour) = (symbol(&entry.node)?, colour(&entry.node).or(own_colour));
            reader.spec.seats.push(SeatSpec { name, written: written.into(), symbol, colour });
            Ok(())
        });
        let declared = self.spec.seats.len();
        let at = tree.get("seats").unwrap_or(tree);
        if declared == 0 {
            return Err(at.error("this game has no seats").help("name them, as in `seats: [white, black]`"));
        }
        if declared > limits::SEATS {
            return Err(at
                .error(format!("{declared} seats are more than the limit of {}", limits::SEATS))
                .because(Cause::Limit));
        }
        let players = match tree.get("players") {
            None => declared..=declared,
            Some(node) => range(&node.to_string().replace(" to ", "..").replace(['-', '–'], ".."))
                .or(node.number().map(|count| count..=count))
                .filter(|range| *range.start() >= 1 && *range.end() <= declared as i64)
                .map(|range| *range.start() as usize..=*range.end() as usize)
                .ok_or_else(|| {
                    let help = format!("write a number or a range within `1..{declared}`, or name more seats");
                    node.error(format!("`players` cannot be `{node}` with {declared} seats")).help(help)
                })?,
        };
        let count = self.spec.settings.players.unwrap_or(*players.start());
        if !players.contains(&count) {
            let (title, (low, high)) = (&self.spec.title, players.into_inner());
            let allowed = if low == high { low.to_string() } else { format!("{low} to {high}") };
            return Err(
                Diagnostic::error(format!("{title} is for {allowed} players, not {count}")).because(Cause::PlayerCount)
            );
        }
        self.spec.absent = self.spec.seats.drain(count..).map(|seat| seat.name).collect();
        self.spec.settings.players = Some(count);
        self.spec.players = players;
        Ok(())
    }

    /// A single value of a plain type.
    pub fn single(&mut self, atom: Atom, node: &Node) -> Result<i64, Diagnostic> {
        let text = node.text().ok_or_else(|| node.error(format!("a single {} is needed here", atom.name())))?;
        match (atom, node.number()) {
            (Atom::Word, _) => Ok(self.spec.words.intern(&text).0.into()),
            (Atom::Number, Some(number)) => Ok(number),
            // A sheet ticks a box with an `x`, and names a card by its label.
            (Atom::Boolean, _) if node.origin.is_cell() && text.eq_ignore_ascii_case("x") => Ok(1),
            (Atom::Boolean, Some(number @ (0 | 1))) if node.origin.is_cell() => Ok(number),
            (Atom::Kind, _) if node.origin.is_cell() => {
                let name = super::sheets::naming::of(&text).unwrap_or(text);
                self.spec.read(atom, &name).map_err(|fault| fault.at(node.origin.place()))
            }
            (Atom::Number, None) if node.origin.is_cell() => {
                let help =
                    format!("write one; or, for it to count as blank, add `blanks: [{text}]` to the sheet's keys");
                Err(node.error(format!("`{text}` is not a whole number")).help(help))
            }
            _ => self.spec.read(atom, &text).map_err(|fault| fault.at(node.origin.place())),
        }
    }
}

fn entry_shape(section: &str) -> Option<Shape> {
    let named = |shape: &Shape| if let Shape::Named(entry) = shape { Some(**entry) } else { None };
    match GAME.iter().find(|key| key.name == section)?.shape {
        Shape::Either(shapes) => shapes.iter().find_map(named),
        shape => named(&shape),
    }
}

pub(super) fn colour(node: &Node) -> Option<String> {
    node.text_of("colour").map(|colour| colour.to_lowercase()).filter(|it| format::COLOURS.contains(&it.as_str()))
}

pub(super) fn symbol(node: &Node) -> Result<Option<String>, Diagnostic> {
    match node.get("symbol").filter(|symbol| symbol.to_string().chars().count() > limits::SYMBOL_CHARS) {
        Some(long) => {
            let fault = long
                .error(format!("this symbol is longer than the limit of {} characters", limits::SYMBOL_CHARS))
                .because(Cause::Limit);
            Err(fault.help("a symbol fills one cell of a board; put a description under `help`"))
        }
        None => Ok(node.prose_of("symbol")),
    }
}

fn is_unfit(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            ';' | ':' | '#' | ',' | '"' | '?' | '*' | '!' | '[' | ']' | '{' | '}' | '=' | '.' | '$' | '“' | '”'
        )
}

/// Whether a word survives being typed in a move or written in a record.
pub fn is_name(word: &str) -> bool {
    (1..=64).contains(&word.chars().count()) && !word.contains(is_unfit)
}

pub(super) fn check_name(name: &str, at: &Origin) -> Result<(), Diagnostic> {
    let help = match name.chars().find(|&c| is_unfit(c)) {
        _ if is_name(name) => return Ok(()),
        None => "a name has from 1 to 64 characters".into(),
        Some(':') => "put a space after the colon".into(),
        Some(' ') => {
            format!("a name is one word: write `{}`, or put a comma between two names", name.replace(' ', "-"))
        }
        Some(sign) => format!("leave out the `{sign}`"),
    };
    let cause = if name.is_empty() || name.contains(is_unfit) { Cause::Invalid } else { Cause::Limit };
    Err(at.error(format!("`{name}` cannot be a name")).because(cause).help(help))
}

pub(super) fn check_count(node: &Node, what: &str, limit: usize) -> Result<(), Diagnostic> {
    let mut origins = node
        .entries()
        .map(|(_, entry)| &entry.key)
        .chain(node.items().iter().filter(|_| node.is_list()).map(|it| &it.origin));
    match origins.nth(limit) {
        Some(origin) => {
            Err(origin.error(format!("`{what}` has more entries than the limit of {limit}")).because(Cause::Limit))
        }
        None => Ok(()),
    }
}

/// `2..4`, with both ends.
pub(super) fn range(text: &str) -> Option<RangeInclusive<i64>> {
    let (low, high) = text.split_once("..")?;
    Some(low.trim().parse().ok()?..=high.trim().parse().ok()?).filter(|range| !range.is_empty())
}

/// The items of a list, with each range such as `1..6` written out.
pub(super) fn expanded(list: &Node, limit: usize) -> Result<Vec<Node>, Diagnostic> {
    let mut items = Vec::new();
    for item in list.items() {
        match item.text().as_deref().and_then(range) {
            Some(numbers) => items.extend(numbers.take(limit + 1).map(|number| item.with(Yaml::Number(number)))),
            None => items.push(item.clone()),
        }
        if items.len() > limit {
            return Err(item.error(format!("this list is longer than the limit of {limit}")).because(Cause::Limit));
        }
    }
    Ok(items)
}

/// A whole number within bounds.
pub(super) fn count(node: &Node, what: &str, allowed: RangeInclusive<usize>) -> Result<usize, Diagnostic> {
    node.number().and_then(|number| usize::try_from(number).ok()).filter(|n| allowed.contains(n)).ok_or_else(|| {
        let option = if node.to_string().starts_with(char::is_alphabetic) { ", or an option as `$name`" } else { "" };
        let help = format!("write a whole number from {} to {}{option}", allowed.start(), allowed.end());
        let is_past = node.number().is_some_and(|number| number > *allowed.end() as i64);
        let cause = if is_past { Cause::Limit } else { Cause::Invalid };
        node.error(format!("{what} cannot be `{node}`")).because(cause).help(help)
    })
}
