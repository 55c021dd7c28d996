//! Which cell leads to which. All zones' cells share one numbering, so a set of cells is one row of bits.

mod lattice;
mod ways;

use std::collections::BTreeMap;

use smallvec::SmallVec;

pub use lattice::{Part, Point, Tiling};
pub(super) use ways::Joint;
pub use ways::{Hop, Way};

use super::{Cell, Direction, Seat, Zone};

#[derive(Clone, Debug)]
pub struct CellSpec {
    pub name: String,
    pub zone: Zone,
    /// Counted from 1. Cells without coordinates form a single rank.
    pub file: u16,
    pub rank: u16,
    /// Where it lies, if it is a grid's cell, edge or corner.
    pub point: Point,
    /// Which of a position's stacks holds the pieces under its top one, if it may hold many.
    pub stack: Option<u16>,
}

/// A few cells, as bits of the words that hold them.
#[derive(Clone, Debug, Default)]
pub struct Sparse(pub SmallVec<[(u16, u64); 2]>);

impl Sparse {
    pub fn insert(&mut self, cell: Cell) {
        let (word, bit) = (cell.0 / 64, 1 << (cell.0 % 64));
        match self.0.iter_mut().find(|(known, _)| *known == word) {
            Some((_, bits)) => *bits |= bit,
            None => self.0.push((word, bit)),
        }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.0.iter().any(|&(word, bits)| word == cell.0 / 64 && bits >> (cell.0 % 64) & 1 == 1)
    }
}

/// The first two words of a set, as one number.
fn pair(words: &[u64]) -> u128 {
    words.iter().take(2).rev().fold(0, |pair, &word| pair << 64 | u128::from(word))
}

/// One step in a direction, where that is the same distance from every cell of a set of one word.
#[derive(Clone, Copy, Debug)]
pub struct Stride(u64, u32);

impl Stride {
    #[inline(always)]
    pub const fn from(self, cells: u64) -> u64 {
        (cells & self.0).rotate_left(self.1)
    }
}

/// Moves a whole set of cells at once: each group of cells is shifted by its own distance.
#[derive(Clone, Debug, Default)]
pub struct Shifts {
    /// Where all cells fit one word: a mask, and how far to rotate it left.
    first: (u64, u32),
    rest: Vec<(u64, u32)>,
    /// The same where they fit two.
    pairs: Vec<(u128, u32)>,
    pub wide: Vec<(Vec<u64>, isize)>,
}

impl Shifts {
    fn new(edges: impl IntoIterator<Item = (Cell, Cell)>, width: usize) -> Self {
        let mut groups: BTreeMap<isize, Vec<u64>> = BTreeMap::new();
        for (from, to) in edges {
            let mask = groups.entry(to.index() as isize - from.index() as isize).or_insert_with(|| vec![0; width]);
            mask[from.index() / 64] |= 1 << (from.index() % 64);
        }
        let mut narrow = groups.iter().map(|(distance, mask)| (mask[0], distance.rem_euclid(64) as u32));
        let (first, rest) = (narrow.next().unwrap_or_default(), narrow.collect());
        let pairs = groups.iter().map(|(distance, mask)| (pair(mask), distance.rem_euclid(128) as u32)).collect();
        Self { first, rest, pairs, wide: groups.into_iter().map(|(distance, mask)| (mask, distance)).collect() }
    }

    /// Where a set leads, if all cells fit two words.
    #[inline(always)]
    pub fn of_pair(&self, set: [u64; 2]) -> [u64; 2] {
        let (set, mut all) = (u128::from(set[1]) << 64 | u128::from(set[0]), 0);
        for &(mask, by) in &self.pairs {
            all |= (set & mask).rotate_left(by);
        }
        [all as u64, (all >> 64) as u64]
    }

    /// Where a set leads, if all cells fit one word.
    #[inline(always)]
    pub fn narrow(&self, set: u64) -> u64 {
        let moved = |(mask, by): (u64, u32)| (set & mask).rotate_left(by);
        let mut all = moved(self.first);
        for &one in &self.rest {
            all |= moved(one);
        }
        all
    }
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub cells: Vec<CellSpec>,
    /// Machine words in a set of cells.
    pub width: usize,
    pub stacks: usize,
    /// The eight directions, then the links, then the way back along each link.
    pub ways: Vec<Way>,
    /// Those of `ways` that make straight lines between named cells.
    pub lines: Vec<usize>,
    /// The direction in which each seat faces.
    pub forward: Vec<Direction>,
    pub touching: Shifts,
    /// As `touching`, with diagonals.
    pub around: Shifts,
    /// Each cell's neighbours.
    pub adjacent: Vec<Sparse>,
    /// The same as whole sets, where all cells fit two words.
    pub near: Vec<[u64; 2]>,
    /// The eight directions, if each is a stride and no link makes lines.
    pub strides: Option<[Stride; 8]>,
    /// For each cell, the edge or corner that parts it from a neighbour, and that neighbour.
    pub gates: Vec<Vec<(Cell, Cell)>>,
    /// For each cell, edge and corner of a grid, those of the other two sorts that touch it, and where they lie.
    pub contacts: Vec<Vec<(Cell, Direction)>>,
}

impl Direction {
    /// Clockwise, as drawn on the screen, with the step in files and in rows upward.
    pub const COMPASS: [(&str, i32, i32); 8] = [
        ("up", 0, 1),
        ("up_right", 1, 1),
        ("right", 1, 0),
        ("down_right", 1, -1),
        ("down", 0, -1),
        ("down_left", -1, -1),
        ("left", -1, 0),
        ("up_left", -1, 1),
    ];
    /// The directions of a square's sides and of a hexagon's, clockwise.
    pub const SQUARE_SIDES: [Self; 4] = [Self(0), Self(2), Self(4), Self(6)];
    pub const HEX_SIDES: [Self; 6] = [Self(1), Self(2), Self(3), Self(5), Self(6), Self(7)];

    pub fn compass() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self)
    }

    /// The direction that a step of so much to the right and upward is nearest to.
    pub fn towards((x, y): Point) -> Option<Self> {
        Self::COMPASS.iter().position(|&(_, across, up)| (across, up) == (x.signum(), y.signum())).map(Self::at)
    }

    /// The opposite point of the compass. For a link, see [`Way::opposite`].
    #[inline]
    pub const fn opposite(self) -> Option<Self> {
        if self.0 < 8 { Some(Self((self.0 + 4) % 8)) } else { None }
    }
}

/// How cells are joined, while zones are being read.
pub(super) struct Joints {
    pub ways: Vec<(String, Vec<Joint>)>,
    pub touching: Vec<(Cell, Cell)>,
    pub around: Vec<(Cell, Cell)>,
    /// A cell, what parts it from a neighbour, and that neighbour.
    pub gates: Vec<(Cell, Cell, Cell)>,
    pub contacts: Vec<(Cell, Cell, Direction)>,
}

impl Default for Joints {
    fn default() -> Self {
        let ways = Direction::COMPASS.iter().map(|(name, ..)| ((*name).to_owned(), Vec::new())).collect();
        Self { ways, touching: Vec::new(), around: Vec::new(), gates: Vec::new(), contacts: Vec::new() }
    }
}

impl Joints {
    /// Linked cells are neighbours, whichever way the link runs.
    pub fn link(&mut self, name: &str, joint: Joint) {
        match self.ways.iter_mut().find(|(known, _)| known == name) {
            Some((_, joints)) => joints.push(joint),
            None => self.ways.push((name.into(), vec![joint])),
        }
        let both = [(joint.from, joint.to), (joint.to, joint.from)];
        self.touching.extend(both);
        self.around.extend(both);
    }
}

impl Geometry {
    #[inline]
    pub fn way(&self, direction: Direction) -> &Way {
        &self.ways[direction.index()]
    }

    #[inline]
    pub fn next(&self, cell: Cell, direction: Direction) -> Option<Cell> {
        self.way(direction).next[cell.index()]
    }

    /// The directions and the links, which scripts know by name.
    pub fn named_ways(&self) -> &[Way] {
        &self.ways[..(self.ways.len() + Direction::COMPASS.len()) / 2]
    }

    /// How many quarter turns clockwise take `up` to a seat's forward. Nobody's pieces face up.
    #[inline]
    pub fn quarter(&self, seat: Option<Seat>) -> usize {
        seat.map_or(0, |seat| self.forward[seat.index()].index() / 2)
    }

    pub(super) fn connect(&mut self, joints: Joints) {
        let (count, named, compass) = (self.cells.len(), joints.ways.len(), Direction::COMPASS.len());
        self.width = count.div_ceil(64).max(1);
        for (index, (name, joints)) in joints.ways.iter().enumerate() {
            let opposite = Direction::at(index).opposite().map_or(index + named - compass, Direction::index);
            self.ways.push(Way::new(name.clone(), joints.iter().copied(), opposite, count));
        }
        for (index, (name, joints)) in joints.ways.iter().enumerate().skip(compass) {
            self.ways.push(Way::new(format!("{name}.opposite"), joints.iter().map(Joint::reversed), index, count));
        }
        self.lines = (0..self.ways.len()).filter(|&way| self.ways[way].makes_lines()).collect();
        self.touching = Shifts::new(joints.touching.iter().copied(), self.width);
        self.around = Shifts::new(joints.around, self.width);
        self.adjacent = vec![Sparse::default(); count];
        joints.touching.into_iter().for_each(|(from, to)| self.adjacent[from.index()].insert(to));
        let near = |cells: &Sparse| [0, 1].map(|at| cells.0.iter().find(|it| it.0 == at).map_or(0, |it| it.1));
        self.near = self.adjacent.iter().filter(|_| self.width <= 2).map(near).collect();
        let shifts = |way: usize| &self.ways[way].shifts;
        let has_strides =
            self.width == 1 && self.lines.is_empty() && (0..compass).all(|way| shifts(way).rest.is_empty());
        self.strides = has_strides.then(|| std::array::from_fn(|way| Stride(shifts(way).first.0, shifts(way).first.1)));
        (self.gates, self.contacts) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        joints.gates.into_iter().for_each(|(from, gate, to)| self.gates[from.index()].push((gate, to)));
        joints.contacts.into_iter().for_each(|(from, to, way)| self.contacts[from.index()].push((to, way)));
    }
}
