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
//!
//! The default feature `cli` builds the `rulebox` command. A program that needs only the library can turn it off.

#![deny(missing_docs)]
// Much of the lower layers serves only the command line and the table.
#![cfg_attr(not(feature = "serve"), allow(dead_code, unused_imports))]

mod api;
mod bots;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod cli;
mod diagnostic;
mod disk;
mod game;
mod lab;
#[cfg(all(test, feature = "cli"))]
mod manual;
mod notation;
#[cfg(feature = "cli")]
mod print;
mod record;
#[cfg(feature = "cli")]
mod repl;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod room;
#[cfg(feature = "cli")]
mod scenario;
mod scene;
mod script;
mod spec;
mod state;
mod vocabulary;
#[cfg(feature = "serve")]
mod web;

pub use api::{Bot, Game, Move, Outcome, Record, Ruleset, Sample, Settings, View};
/// For this package's own binary, and no part of the library's promise.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use diagnostic::Error;
