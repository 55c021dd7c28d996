//! A zone's `regions`: sets of its cells with names.

use crate::diagnostic::{Diagnostic, limits};
use crate::spec::reader::{self, Reader};
use crate::spec::yaml::Node;
use crate::spec::{Cell, Seat, Zone, identifier};

#[derive(Clone, Debug)]
pub struct Region {
    pub name: String,
    /// A region of each seat's is one of these for every seat.
    pub seat: Option<Seat>,
    pub cells: Vec<Cell>,
    pub colour: Option<String>,
}

impl Reader {
    /// A script writes `g.NAME` for a region as for these, and would never get the region.
    pub(super) fn check_region_names(&mut self, tree: &Node) {
        for (name, entry) in tree.section("zones").flat_map(|(_, zone)| zone.node.section("regions")) {
            let has_it = |section: &&str| tree.section(section).any(|(other, _)| identifier(other) == identifier(name));
            if let Some(section) = ["zones", "vars", "dice", "lots"].into_iter().find(has_it) {
                let fault = entry.key.error(format!("`{name}` is declared under both `{section}` and `regions`"));
                self.faults.add(fault.help("choose another name"));
            }
        }
    }

    pub(super) fn regions(&mut self, node: &Node, id: Zone) -> Result<(), Diagnostic> {
        node.get("regions").map_or(Ok(()), |regions| reader::check_count(regions, "regions", limits::NAMES))?;
        let (zone, mut regions) = (self.spec.zone(id), Vec::new());
        for (name, entry) in node.section("regions") {
            reader::check_name(name, &entry.key)?;
            let has_it =
                |other: &&super::ZoneSpec| other.name != zone.name && other.regions.iter().any(|it| it.name == name);
            if let Some(other) = self.spec.zones.iter().find(has_it) {
                return Err(entry
                    .key
                    .error(format!("`{}` has a region `{name}` too", other.name))
                    .help("rename one of them"));
            }
            let mut add = |seat, cells: Option<&Node>| {
                let cells = cells.map_or(Ok(Vec::new()), |cells| self.cells_in(id, cells))?;
                regions.push(Region { name: name.into(), seat, cells, colour: None });
                Ok::<_, Diagnostic>(())
            };
            if !entry.node.is_map() {
                add(zone.seat, Some(&entry.node))?;
                continue;
            }
            for (seat, own) in entry.node.entries().filter(|(seat, _)| !self.spec.absent.contains(&seat.to_lowercase()))
            {
                self.spec.find_seat(seat).map_err(|fault| fault.at(own.key.place()))?;
            }
            for seat in self.spec.everyone().iter().filter(|&seat| zone.seat.is_none_or(|own| own == seat)) {
                let own = entry.node.entries().find(|(name, _)| name.to_lowercase() == self.spec.seat_name(seat));
                add(Some(seat), own.map(|(_, entry)| &entry.node))?;
            }
        }
        self.spec.zones[id.index()].regions = regions;
        Ok(())
    }
}
