//! The chance of a real game, which comes from its seed or its record.

use std::collections::{HashMap, VecDeque};

use super::{ChanceSource, Deal, Drawn, Given, Guessing, Hold, Mismatch, pick_loose};
use crate::spec::{Cell, Kind, Seats, Spec, Zone, stable_hash};
use crate::state::piece::one_by_one;
use crate::state::{Position, Rng};

/// Deals a real game: each source has its own stream, and what was once dealt stays so after an undo.
#[derive(Clone, Debug)]
pub(super) struct Dealer {
    pub seed: u64,
    /// For each source, how often it was drawn from or, if its pieces have places, shuffled.
    pub rounds: Vec<u32>,
    /// Outcomes by source, round, cell and level.
    pub dealt: HashMap<Key, i64>,
    pub given: Option<Vec<Given>>,
    /// The seed supplies what is not given, and what is left over is no fault.
    pub lenient: bool,
    pub guessing: Option<Guessing>,
    pub unused: HashMap<ChanceSource, VecDeque<usize>>,
    pub mismatch: Option<Mismatch>,
    pub drawn: Vec<Drawn>,
    /// Those of the last move, if anyone will read them.
    pub deals: Option<Vec<Deal>>,
}

type Key = (ChanceSource, u32, Cell, usize);

impl Dealer {
    pub fn restart_move(&mut self) {
        self.mismatch = None;
        self.drawn.clear();
        self.unused.clear();
        for (index, given) in self.given.iter().flatten().enumerate() {
            self.unused.entry(given.source).or_default().push_back(index);
        }
    }

    /// The stream is named after its source, so that an edit elsewhere in the rules leaves it alone.
    fn stream(&self, spec: &Spec, source: ChanceSource, round: u32) -> Rng {
        Rng::new(self.seed ^ stable_hash(source.name(spec)), round.into())
    }

    pub fn next(
        &mut self,
        spec: &Spec,
        source: ChanceSource,
        seen: Seats,
        possible: impl Fn(i64) -> bool,
        pick: impl FnOnce(&mut Rng) -> i64,
    ) -> i64 {
        let round = self.rounds[source.index(spec)];
        self.rounds[source.index(spec)] = round.wrapping_add(1);
        let known = self.known((source, round, Cell(0), 0), possible);
        let value = known.unwrap_or_else(|| pick(&mut self.stream(spec, source, round)));
        self.drawn.push(Drawn { source, value, seen, in_place: false });
        value
    }

    /// The outcome that is dictated or was dealt before. After a mismatch the move goes on from the
    /// seed, so that the message can say how many outcomes it needs.
    pub fn known(&mut self, key: Key, possible: impl Fn(i64) -> bool) -> Option<i64> {
        if let Some(given) = &self.given {
            match self.unused.get_mut(&key.0).and_then(VecDeque::pop_front) {
                Some(index) if possible(given[index].value) => _ = self.dealt.insert(key, given[index].value),
                Some(index) => _ = self.mismatch.get_or_insert(Mismatch::Impossible { index }),
                None if self.lenient => {}
                None => _ = self.mismatch.get_or_insert(Mismatch::Missing { source: key.0, needed: 0, given: 0 }),
            }
        }
        self.dealt.get(&key).copied().filter(|&value| possible(value))
    }

    #[cold]
    pub fn guess_piece(&mut self, position: &Position, zone: Zone, seen: Seats, in_place: bool, rng: &mut Rng) -> Kind {
        let (source, loose) = (ChanceSource::Zone(zone), position.loose(zone));
        let (supply, size) = (
            |kind: i64| usize::try_from(kind).ok().and_then(|kind| loose.get(kind)).map_or(0, |&it| it as usize),
            loose.iter().sum::<u32>(),
        );
        let value = self.guess(source, &supply, &mut || pick_loose(position, zone, size as usize, rng).0.into());
        self.drawn.push(Drawn { source, value, seen, in_place });
        Kind::at(value as usize)
    }

    /// The outcome that is dictated, or a guess that leaves enough for those that follow it in this move.
    #[cold]
    pub fn guess(&mut self, source: ChanceSource, supply: &dyn Fn(i64) -> usize, pick: &mut dyn FnMut() -> i64) -> i64 {
        /// How far ahead it looks, and how often it picks.
        const REACH: usize = 128;
        let (Some(given), Some(guessing)) = (&self.given, &self.guessing) else { return pick() };
        let queue = self.unused.entry(source).or_default();
        let next = queue.pop_front().map(|index| (index, given[index].value));
        let is_free = |value: i64, only_fixed: bool| {
            let claims =
                |&&index: &&usize| given[index].value == value && (!only_fixed || guessing.holds[index] == Hold::Fixed);
            supply(value) > queue.iter().take(REACH).filter(claims).count()
        };
        match next {
            Some((index, value)) if guessing.holds[index] == Hold::Fixed && supply(value) > 0 => return value,
            Some((index, _)) if guessing.holds[index] == Hold::Fixed => {
                _ = self.mismatch.get_or_insert(Mismatch::Impossible { index })
            }
            Some((_, value)) if is_free(value, true) => return value,
            None if !guessing.is_partial => {
                _ = self.mismatch.get_or_insert(Mismatch::Missing { source, needed: 0, given: 0 })
            }
            _ => {}
        }
        // A guess that was made before gives way sooner than an outcome that is written.
        let free = (0..REACH).map(|tried| (pick(), tried > 8)).find(|&(value, only_fixed)| is_free(value, only_fixed));
        free.map_or_else(pick, |(value, _)| value)
    }

    /// Deals all of a zone's undecided places at once, so that each holds the same whichever is looked at first.
    pub fn lay_out(&mut self, spec: &Spec, position: &Position, zone: Zone) {
        let (source, round) = (ChanceSource::Zone(zone), self.rounds[zone.index()]);
        let mut left = position.loose(zone).to_vec();
        let mut open = Vec::new();
        for cell in spec.zone(zone).cells() {
            for (level, _) in position.pieces(spec, cell).enumerate().filter(|(_, piece)| piece.is_undecided()) {
                let key = (source, round, cell, level);
                match self.dealt.get(&key).and_then(|&kind| left.get_mut(kind as usize)) {
                    Some(count) if *count > 0 => *count -= 1,
                    _ => open.push(key),
                }
            }
        }
        let mut kinds: Vec<i64> = one_by_one(left).map(|kind| kind.0.into()).collect();
        self.stream(spec, source, round).shuffle(&mut kinds);
        self.dealt.extend(open.into_iter().zip(kinds));
    }
}
