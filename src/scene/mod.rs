//! Positions and moves as people and programs read them. Each is built from one viewer's view alone.

pub mod board;
mod json;
pub mod marks;
pub mod piles;
mod story;
pub mod text;
mod tiles;

pub use json::{json, position as view_json};
pub use marks::seat;
pub use story::{Faces, story};

use crate::diagnostic::prose;
use crate::game::{Game, Ply, Termination};
use crate::spec::{Form, Seats, Spec, Zone};
use crate::state::{View, Viewer};
use text::{BOLD, Block, PLAIN, WIDTH, paint};

/// The narrowest that the seats' panel is drawn beside the boards.
const PANEL: usize = 44;
const GAP: usize = 3;

/// The whole position, with colour codes that `anstream` strips where they are not wanted. Every line ends in `\n`.
pub fn position(spec: &Spec, view: &View) -> String {
    let drawn: Vec<Zone> = spec.zone_ids().filter(|&id| board::is_drawn(spec, view, id)).collect();
    let boards = text::shelve(drawn.iter().map(|&id| board::draw(spec, view, id, drawn.len() > 1)), GAP);
    let marked =
        drawn.iter().map(|&id| spec.zone(id)).any(|it| matches!(it.form, Form::Grid { .. }) && it.seat.is_none());
    let room = WIDTH.saturating_sub(text::widest(&boards) + GAP);
    let is_beside = !boards.is_empty() && room >= PANEL;
    let columns = if is_beside { room } else { WIDTH };
    let mut panel = piles::panel(spec, view, columns, marked);
    let legend = text::flow(board::legend(spec, view, &drawn), "  ", columns - 2);
    panel.extend(legend.iter().map(|line| format!("  {line}")));
    let gap = if boards.is_empty() || panel.is_empty() { Vec::new() } else { vec![String::new()] };
    text::join(&if is_beside { text::beside(&boards, &panel, GAP) } else { [boards, gap, panel].concat() })
}

/// A ply's number and story, run together and wrapped.
pub fn paragraph(spec: &Spec, ply: &Ply, viewer: Viewer, faces: Faces) -> Block {
    let lines = story(spec, ply, viewer, faces);
    let Some((made, effects)) = lines.split_first() else { return Block::new() };
    let number =
        if matches!(ply.act, crate::game::Act::Move(..)) { format!("{}. ", ply.number) } else { String::new() };
    let effects = if effects.is_empty() { String::new() } else { format!(" — {}", effects.join("; ")) };
    let mut lines = text::wrap(&format!("{number}{}{effects}", paint(BOLD, made)), WIDTH - 3);
    lines.iter_mut().skip(1).for_each(|line| line.insert_str(0, "   "));
    lines
}

/// The ruleset's title, with the choices that were made.
pub fn title(spec: &Spec) -> String {
    let players = (spec.players.start() != spec.players.end()).then(|| prose::counted(spec.seats.len(), "player"));
    let set = spec.settings.set.iter().map(|(name, value)| format!("{name}={value}"));
    let choices: Vec<String> = players.into_iter().chain(set).collect();
    let choices = if choices.is_empty() { String::new() } else { format!(" ({})", choices.join(", ")) };
    [paint(BOLD, &spec.title), paint(PLAIN, &choices)].concat()
}

/// Who won, why, and the scores. None while the game goes on.
pub fn result(game: &Game) -> Option<Block> {
    let (spec, position, winners) = (game.spec(), game.position(), game.winners()?);
    let names = prose::all_of(winners.iter().map(|winner| seat(spec, winner)));
    let mut line = match winners {
        Seats::NONE if game.is_lost() => "The game is lost".into(),
        Seats::NONE => "The game is a draw".into(),
        _ if winners.len() == 1 => format!("{names} wins"),
        _ => format!("{names} win"),
    };
    let reason = match (&game.stopped, position.ending) {
        (Some(stopped), _) if stopped.how == Termination::Resigned => "by resignation",
        (Some(_), _) => "by agreement",
        (None, ending) => ending.map_or("", |ending| spec.words.text(ending.reason)),
    };
    line += &paint(PLAIN, &if reason.is_empty() { ".".into() } else { format!(": {reason}.") });
    if !position.scores.is_empty() {
        let scores =
            spec.everyone().iter().zip(&position.scores).map(|(it, score)| format!("{} {score}", seat(spec, it)));
        line += &format!(" Scores: {}.", scores.collect::<Vec<_>>().join(", "));
    }
    Some(text::wrap(&line, WIDTH))
}
