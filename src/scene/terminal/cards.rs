//! Cards that have values or text, one to a line, with their figures in columns.

use indexmap::IndexSet;

use super::styled;
use crate::scene::face::{Face, Status};
use crate::scene::markup::{Text, text};
use crate::scene::text::{Block, DIM, PLAIN, pad, pad_left, paint, widest, width, wrap};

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

pub struct Row<'a> {
    /// The cell's name, if there is one, and the card's.
    pub head: Text,
    pub face: Option<&'a Face>,
}

/// The first line holds the title, and the labels of the figures.
pub fn table(title: &Text, rows: &[Row], columns: usize, fullness: Fullness) -> Block {
    let labels: IndexSet<&str> = figures(rows).map(|it| it.label.as_str()).collect();
    let mut lines: Block = std::iter::once(title).chain(rows.iter().map(|row| &row.head)).map(styled).collect();
    for label in labels {
        let value = |row| figures(std::slice::from_ref(row)).find(|it| it.label == label)?.value.as_deref();
        let values = rows.iter().map(|row| value(row).unwrap_or_default());
        let is_numbers = values.clone().all(|it| it.is_empty() || it.parse::<i64>().is_ok());
        let cells: Block = std::iter::once(paint(DIM, label)).chain(values.map(|it| paint(PLAIN, it))).collect();
        let (left, wide) = (widest(&lines) + 1, widest(&cells));
        for (line, cell) in lines.iter_mut().zip(&cells) {
            *line = [pad(line, left), if is_numbers { pad_left(cell, wide) } else { pad(cell, wide) }].concat();
        }
    }
    let (left, mut lines) = (widest(&lines) + 2, lines.into_iter());
    let heading = lines.next();
    let rest = lines.zip(rows).flat_map(|(line, row)| with_notes(pad(&line, left), row.face, columns, fullness));
    heading.into_iter().chain(rest).collect()
}

fn figures<'a>(rows: &'a [Row]) -> impl Iterator<Item = &'a Status> {
    let all = rows.iter().flat_map(|row| row.face).flat_map(|face| face.showing.iter().chain(&face.state));
    all.filter(|it| it.value.is_some())
}

/// After a card's figures come its flags, what is attached to it, and its text.
fn with_notes(line: String, face: Option<&Face>, columns: usize, fullness: Fullness) -> Block {
    let Some(face) = face else { return vec![line.trim_end().into()] };
    let flags = face.showing.iter().chain(&face.state).filter(|it| it.value.is_none());
    let notes = flags.map(|it| Text::strong(&it.label)).chain(face.attached.iter().map(|it| text!["+", it.named()]));
    let notes: Block = notes.map(|it| styled(&it)).collect();
    let (left, caption) = (width(&line), face.front.as_ref().map_or("", |it| it.caption.as_str()));
    let room = columns.saturating_sub(left);
    let words = caption.split_whitespace().filter(|_| room >= NARROWEST).map(|word| paint(DIM, word));
    let told = [notes.join(" "), words.collect::<Block>().join(" ")].join(" ");
    let mut wrapped = wrap(&told, room.max(NARROWEST));
    if fullness < Fullness::Whole && wrapped.len() > 1 {
        // The notes are never cut, since nothing else tells them.
        let needed = wrap(&notes.join(" "), room.max(NARROWEST + 1) - 1).len().max(1);
        wrapped = wrap(&told, room.max(NARROWEST + 1) - 1);
        if wrapped.len() > needed {
            wrapped.truncate(needed);
            wrapped[needed - 1] += "…";
        }
    }
    crate::scene::text::hang(&line, wrapped).iter().map(|line| line.trim_end().into()).collect()
}
