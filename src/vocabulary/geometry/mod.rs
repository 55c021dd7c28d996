//! Where cells lie, and what can be reached from them.

mod lines;
mod moving;
mod parts;
mod reach;
mod steps;

use smallvec::{SmallVec, smallvec};

use super::body::Lean;
use super::builtin::builtins;
use super::values::{Cells, List};
use super::{Context, Mark, Operand, Vocabulary};
use crate::spec::{Cell, Direction, Spec, Ty, Word, Zone, ZoneSpec};
use crate::state::{Fault, bits, fault};

type C = Context;

pub fn add(vocabulary: &mut Vocabulary, c: &Context) {
    let spec = c.table.spec.clone();
    vocabulary.topic("Coordinates");
    vocabulary.on_cells(|vocabulary| coordinates(vocabulary, spec));
    steps::add(vocabulary);
    lines::add(vocabulary);
    reach::add(vocabulary);
    moving::add(vocabulary);
    parts::add(vocabulary, c);
}

fn coordinates(vocabulary: &mut Vocabulary, spec: std::sync::Arc<Spec>) {
    builtins! { vocabulary;
        Fixed "zone.cell(name)", "The cell of that name, such as `\"a1\"` or `\"store\"`.",
            named => shortcut(move |ty, args| named_at_load(&spec, ty, args));
        Fixed "zone.cell(number)", "Its nth cell, from 1: a slot by its number.", |c: &mut C, zone, number: i64| {
            let cell = usize::try_from(number).ok().and_then(|n| c.spec().zone(zone).cells().nth(n.checked_sub(1)?));
            cell.filter(|_| c.spec().zone(zone).has_cells()).ok_or_else(|| outside(c, zone, "cell", number))
        };
        Fixed "zone.cell(file, rank)", "The cell there, if there is one. Both count from 1, or from the far edge if negative.",
            |c: &mut C, zone, file, rank| Ok(Some(c.spec().zone(zone)).filter(|z| z.has_cells()).and_then(|z| z.cell_at(file, rank)));
        Fixed "zone.row(rank)", "The cells of a rank; -1 is the last.", rank_of;
        Fixed "zone.column(file)", "The cells of a file; 1 is `a`.", file_of;
        Fixed "cell.file", "Its file as a number; without coordinates, its place among the zone's cells.",
            Lean(|c: &mut C, cell: Cell| Ok(i64::from(c.spec().geometry.cells[cell.index()].file))) => sure();
        Fixed "cell.rank", "Its rank.", Lean(|c: &mut C, cell: Cell| Ok(i64::from(c.spec().geometry.cells[cell.index()].rank))) => sure();
        Fixed "cell.row", "The cells of its rank.", |c: &mut C, cell: Cell| {
            rank_of(c, c.spec().zone_of(cell), c.spec().geometry.cells[cell.index()].rank.into())
        };
        Fixed "cell.column", "The cells of its file.", |c: &mut C, cell: Cell| {
            file_of(c, c.spec().zone_of(cell), c.spec().geometry.cells[cell.index()].file.into())
        };
        Fixed "cell.zone", "The zone that it is in.", |c: &mut C, cell| Ok(c.spec().zone_of(cell)) => sure();
        Fixed "cells.files", "The files of these cells, each once, in order.", files;
        Fixed "cells.on(zone)", "The same cell, or cells, of another zone of the same size.", on;
        Fixed "cells.on(zone)", "", |c: &mut C, cells: Cells, zone| {
            let mut mapped = smallvec::SmallVec::<[usize; 64]>::new();
            c.each_cell(cells.0, |c, cell| on(c, cell, zone).map(|cell| mapped.push(cell.index())))?;
            Ok(Cells(c.scratch.gather(c.width, mapped)))
        };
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
fn rank_of(c: &mut C, id: Zone, rank: i64) -> Result<Cells, Fault> {
    let zone = c.table.spec.zone(id);
    let Some((_, before)) = zone.counted(1, rank).filter(|_| zone.has_cells()) else {
        return Err(outside(c, id, "rank", rank));
    };
    let files = zone.size().0;
    if zone.chart.is_some() {
        let cells = (1..=files as i64).filter_map(|file| zone.cell_at(file, rank));
        return Ok(Cells(c.scratch.gather(c.width, cells.map(Cell::index))));
    }
    let start = zone.span.start + before * files;
    Ok(Cells(c.scratch.build(c.width, |index| bits::span_word(&(start..start + files), index))))
}

#[inline]
fn file_of(c: &mut C, id: Zone, file: i64) -> Result<Cells, Fault> {
    let zone = c.table.spec.zone(id);
    let Some((before, _)) = zone.counted(file, 1).filter(|_| zone.has_cells()) else {
        return Err(outside(c, id, "file", file));
    };
    let (files, ranks) = zone.size();
    if zone.chart.is_some() {
        let cells = (1..=ranks as i64).filter_map(|rank| zone.cell_at(file, rank));
        return Ok(Cells(c.scratch.gather(c.width, cells.map(Cell::index))));
    }
    Ok(Cells(c.scratch.gather(c.width, (0..ranks).map(|rank| zone.span.start + before + rank * files))))
}

#[inline]
fn files(c: &mut C, cells: Cells) -> Result<List<i64>, Fault> {
    let (places, mut near, mut farthest) = (&c.table.spec.geometry.cells, 0u64, 0);
    for index in 0..c.width {
        for file in bits::ones(c.scratch.word(cells.0, c.width, index)).map(|bit| places[64 * index + bit].file) {
            (near, farthest) = (near | 1 << (file % 64), farthest | file);
        }
    }
    if farthest >= 64 {
        return far_files(c, cells);
    }
    let files = c.scratch.list(bits::ones(near).map(|file| file as i64));
    c.spend(c.width * 8).map(|()| List::new(files))
}

#[cold]
fn far_files(c: &mut C, cells: Cells) -> Result<List<i64>, Fault> {
    let file = |cell: Cell| i64::from(c.spec().geometry.cells[cell.index()].file);
    let files: std::collections::BTreeSet<i64> = c.members(&cells).map(file).collect();
    c.spend(c.scratch.count(cells.0, c.width)).map(|()| List::new(c.scratch.list(files)))
}

#[inline]
fn on(c: &mut C, cell: Cell, other: Zone) -> Result<Cell, Fault> {
    let (from, to) = (c.spec().zone(c.spec().zone_of(cell)), c.spec().zone(other));
    if !from.is_shaped_like(to) {
        fault!("{} and {} do not have the same cells", from.title, to.title);
    }
    Ok(Cell::at(cell.index() - from.span.start + to.span.start))
}

#[inline(always)]
fn step(c: &mut C, cells: u64, direction: Direction) -> u64 {
    c.scratch.shift(cells, c.width, &c.table.spec.geometry.way(direction).shifts)
}

#[inline(always)]
fn and(c: &mut C, a: u64, b: u64) -> u64 {
    c.scratch.zip(a, b, c.width, |a, b| a & b)
}

#[inline(always)]
fn or(c: &mut C, a: u64, b: u64) -> u64 {
    c.scratch.zip(a, b, c.width, |a, b| a | b)
}

#[inline(always)]
fn without(c: &mut C, a: u64, b: u64) -> u64 {
    c.scratch.zip(a, b, c.width, |a, b| a & !b)
}

/// A set of cells outside the scratch memory, to change in place.
type Words = SmallVec<[u64; 8]>;

#[inline]
fn blank(c: &C) -> Words {
    if c.width <= 8 { Words::from_buf_and_len([0; 8], c.width) } else { smallvec![0; c.width] }
}

#[inline]
fn copied(c: &C, cells: Cells) -> Words {
    Words::from_slice(c.scratch.words(&cells.0, c.width))
}

#[inline]
fn kept(c: &mut C, words: &[u64]) -> Cells {
    Cells(c.scratch.build(c.width, |index| words[index]))
}
