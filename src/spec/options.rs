//! Options and `--set`: from the rules as written to the rules of one game.

use indexmap::IndexMap;

use super::format::GAME;
use super::slips::Slips;
use super::yaml::{Entry, Node, Yaml, parse_flag};
use super::{arithmetic, reader, shape};
use crate::diagnostic::{Diagnostic, Error, Faults, Source, limits, prose};

/// What is chosen for one game: the number of players, and `NAME=VALUE` for options and YAML paths.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub players: Option<usize>,
    pub set: Vec<(String, String)>,
}

impl Settings {
    /// The name of the source in which a fault of a setting is shown.
    pub const SOURCE: &str = "--set";

    /// Splits `NAME=VALUE`.
    pub fn pair(text: &str) -> Result<(String, String), String> {
        match text.split_once('=') {
            Some((name, value)) if !name.trim().is_empty() => Ok((name.trim().into(), value.trim().into())),
            _ => Err(format!("`{text}` is not of the form NAME=VALUE")),
        }
    }
}

/// An option's value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Number(i64),
    Flag(bool),
    Word(String),
}

impl Choice {
    fn read(text: &str) -> Self {
        let number = text.parse().ok().filter(|&number| number != i64::MIN).map(Self::Number);
        number.or(parse_flag(text).map(Self::Flag)).unwrap_or_else(|| Self::Word(text.into()))
    }

    fn is_spelt(&self, text: &str) -> bool {
        *self == Self::read(text) || self.to_string().to_lowercase() == text.to_lowercase()
    }

    fn yaml(&self) -> Yaml {
        match self {
            Self::Number(number) => Yaml::Number(*number),
            Self::Flag(flag) => Yaml::Flag(*flag),
            Self::Word(word) => Yaml::Text(word.clone()),
        }
    }
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => flag.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub struct OptionSpec {
    pub name: String,
    pub help: String,
    pub default: Choice,
    pub chosen: Choice,
    /// Empty if any number between `min` and `max`, or any word, will do.
    pub values: Vec<Choice>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    aliases: Vec<(String, String)>,
}

impl OptionSpec {
    fn read(name: &str, entry: &Entry) -> Result<Self, Diagnostic> {
        let node = &entry.node;
        reader::check_name(name, &entry.key)?;
        let listed = if node.is_list() { Some(node) } else { node.get("values") };
        let spellings: Vec<String> = match listed {
            Some(values) if values.is_map() => values.entries().map(|(value, _)| value.into()).collect(),
            Some(values) => values.items().iter().filter_map(Node::text).collect(),
            None => Vec::new(),
        };
        let mut values: Vec<_> = spellings.iter().map(|text| Choice::read(text)).collect();
        if values.windows(2).any(|pair| std::mem::discriminant(&pair[0]) != std::mem::discriminant(&pair[1])) {
            values = spellings.iter().cloned().map(Choice::Word).collect();
        }
        let given = if node.text().is_some() { Some(node) } else { node.get("default") };
        let (min, max) = (node.get("min").and_then(Node::number), node.get("max").and_then(Node::number));
        let text = given.and_then(Node::text).or(spellings.first().cloned()).or(min.map(|min| min.to_string()));
        let no_default = || entry.key.error(format!("the option `{name}` has no value")).help("add `default: ...`");
        let text = text.ok_or_else(no_default)?;
        let default = Choice::read(&text);
        if let (Choice::Flag(flag), true) = (&default, values.iter().all(|value| matches!(value, Choice::Flag(_)))) {
            values = vec![Choice::Flag(*flag), Choice::Flag(!flag)];
        }
        let aliases = node.section("aliases").map(|(alias, entry)| (alias.into(), entry.node.to_string())).collect();
        let help = node.text_of("help").unwrap_or_default();
        let mut option = Self { name: name.into(), help, chosen: default.clone(), default, values, min, max, aliases };
        let help = "make the default one of the values allowed, or allow it too";
        option.choose(&text).map_err(|fault| fault.at(given.unwrap_or(node).origin.place()).help(help))?;
        option.default = option.chosen.clone();
        Ok(option)
    }

    /// "5, 7 or 9", "a number from 2 to 19"
    pub fn allowed(&self) -> String {
        let mut values = self.values.clone();
        values.sort_by_key(|value| if let Choice::Number(number) = value { *number } else { 0 });
        match (&self.default, self.min, self.max) {
            _ if !values.is_empty() => prose::either(values),
            (_, Some(min), Some(max)) => format!("a number from {min} to {max}"),
            (_, Some(min), None) => format!("a number from {min} up"),
            (_, None, Some(max)) => format!("a number up to {max}"),
            (Choice::Number(_), ..) => "a whole number".into(),
            _ => "a word".into(),
        }
    }

    pub(super) fn choose(&mut self, typed: &str) -> Result<(), Diagnostic> {
        let alias = self.aliases.iter().find(|(alias, _)| alias.to_lowercase() == typed.to_lowercase());
        let text = alias.map_or(typed, |(_, value)| value);
        let within = |number| self.min.is_none_or(|min| number >= min) && self.max.is_none_or(|max| number <= max);
        let chosen = match (&self.default, Choice::read(text)) {
            _ if !self.values.is_empty() => self.values.iter().find(|value| value.is_spelt(text)).cloned(),
            (Choice::Number(_), Choice::Number(number)) if within(number) => Some(Choice::Number(number)),
            (Choice::Word(_), _) if self.min.or(self.max).is_none() => Some(Choice::Word(text.into())),
            _ => None,
        };
        self.chosen = chosen.ok_or_else(|| {
            let fault = Diagnostic::error(format!("`{}` is {}, not `{typed}`", self.name, self.allowed()));
            match prose::nearest(typed, self.values.iter().map(Choice::to_string)) {
                Some(value) => fault.help(format!("did you mean `{value}`?")),
                None => fault,
            }
        })?;
        Ok(())
    }
}

/// The rules of one game.
pub(super) struct Resolved {
    pub tree: Node,
    pub options: Vec<OptionSpec>,
    /// The settings in their plain spelling, as a record keeps them.
    pub set: Vec<(String, String)>,
    pub slips: Slips,
}

/// Applies the chosen values' patches, then any YAML paths that were set.
pub(super) fn resolve(mut tree: Node, settings: &Settings) -> Result<Resolved, Error> {
    let mut faults = Faults::default();
    let mut options = Vec::new();
    if let (Some(node), Some(key)) = (tree.get("options"), GAME.iter().find(|key| key.name == "options")) {
        shape::check(key.name, node, key.shape, &mut faults);
        reader::check_count(node, "options", limits::NAMES)?;
    }
    std::mem::take(&mut faults).finish()?;
    for (name, entry) in tree.section("options") {
        match OptionSpec::read(name, entry) {
            Ok(option) => options.push(option),
            Err(fault) => faults.add(fault),
        }
    }
    faults.finish()?;

    let same = |a: &str, b: &str| a.to_lowercase().replace('-', "_") == b.to_lowercase().replace('-', "_");
    let mut set = IndexMap::new();
    let mut paths = Vec::new();
    for (name, value) in &settings.set {
        let section = name.split('.').next().unwrap_or_default();
        if let Some(option) = options.iter_mut().find(|option| same(&option.name, name)) {
            option.choose(value)?;
            set.insert(option.name.clone(), option.chosen.to_string());
        } else if GAME
            .iter()
            .any(|key| same(key.name, section) && !["options", "extends", "script"].contains(&key.name))
        {
            paths.push((name, value));
            set.insert(name.clone(), value.clone());
        } else if name.contains('.') {
            let fault = Diagnostic::error(format!("`{name}` cannot be set: a path starts with a section of the rules"));
            return Err(fault.suggest(section, ["kinds", "zones", "vars", "dice", "lots", "actions"]).into());
        } else {
            let fault = Diagnostic::error(format!("this game has no option `{name}`")).lacking(name);
            let fault = fault.help("it has no options; a YAML path such as `zones.NAME.start.KIND` can still be set");
            let is_constant = name.chars().all(|c| c.is_ascii_uppercase() || c == '_');
            let fault = if is_constant {
                fault.note("to set a script's constant, declare it under `options` instead")
            } else {
                fault
            };
            return Err(fault.suggest(name, options.iter().map(|option| &option.name)).into());
        }
    }
    let declared = tree.get("options").cloned();
    for option in &options {
        let values = declared.iter().filter_map(|all| all.get(&option.name)).flat_map(|node| node.section("values"));
        for (_, patch) in values.filter(|(value, patch)| option.chosen.is_spelt(value) && patch.node.is_map()) {
            tree.merge(&patch.node);
        }
    }
    let mut slips = Slips::default();
    for (path, value) in paths {
        set_path(&mut tree, path, value, &mut slips)?;
    }
    Ok(Resolved { tree, options, set: set.into_iter().collect(), slips })
}

/// Reads the setting as a line of YAML, so that faults in it have a place too.
fn set_path(tree: &mut Node, path: &str, value: &str, slips: &mut Slips) -> Result<(), Diagnostic> {
    let line = Node::parse(&Source::new(Settings::SOURCE, &format!("{path}: {value}")))?;
    let steps: Vec<&str> = path.split('.').collect();
    let Some((_, given)) = line.entries().next().filter(|_| steps.len() <= limits::YAML_DEPTH) else {
        return Err(Diagnostic::error(format!("`{path}` is not a YAML path")));
    };
    if path.eq_ignore_ascii_case("title") || path.eq_ignore_ascii_case("format") {
        slips.warn(&given.key, format!("setting `{path}` has no effect"), "change it in the ruleset, or in a variant");
    }
    // A zone that a sheet fills has no line for each kind.
    let is_dealt = tree.get("sheets").is_some()
        && steps.starts_with(&["zones"])
        && steps.get(2) == Some(&"start")
        && steps.last().is_some_and(|last| tree.get("kinds").is_some_and(|kinds| kinds.get(last).is_some()));
    let mut node = tree;
    for (depth, step) in steps.iter().enumerate() {
        if !node.is_list() && !node.is_map() {
            if !node.is_null() && steps[0] != "actions" && *step != "start" {
                let whole = steps[..depth].join(".");
                slips.warn(&given.key, format!("this drops `{node}` from `{whole}`"), format!("set `{whole}` whole"));
            }
            node.value = Yaml::Map(IndexMap::new());
        }
        node = match &mut node.value {
            Yaml::List(items) => {
                let help = format!("`{}` is a list: count its items from 0, or set it whole", steps[..depth].join("."));
                let item = step.parse().ok().and_then(|index: usize| items.get_mut(index));
                item.ok_or_else(|| given.key.error(format!("there is no item `{step}` to set")).help(help))?
            }
            Yaml::Map(map) => {
                let known = map.keys().find(|key| key.to_lowercase() == step.to_lowercase()).cloned();
                if let (Some(key), true) = (&known, depth + 1 == steps.len() && given.node.is_null()) {
                    map.shift_remove(key);
                    return Ok(());
                }
                if known.is_none() && depth == 1 && steps.len() > 2 {
                    let fault = given.key.error(format!("`{}` has no `{step}`", steps[0])).lacking(step);
                    return Err(fault.suggest(step, map.keys()));
                }
                if depth + 1 == steps.len() && given.node.is_spelt_null() && !is_dealt {
                    let help = prose::suggest(step, map.keys()).unwrap_or_else(|| "leave it out".into());
                    slips.warn(&given.key, format!("there is nothing to remove at `{path}`"), help);
                }
                let blank = || Entry { key: given.key.clone(), node: given.node.with(Yaml::Null) };
                &mut map.entry(known.unwrap_or_else(|| (*step).into())).or_insert_with(blank).node
            }
            _ => return Ok(()),
        };
    }
    match steps[..] {
        ["sheets", _] => node.merge(&super::sheets::keys_of(&given.node)),
        _ => node.merge(&given.node),
    }
    Ok(())
}

/// Replaces each `$name`, alone or as an end of a range such as `1..$size`, with that option's value.
pub(super) fn substitute(node: &mut Node, values: &[(&str, Choice)], faults: &mut Faults) {
    match &mut node.value {
        Yaml::List(items) => items.iter_mut().for_each(|item| substitute(item, values, faults)),
        Yaml::Map(map) => {
            let rules = map.iter_mut().filter(|(key, _)| !["help", "title", "about", "symbol"].contains(&key.as_str()));
            rules.for_each(|(_, entry)| substitute(&mut entry.node, values, faults));
        }
        Yaml::Text(text) if text.contains('$') && !node.origin.is_cell() && !faults.is_full() => {
            let mut ends = Vec::new();
            for end in text.splitn(2, "..") {
                let is_alone = |name| values.iter().any(|(option, _)| *option == name);
                match arithmetic::work_out(end, values).filter(|_| !end.strip_prefix('$').is_some_and(is_alone)) {
                    Some(Ok(number)) => {
                        ends.push(Choice::Number(number));
                        continue;
                    }
                    Some(Err(why)) => return faults.add(node.origin.error(why)),
                    None => {}
                }
                let Some(name) = end.strip_prefix('$').filter(|name| name.starts_with(char::is_alphabetic)) else {
                    ends.push(Choice::Word(end.into()));
                    continue;
                };
                let Some((_, value)) = values.iter().find(|(option, _)| *option == name) else {
                    let name = name.split([' ', '+', '*', '/']).next().filter(|it| !is_alone(it)).unwrap_or(name);
                    let fault = node.origin.error(format!("there is no option `{name}`")).lacking(name);
                    return faults.add(fault.suggest(name, values.iter().map(|(option, _)| option)));
                };
                ends.push(value.clone());
            }
            node.value = match &ends[..] {
                [low, high] => Yaml::Text(format!("{low}..{high}")),
                _ => ends.first().map_or(Yaml::Null, Choice::yaml),
            };
        }
        _ => {}
    }
}
