//! A board with nothing on it, to print.

use maud::Markup;

use super::canvas::{CELL, Canvas};
use super::{backdrops, boards, triangles};
use crate::scene::model::{Arrangement, Board, Look, Point, Shape};

/// Cells in a row, where the ruleset gives a track no layout.
const COLUMNS: usize = 8;

pub struct Blank {
    /// Its left, top, width and height.
    pub frame: [i32; 4],
    /// SVG.
    pub picture: Markup,
}

impl Blank {
    /// The width of a cell.
    pub const CELL: f64 = CELL as f64;

    /// None where players need no board: for slots, and for a grid that grows with its tiles.
    pub fn of(board: &Board) -> Option<Self> {
        let around = |board: &Board, margin| Canvas::new(Shape::Square, board.spaces.iter().map(|it| it.at), margin);
        let drawn = |canvas: Canvas, draw: &dyn Fn(&Canvas) -> Markup| Self {
            picture: draw(&canvas),
            frame: canvas.view_box(),
        };
        Some(match &board.arrangement {
            Arrangement::Series { is_named: false, .. } => return None,
            Arrangement::Grid(grid) if grid.is_cropped => return None,
            Arrangement::Series { columns, .. } => {
                let (mut board, columns) = (board.clone(), columns.unwrap_or(COLUMNS));
                for (at, space) in board.spaces.iter_mut().enumerate() {
                    space.at = Point { x: 2 * (at % columns) as u16, y: (at / columns) as u16 };
                }
                drawn(around(&board, 6), &|canvas| backdrops::layout(canvas, &board))
            }
            &Arrangement::Layout { rows, .. } if board.look == Look::Triangles => {
                drawn(triangles::canvas(board), &|canvas| triangles::backdrop(canvas, board, rows))
            }
            Arrangement::Layout { .. } => drawn(around(board, 6), &|canvas| backdrops::layout(canvas, board)),
            Arrangement::Grid(grid) | Arrangement::Map(Some(grid)) => {
                drawn(boards::grid_canvas(board, grid), &|canvas| backdrops::grid(canvas, board, grid))
            }
            Arrangement::Map(None) => {
                let board = boards::spread(board);
                drawn(around(&board, 22), &|canvas| backdrops::map(canvas, &board))
            }
        })
    }
}
