//! Comments in braces and variations in parentheses. They nest and span lines, which a grammar of one line with no
//! recursion cannot follow, so they are taken out before it reads the rest.

use std::ops::Range;

use smallvec::SmallVec;

/// The brackets that are open.
#[derive(Clone, Copy, Debug, Default)]
pub struct Brackets {
    braces: usize,
    parentheses: usize,
    /// The byte of the text at which the outermost of each opened.
    first_brace: usize,
    first_parenthesis: usize,
}

/// What a `#` or a `;` outside brackets is.
pub enum Sign {
    /// It starts a comment, which belongs to the record.
    Comment,
    /// It starts one that is skipped.
    Remark,
    /// It ends a move, and is no part of the words.
    Mark,
    Text,
}

impl Brackets {
    pub const fn are_open(&self) -> bool {
        self.braces + self.parentheses > 0
    }

    /// Where the bracket stands that keeps the others from closing, and what it starts.
    pub const fn unclosed(&self) -> Option<(usize, &'static str, char)> {
        match (self.braces, self.parentheses) {
            (0, 0) => None,
            (0, _) => Some((self.first_parenthesis, "variation", ')')),
            _ => Some((self.first_brace, "comment", '}')),
        }
    }

    /// The stretches of a line that lie outside brackets. The line starts at byte `start` of its text, and `sign`
    /// judges the byte of the line that it is given. A bracket that closes nothing is text, as in `1) drop 4`.
    pub fn outside(&mut self, line: &str, start: usize, sign: impl Fn(usize) -> Sign) -> SmallVec<[Range<usize>; 2]> {
        let (mut stretches, mut from) = (SmallVec::new(), 0);
        for (at, byte) in line.bytes().enumerate() {
            let was_open = self.are_open();
            match byte {
                b'{' => {
                    self.first_brace = if self.braces == 0 { start + at } else { self.first_brace };
                    self.braces += 1;
                }
                b'}' if self.braces > 0 => self.braces -= 1,
                b'(' if self.braces == 0 => {
                    self.first_parenthesis = if was_open { self.first_parenthesis } else { start + at };
                    self.parentheses += 1;
                }
                b')' if self.braces == 0 && was_open => self.parentheses -= 1,
                b'#' | b';' if !was_open => match sign(at) {
                    Sign::Comment => break,
                    Sign::Remark => {
                        stretches.push(from..at);
                        return stretches;
                    }
                    Sign::Mark => stretches.push(std::mem::replace(&mut from, at + 1)..at),
                    Sign::Text => {}
                },
                _ => continue,
            }
            match (was_open, self.are_open()) {
                (false, true) => stretches.push(from..at),
                (true, false) => from = at + 1,
                _ => {}
            }
        }
        stretches.extend((!self.are_open()).then_some(from..line.len()));
        stretches
    }
}

/// Whether the `#` at a byte of a line stands as the sign of mate does: against a word, with none after it.
pub fn may_be_mark(line: &str, at: usize) -> bool {
    line[..at].ends_with(char::is_alphanumeric) && !line[at + 1..].starts_with(char::is_alphanumeric)
}
