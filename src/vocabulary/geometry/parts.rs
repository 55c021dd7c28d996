//! The parts of a board: its regions, its edges and corners, and the stacks on its cells.

use std::sync::Arc;

use super::{C, Cells, List, Mark, Vocabulary, blank, builtins, kept};
use crate::spec::{Cell, Direction, Kind, Seat, Seats, Zone};
use crate::state::{Fault, Piece, bits, fault};
use crate::vocabulary::cells::{self, Area};
use crate::vocabulary::values::Game;

pub fn add(vocabulary: &mut Vocabulary, c: &C) {
    vocabulary.topic("Edges, corners and regions");
    builtins! { vocabulary;
        Fixed "cells.touching(zone)", "From a grid's cells, its edges or its corners, those of another of the three that touch them.",
            |c: &mut C, cells, zone| contacts(c, cells, zone, None);
        Fixed "cells.step(direction, zone)", "Only those that lie in that direction: one for a cell, or a set for a set.",
            |c: &mut C, cell: Cell, direction, zone| {
                need_contact(c, cell, zone)?;
                Ok(touching(c, cell, zone, Some(direction)).next())
            };
        Fixed "cells.step(direction, zone)", "", |c: &mut C, cells, direction, zone| contacts(c, cells, zone, Some(direction));
        Fixed "zone.regions", "All its regions, in the order written.", all_regions;
    }
    regions(vocabulary, c);
    vocabulary.topic("Stacks");
    vocabulary.on_cells(stacks::<Zone>);
    stacks::<Cells>(vocabulary);
    builtins! { vocabulary;
        Pure "cell.owners", "The seats that have a piece on it.", |c: &mut C, cell| {
            let has_one = |&seat: &Seat| holds(c, seat, cell);
            Ok(c.spec().everyone().iter().filter(has_one).collect::<Seats>())
        };
        Pure "cell.stack", "The kinds of its pieces, from the bottom up.", stack;
        Pure "cells.pieces_of(seats)", "How many pieces of these seats lie on these cells.", |c: &mut C, cells: Cells, seats: Seats| {
            let pieces = || c.members(&cells).flat_map(|cell| c.table.position.pieces(c.spec(), cell));
            let (all, own) = (pieces().count(), pieces().filter(|&piece| is_among(piece, seats)).count());
            c.spend(all / 4).map(|()| own)
        };
    }
}

fn stacks<A: Area>(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Pure "area.topped_by(seats)", "The cells whose top piece is of one of these seats.",
            |c: &mut C, area: A, seats| cells::select(c, area, |_, piece| is_among(piece, seats));
        Pure "area.stacked(number)", "The cells with at least so many pieces.", |c: &mut C, area: A, least: i64| {
            let cells = area.within(c, |position, at| if least > 0 { position.occupied(at) } else { u64::MAX })?;
            c.spend(c.width * 8)?;
            let is_high = |cell| c.table.position.height(&c.table.spec, Cell::at(cell)) as i64 >= least;
            Ok(Cells(c.scratch.filter(cells.0, c.width, is_high)))
        };
    }
}

fn is_among(piece: Piece, seats: Seats) -> bool {
    piece.owner().is_some_and(|owner| seats.contains(owner))
}

fn holds(c: &C, seat: Seat, cell: Cell) -> bool {
    c.table.position.of_seat(seat, cell.index() / 64) >> (cell.index() % 64) & 1 == 1
}

fn stack(c: &mut C, cell: Cell) -> Result<List<Kind>, Fault> {
    c.spend(c.table.position.height(c.spec(), cell))?;
    let pieces = c.table.position.pieces(&c.table.spec, cell);
    if pieces.clone().any(Piece::is_undecided) {
        fault!("nobody has looked at a piece on {} since it was shuffled", c.spec().cell_name(cell);
            help "first `reveal()` it, or `show_to([])` to let only the script look");
    }
    Ok(List::new(c.scratch.list(pieces.filter_map(Piece::kind).map(|kind| kind.0.into()))))
}

#[inline]
fn need_contact(c: &C, cell: Cell, other: Zone) -> Result<(), Fault> {
    let own = c.spec().zone_of(cell);
    let grid = |zone| c.spec().zone(zone).part_of.map_or(zone, |(grid, _)| grid);
    if own == other || grid(own) != grid(other) {
        fault!("the cells of {} do not lie between those of {}", c.spec().zone(other).title, c.spec().zone(own).title;
            help "this joins a grid and the zones that are `edges_of` or `corners_of` it; within one zone, use `neighbours()`");
    }
    Ok(())
}

#[inline]
fn touching(c: &C, cell: Cell, zone: Zone, direction: Option<Direction>) -> impl Iterator<Item = Cell> {
    let span = &c.spec().zone(zone).span;
    let is_meant =
        move |(other, way): &&(Cell, Direction)| span.contains(&other.index()) && direction.is_none_or(|it| it == *way);
    c.spec().geometry.contacts[cell.index()].iter().filter(is_meant).map(|(other, _)| *other)
}

fn contacts(c: &mut C, cells: Cells, zone: Zone, direction: Option<Direction>) -> Result<Cells, Fault> {
    let mut found = blank(c);
    c.spend(c.scratch.count(cells.0, c.width))?;
    for cell in c.members(&cells) {
        need_contact(c, cell, zone)?;
        touching(c, cell, zone, direction).for_each(|other| bits::insert(&mut found, other.index()));
    }
    Ok(kept(c, &found))
}

fn all_regions(c: &mut C, zone: Zone) -> Result<List<Cells>, Fault> {
    c.spend(c.spec().zone(zone).regions.iter().map(|region| c.width + region.cells.len() / 8).sum())?;
    let regions = c.table.spec.zone(zone).regions.iter();
    let sets: Vec<_> =
        regions.map(|it| c.scratch.gather(c.width, it.cells.iter().map(|cell| cell.index())) as i64).collect();
    Ok(List::new(c.scratch.list(sets)))
}

fn regions(vocabulary: &mut Vocabulary, c: &C) {
    let mut named: indexmap::IndexMap<&str, (bool, Vec<u64>)> = indexmap::IndexMap::new();
    for region in c.spec().zones.iter().flat_map(|zone| &zone.regions) {
        let mut words = blank(c);
        region.cells.iter().for_each(|cell| bits::insert(&mut words, cell.index()));
        // The seats' own come in the order of the seats.
        named.entry(&region.name).or_insert((region.seat.is_some(), Vec::new())).1.extend(words);
    }
    vocabulary.topic("Names from the YAML");
    for (name, (is_own, words)) in named {
        let words: Arc<[u64]> = words.into();
        vocabulary.declare("regions", name);
        if is_own {
            let own = move |c: &mut C, seat: Seat| Ok(kept(c, &words[seat.index() * c.width..]));
            vocabulary.add(Mark::Fixed, "seat.REGION", "The cells of a seat's own region.", own);
        } else {
            vocabulary
                .add(Mark::Fixed, "g.REGION", "The cells of a region.", move |c: &mut C, _: Game| Ok(kept(c, &words)));
        }
    }
}
