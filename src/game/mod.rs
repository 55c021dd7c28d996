//! A loaded ruleset at work: legal moves, play, views and resampling.

mod edit;
mod history;
mod refusal;
mod resample;
mod rules;
mod runner;
#[cfg(test)]
mod tests;

pub use edit::{EDITS, Edit};
pub use history::{Act, Detail, Game, Ply, Stopped, Termination};
pub use refusal::Explanations;
pub use rules::Rules;
pub use runner::{PlayError, Runner};
