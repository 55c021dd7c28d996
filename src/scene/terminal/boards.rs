//! Boards as text.

use super::{grids, maps, styled};
use crate::scene::face::{Badge, Face, Line};
use crate::scene::legend::EMPTY;
use crate::scene::markup::{Role, Text, text};
use crate::scene::model::{Arrangement, Board, Look, Space, Stack, Touch};
use crate::scene::text::{BOLD, Block, DIM, PLAIN, WIDTH, centre, pad, pad_left, paint, tint, widest, width};

pub fn draw(board: &Board, has_company: bool) -> Block {
    let (mut block, is_titled) = match &board.arrangement {
        _ if board.spaces.is_empty() => return vec![styled(&text![board.title(), ": empty"])],
        Arrangement::Grid(it) => (grids::draw(board, it), has_company || board.owner.is_some()),
        Arrangement::Map(headings) => (maps::draw(board, headings.as_ref()), has_company || board.owner.is_some()),
        &Arrangement::Layout { rows, .. } if board.look == Look::Triangles => {
            (maps::triangles(board, rows), has_company)
        }
        &Arrangement::Layout { rows, columns } => (layout(board, rows, columns), has_company),
        Arrangement::Series { columns, longest, .. } => {
            (series(board, &board.spaces.iter().collect::<Vec<_>>(), *columns, width(longest)), true)
        }
    };
    if is_titled {
        block.insert(0, styled(&board.title()));
    }
    block
}

/// Whether a cell's pieces are drawn by marks. Off a grid there is room for words, unless the ruleset has symbols.
pub fn is_marked(board: &Board, space: &Space) -> bool {
    match board.arrangement {
        Arrangement::Grid(_) | Arrangement::Map(_) => true,
        Arrangement::Layout { .. } if board.look == Look::Triangles => true,
        Arrangement::Series { is_named: false, .. } => false,
        _ => space.stack.top().is_some_and(Face::has_symbol),
    }
}

/// A cell's only piece, if it is hidden.
pub fn lone_back(space: &Space) -> Option<&Face> {
    space.stack.top().filter(|top| space.stack.height == 1 && top.front.is_none())
}

/// The mark of an empty cell in a board's nth region.
pub fn shading(board: &Board, region: usize) -> String {
    const SHADES: [&str; 8] = ["░", "▒", "▓", "~", "^", "=", ":", "'"];
    paint(tint(board.regions[region].colour), SHADES[region % SHADES.len()])
}

/// What stands for a cell's pieces where there is room only for marks.
pub fn mark(board: &Board, space: &Space, is_joined: bool) -> String {
    let owner = space.stack.top().and_then(|top| top.owner.as_ref()).or(space.owner.as_ref());
    match (&space.glyph, owner, space.region) {
        (Some(glyph), Some(owner), _) => styled(&Text::new(Role::Seat(owner.colour), glyph)),
        _ if space.stack.height > 0 => {
            styled(&tile(&space.stack, is_joined).unwrap_or_else(|| stack_mark(&space.stack)))
        }
        (.., Some(region)) => shading(board, region),
        _ => paint(DIM, if space.is_dotted { "+" } else { EMPTY }),
    }
}

/// Underlines a cell that the last move changed, and inverts one that it named.
pub fn touched(space: &Space, text: &str) -> String {
    let style = match space.touch {
        None => return text.into(),
        Some(Touch::Named) => PLAIN.invert(),
        Some(Touch::Changed) => PLAIN.underline(),
    };
    let reset = anstyle::Reset.to_string();
    format!("{style}{}{reset}", text.replace(&reset, &format!("{reset}{style}")))
}

/// A cell's name in its region's colour.
pub fn tinted(board: &Board, space: &Space, usual: anstyle::Style, name: &str) -> String {
    paint(space.region.map_or(usual, |region| tint(board.regions[region].colour)), name)
}

/// The top piece of a cell, and how many lie there if more than one.
fn stack_mark(stack: &Stack) -> Text {
    match stack.top() {
        None if stack.height == 0 => Text::quiet(EMPTY),
        None => stack.height.to_string().into(),
        Some(top) => top.mark().times(stack.height - stack.undrawn()),
    }
}

/// The tile between its joints. A piece that stands on it takes the place of the right one.
fn tile(stack: &Stack, is_joined: bool) -> Option<Text> {
    let (ground, top) = (stack.ground()?, stack.top()?);
    let role = Role::Kind(ground.front.as_ref()?.colour);
    let [_, right, _, left] = ground.tile()?.lines_at(ground.rotation);
    let arm = |line| match line {
        _ if !is_joined => Text::default(),
        Some(Line::Thin) => Text::new(role, "─"),
        Some(Line::Double) => Text::new(role, "═"),
        Some(Line::Thick) => Text::new(role, "━"),
        None => " ".into(),
    };
    let right = match &top.owner {
        Some(owner) => owner.marked(),
        None if stack.height - stack.undrawn() > 1 => top.mark(),
        None => arm(right),
    };
    Some(text![arm(left), Text::new(role, &ground.kind_mark()), right])
}

/// What lies on a cell that is on no grid.
fn contents(board: &Board, space: &Space) -> String {
    let stack = &space.stack;
    if space.glyph.is_some() {
        return touched(space, &mark(board, space, false));
    }
    let text = match lone_back(space) {
        _ if board.is_counted => Text::strong(&stack.height.to_string()),
        _ if stack.height == 0 => Text::quiet(EMPTY),
        Some(back) => text![back.owner.as_ref().map(Badge::marked), "▒▒▒▒", back.told_state(|_| true)],
        None if is_marked(board, space) => tile(stack, false).unwrap_or_else(|| stack_mark(stack)),
        None => stack.words(),
    };
    touched(space, &styled(&text))
}

/// A cell's name, with its seat if nothing else says that.
fn name(space: &Space, is_owner_told: bool) -> String {
    let owner = space.owner.as_ref().filter(|_| !is_owner_told).map(|owner| format!("{}.", owner.name));
    owner.unwrap_or_default() + space.name.as_str()
}

pub fn series(board: &Board, spaces: &[&Space], wanted: Option<usize>, longest: usize) -> Block {
    let names: Block =
        spaces.iter().map(|space| tinted(board, space, BOLD, &name(space, board.owner.is_some()))).collect();
    // A bracket takes the place of the space after the name.
    let spaced = |space: &&Space| {
        let is_bracketed = space.stack.top().is_some_and(|top| top.is_remembered);
        format!("{}{}", if is_bracketed { "" } else { " " }, contents(board, space))
    };
    let faces: Block = spaces.iter().map(spaced).collect();
    // Room for any kind in brackets keeps the slots in their places, which is how people remember them.
    let (name_width, longest) = (widest(&names), if board.is_counted { 2 } else { longest });
    let room = ((WIDTH + 1) / wanted.unwrap_or(1)).saturating_sub(name_width + 1);
    let face_width = widest(&faces).max(room.min(longest + 2));
    let columns = wanted.unwrap_or(((WIDTH + 1) / (name_width + face_width + 1)).max(1));
    let slot = |(name, face): (&String, &String)| [pad_left(name, name_width), pad(face, face_width)].concat();
    let slots: Block = names.iter().zip(&faces).map(slot).collect();
    slots.chunks(columns).map(|row| row.join(" ")).collect()
}

fn layout(board: &Board, rows: usize, columns: usize) -> Block {
    let (mut laid, mut left_out) = (vec![vec![None; columns]; rows], Vec::new());
    for space in &board.spaces {
        match laid.get_mut(usize::from(space.at.y)).and_then(|row| row.get_mut(usize::from(space.at.x / 2))) {
            Some(place) => *place = Some(space),
            None => left_out.push(space),
        }
    }
    let owner = |row: &Vec<Option<&Space>>| {
        let mut seats = row.iter().flatten().map(|space| space.owner.as_ref());
        let first = seats.next().flatten().filter(|&first| seats.all(|seat| seat == Some(first)));
        first.map(|seat| styled(&seat.named()) + " ").unwrap_or_default()
    };
    let owners: Block = laid.iter().map(owner).collect();
    let each = |text: &dyn Fn(usize, &Space) -> String| -> Vec<Block> {
        let row = |(at, row): (usize, &Vec<Option<&Space>>)| {
            row.iter().map(|space| space.map(|space| text(at, space)).unwrap_or_default()).collect()
        };
        laid.iter().enumerate().map(row).collect()
    };
    let names = each(&|row, space| tinted(board, space, DIM, &name(space, !owners[row].is_empty())));
    let faces = each(&|_, space| format!("[{}]", pad_left(&contents(board, space), 2)));
    let pitch = widest(names.iter().chain(&faces).flatten()) + 1;
    let line = |head: &str, texts: &[String]| {
        [pad(head, widest(&owners)), texts.iter().map(|text| centre(text, pitch)).collect()].concat()
    };
    let pair = |row: usize| {
        let (names, faces) = (line("", &names[row]), line(&owners[row], &faces[row]));
        // Two rows face each other, with their names on the outside.
        if row == 1 && rows == 2 { [faces, names] } else { [names, faces] }
    };
    (0..rows).flat_map(pair).chain(series(board, &left_out, None, 0)).collect()
}
