//! Records: games as text that someone could write down at a real table.
//!
//! A file splits into [`Record`]s. The lines of one are parsed into a transcript, which knows no game, and a
//! [`Replay`] holds that against the rules.

mod customary;
mod doubt;
mod line;
mod notes;
mod options;
mod outcomes;
mod read;
mod replay;
mod result;
mod rules;
mod save;
mod start;
#[cfg(test)]
mod tests;
mod transcript;
mod unknown;
mod write;

pub use notes::{notes_by_move, start_notes};
pub use read::{Record, Tag};
pub use replay::Replay;
pub use rules::RulesCache;
pub use save::{Collection, save, save_new};
pub use write::{relative, text, write_comment, write_ply};

use crate::game::Termination;

/// The tags that the engine writes itself.
const OWN_TAGS: [&str; 8] = ["Format", "Game", "Players", "Options", "Fingerprint", "Pack", "Result", "Termination"];

fn is_own_tag(name: &str) -> bool {
    OWN_TAGS.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// How the players stopped, if the words of a `Termination` say that they did.
fn early_end(words: &str) -> Option<Termination> {
    let ways = [("resign", Termination::Resigned), ("agree", Termination::Agreed)];
    ways.into_iter().find(|(stem, _)| words.to_lowercase().contains(stem)).map(|(_, how)| how)
}
