//! Moving as a seat sees it, and by the patterns that a grid gives its kinds.

use super::{C, Cells, Vocabulary, blank, builtins, file_of, kept, or, outside, rank_of};
use crate::spec::{Cell, Direction, Kind, Pattern, Seat, Seats, Zone};
use crate::state::{Fault, bits, fault};

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Ways of moving");
    builtins! { vocabulary;
        Fixed "seat.forward", "The direction in which it faces.", |c: &mut C, seat: Seat| Ok(c.spec().geometry.forward[seat.index()]);
        Fixed "seat.facing(direction)", "A direction as that seat sees it: `up` is its forward, and `left` its own left.", facing;
        Fixed "zone.row(rank, seat)", "The cells of a rank, counted from that seat's side.", own_row;
        Fixed "cell.rank_for(seat)", "Its rank, counted from that seat's side.", own_rank;
        Fixed "cells.rays(directions, through)", "Their `ray` in each of these directions.", rays;
        Pure "cells.attacks()", "The cells that the pieces on these reach by their `patterns`, empty or not.",
            |c: &mut C, cells| attacks(c, cells, None);
        Pure "cells.attacks_as(kind, seat)", "The same, were they that seat's pieces of that kind.",
            |c: &mut C, cells, kind, seat| attacks(c, cells, Some((kind, Some(seat))));
        Pure "cells.attackers(seats)", "The cells with a piece of these seats that attacks any of these cells.", attackers;
    }
}

fn facing(c: &mut C, seat: Seat, direction: Direction) -> Result<Direction, Fault> {
    if direction.opposite().is_none() {
        fault!("`{}` is a link, which runs the same way for every seat", c.spec().geometry.way(direction).name;
            help "its `.opposite` leads back");
    }
    Ok(Direction((direction.0 + c.spec().geometry.forward[seat.index()].0) % 8))
}

/// Whether a seat's ranks are the board's files, and whether it counts them from the far edge.
#[inline]
fn outlook(c: &C, zone: Zone, seat: Seat) -> (bool, bool) {
    match c.spec().geometry.quarter(Some(seat)) {
        quarter @ (0 | 2) => (false, (quarter == 2) != c.spec().zone(zone).from_top),
        quarter => (true, quarter == 3),
    }
}

#[inline]
fn own_row(c: &mut C, zone: Zone, rank: i64, seat: Seat) -> Result<Cells, Fault> {
    let (is_sideways, is_reversed) = outlook(c, zone, seat);
    let counted = if is_reversed { rank.saturating_neg() } else { rank };
    let found = if is_sideways { file_of(c, zone, counted) } else { rank_of(c, zone, counted) };
    found.map_err(|_| outside(c, zone, "rank", rank))
}

#[inline]
fn own_rank(c: &mut C, cell: Cell, seat: Seat) -> Result<usize, Fault> {
    let place = &c.spec().geometry.cells[cell.index()];
    let ((is_sideways, is_reversed), (files, ranks)) = (outlook(c, place.zone, seat), c.spec().zone(place.zone).size());
    let (rank, ranks) = if is_sideways { (usize::from(place.file), files) } else { (usize::from(place.rank), ranks) };
    Ok(if is_reversed { ranks + 1 - rank } else { rank })
}

fn rays(c: &mut C, from: Cells, directions: super::List<Direction>, through: Cells) -> Result<Cells, Fault> {
    let mut found = c.scratch.build(c.width, |_| 0);
    for at in 0..crate::state::Scratch::list_len(directions.0) {
        c.spend(1)?;
        let ray = super::steps::ray(c, from, Direction(c.scratch.item(directions.0, at) as u8), through)?;
        found = or(c, found, ray.0);
    }
    Ok(Cells(found))
}

#[inline(always)]
fn slide(c: &C, pattern: &Pattern, from: Cell, visit: impl FnMut(Cell)) {
    pattern.slide(from, |cell| c.table.position.top(cell).is_some(), visit);
}

#[cold]
fn lacks_patterns(c: &C, cell: Cell) -> Fault {
    let zone = &c.spec().zone(c.spec().zone_of(cell)).name;
    Fault::new(format!("`{zone}` does not say how its pieces move")).help("give the zone `patterns`")
}

#[inline]
fn attacks(c: &mut C, cells: Cells, piece: Option<(Kind, Option<Seat>)>) -> Result<Cells, Fault> {
    let (mut found, spec, mut work) = (blank(c), c.spec(), 0);
    for from in c.members(&cells) {
        let patterns = &spec.zone(spec.zone_of(from)).patterns;
        if patterns.kinds.is_empty() {
            return Err(lacks_patterns(c, from));
        }
        let piece = piece.or_else(|| c.table.position.top(from).and_then(|it| Some((it.kind()?, it.owner()))));
        let Some(pattern) = piece.and_then(|(kind, owner)| patterns.of(kind, spec.geometry.quarter(owner))) else {
            continue;
        };
        for &(word, bits) in &pattern.leaps(from).0[..] {
            found[usize::from(word)] |= bits;
        }
        slide(c, pattern, from, |to| {
            bits::insert(&mut found, to.index());
            work += 1;
        });
        work += 4;
    }
    c.spend(work / 4)?;
    Ok(kept(c, &found))
}

#[inline]
fn attackers(c: &mut C, cells: Cells, seats: Seats) -> Result<Cells, Fault> {
    let (mut found, spec, position, mut work) = (blank(c), c.spec(), &c.table.position, 0);
    for target in c.members(&cells) {
        let patterns = &spec.zone(spec.zone_of(target)).patterns;
        if patterns.kinds.is_empty() {
            return Err(lacks_patterns(c, target));
        }
        for seat in seats.iter() {
            let quarter = spec.geometry.quarter(Some(seat));
            work += patterns.kinds.len();
            for (kind, pattern) in patterns.kinds.iter().filter_map(|&kind| Some((kind, patterns.of(kind, quarter)?))) {
                for &(word, sources) in &pattern.sources(target).0 {
                    let word = usize::from(word);
                    let near = sources & position.of_kind(kind, word) & position.of_seat(seat, word);
                    for from in bits::ones(near).map(|bit| Cell::at(word * 64 + bit)) {
                        let mut hits = pattern.leaps(from).contains(target);
                        slide(c, pattern, from, |to| hits |= to == target);
                        if hits
                            && position.top(from).is_some_and(|it| (it.kind(), it.owner()) == (Some(kind), Some(seat)))
                        {
                            bits::insert(&mut found, from.index());
                        }
                        work += 8;
                    }
                }
            }
        }
    }
    c.spend(work / 4)?;
    Ok(kept(c, &found))
}
