//! A round of secret picks. The engine takes them one after another, but they are made at once.

use crate::diagnostic::limits::SEATS;
use crate::spec::{Seat, Spec};
use crate::state::{Move, Position, SecretMovesView, View};

/// The most picks that are followed in one round.
const LONGEST: u8 = 48;

#[derive(Clone, Copy, Debug, Default)]
pub struct Round {
    picks: [u8; SEATS],
    length: u8,
    /// Who picked last, and how long the agenda was before that.
    last: Option<(Seat, usize)>,
}

/// The picks that other seats have made in this round, if it is still going on.
pub fn under_way(view: &View) -> Option<&SecretMovesView> {
    view.secret_moves.as_deref().filter(|run| !run.is_over)
}

pub fn is_secret(spec: &Spec, made: Move) -> bool {
    spec.action(made.action).secret
}

impl Round {
    /// The round that a view is in the middle of, or else an empty one.
    pub fn of(view: &View) -> Self {
        let mut round = Self::default();
        under_way(view).iter().flat_map(|run| &run.moves).for_each(|&(seat, _)| round.count(seat));
        round
    }

    fn count(&mut self, seat: Seat) {
        self.picks[seat.index()] = self.picks[seat.index()].saturating_add(1);
        self.length = self.length.saturating_add(1);
    }

    /// Notes a pick that the seat to move is about to make.
    pub fn add(&mut self, before: &Position) {
        let seat = before.to_move().unwrap_or(before.turn);
        self.count(seat);
        self.last = Some((seat, before.agenda.len()));
    }

    /// Who would move next in this round, after the last pick has led to `position`.
    pub fn next(&self, position: &Position) -> Option<Seat> {
        let (next, (last, agenda)) = position.to_move().zip(self.last).filter(|_| self.length < LONGEST)?;
        let own = self.picks[next.index()];
        let owes_one = || self.picks.iter().any(|&picks| picks > own) || (1..agenda).contains(&position.agenda.len());
        (own == 0 || next == last && (self.is_only(next) || owes_one())).then_some(next)
    }

    /// Whether no other seat has picked.
    pub fn is_only(&self, seat: Seat) -> bool {
        self.picks[seat.index()] == self.length
    }
}
