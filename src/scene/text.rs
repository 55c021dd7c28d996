//! Styled lines, and putting them side by side. All text from a ruleset enters through [`paint`].

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::markup::Colour;
use crate::diagnostic::printable;

/// The columns that every screen fits.
pub const WIDTH: usize = 79;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// A space at which no line is broken. [`join`] makes it a plain one.
pub const TIE: &str = "\u{a0}";

/// Lines that are placed as one.
pub type Block = Vec<String>;

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text).replace('\n', " "))
}

/// The style of one of the format's colour names.
pub fn colour(name: &str) -> Option<Style> {
    Colour::named(name).map(tint)
}

pub(super) fn tint(colour: Colour) -> Style {
    let ansi = match colour {
        Colour::Red => AnsiColor::Red,
        Colour::Green => AnsiColor::Green,
        Colour::Yellow => AnsiColor::Yellow,
        Colour::Blue => AnsiColor::BrightBlue,
        Colour::Magenta => AnsiColor::Magenta,
        Colour::Cyan => AnsiColor::Cyan,
        Colour::Grey => AnsiColor::BrightBlack,
        // The terminal's own colour can be read on a light background too.
        Colour::White => return PLAIN,
    };
    ansi.on_default()
}

pub fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// The columns that styled text takes.
pub fn width(text: &str) -> usize {
    anstream::adapter::strip_str(text).map(UnicodeWidthStr::width).sum()
}

pub fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| width(text)).max().unwrap_or(0)
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

pub fn pad_left(text: &str, columns: usize) -> String {
    format!("{}{text}", " ".repeat(columns.saturating_sub(width(text))))
}

pub fn centre(text: &str, columns: usize) -> String {
    pad(&pad_left(text, (columns + width(text)).div_ceil(2)), columns)
}

/// Fills lines with items. One that is too long for a line is broken at its spaces.
pub fn flow(items: impl IntoIterator<Item = String>, gap: &str, columns: usize) -> Block {
    let mut lines = Block::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if width(line) + gap.len() + width(&item) <= columns => *line += &format!("{gap}{item}"),
            _ if width(&item) > columns && item.contains(' ') => {
                let wrapped = wrap(&item, columns.saturating_sub(2));
                lines.extend(wrapped.iter().enumerate().map(|(at, line)| format!("{}{line}", "  ".repeat(at.min(1)))));
            }
            _ => lines.push(item),
        }
    }
    lines
}

pub fn wrap(text: &str, columns: usize) -> Block {
    flow(text.split(' ').filter(|word| !word.is_empty()).map(str::to_owned), " ", columns)
}

/// Lines with `head` before the first, and the others indented as far.
pub fn hang(head: &str, lines: Block) -> Block {
    beside(&[head.to_owned()], &lines, 0)
}

pub fn beside(left: &[String], right: &[String], gap: usize) -> Block {
    let columns = widest(left) + gap;
    let line = |block: &[String], at: usize| block.get(at).cloned().unwrap_or_default();
    (0..left.len().max(right.len())).map(|at| [pad(&line(left, at), columns), line(right, at)].concat()).collect()
}

/// Puts blocks side by side for as long as they fit, and then below.
pub fn shelve(blocks: impl IntoIterator<Item = Block>, gap: usize) -> Block {
    let mut shelves: Vec<Block> = Vec::new();
    for block in blocks {
        match shelves.last_mut() {
            Some(shelf) if widest(&*shelf) + gap + widest(&block) <= WIDTH => *shelf = beside(shelf, &block, gap),
            _ => shelves.push(block),
        }
    }
    shelves.join(&String::new())
}

/// Each line with its line end, and without trailing spaces.
pub fn join(lines: &[String]) -> String {
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>().replace(TIE, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_counts_columns_and_not_styles() {
        assert_eq!(width(&paint(BOLD, "龍a")), 3);
    }

    #[test]
    fn painted_text_cannot_steer_the_terminal() {
        assert_eq!(paint(PLAIN, "a\x1b[2J\nb"), "a\u{fffd}[2J b");
    }

    #[test]
    fn items_stay_whole_unless_they_are_longer_than_a_line() {
        let items = ["a: 1", "b: 2", "c: 3 4 5 6 7 8"].map(String::from);
        assert_eq!(flow(items, "  ", 10), ["a: 1  b: 2", "c: 3 4 5", "  6 7 8"]);
    }
}
