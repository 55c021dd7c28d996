//! What a keyboard, a pipe of text and a pipe of JSON each do in their own way.

use std::io;

use super::input::Input;
use super::sitting::Sitting;
use crate::diagnostic::{Diagnostic, Error};
use crate::room::{Answer, Chaining, Client, Refusal, Request, Watch};

/// Why a line was not carried out to its end.
pub enum Halt {
    Refused(Error),
    Output(io::Error),
    Quit,
}

impl From<Diagnostic> for Halt {
    fn from(fault: Diagnostic) -> Self {
        Self::Refused(fault.into())
    }
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal.into())
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub trait Front {
    /// Whether a person is there to answer a question, and to say what happens once the bots have stopped.
    fn is_attended(&self) -> bool {
        false
    }

    fn chaining(&self) -> Chaining;

    fn client(&self, sitting: &Sitting, _request: &Request) -> Client {
        sitting.client()
    }

    fn begin(&mut self, _sitting: &mut Sitting) -> Result<(), Halt> {
        Ok(())
    }

    /// Follows each change to the game, and `show`.
    fn follow(&mut self, sitting: &mut Sitting, change: &Answer) -> Result<(), Halt>;

    /// Comes before a bot thinks.
    fn show_bots_turn(&mut self, _sitting: &mut Sitting) -> Result<(), Halt> {
        Ok(())
    }

    /// Shows the position in which the next line is read, and the notices.
    fn show(&mut self, sitting: &mut Sitting) -> Result<(), Halt>;

    fn read(&mut self, sitting: &mut Sitting, watch: Option<&mut Watch>) -> Result<Input, Halt>;

    /// Follows a line, with whether anyone may read it again.
    fn remember(&mut self, _line: &str, _is_open: bool) {}

    /// Answers a command that leaves the position as it is.
    fn say(&mut self, lines: &[String]) -> Result<(), Halt>;

    fn warn(&mut self, text: &str);

    /// An error ends the run.
    fn refuse(&mut self, line: &str, error: Error) -> Result<(), Halt>;

    /// None if there is nobody to ask.
    fn confirm(&mut self, _question: &str) -> Result<Option<bool>, Halt> {
        Ok(None)
    }

    /// The last words, once all is saved.
    fn end(&mut self, _sitting: &Sitting) -> Result<(), Halt> {
        Ok(())
    }
}
