//! Holding the trials that `only_if_after` has put off, when a move is drawn or the moves are counted.

use std::ops::Range;

use smallvec::SmallVec;

use super::Context;
use super::trials::Trial;
use crate::spec::Word;
use crate::state::{Fault, Move, bits};

impl Context {
    /// Whether a move passes the tests that have a bit in `untried`.
    fn passes(&mut self, trial: &mut Trial, made: Move, tests: &[Word], untried: u8) -> Result<bool, Fault> {
        trial.make(self, made)?;
        for test in bits::ones(untried.into()) {
            if !self.test(tests[test])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Leaves in some of the offers only the moves that pass their trials.
    #[inline(always)]
    pub fn hold_trials(&mut self, places: Range<usize>) -> Result<(), Fault> {
        if self.offering.offers.tests.is_empty() { Ok(()) } else { self.hold_each_trial(places) }
    }

    #[inline(never)]
    fn hold_each_trial(&mut self, places: Range<usize>) -> Result<(), Fault> {
        for at in places {
            let offer = self.offering.offers.list[at];
            if offer.untried == 0 {
                continue;
            }
            let tests = SmallVec::<[Word; 8]>::from_slice(&self.offering.offers.tests);
            let moves: SmallVec<[Move; 32]> = offer.moves(self.spec(), &self.scratch).collect();
            let passes: SmallVec<[bool; 64]> = self.with_trials(|c, trial| {
                moves.iter().map(|&made| c.passes(trial, made, &tests, offer.untried)).collect()
            })?;
            let mut passes = passes.into_iter();
            let kept = self.scratch.filter(offer.set, offer.width.into(), |_| passes.next().unwrap_or(false));
            (self.offering.offers.list[at].set, self.offering.offers.list[at].untried) = (kept, 0);
        }
        Ok(())
    }

    /// Leaves exactly the legal moves, each once, and counts them.
    pub fn settle_offers(&mut self) -> Result<(), Fault> {
        self.hold_trials(0..self.offering.offers.list.len())?;
        self.offering.offers.tests.clear();
        self.offering.offers.tidy(&self.table.spec, &mut self.scratch)
    }

    /// Uniform among the legal moves: it draws until a move passes its trials. The offers are then used up.
    pub fn draw_legal_move(&mut self) -> Result<Option<Move>, Fault> {
        let (mut offers, mut rng) = (std::mem::take(&mut self.offering.offers), self.table.chance.rng.clone());
        // A trial frees the scratch memory that was taken since the first, so the sets shrink in a copy made before that.
        offers.make_withdrawable(&mut self.scratch);
        let drawn = self.with_trials(|c, trial| {
            while offers.count() > 0 {
                let (at, member) = offers.find(rng.below(offers.count()), &c.scratch);
                let (made, untried) = (offers.list[at].with(member, c.spec()), offers.list[at].untried);
                if untried == 0 || c.passes(trial, made, &offers.tests, untried)? {
                    return Ok(Some(made));
                }
                offers.withdraw((at, member), &mut c.scratch);
            }
            Ok(None)
        });
        offers.clear();
        (self.offering.offers, self.table.chance.rng) = (offers, rng);
        drawn
    }
}
