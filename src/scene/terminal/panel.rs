//! Piles and vars as text: each seat's, and then those that lie between them.

use super::cards::{self, Fullness, Row};
use super::styled;
use crate::scene::face::Face;
use crate::scene::markup::{Role, Text, text};
use crate::scene::model::{Area, Contents, Counter, Gathering, Pile, Player, Run, Scene};
use crate::scene::text::{Block, TIE, flow, hang, pad, widest};

/// More kinds of tile in one pile are listed without their rotations.
const TILES_TURNED: usize = 3;

pub fn draw(scene: &Scene, columns: usize, tells_marks: bool, fullness: Fullness) -> Block {
    let head = |Player { badge, is_to_move, .. }: &Player| {
        let mark =
            (tells_marks && !badge.mark.eq_ignore_ascii_case(&badge.name)).then(|| text![" (", badge.marked(), ")"]);
        styled(&text![if *is_to_move { "> " } else { "  " }, badge.named(), mark, "  "])
    };
    let heads: Block = scene.players.iter().map(head).collect();
    let indent = widest(&heads);
    let mut lines = Block::new();
    for (player, head) in scene.players.iter().zip(&heads) {
        let items =
            player.is_out.then(|| "out of the game".to_owned()).into_iter().chain(items(&player.area, fullness));
        lines.extend(hang(&pad(head, indent), flow(items, "   ", columns.saturating_sub(indent))));
        lines.extend(tables(&player.area, columns, fullness));
    }
    if !tells_marks && widest(&lines) == indent {
        // Bare names say nothing.
        lines.clear();
    }
    let shared = scene.gatherings.iter().map(gathering).chain(items(&scene.shared, fullness));
    lines.extend(flow(shared, "   ", columns - 2).iter().map(|line| format!("  {line}")));
    lines.extend(tables(&scene.shared, columns, fullness));
    lines
}

pub fn has_cards(scene: &Scene) -> bool {
    let areas = scene.players.iter().map(|player| &player.area).chain([&scene.shared]);
    areas.flat_map(|area| &area.piles).any(|pile| cards(pile, Fullness::Whole).is_some())
}

/// A pile's cards, if it is to be drawn as a table.
fn cards(pile: &Pile, fullness: Fullness) -> Option<&[Run]> {
    let Contents::Spread(runs) = &pile.contents else { return None };
    // Text alone would make a table of every discard pile.
    let is_read = |(face, _): &Run| face.is_card() && (pile.is_private || face.showing.iter().any(|it| it.is_computed));
    (fullness >= Fullness::Lines && runs.iter().any(is_read)).then_some(runs)
}

fn tables(area: &Area, columns: usize, fullness: Fullness) -> Block {
    let mut rows = Vec::new();
    for (pile, runs) in area.piles.iter().filter_map(|pile| Some((pile, cards(pile, fullness)?))) {
        rows.push(Row::Title(text!["    ", Text::quiet(&pile.label)]));
        rows.extend(runs.iter().map(|(face, count)| Row::Card(text!["     ", face.name().times(*count)], face)));
    }
    cards::table(&rows, columns, fullness)
}

fn labelled(label: &str, value: &str) -> String {
    format!("{} {value}", styled(&Text::quiet(&format!("{label}:"))))
}

fn items(area: &Area, fullness: Fullness) -> impl Iterator<Item = String> {
    let counter = |Counter { label, value, .. }: &Counter| match value {
        Some(value) => labelled(label, &styled(value)),
        None => styled(&label.as_str().into()),
    };
    area.piles
        .iter()
        .filter(move |it| cards(it, fullness).is_none())
        .map(|it| labelled(&it.label, &pile(it)))
        .chain(area.counters.iter().map(counter))
}

fn gathering(gathering: &Gathering) -> String {
    let parts: Block =
        gathering.piles.iter().map(|(seat, it)| format!("{} {}", styled(&seat.named()), pile(it))).collect();
    labelled(&gathering.label, &parts.join(", "))
}

fn pile(Pile { size, contents, .. }: &Pile) -> String {
    let aside = |start: &str, known: &[Run]| match known {
        [] => String::new(),
        _ => format!(" ({start}{})", kinds(known, |_| Text::default())),
    };
    match contents {
        Contents::Counted => size.to_string(),
        Contents::Stack(stack) => styled(&stack.words()),
        Contents::FaceDown { known, is_whole } => {
            format!("{size}{}", aside(if *is_whole { "" } else { "with " }, known))
        }
        Contents::Held { known } => format!("{size} hidden{}", aside("with ", known)),
        Contents::Spread(runs) => {
            kinds(runs, |face| text![face.told_attribute(), rotations(face).filter(|_| runs.len() <= TILES_TURNED)])
        }
        Contents::Screened { shown, hidden } => {
            let shown = shown.iter().map(|(stack, cells)| text![stack.words(), " on ", cells.join(" ")]);
            let hidden = (*hidden > 0).then(|| format!("{hidden} hidden").into());
            styled(&Text::join(hidden.into_iter().chain(shown), ", "))
        }
    }
}

/// No line is broken between a kind and its note.
fn kinds(runs: &[Run], note: impl Fn(&Face) -> Text) -> String {
    let entry = |(face, count): &Run| {
        let name = Text::from(face.front.as_ref().map(|front| front.named()));
        styled(&text![name.times(*count), note(face)]).replace(' ', TIE)
    };
    runs.iter().map(entry).collect::<Vec<_>>().join(" ")
}

/// ` (0 └  1 ┌  2 ┐  3 ┘)`: how a tile would lie at each rotation that looks different.
fn rotations(face: &Face) -> Option<Text> {
    let (role, tile) = (Role::Kind(face.front.as_ref()?.colour), face.tile().filter(|it| !it.rotations.is_empty())?);
    let turned = |&by: &i64| text![Text::quiet(&by.to_string()), " ", Text::new(role, &tile.glyph(by).to_string())];
    Some(text![" (", Text::join(tile.rotations.iter().map(turned), "  "), ")"])
}
