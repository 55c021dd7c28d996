//! The commands that every game has, and reading them from a line.

use std::path::PathBuf;

use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, prose};
use crate::spec::Spec;

pub enum Command {
    Help(String),
    Rules,
    Moves,
    Hint(BotSpec),
    Show,
    History(usize),
    Undo(usize),
    Redo(usize),
    Save(Option<PathBuf>),
    Load(PathBuf),
    New(Option<u64>),
    Resign,
    Reload,
    Eval(String),
    Quit,
}

/// How a command is written.
pub struct Usage {
    pub name: &'static str,
    argument: &'static str,
    pub help: &'static str,
    read: Read,
}

type Read = fn(&str) -> Result<Command, Diagnostic>;

const fn usage(name: &'static str, argument: &'static str, help: &'static str, read: Read) -> Usage {
    Usage { name, argument, help, read }
}

pub const COMMANDS: &[Usage] = &[
    usage("help", "[WORD]", "how to play; or one move, piece or command", |word| Ok(Command::Help(word.into()))),
    usage("rules", "", "the rules in full", |_| Ok(Command::Rules)),
    usage("moves", "", "every legal move", |_| Ok(Command::Moves)),
    usage("hint", "[BOT]", "what a bot would do", |name| bot(name).map(Command::Hint)),
    usage("show", "", "draw the position again", |_| Ok(Command::Show)),
    usage("history", "[N]", "the moves so far, or the last N", |it| count(it, usize::MAX).map(Command::History)),
    usage("undo", "[N]", "take back a move, or N", |it| count(it, 1).map(Command::Undo)),
    usage("redo", "[N]", "play again what was taken back", |it| count(it, 1).map(Command::Redo)),
    usage("save", "[FILE]", "write the game as a record", |name| Ok(Command::Save(file_name(name)))),
    usage("load", "FILE", "go on from a record", |name| {
        file_name(name).map(Command::Load).ok_or_else(|| unreadable("this names no file".into()))
    }),
    usage("new", "[SEED]", "start another game with the same rules", |it| seed(it).map(Command::New)),
    usage("resign", "", "give up", |_| Ok(Command::Resign)),
    usage("reload", "", "load the edited rules, and replay the game under them", |_| Ok(Command::Reload)),
    usage("eval", "EXPR", "try a line of script without changing the game", |it| Ok(Command::Eval(it.into()))),
    usage("quit", "", "leave; so does Ctrl-D", |_| Ok(Command::Quit)),
];

const ALIASES: [(&str, &str); 3] = [("?", "help"), ("exit", "quit"), ("q", "quit")];
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(format!("{} {}", self.name, self.argument).trim_end())
    }
}

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    COMMANDS.iter().map(|command| command.name)
}

fn find(word: &str) -> Option<&'static Usage> {
    let word = word.to_lowercase();
    let name = ALIASES.iter().find(|(alias, _)| *alias == word).map_or(word.as_str(), |(_, name)| name);
    COMMANDS.iter().find(|command| command.name == name)
}

/// None if the line is no command. A game's action wins a clash of names, unless the line starts with a colon.
pub fn read(line: &str, spec: &Spec) -> Result<Option<Command>, Diagnostic> {
    let forced = line.strip_prefix(':').map(str::trim_start);
    let line = forced.unwrap_or(line);
    let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let Some(usage) = find(word).filter(|_| forced.is_some() || spec.find_action(word).is_none()) else {
        let unknown = Diagnostic::error(format!("there is no command `{word}`")).lacking(word);
        return if forced.is_some() { Err(unknown.suggest(word, names())) } else { Ok(None) };
    };
    // A script has its own use for `#`.
    let rest = if usage.name == "eval" { rest.trim() } else { uncommented(rest.trim()) };
    let is_required = usage.argument.starts_with(char::is_alphabetic);
    if (usage.argument.is_empty() && !rest.is_empty()) || (is_required && rest.is_empty()) {
        return Err(unreadable(format!("this is not how `{}` is written", usage.name)).help(format!("write `{usage}`")));
    }
    (usage.read)(rest).map(Some)
}

/// The refusal for a word that is no action, and is or resembles a command.
pub fn meant(verb: &str, spec: &Spec) -> Option<Diagnostic> {
    let actions = || spec.actions.iter().map(|action| action.name.as_str());
    let nearest = prose::nearest(verb, actions().chain(names())).filter(|_| spec.find_action(verb).is_none())?;
    if actions().any(|action| action == nearest) {
        return None;
    }
    Some(match nearest.eq_ignore_ascii_case(verb) {
        true => unreadable(format!("`{nearest}` is a command, and needs a line of its own")),
        false => {
            let unknown = Diagnostic::error(format!("there is no move `{verb}`")).lacking(verb);
            unknown.help(format!("did you mean `{nearest}`?"))
        }
    })
}

fn unreadable(message: String) -> Diagnostic {
    Diagnostic::error(message).because(Cause::Syntax)
}

/// A file name may hold a `#`: within a word, after `\ `, or between quotes.
fn uncommented(text: &str) -> &str {
    let starts_comment = |before: &&str| {
        let is_quoted = before.strip_prefix(QUOTES).is_some_and(|rest| !rest.trim_end().ends_with(QUOTES));
        before.is_empty() || (before.ends_with(' ') && !before.ends_with("\\ ") && !is_quoted)
    };
    text.match_indices('#').map(|(at, _)| &text[..at]).find(starts_comment).unwrap_or(text).trim_end()
}

fn count(text: &str, default: usize) -> Result<usize, Diagnostic> {
    let number = if text.is_empty() { Some(default) } else { text.parse().ok().filter(|&number| number > 0) };
    number.ok_or_else(|| unreadable(format!("`{text}` is not a number of moves")))
}

fn seed(text: &str) -> Result<Option<u64>, Diagnostic> {
    let help = format!("a seed is a whole number from 0 to {}", u64::MAX);
    (!text.is_empty())
        .then(|| text.parse())
        .transpose()
        .map_err(|_| unreadable(format!("`{text}` is not a seed")).help(help))
}

fn bot(name: &str) -> Result<BotSpec, Diagnostic> {
    if name.is_empty() { "medium" } else { name }.parse().map_err(|why: String| Diagnostic::error(why).lacking(name))
}

/// A file name as people type it, or as Tab or a dropped file spells it for a shell.
fn file_name(text: &str) -> Option<PathBuf> {
    // A backslash before a letter is Windows' separator, and a quote inside a bare name is an apostrophe.
    let escapes = |after: &str| after.starts_with(|c: char| c == ' ' || c.is_ascii_punctuation());
    let is_escaped = !cfg!(windows) && text.contains('\\') && text.split('\\').skip(1).all(escapes);
    let has_apostrophe = !text.starts_with(QUOTES) && text.replace("\\'", "").contains('\'');
    let name = match shlex::split(text).filter(|_| is_escaped && !has_apostrophe).as_deref() {
        Some([word]) => word.clone(),
        _ => text.trim_matches(QUOTES).replace("\\ ", " "),
    };
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(etcetera::home_dir().ok()?.join(rest)));
    in_home.or_else(|| (!name.is_empty()).then(|| name.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_names(typed: &str, name: &str) {
        assert_eq!(file_name(uncommented(typed)), Some(name.into()), "{typed}");
    }

    #[test]
    fn a_file_name_is_read_as_people_type_it() {
        for name in ["my game", "Ann's and Bo's", r"C:\Games\new game.record", r"\\club\games\a", "game#2"] {
            assert_names(name, name);
            assert_names(&format!("\"{name}\" # a note"), name);
            assert_names(&format!("“{name}”"), name);
        }
        assert_names("\"game #2\"", "game #2");
        assert_names(r"Ann's\ and\ Bo's", "Ann's and Bo's");
        assert_eq!(file_name("~/a b"), Some(etcetera::home_dir().unwrap().join("a b")));
    }

    #[cfg(unix)]
    #[test]
    fn a_file_name_is_read_as_tab_completes_it() {
        assert_names(r"Ann\'s\ game\ \(2\).record", "Ann's game (2).record");
        assert_names(r"'Ann'\''s game'", "Ann's game");
        assert_names(r"game\ #2", "game #2");
    }
}
