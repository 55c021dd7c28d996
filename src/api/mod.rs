//! The library's public face. Everything here is promised to users, so it wraps the engine and shows none of it.

mod bot;
mod game;
mod record;
mod ruleset;
mod view;

pub use bot::Bot;
pub use game::{Game, Move, Outcome};
pub use record::Record;
pub use ruleset::{Ruleset, Settings};
pub use view::{Sample, View};

use crate::diagnostic::{Diagnostic, Error};
use crate::game::PlayError;

impl Error {
    /// An error of your own, such as a [`Bot`] may give.
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    /// The cause alone, on one line; of the first fault, if there are several.
    pub fn message(&self) -> &str {
        self.faults.first().map_or("", |fault| &fault.message)
    }

    /// The sort of the first fault, as a word that no later version changes, such as `illegal_move`.
    /// The manual's page on records lists them; more may be added.
    ///
    /// ```
    /// let mut game = rulebox::Ruleset::load("tic-tac-toe")?.start(0)?;
    /// assert_eq!(game.play_typed("place a1; place a1").unwrap_err().code(), "illegal_move");
    /// # Ok::<(), rulebox::Error>(())
    /// ```
    pub fn code(&self) -> &'static str {
        self.faults.first().map(|fault| fault.cause).unwrap_or_default().code()
    }

    /// The file and the line, from 1, of the first fault, if it has a place.
    pub fn location(&self) -> Option<(&str, usize)> {
        self.faults.first()?.place.as_ref().map(|place| (place.source.name.as_str(), place.line()))
    }
}

fn refused(error: PlayError) -> Error {
    Diagnostic::from(error).into()
}
