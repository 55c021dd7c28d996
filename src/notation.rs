//! The move language of `grammar/moves.pest`: from a line to its words and moves.

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::game::Game;
use crate::spec::{Atom, Spec};
use crate::state::Move;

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
    Moves(Vec<Phrase<'a>>),
}

/// An action and its arguments, with the seat that the line gives it to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase<'a> {
    pub seat: Option<Token<'a>>,
    pub words: Vec<Token<'a>>,
    /// The seat stands just before it, and not before an earlier phrase.
    names_seat: bool,
    /// The word after it that was taken for the next move's number.
    number: Option<Token<'a>>,
}

impl Phrase<'_> {
    /// Splits `flip 3 9` into `flip 3` and `flip 9`, and reads `blue end` as `blue: end`.
    pub fn moves(&self, spec: &Spec) -> Vec<Self> {
        let action = |word: &Token| spec.find_action(word.text).map(|action| spec.action(action));
        let is_seat = |word: &Token| action(word).is_none() && spec.find_seat(word.text).is_ok();
        let (seat, words) = match &self.words[..] {
            [seat, verb, ..] if !self.names_seat && is_seat(seat) && action(verb).is_some() => {
                (Some(*seat), &self.words[1..])
            }
            words => (self.seat, words),
        };
        match (words.first().and_then(action), words) {
            (Some(action), [verb, args @ ..])
                if action.required > 0 && args.len() > action.args.len() && args.len() % action.args.len() == 0 =>
            {
                args.chunks(action.args.len())
                    .map(|args| Self { seat, words: [&[*verb], args].concat(), ..*self })
                    .collect()
            }
            _ => vec![Self { seat, words: words.to_vec(), ..*self }],
        }
    }

    /// Refuses a seat that is not the one to move.
    pub fn check_seat(&self, game: &Game) -> Result<(), Diagnostic> {
        let (spec, Some((named, mover))) = (game.spec(), self.seat.zip(game.to_move())) else { return Ok(()) };
        match spec.find_seat(named.text)? {
            seat if seat == mover => Ok(()),
            seat => Err(Diagnostic::error(format!(
                "{} is to move here, not {}",
                spec.seat_name(mover),
                spec.seat_name(seat)
            ))
            .because(Cause::OutOfTurn)),
        }
    }

    /// The legal move that it spells. It is one of [`Self::moves`].
    pub fn interpret(&self, game: &mut Game) -> Result<Move, Diagnostic> {
        self.check_seat(game)?;
        let action = self.words.first().and_then(|verb| game.spec().find_action(verb.text));
        let spare = action.and_then(|action| game.spec().action(action).args.get(self.words.len() - 1));
        if let Some((number, _)) = self.number.zip(spare.filter(|arg| [Atom::Number, Atom::Cell].contains(&arg.atom))) {
            let fault = Diagnostic::error(format!("`{}` could be an argument, or the next move's number", number.text));
            return Err(fault.because(Cause::Syntax).help("put each move on a line of its own"));
        }
        game.interpret(&texts(&self.words))
    }
}

impl From<Unreadable> for Diagnostic {
    fn from(unreadable: Unreadable) -> Self {
        Self::error(unreadable.message).because(unreadable.cause).help(unreadable.help)
    }
}

/// A line that holds only moves.
pub fn typed(line: &str) -> Result<Vec<Phrase<'_>>, Unreadable> {
    parse(Rule::typed, line, "a move is words with spaces between them; `;` starts another").map(phrases)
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
    phrases
}

/// A line of a record, and its comment.
pub fn written(line: &str) -> Result<(Written<'_>, Option<&str>), Unreadable> {
    let help = match line.trim_start().chars().next() {
        Some('[') => "write a tag as `[Name \"value\"]`",
        Some('*') => "write chance as `* SOURCE: OUTCOME...`",
        Some('!') => "write a referee's edit as, say, `! put KIND PLACE`",
        _ => "write a move as `SEAT: MOVE`, and start a comment with `#`",
    };
    let parts = parse(Rule::written, line, help)?;
    let comment = parts.iter().find(|part| part.as_rule() == Rule::comment).map(|part| part.as_str()[1..].trim());
    let mut line = Written::Blank;
    parts.iter().for_each(|part| add(&mut line, part));
    if let Written::Moves(phrases) = &mut line {
        // A sentence may end with a full stop, which no name holds.
        phrases
            .iter_mut()
            .flat_map(|phrase| &mut phrase.words)
            .for_each(|word| word.text = word.text.strip_suffix('.').unwrap_or(word.text));
    }
    Ok((line, comment))
}

fn parse<'a>(rule: Rule, line: &'a str, help: &'static str) -> Result<Vec<Pair<'a, Rule>>, Unreadable> {
    let is_tag = rule == Rule::written && line.trim_start().starts_with('[');
    let limit = if is_tag { limits::TAG_LINE_BYTES } else { limits::LINE_BYTES };
    if line.len() > limit {
        let message = format!("this line is longer than the limit of {limit} bytes");
        return Err(Unreadable { start: 0, cause: Cause::Limit, message, help: "split it over several lines" });
    }
    let parsed = Grammar::parse(rule, line).map_err(|error| {
        let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
        Unreadable { start, cause: Cause::Syntax, message: "this line cannot be read".into(), help }
    })?;
    Ok(parsed.flat_map(Pair::into_inner).collect())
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
    let words = |pair| tokens(pair, &[Rule::word]);
    match (part.as_rule(), &words(part)[..]) {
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
        (Rule::play, _) => *line = Written::Moves(phrases(part.clone().into_inner())),
        _ => {}
    }
}
