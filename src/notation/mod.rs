//! The move language of `grammar/moves.pest`: from a line to its words and moves.

mod brackets;
mod matching;
mod phrase;

use std::borrow::Cow;

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

pub use brackets::{Brackets, Sign, may_be_mark};
pub use matching::Leeway;
pub use phrase::{Phrase, score};

use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::spec::Spec;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/moves.pest"]
struct Grammar;

/// A word, and the byte at which it starts in its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

pub fn texts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().map(|token| token.text).collect()
}

/// Why a line cannot be read, whatever the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub start: usize,
    pub cause: Cause,
    pub message: String,
    pub help: &'static str,
}

/// A line of a record, without its comment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Written<'a> {
    Blank,
    /// Names and values.
    Tags(Vec<(Token<'a>, Token<'a>)>),
    Chance {
        source: Token<'a>,
        outcomes: Vec<Token<'a>>,
    },
    Edit(Vec<Token<'a>>),
    /// What the writer learned of something unknown.
    Learned {
        subject: Token<'a>,
        values: Vec<Token<'a>>,
    },
    Moves(Vec<Phrase<'a>>),
}

impl From<Unreadable> for Diagnostic {
    fn from(unreadable: Unreadable) -> Self {
        Self::error(unreadable.message).because(unreadable.cause).help(unreadable.help)
    }
}

/// A line that holds only moves.
pub fn typed(line: &str) -> Result<Vec<Phrase<'_>>, Unreadable> {
    parse(Rule::typed, line, "a move is words with spaces between them; `;` starts another", limits::LINE_BYTES)
        .map(phrases)
}

/// The single moves of a line that holds only moves.
pub fn moves<'a>(line: &'a str, spec: &Spec) -> Result<Vec<Phrase<'a>>, Unreadable> {
    Ok(typed(line)?.iter().flat_map(|phrase| phrase.moves(spec)).collect())
}

/// A seat holds for the phrases after it, up to the next seat or move number. Only a line that starts with a
/// number has more, and only the next in turn: any other `3.` is an argument at the end of a sentence.
fn phrases<'a>(parts: impl IntoIterator<Item = Pair<'a, Rule>>) -> Vec<Phrase<'a>> {
    let unsigned = |text: &str| text.trim_end_matches(['.', '…', ')']).parse::<u64>().ok();
    let (mut parts, mut phrases) = (parts.into_iter().peekable(), Vec::new());
    let (mut phrase, mut number) = (Phrase::default(), None);
    while let Some(part) = parts.next() {
        match part.as_rule() {
            Rule::number => number = unsigned(part.as_str()),
            Rule::seat => (phrase.seat, phrase.names_seat) = (tokens(&part, &[Rule::word]).pop(), true),
            Rule::phrase => {
                let is_adjacent =
                    |next: &Pair<Rule>| !part.get_input()[part.as_span().start()..next.as_span().start()].contains(';');
                let seat_follows = parts.peek().is_some_and(|next| next.as_rule() == Rule::seat && is_adjacent(next));
                let mut words = tokens(&part, &[Rule::word]).into_iter().peekable();
                while let Some(word) = words.next() {
                    let next = number.and_then(|number| number.checked_add(1));
                    let is_next = next.is_some() && unsigned(word.text) == next && word.text.parse::<u64>().is_err();
                    if is_next && (words.peek().is_some() || seat_follows) {
                        (phrase.number, number) = (Some(word), next);
                        phrases.push(std::mem::take(&mut phrase));
                    } else {
                        phrase.words.push(word);
                    }
                }
                let seat = phrase.seat;
                phrases.push(std::mem::replace(&mut phrase, Phrase { seat, ..Phrase::default() }));
            }
            _ => {}
        }
    }
    phrases.retain(|phrase| !phrase.words.is_empty());
    phrases.iter_mut().for_each(|phrase| phrase.is_numbered = number.is_some());
    phrases
}

/// A line of a record, and its comment.
pub type Read<'a> = Result<(Written<'a>, Option<&'a str>), Unreadable>;

/// Reads a line whose brackets, if it has any, are only text.
pub fn written(line: &str) -> Read<'_> {
    let is_tag = line.trim_start().starts_with('[');
    written_within(line, if is_tag { limits::TAG_LINE_BYTES } else { limits::LINE_BYTES })
}

fn written_within(line: &str, limit: usize) -> Read<'_> {
    let help = match line.trim_start().chars().next() {
        Some('[') => "write a tag as `[Name \"value\"]`",
        Some('*') => "write chance as `* SOURCE: OUTCOME...`",
        Some('!') => "write a referee's edit as, say, `! put KIND PLACE`",
        _ => MOVE_HELP,
    };
    let parts = parse(Rule::written, line, help, limit)?;
    let mut line = Written::Blank;
    parts.iter().for_each(|part| add(&mut line, part));
    Ok((line, comment(&parts)))
}

const MOVE_HELP: &str = "write a move as `SEAT: MOVE`, and start a comment with `#`";

fn comment<'a>(parts: &[Pair<'a, Rule>]) -> Option<&'a str> {
    parts.last().filter(|part| part.as_rule() == Rule::comment).map(|part| part.as_str()[1..].trim())
}

/// Reads the lines of one record in turn, and skips what stands in brackets.
pub struct Reader<'s> {
    spec: &'s Spec,
    /// The record has no `Game` tag, so PGN's habits hold even where they clash with the plain form.
    is_published: bool,
    pub brackets: Brackets,
}

impl<'s> Reader<'s> {
    pub fn new(spec: &'s Spec, is_published: bool) -> Self {
        Self { spec, is_published, brackets: Brackets::default() }
    }

    /// The line starts at byte `start` of its text.
    pub fn read<'a>(&mut self, line: &'a str, start: usize) -> Read<'a> {
        let (spec, is_published, was_open) = (self.spec, self.is_published, self.brackets.are_open());
        // Some programs write a whole game on one line.
        let limit = if is_published { limits::TAG_LINE_BYTES } else { limits::LINE_BYTES };
        match line.trim_start().chars().next() {
            Some('%') if is_published && !was_open => return Ok((Written::Blank, None)),
            Some('[' | '=') if !was_open => return written(line),
            _ if line.len() > limits::TAG_LINE_BYTES => return written_within(line, limit),
            _ => {}
        }
        let masked = if is_published { line.into() } else { without_brackets_of_names(spec, line) };
        let stretches = self.brackets.outside(&masked, start, |at| sign(spec, line, at, is_published));
        let (mut whole, mut last_comment) = (Written::Blank, None);
        for stretch in stretches {
            let (text, from) = (&line[stretch.clone()], stretch.start);
            let moved = |it: Unreadable| Unreadable { start: from + it.start, ..it };
            if from == 0 {
                (whole, last_comment) = written_within(text, limit)?;
            } else {
                let parts = parse(Rule::resumed, text, MOVE_HELP, limit).map_err(moved)?;
                last_comment = comment(&parts);
                whole.extend(phrases(parts), from);
            }
            if let Written::Moves(phrases) = &mut whole
                && let Some(last) = phrases.last_mut()
            {
                last.has_hash |= line[stretch.end..].starts_with('#');
            }
        }
        Ok((whole, last_comment))
    }

    /// A line that stands alone, and so must close its brackets.
    pub fn line<'a>(spec: &'s Spec, line: &'a str) -> Read<'a> {
        let mut reader = Self::new(spec, false);
        let read = reader.read(line, 0)?;
        reader.unclosed().map_or(Ok(read), Err)
    }

    /// The fault of a text that ends here, with its byte in the whole text.
    pub fn unclosed(&self) -> Option<Unreadable> {
        let (start, what, bracket) = self.brackets.unclosed()?;
        let help = if bracket == '}' { "end it with `}`" } else { "end it with `)`" };
        Some(Unreadable { start, cause: Cause::Syntax, message: format!("this {what} is never closed"), help })
    }
}

/// The parentheses in a name such as `strike-(red)` start no variation. Every byte keeps its place.
fn without_brackets_of_names<'a>(spec: &Spec, line: &'a str) -> Cow<'a, str> {
    if !line.contains('(') {
        return line.into();
    }
    let things = spec.kinds.iter().map(|it| &it.name).chain(spec.seats.iter().map(|it| &it.name));
    let places = spec.zones.iter().map(|it| &it.name).chain(spec.geometry.cells.iter().map(|it| &it.name));
    let words = (0..spec.words.len()).map(|word| spec.words.text(crate::spec::Word::at(word)));
    let names = things.chain(places).map(String::as_str).chain(words).filter(|name| name.contains('('));
    let names: Vec<String> = names.map(str::to_lowercase).collect();
    let is_gap = |it: char| " \t,;:.#".contains(it);
    let mask = |part: &'a str| match names.contains(&part.trim_end_matches(is_gap).to_lowercase()) {
        true => part.replace(['(', ')'], "_").into(),
        false => Cow::from(part),
    };
    if names.is_empty() { line.into() } else { line.split_inclusive(is_gap).map(mask).collect::<String>().into() }
}

/// What the `#` or `;` at a byte of a line is.
fn sign(spec: &Spec, line: &str, at: usize, is_published: bool) -> Sign {
    // A move with a verb is not so long that this would miss it.
    let near = &line[line.floor_char_boundary(at.saturating_sub(200))..at];
    let has_verb =
        || near.split([' ', ':', ';']).rev().take(limits::ACTION_ARGS + 1).any(|it| spec.find_action(it).is_some());
    if line[at..].starts_with('#') {
        let is_mark = may_be_mark(line, at) && phrase::has_notation(spec) && !has_verb();
        return if is_mark { Sign::Mark } else { Sign::Comment };
    }
    let next = line[at + 1..].trim_start().split([' ', ';', ':']).next().unwrap_or_default();
    let is_name = || {
        [crate::spec::Atom::Word, crate::spec::Atom::Kind, crate::spec::Atom::Target]
            .iter()
            .any(|&it| spec.read(it, next).is_ok())
            || spec.find_action(next).is_some()
    };
    let is_prose = || next.chars().all(|c| c.is_alphabetic() || "',.!?".contains(c)) && !is_name() && !has_verb();
    if is_published && (line[..at].trim_start().is_empty() || (!next.is_empty() && is_prose())) {
        Sign::Remark
    } else {
        Sign::Text
    }
}

impl<'a> Written<'a> {
    /// Adds the phrases of a later stretch, which starts at byte `from` of the line.
    fn extend(&mut self, mut later: Vec<Phrase<'a>>, from: usize) {
        for phrase in &mut later {
            let tokens = phrase.words.iter_mut().chain(&mut phrase.seat).chain(&mut phrase.number);
            tokens.for_each(|token| token.start += from);
        }
        match self {
            Self::Moves(phrases) => phrases.append(&mut later),
            Self::Chance { outcomes: words, .. } | Self::Edit(words) => {
                words.extend(later.into_iter().flat_map(|phrase| phrase.seat.into_iter().chain(phrase.words)));
            }
            _ if later.is_empty() => {}
            _ => *self = Self::Moves(later),
        }
    }
}

fn parse<'a>(rule: Rule, line: &'a str, help: &'static str, limit: usize) -> Result<Vec<Pair<'a, Rule>>, Unreadable> {
    if line.len() > limit {
        let message = format!("this line is longer than the limit of {limit} bytes");
        return Err(Unreadable { start: 0, cause: Cause::Limit, message, help: "split it over several lines" });
    }
    let parsed = Grammar::parse(rule, line).map_err(|error| {
        let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
        Unreadable { start, cause: Cause::Syntax, message: "this line cannot be read".into(), help }
    })?;
    Ok(parsed.flat_map(Pair::into_inner).filter(|part| part.as_rule() != Rule::EOI).collect())
}

fn token<'a>(pair: &Pair<'a, Rule>) -> Token<'a> {
    Token { text: pair.as_str(), start: pair.as_span().start() }
}

/// The tokens of one rule within a pair, at any depth.
fn tokens<'a>(pair: &Pair<'a, Rule>, rules: &[Rule]) -> Vec<Token<'a>> {
    pair.clone()
        .into_inner()
        .flatten()
        .filter(|inner| rules.contains(&inner.as_rule()))
        .map(|inner| token(&inner))
        .collect()
}

fn add<'a>(line: &mut Written<'a>, part: &Pair<'a, Rule>) {
    if matches!(part.as_rule(), Rule::play | Rule::idle) {
        let phrases = phrases(part.clone().into_inner());
        *line = if phrases.is_empty() { Written::Blank } else { Written::Moves(phrases) };
        return;
    }
    match (part.as_rule(), &tokens(part, &[Rule::word, Rule::says, Rule::saying])[..]) {
        (Rule::tag, _) => {
            let [name, value] = tokens(part, &[Rule::tag_name, Rule::escaped, Rule::quoted, Rule::bare])[..] else {
                return;
            };
            match line {
                Written::Tags(tags) => tags.push((name, value)),
                _ => *line = Written::Tags(vec![(name, value)]),
            }
        }
        (Rule::chance, [source, outcomes @ ..]) => {
            *line = Written::Chance { source: *source, outcomes: outcomes.to_vec() }
        }
        (Rule::edit, words) => *line = Written::Edit(words.to_vec()),
        (Rule::learned, [subject, values @ ..]) => {
            *line = Written::Learned { subject: *subject, values: values.to_vec() }
        }
        _ => {}
    }
}
