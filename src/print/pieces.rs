//! How many of each piece to print, and whose they are.

use indexmap::IndexMap;

use crate::spec::{Cut, Design, DrawAs, Form, Kind, Seat, Spec, ZoneSpec};

/// Pieces that are printed alike.
#[derive(Clone, Copy, Debug)]
pub struct Batch {
    pub kind: Kind,
    /// Only where players must tell whose it is.
    pub owner: Option<Seat>,
    /// It is no part of the setup, and is made in play.
    pub is_spare: bool,
    pub count: usize,
}

impl Batch {
    pub fn design<'a>(&self, spec: &'a Spec) -> &'a Design {
        &spec.kinds[self.kind.index()].design
    }
}

pub(super) fn is_board(zone: &ZoneSpec) -> bool {
    matches!(zone.form, Form::Grid { .. } | Form::Named)
}

/// Every piece of the setup, owner by owner, and then the spares.
pub fn batches(spec: &Spec) -> Vec<Batch> {
    let starts = || spec.zones.iter().flat_map(|zone| &zone.start);
    let holdings = |seat: Seat| starts().filter(move |it| it.owner == Some(seat)).map(|it| (it.kind, it.count));
    let is_board_shared = spec.zones.iter().any(|zone| is_board(zone) && zone.seat.is_none());
    let do_pieces_meet = spec.zones.iter().any(|zone| is_board(zone) && zone.drawing.how != DrawAs::Count);
    let is_owner_told = do_pieces_meet || spec.everyone().iter().any(|seat| !holdings(seat).eq(holdings(Seat(0))));
    let mut counts = IndexMap::<(Option<Seat>, Kind), usize>::new();
    for start in starts() {
        *counts.entry((start.owner.filter(|_| is_owner_told), start.kind)).or_default() += start.count;
    }
    counts.sort_unstable_keys();
    let mut batches: Vec<_> =
        counts.iter().map(|(&(owner, kind), &count)| Batch { kind, owner, is_spare: false, count }).collect();

    // A token that starts nowhere is put on the board in play, so there are enough to fill that.
    let (copies, design) = (spec.copies(), |kind: Kind| &spec.kinds[kind.index()].design);
    let is_unset = |&kind: &Kind| copies[kind.index()] == 0 && design(kind).cut == Cut::Token;
    let cells: usize = spec.zones.iter().filter(|zone| is_board(zone)).map(|zone| zone.span.len()).sum();
    let sharers = spec.kind_ids().filter(is_unset).count();
    for kind in spec.kind_ids() {
        let is_owned = is_board_shared && design(kind).cut == Cut::Token && !counts.contains_key(&(None, kind));
        let owners: Vec<_> = if is_owned { spec.everyone().iter().map(Some).collect() } else { vec![None] };
        let usual = if is_unset(&kind) { cells.div_ceil(sharers * owners.len()) } else { 0 };
        let count = design(kind).spares.unwrap_or(usual);
        batches.extend(owners.into_iter().filter(|_| count > 0).map(|owner| Batch {
            kind,
            owner,
            is_spare: true,
            count,
        }));
    }
    batches
}
