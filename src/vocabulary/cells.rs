//! The pieces on cells: finding, moving and turning them.

use super::body::Lean;
use super::builtin::{Op, Sure, builtins};
use super::preconditions::has_cells;
use super::values::{Cells, Kinds, Typed};
use super::zones::{self, Destination};
use super::{Context, Vocabulary};
use crate::spec::{Cell, Form, Kind, Seat, Seats, Zone, ZoneSpec};
use crate::state::{Facing, Fault, Piece, Position, Spot, Table, bits, fault};

type C = Context;

/// A zone or a set of cells, where the manual says `area`.
pub trait Area: Typed {
    /// When [`Self::within`] cannot fail.
    const SURE: Sure;
    /// Its cells that are also in a set given word by word.
    fn within(self, c: &mut C, other: impl Fn(&Position, usize) -> u64) -> Result<Cells, Fault>;
}

impl Area for Zone {
    const SURE: Sure = Sure::OfCells;

    #[inline(always)]
    fn within(self, c: &mut C, other: impl Fn(&Position, usize) -> u64) -> Result<Cells, Fault> {
        let (zone, position) = (c.table.spec.zone(self), &c.table.position);
        need_cells(zone)?;
        Ok(Cells(c.scratch.build(c.width, move |index| zone.mask[index] & other(position, index))))
    }
}

#[inline]
pub fn need_cells(zone: &ZoneSpec) -> Result<(), Fault> {
    if !zone.has_cells() {
        fault!("{} is a pile, which has no cells", zone.name; help "ask a pile for `.kinds`, `.count` or `.has(kind)`");
    }
    Ok(())
}

impl Area for Cells {
    const SURE: Sure = Sure::Always;

    #[inline(always)]
    fn within(self, c: &mut C, other: impl Fn(&Position, usize) -> u64) -> Result<Cells, Fault> {
        let position = &c.table.position;
        Ok(Self(c.scratch.map(self.0, c.width, move |index, word| word & other(position, index))))
    }
}

pub fn add(vocabulary: &mut Vocabulary) {
    vocabulary.topic("Finding pieces on cells");
    builtins! { vocabulary;
        Fixed "zone.cells", "All its cells.", |c: &mut C, zone: Zone| zone.within(c, |_, _| u64::MAX) => sure_of(Sure::OfCells) => op(Op::CellsOf) => needs(has_cells());
    }
    vocabulary.on_cells(finding::<Zone>);
    finding::<Cells>(vocabulary);
    builtins! { vocabulary;
        Pure "cell.occupied", "Whether a piece lies on it.", Lean(|c: &mut C, cell| Ok(c.table.position.top(cell).is_some())) => sure() => op(Op::Occupied(true));
        Pure "cell.is_empty", "Whether none does.", Lean(|c: &mut C, cell| Ok(c.table.position.top(cell).is_none())) => sure() => op(Op::Occupied(false));
        Pure "cell.kind", "The kind of its top piece.", Lean(kind) => op(Op::KindOn);
        Pure "zone[cell]", "The same.", |c: &mut C, _: Zone, cell| kind(c, cell);
        Pure "cell.owner", "Who owns its top piece.", Lean(|c: &mut C, cell| Ok(c.table.position.top(cell).and_then(Piece::owner))) => sure() => op(Op::OwnerOn);
        Pure "cell.count", "How many pieces lie on it.", |c: &mut C, cell| Ok(c.table.position.height(c.spec(), cell)) => sure();
        Pure "cell.is_face_up", "Whether it holds a piece that everyone sees.", |c: &mut C, cell| Ok(is_face_up(c, cell));
        Pure "cells.pieces", "How many pieces lie on these cells.", |c: &mut C, cells: Cells| {
            c.spend(c.scratch.count(cells.0, c.width))?;
            let heights = c.members(&cells).map(|cell| c.table.position.height(c.spec(), cell));
            Ok(heights.sum::<usize>())
        };
        Pure "cells.kinds", "The kinds that lie on them.", |c: &mut C, cells: Cells| {
            c.spend(c.spec().kinds.len() * c.width / 8)?;
            let found = |kind: &Kind| {
                (0..c.width).any(|at| c.scratch.word(cells.0, c.width, at) & c.table.position.of_kind(*kind, at) != 0)
            };
            let kinds: smallvec::SmallVec<[usize; 16]> = c.spec().kind_ids().filter(found).map(Kind::index).collect();
            Ok(Kinds(c.scratch.gather(c.kind_width, kinds)))
        };
    }
    vocabulary.topic("Moving and turning pieces on cells");
    moving::<Zone>(vocabulary);
    moving::<Cell>(vocabulary);
    builtins! { vocabulary;
        Effect "cells.put(kind)", "Puts a new piece from the box on a cell, or on each of a set. It is nobody's, unless the zone is a seat's own.",
            |c: &mut C, cells: Cells, kind| c.each_cell(cells.0, |c, cell| c.table.put(kind, None, Spot::Cell(cell)));
        Effect "cells.put(kind, seat)", "The same, owned by a seat.", |c: &mut C, cells: Cells, kind, seat| {
            c.each_cell(cells.0, |c, cell| put_owned(c, cell, kind, seat))
        };
        Effect "cells.put(kind, seat)", "", Lean(|c: &mut C, cell, kind, seat| put_owned(c, cell, kind, seat));
        Effect "cells.remove()", "Puts each cell's top piece back in the box.",
            |c: &mut C, cells| send_each(c, cells, c.spec().the_box());
        Effect "cells.promote(kind)", "Swaps each top piece for a new one from the box, with the same owner.",
            |c: &mut C, cells: Cells, kind| c.each_cell(cells.0, |c, cell| {
                let owner = c.table.position.top(cell).and_then(Piece::owner);
                c.table.send_top(cell, Spot::Zone(c.spec().the_box()), Facing::Usual)?;
                c.table.put(kind, owner, Spot::Cell(cell))
            });
        Effect "cells.give(seat)", "Changes the owner of each top piece.",
            |c: &mut C, cells: Cells, seat| c.each_cell(cells.0, |c, cell| c.table.give(cell, seat));
        Effect "cells.reveal()", "Turns each top piece face up.", |c: &mut C, cells| turn_up(c, cells, c.spec().everyone());
        Effect "cells.show_to(seats)", "Lets these seats see each top piece; with no seats, only the script.", turn_up;
        Effect "cells.turn_back()", "Turns each top piece face down. Those who saw it are shown it with this move, and then must remember.",
            |c: &mut C, cells: Cells| c.each_cell(cells.0, |c, cell| c.table.turn_back(cell));
        Guess "cell.redeal(kind, pile)", "Trades its top piece for one of that kind from a hand or bag. Its state, and who sees it, stay.",
            |c: &mut C, cell, kind, pile| c.table.redeal(cell, kind, pile);
        Guess "cell.redeal(other)", "The same, with the top piece of another cell.", |c: &mut C, a, b| c.table.redeal_cells(a, b);
    }
}

fn finding<A: Area>(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Pure "area.empty", "The empty cells of a zone, or of a set of cells.",
            Lean(|c: &mut C, area: A| area.within(c, move |position, at| !position.occupied(at))) => sure_of(A::SURE) => op(Op::Area);
        Pure "area.occupied", "The others.", Lean(|c: &mut C, area: A| area.within(c, Position::occupied)) => sure_of(A::SURE) => op(Op::Area);
        Pure "area.of(seats)", "The cells with a piece of this seat, or of any of these.",
            Lean(|c: &mut C, area: A, seat| area.within(c, move |position, at| position.of_seat(seat, at))) => sure_of(A::SURE) => op(Op::Area);
        Pure "area.of(seats)", "", |c: &mut C, area: A, seats| area.within(c, move |position, at| of_seats(position, seats, at));
        Pure "area.of(kinds)", "The cells with a piece of this kind, or of any of these. A shuffled piece has no kind until it is looked at.",
            Lean(|c: &mut C, area: A, kind| area.within(c, move |position, at| position.of_kind(kind, at))) => sure_of(A::SURE) => op(Op::Area);
        Pure "area.of(kinds)", "", of_kinds::<A>;
        Pure "area.prey(seat, kind)", "The cells with another seat's piece that `kind` captures, according to `fn captures`.", prey::<A>;
        Pure "area.face_up", "The cells whose top piece everyone sees.", |c: &mut C, area: A| facing(c, area, true);
        Pure "area.face_down", "The other occupied cells.", |c: &mut C, area: A| facing(c, area, false);
    }
}

fn moving<P: Destination>(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Effect "cells.send(place)", "Moves the top piece of a cell, or of each of a set, to a zone or a cell.",
            Lean(|c: &mut C, cell, to: P| c.table.send_top(cell, to.spot(), Facing::Usual).map(drop));
        Effect "cells.send(place)", "", send_each::<P>;
        Effect "cell.send(kind, place)", "Moves its topmost piece of that kind.",
            |c: &mut C, cell, kind, to: P| zones::send(c, Spot::Cell(cell), kind, to.spot(), Facing::Usual);
        Effect "cells.send_all(place)", "Moves every piece on these cells.", |c: &mut C, cells: Cells, to: P| {
            c.each_cell(cells.0, |c, cell| {
                c.spend(c.table.position.height(c.spec(), cell))?;
                c.table.send_stack(cell, to.spot())
            })
        };
    }
}

#[inline(always)]
pub fn kind(c: &mut C, cell: Cell) -> Result<Option<Kind>, Fault> {
    match c.table.position.top(cell) {
        Some(piece) if piece.is_undecided() => {
            let zone = c.spec().zone(c.spec().zone_of(cell));
            if zone.form == Form::Stack {
                fault!("nobody has looked at the top of {} since it was shuffled", zone.title; help "draw it first");
            }
            fault!("nobody has looked at the piece on {} since it was shuffled", c.spec().cell_name(cell);
                help "first `reveal()` it, or `show_to([])` to let only the script look");
        }
        top => Ok(top.and_then(Piece::kind)),
    }
}

#[inline]
fn of_seats(position: &Position, seats: Seats, at: usize) -> u64 {
    seats.iter().fold(0, |cells, seat| cells | position.of_seat(seat, at))
}

#[inline]
fn of_kinds<A: Area>(c: &mut C, area: A, kinds: Kinds) -> Result<Cells, Fault> {
    let (mut few, mut many) = ([0; 8], None);
    let words = few.get_mut(..c.kind_width).unwrap_or_else(|| many.insert(vec![0; c.kind_width]));
    words.iter_mut().enumerate().for_each(|(at, word)| *word = c.scratch.word(kinds.0, c.kind_width, at));
    c.spend(c.spec().kinds.len() * c.width / 64)?;
    area.within(c, move |position, at| {
        bits::members(words).fold(0, |cells, kind| cells | position.of_kind(Kind::at(kind), at))
    })
}

#[inline]
fn prey<A: Area>(c: &mut C, area: A, seat: Seat, kind: Kind) -> Result<Cells, Fault> {
    let Some(&kinds) = c.prey.get(kind.index()) else {
        fault!("this game does not say what captures what"; help "add `fn captures(attacker, defender)` to the script");
    };
    let others = c.spec().everyone() - Seats::only(seat);
    of_kinds(c, area, Kinds(kinds))?.within(c, |position, at| of_seats(position, others, at))
}

#[inline]
fn is_face_up(c: &C, cell: Cell) -> bool {
    c.table.position.top(cell).is_some_and(|piece| piece.seen == c.spec().everyone())
}

#[inline]
fn facing<A: Area>(c: &mut C, area: A, up: bool) -> Result<Cells, Fault> {
    let everyone = c.spec().everyone();
    select(c, area, |_, piece| (piece.seen == everyone) == up)
}

/// The cells whose top piece passes a test.
#[inline]
pub fn select<A: Area>(c: &mut C, area: A, test: impl Fn(&Table, Piece) -> bool) -> Result<Cells, Fault> {
    let occupied = area.within(c, Position::occupied)?;
    c.spend(c.width * 8)?;
    Ok(Cells(c.scratch.filter(occupied.0, c.width, |cell| {
        c.table.position.top(Cell::at(cell)).is_some_and(|piece| test(&c.table, piece))
    })))
}

#[inline]
fn send_each<P: Destination>(c: &mut C, cells: Cells, to: P) -> Result<(), Fault> {
    c.each_cell(cells.0, |c, cell| c.table.send_top(cell, to.spot(), Facing::Usual).map(drop))
}

#[inline]
fn turn_up(c: &mut C, cells: Cells, seats: Seats) -> Result<(), Fault> {
    c.each_cell(cells.0, |c, cell| c.table.top_level(cell).map(|level| _ = c.table.turn_up(cell, level, seats)))
}

#[inline(always)]
fn put_owned(c: &mut C, cell: Cell, kind: Kind, seat: Seat) -> Result<(), Fault> {
    if c.is_strict {
        check_owner(c, cell, seat)?;
    }
    c.table.put(kind, Some(seat), Spot::Cell(cell))
}

#[cold]
fn check_owner(c: &C, cell: Cell, seat: Seat) -> Result<(), Fault> {
    if c.spec().zone(c.spec().zone_of(cell)).seat.is_some_and(|own| own != seat) {
        let (zone, name) = (&c.spec().zone(c.spec().zone_of(cell)).title, c.spec().seat_name(seat));
        c.slip(format!("all that lies in {zone} belongs to that seat, so this is not {name}'s"), "use a shared zone")?;
    }
    Ok(())
}
