//! Keeping the secret moves that a bot must imagine: it makes them again, from what would have been offered.

use crate::spec::{Seat, Spec};
use crate::state::{Move, Position, SecretMoves, Step, Table};

/// How many secret moves in a row are made again when a position is resampled.
const MOST_SECRET_MOVES: usize = 64;

/// Marks the arguments of a step that could repeat those of a secret move. It goes by type, since going
/// by value would itself tell.
pub fn sealed(step: Step, made: Move, mover: Seat, spec: &Spec) -> Step {
    let places = spec.action(made.action).args.iter().flat_map(|arg| step.places_of(arg.atom));
    match places.fold(0, |bits, at| bits | 1 << at) {
        0 => step,
        bits => Step { secret: (bits, mover), ..step },
    }
}

/// Begins a move in a tracked position. Gives the run of secret moves that it starts, joins or follows.
pub fn begin_tracked_move(position: &mut Position, secret: bool) -> Option<Box<SecretMoves>> {
    let run = match position.take_secret_moves() {
        Some(run) if !secret => Some(SecretMoves { is_over: true, ..run }),
        Some(run) if !run.is_over => Some(run),
        _ => secret.then(|| SecretMoves { before: position.clone(), moves: Vec::new(), is_over: false }),
    };
    position.end_glimpses();
    run.map(Box::new)
}

/// A run is over once something comes to light, or the round of choices comes back to a seat. It is kept after
/// that only while a pending step holds something of it.
pub fn keep_secret(table: &mut Table, mut run: SecretMoves, mover: Seat, made: Move) {
    let Some(next) = table.position.to_move() else { return };
    if !run.is_over {
        run.moves.push((mover, made));
        let comes_back = next != mover && run.moves.iter().any(|&(seat, _)| seat == next);
        run.is_over = table.disclosed || comes_back || run.moves.len() > MOST_SECRET_MOVES;
    }
    if !run.is_over || table.position.steps().any(Step::is_sealed) {
        table.position.set_secret_moves(run);
    }
}
