//! Many games, and what they show.
//!
//! A game is boiled down to a [`Row`] of whole numbers, and a [`Study`] holds only their sums. Sums of whole
//! numbers do not depend on their order, so threads and shards cannot change a result.

mod contrast;
mod figures;
mod findings;
mod outline;
mod people;
mod play;
mod row;
mod sheet;
mod stats;
mod study;
mod tally;

pub use contrast::{Comparison, Contrast, Verdict};
pub use figures::{Figure, Section, Summary};
pub use outline::{Board, Outline, Place};
pub use people::read_records;
pub use play::{Lineup, Side, run};
pub use row::{Row, Topic};
pub use sheet::Sheet;
pub use stats::Estimate;
pub use study::{Plan, Shard, Study};
pub use tally::{Heat, Tally};
