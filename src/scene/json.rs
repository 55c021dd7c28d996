//! A position as one JSON object, for programs.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::build::{Faces, is_open, move_as_seen};
use super::model::Story;
use crate::game::{Act, Game, Ply};
use crate::spec::{Atom, Cell, Form, NONE, Seats, Spec, Zone};
use crate::state::{Computed, Piece, PieceId, Recall, Subject, View, Viewer};

/// The game's position, and the ply that led to it, as far as the viewer may know them.
pub fn json(game: &Game, viewer: Viewer, recall: Recall) -> Value {
    let (spec, view, ply) = (game.spec(), game.view(viewer, recall), game.plies().last());
    let to_move = game.to_move();
    let may_list = to_move.is_some_and(|seat| viewer.is_in(Seats::only(seat), spec));
    let legal: Vec<String> = game.legal().iter().filter(|_| may_list).map(|made| made.spelt(spec)).collect();
    let mut line = json!({
        "ply": ply.map_or(0, |ply| ply.number),
        "to_move": to_move.map(|seat| spec.seat_name(seat)),
        "legal": legal,
    });
    if let Some(winners) = game.winners() {
        line["winners"] = names(spec, winners);
        if game.is_lost() {
            line["lost_by_all"] = true.into();
        }
        if !view.position.scores.is_empty() {
            let points = |&score: &i64| match spec.has_half_points {
                true if score % 2 != 0 => json!(score as f64 / 2.0),
                true => json!(score / 2),
                false => json!(score),
            };
            line["scores"] =
                spec.seats.iter().map(|seat| seat.name.clone()).zip(view.position.scores.iter().map(points)).collect();
        }
        let reason = view.position.ending.map(|ending| spec.words.text(ending.reason));
        line["reason"] = reason.or(game.stopped.as_ref().map(|stopped| stopped.words.as_str())).into();
    }
    line["view"] = position(spec, &view);
    line["last"] = ply.map_or(Value::Null, |ply| last(spec, ply, viewer));
    line
}

fn names(spec: &Spec, seats: Seats) -> Value {
    seats.iter().map(|seat| spec.seat_name(seat)).collect()
}

fn last(spec: &Spec, ply: &Ply, viewer: Viewer) -> Value {
    let mut last = match &ply.act {
        Act::Setup => json!({}),
        &Act::Move(seat, made) => {
            let mut last = json!({ "seat": spec.seat_name(seat), "move": move_as_seen(spec, seat, made, viewer) });
            if let Some(customary) = ply.customary.as_deref().filter(|_| is_open(spec, seat, made, viewer)) {
                last["customary"] = customary.into();
            }
            last
        }
        Act::Edit(edit) => json!({ "edit": if viewer == Viewer::Referee { &edit.text } else { "?" } }),
    };
    // Unseen outcomes are left out, not masked: how many there were can depend on a secret.
    let mut chance: IndexMap<&str, Vec<String>> = IndexMap::new();
    for drawn in ply.drawn.iter().filter(|drawn| viewer.is_in(drawn.seen, spec)) {
        chance.entry(drawn.source.name(spec)).or_default().push(spec.spell(drawn.source.atom(spec), drawn.value));
    }
    last["chance"] = chance.into_iter().collect();
    last["story"] = Story::of(spec, ply, viewer, Faces::Told).effects.iter().map(ToString::to_string).collect();
    last
}

pub fn position(spec: &Spec, view: &View) -> Value {
    let zones: Value = spec.zone_ids().map(|id| (spec.zone(id).title.clone(), zone(spec, view, id))).collect();
    let mut vars = Map::new();
    for (var, seat) in spec.vars.iter().flat_map(|var| var.holders().map(move |seat| (var, seat))) {
        let name = spec.title_of(&var.name, seat);
        let item = |&bits: &i64| plain(spec, view, var.ty.item().unwrap_or(Atom::Number), bits);
        let value = match view.var(spec, var, seat) {
            None => view.length(var, seat).map_or("?".into(), |length| vec!["?"; length].into()),
            Some(items) if var.ty.is_collection() => items.iter().map(item).collect(),
            Some(items) => items.first().map_or(Value::Null, item),
        };
        vars.insert(name, value);
    }
    let (turn, playing) = (spec.seat_name(view.position.turn), names(spec, view.position.playing));
    let mut position = json!({ "turn": turn, "playing": playing, "zones": zones, "vars": vars });
    let of_seat = |seat| Some((spec.seat_name(seat), values(spec, view, Subject::Seat(seat))?));
    put_any(&mut position, "values", spec.everyone().iter().filter_map(of_seat));
    position
}

/// Adds an object, unless it would be empty.
fn put_any<'a>(object: &mut Value, key: &str, entries: impl Iterator<Item = (&'a str, Value)>) {
    let entries: Map<String, Value> = entries.map(|(name, value)| (name.into(), value)).collect();
    if !entries.is_empty() {
        object[key] = entries.into();
    }
}

/// None if there are none.
fn values(spec: &Spec, view: &View, subject: Subject) -> Option<Value> {
    let entry = |computed: &Computed| {
        let mut items =
            computed.items.iter().map(|&bits| plain(spec, view, computed.ty.item().unwrap_or(Atom::Number), bits));
        let value = if computed.ty.is_collection() { items.collect() } else { items.next().unwrap_or_default() };
        (spec.values[computed.value].name.clone(), value)
    };
    let values: Map<String, Value> = view.values_of(subject).map(entry).collect();
    (!values.is_empty()).then(|| values.into())
}

fn plain(spec: &Spec, view: &View, atom: Atom, bits: i64) -> Value {
    match atom {
        _ if bits == NONE => Value::Null,
        Atom::Number => bits.into(),
        Atom::Boolean => (bits != 0).into(),
        _ => view.position.spell(spec, atom, bits).into(),
    }
}

fn zone(spec: &Spec, view: &View, id: Zone) -> Value {
    let zone = spec.zone(id);
    let pieces = |cell: Cell| view.position.pieces(spec, cell).map(|it| piece(spec, view, it)).collect::<Value>();
    let mut value = json!({ "count": view.position.size(id) });
    match zone.form {
        Form::Heap if view.sees_into(spec, id) => {
            value["kinds"] =
                view.position.contents(spec, id).map(|(kind, count)| (spec.kind_name(kind), count)).collect();
        }
        Form::Heap => {}
        Form::Stack => value["pieces"] = pieces(Cell::at(zone.span.start)),
        _ => {
            let occupied = zone.cells().filter(|&cell| view.position.top(cell).is_some());
            value["cells"] = occupied.map(|cell| (spec.cell_name(cell), pieces(cell))).collect();
        }
    }
    if !view.known_in(id).is_empty() {
        value["known"] = view.known_in(id).iter().map(|&(kind, count)| (spec.kind_name(kind), count)).collect();
    }
    let of_kind = |kind| Some((spec.kind_name(kind), values(spec, view, Subject::Kind(id, kind))?));
    put_any(&mut value, "values", view.position.contents(spec, id).filter_map(|(kind, _)| of_kind(kind)));
    value
}

fn piece(spec: &Spec, view: &View, piece: Piece) -> Value {
    let mut value = json!({ "kind": piece.kind().map_or("?", |kind| spec.kind_name(kind)) });
    if let Some(owner) = piece.owner() {
        value["owner"] = spec.seat_name(owner).into();
    }
    if piece.seen != spec.everyone() {
        value["seen_by"] = names(spec, piece.seen);
    }
    let fields = spec.states.iter().enumerate();
    put_any(
        &mut value,
        "state",
        fields.map(|(at, it)| (&*it.name, plain(spec, view, it.atom, view.position.state(spec, piece, at)))),
    );
    let Some(id) = view.position.id_of(piece) else { return value };
    if let Some(first) = view.position.identity(id).owner.filter(|&first| Some(first) != piece.owner()) {
        value["first_owner"] = spec.seat_name(first).into();
    }
    if let Some(values) = values(spec, view, Subject::Piece(id)) {
        value["values"] = values;
    }
    let attached = |&(kind, id): &(_, PieceId)| {
        let mut attached = Piece::new(kind, view.position.identity(id).owner, spec.everyone());
        attached.state = id.0;
        self::piece(spec, view, attached)
    };
    let borne = view.position.attached(id);
    if !borne.is_empty() {
        value["attached"] = borne.iter().map(attached).collect();
    }
    value
}
