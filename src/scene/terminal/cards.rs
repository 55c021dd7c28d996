//! Cards that have values or text, one to a line, with their figures in columns.

use indexmap::IndexSet;

use super::styled;
use crate::scene::face::{Face, Status};
use crate::scene::markup::{Text, text};
use crate::scene::text::{Block, DIM, PLAIN, hang, pad, pad_left, paint, widest, width, wrap};

/// A card's text is left out if fewer columns than these remain for it.
const NARROWEST: usize = 12;

/// How much is told of each card.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fullness {
    /// No table: names and figures run on.
    Names,
    /// A table for pieces on cells, and names for piles.
    Cells,
    /// A line for each card, with as much of its text as fits.
    Lines,
    Whole,
}

pub enum Row<'a> {
    /// It also holds the labels of the figures below it.
    Title(Text),
    /// The cell's name, if there is one, and the card's.
    Card(Text, &'a Face),
    Other(Text),
}

impl Row<'_> {
    fn head(&self) -> &Text {
        let (Self::Title(head) | Self::Card(head, _) | Self::Other(head)) = self;
        head
    }

    fn statuses(&self) -> impl Iterator<Item = &Status> {
        let face = if let Self::Card(_, face) = self { Some(face) } else { None };
        face.into_iter().flat_map(|face| face.showing.iter().chain(&face.state))
    }
}

pub fn table(rows: &[Row], columns: usize, fullness: Fullness) -> Block {
    let figures = rows.iter().flat_map(Row::statuses).filter(|it| it.value.is_some());
    let mut lines: Block = rows.iter().map(|row| styled(row.head())).collect();
    for label in figures.map(|it| &it.label).collect::<IndexSet<_>>() {
        let value = |row: &Row| row.statuses().find(|it| it.label == *label)?.value.clone();
        let below = |at: usize| rows[at + 1..].iter().take_while(|row| !matches!(row, Row::Title(_)));
        let cell = |(at, row): (usize, &Row)| match row {
            Row::Title(_) if below(at).any(|row| value(row).is_some()) => paint(DIM, label),
            _ => paint(PLAIN, &value(row).unwrap_or_default()),
        };
        let cells: Block = rows.iter().enumerate().map(cell).collect();
        let fit = if rows.iter().filter_map(value).all(|it| it.parse::<i64>().is_ok()) { pad_left } else { pad };
        let (left, wide) = (widest(&lines) + 1, widest(&cells));
        lines.iter_mut().zip(&cells).for_each(|(line, cell)| *line = [pad(line, left), fit(cell, wide)].concat());
    }
    let left = widest(&lines) + 2;
    lines.iter().zip(rows).flat_map(|(line, row)| with_notes(&pad(line, left), row, columns, fullness)).collect()
}

/// After a card's figures come its flags, what is attached to it, and its text.
fn with_notes(line: &str, row: &Row, columns: usize, fullness: Fullness) -> Block {
    let Row::Card(_, face) = row else { return vec![line.trim_end().into()] };
    let flags = row.statuses().filter(|it| it.value.is_none()).map(|it| Text::strong(&it.label));
    let notes = Text::join(flags.chain(face.attached.iter().map(|it| text!["+", it.named()])), " ");
    let notes = if notes.is_empty() { String::new() } else { styled(&text!["[", notes, "]"]) };
    let (left, caption) = (width(line), face.front.as_ref().map_or("", |it| it.caption.as_str()));
    let room = columns.saturating_sub(left);
    let words = caption.split_whitespace().filter(|_| room >= NARROWEST).map(|word| paint(DIM, word));
    let told = [notes.clone(), words.collect::<Block>().join(" ")].join(" ");
    let mut wrapped = wrap(&told, room.max(NARROWEST));
    if fullness < Fullness::Whole && wrapped.len() > 1 {
        // The notes are never cut, since nothing else tells them.
        let needed = wrap(&notes, room.max(NARROWEST + 1) - 1).len().max(1);
        wrapped = wrap(&told, room.max(NARROWEST + 1) - 1);
        if wrapped.len() > needed {
            wrapped.truncate(needed);
            wrapped[needed - 1] += "…";
        }
    }
    hang(line, wrapped).iter().map(|line| line.trim_end().into()).collect()
}
