//! Pieces in play as values: finding, moving and attaching them.

use super::builtin::{Sure, builtins};
use super::cells::Area;
use super::preconditions::Precondition;
use super::values::{Cells, Game, Kinds, Pieces, Typed};
use super::zones::Destination;
use super::{Context, Stop, Vocabulary, flat};
use crate::spec::{Cell, Kind, Seat, Seats, Zone};
use crate::state::{Fault, PieceId, Position, Scratch, Spot, Table, Whereabouts, bits, fault, need_identity};

type C = Context;

pub fn has_identity() -> Precondition {
    Box::new(|spec, _| need_identity(spec).map(drop))
}

pub fn add(vocabulary: &mut Vocabulary, c: &C) {
    // In stacks, finding the pieces is a search that is charged for.
    let if_unstacked = |sure| if c.spec().has_unstacked_pieces() { sure } else { Sure::Never };
    vocabulary.topic("Pieces in play");
    builtins! { vocabulary;
        Pure "cell.piece", "Its top piece, if there is one.", top => needs(has_identity());
        Pure "area.in_play", "The pieces on a zone's cells, or on a set of cells.", on::<Zone> => needs(has_identity()) => sure_of(if_unstacked(Sure::OfCells))
            => shortcut(flat::in_zone(c.spec()));
        Pure "area.in_play", "", on::<Cells> => needs(has_identity()) => sure_of(if_unstacked(Sure::Always));
        Pure "g.in_play", "All pieces in play, attached ones too.", |c: &mut C, _: Game| select(c, |_, _| true) => needs(has_identity());
        Pure "piece.is_in_play", "False once it has gone into a pile, behind a screen or through a shuffle. It never comes back as itself.",
            |c: &mut C, id| Ok(c.table.position.identity(id).is != Whereabouts::Gone);
        Pure "piece.kind", "Its kind. One that has left play still has its last kind, state and controller.", |c: &mut C, id| kind(c, id)
            => shortcut(flat::kind(c.spec()));
        Pure "piece.owner", "The seat from whose zone it came into play, or that it was made for.", |c: &mut C, id| Ok(c.table.position.identity(id).owner) => sure();
        Pure "piece.controller", "The seat that has it now, which `cell.owner` and `area.of(seat)` go by too.",
            |c: &mut C, id| Ok(c.table.position.controller(c.spec(), id)) => sure() => shortcut(flat::controller(c.spec()));
        Pure "piece.cell", "Where it lies; none if it is attached, or has left play.", |c: &mut C, id| Ok(cell(&c.table.position, id)) => sure();
        Pure "piece.host", "The piece that it is attached to.", |c: &mut C, id| Ok(Some(c.table.position.bearer(id)).filter(|&host| host != id));
        Pure "pieces.attached", "The pieces attached to this one, or to any of these.",
            |c: &mut C, host: PieceId| attached(c, |to| to == host) => sure() => shortcut(flat::attached(c.spec()));
        Pure "pieces.attached", "", |c: &mut C, hosts: Pieces| {
            let hosts = copied(c, hosts);
            attached(c, |to| bits::contains(&hosts, to.0.into()))
        } => sure();
        Pure "pieces.of(kinds)", "Those of this kind, or of any of these.", |c: &mut C, pieces, kind: Kind| {
            keep(c, pieces, |table, id| table.position.kind_of(&table.spec, id) == Some(kind))
        };
        Pure "pieces.of(kinds)", "", |c: &mut C, pieces, kinds: Kinds| {
            let kinds: smallvec::SmallVec<[u64; 8]> = c.scratch.words(&kinds.0, c.kind_width).into();
            keep(c, pieces, |table, id| table.position.kind_of(&table.spec, id).is_some_and(|it| bits::contains(&kinds, it.index())))
        };
        Pure "pieces.of(seats)", "Those that this seat controls, or any of these.", |c: &mut C, pieces, seats: Seats| {
            keep(c, pieces, |table, id| table.position.controller(&table.spec, id).is_some_and(|it| seats.contains(it)))
        };
        Pure "pieces.cells", "The cells that they lie on.", |c: &mut C, pieces| Ok(cells(c, pieces)) => sure();
        Pure "pieces.kinds", "Their kinds.", |c: &mut C, pieces: Pieces| {
            let kind = |id| c.table.position.kind_of(&c.table.spec, PieceId(id as u8)).map(Kind::index);
            Ok(Kinds(c.scratch.image(pieces.0, [c.piece_width, c.kind_width], kind)))
        } => sure();
        Pure "pieces.neighbours()", "The pieces on the cells that touch theirs.", |c: &mut C, pieces| {
            let own = cells(c, pieces);
            let near = Cells(c.scratch.shift(own.0, c.width, &c.table.spec.geometry.touching));
            on(c, near)
        } => sure_of(if_unstacked(Sure::Always)) => shortcut(flat::neighbours(c.spec()));
    }
    moving::<Zone>(vocabulary);
    moving::<Cell>(vocabulary);
    builtins! { vocabulary;
        Effect "pieces.remove()", "Puts them back in the box.", |c: &mut C, pieces| send(c, pieces, c.spec().the_box());
        Effect "pieces.give(seat)", "Changes the controller of pieces in a shared zone. In a seat's own zone, `send` them instead.", give;
        Effect "zone.create(kind)", "Puts a new piece on the zone's first empty cell and gives it; none if there is no room.",
            create => needs(has_identity());
        Effect "zone.attach(kind, host)", "Attaches a piece from a hand or bag to one in play, face up, and gives it.",
            |c: &mut C, zone, kind, host| c.table.attach(Some(zone), kind, host);
        Effect "piece.attach(kind)", "Attaches a new piece from the box to this one, and gives it.",
            |c: &mut C, host, kind| c.table.attach(None, kind, host);
        Effect "piece.attach_to(host)", "Attaches a piece that is in play to another.", |c: &mut C, id, host| c.table.reattach(id, host);
    }
}

fn moving<D: Destination>(vocabulary: &mut Vocabulary) {
    builtins! { vocabulary;
        Effect "pieces.send(place)",
            "Moves each, attached or not. From cell to cell a piece keeps its state and attachments. Into a pile it loses its state, and what is still attached follows it.",
            send::<D>;
    }
}

/// For compiled code, which has values as bits.
impl Context {
    #[inline(always)]
    pub fn cell_under(&self, piece: i64) -> i64 {
        cell(&self.table.position, PieceId(piece as u8)).pack()
    }

    #[inline(always)]
    pub fn listed(&mut self, pieces: i64) -> Result<i64, Stop> {
        in_order(self, Pieces(pieces as u64)).map(|list| list as i64).map_err(|fault| self.bail(fault))
    }

    #[inline(always)]
    pub fn cells_under(&mut self, pieces: i64) -> i64 {
        cells(self, Pieces(pieces as u64)).pack()
    }
}

/// A set's words, out of the scratch memory that the next set is made in.
#[inline]
pub fn copied(c: &C, pieces: Pieces) -> smallvec::SmallVec<[u64; 4]> {
    c.scratch.words(&pieces.0, c.piece_width).into()
}

#[inline]
pub fn top(c: &mut C, cell: Cell) -> Result<Option<PieceId>, Fault> {
    need_identity(c.spec())?;
    Ok(c.table.position.top(cell).and_then(|piece| c.table.position.id_of(piece)))
}

#[inline]
pub fn cell(position: &Position, id: PieceId) -> Option<Cell> {
    Some(position.identity(id)).filter(|it| matches!(it.is, Whereabouts::OnCell)).map(|it| it.cell)
}

#[inline]
pub fn cells(c: &mut C, pieces: Pieces) -> Cells {
    let cell = |id| cell(&c.table.position, PieceId(id as u8)).map(Cell::index);
    Cells(c.scratch.image(pieces.0, [c.piece_width, c.width], cell))
}

#[inline(always)]
pub fn kind(c: &C, id: PieceId) -> Result<Kind, Fault> {
    match c.table.position.kind_of(c.spec(), id) {
        Some(kind) => Ok(kind),
        None if cell(&c.table.position, id).is_some() => {
            fault!("nobody has looked at this piece since it was shuffled"; help "first `reveal()` its cell")
        }
        None => {
            fault!("this piece left play face down, so its kind is not known"; help "ask for its kind before it leaves")
        }
    }
}

/// The pieces in play that pass a test.
#[inline]
fn select(c: &mut C, test: impl Fn(&Table, PieceId) -> bool) -> Result<Pieces, Fault> {
    need_identity(c.spec())?;
    c.spend(c.piece_width * 8)?;
    let ids = c.table.position.ids().map(|(id, _)| id).filter(|&id| test(&c.table, id));
    Ok(Pieces(c.scratch.gather(c.piece_width, ids.map(|id| id.0.into()))))
}

/// The pieces that are attached to a host that passes a test.
#[inline]
fn attached(c: &mut C, test: impl Fn(PieceId) -> bool) -> Result<Pieces, Fault> {
    let (position, identity) = (&c.table.position, c.table.spec.identity.as_ref());
    if identity.is_none_or(|it| position.size(it.attached) == 0) {
        return Ok(Pieces(c.scratch.build(c.piece_width, |_| 0)));
    }
    let is_meant = |id| matches!(position.identity(PieceId(id as u8)).is, Whereabouts::Attached(host) if test(host));
    let found = c.scratch.build(c.piece_width, |index| {
        let mut word = 0;
        for id in 64 * index..position.ids_given().min(64 * index + 64) {
            word |= u64::from(is_meant(id)) << (id % 64);
        }
        word
    });
    Ok(Pieces(found))
}

/// Those of a set that pass a test.
#[inline]
pub fn keep(c: &mut C, pieces: Pieces, test: impl Fn(&Table, PieceId) -> bool) -> Result<Pieces, Fault> {
    c.spend(c.piece_width * 8)?;
    Ok(Pieces(c.scratch.filter(pieces.0, c.piece_width, |id| test(&c.table, PieceId(id as u8)))))
}

#[inline(always)]
fn on<A: Area>(c: &mut C, area: A) -> Result<Pieces, Fault> {
    let occupied = area.within(c, Position::occupied)?;
    if !c.spec().has_unstacked_pieces() {
        return on_stacks(c, occupied);
    }
    let position = &c.table.position;
    let id = |cell| position.id_of(position.top(Cell::at(cell))?).map(|id| id.0.into());
    Ok(Pieces(c.scratch.image(occupied.0, [c.width, c.piece_width], id)))
}

#[inline(never)]
fn on_stacks(c: &mut C, occupied: Cells) -> Result<Pieces, Fault> {
    let cells: smallvec::SmallVec<[u64; 8]> = c.scratch.words(&occupied.0, c.width).into();
    select(c, |table, id| cell(&table.position, id).is_some_and(|cell| bits::contains(&cells, cell.index())))
}

/// Calls `visit` for each, in the ruleset's order.
#[inline]
pub fn each(
    c: &mut C,
    pieces: Pieces,
    mut visit: impl FnMut(&mut C, PieceId) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let ids = in_order(c, pieces)?;
    (0..Scratch::list_len(ids)).try_for_each(|at| visit(c, PieceId(c.scratch.item(ids, at) as u8)))
}

/// As a list, in the ruleset's order.
#[inline]
pub fn in_order(c: &mut C, pieces: Pieces) -> Result<u64, Fault> {
    if c.piece_width > 1 || pieces.0 & pieces.0.wrapping_sub(1) != 0 {
        return sorted(c, pieces);
    }
    let list = c.scratch.list(bits::ones(pieces.0).map(|id| id as i64));
    c.spend(Scratch::list_len(list)).map(|()| list)
}

fn sorted(c: &mut C, pieces: Pieces) -> Result<u64, Fault> {
    let Table { position, spec, .. } = &c.table;
    let list = c.scratch.ranked(pieces.0, c.piece_width, |id| position.rank(spec, PieceId(id as u8)));
    c.spend(Scratch::list_len(list)).map(|()| list)
}

fn send<D: Destination>(c: &mut C, pieces: Pieces, to: D) -> Result<(), Fault> {
    let gone = keep(c, pieces, |table, id| table.position.identity(id).is == Whereabouts::Gone)?;
    let gone = copied(c, gone);
    each(c, pieces, |c, id| match c.table.position.identity(id).is {
        // It was attached to another of these, and has followed that.
        Whereabouts::Gone if !bits::contains(&gone, id.0.into()) => Ok(()),
        _ => c.table.send_piece(id, to.spot()),
    })
}

fn give(c: &mut C, pieces: Pieces, seat: Seat) -> Result<(), Fault> {
    each(c, pieces, |c, id| match c.table.position.locate(c.spec(), id) {
        Some((cell, level, _)) => c.table.give_level(cell, level, seat),
        None => fault!("only a piece on a cell has a controller of its own"; help "ask for its `.cell` first"),
    })
}

fn create(c: &mut C, zone: Zone, kind: Kind) -> Result<Option<PieceId>, Fault> {
    let empty = zone.within(c, |position, at| !position.occupied(at))?;
    let Some(cell) = c.members(&empty).next() else { return Ok(None) };
    c.table.put(kind, None, Spot::Cell(cell))?;
    top(c, cell)
}
