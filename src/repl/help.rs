//! What `help`, `rules` and `moves` say.

use indexmap::IndexMap;

use super::commands::{self, COMMANDS};
use super::complete::Phrases;
use super::layout::{Entry, table, wrap};
use super::markdown;
use crate::diagnostic::Diagnostic;
use crate::game::{EDITS, Rules};
use crate::scene::text::{BOLD, Block, PLAIN, WIDTH, paint};
use crate::spec::{Kind, KindSpec, Spec};
use crate::state::Move;

/// More kinds than this are left to `help pieces`, so that `help` fits a screen.
const KINDS_EXPLAINED: usize = 8;
const TOPICS: [&str; 3] = ["commands", "pieces", "edits"];
const TYPING: &str = "Tab completes a move, `;` chains several, and more arguments repeat one. \
    Enter alone plays the only legal move.";

const CUSTOMARY: &str = "A move may also be typed in this game's customary notation. ";

fn actions(spec: &Spec) -> Vec<Entry> {
    spec.actions.iter().map(|action| (action.usage(), action.help.clone())).collect()
}

/// What a kind's card and its line of help say.
fn explanation(kind: &KindSpec) -> String {
    format!("{} {}", kind.caption(), kind.help).trim().into()
}

/// The kinds that have an explanation.
fn kinds(spec: &Spec) -> Vec<Entry> {
    spec.kinds.iter().map(|kind| (kind.name.clone(), explanation(kind))).filter(|(_, it)| !it.is_empty()).collect()
}

/// Every kind, with its attributes where it has no help.
fn all_kinds(spec: &Spec) -> Vec<Entry> {
    let row = |kind| {
        let (own, traits) = (&spec.kinds[Kind::index(kind)], spec.traits(kind).join(", "));
        let told = match explanation(own) {
            told if told.is_empty() => traits,
            told if own.help.is_empty() && !traits.is_empty() => format!("{told} ({traits})"),
            told => told,
        };
        (own.name.clone(), told)
    };
    spec.kind_ids().map(row).collect()
}

/// The zones, vars, values and marks of pieces that have a line of help.
fn places(spec: &Spec) -> Vec<Entry> {
    let zones = spec.zones.iter().map(|zone| (zone.drawing.label.clone(), zone.help.clone()));
    let vars = spec.vars.iter().filter(|var| var.show).map(|var| (var.label.clone(), var.help.clone()));
    let values = spec.values.iter().map(|value| (value.label.clone(), value.help.clone()));
    let states = spec.states.iter().filter(|state| state.show).map(|state| (state.label.clone(), state.help.clone()));
    zones
        .chain(vars)
        .chain(values)
        .chain(states)
        .filter(|(_, help)| !help.is_empty())
        .collect::<IndexMap<_, _>>()
        .into_iter()
        .collect()
}

fn command_rows(spec: &Spec) -> Vec<Entry> {
    let colon = |name| if spec.find_action(name).is_some() { ":" } else { "" };
    COMMANDS.iter().map(|it| (format!("{}{it}", colon(it.name)), it.help.into())).collect()
}

fn first_word((name, _): &Entry) -> &str {
    name.split(' ').next().unwrap_or_default()
}

fn about(spec: &Spec) -> Block {
    let colon = if spec.about.is_empty() { "" } else { ": " };
    wrap(&format!("{}{colon}{}", paint(BOLD, &spec.title), paint(PLAIN, &spec.about)), WIDTH)
}

pub fn help(spec: &Spec, word: &str) -> Result<Block, Diagnostic> {
    let word = word.trim_start_matches(':').to_lowercase();
    let rows = [actions(spec), all_kinds(spec), places(spec), command_rows(spec)].concat();
    let is_asked = |row: &&Entry| row.0.to_lowercase() == word || first_word(row).trim_start_matches(':') == word;
    let found: Vec<Entry> = rows.iter().filter(is_asked).cloned().collect();
    match word.as_str() {
        "" => Ok(overview(spec)),
        _ if !found.is_empty() => Ok(table("", &found)),
        "commands" => {
            Ok(table("Commands. A colon before one, as in `:undo`, tells it from a move.", &command_rows(spec)))
        }
        "pieces" => Ok([table("Pieces", &all_kinds(spec)), table("On the table", &places(spec))].concat()),
        "edits" | "!" => {
            let edits: Vec<Entry> = EDITS.iter().map(|(usage, help)| (format!("! {usage}"), (*help).into())).collect();
            Ok(table("A referee's edits, under `--open`", &edits))
        }
        _ => Err(Diagnostic::error(format!("there is no help on `{word}`"))
            .lacking(&word)
            .suggest(&word, TOPICS.into_iter().chain(rows.iter().map(first_word)))),
    }
}

fn overview(spec: &Spec) -> Block {
    let (kinds, commands) = (kinds(spec), command_rows(spec));
    let pieces = match kinds.len() {
        ..=KINDS_EXPLAINED => table("Pieces", &kinds),
        _ => vec!["`help pieces` says what each piece does.".into()],
    };
    let names: Vec<&str> = commands.iter().map(first_word).collect();
    let commands =
        format!("Commands: {}. `help commands` explains them, and `rules` gives the rules in full.", names.join(", "));
    let customary = if spec.actions.iter().any(|it| it.notation.is_some()) { CUSTOMARY } else { "" };
    [
        about(spec),
        table("Moves", &actions(spec)),
        pieces,
        wrap(&format!("{customary}{TYPING}"), WIDTH),
        wrap(&commands, WIDTH),
    ]
    .concat()
}

/// The READMEs from the base game to the variant; without any, what the YAML says.
pub fn rules(rules: &Rules) -> Block {
    let spec = rules.spec();
    let readmes: Vec<&str> =
        rules.files().layers().filter_map(|layer| Some(layer.readme.as_ref()?.text.trim())).collect();
    let mut lines: Block = match &readmes[..] {
        [] => [
            about(spec),
            table("Moves", &actions(spec)),
            table("Pieces", &kinds(spec)),
            table("On the table", &places(spec)),
        ]
        .concat(),
        _ => readmes.iter().map(|it| markdown::render(it)).collect::<Vec<_>>().join(&String::new()),
    };
    let options: Vec<Entry> =
        spec.options.iter().map(|it| (format!("{}={}", it.name, it.chosen), it.help.clone())).collect();
    lines.extend(table("\nOptions in this game", &options));
    lines
}

/// The legal moves, with those that differ only in their last word on one line.
pub fn moves(spec: &Spec, legal: &[Move]) -> Block {
    let mut groups: IndexMap<(String, usize), Vec<String>> = IndexMap::new();
    for made in legal {
        let mut words = made.words(spec);
        let last = (words.len() > 1).then(|| words.pop()).flatten();
        groups.entry((words.join(" "), made.arity.into())).or_default().extend(last);
    }
    let rows: Vec<Entry> = groups.into_iter().map(|((start, _), lasts)| (start, lasts.join(" "))).collect();
    table("", &rows)
}

/// What Tab may offer.
pub fn phrases(spec: &Spec, legal: &[Move]) -> Phrases {
    let topics = [actions(spec), kinds(spec)].concat();
    let topics = TOPICS.into_iter().chain(topics.iter().map(first_word)).chain(commands::names());
    let helps = topics.map(|topic| vec![":help".into(), topic.into()]);
    Phrases {
        moves: legal.iter().map(|made| made.words(spec)).collect(),
        commands: commands::names().map(|name| vec![format!(":{name}")]).chain(helps).collect(),
    }
}
