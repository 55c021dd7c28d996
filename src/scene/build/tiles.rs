//! Tiles: kinds with `edges`, whose symbol has one character for each rotation.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use crate::scene::face::{Line, Tile};
use crate::spec::{Atom, Kind, Spec, StateSpec, Ty};

pub const ROTATION: &str = "rotation";

/// Each line, with the box-drawing characters that it leaves to the right.
const ARMS: [(Line, &str); 3] =
    [(Line::Thin, "─┌└├┬┴┼╭╰╶╓╙╟╥╨╫"), (Line::Double, "═╔╚╠╦╩╬╒╘╞╤╧╪"), (Line::Thick, "━┏┗┣┳┻╋╺┍┕┝┯┷┿")];
const RIGHT: usize = 1;

/// The line that carries each kind of edge across to the next cell, learnt from the tiles' own symbols.
pub struct Joints(BTreeMap<i64, Line>);

impl Joints {
    pub fn new(spec: &Spec) -> Self {
        let turned = spec.kind_ids().flat_map(|kind| (0..4).map(move |rotation| (kind, rotation)));
        let joint = |(kind, rotation)| {
            let glyph = glyph(spec, kind, rotation)?;
            let line = ARMS.iter().find(|(_, glyphs)| glyphs.contains(glyph))?.0;
            Some((<[i64; 4]>::try_from(edges_at(spec, kind, rotation)).ok()?[RIGHT], line))
        };
        Self(turned.filter_map(joint).collect())
    }

    pub fn tile(&self, spec: &Spec, kind: Kind) -> Option<Tile> {
        let glyphs = glyphs(spec, kind)?.chars().collect();
        let sides = <[i64; 4]>::try_from(edges(spec, kind));
        let lines = sides.map_or([None; 4], |sides| sides.map(|edge| self.0.get(&edge).copied()));
        let mut looks = IndexMap::new();
        for rotation in rotations(spec) {
            looks.entry(glyph(spec, kind, rotation)).or_insert(rotation);
        }
        Some(Tile { glyphs, lines, rotations: looks.into_values().collect() })
    }
}

fn rotations(spec: &Spec) -> impl Iterator<Item = i64> {
    spec.states.iter().filter(|field| field.name == ROTATION).flat_map(StateSpec::first_values)
}

/// None for a kind that is no tile.
pub fn glyphs(spec: &Spec, kind: Kind) -> Option<&str> {
    spec.kinds[kind.index()].symbol.as_deref().filter(|symbol| !symbol.is_empty() && !edges(spec, kind).is_empty())
}

/// Whether a tile's character tells how it lies: no rotation with other edges has the same.
pub fn pictures(spec: &Spec, kind: Kind, turned: i64) -> bool {
    let Some(own) = glyph(spec, kind, turned) else { return false };
    let mut alike = rotations(spec).filter(|&it| glyph(spec, kind, it) == Some(own));
    alike.all(|other| edges_at(spec, kind, other) == edges_at(spec, kind, turned))
}

fn glyph(spec: &Spec, kind: Kind, rotation: i64) -> Option<char> {
    let glyphs = glyphs(spec, kind)?;
    glyphs.chars().nth(rotation.rem_euclid(glyphs.chars().count() as i64) as usize)
}

/// Clockwise from the top.
fn edges(spec: &Spec, kind: Kind) -> &[i64] {
    let edges = spec.attributes.iter().find(|it| it.name == "edges" && it.ty == Ty::List(Atom::Word));
    edges.map_or(&[], |edges| &edges.values[kind.index()])
}

fn edges_at(spec: &Spec, kind: Kind, rotation: i64) -> Vec<i64> {
    let mut edges = edges(spec, kind).to_vec();
    let turns = rotation.checked_rem_euclid(edges.len() as i64).unwrap_or(0);
    edges.rotate_right(turns as usize);
    edges
}
