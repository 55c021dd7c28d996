//! Zones with cells: grids, slots, named cells and layouts.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;

use unicode_width::UnicodeWidthStr;

use super::Builder;
use crate::lab::{self, Site};
use crate::scene::model::{Arrangement, Board, Grid, Point, Shape, Space, Touch};
use crate::spec::{Cell, DrawAs, Form, Zone, ZoneSpec};

impl From<&Site> for Point {
    fn from(site: &Site) -> Self {
        Self { x: site.x, y: site.y }
    }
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
            if zone.drawing.hides_empty && zone.form == Form::Slots && zone.drawing.layout.is_empty() {
                sites.retain(|site| self.view.position.top(Cell(site.cell)).is_some());
            }
            let layout = &zone.drawing.layout;
            let arrangement = match zone.form {
                _ if is_remainder => self.series(zone),
                _ if !layout.is_empty() => {
                    Arrangement::Layout { rows: layout.len(), columns: layout.iter().map(Vec::len).max().unwrap_or(0) }
                }
                Form::Grid { hex, .. } => Arrangement::Grid(self.grid(zone, hex, &mut sites)),
                _ => self.series(zone),
            };
            let space = |site: &Site| {
                let cell = Cell(site.cell);
                Space {
                    name: spec.cell_name(cell).into(),
                    owner: spec.zone(spec.zone_of(cell)).seat.map(|seat| self.cast.badge(seat)),
                    at: site.into(),
                    stack: self.stack(cell),
                    touch: touched.get(&cell).copied(),
                }
            };
            let is_one_zone = sites.iter().all(|site| spec.zone_of(Cell(site.cell)) == id);
            boards.push(Board {
                label: zone.drawing.label.clone(),
                owner: zone.seat.filter(|_| is_one_zone).map(|seat| self.cast.badge(seat)),
                arrangement,
                is_counted: zone.drawing.how == DrawAs::Count,
                spaces: sites.iter().map(space).collect(),
            });
        }
        boards
    }

    fn is_board(&self, id: Zone) -> bool {
        let zone = self.spec.zone(id);
        let is_unused = zone.form == Form::Slots && zone.viewers.is_empty() && self.view.position.size(id) == 0;
        zone.has_cells() && self.is_wanted(id) && !self.is_behind_a_screen(id) && !is_unused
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
        let heading = |(file, site): (usize, &Site)| match is_numbered {
            true => file.to_string(),
            false => self.spec.cell_name(Cell(site.cell)).trim_end_matches(|it: char| it.is_ascii_digit()).into(),
        };
        Grid {
            shape: if hex { Shape::Hexagon } else { Shape::Square },
            files: files.zip(sites.iter()).map(heading).collect(),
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
