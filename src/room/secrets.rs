//! Whether a game has anything to hide, and from whom.

use crate::game::Game;
use crate::spec::{Seat, Seats, SeenBy};
use crate::state::Viewer;

/// Whether the game has anything that this viewer must not learn.
pub fn are_kept_from(game: &Game, viewer: Viewer) -> bool {
    viewer != Viewer::Referee && has_audience(game, |seats| seats != game.spec().everyone())
}

/// Whether seats have secrets from each other, and not only from all.
pub fn are_private(game: &Game) -> bool {
    has_audience(game, |seats| !seats.is_empty() && seats != game.spec().everyone())
}

/// Whether any zone, var, action or piece is for the eyes of such seats.
fn has_audience(game: &Game, is_such: impl Fn(Seats) -> bool) -> bool {
    let (spec, position, first) = (game.spec(), game.position(), Some(Seat(0)));
    let zones = spec.zone_ids().map(|zone| spec.zone(zone));
    let secret = spec.actions.iter().filter(|action| action.secret).map(|_| SeenBy::Owner);
    let declared = zones.clone().map(|zone| zone.seen_by).chain(spec.vars.iter().map(|var| var.seen_by)).chain(secret);
    let pieces = zones.flat_map(|zone| zone.cells()).flat_map(|cell| position.pieces(spec, cell));
    declared.map(|seen_by| seen_by.viewers(first, spec.everyone())).chain(pieces.map(|piece| piece.seen)).any(is_such)
}
