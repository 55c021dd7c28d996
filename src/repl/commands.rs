//! The commands that every game has.

use std::path::{Path, PathBuf};

use super::console::Input;
use super::{Halt, Mode, Session, help, saving};
use crate::diagnostic::{Diagnostic, Source, printable};
use crate::game::{Detail, Game};
use crate::scene::{self, text};
use crate::state::Rng;

pub struct Command {
    pub name: &'static str,
    pub argument: &'static str,
    pub help: &'static str,
    run: Run,
}

type Run = fn(&mut Session, &str) -> Result<(), Halt>;

const fn command(name: &'static str, argument: &'static str, help: &'static str, run: Run) -> Command {
    Command { name, argument, help, run }
}

pub const COMMANDS: &[Command] = &[
    command("help", "[WORD]", "how to play; or one move, piece or command", |it, word| {
        it.say(&help::help(&it.game, word)?)
    }),
    command("rules", "", "the rules in full", |it, _| it.say(&help::rules(it.game.rules()))),
    command("moves", "", "every legal move", |it, _| {
        it.listable_mover()?;
        it.say(&help::moves(&it.game))
    }),
    command("hint", "[BOT]", "what a bot would do", |it, bot| it.hint(bot).and_then(|hint| it.say(&[hint]))),
    command("show", "", "draw the position again", |it, _| it.announce()),
    command("history", "[N]", "the moves so far, or the last N", |it, count| it.history(number(count, usize::MAX)?)),
    command("undo", "[N]", "take back a move, or N", |it, count| it.undo(number(count, 1)?)),
    command("redo", "[N]", "play again what was taken back", |it, count| it.redo(number(count, 1)?)),
    command("save", "[FILE]", "write the game as a record", Session::save),
    command("load", "FILE", "go on from a record", Session::load),
    command("new", "[SEED]", "start another game with the same rules", Session::start_anew),
    command("resign", "", "give up", |it, _| it.resign()),
    command("reload", "", "load the edited rules, and replay the game under them", |it, _| it.reload()),
    command("eval", "EXPR", "try a line of script without changing the game", Session::evaluate),
    command("quit", "", "leave; so does Ctrl-D", |_, _| Err(Halt::Quit)),
];

const ALIASES: [(&str, &str); 3] = [("?", "help"), ("exit", "quit"), ("q", "quit")];

pub fn names<'a>() -> impl Iterator<Item = &'a str> {
    COMMANDS.iter().map(|command| command.name)
}

pub fn find(word: &str) -> Option<&'static Command> {
    let word = word.to_lowercase();
    let name = ALIASES.iter().find(|(alias, _)| *alias == word).map_or(word.as_str(), |(_, name)| name);
    COMMANDS.iter().find(|command| command.name == name)
}

impl Command {
    pub fn usage(&self) -> String {
        format!("{} {}", self.name, self.argument).trim_end().into()
    }
}

fn number(text: &str, default: usize) -> Result<usize, Diagnostic> {
    let number = if text.is_empty() { Some(default) } else { text.parse().ok().filter(|&number| number > 0) };
    number.ok_or_else(|| Diagnostic::error(format!("`{text}` is not a number of moves")))
}

/// A file name as people type it or Tab completes it: in quotes, with `\ ` for a space, or starting with `~/`.
fn file_name(text: &str) -> PathBuf {
    let text = text.trim_matches(['"', '\'', '“', '”', '‘', '’']).replace("\\ ", " ");
    let in_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| text.into())
}

impl Session {
    /// Runs the line if it is a command. A game's action wins a clash of names, unless the line starts with a colon.
    pub(super) fn run_command(&mut self, line: &str) -> Option<Result<(), Halt>> {
        let forced = line.strip_prefix(':').map(str::trim_start);
        let line = forced.unwrap_or(line);
        let (word, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let Some(command) = find(word).filter(|_| forced.is_some() || self.game.spec().find_action(word).is_none())
        else {
            let unknown = || Diagnostic::error(format!("there is no command `{word}`")).suggest(word, names());
            return forced.map(|_| Err(unknown().into()));
        };
        // A script has its own use for `#`, and a file name may hold one.
        let comment = rest.match_indices('#').find(|(at, _)| *at == 0 || rest[..*at].ends_with(' '));
        let rest = comment.filter(|_| command.name != "eval").map_or(rest, |(at, _)| &rest[..at]).trim();
        let is_required = command.argument.starts_with(char::is_alphabetic);
        if (command.argument.is_empty() && !rest.is_empty()) || (is_required && rest.is_empty()) {
            let fault = Diagnostic::error(format!("this is not how `{}` is written", command.name));
            return Some(Err(fault.help(format!("write `{}`", command.usage())).into()));
        }
        Some((command.run)(self, rest))
    }

    /// Answers a command that leaves the position as it is.
    fn say(&mut self, lines: &[String]) -> Result<(), Halt> {
        let mut text = text::join(lines);
        if self.mode == Mode::Json {
            text = format!("{}\n", serde_json::json!({ "text": text::unstyled(text.trim_end()) }));
        }
        Ok(self.console.write(&text)?)
    }

    fn history(&mut self, count: usize) -> Result<(), Halt> {
        let (spec, plies) = (self.game.spec(), self.game.plies());
        let told = |ply| scene::paragraph(spec, ply, self.viewer(), self.past_faces());
        let lines: Vec<String> = plies[plies.len().saturating_sub(count)..].iter().flat_map(told).collect();
        self.say(&lines)
    }

    fn save(&mut self, name: &str) -> Result<(), Halt> {
        let mut path = match (name, &self.options.record) {
            ("", Some(_)) if self.keeper.file == self.options.record => self.keeper.file.clone().unwrap_or_default(),
            ("", _) => format!("{}.record", self.game.spec().name).into(),
            _ => file_name(name),
        };
        if path.extension().is_none() && !path.exists() {
            path.set_extension("record");
        }
        self.check_replacing(&path)?;
        self.keeper.save(&self.game, &path)?;
        if self.save_fault.take().is_some() {
            // This file works, so the game is kept here from now on.
            self.keeper.file = Some(path.clone());
        }
        self.say(&[text::paint(text::PLAIN, &format!("Saved in {}.", path.display()))])
    }

    /// Refuses a file that holds something else, unless the user lets it go.
    pub(super) fn check_replacing(&mut self, path: &Path) -> Result<(), Halt> {
        if self.options.overwrite || !self.keeper.would_replace(&self.game, path) {
            return Ok(());
        }
        let taken = format!("{} already holds something other than this game", path.display());
        if self.mode == Mode::Terminal {
            self.console.write(&format!("{}. Replace it? [y/N]\n", printable(&taken)))?;
            loop {
                match self.console.read("")? {
                    Input::Line(line) if ["y", "yes"].contains(&line.to_lowercase().as_str()) => return Ok(()),
                    Input::Changed => self.must_reload = true,
                    _ => return Err(Diagnostic::error(format!("{} is left as it was", path.display())).into()),
                }
            }
        }
        Err(Diagnostic::error(taken).help("choose another name, or start with `--overwrite`").into())
    }

    fn load(&mut self, name: &str) -> Result<(), Halt> {
        let typed = file_name(name);
        let path = Some(typed.with_extension("record")).filter(|it| !typed.exists() && it.exists()).unwrap_or(typed);
        if path == Path::new("-") {
            return Err(Diagnostic::error("standard input is being read for moves").help("name a file").into());
        }
        let seed = self.next_seed();
        let resumed = saving::resume(&path, None, seed, self.options.interpret)?;
        self.leave_for(resumed.game, resumed.file.as_deref(), seed)?;
        self.warnings.extend(resumed.warnings.iter().map(Diagnostic::styled));
        self.notice(format!("Loaded {}.", path.display()));
        Ok(())
    }

    fn start_anew(&mut self, seed: &str) -> Result<(), Halt> {
        let unfit = |_| Diagnostic::error(format!("`{seed}` is not a seed")).help("a seed is a whole number");
        let seed = if seed.is_empty() { self.next_seed() } else { seed.parse().map_err(unfit)? };
        self.leave_for(Game::new(self.game.rules(), seed, Detail::Story, None)?, None, seed)?;
        self.notice("This is a new game.");
        Ok(())
    }

    /// It follows from the last, so that `--seed` settles a whole sitting.
    fn next_seed(&self) -> u64 {
        Rng::new(self.seed, 1).next_u64()
    }

    /// Turns to another game. The files of this one stay as they are.
    fn leave_for(&mut self, game: Game, from: Option<&Path>, seed: u64) -> Result<(), Halt> {
        let seating = self.options.seating(&game, seed)?;
        self.keep();
        if let Some(path) = self.keeper.file.clone().filter(|_| self.game.plies().len() > 1) {
            self.notice(format!("The last game stays in {}.", path.display()));
        }
        // A `--record` that no move has reached yet is free for the next game.
        let unused = self
            .keeper
            .file
            .take()
            .filter(|it| self.game.plies().len() == 1 && Some(it) == self.options.record.as_ref());
        self.keeper.turn_to(from);
        if let Some(path) = unused {
            self.keeper.adopt(&path);
            self.keeper.file = Some(path);
        }
        self.seed = seed;
        self.replace_game(game, seating)
    }

    fn evaluate(&mut self, snippet: &str) -> Result<(), Halt> {
        if self.has_secrets_to_keep() {
            return Err(Diagnostic::error("`eval` could show any secret").help("start with `--open`").into());
        }
        let (value, printed) = self.game.try_out(&Source::new("eval", snippet))?;
        printed.iter().for_each(|line| self.console.warn(&printable(line)));
        self.say(&[printable(&value).into_owned()])
    }
}
