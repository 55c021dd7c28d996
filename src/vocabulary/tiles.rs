//! Tiles with edges that must match, for games whose kinds have the attribute `edges`.

use std::sync::Arc;

use super::builtin::builtins;
use super::cells::Area;
use super::preconditions::has_cells;
use super::values::Cells;
use super::{Context, Vocabulary};
use crate::spec::{Atom, Cell, Direction, Kind, Ty, Word, Zone};
use crate::state::{Fault, Position, bits};

type C = Context;

struct Tiles {
    /// Each kind's edges, clockwise from the top; none if it is no tile.
    edges: Vec<Vec<i64>>,
    /// Its place among the piece states.
    rotation: Option<usize>,
}

pub fn add(vocabulary: &mut Vocabulary, c: &Context) {
    let spec = c.spec();
    let Some(edges) = spec.attributes.iter().find(|it| it.name == "edges" && it.ty == Ty::List(Atom::Word)) else {
        return;
    };
    let rotation = spec.states.iter().position(|state| state.name == "rotation" && state.ty == Ty::NUMBER);
    let tiles = Arc::new(Tiles { edges: edges.values.clone(), rotation });
    let [a, b, d, e] = std::array::from_fn(|_| tiles.clone());
    vocabulary.topic("Tiles");
    builtins! { vocabulary;
        Pure "cell.edge(direction)",
            "The edge on that side of the cell's tile. A kind lists its `edges` clockwise from the top, and the piece state `rotation` turns them clockwise.",
            move |c: &mut C, cell, direction| Ok(a.edge(c, cell, direction));
        Pure "zone.fitting(kind, rotation)", "The empty cells beside a tile where this one would match every tile that it touches.",
            move |c: &mut C, zone, kind, rotation| b.fitting(c, zone, kind, rotation) => needs(has_cells());
        Pure "cell.region(edge)", "The tiles joined to this one by that kind of edge; none if it has no such edge.",
            move |c: &mut C, cell, edge| d.region(c, cell, edge);
        Pure "cells.open_edges(edge)", "How many such edges of these tiles face an empty cell or the rim.",
            move |c: &mut C, cells: Cells, edge| {
                c.spend(4 * c.scratch.count(cells.0, c.width))?;
                Ok(c.members(&cells).flat_map(|cell| e.across(c, cell, edge)).filter(Option::is_none).count())
            };
    }
}

fn sides(c: &C, cell: Cell) -> &'static [Direction] {
    c.spec().zone(c.spec().zone_of(cell)).sides()
}

impl Tiles {
    fn turned(&self, kind: Kind, rotation: i64, side: usize) -> Option<Word> {
        let edges = &self.edges[kind.index()];
        let turn = rotation.checked_rem_euclid(edges.len() as i64)? as usize;
        Some(Word::at(edges[(side + edges.len() - turn) % edges.len()] as usize))
    }

    /// The tile is the lowest piece with edges: tokens may stand on it.
    fn edge(&self, c: &C, cell: Cell, direction: Direction) -> Option<Word> {
        let side = sides(c, cell).iter().position(|&side| side == direction)?;
        c.table.position.pieces(c.spec(), cell).take(8).find_map(|piece| {
            self.turned(
                piece.kind()?,
                self.rotation.map_or(0, |field| c.table.position.state(c.spec(), piece, field)),
                side,
            )
        })
    }

    /// The neighbour on a side, and the edge that it turns this way.
    fn facing(&self, c: &C, cell: Cell, side: Direction) -> Option<(Cell, Word)> {
        let next = c.spec().geometry.next(cell, side)?;
        Some((next, self.edge(c, next, side.opposite()?)?))
    }

    /// What lies across each of a tile's edges of one kind.
    fn across<'a>(&'a self, c: &'a C, cell: Cell, edge: Word) -> impl Iterator<Item = Option<(Cell, Word)>> {
        let own = sides(c, cell).iter().filter(move |&&side| self.edge(c, cell, side) == Some(edge));
        own.map(move |&side| self.facing(c, cell, side))
    }

    fn fitting(&self, c: &mut C, zone: Zone, kind: Kind, rotation: i64) -> Result<Cells, Fault> {
        if self.edges[kind.index()].is_empty() {
            c.slip(format!("{} has no `edges`, so it fits nowhere", c.spec().kind_name(kind)), "ask only for tiles")?;
        }
        let laid = zone.within(c, Position::occupied)?;
        let beside = Cells(c.scratch.shift(laid.0, c.width, &c.table.spec.geometry.touching));
        let open = beside.within(c, |position, at| !position.occupied(at))?;
        let mut fits = smallvec::SmallVec::<[usize; 64]>::new();
        c.each_cell(open.0, |c, cell| {
            let met =
                sides(c, cell).iter().enumerate().filter_map(|(at, &side)| Some((at, self.facing(c, cell, side)?.1)));
            let mut met = met.peekable();
            let matches = met.peek().is_some() && met.all(|(at, edge)| self.turned(kind, rotation, at) == Some(edge));
            fits.extend(matches.then_some(cell.index()));
            Ok(())
        })?;
        Ok(Cells(c.scratch.gather(c.width, fits)))
    }

    fn region(&self, c: &mut C, start: Cell, edge: Word) -> Result<Cells, Fault> {
        let mut found = [0; crate::diagnostic::limits::CELLS / 64];
        let mut pending = smallvec::SmallVec::<[Cell; 32]>::new();
        pending.extend(self.across(c, start, edge).next().map(|_| start));
        while let Some(cell) = pending.pop() {
            c.spend(4)?;
            bits::insert(&mut found, cell.index());
            let joined = self.across(c, cell, edge).flatten();
            pending.extend(
                joined.filter(|&(next, met)| met == edge && !bits::contains(&found, next.index())).map(|it| it.0),
            );
        }
        Ok(Cells(c.scratch.build(c.width, |index| found[index])))
    }
}
