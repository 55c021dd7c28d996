//! Playing in a room line by line: at a keyboard, through pipes, or as JSON.

mod commands;
mod complete;
mod dialogue;
mod front;
mod help;
mod input;
mod keyboard;
mod layout;
mod markdown;
mod messages;
mod notes;
mod pipe;
mod screen;
mod sitting;
mod step;
mod terminal;

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

pub use front::Halt;
pub use input::is_terminal;
pub use notes::keep_notes;
pub use step::{Frame, step};

use crate::room::{self, Room, Start};
use dialogue::Dialogue;
use front::Front;
use sitting::Sitting;

pub struct Options {
    /// Everything is shown as this seat sees it.
    pub seat: Option<String>,
    pub record: Option<PathBuf>,
    /// Every secret is shown.
    pub open: bool,
    pub json: bool,
    pub watch: bool,
    /// Files are replaced without asking.
    pub overwrite: bool,
}

/// Plays until the input ends. Whatever happens, the game is saved first. Setting `stop` stops a bot's thinking.
pub fn play(start: Start, room: room::Options, options: Options, stop: &AtomicBool) -> Result<(), Halt> {
    let front: Box<dyn Front> = match (options.json, is_terminal()) {
        (true, _) => Box::new(pipe::JsonPipe::new()),
        (false, false) => Box::new(pipe::TextPipe::new()),
        (false, true) => Box::new(terminal::Terminal::open(&start, &room, options.watch)?),
    };
    let (room, notices) = Room::open(start, room)?;
    let mut sitting = Sitting::new(room, options.seat, options.open || options.json);
    sitting.note(notices);
    Dialogue::new(sitting, front, stop, options.overwrite, options.watch)?.run(options.record)
}
