//! Squares and hexagons as points of a lattice, with their edges and corners at the points between.

use std::collections::HashMap;

use super::{Cell, Direction, Joint, Joints};

/// To the right and upward, as drawn.
pub type Point = (i32, i32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tiling {
    #[default]
    Squares,
    /// With a corner at the top. Each rank lies half a cell further right than the one before.
    Hexagons,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Edges,
    Corners,
}

impl Tiling {
    /// The middle of the cell so many files to the right and rows up.
    pub const fn point(self, (files, rows): Point) -> Point {
        match self {
            Self::Squares => (2 * files, 2 * rows),
            Self::Hexagons => (4 * files + 2 * rows, 6 * rows),
        }
    }

    /// From the middle of a cell to each such part of it, clockwise, with its point of the compass.
    /// Corner n lies between edges n and n + 1.
    pub const fn parts(self, part: Part) -> &'static [(&'static str, Point)] {
        match (self, part) {
            (Self::Squares, Part::Edges) => &[("n", (0, 1)), ("e", (1, 0)), ("s", (0, -1)), ("w", (-1, 0))],
            (Self::Squares, Part::Corners) => &[("ne", (1, 1)), ("se", (1, -1)), ("sw", (-1, -1)), ("nw", (-1, 1))],
            (Self::Hexagons, Part::Edges) => {
                &[("nw", (-1, 3)), ("ne", (1, 3)), ("e", (2, 0)), ("se", (1, -3)), ("sw", (-1, -3)), ("w", (-2, 0))]
            }
            (Self::Hexagons, Part::Corners) => {
                &[("n", (0, 4)), ("ne", (2, 2)), ("se", (2, -2)), ("s", (0, -4)), ("sw", (-2, -2)), ("nw", (-2, 2))]
            }
        }
    }

    /// From the middle of a cell to that of the next in a direction. Hexagons have none straight up or down.
    pub fn step(self, direction: Direction) -> Option<Point> {
        match (self, Direction::COMPASS[direction.index()]) {
            (Self::Squares, (_, across, up)) => Some((2 * across, 2 * up)),
            (Self::Hexagons, (_, 0, _)) => None,
            (Self::Hexagons, (_, across, 0)) => Some((4 * across, 0)),
            (Self::Hexagons, (_, across, up)) => Some((2 * across, 6 * up)),
        }
    }

    /// Turned clockwise by one side.
    pub const fn turned(self, (x, y): Point) -> Point {
        match self {
            Self::Squares => (y, -x),
            Self::Hexagons => ((x + y) / 2, (y - 3 * x) / 2),
        }
    }
}

const fn plus(a: Point, b: Point) -> Point {
    (a.0 + b.0, a.1 + b.1)
}

impl Joints {
    /// Joins the cells of a grid.
    pub fn grid(&mut self, cells: &[(Cell, Point)], tiling: Tiling, diagonals_touch: bool) {
        let at: HashMap<Point, Cell> = cells.iter().map(|&(cell, point)| (point, cell)).collect();
        for (direction, step) in Direction::compass().filter_map(|it| Some((it, tiling.step(it)?))) {
            for (from, &to) in cells.iter().filter_map(|&(from, point)| Some((from, at.get(&plus(point, step))?))) {
                self.ways[direction.index()].1.push(Joint::plain(from, to));
                self.around.push((from, to));
                if tiling == Tiling::Hexagons || diagonals_touch || direction.0 % 2 == 0 {
                    self.touching.push((from, to));
                }
            }
        }
    }

    /// Joins the edges or the corners of a grid to each other, to its cells, and to the other of the two if it has them.
    pub fn lattice(&mut self, cells: &[(Cell, Point)], tiling: Tiling, new: &[(Cell, Point)], old: &[(Cell, Point)]) {
        let at: HashMap<Point, Cell> = [cells, new, old].concat().into_iter().map(|(cell, it)| (it, cell)).collect();
        let is_new = |point: Point| at.get(&point).is_some_and(|cell| (new[0].0..=new[new.len() - 1].0).contains(cell));
        let (edges, corners) = (tiling.parts(Part::Edges), tiling.parts(Part::Corners));
        let mut contacts = Vec::new();
        // Each row of three: two neighbours, and what parts them.
        let mut rows = Vec::new();
        let mut meeting: indexmap::IndexMap<Point, Vec<Point>> = indexmap::IndexMap::new();
        for &(_, middle) in cells {
            for side in 0..edges.len() {
                let edge = plus(middle, edges[side].1);
                let [start, end] = [side + edges.len() - 1, side].map(|it| plus(middle, corners[it % edges.len()].1));
                contacts.extend([(middle, edge), (middle, end), (edge, start), (edge, end)]);
                rows.extend([(middle, edge, plus(edge, edges[side].1)), (start, edge, end), (end, edge, start)]);
                [start, end].into_iter().for_each(|corner| meeting.entry(corner).or_default().push(edge));
            }
        }
        for (&corner, edges) in &meeting {
            let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, corner, b)));
            rows.extend(pairs.filter(|(a, _, b)| a != b));
        }
        contacts.sort_unstable();
        contacts.dedup();
        rows.sort_unstable();
        rows.dedup();
        let way = |from: Point, to: Point| Direction::towards((to.0 - from.0, to.1 - from.1));
        let both_ways =
            contacts.into_iter().filter(|&(a, b)| is_new(a) || is_new(b)).flat_map(|(a, b)| [(a, b), (b, a)]);
        self.contacts.extend(both_ways.filter_map(|(a, b)| Some((*at.get(&a)?, *at.get(&b)?, way(a, b)?))));
        for (a, gate, b) in rows {
            let Some((&from, &to)) = at.get(&a).zip(at.get(&b)) else { continue };
            self.gates.extend(at.get(&gate).filter(|_| is_new(a) || is_new(gate)).map(|&gate| (from, gate, to)));
            if is_new(a) {
                self.touching.push((from, to));
                self.around.push((from, to));
                if let Some(way) = way(a, b).filter(|_| plus(a, b) == plus(gate, gate)) {
                    self.ways[way.index()].1.push(Joint::plain(from, to));
                }
            }
        }
    }
}
