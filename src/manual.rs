//! Holds the manual's tables to the tables in the code. `UPDATE_DOCS=1 cargo test manual` rewrites them.

use std::path::Path;

use indexmap::{IndexMap, IndexSet};

use crate::game::Rules;
use crate::spec::format::{self, Key, Shape};
use crate::spec::{Settings, Ty, built_in_names};
use crate::vocabulary::{Builtin, Mark};

/// Replaces what lies between `<!-- NAME -->` and the next `<!-- end -->`.
fn hold(page: &str, parts: &[(&str, String)]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    let old = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let new = parts.iter().fold(old.clone(), |text, (name, part)| {
        let mark = format!("<!-- {name} -->\n");
        let (before, rest) = text.split_once(&mark).unwrap_or_else(|| panic!("{page} lacks {mark}"));
        format!("{before}{mark}{part}{}", &rest[rest.find("<!-- end -->").unwrap()..])
    });
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, new).unwrap();
    }
    assert!(old == new, "docs/{page} is out of date: run `UPDATE_DOCS=1 cargo test manual`");
}

fn line(cells: &[&str]) -> String {
    format!("| {} |\n", cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | "))
}

fn sort(shape: Shape) -> String {
    match shape {
        Shape::Text | Shape::Free => "value".into(),
        Shape::Number => "number".into(),
        Shape::Flag => "`true`, `false`".into(),
        Shape::Choice(words) => format!("`{}`", words.join("`, `")),
        Shape::List(_) => "list".into(),
        Shape::Named(_) | Shape::Keys(_) | Shape::OpenKeys(_) => "map".into(),
        Shape::Either(shapes) => shapes.iter().copied().map(sort).collect::<Vec<_>>().join(", "),
    }
}

fn keys(keys: &[Key]) -> String {
    let rows = keys.iter().map(|key| line(&[&format!("`{}`", key.name), &sort(key.shape), key.doc]));
    rows.fold("| key | takes | meaning |\n|---|---|---|\n".into(), |table, row| table + row.as_str())
}

#[test]
fn the_yaml_reference_has_every_key() {
    let tables = [
        ("game", format::GAME),
        ("seat", format::SEAT),
        ("option", format::OPTION),
        ("kind", format::KIND),
        ("declared", format::DECLARED),
        ("state", format::STATE),
        ("value", format::VALUE),
        ("abilities", format::ABILITIES),
        ("zone", format::ZONE),
        ("draw", format::DRAW),
        ("var", format::VAR),
        ("action", format::ACTION),
        ("published", format::PUBLISHED),
        ("table", format::TABLE),
    ];
    hold("yaml.md", &tables.map(|(name, table)| (name, keys(table))));
    hold("sheets.md", &[("sheet", keys(format::SHEET))]);
    hold("printing.md", &[("looks", keys(format::LOOKS)), ("back", keys(format::BACK))]);
}

#[test]
fn the_workbench_page_has_every_key_of_a_scenario() {
    hold("workbench.md", &[("scenario", keys(crate::scenario::format::SCENARIO))]);
}

#[test]
fn the_function_reference_has_every_function() {
    // Some rows exist only where a ruleset declares something of their sort.
    let games: Vec<Rules> = built_in_names().iter().map(|it| Rules::open(it, &Settings::default()).unwrap()).collect();
    let mut topics: IndexMap<&str, IndexMap<&str, Vec<&Builtin>>> = IndexMap::new();
    for row in games.iter().flat_map(|rules| &rules.script().vocabulary.builtins).filter(|row| !row.topic.is_empty()) {
        topics.entry(row.topic).or_default().entry(row.usage).or_default().push(row);
    }
    topics.sort_by_key(|topic, _| *topic != "Names from the YAML");
    let mut text = String::new();
    for (topic, usages) in topics {
        text += &format!("\n## {topic}\n\n| write | gives | sort | meaning |\n|---|---|---|---|\n");
        for (usage, rows) in usages {
            let Some(row) = rows.iter().find(|row| !row.doc.is_empty()) else { continue };
            text += &line(&[&format!("`{usage}`"), &gives(&rows), mark(row.mark), row.doc]);
        }
    }
    hold("functions.md", &[("functions", text + "\n")]);
}

fn gives(rows: &[&Builtin]) -> String {
    let results: IndexSet<Ty> = rows.iter().map(|row| row.result).collect();
    match rows[0].usage {
        "list.push(item)" | "list[index] = item" => String::new(),
        "kind.ATTRIBUTE" | "cell.STATE" | "g.VAR" | "seat.VAR" => "as declared".into(),
        "g.LOT" => "die, lot".into(),
        _ if results.len() > 3 || rows[0].usage.starts_with("set") && results.len() > 1 => match results[0] {
            Ty::List(_) => "list".into(),
            Ty::Optional(_) => "optional member".into(),
            ty if ty.is_collection() => "set".into(),
            _ if rows[0].usage.starts_with("set") => "member".into(),
            _ => "item".into(),
        },
        _ => results.iter().filter(|ty| **ty != Ty::Nothing).map(Ty::to_string).collect::<Vec<_>>().join(", "),
    }
}

fn mark(mark: Mark) -> &'static str {
    match mark {
        Mark::Fixed => "fixed",
        Mark::Pure => "reads",
        Mark::Effect => "changes",
        Mark::Offer => "offers",
        Mark::Report => "reports",
        Mark::Guess => "guesses",
    }
}
