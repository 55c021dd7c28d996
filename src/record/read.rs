//! Splits a file into records, and reads the tags of each, without knowing any game.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::is_own_tag;
use super::line::Line;
use crate::diagnostic::limits::HEADING_LINES;
use crate::diagnostic::{Cause, Diagnostic, Place, Source, limits};
use crate::disk;
use crate::notation::{Brackets, Sign, Token, Written, may_be_mark};

/// A comment that holds a line of tags must close within so many bytes of it. Otherwise it was left open, and the
/// tags start the next record.
const QUOTED_TAGS_BYTES: usize = 500;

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
        Self::open_with(path, false)
    }

    /// If the reader `has_rules` of their own for it, a file with no tags is one record.
    pub fn open_with(path: &Path, has_rules: bool) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        if path == Path::new("-") {
            let source = Source::read_from("(standard input)", std::io::stdin(), limits::RECORD_BYTES)?;
            return Self::all(&source, vec![PathBuf::new()], has_rules);
        }
        let mut folders = vec![path.parent().unwrap_or(Path::new("")).to_owned(), disk::folder_of(path)];
        folders.dedup();
        Self::all(&Source::read(path, limits::RECORD_BYTES)?, folders, has_rules)
    }

    /// The records of a text, of which there is at least one.
    pub fn split(source: &Arc<Source>, folder: &Path) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        Self::all(source, vec![folder.into()], false)
    }

    fn all(
        source: &Arc<Source>,
        folders: Vec<PathBuf>,
        has_rules: bool,
    ) -> Result<impl Iterator<Item = Self> + use<>, Diagnostic> {
        let (source, end, mut next) = (source.clone(), source.text.len(), 0);
        let has_tags = next_tags(&source, 0..end, false).is_some();
        if !has_tags && (!has_rules || source.text.trim().is_empty()) {
            let fault = Diagnostic::error("this is not a record: it has no `Game` tag").because(Cause::Syntax);
            let help = "start it with a line such as `[Game \"NAME\"]`, or name its game with `--rules`";
            let empty = || Diagnostic::error(format!("{} is empty", source.name)).because(Cause::Syntax);
            return Err(if has_rules { empty() } else { fault.at(source.token(1, 1)).help(help) });
        }
        Ok(std::iter::from_fn(move || {
            let record = match has_tags {
                _ if next >= end => return None,
                true => Self::first_in(&source, &folders, next..end),
                false => Self::untagged(&source, &folders, 0..end),
            };
            next = record.body.end;
            Some(record)
        }))
    }

    fn untagged(source: &Arc<Source>, folders: &[PathBuf], body: Range<usize>) -> Self {
        let (tags, heading, fault) = Default::default();
        Self { source: source.clone(), folders: folders.into(), tags, heading, body, fault, follows: false }
    }

    /// Whether it has no `Game` tag, and so is read as other programs mean it.
    pub fn is_published(&self) -> bool {
        self.tag("Game").is_none()
    }

    /// Where it starts.
    pub fn place(&self) -> Place {
        self.tags.first().map_or_else(|| self.source.token(1, 1), |tag| tag.place.clone())
    }

    fn first_in(source: &Arc<Source>, folders: &[PathBuf], span: Range<usize>) -> Self {
        let mut record = Self { follows: span.start > 0, ..Self::untagged(source, folders, span.end..span.end) };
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
        record.body = first..next_tags(source, first..span.end, record.is_published()).unwrap_or(span.end);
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

/// Where the first line of tags starts. In a comment or a variation, other lines may start with `[` too.
fn next_tags(source: &Arc<Source>, span: Range<usize>, may_quote_tags: bool) -> Option<usize> {
    let follow = |brackets: &mut Brackets, Line { text, start, .. }: Line| {
        let sign =
            |at: usize| if text[at..].starts_with('#') && !may_be_mark(text, at) { Sign::Comment } else { Sign::Text };
        if brackets.are_open() || !text.starts_with(['=', '%']) {
            brackets.outside(text, start, sign);
        }
        brackets.are_open()
    };
    let mut brackets = Brackets::default();
    for line in Line::all(source, span.clone()) {
        let is_tags = || {
            line.text.contains(['"', '“'])
                || ["[game", "[format"].iter().any(|it| line.text.trim_start().to_lowercase().starts_with(it))
        };
        let is_quoted = || {
            let (mut ahead, end) = (brackets, source.text.floor_char_boundary(line.start + QUOTED_TAGS_BYTES));
            may_quote_tags && Line::all(source, line.start..end.min(span.end)).any(|line| !follow(&mut ahead, line))
        };
        let starts_record = || matches!(line.read(), Ok((Written::Tags(_), _))) && is_tags() && !is_quoted();
        if line.is_tag() && (!brackets.are_open() || starts_record()) {
            return Some(line.start);
        }
        follow(&mut brackets, line);
    }
    None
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
