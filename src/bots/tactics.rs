//! Wins and losses in one move. They are looked for whatever the budget, since a search of a wide board can miss them.

use std::sync::atomic::{AtomicBool, Ordering};

use super::lookahead::{Lookahead, unless_flawed};
use super::round::is_secret;
use super::value::worth;
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::{Move, Position, Rng, View};

/// Where luck or hidden pieces have a say, a result is taken as sure once it has come so many times running.
const TRIALS: usize = 64;
/// Nothing is taken to be hidden if so many more imagined positions are like the first.
const ALIKE: usize = 12;
/// The most replies that are tried in choosing one move.
const REPLIES: u64 = 500_000;

pub struct Tactics {
    pub me: Seat,
    /// The first imagined position.
    pub sample: Position,
    /// Whether that is the only one that fits the view.
    pub is_open: bool,
    /// The last reply that won, which is likely to win again.
    threat: Option<Move>,
    replies: u64,
}

impl Tactics {
    /// Leaves only a move that wins at once, if there is one. Otherwise it drops moves that lose at once, until it
    /// is plain that there is a choice.
    pub fn narrow(
        look: &mut Lookahead,
        view: &View,
        moves: &mut Vec<Move>,
        stop: &AtomicBool,
    ) -> Result<Self, PlayError> {
        let me = view.position.to_move().unwrap_or(view.position.turn);
        let world = look.rng.next_u64();
        look.imagine(view, world)?;
        let mut tactics = Self { me, sample: look.position().clone(), is_open: true, threat: None, replies: 0 };
        for other in 1..=ALIKE as u64 {
            look.imagine(view, world.wrapping_add(other))?;
            if *look.position() != tactics.sample {
                tactics.is_open = false;
                break;
            }
        }
        if look.plays_for_points {
            return Ok(tactics);
        }
        let goes_on = || !stop.load(Ordering::Relaxed);
        for at in (0..moves.len()).take_while(|_| goes_on()) {
            if unless_flawed(tactics.wins(look, view, moves[at]))? == Some(true) {
                *moves = vec![moves[at]];
                return Ok(tactics);
            }
        }
        let (mut safe, mut tried) = (Vec::new(), 0);
        while safe.len() < 2 && tried < moves.len() && goes_on() {
            safe.extend((!tactics.loses(look, view, moves[tried])?).then_some(moves[tried]));
            tried += 1;
        }
        if !safe.is_empty() {
            moves.splice(..tried, safe);
        }
        Ok(tactics)
    }

    fn wins(&self, look: &mut Lookahead, view: &View, made: Move) -> Result<bool, PlayError> {
        let has_won = |look: &Lookahead| worth_now(look, self.me) == Some(1.0);
        let is_lucky = look.try_move(&self.sample, made, &look.rng.clone())?;
        if !has_won(look) || self.is_open && !is_lucky {
            return Ok(has_won(look));
        }
        always(look, view, &mut |look| look.runner.apply(made).map(|()| has_won(look)))
    }

    /// Whether the move surely loses, at once or to one reply.
    pub fn loses(&mut self, look: &mut Lookahead, view: &View, made: Move) -> Result<bool, PlayError> {
        let work = look.work;
        let loses = unless_flawed(self.refute(look, view, made))? == Some(true);
        self.replies += std::mem::replace(&mut look.work, work) - work;
        Ok(loses)
    }

    fn refute(&mut self, look: &mut Lookahead, view: &View, made: Move) -> Result<bool, PlayError> {
        let (me, luck) = (self.me, Rng::new(look.rng.next_u64(), 0));
        let has_lost = |look: &Lookahead| worth_now(look, me) == Some(0.0);
        let is_sure = !look.try_move(&self.sample, made, &luck)? && self.is_open;
        let Some(rival) = look.position().to_move() else {
            return Ok(has_lost(look)
                && (is_sure || always(look, view, &mut |look| look.runner.apply(made).map(|()| has_lost(look)))?));
        };
        // A rival cannot choose its reply to suit a move that it has not seen.
        if rival == me || is_secret(look.spec(), made) || self.replies > REPLIES {
            return Ok(false);
        }
        look.runner.offer()?;
        let (after, mut replies) = (look.position().clone(), Vec::from_iter(look.runner.moves()));
        if let Some(at) = replies.iter().position(|&reply| Some(reply) == self.threat) {
            replies.swap(0, at);
        }
        let is_beaten = |look: &Lookahead| has_lost(look) && worth_now(look, rival) > Some(0.5);
        for reply in replies {
            let is_lucky = look.try_move(&after, reply, &luck)?;
            let mut again = |look: &mut Lookahead| {
                look.runner.play(made)?;
                let is_offered = look.position().to_move() == Some(rival) && look.runner.moves().any(|it| it == reply);
                Ok(is_offered && look.runner.apply(reply).map(|()| is_beaten(look))?)
            };
            if is_beaten(look) && (is_sure && !is_lucky || always(look, view, &mut again)?) {
                self.threat = Some(reply);
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// None while the game goes on.
fn worth_now(look: &Lookahead, seat: Seat) -> Option<f32> {
    look.position().ending.map(|ending| worth(ending, seat, look.spec().seats.len()))
}

/// Whether something holds in one imagined position after another.
fn always(
    look: &mut Lookahead,
    view: &View,
    holds: &mut dyn FnMut(&mut Lookahead) -> Result<bool, PlayError>,
) -> Result<bool, PlayError> {
    for _ in 0..TRIALS {
        let world = look.rng.next_u64();
        look.imagine(view, world)?;
        if !holds(look)? {
            return Ok(false);
        }
    }
    Ok(true)
}
