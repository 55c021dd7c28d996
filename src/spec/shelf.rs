//! The sheets of a ruleset: finding their files, and laying their kinds under the YAML's.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::layer::Layer;
use super::sheets::{self, Sheet};
use super::yaml::{Entry, Node, Yaml};
use super::{Files, Home, Settings, Spec, identifier, options, reader};
use crate::diagnostic::{Cause, Diagnostic, Error, Source, limits};

/// The sheets of one game, each with the place among the layers of the ruleset that holds its file.
pub(super) type Sheets = Vec<(usize, Arc<Sheet>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct Shelf {
    /// As the YAML has them, before any option.
    pub written: Sheets,
    /// As each value of an option that changes them has them.
    pub optional: Vec<Sheets>,
    /// As the settings of the game in hand have them, if that is in yet another way.
    pub set: Option<Sheets>,
    /// Files outside the ruleset's folder that the user has named on the command line.
    pub lent: Vec<PathBuf>,
}

impl Shelf {
    pub fn all(&self) -> impl Iterator<Item = &Sheets> {
        std::iter::once(&self.written).chain(&self.optional).chain(&self.set)
    }
}

fn is_path_of_sheets(name: &str) -> bool {
    name.split('.').next().is_some_and(|section| section.eq_ignore_ascii_case("sheets"))
}

/// Makes a map of keys of each sheet that is given as its file alone, so that a patch to one key keeps the others.
fn spell_out(tree: &mut Node) {
    tree.values_under("sheets").for_each(|sheet| *sheet = sheets::keys_of(sheet));
    tree.values_under("options").flat_map(|option| option.values_under("values")).for_each(spell_out);
}

/// `kinds: [a, b]` as a map.
fn as_map(kinds: &Node) -> Node {
    let entry = |name: &Node| Entry { key: name.origin.clone(), node: name.with(Yaml::Map(IndexMap::new())) };
    match kinds.is_list() {
        true => kinds.with(Yaml::Map(kinds.items().iter().map(|it| (it.to_string(), entry(it))).collect())),
        false => kinds.clone(),
    }
}

impl Files {
    /// Reads the sheets that the YAML names, under any option.
    pub(super) fn stocked(mut self) -> Result<Self, Diagnostic> {
        let tree = self.merged_with(&Sheets::new());
        self.shelf.written = self.read_sheets(&tree)?;
        let patches = tree.section("options").flat_map(|(_, option)| option.node.section("values"));
        for (count, sheets) in patches.filter_map(|(_, patch)| patch.node.get("sheets")).enumerate() {
            if count == limits::SHEETS {
                let message = format!("more options change the sheets than the limit of {}", limits::SHEETS);
                return Err(sheets.error(message).because(Cause::Limit));
            }
            let mut tree = tree.clone();
            tree.merge(&sheets.under("sheets"));
            self.shelf.optional.push(self.read_sheets(&tree)?);
        }
        Ok(self)
    }

    /// Lets the settings name a sheet's file from the working folder too. Only what the user has typed may: a record's
    /// settings are a stranger's.
    pub fn lending(mut self, settings: &Settings) -> Self {
        let paths =
            settings.set.iter().filter(|(name, _)| is_path_of_sheets(name)).map(|(_, file)| PathBuf::from(file));
        self.shelf.lent.extend(paths.filter(|path| path.is_file()));
        self
    }

    /// The sheets as the settings have them.
    pub(super) fn sheets_for(&self, settings: &Settings) -> Result<Sheets, Error> {
        let set: Vec<_> =
            settings.set.iter().filter(|(name, _)| is_path_of_sheets(name) || !name.contains('.')).collect();
        if self.shelf.optional.is_empty() && !set.iter().any(|(name, _)| is_path_of_sheets(name)) {
            return Ok(self.shelf.written.clone());
        }
        let settings = Settings { players: None, set: set.into_iter().cloned().collect() };
        let tree = options::resolve(self.merged_with(&Sheets::new()), &settings)?.tree;
        let wanted = || {
            tree.section("sheets").filter(|(_, it)| !it.node.is_null()).map(|(name, it)| format!("{name}: {}", it.node))
        };
        let is_it = |sheets: &&Sheets| sheets.iter().map(|(_, it)| format!("{}: {}", it.name, it.keys)).eq(wanted());
        self.shelf.all().find(is_it).map_or_else(|| Ok(self.read_sheets(&tree)?), |sheets| Ok(sheets.clone()))
    }

    /// Notes the sheets that a game uses, so that its fingerprint and its pack cover them.
    pub fn using(mut self, spec: &Spec) -> Self {
        let is_it = |sheets: &Sheets| {
            sheets.iter().map(|it| Arc::as_ptr(&it.1)).eq(spec.sheets.iter().map(|it| Arc::as_ptr(&it.1)))
        };
        self.shelf.set = None;
        self.shelf.set = Some(spec.sheets.clone()).filter(|_| !self.shelf.all().any(is_it));
        self
    }

    /// Whether the settings have named a sheet that the ruleset's own files do not.
    pub fn has_other_sheets(&self) -> bool {
        self.shelf.set.is_some()
    }

    /// Where its sheets may lie on disk, so that no report is written over one.
    pub fn sheet_paths(&self) -> Vec<PathBuf> {
        let layers: Vec<&Layer> = self.layers().collect();
        let path = |(holder, sheet): &(usize, Arc<Sheet>)| match &layers[*holder].home {
            Home::File(yaml) => Some(yaml.with_file_name(&sheet.file)),
            Home::BuiltIn(_) | Home::Pack(_) => None,
        };
        self.shelf.all().flatten().filter_map(path).chain(self.shelf.lent.clone()).collect()
    }

    fn read_sheets(&self, tree: &Node) -> Result<Sheets, Diagnostic> {
        let Some(section) = tree.get("sheets").filter(|it| it.is_map()) else { return Ok(Sheets::new()) };
        reader::check_count(section, "sheets", limits::SHEETS)?;
        let seats = tree.get("seats").map(as_map);
        let families = tree.section("kinds").filter(|(_, kind)| kind.node.get("each").is_some());
        let names = seats.iter().flat_map(Node::entries).chain(families).chain(section.entries());
        let mut taken: HashSet<String> = names.map(|(name, _)| identifier(&name.to_lowercase())).collect();
        let read = |(name, entry): (&str, &Entry)| {
            reader::check_name(name, &entry.key)?;
            let keys = &sheets::keys_of(&entry.node);
            Sheet::check_keys(name, keys)?;
            let no_file = || entry.key.error(format!("the sheet `{name}` names no file")).help("add `file: cards.csv`");
            let file = keys.get("file").ok_or_else(no_file)?;
            let placed = |fault: Diagnostic| if fault.place.is_none() { fault.at(file.origin.place()) } else { fault };
            let (holder, shown, bytes) = self.sheet_file(file).map_err(placed)?;
            Ok((holder, Arc::new(Sheet::read(name, keys, (&shown, &bytes), &mut taken).map_err(placed)?)))
        };
        section.entries().filter(|(_, entry)| !entry.node.is_null()).map(read).collect()
    }

    /// Looks in the folder of the ruleset that names the file, then in those of its bases, and then among the files
    /// that are lent. `./FILE` means the lent one.
    fn sheet_file(&self, file: &Node) -> Result<(usize, String, Vec<u8>), Diagnostic> {
        let (name, layers) = (file.to_string(), self.layers().collect::<Vec<_>>());
        let (path, top) = (name.replace('\\', "/"), layers.len() - 1);
        let own = layers.iter().position(|layer| file.origin.is_in(&layer.yaml));
        let holder = layers[..=own.unwrap_or(top)].iter().rposition(|layer| layer.bundle.has(&path));
        let lent = self.shelf.lent.iter().find(|it| own.is_none() && **it == Path::new(&name));
        let read_lent = |path: &PathBuf| Ok((top, name.clone(), Source::bytes(path, limits::SHEET_BYTES)?));
        let Some(holder) = holder.filter(|_| lent.is_none() || !name.starts_with('.')) else {
            return lent.map_or_else(|| Err(no_sheet(&name, layers[own.unwrap_or(top)])), read_lent);
        };
        // A ruleset that is a lone file may lie among a user's private ones, and scripts may lie anywhere.
        let is_hidden =
            |part: Component<'_>| matches!(part, Component::Normal(it) if it.as_encoded_bytes().starts_with(b"."));
        let is_private = Path::new(&path).components().any(is_hidden) || path.to_lowercase().ends_with(".rhai");
        let found = match is_private && !matches!(layers[holder].home, Home::Pack(_)) {
            true => Err(Diagnostic::error(format!("{name} is hidden or a script, so it is not read as a sheet"))
                .because(Cause::Forbidden)),
            false => layers[holder].bundle.bytes(&path, limits::SHEET_BYTES),
        };
        match (found, lent) {
            (Err(fault), Some(path)) if fault.cause == Cause::Forbidden => read_lent(path),
            (found, _) => found?
                .map(|(shown, bytes)| (holder, shown, bytes.into()))
                .ok_or_else(|| no_sheet(&name, layers[holder])),
        }
    }

    /// Each layer's YAML, with the kinds of the sheets that it is the first to name laid under its own.
    pub(super) fn trees(&self, sheets: &Sheets) -> Vec<Node> {
        let mut trees: Vec<Node> = self.layers().map(|layer| layer.tree.clone()).collect();
        trees.iter_mut().for_each(spell_out);
        let first =
            |name: &str| trees.iter().position(|tree| tree.get("sheets").is_some_and(|all| all.get(name).is_some()));
        let firsts: Vec<usize> = sheets.iter().map(|(_, it)| first(&it.name).unwrap_or(trees.len() - 1)).collect();
        for (at, tree) in trees.iter_mut().enumerate().filter(|_| !sheets.is_empty()) {
            let own =
                sheets.iter().zip(&firsts).filter(|(_, first)| **first == at).map(|((_, it), _)| it.kinds.clone());
            let merged = own.chain(tree.get("kinds").map(as_map)).reduce(|mut all, more| {
                all.merge(&more);
                all
            });
            if let (Some(node), Yaml::Map(sections)) = (merged, &mut tree.value) {
                let key = sections.get("kinds").map_or(&node.origin, |it| &it.key).clone();
                sections.insert("kinds".into(), Entry { key, node });
            }
        }
        trees
    }

    pub(super) fn merged_with(&self, sheets: &Sheets) -> Node {
        let merged = self.trees(sheets).into_iter().reduce(|mut tree, patch| {
            tree.merge(&patch);
            tree
        });
        merged.unwrap_or_else(|| self.top().tree.clone())
    }
}

fn no_sheet(name: &str, layer: &Layer) -> Diagnostic {
    let is_sheet = |file: &String| [".csv", ".tsv", ".xlsx", ".ods"].iter().any(|it| file.to_lowercase().ends_with(it));
    let fault = Diagnostic::error(format!("there is no file {name} in the ruleset's folder")).because(Cause::File);
    fault.help("put the sheet beside the YAML").suggest(name, layer.home.list("").into_iter().filter(is_sheet))
}
