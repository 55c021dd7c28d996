//! The players' names, and the notes that they pin to moves. A note is a comment in the record: `note by blue: ...`.

use super::{Guest, Table};
use crate::diagnostic::{Cause, Diagnostic, limits, printable};
use crate::game::Ply;
use crate::notation::Reader;
use crate::room::request::Refusal;
use crate::spec::Spec;
use crate::state::Viewer;

const SIGNED: &str = "note by ";
/// No seat's name has a space.
const HOST: &str = "the host";

/// Its author and its text.
fn read(comment: &str) -> Option<(&str, &str)> {
    comment.trim().strip_prefix(SIGNED)?.split_once(": ")
}

/// A move's own comment may not pass for someone's note.
pub fn check_unsigned(spec: &Spec, line: &str) -> Result<(), Refusal> {
    match Reader::line(spec, line) {
        Ok((_, Some(comment))) if comment.lines().any(|line| read(line).is_some()) => {
            Err(Refusal::new(Cause::Syntax, "this comment would be taken for a note"))
        }
        _ => Ok(()),
    }
}

/// The notes of plies that are being taken back, for the ply before them.
pub fn carried(plies: &[Ply]) -> Vec<String> {
    let notes = plies.iter().flat_map(|ply| &ply.comments).filter_map(|comment| read(comment));
    let aside = " (on a move that was taken back)";
    notes.map(|(author, text)| format!("{SIGNED}{author}: {}{aside}", text.trim_end_matches(aside))).collect()
}

fn one_line(text: &str, what: &str, limit: usize) -> Result<String, Diagnostic> {
    let line = printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned();
    if line.chars().count() > limit {
        return Err(Diagnostic::past_limit(format!("{what} has at most {limit} characters")));
    }
    Ok(line)
}

fn author(guest: &Guest) -> Option<&str> {
    match guest {
        Guest::Seat(name) => Some(name),
        Guest::Host => Some(HOST),
        Guest::Watcher => None,
    }
}

impl Table {
    pub fn pin_note(&mut self, guest: &Guest, text: &str) -> Result<(), Refusal> {
        let author = author(guest).ok_or_else(|| Refusal::new(Cause::Forbidden, "watchers cannot pin notes"))?;
        let text = one_line(text, "a note", limits::NOTE_CHARS)?;
        if text.is_empty() {
            return Err(Refusal::new(Cause::Invalid, "this note is empty"));
        }
        let notes = self.game().plies().iter().flat_map(|ply| &ply.comments).filter_map(|comment| read(comment));
        if notes.filter(|note| note.0 == author).count() >= limits::NOTES {
            return Err(Diagnostic::past_limit(format!("a player may pin {} notes in a game", limits::NOTES)).into());
        }
        self.room.game.comment(&format!("{SIGNED}{author}: {text}"));
        if let Err(fault) = self.save_now() {
            self.room.game.uncomment();
            return Err(self.unsaved(fault));
        }
        self.keep_or_complain();
        Ok(())
    }

    /// The notes on a ply that a guest may read, each with its author: their own, and all once the game has ended.
    pub(super) fn notes(&self, guest: &Guest, ply: &Ply) -> Vec<(String, String)> {
        let are_open = self.game().to_move().is_none() || self.client(guest).viewer == Viewer::Referee;
        let notes = ply.comments.iter().filter_map(|comment| read(comment));
        let notes = notes.filter(|note| are_open || Some(note.0) == author(guest));
        notes.map(|(author, text)| (author.into(), text.into())).collect()
    }

    pub fn rename(&mut self, guest: &Guest, name: &str) -> Result<(), Refusal> {
        let seat = self.seat_of(guest).ok_or_else(|| Refusal::new(Cause::Forbidden, "this link has no seat"))?;
        self.place_mut(seat).name = one_line(name, "a name", limits::NAME_CHARS)?;
        self.keep_or_complain();
        Ok(())
    }
}
