//! Keeping a seat's record at a real table: it asks for what the seat sees, and deals nothing.

use std::sync::atomic::{AtomicBool, Ordering};

use super::commands::{self, Command};
use super::complete::Completions;
use super::front::Halt;
use super::input::{Input, PipedLines, is_terminal};
use super::keyboard::Keyboard;
use super::layout::{write_error, write_out};
use super::{help, messages};
use crate::bots::BotSpec;
use crate::diagnostic::{Cause, Diagnostic, printable, prose};
use crate::record::Replay;
use crate::room::{Notebook, Question};
use crate::scene::{self, text};
use crate::spec::Seat;
use crate::state::{Move, Recall, Rng, Viewer};

const HELP: &str = "Type every seat's moves as they are made. Of another seat's secret move, type only the verb.
Answer each question with what you see, or with Enter alone if you missed it.
Lines of a record work too, such as `* deck: ace` and `= red.hand: ace`.
The commands are hint, moves, show, history, undo, save, rules, help WORD and quit.";

/// The end of the record, as far as the dialogue needs it.
struct Moment {
    screen: String,
    mover: Option<Seat>,
    /// The seat's own, on its turn.
    legal: Vec<Move>,
    question: Option<Question>,
}

struct Notes<'a> {
    notebook: Notebook,
    moment: Moment,
    /// The questions on the last move that were not answered.
    passed: Vec<Question>,
    recall: Recall,
    seed: u64,
    stop: &'a AtomicBool,
}

/// Goes on until the input ends. In a pipe, the first line that is refused ends it.
pub fn keep_notes(mut notebook: Notebook, recall: Recall, seed: u64, stop: &AtomicBool) -> Result<(), Halt> {
    let moment = notebook.read(|replay| Ok(Moment::of(&notebook, replay, &[], recall)))?;
    notebook.save()?;
    let (completions, mut lines) = (Completions::default(), PipedLines::new());
    let mut keyboard = is_terminal().then(|| Keyboard::open(completions.clone(), None, false)).transpose()?;
    let mut notes = Notes { notebook, moment, passed: Vec::new(), recall, seed, stop };
    let (title, file) = (scene::title(notes.notebook.rules().spec()), notes.notebook.file.display().to_string());
    let mut said = format!("{title}, noted in {}. `help` explains.\n{}", printable(&file), notes.moment.screen);
    loop {
        completions.set(help::phrases(notes.notebook.rules().spec(), &notes.moment.legal));
        let input = match &mut keyboard {
            Some(keyboard) => keyboard.write(&said).and_then(|()| keyboard.read(&notes.prompt()))?,
            None => write_out(&said).and_then(|()| lines.read())?,
        };
        stop.store(false, Ordering::Relaxed);
        let line = match input {
            Input::Line(line) => line,
            Input::End => return Ok(notes.notebook.save()?),
            Input::Interrupted | Input::Changed => "show".into(),
        };
        match &mut keyboard {
            Some(keyboard) => keyboard.remember(&line, false),
            None => write_out(&printable(&format!("{}{line}\n", notes.prompt())))?,
        }
        said = match notes.take(line.trim()) {
            Err(Halt::Quit) => return Ok(notes.notebook.save()?),
            Err(Halt::Refused(error)) if keyboard.is_some() => format!("{}\n", messages::styled(&error)),
            said => said?,
        };
    }
}

impl Moment {
    fn of(notebook: &Notebook, replay: &Replay, passed: &[Question], recall: Recall) -> Self {
        let (viewer, question) = (Viewer::Seat(notebook.seat), notebook.question(replay, passed));
        let mover =
            replay.game.to_move().filter(|&seat| replay.dissent(viewer).iter().all(|it| it.to_move() == Some(seat)));
        let screen = match &question {
            Some(Question::Outcomes(source, seen)) => {
                let count = prose::counted(seen.iter().filter(|is_seen| **is_seen).count(), "outcome");
                format!("What came from {source}? You saw {count}.\n")
            }
            Some(Question::Learned(subject)) => format!("What did you learn of {subject}?\n"),
            None => {
                scene::replay_text(replay, viewer, recall) + text::join(&scene::replay_ending(replay, viewer)).as_str()
            }
        };
        let is_known = question.is_none() && mover == Some(notebook.seat) && replay.advised_seat().is_ok();
        Self { screen, mover, legal: if is_known { replay.game.legal().to_vec() } else { Vec::new() }, question }
    }
}

impl Notes<'_> {
    fn prompt(&self) -> String {
        match (&self.moment.question, self.moment.mover) {
            (Some(Question::Outcomes(name, _) | Question::Learned(name)), _) => format!("{name}> "),
            (None, mover) => format!("{}> ", mover.map_or("", |seat| self.notebook.rules().spec().seat_name(seat))),
        }
    }

    /// Gives what is said in answer.
    fn take(&mut self, line: &str) -> Result<String, Halt> {
        let rules = self.notebook.rules().clone();
        let line = if line == "?" && self.moment.question.is_some() { "" } else { line };
        // A card may have the name of a command.
        let is_answer = self.moment.question.is_some()
            && rules.spec().find_kind(line.split(' ').next().unwrap_or_default()).is_ok();
        if let Some(command) = if is_answer { None } else { commands::read(line, rules.spec())? } {
            return self.obey(command);
        }
        let (line, passed) = match (self.moment.question.clone(), &self.moment.legal[..]) {
            (Some(question), _) if line.is_empty() => {
                self.passed.push(question);
                return self.look();
            }
            (None, [only]) if line.is_empty() => (only.spelt(rules.spec()), Vec::new()),
            (None, _) if line.is_empty() => return Ok(String::new()),
            _ if line.starts_with(['*', '=', '#']) => (line.to_owned(), self.passed.clone()),
            (Some(question), _) => (Notebook::answer(&question, line)?, self.passed.clone()),
            (None, _) => (line.to_owned(), Vec::new()),
        };
        let look = |notebook: &Notebook, replay: &Replay| Moment::of(notebook, replay, &passed, self.recall);
        self.moment = self.notebook.add(&line, self.moment.mover, look)?;
        self.passed = passed;
        Ok(self.save())
    }

    /// A failure is reported, and tried again with the next line.
    fn save(&mut self) -> String {
        self.notebook.save().err().into_iter().for_each(|fault| write_error(&fault.styled()));
        self.moment.screen.clone()
    }

    fn look(&mut self) -> Result<String, Halt> {
        self.moment = self.notebook.read(|replay| Ok(Moment::of(&self.notebook, replay, &self.passed, self.recall)))?;
        Ok(self.moment.screen.clone())
    }

    fn obey(&mut self, command: Command) -> Result<String, Halt> {
        let rules = self.notebook.rules().clone();
        let lines = match command {
            Command::Help(word) if word.is_empty() => HELP.lines().map(str::to_owned).collect(),
            Command::Help(word) => help::help(rules.spec(), &word)?,
            Command::Rules => help::rules(&rules),
            Command::Moves => help::moves(rules.spec(), self.own_moves()?),
            Command::Hint(bot) => vec![self.hint(&bot)?],
            Command::History(count) => self.notebook.last_lines(count),
            Command::Show => return Ok(self.moment.screen.clone()),
            Command::Undo(count) => {
                self.notebook.undo(count)?;
                self.passed.clear();
                return self.look().map(|_| self.save());
            }
            Command::Save(file) => {
                match file {
                    Some(file) => self.notebook.save_as(file)?,
                    None => self.notebook.save()?,
                }
                vec![printable(&format!("Saved in {}.", self.notebook.file.display())).into_owned()]
            }
            Command::Quit => return Err(Halt::Quit),
            _ => {
                return Err(Diagnostic::error("that command has no use at a real table")
                    .help("`help` lists those that do")
                    .into());
            }
        };
        Ok(text::join(&lines))
    }

    fn own_moves(&self) -> Result<&[Move], Diagnostic> {
        let why = match self.moment.mover {
            _ if !self.moment.legal.is_empty() => return Ok(&self.moment.legal),
            Some(seat) if seat != self.notebook.seat && self.moment.question.is_none() => "it is not your turn",
            None if self.moment.question.is_none() => "it is not your turn",
            _ => "your moves depend on something that you have not told yet",
        };
        Err(Diagnostic::error(why).because(Cause::OutOfTurn))
    }

    fn hint(&self, bot: &BotSpec) -> Result<String, Diagnostic> {
        let (rules, legal) = (self.notebook.rules(), self.own_moves()?);
        let mut bot = bot.build(rules, Rng::new(self.seed, 0));
        let view = self.notebook.read(|replay| replay.view_for_advice(bot.recall(), self.seed))?;
        Ok(format!("Try `{}`.", bot.choose(&view, legal, self.stop)?.spelt(rules.spec())))
    }
}
