//! The `zones` section: piles, slots, grids and named cells.

mod drawing;
mod form;
mod links;
mod patterns;
mod regions;

use std::ops::Range;

pub use drawing::{DrawAs, Drawing, Look};
pub use patterns::{Pattern, Patterns};
pub use regions::Region;

use super::geometry::{CellSpec, Joints, Part, Point, Tiling};
use super::reader::Reader;
use super::start::Start;
use super::yaml::{Entry, Node, Yaml};
use super::{Cell, Direction, Seat, Seats, Zone};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};
use form::Plan;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Pieces in no order: a hand, or a bag.
    #[default]
    Heap,
    /// A pile with a top, kept as one nameless cell that holds many.
    Stack,
    Slots,
    Grid {
        files: usize,
        ranks: usize,
        hex: bool,
    },
    Named,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SeenBy {
    All,
    Owner,
    Others,
    #[default]
    Nobody,
}

impl SeenBy {
    pub(super) fn read(node: &Node) -> Option<Self> {
        match node.text_of("seen_by")?.to_lowercase().as_str() {
            "all" => Some(Self::All),
            "owner" => Some(Self::Owner),
            "others" => Some(Self::Others),
            _ => Some(Self::Nobody),
        }
    }

    #[inline]
    pub fn viewers(self, owner: Option<Seat>, everyone: Seats) -> Seats {
        let owner = owner.map_or(Seats::NONE, Seats::only);
        match self {
            Self::All => everyone,
            Self::Owner => owner,
            Self::Others => everyone - owner,
            Self::Nobody => Seats::NONE,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct ZoneSpec {
    pub name: String,
    /// As records name it: `board`, `blue.deck`.
    pub title: String,
    pub seat: Option<Seat>,
    pub form: Form,
    pub seen_by: SeenBy,
    /// Who sees a piece here that has no owner of its own.
    pub viewers: Seats,
    pub span: Range<usize>,
    /// `span` as a set of cells.
    pub mask: Vec<u64>,
    /// For a grid with holes, and named cells with coordinates.
    pub chart: Option<Chart>,
    /// The grid whose edges or corners its cells are.
    pub part_of: Option<(Zone, Part)>,
    pub regions: Vec<Region>,
    pub patterns: Patterns,
    pub many: bool,
    pub screened: bool,
    pub shuffled: bool,
    pub from_top: bool,
    pub start: Vec<Start>,
    pub drawing: Drawing,
    pub help: String,
}

/// Which cell lies where, on a board that is no full rectangle.
#[derive(Clone, Debug)]
pub struct Chart {
    files: usize,
    /// Rank by rank, each cell's place in its zone.
    cells: Vec<Option<u16>>,
}

impl ZoneSpec {
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + Clone + use<> {
        self.span.clone().map(Cell::at)
    }

    /// Whether players can name its cells.
    #[inline]
    pub fn has_cells(&self) -> bool {
        !matches!(self.form, Form::Heap | Form::Stack)
    }

    /// Files and ranks. Cells without coordinates form a single rank.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        match (self.form, &self.chart) {
            (Form::Grid { files, ranks, .. }, _) => (files, ranks),
            (_, Some(chart)) => (chart.files, chart.cells.len() / chart.files),
            _ => (self.span.len(), 1),
        }
    }

    /// A file and a rank counted from 1, or from the far edge if negative, as counted from 0.
    #[inline]
    pub fn counted(&self, file: i64, rank: i64) -> Option<(usize, usize)> {
        let (files, ranks) = self.size();
        counted(file, files).zip(counted(rank, ranks))
    }

    /// The cell at a file and rank, counted from 1, or from the far edge if negative.
    #[inline]
    pub fn cell_at(&self, file: i64, rank: i64) -> Option<Cell> {
        let (file, rank) = self.counted(file, rank)?;
        let index = rank * self.size().0 + file;
        Some(Cell::at(
            self.span.start + self.chart.as_ref().map_or(Some(index), |it| it.cells[index].map(usize::from))?,
        ))
    }

    /// Whether each cell has a twin in the other zone, at the same place in the order.
    pub fn is_shaped_like(&self, other: &Self) -> bool {
        other.has_cells()
            && self.size() == other.size()
            && self.chart.as_ref().map(|it| &it.cells) == other.chart.as_ref().map(|it| &it.cells)
    }

    pub const fn is_grid(&self) -> bool {
        matches!(self.form, Form::Grid { .. })
    }

    /// The file and rank of a name such as `c4` within a grid's bounds, be it a cell or a hole.
    pub fn spot_named(&self, name: &str) -> Option<(i64, i64)> {
        spot_named(name, self.size()).filter(|_| self.is_grid()).map(|(file, rank)| (file as i64 + 1, rank as i64 + 1))
    }

    pub const fn tiling(&self) -> Tiling {
        if matches!(self.form, Form::Grid { hex: true, .. }) { Tiling::Hexagons } else { Tiling::Squares }
    }

    /// The directions of a cell's sides, clockwise.
    pub fn sides(&self) -> &'static [Direction] {
        if self.tiling() == Tiling::Hexagons { &Direction::HEX_SIDES } else { &Direction::SQUARE_SIDES }
    }
}

#[inline]
fn counted(number: i64, size: usize) -> Option<usize> {
    let index = if number < 0 { number + size as i64 } else { number - 1 };
    usize::try_from(index).ok().filter(|&index| index < size)
}

/// Counted from 0.
fn spot_named(name: &str, (files, ranks): (usize, usize)) -> Option<(usize, usize)> {
    let (letter, number) = name.split_at_checked(1)?;
    let file =
        letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a').map(usize::from).filter(|&file| file < files);
    file.zip(counted(number.parse::<u8>().ok()?.into(), ranks))
}

impl Reader {
    pub fn zones(&mut self, tree: &Node) -> Result<(), Diagnostic> {
        let mut joints = Joints::default();
        self.forward(tree);
        self.check_region_names(tree);
        self.each(tree, "zones", |reader, name, entry| reader.zone(name, entry, &mut joints));
        let drawing = Drawing { how: DrawAs::Nothing, ..Drawing::default() };
        self.spec.zones.push(ZoneSpec { name: "box".into(), title: "box".into(), drawing, ..ZoneSpec::default() });
        self.spec.the_box = Zone::at(self.spec.zones.len() - 1);
        self.layouts(tree);
        if joints.ways.len() > Direction::COMPASS.len() + limits::NAMES {
            return Err(tree
                .error(format!("there are more links than the limit of {}", limits::NAMES))
                .because(Cause::Limit));
        }
        self.spec.geometry.connect(joints);
        for zone in &mut self.spec.zones {
            zone.mask = vec![0; self.spec.geometry.width];
            zone.span.clone().for_each(|cell| zone.mask[cell / 64] |= 1 << (cell % 64));
        }
        Ok(())
    }

    fn zone(&mut self, name: &str, entry: &Entry, joints: &mut Joints) -> Result<(), Diagnostic> {
        let node = &entry.node;
        let name = name.to_lowercase();
        let per_seat = node.is_on("per_seat");
        let Plan { form, cells, chart, part_of } = self.plan(node)?;
        let seen_by = SeenBy::read(node).unwrap_or_else(|| {
            let help = "add `seen_by: all`, `seen_by: owner` or `seen_by: nobody`";
            let fault = entry.key.error(format!("the zone `{name}` does not say who sees it"));
            // In a variant, a misspelt zone is a new one.
            self.faults.add(match prose::nearest(&name, self.spec.zones.iter().map(|zone| &zone.name)) {
                Some(other) => fault.help(format!("did you mean `{other}`? If this is a new zone, {help}")),
                None => fault.help(help),
            });
            SeenBy::All
        });
        let is = |key, word: &str| node.text_of(key).is_some_and(|text| text.eq_ignore_ascii_case(word));
        let template = ZoneSpec {
            form,
            chart,
            part_of,
            seen_by,
            many: node.is_on("many") || form == Form::Stack,
            screened: node.is_on("screened"),
            shuffled: node.is_on("shuffled") && form != Form::Heap,
            from_top: is("origin", "top"),
            drawing: Drawing::read(&name, node.get("draw").unwrap_or(&node.with(Yaml::Null)))?,
            help: node.text_of("help").unwrap_or_default(),
            name,
            ..ZoneSpec::default()
        };
        check_keys(&template, per_seat, entry)?;

        let first = self.spec.zones.len();
        let seats: Vec<_> = if per_seat { self.spec.everyone().iter().map(Some).collect() } else { vec![None] };
        if first + seats.len() > limits::ZONES {
            return Err(entry
                .key
                .error(format!("this makes more zones than the limit of {}", limits::ZONES))
                .because(Cause::Limit));
        }
        if self.spec.geometry.cells.len() + seats.len() * cells.len() > limits::CELLS {
            return Err(entry
                .key
                .error(format!("this makes more cells than the limit of {}", limits::CELLS))
                .because(Cause::Limit));
        }
        for seat in seats {
            let zone = self.add_zone(&template, seat, &cells);
            if let Form::Grid { .. } | Form::Slots = form {
                joints.grid(&self.points(zone), template.tiling(), is("touching", "all"));
            }
            if let Some((grid, _)) = part_of {
                let is_other = |&id: &Zone| id != zone && self.spec.zone(id).part_of.is_some_and(|it| it.0 == grid);
                let other = (0..first).map(Zone::at).find(is_other).map(|id| self.points(id)).unwrap_or_default();
                joints.lattice(&self.points(grid), self.spec.zone(grid).tiling(), &self.points(zone), &other);
            }
        }
        let copies = first..self.spec.zones.len();
        for zone in copies.clone().map(Zone::at) {
            self.links(node, zone, &copies, joints)?;
            self.regions(node, zone)?;
            self.patterns(node, zone)?;
            self.place_drawing(node, zone)?;
            self.start(node, zone)?;
        }
        Ok(())
    }

    fn points(&self, zone: Zone) -> Vec<(Cell, Point)> {
        self.spec.zone(zone).cells().map(|cell| (cell, self.spec.geometry.cells[cell.index()].point)).collect()
    }

    fn add_zone(&mut self, template: &ZoneSpec, seat: Option<Seat>, cells: &[CellSpec]) -> Zone {
        let spec = &mut self.spec;
        let (id, first) = (Zone::at(spec.zones.len()), spec.geometry.cells.len());
        let zone = ZoneSpec {
            title: spec.title_of(&template.name, seat),
            seat,
            viewers: template.seen_by.viewers(seat, spec.everyone()),
            span: first..first + cells.len(),
            ..template.clone()
        };
        for cell in cells {
            let stack = zone.many.then_some(spec.geometry.stacks as u16);
            spec.geometry.stacks += usize::from(zone.many);
            spec.geometry.cells.push(CellSpec { zone: id, stack, ..cell.clone() });
        }
        spec.zones.push(zone);
        id
    }

    /// A cell of `zone`, or with `next.` or `SEAT.` of another seat's copy. None if that seat is absent.
    fn own_cell(&self, text: &str, at: &Node, zone: Zone, copies: &Range<usize>) -> Result<Option<Cell>, Diagnostic> {
        let placed = |fault: Diagnostic| fault.at(at.origin.place());
        let (zone, name) = match text.split_once('.').filter(|_| self.spec.zone(zone).seat.is_some()) {
            None => (zone.index(), text),
            Some(("next", name)) => (copies.start + (zone.index() - copies.start + 1) % copies.len(), name),
            Some((seat, _)) if self.spec.absent.contains(&seat.to_lowercase()) => return Ok(None),
            Some((seat, name)) => (copies.start + self.spec.find_seat(seat).map_err(placed)?.index(), name),
        };
        self.spec.find_cell_in(Zone::at(zone), name).map(Some).map_err(placed)
    }
}

/// Refuses keys that make no sense together.
fn check_keys(zone: &ZoneSpec, per_seat: bool, entry: &Entry) -> Result<(), Diagnostic> {
    let name = &zone.name;
    let fault = |message: String, help: &str| Err(entry.key.error(message).help(help));
    let given = |key| entry.node.get(key).is_some_and(|node| node.flag() != Some(false));
    if name == "box" {
        return fault("`box` is where removed pieces go, in every game".into(), "give this zone another name");
    }
    if !per_seat && !zone.has_cells() && matches!(zone.seen_by, SeenBy::Owner | SeenBy::Others) {
        return fault(format!("`{name}` is a shared pile, so it has no owner"), "add `per_seat: true`");
    }
    if let Some(key) = ["many", "screened", "links", "regions"].into_iter().find(|key| given(key) && !zone.has_cells())
    {
        return fault(format!("`{key}` needs cells, and `{name}` is a pile"), "add `grid`, `hex`, `slots` or `cells`");
    }
    if per_seat && zone.part_of.is_some() {
        return fault(format!("`{name}` is part of a shared grid, so no seat has its own"), "leave out `per_seat`");
    }
    if zone.screened && (!per_seat || zone.many || zone.seen_by == SeenBy::All) {
        let help = "a screened zone has `per_seat: true`, `seen_by: owner` and one piece to a cell";
        return fault(format!("`{name}` cannot be screened"), help);
    }
    if zone.shuffled && (zone.seen_by != SeenBy::Nobody || zone.screened) {
        let help = "write `seen_by: nobody`; to lay pieces out at random and face up, draw them from a bag";
        return fault(format!("`{name}` is shuffled, so its pieces must lie face down"), help);
    }
    Ok(())
}
