//! A piece as it lies. Two of a kind, with the same owner and state, are the same, unless they are in `identity`.

use crate::spec::{Kind, Seat, Seats};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    kind: u16,
    owner: u8,
    /// Its declared state; or, where the ruleset tells pieces apart, its `PieceId`.
    pub state: u8,
    /// Who sees it now.
    pub seen: Seats,
    /// Who has seen it where it lies, or followed it there.
    pub known: Seats,
}

/// Each kind as often as it is counted, in order.
pub(super) fn one_by_one(counts: impl IntoIterator<Item = u32>) -> impl Iterator<Item = Kind> {
    counts.into_iter().enumerate().flat_map(|(kind, count)| std::iter::repeat_n(Kind::at(kind), count as usize))
}

const EMPTY: u16 = u16::MAX;
const UNDECIDED: u16 = u16::MAX - 1;
const MASKED: u16 = u16::MAX - 2;
const NO_OWNER: u8 = u8::MAX;

impl Piece {
    /// What lies on an empty cell.
    pub(super) const ABSENT: Self =
        Self { kind: EMPTY, owner: NO_OWNER, state: 0, seen: Seats::NONE, known: Seats::NONE };

    #[inline]
    pub fn new(kind: Kind, owner: Option<Seat>, seen: Seats) -> Self {
        Self { kind: kind.0, seen, known: seen, ..Self::ABSENT }.owned_by(owner)
    }

    /// None if it is shuffled and not yet looked at, or hidden from a view's seat.
    #[inline]
    pub const fn kind(self) -> Option<Kind> {
        if self.kind < MASKED { Some(Kind(self.kind)) } else { None }
    }

    #[inline]
    pub const fn owner(self) -> Option<Seat> {
        if self.owner == NO_OWNER { None } else { Some(Seat(self.owner)) }
    }

    #[inline]
    pub(super) const fn is_present(self) -> bool {
        self.kind != EMPTY
    }

    #[inline]
    pub const fn is_undecided(self) -> bool {
        self.kind == UNDECIDED
    }

    #[inline]
    pub(super) const fn is_masked(self) -> bool {
        self.kind == MASKED
    }

    #[inline]
    pub fn owned_by(self, owner: Option<Seat>) -> Self {
        Self { owner: owner.map_or(NO_OWNER, |seat| seat.0), ..self }
    }

    #[inline]
    pub(super) const fn of_kind(self, kind: Kind) -> Self {
        Self { kind: kind.0, ..self }
    }

    pub(super) const fn shuffled() -> Self {
        Self { kind: UNDECIDED, ..Self::ABSENT }
    }

    /// The piece as one who cannot see its face has it.
    pub(super) const fn masked(self) -> Self {
        Self { kind: if self.is_undecided() { UNDECIDED } else { MASKED }, ..self }
    }
}
