//! Which cell leads to which. All zones' cells share one numbering, so a set of cells is one row of bits.

use std::collections::{BTreeMap, HashSet};

use smallvec::SmallVec;

use super::{Cell, Direction, Zone};

#[derive(Clone, Debug)]
pub struct CellSpec {
    pub name: String,
    pub zone: Zone,
    /// Counted from 1. Cells off a grid form a single rank.
    pub file: u16,
    pub rank: u16,
    /// Which of a position's stacks holds the pieces under its top one, if it may hold many.
    pub stack: Option<u16>,
}

/// Moves a whole set of cells at once: each group of cells is shifted by its own distance.
#[derive(Clone, Debug, Default)]
pub struct Shifts {
    /// Where all cells fit one word: a mask, and how far to rotate it left.
    first: (u64, u32),
    rest: Vec<(u64, u32)>,
    pub wide: Vec<(Vec<u64>, isize)>,
}

impl Shifts {
    fn new(edges: &[(Cell, Cell)], width: usize) -> Self {
        let mut groups: BTreeMap<isize, Vec<u64>> = BTreeMap::new();
        for (from, to) in edges {
            let mask = groups.entry(to.index() as isize - from.index() as isize).or_insert_with(|| vec![0; width]);
            mask[from.index() / 64] |= 1 << (from.index() % 64);
        }
        let mut narrow = groups.iter().map(|(distance, mask)| (mask[0], distance.rem_euclid(64) as u32));
        let (first, rest) = (narrow.next().unwrap_or_default(), narrow.collect());
        Self { first, rest, wide: groups.into_iter().map(|(distance, mask)| (mask, distance)).collect() }
    }

    /// Where a set leads, if all cells fit one word.
    #[inline(always)]
    pub fn narrow(&self, set: u64) -> u64 {
        let moved = |(mask, by): (u64, u32)| (set & mask).rotate_left(by);
        if self.rest.is_empty() {
            moved(self.first)
        } else {
            self.rest.iter().fold(moved(self.first), |all, &one| all | moved(one))
        }
    }
}

/// A direction or a named link.
#[derive(Clone, Debug, Default)]
pub struct Way {
    pub name: String,
    pub shifts: Shifts,
    /// Where it leads from each cell; the first, if it leads to several.
    pub next: Vec<Option<Cell>>,
    /// Whether it leads from some cell to several.
    pub forks: bool,
    /// Whether it leads from some cell to another and back, as a link under `two_way` does.
    pub two_way: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub cells: Vec<CellSpec>,
    /// Machine words in a set of cells.
    pub width: usize,
    pub stacks: usize,
    /// The eight directions, then the links.
    pub ways: Vec<Way>,
    pub touching: Shifts,
    /// As `touching`, with diagonals.
    pub around: Shifts,
    /// Each cell's neighbours, as bits of the words that hold them.
    pub adjacent: Vec<SmallVec<[(u16, u64); 2]>>,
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

    /// Links have none.
    #[inline]
    pub const fn opposite(self) -> Option<Self> {
        if self.0 < 8 { Some(Self((self.0 + 4) % 8)) } else { None }
    }
}

/// The edges between cells, while zones are being read.
pub(super) struct Edges {
    pub ways: Vec<(String, Vec<(Cell, Cell)>)>,
    pub touching: Vec<(Cell, Cell)>,
    pub around: Vec<(Cell, Cell)>,
}

impl Default for Edges {
    fn default() -> Self {
        let ways = Direction::COMPASS.iter().map(|(name, ..)| ((*name).to_owned(), Vec::new())).collect();
        Self { ways, touching: Vec::new(), around: Vec::new() }
    }
}

impl Edges {
    /// Joins the cells of a grid that starts at cell `first`.
    pub fn grid(&mut self, first: usize, (files, ranks): (usize, usize), hex: bool, from_top: bool, diagonal: bool) {
        for (index, &(_, across, up)) in Direction::COMPASS.iter().enumerate() {
            let rank_step = if from_top { -up } else { up };
            // Each rank of hexagons lies half a cell further right than the one before.
            let file_step = match (hex, across) {
                (true, 0) => continue,
                (true, _) if rank_step != 0 => (across - rank_step) / 2,
                _ => across,
            };
            for from in 0..files * ranks {
                let (file, rank) = ((from % files) as i32 + file_step, (from / files) as i32 + rank_step);
                if (0..files as i32).contains(&file) && (0..ranks as i32).contains(&rank) {
                    let edge = (Cell::at(first + from), Cell::at(first + rank as usize * files + file as usize));
                    self.ways[index].1.push(edge);
                    self.around.push(edge);
                    if hex || diagonal || across == 0 || up == 0 {
                        self.touching.push(edge);
                    }
                }
            }
        }
    }

    /// Linked cells are neighbours, whichever way the link runs.
    pub fn link(&mut self, name: &str, from: Cell, to: Cell) {
        match self.ways.iter_mut().find(|(known, _)| known == name) {
            Some((_, edges)) => edges.push((from, to)),
            None => self.ways.push((name.into(), vec![(from, to)])),
        }
        self.touching.extend([(from, to), (to, from)]);
        self.around.extend([(from, to), (to, from)]);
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

    pub(super) fn connect(&mut self, edges: Edges) {
        let count = self.cells.len();
        self.width = count.div_ceil(64).max(1);
        for (name, edges) in edges.ways {
            let mut next = vec![None; count];
            edges.iter().rev().for_each(|(from, to)| next[from.index()] = Some(*to));
            let forks = edges.iter().any(|(from, to)| next[from.index()] != Some(*to));
            let pairs: HashSet<_> = edges.iter().map(|(from, to)| (from.index(), to.index())).collect();
            let two_way = pairs.iter().any(|&(from, to)| from != to && pairs.contains(&(to, from)));
            self.ways.push(Way { name, shifts: Shifts::new(&edges, self.width), next, forks, two_way });
        }
        self.touching = Shifts::new(&edges.touching, self.width);
        self.around = Shifts::new(&edges.around, self.width);
        self.adjacent = vec![SmallVec::new(); count];
        for (from, to) in edges.touching {
            let (words, word, bit) = (&mut self.adjacent[from.index()], to.0 / 64, 1 << (to.0 % 64));
            match words.iter_mut().find(|(known, _)| *known == word) {
                Some((_, bits)) => *bits |= bit,
                None => words.push((word, bit)),
            }
        }
    }
}
