//! Boards: grids and layouts as pictures, and slots as rows of cards.

use maud::{Markup, html};

use super::canvas::{CELL, Canvas};
use super::{Painter, pieces, tone};
use crate::scene::face::Face;
use crate::scene::legend::Legend;
use crate::scene::markup::Text;
use crate::scene::model::{Arrangement, Board, Grid, Shape, Space, Touch};

/// From the middle of a cell at the edge to its file's or rank's heading.
const TO_HEADING: i32 = 35;

impl Painter {
    pub(super) fn board(&mut self, board: &Board, has_company: bool) -> Markup {
        let points = board.spaces.iter().map(|space| space.at);
        let (canvas, backdrop) = match &board.arrangement {
            Arrangement::Series { columns, .. } => {
                return html! { figure.series { figcaption { (board.title()) } (self.series(board, *columns)) } };
            }
            Arrangement::Grid(it) => {
                let canvas = Canvas::new(it.shape, points, 22);
                let backdrop = grid(&canvas, board, it);
                (canvas, backdrop)
            }
            Arrangement::Layout { .. } => {
                let canvas = Canvas::new(Shape::Square, points, 6);
                let backdrop = layout(&canvas, board);
                (canvas, backdrop)
            }
        };
        let content = html! {
            use href=(self.link(backdrop)) {}
            @for space in board.spaces.iter().filter(|it| it.stack.height > 0 || board.is_counted) {
                (self.occupant(&canvas, board, space))
            }
            @for space in &board.spaces {
                @if let Some(touch) = space.touch {
                    path.touch.(touched(touch)) transform={ (canvas.translation(space.at)) " scale(.94)" } d=(canvas.outline()) {}
                }
            }
        };
        html! {
            figure.drawn style={ "--natural:" (canvas.natural_width()) "px" } {
                @if has_company || board.owner.is_some() { figcaption { (board.title()) } }
                (canvas.picture(&board.title().to_string(), &content))
            }
        }
    }

    fn occupant(&mut self, canvas: &Canvas, board: &Board, space: &Space) -> Markup {
        let (x, y) = canvas.centre(space.at);
        let picture = match &board.arrangement {
            Arrangement::Grid(grid) => pieces::stack(&space.stack, grid.shape),
            // Smaller, to leave room for the cell's name.
            _ => html! { g transform="translate(0 5) scale(.72)" { (pieces::stack(&space.stack, Shape::Square)) } },
        };
        html! { use.piece href=(self.link(picture)) x=(x) y=(y) { title { (space.name) ": " (space.stack.words().to_string()) } } }
    }

    fn series(&mut self, board: &Board, columns: Option<usize>) -> Markup {
        html! {
            div.slots style=[columns.map(|columns| format!("--columns:{columns}"))] {
                @for space in &board.spaces {
                    div.slot.(space.touch.map_or("", touched)) {
                        span.label { (space.name) }
                        @if board.is_counted {
                            span.tally { (space.stack.height) }
                        } @else if space.stack.height == 0 {
                            span.card.vacant {}
                        } @else {
                            (self.stacked(&space.stack))
                        }
                    }
                }
            }
        }
    }

    pub(super) fn legend(&mut self, boards: &[Board]) -> Markup {
        let is_picture = |board: &Board, _: &Space| !matches!(board.arrangement, Arrangement::Series { .. });
        let Legend { kinds, notes } = Legend::of(boards, is_picture);
        let unowned = |face: &Face| Face { owner: None, is_remembered: false, state: Vec::new(), ..face.clone() };
        html! {
            @if !kinds.is_empty() || !notes.is_empty() {
                ul.legend {
                    @for face in kinds.into_iter().map(unowned) {
                        li { (self.icon(pieces::piece(&face))) (Text::from(face.front.as_ref().map(|it| it.name.as_str()))) (face.told_attribute()) }
                    }
                    @for note in &notes { li.note { (note) } }
                }
            }
        }
    }

    /// A picture of one cell's size, on its own.
    pub(super) fn icon(&mut self, picture: Markup) -> Markup {
        html! { svg.icon viewBox="-24 -24 48 48" aria-hidden="true" { use href=(self.link(picture)) {} } }
    }
}

fn touched(touch: Touch) -> &'static str {
    match touch {
        Touch::Named => "named",
        Touch::Changed => "changed",
    }
}

/// An empty grid, with the files headed beside the first rank.
fn grid(canvas: &Canvas, board: &Board, grid: &Grid) -> Markup {
    let is_hex = grid.shape == Shape::Hexagon;
    let is_dark = |space: &Space| !is_hex && (space.at.x / 2 + space.at.y) % 2 == 1;
    // On hexagons the headings continue the slant of their files.
    let slant = if is_hex { CELL / 2 - 4 } else { 0 };
    let outward = if grid.first_rank_on_top { -TO_HEADING } else { TO_HEADING };
    html! {
        (canvas.frame())
        @for space in &board.spaces { path.cell.dark[is_dark(space)] transform=(canvas.translation(space.at)) d=(canvas.outline()) {} }
        @for (file, space) in grid.files.iter().zip(&board.spaces) {
            @let (x, y) = canvas.centre(space.at);
            text.heading x=(x - slant) y=(y + outward) { (file) }
        }
        @for (rank, space) in grid.ranks.iter().zip(board.spaces.iter().step_by(grid.files.len())) {
            @let (x, y) = canvas.centre(space.at);
            text.heading x=(x - TO_HEADING) y=(y) { (rank) }
        }
    }
}

/// Empty named cells, each with its name.
fn layout(canvas: &Canvas, board: &Board) -> Markup {
    html! {
        (canvas.frame())
        @for space in &board.spaces {
            @let owner = space.owner.as_ref().filter(|_| board.owner.is_none());
            @let name = owner.map(|owner| format!("{} ", owner.name)).unwrap_or_default() + space.name.as_str();
            g.(owner.map_or("", tone)) transform=(canvas.translation(space.at)) {
                rect.cell.owned[owner.is_some()] x="-22.5" y="-22.5" width="45" height="45" rx="8" {}
                text.caption y="-16" font-size=(pieces::fitting(&name, 44, 8)) { (name) }
            }
        }
    }
}
