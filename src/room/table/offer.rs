//! The moves on offer as things to point at, and why something else is none of them.

use std::collections::HashMap;

use indexmap::{IndexMap, IndexSet};

use super::early::imagine;
use super::{Guest, Table};
use crate::diagnostic::{Cause, prose};
use crate::game::{Detail, Game};
use crate::room::request::Refusal;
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

/// How a thing is spelt as an argument of this type, if it can be one.
fn spell(spec: &Spec, arg: &crate::spec::ArgSpec, thing: Thing) -> Option<String> {
    let bits = match (thing, arg.atom) {
        (Thing::Cell(cell), Atom::Cell | Atom::Target) if cell.index() < spec.geometry.cells.len() => cell.index(),
        (Thing::Kind(_, kind), Atom::Kind) if kind.index() < spec.kinds.len() => kind.index(),
        (Thing::Seat(seat), Atom::Seat) if seat.index() < spec.seats.len() => seat.index(),
        (Thing::Seat(seat), Atom::Target) if seat.index() < spec.seats.len() => {
            spec.geometry.cells.len() + seat.index()
        }
        (Thing::Number(number), Atom::Number) => return Some(number.to_string()),
        _ => return None,
    };
    Some(spec.spell_arg(arg, bits as i64))
}

/// The rule that keeps any of `things` from following the arguments chosen so far.
fn reason(game: &mut Game, verb: Option<&str>, chosen: &[String], things: &[Thing]) -> String {
    let rules = game.rules().clone();
    let (spec, ruled_out) = (rules.spec(), game.explanations().ruled_out);
    let starts = |made: &Move, args: &[String]| made.words(spec)[1..].starts_with(args);
    let is_meant = |made: &&Move| verb.is_none_or(|verb| spec.action(made.action).name == verb) && starts(made, chosen);
    let open: IndexSet<Action> = game.legal().iter().filter(is_meant).map(|made| made.action).collect();
    let struck = || ruled_out.iter().flat_map(|(_, moves)| moves);
    let actions: IndexSet<Action> =
        open.iter().copied().chain(struck().filter(is_meant).map(|made| made.action)).collect();
    let mut refusal = |words: &[String]| game.interpret(&words.iter().map(String::as_str).collect::<Vec<_>>()).err();
    let mut fallback = None;
    for id in actions {
        let action = spec.action(id);
        let word = action.args.get(chosen.len()).and_then(|arg| things.iter().find_map(|&it| spell(spec, arg, it)));
        let Some(word) = word else { continue };
        let args = [chosen, std::slice::from_ref(&word)].concat();
        let words = match struck().find(|made| made.action == id && starts(made, &args)) {
            _ if args.len() >= action.required => Some([std::slice::from_ref(&action.name), &args].concat()),
            made => made.map(|made| made.words(spec)),
        };
        if let Some(fault) = words.and_then(|words| refusal(&words)) {
            return fault.message;
        }
        fallback.get_or_insert(match args.len() >= action.required {
            true => format!("choose {word} where it is lit"),
            false => format!("no legal move starts with `{} {}`", action.name, args.join(" ")),
        });
    }
    let wanted: IndexSet<&str> =
        open.iter().filter_map(|&it| spec.action(it).args.get(chosen.len())).map(|arg| arg.name.as_str()).collect();
    fallback.unwrap_or_else(|| match wanted.is_empty() {
        true => "no move takes that now".into(),
        false => format!("first choose one of the things that are lit: the {}", prose::either(wanted)),
    })
}

impl Table {
    /// Why a guest cannot choose what they have pointed at, which may be several things at once.
    pub fn why_not(
        &mut self,
        guest: &Guest,
        verb: Option<&str>,
        chosen: &[String],
        things: &[Thing],
    ) -> Result<String, Refusal> {
        let (seats, mover) = (self.player(guest)?.seats, crate::room::moves::mover(self.game())?);
        if seats.contains(mover) {
            return Ok(reason(&mut self.room.game, verb, chosen, things));
        }
        let waiting = format!("{} is to move", self.spec().seat_name(mover));
        match self.seat_of(guest).and_then(|seat| self.ahead[seat.index()].as_mut()).filter(|it| !it.moves.is_empty()) {
            Some(ahead) => Ok(reason(&mut ahead.game, verb, chosen, things)),
            None => Err(Refusal::new(Cause::OutOfTurn, waiting)),
        }
    }
}
