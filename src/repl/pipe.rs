//! Lines from a file or a program, answered in text or in JSON. There are no pauses.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::front::{Front, Halt};
use super::input::{Input, PipedLines};
use super::layout::{write_error, write_out};
use super::sitting::Sitting;
use super::{messages, screen};
use crate::diagnostic::{Cause, Error, Source, limits};
use crate::room::{Answer, Chaining, Client, Request, Watch};
use crate::scene;
use crate::scene::text::{self, Block, PLAIN, paint};
use crate::state::Viewer;

/// Lines that come faster than people type are saved this often, since each save waits for the disk.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Reads lines, and has the game saved whenever it waits for one.
struct Feed {
    lines: PipedLines,
    /// A line that waits for a reload.
    held: Option<Input>,
    unsaved_since: Option<Instant>,
}

impl Feed {
    fn new() -> Self {
        Self { lines: PipedLines::new(), held: None, unsaved_since: None }
    }

    fn save(&mut self, sitting: &mut Sitting) {
        self.unsaved_since = None;
        sitting.save();
    }

    fn follow(&mut self, sitting: &mut Sitting) {
        let is_hurried = self.lines.has_more() || sitting.public().is_bots_turn();
        if !is_hurried || self.unsaved_since.get_or_insert_with(Instant::now).elapsed() > SAVE_INTERVAL {
            self.save(sitting);
        }
    }

    fn read(&mut self, sitting: &mut Sitting, watch: Option<&mut Watch>) -> Result<Input, Halt> {
        if let Some(input) = self.held.take() {
            return Ok(input);
        }
        if !self.lines.has_more() {
            self.save(sitting);
            sitting.messages.warnings.drain(..).for_each(|warning| write_error(&warning));
        }
        let input = self.lines.read()?;
        if matches!(input, Input::Line(_)) && watch.is_some_and(Watch::has_changed) {
            self.held = Some(input);
            return Ok(Input::Changed);
        }
        Ok(input)
    }
}

/// Each line is echoed and followed by the position. The first that is refused ends the run.
pub struct TextPipe {
    feed: Feed,
    /// How many plies have been told.
    told: usize,
}

impl TextPipe {
    pub fn new() -> Self {
        Self { feed: Feed::new(), told: 0 }
    }
}

impl Front for TextPipe {
    fn chaining(&self) -> Chaining {
        Chaining::Whole
    }

    fn client(&self, sitting: &Sitting, request: &Request) -> Client {
        let client = sitting.client();
        // A pipe that plays every seat is shown every hand in turn anyway.
        let plays_all = client.seats == sitting.public().spec().everyone() && !sitting.is_fixed();
        match request {
            Request::Evaluate(_) | Request::Reload if plays_all => Client { viewer: Viewer::Referee, ..client },
            _ => client,
        }
    }

    fn begin(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        Ok(write_out(&format!("{}\n", scene::title(sitting.public().spec())))?)
    }

    fn follow(&mut self, sitting: &mut Sitting, change: &Answer) -> Result<(), Halt> {
        let (length, mover) = (sitting.public().ply_count(), sitting.public().person_to_move());
        let is_replayed = matches!(change, Answer::Replaced | Answer::Reloaded);
        self.told = if is_replayed { length - 1 } else { self.told.min(length) };
        if mover.is_some() {
            sitting.seat(mover);
        }
        self.feed.follow(sitting);
        Ok(())
    }

    fn show_bots_turn(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        if !sitting.public().people().is_empty() {
            return Ok(());
        }
        let waiting = std::mem::take(&mut sitting.messages);
        self.show(sitting).map(|()| sitting.messages = waiting)
    }

    fn show(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        let status = if sitting.public().is_bots_turn() { Block::new() } else { screen::status(sitting) };
        let mut head: Block = sitting.messages.notices.drain(..).map(|notice| paint(PLAIN, &notice)).collect();
        let update = sitting.update();
        let first = std::mem::replace(&mut self.told, update.ply_count());
        head.extend(update.story(first.max(update.first_eventful()), first).concat());
        let view = if first < self.told { update.view() } else { update.settled_view() };
        Ok(write_out(
            &[text::join(&head), scene::terminal::position(&update.scene(&view)), text::join(&status)].concat(),
        )?)
    }

    fn read(&mut self, sitting: &mut Sitting, watch: Option<&mut Watch>) -> Result<Input, Halt> {
        let input = self.feed.read(sitting, watch)?;
        if let Input::Line(line) = &input
            && line.trim().len() <= limits::LINE_BYTES
        {
            let echo = paint(PLAIN, &format!("{}{}", sitting.prompt(), line.trim()));
            write_out(&format!("\n{}", if sitting.is_fixed() { String::new() } else { text::join(&[echo]) }))?;
        }
        Ok(input)
    }

    fn say(&mut self, lines: &[String]) -> Result<(), Halt> {
        Ok(write_out(&text::join(lines))?)
    }

    fn warn(&mut self, text: &str) {
        write_error(text);
    }

    fn refuse(&mut self, line: &str, error: Error) -> Result<(), Halt> {
        let (above, shown) = (self.feed.lines.number - 1, if line.len() <= limits::LINE_BYTES { line } else { "…" });
        let source = Source::new("(standard input)", &format!("{}{shown}", "\n".repeat(above)));
        Err(Halt::Refused(error.or_at(&source.place(above..source.text.len()))))
    }
}

/// One object for each position, answer and refusal.
pub struct JsonPipe(Feed);

impl JsonPipe {
    pub fn new() -> Self {
        Self(Feed::new())
    }
}

fn write_object(object: &Value) -> Result<(), Halt> {
    Ok(write_out(&format!("{object}\n"))?)
}

impl Front for JsonPipe {
    fn chaining(&self) -> Chaining {
        Chaining::Traced
    }

    fn follow(&mut self, sitting: &mut Sitting, change: &Answer) -> Result<(), Halt> {
        self.0.follow(sitting);
        if let Answer::Played { passed, .. } = change {
            passed.iter().try_for_each(write_object)?;
        }
        write_object(&sitting.update().json())
    }

    fn show(&mut self, sitting: &mut Sitting) -> Result<(), Halt> {
        let messages = &mut sitting.messages;
        messages.warnings.extend(messages.notices.drain(..).map(|notice| paint(PLAIN, &notice)));
        Ok(())
    }

    fn read(&mut self, sitting: &mut Sitting, watch: Option<&mut Watch>) -> Result<Input, Halt> {
        self.0.read(sitting, watch)
    }

    fn say(&mut self, lines: &[String]) -> Result<(), Halt> {
        write_object(&json!({ "text": text::unstyled(text::join(lines).trim_end()) }))
    }

    fn warn(&mut self, text: &str) {
        write_error(text);
    }

    fn refuse(&mut self, _line: &str, error: Error) -> Result<(), Halt> {
        let cause = error.faults.first().map_or(Cause::Invalid, |fault| fault.cause);
        write_object(&json!({ "error": messages::brief(&error), "code": cause.code() }))?;
        if !messages::is_brief(&error) {
            write_error(&error.styled());
        }
        Ok(())
    }
}
