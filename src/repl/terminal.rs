//! People at one keyboard: their screens, and the pauses that keep their secrets from each other.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::complete::Completions;
use super::front::{Front, Halt};
use super::input::Input;
use super::keyboard::{Erase, Keyboard};
use super::sitting::Sitting;
use super::{help, messages, screen};
use crate::diagnostic::{Error, printable};
use crate::room::{self, Answer, Chaining, Client, Request, Start, Watch};
use crate::scene;
use crate::scene::text::{self, BOLD, DIM, paint};
use crate::spec::Seats;
use crate::state::Viewer;

/// How often watched files are looked at. They must stay as they are for that long, so that an editor can finish.
const WATCH_INTERVAL: Duration = Duration::from_millis(120);

pub struct Terminal {
    keyboard: Keyboard,
    completions: Completions,
    /// For the next screen.
    erase: Erase,
    /// For each seat, and last for onlookers: of how many plies they have seen what was turned back.
    glimpsed: Vec<usize>,
    /// Lines that were typed ahead of a pause, for after it.
    ahead: VecDeque<String>,
    /// A watched file has changed, and may still be changing.
    is_settling: bool,
    greeting: Option<String>,
    /// Each as `SEAT=BOT`.
    bots: Vec<String>,
}

impl Terminal {
    pub fn open(start: &Start, room: &room::Options, watch: bool) -> io::Result<Self> {
        let (completions, history) = (Completions::default(), room.folder.as_ref().map(|it| it.0.join("history")));
        Ok(Self {
            keyboard: Keyboard::open(completions.clone(), history, watch)?,
            completions,
            erase: Erase::Screen,
            glimpsed: Vec::new(),
            ahead: VecDeque::new(),
            is_settling: false,
            greeting: start.file().and_then(Path::file_name).map(|name| format!("Going on from {}.", name.display())),
            bots: room.bot_settings(),
        })
    }

    fn draw(&mut self, screen: &str) -> io::Result<()> {
        self.keyboard.draw(std::mem::replace(&mut self.erase, Erase::Screen), screen)
    }

    fn draw_position(&mut self, sitting: &mut Sitting) -> io::Result<()> {
        let mut status = screen::status(sitting);
        if sitting.public().to_move().is_none() {
            status.push(paint(DIM, "`new` plays again, `undo` goes back, `quit` leaves."));
        }
        let screen = screen::compose(sitting, self.keyboard.rows(), None, status);
        self.draw(&screen)
    }

    /// Keeps what was just turned back on the screen until Enter.
    fn show_glimpses(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        let (update, length) = (sitting.update(), sitting.public().ply_count());
        let slot = if let Viewer::Seat(seat) = update.viewer() { seat.index() } else { self.glimpsed.len() - 1 };
        let fresh = std::mem::replace(&mut self.glimpsed[slot], length);
        if update.never_forgets() || !update.has_glimpse(fresh) {
            return Ok(());
        }
        if sitting.public().has_glimpse(fresh) {
            // Everyone at the screen has had their look.
            self.glimpsed.fill(length);
        }
        self.pause(sitting, Some(fresh), paint(BOLD, "Remember what you see, then press Enter."))?;
        self.erase = Erase::Scrollback;
        Ok(())
    }

    /// Gives the screen to the person who is to move, waiting first if that would show their secrets.
    fn hand_over(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        let (mover, is_over) = (sitting.public().person_to_move(), sitting.public().to_move().is_none());
        if !sitting.is_shared() || mover == sitting.seated() || (mover.is_none() && !is_over) {
            return Ok(());
        }
        if sitting.seated().is_some() && sitting.public().has_private_secrets() {
            self.erase = Erase::Scrollback;
        }
        sitting.seat(None);
        self.keyboard.forget();
        self.completions.set(Default::default());
        if let Some(seat) = mover {
            let own = sitting.room.update_for(Viewer::Seat(seat));
            if own.holds_secrets(screen::first_told(&own), self.glimpsed[seat.index()]) {
                let name = scene::seat(own.spec(), seat);
                self.pause(
                    sitting,
                    None,
                    format!("Pass the keyboard to {name}. Press Enter when only {name} is looking."),
                )?;
            }
        }
        sitting.seat(mover);
        self.show_glimpses(sitting)
    }

    /// Draws a screen, and waits for an Enter that is pressed in answer to it.
    fn pause(&mut self, sitting: &mut Sitting, fresh: Option<usize>, status: String) -> Result<(), Halt> {
        let screen = screen::compose(sitting, self.keyboard.rows(), fresh, vec![status]);
        // What one person typed ahead must not be played in another's hand.
        let keeps_lines = !(sitting.is_shared() && sitting.public().has_private_secrets());
        while let Some(input) = self.keyboard.read_early()? {
            self.ahead.extend(typed_at_pause(input)?.filter(|line| keeps_lines && !line.is_empty()));
        }
        self.draw(&screen)?;
        while typed_at_pause(self.keyboard.read_answer()?)?.is_none_or(|line| !line.is_empty()) {
            self.keyboard.warn("Enter alone goes on; Ctrl-D leaves.");
        }
        Ok(())
    }
}

/// The line, unless it is the wish to leave.
fn typed_at_pause(input: Input) -> Result<Option<String>, Halt> {
    match input {
        Input::Line(line) if line.trim_start_matches(':').eq_ignore_ascii_case("quit") => Err(Halt::Quit),
        Input::End => Err(Halt::Quit),
        Input::Line(line) => Ok(Some(line)),
        Input::Interrupted | Input::Changed => Ok(None),
    }
}

impl Front for Terminal {
    fn is_attended(&self) -> bool {
        true
    }

    fn chaining(&self) -> Chaining {
        Chaining::Guarded
    }

    fn client(&self, sitting: &Sitting, request: &Request) -> Client {
        let (client, public) = (sitting.client(), sitting.public());
        match request {
            _ if !sitting.is_shared() => client,
            Request::Line(..) if public.has_private_secrets() => {
                Client { seats: public.person_to_move().map_or(Seats::NONE, Seats::only), ..client }
            }
            // It may give the move, and so the answer, to another person.
            Request::Reload => Client { viewer: Viewer::Public, ..client },
            _ => client,
        }
    }

    fn begin(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        sitting.messages.notices.extend(self.greeting.take());
        Ok(())
    }

    fn follow(&mut self, sitting: &mut Sitting, change: &Answer) -> Result<(), Halt> {
        let (length, slots) = (sitting.public().ply_count(), sitting.public().spec().seats.len() + 1);
        if matches!(change, Answer::Replaced)
            || self.glimpsed.len() != slots
            || (matches!(change, Answer::Reloaded) && length == 1)
        {
            self.glimpsed = vec![if length == 1 { 0 } else { length }; slots];
        }
        self.glimpsed.iter_mut().for_each(|seen| *seen = length.min(*seen));
        sitting.save();
        Ok(())
    }

    fn show_bots_turn(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        self.show_glimpses(sitting)?;
        // What is waiting to be read stays for the screen at which people get to read it.
        let waiting = std::mem::take(&mut sitting.messages);
        Ok(self.draw_position(sitting).map(|()| sitting.messages = waiting)?)
    }

    fn show(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        self.show_glimpses(sitting)?;
        self.hand_over(sitting)?;
        Ok(self.draw_position(sitting)?)
    }

    fn read(&mut self, sitting: &mut Sitting, watch: Option<&mut Watch>) -> Result<Input, Halt> {
        let update = sitting.update();
        let legal = update.legal().filter(|_| !update.is_bots_turn());
        self.completions.set(help::phrases(update.spec(), legal.unwrap_or_default()));
        if let Some(line) = self.ahead.pop_front() {
            self.keyboard.write(&printable(&format!("{}{line}\n", sitting.prompt())))?;
            return Ok(Input::Line(line));
        }
        let Some(watch) = watch else { return Ok(self.keyboard.read(&sitting.prompt())?) };
        loop {
            // A reload may give another seat the move while the prompt stands, so it names none.
            if let Some(input) = self.keyboard.read_within("> ", WATCH_INTERVAL)? {
                return Ok(input);
            }
            if std::mem::replace(&mut self.is_settling, watch.has_changed()) && !self.is_settling {
                return Ok(Input::Changed);
            }
        }
    }

    fn remember(&mut self, line: &str, is_open: bool) {
        self.keyboard.remember(line, is_open);
    }

    fn say(&mut self, lines: &[String]) -> Result<(), Halt> {
        Ok(self.keyboard.write(&text::join(lines))?)
    }

    fn warn(&mut self, text: &str) {
        self.keyboard.warn(text);
    }

    fn refuse(&mut self, _line: &str, error: Error) -> Result<(), Halt> {
        self.keyboard.warn(&messages::styled(&error));
        Ok(())
    }

    fn confirm(&mut self, question: &str) -> Result<Option<bool>, Halt> {
        self.keyboard.write(&format!("{} [y/N]\n", printable(question)))?;
        let is_yes = |line: &str| ["y", "yes"].contains(&line.to_lowercase().as_str());
        Ok(Some(matches!(self.keyboard.read("")?, Input::Line(line) if is_yes(&line))))
    }

    /// The command that goes on from the saved game, or shows it.
    fn end(&mut self, sitting: &Sitting) -> Result<(), Halt> {
        let public = sitting.public();
        let Some(file) = public.file().map(Path::to_string_lossy) else { return Ok(()) };
        let file = quoted(&file);
        let record = if public.is_file_named() { format!(" --record {file}") } else { String::new() };
        let bots: String = self.bots.iter().map(|bot| format!(" --bot {bot}")).collect();
        let farewell = match public.to_move() {
            Some(_) => format!("The game is saved. To go on:\n  rulebox play --resume {file}{record}{bots}\n"),
            None => format!("The game is saved. To see it again:\n  rulebox replay --step {file}\n"),
        };
        Ok(self.keyboard.write(&printable(&farewell))?)
    }
}

/// A word as the user's shell takes it.
fn quoted(word: &str) -> Cow<'_, str> {
    match cfg!(windows) {
        true => format!("\"{word}\"").into(),
        false => shlex::try_quote(word).unwrap_or(word.into()),
    }
}
