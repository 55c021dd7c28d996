//! Neighbours, groups and their liberties, and how far things are when ways are blocked.

use super::{C, Cells, List, Vocabulary, Words, and, blank, builtins, copied, kept, or, without};
use crate::spec::{Cell, Direction, Geometry};
use crate::state::{Fault, Piece, bits};

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Neighbours, groups and reach");
    builtins! { vocabulary;
        Fixed "cells.neighbours()", "The cells that touch any of these.",
            |c: &mut C, cells: Cells| Ok(Cells(c.scratch.shift(cells.0, c.width, &c.table.spec.geometry.touching)));
        Fixed "cells.around()", "The same, always with the diagonals.",
            |c: &mut C, cells: Cells| Ok(Cells(c.scratch.shift(cells.0, c.width, &c.table.spec.geometry.around)));
        Fixed "cell.group(within)", "The cells of `within` that a chain of neighbours joins to this one.",
            |c: &mut C, cell: Cell, within: Cells| group(c, cell.index(), within.0).map(Cells);
        Fixed "cells.groups()", "These cells, split into connected groups.", groups;
        Pure "cells.liberties()", "The empty cells beside the groups that stand on these. A group is one seat's connected pieces.", liberties;
        Pure "cells.surrounded()", "Those of these groups that have no liberty, whole.", surrounded;
        Fixed "cells.distance(others)", "The fewest steps between neighbours from any of these to any of the others; none if there is no way.",
            distance;
        Fixed "cells.distance(others, blocked)", "The same, entering no cell and crossing no edge or corner that is in `blocked`.",
            |c: &mut C, from, to, blocked| Ok(spread(c, from, blocked, i64::MAX, Some(to))?.1);
        Fixed "cells.reach(blocked)", "These cells, and all to which there is such a way.",
            |c: &mut C, from, blocked| spread(c, from, blocked, i64::MAX, None).map(|(cells, _)| kept(c, &cells));
        Fixed "cells.reach(blocked, steps)", "The same, in at most so many steps.",
            |c: &mut C, from, blocked, steps| spread(c, from, blocked, steps, None).map(|(cells, _)| kept(c, &cells));
        Fixed "cell.step(direction, blocked)", "The next cell, unless it or the edge before it is in `blocked`.", step_past;
    }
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

#[inline]
fn is_parted(geometry: &Geometry, from: Cell, to: Cell, blocked: &[u64]) -> bool {
    geometry.gates[from.index()].iter().any(|&(gate, beyond)| beyond == to && bits::contains(blocked, gate.index()))
}

fn step_past(c: &mut C, from: Cell, direction: Direction, blocked: Cells) -> Result<Option<Cell>, Fault> {
    let (geometry, blocked) = (&c.spec().geometry, c.scratch.words(&blocked.0, c.width));
    let next = super::steps::next(c, from, direction)?;
    Ok(next.filter(|&to| !bits::contains(blocked, to.index()) && !is_parted(geometry, from, to, blocked)))
}

/// All that is reached in so many steps; or, as soon as one of `goal` is, after how many.
fn spread(
    c: &mut C,
    from: Cells,
    blocked: Cells,
    most: i64,
    goal: Option<Cells>,
) -> Result<(Words, Option<i64>), Fault> {
    let (mut reached, geometry, queue) = (copied(c, from), &c.table.spec.geometry, &mut c.pending);
    let blocked = c.scratch.words(&blocked.0, c.width);
    let goal = goal.as_ref().map_or(&[][..], |goal| c.scratch.words(&goal.0, c.width));
    queue.extend(bits::members(&reached).map(|cell| cell as u16));
    let (mut done, mut steps) = (0, 0);
    let distance = loop {
        let front = done..queue.len();
        if queue[done..].iter().any(|&cell| bits::contains(goal, cell.into())) {
            break Some(steps);
        }
        if front.is_empty() || steps >= most {
            break None;
        }
        (done, steps) = (front.end, steps + 1);
        for at in front {
            let cell = Cell(queue[at]);
            for &(word, near) in &geometry.adjacent[cell.index()].0 {
                let open = near & !reached[usize::from(word)] & !blocked[usize::from(word)];
                for to in bits::ones(open).map(|bit| Cell(word * 64 + bit as u16)) {
                    if !is_parted(geometry, cell, to, blocked) {
                        bits::insert(&mut reached, to.index());
                        queue.push(to.0);
                    }
                }
            }
        }
    };
    queue.clear();
    c.spend(c.width + done / 2).map(|()| (reached, distance))
}

/// Gathers the group on `start` in `c.pending` and `met`, until `goes_on` is false for some cells beside it.
/// It gets those as a word's index and its bits.
#[inline]
fn explore(c: &mut C, start: Cell, met: &mut [u64], mut goes_on: impl FnMut(usize, u64) -> bool) -> bool {
    let (position, adjacent, group) = (&c.table.position, &c.table.spec.geometry.adjacent, &mut c.pending);
    let owner = position.top(start).map(Piece::owner);
    bits::insert(met, start.index());
    group.push(start.0);
    let mut done = 0;
    while let Some(&cell) = group.get(done) {
        done += 1;
        for &(word, near) in &adjacent[usize::from(cell)].0 {
            let index = usize::from(word);
            if !goes_on(index, near & !position.occupied(index)) {
                return false;
            }
            for next in bits::ones(near & !met[index]).map(|bit| Cell(word * 64 + bit as u16)) {
                if position.top(next).map(Piece::owner) == owner {
                    bits::insert(met, next.index());
                    group.push(next.0);
                }
            }
        }
    }
    true
}

fn liberties(c: &mut C, cells: Cells) -> Result<Cells, Fault> {
    let (mut met, mut found) = (blank(c), blank(c));
    for start in bits::members(&copied(c, cells)).map(Cell::at) {
        if c.table.position.top(start).is_some() && !bits::contains(&met, start.index()) {
            explore(c, start, &mut met, |index, empty| {
                found[index] |= empty;
                true
            });
        }
        let size = c.pending.drain(..).len();
        c.spend(1 + size)?;
    }
    Ok(kept(c, &found))
}

fn surrounded(c: &mut C, cells: Cells) -> Result<Cells, Fault> {
    let (mut starts, mut found) = (copied(c, cells), blank(c));
    // Most pieces have a liberty of their own, and are ruled out all at once.
    let empty = c.scratch.build(c.width, |index| !c.table.position.occupied(index));
    let free = c.scratch.shift(empty, c.width, &c.table.spec.geometry.touching);
    for index in 0..c.width {
        starts[index] &= c.table.position.occupied(index) & !c.scratch.word(free, c.width, index);
        while let Some(bit) = bits::ones(starts[index]).next() {
            let mut met = blank(c);
            let is_shut_in = explore(c, Cell::at(index * 64 + bit), &mut met, |_, empty| empty == 0);
            for at in 0..c.width {
                starts[at] &= !met[at];
                found[at] |= if is_shut_in { met[at] } else { 0 };
            }
            let size = c.pending.drain(..).len();
            c.spend(c.width + size / 2)?;
        }
    }
    Ok(kept(c, &found))
}
