//! From a view back to a whole position that fits it.

use smallvec::SmallVec;

use super::knowledge::Knowledge;
use super::piece::one_by_one;
use super::view::{Pool, sees_var};
use super::{Piece, Position, Rng, View, Viewer, bits};
use crate::spec::{Atom, Cell, Domain, Form, Kind, NONE, Seats, Spec, Ty, Zone};

type Kinds = SmallVec<[Kind; 128]>;

impl View {
    /// Deals the unknown pieces and draws the secret values anew. `position` is left untracked.
    pub fn fill(&self, spec: &Spec, position: &mut Position, rng: &mut Rng) {
        position.copy_untracked(&self.position);
        for pool in &self.pools {
            pool.deal(spec, position, rng);
        }
        self.fill_vars_and_steps(spec, position, rng);
    }

    fn fill_vars_and_steps(&self, spec: &Spec, position: &mut Position, rng: &mut Rng) {
        for var in &spec.vars {
            for seat in var.holders().filter(|&seat| !sees_var(spec, self.viewer, var, seat)) {
                let atom = var.ty.item().unwrap_or(Atom::Number);
                let mut draw = || any_value(spec, atom, &var.domain, matches!(var.ty, Ty::Optional(_)), rng);
                let count = if matches!(var.ty, Ty::List(_)) { position.vars[var.slots(seat)][0] } else { 1 };
                let items: SmallVec<[i64; 4]> = (0..count).map(|_| draw()).collect();
                position.set_var(var, seat, &items);
            }
        }
        for step in position.steps_mut() {
            for at in bits::ones(step.secret.0.into()) {
                let Some(atom) = step.types[at].item() else { continue };
                let secret = spec.actions.iter().filter(|action| action.secret).flat_map(|action| &action.args);
                let domain =
                    secret.filter(|arg| arg.atom == atom).map(|arg| &arg.domain).next().unwrap_or(&Domain::Open);
                for value in step.values_mut(at).iter_mut().filter(|value| **value == NONE) {
                    *value = any_value(spec, atom, domain, false, rng);
                }
            }
        }
    }

    /// Gives a filled position the viewer's knowledge, so that it shows this view again. Other seats
    /// get no more than what they see.
    pub fn restore_knowledge(&self, spec: &Spec, position: &mut Position) {
        let mut knowledge = Knowledge::new(spec);
        for seat in spec.everyone().iter() {
            if self.viewer != Viewer::Seat(seat) {
                (1..spec.zones.len()).for_each(|zone| knowledge.join(seat, Zone(0), Zone::at(zone)));
                continue;
            }
            for (pool, share) in self.pools.iter().flat_map(|pool| pool.shares.iter().map(move |share| (pool, share))) {
                knowledge.join(seat, pool.shares[0].zone, share.zone);
                let bounds = knowledge.bounds_mut(seat, share.zone);
                share.bounds.iter().for_each(|&(kind, count)| bounds[kind.index()] = count as u32);
            }
        }
        knowledge.lapses.clone_from(&self.lapses);
        position.knowledge = Some(Box::new(knowledge));
    }
}

impl Pool {
    fn deal(&self, spec: &Spec, position: &mut Position, rng: &mut Rng) {
        for share in &self.shares {
            share.bounds.iter().for_each(|&(kind, count)| position.adjust_loose(share.zone, kind, count as i32));
        }
        let (mut free, mut spare) = (Kinds::from_slice(&self.free), SmallVec::<[_; 16]>::from_slice(&self.spare));
        let mut spares: usize = spare.iter().map(|(_, count)| count).sum();
        for share in self.shares.iter().filter(|share| share.zone != self.last) {
            for _ in 0..share.free.min(free.len()) {
                let mut index = rng.below(free.len() + spares);
                let kind = if index < free.len() {
                    free.swap_remove(index)
                } else {
                    index -= free.len();
                    let reaches =
                        |(_, count): &&mut (Kind, usize)| index.checked_sub(*count).map(|rest| index = rest).is_none();
                    let Some((kind, count)) = spare.iter_mut().find(reaches) else { continue };
                    (*count, spares) = (*count - 1, spares - 1);
                    position.adjust_loose(self.last, *kind, -1);
                    *kind
                };
                position.adjust_loose(share.zone, kind, 1);
            }
        }
        free.iter().for_each(|&kind| position.adjust_loose(self.last, kind, 1));
        for share in self.shares.iter().filter(|share| spec.zone(share.zone).form != Form::Heap) {
            place(spec, position, share.zone, rng);
        }
    }
}

/// Gives each hidden piece of a zone one of its loose kinds. The rest stay loose, as the undecided pieces.
fn place(spec: &Spec, position: &mut Position, id: Zone, rng: &mut Rng) {
    let zone = spec.zone(id);
    let mut kinds: Kinds = one_by_one(position.loose(id).iter().copied()).collect();
    let mut take = |position: &mut Position, rng: &mut Rng| {
        let kind = (!kinds.is_empty()).then(|| kinds.swap_remove(rng.below(kinds.len())))?;
        position.adjust_loose(id, kind, -1);
        Some(kind)
    };
    let mut placed = 0;
    for cell in zone.cells() {
        for level in 0..position.height(spec, cell) {
            let piece = position.piece_at(spec, cell, level);
            placed += 1;
            if let Some(kind) = piece.is_masked().then(|| take(position, rng)).flatten() {
                position.replace(spec, cell, level, piece.of_kind(kind));
            }
        }
    }
    let size = position.size(id);
    if placed < size {
        let mut empty: SmallVec<[Cell; 128]> = zone.cells().filter(|&cell| position.top(cell).is_none()).collect();
        for _ in 0..(size - placed).min(empty.len()) {
            let Some(kind) = take(position, rng) else { break };
            let cell = empty.swap_remove(rng.below(empty.len()));
            position.push(spec, cell, Piece::new(kind, zone.seat, zone.viewers));
        }
        position.set_size(id, size);
    }
}

fn any_value(spec: &Spec, atom: Atom, domain: &Domain, optional: bool, rng: &mut Rng) -> i64 {
    let count = match (domain, atom) {
        (Domain::Listed(values), _) => values.len(),
        (Domain::Between(low, high), _) => high.abs_diff(*low).min(u64::from(u32::MAX) - 2) as usize + 1,
        (_, Atom::Boolean) => 2,
        (_, Atom::Seat) => Seats::len(spec.everyone()),
        (_, Atom::Kind) => spec.kinds.len(),
        (_, Atom::Cell) => spec.geometry.cells.len(),
        (_, Atom::Target) => spec.geometry.cells.len() + spec.seats.len(),
        _ => 1,
    };
    match (rng.below(count + usize::from(optional)), domain) {
        (index, _) if index >= count => NONE,
        (index, Domain::Listed(values)) => values[index],
        (index, Domain::Between(low, _)) => low + index as i64,
        (index, Domain::Open) => index as i64,
    }
}
