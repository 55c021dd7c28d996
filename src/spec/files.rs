//! A ruleset with every ruleset that it extends.

use std::sync::{Arc, OnceLock};

use indexmap::{IndexMap, IndexSet};

use super::bundle::{Bundle, Contents, Part};
use super::fingerprint::Pictures;
use super::home::{Home, built_in_names};
use super::layer::{self, Layer};
use super::pack::Enclosure;
use super::picture::{Picture, is_picture_name};
use super::shelf::{Sheets, Shelf};
use super::yaml::{Node, Yaml};
use super::{fingerprint, identifier, pack, released, sheets};
use crate::diagnostic::{Cause, Diagnostic, Error, Source, limits};

/// A ruleset as written, before options: its base first and itself last.
#[derive(Clone, Debug)]
pub struct Files {
    bases: Vec<Layer>,
    top: Layer,
    pub(super) shelf: Shelf,
    /// Of a pack without its pictures, the ruleset that it was made from. It is opened when a picture is first wanted.
    original: Option<Arc<(Home, OnceLock<Option<Files>>)>>,
}

impl Files {
    pub fn open(home: Home) -> Result<Self, Diagnostic> {
        let mut layers: Vec<Layer> = Vec::new();
        let mut next = Some(home);
        let mut values = 0;
        while let Some(home) = next.take() {
            let mut bundle = Bundle::at(home.clone());
            let read = match &home {
                Home::File(path) | Home::Pack(path) => layer::read_yaml(path),
                Home::BuiltIn(name) => {
                    let missing = || Diagnostic::error(format!("there is no game `{name}`")).lacking(name);
                    let yaml = bundle.take(Part::Yaml, Part::Yaml.file())?.ok_or_else(missing)?;
                    layer::parse(&yaml).map(|tree| (yaml, tree))
                }
            };
            let extends = layers.last().and_then(|variant| variant.tree.get("extends"));
            let (yaml, tree) = read.map_err(|fault| match extends {
                Some(node) if fault.place.is_none() => fault.at(node.origin.place()),
                _ => fault,
            })?;
            if let (Some(_), Home::File(path) | Home::Pack(path)) = (tree.get("pack"), &home) {
                layers.extend(pack::read(path, &tree)?.into_iter().rev());
                break;
            }
            values += tree.size();
            layers.push(Layer::gather(bundle, yaml, tree)?);
            next = base_of(&layers, values)?;
        }
        Self::from_layers(layers.into_iter().rev().collect())
    }

    fn from_layers(mut bases: Vec<Layer>) -> Result<Self, Diagnostic> {
        let top = bases.pop().ok_or_else(|| Diagnostic::error("this pack holds no ruleset").because(Cause::File))?;
        Self { bases, top, shelf: Shelf::default(), original: None }.stocked()
    }

    /// The same ruleset, as its files now are.
    pub fn reopen(&self) -> Result<Self, Diagnostic> {
        let mut files = Self::open(self.top.home.clone())?;
        files.shelf.lent.clone_from(&self.shelf.lent);
        Ok(files)
    }

    pub fn layers(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.bases.iter().chain([&self.top])
    }

    pub fn top(&self) -> &Layer {
        &self.top
    }

    /// The ruleset that this one extends.
    pub fn base(&self) -> Option<Self> {
        Self::from_layers(self.bases.clone()).ok()
    }

    /// Every layer's YAML, merged, with the kinds of its sheets.
    pub fn merged(&self) -> Node {
        self.merged_with(&self.shelf.written)
    }

    /// Has the pictures that a [light pack](Self::light_pack) lacks looked for in the ruleset that it was made from.
    pub fn with_pictures_of(self, original: Option<Home>) -> Self {
        Self { original: original.map(|home| Arc::new((home, OnceLock::new()))), ..self }
    }

    pub(super) fn has_picture(&self, name: &str) -> bool {
        is_picture_name(name) && self.layers().any(|layer| layer.bundle.has(name))
    }

    /// A picture in the ruleset's own folder or pack, or else in its base's. Those that it uses are `spec.looks.pictures`.
    pub fn picture(&self, name: &str) -> Result<Picture, Diagnostic> {
        self.picture_file(name).and_then(|(name, bytes)| Picture::read(&name, &bytes))
    }

    fn picture_file(&self, name: &str) -> Result<Contents<'_>, Diagnostic> {
        let holder = self.layers().rev().find(|layer| is_picture_name(name) && layer.bundle.has(name));
        let found = holder.map_or(Ok(None), |layer| layer.bundle.bytes(name, limits::PICTURE_BYTES))?;
        let found =
            found.ok_or_else(|| Diagnostic::error(format!("there is no picture {name}")).because(Cause::File))?;
        let original = self.original.as_deref().filter(|_| found.1.is_empty());
        let original = original.and_then(|(home, files)| files.get_or_init(|| Self::open(home.clone()).ok()).as_ref());
        original.map_or(Ok(found), |files| files.picture_file(name))
    }

    /// The text of a pack, which loads like any ruleset and needs no other file. It holds these pictures.
    pub fn pack(&self, pictures: &IndexSet<String>) -> Result<String, Diagnostic> {
        let (mut room, mut enclosed) = (limits::PACK_BYTES, Vec::new());
        for name in pictures {
            let (shown, bytes) = self.picture_file(name)?;
            if !bytes.is_empty() {
                Picture::read(&shown, &bytes)?;
            }
            room = room.checked_sub(bytes.len()).ok_or_else(pack::too_large)?;
            enclosed.push((name.clone(), Enclosure::Bytes(bytes.into())));
        }
        self.pack_with(enclosed)
    }

    /// A pack to keep beside records. Its pictures are empty, so that it is small and its faces still have room for them.
    pub fn light_pack(&self, pictures: &IndexSet<String>) -> Result<String, Diagnostic> {
        self.pack_with(pictures.iter().map(|name| (name.clone(), Enclosure::Text(String::new()))).collect())
    }

    fn pack_with(&self, pictures: Vec<(String, Enclosure)>) -> Result<String, Diagnostic> {
        let mut layers: Vec<_> = self.layers().map(|layer| (&layer.bundle, IndexMap::new())).collect();
        for (holder, sheet) in self.shelf.all().flatten() {
            let enclosure = match sheets::is_workbook(&sheet.bytes) {
                true => Enclosure::Bytes(sheet.bytes.to_vec()),
                false => Enclosure::Text(Source::decode("", &sheet.bytes).text.clone()),
            };
            layers[*holder].1.insert(sheet.file.replace('\\', "/"), enclosure);
        }
        layers[self.bases.len()].1.extend(pictures);
        pack::write(&layers)
    }

    /// Names the rules as written: the same for any comments, layout, help, titles and drawing. It covers any other
    /// sheet that the settings have named, since they do not tell what that holds.
    pub fn fingerprint(&self) -> String {
        self.fingerprint_of(self.shelf.all(), Pictures::AreLooks)
    }

    pub fn fingerprint_as_written(&self) -> String {
        self.fingerprint_of(std::iter::once(&self.shelf.written).chain(&self.shelf.optional), Pictures::AreLooks)
    }

    fn fingerprint_of<'a>(&self, choices: impl Iterator<Item = &'a Sheets>, pictures: Pictures) -> String {
        let each = choices.map(|sheets| {
            let rules = fingerprint::of(self.merged_with(sheets), &self.scripts(), pictures);
            sheets.iter().fold(rules, |all, (_, sheet)| fingerprint::joined(&all, &sheet.tally()))
        });
        each.reduce(|all, more| fingerprint::joined(&all, &more)).unwrap_or_default()
    }

    pub fn first_fingerprint(&self) -> String {
        // No release that wrote the first form could read a sheet.
        match self.shelf.all().flatten().next() {
            None => released::first_fingerprint(self.merged(), &self.scripts()),
            Some(_) => self.fingerprint(),
        }
    }

    /// Whether a stored fingerprint names these rules, whichever version of rulebox wrote it.
    pub fn has_fingerprint(&self, stored: &str) -> bool {
        let stored = stored.to_ascii_lowercase();
        let is_own = |files: &Self| {
            stored == files.fingerprint()
                || stored == files.fingerprint_of(files.shelf.all(), Pictures::AreRules)
                || stored == files.first_fingerprint()
        };
        let is_unchanged = self.shelf.set.is_none();
        matches!(&self.top.home, Home::BuiltIn(name) if is_unchanged && released::had_fingerprint(name, &stored))
            || is_own(self)
            || is_unchanged && self.on_earlier_bases().any(|files| is_own(&files))
    }

    /// This variant on each earlier spelling of the built-in game at its root.
    fn on_earlier_bases(&self) -> impl Iterator<Item = Self> {
        let root = self.bases.first().filter(|root| matches!(root.home, Home::BuiltIn(_)));
        let earlier = root.into_iter().flat_map(|root| root.home.list("earlier").into_iter().map(move |it| (root, it)));
        earlier.filter_map(|(root, file)| {
            let mut layers: Vec<Layer> = self.layers().cloned().collect();
            layers[0].tree = layer::parse(&root.home.read(&file).ok()??).ok()?;
            Self::from_layers(layers).ok()
        })
    }

    fn scripts(&self) -> Vec<&str> {
        let parts = self.layers().flat_map(|layer| layer.bundle.parts());
        parts.filter(|(part, _)| *part == Part::Script).map(|(_, script)| script.text.as_str()).collect()
    }

    /// Where the cause of a fault lies in another place of the YAML, says so: a variant took a name away,
    /// a `no` was read as `false`, or a cell has made words of a column of numbers.
    pub fn blame_removals(&self, mut error: Error) -> Error {
        let plain = |name: &str| identifier(&name.to_lowercase());
        let merged = self.merged();
        for (at, fault) in error.faults.iter_mut().enumerate() {
            let sections = self.layers().skip(1).flat_map(|layer| layer.tree.entries());
            let removed = sections.flat_map(|(_, section)| section.node.entries()).filter(|(_, it)| it.node.is_null());
            let unknown = fault.unknown.as_deref().map(plain);
            if let Some((_, entry)) = removed.filter(|(name, _)| Some(plain(name)) == unknown).last() {
                let place = entry.key.place();
                fault.help = Some(format!("{place} removes it: keep it, or change this too in the variant"));
            }
            let line = fault.place.as_ref().and_then(|place| place.source.text.lines().nth(place.line() - 1));
            fault.notes.extend(line.and_then(|line| word_read_as_flag(&merged, line)));
            let sheets = self.shelf.set.as_ref().unwrap_or(&self.shelf.written);
            let script =
                fault.place.as_ref().map(|it| it.source.text.as_str()).filter(|it| self.scripts().contains(it));
            let script = script.filter(|_| at == 0 && ![Cause::Syntax, Cause::UnknownName].contains(&fault.cause));
            fault.notes.extend(script.and_then(|script| sheets.iter().find_map(|(_, it)| it.odd_cell_behind(script))));
        }
        error
    }
}

/// Explains an attribute that a line of a script takes for the word `no`, though it holds `false`.
fn word_read_as_flag(tree: &Node, line: &str) -> Option<String> {
    let given = || tree.section("kinds").flat_map(|(_, kind)| kind.node.entries());
    let (name, entry) = given().find(|(name, entry)| {
        matches!(&entry.node.value, Yaml::Text(word) if entry.node.flag().is_some() && line.contains(&format!("\"{word}\"")))
            && line.contains(&format!(".{}", identifier(name)))
    })?;
    let is_declared = tree.get("attributes").is_some_and(|all| all.get(name).is_some());
    (!is_declared && given().all(|(other, entry)| other != name || entry.node.flag().is_some())).then(|| {
        let (word, flag) = (&entry.node, entry.node.flag() == Some(true));
        format!(
            "in the YAML `{word}` means `{flag}`, even in quotes; to keep words, add `attributes: {{ {name}: word }}`"
        )
    })
}

/// Where the base of the last of `layers` lies.
fn base_of(layers: &[Layer], values: usize) -> Result<Option<Home>, Diagnostic> {
    let Some(node) = layers.last().and_then(|layer| layer.tree.get("extends")) else { return Ok(None) };
    let variants: Vec<&Home> = layers.iter().map(|layer| &layer.home).collect();
    let base = Home::find_base(&built_in_names(), &node.to_string(), &variants);
    let base = base.map_err(|fault| fault.at(node.origin.place()))?;
    if let Some(start) = variants.iter().position(|variant| variant.is(&base)) {
        let names: Vec<_> = layers[start..].iter().chain([&layers[start]]).map(|layer| layer.name.as_str()).collect();
        let help = "one of them must be a whole game, with no `extends`";
        return Err(node.error(format!("these rulesets go in a circle: {}", names.join(" extends "))).help(help));
    }
    if layers.len() > limits::EXTENDS_DEPTH {
        return Err(node
            .error(format!("`extends` goes deeper than the limit of {}", limits::EXTENDS_DEPTH))
            .because(Cause::Limit));
    }
    if values > limits::YAML_VALUES {
        return Err(node
            .error(format!("together these files are past the limit of {} values", limits::YAML_VALUES))
            .because(Cause::Limit));
    }
    Ok(Some(base))
}
