//! `rulebox new`

mod cards;

use std::fmt::Write as _;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::shared::{Choices, Failure, report};
use crate::diagnostic::{Diagnostic, printable, prose};
use crate::disk;
use crate::game::Rules;
use crate::record::relative;
use crate::spec::{Home, Settings, json_schema};

/// Start a ruleset of your own, from nothing, from a spreadsheet of cards, or as a variant of another
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  rulebox new my-game\n  rulebox new my-deck --cards cards.xlsx --copies Count\n  rulebox new big-hex --from hex --set size=13"
)]
pub struct Args {
    /// The folder to make
    name: PathBuf,
    /// Make a variant of this game; --players and --set are written into it
    #[arg(long, value_name = "GAME")]
    from: Option<String>,
    #[command(flatten)]
    cards: cards::Args,
    #[command(flatten)]
    choices: Choices,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let base = self.from.as_ref().map(|game| self.choices.load(game)).transpose()?;
        if base.is_none() && self.choices.settings() != Settings::default() {
            return Err(Diagnostic::error("`--players` and `--set` change a game")
                .help("name it with `--from`")
                .into());
        }
        let shown = printable(&self.name.to_string_lossy()).into_owned();
        let title = title(&self.name);
        let deck = self.cards.read()?;
        let texts =
            || base.map_or_else(|| game(&title), |base| variant(&base, &self.name, &title, self.choices.players));
        let mut files = match &deck {
            Some(deck) => deck.files(&title),
            None => texts().into_iter().map(|(file, text)| (file.into(), text.into())).collect(),
        };
        let pictures = deck.as_ref().map(cards::Deck::pictures).unwrap_or_default();
        let mut names: Vec<_> = files.iter().map(|(file, _)| file.clone()).collect();
        names.extend((!pictures.is_empty()).then(|| prose::counted(pictures.len(), "picture")));
        files.extend(pictures.into_iter().chain([("game.schema.json".into(), json_schema().into())]));
        disk::create_all(&self.name, &files.iter().map(|(file, bytes)| (file.as_str(), bytes)).collect::<Vec<_>>())?;
        let mut out = anstream::stdout();
        if let Some(deck) = &deck {
            writeln!(out, "{}", deck.account())?;
            deck.remarks().iter().for_each(report);
        }
        let copy = deck.as_ref().map(|deck| {
            format!("\nFrom now on, edit the copy, {}.", Path::new(&shown).join(&deck.sheet.file).display())
        });
        writeln!(out, "Made {shown}, with {}.{} Next:", prose::all_of(names), copy.unwrap_or_default())?;
        // A bare name that is also a built-in's means the built-in.
        let prefix = if matches!(Home::find(&shown, Path::new("")), Ok(Home::BuiltIn(_))) { "./" } else { "" };
        let quote = if shown.contains(' ') { "\"" } else { "" };
        let next = match deck {
            Some(_) => [("play", ""), ("playtest", ""), ("print", " --out cards.html")],
            None => [("play", ""), ("show", ""), ("check", "")],
        };
        Ok(next
            .iter()
            .try_for_each(|(it, rest)| writeln!(out, "  rulebox {it} {quote}{prefix}{shown}{quote}{rest}"))?)
    }
}

/// Makes a variant in a new or empty folder, which holds all that was set for these rules.
pub fn write_variant(rules: &Rules, folder: &Path) -> Result<(), Diagnostic> {
    let mut files = variant(rules, folder, &title(folder), rules.spec().settings.players);
    files.push(("game.schema.json", json_schema()));
    disk::create_all(folder, &files)
}

fn title(folder: &Path) -> String {
    let folder = disk::resolved(folder);
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(capitalised).collect::<Vec<_>>().join(" ")
}

fn game(title: &str) -> Vec<(&'static str, String)> {
    let templates = [
        ("game.yaml", include_str!("templates/game.yaml")),
        ("rules.rhai", include_str!("templates/rules.rhai")),
        ("scenarios/rules.yaml", include_str!("templates/scenarios.yaml")),
    ];
    templates.map(|(file, text)| (file, text.replace("{{title}}", title))).into()
}

fn variant(base: &Rules, folder: &Path, title: &str, players: Option<usize>) -> Vec<(&'static str, String)> {
    let extends = match &base.files().top().home {
        Home::BuiltIn(name) => name.clone(),
        Home::File(path) | Home::Pack(path) => quoted(&relative(path, folder)),
    };
    let players = players.map(|count| format!("players: {count}\n")).unwrap_or_default();
    let yaml = include_str!("templates/variant.yaml").replace("{{title}}", title).replace("{{base}}", &extends);
    let scripts = base.files().layers().filter_map(|layer| layer.script.as_ref());
    let names = scripts.flat_map(|script| base.script().names_in(script)).filter(|name| !name.contains("__"));
    let names: Vec<_> = names.map(|name| format!("//   {name}")).collect();
    let example = if base.script().place_of("outcome").is_some() { "outcome(g)" } else { "moves(g)" };
    let script = include_str!("templates/variant.rhai").replace("{{title}}", title).replace("{{example}}", example);
    vec![
        ("game.yaml", yaml.replace("{{changes}}", &(players + changes(base).as_str()))),
        ("rules.rhai", script.replace("{{names}}", &names.join("\n"))),
    ]
}

/// JSON's strings are YAML's too.
fn quoted(text: &str) -> String {
    disk::exact_json(&serde_json::Value::from(text).to_string())
}

/// An option's value, in quotes unless YAML would take it for just that.
fn scalar(value: &str) -> String {
    let is_word =
        value.starts_with(char::is_alphabetic) && value.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let is_number = value.parse::<i64>().is_ok_and(|number| number.to_string() == value);
    if is_number || is_word && !value.eq_ignore_ascii_case("null") { value.into() } else { quoted(value) }
}

/// What was set on the command line, as the YAML that makes it so.
fn changes(base: &Rules) -> String {
    let (spec, written) = (base.spec(), base.files().merged());
    let mut lines: Vec<(Vec<&str>, String)> = Vec::new();
    for (name, value) in &spec.settings.set {
        let Some(option) = written.get("options").and_then(|options| options.get(name)) else {
            // A variant replaces a list whole, where `--set` can reach one item.
            let (mut steps, mut node) = (name.split('.').collect::<Vec<_>>(), Some(&spec.tree));
            let list = steps.iter().position(|step| {
                node = node.and_then(|node| node.get(step));
                node.is_some_and(|node| node.is_list())
            });
            steps.truncate(list.map_or(usize::MAX, |at| at + 1));
            lines.push((steps, list.and(node).map_or(value.clone(), ToString::to_string)));
            continue;
        };
        lines.push((vec!["options", name, "default"], scalar(value)));
        let values: Vec<_> = option.items().iter().map(|item| scalar(&item.to_string())).collect();
        lines.extend(option.is_list().then(|| (vec!["options", name, "values"], format!("[{}]", values.join(", ")))));
    }
    lines.sort();
    lines.dedup();
    let (mut text, mut before) = (String::new(), &[][..]);
    for (steps, value) in &lines {
        let shared = steps.iter().zip(before).take_while(|(a, b)| a == b).count();
        for (depth, step) in steps.iter().enumerate().skip(shared) {
            let value = if depth + 1 == steps.len() { format!(" {value}") } else { String::new() };
            let _ = writeln!(text, "{}{step}:{value}", "  ".repeat(depth));
        }
        before = steps;
    }
    text
}
