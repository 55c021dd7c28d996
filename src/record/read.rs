//! Splits a file into records, and reads the tags of each, without knowing any game.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::is_own_tag;
use super::line::Line;
use crate::diagnostic::limits::HEADING_LINES;
use crate::diagnostic::{Cause, Diagnostic, Place, Source, limits};
use crate::disk;
use crate::notation::{Token, Written};

#[derive(Clone, Debug)]
pub struct Tag {
    pub name: String,
    pub value: String,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub source: Arc<Source>,
    /// Where its rules are looked for: the folder of its file and, if that is a link, of the file that it leads to.
    pub(super) folders: Vec<PathBuf>,
    pub tags: Vec<Tag>,
    /// Title lines above the tags, and comments among them.
    pub(super) heading: Vec<String>,
    /// The lines after the tags, from which the transcript is made.
    pub(super) body: Range<usize>,
    /// The first fault among the tags.
    pub(super) fault: Option<Diagnostic>,
    /// Another record comes before it in the same file.
    pub(super) follows: bool,
}

impl Record {
    /// The records of a file; `-` is standard input.
    pub fn open(path: &Path) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        if path == Path::new("-") {
            let source = Source::read_from("(standard input)", std::io::stdin(), limits::RECORD_BYTES)?;
            return Self::all(&source, vec![PathBuf::new()]);
        }
        let mut folders = vec![path.parent().unwrap_or(Path::new("")).to_owned(), disk::folder_of(path)];
        folders.dedup();
        Self::all(&Source::read(path, limits::RECORD_BYTES)?, folders)
    }

    /// The records of a text, of which there is at least one.
    pub fn split(source: &Arc<Source>, folder: &Path) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        Self::all(source, vec![folder.into()])
    }

    fn all(source: &Arc<Source>, folders: Vec<PathBuf>) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        let (source, end, mut next) = (source.clone(), source.text.len(), 0);
        if !Line::all(&source, 0..end).any(|line| line.is_tag()) {
            let fault = Diagnostic::error("this is not a record: it has no `Game` tag").because(Cause::Syntax);
            return Err(fault.at(source.token(1, 1)).help("start it with a line such as `[Game \"NAME\"]`"));
        }
        Ok(std::iter::from_fn(move || {
            let record = (next < end).then(|| Self::first_in(&source, &folders, next..end))?;
            next = record.body.end;
            Some(record)
        }))
    }

    fn first_in(source: &Arc<Source>, folders: &[PathBuf], span: Range<usize>) -> Self {
        let mut record = Self {
            source: source.clone(),
            folders: folders.into(),
            tags: Vec::new(),
            heading: Vec::new(),
            body: span.end..span.end,
            fault: None,
            follows: span.start > 0,
        };
        let (mut lines, mut tagged, mut seam) = (Line::all(source, span.clone()).peekable(), false, Seam::default());
        let is_quiet = |line: &Line| line.text.trim_start().chars().next().is_none_or(|first| first == '#');
        while let Some(line) = lines.next_if(|line| line.is_tag() || !tagged || is_quiet(line)) {
            tagged |= line.is_tag();
            if line.text.is_empty() {
                seam.is_after_blank = true;
            } else if !record.is_past_limit() {
                let read = line.read();
                if let Ok((Written::Tags(tags), _)) = &read
                    && let Some(next) = seam.next_record(&record, &line, tags)
                {
                    return Self::first_in(source, folders, span.start..next);
                }
                if let Err(fault) = record.add_to_heading(&line, read, tagged) {
                    record.fault.get_or_insert(fault);
                }
            }
        }
        let first = lines.peek().map_or(span.end, |line| line.start);
        record.body = first..lines.find(Line::is_tag).map_or(span.end, |line| line.start);
        record
    }

    fn is_past_limit(&self) -> bool {
        self.tags.len() > 2 * limits::NAMES || self.heading.len() > HEADING_LINES
    }

    fn add_to_heading(
        &mut self,
        line: &Line,
        read: Result<(Written, Option<&str>), Diagnostic>,
        tagged: bool,
    ) -> Result<(), Diagnostic> {
        match read {
            Ok((Written::Tags(tags), comment)) => {
                self.heading.extend(comment.map(str::to_owned));
                tags.into_iter().try_for_each(|(name, value)| self.add_tag(line, name, value))?;
            }
            Ok((Written::Blank, comment)) => self.heading.extend(comment.map(str::to_owned)),
            Ok((Written::Chance { .. }, _)) => {
                let fault = Diagnostic::error("this comes before the tags").because(Cause::Syntax);
                return Err(fault.at(line.place(&[])).help("move the tags to the top"));
            }
            Err(fault) if tagged => return Err(fault),
            _ => self.heading.push(line.text.trim().into()),
        }
        if self.heading.len() > HEADING_LINES {
            let message = format!("this record has more comments than the limit of {HEADING_LINES}");
            return Err(Diagnostic::past_limit(message).at(line.place(&[])));
        }
        Ok(())
    }

    fn add_tag(&mut self, line: &Line, name: Token, value: Token) -> Result<(), Diagnostic> {
        let tag = Tag { name: name.text.into(), value: unescaped(value.text), place: line.place(&[value]) };
        match self.tag(name.text).filter(|_| is_own_tag(name.text)) {
            Some(old) if old.value == tag.value => return Ok(()),
            Some(_) => {
                let fault = Diagnostic::error(format!("the tag `{}` is given twice", name.text));
                return Err(fault.because(Cause::Syntax).at(line.place(&[name])).help("remove one of them"));
            }
            None => self.tags.push(tag),
        }
        // The engine's own do not count, so that saving never takes a record past the limit.
        if self.tags.iter().filter(|tag| !is_own_tag(&tag.name)).count() > limits::NAMES {
            let message = format!("this record has more tags than the limit of {}", limits::NAMES);
            return Err(Diagnostic::past_limit(message).at(line.place(&[])));
        }
        Ok(())
    }

    /// In any letter case.
    pub fn tag(&self, name: &str) -> Option<&Tag> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    /// Whether another record comes after it in the same file.
    pub(super) fn is_followed(&self) -> bool {
        self.body.end < self.source.text.len()
    }
}

/// Finds where a record with no moves ends. A second `Game` shows that it has, but tags above that may be the next
/// record's too: those from the first that is repeated, or from the last blank line.
#[derive(Default)]
struct Seam {
    is_after_blank: bool,
    last_paragraph: Option<usize>,
    first_repeat: Option<usize>,
}

impl Seam {
    /// Takes each line of tags in turn, and gives the start of the next record once that is known.
    fn next_record(&mut self, record: &Record, line: &Line, tags: &[(Token, Token)]) -> Option<usize> {
        let is_after_blank = std::mem::take(&mut self.is_after_blank);
        let game = record.tag("Game")?;
        let is_game = |name: &Token| name.text.eq_ignore_ascii_case("Game");
        let repeats = |name: &Token| !is_game(name) && is_own_tag(name.text) && record.tag(name.text).is_some();
        if is_after_blank {
            self.last_paragraph = Some(line.start);
        }
        if tags.iter().any(|(name, _)| repeats(name)) {
            self.first_repeat.get_or_insert(line.start);
        }
        let (_, again) = tags.iter().find(|(name, _)| is_game(name))?;
        // With no other sign of a new record, the same game twice is a line typed twice.
        let other_game = (unescaped(again.text) != game.value).then_some(line.start);
        [self.first_repeat, self.last_paragraph, other_game].into_iter().flatten().min()
    }
}

fn unescaped(value: &str) -> String {
    value.trim().split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
