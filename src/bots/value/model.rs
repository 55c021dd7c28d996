//! A learned value, in the form in which it is quickest to use: one hidden layer for each seat, to which each fact
//! adds a row of whole numbers. Whole numbers let the sums follow a changing position with no drift.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::facts::{Fact, Reader};
use super::outcome::{Scoring, Values, margin, worth};
use crate::game::{PlayError, Runner};
use crate::spec::{Seat, Spec};
use crate::state::Position;

pub const HIDDEN: usize = 32;
/// So many of the hidden units pass on their sums as they are. The others pass on only what is above zero.
pub const LINEAR: usize = 4;
/// The weights of the output: towards a seat's own value and towards the others', each in three parts.
pub const HEADS: usize = 6;
/// What 1 is in whole numbers.
pub const ONE: f32 = (1 << 20) as f32;

pub type Row = [f32; HIDDEN];

/// What random games showed of a ruleset.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Traits {
    /// The seats mostly pick at once, from the same actions. A model of such a game cannot tell the seats apart,
    /// so it cannot favour one.
    pub is_simultaneous: bool,
    /// The seats always win or lose together.
    pub is_one_team: bool,
    pub scoring: Option<Scoring>,
    pub length: Length,
}

/// How many turns a game lasts: on average, and by how much more or less.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Length {
    pub usual: u32,
    pub spread: u32,
}

impl Traits {
    /// What a game that has ended is worth.
    pub fn outcome(&self, position: &Position, seats: usize) -> Option<Values> {
        let (ending, mut values) = (position.ending?, Values::default());
        for (value, seat) in values.iter_mut().zip((0..seats).map(Seat::at)) {
            let worth = worth(ending, seat, seats);
            let blend = |it: Scoring| it.blend(worth, margin(position, seat, it.sign, self.is_one_team));
            *value = self.scoring.map_or(worth, blend);
        }
        Some(values)
    }
}

/// What the weights of the output shift with.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    mover: Option<Seat>,
    /// From -1 at the start of a game to 1 at its end.
    lateness: f32,
}

impl Moment {
    pub fn of(position: &Position, traits: &Traits) -> Self {
        let (turns, Length { usual, spread }) = (position.turns, traits.length);
        let left = usual.saturating_sub(turns).max(spread).max(1) as f32;
        Self {
            mover: position.to_move().filter(|_| !traits.is_simultaneous),
            lateness: 2.0 * turns as f32 / (turns as f32 + left) - 1.0,
        }
    }

    /// How much each third of the heads counts for a seat.
    #[inline]
    pub fn blend(self, seat: usize) -> [f32; 3] {
        [1.0, self.mover.map_or(0.0, |mover| if mover.index() == seat { 0.5 } else { -0.5 }), self.lateness]
    }

    /// The values, from the sums of each seat's hidden layer. Those are left as what the units pass on.
    pub fn values(self, heads: &[Row; HEADS], layers: &mut [Row]) -> Values {
        let (mut values, mut all, seats) = (Values::default(), 0.0, layers.len());
        let share = 1.0 / (seats.max(2) - 1) as f32;
        for (seat, layer) in layers.iter_mut().enumerate() {
            let [_, moving, late] = self.blend(seat);
            // Sums in lanes, whose order is fixed and so the same on every machine.
            let (mut own, mut others) = ([0.0; 4], [0.0; 4]);
            for unit in &mut layer[LINEAR..] {
                *unit = if *unit < 0.0 { 0.0 } else { *unit };
            }
            for first in 0..HIDDEN / 4 {
                for lane in 0..4 {
                    let at = 4 * first + lane;
                    own[lane] += layer[at] * (heads[0][at] + moving * heads[1][at] + late * heads[2][at]);
                    others[lane] += layer[at] * (heads[3][at] + moving * heads[4][at] + late * heads[5][at]);
                }
            }
            let others = share * (others[0] + others[1] + others[2] + others[3]);
            values[seat] = own[0] + own[1] + own[2] + own[3] - others;
            all += others;
        }
        values[..seats].iter_mut().for_each(|value| *value = 1.0 / (1.0 + libm::expf(-(*value + all))));
        values
    }
}

#[derive(Serialize, Deserialize)]
pub struct Model {
    pub traits: Traits,
    /// Where each fact's rows start. It has one for each seat.
    pub facts: FxHashMap<Fact, u32>,
    pub rows: Vec<[i32; HIDDEN]>,
    pub bias: [i32; HIDDEN],
    pub heads: [[i32; HIDDEN]; HEADS],
}

#[inline(always)]
fn add(sums: &mut [i32; HIDDEN], row: &[i32; HIDDEN], times: i32) {
    for at in 0..HIDDEN {
        sums[at] = sums[at].wrapping_add(row[at].wrapping_mul(times));
    }
}

/// A model at work. It is quickest on positions that are like the one before.
pub struct Appraiser {
    model: Arc<Model>,
    heads: [Row; HEADS],
    reader: Reader,
    /// The facts that `sums` are of.
    summed: Vec<(Fact, i32)>,
    sums: Vec<[i32; HIDDEN]>,
    layers: Vec<Row>,
    /// How many facts it has read, or their worth in other reading.
    pub work: u64,
}

impl Appraiser {
    pub fn new(model: &Arc<Model>, spec: &Spec) -> Self {
        Self {
            heads: model.heads.map(|head| head.map(|weight| weight as f32 / ONE)),
            reader: Reader::new(spec, model.traits.is_simultaneous),
            summed: Vec::new(),
            sums: vec![model.bias; spec.seats.len()],
            layers: vec![[0.0; HIDDEN]; spec.seats.len()],
            model: model.clone(),
            work: 0,
        }
    }

    /// The facts of the last position that was judged and had not ended.
    pub fn facts(&self) -> &[(Fact, i32)] {
        &self.summed
    }

    pub fn values(&mut self, runner: &mut Runner) -> Result<Values, PlayError> {
        if let Some(values) = self.model.traits.outcome(runner.position(), self.sums.len()) {
            return Ok(values);
        }
        self.reader.read(runner)?;
        self.work += self.reader.work(runner.spec()) as u64;
        self.catch_up();
        for (seat, layer) in self.layers.iter_mut().enumerate() {
            let sums = &self.sums[seat];
            for at in 0..HIDDEN {
                layer[at] = sums[at] as f32 * (1.0 / ONE);
            }
        }
        Ok(Moment::of(runner.position(), &self.model.traits).values(&self.heads, &mut self.layers))
    }

    /// Takes out the old facts and puts in the new. Their order decides only how many cancel.
    fn catch_up(&mut self) {
        let (model, sums) = (&*self.model, &mut self.sums[..]);
        let (mut old, mut new) = (&self.summed[..], &self.reader.facts[..]);
        loop {
            let (fact, change);
            (fact, change, old, new) = match (old, new) {
                ([], []) => break,
                ([(a, before), olds @ ..], [(b, now), news @ ..]) if a == b => {
                    (*a, now.wrapping_sub(*before), olds, news)
                }
                ([(a, _), ..], [(b, now), news @ ..]) if b < a => (*b, *now, old, news),
                ([(a, before), olds @ ..], _) => (*a, before.wrapping_neg(), olds, new),
                ([], [(b, now), news @ ..]) => (*b, *now, old, news),
            };
            if change != 0
                && let Some(rows) = model.facts.get(&fact).and_then(|&start| model.rows.get(start as usize..))
            {
                for seat in 0..sums.len().min(rows.len()) {
                    let (sums, row) = (&mut sums[seat], &rows[seat]);
                    // Most changes are by one, and not every processor multiplies whole rows quickly.
                    match change {
                        1 => add(sums, row, 1),
                        -1 => add(sums, row, -1),
                        _ => add(sums, row, change),
                    }
                }
            }
        }
        std::mem::swap(&mut self.summed, &mut self.reader.facts);
    }
}
