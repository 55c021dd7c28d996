//! A bot's work on one position. It borrows nothing from the room, so any thread may do it.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::bots::Bot;
use crate::diagnostic::{Cause, Diagnostic};
use crate::game::Game;
use crate::spec::Seat;
use crate::state::{Move, View, Viewer};

/// A bot, and all that it may know.
pub(super) struct Problem {
    pub bot: Box<dyn Bot>,
    view: View,
    legal: Vec<Move>,
}

/// None if the bot was stopped.
type Choice = Result<Option<Move>, Diagnostic>;

impl Problem {
    pub fn new(bot: Box<dyn Bot>, game: &Game, seat: Seat) -> Self {
        Self { view: game.bare_view(Viewer::Seat(seat), bot.recall()), legal: game.legal().to_vec(), bot }
    }

    fn solve(&mut self, stop: &AtomicBool) -> Choice {
        let made = self.bot.choose(&self.view, &self.legal, stop).map_err(|fault| fault.or_because(Cause::Script));
        if stop.load(Ordering::Relaxed) { Ok(None) } else { made.map(Some) }
    }
}

/// A bot's turn, still to be thought about.
pub struct BotTurn {
    pub(super) problem: Problem,
    pub(super) seat: Seat,
    pub(super) revision: u64,
}

/// What a bot has chosen. Only the room can read it, since the move may be secret.
pub struct BotMove {
    pub(super) turn: BotTurn,
    pub(super) choice: Choice,
}

impl BotTurn {
    /// Once `stop` is set, it gives up as soon as it can.
    pub fn think(mut self, stop: &AtomicBool) -> BotMove {
        BotMove { choice: self.problem.solve(stop), turn: self }
    }
}

/// A hint, still to be worked out.
pub struct Hint(pub(super) Problem);

impl Hint {
    /// None if `stop` was set.
    pub fn think(mut self, stop: &AtomicBool) -> Choice {
        self.0.solve(stop)
    }
}
