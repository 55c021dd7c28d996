//! One line of a record, and places in it.

use std::ops::Range;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place, Source};
use crate::notation::{self, Token, Unreadable, Written};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub source: &'a Arc<Source>,
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn all(source: &'a Arc<Source>, span: Range<usize>) -> impl Iterator<Item = Self> {
        source.text[span.clone()].split_inclusive('\n').scan(span.start, move |next, text| {
            let start = std::mem::replace(next, *next + text.len());
            Some(Self { source, start, text: text.trim_end() })
        })
    }

    pub fn is_tag(&self) -> bool {
        self.text.trim_start().starts_with('[')
    }

    /// Whether a blank line is above it.
    pub fn stands_apart(&self) -> bool {
        self.source.text[..self.start].trim_end_matches([' ', '\t', '\n']).len() + 1 < self.start
    }

    /// What it says, and its comment.
    pub fn read(&self) -> Result<(Written<'a>, Option<&'a str>), Diagnostic> {
        notation::written(self.text).map_err(|unreadable| placed(unreadable, self.source, self.start))
    }

    /// From the first of these tokens to the last; with none, the whole line.
    pub fn place(&self, tokens: &[Token]) -> Place {
        let start = tokens.first().map_or(0, |token| token.start);
        let end = tokens.last().map_or(self.text.len(), |token| token.start + token.text.len());
        self.source.place(self.start + start..self.start + end)
    }
}

/// The fault's own byte counts from `start`.
pub fn placed(unreadable: Unreadable, source: &Arc<Source>, start: usize) -> Diagnostic {
    let at = start + unreadable.start;
    Diagnostic::from(unreadable).at(source.place(at..at + 1))
}

/// A script's fault keeps its own place, and notes the line of the record.
pub fn located(fault: Diagnostic, place: Option<Place>) -> Diagnostic {
    match (&fault.place, place) {
        (Some(_), Some(place)) => fault.note(format!("while replaying {place}")),
        (None, place) => fault.at(place),
        _ => fault,
    }
}
