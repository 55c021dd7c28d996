//! A scene as lines for a terminal, with colour codes that `anstream` strips where they are not wanted.

mod boards;
mod cards;
mod grids;
mod maps;
mod panel;
mod sheet;

use self::cards::{Fullness, Row};
use super::face::Face;
use super::legend::{EMPTY, Legend};
use super::markup::{Role, Text, text};
use super::model::{Arrangement, Board, Look, Player, Scene, Space, Story};
use super::text::{BOLD, Block, DIM, PLAIN, WIDTH, beside, flow, join, pad_left, paint, shelve, tint, widest, wrap};

/// The narrowest that the seats' panel is drawn beside the boards.
const PANEL: usize = 44;
/// The same beside a tall board, below which it would not fit the screen.
const NARROW_PANEL: usize = 28;
const GAP: usize = 3;

/// The whole position. Every line ends in `\n`.
pub fn position(scene: &Scene) -> String {
    drawn(scene, Fullness::Whole)
}

/// The same, with less of each card's text if that is what it takes to fit so many rows.
pub fn position_within(scene: &Scene, rows: usize) -> String {
    let mut fuller = [Fullness::Whole, Fullness::Lines, Fullness::Cells].into_iter().map(|it| drawn(scene, it));
    let fitting = fuller.find(|it| it.lines().count() <= rows);
    let least = || {
        [Fullness::Cells, Fullness::Names].map(|it| drawn(scene, it)).into_iter().min_by_key(|it| it.lines().count())
    };
    fitting.or_else(least).unwrap_or_default()
}

fn drawn(scene: &Scene, fullness: Fullness) -> String {
    let (tables, pictures): (Vec<&Board>, Vec<&Board>) =
        scene.boards.iter().partition(|board| fullness > Fullness::Names && is_table(board, scene));
    let mut boards = shelve(pictures.iter().map(|board| boards::draw(board, scene.boards.len() > 1)), GAP);
    boards.extend(cards::table(&tables.iter().flat_map(|board| rows(board)).collect::<Vec<_>>(), WIDTH, fullness));
    let room = WIDTH.saturating_sub(widest(&boards) + GAP);
    let is_tall = boards.len() > 12 && scene.boards.iter().any(|board| board.look != Look::Plain || board.has_parts());
    let least = if is_tall { NARROW_PANEL } else { PANEL };
    let is_beside = !boards.is_empty() && tables.is_empty() && room >= least && !panel::has_cards(scene);
    let columns = if is_beside { room } else { WIDTH };
    let mut panel = panel::draw(scene, columns, scene.boards.iter().any(has_seat_marks), fullness);
    panel.extend(flow(legend(scene), "  ", columns - 2).iter().map(|line| format!("  {line}")));
    let gap = if boards.is_empty() || panel.is_empty() { Vec::new() } else { vec![String::new()] };
    join(&if is_beside { beside(&boards, &panel, GAP) } else { [boards, gap, panel].concat() })
}

/// Slots are a table while they, or another seat's of that name, hold a card with something to read.
fn is_table(board: &Board, scene: &Scene) -> bool {
    let alike = scene.boards.iter().filter(|other| other.label == board.label);
    let mut faces = alike.flat_map(|it| &it.spaces).flat_map(|space| &space.stack.runs);
    matches!(board.arrangement, Arrangement::Series { is_named: false, .. })
        && !board.is_counted
        && faces.any(|(face, _)| face.is_card())
}

fn rows(board: &Board) -> Vec<Row<'_>> {
    let mut rows = vec![Row::Title(text![board.title(), board.spaces.is_empty().then_some(": empty")])];
    let longest = widest(board.spaces.iter().map(|space| &space.name));
    for Space { name, stack, .. } in &board.spaces {
        let head = |at: usize| Text::strong(&format!(" {} ", pad_left(if at == 0 { name } else { "" }, longest)));
        let runs = stack.runs.iter().enumerate();
        rows.extend(runs.map(|(at, (face, count))| Row::Card(text![head(at), face.name().times(*count)], face)));
        let rest = match stack.undrawn() {
            0 => (stack.height == 0).then(|| Text::quiet(EMPTY)),
            more => Some(format!("on {more} more").into()),
        };
        rows.extend(rest.map(|rest| Row::Other(text![head(stack.runs.len()), rest])));
    }
    rows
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
    let is_shared_grid =
        matches!(board.arrangement, Arrangement::Grid(_) | Arrangement::Map(_)) && board.owner.is_none();
    let by_mark = |space| boards::is_marked(board, space) || boards::lone_back(space).is_some();
    let mut tops = board.spaces.iter().filter(|space| by_mark(*space)).filter_map(|space| space.stack.top());
    is_shared_grid || tops.any(|top| top.owner.is_some())
}

fn legend(scene: &Scene) -> Vec<String> {
    let Legend { kinds, notes } = Legend::of(&scene.boards, boards::is_marked);
    let entries = kinds.into_iter().filter_map(|face| {
        let front = face.front.as_ref()?;
        let glyphs = glyphs(scene, face);
        Some(text![
            if glyphs.is_empty() { Text::new(Role::Kind(front.colour), &front.mark) } else { glyphs },
            " ",
            Text::quiet(&front.name),
            face.told_attribute()
        ])
    });
    entries.chain(notes).map(|entry| styled(&entry)).chain(scene.boards.iter().flat_map(regions)).collect()
}

/// The glyphs on show for a face's kind, in the order of the seats.
fn glyphs(scene: &Scene, face: &Face) -> Text {
    let of = |player: &Player| {
        let is_alike = |top: &Face| top.front == face.front && top.owner.as_ref() == Some(&player.badge);
        let mut spaces = scene.boards.iter().flat_map(|board| &board.spaces);
        spaces
            .find_map(|space| space.glyph.as_deref().filter(|_| space.stack.top().is_some_and(is_alike)))
            .map(Text::from)
    };
    scene.players.iter().filter_map(of).collect()
}

/// Each region's shading; or its cells, where they are known by their names.
fn regions(board: &Board) -> impl Iterator<Item = String> {
    board.regions.iter().enumerate().map(move |(index, region)| {
        let name = paint(tint(region.colour), &region.name);
        if let Arrangement::Grid(_) | Arrangement::Map(Some(_)) = board.arrangement {
            return format!("{} {name}", boards::shading(board, index));
        }
        let cells: Vec<&str> =
            board.spaces.iter().filter(|it| it.region == Some(index)).map(|it| it.name.as_str()).collect();
        format!("{name}: {}", paint(DIM, &cells.join(" ")))
    })
}
