//! Straight lines: in a grid's directions a whole set at a time, and between named cells along their links.

use smallvec::SmallVec;

use super::steps::choose;
use super::{C, Cells, Vocabulary, Words, and, blank, builtins, copied, kept, or, step, without};
use crate::spec::{Cell, Direction, Hop, Stride, Way};
use crate::state::{Fault, bits};

pub fn add(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Fixed "cell.between(cell)", "The cells strictly between two that lie in a straight line; none if they do not.", between;
        Fixed "cells.line_starts(direction, length)", "The cells from which such a line lies wholly within these.", line_starts;
        Fixed "cells.has_line(length)", "Whether so many of them lie in a straight line, diagonals included.", has_line;
        Fixed "cells.in_line(length)", "Those of them that lie in such a line.", in_line;
        Fixed "cells.flanking(run)", "The cells from which a straight run of `run` cells leads to one of these.", flanking;
        Fixed "cell.flanked(run, ends)", "The straight runs of `run` cells between this cell and one of `ends`.", flanked;
    }
}

/// The cells that follow each other along a link, and the one that then stops them, if any does.
struct Run {
    from: Cell,
    cells: SmallVec<[Cell; 8]>,
    end: Option<Cell>,
}

/// Visits each run of `within` cells that leaves one of `starts`: along one link, or along all that make lines.
#[inline(never)]
fn runs(
    c: &mut C,
    link: Option<Direction>,
    starts: &[u64],
    within: &[u64],
    mut visit: impl FnMut(&Run),
) -> Result<(), Fault> {
    let (spec, only) = (c.table.spec.clone(), link.map(Direction::index));
    let ways = if only.is_some() { only.as_slice() } else { &spec.geometry.lines };
    for way in ways.iter().map(|&way| &spec.geometry.ways[way]) {
        for from in bits::members(starts).map(Cell::at) {
            c.spend(1)?;
            for first in way.leaving(from).iter().filter(|hop| link.is_some() || hop.makes_lines()) {
                let run = follow(c, way, from, first, within)?;
                c.spend(1 + run.cells.len())?;
                visit(&run);
            }
        }
    }
    Ok(())
}

/// A ring ends before it meets itself.
fn follow(c: &C, way: &Way, from: Cell, first: &Hop, within: &[u64]) -> Result<Run, Fault> {
    let (mut run, mut met, mut next) = (Run { from, cells: SmallVec::new(), end: None }, blank(c), Some(first));
    bits::insert(&mut met, from.index());
    while let Some(hop) = next.filter(|hop| !bits::contains(&met, hop.to().index())) {
        if !bits::contains(within, hop.to().index()) {
            run.end = Some(hop.to());
            break;
        }
        bits::insert(&mut met, hop.to().index());
        run.cells.push(hop.to());
        next = choose(c, way, hop.to(), way.onward(hop))?;
    }
    Ok(run)
}

#[inline]
fn has_links(c: &C) -> bool {
    !c.spec().geometry.lines.is_empty()
}

fn only(c: &C, cell: Cell) -> Words {
    let mut words = blank(c);
    bits::insert(&mut words, cell.index());
    words
}

/// Those of `cells` that begin a line of that length along links.
fn linked_starts(c: &mut C, link: Option<Direction>, cells: Cells, length: i64) -> Result<Cells, Fault> {
    let (cells, mut found) = (copied(c, cells), blank(c));
    runs(c, link, &cells, &cells, |run| {
        if run.cells.len() as i64 >= length.saturating_sub(1) {
            bits::insert(&mut found, run.from.index());
        }
    })?;
    Ok(kept(c, if length > 1 { &found } else { &cells }))
}

fn line_starts(c: &mut C, cells: Cells, direction: Direction, length: i64) -> Result<Cells, Fault> {
    match direction.opposite() {
        Some(back) => line_ends(c, cells.0, back, length).map(Cells),
        None => linked_starts(c, Some(direction), cells, length),
    }
}

fn between(c: &mut C, from: Cell, to: Cell) -> Result<Cells, Fault> {
    c.spend(c.width * 8)?;
    if has_links(c) {
        let (start, mut shortest) = (only(c, from), None::<SmallVec<[Cell; 8]>>);
        let others: Words = only(c, to).iter().map(|word| !word).collect();
        runs(c, None, &start, &others, |run| {
            if run.end.is_some() && shortest.as_ref().is_none_or(|cells| run.cells.len() < cells.len()) {
                shortest = Some(run.cells.clone());
            }
        })?;
        if let Some(cells) = shortest {
            return Ok(Cells(c.scratch.gather(c.width, cells.into_iter().map(Cell::index))));
        }
    }
    let geometry = &c.table.spec.geometry;
    let ray = |way| std::iter::successors(geometry.next(from, way), move |&cell| geometry.next(cell, way));
    let cells = Direction::compass().find(|&way| ray(way).any(|cell| cell == to)).into_iter().flat_map(ray);
    Ok(Cells(c.scratch.gather(c.width, cells.take_while(|&cell| cell != to).map(Cell::index))))
}

/// The cells at which a line within `cells`, running in `direction`, reaches that length.
#[inline]
fn line_ends(c: &mut C, cells: u64, direction: Direction, length: i64) -> Result<u64, Fault> {
    let mut ends = cells;
    for _ in 1..length {
        let next = step(c, ends, direction);
        ends = and(c, next, cells);
        if c.scratch.is_empty(ends, c.width) {
            break;
        }
        c.spend(c.width)?;
    }
    Ok(ends)
}

#[inline(always)]
fn has_line(c: &mut C, cells: Cells, length: i64) -> Result<bool, Fault> {
    let Some([up, rising, right, falling, ..]) = c.spec().geometry.strides.as_ref().filter(|_| length <= 8) else {
        return has_any_line(c, cells, length);
    };
    // Stopping early would save less than its mispredicted branches cost.
    let mut ends = [cells.0; 4];
    for _ in 1..length {
        ends = [up.from(ends[0]), rising.from(ends[1]), right.from(ends[2]), falling.from(ends[3])];
        ends.iter_mut().for_each(|ends| *ends &= cells.0);
    }
    Ok(ends[0] | ends[1] | ends[2] | ends[3] != 0)
}

#[inline(never)]
fn has_any_line(c: &mut C, cells: Cells, length: i64) -> Result<bool, Fault> {
    if has_links(c) {
        let starts = linked_starts(c, None, cells, length)?;
        if !c.scratch.is_empty(starts.0, c.width) {
            return Ok(true);
        }
    }
    for direction in Direction::compass().take(4) {
        let ends = line_ends(c, cells.0, direction, length)?;
        if !c.scratch.is_empty(ends, c.width) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn in_line(c: &mut C, cells: Cells, length: i64) -> Result<Cells, Fault> {
    let (within, mut linked) = (copied(c, cells), blank(c));
    runs(c, None, &within, &within, |run| {
        if run.cells.len() as i64 >= length.saturating_sub(1) {
            run.cells.iter().chain([&run.from]).for_each(|cell| bits::insert(&mut linked, cell.index()));
        }
    })?;
    let mut found = kept(c, &linked).0;
    for (direction, back) in Direction::compass().zip(Direction::compass().skip(4)) {
        let mut front = line_ends(c, cells.0, direction, length)?;
        for _ in 0..length.max(1) {
            if c.scratch.is_empty(front, c.width) {
                break;
            }
            (found, front) = (or(c, found, front), step(c, front, back));
        }
    }
    Ok(Cells(found))
}

/// Slides over `run` in all directions at once, each from its own cells. For each, gives all cells that it came to.
#[inline(always)]
fn slide(strides: &[Stride; 8], mut fronts: [u64; 8], run: u64) -> [u64; 8] {
    let mut reached = [0; 8];
    while fronts.iter().fold(0, |all, front| all | front) != 0 {
        for way in 0..8 {
            let next = strides[way].from(fronts[way]);
            (reached[way], fronts[way]) = (reached[way] | next, next & run);
        }
    }
    reached
}

fn flanking(c: &mut C, ends: Cells, run: Cells) -> Result<Cells, Fault> {
    if let Some(strides) = &c.spec().geometry.strides {
        let (mut found, mut fronts) = (0, [0; 8]);
        (0..8).for_each(|way| fronts[way] = strides[way].from(ends.0) & run.0);
        slide(strides, fronts, run.0).iter().for_each(|reached| found |= reached);
        return c.spend(8).map(|()| Cells(found & !run.0));
    }
    let mut found = c.scratch.build(c.width, |_| 0);
    if has_links(c) {
        let (ends, within, mut linked) = (copied(c, ends), copied(c, run), blank(c));
        runs(c, None, &ends, &within, |run| {
            run.end.iter().filter(|_| !run.cells.is_empty()).for_each(|end| bits::insert(&mut linked, end.index()));
        })?;
        found = kept(c, &linked).0;
    }
    for direction in Direction::compass() {
        let first = step(c, ends.0, direction);
        let mut front = and(c, first, run.0);
        while !c.scratch.is_empty(front, c.width) {
            c.spend(c.width)?;
            let next = step(c, front, direction);
            (found, front) = (or(c, found, next), and(c, next, run.0));
        }
    }
    Ok(Cells(without(c, found, run.0)))
}

fn flanked(c: &mut C, cell: Cell, run: Cells, ends: Cells) -> Result<Cells, Fault> {
    if let Some(strides) = &c.spec().geometry.strides {
        let flanked = |reached: &u64| if reached & ends.0 & !run.0 == 0 { 0 } else { reached & run.0 };
        let found =
            slide(strides, [1 << (cell.0 % 64); 8], run.0).iter().fold(0, |all, reached| all | flanked(reached));
        return c.spend(8).map(|()| Cells(found));
    }
    let mut found = SmallVec::<[usize; 32]>::new();
    if has_links(c) {
        let (start, within, ends) = (only(c, cell), copied(c, run), copied(c, ends));
        runs(c, None, &start, &within, |run| {
            if run.end.is_some_and(|end| bits::contains(&ends, end.index())) {
                found.extend(run.cells.iter().map(|cell| cell.index()));
            }
        })?;
    }
    let (run, ends) = (c.scratch.words(&run.0, c.width), c.scratch.words(&ends.0, c.width));
    for direction in Direction::compass() {
        let (before, mut next) = (found.len(), c.spec().geometry.next(cell, direction));
        while let Some(cell) = next.filter(|cell| bits::contains(run, cell.index())) {
            found.push(cell.index());
            next = c.spec().geometry.next(cell, direction);
        }
        if !next.is_some_and(|cell| bits::contains(ends, cell.index())) {
            found.truncate(before);
        }
    }
    c.spend(c.width * 8)?;
    Ok(Cells(c.scratch.gather(c.width, found)))
}
