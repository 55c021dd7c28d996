//! Guessing secret moves that put pieces on cells, by what the record later says of those cells.
//!
//! These are only clues to which move is tried. Whether it explains the record is checked as for any other.

use std::collections::{BTreeMap, BTreeSet};

use super::facts::{HIDDEN, Subject};
use super::steps::Steps;
use crate::game::Game;
use crate::spec::{Cell, Kind, Seat, Spec};
use crate::state::{Move, Position, Rng};

/// Among more moves than this, trying each costs more than it saves.
const MOST_TRIED: usize = 2000;

/// Berths that are tried for one arrangement.
const MOST_ARRANGED: usize = 120;

/// A step, a move that it could be, and the pieces that this puts down.
type Berth<'b> = (&'b (usize, Move), &'b Vec<(Cell, Kind)>);

#[derive(Clone, Copy)]
enum Clue {
    Holds(Kind),
    Occupied,
    Empty,
}

#[derive(Default)]
pub struct Berths {
    clues: BTreeMap<Cell, Clue>,
    /// By step and move: the pieces that it was seen to put down.
    placed: BTreeMap<(usize, Move), Vec<(Cell, Kind)>>,
    /// The move that each step keeps in the trial that is under way.
    pub kept: Vec<(usize, Move)>,
    pub played: u64,
    /// Clues may be learned later.
    has_screens: bool,
}

impl Berths {
    pub fn new(steps: &Steps, spec: &Spec) -> Self {
        let has_facts = steps.steps.iter().any(|step| !step.facts.is_empty());
        let mut berths =
            Self { has_screens: has_facts && spec.zones.iter().any(|zone| zone.screened), ..Self::default() };
        for fact in steps.steps.iter().flat_map(|step| &step.facts) {
            if let (Subject::Cell(cell), [kind]) = (fact.subject, &fact.values[..])
                && spec.zone(spec.zone_of(cell)).viewers != spec.everyone()
                && !(kind == "none" && fact.subject.is_screened(spec))
            {
                let faceless = if kind == HIDDEN { Clue::Occupied } else { Clue::Empty };
                berths.clues.entry(cell).or_insert(spec.find_kind(kind).map_or(faceless, Clue::Holds));
            }
        }
        berths
    }

    pub fn has_clues(&self) -> bool {
        !self.clues.is_empty()
    }

    /// A move that names a cell is often answered by what another seat hides on the cell of that name. If the answer
    /// was right, that cell should stay as full or as empty as it is, and otherwise not.
    pub fn learn(&mut self, spec: &Spec, position: &Position, mover: Seat, made: Move, was_right: bool) {
        let screens = || spec.zone_ids().map(|zone| spec.zone(zone)).filter(|it| it.screened && it.seat != Some(mover));
        for name in made.cells(spec).map(|cell| spec.cell_name(cell)) {
            for cell in screens().filter_map(|zone| zone.cells().find(|&cell| spec.cell_name(cell) == name)) {
                let is_occupied = position.top(cell).is_some() == was_right;
                self.clues.entry(cell).or_insert(if is_occupied { Clue::Occupied } else { Clue::Empty });
            }
        }
    }

    /// One of the moves that a step could be, with a leaning to those that the clues speak for.
    pub fn choose(&mut self, game: &mut Game, step: usize, moves: &[Move]) -> Option<Move> {
        let noise = [4, 4, 8, 16, 256][game.rng().below(5)];
        if (self.clues.is_empty() && !self.has_screens) || moves.len() > MOST_TRIED {
            return moves.get(game.rng().below(moves.len())).copied();
        }
        self.try_out(game, step, moves);
        let later = self.kept.iter().filter(|(other, _)| *other > step).filter_map(|kept| self.placed.get(kept));
        let taken: Vec<Cell> = later.flatten().map(|(cell, _)| *cell).collect();
        let worth = |&(cell, kind): &(Cell, Kind)| match self.clues.get(&cell) {
            Some(&Clue::Holds(wanted)) if wanted == kind => 40,
            Some(Clue::Holds(_) | Clue::Empty) => -40,
            _ if taken.contains(&cell) => -2,
            Some(Clue::Occupied) => 5,
            None => 0,
        };
        let mut judge = |made: Move| {
            let worth: i64 = self.placed.get(&(step, made)).into_iter().flatten().map(worth).sum();
            (100 * worth + game.rng().below(100 * noise) as i64, made)
        };
        moves.iter().map(|&made| judge(made)).max().map(|(_, made)| made)
    }

    /// A move for each of the first `steps` that puts pieces down, such that together they meet every clue.
    pub fn arrange(&mut self, steps: usize, rng: &mut Rng) -> Option<Vec<(usize, Move)>> {
        let known = || self.placed.iter().filter(|((step, _), pieces)| *step < steps && !pieces.is_empty());
        let is_allowed = |&(cell, kind): &(Cell, Kind)| match self.clues.get(&cell) {
            Some(Clue::Empty) => false,
            Some(&Clue::Holds(wanted)) => wanted == kind,
            _ => true,
        };
        let berths: Vec<Berth> = known().filter(|(_, pieces)| pieces.iter().all(is_allowed)).collect();
        let cells = berths.iter().flat_map(|(_, pieces)| pieces.iter().map(|(cell, _)| *cell));
        let wanted: BTreeSet<Cell> = cells.filter(|cell| self.clues.contains_key(cell)).collect();
        let count = known().map(|((step, _), _)| step).collect::<BTreeSet<_>>().len();
        let mut budget = MOST_ARRANGED;
        let found = fill(&berths, &Vec::from_iter(wanted), count, rng, &mut budget);
        self.played += (MOST_ARRANGED - budget + self.placed.len() / 50) as u64;
        found
    }

    fn try_out(&mut self, game: &Game, step: usize, moves: &[Move]) {
        let new: Vec<Move> = moves.iter().copied().filter(|&made| !self.placed.contains_key(&(step, made))).collect();
        let Some(mut ahead) = new.first().and_then(|_| game.fork().ok()) else { return };
        let (spec, before) = (game.spec(), game.position());
        let hidden = spec.zone_ids().map(|zone| spec.zone(zone)).filter(|zone| zone.viewers != spec.everyone());
        let cells: Vec<Cell> = hidden.flat_map(|zone| zone.cells()).collect();
        for made in new {
            self.played += 2;
            let is_made = ahead.restore(before).and_then(|()| ahead.play(made, None)).is_ok();
            let placed = |&cell: &Cell| {
                let piece = ahead.position().top(cell).filter(|&piece| is_made && Some(piece) != before.top(cell));
                Some((cell, piece?.kind()?))
            };
            self.placed.insert((step, made), cells.iter().filter_map(placed).collect());
        }
    }
}

/// So many berths, of different steps and on different cells, that cover the cells that are `wanted`.
fn fill(
    berths: &[Berth],
    wanted: &[Cell],
    count: usize,
    rng: &mut Rng,
    budget: &mut usize,
) -> Option<Vec<(usize, Move)>> {
    if count == 0 {
        return wanted.is_empty().then(Vec::new);
    }
    let covers = |(_, pieces): &Berth, cell: Cell| pieces.iter().any(|(it, _)| *it == cell);
    let mut ways: Vec<(Cell, Vec<Berth>)> =
        wanted.iter().map(|&cell| (cell, berths.iter().copied().filter(|it| covers(it, cell)).collect())).collect();
    // The cell with the fewest ways to be covered shows a dead end soonest.
    ways.sort_by_key(|(_, ways)| ways.len());
    // Cells of which no two share a berth need one each.
    let mut apart: Vec<Cell> = Vec::new();
    for (cell, ways) in &ways {
        if !ways.iter().any(|berth| apart.iter().any(|&other| covers(berth, other))) {
            apart.push(*cell);
        }
    }
    if apart.len() > count {
        return None;
    }
    let step = berths.first().map(|((step, _), _)| *step);
    let of_one_step = || berths.iter().copied().filter(|((it, _), _)| Some(*it) == step).collect();
    let mut ways: Vec<Berth> = ways.into_iter().next().map_or_else(of_one_step, |(_, ways)| ways);
    rng.shuffle(&mut ways);
    for berth in ways {
        *budget = budget.checked_sub(1)?;
        let is_clear = |other: &Berth| other.0.0 != berth.0.0 && !berth.1.iter().any(|(cell, _)| covers(other, *cell));
        let others: Vec<Berth> = berths.iter().copied().filter(is_clear).collect();
        let left: Vec<Cell> = wanted.iter().copied().filter(|&cell| !covers(&berth, cell)).collect();
        if let Some(mut found) = fill(&others, &left, count - 1, rng, budget) {
            found.push(*berth.0);
            return Some(found);
        }
    }
    None
}
