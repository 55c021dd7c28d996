//! A position as one JSON object, for programs.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::build::{Faces, move_as_seen};
use super::model::Story;
use crate::game::{Act, Game, Ply};
use crate::spec::{Atom, Cell, Form, NONE, Seats, Spec, Zone};
use crate::state::{Piece, Recall, View, Viewer};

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
            line["scores"] =
                spec.seats.iter().map(|seat| seat.name.clone()).zip(view.position.scores.clone()).collect();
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
            json!({ "seat": spec.seat_name(seat), "move": move_as_seen(spec, seat, made, viewer) })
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
        let item = |&bits: &i64| plain(spec, var.ty.item().unwrap_or(Atom::Number), bits);
        let value = match view.var(spec, var, seat) {
            None => view.length(var, seat).map_or("?".into(), |length| vec!["?"; length].into()),
            Some(items) if var.ty.is_collection() => items.iter().map(item).collect(),
            Some(items) => items.first().map_or(Value::Null, item),
        };
        vars.insert(name, value);
    }
    let (turn, playing) = (spec.seat_name(view.position.turn), names(spec, view.position.playing));
    json!({ "turn": turn, "playing": playing, "zones": zones, "vars": vars })
}

fn plain(spec: &Spec, atom: Atom, bits: i64) -> Value {
    match atom {
        _ if bits == NONE => Value::Null,
        Atom::Number => bits.into(),
        Atom::Boolean => (bits != 0).into(),
        _ => spec.spell(atom, bits).into(),
    }
}

fn zone(spec: &Spec, view: &View, id: Zone) -> Value {
    let zone = spec.zone(id);
    let pieces = |cell: Cell| view.position.pieces(spec, cell).map(|it| piece(spec, it)).collect::<Value>();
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
    value
}

fn piece(spec: &Spec, piece: Piece) -> Value {
    let mut value = json!({ "kind": piece.kind().map_or("?", |kind| spec.kind_name(kind)) });
    if let Some(owner) = piece.owner() {
        value["owner"] = spec.seat_name(owner).into();
    }
    if piece.seen != spec.everyone() {
        value["seen_by"] = names(spec, piece.seen);
    }
    if !spec.states.is_empty() {
        let fields = spec.states.iter().map(|field| (&field.name, plain(spec, field.atom, field.get(piece.state))));
        value["state"] = fields.map(|(name, value)| (name.clone(), value)).collect();
    }
    value
}
