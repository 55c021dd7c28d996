//! Choosing moves. A bot gets its seat's view, never the position, and has its own random stream.

pub mod appraisal;
mod candidate;
mod greedy;
mod horizon;
pub mod learn;
mod lookahead;
mod mixing;
mod plans;
mod repetition;
mod round;
mod search;
mod sight;
mod spec;
mod tactics;
mod thinker;
mod tree;
mod value;
mod walk;

pub use spec::{BotSpec, ReadyBot, is_built_in};
pub use thinker::Bot;
