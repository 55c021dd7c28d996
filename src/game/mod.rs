//! A loaded ruleset at work: legal moves, play, views and resampling.

mod agenda;
mod customary;
mod edit;
mod guessing;
mod history;
mod hooks;
mod layout;
mod playout;
mod queries;
mod refusal;
mod resample;
mod rules;
mod runner;
mod secret_moves;
#[cfg(test)]
mod tests;
mod values;

pub use edit::{EDITS, Edit};
pub use guessing::Hearing;
pub use history::{Act, Detail, Game, Ply, Stopped, Termination};
pub use layout::Layout;
pub use refusal::Explanations;
pub use rules::Rules;
pub use runner::{PlayError, Runner};

use crate::diagnostic::{Cause, Diagnostic};

fn game_over() -> Diagnostic {
    Diagnostic::error("the game has ended").because(Cause::GameOver)
}
