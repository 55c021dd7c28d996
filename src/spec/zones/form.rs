//! The keys that give a zone its cells.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::{Chart, Form};
use crate::diagnostic::{Diagnostic, limits};
use crate::spec::Zone;
use crate::spec::geometry::{CellSpec, Part, Point, Tiling};
use crate::spec::reader::{self, Reader};
use crate::spec::yaml::{Entry, Node, Yaml};

const FORMS: [&str; 7] = ["slots", "grid", "hex", "hexagon", "cells", "edges_of", "corners_of"];
/// The highest coordinate of a named cell.
const MAP_SIDE: usize = 100;

#[derive(Default)]
pub(super) struct Plan {
    pub form: Form,
    pub cells: Vec<CellSpec>,
    pub chart: Option<Chart>,
    pub part_of: Option<(Zone, Part)>,
}

fn cell(name: String, (file, rank): (usize, usize), point: Point) -> CellSpec {
    CellSpec { name, zone: Zone(0), file: file as u16, rank: rank as u16, point, stack: None }
}

impl Plan {
    fn row(form: Form, names: impl IntoIterator<Item = String>) -> Self {
        let placed = |(name, file)| cell(name, (file, 1), Tiling::Squares.point((file as i32, 0)));
        Self { form, cells: names.into_iter().zip(1..).map(placed).collect(), ..Self::default() }
    }

    fn charted(form: Form, cells: Vec<CellSpec>, (files, ranks): (usize, usize)) -> Self {
        let mut chart = Chart { files, cells: vec![None; files * ranks] };
        for (cell, index) in cells.iter().zip(0..) {
            chart.cells[usize::from(cell.rank - 1) * files + usize::from(cell.file - 1)] = Some(index);
        }
        let is_full = form != Form::Named && cells.len() == files * ranks;
        Self { form, cells, chart: (!is_full).then_some(chart), part_of: None }
    }
}

impl Reader {
    pub(super) fn plan(&self, node: &Node) -> Result<Plan, Diagnostic> {
        let is_form =
            |key: &str, value: &Node| FORMS.contains(&key) && !value.is_null() || key == "ordered" && node.is_on(key);
        let mut forms = node.entries().filter(|(key, entry)| is_form(key, &entry.node));
        let (key, value) = forms.next().map_or(("", node), |(key, entry)| (key, &entry.node));
        if let Some((other, entry)) = forms.next() {
            let help = format!("keep one; in a variant, `{key}: null` removes the other");
            return Err(entry.key.error(format!("a zone cannot have both `{key}` and `{other}`")).help(help));
        }
        if let "grid" | "hex" | "hexagon" = key {
            return grid(node, key, value);
        }
        if let Some(holes) = node.get("holes").or(node.get("outline")) {
            return Err(holes.error("only a grid can be cut to shape").help("add `grid`, `hex` or `hexagon`"));
        }
        match key {
            "ordered" => Ok(Plan::row(Form::Stack, [String::new()])),
            "slots" => {
                let slots = reader::count(value, "the number of slots", 1..=limits::CELLS)?;
                Ok(Plan::row(Form::Slots, (1..=slots).map(|slot| slot.to_string())))
            }
            "cells" => named(value),
            "edges_of" => self.parts(value, Part::Edges),
            "corners_of" => self.parts(value, Part::Corners),
            _ => Ok(Plan::default()),
        }
    }

    /// An edge is named for the cells that it parts, `d4-d5`, or on the rim `a1-w`; a corner is `d4ne`.
    fn parts(&self, value: &Node, part: Part) -> Result<Plan, Diagnostic> {
        let (name, zones) = (value.to_string().to_lowercase(), &self.spec.zones);
        let is_grid = |zone: &super::ZoneSpec| zone.is_grid() && zone.seat.is_none();
        let Some(id) = zones.iter().position(|zone| zone.name == name && is_grid(zone)).map(Zone::at) else {
            let fault = value.error(format!("there is no shared grid `{name}` above this zone")).lacking(&name);
            let grids = zones.iter().filter(|zone| is_grid(zone)).map(|zone| &zone.name);
            return Err(fault.help("declare it first, with `grid`, `hex` or `hexagon`").suggest(&name, grids));
        };
        if let Some(twin) = zones.iter().find(|zone| zone.part_of == Some((id, part))) {
            let fault = value.error(format!("`{}` is already that part of `{name}`", twin.name));
            return Err(fault.help("keep one; with `many: true` its cells hold several pieces"));
        }
        let cells = &self.spec.geometry.cells[self.spec.zone(id).span.clone()];
        let at: HashMap<Point, &CellSpec> = cells.iter().map(|cell| (cell.point, cell)).collect();
        let mut found: IndexMap<Point, String> = IndexMap::new();
        for &(compass, (x, y)) in self.spec.zone(id).tiling().parts(part) {
            for cell in cells {
                let (left, bottom) = cell.point;
                found.entry((left + x, bottom + y)).or_insert_with(|| {
                    match (part, at.get(&(left + 2 * x, bottom + 2 * y))) {
                        (Part::Corners, _) => format!("{}{compass}", cell.name),
                        (_, None) => format!("{}-{compass}", cell.name),
                        (_, Some(other)) if (cell.rank, cell.file) < (other.rank, other.file) => {
                            format!("{}-{}", cell.name, other.name)
                        }
                        (_, Some(other)) => format!("{}-{}", other.name, cell.name),
                    }
                });
            }
        }
        found.sort_by_cached_key(|&(x, y), _| (y, x));
        let cells = found.into_iter().zip(1..).map(|((point, name), file)| cell(name, (file, 1), point)).collect();
        Ok(Plan { form: Form::Named, cells, chart: None, part_of: Some((id, part)) })
    }
}

fn named(value: &Node) -> Result<Plan, Diagnostic> {
    let key = |(name, entry): (&str, &Entry)| Node { value: Yaml::Text(name.into()), origin: entry.key.clone() };
    reader::check_count(value, "cells", if value.is_map() { limits::CELLS } else { usize::MAX })?;
    let items =
        if value.is_map() { value.entries().map(key).collect() } else { reader::expanded(value, limits::CELLS)? };
    let mut names = indexmap::IndexSet::new();
    for item in items {
        reader::check_name(&item.to_string(), &item.origin)?;
        if !names.insert(item.to_string().to_lowercase()) {
            return Err(item.error(format!("the cell `{item}` is given twice")).help("rename one of them"));
        }
    }
    if names.is_empty() {
        return Err(value.error("`cells` names no cell").help("list them, as in `cells: [start, 1..6, home]`"));
    }
    if !value.is_map() {
        return Ok(Plan::row(Form::Named, names));
    }
    let mut spots = IndexMap::new();
    for (name, (_, entry)) in names.into_iter().zip(value.entries()) {
        let [file, rank] = entry.node.items() else {
            let help = format!("write `{name}: [2, 1]`: its file and its rank, from the bottom left");
            return Err(entry.key.error(format!("`{name}` needs two coordinates")).help(help));
        };
        let coordinate = |node| reader::count(node, "a coordinate", 1..=MAP_SIDE);
        if let Some(other) = spots.insert((coordinate(file)?, coordinate(rank)?), name.clone()) {
            return Err(entry.key.error(format!("`{other}` and `{name}` lie on one spot")).help("move one of them"));
        }
    }
    let size = spots.keys().fold((1, 1), |size, spot| (spot.0.max(size.0), spot.1.max(size.1)));
    Ok(Plan::charted(Form::Named, spots.into_iter().map(|(spot, name)| cell(name, spot, (0, 0))).collect(), size))
}

fn sides(key: &str, value: &Node) -> Result<(usize, usize), Diagnostic> {
    if key == "hexagon" {
        let across = 2 * reader::count(value, "a hexagon's side", 1..=limits::GRID_SIDE.div_ceil(2))? - 1;
        return Ok((across, across));
    }
    let text = value.to_string();
    let sides: Vec<Node> = match text.split_once(['x', 'X', '×']).filter(|_| !value.is_list()) {
        Some((files, ranks)) => [files, ranks].map(|side| value.with(Yaml::Text(side.into()))).into(),
        None => value.items().to_vec(),
    };
    let side = |node| reader::count(node, "a grid's side", 1..=limits::GRID_SIDE);
    match &sides[..] {
        [both] => Ok((side(both)?, side(both)?)),
        [files, ranks] => Ok((side(files)?, side(ranks)?)),
        _ => Err(value.error("a grid has two sides").help("write `8`, or `[7, 6]` for files and ranks")),
    }
}

fn grid(node: &Node, key: &str, value: &Node) -> Result<Plan, Diagnostic> {
    let (files, ranks) = sides(key, value)?;
    let from_top = node.text_of("origin").is_some_and(|origin| origin.eq_ignore_ascii_case("top"));
    let tiling = if key == "grid" { Tiling::Squares } else { Tiling::Hexagons };
    let placed = |index: usize| {
        let (file, rank) = (index % files, index / files);
        let (x, y) = tiling.point((file as i32, rank as i32));
        let name = format!("{}{}", char::from(b'a' + file as u8), rank + 1);
        cell(name, (file + 1, rank + 1), (x, if from_top { -y } else { y }))
    };
    let mut cells: Vec<CellSpec> = (0..files * ranks).map(placed).collect();
    let holes = holes(node, &cells, (files, ranks))?;
    let outline = outline(node, (files, ranks), from_top)?;
    cells.retain(|cell| {
        let (file, rank) = (usize::from(cell.file - 1), usize::from(cell.rank - 1));
        let is_inside = key != "hexagon" || (files / 2..=3 * (files / 2)).contains(&(file + rank));
        is_inside && !holes[rank * files + file] && outline.get(rank).is_none_or(|row| row[file])
    });
    if cells.is_empty() {
        let at = node.get("holes").or(node.get("outline")).unwrap_or(value);
        return Err(at.error("this leaves the board no cell").help("cut less of it away"));
    }
    Ok(Plan::charted(Form::Grid { files, ranks, hex: key != "grid" }, cells, (files, ranks)))
}

/// For each cell of the full grid, whether it is a hole.
fn holes(node: &Node, cells: &[CellSpec], (files, ranks): (usize, usize)) -> Result<Vec<bool>, Diagnostic> {
    let mut holes = vec![false; cells.len()];
    let Some(list) = node.get("holes") else { return Ok(holes) };
    reader::check_count(list, "holes", limits::CELLS)?;
    for item in crate::spec::start::places(list) {
        let named = |name: &str| super::spot_named(name.trim(), (files, ranks));
        let text = item.to_string().to_lowercase();
        let (first, last) = text.split_once("..").unwrap_or((&text, &text));
        let counted = |node: &Node, size| super::counted(node.number()?, size);
        let corners = match item.items() {
            [file, rank] => counted(file, files).zip(counted(rank, ranks)).map(|spot| (spot, spot)),
            _ => named(first).zip(named(last)),
        };
        let Some((first, last)) = corners else {
            let extent = format!("a1 to {}", cells[cells.len() - 1].name);
            let help = "name a cell, a rectangle such as `a1..b2`, or `[file, rank]`";
            return Err(item.error(format!("the hole `{item}` is not on the board, which is {extent}")).help(help));
        };
        for rank in first.1.min(last.1)..=first.1.max(last.1) {
            holes[rank * files..][first.0.min(last.0)..=first.0.max(last.0)].fill(true);
        }
    }
    Ok(holes)
}

/// Rank by rank from the first, which cells a picture of the board keeps. Empty without one.
fn outline(node: &Node, (files, ranks): (usize, usize), from_top: bool) -> Result<Vec<Vec<bool>>, Diagnostic> {
    let Some(picture) = node.get("outline") else { return Ok(Vec::new()) };
    let help = "draw each rank, with `x` for a cell and `.` for a hole";
    if picture.items().len() != ranks {
        return Err(picture
            .error(format!("the grid has {ranks} ranks, and this outline {}", picture.items().len()))
            .help(help));
    }
    let row = |row: &Node| {
        let marks: Vec<char> = row.to_string().to_lowercase().chars().filter(|mark| !mark.is_whitespace()).collect();
        match marks.iter().find(|mark| !matches!(mark, 'x' | '.')) {
            Some(mark) => Err(row.error(format!("an outline cannot hold `{mark}`")).help(help)),
            None if marks.len() == files => Ok(marks.iter().map(|&mark| mark == 'x').collect()),
            None => Err(row.error(format!("the grid has {files} files, and this row {}", marks.len())).help(help)),
        }
    };
    let mut rows = picture.items().iter().map(row).collect::<Result<Vec<_>, _>>()?;
    if !from_top {
        rows.reverse();
    }
    Ok(rows)
}
