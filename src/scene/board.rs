//! Zones with cells: grids, slots, named cells and layouts.

use std::ops::Range;

use super::text::{BOLD, Block, DIM, PLAIN, WIDTH, centre, pad, pad_left, paint, widest};
use super::tiles::Joints;
use super::{marks, piles};
use crate::spec::{Cell, DrawAs, Form, Spec, Zone, ZoneSpec};
use crate::state::{Piece, View};

const EMPTY: &str = "·";

/// Whether a zone is drawn cell by cell.
pub fn is_drawn(spec: &Spec, view: &View, id: Zone) -> bool {
    let zone = spec.zone(id);
    // One layout may hold every seat's cells, and is then drawn once.
    let drawn_before = |other: Zone| {
        let layout = &spec.zone(other).drawing.layout;
        layout.iter().flatten().flatten().any(|&cell| spec.zone_of(cell) == id)
    };
    let unused = zone.form == Form::Slots && zone.viewers.is_empty() && view.position.size(id) == 0;
    zone.has_cells()
        && piles::is_wanted(spec, view, id)
        && !is_behind_a_screen(spec, view, id)
        && !unused
        && !(0..id.index()).map(Zone::at).any(drawn_before)
}

/// Such a zone is listed like a pile: as a board it would be all but blank, and crowd out the others.
pub fn is_behind_a_screen(spec: &Spec, view: &View, id: Zone) -> bool {
    spec.zone(id).screened && !view.sees_into(spec, id)
}

pub fn draw(spec: &Spec, view: &View, id: Zone, titled: bool) -> Block {
    let zone = spec.zone(id);
    let mut block = match zone.form {
        _ if !zone.drawing.layout.is_empty() => return layout(spec, view, zone),
        Form::Grid { hex, .. } => grid(spec, view, id, hex),
        _ => slots(spec, view, zone),
    };
    if titled || zone.seat.is_some() || !matches!(zone.form, Form::Grid { .. }) {
        let owner = zone.seat.map(|seat| format!("{}'s ", marks::seat(spec, seat))).unwrap_or_default();
        block.insert(0, [owner, paint(BOLD, &zone.drawing.label)].concat());
    }
    block
}

/// The files and ranks to draw, counted from 0: when cropped, those with pieces and one more on each side.
pub fn window(spec: &Spec, view: &View, zone: &ZoneSpec) -> (Range<usize>, Range<usize>) {
    let (files, ranks) = zone.size();
    if !zone.drawing.crop {
        return (0..files, 0..ranks);
    }
    let used = || zone.cells().filter(|&cell| view.position.top(cell).is_some());
    let around = |size: usize, of: &dyn Fn(Cell) -> u16| {
        let (low, high) = (used().map(of).min().map(usize::from), used().map(of).max().map(usize::from));
        let middle = size.div_ceil(2);
        low.unwrap_or(middle).saturating_sub(2)..size.min(high.unwrap_or(middle) + 1)
    };
    let cells = &spec.geometry.cells;
    (around(files, &|cell| cells[cell.index()].file), around(ranks, &|cell| cells[cell.index()].rank))
}

fn grid(spec: &Spec, view: &View, id: Zone, hex: bool) -> Block {
    let (zone, joints) = (spec.zone(id), Joints::new(spec));
    let (files, ranks) = window(spec, view, zone);
    let mut tiled = zone.drawing.crop && !hex;
    let mut mark = |cell: Cell| {
        let pieces: Vec<Piece> = view.position.pieces(spec, cell).collect();
        let tile = joints.cell(spec, id, &pieces).filter(|_| !hex);
        tiled |= tile.is_some();
        tile.unwrap_or_else(|| stack_mark(spec, view, id, &pieces))
    };
    let cell = |file, rank| Cell::at(zone.span.start + rank * zone.size().0 + file);
    let rows: Vec<Block> =
        ranks.clone().map(|rank| files.clone().map(|file| mark(cell(file, rank))).collect()).collect();

    let heading = |file: usize| match zone.drawing.numbered_files {
        true => (file + 1).to_string(),
        false => char::from(b'a' + file as u8).to_string(),
    };
    let headings: Block = files.map(|file| paint(DIM, &heading(file))).collect();
    // Room for an owner's mark from the start, so that the board keeps its size.
    let least = if zone.seat.is_none() && spec.kinds.len() > 1 { 2 } else { 1 };
    let inner = widest(rows.iter().flatten().chain(&headings)).max(least);
    let pitch = if tiled { inner.max(3) } else { (inner + 1).next_multiple_of(if hex { 2 } else { 1 }) };
    let fit = |mark: &String| if tiled { centre(mark, pitch) } else { pad_left(mark, pitch) };
    let margin = if zone.drawing.numbered_files { 0 } else { ranks.end.to_string().len() };
    let line = |row: usize, label: &str, marks: &[String]| {
        let indent = " ".repeat(if hex { row * pitch / 2 } else { 0 });
        [indent, pad_left(label, margin), marks.iter().map(fit).collect()].concat()
    };
    let label = |rank: usize| if margin == 0 { String::new() } else { paint(DIM, &(rank + 1).to_string()) };

    // On hexagons the headings continue the slant of their files.
    let mut block = vec![line(0, "", &headings)];
    block.extend(rows.iter().zip(ranks).enumerate().map(|(row, (marks, rank))| line(row + 1, &label(rank), marks)));
    if hex {
        block.push(line(rows.len() + 1, "", &headings));
    }
    if !zone.from_top {
        block.reverse();
    }
    block
}

/// The top piece of a cell, and how many lie there if more than one.
fn stack_mark(spec: &Spec, view: &View, id: Zone, pieces: &[Piece]) -> String {
    let Some(&top) = pieces.last() else { return paint(DIM, EMPTY) };
    let mark = bracketed(spec, view, top, marks::piece_mark(spec, id, top));
    match spec.zone(id).drawing.how {
        DrawAs::Count => pieces.len().to_string(),
        DrawAs::Pieces if pieces.len() > 1 => format!("{mark}×{}", pieces.len()),
        _ => mark,
    }
}

/// Brackets a piece that lies face down, and that the viewer knows all the same.
pub fn bracketed(spec: &Spec, view: &View, piece: Piece, text: String) -> String {
    let face_down = piece.seen.is_empty() || !view.is_in_sight(spec, piece);
    if face_down && piece.kind().is_some() { format!("({text})") } else { text }
}

/// What lies on a cell, in words.
fn contents(spec: &Spec, view: &View, cell: Cell) -> String {
    let (id, height) = (spec.zone_of(cell), view.position.height(spec, cell));
    match view.position.top(cell) {
        _ if spec.zone(id).drawing.how == DrawAs::Count => paint(BOLD, &height.to_string()),
        None => paint(DIM, EMPTY),
        Some(top) if height == 1 && top.kind().is_none() => {
            let owner = marks::owner_to_tell(spec, id, top);
            let back = owner.map(|owner| marks::seat_mark(spec, owner)).unwrap_or_default() + "▒▒▒▒";
            paint(PLAIN, &[back, marks::state(spec, top, false)].concat())
        }
        Some(_) => piles::stack(spec, view, cell),
    }
}

fn slots(spec: &Spec, view: &View, zone: &ZoneSpec) -> Block {
    let names: Block = zone.cells().map(|cell| paint(BOLD, spec.cell_name(cell))).collect();
    // A bracket takes the place of the space after the name.
    let spaced = |face: String| if face.starts_with('(') { face } else { format!(" {face}") };
    let faces: Block = zone.cells().map(|cell| spaced(contents(spec, view, cell))).collect();
    // Room for any kind in brackets keeps the slots in their places, which is how people remember them.
    let longest = if zone.drawing.how == DrawAs::Count { 2 } else { widest(spec.kinds.iter().map(|kind| &kind.name)) };
    let (name_width, wanted) = (widest(&names), zone.drawing.columns);
    let room = ((WIDTH + 1) / wanted.unwrap_or(1)).saturating_sub(name_width + 1);
    let face_width = widest(&faces).max(room.min(longest + 2));
    let columns = wanted.unwrap_or(((WIDTH + 1) / (name_width + face_width + 1)).max(1));
    let slot = |(name, face): (&String, &String)| [pad_left(name, name_width), pad(face, face_width)].concat();
    let slots: Block = names.iter().zip(&faces).map(slot).collect();
    slots.chunks(columns).map(|row| row.join(" ")).collect()
}

fn layout(spec: &Spec, view: &View, zone: &ZoneSpec) -> Block {
    let rows = &zone.drawing.layout;
    let each = |text: &dyn Fn(Cell) -> String| -> Vec<Block> {
        rows.iter().map(|row| row.iter().map(|cell| cell.map(text).unwrap_or_default()).collect()).collect()
    };
    let names = each(&|cell| paint(DIM, spec.cell_name(cell)));
    let faces = each(&|cell| format!("[{}]", pad_left(&contents(spec, view, cell), 2)));
    let pitch = widest(names.iter().chain(&faces).flatten()) + 1;
    let owner = |row: &Vec<Option<Cell>>| {
        let mut seats = row.iter().flatten().map(|&cell| spec.zone(spec.zone_of(cell)).seat);
        let first = seats.next().flatten().filter(|&first| seats.all(|seat| seat == Some(first)));
        first.map(|seat| marks::seat(spec, seat) + " ").unwrap_or_default()
    };
    let owners: Block = rows.iter().map(owner).collect();
    let line = |head: &str, texts: &[String]| {
        [pad(head, widest(&owners)), texts.iter().map(|text| centre(text, pitch)).collect()].concat()
    };
    let pair = |row: usize| {
        let (names, faces) = (line("", &names[row]), line(&owners[row], &faces[row]));
        // Two rows face each other, with their names on the outside.
        if row == 1 && rows.len() == 2 { [faces, names] } else { [names, faces] }
    };
    (0..rows.len()).flat_map(pair).collect()
}

/// What the marks on the grids stand for, and the state that they cannot show.
pub fn legend(spec: &Spec, view: &View, boards: &[Zone]) -> Vec<String> {
    let is_marked = |zone: &ZoneSpec| {
        matches!(zone.form, Form::Grid { .. }) && zone.drawing.how != DrawAs::Count && zone.drawing.layout.is_empty()
    };
    let cells = boards.iter().map(|&id| spec.zone(id)).filter(|zone| is_marked(zone)).flat_map(ZoneSpec::cells);
    let (mut kinds, mut states) = (std::collections::BTreeSet::new(), Vec::new());
    for cell in cells {
        let Some(piece) = view.position.top(cell) else { continue };
        let is_tile = piece.kind().is_some_and(|kind| marks::tile_face(spec, kind, 0).is_some());
        let is_token = |kind| marks::is_plain(spec, kind) || stands_on_a_tile(spec, view, cell);
        let is_owned = marks::owner_to_tell(spec, spec.zone_of(cell), piece).is_some();
        kinds.extend(piece.kind().filter(|&kind| !(is_tile || is_owned && is_token(kind))));
        let state = marks::state(spec, piece, is_tile);
        states.extend((!state.is_empty()).then(|| paint(DIM, &format!("{}{state}", spec.cell_name(cell)))));
    }
    let entry = |kind| {
        let mark = paint(marks::kind_style(spec, kind), &marks::kind_mark(spec, kind));
        format!("{mark} {}", paint(DIM, spec.kind_name(kind)))
    };
    kinds.into_iter().map(entry).chain(states).collect()
}

fn stands_on_a_tile(spec: &Spec, view: &View, cell: Cell) -> bool {
    let lowest = view.position.pieces(spec, cell).next().and_then(Piece::kind);
    lowest.is_some_and(|kind| marks::tile_face(spec, kind, 0).is_some())
}
