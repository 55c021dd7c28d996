//! Writes a game as the text of a record, so that it is read back as it was.

use std::fmt::Write as _;
use std::path::Path;

use super::result::points;
use super::{early_end, is_own_tag, options};
use crate::diagnostic::{Source, limits};
use crate::disk;
use crate::game::{Act, Game, Ply, Rules, Termination};
use crate::spec::format::FORMAT;
use crate::spec::{Home, Seats, Spec};

/// Outcomes on one line.
pub(super) const PER_LINE: usize = 52;

/// The record of a game, for a file in `folder`: a ruleset that is not built in is named from there.
pub fn text(game: &Game, folder: &Path) -> String {
    text_with_pack(game, folder, pack_name(game.rules(), 1))
}

pub(super) fn text_with_pack(game: &Game, folder: &Path, pack: Option<String>) -> String {
    let mut out = String::new();
    tags(game, folder, pack).iter().for_each(|(name, value)| write_tag(&mut out, name, value));
    out.push('\n');
    game.plies().iter().for_each(|ply| write_ply(&mut out, game.spec(), ply));
    out
}

/// The engine's own, and then those that the game came with.
pub(super) fn tags(game: &Game, folder: &Path, pack: Option<String>) -> Vec<(String, String)> {
    let spec = game.spec();
    let own = [
        ("Format", Some(FORMAT.to_string())),
        ("Game", Some(game_tag(game, folder))),
        ("Players", Some(spec.seats.len().to_string())),
        ("Options", (!spec.settings.set.is_empty()).then(|| options::write(&spec.settings.set))),
        ("Fingerprint", Some(game.rules().fingerprint().into())),
        ("Pack", pack),
        ("Result", Some(result_tag(game))),
        ("Termination", termination_tag(game)),
    ];
    let kept = game.tags.iter().filter(|(name, _)| !is_own_tag(name)).cloned();
    own.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).chain(kept).collect()
}

pub(super) fn write_tag(out: &mut String, name: &str, value: &str) {
    let line = format!("[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""));
    let _ = writeln!(out, "{}", as_read(&line).replace('\n', " "));
}

/// A tag of the record that the game came from.
fn old_tag<'a>(game: &'a Game, name: &str) -> Option<&'a str> {
    game.tags.iter().find(|(old, _)| old.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
}

fn game_tag(game: &Game, folder: &Path) -> String {
    match (&game.rules().files().top().home, old_tag(game, "Game")) {
        (Home::BuiltIn(name), _) => name.clone(),
        // A game that goes on from the copy of its rules still names the original, from where it is now saved.
        (Home::Pack(pack), Some(named)) => match Home::find(named, pack.parent().unwrap_or(Path::new(""))) {
            Ok(Home::File(original)) => relative(&original, folder),
            _ => named.into(),
        },
        (Home::File(path) | Home::Pack(path), _) => relative(path, folder),
    }
}

fn result_tag(game: &Game) -> String {
    match game.winners() {
        // Only points can say that a game was stopped early, for whatever reason.
        winners if game.stopped.as_ref().is_some_and(|it| it.how == Termination::Other) => points(winners).into(),
        None => "*".into(),
        Some(Seats::NONE) => "draw".into(),
        Some(seats) => seats.iter().map(|seat| game.spec().seat_name(seat)).collect::<Vec<_>>().join(" "),
    }
}

/// The writer's own words stay for as long as the game ends as they said.
fn termination_tag(game: &Game) -> Option<String> {
    let old = old_tag(game, "Termination");
    let old_result = old_tag(game, "Result").unwrap_or("*").to_lowercase();
    let has_old_result = || old_result == result_tag(game) || old_result == points(game.winners());
    let words = match &game.stopped {
        Some(stopped) if stopped.how == Termination::Other => old,
        Some(stopped) => old.filter(|old| old.to_lowercase() == stopped.words).or(Some(&stopped.words)),
        None => old.filter(|old| early_end(old).is_none() && has_old_result()),
    };
    words.map(str::to_owned)
}

pub fn write_ply(out: &mut String, spec: &Spec, ply: &Ply) {
    let _ = match &ply.act {
        Act::Setup => Ok(()),
        Act::Move(seat, made) => writeln!(out, "{}: {}", spec.seat_name(*seat), made.spelt(spec)),
        Act::Edit(edit) => writeln!(out, "! {}", edit.text),
    };
    for run in ply.drawn.chunk_by(|a, b| a.source == b.source).flat_map(|run| run.chunks(PER_LINE)) {
        let outcomes: Vec<String> = run.iter().map(|drawn| spec.spell(drawn.source.atom(spec), drawn.value)).collect();
        let _ = writeln!(out, "* {}: {}", run[0].source.name(spec), outcomes.join(" "));
    }
    ply.comments.iter().for_each(|comment| write_comment(out, comment));
}

/// Takes as many lines as it needs for all of it to stay a comment, and within the limit of a line.
pub fn write_comment(out: &mut String, comment: &str) {
    for line in as_read(comment).split('\n') {
        let mut rest = line.trim();
        loop {
            let (part, later) = rest.split_at(rest.floor_char_boundary(limits::LINE_BYTES - "# ".len()));
            let _ = writeln!(out, "{}", format!("# {part}").trim_end());
            rest = later;
            if rest.is_empty() {
                break;
            }
        }
    }
}

/// The text as a reader will get it, for whom more characters than `\n` end a line.
fn as_read(text: &str) -> String {
    // The mark keeps a text that is all one Markdown fence from being unwrapped.
    Source::new("", &format!("#{text}")).text[1..].to_owned()
}

/// The name of the copy that is kept beside a record, unless all of the ruleset is built in. Attempts count from 1.
pub(super) fn pack_name(rules: &Rules, attempt: usize) -> Option<String> {
    let top = rules.files().top();
    let stem = format!("{}.{}", disk::file_stem(&top.name), rules.fingerprint());
    let is_needed = !matches!(top.home, Home::BuiltIn(_)) || rules.files().has_other_sheets();
    is_needed.then(|| disk::numbered(&stem, attempt, "pack.yaml"))
}

/// A ruleset's path from a folder, with `/` on every platform.
pub fn relative(yaml: &Path, folder: &Path) -> String {
    let mut ruleset = disk::resolved(yaml);
    if ruleset.ends_with("game.yaml") {
        ruleset.pop();
    }
    let path = pathdiff::diff_paths(&ruleset, disk::resolved(folder)).unwrap_or(ruleset);
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // A bare name could be taken for a built-in.
    if text.contains('/') || text == ".." { text } else { format!("./{text}") }
}
