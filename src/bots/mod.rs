//! Choosing moves. A bot gets its seat's view, never the position, and has its own random stream.

mod greedy;
mod repetition;
mod search;
mod spec;

use std::sync::atomic::AtomicBool;

pub use spec::BotSpec;

use crate::diagnostic::Diagnostic;
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::{Ending, Move, Recall, Rng, View};
use repetition::Repetitions;

pub trait Bot: Send {
    /// How much its view remembers.
    fn recall(&self) -> Recall;

    /// Its move, if it needs no view to choose. Making a view costs more than a random move does.
    fn blind_choice(&mut self, _legal: &[Move]) -> Option<Move> {
        None
    }

    /// One of `legal`, which is not empty. Once `stop` is set, it answers as soon as it can.
    fn choose(&mut self, view: &View, legal: &[Move], stop: &AtomicBool) -> Result<Move, Diagnostic>;
}

struct Random(Rng);

impl Bot for Random {
    fn recall(&self) -> Recall {
        Recall::Nothing
    }

    fn blind_choice(&mut self, legal: &[Move]) -> Option<Move> {
        legal.get(self.0.below(legal.len())).copied()
    }

    fn choose(&mut self, _: &View, legal: &[Move], _: &AtomicBool) -> Result<Move, Diagnostic> {
        self.blind_choice(legal).ok_or_else(no_move)
    }
}

/// A way to find the best of several moves.
trait Method: Send {
    /// `moves` are in random order, so taking the first of equals breaks ties at random.
    fn best(&mut self, view: &View, moves: &[Move], stop: &AtomicBool) -> Result<Move, PlayError>;
}

/// What the bots that look ahead have in common: they break ties at random, and do not go round in circles.
struct Thinker<M> {
    method: M,
    recall: Recall,
    /// The most moves that the method can weigh. Of more, it gets a random choice.
    breadth: usize,
    rng: Rng,
    repetitions: Repetitions,
    moves: Vec<Move>,
}

impl<M: Method> Bot for Thinker<M> {
    fn recall(&self) -> Recall {
        self.recall
    }

    fn blind_choice(&mut self, legal: &[Move]) -> Option<Move> {
        if let [only] = legal { Some(*only) } else { None }
    }

    fn choose(&mut self, view: &View, legal: &[Move], stop: &AtomicBool) -> Result<Move, Diagnostic> {
        if let Some(only) = self.blind_choice(legal) {
            return Ok(only);
        }
        let tried = self.repetitions.at(&view.position);
        self.moves.clear();
        self.moves.extend(tried.still_worth_trying(legal));
        self.rng.shuffle(&mut self.moves);
        self.moves.truncate(self.breadth);
        let chosen = match self.moves[..] {
            [] => return Err(no_move()),
            [only] => only,
            _ => self.method.best(view, &self.moves, stop).map_err(|error| {
                Diagnostic::from(error).note("a bot met this while looking ahead, in a position that it imagined")
            })?,
        };
        tried.add(chosen);
        Ok(chosen)
    }
}

fn no_move() -> Diagnostic {
    Diagnostic::error("no move is legal")
}

/// What an ending is worth to a seat, from 0 to 1. A shared win beats a draw, so that bots can play as a team.
fn worth(ending: Ending, seat: Seat, seats: usize) -> f64 {
    match ending.winners.len() {
        0 if !ending.is_lost => worth_of_a_draw(seats),
        count if ending.winners.contains(seat) => 0.5 + 0.5 / count as f64,
        _ => 0.0,
    }
}

fn worth_of_a_draw(seats: usize) -> f64 {
    1.0 / seats.max(2) as f64
}
