//! Small handles for the things that a ruleset names.

use indexmap::IndexSet;

use crate::diagnostic::printable;

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($int:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $int);

        impl $name {
            #[inline]
            pub const fn at(index: usize) -> Self {
                Self(index as $int)
            }

            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    Seat(u8);
    Kind(u16);
    /// A cell of any zone: all zones share one numbering.
    Cell(u16);
    /// A shared zone, or one seat's copy of a zone.
    Zone(u16);
    Action(u16);
    /// One of the eight ways across a grid, or a named link.
    Direction(u8);
    /// A die or a lot.
    Lot(u16);
    Word(u32);
}

/// A set of seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Seats(pub u16);

impl Seats {
    pub const NONE: Self = Self(0);

    #[inline]
    pub const fn first(count: usize) -> Self {
        Self(((1u32 << count) - 1) as u16)
    }

    #[inline]
    pub const fn only(seat: Seat) -> Self {
        Self(1 << (seat.0 & 15))
    }

    #[inline]
    pub const fn contains(self, seat: Seat) -> bool {
        self.0 & Self::only(seat).0 != 0
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Seat> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let seat = (rest != 0).then(|| Seat(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            seat
        })
    }

    /// The first of these seats after `seat`, going round the table.
    #[inline]
    pub fn after(self, seat: Seat) -> Option<Seat> {
        let later = self - Self::first(seat.index() + 1);
        if later.is_empty() { self } else { later }.iter().next()
    }
}

impl std::ops::BitOr for Seats {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitAnd for Seats {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl std::ops::Sub for Seats {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<I: IntoIterator<Item = Seat>>(seats: I) -> Self {
        seats.into_iter().fold(Self::NONE, |all, seat| all | Self::only(seat))
    }
}

/// Every word and text that the YAML or a script spells out. Action names come first, so an action's
/// word has the action's index.
#[derive(Clone, Debug, Default)]
pub struct Words(IndexSet<String>);

impl Words {
    pub fn intern(&mut self, text: &str) -> Word {
        self.find(text).unwrap_or_else(|| Word::at(self.0.insert_full(printable(text).into_owned()).0))
    }

    pub fn find(&self, text: &str) -> Option<Word> {
        self.0.get_index_of(&*printable(text)).map(Word::at)
    }

    pub fn text(&self, word: Word) -> &str {
        self.0.get_index(word.index()).map_or("", String::as_str)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}
