//! What the lines of a record say, parsed once and before any move is made.

use super::Record;
use super::line::{Line, placed};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};
use crate::notation::{Phrase, Reader, Token, Written};
use crate::spec::Spec;

#[derive(Default)]
pub struct Transcript<'a> {
    pub setup: Sequel<'a>,
    pub entries: Vec<Entry<'a>>,
}

/// A line of moves or an edit, with all that follows it up to the next.
pub struct Entry<'a> {
    pub line: Line<'a>,
    pub content: Content<'a>,
    pub sequel: Sequel<'a>,
    /// Only blank lines lie between it and the tags of another record, whose title it may be.
    pub is_above_next_record: bool,
}

pub enum Content<'a> {
    Moves(Vec<Phrase<'a>>),
    Edit(Vec<Token<'a>>),
    /// It ends the transcript. The fault waits its turn, since the moves above may have one of their own.
    Unreadable(Box<Diagnostic>),
}

/// The chance and the comments of the setup, or of one entry.
#[derive(Default)]
pub struct Sequel<'a> {
    pub chance: Vec<ChanceLine<'a>>,
    /// Each with what it is about as its source.
    pub learned: Vec<ChanceLine<'a>>,
    pub comments: Vec<&'a str>,
}

pub struct ChanceLine<'a> {
    pub line: Line<'a>,
    pub source: Token<'a>,
    pub outcomes: Vec<Token<'a>>,
}

impl<'a> Transcript<'a> {
    pub fn of(record: &'a Record, spec: &Spec) -> Self {
        let mut reader = Reader::new(spec, record.is_published());
        // The line that opened the brackets that are open.
        let mut opener = None;
        let (mut transcript, mut size) = (Self::default(), Size::default());
        let mut lines = Line::all(&record.source, record.body.clone()).filter(|line| !line.text.is_empty()).peekable();
        while let Some(line) = lines.next() {
            let is_above_next_record = record.is_followed() && lines.peek().is_none() && !record.is_published();
            if !reader.brackets.are_open() {
                opener = Some((line, is_above_next_record));
            }
            let entry = |content| Entry { line, content, sequel: Sequel::default(), is_above_next_record };
            let read = reader.read(line.text, line.start).map_err(|it| placed(it, line.source, line.start));
            let read = read.and_then(|(written, comment)| {
                size.add(&written).map_err(|fault| fault.at(line.place(&[])))?;
                match written {
                    Written::Blank => {}
                    Written::Moves(phrases) => transcript.entries.push(entry(Content::Moves(phrases))),
                    Written::Edit(words) => transcript.entries.push(entry(Content::Edit(words))),
                    Written::Chance { source, outcomes } => {
                        transcript.last_sequel().chance.push(ChanceLine { line, source, outcomes });
                    }
                    Written::Learned { .. } if is_above_next_record && line.stands_apart() => {}
                    Written::Learned { subject, values } => {
                        transcript.last_sequel().learned.push(ChanceLine { line, source: subject, outcomes: values });
                    }
                    Written::Tags(_) => {
                        let fault = Diagnostic::error("a tag must start its line").because(Cause::Syntax);
                        return Err(fault.at(line.place(&[])));
                    }
                }
                transcript.last_sequel().comments.extend(comment);
                Ok(())
            });
            if let Err(fault) = read {
                transcript.entries.push(entry(Content::Unreadable(Box::new(fault))));
                return transcript;
            }
        }
        if let Some((unclosed, (line, is_above_next_record))) = reader.unclosed().zip(opener) {
            let content = Content::Unreadable(Box::new(placed(unclosed, line.source, 0)));
            transcript.entries.push(Entry { line, content, sequel: Sequel::default(), is_above_next_record });
        }
        transcript
    }

    fn last_sequel(&mut self) -> &mut Sequel<'a> {
        self.entries.last_mut().map_or(&mut self.setup, |entry| &mut entry.sequel)
    }
}

impl Entry<'_> {
    /// Whether it stands just above the next record's tags, and is nothing like a move.
    pub fn may_be_title(&self, spec: &Spec) -> bool {
        let first = self.line.text.split([' ', ':']).find(|word| !word.is_empty()).unwrap_or_default();
        let names = spec.actions.iter().map(|action| &action.name).chain(spec.seats.iter().map(|seat| &seat.name));
        self.is_above_next_record
            && !first.starts_with(|c: char| c.is_ascii_digit() || c == '!')
            && prose::nearest(first, names).is_none()
    }

    pub fn fault(&self) -> Option<&Diagnostic> {
        if let Content::Unreadable(fault) = &self.content { Some(fault) } else { None }
    }
}

#[derive(Default)]
struct Size {
    moves: usize,
    words: usize,
}

impl Size {
    fn add(&mut self, written: &Written) -> Result<(), Diagnostic> {
        let (moves, words) = match written {
            Written::Moves(phrases) => (phrases.len(), phrases.iter().map(|phrase| phrase.words.len()).sum()),
            Written::Edit(words) => (1, words.len()),
            Written::Chance { outcomes, .. } | Written::Learned { values: outcomes, .. } => (0, 1 + outcomes.len()),
            Written::Blank | Written::Tags(_) => (0, 1),
        };
        let (what, limit) = match (self.moves, self.words + words) {
            (before, _) if moves > 0 && before > limits::GAME_MOVES => ("moves", limits::GAME_MOVES),
            (_, words) if words > limits::RECORD_WORDS => ("words", limits::RECORD_WORDS),
            (before, words) => {
                (self.moves, self.words) = (before + moves, words);
                return Ok(());
            }
        };
        Err(Diagnostic::past_limit(format!("this record is past the limit of {limit} {what}")))
    }
}
