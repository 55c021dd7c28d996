//! The pieces on cells, and the sets of cells that follow them.

use super::Position;
use crate::spec::{Cell, Form, Kind, Seat, Spec, Zone};
use crate::state::{Piece, bits};

impl Position {
    /// Whether each of a zone's pieces lies alone on its cell, seen by all.
    #[inline]
    pub(in crate::state) fn lies_open(&self, spec: &Spec, zone: Zone) -> bool {
        let (tops, seats) = (&self.tops[spec.zone(zone).span.clone()], spec.everyone());
        !spec.zone(zone).many && self.least_seen == seats
            || tops.iter().filter(|top| top.seen == seats).count() == self.size(zone)
    }

    /// By cell, with a piece that is not present where it is empty.
    #[inline]
    pub(in crate::state) fn tops(&self) -> &[Piece] {
        &self.tops
    }

    /// Word `index` of the set of occupied cells.
    #[inline]
    pub fn occupied(&self, index: usize) -> u64 {
        self.sets[index]
    }

    #[inline]
    pub fn of_seat(&self, seat: Seat, index: usize) -> u64 {
        self.sets[(1 + seat.index()) * self.layout.width + index]
    }

    #[inline]
    pub fn of_kind(&self, kind: Kind, index: usize) -> u64 {
        self.sets[self.layout.by_kind + kind.index() * self.layout.width + index]
    }

    #[inline]
    pub fn top(&self, cell: Cell) -> Option<Piece> {
        Some(self.tops[cell.index()]).filter(|piece| piece.is_present())
    }

    #[inline]
    fn under(&self, spec: &Spec, cell: Cell) -> &[Piece] {
        spec.geometry.cells[cell.index()].stack.map_or(&[], |stack| &self.stacks[usize::from(stack)])
    }

    /// A cell's pieces, lowest first.
    #[inline]
    pub fn pieces(&self, spec: &Spec, cell: Cell) -> impl DoubleEndedIterator<Item = Piece> + Clone + use<'_> {
        self.under(spec, cell).iter().copied().chain(self.top(cell))
    }

    #[inline]
    pub fn height(&self, spec: &Spec, cell: Cell) -> usize {
        self.under(spec, cell).len() + usize::from(self.top(cell).is_some())
    }

    #[inline]
    pub(in crate::state) fn piece_at(&self, spec: &Spec, cell: Cell, level: usize) -> Piece {
        self.under(spec, cell).get(level).copied().unwrap_or(self.tops[cell.index()])
    }

    #[inline(always)]
    fn mark(&mut self, cell: Cell, piece: Piece, on: bool) {
        let (word, bit, width) = (cell.index() / 64, 1 << (cell.index() % 64), self.layout.width);
        let marked = |word: u64| if on { word | bit } else { word & !bit };
        self.sets[word] = marked(self.sets[word]);
        if let Some(owner) = piece.owner() {
            let at = (1 + owner.index()) * width + word;
            self.sets[at] = marked(self.sets[at]);
        }
        if let Some(kind) = piece.kind() {
            let at = self.layout.by_kind + kind.index() * width + word;
            self.sets[at] = marked(self.sets[at]);
        }
    }

    /// Brings the sets up to date after `gone` has left a cell. An ordered pile is in none of them.
    #[inline]
    fn refresh(&mut self, spec: &Spec, cell: Cell, gone: Piece) {
        self.mark(cell, gone, false);
        if self.top(cell).is_none() || spec.zone(spec.zone_of(cell)).form == Form::Stack {
            return;
        }
        for level in (0..self.height(spec, cell)).rev() {
            let piece = self.piece_at(spec, cell, level);
            self.mark(cell, piece, true);
            if (piece.kind(), piece.owner()) == (gone.kind(), gone.owner()) {
                return;
            }
        }
    }

    /// Lays a piece on an empty cell that holds only one. Everyone sees it, or it comes from another cell.
    #[inline(always)]
    pub(in crate::state) fn occupy(&mut self, cell: Cell, zone: Zone, piece: Piece) {
        self.tops[cell.index()] = piece;
        self.counts[zone.index()] += 1;
        self.mark(cell, piece, true);
    }

    /// Takes the only piece off such a cell.
    #[inline(always)]
    pub(in crate::state) fn vacate(&mut self, cell: Cell, zone: Zone, piece: Piece) {
        self.tops[cell.index()] = Piece::ABSENT;
        self.counts[zone.index()] -= 1;
        self.mark(cell, piece, false);
    }

    /// Gives the only piece on a cell to a seat.
    #[inline(always)]
    pub(in crate::state) fn change_owner(&mut self, cell: Cell, piece: Piece, owner: Seat) {
        let (word, bit, width) = (cell.index() / 64, 1 << (cell.index() % 64), self.layout.width);
        self.tops[cell.index()] = piece.owned_by(Some(owner));
        if let Some(old) = piece.owner() {
            self.sets[(1 + old.index()) * width + word] &= !bit;
        }
        self.sets[(1 + owner.index()) * width + word] |= bit;
    }

    /// Lays a piece on a cell, which must be empty or hold many.
    #[inline(always)]
    pub(in crate::state) fn push(&mut self, spec: &Spec, cell: Cell, piece: Piece) {
        let place = &spec.geometry.cells[cell.index()];
        self.least_seen = self.least_seen & piece.seen;
        let covered = std::mem::replace(&mut self.tops[cell.index()], piece);
        if let Some(stack) = place.stack.filter(|_| covered.is_present()) {
            self.stacks[usize::from(stack)].push(covered);
        }
        self.counts[place.zone.index()] += 1;
        if place.stack.is_none() || spec.zone(place.zone).form != Form::Stack {
            self.mark(cell, piece, true);
        }
    }

    /// Takes the piece at a level of an occupied cell.
    #[inline]
    pub(in crate::state) fn pull(&mut self, spec: &Spec, cell: Cell, level: usize) -> Piece {
        let place = &spec.geometry.cells[cell.index()];
        let piece = match place.stack.map(|stack| &mut self.stacks[usize::from(stack)]) {
            Some(under) if level < under.len() => under.remove(level),
            under => std::mem::replace(&mut self.tops[cell.index()], under.and_then(Vec::pop).unwrap_or(Piece::ABSENT)),
        };
        self.counts[place.zone.index()] -= 1;
        self.refresh(spec, cell, piece);
        piece
    }

    #[inline]
    pub(in crate::state) fn replace(&mut self, spec: &Spec, cell: Cell, level: usize, piece: Piece) {
        let under = spec.geometry.cells[cell.index()].stack.map(|stack| &mut self.stacks[usize::from(stack)]);
        let slot = under.and_then(|under| under.get_mut(level)).unwrap_or(&mut self.tops[cell.index()]);
        let old = std::mem::replace(slot, piece);
        self.least_seen = self.least_seen & piece.seen;
        self.refresh(spec, cell, old);
        if spec.zone(spec.zone_of(cell)).form != Form::Stack {
            self.mark(cell, piece, true);
        }
    }

    /// Changes the byte of state of each piece on a cell, on which no set depends.
    pub(in crate::state) fn restate(&mut self, spec: &Spec, cell: Cell, mut change: impl FnMut(u8) -> u8) {
        let under = spec.geometry.cells[cell.index()].stack.map(|stack| &mut self.stacks[usize::from(stack)]);
        let top = Some(&mut self.tops[cell.index()]).filter(|piece| piece.is_present());
        under.into_iter().flatten().chain(top).for_each(|piece| piece.state = change(piece.state));
    }

    /// The same for each piece, in the order of the cells, where none in play lies under another.
    #[inline]
    pub(in crate::state) fn restate_tops(&mut self, mut change: impl FnMut(u8) -> u8) {
        for index in 0..self.layout.width {
            for cell in bits::ones(self.occupied(index)) {
                let top = &mut self.tops[64 * index + cell];
                top.state = change(top.state);
            }
        }
    }

    /// Turns a cell's stack upside down.
    pub(in crate::state) fn invert(&mut self, spec: &Spec, cell: Cell) {
        if let Some(under) = spec.geometry.cells[cell.index()].stack.map(|stack| &mut self.stacks[usize::from(stack)])
            && let Some((lowest, between)) = under.split_first_mut()
        {
            std::mem::swap(lowest, &mut self.tops[cell.index()]);
            between.reverse();
        }
    }
}
