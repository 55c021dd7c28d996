//! Small pieces of layout, and the standard streams.

use std::io::{self, Write};

use crate::scene::text::{self, BOLD, Block, PLAIN, TIE, WIDTH, paint};

/// A name, and what is said of it.
pub type Entry = (String, String);

pub fn table(heading: &str, rows: &[Entry]) -> Block {
    let columns = text::widest(rows.iter().map(|(name, _)| name)).min(WIDTH / 2) + 4;
    let row = |(name, help): &Entry| {
        let head = text::pad(&format!("  {}  ", paint(BOLD, name)), columns);
        text::hang(&head, wrap(&paint(PLAIN, help), WIDTH - columns))
    };
    let heading = (!rows.is_empty() && !heading.is_empty()).then(|| heading.to_owned());
    heading.into_iter().chain(rows.iter().flat_map(row)).collect()
}

/// What stands in backticks is to be typed, so it stays on one line if any line can hold it.
pub fn wrap(text: &str, columns: usize) -> Block {
    // Two backticks, and a comma or full stop.
    let fits = |part: &str| text::width(part) + 3 <= columns;
    let tied = |(at, part): (usize, &str)| if at % 2 == 1 && fits(part) { part.replace(' ', TIE) } else { part.into() };
    text::wrap(&text.split('`').enumerate().map(tied).collect::<Vec<String>>().join("`"), columns)
}

pub fn write_out(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Writes a line to standard error. There is nowhere to report it if that fails.
pub fn write_error(text: &str) {
    _ = writeln!(anstream::stderr(), "{text}");
}
