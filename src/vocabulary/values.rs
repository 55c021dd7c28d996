//! The Rust types of script values. Each is a `Copy` handle that fits an `i64`.

use std::marker::PhantomData;

use crate::spec::{Atom, Cell, Direction, Kind, Lot, NONE, Seat, Seats, Ty, Value, Word, Zone};
use crate::state::PieceId;

/// A type that script functions take or return.
pub trait Typed: Copy + 'static {
    const TY: Ty;
    /// `ty` is the type that the caller gave, which only [`Value`] needs.
    fn unpack(bits: i64, ty: Ty) -> Self;
    fn pack(self) -> i64;
}

const fn atom_of(ty: Ty) -> Atom {
    match ty {
        Ty::One(atom) => atom,
        _ => Atom::Number,
    }
}

#[derive(Clone, Copy)]
pub struct Game;
#[derive(Clone, Copy)]
pub struct Cells(pub u64);
#[derive(Clone, Copy)]
pub struct Kinds(pub u64);
#[derive(Clone, Copy)]
pub struct Pieces(pub u64);

/// A cell or a seat.
#[derive(Clone, Copy)]
pub struct Target(pub i64);

#[derive(Clone, Copy)]
pub struct Targets(pub u64);

#[derive(Clone, Copy)]
pub struct OpenLot(pub Lot);

#[derive(Clone, Copy)]
pub struct Text(pub Word);
#[derive(Clone, Copy)]
pub struct Die(pub Lot);
#[derive(Clone, Copy)]
pub struct SeatLot(pub Lot);
#[derive(Clone, Copy)]
pub struct WordLot(pub Lot);
#[derive(Clone, Copy)]
pub struct List<T>(pub u64, PhantomData<T>);

impl<T> List<T> {
    pub const fn new(handle: u64) -> Self {
        Self(handle, PhantomData)
    }
}

/// The numbers from `start` up to, and without, `end`.
#[derive(Clone, Copy)]
pub struct Range {
    pub start: i32,
    pub end: i32,
}

impl Range {
    pub fn new(start: i64, end: i64) -> Option<Self> {
        Some(Self { start: start.try_into().ok()?, end: end.try_into().ok()? })
    }

    #[inline]
    pub const fn from_bits(bits: i64) -> Self {
        Self { start: (bits >> 32) as i32, end: bits as i32 }
    }

    #[inline]
    pub const fn bits(self) -> i64 {
        (self.start as i64) << 32 | self.end as u32 as i64
    }

    #[inline]
    pub fn numbers(self) -> std::ops::Range<i64> {
        self.start.into()..self.end.into()
    }
}

/// The offers that one call made, by their places in the list.
#[derive(Clone, Copy)]
pub struct Offered(pub Range);

macro_rules! typed {
    ($($rust:ty: $ty:expr, |$bits:pat_param| $unpack:expr, |$value:pat_param| $pack:expr;)*) => {$(
        impl Typed for $rust {
            const TY: Ty = $ty;

            #[inline(always)]
            fn unpack($bits: i64, _: Ty) -> Self {
                $unpack
            }

            #[inline(always)]
            fn pack(self) -> i64 {
                let $value = self;
                $pack
            }
        }
    )*};
}

typed! {
    (): Ty::Nothing, |_| {}, |()| NONE;
    i64: Ty::NUMBER, |bits| bits, |number| number;
    usize: Ty::NUMBER, |bits| bits as Self, |count| count as i64;
    bool: Ty::BOOLEAN, |bits| bits != 0, |flag| flag.into();
    Game: Ty::GAME, |_| Self, |_| 0;
    Seat: Ty::SEAT, |bits| Self(bits as u8), |seat| seat.0.into();
    Kind: Ty::KIND, |bits| Self(bits as u16), |kind| kind.0.into();
    Cell: Ty::CELL, |bits| Self(bits as u16), |cell| cell.0.into();
    Zone: Ty::ZONE, |bits| Self(bits as u16), |zone| zone.0.into();
    Word: Ty::WORD, |bits| Self(bits as u32), |word| word.0.into();
    Text: Ty::Text, |bits| Self(Word(bits as u32)), |text| text.0.0.into();
    Direction: Ty::One(Atom::Direction), |bits| Self(bits as u8), |direction| direction.0.into();
    Seats: Ty::One(Atom::Seats), |bits| Self(bits as u16), |seats| seats.0.into();
    Kinds: Ty::One(Atom::Kinds), |bits| Self(bits as u64), |kinds| kinds.0 as i64;
    Cells: Ty::One(Atom::Cells), |bits| Self(bits as u64), |cells| cells.0 as i64;
    PieceId: Ty::PIECE, |bits| Self(bits as u8), |piece| piece.0.into();
    Pieces: Ty::One(Atom::Pieces), |bits| Self(bits as u64), |pieces| pieces.0 as i64;
    Target: Ty::One(Atom::Target), |bits| Self(bits), |target| target.0;
    Targets: Ty::One(Atom::Targets), |bits| Self(bits as u64), |targets| targets.0 as i64;
    OpenLot: Ty::One(Atom::OpenLot), |bits| Self(Lot(bits as u16)), |lot| lot.0.0.into();
    Die: Ty::One(Atom::Die), |bits| Self(Lot(bits as u16)), |die| die.0.0.into();
    SeatLot: Ty::One(Atom::SeatLot), |bits| Self(Lot(bits as u16)), |lot| lot.0.0.into();
    WordLot: Ty::One(Atom::WordLot), |bits| Self(Lot(bits as u16)), |lot| lot.0.0.into();
    Range: Ty::Range, |bits| Self::from_bits(bits), |range| range.bits();
    Offered: Ty::One(Atom::Offer), |bits| Self(Range::from_bits(bits)), |offered| offered.0.bits();
}

impl<T: Typed> Typed for Option<T> {
    const TY: Ty = Ty::Optional(atom_of(T::TY));

    #[inline(always)]
    fn unpack(bits: i64, ty: Ty) -> Self {
        (bits != NONE).then(|| T::unpack(bits, ty))
    }

    #[inline(always)]
    fn pack(self) -> i64 {
        self.map_or(NONE, T::pack)
    }
}

impl<T: Typed> Typed for List<T> {
    const TY: Ty = Ty::List(atom_of(T::TY));

    #[inline(always)]
    fn unpack(bits: i64, _: Ty) -> Self {
        Self::new(bits as u64)
    }

    #[inline(always)]
    fn pack(self) -> i64 {
        self.0 as i64
    }
}

impl Typed for Value {
    const TY: Ty = Ty::Any;

    #[inline(always)]
    fn unpack(bits: i64, ty: Ty) -> Self {
        Self { ty, bits }.settled()
    }

    #[inline(always)]
    fn pack(self) -> i64 {
        self.bits
    }
}
