//! The pieces in play where no cell holds more than one, and where their sets and those of cells are single words.
//! Card games are mostly so, and ask about their pieces all the time.

use super::identity::{Identity, Whereabouts};
use super::{Piece, PieceId, Position, bits};
use crate::spec::{Atom, Kind, Seat, Spec};

pub struct Flat<'a> {
    identities: &'a [Identity],
    tops: &'a [Piece],
}

impl<'a> Flat<'a> {
    pub fn suits(spec: &Spec) -> bool {
        spec.has_unstacked_pieces() && [Atom::Cells, Atom::Pieces].map(|set| spec.width(set)) == [1, 1]
    }

    /// For a ruleset that it [suits](Self::suits).
    #[inline(always)]
    pub fn of(position: &'a Position) -> Self {
        Self { identities: position.identities(), tops: position.tops() }
    }

    #[inline(always)]
    pub fn on(&self, cells: u64) -> u64 {
        let mut pieces = 0;
        for cell in bits::ones(cells) {
            pieces |= 1 << (self.tops.get(cell).map_or(0, |top| top.state) % 64);
        }
        // That is the number of an empty cell, and of a piece behind a screen.
        pieces & !1
    }

    #[inline(always)]
    pub fn cells(&self, pieces: u64) -> u64 {
        let mut cells = 0;
        for id in bits::ones(pieces) {
            if let Some(Identity { is: Whereabouts::OnCell, cell, .. }) = self.identities.get(id) {
                cells |= 1 << (cell.0 % 64);
            }
        }
        cells
    }

    #[inline(always)]
    pub fn kind(&self, id: usize) -> Option<Kind> {
        match self.identities.get(id)? {
            Identity { is: Whereabouts::OnCell, cell, .. } => self.tops.get(cell.index())?.kind(),
            identity => identity.kind,
        }
    }

    #[inline(always)]
    pub fn controller(&self, id: PieceId) -> Option<Seat> {
        let mut bearer = self.identities.get(usize::from(id.0))?;
        if let Whereabouts::Attached(host) = bearer.is {
            bearer = self.identities.get(usize::from(host.0))?;
        }
        if matches!(bearer.is, Whereabouts::OnCell) {
            self.tops.get(bearer.cell.index())?.owner()
        } else {
            bearer.controller
        }
    }

    #[inline(always)]
    pub fn attached(&self, host: PieceId) -> u64 {
        let (mut pieces, mut rest) = (0, self.identities);
        while let [before @ .., last] = rest {
            if matches!(last.is, Whereabouts::Attached(to) if to == host) {
                pieces |= 1 << (before.len() % 64);
            }
            rest = before;
        }
        pieces
    }
}
