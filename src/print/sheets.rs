//! Pieces laid out on sheets, edge to edge, with crop marks around them.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{Batch, Job, Paper, changes};
use crate::scene::Cast;
use crate::scene::html::faces;
use crate::spec::{Size, Spec};

/// What printers leave blank, with a little for the crop marks.
const MARGIN: f64 = 6.0;
/// Between pieces of two sizes.
const GAP: f64 = 12.0;
/// From a corner to the start of its crop mark, and to its end.
const MARK: (f64, f64) = (1.0, 5.0);

/// Both sides of a sheet.
#[derive(Default)]
pub(super) struct Page {
    pub front: Markup,
    pub back: Markup,
}

/// Rows of equal places, in the middle of the paper's width.
pub(super) struct Block {
    pub top: f64,
    pub width: f64,
    pub height: f64,
    pub columns: usize,
    pub rows: usize,
}

impl Block {
    /// The style that puts an element in a place, counted from 0.
    pub fn place(&self, paper: Paper, column: usize, row: usize) -> String {
        let ((left, top), Self { width, height, .. }) = (self.corner(paper, column, row), self);
        format!("left:{left:.2}mm;top:{top:.2}mm;width:{width:.2}mm;height:{height:.2}mm")
    }

    fn corner(&self, paper: Paper, column: usize, row: usize) -> (f64, f64) {
        let left = (paper.size().0 - self.columns as f64 * self.width) / 2.0;
        (left + column as f64 * self.width, self.top + row as f64 * self.height)
    }

    pub fn crop_marks(&self, paper: Paper) -> Markup {
        let ((left, top), (right, bottom)) = (self.corner(paper, 0, 0), self.corner(paper, self.columns, self.rows));
        let ((near, far), (width, height)) = (MARK, paper.size());
        let upright = (0..=self.columns).map(|column| self.corner(paper, column, 0).0).map(|x| {
            format!("M{x:.2} {:.2}V{:.2}M{x:.2} {:.2}V{:.2}", top - far, top - near, bottom + near, bottom + far)
        });
        let level = (0..=self.rows).map(|row| self.corner(paper, 0, row).1).map(|y| {
            format!("M{:.2} {y:.2}H{:.2}M{:.2} {y:.2}H{:.2}", left - far, left - near, right + near, right + far)
        });
        html! { svg.crop-marks viewBox={ "0 0 " (width) " " (height) } { path d=(upright.chain(level).collect::<String>()) {} } }
    }
}

/// The largest pieces come first. Smaller ones fill what is left of a sheet.
pub(super) fn of_pieces(spec: &Spec, job: &Job) -> Vec<Page> {
    let (cast, (paper_width, paper_height)) = (Cast::new(spec), job.paper.size());
    let sides = |batch: &Batch| {
        let front = faces::face(&cast.loose(batch.kind, batch.owner), &changes::imprint(spec, batch.kind));
        Page { front, back: faces::back(batch.design(spec)) }
    };
    let drawn: Vec<(&Batch, Page)> = job.batches.iter().map(|batch| (batch, sides(batch))).collect();
    let mut by_size = IndexMap::<Size, Vec<&(&Batch, Page)>>::new();
    for piece in &drawn {
        by_size.entry(piece.0.design(spec).size).or_default().extend(std::iter::repeat_n(piece, piece.0.count));
    }
    by_size.sort_by_key(|size, _| std::cmp::Reverse(*size));

    let (mut pages, mut free_from) = (Vec::<Page>::new(), paper_height);
    for (size, pieces) in &by_size {
        let ((width, height), mut rest) = (size.millimetres(), &pieces[..]);
        let fitting = |room: f64, each: f64| (room / each) as usize;
        let columns = fitting(paper_width - 2.0 * MARGIN, width);
        while !rest.is_empty() {
            if fitting(paper_height - MARGIN - free_from, height) == 0 {
                pages.push(Page::default());
                free_from = (paper_height - height * fitting(paper_height - 2.0 * MARGIN, height) as f64) / 2.0;
            }
            let rows = fitting(paper_height - MARGIN - free_from, height).clamp(1, rest.len().div_ceil(columns));
            let (block, (here, later)) =
                (Block { top: free_from, width, height, columns, rows }, rest.split_at(rest.len().min(rows * columns)));
            if let Some(page) = pages.last_mut() {
                lay(page, &block, here, spec, job.paper);
            }
            (free_from, rest) = (free_from + rows as f64 * height + GAP, later);
        }
    }
    pages
}

/// A sheet is turned on its long edge, so each back lies as far from the right as its face does from the left.
fn lay(page: &mut Page, block: &Block, pieces: &[&(&Batch, Page)], spec: &Spec, paper: Paper) {
    page.front.0 += &block.crop_marks(paper).0;
    for (at, (batch, sides)) in pieces.iter().enumerate() {
        let (column, row, name) = (at % block.columns, at / block.columns, spec.kind_name(batch.kind));
        let (kind, spare) = if batch.is_spare { (None, Some(name)) } else { (Some(name), None) };
        page.front.0 += &html! { div.piece data-kind=[kind] data-spare=[spare] style=(block.place(paper, column, row)) { (sides.front) } }.0;
        page.back.0 +=
            &html! { div.piece style=(block.place(paper, block.columns - 1 - column, row)) { (sides.back) } }.0;
    }
}
