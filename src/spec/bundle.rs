//! The files of one ruleset, wherever it lies. Nothing else opens a file on a ruleset's word.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::home::{BUILT_IN, Home, real};
use crate::diagnostic::{Cause, Diagnostic, Source, limits};

/// What a file is to its ruleset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Yaml,
    Script,
    Readme,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Yaml, Self::Script, Self::Readme];

    /// Its key in a pack.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Yaml => "yaml",
            Self::Script => "script",
            Self::Readme => "readme",
        }
    }

    /// Its usual name in a folder.
    pub const fn file(self) -> &'static str {
        match self {
            Self::Yaml => "game.yaml",
            Self::Script => "rules.rhai",
            Self::Readme => "README.md",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Bundle {
    pub home: Home,
    pub name: String,
    /// What a pack holds for this ruleset, by file name.
    packed: IndexMap<String, Arc<[u8]>>,
    /// The files that the rules were read from.
    parts: IndexMap<Part, Arc<Source>>,
}

/// A file's name for messages, and what it holds.
pub(super) type Contents<'a> = (String, Cow<'a, [u8]>);

impl Bundle {
    pub fn at(home: Home) -> Self {
        Self { name: home.name(), home, packed: IndexMap::new(), parts: IndexMap::new() }
    }

    pub fn packed(pack: &Path, name: String, packed: IndexMap<String, Arc<[u8]>>) -> Self {
        Self { home: Home::Pack(pack.into()), name, packed, parts: IndexMap::new() }
    }

    /// Reads a part of the rules from its file, if that is there.
    pub fn take(&mut self, part: Part, file: &str) -> Result<Option<Arc<Source>>, Diagnostic> {
        let source = self.text(file)?;
        self.parts.extend(source.clone().map(|source| (part, source)));
        Ok(source)
    }

    /// Keeps the YAML that the ruleset was found by.
    pub fn with_yaml(mut self, yaml: &Arc<Source>) -> Self {
        self.parts.insert(Part::Yaml, yaml.clone());
        self
    }

    pub fn parts(&self) -> impl Iterator<Item = (Part, &Source)> {
        self.parts.iter().map(|(part, source)| (*part, &**source))
    }

    fn text(&self, file: &str) -> Result<Option<Arc<Source>>, Diagnostic> {
        Ok(self.bytes(file, limits::RULES_BYTES)?.map(|(name, bytes)| Source::decode(&name, &bytes)))
    }

    /// Whether [`Self::bytes`] would find a file.
    pub fn has(&self, file: &str) -> bool {
        match &self.home {
            Home::BuiltIn(_) => BUILT_IN.get_file(format!("{}/{file}", self.name)).is_some(),
            Home::Pack(_) => self.packed.contains_key(file),
            Home::File(yaml) => yaml.with_file_name(file).is_file(),
        }
    }

    pub fn bytes(&self, file: &str, limit: usize) -> Result<Option<Contents<'_>>, Diagnostic> {
        let within = format!("{}/{file}", self.name);
        match &self.home {
            Home::BuiltIn(_) => Ok(BUILT_IN.get_file(&within).map(|file| (within, file.contents().into()))),
            Home::Pack(path) => {
                Ok(self.packed.get(file).map(|bytes| (format!("{} ({within})", path.display()), Cow::from(&**bytes))))
            }
            Home::File(yaml) => {
                let path = yaml.with_file_name(file);
                if !path.is_file() {
                    return Ok(None);
                }
                check_reach(yaml, &path)?;
                Ok(Some((path.display().to_string(), Source::bytes(&path, limit)?.into())))
            }
        }
    }
}

/// Messages quote a ruleset's files and packs carry them, so a stranger's ruleset may not lead to just any
/// file. Only a script, which rulesets may share, can lie outside the folder.
fn check_reach(yaml: &Path, path: &Path) -> Result<(), Diagnostic> {
    let target = real(path);
    let is_script = |path: &Path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rhai"));
    let is_inside = |yaml: &Path| target.starts_with(real(yaml.parent().unwrap_or(Path::new(""))));
    let (fault, help) = match is_script(path) {
        true if !is_script(&target) => ("is a link to a file that is no script", "link it to a `.rhai` file"),
        false if !is_inside(yaml) && !is_inside(&real(yaml)) => {
            ("leads outside the ruleset's folder, so it is not read", "put a copy of the file in its place")
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(format!("{} {fault}", path.display())).because(Cause::Forbidden).help(help))
}

impl Home {
    /// A file beside the ruleset's YAML that is no part of the rules, such as a scenario, if it is there.
    pub fn read(&self, file: &str) -> Result<Option<Arc<Source>>, Diagnostic> {
        Bundle::at(self.clone()).text(file)
    }

    /// The files in a folder beside the ruleset's YAML (`""` for its own), as [`Self::read`] takes them.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let within = |name: &str| if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
        let mut files: Vec<String> = match self {
            Self::BuiltIn(name) => {
                let files = BUILT_IN.get_dir(Path::new(name).join(folder)).into_iter().flat_map(|it| it.files());
                files.filter_map(|file| Some(within(file.path().file_name()?.to_str()?))).collect()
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
}
