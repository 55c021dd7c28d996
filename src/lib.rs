//! An engine for tabletop games whose rules are data: YAML for what is in the box, rhai for what may be
//! done with it.
//!
//! Load a [`Ruleset`], start a [`Game`], and play its [`Move`]s. A seat's [`View`] holds only what that seat
//! may know, and resamples into a whole position for a [`Bot`] to search. A [`Record`] is a game as text.
//!
//! ```
//! use rulebox::{Record, Ruleset};
//!
//! let rules = Ruleset::load("kalah")?;
//! let (mut game, mut bot) = (rules.start(42)?, rules.bot("greedy", 1)?);
//! while let Some(seat) = game.to_move() {
//!     let made = bot.choose(&game.view(seat)?)?;
//!     game.play(&made)?;
//! }
//! assert_eq!(game.outcome().unwrap().scores.iter().sum::<i64>(), 48);
//!
//! let replayed = Record::parse(&game.record_text())?[0].replay(0)?;
//! assert_eq!(replayed.outcome(), game.outcome());
//! # Ok::<(), rulebox::Error>(())
//! ```

#![deny(missing_docs)]

mod api;
mod bots;
mod check;
mod cli;
mod diagnostic;
mod disk;
mod game;
mod lab;
#[cfg(test)]
mod manual;
mod notation;
mod record;
mod repl;
mod report;
mod room;
mod scenario;
mod scene;
mod script;
mod spec;
mod state;
mod vocabulary;

pub use api::{Bot, Game, Move, Outcome, Record, Ruleset, Sample, Settings, View};
/// For this package's own binary, and no part of the library's promise.
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use diagnostic::Error;
