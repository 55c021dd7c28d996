//! A scene as lines for a terminal, with colour codes that `anstream` strips where they are not wanted.

mod boards;
mod panel;

use super::legend::Legend;
use super::markup::{Role, Text, text};
use super::model::{Arrangement, Board, Scene, Story};
use super::text::{BOLD, Block, DIM, PLAIN, WIDTH, beside, flow, join, paint, shelve, tint, widest, wrap};

/// The narrowest that the seats' panel is drawn beside the boards.
const PANEL: usize = 44;
const GAP: usize = 3;

/// The whole position. Every line ends in `\n`.
pub fn position(scene: &Scene) -> String {
    let boards = shelve(scene.boards.iter().map(|board| boards::draw(board, scene.boards.len() > 1)), GAP);
    let room = WIDTH.saturating_sub(widest(&boards) + GAP);
    let is_beside = !boards.is_empty() && room >= PANEL;
    let columns = if is_beside { room } else { WIDTH };
    let mut panel = panel::draw(scene, columns, scene.boards.iter().any(has_seat_marks));
    panel.extend(flow(legend(scene), "  ", columns - 2).iter().map(|line| format!("  {line}")));
    let gap = if boards.is_empty() || panel.is_empty() { Vec::new() } else { vec![String::new()] };
    join(&if is_beside { beside(&boards, &panel, GAP) } else { [boards, gap, panel].concat() })
}

/// A ply's number and story, run together and wrapped. Colour is kept for the position below it.
pub fn paragraph(story: &Story) -> Block {
    let effects = (!story.effects.is_empty()).then(|| text![" — ", Text::join(story.effects.clone(), "; ")]);
    let line = format!("{}{}{}", story.numbering(), paint(BOLD, &story.act.to_string()), Text::from(effects));
    let mut lines = wrap(&line, WIDTH - 3);
    lines.iter_mut().skip(1).for_each(|line| line.insert_str(0, "   "));
    lines
}

/// A record's comments on a ply.
pub fn comments(story: &Story) -> Block {
    story.comments.iter().map(|comment| paint(DIM, &format!("   # {comment}"))).collect()
}

pub fn styled(text: &Text) -> String {
    let style = |role| match role {
        Role::Plain | Role::Kind(None) => PLAIN,
        Role::Strong => BOLD,
        Role::Quiet => DIM,
        Role::Seat(it) => tint(it).bold(),
        Role::Kind(Some(it)) => tint(it),
    };
    text.spans().iter().map(|span| paint(style(span.role), &span.words)).collect()
}

/// Whether the panel must say which mark is whose. For a shared grid it does from the start.
fn has_seat_marks(board: &Board) -> bool {
    let is_shared_grid = matches!(board.arrangement, Arrangement::Grid(_)) && board.owner.is_none();
    let by_mark = |space| boards::is_marked(board, space) || boards::lone_back(space).is_some();
    let mut tops = board.spaces.iter().filter(|space| by_mark(*space)).filter_map(|space| space.stack.top());
    is_shared_grid || tops.any(|top| top.owner.is_some())
}

fn legend(scene: &Scene) -> Vec<String> {
    let Legend { kinds, notes } = Legend::of(&scene.boards, boards::is_marked);
    let entries = kinds.into_iter().filter_map(|face| {
        let front = face.front.as_ref()?;
        Some(text![
            Text::new(Role::Kind(front.colour), &front.mark),
            " ",
            Text::quiet(&front.name),
            face.told_attribute()
        ])
    });
    entries.chain(notes).map(|entry| styled(&entry)).collect()
}
