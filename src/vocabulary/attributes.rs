//! Builtins for what a ruleset declares about pieces: attributes and piece state.

use std::sync::Arc;

use super::body::Lean;
use super::cells::{self, Area};
use super::values::{Cells, Kinds, Pieces};
use super::{Context, Mark, Vocabulary, flat, pieces, zones};
use crate::spec::{Atom, Attribute, Cell, Kind, NONE, Ty, Zone};
use crate::state::{Fault, PieceId, bits, fault};

type C = Context;

pub fn add(vocabulary: &mut Vocabulary, c: &mut Context) {
    let spec = c.table.spec.clone();
    vocabulary.topic("Attributes and piece state");
    for attribute in &spec.attributes {
        vocabulary.declare("attributes", &attribute.name);
        let first = vocabulary.builtins.len();
        of_kinds(vocabulary, c, attribute);
        // A column may be headed `Count`. Then `kind.count` is its cell, and `zone.count` stays the engine's.
        if attribute.is_from_sheet() {
            vocabulary.builtins[first..].iter_mut().for_each(|builtin| builtin.is_newer = true);
        }
    }
    for (index, state) in spec.states.iter().enumerate() {
        vocabulary.declare("piece_state", &state.name);
        of_pieces(vocabulary, index, state.ty);
    }
}

fn of_kinds(vocabulary: &mut Vocabulary, c: &mut Context, attribute: &Attribute) {
    let values: Arc<[i64]> = attribute.values.iter().map(|items| c.pack(attribute.ty, items)).collect();
    let own = values.clone();
    let get = move |_: &mut C, kind: Kind| Ok(own[kind.index()]);
    let doc = "An attribute. A kind without it has `false`, 0, `none` or an empty list.";
    vocabulary
        .add(Mark::Fixed, "kind.ATTRIBUTE", doc, Lean(get))
        .typed(&[Ty::KIND], attribute.ty)
        .sure()
        .shortcut(flat::attribute(values.clone()));
    super::costs::gathered(vocabulary, attribute);
    let Some(atom) = attribute.ty.item() else { return };

    // The kinds that have each value, as constant sets.
    let mut groups: Vec<(i64, Vec<i64>)> = Vec::new();
    let mut pairs: Vec<(i64, i64)> = attribute
        .values
        .iter()
        .zip(0..)
        .flat_map(|(items, kind)| items.iter().map(move |&item| (item, kind)))
        .collect();
    pairs.sort_unstable();
    groups.extend(pairs.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|pair| pair.1).collect())));
    let kinds = Ty::One(Atom::Kinds);
    let sets: Arc<[(i64, u64)]> =
        groups.iter().map(|(value, members)| (*value, c.pack(kinds, members) as u64)).collect();
    let nothing = c.pack(kinds, &[]) as u64;
    let having = move |c: &mut C, among: Kinds, value: i64| {
        let set = sets.binary_search_by_key(&value, |set| set.0).map_or(nothing, |at| sets[at].1);
        Ok(Kinds(c.scratch.zip(among.0, set, c.kind_width, |a, b| a & b)))
    };
    if attribute.ty == Ty::BOOLEAN {
        let having = having.clone();
        let doc = "Those of these kinds for which it is true.";
        vocabulary.add(Mark::Fixed, "kinds.ATTRIBUTE", doc, move |c: &mut C, among| having(c, among, 1)).sure();
    }
    let doc = "Those of these kinds that have that value, or list it.";
    vocabulary
        .add(Mark::Fixed, "kinds.ATTRIBUTE(value)", doc, having)
        .typed(&[kinds, Ty::Optional(atom)], kinds)
        .sure();
    if attribute.ty == Ty::NUMBER {
        let own = values.clone();
        let of_pieces = move |c: &mut C, among: Pieces| {
            let mut total = Some(0i64);
            for id in bits::members(c.scratch.words(&among.0, c.piece_width)) {
                let kind = pieces::kind(c, PieceId(id as u8))?;
                total = total.and_then(|total| total.checked_add(own[kind.index()]));
            }
            total.filter(|&total| total != NONE).ok_or_else(|| Fault::new("this sum is too large"))
        };
        vocabulary
            .add(
                Mark::Pure,
                "pieces.ATTRIBUTE",
                "The sum of a number over these pieces, as their kinds have it.",
                of_pieces,
            )
            .shortcut(flat::sum(c.spec(), values.clone()));
        let total = move |c: &mut C, zone: Zone| {
            c.spend(zones::placed(c, zone))?;
            let mut total = 0;
            c.table
                .position
                .visit(c.spec(), zone, |kind, count| total += i128::from(values[kind.index()]) * count as i128);
            let total = i64::try_from(total).ok().filter(|&total| total != NONE);
            total.ok_or_else(|| Fault::new("this sum is too large"))
        };
        vocabulary.add(Mark::Pure, "zone.ATTRIBUTE", "The sum of a number over the zone's pieces.", total);
    }
}

fn of_pieces(vocabulary: &mut Vocabulary, index: usize, ty: Ty) {
    let get = move |c: &mut C, cell: Cell| match c.table.position.top(cell) {
        Some(piece) => Ok(c.table.position.state(c.spec(), piece, index)),
        None => fault!("there is no piece on {}", c.spec().cell_name(cell); help "ask `.occupied` first"),
    };
    let set = move |c: &mut C, cell: Cell, value: i64| c.table.set_state(cell, index, value);
    let doc = "The state of the cell's top piece. All who see the cell see it, and it is lost in an unordered pile.";
    vocabulary.add(Mark::Pure, "cell.STATE", doc, get).typed(&[Ty::CELL], ty);
    vocabulary.add(Mark::Effect, "cell.STATE = value", "Changes it.", set).typed(&[Ty::CELL, ty], Ty::Nothing);
    vocabulary.on_cells(|vocabulary| in_state::<Zone>(vocabulary, index, ty));
    in_state::<Cells>(vocabulary, index, ty);

    let (many, doc) = (Ty::One(Atom::Pieces), "The state of a piece in play.");
    let get = move |c: &mut C, id| Ok(c.table.position.state_of(c.spec(), id, index));
    vocabulary.add(Mark::Pure, "piece.STATE", doc, Lean(get)).typed(&[Ty::PIECE], ty).sure();
    let set = move |c: &mut C, id, value: i64| c.table.set_state_of(id, index, value);
    let doc = "Changes it; `+=` works too. A piece that has left play stays as it was.";
    vocabulary.add(Mark::Effect, "piece.STATE = value", doc, set).typed(&[Ty::PIECE, ty], Ty::Nothing);
    let select = move |c: &mut C, among, value: i64| {
        pieces::keep(c, among, |table, id| table.position.state_of(&table.spec, id, index) == value)
    };
    vocabulary.add(Mark::Pure, "pieces.STATE(value)", "Those that are in that state.", select).typed(&[many, ty], many);
}

fn in_state<A: Area>(vocabulary: &mut Vocabulary, index: usize, ty: Ty) {
    let select = move |c: &mut C, area: A, value: i64| {
        cells::select(c, area, |table, piece| table.position.state(&table.spec, piece, index) == value)
    };
    vocabulary.add(Mark::Pure, "area.STATE(value)", "The cells whose top piece is in that state.", select).params[1] =
        ty;
}
