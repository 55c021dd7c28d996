//! Finds a ruleset's files, and those of every ruleset that it extends.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rust_embed::Embed;

use super::format::FORMAT;
use super::pack;
use super::yaml::Node;
use crate::diagnostic::{Diagnostic, Error, Source, limits, prose};

#[derive(Embed)]
#[folder = "rulesets"]
struct BuiltIn;

/// The names of the built-in rulesets, in order.
pub fn built_in_names() -> Vec<String> {
    let mut names: Vec<_> = BuiltIn::iter().filter_map(|path| Some(path.strip_suffix("/game.yaml")?.into())).collect();
    names.sort();
    names
}

/// Where a ruleset lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Home {
    BuiltIn(String),
    /// The path of its YAML file.
    File(PathBuf),
    /// The path of the pack that holds it.
    Pack(PathBuf),
}

impl Home {
    /// Looks for `game` among the built-ins and then, as a path, from `folder`. A bare name that is both
    /// means the built-in, so that a record means the same in every folder.
    pub fn find(game: &str, folder: &Path) -> Result<Self, Diagnostic> {
        let names = built_in_names();
        let name = game.trim().to_lowercase().replace([' ', '_'], "-");
        if names.contains(&name) {
            return Ok(Self::BuiltIn(name));
        }
        let written = [game.trim().to_owned(), game.trim().replace('\\', "/")];
        let candidates = written.iter().filter(|path| !path.is_empty()).flat_map(|path| {
            let (path, with) = (folder.join(path), |ending: &str| folder.join(format!("{path}.{ending}")));
            [path.join("game.yaml"), path.join("game.yml"), path, with("yaml"), with("yml")]
        });
        if let Some(path) = candidates.into_iter().find(|path| path.is_file()) {
            return Ok(Self::File(path));
        }
        if !game.is_empty() && folder.join(game).is_dir() {
            let names = folder.join(game).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
            let is_yaml = |name: &String| [".yaml", ".yml"].iter().any(|it| name.to_lowercase().contains(it));
            let help = match names.map(|name| name.to_string_lossy().into_owned()).filter(is_yaml).min() {
                Some(name) => format!("it holds {name}: rename that, or give its own path"),
                None => "name the ruleset's YAML file, or start one with `rulebox new`".into(),
            };
            return Err(Diagnostic::error(format!("the folder {game} holds no game.yaml")).help(help));
        }
        let help = match prose::nearest(&name, &names) {
            Some(name) => format!("did you mean `{name}`?"),
            None => "`rulebox list` shows the built-in games; give any other by the path of its folder or file".into(),
        };
        Err(Diagnostic::error(format!("there is no game `{game}`")).help(help))
    }

    /// A file beside the ruleset's YAML, if it is there.
    pub fn read(&self, file: &str) -> Result<Option<Arc<Source>>, Diagnostic> {
        match self {
            Self::BuiltIn(name) => {
                let path = format!("{name}/{file}");
                Ok(BuiltIn::get(&path).map(|embedded| Source::decode(&path, &embedded.data)))
            }
            Self::File(yaml) => {
                let path = yaml.with_file_name(file);
                path.is_file().then(|| Source::read(&path, limits::RULES_BYTES)).transpose()
            }
            Self::Pack(_) => Ok(None),
        }
    }

    /// The files in a folder beside the ruleset's YAML (`""` for its own), as [`Self::read`] takes them.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let within = |name: &str| if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
        let mut files: Vec<String> = match self {
            Self::BuiltIn(name) => {
                let prefix = format!("{name}/{}", within(""));
                let names = BuiltIn::iter().filter_map(|path| Some(path.strip_prefix(&prefix)?.to_owned()));
                names.filter(|name| !name.contains('/')).map(|name| within(&name)).collect()
            }
            Self::File(yaml) => {
                let entries = Path::new(".").join(yaml.with_file_name(folder)).read_dir().into_iter().flatten();
                let files = entries.flatten().filter(|entry| entry.path().is_file());
                files.map(|entry| within(&entry.file_name().to_string_lossy())).collect()
            }
            Self::Pack(_) => Vec::new(),
        };
        files.sort();
        files
    }

    /// The stem of a ruleset that is a file of its own, and not a folder's `game.yaml`.
    pub fn stem(&self) -> Option<String> {
        let (Self::File(path) | Self::Pack(path)) = self else { return None };
        path.file_stem().map(|stem| stem.to_string_lossy().into_owned()).filter(|stem| stem != "game")
    }

    fn name(&self) -> String {
        match self {
            Self::BuiltIn(name) => name.clone(),
            Self::File(path) | Self::Pack(path) => self.stem().unwrap_or_else(|| {
                let path = path.canonicalize().unwrap_or_else(|_| path.clone());
                path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
            }),
        }
    }

    fn identity(&self) -> Self {
        match self {
            Self::File(path) => Self::File(path.canonicalize().unwrap_or_else(|_| path.clone())),
            _ => self.clone(),
        }
    }
}

/// The files of one ruleset in a chain of variants.
#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub home: Home,
    pub yaml: Arc<Source>,
    pub tree: Node,
    pub script: Option<Arc<Source>>,
    pub readme: Option<Arc<Source>>,
}

/// A ruleset as written, before options: its base first and itself last.
#[derive(Clone, Debug)]
pub struct Files {
    bases: Vec<Layer>,
    top: Layer,
}

impl Files {
    pub fn open(home: Home) -> Result<Self, Diagnostic> {
        let mut layers: Vec<Layer> = Vec::new();
        let mut next = Some(home);
        let mut values = 0;
        while let Some(home) = next.take() {
            let yaml = match &home {
                Home::File(path) | Home::Pack(path) => Source::read(path, 4 * limits::RULES_BYTES)?,
                Home::BuiltIn(name) => {
                    home.read("game.yaml")?.ok_or_else(|| Diagnostic::error(format!("no {name}")))?
                }
            };
            let tree = parse(&yaml)?;
            if let (Some(_), Home::File(path) | Home::Pack(path)) = (tree.get("pack"), &home) {
                layers.extend(pack::read(path, &tree)?.into_iter().rev());
                break;
            }
            if yaml.text.len() > limits::RULES_BYTES {
                let limit = limits::RULES_BYTES >> 20;
                return Err(Diagnostic::error(format!("{} is larger than the limit of {limit} MB", yaml.name)));
            }
            values += tree.size();
            layers.push(Layer::gather(home, yaml, tree)?);
            next = base_of(&layers, values)?;
        }
        Self::from_layers(layers.into_iter().rev().collect())
    }

    fn from_layers(mut bases: Vec<Layer>) -> Result<Self, Diagnostic> {
        let top = bases.pop().ok_or_else(|| Diagnostic::error("this pack holds no ruleset"))?;
        Ok(Self { bases, top })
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

    /// Where a fault names something that a variant took away, says so: the line at fault is the base's.
    pub fn blame_removals(&self, mut error: Error) -> Error {
        let sections = self.layers().skip(1).flat_map(|layer| layer.tree.entries());
        let removed = sections.flat_map(|(_, section)| section.node.entries()).filter(|(_, it)| it.node.is_null());
        for (name, entry) in removed {
            let missing = |message: &str| message.contains(" no ") || message.contains("not known");
            let named = format!("`{name}`");
            for fault in error.faults.iter_mut().filter(|it| it.message.contains(&named) && missing(&it.message)) {
                fault.help =
                    Some(format!("{} removes it: keep it, or change this too in the variant", entry.key.place()));
            }
        }
        error
    }

    /// Every layer's YAML, merged.
    pub fn merged(&self) -> Node {
        let mut layers = self.layers();
        let mut tree = layers.next().unwrap_or(&self.top).tree.clone();
        layers.for_each(|layer| tree.merge(&layer.tree));
        tree
    }
}

impl Layer {
    fn gather(home: Home, yaml: Arc<Source>, tree: Node) -> Result<Self, Diagnostic> {
        let stem = home.stem();
        let script = match tree.get("script") {
            None => home.read(&format!("{}.rhai", stem.as_deref().unwrap_or("rules")))?,
            Some(node) => {
                let file = node.to_string();
                // Messages quote a script's lines, so a stranger's ruleset may not name just any file.
                let found = if file.ends_with(".rhai") { home.read(&file)? } else { None };
                let scripts = || home.list("").into_iter().filter(|name| name.ends_with(".rhai"));
                let missing = || node.error(format!("there is no script `{file}`"));
                Some(found.ok_or_else(|| missing().help("name a `.rhai` file").suggest(&file, scripts()))?)
            }
        };
        let readme = home.read(&format!("{}.md", stem.as_deref().unwrap_or("README")))?;
        Ok(Self { name: crate::diagnostic::printable(&home.name()).into_owned(), home, yaml, tree, script, readme })
    }
}

/// Reads one layer's YAML, refusing a format that this version cannot know.
pub(super) fn parse(yaml: &Arc<Source>) -> Result<Node, Diagnostic> {
    let tree = Node::parse(yaml)?;
    if !tree.is_map() {
        let help = "a ruleset is a list of `key: value` lines; `rulebox new` writes one to start from";
        return Err(Diagnostic::error("this is not a ruleset").at(yaml.token(1, 1)).help(help));
    }
    match tree.get("format").or(tree.get("pack")) {
        Some(node) if node.number().is_some_and(|format| format > FORMAT) => Err(node
            .error(format!("this ruleset is of format {node}, and this version of rulebox reads format {FORMAT}"))
            .help("install a newer rulebox")),
        Some(node) if node.number() != Some(FORMAT) => {
            Err(node.error(format!("there is no format `{node}`")).help(format!("write `format: {FORMAT}`")))
        }
        _ => Ok(tree),
    }
}

/// Where the base of the last of `layers` lies.
fn base_of(layers: &[Layer], values: usize) -> Result<Option<Home>, Diagnostic> {
    let Some((layer, node)) = layers.last().and_then(|layer| Some((layer, layer.tree.get("extends")?))) else {
        return Ok(None);
    };
    let folder = match &layer.home {
        Home::File(path) => path.parent().unwrap_or(Path::new("")),
        _ => Path::new(""),
    };
    let base = Home::find(&node.to_string(), folder).map_err(|fault| fault.at(node.origin.place()))?;
    if let Some(start) = layers.iter().position(|layer| layer.home.identity() == base.identity()) {
        let names: Vec<_> = layers[start..].iter().chain([&layers[start]]).map(|layer| layer.name.as_str()).collect();
        let help = "one of them must be a whole game, with no `extends`";
        return Err(node.error(format!("these rulesets go in a circle: {}", names.join(" extends "))).help(help));
    }
    if layers.len() > limits::EXTENDS_DEPTH {
        return Err(node.error(format!("`extends` goes deeper than the limit of {}", limits::EXTENDS_DEPTH)));
    }
    if values > limits::YAML_VALUES {
        return Err(node.error(format!("together these files are past the limit of {} values", limits::YAML_VALUES)));
    }
    Ok(Some(base))
}
