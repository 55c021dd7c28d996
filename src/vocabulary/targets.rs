//! Targets, each a cell or a seat, and picking at random.

use smallvec::SmallVec;

use super::builtin::builtins;
use super::values::{Cells, Kinds, List, OpenLot, Pieces, Target, Targets, Typed};
use super::{Context, Vocabulary, pieces};
use crate::spec::{Atom, Kind, NONE, Seat, Seats, Ty, Value, Word};
use crate::state::{Fault, PieceId, Table, bits, fault};

type C = Context;

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Targets and random picks");
    builtins! { vocabulary;
        Fixed "target.seat", "The seat that it is, if it is one. Cells, pieces and seats join into a set of targets with `|`.",
            |c: &mut C, target: Target| Ok(c.spec().target_seat(target.0));
        Fixed "target.cell", "The cell that it is, if it is one.", |c: &mut C, target: Target| Ok(c.spec().target_cell(target.0));
        Pure "target.piece", "The piece on that cell, if there is one.", |c: &mut C, target: Target| {
            c.spec().target_cell(target.0).map_or(Ok(None), |cell| pieces::top(c, cell))
        } => needs(pieces::has_identity());
        Pure "targets.pieces()", "The pieces on the cells among them.", |c: &mut C, targets: Targets| {
            let Table { position, spec, .. } = &c.table;
            let id = |target| position.id_of(position.top(spec.target_cell(target as i64)?)?).map(|id| id.0.into());
            Ok(Pieces(c.scratch.image(targets.0, [c.target_width, c.piece_width], id)))
        } => needs(pieces::has_identity());
        Fixed "targets.seats()", "The seats among them.", |c: &mut C, targets: Targets| {
            let members = bits::members(c.scratch.words(&targets.0, c.target_width));
            Ok(members.filter_map(|it| c.spec().target_seat(it as i64)).collect::<Seats>())
        };
        Effect "lot.pick(set)",
            "One of a set or list, each as likely; none if it is empty. The lot is declared with what it picks, as in `fate: targets`.",
            pick::<Cells, crate::spec::Cell>;
        Effect "lot.pick(set)", "", pick::<Kinds, Kind>;
        Effect "lot.pick(set)", "", pick::<Seats, Seat>;
        Effect "lot.pick(set)", "", pick::<Pieces, PieceId>;
        Effect "lot.pick(set)", "", pick::<Targets, Target>;
        Effect "lot.pick(set)", "", pick::<List<Kind>, Kind>;
        Effect "lot.pick(set)", "", pick::<List<i64>, i64>;
        Effect "lot.pick(set)", "", pick::<List<Word>, Word>;
    }
}

/// Whether values of one type stand for those of another in a move: a piece for its cell, and any of those or a
/// seat for a target.
pub const fn stands_for(given: Atom, wanted: Atom) -> bool {
    matches!((given, wanted), (Atom::Piece, Atom::Cell) | (Atom::Piece | Atom::Cell | Atom::Seat, Atom::Target))
}

/// None for a piece that lies on no cell.
#[inline(always)]
fn standing_for(table: &Table, given: Atom, bits: i64) -> Option<i64> {
    match given {
        Atom::Piece => pieces::cell(&table.position, PieceId(bits as u8)).map(|cell| cell.0.into()),
        Atom::Seat => Some(table.spec.geometry.cells.len() as i64 + bits),
        _ => Some(bits),
    }
}

/// A value, set or list as the cells or targets that it stands for; or as it is, if it stands for none.
pub fn converted(c: &mut C, value: Value, wanted: Atom) -> Value {
    let Some(given) = value.ty.item().filter(|&given| stands_for(given, wanted)) else { return value };
    if !value.ty.is_collection() {
        let bits = Some(value.bits).filter(|&bits| bits != NONE).and_then(|bits| standing_for(&c.table, given, bits));
        return bits.map_or(Value::NOTHING, |bits| Value::one(wanted, bits));
    }
    if let (Ty::One(_), Some(set)) = (value.ty, wanted.set()) {
        return Value::one(set, converted_set(c, given, value.bits as u64, wanted) as i64);
    }
    let items: SmallVec<[i64; 32]> =
        c.items(value).into_iter().filter_map(|it| standing_for(&c.table, given, it)).collect();
    Value { ty: Ty::List(wanted), bits: c.scratch.list(items) as i64 }
}

#[inline]
pub fn converted_set(c: &mut C, given: Atom, set: u64, wanted: Atom) -> u64 {
    let widths = [c.width_of(given), c.width_of(wanted)];
    match given {
        Atom::Cell if widths[0] == widths[1] => set,
        Atom::Seat if widths[1] == 1 => set << (c.spec().geometry.cells.len() % 64),
        _ => c.scratch.image(set, widths, |it| standing_for(&c.table, given, it as i64).map(|it| it as usize)),
    }
}

fn pick<S: Typed, M: Typed>(c: &mut C, lot: OpenLot, from: S) -> Result<Option<M>, Fault> {
    pick_among(c, lot, Value { ty: S::TY, bits: from.pack() }).map(|bits| <Option<M>>::unpack(bits, M::TY))
}

fn pick_among(c: &mut C, lot: OpenLot, from: Value) -> Result<i64, Fault> {
    let (declared, given, items) =
        (&c.spec().lots[lot.0.index()], from.ty.item().unwrap_or(Atom::Number), c.items(from));
    if items.is_empty() {
        return Ok(NONE);
    }
    if given != declared.atom && !stands_for(given, declared.atom) {
        let (name, wanted) = (&declared.name, if given == Atom::Piece { "cell" } else { given.name() });
        fault!("`{name}` picks {}s, and this gives it {}", declared.atom.name(), from.ty.described();
            help "declare another lot for these, as in `NAME: {wanted}s`");
    }
    // A record names a piece by its cell.
    let is_named = |&id: &i64| {
        pieces::cell(&c.table.position, PieceId(id as u8))
            .and_then(|cell| c.table.position.top(cell))
            .is_some_and(|top| i64::from(top.state) == id)
    };
    if given == Atom::Piece && !items.iter().all(is_named) {
        fault!("a piece can be picked only where it is the top one of a cell"; help "pick among their `.kinds` instead");
    }
    let outcome = |item| if given == declared.atom { Some(item) } else { standing_for(&c.table, given, item) };
    let outcomes: SmallVec<[i64; 32]> = items.iter().filter_map(|&item| outcome(item)).collect();
    c.spend(outcomes.len())?;
    let picked = c.table.pick(lot.0, &outcomes);
    Ok(outcomes.iter().position(|&it| it == picked).map_or(NONE, |at| items[at]))
}
