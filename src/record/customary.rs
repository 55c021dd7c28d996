//! Writes a game as tournaments publish it: PGN's tags, and numbered moves in the ruleset's notation.

use std::path::Path;

use super::result::points;
use super::write::{tags, write_tag};
use crate::diagnostic::Diagnostic;
use crate::game::{Act, Game};
use crate::spec::Seat;

/// Programs that read PGN expect these first, with these values where they are not known.
const ROSTER: [(&str, &str); 4] = [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?")];
const COLUMNS: usize = 79;

/// The game must have kept its story, which holds the notation.
pub fn customary_text(game: &Game, folder: &Path) -> Result<String, Diagnostic> {
    let spec = game.spec();
    let refused = |what: &str| {
        Diagnostic::error(format!("the customary form has no way to write {what}")).help("leave out `--customary`")
    };
    if spec.seats.len() != 2 {
        return Err(refused("a game that is not for two"));
    }
    let (mut lines, takers) = (Lines::default(), spec.actions.iter().filter(|it| !it.args.is_empty()).count());
    let mut number = game.layout().and_then(|it| it.move_number).unwrap_or(1).max(1);
    let mut last = None;
    for ply in game.plies() {
        match ply.act {
            _ if !ply.drawn.is_empty() => return Err(refused("chance")),
            Act::Edit(_) => return Err(refused("a referee's edits")),
            Act::Setup => {}
            Act::Move(seat, made) => {
                number += usize::from(seat == Seat(0) && last.is_some_and(|last| last != seat));
                let ordinal = match (seat, last.replace(seat)) {
                    (Seat(0), last) if last != Some(seat) => format!("{number}. "),
                    (_, None) => format!("{number}... "),
                    _ => String::new(),
                };
                let words = made.words(spec);
                match (&ply.customary, &words[1..]) {
                    (Some(customary), _) => lines.add(&format!("{ordinal}{customary}")),
                    (_, [_, ..]) if takers == 1 => lines.add(&format!("{ordinal}{}", words[1..].join("-"))),
                    _ => lines.add(&format!("{ordinal}{};", words.join(" "))),
                }
            }
        }
        for comment in &ply.comments {
            format!("{{ {} }}", comment.replace(['{', '}'], "")).split_whitespace().for_each(|word| lines.add(word));
        }
    }
    lines.add(points(game.winners()));
    Ok(format!("{}\n{}\n", heading(game, folder), lines.text))
}

fn heading(game: &Game, folder: &Path) -> String {
    let spec = game.spec();
    let mut tags = tags(game, folder, None);
    tags.retain(|(name, _)| !["Format", "Players", "Result"].contains(&name.as_str()));
    if game.layout().is_some() && !tags.iter().any(|(name, _)| name.eq_ignore_ascii_case("SetUp")) {
        tags.push(("SetUp".into(), "1".into()));
    }
    let capital = |name: &str| name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect();
    let seats = spec.seats.iter().map(|seat| (capital(&seat.name), "?"));
    let mut out = String::new();
    for (name, unknown) in ROSTER.map(|(name, unknown)| (String::from(name), unknown)).into_iter().chain(seats) {
        let given = tags.iter().position(|(it, _)| it.eq_ignore_ascii_case(&name)).map(|at| tags.remove(at).1);
        write_tag(&mut out, &name, given.as_deref().unwrap_or(unknown));
    }
    write_tag(&mut out, "Result", points(game.winners()));
    tags.iter().for_each(|(name, value)| write_tag(&mut out, name, value));
    out
}

#[derive(Default)]
struct Lines {
    text: String,
    column: usize,
}

impl Lines {
    fn add(&mut self, words: &str) {
        // At the start of a line, these would make it something other than moves.
        let must_follow = words.starts_with(['[', '%', '=', '!']);
        if self.column > 0 {
            let is_full = self.column + 1 + words.len() > COLUMNS && !must_follow;
            self.text.push(if is_full { '\n' } else { ' ' });
            self.column = if is_full { 0 } else { self.column + 1 };
        }
        self.text += words;
        self.column += words.len();
    }
}
