//! Styled text put at rows and columns.

use std::collections::BTreeMap;

use crate::scene::text::{Block, pad, width};

/// Each piece of text by its row and first column, and whether it gives way to others.
#[derive(Default)]
pub struct Sheet(BTreeMap<(i32, i32), (String, bool)>);

impl Sheet {
    /// Centres text on a column.
    pub fn put(&mut self, (row, column): (i32, i32), text: String) {
        self.0.insert((row, column - (width(&text) as i32 - 1) / 2), (text, false));
    }

    /// One character of a line, which shows only where nothing else is.
    pub fn stroke(&mut self, at: (i32, i32), text: String) {
        self.0.entry(at).or_insert((text, true));
    }

    /// Without the rows that hold nothing.
    pub fn lines(&self) -> Block {
        let left = self.0.keys().map(|(_, column)| *column).min().unwrap_or(0);
        let mut lines = BTreeMap::<i32, String>::new();
        for (&(row, column), (text, gives_way)) in &self.0 {
            let (line, column) = (lines.entry(row).or_default(), (column - left) as usize);
            if !gives_way || width(line) <= column {
                *line = pad(line, column) + text.as_str();
            }
        }
        lines.into_values().collect()
    }
}
