//! What happened in a move, and how much of it each seat saw.

use super::{Piece, Viewer};
use crate::spec::{Ability, Cell, Kind, Lot, Seat, Seats, Spec, Zone};

/// Where a piece comes from or goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// A pile; or, in a seat's view, some cell behind a screen.
    Zone(Zone),
    Cell(Cell),
}

impl Spot {
    #[inline]
    pub fn zone(self, spec: &Spec) -> Zone {
        match self {
            Self::Zone(zone) => zone,
            Self::Cell(cell) => spec.zone_of(cell),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// New pieces come from the box, and removed ones go there. `piece.seen` saw its face on the way.
    Moved {
        piece: Piece,
        from: Spot,
        to: Spot,
        /// Everyone saw it where it lay.
        was_open: bool,
    },
    /// A piece on a cell is turned up for `piece.seen`. Once it is turned back, people must remember it themselves.
    Turned {
        piece: Piece,
        cell: Cell,
    },
    TurnedBack {
        cell: Cell,
    },
    /// Pieces of a pile are shown and stay where they are. `kinds` is None for those who may not look.
    Shown {
        zone: Zone,
        kinds: Option<Vec<(Kind, usize)>>,
        to: Seats,
        /// The other seats do not even notice.
        is_secret: bool,
    },
    Shuffled {
        zone: Zone,
    },
    ChangedOwner {
        cell: Cell,
        owner: Seat,
    },
    /// A die is rolled or a lot drawn. `value` is None for those who may not look.
    Rolled {
        lot: Lot,
        value: Option<i64>,
        to: Seats,
    },
    Out {
        seat: Seat,
    },
    Back {
        seat: Seat,
    },
    /// A piece is now attached to the one on this cell.
    Attached {
        kind: Kind,
        cell: Cell,
    },
    /// An ability is carried out for this seat.
    Reacted {
        ability: Ability,
        seat: Seat,
    },
    Said {
        text: String,
        to: Seats,
    },
}

impl Event {
    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Said { text, .. } => text.len(),
                Self::Shown { kinds: Some(kinds), .. } => size_of_val(&kinds[..]),
                _ => 0,
            }
    }
    /// The event with all that `viewer` did not see taken out.
    pub fn seen_by(&self, viewer: Viewer, spec: &Spec) -> Option<Self> {
        let face = |piece: Piece| if viewer.is_in(piece.seen, spec) { piece } else { piece.masked() };
        let screened = |cell| {
            let zone = spec.zone(spec.zone_of(cell));
            zone.screened && !viewer.is_in(zone.viewers, spec)
        };
        let spot = |spot| match spot {
            Spot::Cell(cell) if screened(cell) || !spec.zone(spec.zone_of(cell)).has_cells() => {
                Spot::Zone(spec.zone_of(cell))
            }
            _ => spot,
        };
        Some(match *self {
            Self::Moved { piece, from, to, was_open } => {
                Self::Moved { piece: face(piece), from: spot(from), to: spot(to), was_open }
            }
            Self::Turned { piece, cell } if screened(cell) && !viewer.is_in(piece.seen, spec) => return None,
            Self::Turned { piece, cell } => Self::Turned { piece: face(piece), cell },
            Self::TurnedBack { cell } | Self::ChangedOwner { cell, .. } if screened(cell) => return None,
            Self::Shown { to, is_secret: true, .. } if !viewer.is_in(to, spec) => return None,
            Self::Shown { zone, to, is_secret, .. } if !viewer.is_in(to, spec) => {
                Self::Shown { zone, kinds: None, to, is_secret }
            }
            Self::Rolled { lot, to, .. } if !viewer.is_in(to, spec) => Self::Rolled { lot, value: None, to },
            Self::Said { to, .. } if !viewer.is_in(to, spec) => return None,
            _ => self.clone(),
        })
    }
}
