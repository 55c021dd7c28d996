//! What a ply did, in words that one viewer may read.

use indexmap::{IndexMap, IndexSet};

use super::marks::owner_to_tell;
use crate::diagnostic::{printable, prose};
use crate::game::{Act, Ply};
use crate::spec::{Atom, Cell, DrawAs, Form, Kind, Lot, Seat, Seats, Spec, Zone};
use crate::state::{Event, Move, Piece, Spot, Viewer};

/// Longer lists of cells are given as their zone.
const CELLS_NAMED: usize = 8;

/// Whether a story gives the faces of pieces that were turned up where they lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faces {
    /// With the move itself, and for those who have asked for help with remembering.
    Told,
    Forgotten,
}

/// The move as the viewer saw it: each argument of another seat's secret move is `?`.
pub fn move_as_seen(spec: &Spec, seat: Seat, made: Move, viewer: Viewer) -> String {
    let action = spec.action(made.action);
    if is_open(spec, seat, made, viewer) {
        return made.spelt(spec);
    }
    // Even the number of optional arguments is secret.
    format!("{}{}", action.name, " ?".repeat(action.args.len()))
}

fn is_open(spec: &Spec, seat: Seat, made: Move, viewer: Viewer) -> bool {
    !spec.action(made.action).secret || viewer.is_in(Seats::only(seat), spec)
}

/// Plain lines on a ply: first the move, as `SEAT: MOVE`, or `setup`; then what came of it.
pub fn story(spec: &Spec, ply: &Ply, viewer: Viewer, faces: Faces) -> Vec<String> {
    let mut events: Vec<Event> = ply.events.iter().filter_map(|event| event.seen_by(viewer, spec)).collect();
    let mut lines = vec![match &ply.act {
        Act::Setup => "setup".into(),
        Act::Edit(edit) if viewer == Viewer::Referee => format!("! {}", edit.text),
        Act::Edit(_) => "! the referee changes the position".into(),
        &Act::Move(seat, made) => {
            let args = is_open(spec, seat, made, viewer).then_some(made);
            drop_retold(spec, &mut events, seat, args);
            if let (Faces::Forgotten, Some(made)) = (faces, args) {
                // Without its face, that the named cell was turned up for all is no news.
                let is_named = |cell: &Cell| names(spec, made, Atom::Cell, cell.index());
                events.retain(|it| !matches!(it, Event::Turned { piece, cell } if piece.seen == spec.everyone() && is_named(cell)));
            }
            format!("{}: {}", spec.seat_name(seat), move_as_seen(spec, seat, made, viewer))
        }
    }];
    for run in events.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b)) {
        match run[0] {
            Event::Moved { .. } => lines.extend(transfers(spec, run)),
            Event::Turned { .. } => lines.extend(turned(spec, run, faces)),
            Event::TurnedBack { .. } | Event::ChangedOwner { .. } => lines.extend(changes(spec, run)),
            Event::Rolled { .. } => lines.extend(rolls(spec, run)),
            _ => lines.extend(run.iter().filter_map(|event| single(spec, event))),
        }
    }
    lines.iter().map(|line| printable(line).replace('\n', " ")).collect()
}

/// Leaves out the first transfer that the move's own words tell, unless that would make a count wrong.
/// A secret move names no kind, so which of several came first must not show.
fn drop_retold(spec: &Spec, events: &mut Vec<Event>, mover: Seat, made: Option<Move>) {
    let Some(at) = events.iter().position(|event| retells(spec, event, mover, made)) else { return };
    let route = |event: &Event| match *event {
        Event::Moved { piece, from, to, .. } => Some((made.and(piece.kind()), from.zone(spec), to.zone(spec))),
        _ => None,
    };
    if events.iter().filter(|event| route(event) == route(&events[at])).count() == 1 {
        events.remove(at);
    }
}

/// Whether an event only says again what the move's own words say. `made` is None for a secret move.
fn retells(spec: &Spec, event: &Event, mover: Seat, made: Option<Move>) -> bool {
    let &Event::Moved { piece, from, to, was_open } = event else { return false };
    let is_own = |spot: Spot| spec.zone(spot.zone(spec)).seat == Some(mover);
    let Some(made) = made else { return is_own(from) && is_own(to) };
    let is_named = |spot| matches!(spot, Spot::Cell(cell) if names(spec, made, Atom::Cell, cell.index()));
    if matches!(from, Spot::Cell(_)) && !was_open && !is_named(from) {
        // The gap among the cells that are told would show where it lay.
        return false;
    }
    let kind_is_named = piece.kind().is_some_and(|kind| names(spec, made, Atom::Kind, kind.index()));
    let is_new = from == Spot::Zone(spec.the_box()) && piece.owner() == Some(mover);
    let is_supply = matches!(from, Spot::Zone(zone) if spec.zone(zone).seat.is_none());
    (is_named(to) && (is_named(from) || kind_is_named || is_new))
        || (kind_is_named && is_own(to) && (is_own(from) || is_supply))
}

/// Whether a move has this cell or kind among its arguments.
fn names(spec: &Spec, made: Move, atom: Atom, index: usize) -> bool {
    let mut args = spec.action(made.action).args.iter().zip(made.args).take(made.arity.into());
    args.any(|(arg, value)| arg.atom == atom && value as usize == index)
}

/// A piece's kind, if it was seen, and its owner, if that needs telling.
type Face = (Option<Kind>, Option<Seat>);

/// "fire×2, red's water"
fn counted(spec: &Spec, runs: impl Iterator<Item = (Face, usize)>) -> String {
    let entry = |((kind, owner), count): (Face, usize)| {
        let owner = owner.map(|owner| format!("{}'s ", spec.seat_name(owner))).unwrap_or_default();
        match (kind, count) {
            (None, _) => format!("{owner}{count} unseen"),
            (Some(kind), 1) => format!("{owner}{}", spec.kind_name(kind)),
            (Some(kind), _) => format!("{owner}{}×{count}", spec.kind_name(kind)),
        }
    };
    runs.map(entry).collect::<Vec<_>>().join(", ")
}

#[derive(Default)]
struct Transfer {
    pieces: Vec<Face>,
    /// Some piece lay face down before it moved.
    has_hidden: bool,
    from: IndexSet<Cell>,
    to: IndexSet<Cell>,
}

impl Transfer {
    /// In the order of their cells, where the viewer saw which lay where. Any other order could tell a secret.
    fn told(&self, spec: &Spec) -> String {
        let (mut pieces, count) = (self.pieces.clone(), self.pieces.len());
        let is_named = |cells: &IndexSet<Cell>| cells.len() == count && count <= CELLS_NAMED;
        let is_paired = is_named(&self.to) || (is_named(&self.from) && !self.has_hidden);
        if !is_paired {
            // An owner would tie a face to its cell again.
            pieces
                .iter_mut()
                .filter(|face| self.has_hidden && count > 1 && face.0.is_some())
                .for_each(|face| face.1 = None);
            pieces.sort_unstable();
        }
        let told = counted(spec, pieces.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
        let misleads = !is_paired && is_named(&self.from) && pieces.first() != pieces.last();
        if misleads { format!("{told}, in some order,") } else { told }
    }
}

/// One line for each pair of zones, however the pieces were interleaved.
fn transfers(spec: &Spec, run: &[Event]) -> Vec<String> {
    let mut groups: IndexMap<(Zone, Zone), Transfer> = IndexMap::new();
    let mut lines = Vec::new();
    for event in run {
        let &Event::Moved { piece, from, to, was_open } = event else { continue };
        let (source, target) = (from.zone(spec), to.zone(spec));
        // A pile that is refilled after some of it was taken: what follows must be told after that.
        if !groups.contains_key(&(source, target)) && source != target && groups.keys().any(|&(from, _)| from == target)
        {
            lines.extend(groups.drain(..).filter_map(|(zones, group)| transfer(spec, zones, &group)));
        }
        let group = groups.entry((source, target)).or_default();
        let owner = owner_to_tell(spec, source, piece).filter(|_| owner_to_tell(spec, target, piece).is_some());
        group.pieces.push((piece.kind(), owner));
        group.has_hidden |= !was_open;
        for (spot, cells) in [(from, &mut group.from), (to, &mut group.to)] {
            cells.extend(if let Spot::Cell(cell) = spot { Some(cell) } else { None });
        }
    }
    lines.extend(groups.iter().filter_map(|(&zones, group)| transfer(spec, zones, group)));
    lines
}

fn transfer(spec: &Spec, (source, target): (Zone, Zone), group: &Transfer) -> Option<String> {
    let (what, from, to) = (group.told(spec), place(spec, source, &group.from), place(spec, target, &group.to));
    let verb = |one: &'static str, many| if group.pieces.len() == 1 { one } else { many };
    let is_undrawn = |zone| spec.zone(zone).drawing.how == DrawAs::Nothing;
    let is_draw = spec.zone(source).viewers.is_empty() && !spec.zone(source).has_cells();
    Some(match spec.zone(target).seat {
        _ if target == spec.the_box() => format!("{what} {} from {from}", verb("is removed", "are removed")),
        _ if is_undrawn(target) && group.from.is_empty() && !is_draw => return None,
        _ if source == spec.the_box() => format!("{what} {} to {to}", verb("goes", "go")),
        Some(seat) if is_draw && group.to.is_empty() => format!("{} draws {what}", spec.seat_name(seat)),
        _ if is_draw => format!("{what} {} for {to}", verb("is drawn", "are drawn")),
        Some(seat) if spec.zone(source).seat == Some(seat) && group.from.is_empty() && group.to.is_empty() => {
            let (from, to) = (&spec.zone(source).drawing.label, &spec.zone(target).drawing.label);
            format!("{}'s {what} {} from {from} to {to}", spec.seat_name(seat), verb("goes", "go"))
        }
        _ => format!("{what} {} from {from} to {to}", verb("goes", "go")),
    })
}

fn zone_name(spec: &Spec, id: Zone) -> String {
    let zone = spec.zone(id);
    match zone.seat.filter(|_| !zone.drawing.together) {
        Some(seat) => format!("{}'s {}", spec.seat_name(seat), zone.drawing.label),
        None => format!("the {}", zone.drawing.label),
    }
}

/// "c4 and d4", "slot 3", "north's 1 and 2", or the zone itself.
fn place(spec: &Spec, id: Zone, cells: &IndexSet<Cell>) -> String {
    let (zone, names) = (spec.zone(id), prose::all_of(cells.iter().map(|&cell| spec.cell_name(cell))));
    let owner = zone.seat.map(|seat| format!("{}'s ", spec.seat_name(seat))).unwrap_or_default();
    match (zone.form, cells.len()) {
        (_, count) if count == 0 || count > CELLS_NAMED => zone_name(spec, id),
        (Form::Grid { .. }, 1) if zone.drawing.numbered_files => {
            format!("{owner}column {}", spec.geometry.cells[cells[0].index()].file)
        }
        (Form::Slots, 1) => format!("{owner}slot {names}"),
        (Form::Slots, _) => format!("{owner}slots {names}"),
        _ => format!("{owner}{names}"),
    }
}

/// A zone, the face that is told, and who saw it.
type Sight = (Zone, Option<Kind>, Seats);

/// Cells that follow each other and show the same are told together.
fn turned(spec: &Spec, run: &[Event], faces: Faces) -> Option<String> {
    let sight = |event: &Event| {
        let &Event::Turned { piece, cell } = event else { return None };
        Some(((spec.zone_of(cell), Piece::kind(piece).filter(|_| faces == Faces::Told), piece.seen), cell))
    };
    let sights: Vec<_> = run.iter().filter_map(sight).collect();
    let part = |alike: &[(Sight, Cell)]| {
        let (id, face, seen) = alike[0].0;
        let cells: IndexSet<Cell> = alike.iter().map(|it| it.1).filter(|_| spec.zone(id).has_cells()).collect();
        let (place, is_one) = (place(spec, id, &cells), cells.len() <= 1);
        let (shows, is) = if is_one { ("shows", "is") } else { ("show", "are") };
        match face {
            Some(kind) => format!("{place} {shows} {}", spec.kind_name(kind)),
            None if seen == spec.everyone() => format!("{place} {is} turned up"),
            None => format!("{place} {is} shown to {}", seats(spec, seen)),
        }
    };
    let runs = sights.chunk_by(|a, b| a.0 == b.0 && a.1 != b.1).flat_map(|alike| alike.chunks(CELLS_NAMED));
    Some(runs.map(part).collect::<Vec<_>>().join(", ")).filter(|line| !line.is_empty())
}

/// Pieces that stay where they are, and are turned back or change sides.
fn changes(spec: &Spec, run: &[Event]) -> Vec<String> {
    let mut groups: IndexMap<(Zone, Option<Seat>), IndexSet<Cell>> = IndexMap::new();
    for event in run {
        let (cell, owner) = match *event {
            Event::TurnedBack { cell } => (cell, None),
            Event::ChangedOwner { cell, owner } => (cell, Some(owner)),
            _ => continue,
        };
        groups.entry((spec.zone_of(cell), owner)).or_default().insert(cell);
    }
    let line = |(&(id, owner), cells): (&(Zone, Option<Seat>), &IndexSet<Cell>)| {
        let place = match cells.len() {
            count if count > CELLS_NAMED || !spec.zone(id).has_cells() => {
                format!("{} of {}", prose::counted(count, "piece"), zone_name(spec, id))
            }
            _ => place(spec, id, cells),
        };
        let verb = if cells.len() == 1 { "is" } else { "are" };
        let how = owner.map_or("turned back".into(), |owner| format!("now {}'s", spec.seat_name(owner)));
        format!("{place} {verb} {how}")
    };
    groups.iter().map(line).collect()
}

/// One line for the rolls of a die that follow each other, if the same seats saw them.
fn rolls(spec: &Spec, run: &[Event]) -> Vec<String> {
    let roll =
        |event: &Event| if let Event::Rolled { lot, value, to } = *event { Some((lot, to, value)) } else { None };
    let rolls: Vec<_> = run.iter().filter_map(roll).collect();
    let line = |rolls: &[(Lot, Seats, Option<i64>)]| {
        let (lot, to) = (&spec.lots[rolls[0].0.index()], rolls[0].1);
        let spelt = |roll: &(_, _, Option<i64>)| roll.2.map_or("?".into(), |value| spec.spell(lot.atom, value));
        let values = rolls.iter().map(spelt).collect::<Vec<_>>().join(" ");
        let secret = if to == spec.everyone() { String::new() } else { format!(", seen by {}", seats(spec, to)) };
        format!("{} comes up {values}{secret}", lot.name.replace('_', " "))
    };
    rolls.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(line).collect()
}

fn single(spec: &Spec, event: &Event) -> Option<String> {
    Some(match event {
        Event::Shown { zone, kinds: None, to, .. } => {
            format!("{} is shown to {}", zone_name(spec, *zone), seats(spec, *to))
        }
        Event::Shown { zone, kinds: Some(kinds), to, .. } => {
            let mut runs: Vec<_> = kinds.iter().map(|&(kind, count)| ((Some(kind), None), count)).collect();
            runs.sort_unstable();
            let what = if runs.is_empty() { "nothing".into() } else { counted(spec, runs.into_iter()) };
            format!("{} shows {what} to {}", zone_name(spec, *zone), seats(spec, *to))
        }
        Event::Shuffled { zone } => format!("{} is shuffled", zone_name(spec, *zone)),
        Event::Out { seat } => format!("{} is out of the game", spec.seat_name(*seat)),
        Event::Back { seat } => format!("{} is back in the game", spec.seat_name(*seat)),
        Event::Said { text, .. } => text.clone(),
        _ => return None,
    })
}

fn seats(spec: &Spec, seats: Seats) -> String {
    match seats {
        Seats::NONE => "nobody".into(),
        _ if seats == spec.everyone() => "all".into(),
        _ => prose::all_of(seats.iter().map(|seat| spec.seat_name(seat))),
    }
}
