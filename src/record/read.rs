//! Splits a file into records and each into lines, without knowing any game.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Place, Source, limits};
use crate::notation::{self, Token, Written};

#[derive(Clone, Debug)]
pub struct Tag {
    pub name: String,
    pub value: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub source: Arc<Source>,
    /// The folder of its file, from which its rules are found.
    pub folder: PathBuf,
    pub tags: Vec<Tag>,
    /// Title lines above the tags, and comments among them.
    pub(super) heading: Vec<String>,
    /// The lines after the tags. They are parsed as they are replayed.
    pub(super) body: Range<usize>,
    /// A line among the tags that cannot be read.
    pub(super) fault: Option<Diagnostic>,
    /// Another record follows in the same file.
    pub(super) is_followed: bool,
    pub(super) follows: bool,
}

/// One line of a source.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub source: &'a Arc<Source>,
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn all(source: &'a Arc<Source>, span: Range<usize>) -> impl Iterator<Item = Self> + Clone {
        source.text[span.clone()].split_inclusive('\n').scan(span.start, move |next, text| {
            let start = std::mem::replace(next, *next + text.len());
            Some(Self { source, start, text: text.trim_end() })
        })
    }

    pub fn read(&self) -> Result<(Written<'a>, Option<&'a str>), Diagnostic> {
        notation::written(self.text).map_err(|unreadable| {
            let at = self.start + unreadable.start;
            Diagnostic::from(unreadable).at(self.source.place(at..at + 1))
        })
    }

    /// From the first of these tokens to the last.
    pub fn place(&self, tokens: &[Token]) -> Place {
        let start = tokens.first().map_or(0, |token| token.start);
        let end = tokens.last().map_or(self.text.len(), |token| token.start + token.text.len());
        self.source.place(self.start + start..self.start + end)
    }
}

impl Record {
    /// The records of a file; `-` is standard input.
    pub fn open(path: &Path) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        if path == Path::new("-") {
            return Self::split(
                &Source::read_from("(standard input)", std::io::stdin(), limits::RECORD_BYTES)?,
                Path::new(""),
            );
        }
        Self::split(&Source::read(path, limits::RECORD_BYTES)?, path.parent().unwrap_or(Path::new("")))
    }

    /// The records of a text, of which there is at least one.
    pub fn split(source: &Arc<Source>, folder: &Path) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        if !source.text.lines().any(is_tag) {
            let fault = Diagnostic::error("this is not a record: it has no `Game` tag").at(source.token(1, 1));
            return Err(fault.help("start it with a line such as `[Game \"NAME\"]`"));
        }
        let (source, folder, mut next) = (source.clone(), folder.to_owned(), 0);
        Ok(std::iter::from_fn(move || {
            let record = (next < source.text.len()).then(|| Self::at(&source, &folder, next))?;
            next = record.body.end;
            Some(record)
        }))
    }

    fn at(source: &Arc<Source>, folder: &Path, start: usize) -> Self {
        let end = source.text.len();
        let (tags, heading) = (Vec::new(), Vec::new());
        let mut record = Self {
            source: source.clone(),
            folder: folder.into(),
            tags,
            heading,
            body: end..end,
            fault: None,
            is_followed: false,
            follows: start > 0,
        };
        let (mut lines, mut tagged) = (Line::all(source, start..end).peekable(), false);
        let is_quiet = |line: &Line| line.text.trim_start().chars().next().is_none_or(|first| first == '#');
        // A second `Game` starts the next record even if this one has no moves.
        let starts_next = |record: &Self, line: &Line| {
            let repeats =
                |name| record.tag(name).is_some() && line.text.trim_start()[1..].to_lowercase().starts_with(name);
            record.tag("game").is_some() && (repeats("game ") || repeats("format "))
        };
        while let Some(line) = lines
            .next_if(|line| if is_tag(line.text) { !starts_next(&record, line) } else { !tagged || is_quiet(line) })
        {
            tagged |= is_tag(line.text);
            record.head(&line, tagged);
        }
        let first = lines.peek().map_or(end, |line| line.start);
        record.body = first..lines.find(|line| is_tag(line.text)).map_or(end, |line| line.start);
        record.is_followed = record.body.end < end;
        record
    }

    fn head(&mut self, line: &Line, tagged: bool) {
        match (line.text.is_empty() || self.fault.is_some() || self.tags.len() > limits::NAMES, line.text) {
            (true, _) if self.tags.len() <= limits::NAMES => return,
            (true, _) => {
                let message = format!("this record has more tags than the limit of {}", limits::NAMES);
                self.fault.get_or_insert_with(|| Diagnostic::error(message).at(line.place(&[])));
                return;
            }
            _ => {}
        }
        match line.read() {
            Ok((Written::Tags(tags), comment)) => {
                for (name, value) in tags {
                    let text = value.text.trim().replace("\\\\", "\0").replace("\\\"", "\"").replace('\0', "\\");
                    if self.tag(name.text).is_some_and(|old| old.value != text && super::write::is_own_tag(name.text)) {
                        let fault = Diagnostic::error(format!("the tag `{}` is given twice", name.text));
                        self.fault = Some(fault.at(line.place(&[name])).help("remove one of them"));
                    }
                    self.tags.push(Tag { name: name.text.into(), value: text, place: line.place(&[value]) });
                }
                self.heading.extend(comment.map(str::to_owned));
            }
            Ok((Written::Blank, comment)) => self.heading.extend(comment.map(str::to_owned)),
            Ok((Written::Chance { .. }, _)) => {
                self.fault = Some(
                    Diagnostic::error("this comes before the tags")
                        .at(line.place(&[]))
                        .help("move the tags to the top"),
                );
            }
            Err(fault) if tagged => self.fault = Some(fault),
            _ => self.heading.push(line.text.trim().into()),
        }
    }

    /// In any letter case.
    pub fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }
}

fn is_tag(line: &str) -> bool {
    line.trim_start().starts_with('[')
}
