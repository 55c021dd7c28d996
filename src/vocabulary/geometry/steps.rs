//! Steps and rays, in a direction or along a link.

use smallvec::SmallVec;

use super::{C, Cells, Lean, Vocabulary, and, blank, builtins, copied, kept, or, step, without};
use crate::spec::{Cell, Direction, Hop, Way};
use crate::state::{Fault, bits, past_limit};

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Steps and lines");
    builtins! { vocabulary;
        Fixed "cell.step(direction)", "The next cell in a direction or along a link, if there is one.",
            Lean(|c: &mut C, cell, direction| next(c, cell, direction));
        Fixed "cell.step(direction, number)", "The cell so many steps on.", steps;
        Fixed "cells.step(direction)", "Everywhere that one step leads from any of these cells.",
            |c: &mut C, cells: Cells, direction| Ok(Cells(step(c, cells.0, direction)));
        Fixed "direction.opposite", "The way back, also along a link.", opposite;
        Fixed "cells.ray(direction, through)", "The cells reached by sliding over `through`, with the first cell that stops the slide.", ray;
        Fixed "cell.line(direction, length)", "That many cells in a row, from this one; fewer at an edge.", line;
    }
}

#[inline(always)]
pub(super) fn next(c: &C, cell: Cell, direction: Direction) -> Result<Option<Cell>, Fault> {
    let way = c.spec().geometry.way(direction);
    if c.is_strict && way.branches {
        check_fork(c, way, cell)?;
    }
    Ok(way.next[cell.index()])
}

#[cold]
fn check_fork(c: &C, way: &Way, cell: Cell) -> Result<(), Fault> {
    choose(c, way, cell, way.departures(cell)).map(drop)
}

fn opposite(c: &mut C, direction: Direction) -> Result<Option<Direction>, Fault> {
    let way = c.spec().geometry.way(direction);
    match u8::try_from(way.opposite) {
        Ok(index) => Ok(Some(Direction(index))),
        Err(_) => past_limit!("links and their opposites are more than the limit of 248, so `{}` has none", way.name),
    }
}

/// The first of the steps from a cell. It is a slip if another leads elsewhere.
pub(super) fn choose<'a>(
    c: &C,
    way: &Way,
    from: Cell,
    mut hops: impl Iterator<Item = &'a Hop>,
) -> Result<Option<&'a Hop>, Fault> {
    let Some(first) = hops.next() else { return Ok(None) };
    if let Some(other) = c.is_strict.then(|| hops.find(|hop| hop.to() != first.to())).flatten() {
        let [from, first, other] = [from, first.to(), other.to()].map(|cell| c.spec().cell_name(cell));
        c.slip(
            format!("the link `{}` forks at {from}, and this goes to {first} and never to {other}", way.name),
            "a set of cells steps every way at once; to say what is straight on, write the link as a list of paths",
        )?;
    }
    Ok(Some(first))
}

/// Visits so many cells after this one, and says whether there were so many.
#[inline]
fn walk(c: &C, mut cell: Cell, direction: Direction, steps: usize, mut visit: impl FnMut(Cell)) -> Result<bool, Fault> {
    let (way, mut last) = (c.spec().geometry.way(direction), None);
    for _ in 0..steps {
        let next = if way.branches {
            last = match last {
                Some(hop) => choose(c, way, cell, way.onward(hop))?,
                None => choose(c, way, cell, way.departures(cell))?,
            };
            last.map(Hop::to)
        } else {
            way.next[cell.index()]
        };
        let Some(next) = next else { return Ok(false) };
        cell = next;
        visit(cell);
    }
    Ok(true)
}

#[inline]
fn steps(c: &mut C, cell: Cell, direction: Direction, steps: i64) -> Result<Option<Cell>, Fault> {
    if steps < 0 {
        c.slip(format!("{steps} steps lead nowhere, so this gives none"), "step in the `.opposite` direction")?;
        return Ok(None);
    }
    c.spend(steps.min(i32::MAX.into()) as usize)?;
    let mut end = cell;
    Ok(walk(c, cell, direction, steps as usize, |cell| end = cell)?.then_some(end))
}

fn line(c: &mut C, cell: Cell, direction: Direction, length: i64) -> Result<Cells, Fault> {
    if length < 0 {
        c.slip(format!("a line of {length} cells is empty"), "give a length, and the `.opposite` direction")?;
    }
    let (length, mut found) = (length.clamp(0, c.spec().geometry.cells.len() as i64) as usize, blank(c));
    c.spend(length)?;
    if length > 0 {
        bits::insert(&mut found, cell.index());
        walk(c, cell, direction, length - 1, |cell| bits::insert(&mut found, cell.index()))?;
    }
    Ok(kept(c, &found))
}

pub(super) fn ray(c: &mut C, from: Cells, direction: Direction, through: Cells) -> Result<Cells, Fault> {
    if c.spec().geometry.way(direction).branches {
        return branching_ray(c, from, direction, through);
    }
    let (mut reached, mut front) = (c.scratch.build(c.width, |_| 0), from.0);
    while !c.scratch.is_empty(front, c.width) {
        c.spend(c.width)?;
        let next = step(c, front, direction);
        let new = without(c, next, reached);
        (reached, front) = (or(c, reached, new), and(c, new, through.0));
    }
    Ok(Cells(reached))
}

/// It takes every branch, and never turns back.
fn branching_ray(c: &mut C, from: Cells, direction: Direction, through: Cells) -> Result<Cells, Fault> {
    let (spec, through, mut reached) = (c.table.spec.clone(), copied(c, through), blank(c));
    let way = spec.geometry.way(direction);
    let mut pending: SmallVec<[&Hop; 16]> = c.members(&from).flat_map(|cell| way.leaving(cell)).collect();
    let mut taken = std::collections::HashSet::new();
    while let Some(hop) = pending.pop() {
        c.spend(1)?;
        bits::insert(&mut reached, hop.to().index());
        if bits::contains(&through, hop.to().index()) && taken.insert(std::ptr::from_ref(hop)) {
            pending.extend(way.onward(hop));
        }
    }
    Ok(kept(c, &reached))
}
