//! What is asked of a room, and what it answers.

use std::path::PathBuf;

use super::thinking::Hint;
use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, Error};
use crate::game::PlayError;
use crate::spec::Seats;
use crate::state::Viewer;

/// Counts the changes to a room's game.
pub type Revision = u64;

/// Who sends a request. The front end vouches for it, and the room holds it to its rights.
#[derive(Clone, Copy, Debug)]
pub struct Client {
    /// The seats that it moves for: one, unless they share a keyboard or a pipe.
    pub seats: Seats,
    /// Answers hold nothing that this viewer may not know.
    pub viewer: Viewer,
    /// It is shown each of its seats' secrets in turn, so it may hear why any of their moves is refused.
    pub sees_in_turn: bool,
    /// It may do more than move, resign and ask for a hint.
    pub is_host: bool,
}

/// With `force`, a request is carried out even if it would replace a file or lose a game.
pub enum Request {
    /// Plays the only legal move, and does nothing if there are more or none.
    OnlyMove,
    /// A line of one or more moves, as a record would have it.
    Line(String, Chaining),
    Resign,
    Hint(BotSpec),
    /// Lets bots that were stopped go on.
    ResumeBots,
    /// So many moves of people, each with the bots' moves that followed it.
    Undo(usize),
    Redo(usize),
    Edit {
        words: Vec<String>,
        comment: Option<String>,
    },
    /// Tries a snippet of script.
    Evaluate(String),
    /// Writes the game once: with no file, where it is recorded, or else under the ruleset's name.
    Save {
        file: Option<PathBuf>,
        force: bool,
    },
    /// Keeps the game in this file from now on.
    Record {
        file: PathBuf,
        force: bool,
    },
    Load {
        file: PathBuf,
        force: bool,
    },
    New {
        seed: Option<u64>,
        force: bool,
    },
    /// Replays the game under the rules as they now stand on disk.
    Reload,
}

/// How a line of several moves is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chaining {
    /// All of it or none.
    Whole,
    /// Likewise, and the answer has the positions between its moves.
    Traced,
    /// For a person, who could use a refused line for a free look: moves that have revealed something stand.
    /// And `flip 3 9` stops when the turn passes, since that is never meant as the next seat's move.
    Guarded,
}

impl Request {
    pub(super) fn needs_host(&self) -> bool {
        !matches!(self, Self::OnlyMove | Self::Line(..) | Self::Resign | Self::Hint(_))
    }
}

/// It is for the client that asked. Everyone else learns of a change from their own update.
pub struct Reply {
    pub answer: Answer,
    pub notices: Vec<Notice>,
}

pub enum Answer {
    /// The game is as it was.
    Done,
    /// The game has gone forward or back.
    Played {
        /// No other seat may read the request.
        is_secret: bool,
        /// With [`Chaining::Traced`], as JSON.
        passed: Vec<serde_json::Value>,
    },
    /// Another game has taken its place.
    Replaced,
    /// It goes by other rules now.
    Reloaded,
    Saved(PathBuf),
    Value(String),
    Hint(Box<Hint>),
}

impl Answer {
    pub(super) const PLAYED: Self = Self::Played { is_secret: false, passed: Vec::new() };
}

/// Something that came of a request, and that the position does not show.
#[derive(Debug)]
pub enum Notice {
    TookBack {
        moves: usize,
        edits: usize,
        had_revealed: bool,
    },
    /// A resignation was taken back.
    Reopened,
    /// A line's first moves stand, and this one does not. It is not named if it could tell the next seat a secret.
    NotPlayed {
        words: Option<String>,
        why: String,
    },
    /// The bots have made so many moves in a row, and wait.
    BotsHalted(usize),
    NewGame,
    Loaded(PathBuf),
    LastGameIn(PathBuf),
    Reloaded {
        moves: usize,
        cut: Option<Cut>,
    },
    /// A copy of a game that a reload has cut short.
    WholeGameIn(PathBuf),
    /// Something else has changed the game's file, and the game has moved to an autosave.
    Displaced {
        from: PathBuf,
        to: PathBuf,
    },
    Warning(Diagnostic),
    /// By the script, which may print any secret. Only a host gets it.
    Printed(String),
}

/// Where a game parts from edited rules, and why, unless the reason may be secret.
#[derive(Debug)]
pub enum Cut {
    Setup { why: Option<String> },
    Move { told: Option<String>, why: Option<String> },
}

/// A refused request has changed nothing.
#[derive(Debug)]
pub enum Refusal {
    /// It was made at an earlier revision.
    Stale,
    /// This file holds something else.
    WouldReplace(PathBuf),
    /// The game in progress could not be saved, for this reason.
    WouldLose(String),
    Fault(Error),
}

impl Refusal {
    pub(super) fn new(cause: Cause, message: impl Into<String>) -> Self {
        Diagnostic::error(message).because(cause).into()
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        let (cause, message) = match refusal {
            Refusal::Fault(error) => return error,
            Refusal::Stale => (Cause::Stale, "the game has moved on since this was asked".into()),
            Refusal::WouldReplace(file) => {
                (Cause::WouldReplace, format!("{} already holds something other than this game", file.display()))
            }
            Refusal::WouldLose(why) => (Cause::WouldReplace, format!("this game is not saved ({why})")),
        };
        Diagnostic::error(message).because(cause).into()
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

impl From<Diagnostic> for Refusal {
    fn from(fault: Diagnostic) -> Self {
        Self::Fault(fault.into())
    }
}

impl From<PlayError> for Refusal {
    fn from(error: PlayError) -> Self {
        Diagnostic::from(error).or_because(Cause::Script).into()
    }
}
