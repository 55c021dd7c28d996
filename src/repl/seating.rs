//! Who plays each seat, who is at the keyboard, and so what may be shown.

use super::{Halt, Mode, Options, Session};
use crate::bots::{Bot, BotSpec};
use crate::cli::interrupt;
use crate::diagnostic::Diagnostic;
use crate::game::Game;
use crate::spec::{Seat, Seats, SeenBy};
use crate::state::{Move, Recall, Rng, Viewer};

/// The random streams of bots start here, clear of the game's own.
const BOT_STREAMS: u64 = 0xb07 << 32;

pub struct Seating {
    pub bots: Vec<Option<Box<dyn Bot>>>,
    pub people: Seats,
    /// The seat of `--as`.
    pub fixed: Option<Seat>,
    /// Whose secrets are on the screen.
    pub seated: Option<Seat>,
}

impl Options {
    pub(super) fn seating(&self, game: &Game, seed: u64) -> Result<Seating, Diagnostic> {
        let spec = game.spec();
        let mut bots: Vec<Option<Box<dyn Bot>>> = spec.seats.iter().map(|_| None).collect();
        for (name, bot) in &self.bots {
            let seat = spec.find_seat(name)?;
            bots[seat.index()] = Some(bot.build(game.rules(), Rng::new(seed, BOT_STREAMS + u64::from(seat.0))));
        }
        let people = spec.everyone().iter().filter(|seat| bots[seat.index()].is_none()).collect();
        let fixed = self.seat.as_ref().map(|seat| spec.find_seat(seat)).transpose()?;
        Ok(Seating { bots, people, fixed, seated: None })
    }
}

/// None if it was interrupted.
fn think(bot: &mut dyn Bot, game: &Game, seat: Seat) -> Result<Option<Move>, Diagnostic> {
    let made = bot.choose(&game.view(Viewer::Seat(seat), bot.recall()), game.legal(), &interrupt::STOP);
    if interrupt::take() { Ok(None) } else { made.map(Some) }
}

impl Session {
    /// The bot's seat, if a bot is to move and can.
    pub(super) fn bot_to_move(&self) -> Option<Seat> {
        self.game.to_move().filter(|&seat| !self.seating.people.contains(seat) && !self.game.legal().is_empty())
    }

    pub(super) fn viewer(&self) -> Viewer {
        let Seating { people, fixed, seated, .. } = self.seating;
        match fixed {
            Some(seat) => Viewer::Seat(seat),
            None if self.options.open || self.mode == Mode::Json || people.is_empty() => Viewer::Referee,
            None => people.iter().next().filter(|_| people.len() == 1).or(seated).map_or(Viewer::Public, Viewer::Seat),
        }
    }

    /// Whether the view follows the move from one person to the next.
    pub(super) fn is_shared(&self) -> bool {
        self.seating.people.len() > 1 && self.seating.fixed.is_none() && self.viewer() != Viewer::Referee
    }

    pub(super) fn recall(&self) -> Recall {
        if self.options.aid { Recall::All } else { Recall::Nothing }
    }

    /// Whether the moves of the seat to move, and the reasons against others, may be shown.
    pub(super) fn may_see_moves(&self) -> bool {
        let is_piped_in_turn =
            |seat| self.mode == Mode::Piped && self.is_shared() && self.seating.people.contains(seat);
        self.game
            .to_move()
            .is_some_and(|seat| self.viewer().is_in(Seats::only(seat), self.game.spec()) || is_piped_in_turn(seat))
    }

    /// Whether the game has anything that whoever is typing must not learn.
    pub(super) fn has_secrets_to_keep(&self) -> bool {
        let (everyone, Seating { people, fixed, .. }) = (self.game.spec().everyone(), &self.seating);
        // A pipe that plays every seat is shown every hand in turn anyway.
        let plays_all = self.mode == Mode::Piped && *people == everyone && fixed.is_none();
        self.viewer() != Viewer::Referee && !plays_all && self.has_audience(|seats| seats != everyone)
    }

    /// Whether people who share the screen have secrets from each other, and not only from all.
    pub(super) fn has_private_secrets(&self) -> bool {
        self.has_audience(|seats| !seats.is_empty() && seats != self.game.spec().everyone())
    }

    /// Whether any zone, var, action or piece is for the eyes of such seats.
    fn has_audience(&self, is_such: impl Fn(Seats) -> bool) -> bool {
        let (spec, position, first) = (self.game.spec(), self.game.position(), Some(Seat(0)));
        let zones = spec.zone_ids().map(|zone| spec.zone(zone));
        let secret = spec.actions.iter().filter(|action| action.secret).map(|_| SeenBy::Owner);
        let declared =
            zones.clone().map(|zone| zone.seen_by).chain(spec.vars.iter().map(|var| var.seen_by)).chain(secret);
        let pieces = zones.flat_map(|zone| zone.cells()).flat_map(|cell| position.pieces(spec, cell));
        declared
            .map(|seen_by| seen_by.viewers(first, spec.everyone()))
            .chain(pieces.map(|piece| piece.seen))
            .any(is_such)
    }

    /// Lets a bot move. False if it was interrupted.
    pub(super) fn let_bot_move(&mut self, seat: Seat) -> Result<bool, Halt> {
        let Some(bot) = &mut self.seating.bots[seat.index()] else { return Ok(false) };
        let Some(made) = think(bot.as_mut(), &self.game, seat)? else { return Ok(false) };
        self.game.play(made, None)?;
        self.changed()?;
        Ok(true)
    }

    /// What a bot would do in the place of the seat to move.
    pub(super) fn hint(&mut self, bot: &str) -> Result<String, Halt> {
        let seat = self.listable_mover()?;
        let bot: BotSpec = if bot.is_empty() { "medium" } else { bot }.parse().map_err(Diagnostic::error)?;
        let mut bot = bot.build(self.game.rules(), Rng::new(self.seed, BOT_STREAMS - self.game.plies().len() as u64));
        Ok(match think(bot.as_mut(), &self.game, seat)? {
            Some(made) => format!("Try `{}`.", made.spelt(self.game.spec())),
            None => "Stopped.".into(),
        })
    }

    /// The seat to move, if its moves may be shown and there are any.
    pub(super) fn listable_mover(&self) -> Result<Seat, Diagnostic> {
        let seat = self.game.to_move().ok_or_else(|| Diagnostic::error("the game has ended"))?;
        let name = self.game.spec().seat_name(seat);
        match (self.may_see_moves(), self.game.legal()) {
            (false, _) => Err(Diagnostic::error(format!("{name} is to move, and may have secrets"))),
            (true, []) => Err(Diagnostic::error(format!("{name} has no legal move")).help("`undo` the last edit")),
            _ => Ok(seat),
        }
    }
}
