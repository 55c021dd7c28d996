//! The commonest transfers where nobody's knowledge is tracked, as in a playout. Each does what its namesake in
//! `transfer` would, or does nothing and leaves the case to that.

use std::sync::Arc;

use super::{Piece, Spot, Table};
use crate::spec::{Cell, Form, Kind, Seat, SeenBy, Spec, Zone};

/// A plain cell holds one piece, in a shared zone that everyone sees, in a game that does not tell its pieces apart.
pub(super) fn plain_cells(spec: &Spec) -> Arc<[Option<Zone>]> {
    let is_plain = |&id: &Zone| {
        let zone = spec.zone(id);
        zone.is_in_play() && zone.seat.is_none() && zone.seen_by == SeenBy::All && spec.identity.is_none()
    };
    spec.geometry.cells.iter().map(|cell| Some(cell.zone).filter(is_plain).filter(|_| cell.stack.is_none())).collect()
}

impl Table {
    #[inline(always)]
    fn plain_zone(&self, cell: Cell) -> Option<Zone> {
        if self.position.is_tracked() { None } else { self.plain_cells[cell.index()] }
    }

    #[inline(always)]
    fn plain_heap(&self, spot: Spot) -> Option<Zone> {
        let Spot::Zone(zone) = spot else { return None };
        (!self.position.is_tracked() && matches!(self.spec.zone(zone).form, Form::Heap)).then_some(zone)
    }

    #[inline(always)]
    fn vacant(&self, spot: Spot) -> Option<(Cell, Zone)> {
        let Spot::Cell(cell) = spot else { return None };
        Some((cell, self.plain_zone(cell).filter(|_| self.position.top(cell).is_none())?))
    }

    #[inline(always)]
    pub(super) fn put_unwatched(&mut self, kind: Kind, owner: Option<Seat>, to: Spot) -> Option<()> {
        let (cell, zone) = self.vacant(to)?;
        self.position.occupy(cell, zone, Piece::new(kind, owner, self.spec.everyone()));
        Some(())
    }

    #[inline(always)]
    pub(super) fn send_kind_unwatched(&mut self, from: Spot, kind: Kind, to: Spot) -> Option<()> {
        let from = self.plain_heap(from).filter(|&from| self.position.loose(from)[kind.index()] > 0)?;
        match self.plain_heap(to) {
            Some(to) => self.position.add_to_heap(to, kind, 1),
            None => self.put_unwatched(kind, self.spec.zone(from).seat, to)?,
        }
        self.position.take_from_heap(from, kind);
        Some(())
    }

    #[inline(always)]
    pub(super) fn send_top_unwatched(&mut self, cell: Cell, to: Spot) -> Option<Kind> {
        let (from, piece) = (self.plain_zone(cell)?, self.position.top(cell)?);
        let kind = piece.kind()?;
        match self.plain_heap(to) {
            Some(to) => self.position.add_to_heap(to, kind, 1),
            None => {
                let (to, _) = self.vacant(to).filter(|&(_, zone)| zone == from)?;
                let mut arrived = piece;
                arrived.known = piece.known | piece.seen;
                self.position.occupy(to, from, arrived);
            }
        }
        self.position.vacate(cell, from, piece);
        Some(kind)
    }

    #[inline(always)]
    pub(super) fn draw_unwatched(&mut self, from: Zone, to: Spot) -> Option<Kind> {
        let (from, to) = (self.plain_heap(Spot::Zone(from))?, self.plain_heap(to)?);
        let kind = self.chance.draw_quickly(&self.position, from)?;
        self.disclosed = true;
        self.position.take_from_heap(from, kind);
        self.position.add_to_heap(to, kind, 1);
        Some(kind)
    }

    #[inline(always)]
    pub(super) fn send_all_unwatched(&mut self, from: Zone, to: Spot) -> Option<()> {
        let (from, to) = (self.plain_heap(Spot::Zone(from))?, self.plain_heap(to).filter(|&to| to != from)?);
        self.position.pour(from, to);
        Some(())
    }

    #[inline(always)]
    pub(super) fn give_unwatched(&mut self, cell: Cell, owner: Seat) -> Option<()> {
        let piece = self.position.top(cell).filter(|_| self.plain_zone(cell).is_some() && self.log.is_none())?;
        self.position.change_owner(cell, piece, owner);
        Some(())
    }
}
