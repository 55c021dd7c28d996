//! Which seats people play, and the bots of the others.

use super::thinking::Problem;
use crate::bots::{Bot, BotSpec};
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::spec::{Seat, Seats};
use crate::state::Rng;

/// The random streams of bots start here, clear of the game's own.
const BOT_STREAMS: u64 = 0xb07 << 32;

pub struct Seating {
    pub people: Seats,
    bots: Vec<Option<SeatedBot>>,
    seed: u64,
    /// The bots were stopped, and go on only when asked to or once a person has moved.
    pub bots_wait: bool,
    /// The moves that bots have made in a row.
    pub streak: usize,
}

struct SeatedBot {
    spec: BotSpec,
    /// None before its first turn and while it is lent out. One that does not come back is built anew.
    built: Option<Box<dyn Bot>>,
}

impl Seating {
    pub fn new(game: &Game, named: &[(String, BotSpec)], seed: u64) -> Result<Self, Diagnostic> {
        let spec = game.spec();
        let mut bots: Vec<Option<SeatedBot>> = spec.seats.iter().map(|_| None).collect();
        for (name, bot) in named {
            bots[spec.find_seat(name)?.index()] = Some(SeatedBot { spec: bot.clone(), built: None });
        }
        let people = spec.everyone().iter().filter(|seat| bots[seat.index()].is_none()).collect();
        Ok(Self { people, bots, seed, bots_wait: false, streak: 0 })
    }

    /// The bot's seat, if a bot is to move and can.
    pub fn bot_to_move(&self, game: &Game) -> Option<Seat> {
        game.to_move().filter(|&seat| !self.people.contains(seat) && !game.legal().is_empty())
    }

    pub fn lend(&mut self, game: &Game, seat: Seat) -> Option<Problem> {
        let SeatedBot { spec, built } = self.bots[seat.index()].as_mut()?;
        let build = || spec.build(game.rules(), Rng::new(self.seed, BOT_STREAMS + u64::from(seat.0)));
        Some(Problem::new(built.take().unwrap_or_else(build), game, seat))
    }

    pub fn take_back(&mut self, seat: Seat, problem: Problem) {
        if let Some(seated) = &mut self.bots[seat.index()] {
            seated.built = Some(problem.bot);
        }
    }

    /// A bot of its own for each hint, so that asking changes nothing that the seated ones do.
    pub fn adviser(&self, bot: &BotSpec, game: &Game, seat: Seat) -> Problem {
        let rng = Rng::new(self.seed, BOT_STREAMS - game.plies().len() as u64);
        Problem::new(bot.build(game.rules(), rng), game, seat)
    }
}
