//! Secret moves that are made before their turn, so that seats which are all asked need not wait for each other.
//!
//! What a seat may do early is worked out in positions resampled from its view, and so can tell it nothing.

use super::Table;
use super::kept::Early;
use crate::diagnostic::{Cause, Diagnostic};
use crate::game::{Detail, Game};
use crate::room::moves::Line;
use crate::room::request::{Chaining, Client, Refusal, Request};
use crate::spec::{Seat, Seats};
use crate::state::{Chance, Move, Recall, Rng, View, Viewer};

/// So many positions must agree on what the seat will be offered.
const WORLDS: u64 = 4;
/// A seat that is further down the line than this waits.
const LINE: usize = 64;

/// A seat's turn, as it will be.
pub struct Ahead {
    /// An imagined game in which the seat has jumped the line, and made the moves that are kept for it.
    pub game: Game,
    /// What it may do next.
    pub moves: Vec<Move>,
}

/// One of the games that a view could be of, and always the same for the same view and number.
pub fn imagine(real: &Game, view: &View, number: u64, detail: Detail) -> Option<Game> {
    let mut game = Game::unstarted(real.rules(), Chance::quick(Rng::new(number, 0)), detail);
    game.resample(view).ok().map(|()| game)
}

/// How many of the questions that stand in line are for this seat.
fn questions(game: &Game, seat: Seat) -> usize {
    let line = game.position().agenda.iter().rev().take_while(|step| step.asks && game.to_move().is_some());
    line.filter(|step| step.seat == seat).count()
}

fn secret_moves(game: &Game, seat: Seat) -> Vec<Move> {
    let is_secret = |made: &&Move| game.to_move() == Some(seat) && game.spec().action(made.action).secret;
    game.legal().iter().filter(is_secret).copied().collect()
}

/// Brings the seat's questions to the head of the line. The others' stay, so nothing that follows the line is run.
fn jump(game: &mut Game, seat: Seat) -> Option<()> {
    let mut position = game.position().clone();
    let first = position.agenda.iter().rposition(|step| !step.asks).map_or(0, |at| at + 1);
    position.agenda[first..].sort_by_key(|step| step.seat == seat);
    game.restore(&position).ok()
}

/// What the seat is offered once those before it have made some secret move or other.
fn after_waiting(mut game: Game, seat: Seat, number: u64) -> Option<Vec<Move>> {
    let mut rng = Rng::new(number, 1);
    for _ in 0..LINE {
        let mover = game.to_move()?;
        let moves = secret_moves(&game, mover);
        if mover == seat {
            return Some(moves);
        }
        game.play(*moves.get(rng.below(moves.len()))?, None).ok()?;
    }
    None
}

/// None if the seat must wait: its choice is not secret, or depends on the others', or on anything that it cannot see.
fn foresee(real: &Game, seat: Seat, kept: &[Early]) -> Option<Ahead> {
    let view = real.bare_view(Viewer::Seat(seat), Recall::All);
    let mut found: Option<(Ahead, View)> = None;
    for number in 0..WORLDS {
        let mut game = imagine(real, &view, number, Detail::Quiet)?;
        let later = after_waiting(game.fork().ok()?, seat, number)?;
        jump(&mut game, seat)?;
        (!later.is_empty() && later == secret_moves(&game, seat)).then_some(())?;
        for early in kept {
            let made = secret_moves(&game, seat).into_iter().find(|made| made.spelt(real.spec()) == early.spelt)?;
            game.play(made, None).ok()?;
            // What it would show is only imagined.
            (game.to_move().is_some() && !game.plies().last()?.reveals).then_some(())?;
        }
        let (moves, seen) = (secret_moves(&game, seat), game.bare_view(Viewer::Seat(seat), Recall::Nothing));
        let (first, first_seen) = found.get_or_insert_with(|| (Ahead { game, moves: moves.clone() }, seen.clone()));
        (first.moves == moves && *first_seen == seen).then_some(())?;
    }
    found.map(|(ahead, _)| ahead)
}

impl Table {
    /// None unless the seat has a move to make early.
    pub(super) fn open_ahead(&self, seat: Seat) -> Option<&Ahead> {
        self.ahead.get(seat.index())?.as_ref().filter(|ahead| !ahead.moves.is_empty())
    }

    pub(super) fn look_ahead(&mut self, seat: Seat) {
        let game = &self.room.game;
        let is_waiting = self.room.seating.people.contains(seat) && questions(game, seat) > 0;
        let may_be_early = game.to_move() != Some(seat) && game.spec().actions.iter().any(|action| action.secret);
        let ahead = (is_waiting && may_be_early).then(|| foresee(game, seat, &self.place(seat).early)).flatten();
        self.ahead[seat.index()] = ahead;
        if !is_waiting && !self.place(seat).early.is_empty() {
            self.place_mut(seat).early.clear();
        }
    }

    fn moves_made(&self, seat: Seat) -> usize {
        self.game().moves().filter(|(mover, _)| *mover == seat).count()
    }

    /// Leaves of each seat's early moves those that follow on from the record.
    pub(super) fn forget_played_moves(&mut self) {
        for seat in self.spec().everyone().iter() {
            let made = self.moves_made(seat);
            let early = &mut self.place_mut(seat).early;
            early.retain(|early| early.after >= made);
            if early.first().is_some_and(|first| first.after > made) {
                early.clear();
            }
        }
    }

    pub(super) fn play_early(&mut self, seat: Seat, client: Client, text: &str) -> Result<(), Refusal> {
        let Some(ahead) = self.open_ahead(seat) else { return Err(Refusal::Stale) };
        let mut trial = ahead.game.fork()?;
        let line = Line { text, chaining: Chaining::Whole, client, recall: Recall::Nothing };
        line.play(&mut trial, &mut Vec::new()).map_err(|refusal| self.confide(refusal))?;
        let mut moves = trial.moves().map(|(_, made)| made);
        let (Some(made), None) = (moves.next(), moves.next()) else {
            return Err(Refusal::new(Cause::OutOfTurn, "before your turn, make one move at a time"));
        };
        if !self.spec().action(made.action).secret {
            return Err(Refusal::new(Cause::OutOfTurn, "only a secret move can be made before its turn"));
        }
        let early =
            Early { after: self.moves_made(seat) + self.place(seat).early.len(), spelt: made.spelt(self.spec()) };
        self.change_early(seat, |kept| kept.push(early))
    }

    /// Changes what is kept for a seat, which nobody else can notice.
    pub(super) fn change_early(&mut self, seat: Seat, change: impl FnOnce(&mut Vec<Early>)) -> Result<(), Refusal> {
        let before = self.place(seat).clone();
        let place = self.place_mut(seat);
        change(&mut place.early);
        place.lead += 1;
        if let Err(fault) = self.save_now().and_then(|()| self.keep()) {
            *self.place_mut(seat) = before;
            return Err(self.unsaved(fault));
        }
        self.floors[seat.index()] = self.revision_of(Some(seat));
        self.look_ahead(seat);
        Ok(())
    }

    /// Plays the early moves whose turn has come.
    pub fn catch_up(&mut self) {
        while let Some(seat) = self.game().to_move()
            && let Some(Early { spelt, .. }) = self.place(seat).early.first().cloned()
        {
            let (seats, viewer, length) = (Seats::only(seat), Viewer::Seat(seat), self.game().plies().len());
            let client = Client { seats, viewer, sees_in_turn: false, is_host: false };
            let choosing = self.choosing() | if questions(self.game(), seat) > 1 { seats } else { Seats::NONE };
            let played = self.request(client, Request::Line(spelt.clone(), Chaining::Whole));
            let Err(refusal) = played.map_err(|refusal| self.confide(refusal)) else {
                self.place_mut(seat).early.remove(0);
                self.after_moves(length, choosing);
                continue;
            };
            let fault = crate::diagnostic::Error::from(refusal).faults.into_iter().next();
            if fault.as_ref().is_some_and(|fault| fault.cause == Cause::File) {
                return;
            }
            let why = fault.as_ref().map(Diagnostic::brief).unwrap_or_default();
            self.news.push((Some(seat), format!("Choose again, since `{spelt}` cannot be played after all: {why}.")));
            self.place_mut(seat).early.clear();
            self.keep_or_complain();
        }
    }
}
