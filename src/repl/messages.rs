//! A room's notices and refusals, in words.

use super::layout;
use crate::diagnostic::{Diagnostic, Error, printable, prose};
use crate::room::{Cut, Notice};
use crate::scene::text;

/// What is waiting to be said.
#[derive(Default)]
pub struct Messages {
    /// Plain lines for the next screen.
    pub notices: Vec<String>,
    /// Styled ones for standard error, after it.
    pub warnings: Vec<String>,
}

impl Messages {
    pub fn add(&mut self, notice: Notice) {
        let text = match notice {
            Notice::Warning(warning) => return self.warnings.push(warning.styled()),
            Notice::Printed(line) => return self.warnings.push(printable(&line).into_owned()),
            Notice::Displaced { from, to } => {
                let taken = format!("something else has changed {}, so it is left alone", from.display());
                let warning = Diagnostic::warning(taken).note(format!("this game is now saved in {}", to.display()));
                return self.warnings.push(warning.styled());
            }
            Notice::TookBack { moves, edits, had_revealed } => {
                let counts = [(moves, "move"), (edits, "edit")].into_iter().filter(|&(count, _)| count > 0);
                let warning = if had_revealed { " That goes back past something that was revealed." } else { "" };
                format!("Took back {}.{warning}", prose::all_of(counts.map(|(count, it)| prose::counted(count, it))))
            }
            Notice::Reopened => "The game goes on.".into(),
            Notice::NotPlayed { words: Some(words), why } => format!("`{words}` was not played: {why}."),
            Notice::NotPlayed { words: None, why } => format!("The rest of the line was not played: {why}."),
            Notice::BotsHalted(moves) => {
                format!("The bots have made {} in a row without ending the game.", prose::counted(moves, "move"))
            }
            Notice::NewGame => "This is a new game.".into(),
            Notice::Loaded(file) => format!("Loaded {}.", file.display()),
            Notice::LastGameIn(file) => format!("The last game stays in {}.", file.display()),
            Notice::WholeGameIn(file) => format!("The whole game is kept in {}.", file.display()),
            Notice::Reloaded { moves, cut } => {
                let cut = cut.map(|cut| format!(" {}.", describe(cut))).unwrap_or_default();
                format!("Reloaded the rules, and replayed {}.{cut}", prose::counted(moves, "move"))
            }
        };
        self.notices.push(text);
    }
}

fn describe(cut: Cut) -> String {
    let (what, why) = match cut {
        Cut::Setup { why } => ("The setup has changed, so this is a new game".into(), why),
        Cut::Move { told: Some(told), why } => (format!("`{told}` can no longer be played"), why),
        Cut::Move { told: None, why } => ("The next move can no longer be played".into(), why),
    };
    format!("{what}: {}", why.as_deref().unwrap_or("the reason may be secret, and `--open` would give it"))
}

/// Whether [`brief`] says all that there is to say.
pub fn is_brief(error: &Error) -> bool {
    error.faults.iter().all(|fault| fault.place.is_none() && fault.notes.is_empty())
}

pub fn brief(error: &Error) -> String {
    error.faults.iter().map(Diagnostic::brief).collect::<Vec<_>>().join("; ")
}

/// A refusal of what was just typed.
pub fn styled(error: &Error) -> String {
    if !is_brief(error) {
        return error.styled();
    }
    let line = text::paint(text::colour("red").unwrap_or_default(), &brief(error));
    text::join(&layout::wrap(&line, text::WIDTH)).trim_end().into()
}
