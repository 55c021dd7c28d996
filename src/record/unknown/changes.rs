//! The changes that are made to a set of guesses, to get past a snag or to find another that fits.

use std::collections::BTreeMap;

use super::steps::{Deed, Steps};
use super::trial::Guess;
use crate::game::Act;
use crate::spec::{Atom, Kind, NONE, Spec};
use crate::state::{ChanceSource, Drawn, Move, Position, Rng};

/// A guessed outcome: its step, and its place among that step's outcomes.
type Slot = (usize, usize);

pub struct Changes<'g> {
    spec: &'g Spec,
    rng: &'g mut Rng,
    old: &'g [Guess],
    slots: Vec<Slot>,
    /// The steps that are secret moves.
    hidden: Vec<usize>,
    pub changed: BTreeMap<usize, Guess>,
}

impl<'g> Changes<'g> {
    /// `old` are the guesses of the first steps, and only they are changed.
    pub fn new(spec: &'g Spec, steps: &Steps, old: &'g [Guess], rng: &'g mut Rng) -> Self {
        let (mut slots, mut hidden) = (Vec::new(), Vec::new());
        for (step, guess) in old.iter().enumerate() {
            slots.extend(guess.drawn.iter().enumerate().filter(|(_, it)| it.1).map(|(at, _)| (step, at)));
            hidden.extend((guess.act.is_some() && matches!(steps.steps[step].deed, Deed::Hidden(_))).then_some(step));
        }
        Self { spec, rng, old, slots, hidden, changed: BTreeMap::new() }
    }

    pub fn unknowns(&self) -> usize {
        self.slots.len() + self.hidden.len()
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.rng.below(count) == 0
    }

    pub fn any<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.rng.below(items.len())).copied()
    }

    /// What was guessed long ago has mostly been settled since.
    fn recent<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        let reach = [2, 4, 8, 24, usize::MAX][self.rng.below(5)];
        self.any(&items[items.len().saturating_sub(reach)..])
    }

    fn drawn(&self, (step, at): Slot) -> Drawn {
        self.changed.get(&step).unwrap_or(&self.old[step]).drawn[at].0
    }

    fn guess(&mut self, step: usize) -> &mut Guess {
        self.changed.entry(step).or_insert_with(|| self.old[step].clone())
    }

    fn set(&mut self, (step, at): Slot, value: i64) {
        self.guess(step).drawn[at].0.value = value;
    }

    /// Lets a secret move have been this one.
    pub fn make(&mut self, step: usize, made: Move) {
        if let Some(Act::Move(_, old)) = &mut self.guess(step).act {
            *old = made;
        }
    }

    fn slots_of(&self, kind: Kind) -> Vec<Slot> {
        let is_of = |it: Drawn| matches!(it.source, ChanceSource::Zone(_)) && it.value == i64::from(kind.0);
        self.slots.iter().copied().filter(|&slot| is_of(self.drawn(slot))).collect()
    }

    /// Lets a piece that was guessed to be `old` have been `new` all along, and perhaps the other way round too.
    pub fn trade(&mut self, old: Kind, new: Kind) {
        let (olds, news) = (self.slots_of(old), self.slots_of(new));
        let are_single = [old, new].iter().all(|&kind| copies(self.spec, kind) <= 1);
        let slot = self.recent(&olds).filter(|_| are_single || self.hidden.is_empty() || !self.one_in(4));
        let source = slot.map(|slot| self.drawn(slot).source);
        let others: Vec<Slot> = news.into_iter().filter(|&it| source == Some(self.drawn(it).source)).collect();
        let other = self.recent(&others).filter(|_| are_single || self.one_in(2));
        slot.into_iter().for_each(|slot| self.set(slot, new.0.into()));
        other.into_iter().for_each(|slot| self.set(slot, old.0.into()));
        let hidden = self.hidden.clone();
        match are_single {
            true => hidden.into_iter().for_each(|step| self.rename(step, old, new)),
            false if slot.is_none() || self.one_in(2) => {
                let naming: Vec<usize> = hidden.into_iter().filter(|&step| self.names(step, old)).collect();
                self.recent(&naming).into_iter().for_each(|step| self.rename(step, old, new));
            }
            false => {}
        }
    }

    fn names(&self, step: usize, kind: Kind) -> bool {
        self.changed.get(&step).unwrap_or(&self.old[step]).made().is_some_and(|made| {
            let mut args = made.arguments(self.spec);
            args.any(|(arg, value)| arg.atom == Atom::Kind && value == i32::from(kind.0))
        })
    }

    /// Exchanges two kinds in a secret move.
    fn rename(&mut self, step: usize, a: Kind, b: Kind) {
        if !self.names(step, a) && !self.names(step, b) {
            return;
        }
        let (spec, [a, b]) = (self.spec, [a, b].map(|kind| i32::from(kind.0)));
        let Some(Act::Move(_, made)) = &mut self.guess(step).act else { return };
        let (action, arity) = (spec.action(made.action), usize::from(made.arity));
        for (_, value) in action.args.iter().zip(&mut made.args).take(arity).filter(|(arg, _)| arg.atom == Atom::Kind) {
            *value = if *value == a {
                b
            } else if *value == b {
                a
            } else {
                *value
            };
        }
        if let Some(chosen) = action.choice.and_then(|first| made.args.get_mut(first..arity)) {
            chosen.sort_unstable();
        }
    }

    /// Guesses a few things afresh, with no clue to go by.
    pub fn shake(&mut self, favours_moves: bool) {
        let count = [1, 1, 1, 2, 2, 3, 5, 12][self.rng.below(8)];
        let (slots, hidden) = (self.slots.clone(), self.hidden.clone());
        for _ in 0..count {
            let is_move = slots.is_empty() || (!hidden.is_empty() && self.one_in(if favours_moves { 2 } else { 4 }));
            if is_move {
                let step = if favours_moves { self.any(&hidden) } else { self.recent(&hidden) };
                step.into_iter().for_each(|step| self.guess(step).act = None);
            } else if let Some((slot, other)) = self.recent(&slots).zip(self.any(&slots)) {
                let (own, theirs) = (self.drawn(slot), self.drawn(other));
                let is_swap = own.source == theirs.source && slot != other && self.one_in(2);
                self.set(slot, if is_swap { theirs.value } else { NONE });
                is_swap.then(|| self.set(other, own.value));
            }
        }
    }
}

/// How many pieces of a kind the game starts with.
fn copies(spec: &Spec, kind: Kind) -> usize {
    spec.zones.iter().flat_map(|zone| &zone.start).filter(|start| start.kind == kind).map(|it| it.count).sum()
}

/// The kind of each piece that some seat does not see, with whether any seat does.
pub fn hidden_pieces(spec: &Spec, position: &Position) -> Vec<(Kind, bool)> {
    /// More of a kind than this changes little in which is picked.
    const MOST: usize = 64;
    let zones = (0..spec.zones.len()).map(crate::spec::Zone::at).filter(|&it| spec.zone(it).viewers != spec.everyone());
    let pieces = zones.flat_map(|zone| {
        let is_seen = !spec.zone(zone).viewers.is_empty();
        position
            .contents(spec, zone)
            .flat_map(move |(kind, count)| std::iter::repeat_n((kind, is_seen), count.min(MOST)))
    });
    pieces.collect()
}
