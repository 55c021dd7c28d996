//! Playing on from an imagined position, with the luck that belongs to it.

use super::lookahead::Lookahead;
use super::round::is_secret;
use super::sight::extended;
use crate::diagnostic::limits::SEATS;
use crate::game::PlayError;
use crate::spec::Seat;
use crate::state::{Move, Rng};

/// Where a simulation has got to.
pub struct Walk {
    /// The seat that searches.
    pub me: Seat,
    pub histories: [u64; SEATS],
    /// Every move so far was open and drew on no luck, from a position that was the only one possible.
    pub is_exact: bool,
    /// The last move began a turn of the searching seat's.
    pub has_come_round: bool,
    world: u64,
    /// How often the turn has passed, and how many moves have drawn on luck since. Luck is dealt by these, so that
    /// simulations of one world have the same luck whatever their first move.
    turns: u64,
    draws: u64,
}

impl Walk {
    /// It starts from the position that `look` has imagined for `world`.
    pub fn new(look: &Lookahead, world: u64, is_exact: bool) -> Self {
        let me = look.position().to_move().unwrap_or(look.position().turn);
        Self { me, histories: [0; SEATS], is_exact, has_come_round: false, world, turns: 0, draws: 0 }
    }

    fn luck(&self) -> Rng {
        Rng::new(self.world, 1 + (self.turns << 16) + self.draws)
    }

    pub fn play(&mut self, look: &mut Lookahead, mover: Seat, made: Move) -> Result<(), PlayError> {
        let before = (look.position().turn, look.position().turns);
        let is_lucky = look.play(made, &self.luck())?;
        let has_passed = (look.position().turn, look.position().turns) != before;
        (self.turns, self.draws) =
            if has_passed { (self.turns + 1, 0) } else { (self.turns, self.draws + u64::from(is_lucky)) };
        self.has_come_round = has_passed && look.position().turn == self.me;
        self.is_exact &= !is_lucky && !is_secret(look.spec(), made);
        for seat in look.spec().everyone().iter() {
            self.histories[seat.index()] = extended(look.spec(), self.histories[seat.index()], seat, mover, made);
        }
        Ok(())
    }

    /// Makes the searching seat's moves, for as long as they are on offer.
    pub fn follow(&mut self, look: &mut Lookahead, plan: &[Move]) -> Result<(), PlayError> {
        for (at, &made) in plan.iter().enumerate() {
            if at > 0 && !look.offers(self.me, made) {
                self.is_exact = false;
                break;
            }
            self.play(look, self.me, made)?;
        }
        Ok(())
    }
}
