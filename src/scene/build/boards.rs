//! Zones with cells: grids, slots, named cells and layouts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::RangeInclusive;

use unicode_width::UnicodeWidthStr;

use super::Builder;
use crate::lab::{self, Site};
use crate::scene::markup::Colour;
use crate::scene::model::{Arrangement, Berth, Board, Grid, Link, Point, Region, Shape, Space, Touch};
use crate::spec::{Cell, DrawAs, Form, Part, Zone, ZoneSpec};

impl From<&Site> for Point {
    fn from(site: &Site) -> Self {
        Self { x: site.x, y: site.y }
    }
}

/// A file's letter, counting from 1.
fn letter(file: usize) -> char {
    ('a'..='z').nth(file - 1).unwrap_or('?')
}

impl Builder<'_> {
    /// Every cell that is on show is on one of them. A layout may hold every seat's cells, and is then drawn once.
    pub fn boards(&self, touched: &HashMap<Cell, Touch>) -> Vec<Board> {
        let (spec, mut drawn, mut boards) = (self.spec, HashSet::new(), Vec::new());
        for id in spec.zone_ids().filter(|&id| self.is_board(id)) {
            let (zone, mut sites) = (spec.zone(id), lab::Board::of(spec, id).sites);
            let is_remainder = zone.cells().any(|cell| drawn.contains(&cell.0));
            if is_remainder {
                sites.retain(|site| !drawn.contains(&site.cell) && spec.zone_of(Cell(site.cell)) == id);
            }
            if sites.is_empty() {
                continue;
            }
            drawn.extend(sites.iter().map(|site| site.cell));
            let hides_empty = zone.drawing.hides_empty && !self.keeps_empty_slots;
            if hides_empty && zone.form == Form::Slots && zone.drawing.layout.is_empty() {
                sites.retain(|site| self.view.position.top(Cell(site.cell)).is_some());
            }
            let layout = &zone.drawing.layout;
            let arrangement = match zone.form {
                _ if is_remainder => self.series(zone),
                _ if !layout.is_empty() => {
                    Arrangement::Layout { rows: layout.len(), columns: layout.iter().map(Vec::len).max().unwrap_or(0) }
                }
                Form::Grid { hex, .. } => Arrangement::Grid(self.grid(zone, hex, &mut sites)),
                _ if zone.chart.is_some() => {
                    Arrangement::Map(self.is_lettered(zone).then(|| self.grid(zone, false, &mut sites)))
                }
                _ => self.series(zone),
            };
            let space = |site: &Site| {
                let is_guest = spec.zone(spec.zone_of(Cell(site.cell))).name != zone.name;
                (Cell(site.cell), site.into(), if is_guest { Berth::Guest } else { Berth::Cell })
            };
            let mut places: Vec<_> = sites.iter().map(space).collect();
            if let Arrangement::Grid(_) = arrangement {
                let parts = spec.zone_ids().filter(|&it| spec.zone(it).part_of.is_some_and(|(grid, _)| grid == id));
                let parts: Vec<_> = parts.filter(|&it| self.is_board(it)).collect();
                places.extend(parts.iter().flat_map(|&part| self.berths(part, &sites)));
                drawn.extend(parts.iter().flat_map(|&part| spec.zone(part).cells()).map(|cell| cell.0));
            }
            let (regions, region_of) = self.regions(places.iter().map(|it| spec.zone_of(it.0)).collect());
            let space = |&(cell, at, berth): &(Cell, Point, Berth)| {
                let own = spec.zone(spec.zone_of(cell));
                Space {
                    cell,
                    zone: spec.zone_of(cell),
                    name: spec.cell_name(cell).into(),
                    owner: own.seat.map(|seat| self.cast.badge(seat)),
                    at,
                    stack: self.stack(cell),
                    touch: touched.get(&cell).copied(),
                    berth,
                    glyph: self.glyph(own, cell),
                    region: region_of.get(&cell).copied(),
                    is_dotted: own.drawing.dots.contains(&cell),
                }
            };
            let is_one_zone = sites.iter().all(|site| spec.zone_of(Cell(site.cell)) == id);
            boards.push(Board {
                name: zone.name.clone(),
                label: zone.drawing.label.clone(),
                owner: zone.seat.filter(|_| is_one_zone).map(|seat| self.cast.badge(seat)),
                links: if let Arrangement::Map(_) = arrangement { self.links(zone) } else { Vec::new() },
                arrangement,
                look: zone.drawing.look,
                regions,
                is_counted: zone.drawing.how == DrawAs::Count,
                spaces: places.iter().map(space).collect(),
            });
        }
        boards
    }

    fn is_board(&self, id: Zone) -> bool {
        let zone = self.spec.zone(id);
        let is_unused = zone.form == Form::Slots && zone.viewers.is_empty() && self.view.position.size(id) == 0;
        zone.has_cells() && self.is_wanted(id) && !self.is_behind_a_screen(id) && !is_unused
    }

    /// Each edge or corner of a grid, beside one of the cells on show that it touches.
    fn berths(&self, part: Zone, sites: &[Site]) -> Vec<(Cell, Point, Berth)> {
        let (geometry, zone) = (&self.spec.geometry, self.spec.zone(part));
        let shown: HashMap<Cell, Point> = sites.iter().map(|site| (Cell(site.cell), site.into())).collect();
        let berth = |cell: Cell| {
            let (beside, &at) = geometry.contacts[cell.index()].iter().find_map(|(it, _)| shown.get_key_value(it))?;
            let [own, middle] = [cell, *beside].map(|it| geometry.cells[it.index()].point);
            let berth = if zone.part_of?.1 == Part::Edges { Berth::Edge } else { Berth::Corner };
            Some((cell, at, berth(own.0 - middle.0, middle.1 - own.1)))
        };
        zone.cells().filter_map(berth).collect()
    }

    /// The coloured regions of some zones, and for each cell the last that it is in.
    fn regions(&self, zones: BTreeSet<Zone>) -> (Vec<Region>, HashMap<Cell, usize>) {
        let (mut regions, mut region_of) = (Vec::<Region>::new(), HashMap::new());
        for region in zones.into_iter().flat_map(|zone| &self.spec.zone(zone).regions) {
            let Some(colour) = region.colour.as_deref().and_then(Colour::named) else { continue };
            let name = region.name.replace('_', " ");
            let index = regions.iter().position(|it| it.name == name).unwrap_or(regions.len());
            regions.extend((index == regions.len()).then_some(Region { name, colour }));
            region_of.extend(region.cells.iter().map(|&cell| (cell, index)));
        }
        (regions, region_of)
    }

    /// Only for a lone piece in plain sight: any other needs its usual marks.
    fn glyph(&self, zone: &ZoneSpec, cell: Cell) -> Option<String> {
        let piece = self.view.position.top(cell).filter(|piece| piece.seen == self.spec.everyone())?;
        let (_, glyphs) = zone.drawing.glyphs.iter().find(|(kind, _)| Some(*kind) == piece.kind())?;
        let is_alone = self.view.position.height(self.spec, cell) == 1 && zone.drawing.how != DrawAs::Count;
        glyphs.get(piece.owner()?.index()).filter(|_| is_alone).cloned()
    }

    /// Each pair of a map's cells that any link joins, once.
    fn links(&self, zone: &ZoneSpec) -> Vec<Link> {
        let ways = self.spec.geometry.named_ways().iter();
        let hops = ways
            .flat_map(|way| zone.cells().flat_map(move |from| way.leaving(from).iter().map(move |it| (from, it.to()))));
        let inside = hops.filter(|(from, to)| from != to && zone.span.contains(&to.index()));
        let pairs: BTreeSet<_> =
            inside.map(|(from, to)| (from.index() - zone.span.start, to.index() - zone.span.start)).collect();
        let links = pairs.iter().map(|&(from, to)| Link { from, to, is_one_way: !pairs.contains(&(to, from)) });
        links.filter(|link| link.is_one_way || link.from < link.to).collect()
    }

    /// Whether each cell is named for its file and rank.
    fn is_lettered(&self, zone: &ZoneSpec) -> bool {
        let cells = &self.spec.geometry.cells[zone.span.clone()];
        cells.iter().all(|cell| cell.name == format!("{}{}", letter(cell.file.into()), cell.rank))
    }

    fn series(&self, zone: &ZoneSpec) -> Arrangement {
        let longest = self.spec.kinds.iter().map(|kind| &kind.name).max_by_key(|name| name.width());
        let longest = longest.cloned().unwrap_or_default();
        Arrangement::Series { columns: zone.drawing.columns, is_named: zone.form != Form::Slots, longest }
    }

    /// Leaves in `sites` those that are drawn.
    fn grid(&self, zone: &ZoneSpec, hex: bool, sites: &mut Vec<Site>) -> Grid {
        let ((files, ranks), is_numbered) = (self.window(zone), zone.drawing.numbered_files);
        sites.retain(|site| {
            let cell = &self.spec.geometry.cells[usize::from(site.cell)];
            files.contains(&cell.file.into()) && ranks.contains(&cell.rank.into())
        });
        let heading = |file: usize| if is_numbered { file.to_string() } else { letter(file).into() };
        let (file, rank) = (*files.start() - 1, *ranks.start() - 1);
        let (x, y) =
            (2 * file + if hex { rank } else { 0 }, if zone.from_top { rank } else { zone.size().1 - 1 - rank });
        Grid {
            shape: if hex { Shape::Hexagon } else { Shape::Square },
            files: files.map(heading).collect(),
            depth: ranks.clone().count(),
            origin: Point { x: x as u16, y: y as u16 },
            ranks: ranks.filter(|_| !is_numbered).map(|rank| rank.to_string()).collect(),
            first_rank_on_top: zone.from_top,
            is_cropped: zone.drawing.crop,
            has_long_marks: zone.seat.is_none() && self.spec.kinds.len() > 1,
        }
    }

    /// The files and ranks to draw, counted from 1: when cropped, those with pieces and one more on each side.
    fn window(&self, zone: &ZoneSpec) -> (RangeInclusive<usize>, RangeInclusive<usize>) {
        let (files, ranks) = zone.size();
        if !zone.drawing.crop {
            return (1..=files, 1..=ranks);
        }
        let used = || zone.cells().filter(|&cell| self.view.position.top(cell).is_some());
        let around = |size: usize, of: &dyn Fn(Cell) -> u16| {
            let (low, high) = (used().map(of).min().map(usize::from), used().map(of).max().map(usize::from));
            let middle = size.div_ceil(2);
            (low.unwrap_or(middle) - 1).max(1)..=size.min(high.unwrap_or(middle) + 1)
        };
        let cells = &self.spec.geometry.cells;
        (around(files, &|cell| cells[cell.index()].file), around(ranks, &|cell| cells[cell.index()].rank))
    }
}
