//! What positions and moves are worth, for people to read. A bot needs only to know which move is best.

mod analyst;
mod solver;
mod standing;

pub use super::value::{Values, worth};
pub use analyst::{Analyst, Appraisal, Deed};
pub use standing::{Scales, Standing, Yardstick};

use crate::state::Ending;

/// Each seat's share of a win. The bots' own values are not that: they only put moves in order.
pub trait Forecast {
    fn ended(&self, ending: Ending) -> Values;

    fn expected(&self, standing: &Standing) -> Values;
}
