//! The values that the script has worked out for a view.

use super::{PieceId, View};
use crate::spec::{Kind, Seat, Ty, Zone};

/// What a value is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Piece(PieceId),
    /// A kind as it lies in a zone, since its price may depend on whose hand it is in.
    Kind(Zone, Kind),
    Seat(Seat),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Computed {
    pub subject: Subject,
    /// Its place among the ruleset's `values`.
    pub value: usize,
    pub ty: Ty,
    /// One value, or the items of a list or set.
    pub items: Vec<i64>,
}

impl View {
    /// In the order declared. One that is none, or that could not be worked out, is left out.
    pub fn values_of(&self, subject: Subject) -> impl Iterator<Item = &Computed> {
        self.values.iter().filter(move |it| it.subject == subject)
    }
}
