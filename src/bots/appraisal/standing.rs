//! How the seats stand in a position, by whatever there is to measure that with.

use serde::{Deserialize, Serialize};

use crate::bots::ReadyBot;
use crate::bots::lookahead::{Judge, Lookahead};
use crate::bots::value::Values;
use crate::game::{PlayError, Rules};
use crate::script::Hook;
use crate::spec::Seat;
use crate::state::{Position, Rng};

/// A learned value is taken to be no nearer than this to a sure win or loss.
const DOUBT: f32 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Yardstick {
    Learned,
    Evaluate,
    Score,
    /// Only random play to the end can tell.
    Playouts,
}

#[derive(Clone, Copy, Debug)]
pub struct Standing {
    /// In the yardstick's own unit. Higher is better, except that a `score` may go either way.
    pub seats: Values,
    pub turn: Seat,
    pub turns: u32,
}

/// Weighs positions as a bot would, or else by their points.
pub struct Scales {
    look: Lookahead,
    pub yardstick: Yardstick,
}

impl Scales {
    pub fn new(rules: &Rules, bot: Option<&ReadyBot>, rng: Rng) -> Self {
        let judge = bot.map_or_else(|| Judge::of(rules), |bot| bot.judge(rules));
        let yardstick = match judge {
            Judge::Learned(_) => Yardstick::Learned,
            Judge::Written => Yardstick::Evaluate,
            Judge::Playouts if rules.script().has(Hook::Score) => Yardstick::Score,
            Judge::Playouts => Yardstick::Playouts,
        };
        Self { look: Lookahead::new(rules, judge, rng), yardstick }
    }

    /// With nothing but playouts to go by, all stand alike.
    pub fn weigh(&mut self, position: &Position) -> Result<Standing, PlayError> {
        self.look.runner.load(position);
        Standing::of(&mut self.look)
    }

    /// The share of so many random games from here that each seat wins.
    pub fn play_out(&mut self, position: &Position, games: usize, most_moves: usize) -> Result<Standing, PlayError> {
        let mut standing = Standing::level(position);
        for _ in 0..games {
            self.look.runner.without_rollback(|runner| {
                runner.load(position);
                runner.offer()?;
                runner.playout(most_moves)
            })?;
            let winners = self.look.position().ending.into_iter().flat_map(|ending| ending.winners.iter());
            winners.for_each(|seat| standing.seats[seat.index()] += 1.0 / games as f32);
        }
        Ok(standing)
    }
}

impl Standing {
    pub fn level(position: &Position) -> Self {
        Self { seats: Values::default(), turn: position.turn, turns: position.turns }
    }

    pub(super) fn of(look: &mut Lookahead) -> Result<Self, PlayError> {
        let mut standing = Self::level(look.position());
        if let Judge::Learned(_) = look.judge {
            let odds = |value: f32| libm::logf((value + DOUBT) / (1.0 - value + DOUBT));
            return Ok(Self { seats: look.values()?.map(odds), ..standing });
        }
        for seat in look.spec().everyone().iter() {
            standing.seats[seat.index()] = match look.has_judge() {
                true => look.standing(seat)? as f32,
                false => look.runner.score(seat)?.unwrap_or(0) as f32,
            };
        }
        Ok(standing)
    }
}
