//! Directions and links, and what it means to go straight on along one.

use super::{Cell, Shifts};

/// Two cells that a way joins, as they were written.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub from: Cell,
    pub to: Cell,
    pub is_two_way: bool,
    /// Whether it counts for straight lines, as links do where there is no grid.
    pub makes_lines: bool,
    /// In a link of several paths, which never run into each other: the cells before and after it on its own.
    pub path: Option<(Option<Cell>, Option<Cell>)>,
}

impl Joint {
    pub const fn plain(from: Cell, to: Cell) -> Self {
        Self { from, to, is_two_way: false, makes_lines: false, path: None }
    }

    pub fn reversed(&self) -> Self {
        Self { from: self.to, to: self.from, path: self.path.map(|(before, after)| (after, before)), ..*self }
    }
}

/// One step along a way.
#[derive(Clone, Copy, Debug)]
pub struct Hop {
    joint: Joint,
    /// It runs against the order in which a two-way link was written.
    is_back: bool,
}

impl Hop {
    #[inline]
    pub const fn to(&self) -> Cell {
        self.joint.to
    }

    pub const fn makes_lines(&self) -> bool {
        self.joint.makes_lines
    }

    fn leads_to(&self, next: &Self) -> bool {
        let (this, next) = (&self.joint, &next.joint);
        match this.path.zip(next.path) {
            Some(((_, after), (before, _))) => (after, before) == (Some(next.to), Some(this.from)),
            None => !this.is_two_way || next.to != this.from,
        }
    }
}

/// A direction or a named link.
#[derive(Clone, Debug, Default)]
pub struct Way {
    pub name: String,
    /// Everywhere that one step leads.
    pub shifts: Shifts,
    /// Where the first of each cell's [`Self::departures`] leads.
    pub next: Vec<Option<Cell>>,
    /// Which of the geometry's ways leads back.
    pub opposite: usize,
    /// Whether it leads from some cell to several, forwards or back. If not, `next` says all.
    pub branches: bool,
    /// In order of their cells, and those that run as written first.
    hops: Vec<Hop>,
}

impl Way {
    pub(super) fn new(name: String, joints: impl Iterator<Item = Joint>, opposite: usize, cells: usize) -> Self {
        let mut hops = Vec::new();
        for joint in joints {
            hops.push(Hop { joint, is_back: false });
            hops.extend(joint.is_two_way.then(|| Hop { joint: joint.reversed(), is_back: true }));
        }
        hops.sort_by_key(|hop| (hop.joint.from, hop.is_back));
        let mut next = vec![None; cells];
        hops.iter().rev().for_each(|hop| next[hop.joint.from.index()] = Some(hop.to()));
        let is_plain = |Hop { joint, .. }: &Hop| {
            !joint.is_two_way && joint.path.is_none() && next[joint.from.index()] == Some(joint.to)
        };
        let shifts = Shifts::new(hops.iter().map(|hop| (hop.joint.from, hop.to())), cells.div_ceil(64).max(1));
        Self { name, shifts, branches: !hops.iter().all(is_plain), next, opposite, hops }
    }

    pub(super) fn makes_lines(&self) -> bool {
        self.hops.iter().any(Hop::makes_lines)
    }

    /// Every step from a cell.
    pub fn leaving(&self, cell: Cell) -> &[Hop] {
        let rest = &self.hops[self.hops.partition_point(|hop| hop.joint.from < cell)..];
        &rest[..rest.partition_point(|hop| hop.joint.from == cell)]
    }

    /// The steps with which a walk may begin: as the link was written, or else back from its end.
    pub fn departures(&self, cell: Cell) -> impl Iterator<Item = &Hop> {
        let hops = self.leaving(cell);
        hops.iter().take_while(|hop| hop.is_back == hops[0].is_back)
    }

    /// The steps that go straight on from this one.
    pub fn onward<'a>(&'a self, hop: &'a Hop) -> impl Iterator<Item = &'a Hop> {
        self.leaving(hop.to()).iter().filter(|next| hop.leads_to(next))
    }
}
