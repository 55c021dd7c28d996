//! A ruleset's own tests: scenarios written in YAML, and the records kept beside them.

mod expect;
pub mod format;
mod pieces;
mod stage;

use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Cause, Diagnostic, Error, Faults, Source};
use crate::game::{Detail, Rules};
use crate::record::{Record, Replay};
use crate::spec::format::Shape;
use crate::spec::yaml::Node;
use crate::spec::{Files, Home, Settings, shape};

/// One scenario or record, and how it went.
pub struct Verdict {
    pub name: String,
    pub result: Result<(), Error>,
}

pub struct Suite {
    files: Files,
    /// What the command line chose. A scenario's own choices come on top.
    settings: Settings,
    interpret: bool,
    loaded: Vec<(Settings, Rules)>,
}

/// The folder beside a ruleset's YAML that holds its scenarios.
pub fn folder(home: &Home) -> String {
    home.stem().map_or("scenarios".into(), |stem| format!("{stem}.scenarios"))
}

impl Suite {
    pub fn new(files: Files, settings: Settings, interpret: bool) -> Self {
        Self { files, settings, interpret, loaded: Vec::new() }
    }

    /// Runs those whose name or file holds `filter`, in any letter case.
    pub fn run(&mut self, filter: &str) -> Vec<Verdict> {
        let home = self.files.top().home.clone();
        let mut files = home.list(&folder(&home));
        // A lone YAML file shares its folder, and the records there may be of any game.
        if home.stem().is_none() {
            files.extend(["", "records"].iter().flat_map(|it| home.list(it)).filter(|it| it.ends_with(".record")));
        }
        let wanted = |name: &str| name.to_lowercase().contains(&filter.to_lowercase());
        let mut verdicts = Vec::new();
        for file in files {
            let is_yaml = (file.ends_with(".yaml") || file.ends_with(".yml")) && !file.ends_with(".pack.yaml");
            if !(is_yaml || file.ends_with(".record") && wanted(&file)) {
                continue;
            }
            let ran = match home.read(&file) {
                Ok(Some(source)) if is_yaml => self.scenarios(&source, |name| wanted(name) || wanted(&file)),
                Ok(Some(source)) => self.records(&source, &file),
                Ok(None) => continue,
                Err(fault) => Err(fault.into()),
            };
            verdicts.extend(ran.unwrap_or_else(|error| vec![Verdict { name: file, result: Err(error) }]));
        }
        verdicts
    }

    fn rules(&mut self, settings: Settings) -> Result<Rules, Error> {
        if let Some((_, rules)) = self.loaded.iter().find(|(known, _)| *known == settings) {
            return Ok(rules.clone());
        }
        let rules = Rules::load(self.files.clone(), &settings)?;
        let rules = if self.interpret { rules.interpreted() } else { rules };
        self.loaded.truncate(15);
        self.loaded.insert(0, (settings, rules.clone()));
        Ok(rules)
    }

    /// Replays them under the rules as they now are, never under the copy that was saved with them.
    fn records(&mut self, source: &Arc<Source>, file: &str) -> Result<Vec<Verdict>, Error> {
        let mut replay = |record: &Record| {
            record.check_heading()?;
            let own = record.settings()?;
            let set = self.settings.set.iter().cloned().chain(own.set).collect();
            let rules = self.rules(Settings { players: own.players.or(self.settings.players), set });
            let rules = rules.map_err(|error| {
                error.or_at(&record.tag("Options").map_or(source.token(1, 1), |it| it.place.clone()))
            })?;
            Ok(Replay::whole(record, &rules, 0, Detail::Quiet).map(drop)?)
        };
        let name = |index| if index == 0 { file.into() } else { format!("{file}, game {}", index + 1) };
        // What is no record is not quoted: it may be a link to any file.
        let records = Record::split(source, Path::new("")).map_err(|fault| fault.at(None))?.enumerate();
        Ok(records.map(|(index, record)| Verdict { name: name(index), result: replay(&record) }).collect())
    }

    fn scenarios(&mut self, source: &Arc<Source>, wanted: impl Fn(&str) -> bool) -> Result<Vec<Verdict>, Error> {
        let (tree, mut faults) = (Node::parse(source)?, Faults::default());
        if !tree.is_map() && !tree.is_null() {
            let help = "start each with its name and a colon, and indent the rest under it";
            return Err(Diagnostic::error("these are not scenarios").because(Cause::Syntax).help(help).into());
        }
        for (name, entry) in tree.entries() {
            if entry.node.is_null() {
                faults.add(entry.key.error("this scenario is empty").help("indent its `moves` and the rest under it"));
            }
            shape::check(name, &entry.node, Shape::Keys(format::SCENARIO), &mut faults);
        }
        faults.finish()?;
        let chosen = tree.entries().filter(|(name, _)| wanted(name));
        Ok(chosen
            .map(|(name, entry)| Verdict { name: name.into(), result: self.scenario(&tree, &entry.node) })
            .collect())
    }

    fn scenario(&mut self, tree: &Node, own: &Node) -> Result<(), Error> {
        let chain = chain(tree, own)?;
        let mut settings = self.settings.clone();
        for node in &chain {
            let players = node.get("players").and_then(Node::number).map(|count| count.max(0) as usize);
            settings.players = players.or(settings.players);
            settings.set.extend(node.section("options").map(|(name, entry)| (name.into(), entry.node.to_string())));
        }
        let choosing = chain.iter().rev().find_map(|node| node.get("options").or(node.get("players"))).unwrap_or(own);
        let rules = self.rules(settings).map_err(|error| error.or_at(&choosing.origin.place()))?;
        let mut game = stage::set_up(&rules, chain.iter().rev().find_map(|node| node.get("deal")), own)?;
        let mut first = 0;
        for node in &chain {
            for stage in std::iter::once(*node).chain(node.get("then").into_iter().flat_map(Node::items)) {
                stage::arrange(&mut game, stage)?;
                stage::play(&mut game, stage)?;
                // Another scenario's expectations need not hold under this one's options.
                if std::ptr::eq(*node, own) {
                    expect::all(&mut game, stage, first)?;
                }
                first = game.plies().len();
            }
        }
        Ok(())
    }
}

/// The scenarios that lead up to this one, and then itself.
fn chain<'a>(tree: &'a Node, own: &'a Node) -> Result<Vec<&'a Node>, Diagnostic> {
    let mut chain = vec![own];
    while let Some(after) = chain[0].get("after") {
        let name = after.to_string();
        let unknown = || after.error(format!("this file has no scenario `{name}`")).lacking(&name);
        let earlier = tree.get(&name).ok_or_else(|| unknown().suggest(&name, tree.entries().map(|(name, _)| name)))?;
        if chain.iter().any(|node| std::ptr::eq(*node, earlier)) {
            return Err(after.error("these scenarios come after each other in a circle").help("remove one `after`"));
        }
        chain.insert(0, earlier);
    }
    Ok(chain)
}

/// Points a fault at the line of the scenario, unless it lies in the script.
fn located(fault: impl Into<Diagnostic>, node: &Node) -> Diagnostic {
    let (fault, place) = (fault.into(), node.origin.place());
    if fault.place.is_some() { fault.note(format!("reached from {place}")) } else { fault.at(place) }
}

/// A key of a map as a value, so that a fault can point at it.
fn key_node(key: &str, entry: &crate::spec::yaml::Entry) -> Node {
    Node { value: crate::spec::yaml::Yaml::Text(key.into()), origin: entry.key.clone() }
}
