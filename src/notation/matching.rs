//! Holding a phrase against the legal moves: with a verb or without, run together, or in customary notation.

use std::borrow::Cow;

use super::phrase::has_notation;
use super::{Phrase, Token, texts};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};
use crate::game::Game;
use crate::spec::{ActionSpec, ArgSpec, Atom, Cell, Kind, Spec};
use crate::state::Move;

/// What may stand between two arguments in one word, as in `e2-e4`.
const JOINS: [char; 6] = ['-', '–', 'x', 'X', '×', '='];
/// Readings of an ambiguous word that are listed.
const READINGS: usize = 4;

/// How much a reader may supply that the writer left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leeway {
    /// A word holds one move at most.
    Words,
    RunTogether,
    /// That, and forced moves that are not written.
    Forced,
}

/// How far a move reaches: over so many whole words, and so many bytes of the next.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Reach {
    words: usize,
    bytes: usize,
}

impl Phrase<'_> {
    /// The one legal move that it spells. It is one of [`Self::moves`].
    pub fn interpret(&self, game: &mut Game) -> Result<Move, Diagnostic> {
        let mut phrase = self.clone();
        let made = phrase.take(game, Leeway::Words)?;
        let Some(extra) = phrase.rest().first() else { return Ok(made) };
        Err(Diagnostic::error(format!("`{}` is one word too many", extra.text)).because(Cause::IllegalMove))
    }

    /// Takes its next move off the front; or gives a forced move that must come first, and takes nothing.
    pub fn take(&mut self, game: &mut Game, leeway: Leeway) -> Result<Move, Diagnostic> {
        let fault = match self.read(game, leeway) {
            Ok(Some((made, reach))) => {
                self.taken += reach.words;
                self.is_mid_word = reach.words == 0 && (self.is_mid_word || reach.bytes > 0);
                if let Some(word) = self.words.get_mut(self.taken) {
                    *word = Token { text: &word.text[reach.bytes..], start: word.start + reach.bytes };
                }
                return Ok(made);
            }
            Ok(None) => None,
            Err(fault) => Some(fault),
        };
        match game.legal() {
            &[only] if leeway == Leeway::Forced && self.follows_forced_moves(game) => Ok(only),
            _ => Err(fault.unwrap_or_else(|| self.refusal(game))),
        }
    }

    /// Whether its next word is a legal move as it stands.
    pub fn starts_with_move(&self, game: &mut Game) -> bool {
        self.check_seat(game).is_ok() && !matches!(self.whole_words(game), Ok(None))
    }

    /// Whether the `#` after it makes a comment of the rest of the line. `made` is its last move, still to be played.
    pub fn is_followed_by_comment(&self, game: &mut Game, made: Move) -> Result<bool, Diagnostic> {
        Ok(self.has_hash && self.rest().is_empty() && !game.customary(made)?.is_some_and(|it| it.ends_with('#')))
    }

    fn follows_forced_moves(&self, game: &Game) -> bool {
        let Ok(mut ahead) = game.fork() else { return false };
        for _ in 1..game.spec().seats.len().max(2) {
            let &[only] = ahead.legal() else { break };
            if ahead.play(only, None).is_ok() && matches!(self.clone().read(&mut ahead, Leeway::Forced), Ok(Some(_))) {
                return true;
            }
        }
        false
    }

    /// None if no move is spelt so. Saying why costs far more, and is not always wanted.
    fn read(&mut self, game: &mut Game, leeway: Leeway) -> Result<Option<(Move, Reach)>, Diagnostic> {
        self.check_seat(game)?;
        if self.has_verb(game.spec()) {
            self.check_number(game.spec())?;
            return Ok(Some((game.interpret(&texts(&self.words))?, Reach { words: self.words.len(), bytes: 0 })));
        }
        let Some(&Token { text, .. }) = self.rest().first() else { return Ok(None) };
        if self.planned.is_empty() {
            // A word that is one move is never split, but the tail of a longer one has no such claim.
            let whole = if self.is_mid_word { None } else { self.whole_words(game)? };
            if whole.is_some() || leeway == Leeway::Words {
                return Ok(whole);
            }
            self.planned = match beginnings(game, text)[..] {
                [] => return Ok(None),
                [only] => vec![only],
                _ => split(game, text, leeway)?,
            };
        }
        let reach = |bytes| if bytes == text.len() { Reach { words: 1, bytes: 0 } } else { Reach { words: 0, bytes } };
        Ok(self.planned.pop().map(|(made, bytes)| (made, reach(bytes))))
    }

    /// The move that the next word spells, or the next few.
    fn whole_words(&self, game: &mut Game) -> Result<Option<(Move, Reach)>, Diagnostic> {
        let (words, one) = (self.rest(), Reach { words: 1, bytes: 0 });
        let Some(&Token { text, .. }) = words.first() else { return Ok(None) };
        let is_customary = has_notation(game.spec());
        // `B1c3` is a bishop's move, and `b1c3` names two cells.
        let is_mixed = text.starts_with(char::is_uppercase) && text.contains(char::is_lowercase);
        if is_customary
            && is_mixed
            && let Some(made) = game.recognise(text)?
        {
            return Ok(Some((made, one)));
        }
        // Among numbered moves in a notation, `e4 e5` is never one move.
        let words = if is_customary && self.is_numbered { &words[..1] } else { words };
        let reaches = |made: &Move| Some((*made, reach(game.spec(), *made, words).filter(|it| it.bytes == 0)?));
        let mut fitting: Vec<_> = game.legal().iter().filter_map(reaches).collect();
        if fitting.iter().any(|(_, reach)| reach.words == words.len()) {
            fitting.retain(|(_, reach)| reach.words == words.len());
        }
        match fitting[..] {
            [] if is_customary => {
                let mut made = if is_mixed { None } else { game.recognise(text)? };
                if made.is_none() && text.contains(['-', '–']) {
                    // The long form, as in `Ng1-f3`.
                    made = game.recognise(&text.replace(['-', '–'], ""))?;
                }
                Ok(made.map(|made| (made, one)))
            }
            [] => Ok(None),
            [only] => Ok(Some(only)),
            _ => Err(ambiguous(text, fitting.iter().map(|(made, _)| made.spelt(game.spec())))),
        }
    }

    /// The rules' own reason, where it is plain which move was meant.
    fn refusal(&self, game: &mut Game) -> Diagnostic {
        let (rules, words) = (game.rules().clone(), texts(self.rest()));
        let (spec, word) = (rules.spec(), words.first().copied().unwrap_or_default());
        let is_offered = |&(at, _): &(usize, &ActionSpec)| game.legal().iter().any(|made| made.action.index() == at);
        let (offered, others): (Vec<_>, Vec<_>) = spec.actions.iter().enumerate().partition(is_offered);
        let meant = offered.into_iter().chain(others).find_map(|(_, action)| as_arguments(spec, action, word));
        let refused = game.interpret(&meant.unwrap_or_else(|| vec![word])).err();
        refused.unwrap_or_else(|| {
            Diagnostic::error(format!("there is no move `{word}`")).lacking(word).help("write the move with its verb")
        })
    }
}

fn ambiguous(word: &str, readings: impl Iterator<Item = String>) -> Diagnostic {
    let readings = prose::either(readings.map(|reading| format!("`{reading}`")));
    let fault = Diagnostic::error(format!("`{word}` could be {readings}")).because(Cause::IllegalMove);
    fault.help("write the one that is meant")
}

/// The verb and the arguments that the start of a word would give an action.
fn as_arguments<'a>(spec: &Spec, action: &'a ActionSpec, mut word: &'a str) -> Option<Vec<&'a str>> {
    let (mut words, length) = (vec![action.name.as_str()], word.len());
    for arg in action.args.iter().take(action.required.max(1)) {
        let is_value = |text: &&str| match arg.atom {
            Atom::Cell => spec.zone_ids().any(|zone| spec.find_cell_in(zone, text).is_ok()),
            Atom::Number => text.parse::<u32>().is_ok() && (text.len() == 1 || length <= 2),
            atom => text.len() == word.len() && atom != Atom::Word && spec.read(atom, text).is_ok(),
        };
        let value = (1..=word.len().min(32)).rev().filter_map(|end| word.get(..end)).find(is_value)?;
        words.push(value);
        word = word[value.len()..].trim_start_matches(['-', '–', 'x']);
    }
    (words.len() > 1).then_some(words)
}

fn without_prefix<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(name.len()).filter(|_| !name.is_empty())?;
    (start.eq_ignore_ascii_case(name) || (!name.is_ascii() && start.to_lowercase() == name)).then_some(rest)
}

/// What is left of a text that starts with an argument. After the first, a kind may be given by its symbol.
fn after_argument<'a>(spec: &Spec, arg: &ArgSpec, bits: i32, text: &'a str, is_first: bool) -> Option<&'a str> {
    let name: Cow<str> = match arg.atom {
        Atom::Cell if !arg.is_qualified => spec.cell_name(Cell::at(bits as usize)).into(),
        _ => spec.spell_arg(arg, bits.into()).into(),
    };
    let symbol = || match arg.atom {
        Atom::Kind if !is_first => spec.kinds[Kind::at(bits as usize).index()].symbol.as_deref(),
        _ => None,
    };
    let after = |text| without_prefix(text, &name).or_else(|| without_prefix(text, symbol()?));
    after(text).or_else(|| after(text.strip_prefix(JOINS).filter(|_| !is_first)?))
}

/// How far the arguments of a move reach into these words, if they start with them.
fn reach(spec: &Spec, made: Move, words: &[Token]) -> Option<Reach> {
    let (mut at, mut rest) = (0, words.first().filter(|_| made.arity > 0)?.text);
    let args = made.arguments(spec);
    for (index, (arg, bits)) in args.enumerate() {
        let starts_word = index == 0 || rest.is_empty();
        if rest.is_empty() {
            at += 1;
            rest = words.get(at)?.text;
        }
        rest = after_argument(spec, arg, bits, rest, starts_word)?;
    }
    match rest.trim_start_matches('+') {
        "" => Some(Reach { words: at + 1, bytes: 0 }),
        _ => Some(Reach { words: at, bytes: words[at].text.len() - rest.len() }),
    }
}

/// The legal moves that a word could start with, each with its bytes.
fn beginnings(game: &Game, text: &str) -> Vec<(Move, usize)> {
    let (spec, word) = (game.spec(), [Token { text, start: 0 }]);
    let bytes = |made: &Move| {
        let reach = reach(spec, *made, &word)?;
        let (own, rest) = text.split_at(if reach.words > 0 { text.len() } else { reach.bytes });
        // `fires` is a slip, and not `fire` with another move after it.
        let goes_on = rest.starts_with(char::is_alphanumeric)
            && ((own.ends_with(char::is_numeric) && rest.contains(char::is_numeric))
                || spec.kinds.iter().any(|kind| without_prefix(rest, &kind.name).is_some())
                || spec.geometry.cells.iter().any(|cell| without_prefix(rest, &cell.name).is_some())
                || spec.actions.iter().any(|action| without_prefix(rest, &action.name).is_some()));
        (rest.is_empty() || goes_on).then_some((*made, own.len()))
    };
    let bare = game.legal().iter().filter(|made| made.arity == 0).filter_map(|made| {
        let rest = without_prefix(text, &spec.action(made.action).name)?;
        (rest.is_empty() || rest.contains(char::is_numeric)).then_some((*made, text.len() - rest.len()))
    });
    game.legal().iter().filter_map(bytes).chain(bare).collect()
}

/// The one way to split a word into moves, last first. If there is none, the way that gets furthest.
fn split(game: &Game, text: &str, leeway: Leeway) -> Result<Vec<(Move, usize)>, Diagnostic> {
    let (mut ahead, mut path) = (game.fork()?, Vec::new());
    let (mut whole, mut furthest) = (Vec::new(), (0, Vec::new()));
    let mut open = vec![(game.position().clone(), 0, beginnings(game, text))];
    for tried in 0.. {
        let Some((position, at, moves)) = open.last_mut().filter(|_| whole.len() < READINGS) else { break };
        if tried > limits::SPLITS {
            let fault = Diagnostic::past_limit("there are too many ways in which these moves could be split");
            return Err(fault.help("put spaces between them"));
        }
        let Some((made, bytes)) = moves.pop() else {
            open.pop();
            continue;
        };
        let at = *at + bytes;
        ahead.restore(position)?;
        path.truncate(open.len() - 1);
        path.push((made, bytes));
        // What follows a draw cannot be tried, so such a reading cannot be ruled out.
        let is_open = ahead.play(made, None).is_err() || ahead.plies().iter().any(|ply| ply.reveals);
        if is_open || at == text.len() {
            whole.push(path.clone());
            continue;
        }
        let moves = match (beginnings(&ahead, &text[at..]), ahead.legal()) {
            (moves, &[only]) if moves.is_empty() && leeway == Leeway::Forced && bytes > 0 => vec![(only, 0)],
            (moves, _) => moves,
        };
        if moves.is_empty() && bytes > 0 && at > furthest.0 {
            furthest = (at, path.clone());
        }
        open.push((ahead.position().clone(), at, moves));
    }
    if whole.len() > 1 {
        let shared =
            (0..).take_while(|&at| whole.iter().all(|it| it.get(at).is_some() && it.get(at) == whole[0].get(at)));
        let shown = shared.count() + READINGS;
        let spelt = |path: &Vec<(Move, usize)>| {
            let moves = path.iter().take(shown).map(|(made, _)| made.spelt(game.spec()));
            moves.chain((path.len() > shown).then(|| "…".into())).collect::<Vec<_>>().join("; ")
        };
        return Err(ambiguous(text, whole.iter().map(spelt)).help("put spaces between the moves"));
    }
    Ok(whole.pop().unwrap_or(furthest.1).into_iter().rev().collect())
}
