//! Uniformly random moves. A playout tries only the moves that it draws, so `only_if_after` costs it little.

use super::runner::unexplained;
use super::{PlayError, Runner};
use crate::script::{Failure, Path};
use crate::state::{Move, Position};
use crate::vocabulary::Context;

impl Runner {
    /// Uniform among the listed moves; None if there are none, as at the end.
    #[inline(always)]
    pub fn random_move(&mut self) -> Option<Move> {
        let count = Some(self.count()).filter(|&count| count > 0)?;
        let index = self.rng().below(count);
        Some(self.nth(index))
    }

    /// Plays random moves to the end, or until `limit` are made. Gives how many were. The moves must be listed.
    pub fn playout(&mut self, limit: usize) -> Result<usize, PlayError> {
        if self.skips_rollback {
            return self.rush(limit, |_, _| Ok(()));
        }
        for made in 0..limit {
            let Some(next) = self.random_move() else { return Ok(made) };
            self.play(next)?;
        }
        Ok(limit)
    }

    /// The same from a copy of a position, as quickly as can be.
    pub fn playout_from(&mut self, position: &Position, limit: usize) -> Result<usize, PlayError> {
        self.without_rollback(|runner| {
            runner.load(position);
            if runner.skips_rollback {
                runner.rush(limit, Self::gather)
            } else {
                runner.offer().and_then(|()| runner.playout(limit))
            }
        })
    }

    /// The same from the setup of a new game.
    pub fn random_game(&mut self, limit: usize) -> Result<usize, PlayError> {
        self.without_rollback(|runner| {
            if !runner.skips_rollback {
                return runner.start().and_then(|()| runner.playout(limit));
            }
            runner.reset();
            runner.rush(limit, |runner, path| runner.open(path).and_then(|()| runner.gather(path)))
        })
    }

    /// A playout with no rollback, and with trials put off. `first` lists the first moves, if they are not listed.
    #[inline(never)]
    fn rush(&mut self, limit: usize, first: fn(&mut Self, Path) -> Result<(), Failure>) -> Result<usize, PlayError> {
        let path = self.rules.path;
        self.context.offering.puts_off_trials = true;
        // With the path known, the compiled loop asks nothing about it.
        let made = first(self, path).and_then(|()| match path {
            Path::Compiled => self.run_on(limit, Path::Compiled),
            Path::Rhai => self.run_on_rhai(limit),
        });
        self.context.offering.puts_off_trials = false;
        made.map_err(unexplained)
    }

    #[cold]
    fn run_on_rhai(&mut self, limit: usize) -> Result<usize, Failure> {
        self.run_on(limit, Path::Rhai)
    }

    #[inline(always)]
    fn run_on(&mut self, limit: usize, path: Path) -> Result<usize, Failure> {
        let mut made = 0;
        while made < limit {
            let next = match self.context.offering.offers.tests.is_empty() {
                true => self.random_move(),
                false => self.in_offering(path, Context::draw_legal_move)?,
            };
            match next {
                Some(next) => {
                    self.make(next, path)?;
                    self.gather(path)?;
                    made += 1;
                }
                None if self.position().ending.is_some() => return Ok(made),
                None => self.list_exactly(path)?,
            }
        }
        self.list_exactly(path).map(|()| made)
    }

    /// Holds the trials that were put off, and deals with a seat that has no move.
    #[inline(never)]
    fn list_exactly(&mut self, path: Path) -> Result<(), Failure> {
        self.in_offering(path, Context::settle_offers)?;
        if self.count() == 0 && self.position().ending.is_none() {
            self.context.offering.puts_off_trials = false;
            self.unstick(path)?;
            self.context.offering.puts_off_trials = true;
        }
        Ok(())
    }
}
