//! Neighbours, groups and their liberties, and how far things are when ways are blocked.

use super::{C, Cells, List, Vocabulary, Words, and, builtins, copied, kept, or, without};
use crate::spec::{Cell, Direction, Geometry, Seat};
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

/// The cells whose top piece is a seat's, or nobody's.
fn held_by(c: &mut C, owner: Option<Seat>) -> u64 {
    let (position, spec) = (&c.table.position, &c.table.spec);
    let owned = |at| spec.everyone().iter().fold(0, |all, seat| all | position.of_seat(seat, at));
    if spec.geometry.stacks > 0 {
        let occupied = c.scratch.build(c.width, |at| position.occupied(at));
        return c
            .scratch
            .filter(occupied, c.width, |cell| position.top(Cell::at(cell)).map(Piece::owner) == Some(owner));
    }
    c.scratch
        .build(c.width, |at| owner.map_or_else(|| position.occupied(at) & !owned(at), |it| position.of_seat(it, at)))
}

/// Calls `visit` for each owner of a piece on these cells, with those of them that are its own, and with all its cells.
fn by_owner(c: &mut C, cells: u64, mut visit: impl FnMut(&mut C, u64, u64) -> Result<(), Fault>) -> Result<(), Fault> {
    let mut rest = c.scratch.map(cells, c.width, |at, word| word & c.table.position.occupied(at));
    while let Some(first) = bits::members(c.scratch.words(&rest, c.width)).next() {
        c.spend(c.width * 8)?;
        let all = held_by(c, c.table.position.top(Cell::at(first)).and_then(Piece::owner));
        let own = and(c, rest, all);
        rest = without(c, rest, all);
        visit(c, own, all)?;
    }
    Ok(())
}

/// The cells of `within` that are joined to `start`; or enough of them to hold all of `wanted`.
fn joined(c: &mut C, start: u64, within: u64, wanted: u64) -> Result<u64, Fault> {
    if let Some((joined, steps)) = c.scratch.spread([start, within, wanted], &c.table.spec.geometry) {
        return c.spend(steps).map(|()| joined);
    }
    let (mut front, mut rest, mut wanted) = (start, without(c, within, start), without(c, wanted, start));
    while !c.scratch.is_empty(front, c.width) && !c.scratch.is_empty(wanted, c.width) {
        c.spend(c.width)?;
        let next = c.scratch.shift(front, c.width, &c.table.spec.geometry.touching);
        front = and(c, next, rest);
        (rest, wanted) = (without(c, rest, front), without(c, wanted, front));
    }
    Ok(without(c, within, rest))
}

fn liberties(c: &mut C, cells: Cells) -> Result<Cells, Fault> {
    let mut groups = c.scratch.build(c.width, |_| 0);
    by_owner(c, cells.0, |c, own, all| joined(c, own, all, all).map(|joined| groups = or(c, groups, joined)))?;
    let beside = c.scratch.shift(groups, c.width, &c.table.spec.geometry.touching);
    Ok(Cells(c.scratch.map(beside, c.width, |at, word| word & !c.table.position.occupied(at))))
}

fn surrounded(c: &mut C, cells: Cells) -> Result<Cells, Fault> {
    // Most pieces have a liberty of their own, and are ruled out all at once.
    let empty = c.scratch.build(c.width, |index| !c.table.position.occupied(index));
    let free = c.scratch.shift(empty, c.width, &c.table.spec.geometry.touching);
    let (doubtful, mut found) = (without(c, cells.0, free), c.scratch.build(c.width, |_| 0));
    by_owner(c, doubtful, |c, own, all| {
        let breathing = and(c, all, free);
        let alive = joined(c, breathing, all, own)?;
        let shut_in = without(c, own, alive);
        if c.scratch.is_empty(shut_in, c.width) {
            return Ok(());
        }
        joined(c, shut_in, all, all).map(|dead| found = or(c, found, dead))
    })?;
    Ok(Cells(found))
}
