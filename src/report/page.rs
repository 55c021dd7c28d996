//! What the pages share: their frame, and the shapes of a board. `maud` escapes all text that goes in.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::lab::{Board, Place};

/// A page loads nothing from anywhere.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(title: &str, subtitle: &str, body: &Markup) -> String {
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { h1 { (title) } p.quiet { (subtitle) } }
                (body)
            }
        }
    };
    markup.into_string() + "\n"
}

/// The side of a square, or the width of a hexagon.
const CELL: usize = 48;
/// Small boards are drawn larger, and large ones smaller, to about this many pixels.
const WIDTH: usize = 420;

fn row_height(board: &Board) -> usize {
    if board.hex { 42 } else { CELL }
}

/// Moves the origin to the middle of a cell.
pub fn centre(board: &Board, place: &Place) -> String {
    let (x, y) = (usize::from(place.x) * CELL / 2, usize::from(place.y) * row_height(board));
    format!("translate({x} {y})")
}

/// The outline of a cell around the origin.
pub fn outline(board: &Board) -> &'static str {
    if board.hex { "M0-28 24-14V14L0 28-24 14V-14Z" } else { "M-24-24H24V24H-24Z" }
}

/// A picture just large enough for a board's cells.
pub fn board_picture(board: &Board, label: &str, content: &Markup) -> Markup {
    let span = |along: fn(&Place) -> u16, scale: usize| {
        let all = || board.places.iter().map(|place| usize::from(along(place)) * scale);
        let first = all().min().unwrap_or(0);
        (first as isize - 30, all().max().unwrap_or(0) - first + 60)
    };
    let ((left, width), (top, height)) = (span(|it| it.x, CELL / 2), span(|it| it.y, row_height(board)));
    let shown = WIDTH.clamp(width * 2 / 3, width * 4 / 3);
    html! { svg.board viewBox={ (left) " " (top) " " (width) " " (height) } width=(shown) role="img" aria-label=(label) { (content) } }
}
