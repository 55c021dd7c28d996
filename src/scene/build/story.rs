//! What a ply did, in words that one viewer may read.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::faces::badge;
use super::transfers::transfers;
use crate::diagnostic::prose;
use crate::game::{Act, Ply};
use crate::scene::markup::{Colour, Role, Text, text};
use crate::scene::model::{Roll, Story, Touch};
use crate::spec::{Atom, Cell, DrawAs, Form, Kind, Lot, Seat, Seats, Spec, Zone};
use crate::state::{Event, Move, Piece, Spot, Viewer};

/// Longer lists of cells are given as their zone.
pub const CELLS_NAMED: usize = 8;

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

pub fn is_open(spec: &Spec, seat: Seat, made: Move, viewer: Viewer) -> bool {
    !spec.action(made.action).secret || viewer.is_in(Seats::only(seat), spec)
}

impl Story {
    pub fn of(spec: &Spec, ply: &Ply, viewer: Viewer, faces: Faces) -> Self {
        let mut events: Vec<Event> = ply.events.iter().filter_map(|event| event.seen_by(viewer, spec)).collect();
        let act = match &ply.act {
            Act::Setup => "setup".into(),
            Act::Edit(edit) if viewer == Viewer::Referee => format!("! {}", edit.text).into(),
            Act::Edit(_) => "! the referee changes the position".into(),
            &Act::Move(mover, made) => {
                let args = is_open(spec, mover, made, viewer).then_some(made);
                drop_retold(spec, &mut events, mover, args);
                events.retain(|event| !args.is_some_and(|made| retells_attaching(spec, event, made)));
                if let (Faces::Forgotten, Some(made)) = (faces, args) {
                    // Without its face, that the named cell was turned up for all is no news.
                    let is_named = |cell: &Cell| names(spec, made, Atom::Cell, cell.index());
                    events.retain(|it| !matches!(it, Event::Turned { piece, cell } if piece.seen == spec.everyone() && is_named(cell)));
                }
                let customary = ply.customary.as_ref().filter(|_| args.is_some()).map(|it| format!(" ({it})"));
                text![seat(spec, mover), ": ", move_as_seen(spec, mover, made, viewer), customary]
            }
        };
        let mut effects = Vec::new();
        for run in events.chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b)) {
            match run[0] {
                Event::Moved { .. } => effects.extend(transfers(spec, run)),
                Event::Turned { .. } => effects.extend(turned(spec, run, faces)),
                Event::TurnedBack { .. } | Event::ChangedOwner { .. } => effects.extend(changes(spec, run)),
                Event::Rolled { .. } => effects.extend(rolls(spec, run)),
                _ => effects.extend(run.iter().filter_map(|event| single(spec, event))),
            }
        }
        let roll = |event: &Event| {
            let &Event::Rolled { lot, value, .. } = event else { return None };
            let lot = &spec.lots[lot.index()];
            Some(Roll { die: lot.name.replace('_', " "), value: value.map(|value| spec.spell(lot.atom, value)) })
        };
        Self {
            number: matches!(ply.act, Act::Move(..)).then_some(ply.number),
            act,
            effects,
            rolls: events.iter().filter_map(roll).collect(),
            comments: if viewer == Viewer::Referee { ply.comments.clone() } else { Vec::new() },
        }
    }
}

/// The cells that the viewer saw a move name or change.
pub fn touched(spec: &Spec, ply: &Ply, viewer: Viewer) -> HashMap<Cell, Touch> {
    let Act::Move(mover, made) = ply.act else { return HashMap::new() };
    let spots = |event| match event {
        Event::Moved { from, to, .. } => vec![from, to],
        Event::Turned { cell, .. }
        | Event::TurnedBack { cell }
        | Event::ChangedOwner { cell, .. }
        | Event::Attached { cell, .. } => {
            vec![Spot::Cell(cell)]
        }
        _ => Vec::new(),
    };
    let changed = ply.events.iter().filter_map(|event| event.seen_by(viewer, spec)).flat_map(spots);
    let changed =
        changed.filter_map(|spot| if let Spot::Cell(cell) = spot { Some((cell, Touch::Changed)) } else { None });
    let named = made.cells(spec).filter(|_| is_open(spec, mover, made, viewer));
    changed.chain(named.map(|cell| (cell, Touch::Named))).collect()
}

pub fn seat(spec: &Spec, seat: Seat) -> Text {
    badge(spec, seat).named()
}

/// "red's "
pub fn owning(spec: &Spec, owner: Option<Seat>) -> Text {
    owner.map(|owner| badge(spec, owner).owning()).into()
}

fn kind_name(spec: &Spec, kind: Kind) -> Text {
    let own = &spec.kinds[kind.index()];
    Text::new(Role::Kind(own.colour.as_deref().and_then(Colour::named)), &own.name)
}

/// Leaves out the transfer that the move's own words tell, unless the rest would then read as if it had not happened.
/// A secret move names no kind, so which of several came first must not show.
fn drop_retold(spec: &Spec, events: &mut Vec<Event>, mover: Seat, made: Option<Move>) {
    let course = |event: &Event| match *event {
        Event::Moved { piece, from, to, .. } => Some((made.and(piece.kind()), (from.zone(spec), to.zone(spec)))),
        _ => None,
    };
    let Some(at) = events.iter().position(|event| retells(spec, event, mover, made)) else { return };
    let Some((kind, route)) = course(&events[at]) else { return };
    let is_companion = |event: &Event| match course(event) {
        Some((other, way)) if other == kind => way == route,
        Some(_) => retells(spec, event, mover, made),
        None => false,
    };
    if events.iter().filter(|event| is_companion(event)).count() == 1 {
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

fn retells_attaching(spec: &Spec, event: &Event, made: Move) -> bool {
    matches!(*event, Event::Attached { kind, cell } if names(spec, made, Atom::Kind, kind.index()) && names(spec, made, Atom::Cell, cell.index()))
}

/// Whether a move has this cell or kind among its arguments.
fn names(spec: &Spec, made: Move, atom: Atom, index: usize) -> bool {
    let mut args = made.arguments(spec);
    args.any(|(arg, value)| arg.atom == atom && value as usize == index)
}

/// A piece's kind, if it was seen, and its owner, if that needs telling.
pub type Sort = (Option<Kind>, Option<Seat>);

/// "fire×2, red's water"
pub fn counted(spec: &Spec, runs: impl Iterator<Item = (Sort, usize)>) -> Text {
    let entry = |((kind, owner), count): (Sort, usize)| match kind {
        None => text![owning(spec, owner), format!("{count} unseen")],
        Some(kind) => text![owning(spec, owner), kind_name(spec, kind).times(count)],
    };
    Text::join(runs.map(entry), ", ")
}

fn zone_name(spec: &Spec, id: Zone) -> Text {
    let zone = spec.zone(id);
    let owner = zone.seat.filter(|_| !zone.drawing.together);
    text![owner.map_or("the ".into(), |_| owning(spec, owner)), zone.drawing.label.as_str()]
}

/// "c4 and d4", "slot 3", "north's 1 and 2", or the zone itself.
pub fn place(spec: &Spec, id: Zone, cells: &IndexSet<Cell>) -> Text {
    let (zone, names) = (spec.zone(id), prose::all_of(cells.iter().map(|&cell| spec.cell_name(cell))));
    let is_namesake = |other| {
        let it = spec.zone(other);
        let are_both_drawn =
            it.drawing.until.is_none() && zone.drawing.until.is_none() && it.drawing.how != DrawAs::Nothing;
        other != id && (it.form, it.seat) == (Form::Slots, zone.seat) && are_both_drawn
    };
    let names = match (zone.form, cells.len()) {
        (_, count) if count == 0 || count > CELLS_NAMED => return zone_name(spec, id),
        (Form::Grid { .. }, 1) if zone.drawing.numbered_files => {
            format!("column {}", spec.geometry.cells[cells[0].index()].file)
        }

        (Form::Slots, 1) => format!("slot {names}"),
        (Form::Slots, _) => format!("slots {names}"),
        _ => names,
    };
    match zone.form == Form::Slots && spec.zone_ids().any(is_namesake) {
        true => text![names, " of ", zone_name(spec, id)],
        false => text![owning(spec, zone.seat), names],
    }
}

/// A zone, the face that is told, and who saw it.
type Sight = (Zone, Option<Kind>, Seats);

/// Cells that follow each other and show the same are told together.
fn turned(spec: &Spec, run: &[Event], faces: Faces) -> Option<Text> {
    let sight = |event: &Event| {
        let &Event::Turned { piece, cell } = event else { return None };
        Some(((spec.zone_of(cell), Piece::kind(piece).filter(|_| faces == Faces::Told), piece.seen), cell))
    };
    let sights: Vec<_> = run.iter().filter_map(sight).collect();
    let part = |alike: &[(Sight, Cell)]| {
        let (id, face, seen) = alike[0].0;
        let cells: IndexSet<Cell> = alike.iter().map(|it| it.1).filter(|_| spec.zone(id).has_cells()).collect();
        let (place, is_one) = (place(spec, id, &cells), cells.len() <= 1);
        let (shows, is) = if is_one { (" shows ", " is") } else { (" show ", " are") };
        match face {
            Some(kind) => text![place, shows, kind_name(spec, kind)],
            None if seen == spec.everyone() => text![place, is, " turned up"],
            None => text![place, is, " shown to ", seats(spec, seen)],
        }
    };
    let runs = sights.chunk_by(|a, b| a.0 == b.0 && a.1 != b.1).flat_map(|alike| alike.chunks(CELLS_NAMED));
    Some(Text::join(runs.map(part), ", ")).filter(|line| !line.is_empty())
}

/// Pieces that stay where they are, and are turned back or change sides.
fn changes(spec: &Spec, run: &[Event]) -> Vec<Text> {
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
                text![prose::counted(count, "piece"), " of ", zone_name(spec, id)]
            }
            _ => place(spec, id, cells),
        };
        let verb = if cells.len() == 1 { " is " } else { " are " };
        let how = owner.map_or("turned back".into(), |owner| text!["now ", seat(spec, owner), "'s"]);
        text![place, verb, how]
    };
    groups.iter().map(line).collect()
}

/// One line for the rolls of a die that follow each other, if the same seats saw them.
fn rolls(spec: &Spec, run: &[Event]) -> Vec<Text> {
    let roll =
        |event: &Event| if let Event::Rolled { lot, value, to } = *event { Some((lot, to, value)) } else { None };
    let rolls: Vec<_> = run.iter().filter_map(roll).collect();
    let line = |rolls: &[(Lot, Seats, Option<i64>)]| {
        let (lot, to) = (&spec.lots[rolls[0].0.index()], rolls[0].1);
        let spelt = |roll: &(_, _, Option<i64>)| roll.2.map_or("?".into(), |value| spec.spell(lot.atom, value));
        let values = rolls.iter().map(spelt).collect::<Vec<_>>().join(" ");
        let secret = (to != spec.everyone()).then(|| text![", seen by ", seats(spec, to)]);
        text![lot.name.replace('_', " "), " comes up ", values, secret]
    };
    rolls.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)).map(line).collect()
}

fn single(spec: &Spec, event: &Event) -> Option<Text> {
    Some(match event {
        Event::Shown { zone, kinds: None, to, .. } => {
            text![zone_name(spec, *zone), " is shown to ", seats(spec, *to)]
        }
        Event::Shown { zone, kinds: Some(kinds), to, .. } => {
            let mut runs: Vec<_> = kinds.iter().map(|&(kind, count)| ((Some(kind), None), count)).collect();
            runs.sort_unstable();
            let what = if runs.is_empty() { "nothing".into() } else { counted(spec, runs.into_iter()) };
            text![zone_name(spec, *zone), " shows ", what, " to ", seats(spec, *to)]
        }
        Event::Shuffled { zone } => text![zone_name(spec, *zone), " is shuffled"],
        Event::Out { seat: who } => text![seat(spec, *who), " is out of the game"],
        Event::Back { seat: who } => text![seat(spec, *who), " is back in the game"],
        &Event::Attached { kind, cell } => {
            text![kind_name(spec, kind), " is attached to ", place(spec, spec.zone_of(cell), &[cell].into())]
        }
        Event::Reacted { ability, .. } => {
            let event = spec.words.text(ability.event(spec)).replace('_', " ");
            text![kind_name(spec, ability.kind(spec)), format!(" triggers ({event})")]
        }
        Event::Said { text, .. } => text.as_str().into(),
        _ => return None,
    })
}

fn seats(spec: &Spec, seats: Seats) -> Text {
    match seats {
        Seats::NONE => "nobody".into(),
        _ if seats == spec.everyone() => "all".into(),
        _ => Text::all_of(seats.iter().map(|it| seat(spec, it))),
    }
}
