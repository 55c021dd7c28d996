//! Named cells as text: at their coordinates with their links, or as stacks along long points.

use std::collections::{BTreeSet, HashSet};

use super::boards::{mark, series, tinted, touched};
use super::sheet::Sheet;
use super::styled;
use crate::scene::model::{Berth, Board, Grid, Link, Space};
use crate::scene::text::{BOLD, Block, DIM, WIDTH, flow, paint, widest};

/// The most pieces that are drawn on a long point. The last gives way to the number of a higher stack.
const STACKED: usize = 5;

/// Links that cannot be drawn as straight lines are listed below.
pub fn draw(board: &Board, headings: Option<&Grid>) -> Block {
    let label = |space: &Space| {
        let mark = touched(space, &mark(board, space, false));
        match headings {
            Some(_) => mark,
            None if space.stack.height == 0 => touched(space, &tinted(board, space, DIM, &space.name)),
            None => format!("{}:{mark}", tinted(board, space, DIM, &space.name)),
        }
    };
    let labels: Block = board.spaces.iter().map(label).collect();
    // Only the files and ranks in use take room, and that with a piece on every cell, so that the map keeps its size.
    let names = widest(board.spaces.iter().map(|space| &space.name).filter(|_| headings.is_none()));
    let pitch = widest(&labels).max(names + 2) as i32 + 2;
    let files: BTreeSet<u16> = board.spaces.iter().map(|space| space.at.x).collect();
    let rows: BTreeSet<u16> = board.spaces.iter().map(|space| space.at.y).collect();
    let row = |y: u16| 2 * rows.range(..y).count() as i32;
    let column = |x: u16| pitch * files.range(..x).count() as i32;
    let is_too_wide = files.len() * pitch as usize > WIDTH;
    let spots: Vec<(i32, i32)> = board.spaces.iter().map(|space| (row(space.at.y), column(space.at.x))).collect();
    let (mut sheet, taken) = (Sheet::default(), spots.iter().copied().collect::<HashSet<_>>());
    let mut listed = Block::new();
    for link in &board.links {
        match course(spots[link.from], spots[link.to], pitch, link) {
            Some(strokes) if !is_too_wide && strokes.iter().all(|(at, _)| !taken.contains(at)) => {
                strokes.into_iter().for_each(|(at, line)| sheet.stroke(at, paint(DIM, line)));
            }
            _ => {
                let [from, to] = [link.from, link.to].map(|end| board.spaces[end].name.as_str());
                listed.push(paint(DIM, &[from, if link.is_one_way { "→" } else { "–" }, to].concat()));
            }
        }
    }
    let listed = flow(listed, "  ", WIDTH);
    if is_too_wide {
        return [series(board, &board.spaces.iter().collect::<Vec<_>>(), None, 0), listed].concat();
    }
    spots.into_iter().zip(labels).for_each(|(at, label)| sheet.put(at, label));
    if let Some(grid) = headings {
        for (y, label) in grid.ranks.iter().enumerate().map(|(rank, label)| (grid.point(0, rank).y, label)) {
            rows.contains(&y).then(|| sheet.put((row(y), -3), paint(DIM, label)));
        }
        for (x, label) in grid.files.iter().enumerate().map(|(file, label)| (grid.point(file, 0).x, label)) {
            files.contains(&x).then(|| sheet.put((2 * rows.len() as i32, column(x)), paint(DIM, label)));
        }
    }
    [sheet.lines(), listed].concat()
}

/// The characters of a link that runs along a row or a column, or slants to the next of both.
fn course(from: (i32, i32), to: (i32, i32), pitch: i32, link: &Link) -> Option<Vec<((i32, i32), &'static str)>> {
    let (down, right) = (to.0 - from.0, to.1 - from.1);
    let (steps, line, arrow) = match (down.signum(), right.signum()) {
        (0, way) => (right.abs(), "─", if way > 0 { "→" } else { "←" }),
        (way, 0) => (down.abs(), "│", if way > 0 { "↓" } else { "↑" }),
        _ if (down.abs(), right.abs()) != (2, pitch) => return None,
        (1, 1) => (2, "╲", "↘"),
        (1, _) => (2, "╱", "↙"),
        (_, 1) => (2, "╱", "↗"),
        _ => (2, "╲", "↖"),
    };
    let stroke = |step| {
        let at = (from.0 + down * step / steps, from.1 + right * step / steps);
        (at, if link.is_one_way && step == steps / 2 { arrow } else { line })
    };
    Some((1..steps).map(stroke).collect())
}

/// The upper half of the rows hang from their names, and the others stand on them.
pub fn triangles(board: &Board, rows: usize) -> Block {
    let piece = |space: &Space, level: usize| {
        let mut faces = space.stack.runs.iter().rev().flat_map(|(face, count)| std::iter::repeat_n(face, *count));
        let is_number = space.stack.height > STACKED && level + 1 == STACKED || level == 0 && space.stack.undrawn() > 0;
        match (faces.nth(level), &space.owner) {
            _ if is_number => Some(paint(BOLD, &space.stack.height.to_string())),
            (Some(face), Some(owner)) if face.front.as_ref().is_some_and(|it| it.is_plain) => {
                Some(styled(&owner.marked()))
            }
            (face, _) => face.map(|face| styled(&face.mark())),
        }
    };
    let marks: Block =
        board.spaces.iter().flat_map(|space| (0..STACKED).filter_map(move |level| piece(space, level))).collect();
    let names = board.spaces.iter().filter(|space| space.berth == Berth::Cell).map(|space| &space.name);
    let (pitch, mut sheet) = (widest(marks.iter().chain(names)).max(2) as i32 + 1, Sheet::default());
    for space in &board.spaces {
        let (hangs, column) = (usize::from(space.at.y) < rows.div_ceil(2), pitch * i32::from(space.at.x / 2));
        let row = |level: i32| {
            i32::from(space.at.y) * (STACKED as i32 + 2) + if hangs { level } else { STACKED as i32 - level }
        };
        let name = if space.berth == Berth::Guest { space.name.clone() } else { format!("{:>2}", space.name) };
        let shift = i32::from(name.chars().count() == 2);
        sheet.put((row(0), column - shift), touched(space, &tinted(board, space, DIM, &name)));
        for level in 0..STACKED {
            let bare = match (space.berth, level, hangs) {
                (Berth::Guest, ..) => "│",
                (_, 0, true) => ["▽", "▼"][usize::from(space.at.x / 2 % 2)],
                (_, 0, false) => ["▲", "△"][usize::from(space.at.x / 2 % 2)],
                _ => " ",
            };
            sheet.put((row(level as i32 + 1), column), piece(space, level).unwrap_or_else(|| paint(DIM, bare)));
        }
        if hangs && usize::from(space.at.y) + 1 < rows {
            sheet.put(
                (row(STACKED as i32 + 1), column),
                paint(DIM, if space.berth == Berth::Guest { "│" } else { " " }),
            );
        }
    }
    sheet.lines()
}
