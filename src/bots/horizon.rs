//! How far a simulation plays on once it has left the known situations, and what the positions on its way count for.
//!
//! Standings at different points of a turn cannot be compared, so it is judged only at landmarks: where a turn of the
//! searching seat's begins, and where one has ended.

use super::lookahead::Lookahead;
use super::value::Values;
use super::walk::Walk;
use crate::game::PlayError;

/// The most moves for each landmark in sight.
const MOVES: usize = 24;
/// What a landmark that it passes counts for, beside all that comes after. The far ones show more, and are more by luck.
const NEARER: f32 = 0.3;

pub struct Horizon {
    /// How many landmarks are in sight where there is luck. With none it is one, since the tree itself grows deeper.
    sight: usize,
    /// The moves made, and the seat's turns begun, since it left the known situations.
    pub moves: usize,
    turns: usize,
    landmarks: usize,
    /// The values at the landmarks passed, each times its share; and the share that is left.
    passed: Values,
    rest: f32,
}

impl Horizon {
    pub fn new(sight: usize) -> Self {
        Self { sight, moves: 0, turns: 0, landmarks: 0, passed: Values::default(), rest: 1.0 }
    }

    /// Takes note of the position that `walk` has come to past the known situations, and says whether that is as far as it sees.
    pub fn is_reached(&mut self, look: &mut Lookahead, walk: &Walk) -> Result<bool, PlayError> {
        self.turns += usize::from(walk.has_come_round);
        let landmarks = (2 * self.turns).saturating_sub(usize::from(look.position().turn == walk.me));
        let sight = if walk.is_exact { 1 } else { self.sight };
        if landmarks >= sight || self.moves >= sight * MOVES {
            return Ok(true);
        }
        if landmarks > self.landmarks {
            let share = self.rest * NEARER;
            self.passed.iter_mut().zip(look.values()?).for_each(|(passed, value)| *passed += share * value);
            (self.landmarks, self.rest) = (landmarks, self.rest - share);
        }
        Ok(false)
    }

    /// What the whole way is worth, given the values where it stopped.
    pub fn blend(&self, last: Values) -> Values {
        std::array::from_fn(|seat| self.passed[seat] + self.rest * last[seat])
    }
}
