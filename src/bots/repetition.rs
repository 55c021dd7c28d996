//! Noticing that a position has come round again. Many games let a losing seat stall for ever.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::state::{Move, Position};

/// How often a bot plays as it likes in one position. Dice bring positions back through nobody's fault.
const PATIENCE: usize = 4;

/// The moves that a bot has made in this game, by the position as it saw it.
#[derive(Default)]
pub struct Repetitions(FxHashMap<u64, Tried>);

#[derive(Default)]
pub struct Tried(SmallVec<[(Move, usize); 1]>);

impl Repetitions {
    pub fn at(&mut self, position: &Position) -> &mut Tried {
        self.0.entry(FxBuildHasher.hash_one(position)).or_default()
    }
}

impl Tried {
    /// Every move at first; once patience has run out, those made least often.
    pub fn still_worth_trying(&self, legal: &[Move]) -> impl Iterator<Item = Move> {
        let times = |made: &Move| self.0.iter().find(|(old, _)| old == made).map_or(0, |(_, times)| *times);
        let stuck = self.0.iter().map(|(_, times)| times).sum::<usize>() >= PATIENCE;
        let least = stuck.then(|| legal.iter().map(times).min()).flatten();
        legal.iter().copied().filter(move |made| least.is_none_or(|least| times(made) == least))
    }

    pub fn add(&mut self, made: Move) {
        match self.0.iter_mut().find(|(old, _)| *old == made) {
            Some((_, times)) => *times += 1,
            None => self.0.push((made, 1)),
        }
    }
}
