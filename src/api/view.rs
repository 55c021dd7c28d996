use std::fmt;

use super::{Move, Outcome, refused};
use crate::diagnostic::Error;
use crate::game::{PlayError, Rules, Runner};
use crate::spec::Seat;
use crate::state::{self, Rng};

/// A position as one seat knows it. It holds no secret of another's, and displays as the REPL draws it.
///
/// ```
/// let game = rulebox::Ruleset::load("leduc-poker")?.start(7)?;
/// let view = game.view("p1")?;
/// assert_eq!(view.legal().len(), 2);
/// assert!(view.to_string().contains("p2"));
/// assert!(game.view("p2")?.legal().is_empty());
/// # Ok::<(), rulebox::Error>(())
/// ```
#[derive(Clone)]
pub struct View {
    pub(super) seat: Seat,
    pub(super) seen: state::View,
    pub(super) legal: Vec<Move>,
    pub(super) rules: Rules,
}

impl View {
    /// Whose view it is.
    pub fn seat(&self) -> &str {
        self.rules.spec().seat_name(self.seat)
    }

    /// The seat's legal moves; empty while another seat is to move.
    pub fn legal(&self) -> &[Move] {
        &self.legal
    }

    /// The position as JSON: the `view` field of `rulebox play --json --as SEAT --aid`.
    pub fn to_json(&self) -> String {
        crate::scene::view_json(self.rules.spec(), &self.seen).to_string()
    }

    /// A whole position that the seat could be in, with all that it does not know dealt anew.
    pub fn resample(&self, seed: u64) -> Result<Sample, Error> {
        let mut runner = Runner::new(&self.rules, Rng::new(seed, 0));
        runner.resample(&self.seen).map_err(refused)?;
        Ok(Sample { runner, rules: self.rules.clone() })
    }
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::scene::text::unstyled(&crate::scene::position(self.rules.spec(), &self.seen)))
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("rules", &self.rules).field("seat", &self.seat()).finish_non_exhaustive()
    }
}

/// An imagined position, to look ahead in. Its chance comes from its own seed, and a clone meets the same chance.
///
/// ```
/// let game = rulebox::Ruleset::load("hearts")?.start(1)?;
/// let mut sample = game.view("north")?.resample(2)?;
/// let outcome = sample.play_out(1000)?.unwrap();
/// assert!([26, 78].contains(&outcome.scores.iter().sum()));
/// # Ok::<(), rulebox::Error>(())
/// ```
#[derive(Clone)]
pub struct Sample {
    runner: Runner,
    rules: Rules,
}

impl Sample {
    /// The seat to move; none once the game has ended.
    pub fn to_move(&self) -> Option<&str> {
        self.runner.position().to_move().map(|seat| self.rules.spec().seat_name(seat))
    }

    /// The legal moves, each once, in a fixed order.
    pub fn legal(&self) -> Vec<Move> {
        Move::list(&self.rules, self.runner.moves())
    }

    /// Makes a legal move. One that fails changes nothing.
    pub fn play(&mut self, made: &Move) -> Result<(), Error> {
        let wanted = made.under(&self.rules)?;
        if self.runner.moves().all(|legal| legal != wanted) {
            return Err(Error::new(format!("`{made}` is not legal here")));
        }
        self.runner.play(wanted).map_err(|error| self.recover(error))
    }

    /// Plays uniformly random moves to the end; none if the game is still going after `max_moves`.
    pub fn play_out(&mut self, max_moves: usize) -> Result<Option<Outcome>, Error> {
        self.runner.playout(max_moves).map(|_| self.outcome()).map_err(|error| self.recover(error))
    }

    /// A move that fails leaves no moves listed.
    fn recover(&mut self, error: PlayError) -> Error {
        refused(self.runner.offer().err().unwrap_or(error))
    }

    /// None while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::of(self.rules.spec(), self.runner.position())
    }
}

impl fmt::Debug for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sample").field("rules", &self.rules).field("to_move", &self.to_move()).finish_non_exhaustive()
    }
}
