//! The move language of `grammar/moves.pest`: from a line to its words.

use pest::Parser;
use pest::error::InputLocation;
use pest::iterators::Pair;

use crate::diagnostic::limits;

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
    Moves {
        seat: Option<Token<'a>>,
        phrases: Vec<Vec<Token<'a>>>,
    },
}

/// The moves of a typed line, each as its words.
pub fn typed(line: &str) -> Result<Vec<Vec<&str>>, Unreadable> {
    let parts = parse(Rule::typed, line, "a move is words with spaces between them; `;` starts another")?;
    let phrases = parts.into_iter().filter(|part| part.as_rule() == Rule::phrase);
    Ok(phrases.map(|phrase| phrase.into_inner().map(|word| word.as_str()).collect()).collect())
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
    if let Written::Moves { phrases, .. } = &mut line {
        // A sentence may end with a full stop, which no name holds.
        phrases.iter_mut().flatten().for_each(|word| word.text = word.text.strip_suffix('.').unwrap_or(word.text));
    }
    Ok((line, comment))
}

fn parse<'a>(rule: Rule, line: &'a str, help: &'static str) -> Result<Vec<Pair<'a, Rule>>, Unreadable> {
    if line.len() > limits::LINE_BYTES {
        let message = format!("this line is longer than the limit of {} bytes", limits::LINE_BYTES);
        return Err(Unreadable { start: 0, message, help: "split it over several lines" });
    }
    let parsed = Grammar::parse(rule, line).map_err(|error| {
        let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
        Unreadable { start, message: "this line cannot be read".into(), help }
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
            let [name, value] = tokens(part, &[Rule::tag_name, Rule::quoted, Rule::bare])[..] else { return };
            match line {
                Written::Tags(tags) => tags.push((name, value)),
                _ => *line = Written::Tags(vec![(name, value)]),
            }
        }
        (Rule::chance, [source, outcomes @ ..]) => {
            *line = Written::Chance { source: *source, outcomes: outcomes.to_vec() }
        }
        (Rule::edit, words) => *line = Written::Edit(words.to_vec()),
        (Rule::play, _) => {
            let of = |rule| part.clone().into_inner().filter(move |inner| inner.as_rule() == rule);
            let seat = of(Rule::seat).find_map(|seat| tokens(&seat, &[Rule::word]).pop());
            *line = Written::Moves {
                seat,
                phrases: of(Rule::phrase).map(|phrase| tokens(&phrase, &[Rule::word])).collect(),
            };
        }
        _ => {}
    }
}
