//! Walking back and forth through the screens of a replay.

use std::io;

use super::console::{Console, Erase, Input};
use crate::scene::text::{DIM, paint};

const KEYS: &str = "Enter goes on, `b` back, a number to that move, `end` to the end; `q` leaves.";

/// One position, and the number of the move that led to it.
pub struct Frame {
    pub number: usize,
    pub text: String,
}

/// Shows the frames under a title, until the user leaves or goes on past the last.
pub fn step(title: &str, frames: &[Frame]) -> io::Result<()> {
    let mut console = Console::open(true, Default::default(), None)?;
    let (mut at, last) = (0, frames.len().saturating_sub(1));
    while let Some(frame) = frames.get(at) {
        let place = format!("move {} of {}", frame.number, frames[last].number);
        console.draw(Erase::Screen, &format!("{title}: {place}\n{}\n{}\n", frame.text, paint(DIM, KEYS)))?;
        let Input::Line(line) = console.read("> ")? else { return Ok(()) };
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
