//! What comes in, and reading it from a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};

use crate::diagnostic::{Source, limits};

pub enum Input {
    Line(String),
    /// Ctrl-C.
    Interrupted,
    /// A watched file was saved.
    Changed,
    End,
}

/// Whether a person is typing.
pub fn is_terminal() -> bool {
    io::stdin().is_terminal()
}

pub struct PipedLines {
    reader: BufReader<io::Stdin>,
    queue: VecDeque<String>,
    /// That of the line read last.
    pub number: usize,
}

impl PipedLines {
    pub fn new() -> Self {
        Self { reader: BufReader::new(io::stdin()), queue: VecDeque::new(), number: 0 }
    }

    /// Whether another line can be read without waiting.
    pub fn has_more(&self) -> bool {
        !self.queue.is_empty() || self.reader.buffer().contains(&b'\n')
    }

    /// An over-long line is cut just past the limit, so that it is refused and costs no memory.
    pub fn read(&mut self) -> io::Result<Input> {
        if self.queue.is_empty() {
            let mut bytes = Vec::new();
            let start = self.reader.fill_buf()?;
            if self.number == 0 && (start.starts_with(b"\xff\xfe") || start.starts_with(b"\xfe\xff")) {
                // UTF-16 cannot be split at bytes. It comes from files, so nobody waits for an answer.
                self.reader.by_ref().take(limits::RECORD_BYTES as u64).read_to_end(&mut bytes)?;
            } else {
                self.reader.by_ref().take(limits::LINE_BYTES as u64 + 2).read_until(b'\n', &mut bytes)?;
                if bytes.len() > limits::LINE_BYTES && !bytes.ends_with(b"\n") {
                    self.reader.skip_until(b'\n')?;
                    bytes.fill(b'.');
                }
            }
            self.queue.extend(Source::decode("", &bytes).text.lines().map(str::to_owned));
        }
        self.number += 1;
        Ok(self.queue.pop_front().map_or(Input::End, Input::Line))
    }
}
