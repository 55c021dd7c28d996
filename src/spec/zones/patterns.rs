//! A grid's `patterns`: how each kind moves on it, worked out for every cell and every side of the table.

use std::collections::{BTreeSet, HashMap};

use crate::diagnostic::{Cause, Diagnostic, limits};
use crate::spec::geometry::{Part, Point, Sparse, Tiling};
use crate::spec::reader::{self, Reader};
use crate::spec::yaml::Node;
use crate::spec::{Cell, Direction, Kind, Zone};

/// How many ways of moving all patterns may have, counting each direction of each kind for each side.
const STROKES: usize = 2000;

/// One way of moving, in the lattice's units, for a seat that faces up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Motion {
    step: Point,
    via: Option<Point>,
    range: usize,
    over: usize,
}

/// A way of moving that other pieces can block. Its tables go by a cell's place in the zone.
#[derive(Clone, Debug)]
struct Stroke {
    next: Vec<Option<Cell>>,
    /// The cell that must be empty. Empty if there is none such.
    via: Vec<Option<Cell>>,
    range: usize,
    /// How many pieces it must pass first.
    over: usize,
}

/// How one kind moves for the seats on one side.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    first: usize,
    /// From each cell, where it goes whatever stands in the way.
    leaps: Vec<Sparse>,
    strokes: Vec<Stroke>,
    /// For each cell, all from which it might be reached.
    sources: Vec<Sparse>,
}

impl Pattern {
    #[inline]
    pub fn leaps(&self, from: Cell) -> &Sparse {
        &self.leaps[from.index() - self.first]
    }

    #[inline]
    pub fn sources(&self, to: Cell) -> &Sparse {
        &self.sources[to.index() - self.first]
    }

    /// Visits the cells that it reaches by moves that can be blocked, and the pieces that block them.
    #[inline]
    pub fn slide(&self, from: Cell, is_occupied: impl Fn(Cell) -> bool, mut visit: impl FnMut(Cell)) {
        for stroke in &self.strokes {
            if stroke.via.get(from.index() - self.first).is_some_and(|via| via.is_none_or(&is_occupied)) {
                continue;
            }
            let (mut at, mut to_pass) = (from, stroke.over);
            for _ in 0..stroke.range {
                let Some(next) = stroke.next[at.index() - self.first] else { break };
                at = next;
                if to_pass > 0 {
                    to_pass -= usize::from(is_occupied(at));
                    continue;
                }
                visit(at);
                if is_occupied(at) {
                    break;
                }
            }
        }
    }

    fn new(cells: &[(Cell, Point)], motions: impl Iterator<Item = Motion>) -> Self {
        let at: HashMap<Point, Cell> = cells.iter().map(|&(cell, point)| (point, cell)).collect();
        let table =
            |(x, y): Point| cells.iter().map(|(_, it)| at.get(&(it.0 + x, it.1 + y)).copied()).collect::<Vec<_>>();
        let (first, none) = (cells[0].0.index(), vec![Sparse::default(); cells.len()]);
        let mut pattern = Self { first, leaps: none.clone(), strokes: Vec::new(), sources: none };
        for Motion { step, via, range, over } in motions {
            let (next, is_leap) = (table(step), range == 1 && over == 0 && via.is_none());
            for (index, &(from, _)) in cells.iter().enumerate() {
                for to in std::iter::successors(next[index], |cell| next[cell.index() - first]).take(range) {
                    pattern.sources[to.index() - first].insert(from);
                    if is_leap {
                        pattern.leaps[index].insert(to);
                    }
                }
            }
            pattern.strokes.extend((!is_leap).then(|| Stroke {
                next,
                via: via.map(table).unwrap_or_default(),
                range,
                over,
            }));
        }
        pattern
    }
}

#[derive(Clone, Debug, Default)]
pub struct Patterns {
    /// The kinds that have one.
    pub kinds: Vec<Kind>,
    /// For each kind, by the quarter that a seat faces.
    by_kind: Vec<[Option<Box<Pattern>>; 4]>,
    strokes: usize,
}

impl Patterns {
    #[inline]
    pub fn of(&self, kind: Kind, quarter: usize) -> Option<&Pattern> {
        self.by_kind.get(kind.index())?[quarter % 4].as_deref()
    }
}

impl Reader {
    /// Which way each seat faces: two face each other, and more sit clockwise round the board.
    pub(super) fn forward(&mut self, tree: &Node) {
        let stride = if self.spec.seats.len() == 2 { 4 } else { 2 };
        let mut said = vec![None; self.spec.seats.len()];
        for (name, entry) in tree.section("zones").flat_map(|(_, zone)| zone.node.section("forward")) {
            let way = Direction::COMPASS.iter().position(|it| entry.node.to_string().eq_ignore_ascii_case(it.0));
            match (self.spec.find_seat(name), way.filter(|way| way % 2 == 0)) {
                (Err(_), _) if self.spec.absent.contains(&name.to_lowercase()) => {}
                (Err(fault), _) => self.faults.add(fault.at(entry.key.place())),
                (Ok(seat), Some(way)) if said[seat.index()].replace(way).is_some_and(|old| old != way) => {
                    let fault = entry.key.error(format!("{name} faces another way in an earlier zone"));
                    self.faults.add(fault.help("a seat has one `forward` for all boards: give it once"));
                }
                _ => {}
            }
        }
        let ways = said.into_iter().enumerate().map(|(seat, way)| Direction::at(way.unwrap_or(seat * stride % 8)));
        self.spec.geometry.forward = ways.collect();
    }

    pub(super) fn patterns(&mut self, node: &Node, id: Zone) -> Result<(), Diagnostic> {
        let Some(all) = node.get("patterns") else { return Ok(()) };
        let (spec, cells) = (&self.spec, self.points(id));
        if !spec.zone(id).is_grid() {
            return Err(all.error("patterns need a grid").help("along links, use `step` and `ray` in the script"));
        }
        let tiling = spec.zone(id).tiling();
        let quarters: BTreeSet<usize> =
            spec.everyone().iter().map(Some).chain([None]).map(|it| spec.geometry.quarter(it)).collect();
        let room = STROKES - spec.zones.iter().map(|zone| zone.patterns.strokes).sum::<usize>();
        let mut patterns = Patterns { by_kind: vec![Default::default(); spec.kinds.len()], ..Patterns::default() };
        // A kind's own line beats its family's.
        let family = |name: &str| spec.families.iter().find(|(family, _)| family == name);
        let (families, singles): (Vec<_>, Vec<_>) = all.entries().partition(|(name, _)| family(name).is_some());
        for (name, entry) in families.into_iter().chain(singles) {
            let kinds = match family(name) {
                Some((_, kinds)) => kinds.clone(),
                None => vec![spec.find_kind(name).map_err(|fault| fault.at(entry.key.place()))?],
            };
            let mut motions = BTreeSet::new();
            entry.node.items().iter().try_for_each(|item| read_motions(item, tiling, &mut motions))?;
            patterns.strokes += motions.len().max(1) * quarters.len() * kinds.len();
            if patterns.strokes > room {
                let message = format!("this makes more ways of moving than the limit of {STROKES}");
                return Err(entry.key.error(message).because(Cause::Limit));
            }
            for &quarter in &quarters {
                let turns = if tiling == Tiling::Squares { quarter } else { [0, 2, 3, 4][quarter] };
                let pattern = Pattern::new(&cells, motions.iter().map(|motion| motion.turned(tiling, turns)));
                kinds.iter().for_each(|kind| patterns.by_kind[kind.index()][quarter] = Some(Box::new(pattern.clone())));
            }
        }
        patterns.kinds = spec.kind_ids().filter(|&kind| patterns.of(kind, 0).is_some()).collect();
        self.spec.zones[id.index()].patterns = patterns;
        Ok(())
    }
}

impl Motion {
    fn moved(self, by: impl Fn(Point) -> Point) -> Self {
        Self { step: by(self.step), via: self.via.map(by), ..self }
    }

    fn turned(self, tiling: Tiling, turns: usize) -> Self {
        (0..turns).fold(self, |motion, _| motion.moved(|point| tiling.turned(point)))
    }
}

fn read_motions(node: &Node, tiling: Tiling, motions: &mut BTreeSet<Motion>) -> Result<(), Diagnostic> {
    let number =
        |key: &str, least| node.get(key).map(|it| reader::count(it, &format!("`{key}`"), least..=limits::GRID_SIDE));
    let (range, over) = (number("range", 1).transpose()?, number("over", 0).transpose()?.unwrap_or(0));
    let misplaced = [("via", "leap"), ("symmetry", "leap"), ("over", "slide")];
    if let Some((key, needs)) =
        misplaced.into_iter().find(|(key, needs)| node.get(key).is_some() && node.get(needs).is_none())
    {
        return Err(node.error(format!("`{key}` needs a `{needs}` beside it")).help("add one, or leave it out"));
    }
    if ["step", "slide", "leap"].iter().all(|key| node.get(key).is_none()) {
        return Err(node.error("this pattern goes nowhere").help("give it a `step`, a `slide` or a `leap`"));
    }
    for (key, usual_range, over) in [("step", 1, 0), ("slide", limits::GRID_SIDE, over)] {
        for name in node.get(key).map_or(&[][..], Node::items) {
            let range = range.unwrap_or(usual_range);
            motions.extend(steps(name, tiling)?.into_iter().map(|step| Motion { step, via: None, range, over }));
        }
    }
    let Some(leap) = node.get("leap") else { return Ok(()) };
    let via = node.get("via").map(|via| offset(via, tiling)).transpose()?;
    let leap = Motion { step: offset(leap, tiling)?, via, range: range.unwrap_or(1), over: 0 };
    let both = [leap, leap.moved(|(x, y)| (-x, y))];
    match node.text_of("symmetry").unwrap_or_default().to_lowercase().as_str() {
        "none" => motions.extend([leap]),
        "mirror" => motions.extend(both),
        _ => motions
            .extend((0..tiling.parts(Part::Edges).len()).flat_map(|turns| both.map(|it| it.turned(tiling, turns)))),
    }
    Ok(())
}

/// A direction, or one of the lists of them that scripts know.
fn steps(node: &Node, tiling: Tiling) -> Result<Vec<Point>, Diagnostic> {
    let name = node.to_string().to_lowercase();
    let is_meant = |way: &Direction| {
        [Direction::COMPASS[way.index()].0, "directions", ["orthogonals", "diagonals"][way.index() % 2]]
            .contains(&&*name)
    };
    let steps: Vec<Point> = Direction::compass().filter(is_meant).filter_map(|way| tiling.step(way)).collect();
    if steps.is_empty() {
        let ways =
            Direction::compass().filter(|&way| tiling.step(way).is_some()).map(|way| Direction::COMPASS[way.index()].0);
        let fault = node.error(format!("this board has no direction `{name}`")).lacking(&name);
        return Err(fault.suggest(&name, ways.chain(["directions", "orthogonals", "diagonals"])));
    }
    Ok(steps)
}

fn offset(node: &Node, tiling: Tiling) -> Result<Point, Diagnostic> {
    let cells =
        |node: &Node| node.number().filter(|it| it.unsigned_abs() <= limits::GRID_SIDE as u64).map(|it| it as i32);
    let pair = if let [right, forward] = node.items() { cells(right).zip(cells(forward)) } else { None };
    let help = "write `[1, 2]` for one cell to the right and two forward";
    let fault = || node.error(format!("`{node}` leads to no other cell")).help(help);
    pair.filter(|&pair| pair != (0, 0)).map(|pair| tiling.point(pair)).ok_or_else(fault)
}
