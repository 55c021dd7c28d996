//! The `looks` section: from a kind's attributes to the design on its pieces.

mod design;
mod slots;

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

pub use design::{Back, Cut, Design, Figure, Rgb, Size, Stretch};

use super::picture::is_picture_name;
use super::reader;
use super::yaml::{Node, Origin, Yaml};
use super::{Files, Form, Home, Kind, Spec, stable_hash};
use crate::diagnostic::{Diagnostic, Severity, limits};
use slots::Unplaced;

/// What the kinds' designs have in common. Each kind holds its own.
#[derive(Clone, Debug, Default)]
pub struct Looks {
    /// Every picture that a design shows, as [`Files::picture`] takes it.
    pub pictures: IndexSet<String>,
    /// Those that a kind names, and that are not there.
    pub missing: IndexMap<String, Origin>,
    /// For a piece whose kind is hidden.
    pub back: Back,
    /// The millimetres across a printed cell, if the ruleset says.
    pub cell: Option<usize>,
}

/// Reads the looks of a ruleset whose other sections are read.
struct Designer<'a> {
    spec: &'a Spec,
    files: &'a Files,
    section: &'a Node,
    looks: Looks,
    /// By its word in lower case.
    icons: IndexMap<String, Stretch>,
    /// The type that has taken each of the colours for types.
    types: [Option<String>; Rgb::FOR_TYPES],
    warnings: Vec<Diagnostic>,
}

/// Gives each kind its design. A name that the ruleset lacks is only a warning, since the game can be played without it.
pub(super) fn read(spec: &mut Spec, files: &Files) -> Result<(), Diagnostic> {
    let section = spec.tree.get("looks").cloned().unwrap_or_else(|| spec.tree.with(Yaml::Map(IndexMap::new())));
    let (looks, icons, types, warnings) = Default::default();
    let mut designer = Designer { spec, files, section: &section, looks, icons, types, warnings };
    let designs = designer.designs()?;
    let Designer { looks, warnings, .. } = designer;
    spec.kinds.iter_mut().zip(designs).for_each(|(kind, design)| kind.design = Arc::new(design));
    spec.warnings.extend(warnings);
    spec.looks = looks;
    Ok(())
}

impl Designer<'_> {
    fn designs(&mut self) -> Result<Vec<Design>, Diagnostic> {
        let (spec, section) = (self.spec, self.section);
        self.check_attributes();
        self.read_icons()?;
        for (name, entry) in section.section("colours").filter(|(_, entry)| !entry.node.is_spelt_null()) {
            if entry.node.is_null() {
                let help = "a `#` starts a comment: put quotes round the colour";
                self.warn(&entry.key, || Diagnostic::error(format!("`{name}` is given no colour")).help(help));
            } else {
                Rgb::read(&entry.node)?;
            }
        }
        self.looks.cell = section.get("cell").map(|node| reader::count(node, "`cell`", 10..=190)).transpose()?;
        self.looks.back = self.back(section)?;

        let mut shared = section.clone();
        ["groups", "icons", "colours"].iter().for_each(|key| shared.remove(key));
        let mut groups = Vec::new();
        if let Some(all) = section.get("groups") {
            reader::check_count(all, "groups", limits::NAMES)?;
        }
        for (name, entry) in section.section("groups").filter(|(_, entry)| entry.node.is_map()) {
            let own_name = Node { value: Yaml::Text(name.into()), origin: entry.key.clone() };
            let names = entry.node.get("kinds").unwrap_or(&own_name).items();
            groups.push((self.members(names), &entry.node));
        }
        let (usual_cuts, unshown) = (usual_cuts(spec), slots::unshown(spec));
        let design = |kind: Kind| {
            let mut keys = shared.clone();
            groups.iter().filter(|(members, _)| members[kind.index()]).for_each(|(_, group)| keys.merge(group));
            self.design(kind, &keys, usual_cuts[kind.index()], Unplaced::of(spec, kind, &unshown))
        };
        spec.kind_ids().map(design).collect()
    }

    fn design(&mut self, kind: Kind, keys: &Node, usual_cut: Cut, mut left: Unplaced) -> Result<Design, Diagnostic> {
        let picture = self.own_picture(keys, &mut left);
        let cut = match keys.text_of("shape").map(|shape| shape.to_lowercase()).as_deref() {
            Some("tile") => Cut::Tile,
            Some("token") => Cut::Token,
            None if usual_cut == Cut::Tile || picture.is_none() => usual_cut,
            _ => Cut::Card,
        };
        let sign = keys.text_of("sign").map(|sign| left.fill(&sign)).or(self.spec.kinds[kind.index()].symbol.clone());
        let mut design = Design {
            cut,
            size: keys.get("size").map_or(Ok(cut.usual_size()), Size::read)?,
            colour: self.colour(keys, &left)?,
            symbol: sign.filter(|sign| picture.is_none() && !sign.is_empty()),
            picture,
            back: self.back(keys)?,
            spares: keys.get("spares").map(|node| reader::count(node, "`spares`", 0..=limits::SPARES)).transpose()?,
            ..Design::default()
        };
        left.place(&mut design, keys, &self.icons);
        Ok(design)
    }

    /// A variant or a setting may take away what looks speak of, so only lines that the user can edit are held to account.
    fn warn(&mut self, at: &Origin, warning: impl FnOnce() -> Diagnostic) {
        let top = self.files.top();
        let mut others = self.files.layers().filter(|it| !std::ptr::eq(*it, top) || !matches!(it.home, Home::File(_)));
        let is_inherited = others.any(|layer| at.is_in(&layer.yaml));
        if !is_inherited && self.warnings.len() < limits::FAULTS {
            self.warnings.push(Diagnostic { severity: Severity::Warning, ..warning().at(at.place()) });
        }
    }

    fn check_attributes(&mut self) {
        let (spec, section) = (self.spec, self.section);
        let maps = section.section("groups").map(|(_, group)| &group.node).chain([section]);
        let keys = ["cost", "type", "values", "text", "picture", "colour_by"];
        for item in maps.flat_map(|map| keys.iter().filter_map(|key| map.get(key))).flat_map(Node::items) {
            let name = item.to_string();
            let is_phrase = name.contains([' ', '{', '.']);
            if !is_phrase && !["none", "text", "help"].contains(&name.as_str()) && slots::find(spec, &name).is_none() {
                let fault = || Diagnostic::error(format!("no kind has an attribute `{name}`")).lacking(&name);
                self.warn(&item.origin, || fault().suggest(&name, spec.attributes.iter().map(|it| &it.name)));
            }
        }
    }

    fn read_icons(&mut self) -> Result<(), Diagnostic> {
        let Some(icons) = self.section.get("icons") else { return Ok(()) };
        reader::check_count(icons, "icons", limits::NAMES)?;
        for (word, entry) in icons.entries().filter(|(_, entry)| !entry.node.is_null()) {
            let (word, sign) = (word.trim_matches(['{', '}', '[', ']']), entry.node.to_string());
            let icon = match is_picture_name(&sign) {
                true => {
                    self.picture(&sign, Some(&entry.node)).map(|picture| Stretch::Icon { word: word.into(), picture })
                }
                false => Some(Stretch::Words(sign.chars().take(limits::SYMBOL_CHARS).collect())),
            };
            self.icons.extend(icon.map(|icon| (word.to_lowercase(), icon)));
        }
        Ok(())
    }

    /// For each kind, whether it is one of these kinds, families or types.
    fn members(&mut self, names: &[Node]) -> Vec<bool> {
        let (spec, types) = (self.spec, self.section.text_of("type"));
        let types = slots::find(spec, types.as_deref().unwrap_or("type"));
        let mut members = vec![false; spec.kinds.len()];
        for node in names {
            let name = node.to_string().to_lowercase();
            let families = spec.families.iter().filter(|(family, _)| family.to_lowercase() == name);
            let is_named = |&kind: &Kind| {
                spec.kind_name(kind) == name || types.is_some_and(|it| spec.spell_attribute(it, kind) == name)
            };
            let kinds: Vec<Kind> =
                spec.kind_ids().filter(is_named).chain(families.flat_map(|it| it.1.clone())).collect();
            if kinds.is_empty() {
                let fault = || Diagnostic::error(format!("there is no kind, family or type `{node}`")).lacking(&name);
                self.warn(&node.origin, || fault().help("say which kinds the group has: `kinds: [a, b]`"));
            }
            kinds.iter().for_each(|kind| members[kind.index()] = true);
        }
        members
    }

    /// The file's name, if it is there. If not, that is noted where a node names it outright.
    fn picture(&mut self, name: &str, named_by: Option<&Node>) -> Option<String> {
        let name = name.replace('\\', "/");
        if self.looks.pictures.contains(&name) || self.files.has_picture(&name) {
            self.looks.pictures.insert(name.clone());
            return Some(name);
        }
        self.looks.missing.extend(named_by.map(|node| (name, node.origin.clone())));
        None
    }

    fn own_picture(&mut self, keys: &Node, left: &mut Unplaced) -> Option<String> {
        let wanted = keys.get("picture").map(|node| (node, node.to_string()));
        match &wanted {
            // A prototype has art for only some of its cards.
            Some((_, pattern)) if pattern.contains('{') => self.picture(&left.fill(pattern), None),
            Some((node, name)) if is_picture_name(name) => self.picture(name, Some(node)),
            _ => {
                let (attribute, node) = left.picture(wanted.as_ref().map(|(_, name)| name.as_str()))?;
                self.picture(&node.to_string(), Some(node)).inspect(|_| _ = left.take(attribute))
            }
        }
    }

    fn colour(&mut self, keys: &Node, kind: &Unplaced) -> Result<Option<Rgb>, Diagnostic> {
        let by = keys.text_of("colour_by").or(keys.text_of("type")).unwrap_or_else(|| "type".into());
        let sort = kind.words(&by).map(|sort| sort.to_lowercase());
        let listed = self.section.section("colours").find(|(name, _)| Some(name.to_lowercase()) == sort);
        let own = ["colour", "color"].into_iter().filter_map(|name| kind.words(name));
        let chosen =
            listed.map(|(_, entry)| entry.node.to_string()).into_iter().chain(own).find_map(|it| Rgb::parse(&it));
        let shared = keys.get("colour").map(Rgb::read).transpose()?;
        Ok(chosen
            .or(shared)
            .or_else(|| sort.map(|sort| Rgb::parse(&sort).unwrap_or_else(|| self.colour_of_type(sort)))))
    }

    /// A type's word chooses its colour, so that it seldom changes when rows are added or sorted.
    fn colour_of_type(&mut self, sort: String) -> Rgb {
        let first = (stable_hash(&sort) % Rgb::FOR_TYPES as u64) as usize;
        let mut places = (first..first + Rgb::FOR_TYPES).map(|at| at % Rgb::FOR_TYPES);
        let place = places.find(|&at| self.types[at].as_ref().is_none_or(|it| *it == sort)).unwrap_or(first);
        self.types[place].get_or_insert(sort);
        Rgb::for_type(place)
    }

    fn back(&mut self, keys: &Node) -> Result<Back, Diagnostic> {
        let given = |key| keys.get("back").and_then(|back| back.get(key));
        Ok(Back {
            label: given("label").map_or_else(|| self.spec.title.clone(), Node::to_string),
            colour: given("colour").map(Rgb::read).transpose()?,
            picture: given("picture").and_then(|node| self.picture(&node.to_string(), Some(node))),
        })
    }
}

/// A kind with `edges` is a tile. In a game with a board, one that is never dealt and says nothing is a token.
fn usual_cuts(spec: &Spec) -> Vec<Cut> {
    let has_board = spec.zones.iter().any(|zone| matches!(zone.form, Form::Grid { .. } | Form::Named));
    let mut is_dealt = vec![false; spec.kinds.len()];
    for zone in spec.zones.iter().filter(|zone| zone.viewers.is_empty() || zone.shuffled) {
        zone.start.iter().for_each(|start| is_dealt[start.kind.index()] = true);
    }
    let edges = spec.attributes.iter().find(|it| it.name == "edges" && it.ty.is_collection());
    let cut = |kind: Kind| {
        let own = &spec.kinds[kind.index()];
        match edges.is_some_and(|edges| !edges.values[kind.index()].is_empty()) {
            true => Cut::Tile,
            false if has_board && !is_dealt[kind.index()] && own.label.is_none() && own.text.is_empty() => Cut::Token,
            false => Cut::Card,
        }
    };
    spec.kind_ids().map(cut).collect()
}
