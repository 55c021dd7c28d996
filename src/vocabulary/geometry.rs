//! Shapes on a board: rows, steps, rays, lines, groups and flanks. None of them reads the position.

use super::builtin::builtins;
use super::values::{Cells, List};
use super::{Context, Operand, Vocabulary};
use crate::spec::{Cell, Direction, Spec, Ty, Way, Word, Zone, ZoneSpec};
use crate::state::{Fault, bits, fault};

type C = Context;

pub fn add(vocabulary: &mut Vocabulary, c: &Context) {
    let spec = c.table.spec.clone();
    vocabulary.topic("Coordinates");
    vocabulary.on_cells(|vocabulary| {
builtins! { vocabulary;
        Fixed "zone.cell(name)", "The cell of that name, such as `\"a1\"` or `\"store\"`.",
            named => shortcut(move |ty, args| named_at_load(&spec, ty, args));
        Fixed "zone.cell(number)", "Its nth cell, from 1: a slot by its number.", |c: &mut C, zone, number: i64| {
            let cell = usize::try_from(number).ok().and_then(|n| c.spec().zone(zone).cells().nth(n.checked_sub(1)?));
            cell.filter(|_| c.spec().zone(zone).has_cells()).ok_or_else(|| outside(c, zone, "cell", number))
        };
        Fixed "zone.cell(file, rank)", "The cell there, if there is one. Both count from 1, or from the far edge if negative.",
            |c: &mut C, zone, file, rank| Ok(Some(c.spec().zone(zone)).filter(|z| z.has_cells()).and_then(|z| z.cell_at(file, rank)));
        Fixed "zone.row(rank)", "The cells of a rank; -1 is the last.", |c: &mut C, zone, rank| {
            let first = c.spec().zone(zone).cell_at(1, rank).filter(|_| c.spec().zone(zone).has_cells());
            first.map(|cell| row(c, cell)).ok_or_else(|| outside(c, zone, "rank", rank))
        };
        Fixed "zone.column(file)", "The cells of a file; 1 is `a`.", |c: &mut C, zone, file| {
            let first = c.spec().zone(zone).cell_at(file, 1).filter(|_| c.spec().zone(zone).has_cells());
            first.map(|cell| column(c, cell)).ok_or_else(|| outside(c, zone, "file", file))
        };
        Fixed "cell.file", "Its file as a number; off a grid, its place among the zone's cells.",
            |c: &mut C, cell: Cell| Ok(i64::from(c.spec().geometry.cells[cell.index()].file));
        Fixed "cell.rank", "Its rank.", |c: &mut C, cell: Cell| Ok(i64::from(c.spec().geometry.cells[cell.index()].rank));
        Fixed "cell.row", "The cells of its rank.", |c: &mut C, cell| Ok(row(c, cell));
        Fixed "cell.column", "The cells of its file.", |c: &mut C, cell| Ok(column(c, cell));
        Fixed "cell.zone", "The zone that it is in.", |c: &mut C, cell| Ok(c.spec().zone_of(cell));
        Fixed "cells.files", "The files of these cells, each once, in order.", files;
        Fixed "cells.on(zone)", "The same cell, or cells, of another zone of the same size.", on;
        Fixed "cells.on(zone)", "", |c: &mut C, cells: Cells, zone| {
            let mut mapped = smallvec::SmallVec::<[usize; 64]>::new();
            c.each_cell(cells.0, |c, cell| on(c, cell, zone).map(|cell| mapped.push(cell.index())))?;
            Ok(Cells(c.scratch.gather(c.width, mapped)))
        };
    }
});
    vocabulary.topic("Shapes");
    builtins! { vocabulary;
        Fixed "cell.step(direction)", "The next cell in a direction or along a link, if there is one.",
            |c: &mut C, cell, direction| Ok(c.spec().geometry.next(cell, direction));
        Fixed "cell.step(direction, number)", "The cell so many steps on.", |c: &mut C, cell, direction, steps: i64| {
            if steps < 0 {
                c.slip(format!("{steps} steps lead nowhere, so this gives none"), "step in the `.opposite` direction")?;
            }
            c.spend(steps.clamp(0, i32::MAX.into()) as usize)?;
            Ok((0..steps).try_fold(cell, |cell, _| c.spec().geometry.next(cell, direction)).filter(|_| steps >= 0))
        };
        Fixed "cells.step(direction)", "Where one step leads from any of these cells.",
            |c: &mut C, cells: Cells, direction| Ok(Cells(step(c, cells.0, direction)));
        Fixed "direction.opposite", "The way back. A link has none.", |_: &mut C, direction: Direction| Ok(direction.opposite());
        Fixed "cells.neighbours()", "The cells that touch any of these.",
            |c: &mut C, cells: Cells| Ok(Cells(c.scratch.shift(cells.0, c.width, &c.table.spec.geometry.touching)));
        Fixed "cells.around()", "The same, always with the diagonals.",
            |c: &mut C, cells: Cells| Ok(Cells(c.scratch.shift(cells.0, c.width, &c.table.spec.geometry.around)));
        Fixed "cells.distance(others)", "The fewest steps between neighbours from any of these to any of the others; none if there is no way.",
            distance;
        Fixed "cells.ray(direction, through)", "The cells reached by sliding over `through`, with the first cell that stops the slide.", ray;
        Fixed "cell.line(direction, length)", "That many cells in a row, from this one; fewer at an edge.", line;
        Fixed "cell.between(cell)", "The cells strictly between two that lie in a straight line; none if they do not.", between;
        Fixed "cells.line_starts(direction, length)", "The cells from which such a line lies wholly within these.",
            |c: &mut C, cells: Cells, direction: Direction, length| match direction.opposite() {
                Some(back) => line_ends(c, cells.0, back, length).map(Cells),
                None => fault!("lines run in a grid's directions, not along links"),
            };
        Fixed "cells.has_line(length)", "Whether so many of them lie in a straight line, diagonals included.", has_line;
        Fixed "cell.group(within)", "The cells of `within` that a chain of neighbours joins to this one.",
            |c: &mut C, cell: Cell, within: Cells| group(c, cell.index(), within.0).map(Cells);
        Fixed "cells.groups()", "These cells, split into connected groups.", groups;
        Fixed "cells.flanking(run)", "The cells from which a straight run of `run` cells leads to one of these.", flanking;
        Fixed "cell.flanked(run, ends)", "The straight runs of `run` cells between this cell and one of `ends`.", flanked;
    }
}

#[cold]
fn outside(c: &C, zone: Zone, what: &str, number: i64) -> Fault {
    Fault::new(format!("there is no {what} {number}: {}", c.spec().extent(zone)))
}

fn named(c: &mut C, zone: Zone, name: Word) -> Result<Cell, Fault> {
    c.spend(c.spec().zone(zone).span.len() / 4)?;
    Ok(c.spec().find_cell_in(zone, c.text(name))?)
}

/// Looks a quoted name up in every zone once, for `seat.side.cell("store")`.
fn named_at_load(spec: &Spec, ty: Ty, mut args: Vec<Operand>) -> Result<Operand, Vec<Operand>> {
    let Some(name) = args[1].as_constant().map(|word| spec.words.text(Word::at(word as usize)).to_lowercase()) else {
        return Err(args);
    };
    let find = |zone: &ZoneSpec| zone.cells().find(|&cell| zone.has_cells() && spec.cell_name(cell) == name);
    let (cells, zone): (Vec<_>, _) =
        (spec.zones.iter().map(|zone| (find(zone), zone.span.len() / 4)).collect(), args.swap_remove(0));
    Ok(Operand::code(ty, move |c| {
        let (cell, steps) = cells[zone.run(c)? as usize];
        c.spend(steps).ok().and(cell).map(|cell| cell.0.into()).ok_or_else(|| c.bail(()))
    }))
}

#[inline]
fn row(c: &mut C, cell: Cell) -> Cells {
    let place = &c.spec().geometry.cells[cell.index()];
    let start = cell.index() + 1 - usize::from(place.file);
    let span = start..start + c.spec().zone(place.zone).size().0;
    Cells(c.scratch.build(c.width, |index| bits::span_word(&span, index)))
}

#[inline]
fn column(c: &mut C, cell: Cell) -> Cells {
    let place = &c.spec().geometry.cells[cell.index()];
    let zone = c.spec().zone(place.zone);
    let ((files, ranks), first) = (zone.size(), zone.span.start + usize::from(place.file) - 1);
    Cells(c.scratch.gather(c.width, (0..ranks).map(|rank| first + rank * files)))
}

#[inline]
fn files(c: &mut C, cells: Cells) -> Result<List<i64>, Fault> {
    let places = &c.table.spec.geometry.cells;
    let (mut near, mut far) = (0u64, Vec::new());
    for index in 0..c.width {
        for bit in bits::ones(c.scratch.word(cells.0, c.width, index)) {
            match places[index * 64 + bit].file {
                file @ ..64 => near |= 1 << file,
                file => far.push(i64::from(file)),
            }
        }
    }
    if far.is_empty() {
        let files = c.scratch.list(bits::ones(near).map(|file| file as i64));
        return c.spend(c.width * 8).map(|()| List::new(files));
    }
    c.spend(far.len())?;
    far.sort_unstable();
    far.dedup();
    Ok(List::new(c.scratch.list(bits::ones(near).map(|file| file as i64).chain(far))))
}

#[inline]
fn on(c: &mut C, cell: Cell, other: Zone) -> Result<Cell, Fault> {
    let (from, to) = (c.spec().zone(c.spec().zone_of(cell)), c.spec().zone(other));
    if !to.has_cells() || from.size() != to.size() {
        fault!("{} and {} do not have the same cells", from.title, to.title);
    }
    Ok(Cell::at(cell.index() - from.span.start + to.span.start))
}

#[inline(always)]
fn step(c: &mut C, cells: u64, direction: Direction) -> u64 {
    c.scratch.shift(cells, c.width, &c.table.spec.geometry.way(direction).shifts)
}

#[inline]
fn and(c: &mut C, a: u64, b: u64) -> u64 {
    c.scratch.zip(a, b, c.width, |a, b| a & b)
}

#[inline]
fn or(c: &mut C, a: u64, b: u64) -> u64 {
    c.scratch.zip(a, b, c.width, |a, b| a | b)
}

#[inline]
fn without(c: &mut C, a: u64, b: u64) -> u64 {
    c.scratch.zip(a, b, c.width, |a, b| a & !b)
}

fn ray(c: &mut C, from: Cells, direction: Direction, through: Cells) -> Result<Cells, Fault> {
    let (mut reached, mut front) = (c.scratch.build(c.width, |_| 0), from.0);
    while !c.scratch.is_empty(front, c.width) {
        c.spend(c.width)?;
        let next = step(c, front, direction);
        let new = without(c, next, reached);
        (reached, front) = (or(c, reached, new), and(c, new, through.0));
    }
    Ok(Cells(reached))
}

#[inline]
fn distance(c: &mut C, from: Cells, to: Cells) -> Result<Option<i64>, Fault> {
    let (mut reached, mut front, mut steps) = (from.0, from.0, 0);
    while !c.scratch.is_empty(front, c.width) {
        let met = and(c, front, to.0);
        if !c.scratch.is_empty(met, c.width) {
            return Ok(Some(steps));
        }
        c.spend(c.width)?;
        let next = c.scratch.shift(front, c.width, &c.table.spec.geometry.touching);
        (reached, front, steps) = (or(c, reached, next), without(c, next, reached), steps + 1);
    }
    Ok(None)
}

fn line(c: &mut C, cell: Cell, direction: Direction, length: i64) -> Result<Cells, Fault> {
    if length < 0 {
        c.slip(format!("a line of {length} cells is empty"), "give a length, and the `.opposite` direction")?;
    }
    let length = length.clamp(0, c.spec().geometry.cells.len() as i64) as usize;
    c.spend(length)?;
    let cells = std::iter::successors(Some(cell), |&cell| c.table.spec.geometry.next(cell, direction));
    Ok(Cells(c.scratch.gather(c.width, cells.take(length).map(Cell::index))))
}

fn between(c: &mut C, from: Cell, to: Cell) -> Result<Cells, Fault> {
    c.spend(c.width * 8)?;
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

#[inline]
fn has_line(c: &mut C, cells: Cells, length: i64) -> Result<bool, Fault> {
    if c.width == 1 && length <= 8 {
        // Stopping early would save less than its mispredicted branches cost.
        let ends = |way: &Way| (1..length).fold(cells.0, |ends, _| way.shifts.narrow(ends) & cells.0);
        return Ok(c.spec().geometry.ways[..4].iter().fold(0, |all, way| all | ends(way)) != 0);
    }
    for direction in Direction::compass().take(4) {
        let ends = line_ends(c, cells.0, direction, length)?;
        if !c.scratch.is_empty(ends, c.width) {
            return Ok(true);
        }
    }
    Ok(false)
}

#[inline]
fn group(c: &mut C, start: usize, within: u64) -> Result<u64, Fault> {
    let (group, size) = c.scratch.flood(start, within, &c.table.spec.geometry, &mut c.pending);
    c.spend(size).map(|()| group)
}

fn groups(c: &mut C, cells: Cells) -> Result<List<Cells>, Fault> {
    let (mut rest, mut groups) = (cells.0, smallvec::SmallVec::<[i64; 32]>::new());
    while !c.scratch.is_empty(rest, c.width) {
        let found = group(c, bits::nth(c.scratch.words(&rest, c.width), 0), rest)?;
        groups.push(found as i64);
        rest = without(c, rest, found);
        c.spend(c.width)?;
    }
    Ok(List::new(c.scratch.list(groups)))
}

#[inline]
fn flanking(c: &mut C, ends: Cells, run: Cells) -> Result<Cells, Fault> {
    let mut found = c.scratch.build(c.width, |_| 0);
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

#[inline]
fn flanked(c: &mut C, cell: Cell, run: Cells, ends: Cells) -> Result<Cells, Fault> {
    let mut found = smallvec::SmallVec::<[usize; 32]>::new();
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
