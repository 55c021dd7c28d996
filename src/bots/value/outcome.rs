//! What the end of a game is worth.

use serde::{Deserialize, Serialize};

use crate::diagnostic::limits::SEATS;
use crate::spec::Seat;
use crate::state::{Ending, Position};

/// For each seat, from 0 for a loss to 1 for a win.
pub type Values = [f32; SEATS];

/// How much of a learned value is the margin of points, where there are any. It says more than the result does.
const MARGIN_SHARE: f32 = 0.7;

/// What an ending is worth to a seat. A shared win beats a draw, so that bots can play as a team.
pub fn worth(ending: Ending, seat: Seat, seats: usize) -> f32 {
    match ending.winners.len() {
        0 if !ending.is_lost => worth_of_a_draw(seats),
        count if ending.winners.contains(seat) => 0.5 + 0.5 / count as f32,
        _ => 0.0,
    }
}

pub fn worth_of_a_draw(seats: usize) -> f32 {
    1.0 / seats.max(2) as f32
}

/// How a game's points bear on its result.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Scoring {
    /// 1 where more points are better, and -1 where fewer are.
    pub sign: i64,
    /// The margin that is worth a draw, and one that is clearly more than that.
    pub par: i64,
    pub spread: i64,
}

/// A seat's lead over the best of those that do not win with it; or, where all share one fate, the points of all.
pub fn margin(position: &Position, seat: Seat, sign: i64, is_one_team: bool) -> f32 {
    let points = |seat: usize| position.scores.get(seat).map_or(0.0, |&score| score as f32 * sign as f32);
    let seats = 0..position.scores.len();
    if is_one_team {
        return seats.map(points).sum();
    }
    let winners = position.ending.map(|ending| ending.winners).filter(|winners| winners.contains(seat));
    let rivals = seats.filter(|&other| !winners.map_or(other == seat.index(), |it| it.contains(Seat::at(other))));
    rivals.map(points).reduce(f32::max).map_or(0.0, |best| points(seat.index()) - best)
}

impl Scoring {
    pub fn blend(self, worth: f32, margin: f32) -> f32 {
        let lead = margin - self.par as f32;
        (1.0 - MARGIN_SHARE) * worth + MARGIN_SHARE * (0.5 + 0.5 * lead / (lead.abs() + self.spread as f32))
    }
}
