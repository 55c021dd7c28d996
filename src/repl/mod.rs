//! Playing a game line by line: at a keyboard, through pipes, or as JSON.

mod commands;
mod complete;
mod console;
mod display;
mod help;
mod moves;
mod reload;
mod saving;
mod seating;
mod step;

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use saving::{Latest, Resumed, resume};
pub use step::{Frame, step};

use crate::bots::BotSpec;
use crate::cli::interrupt;
use crate::diagnostic::{Diagnostic, Error, Source, limits, printable};
use crate::game::{Game, PlayError};
use crate::scene::{self, text};
use complete::Completions;
use console::{Console, Erase, Input};
use saving::Keeper;
use seating::Seating;

/// Lines that come faster than people type are saved this often, since each save waits for the disk.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Options {
    /// Seats by name, since `load` and `reload` may renumber them.
    pub bots: Vec<(String, BotSpec)>,
    pub seat: Option<String>,
    pub record: Option<PathBuf>,
    /// Bots stop after so many moves in a row.
    pub max_moves: usize,
    pub open: bool,
    pub aid: bool,
    pub json: bool,
    pub watch: bool,
    pub overwrite: bool,
    pub interpret: bool,
}

impl Options {
    fn bot_flags(&self) -> impl Iterator<Item = String> {
        self.bots.iter().map(|(seat, bot)| format!("{seat}={bot}"))
    }
}

/// Why a line was not carried out to its end.
pub enum Halt {
    Refused(Error),
    Output(io::Error),
    Quit,
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<Diagnostic> for Halt {
    fn from(fault: Diagnostic) -> Self {
        Error::from(fault).into()
    }
}

impl From<PlayError> for Halt {
    fn from(error: PlayError) -> Self {
        Diagnostic::from(error).into()
    }
}

impl From<io::Error> for Halt {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Terminal,
    /// No pauses, and the first refused line ends the run.
    Piped,
    Json,
}

struct Session {
    game: Game,
    seed: u64,
    options: Options,
    mode: Mode,
    console: Console,
    completions: Completions,
    seating: Seating,
    /// The bots were stopped, and go on at an empty line.
    bots_wait: bool,

    keeper: Keeper,
    /// When the game was last saved, if it has changed since.
    unsaved: Option<Instant>,
    /// Why saving last failed. It is reported once, and not at every move.
    save_fault: Option<String>,

    watcher: Option<reload::Watcher>,
    must_reload: bool,
    /// The record from before a reload cut the game short, so that mending the edit brings the rest back.
    uncut: Option<String>,

    /// The screen no longer shows the game.
    is_stale: bool,
    erase: Erase,
    /// How many plies a pipe has been told.
    told: usize,
    /// For each seat, and last for onlookers: of how many plies they have seen what was turned back.
    glimpsed: Vec<usize>,
    /// Plain lines for the next screen, and styled ones for standard error after it.
    notices: Vec<String>,
    warnings: Vec<String>,
}

/// Plays until the input ends. Whatever happens, the game is saved first.
pub fn play(start: Resumed, seed: u64, options: Options) -> Result<(), Halt> {
    let Resumed { game, warnings, file } = start;
    let (seating, completions) = (options.seating(&game, seed)?, Completions::default());
    let history = saving::state_folder().map(|folder| folder.join("history"));
    let console = Console::open(!options.json, completions.clone(), history)?;
    let mode = match (options.json, console.is_terminal()) {
        (true, _) => Mode::Json,
        (false, true) => Mode::Terminal,
        (false, false) => Mode::Piped,
    };
    let mut session = Session {
        game,
        seed,
        options,
        mode,
        console,
        completions,
        seating,
        bots_wait: false,
        keeper: Keeper::default(),
        unsaved: None,
        save_fault: None,
        watcher: None,
        must_reload: false,
        uncut: None,
        is_stale: true,
        erase: Erase::Screen,
        told: 0,
        glimpsed: Vec::new(),
        notices: Vec::new(),
        warnings: warnings.iter().map(Diagnostic::styled).collect(),
    };
    session.open(file)?;
    let ended = session.run();
    session.close(ended)
}

impl Session {
    fn open(&mut self, from: Option<PathBuf>) -> Result<(), Halt> {
        self.keeper.automatic = self.mode == Mode::Terminal;
        self.keeper.turn_to(from.as_deref());
        if let (Some(name), Mode::Terminal) = (from.as_deref().and_then(Path::file_name), self.mode) {
            self.notice(format!("Going on from {}.", name.display()));
        }
        if self.options.watch {
            self.watcher = Some(reload::watch(self.game.rules(), self.console.waker())?);
        }
        if let Some(path) = self.options.record.clone() {
            self.check_replacing(&path)?;
            self.keeper.adopt(&path);
            self.keeper.file = Some(path);
        }
        match self.mode {
            Mode::Terminal => interrupt::catch(),
            Mode::Piped => self.console.write(&format!("{}\n", scene::title(self.game.spec())))?,
            Mode::Json => {}
        }
        self.greet()
    }

    fn run(&mut self) -> Result<(), Halt> {
        loop {
            self.let_bots_play()?;
            if self.is_stale {
                self.hand_over()?;
                self.show()?;
                self.is_stale = false;
            }
            if self.seating.people.is_empty() && self.mode != Mode::Terminal {
                return Ok(());
            }
            match if std::mem::take(&mut self.must_reload) { Input::Changed } else { self.read()? } {
                Input::Line(line) => self.take(line.trim())?,
                Input::Changed => self.reload_watched()?,
                Input::Interrupted => self.console.warn("`quit` or Ctrl-D leaves."),
                Input::End => return Ok(()),
            }
        }
    }

    fn close(mut self, ended: Result<(), Halt>) -> Result<(), Halt> {
        self.keep();
        self.flush_warnings();
        match (ended, self.save_fault.take(), &self.keeper.file) {
            (Err(halt @ (Halt::Refused(_) | Halt::Output(_))), ..) => Err(halt),
            (_, Some(fault), _) => Err(Diagnostic::error(format!("the game is not saved: {fault}")).into()),
            (_, None, Some(path)) if self.mode == Mode::Terminal => {
                let farewell = self.farewell(&path.to_string_lossy());
                Ok(self.console.write(&printable(&farewell))?)
            }
            _ => Ok(()),
        }
    }

    /// The command that goes on from the saved game, or shows it.
    fn farewell(&self, file: &str) -> String {
        let file = if file.contains(' ') { format!("\"{file}\"") } else { file.into() };
        let bots: String = self.options.bot_flags().map(|bot| format!(" --bot {bot}")).collect();
        match self.game.to_move() {
            Some(_) => format!("The game is saved. To go on:\n  rulebox play --resume {file}{bots}\n"),
            None => format!("The game is saved. To see it again:\n  rulebox replay --step {file}\n"),
        }
    }

    fn prompt(&self) -> String {
        let seat = self.game.to_move().filter(|&seat| self.seating.people.contains(seat));
        format!("{}> ", seat.map_or("", |seat| self.game.spec().seat_name(seat)))
    }

    fn read(&mut self) -> Result<Input, Halt> {
        if !self.console.has_more() {
            self.keep();
        }
        self.flush_warnings();
        if self.mode == Mode::Terminal {
            self.completions.set(help::phrases(&self.game, self.may_see_moves() && self.bot_to_move().is_none()));
        }
        let input = self.console.read(&self.prompt())?;
        // One pressed before this line was typed is not meant for the bots that follow it.
        interrupt::take();
        if self.console.take_change() {
            self.reload_watched()?;
        }
        Ok(input)
    }

    /// Carries out a line, or says why not.
    fn take(&mut self, line: &str) -> Result<(), Halt> {
        if self.mode == Mode::Piped && line.len() <= limits::LINE_BYTES {
            // With `--as`, the lines may hold other seats' secrets.
            let echo = text::paint(text::PLAIN, &format!("{}{line}", self.prompt()));
            let echo = if self.options.seat.is_some() { String::new() } else { text::join(&[echo]) };
            self.console.write(&format!("\n{echo}"))?;
        }
        let command = (line.len() <= limits::LINE_BYTES).then(|| self.run_command(line)).flatten();
        let done = command.map_or_else(|| self.play_line(line), |done| done.map(|()| true));
        self.console.remember(line, matches!(done, Ok(true)));
        match done {
            Err(Halt::Refused(error)) if self.mode == Mode::Piped => {
                let number = self.console.line_number();
                let shown = if line.len() <= limits::LINE_BYTES { line } else { "…" };
                let source = Source::new("(standard input)", &format!("{}{shown}", "\n".repeat(number - 1)));
                Err(error.or_at(&source.place(number - 1..source.text.len())).into())
            }
            Err(Halt::Refused(error)) => self.refuse(&error),
            done => done.map(drop),
        }
    }

    fn refuse(&mut self, error: &Error) -> Result<(), Halt> {
        let is_brief = |fault: &Diagnostic| fault.place.is_none() && fault.notes.is_empty();
        let briefs = || error.faults.iter().map(Diagnostic::brief).collect::<Vec<_>>().join("; ");
        if self.mode == Mode::Json {
            self.console.write(&format!("{}\n", serde_json::json!({ "error": briefs() })))?;
        }
        if !error.faults.iter().all(is_brief) {
            self.console.warn(&error.styled());
        } else if self.mode != Mode::Json {
            let brief = text::paint(text::colour("red").unwrap_or_default(), &briefs());
            self.console.warn(&text::wrap(&brief, text::WIDTH).join("\n"));
        }
        Ok(())
    }

    fn reload_watched(&mut self) -> Result<(), Halt> {
        match self.reload() {
            // No line asked for this, so no line is refused.
            Err(Halt::Refused(error)) => self.console.warn(&error.styled()),
            other => other?,
        }
        Ok(())
    }

    fn let_bots_play(&mut self) -> Result<(), Halt> {
        for played in 0.. {
            self.show_glimpses()?;
            let Some(seat) = self.bot_to_move().filter(|_| !self.bots_wait) else { break };
            if played == self.options.max_moves {
                let moves = crate::diagnostic::prose::counted(played, "move");
                self.notice(format!("The bots have made {moves} in a row without ending the game."));
                (self.bots_wait, self.is_stale) = (true, true);
                break;
            }
            if self.mode == Mode::Terminal || (self.mode == Mode::Piped && self.seating.people.is_empty()) {
                // What is waiting to be read stays for the screen at which people get to read it.
                let waiting = (std::mem::take(&mut self.notices), std::mem::take(&mut self.warnings));
                self.show()?;
                (self.notices, self.warnings) = waiting;
            }
            match self.let_bot_move(seat) {
                Ok(true) => continue,
                Ok(false) => self.notice("Stopped."),
                Err(Halt::Refused(error)) if self.mode == Mode::Terminal => self.warnings.push(error.styled()),
                Err(halt) => return Err(halt),
            }
            (self.bots_wait, self.is_stale) = (true, true);
        }
        Ok(())
    }

    fn notice(&mut self, text: impl Into<String>) {
        self.notices.push(text.into());
    }

    /// Follows every change to the game.
    fn changed(&mut self) -> Result<(), Halt> {
        let length = self.game.plies().len();
        self.glimpsed.iter_mut().chain([&mut self.told]).for_each(|seen| *seen = length.min(*seen));
        (self.uncut, self.bots_wait) = (None, false);
        let printed = self.game.take_printed();
        if self.options.seat.is_none() {
            self.warnings.extend(printed.iter().map(|line| printable(line).into_owned()));
        }
        let since = *self.unsaved.get_or_insert_with(Instant::now);
        let is_hurried = self.console.has_more() || self.bot_to_move().is_some();
        if self.mode == Mode::Terminal || !is_hurried || since.elapsed() > SAVE_INTERVAL {
            self.keep();
        }
        self.announce()
    }

    /// Has the position shown: at once as JSON, else when the next person is to move.
    fn announce(&mut self) -> Result<(), Halt> {
        self.is_stale = true;
        if self.mode == Mode::Json {
            self.console.write(&format!("{}\n", scene::json(&self.game, self.viewer(), self.recall())))?;
        }
        Ok(())
    }

    /// Saves what has changed. A failure is reported, and play goes on.
    fn keep(&mut self) {
        if self.unsaved.take().is_none() && self.save_fault.is_none() {
            return;
        }
        let fault = self.keeper.keep(&self.game).err();
        if let Some(fault) = fault.clone().filter(|fault| Some(&fault.message) != self.save_fault.as_ref()) {
            let warning = Diagnostic { notes: fault.notes, ..Diagnostic::warning(fault.message) };
            self.warnings.push(warning.help("play goes on; `save FILE` writes the game elsewhere").styled());
        }
        self.save_fault = fault.map(|fault| fault.message);
        if let (Some(file), Mode::Terminal, None) = (&self.keeper.file, self.mode, &self.save_fault) {
            Latest::note(file, self.options.record.as_ref() == Some(file), self.options.bot_flags().collect());
        }
    }

    fn replace_game(&mut self, game: Game, seating: Seating) -> Result<(), Halt> {
        // Whoever is at the keyboard stays there, and needs no hand-over to themselves.
        let seated = self.seating.seated.and_then(|seat| game.spec().find_seat(self.game.spec().seat_name(seat)).ok());
        (self.game, self.seating) = (game, Seating { seated, ..seating });
        if self.options.watch {
            // The files may be others now.
            self.watcher = reload::watch(self.game.rules(), self.console.waker()).ok();
        }
        self.greet()
    }

    /// Starts on a game that has just been set up or replayed.
    fn greet(&mut self) -> Result<(), Halt> {
        let length = self.game.plies().len();
        self.told = length - 1;
        self.glimpsed = vec![if length == 1 { 0 } else { length }; self.game.spec().seats.len() + 1];
        self.warnings.extend(self.game.rules().script().warnings().map(Diagnostic::styled));
        self.changed()
    }
}
