//! Why a thing that is pointed at cannot be chosen.

use indexmap::IndexSet;

use super::{Guest, Table};
use crate::diagnostic::{Cause, prose};
use crate::game::Game;
use crate::room::moves;
use crate::room::request::Refusal;
use crate::scene::Thing;
use crate::spec::{Action, ArgSpec, Atom, Spec};
use crate::state::Move;

/// How a thing is spelt as an argument of this type, if it can be one.
fn spell(spec: &Spec, arg: &ArgSpec, thing: Thing) -> Option<String> {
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

/// A whole move that starts with these arguments, and whose refusal tells why none does. Scripts narrow an offer step
/// by step, so that is the last to be struck: a card that is too dear is not refused because some slot is taken.
fn example(spec: &Spec, id: Action, args: &[String], struck: &[Move], legal: &[Move]) -> Option<Vec<String>> {
    let action = spec.action(id);
    let is_whole = |made: &&Move| made.action == id && usize::from(made.arity) >= action.required;
    let start = [std::slice::from_ref(&action.name), args].concat();
    if args.len() >= action.required {
        return Some(start);
    }
    let last = struck.iter().filter(is_whole).map(|made| made.words(spec)).rfind(|words| words.starts_with(&start));
    let any =
        || legal.iter().chain(struck).find(is_whole).map(|made| [&start, &made.words(spec)[start.len()..]].concat());
    last.or_else(any)
}

/// The rule that keeps any of `things` from following the arguments chosen so far.
fn reason(game: &mut Game, verb: Option<&str>, chosen: &[String], things: &[Thing]) -> String {
    let (rules, legal) = (game.rules().clone(), game.legal().to_vec());
    let struck: Vec<Move> = game.explanations().ruled_out.into_iter().flat_map(|(_, moves)| moves).collect();
    let spec = rules.spec();
    let starts = |made: &Move, args: &[String]| made.words(spec)[1..].starts_with(args);
    let is_meant = |made: &&Move| verb.is_none_or(|verb| spec.action(made.action).name == verb) && starts(made, chosen);
    let extended = |id: Action| {
        let arg = spec.action(id).args.get(chosen.len())?;
        Some([chosen, &[things.iter().find_map(|&thing| spell(spec, arg, thing))?]].concat())
    };
    let open: IndexSet<Action> = legal.iter().filter(is_meant).map(|made| made.action).collect();
    // The verb that was offered for the thing comes before those that refuse it out of hand.
    let is_about = |made: &&Move| extended(made.action).is_some_and(|args| starts(made, &args));
    let about = struck.iter().filter(is_meant).filter(is_about).map(|made| made.action);
    for id in about.chain(open.iter().copied()).collect::<IndexSet<_>>() {
        let Some(words) = extended(id).and_then(|args| example(spec, id, &args, &struck, &legal)) else { continue };
        if let Err(fault) = game.interpret(&words.iter().map(String::as_str).collect::<Vec<_>>()) {
            return fault.message;
        }
    }
    let wanted: IndexSet<String> = open
        .iter()
        .filter_map(|&it| spec.action(it).args.get(chosen.len()))
        .map(|arg| format!("`{}`", arg.name))
        .collect();
    match wanted.is_empty() {
        true => "no move takes that now".into(),
        false => format!("choose one of the things that are lit, for {}", prose::either(wanted)),
    }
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
        let (seats, mover) = (self.player(guest)?.seats, moves::mover(self.game())?);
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
