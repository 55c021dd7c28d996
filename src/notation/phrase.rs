//! From the words between two seats, numbers or semicolons to the moves that they could be.

use super::Token;
use crate::diagnostic::{Cause, Diagnostic};
use crate::game::Game;
use crate::spec::{ActionSpec, Atom, Spec};
use crate::state::Move;

/// An action and its arguments, or words with no verb; with the seat that the line gives it to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase<'a> {
    pub seat: Option<Token<'a>>,
    pub words: Vec<Token<'a>>,
    /// The seat stands just before it, and not before an earlier phrase.
    pub(super) names_seat: bool,
    /// The word after it that was taken for the next move's number.
    pub(super) number: Option<Token<'a>>,
    /// Its line has move numbers.
    pub(super) is_numbered: bool,
    /// A `#` follows it, which is a comment unless it completes the last move.
    pub(super) has_hash: bool,
    /// How many words the moves taken so far have used up. The next may have lost its first letters.
    pub(super) taken: usize,
    pub(super) is_mid_word: bool,
    /// The moves that the rest of that word has been found to hold, last first, each with its bytes.
    pub(super) planned: Vec<(Move, usize)>,
}

impl<'a> Phrase<'a> {
    /// Splits `flip 3 9` into `flip 3` and `flip 9`, reads `blue end` as `blue: end`, and drops marks and numbers.
    /// Words with no verb stay together, since only a position can tell where their moves end.
    pub fn moves(&self, spec: &Spec) -> Vec<Self> {
        let action = |word: &Token| spec.find_action(word.text).map(|action| spec.action(action));
        let is_seat = |word: &Token| action(word).is_none() && spec.find_seat(word.text).is_ok();
        let words: Vec<Token> = self.words.iter().filter_map(|&word| unmarked(word, spec)).collect();
        let (seat, mut rest) = match &words[..] {
            [seat, verb, ..] if !self.names_seat && is_seat(seat) && action(verb).is_some() => {
                (Some(*seat), &words[1..])
            }
            words => (self.seat, words),
        };
        let mut parts: Vec<Vec<Token>> = Vec::new();
        while let Some(first) = rest.first() {
            let Some(verb) = action(first) else {
                let length = rest.iter().skip(1).position(|word| action(word).is_some());
                let (loose, later) = rest.split_at(length.map_or(rest.len(), |length| length + 1));
                let is_aside = |word: &&Token| word.text == "?" || is_ordinal(word.text);
                parts.push(loose.iter().filter(|word| !is_aside(word)).map(|&word| undotted(word)).collect());
                rest = later;
                continue;
            };
            let (args, later) = rest[1..].split_at(arguments(verb, &rest[1..], spec, !parts.is_empty()));
            let is_repeated = verb.required > 0 && args.len() > verb.args.len() && args.len() % verb.args.len() == 0;
            let whole = |args: &[Token<'a>]| [first].into_iter().chain(args).map(|&word| undotted(word)).collect();
            match is_repeated {
                true => parts.extend(args.chunks(verb.args.len()).map(whole)),
                false => parts.push(whole(args)),
            }
            rest = later;
        }
        parts.retain(|words| !words.is_empty());
        let count = parts.len();
        let phrase = |(at, words)| Self {
            seat,
            words,
            has_hash: self.has_hash && at + 1 == count,
            planned: Vec::new(),
            ..*self
        };
        parts.into_iter().enumerate().map(phrase).collect()
    }

    /// Words with no verb as a move each, unless together they could be one.
    pub fn one_by_one(self, spec: &Spec) -> Vec<Self> {
        if self.has_verb(spec) || spec.actions.iter().any(|action| action.required == self.words.len()) {
            return vec![self];
        }
        self.words.iter().map(|&word| Self { words: vec![word], planned: Vec::new(), ..self }).collect()
    }

    /// The words that no move has been taken from yet.
    pub fn rest(&self) -> &[Token<'a>] {
        &self.words[self.taken..]
    }

    pub fn skip_word(&mut self) {
        self.taken = self.words.len().min(self.taken + 1);
    }

    /// The words that a fault in its next move is about.
    pub fn next_words(&self, spec: &Spec) -> &[Token<'a>] {
        if self.has_verb(spec) { self.rest() } else { self.rest().get(..1).unwrap_or_default() }
    }

    pub fn has_verb(&self, spec: &Spec) -> bool {
        self.taken == 0 && self.words.first().is_some_and(|verb| spec.find_action(verb.text).is_some())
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

    /// Refuses a word that was taken for a number, and could as well be an argument.
    pub(super) fn check_number(&self, spec: &Spec) -> Result<(), Diagnostic> {
        let action = self.words.first().and_then(|verb| spec.find_action(verb.text));
        let spare = action.and_then(|action| spec.action(action).args.get(self.words.len() - 1));
        let Some((number, _)) = self.number.zip(spare.filter(|arg| [Atom::Number, Atom::Cell].contains(&arg.atom)))
        else {
            return Ok(());
        };
        let fault = Diagnostic::error(format!("`{}` could be an argument, or the next move's number", number.text));
        Err(fault.because(Cause::Syntax).help("put each move on a line of its own"))
    }
}

/// How many of the words after a verb are its own.
fn arguments(action: &ActionSpec, words: &[Token], spec: &Spec, follows_others: bool) -> usize {
    let is_argument = |word: &Token| action.args.iter().any(|arg| spec.read(arg.atom, word.text).is_ok());
    let starts_other = |word: &Token| {
        let is_cell = || word.text.starts_with(char::is_alphabetic) && word.text.contains(char::is_numeric);
        let is_loose = action.args.is_empty() && (follows_others || is_cell() || has_notation(spec));
        is_loose
            || (action.args.is_empty() && is_ordinal(word.text))
            || (!is_argument(word) && (score(word.text).is_some() || spec.find_action(word.text).is_some()))
    };
    let other = words.iter().skip(action.required).position(starts_other);
    other.map_or(words.len(), |at| action.required + at)
}

pub fn has_notation(spec: &Spec) -> bool {
    spec.actions.iter().any(|action| action.notation.is_some())
}

/// A result as tournaments write it: the two seats' points in halves, or none for `*`.
pub fn score(word: &str) -> Option<Option<[i64; 2]>> {
    if word == "*" {
        return Some(None);
    }
    let halves = |text: &str| {
        let text = text.trim();
        let whole = ["1/2", "½", ".5", ",5"].iter().find_map(|half| text.strip_suffix(half));
        let points = match whole {
            Some("") => 0,
            _ => whole.unwrap_or(text).parse::<u32>().ok()?,
        };
        Some(2 * i64::from(points) + i64::from(whole.is_some()))
    };
    let (first, second) = word.split_once(['-', '–', '—', '‑', '−'])?;
    Some(Some([halves(first)?, halves(second)?]))
}

/// `12.` or `12)`
fn is_ordinal(word: &str) -> bool {
    word.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u64>().is_ok())
}

/// A sentence may end with a full stop, which no name holds.
fn undotted(word: Token) -> Token {
    Token { text: word.text.strip_suffix('.').unwrap_or(word.text), ..word }
}

/// A word without the number before it and the marks after it, as in `12...Nf6?!`. None if that is all it is.
fn unmarked<'a>(word: Token<'a>, spec: &Spec) -> Option<Token<'a>> {
    /// What annotators say of a position.
    const VERDICTS: [&str; 14] = ["e.p.", "+-", "-+", "+/-", "-/+", "+=", "=+", "+/=", "=/+", "=", "±", "∓", "⩲", "⩱"];
    let is_own = || spec.words.find(word.text).is_some();
    if word.text.bytes().all(|byte| byte.is_ascii_alphanumeric())
        || word.text == "?"
        || is_ordinal(word.text)
        || is_own()
    {
        return Some(word);
    }
    let undigited = word.text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = undigited.starts_with(['.', '…']) && score(word.text).is_none();
    let text = if is_numbered { undigited.trim_start_matches(['.', '…']) } else { word.text };
    let start = word.start + word.text.len() - text.len();
    let text = match text.split_once('$') {
        Some((before, glyph)) if glyph.split('$').all(|number| number.parse::<u8>().is_ok()) => before,
        _ => text,
    };
    let text = text.trim_end_matches(['!', '?', '‼', '⁇', '⁉', '⁈']);
    (!text.is_empty() && !VERDICTS.contains(&text)).then_some(Token { text, start })
}
