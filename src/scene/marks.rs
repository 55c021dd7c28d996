//! How seats, kinds and pieces are named and marked. Colour only repeats what the letters say.

use anstyle::Style;

use super::text::{BOLD, DIM, PLAIN, colour, paint};
use crate::spec::{Atom, Kind, Seat, Spec, Ty, Zone};
use crate::state::Piece;

/// For seats that neither declare a colour nor are named after one.
const PALETTE: [&str; 6] = ["cyan", "yellow", "magenta", "green", "red", "blue"];

/// One of the format's colour names.
pub fn seat_colour(spec: &Spec, seat: Seat) -> &str {
    let own = &spec.seats[seat.index()];
    let declared = Some(own.colour.as_deref().unwrap_or(&own.name)).filter(|name| colour(name).is_some());
    declared.unwrap_or(PALETTE[seat.index() % PALETTE.len()])
}

pub fn seat_style(spec: &Spec, seat: Seat) -> Style {
    colour(seat_colour(spec, seat)).unwrap_or(PLAIN).bold()
}

pub fn seat(spec: &Spec, seat: Seat) -> String {
    paint(seat_style(spec, seat), spec.seat_name(seat))
}

/// A seat's symbol; else its initial, if all initials differ; else its number.
pub fn seat_mark(spec: &Spec, seat: Seat) -> String {
    let initials: indexmap::IndexSet<char> = spec.seats.iter().filter_map(|seat| seat.name.chars().next()).collect();
    let initial = initials.get_index(seat.index()).filter(|_| initials.len() == spec.seats.len());
    let symbol = spec.seats[seat.index()].symbol.clone();
    symbol.or(initial.map(char::to_string)).unwrap_or_else(|| (seat.index() + 1).to_string())
}

pub fn kind_style(spec: &Spec, kind: Kind) -> Style {
    spec.kinds[kind.index()].colour.as_deref().and_then(colour).unwrap_or(PLAIN)
}

/// A kind's symbol; else as much of its name as tells it from the others.
pub fn kind_mark(spec: &Spec, kind: Kind) -> String {
    let own = &spec.kinds[kind.index()];
    own.symbol.clone().unwrap_or_else(|| {
        let shared = |other: &str| own.name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let clash = spec.kinds.iter().filter(|other| other.name != own.name).map(|other| shared(&other.name)).max();
        let length = if own.name.chars().count() <= 2 { 2 } else { clash.unwrap_or(0) + 1 };
        own.name.chars().take(length).collect::<String>().to_uppercase()
    })
}

/// Whether an owner's mark alone stands for this kind: it is the only one without a symbol.
pub fn is_plain(spec: &Spec, kind: Kind) -> bool {
    spec.kind_ids().filter(|kind| spec.kinds[kind.index()].symbol.is_none()).eq([kind])
}

/// The owner, unless the zone says it already.
pub fn owner_to_tell(spec: &Spec, zone: Zone, piece: Piece) -> Option<Seat> {
    piece.owner().filter(|&owner| spec.zone(zone).seat != Some(owner))
}

/// A piece on a grid: `X`, `bF`, or `?` if it is hidden.
pub fn piece_mark(spec: &Spec, zone: Zone, piece: Piece) -> String {
    let owner = owner_to_tell(spec, zone, piece);
    let face = match piece.kind() {
        None => "?".into(),
        Some(kind) if owner.is_some() && is_plain(spec, kind) => String::new(),
        Some(kind) => tile_face(spec, kind, rotation(spec, piece)).map_or_else(|| kind_mark(spec, kind), String::from),
    };
    match (owner, piece.kind()) {
        (Some(owner), _) => paint(seat_style(spec, owner), &[seat_mark(spec, owner), face].concat()),
        (None, Some(kind)) => paint(kind_style(spec, kind), &face),
        (None, None) => paint(BOLD, &face),
    }
}

/// A piece in words, with the state that it does not start with.
pub fn piece_name(spec: &Spec, zone: Zone, piece: Piece, kind: Kind) -> String {
    let owner = owner_to_tell(spec, zone, piece).map(|owner| format!("{}'s ", seat(spec, owner))).unwrap_or_default();
    format!("{owner}{}{}", paint(kind_style(spec, kind), spec.kind_name(kind)), paint(DIM, &state(spec, piece, false)))
}

/// `[tapped,damage=2]`, or nothing for a piece in its first state.
pub fn state(spec: &Spec, piece: Piece, rotation_is_drawn: bool) -> String {
    let fields = spec.states.iter().filter(|field| !(rotation_is_drawn && field.name == "rotation"));
    let changed = fields.filter(|field| field.get(piece.state) != field.values[0]);
    let told: Vec<String> = changed
        .map(|field| match (field.atom, field.get(piece.state)) {
            (Atom::Boolean, 1) => field.name.clone(),
            (atom, value) => format!("{}={}", field.name, spec.spell(atom, value)),
        })
        .collect();
    if told.is_empty() { String::new() } else { format!("[{}]", told.join(",")) }
}

/// A tile's edges, clockwise from the top. Empty for other kinds.
pub fn edges(spec: &Spec, kind: Kind) -> &[i64] {
    let edges = spec.attributes.iter().find(|it| it.name == "edges" && it.ty == Ty::List(Atom::Word));
    edges.map_or(&[], |edges| &edges.values[kind.index()])
}

pub fn rotation(spec: &Spec, piece: Piece) -> i64 {
    spec.states.iter().find(|field| field.name == "rotation").map_or(0, |field| field.get(piece.state))
}

/// A tile's symbol has one character for each rotation.
pub fn tile_face(spec: &Spec, kind: Kind, rotation: i64) -> Option<char> {
    let symbol = spec.kinds[kind.index()].symbol.as_ref().filter(|_| !edges(spec, kind).is_empty())?;
    symbol.chars().nth(rotation.checked_rem_euclid(symbol.chars().count() as i64)? as usize)
}
