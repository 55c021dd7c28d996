//! What `help`, `rules` and `moves` say.

use indexmap::IndexMap;

use super::commands::{self, COMMANDS};
use super::complete::Phrases;
use crate::diagnostic::{Diagnostic, printable};
use crate::game::{EDITS, Game, Rules};
use crate::scene::text::{self, BOLD, Block, PLAIN, WIDTH, paint};
use crate::spec::{Kind, Spec};

/// More kinds than this are left to `help pieces`, so that `help` fits a screen.
const KINDS_EXPLAINED: usize = 8;
const TOPICS: [&str; 3] = ["commands", "pieces", "edits"];
const TYPING: &str = "Tab completes a move, `;` chains several, and more arguments repeat one. \
    Enter alone plays the only legal move.";

type HelpEntry = (String, String);

fn table(heading: &str, rows: &[HelpEntry]) -> Block {
    let columns = text::widest(rows.iter().map(|(name, _)| name)).min(WIDTH / 2) + 4;
    let row = |(name, help): &HelpEntry| {
        text::hang(
            &text::pad(&format!("  {}  ", paint(BOLD, name)), columns),
            text::wrap(&paint(PLAIN, help), WIDTH - columns),
        )
    };
    let heading = (!rows.is_empty() && !heading.is_empty()).then(|| heading.to_owned());
    heading.into_iter().chain(rows.iter().flat_map(row)).collect()
}

fn actions(spec: &Spec) -> Vec<HelpEntry> {
    spec.actions.iter().map(|action| (action.usage(), action.help.clone())).collect()
}

/// The kinds that have a line of help.
fn kinds(spec: &Spec) -> Vec<HelpEntry> {
    spec.kinds.iter().filter(|kind| !kind.help.is_empty()).map(|kind| (kind.name.clone(), kind.help.clone())).collect()
}

/// Every kind, with its attributes where it has no help.
fn all_kinds(spec: &Spec) -> Vec<HelpEntry> {
    let row = |kind| {
        let own = &spec.kinds[Kind::index(kind)];
        (own.name.clone(), if own.help.is_empty() { spec.traits(kind).join(", ") } else { own.help.clone() })
    };
    spec.kind_ids().map(row).collect()
}

/// The zones and vars that have a line of help.
fn places(spec: &Spec) -> Vec<HelpEntry> {
    let zones = spec.zones.iter().map(|zone| (zone.drawing.label.clone(), zone.help.clone()));
    let vars = spec.vars.iter().filter(|var| var.show).map(|var| (var.label.clone(), var.help.clone()));
    zones.chain(vars).filter(|(_, help)| !help.is_empty()).collect::<IndexMap<_, _>>().into_iter().collect()
}

fn command_rows(game: &Game) -> Vec<HelpEntry> {
    let colon = |name| if game.spec().find_action(name).is_some() { ":" } else { "" };
    COMMANDS.iter().map(|it| (format!("{}{}", colon(it.name), it.usage()), it.help.into())).collect()
}

fn first_word((name, _): &HelpEntry) -> &str {
    name.split(' ').next().unwrap_or_default()
}

fn about(spec: &Spec) -> Block {
    let colon = if spec.about.is_empty() { "" } else { ": " };
    text::wrap(&format!("{}{colon}{}", paint(BOLD, &spec.title), paint(PLAIN, &spec.about)), WIDTH)
}

pub fn help(game: &Game, word: &str) -> Result<Block, Diagnostic> {
    let (spec, word) = (game.spec(), word.trim_start_matches(':').to_lowercase());
    let rows = [actions(spec), all_kinds(spec), places(spec), command_rows(game)].concat();
    let is_asked = |row: &&HelpEntry| row.0.to_lowercase() == word || first_word(row).trim_start_matches(':') == word;
    let found: Vec<HelpEntry> = rows.iter().filter(is_asked).cloned().collect();
    match word.as_str() {
        "" => Ok(overview(game)),
        _ if !found.is_empty() => Ok(table("", &found)),
        "commands" => {
            Ok(table("Commands. A colon before one, as in `:undo`, tells it from a move.", &command_rows(game)))
        }
        "pieces" => Ok([table("Pieces", &all_kinds(spec)), table("On the table", &places(spec))].concat()),
        "edits" | "!" => {
            let edits: Vec<HelpEntry> =
                EDITS.iter().map(|(usage, help)| (format!("! {usage}"), (*help).into())).collect();
            Ok(table("A referee's edits, under `--open`", &edits))
        }
        _ => Err(Diagnostic::error(format!("there is no help on `{word}`"))
            .suggest(&word, TOPICS.into_iter().chain(rows.iter().map(first_word)))),
    }
}

fn overview(game: &Game) -> Block {
    let (spec, commands) = (game.spec(), command_rows(game));
    let kinds = kinds(spec);
    let pieces = match kinds.len() {
        ..=KINDS_EXPLAINED => table("Pieces", &kinds),
        _ => vec!["`help pieces` says what each piece does.".into()],
    };
    let names: Vec<&str> = commands.iter().map(first_word).collect();
    let commands =
        format!("Commands: {}. `help commands` explains them, and `rules` gives the rules in full.", names.join(", "));
    [about(spec), table("Moves", &actions(spec)), pieces, text::wrap(TYPING, WIDTH), text::wrap(&commands, WIDTH)]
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
        _ => markdown(&printable(&readmes.join("\n\n"))),
    };
    let options: Vec<HelpEntry> =
        spec.options.iter().map(|it| (format!("{}={}", it.name, it.chosen), it.help.clone())).collect();
    lines.extend(table("\nOptions in this game", &options));
    lines
}

/// Markdown refilled to the screen's width. A table becomes its first column and the rest.
fn markdown(text: &str) -> Block {
    let is_row = |line: &str| line.starts_with('|');
    let is_prose = |line: &str| !line.is_empty() && !line.starts_with(['#', '|']);
    let goes_on = |a: &&str, b: &&str| {
        (is_row(a) && is_row(b)) || (is_prose(a) && is_prose(b) && !b.trim_start().starts_with("- "))
    };
    let row = |line: &&str| {
        let mut cells = line.trim_matches('|').split('|').map(str::trim);
        (cells.next().unwrap_or_default().replace('`', ""), cells.collect::<Vec<_>>().join("; "))
    };
    let block = |lines: &[&str]| match (lines[0].strip_prefix('#'), lines[0].strip_prefix("- ")) {
        _ if lines[0].is_empty() => vec![String::new()],
        _ if is_row(lines[0]) => table("", &lines.iter().filter(|it| !it.contains("---")).map(row).collect::<Vec<_>>()),
        (Some(heading), _) => vec![paint(BOLD, heading.trim_start_matches(['#', ' ']))],
        (_, Some(_)) => text::hang("- ", text::wrap(&lines.join(" ")[2..], WIDTH - 2)),
        _ => text::wrap(&lines.join(" "), WIDTH),
    };
    // Every other part between fences is a diagram or listing, whose lines must stay as they are.
    let part = |(at, part): (usize, &str)| -> Block {
        let lines: Vec<&str> = part.lines().skip(at.min(1)).collect();
        if at % 2 == 1 {
            lines.iter().map(|line| format!("  {line}")).collect()
        } else {
            lines.chunk_by(goes_on).flat_map(block).collect()
        }
    };
    text.split("\n```").enumerate().flat_map(part).collect()
}

/// The legal moves, with those that differ only in their last word on one line.
pub fn moves(game: &Game) -> Block {
    let mut groups: IndexMap<(String, usize), Vec<String>> = IndexMap::new();
    for made in game.legal() {
        let mut words = made.words(game.spec());
        let last = (words.len() > 1).then(|| words.pop()).flatten();
        groups.entry((words.join(" "), made.arity.into())).or_default().extend(last);
    }
    let rows: Vec<HelpEntry> = groups.into_iter().map(|((start, _), lasts)| (start, lasts.join(" "))).collect();
    table("", &rows)
}

/// What Tab may offer. `moves` says whether the typist may know the legal moves.
pub fn phrases(game: &Game, moves: bool) -> Phrases {
    let spec = game.spec();
    let topics = [actions(spec), kinds(spec)].concat();
    let topics = TOPICS.into_iter().chain(topics.iter().map(first_word)).chain(commands::names());
    let helps = topics.map(|topic| vec![":help".into(), topic.into()]);
    Phrases {
        moves: game.legal().iter().filter(|_| moves).map(|made| made.words(spec)).collect(),
        commands: commands::names().map(|name| vec![format!(":{name}")]).chain(helps).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_is_refilled_and_diagrams_are_not() {
        let text =
            "# Aim\nGet\nthere.\n- one\n  more\n- two\n```text\na   b\nc\n```\n| x | y |\n|---|---|\n| `go` | on |";
        let plain = text::unstyled(&text::join(&markdown(text)));
        assert_eq!(plain, "Aim\nGet there.\n- one more\n- two\n  a   b\n  c\n  x   y\n  go  on\n");
    }
}
