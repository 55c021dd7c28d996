//! Tiles whose lines join up from cell to cell.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::marks::{self, edges, tile_face};
use super::text::{DIM, paint};
use crate::spec::{Kind, Spec, Zone};
use crate::state::Piece;

/// Each line, with the box-drawing characters that it leaves to the right.
const ARMS: [(char, &str); 3] = [('─', "─┌└├┬┴┼╭╰╶╓╙╟╥╨╫"), ('═', "═╔╚╠╦╩╬╒╘╞╤╧╪"), ('━', "━┏┗┣┳┻╋╺┍┕┝┯┷┿")];
const RIGHT: usize = 1;
const LEFT: usize = 3;

/// The line that carries each kind of edge across to the next cell, learnt from the tiles' own symbols.
pub struct Joints(BTreeMap<i64, char>);

impl Joints {
    pub fn new(spec: &Spec) -> Self {
        let turned = spec.kind_ids().flat_map(|kind| (0..4).map(move |rotation| (kind, rotation)));
        let joint = |(kind, rotation)| {
            let face = tile_face(spec, kind, rotation)?;
            Some((edge(spec, kind, rotation, RIGHT)?, ARMS.iter().find(|(_, faces)| faces.contains(face))?.0))
        };
        Self(turned.filter_map(joint).collect())
    }

    /// Three columns: the tile between its joints. A piece that stands on it takes the place of the right one.
    pub fn cell(&self, spec: &Spec, zone: Zone, pieces: &[Piece]) -> Option<String> {
        let (tile, kind) = (*pieces.first()?, pieces.first()?.kind()?);
        let (rotation, style) = (marks::rotation(spec, tile), marks::kind_style(spec, kind));
        let face = paint(style, &tile_face(spec, kind, rotation)?.to_string());
        let joint = |side| self.0.get(&edge(spec, kind, rotation, side)?).copied();
        let arm = |side| joint(side).map_or(" ".into(), |line| paint(style, &line.to_string()));
        let top = pieces[pieces.len() - 1];
        let right = match marks::owner_to_tell(spec, zone, top) {
            Some(owner) => paint(marks::seat_style(spec, owner), &marks::seat_mark(spec, owner)),
            None if pieces.len() > 1 => marks::piece_mark(spec, zone, top),
            None => arm(RIGHT),
        };
        Some([arm(LEFT), face, right].concat())
    }
}

fn edge(spec: &Spec, kind: Kind, rotation: i64, side: usize) -> Option<i64> {
    let edges = edges(spec, kind);
    (edges.len() == 4).then(|| edges[(side + 4 - rotation.rem_euclid(4) as usize) % 4])
}

/// `(0 └  1 ┌  2 ┐  3 ┘)`: how a tile would lie at each rotation that looks different.
pub fn rotations(spec: &Spec, kind: Kind) -> Option<String> {
    let field = spec.states.iter().find(|field| field.name == "rotation")?;
    let mut faces = IndexMap::new();
    for &rotation in &field.values {
        faces.entry(tile_face(spec, kind, rotation)?).or_insert(rotation);
    }
    let turned = |(face, rotation): (char, i64)| {
        format!("{} {}", paint(DIM, &rotation.to_string()), paint(marks::kind_style(spec, kind), &face.to_string()))
    };
    Some(format!("({})", faces.into_iter().map(turned).collect::<Vec<_>>().join("  ")))
}
