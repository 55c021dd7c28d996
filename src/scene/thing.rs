//! What can be pointed at on a table.

use std::fmt;
use std::str::FromStr;

use crate::spec::{Cell, Kind, Seat, Zone};

/// It displays as a short key, by which a page knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Thing {
    Cell(Cell),
    Zone(Zone),
    /// The pieces of a kind that lie in a zone.
    Kind(Zone, Kind),
    Seat(Seat),
    /// A die that shows it, or a file that is headed by it.
    Number(i64),
}

impl fmt::Display for Thing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => write!(f, "c{}", cell.0),
            Self::Zone(zone) => write!(f, "z{}", zone.0),
            Self::Kind(zone, kind) => write!(f, "k{}.{}", zone.0, kind.0),
            Self::Seat(seat) => write!(f, "s{}", seat.0),
            Self::Number(number) => write!(f, "n{number}"),
        }
    }
}

/// Whether the game has such a thing is for the caller to check.
impl FromStr for Thing {
    type Err = std::num::ParseIntError;

    fn from_str(key: &str) -> Result<Self, Self::Err> {
        let (sort, rest) = key.split_at_checked(1).unwrap_or_default();
        Ok(match (sort, rest.split_once('.')) {
            ("c", _) => Self::Cell(Cell(rest.parse()?)),
            ("z", _) => Self::Zone(Zone(rest.parse()?)),
            ("k", Some((zone, kind))) => Self::Kind(Zone(zone.parse()?), Kind(kind.parse()?)),
            ("s", _) => Self::Seat(Seat(rest.parse()?)),
            _ => Self::Number(key.trim_start_matches('n').parse()?),
        })
    }
}
