//! Long points that face each other, with their pieces stacked along them.

use maud::{Markup, html};

use super::boards::touched;
use super::canvas::{CELL, Canvas};
use super::{Painter, Purpose, backdrops, pieces};
use crate::scene::Thing;
use crate::scene::model::{Berth, Board, Point, Shape, Space};

/// The length of a point, in cells. A higher stack is pressed together, and bears its number.
const LENGTH: u16 = 5;
/// The most pieces that are drawn on one point.
const DRAWN: usize = 15;

/// Where a point's first piece lies, and which way the others follow: 1 is down.
fn base(space: &Space, rows: usize) -> (Point, i32) {
    let (top, hangs) = (space.at.y * (LENGTH + 1), usize::from(space.at.y) < rows.div_ceil(2));
    (Point { x: space.at.x, y: if hangs { top } else { top + LENGTH - 1 } }, if hangs { 1 } else { -1 })
}

pub fn canvas(board: &Board) -> Canvas {
    let ends = board
        .spaces
        .iter()
        .flat_map(|space| [0, LENGTH - 1].map(|y| Point { x: space.at.x, y: space.at.y * (LENGTH + 1) + y }));
    Canvas::new(Shape::Square, ends, 24)
}

pub fn backdrop(canvas: &Canvas, board: &Board, rows: usize) -> Markup {
    let (half, length) = (CELL / 2, CELL * i32::from(LENGTH));
    html! {
        (canvas.frame())
        @for space in &board.spaces {
            @let (point, way) = base(space, rows);
            g transform=(canvas.translation(point)) {
                @if space.berth == Berth::Cell {
                    path.felt d={ "M" (-half) " " (-way * half) "h" (CELL) "v" (way * (length + half)) "h" (-CELL) "Z" } {}
                    path.spike.dark[(space.at.x / 2 + space.at.y) % 2 == 1].(backdrops::hue(board, space)).region[space.region.is_some()]
                        d={ "M" (1 - half) " " (-way * half) "h" (CELL - 2) "l" (1 - half) " " (way * (length - 10)) "Z" } {}
                }
                text.heading y=(-way * (half + 12)) { (space.name) }
            }
        }
    }
}

impl Painter {
    pub(super) fn triangles(&mut self, canvas: &Canvas, board: &Board, rows: usize) -> Markup {
        let (half, length) = (CELL / 2, CELL * i32::from(LENGTH));
        html! {
            use href=(self.link(backdrop(canvas, board, rows))) {}
            @for space in &board.spaces {
                @let (point, way) = base(space, rows);
                @let (x, y) = canvas.centre(point);
                @let (levels, top) = stack(space, way);
                @let told = html! { title { (space.name) ": " (space.stack.words().to_string()) } };
                @if self.is_live() {
                    @for (down, name, picture) in levels {
                        use.piece href=(self.link(picture)) x=(x) y=(y + down) data-at=(Thing::Cell(space.cell)) data-piece=(name) { (told) }
                    }
                } @else if !levels.is_empty() {
                    @let whole = html! { @for (down, _, picture) in levels { g transform={ "translate(0 " (down) ")" } { (picture) } } };
                    use.piece href=(self.link(whole)) x=(x) y=(y) { (told) }
                }
                @if let Some(touch) = space.touch { circle.touch.(touched(touch)) cx=(x) cy=(y + top) r="22" {} }
                @if self.purpose == Purpose::Playing {
                    (self.spot(board, space, (x, y), html! {
                        path.hit d={ "M" (-half) " " (-way * half) "h" (CELL) "v" (way * length) "h" (-CELL) "Z" } {}
                        circle.ring cy=(top) r="23" {}
                        circle.pip r="8" {}
                    }))
                }
            }
        }
    }
}

/// Each piece from the lowest, with how far down it lies and its name; and how far down the top one does.
fn stack(space: &Space, way: i32) -> (Vec<(i32, String, Markup)>, i32) {
    let faces = space.stack.runs.iter().flat_map(|(face, count)| std::iter::repeat_n(face, *count));
    let faces: Vec<_> = faces.take(DRAWN).collect();
    let gaps = faces.len().saturating_sub(1) as i32;
    let pitch = way * 44.min(44 * (i32::from(LENGTH) - 1) / gaps.max(1));
    let mut levels = Vec::new();
    for (face, level) in faces.iter().rev().zip(0..) {
        let stone = face.owner.as_ref().or(space.owner.as_ref()).and_then(|owner| pieces::stone(face, owner));
        let picture = html! { g transform="scale(1.14)" { (stone.unwrap_or_else(|| pieces::piece(face))) } };
        levels.push((level * pitch, face.name().to_string(), picture));
    }
    if space.stack.height > usize::from(LENGTH).min(faces.len()) {
        let height = space.stack.height.to_string();
        let pin = html! { g transform="scale(1.4)" { (pieces::pin(0, 0, &height)) } };
        levels.push((gaps * pitch, height, pin));
    }
    (levels, gaps * pitch)
}
