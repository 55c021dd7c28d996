//! What each kind is worth, as a cause.
//!
//! A draw is a trial that the game runs by itself: whatever went before, the bag decides. A choice becomes one when it
//! is made at random. In a trial, a seat's *surprise* is how many of a kind it got, less how many it could expect. That
//! is independent of who was ahead, so its slope against the result is what the kind does.

mod catalogue;
mod cost_line;
mod findings;
mod holdings;
mod ranking;
mod scout;
mod sums;
mod survey;
mod watch;

pub use catalogue::Catalogue;
pub use cost_line::{CostLine, Offset};
pub use ranking::{KindWorth, Ranking, WayWorth};
pub use sums::{Way, Worth};
pub(super) use survey::Survey;
