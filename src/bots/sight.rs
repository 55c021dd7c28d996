//! Telling positions apart as one seat can. Plans are filed under this, so they branch on what the seat will see
//! and on nothing else.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::spec::{Form, Seat, Spec, Ty};
use crate::state::{Move, Position};

/// A hash of what the seat has seen so far, what it sees now, and the moves that it has.
pub fn situation(spec: &Spec, position: &Position, seat: Seat, history: u64, moves: &[Move]) -> u64 {
    let mut hasher = FxHasher::default();
    (history, seat, position.turn, position.playing, moves).hash(&mut hasher);
    for id in spec.zone_ids().filter(|&id| position.size(id) > 0) {
        let zone = spec.zone(id);
        (id, position.size(id)).hash(&mut hasher);
        let sees_into = zone.viewers.contains(seat);
        if zone.form == Form::Heap && sees_into {
            position.loose(id).hash(&mut hasher);
        }
        for cell in zone.cells() {
            for piece in position.pieces(spec, cell) {
                let is_known = piece.known.contains(seat);
                if is_known || sees_into || !zone.screened {
                    (cell, piece.owner(), piece.kind().filter(|_| is_known)).hash(&mut hasher);
                    (0..spec.states.len()).for_each(|field| position.state(spec, piece, field).hash(&mut hasher));
                }
            }
        }
    }
    for var in &spec.vars {
        for holder in var.holders() {
            let slots = &position.vars[var.slots(holder)];
            let is_seen = var.seen_by.viewers(holder, spec.everyone()).contains(seat);
            // The length of a secret list is public.
            slots[..if is_seen { slots.len() } else { matches!(var.ty, Ty::List(_)).into() }].hash(&mut hasher);
        }
    }
    for step in position.steps() {
        (step.name, step.seat).hash(&mut hasher);
        if !step.is_sealed() || step.secret.1 == seat {
            (step.args, &step.items).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// A seat's history after one more move. Of another's secret move it sees only the action.
pub fn extended(spec: &Spec, history: u64, seat: Seat, mover: Seat, made: Move) -> u64 {
    let seen = if seat != mover && spec.action(made.action).secret { Move::bare(made.action) } else { made };
    let mut hasher = FxHasher::default();
    (1u8, history, mover, seen).hash(&mut hasher);
    hasher.finish()
}
