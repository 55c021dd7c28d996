//! Many games, and what they show.
//!
//! A game is boiled down to a [`GameResult`] of whole numbers, and a [`Study`] holds only their sums. Sums of whole
//! numbers do not depend on their order, so threads and shards cannot change a result.

mod contrast;
mod crew;
mod csv_table;
mod edges;
mod evidence;
mod figures;
mod findings;
mod ladder;
mod lead;
mod odds;
mod play;
mod playtest;
mod recorded;
mod result;
pub mod review;
mod ruleset_info;
mod stats;
mod study;
mod tally;
pub mod tune;
pub mod worth;

pub use contrast::{Comparison, Contrast, Verdict};
pub use crew::{Crew, Progress};
pub use csv_table::CsvTable;
pub use figures::{Figure, Section, Summary};
pub use ladder::Rung;
pub use play::Lineup;
pub use playtest::{Played, Playtest, Question};
pub use recorded::{RecordedRules, read_records};
pub use result::{GameResult, Topic};
pub use ruleset_info::{Board, RulesetInfo, Site};
pub use stats::{Estimate, rate};
pub use study::{Plan, Shard, Study};
pub use tally::{Heat, Tally};
