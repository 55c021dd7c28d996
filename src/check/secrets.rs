//! Holds a position against others that look the same to the mover: it must be told the same in all.

use std::collections::{BTreeMap, HashSet};

use super::findings::Found;
use crate::diagnostic::{Diagnostic, Place};
use crate::game::{Detail, Explanations, Game, Rules, Runner};
use crate::script::Hook;
use crate::spec::{Seat, Word};
use crate::state::{Chance, Move, Recall, Rng, View, Viewer};

/// Positions imagined for each real one.
const SAMPLES: usize = 2;
/// Moves that a bot is taken to look ahead.
const LOOKAHEAD: usize = 12;

/// A bot imagines anew when a position leads nowhere, so only so many failures in a row are a fault.
const RETRIES: usize = 16;

pub struct Prober {
    imagined: Game,
    bot: Runner,
}

/// All that the script tells the seat to move.
#[derive(PartialEq)]
struct Told {
    legal: Vec<Move>,
    said: Explanations,
}

impl Told {
    fn of(game: &mut Game) -> Self {
        let mut legal = game.legal().to_vec();
        legal.sort_unstable();
        Self { legal, said: game.explanations() }
    }

    fn is_legal(&self, made: &Move) -> bool {
        self.legal.binary_search(made).is_ok()
    }

    /// The reason that each refused move would be given.
    fn reasons(&self) -> BTreeMap<Move, &String> {
        let all = self.said.ruled_out.iter().flat_map(|(reason, moves)| moves.iter().map(move |&made| (made, reason)));
        all.rev().filter(|(made, _)| !self.is_legal(made)).collect()
    }
}

impl Prober {
    pub fn new(rules: &Rules, seed: u64) -> Self {
        let imagined = Game::unstarted(rules, Chance::quick(Rng::new(seed, 0)), Detail::Quiet);
        Self { imagined, bot: Runner::new(rules, Rng::new(seed, 1)) }
    }

    pub fn effort(&self) -> u64 {
        self.imagined.effort() + self.bot.effort()
    }

    pub fn probe(&mut self, game: &mut Game, mover: Seat) -> Vec<Found> {
        let view = game.bare_view(Viewer::Seat(mover), Recall::All);
        let mut found = Vec::from_iter(spelt_alike(game));
        match self.leak(game, &view, mover) {
            Ok(leak) => found.extend(leak.into_iter().chain(self.think(game, &view, mover))),
            Err(fault) => {
                found.push(("imagine", fault.note("a bot would fail here, as it imagines what it cannot see")))
            }
        }
        found
    }

    fn leak(&mut self, game: &mut Game, view: &View, mover: Seat) -> Result<Option<Found>, Diagnostic> {
        let mut real = None;
        for _ in 0..SAMPLES {
            self.imagined.resample(view)?;
            self.imagined.take_printed();
            if self.imagined.position() == game.position() {
                continue;
            }
            let (real, other) = (real.get_or_insert_with(|| Told::of(game)), Told::of(&mut self.imagined));
            if let Some((sort, fault)) = difference(game, mover, real, &other) {
                return Ok(Some((sort, fault.at(place(game)))));
            }
        }
        Ok(None)
    }

    /// Does what a bot would: values the position, and plays on from an imagined one.
    fn think(&mut self, game: &Game, view: &View, mover: Seat) -> Option<Found> {
        let bot = &mut self.bot;
        bot.load(game.position());
        if let Some(error) = game.spec().everyone().iter().find_map(|seat| bot.evaluate(seat).err()) {
            return Some(("evaluate", Diagnostic::from(error).note("a bot would fail here")));
        }
        let mut look_ahead = || {
            bot.resample(view)?;
            // In the real position a fault is for the playouts to find.
            if bot.position() == game.position() {
                Ok(())
            } else {
                bot.playout(LOOKAHEAD).and_then(|_| bot.evaluate(mover)).map(drop)
            }
        };
        (1..RETRIES).fold(look_ahead(), |played, _| played.or_else(|_| look_ahead())).err().map(|error| {
            let fault = Diagnostic::from(error);
            let warning = Diagnostic::warning(format!("in the positions that a bot imagines, {}", fault.message));
            let help = "let the script cope with any deal of the unseen pieces, or turn such deals down in `imagine`";
            ("imagined", warning.at(fault.place).help(help))
        })
    }
}

fn difference(game: &Game, mover: Seat, real: &Told, other: &Told) -> Option<Found> {
    if real == other {
        return None;
    }
    let (spec, name) = (game.spec(), game.spec().seat_name(mover));
    let quoted = |text: Option<&String>| text.map_or("nothing".into(), |text| format!("\"{text}\""));
    let both = |here, there| {
        format!("{name} is told {} here, and {} where only hidden things differ", quoted(here), quoted(there))
    };
    if let Some(made) = real.legal.iter().chain(&other.legal).find(|made| real.is_legal(made) != other.is_legal(made)) {
        let message = format!("whether `{}` is legal depends on something that {name} cannot see", made.spelt(spec));
        let help = "offer the move either way and settle it in its `on_` function, or first show what it depends on";
        return Some(("leak", Diagnostic::error(message).note("the list of legal moves gives that away").help(help)));
    }
    let (here, there) = (real.reasons(), other.reasons());
    if let Some(made) = here.keys().chain(there.keys()).find(|made| here.get(made) != there.get(made)) {
        let action = &spec.action(made.action).name;
        let fault =
            Diagnostic::error(format!("a reason for refusing `{action}` depends on something that {name} cannot see"));
        let help = "build reasons, and the conditions that choose among them, from what the mover sees";
        return Some(("leaky-reason", fault.note(both(here.get(made).copied(), there.get(made).copied())).help(help)));
    }
    (real.said.prompt != other.said.prompt).then(|| {
        let fault = Diagnostic::warning(format!("the prompt depends on something that {name} cannot see"));
        let help = "if that is meant, show it with `show_to`, so that bots know it too";
        ("leaky-prompt", fault.note(both(real.said.prompt.as_ref(), other.said.prompt.as_ref())).help(help))
    })
}

fn spelt_alike(game: &Game) -> Option<Found> {
    let mut spellings = HashSet::new();
    let twice = game.legal().iter().find(|made| !spellings.insert(made.spelt(game.spec())))?;
    Some(("ambiguous", game.check_spelling(*twice).err()?.at(place(game))))
}

fn place(game: &Game) -> Option<Place> {
    offering_place(game.rules(), game.position().agenda.last().map(|step| step.name))
}

/// The function that offers the answers to a question, or else the moves of a turn.
pub fn offering_place(rules: &Rules, question: Option<Word>) -> Option<Place> {
    rules.script().place_of(&question.map_or(Hook::Moves, Hook::Question).name(rules.spec()))
}
