//! A zone's `start`: the pieces that it holds at setup.

use super::reader::{self, Reader};
use super::yaml::{Entry, Node, Yaml};
use super::{Cell, Form, Kind, Seat, Zone};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};

#[derive(Clone, Copy, Debug)]
pub struct Start {
    pub kind: Kind,
    pub owner: Option<Seat>,
    /// None in a heap.
    pub cell: Option<Cell>,
    pub count: usize,
}

/// One zone's start, as it grows.
struct Filling {
    zone: Zone,
    pieces: Vec<Start>,
    /// How many more pieces the game may have.
    room: usize,
    taken: Vec<bool>,
}

/// The places that a list names on a grid, where a list of numbers is itself one: `[file, rank]`.
pub(super) fn places(node: &Node) -> &[Node] {
    let is_pair = node.is_list() && !node.items().is_empty() && node.items().iter().all(|it| it.number().is_some());
    if is_pair { std::slice::from_ref(node) } else { node.items() }
}

impl Reader {
    pub fn start(&mut self, node: &Node, zone: Zone) -> Result<(), Diagnostic> {
        let placed: usize = self.spec.zones.iter().flat_map(|zone| &zone.start).map(|start| start.count).sum();
        let taken = vec![false; self.spec.geometry.cells.len()];
        let mut filling = Filling { zone, pieces: Vec::new(), room: limits::PIECES - placed, taken };
        let own = self.spec.zone(zone).seat;
        let mut lines = Vec::new();
        for (name, entry) in node.section("start") {
            match self.spec.seats.iter().position(|seat| seat.name == name.to_lowercase()).map(Seat::at) {
                _ if self.spec.absent.contains(&name.to_lowercase()) => {}
                Some(_) if !entry.node.is_map() => {
                    let help = format!("name the kind too: `{name}: {{ KIND: {} }}`", entry.node);
                    return Err(entry.key.error(format!("`{name}` is a seat, not a kind")).help(help));
                }
                Some(_) if own.is_none() && !self.spec.zone(zone).has_cells() => {
                    let help = "add `per_seat: true`, or make a kind for each seat";
                    return Err(entry.key.error("pieces in a shared pile have no owner").help(help));
                }
                Some(seat) if own.is_some_and(|own| own != seat) => {}
                Some(seat) => lines.extend(entry.node.entries().map(|(name, entry)| (Some(seat), name, entry))),
                None => lines.push((own, name, entry)),
            }
        }
        // Pieces that name their cells go first, so that counted ones fill what is left.
        lines.sort_by_key(|(.., entry)| entry.node.number().is_some() || self.is_attribute(&entry.node));
        let named = |owner, kind: Kind| {
            lines.iter().any(|line| line.0 == owner && line.1.to_lowercase() == self.spec.kind_name(kind))
        };
        let mut faults = Vec::new();
        for &(owner, name, entry) in &lines {
            let family = self.spec.families.iter().find(|(family, _)| family == name);
            let kinds = match (family, self.spec.find_kind(name)) {
                (Some((_, kinds)), _) => Ok(kinds.iter().copied().filter(|&kind| !named(owner, kind)).collect()),
                (_, Ok(kind)) => Ok(vec![kind]),
                // A variant removes a sheet's kind from the zone too.
                _ if entry.node.is_null() && self.spec.sheets().any(|it| it.rows.contains_key(name)) => continue,
                (_, Err(fault)) => Err(self.unknown_start(name, entry, fault)),
            };
            let sheet = self.spec.sheets().find(|sheet| sheet.name == name);
            let fill = |kind| {
                let piece = Start { kind, owner, cell: None, count: 1 };
                match sheet.map_or(Ok(None), |sheet| sheet.copies(self.spec.kind_name(kind), &entry.node))? {
                    Some(copies) => self.fill(&mut filling, piece, &entry.node.with(Yaml::Number(copies as i64))),
                    None => self.fill(&mut filling, piece, self.amount(kind, &entry.node)?),
                }
            };
            faults.extend(kinds.and_then(|kinds| kinds.into_iter().try_for_each(fill)).err());
            if faults.len() >= limits::FAULTS {
                break;
            }
        }
        faults.into_iter().for_each(|fault| self.faults.add(fault));
        self.spec.zones[zone.index()].start = filling.pieces;
        Ok(())
    }

    fn is_attribute(&self, node: &Node) -> bool {
        node.text().is_some_and(|name| self.traits.values().any(|keys| keys.get(&name).is_some()))
    }

    /// What a line says of a kind: the kind's own value, if the line names an attribute such as `copies`.
    fn amount<'a>(&'a self, kind: Kind, node: &'a Node) -> Result<&'a Node, Diagnostic> {
        let lacking = || {
            let fault = node.error(format!("{} has no `{node}`", self.spec.kind_name(kind))).lacking(&node.to_string());
            fault.help(format!("give it one; `{node}: 1` beside a family's `each` is for all its kinds"))
        };
        if self.is_attribute(node) {
            self.traits[kind.index()].get(&node.to_string()).ok_or_else(lacking)
        } else {
            Ok(node)
        }
    }

    fn unknown_start(&self, name: &str, entry: &Entry, as_kind: Diagnostic) -> Diagnostic {
        let seats = self.spec.seats.iter().map(|seat| &seat.name);
        let fault = match prose::nearest(name, seats.chain(self.spec.families.iter().map(|(family, _)| family))) {
            Some(other) => {
                Diagnostic::error(format!("there is no kind or seat `{name}`")).lacking(name).suggest(name, [other])
            }
            None => as_kind,
        };
        fault.at(entry.key.place())
    }

    /// Reads a count, a list of cells, or a map from cells to counts.
    fn fill(&self, filling: &mut Filling, piece: Start, node: &Node) -> Result<(), Diagnostic> {
        let zone = self.spec.zone(filling.zone);
        let count = |node| reader::count(node, "a number of pieces", 0..=limits::PIECES);
        if node.is_null() {
            return Ok(());
        }
        if !zone.has_cells() {
            return self.add(filling, Start { cell: zone.cells().next(), count: count(node)?, ..piece }, node);
        }
        if node.number().is_some() {
            let free: Vec<Cell> = zone.cells().filter(|cell| !filling.taken[cell.index()]).collect();
            let Some(cells) = free.get(..count(node)?) else {
                let message = format!("`{}` has {} cells, too few for its pieces", zone.name, zone.span.len());
                return Err(node.error(message).help("give it more cells or fewer pieces"));
            };
            return cells.iter().try_for_each(|&cell| self.add(filling, Start { cell: Some(cell), ..piece }, node));
        }
        let mut places = Vec::new();
        for (text, entry) in node.entries() {
            places.push((Node { value: Yaml::Text(text.into()), origin: entry.key.clone() }, count(&entry.node)?));
        }
        if !node.is_map() {
            let listed = if zone.is_grid() { self::places(node) } else { node.items() };
            places.extend(listed.iter().map(|item| (item.clone(), 1)));
        }
        for (place, count) in places {
            for cell in self.cells_at(filling.zone, &place)? {
                self.add(filling, Start { cell: Some(cell), count, ..piece }, &place)?;
            }
        }
        Ok(())
    }

    /// The cells at one place or at a list of them, each once.
    pub(super) fn cells_in(&self, id: Zone, node: &Node) -> Result<Vec<Cell>, Diagnostic> {
        reader::check_count(node, "cells", limits::CELLS)?;
        let mut cells = std::collections::BTreeSet::new();
        for place in if self.spec.zone(id).is_grid() { places(node) } else { node.items() } {
            cells.extend(self.cells_at(id, place)?);
        }
        Ok(cells.into_iter().collect())
    }

    /// A cell's name, a region's, `[file, rank]`, or the rectangle `a1..h2`.
    fn cells_at(&self, id: Zone, node: &Node) -> Result<Vec<Cell>, Diagnostic> {
        let zone = self.spec.zone(id);
        if node.is_list() {
            let cell = match node.items() {
                [file, rank] => file.number().zip(rank.number()).and_then(|(file, rank)| zone.cell_at(file, rank)),
                _ => None,
            };
            let help = "write `[file, rank]`, counting from 1, or from the far edge if negative";
            let outside = || node.error(format!("there is no cell at {node}: {}", self.spec.extent(id))).help(help);
            return Ok(vec![cell.ok_or_else(outside)?]);
        }
        let text = node.to_string();
        let mut regions = zone.regions.iter().filter(|it| it.name == text && it.seat == zone.seat);
        if let Some(region) = regions.next().filter(|_| self.spec.find_cell_in(id, &text).is_err()) {
            return Ok(region.cells.clone());
        }
        let (first, last) = text.split_once("..").unwrap_or((&text, &text));
        let corner = |name: &str| {
            let placed = |fault: Diagnostic| fault.at(node.origin.place());
            let help = "name one of its cells, or make the zone larger";
            self.spec.find_cell_in(id, name.trim()).map_err(|fault| placed(fault).help(help))
        };
        if zone.form == Form::Named {
            let (first, last) = (corner(first)?, corner(last)?);
            return Ok((first.min(last).0..=first.max(last).0).map(Cell).collect());
        }
        // A rectangle may have a hole at its corner.
        let spot = |name: &str| match corner(name).map(|cell| &self.spec.geometry.cells[cell.index()]) {
            Ok(cell) => Ok((i64::from(cell.file), i64::from(cell.rank))),
            Err(fault) => zone.spot_named(name.trim()).filter(|_| first != last).ok_or(fault),
        };
        let (first, last) = (spot(first)?, spot(last)?);
        let between = |a: i64, b: i64| a.min(b)..=a.max(b);
        let row = |rank| between(first.0, last.0).filter_map(move |file| zone.cell_at(file, rank));
        Ok(between(first.1, last.1).flat_map(row).collect())
    }

    fn add(&self, filling: &mut Filling, piece: Start, at: &Node) -> Result<(), Diagnostic> {
        let too_many =
            || at.error(format!("this makes more pieces than the limit of {}", limits::PIECES)).because(Cause::Limit);
        filling.room = filling.room.checked_sub(piece.count).ok_or_else(too_many)?;
        if piece.count == 0 {
            return Ok(());
        }
        if let Some(cell) = piece.cell {
            let taken = std::mem::replace(&mut filling.taken[cell.index()], true);
            if (taken || piece.count > 1) && !self.spec.zone(filling.zone).many {
                let help = "move one of them, or let the zone's cells hold several with `many: true`";
                return Err(at.error(format!("two pieces start on {}", self.spec.cell_name(cell))).help(help));
            }
        }
        filling.pieces.push(piece);
        Ok(())
    }
}
