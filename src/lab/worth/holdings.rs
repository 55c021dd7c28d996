//! What a seat has, and which kinds a move is about.

use crate::spec::{Atom, Cell, Kind, Seat, Spec};
use crate::state::{Deal, Move, Position};

/// How many of each kind lie in a seat's own zones.
pub fn holdings(spec: &Spec, position: &Position, seat: Seat) -> Vec<usize> {
    let mut counts = vec![0; spec.kinds.len()];
    let own = spec.zone_ids().filter(|&zone| spec.zone(zone).seat == Some(seat));
    own.flat_map(|zone| position.contents(spec, zone)).for_each(|(kind, count)| counts[kind.index()] += count);
    counts
}

/// The seat to which a deal brings a piece that it did not have in any of its zones.
pub fn enriched(spec: &Spec, deal: &Deal) -> Option<Seat> {
    spec.zone(deal.to).seat.filter(|&seat| spec.zone(deal.from).seat != Some(seat))
}

/// What a seat has come by since it had `before`, other than by these deals. Each kind is there once for each piece.
pub fn gains(spec: &Spec, before: &[usize], position: &Position, seat: Seat, deals: &[Deal]) -> Vec<Kind> {
    let dealt = |kind| deals.iter().filter(|it| it.kind == kind && enriched(spec, it) == Some(seat)).count();
    let changes = spec.kind_ids().zip(holdings(spec, position, seat).into_iter().zip(before));
    let grown = changes.filter(|(_, (now, before))| now > before);
    grown
        .flat_map(|(kind, (now, before))| std::iter::repeat_n(kind, (now - before).saturating_sub(dealt(kind))))
        .collect()
}

/// The kinds that a move names, each with the place of its argument. A cell stands for the piece on it, if that is
/// nobody's and the mover sees it, as in a market.
pub fn named<'a>(spec: &'a Spec, position: &'a Position, made: Move) -> impl Iterator<Item = (usize, Kind)> + 'a {
    let args = spec.action(made.action).args.iter().zip(made.args).take(made.arity.into()).enumerate();
    args.filter_map(|(at, (arg, value))| match arg.atom {
        Atom::Kind => Some((at, Kind::at(value as usize))),
        Atom::Cell => {
            let (piece, mover) = position.top(Cell::at(value as usize)).zip(position.to_move())?;
            piece.kind().filter(|_| piece.owner().is_none() && piece.seen.contains(mover)).map(|kind| (at, kind))
        }
        _ => None,
    })
}
