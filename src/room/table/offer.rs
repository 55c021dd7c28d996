//! The moves on offer, as things to point at.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::early::imagine;
use crate::game::{Detail, Game};
use crate::scene::Thing;
use crate::spec::{Action, Atom, Cell, Kind, Seat, Spec, Zone};
use crate::state::{Event, Move, Recall, View, Viewer};

/// Moves that are tried, to see where their pieces come from.
const TRIALS: usize = 64;

/// An argument of an action. Those of a choice of several count as one.
type Slot = (Action, usize);

pub struct Offer {
    pub moves: Vec<Move>,
    pub prompt: Option<String>,
    /// It is not this seat's turn yet.
    pub is_early: bool,
    /// Where the piece lies that a kind stands for.
    sources: HashMap<(Slot, Kind), Zone>,
}

fn slot(spec: &Spec, made: Move, at: usize) -> Slot {
    (made.action, at.min(spec.action(made.action).choice.unwrap_or(at)))
}

impl Offer {
    pub(super) fn new(game: &mut Game, seat: Seat, moves: Vec<Move>, is_early: bool) -> Self {
        Self { sources: sources(game, seat, &moves), prompt: game.prompt(), moves, is_early }
    }

    /// What an argument of one of its moves stands for.
    pub fn thing(&self, spec: &Spec, made: Move, at: usize) -> Option<Thing> {
        let bits = made.bits(at);
        match spec.action(made.action).args[at].atom {
            Atom::Cell => Some(Thing::Cell(Cell::at(bits as usize))),
            Atom::Target => spec.target_cell(bits).map(Thing::Cell).or(spec.target_seat(bits).map(Thing::Seat)),
            Atom::Seat => Some(Thing::Seat(Seat::at(bits as usize))),
            Atom::Number => Some(Thing::Number(bits)),
            Atom::Kind => {
                let kind = Kind::at(bits as usize);
                self.sources.get(&(slot(spec, made, at), kind)).map(|&zone| Thing::Kind(zone, kind))
            }
            _ => None,
        }
    }
}

/// A move names only a kind, which may lie in the hand and in the market alike. So it is tried, in a position resampled from the view.
fn sources(game: &Game, seat: Seat, moves: &[Move]) -> HashMap<(Slot, Kind), Zone> {
    let (spec, mut examples) = (game.spec(), IndexMap::<Slot, IndexMap<Kind, Move>>::new());
    for &made in moves {
        for at in (0..made.arity.into()).filter(|&at| spec.action(made.action).args[at].atom == Atom::Kind) {
            examples.entry(slot(spec, made, at)).or_default().entry(Kind::at(made.bits(at) as usize)).or_insert(made);
        }
    }
    if examples.is_empty() {
        return HashMap::new();
    }
    let view = game.bare_view(Viewer::Seat(seat), Recall::All);
    let Some(mut trial) = imagine(game, &view, 0, Detail::Story) else { return HashMap::new() };
    let (start, mut trials) = (trial.position().clone(), 0..TRIALS);
    let mut source = |kind: Kind, made: Move| {
        trials.next()?;
        trial.restore(&start).and_then(|()| trial.play(made, None)).ok()?;
        trial.plies().last()?.events.iter().find_map(|event| match *event {
            Event::Moved { piece, from, .. } if piece.kind() == Some(kind) => Some(from.zone(spec)),
            _ => None,
        })
    };
    let mut found = HashMap::new();
    for (slot, kinds) in examples {
        let usual = holder(spec, &view, seat, &kinds.keys().copied().collect::<Vec<_>>());
        found.extend(kinds.into_iter().filter_map(|(kind, made)| Some(((slot, kind), source(kind, made).or(usual)?))));
    }
    found
}

/// A pile in which the seat sees all of these kinds: its own if it can be, and else a shared one.
fn holder(spec: &Spec, view: &View, seat: Seat, kinds: &[Kind]) -> Option<Zone> {
    let holds = |zone: Zone, kind: Kind| view.position.contents(spec, zone).any(|(it, _)| it == kind);
    let piles = spec.zone_ids().filter(|&zone| !spec.zone(zone).has_cells() && kinds.iter().all(|&it| holds(zone, it)));
    piles.min_by_key(|&zone| {
        let zone = spec.zone(zone);
        (zone.seat != Some(seat), zone.seat.is_some(), zone.viewers == spec.everyone())
    })
}
