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
/// Around a piece on its cell.
const PLAY: f64 = 2.0;

pub(super) struct Board {
    pub title: String,
    blank: Blank,
    /// Millimetres to each of the drawing's units.
    scale: f64,
    pub columns: usize,
    pub rows: usize,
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
            let usual = || cell(spec) * if board.is_counted { 2.0 } else { 1.0 };
            let scale = spec.looks.cell.map_or_else(usual, |cell| cell as f64) / Blank::CELL;
            let sheets = |length: i32, paper: f64| (f64::from(length) * scale / (paper - 2.0 * MARGIN)).ceil() as usize;
            let (columns, rows) = (sheets(blank.frame[2], paper.size().0), sheets(blank.frame[3], paper.size().1));
            Some(Board { title: board.title().to_string(), blank, scale, columns, rows })
        })
        .collect();
    let sheets: usize = boards.iter().map(|it| it.columns * it.rows).sum();
    if sheets > limits::BOARD_SHEETS {
        let message = format!("the boards would take {sheets} sheets, and the limit is {}", limits::BOARD_SHEETS);
        return Err(Diagnostic::past_limit(message).help("make their cells smaller: `--set looks.cell=20`").into());
    }
    Ok(boards)
}

/// Room for the largest tile or token; or, if there are only cards, for those.
fn cell(spec: &Spec) -> f64 {
    let designs = || spec.kinds.iter().map(|kind| &kind.design);
    let has_others = designs().any(|it| it.cut != Cut::Card);
    let sizes = designs().filter(|it| it.cut != Cut::Card || !has_others).map(|it| it.size.millimetres());
    sizes.map(|(width, height)| width.max(height)).fold(20.0, f64::max) + PLAY
}

impl Board {
    /// `number` tells it from the other boards of the page.
    pub fn pages(&self, number: usize, paper: Paper) -> Vec<Page> {
        let [left, top, across, down] = self.blank.frame.map(f64::from);
        let (across, down) = (across / self.columns as f64, down / self.rows as f64);
        let (width, height) = (across * self.scale, down * self.scale);
        let block = Block { top: (paper.size().1 - height) / 2.0, width, height, columns: 1, rows: 1 };
        let page = |at: usize| {
            let (column, row) = (at % self.columns, at / self.columns);
            let window = format!("{} {} {across} {down}", left + column as f64 * across, top + row as f64 * down);
            let front = html! {
                (block.crop_marks(paper))
                div.piece style=(block.place(paper, 0, 0)) {
                    svg.part viewBox=(window) role="img" aria-label=(self.title) {
                        @if at == 0 { g id={ "board-" (number) } { (self.blank.picture) } } @else { use href={ "#board-" (number) } {} }
                    }
                    p.under {
                        (self.title)
                        @if self.columns * self.rows > 1 { ": row " (row + 1) " of " (self.rows) ", column " (column + 1) " of " (self.columns) }
                    }
                }
            };
            Page { front, back: Markup::default() }
        };
        (0..self.columns * self.rows).map(page).collect()
    }
}
