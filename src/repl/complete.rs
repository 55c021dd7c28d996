//! Tab completion, word by word.

use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexSet;
use rustyline::completion::{Completer, FilenameCompleter, Pair};

/// What may be typed now. Its clones share it, so it can change while a line is being read.
#[derive(Clone, Default)]
pub struct Completions(Arc<Mutex<Phrases>>);

#[derive(Default)]
pub struct Phrases {
    /// The words of each legal move.
    pub moves: Vec<Vec<String>>,
    /// The words of each command, with its colon.
    pub commands: Vec<Vec<String>>,
}

impl Completions {
    pub fn set(&self, phrases: Phrases) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = phrases;
    }
}

impl Phrases {
    /// Where the last word of `line` starts, and what it may become. A word that others follow ends in a space.
    fn complete(&self, line: &str) -> (usize, IndexSet<String>) {
        let start = line.rfind([' ', ';']).map_or(0, |at| at + 1);
        let before = line[..start].rsplit(';').next().unwrap_or_default().to_lowercase();
        let (before, partial): (Vec<&str>, _) = (before.split_whitespace().collect(), line[start..].to_lowercase());
        let next = |phrase: &[String], before: &[&str], colon: &str| {
            let word = |at: usize| phrase.get(at).map(|word| word.strip_prefix(colon).unwrap_or(word));
            let fits = before.iter().enumerate().all(|(at, typed)| word(at) == Some(typed));
            let next = word(before.len()).filter(|next| fits && next.starts_with(&partial))?;
            Some(format!("{next}{}", if phrase.len() > before.len() + 1 { " " } else { "" }))
        };
        let of_move = |made: &Vec<String>| match (&before[..], made.len() - 1) {
            // `flip 3 9` repeats its action.
            ([verb, args @ ..], arity @ 1..) if args.len() >= arity && self.is_longest(made) => {
                let (done, rest) = args.split_at(args.len() / arity * arity);
                let is_repeat = done.chunks(arity).any(|args| made[1..] == *args);
                next(made, &[&[*verb], rest].concat(), "").filter(|_| !is_repeat)
            }
            _ => next(made, &before, ""),
        };
        let mut found: IndexSet<String> = self.moves.iter().filter_map(of_move).collect();
        if found.is_empty() {
            let colon = if line.trim_start().starts_with(':') { "" } else { ":" };
            found.extend(self.commands.iter().filter_map(|it| next(it, &before, colon)));
        }
        let longer: Vec<String> = found.iter().filter_map(|word| Some(word.strip_suffix(' ')?.to_owned())).collect();
        longer.iter().for_each(|word| _ = found.shift_remove(word));
        (start, found)
    }

    /// False if the move's action can take more arguments than it has.
    fn is_longest(&self, made: &[String]) -> bool {
        self.moves.iter().take(1000).all(|other| other[0] != made[0] || other.len() <= made.len())
    }
}

impl Completer for Completions {
    type Candidate = Pair;

    fn complete(&self, line: &str, at: usize, _: &rustyline::Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let (start, words) = self.0.lock().unwrap_or_else(PoisonError::into_inner).complete(&line[..at]);
        let verb = line[..at].trim_start_matches([' ', ':']).split_once(' ').map(|(verb, _)| verb.to_lowercase());
        if words.is_empty() && matches!(verb.as_deref(), Some("save" | "load")) {
            return FilenameCompleter::new().complete_path(line, at);
        }
        Ok((start, words.into_iter().map(|word| Pair { display: word.trim_end().into(), replacement: word }).collect()))
    }
}

impl rustyline::hint::Hinter for Completions {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completions {}
impl rustyline::validate::Validator for Completions {}
impl rustyline::Helper for Completions {}

#[cfg(test)]
mod tests {
    use super::*;

    fn complete(line: &str) -> Vec<String> {
        let words = |phrases: &[&str]| phrases.iter().map(|it| it.split(' ').map(String::from).collect()).collect();
        let moves = words(&["place fire a1", "place fire b2", "place water a1", "flip 3", "flip 9", "end"]);
        Phrases { moves, commands: words(&[":undo", ":help", ":help end"]) }.complete(line).1.into_iter().collect()
    }

    #[test]
    fn moves_complete_argument_by_argument() {
        assert_eq!(complete(""), ["place ", "flip ", "end"]);
        assert_eq!(complete("PLACE "), ["fire ", "water "]);
        assert_eq!(complete("end; place water "), ["a1"]);
    }

    #[test]
    fn a_repeated_action_offers_what_has_not_been_typed() {
        assert_eq!(complete("flip 3 "), ["9"]);
    }

    #[test]
    fn commands_complete_with_and_without_a_colon() {
        assert_eq!(complete("un"), ["undo"]);
        assert_eq!(complete(":u"), [":undo"]);
        assert_eq!(complete("help e"), ["end"]);
    }
}
