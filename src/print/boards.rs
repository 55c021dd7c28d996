//! Empty boards, large enough for their pieces, each over as many sheets as it takes.

use maud::{Markup, html};

use super::Paper;
use super::pieces::is_board;
use super::sheets::{Block, Page};
use crate::diagnostic::{Diagnostic, Error, limits};
use crate::game::{Detail, Game, Rules};
use crate::scene::Scene;
use crate::scene::html::Blank;
use crate::spec::{Cut, Spec};
use crate::state::{Recall, Viewer};

/// Around a board's part, with room for its caption.
const MARGIN: f64 = 11.0;
/// By how much a cell is wider than its piece: the most that takes no further sheet.
const PLAY: [f64; 3] = [2.0, 1.0, 0.5];

pub(super) struct Board {
    pub title: String,
    blank: Blank,
    /// Millimetres to each of the drawing's units.
    scale: f64,
    /// Where the drawing is cut, from the left and from the top, with both its ends.
    cuts: [Vec<f64>; 2],
}

pub(super) fn of(rules: &Rules, paper: Paper) -> Result<Vec<Board>, Error> {
    let spec = rules.spec();
    if !spec.zones.iter().any(is_board) {
        return Ok(Vec::new());
    }
    let game = Game::new(rules, 0, Detail::Quiet, None).map_err(Diagnostic::from)?;
    let scene = Scene::of(spec, &game.view(Viewer::Referee, Recall::Nothing));
    let boards: Vec<Board> = (scene.boards.iter())
        .filter_map(|board| {
            let blank = Blank::of(board)?;
            // Pieces that are only counted lie in heaps.
            let piece = largest_piece(spec) * if board.is_counted { 2.0 } else { 1.0 };
            let cells = PLAY.map(|play| spec.looks.cell.map_or(piece + play, |cell| cell as f64));
            let ([left, top, width, height], (across, down)) = (blank.frame.map(f64::from), paper.size());
            let cut = |scale: f64| {
                let room = |paper: f64| (paper - 2.0 * MARGIN) / scale;
                (scale, [cuts(left, width, room(across)), cuts(top, height, room(down))])
            };
            let ways = cells.into_iter().map(|cell| cut(cell / Blank::CELL));
            let (scale, cuts) = ways.min_by_key(|(_, [across, down])| (across.len() - 1) * (down.len() - 1))?;
            Some(Board { title: board.title().to_string(), blank, scale, cuts })
        })
        .collect();
    let sheets: usize = boards.iter().map(|it| it.columns() * it.rows()).sum();
    if sheets > limits::BOARD_SHEETS {
        let message = format!("the boards would take {sheets} sheets, and the limit is {}", limits::BOARD_SHEETS);
        return Err(Diagnostic::past_limit(message).help("make their cells smaller: `--set looks.cell=20`").into());
    }
    Ok(boards)
}

/// The longest side of any tile or token; or, if there are only cards, of those.
fn largest_piece(spec: &Spec) -> f64 {
    let designs = || spec.kinds.iter().map(|kind| &kind.design);
    let has_others = designs().any(|it| it.cut != Cut::Card);
    let sizes = designs().filter(|it| it.cut != Cut::Card || !has_others).map(|it| it.size.millimetres());
    sizes.map(|(width, height)| width.max(height)).fold(20.0, f64::max)
}

/// Parts a length into stretches of at most `room`. The cuts run between cells, unless that takes more sheets.
fn cuts(start: f64, length: f64, room: f64) -> Vec<f64> {
    let (end, count, half) = (start + length, (length / room).ceil(), Blank::CELL / 2.0);
    let next = |&cut: &f64| match cut + room {
        _ if cut >= end => None,
        reach if reach >= end => Some(end),
        reach => Some(((reach - half) / Blank::CELL).floor() * Blank::CELL + half),
    };
    let between_cells: Vec<f64> = std::iter::successors(Some(start), next).take(count as usize + 1).collect();
    let even = (0..=count as usize).map(|at| start + length * at as f64 / count);
    if between_cells.last() == Some(&end) { between_cells } else { even.collect() }
}

impl Board {
    pub fn columns(&self) -> usize {
        self.cuts[0].len() - 1
    }

    pub fn rows(&self) -> usize {
        self.cuts[1].len() - 1
    }

    /// `number` tells it from the other boards of the page.
    pub fn pages(&self, number: usize, paper: Paper) -> Vec<Page> {
        let (columns, rows) = (self.columns(), self.rows());
        let page = |at: usize| {
            let (column, row) = (at % columns, at / columns);
            let stretch = |cuts: &[f64], at: usize| (cuts[at], cuts[at + 1] - cuts[at]);
            let ((left, across), (top, down)) = (stretch(&self.cuts[0], column), stretch(&self.cuts[1], row));
            let (width, height) = (across * self.scale, down * self.scale);
            let block = Block { top: (paper.size().1 - height) / 2.0, width, height, columns: 1, rows: 1 };
            let front = html! {
                (block.crop_marks(paper))
                div.piece style=(block.place(paper, 0, 0)) {
                    svg.part viewBox=(format!("{left} {top} {across} {down}")) role="img" aria-label=(self.title) {
                        @if at == 0 { g id={ "board-" (number) } { (self.blank.picture) } }
                        @else { use href={ "#board-" (number) } {} }
                    }
                    p.under {
                        (self.title)
                        @if columns * rows > 1 { (format!(": row {} of {rows}, column {} of {columns}", row + 1, column + 1)) }
                    }
                }
            };
            Page { front, back: Markup::default() }
        };
        (0..columns * rows).map(page).collect()
    }
}
