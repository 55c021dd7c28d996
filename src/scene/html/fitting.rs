//! Sizes of type at which a design fits on its face. Pages run no script for that, so the lines are counted here,
//! by the widths of Helvetica, which Arial and Liberation Sans share. The lengths are those of `faces.css`.

use unicode_width::UnicodeWidthChar;

use crate::spec::{Design, Figure, Size, Stretch};

/// Of the characters from the space to `~`, in hundredths of the size of type.
const WIDTHS: [u8; 95] = [
    28, 28, 36, 56, 56, 89, 67, 20, 34, 34, 39, 59, 28, 34, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56, 56, 56, 28, 28, 59,
    59, 59, 56, 102, 67, 67, 73, 73, 67, 62, 78, 73, 28, 50, 67, 56, 84, 73, 78, 67, 78, 73, 67, 62, 73, 67, 95, 67,
    67, 62, 28, 28, 28, 47, 56, 34, 56, 56, 50, 56, 56, 28, 56, 56, 23, 23, 50, 23, 84, 56, 56, 56, 56, 34, 50, 28, 56,
    50, 73, 50, 50, 50, 34, 26, 34, 59,
];
const BOLD: f64 = 1.12;
/// Stands for an icon.
const ICON: char = '\u{fffc}';

/// The sizes of the label, and the most lines that it may take at each.
pub const LABELS: [(f64, usize); 4] = [(4.8, 1), (4.0, 1), (3.5, 2), (2.8, usize::MAX)];
/// The sizes of the text, and the share of the face that each must leave for a picture.
pub const TEXTS: [(f64, f64); 9] = [
    (4.2, 0.44),
    (3.7, 0.36),
    (3.3, 0.32),
    (3.0, 0.26),
    (2.7, 0.2),
    (2.45, 0.16),
    (2.2, 0.12),
    (2.0, 0.08),
    (1.8, 0.0),
];
/// About five points.
const LEAST_MILLIMETRES: f64 = 1.75;

/// Places in [`LABELS`] and [`TEXTS`].
pub struct Fit {
    pub label: usize,
    pub text: usize,
    /// All of it can be seen.
    pub is_whole: bool,
}

/// A face's width and height in its own units, which are millimetres on a poker card. A smaller face has fewer of
/// them, so that it can still be read.
pub fn extent(size: Size) -> (f64, f64) {
    let (width, height) = size.millimetres();
    let unit = (width * height / (63.0 * 88.0)).sqrt().max((width.min(height) / 42.0).min(0.75));
    (width / unit, height / unit)
}

impl Fit {
    pub fn of(design: &Design) -> Self {
        let (width, height) = extent(design.size);
        let (unit, inner) = (design.size.millimetres().0 / width, width - 5.0);
        let (corner, least) = if design.cost.is_some() { (9.5, 8.0) } else { (0.0, 0.0) };
        let label_lines = |size: f64| lines(&design.label, (inner - 3.0 - corner) / size / BOLD);
        let label = LABELS.iter().position(|&(size, most)| label_lines(size) <= most).unwrap_or(0);
        let head = 2.0 + (1.15 * LABELS[label].0 * label_lines(LABELS[label].0) as f64).max(least);
        let type_line = match spelt(&design.type_line) {
            words if words.is_empty() => 0.0,
            words => 1.6 + 1.25 * 2.9 * lines(&words, (inner - 4.0) / 2.9 / BOLD) as f64,
        };
        let room = height - 6.5 - head - type_line - figures(&design.values, inner);

        let paragraphs: Vec<(String, f64)> = (design.text.iter())
            .map(|it| (format!("{} {}", it.heading, spelt(&it.words)), if it.heading.is_empty() { 1.02 } else { 1.06 }))
            .collect();
        let text_height = |size: f64| {
            let lines: usize = paragraphs.iter().map(|(words, bulk)| lines(words, (inner - 4.0) / size / bulk)).sum();
            if lines == 0 { 0.0 } else { 3.0 + size * (1.25 * lines as f64 + 0.4 * (paragraphs.len() - 1) as f64) }
        };
        let share = if design.picture.is_some() { 1.0 } else { 0.6 };
        let sizes = TEXTS.iter().take_while(|(size, _)| size * unit >= LEAST_MILLIMETRES).count().max(1);
        let fits = |&(size, picture): &(f64, f64)| text_height(size) + share * picture * height <= room;
        let text = TEXTS[..sizes].iter().position(fits).unwrap_or(sizes - 1);
        Self { label, text, is_whole: text_height(TEXTS[text].0) <= room }
    }
}

/// The height of the rows of values.
fn figures(values: &[Figure], inner: f64) -> f64 {
    let (mut height, mut free) = (0.0, 0.0);
    for figure in values {
        let [value, caption] = [5.0 * BOLD * width(&figure.value), 2.3 * width(&spelt(&figure.caption))];
        let wide = if figure.has_icon { value + 1.0 + caption * 5.0 / 2.3 } else { value.max(caption) };
        let wide = (wide + 2.0).min(inner);
        if wide > free {
            (height, free) = (height + 10.0, inner);
        }
        height += 5.5 * (value / inner).floor() + 2.6 * (caption / inner).floor();
        free -= wide;
    }
    height
}

fn spelt(phrase: &[Stretch]) -> String {
    let words = |stretch: &Stretch| if let Stretch::Words(words) = stretch { words.clone() } else { ICON.into() };
    phrase.iter().map(words).collect()
}

/// In sizes of type.
pub fn width(text: &str) -> f64 {
    let one = |letter: char| match (letter, letter.width().unwrap_or(0)) {
        (' '..='~', _) => f64::from(WIDTHS[letter as usize - 32]) / 100.0,
        (_, 0) => 0.0,
        (_, 2) if letter.is_alphabetic() => 1.0,
        (ICON, _) | (_, 2) => 1.3,
        _ if letter.is_lowercase() => 0.6,
        _ => 0.9,
    };
    text.chars().map(one).sum()
}

/// How many lines a text takes where each has room for so many sizes of type.
fn lines(text: &str, room: f64) -> usize {
    let (space, room) = (width(" "), room.max(1.0));
    let wrapped = |line: &str| {
        let (mut lines, mut used) = (1, -space);
        for word in line.split_whitespace().map(width) {
            if used > 0.0 && used + space + word > room {
                (lines, used) = (lines + 1, -space);
            }
            used += space + word;
            // A word that is longer than a line is broken, which leaves part of a letter's room at each end.
            while used > room {
                (lines, used) = (lines + 1, used - room + 0.5);
            }
        }
        lines
    };
    text.trim().lines().map(wrapped).sum()
}
