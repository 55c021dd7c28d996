//! One ruleset in a chain of variants, and telling a ruleset from any other file.

use std::path::Path;
use std::sync::Arc;

use super::bundle::{Bundle, Part};
use super::format::{FORMAT, GAME};
use super::home::{Home, real};
use super::yaml::Node;
use crate::diagnostic::{Cause, Diagnostic, Severity, Source, limits, printable};

#[derive(Clone, Debug)]
pub struct Layer {
    pub name: String,
    pub home: Home,
    pub yaml: Arc<Source>,
    pub tree: Node,
    pub script: Option<Arc<Source>>,
    pub readme: Option<Arc<Source>>,
    pub(super) bundle: Bundle,
    /// Says why a file that the rules can do without was not read.
    pub(super) left_out: Option<Diagnostic>,
}

impl Layer {
    /// Reads the files that go with a ruleset's YAML.
    pub(super) fn gather(bundle: Bundle, yaml: Arc<Source>, tree: Node) -> Result<Self, Diagnostic> {
        let mut bundle = bundle.with_yaml(&yaml);
        let home = bundle.home.clone();
        let is_packed = matches!(home, Home::Pack(_));
        let file = |part: Part, ending| match home.stem().filter(|_| !is_packed) {
            Some(stem) => format!("{stem}.{ending}"),
            None => part.file().into(),
        };
        let script = match tree.get("script").filter(|_| !is_packed) {
            None => bundle.take(Part::Script, &file(Part::Script, "rhai"))?,
            Some(node) => {
                let file = node.to_string();
                let found = if file.ends_with(".rhai") { bundle.take(Part::Script, &file)? } else { None };
                let scripts = || home.list("").into_iter().filter(|name| name.ends_with(".rhai"));
                let missing = || node.error(format!("there is no script `{file}`")).because(Cause::File);
                Some(found.ok_or_else(|| missing().help("name a `.rhai` file").suggest(&file, scripts()))?)
            }
        };
        let (readme, left_out) = match bundle.take(Part::Readme, &file(Part::Readme, "md")) {
            Err(fault) if fault.cause == Cause::Forbidden => {
                (None, Some(Diagnostic { severity: Severity::Warning, ..fault }))
            }
            readme => (readme?, None),
        };
        Ok(Self { name: printable(&bundle.name).into_owned(), home, yaml, tree, script, readme, bundle, left_out })
    }
}

/// The YAML of a ruleset or a pack. A stranger's record or ruleset may name any file, so one that is neither
/// is refused without a word of what it holds.
pub(super) fn read_yaml(path: &Path) -> Result<(Arc<Source>, Node), Diagnostic> {
    let yaml = Source::read(path, limits::PACK_BYTES).map_err(|fault| match fault.cause {
        Cause::Limit => {
            fault.note(format!("that is for a pack; any other ruleset's file has {} MB", limits::RULES_BYTES >> 20))
        }
        _ => fault,
    })?;
    let too_large = || {
        Diagnostic::past_limit(format!("{} is larger than the limit of {} MB", yaml.name, limits::RULES_BYTES >> 20))
    };
    // What can be no pack is refused before the long work of parsing it.
    if yaml.text.len() > 4 * limits::RULES_BYTES && !yaml.text.lines().take(100).any(|line| line.starts_with("pack:")) {
        return Err(too_large());
    }
    let is_named_so = real(path).file_name().is_some_and(|name| name == "game.yaml" || name == "game.yml");
    let is_key = |name: &str| GAME.iter().any(|key| key.name == name);
    let tree = match parse(&yaml) {
        parsed if is_named_so || has_a_rulesets_line(&yaml.text) => parsed?,
        Ok(tree) if tree.entries().all(|(name, _)| is_key(name)) => tree,
        _ => {
            let fault = Diagnostic::error(format!("{} is not a ruleset", yaml.name)).because(Cause::File);
            return Err(fault.help("a ruleset has `seats:` and `actions:`, or `extends:`; `rulebox new` writes one"));
        }
    };
    if tree.get("pack").is_none() && yaml.text.len() > limits::RULES_BYTES {
        return Err(too_large());
    }
    Ok((yaml, tree))
}

/// Whether a text, which need not be valid YAML, has at its top level a key that marks a ruleset or a pack.
fn has_a_rulesets_line(text: &str) -> bool {
    let lines = || text.lines().filter(|line| line.contains(':') && !line.trim_start().starts_with('#'));
    let indent = |line: &str| line.len() - line.trim_start().len();
    let top = lines().map(indent).min();
    let keys = lines().filter(|line| Some(indent(line)) == top).filter_map(|line| line.split(':').next());
    let mut keys = keys.map(|key| key.trim_matches([' ', '\t', '{', '"', '\'']).to_lowercase());
    keys.any(|key| ["seats", "actions", "extends", "kinds", "zones", "pack"].contains(&key.as_str()))
}

/// Reads one layer's YAML, refusing a format that this version cannot know.
pub(super) fn parse(yaml: &Arc<Source>) -> Result<Node, Diagnostic> {
    let tree = Node::parse(yaml)?;
    if !tree.is_map() {
        let help = "a ruleset is a list of `key: value` lines; `rulebox new` writes one to start from";
        return Err(Diagnostic::error("this is not a ruleset").because(Cause::Syntax).at(yaml.token(1, 1)).help(help));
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
