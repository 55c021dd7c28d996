//! Writes a game as a record, and saves it without ever leaving half a file.

use std::fmt::Write as _;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::game::{Act, Game, Ply, Rules};
use crate::spec::format::FORMAT;
use crate::spec::{Home, Seats, Spec};

/// Outcomes on one line.
const PER_LINE: usize = 52;

/// The tags that the engine writes itself.
const OWN_TAGS: [&str; 8] = ["Format", "Game", "Players", "Options", "Fingerprint", "Pack", "Result", "Termination"];

pub(super) fn is_own_tag(name: &str) -> bool {
    OWN_TAGS.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// The record of a game, for a file in `folder`: a ruleset that is not built in is named from there.
pub fn text(game: &Game, folder: &Path) -> String {
    let (rules, spec) = (game.rules(), game.spec());
    let named = game.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case("Game")).map(|(_, value)| value.clone());
    let name = match &rules.files().top().home {
        Home::BuiltIn(name) => name.clone(),
        Home::Pack(path) => named.unwrap_or_else(|| relative(path, folder)),
        Home::File(path) => relative(path, folder),
    };
    let options: Vec<String> = spec.settings.set.iter().map(|(name, value)| format!("{name}={value}")).collect();
    let result = match game.winners() {
        None => "*".into(),
        Some(Seats::NONE) => "draw".into(),
        Some(seats) => seats.iter().map(|seat| spec.seat_name(seat)).collect::<Vec<_>>().join(" "),
    };
    let own = [
        ("Format", Some(FORMAT.to_string())),
        ("Game", Some(name)),
        ("Players", Some(spec.seats.len().to_string())),
        ("Options", (!options.is_empty()).then(|| options.join(" "))),
        ("Fingerprint", Some(rules.fingerprint().into())),
        ("Pack", pack_name(rules)),
        ("Result", Some(result)),
        ("Termination", game.stopped.as_ref().map(|stopped| stopped.words.clone())),
    ];
    let kept =
        game.tags.iter().filter(|(name, _)| !is_own_tag(name)).map(|(name, value)| (name.as_str(), value.clone()));
    let mut out = String::new();
    for (name, value) in own.into_iter().filter_map(|(name, value)| Some((name, value?))).chain(kept) {
        let _ = writeln!(out, "[{name} \"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', " "));
    }
    out.push('\n');
    game.plies().iter().for_each(|ply| write_ply(&mut out, spec, ply));
    out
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
    for comment in &ply.comments {
        let _ = writeln!(out, "# {comment}");
    }
}

/// The name of the copy that is kept beside a record, unless the ruleset is built in.
fn pack_name(rules: &Rules) -> Option<String> {
    let top = rules.files().top();
    let name: String = top.name.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
    (!matches!(top.home, Home::BuiltIn(_))).then(|| format!("{name}.{}.pack.yaml", rules.fingerprint()))
}

/// A ruleset's path from a folder, with `/` on every platform.
pub fn relative(yaml: &Path, folder: &Path) -> String {
    // The folder may be still to be made.
    let absolute = |path: &Path| {
        let path = Path::new(".").join(path);
        let real =
            path.ancestors().find_map(|above| Some(above.canonicalize().ok()?.join(path.strip_prefix(above).ok()?)));
        real.unwrap_or_else(|| path.clone()).components().collect::<PathBuf>()
    };
    let (mut target, folder) = (absolute(yaml), absolute(folder));
    if target.file_name().is_some_and(|name| name == "game.yaml") {
        target.pop();
    }
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let ups = folder.components().skip(shared).map(|_| Component::ParentDir);
    let path: PathBuf = if shared == 0 { target } else { ups.chain(target.components().skip(shared)).collect() };
    let text = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    // A bare name could be taken for a built-in.
    if text.contains('/') || text == ".." { text } else { format!("./{text}") }
}

/// Saves a game, with a copy of its rules beside it if they are not built in: once for each fingerprint.
pub fn save(game: &Game, path: &Path) -> Result<(), Diagnostic> {
    let folder = path.parent().unwrap_or(Path::new(""));
    crate::disk::replace(path, &text(game, folder))?;
    match pack_name(game.rules()).map(|name| folder.join(name)) {
        Some(pack) if path.is_file() && !pack.exists() => crate::disk::replace(&pack, &game.rules().files().pack()?),
        _ => Ok(()),
    }
}
