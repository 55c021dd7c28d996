//! Piles and vars: what each seat has, and what lies between them.

use indexmap::IndexMap;

use super::text::{self, Block, DIM, PLAIN, paint};
use super::{board, marks, tiles};
use crate::spec::{Atom, Cell, DrawAs, Form, Kind, NONE, Seat, Spec, Ty, VarSpec, Zone};
use crate::state::View;

/// More kinds of tile in one pile are listed without their rotations.
const TILES_TURNED: usize = 3;

/// Whether the ruleset wants a zone on the screen now.
pub fn is_wanted(spec: &Spec, view: &View, id: Zone) -> bool {
    let zone = spec.zone(id);
    let replaces = |other: Zone| {
        let (name, seat) = (&spec.zone(other).name, spec.zone(other).seat);
        zone.drawing.until.as_ref() == Some(name)
            && (seat.is_none() || zone.seat.is_none() || seat == zone.seat)
            && view.position.size(other) > 0
    };
    zone.drawing.how != DrawAs::Nothing && !spec.zone_ids().any(replaces)
}

/// The shared piles and vars, and then each seat's.
pub fn panel(spec: &Spec, view: &View, columns: usize, marked: bool) -> Block {
    let head = |seat: Seat| {
        let pointer = if view.position.to_move() == Some(seat) { ">" } else { " " };
        let mark = marks::seat_mark(spec, seat);
        let tell = marked && !mark.eq_ignore_ascii_case(spec.seat_name(seat));
        let mark = if tell { format!(" ({})", paint(marks::seat_style(spec, seat), &mark)) } else { String::new() };
        format!("{pointer} {}{mark}  ", marks::seat(spec, seat))
    };
    let heads: Block = spec.everyone().iter().map(head).collect();
    let indent = text::widest(&heads);
    let mut lines = Block::new();
    for (seat, head) in spec.everyone().iter().zip(&heads) {
        let out = (!view.position.playing.contains(seat)).then(|| "out of the game".to_owned());
        let items = out.into_iter().chain(items(spec, view, Some(seat)));
        lines.extend(text::hang(&text::pad(head, indent), text::flow(items, "   ", columns.saturating_sub(indent))));
    }
    if !marked && text::widest(&lines) == indent {
        // Bare names say nothing.
        lines.clear();
    }
    let shared = together(spec, view).chain(items(spec, view, None));
    lines.extend(text::flow(shared, "   ", columns - 2).iter().map(|line| format!("  {line}")));
    lines
}

fn labelled(label: &str, value: &str) -> String {
    format!("{} {value}", paint(DIM, &format!("{label}:")))
}

fn items<'a>(spec: &'a Spec, view: &'a View, seat: Option<Seat>) -> impl Iterator<Item = String> {
    let own = move |&id: &Zone| spec.zone(id).seat == seat && !(seat.is_some() && spec.zone(id).drawing.together);
    let piles = spec.zone_ids().filter(own);
    let piles = piles.filter_map(|id| Some(labelled(&spec.zone(id).drawing.label, &pile(spec, view, id)?)));
    let vars = spec.vars.iter().filter(move |var| var.show && var.per_seat == seat.is_some());
    piles.chain(vars.filter_map(move |var| self::var(spec, view, var, seat)))
}

/// The seats' piles that are drawn on one line.
fn together<'a>(spec: &'a Spec, view: &'a View) -> impl Iterator<Item = String> {
    let firsts = spec.zone_ids().filter(|&id| spec.zone(id).drawing.together && spec.zone(id).seat == Some(Seat(0)));
    firsts.filter_map(|first| {
        let own = |seat: Seat| pile(spec, view, Zone::at(first.index() + seat.index()));
        // Starting after the seat to move gives the order in which the pieces came.
        let start = view.position.to_move().map_or(0, Seat::index);
        let seats = (0..spec.seats.len()).map(|at| Seat::at((start + at) % spec.seats.len()));
        let parts: Block =
            seats.filter_map(|seat| Some(format!("{} {}", marks::seat(spec, seat), own(seat)?))).collect();
        (!parts.is_empty()).then(|| labelled(&spec.zone(first).drawing.label, &parts.join(", ")))
    })
}

/// None for a pile that is empty or not drawn.
fn pile(spec: &Spec, view: &View, id: Zone) -> Option<String> {
    let (zone, size) = (spec.zone(id), view.position.size(id));
    if size == 0 || !is_wanted(spec, view, id) {
        return None;
    }
    if zone.has_cells() {
        return board::is_behind_a_screen(spec, view, id).then(|| behind_a_screen(spec, view, id));
    }
    let count = size.to_string();
    if zone.drawing.how == DrawAs::Count {
        return Some(count);
    }
    if zone.form == Form::Stack {
        let cell = Cell::at(zone.span.start);
        let is_blank = view.position.pieces(spec, cell).all(|piece| piece.kind().is_none() && piece.state == 0);
        return Some(if is_blank { count } else { stack(spec, view, cell) });
    }
    let held: Vec<(Kind, usize)> = view.position.contents(spec, id).collect();
    let known = view.known_in(id);
    let count = if zone.viewers.is_empty() { count } else { count + " hidden" };
    Some(match (held.is_empty(), zone.viewers.is_empty()) {
        (true, _) if known.is_empty() => count,
        (true, _) => format!("{count} (with {})", kinds(spec, known, |_| None)),
        (false, true) => format!("{count} ({})", kinds(spec, &held, |_| None)),
        (false, false) => kinds(spec, &held, |kind| {
            let turned = || tiles::rotations(spec, kind).filter(|_| held.len() <= TILES_TURNED);
            attribute(spec, kind, zone.drawing.showing.as_deref()).or_else(turned)
        }),
    })
}

/// "15 hidden, tower on a1 a2"
pub fn behind_a_screen(spec: &Spec, view: &View, id: Zone) -> String {
    let mut shown: IndexMap<String, Vec<&str>> = IndexMap::new();
    for cell in spec.zone(id).cells().filter(|&cell| view.position.top(cell).is_some()) {
        shown.entry(stack(spec, view, cell)).or_default().push(spec.cell_name(cell));
    }
    let hidden = view.position.size(id) - shown.values().map(Vec::len).sum::<usize>();
    let shown = shown.iter().map(|(piece, cells)| format!("{piece} on {}", paint(PLAIN, &cells.join(" "))));
    (hidden > 0).then(|| format!("{hidden} hidden")).into_iter().chain(shown).collect::<Vec<_>>().join(", ")
}

fn times(name: &str, count: usize) -> String {
    if count == 1 { name.into() } else { format!("{name}×{count}") }
}

fn kinds(spec: &Spec, kinds: &[(Kind, usize)], note: impl Fn(Kind) -> Option<String>) -> String {
    let entry = |&(kind, count): &(Kind, usize)| {
        let name = times(&paint(marks::kind_style(spec, kind), spec.kind_name(kind)), count);
        note(kind).map_or(name.clone(), |note| format!("{name} {note}").replace(' ', text::TIE))
    };
    kinds.iter().map(entry).collect::<Vec<_>>().join(" ")
}

/// `(cost 3)`
fn attribute(spec: &Spec, kind: Kind, name: Option<&str>) -> Option<String> {
    let attribute = spec.attributes.iter().find(|it| Some(it.name.to_lowercase().as_str()) == name)?;
    Some(paint(DIM, &format!("({} {})", attribute.name, spec.spell_all(attribute.ty, &attribute.values[kind.index()]))))
}

/// The pieces on a cell, from the top.
pub fn stack(spec: &Spec, view: &View, cell: Cell) -> String {
    let id = spec.zone_of(cell);
    let name = |piece: crate::state::Piece| match piece.kind() {
        Some(kind) => board::bracketed(spec, view, piece, marks::piece_name(spec, id, piece, kind)),
        None => format!("?{}", paint(DIM, &marks::state(spec, piece, false))),
    };
    let names: Block = view.position.pieces(spec, cell).rev().map(name).collect();
    match &names[..] {
        [top, _, ..] if spec.zone(id).drawing.how == DrawAs::Top => format!("{top} on {} more", names.len() - 1),
        _ => names.chunk_by(|a, b| a == b).map(|run| times(&run[0], run.len())).collect::<Vec<_>>().join(" "),
    }
}

/// None while it says nothing: false, empty or none.
pub fn var(spec: &Spec, view: &View, var: &VarSpec, seat: Option<Seat>) -> Option<String> {
    let Some(items) = view.var(spec, var, seat) else {
        let marks = vec!["?"; view.length(var, seat).unwrap_or(1)];
        return (!marks.is_empty()).then(|| labelled(&var.label, &marks.join(" ")));
    };
    let atom = var.ty.item().unwrap_or(Atom::Number);
    let spelt = |&item: &i64| match atom {
        Atom::Seat if item != NONE => marks::seat(spec, Seat::at(item as usize)),
        _ => paint(PLAIN, &spec.spell(atom, item)),
    };
    match (var.ty, &items[..]) {
        (_, [] | [NONE]) | (Ty::One(Atom::Boolean), [0]) => None,
        (Ty::One(Atom::Boolean), _) => Some(paint(PLAIN, &var.label)),
        _ => Some(labelled(&var.label, &items.iter().map(spelt).collect::<Vec<_>>().join(" "))),
    }
}
