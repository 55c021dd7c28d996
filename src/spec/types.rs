//! The types of vars, attributes, arguments and script values. Every value is one `i64`.

use std::fmt;

/// What an optional holds when it is empty, and the value of `()`.
pub const NONE: i64 = i64::MIN;

/// A type that a list can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Number,
    Boolean,
    Word,
    Seat,
    Kind,
    Cell,
    /// A piece in play, which is still itself after it has moved.
    Piece,
    /// A cell or a seat. The seats are numbered after the cells.
    Target,
    Seats,
    Kinds,
    Cells,
    Pieces,
    Targets,
    Zone,
    Direction,
    Die,
    SeatLot,
    WordLot,
    /// A lot that picks from whatever it is given.
    OpenLot,
    Offer,
    Game,
}

impl Atom {
    /// The types that a var, a move or a step can hold.
    pub const PLAIN: [Self; 6] = [Self::Number, Self::Boolean, Self::Word, Self::Seat, Self::Kind, Self::Cell];

    /// Those that came after format 1. Where a bare word may be a value, these are one.
    pub const NEWER: [Self; 2] = [Self::Piece, Self::Target];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Word => "word",
            Self::Seat => "seat",
            Self::Kind => "kind",
            Self::Cell => "cell",
            Self::Piece => "piece",
            Self::Target => "target",
            Self::Pieces => "pieces",
            Self::Targets => "targets",
            Self::OpenLot => "lot",
            Self::Seats => "seats",
            Self::Kinds => "kinds",
            Self::Cells => "cells",
            Self::Zone => "zone",
            Self::Direction => "direction",
            Self::Die => "die",
            Self::SeatLot => "lot of seats",
            Self::WordLot => "lot of words",
            Self::Offer => "offer",
            Self::Game => "game",
        }
    }

    /// Whether a step can keep it.
    #[inline]
    pub const fn is_storable(self) -> bool {
        !matches!(self, Self::Offer | Self::Game)
    }

    /// The type of a set of these.
    #[inline]
    pub const fn set(self) -> Option<Self> {
        match self {
            Self::Seat => Some(Self::Seats),
            Self::Kind => Some(Self::Kinds),
            Self::Cell => Some(Self::Cells),
            Self::Piece => Some(Self::Pieces),
            Self::Target => Some(Self::Targets),
            _ => None,
        }
    }

    /// The type of this set's members.
    #[inline]
    pub const fn member(self) -> Option<Self> {
        match self {
            Self::Seats => Some(Self::Seat),
            Self::Kinds => Some(Self::Kind),
            Self::Cells => Some(Self::Cell),
            Self::Pieces => Some(Self::Piece),
            Self::Targets => Some(Self::Target),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    Nothing,
    One(Atom),
    /// Never of a set, whose bits could be mistaken for [`NONE`].
    Optional(Atom),
    List(Atom),
    EmptyList,
    Range,
    /// Text put together while a script runs. Only people read it.
    Text,
    /// Not known before the script runs. As a parameter: anything.
    Any,
    /// The type of `return` and `break`.
    #[default]
    Never,
}

impl Ty {
    pub const NUMBER: Self = Self::One(Atom::Number);
    pub const BOOLEAN: Self = Self::One(Atom::Boolean);
    pub const WORD: Self = Self::One(Atom::Word);
    pub const SEAT: Self = Self::One(Atom::Seat);
    pub const KIND: Self = Self::One(Atom::Kind);
    pub const CELL: Self = Self::One(Atom::Cell);
    pub const PIECE: Self = Self::One(Atom::Piece);
    pub const ZONE: Self = Self::One(Atom::Zone);
    pub const GAME: Self = Self::One(Atom::Game);

    /// Reads a type as YAML spells it: `kind`, `optional seat`, `cells`, `list of numbers`.
    pub fn parse(text: &str) -> Option<Self> {
        let plain = |name: &str| Atom::PLAIN.into_iter().chain(Atom::NEWER).find(|atom| atom.name() == name);
        if let Some(name) = text.strip_prefix("optional ") {
            plain(name).map(Self::Optional)
        } else if let Some(name) = text.strip_prefix("list of ") {
            plain(name.strip_suffix('s').unwrap_or(name)).map(Self::List)
        } else {
            plain(text).or_else(|| plain(text.strip_suffix('s')?)?.set()).map(Self::One)
        }
    }

    /// Every type that YAML can spell.
    pub fn spellings() -> impl Iterator<Item = String> {
        let forms = |atom: Atom| [Some(Self::One(atom)), atom.set().map(Self::One), Some(Self::Optional(atom))];
        let lists = Atom::PLAIN.into_iter().map(Self::List);
        Atom::PLAIN.into_iter().flat_map(forms).flatten().chain(lists).map(|ty| ty.to_string())
    }

    /// The type of the single values inside: of an optional, a list, a set or a range.
    #[inline]
    pub const fn item(self) -> Option<Atom> {
        match self {
            Self::One(atom) => match atom.member() {
                None => Some(atom),
                member => member,
            },
            Self::Optional(atom) | Self::List(atom) => Some(atom),
            Self::Range => Some(Atom::Number),
            _ => None,
        }
    }

    /// Whether a step can keep it.
    #[inline]
    pub const fn is_storable(self) -> bool {
        match self {
            Self::One(atom) | Self::Optional(atom) => atom.is_storable(),
            Self::List(atom) => atom.is_storable() && atom.member().is_none(),
            Self::Nothing | Self::EmptyList | Self::Range | Self::Any => true,
            Self::Text | Self::Never => false,
        }
    }

    /// Whether it is a set or a list, whose value is a handle on its items.
    #[inline]
    pub const fn has_items(self) -> bool {
        self.is_collection() && !matches!(self, Self::Range)
    }

    /// Whether a `for` loop can walk it.
    #[inline]
    pub const fn is_collection(self) -> bool {
        match self {
            Self::One(atom) => atom.member().is_some(),
            Self::List(_) | Self::EmptyList | Self::Range => true,
            _ => false,
        }
    }

    /// The narrowest type that holds both. Values of either keep their bits in it.
    pub fn join(self, other: Self) -> Self {
        let one_way = |a: Self, b: Self| match (a, b) {
            _ if a == b => Some(a),
            (Self::Never, _) | (Self::EmptyList, Self::List(_)) | (Self::Nothing, Self::Optional(_)) => Some(b),
            (Self::WORD, Self::Text) => Some(b),
            (Self::Nothing, Self::One(atom)) if atom.member().is_none() => Some(Self::Optional(atom)),
            (Self::One(x), Self::Optional(y)) if x == y => Some(b),
            _ => None,
        };
        one_way(self, other).or_else(|| one_way(other, self)).unwrap_or(Self::Any)
    }

    /// For the middle of a sentence: "a kind", "a set of cells".
    pub fn described(self) -> String {
        match self {
            Self::Nothing | Self::Text | Self::Any | Self::Never => self.to_string(),
            Self::BOOLEAN => "true or false".into(),
            Self::GAME => "the game `g`".into(),
            Self::One(atom) if atom.member().is_some() => format!("a set of {}", atom.name()),
            Self::Optional(_) | Self::EmptyList | Self::One(Atom::Offer) => format!("an {self}"),
            _ => format!("a {self}"),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nothing | Self::Never => f.write_str("nothing"),
            Self::One(atom) => f.write_str(atom.name()),
            Self::Optional(atom) => write!(f, "optional {}", atom.name()),
            Self::List(atom) if atom.member().is_some() => write!(f, "list of sets of {}", atom.name()),
            Self::List(atom) => write!(f, "list of {}s", atom.name()),
            Self::EmptyList => f.write_str("empty list"),
            Self::Range => f.write_str("range"),
            Self::Text => f.write_str("text"),
            Self::Any => f.write_str("anything"),
        }
    }
}

/// A value with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    pub ty: Ty,
    pub bits: i64,
}

impl Value {
    pub const NOTHING: Self = Self { ty: Ty::Nothing, bits: NONE };

    #[inline]
    pub const fn one(atom: Atom, bits: i64) -> Self {
        Self { ty: Ty::One(atom), bits }
    }

    /// An optional as what it is at this moment: nothing, or a plain value.
    #[inline]
    pub const fn settled(self) -> Self {
        match self.ty {
            Ty::Optional(_) if self.bits == NONE => Self::NOTHING,
            Ty::Optional(atom) => Self::one(atom, self.bits),
            _ => self,
        }
    }
}

/// The values that a declaration allows, within its type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    Open,
    Between(i64, i64),
    Listed(Vec<i64>),
}

impl Domain {
    #[inline]
    pub fn allows(&self, value: i64) -> bool {
        match self {
            Self::Open => true,
            Self::Between(low, high) => (*low..=*high).contains(&value),
            Self::Listed(values) => values.contains(&value),
        }
    }
}
