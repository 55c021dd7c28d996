//! Walking back and forth through the screens of a replay.

use std::io;

use super::input::{self, Input, PipedLines};
use super::keyboard::{Erase, Keyboard};
use super::layout::write_out;
use crate::scene::text::{DIM, paint};

const KEYS: &str = "Enter goes on, `b` back, a number to that move, `end` to the end; `q` leaves.";

/// One position, and the number of the move that led to it.
pub struct Frame {
    pub number: usize,
    pub text: String,
}

/// Shows the frames under a title, until the user leaves or goes on past the last.
pub fn step(title: &str, frames: &[Frame]) -> io::Result<()> {
    let mut keyboard = input::is_terminal().then(|| Keyboard::open(Default::default(), None, false)).transpose()?;
    let mut pipe = PipedLines::new();
    let (mut at, last) = (0, frames.len().saturating_sub(1));
    while let Some(frame) = frames.get(at) {
        let place = format!("move {} of {}", frame.number, frames[last].number);
        let screen = format!("{title}: {place}\n{}\n{}\n", frame.text, paint(DIM, KEYS));
        let input = match &mut keyboard {
            Some(keyboard) => keyboard.draw(Erase::Screen, &screen).and_then(|()| keyboard.read("> "))?,
            None => write_out(&screen).and_then(|()| pipe.read())?,
        };
        let Input::Line(line) = input else { return Ok(()) };
        at = match line.trim().to_lowercase().as_str() {
            "" | "n" | "next" => at + 1,
            "b" | "back" | "p" => at.saturating_sub(1),
            "e" | "end" => last,
            "q" | "quit" => return Ok(()),
            other => {
                other.parse().map_or(at, |number: usize| frames.partition_point(|it| it.number < number).min(last))
            }
        };
    }
    Ok(())
}
