//! What a position is worth to each seat: by its ending, or by a learned model.

mod facts;
mod mean;
mod model;
mod outcome;
mod terms;

pub use facts::Fact;
pub use mean::Mean;
pub use model::{Appraiser, HEADS, HIDDEN, LINEAR, Length, Model, Moment, ONE, Row, Traits};
pub use outcome::{Scoring, Values, margin, worth, worth_of_a_draw};
pub use terms::Term;
