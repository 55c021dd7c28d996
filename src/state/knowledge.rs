//! What each seat can tell about the pieces that it does not see.
//!
//! A piece that a seat has followed to a cell carries that fact itself. Of the other, unknown pieces
//! a seat knows two things: for each zone a lower bound for each kind, and the exact content of each
//! pool. A pool is a group of zones between which pieces have passed unseen.

use std::sync::Arc;

use super::{Move, Position};
use crate::spec::{Cell, Kind, Seat, Seats, Spec, Zone};

#[derive(Debug)]
pub(super) struct Knowledge {
    zones: usize,
    kinds: usize,
    /// By seat, zone and kind.
    bounds: Vec<u32>,
    /// By seat and zone: the first zone of its pool.
    pools: Vec<Zone>,
    /// Cells whose pieces went out of sight, oldest first.
    pub lapses: Vec<Lapse>,
    pub secret_moves: Option<Arc<SecretMoves>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lapse {
    pub cell: Cell,
    pub seats: Seats,
    /// It was turned back in the latest move, with which it is still shown.
    pub fresh: bool,
}

/// Secret moves whose content others have not yet learnt anything of, and the position before them.
#[derive(Clone, Debug)]
pub struct SecretMoves {
    pub before: Position,
    pub moves: Vec<(Seat, Move)>,
    /// Other things have happened since, so the moves no longer lead to the present position.
    pub is_over: bool,
}

impl Knowledge {
    pub fn new(spec: &Spec) -> Self {
        let (seats, zones, kinds) = (spec.seats.len(), spec.zones.len(), spec.kinds.len());
        let pools = (0..seats * zones).map(|index| Zone::at(index % zones)).collect();
        Self { zones, kinds, bounds: vec![0; seats * zones * kinds], pools, lapses: Vec::new(), secret_moves: None }
    }

    pub fn bounds(&self, seat: Seat, zone: Zone) -> &[u32] {
        &self.bounds[(seat.index() * self.zones + zone.index()) * self.kinds..][..self.kinds]
    }

    pub fn bounds_mut(&mut self, seat: Seat, zone: Zone) -> &mut [u32] {
        &mut self.bounds[(seat.index() * self.zones + zone.index()) * self.kinds..][..self.kinds]
    }

    pub fn pool(&self, seat: Seat, zone: Zone) -> Zone {
        self.pools[seat.index() * self.zones + zone.index()]
    }

    fn pools_mut(&mut self, seat: Seat) -> &mut [Zone] {
        &mut self.pools[seat.index() * self.zones..][..self.zones]
    }

    /// A piece that the seat knew is now among a zone's unknown ones.
    pub fn lose_track(&mut self, seat: Seat, zone: Zone, kind: Kind) {
        self.bounds_mut(seat, zone)[kind.index()] += 1;
    }

    /// One of a zone's unknown pieces turns out to be of this kind.
    pub fn identify(&mut self, seat: Seat, zone: Zone, kind: Kind) {
        let bound = &mut self.bounds_mut(seat, zone)[kind.index()];
        *bound = bound.saturating_sub(1);
    }

    /// Every bound drops: dropping only the true kind's would give it away.
    pub fn pass_unseen(&mut self, seat: Seat, from: Zone, to: Zone) {
        if from != to {
            self.bounds_mut(seat, from).iter_mut().for_each(|bound| *bound = bound.saturating_sub(1));
            self.join(seat, from, to);
        }
    }

    /// All of a heap goes unseen into another, and what was known of it goes along.
    pub fn pour_unseen(&mut self, seat: Seat, from: Zone, to: Zone) {
        for kind in 0..self.kinds {
            let bound = std::mem::take(&mut self.bounds_mut(seat, from)[kind]);
            self.bounds_mut(seat, to)[kind] += bound;
        }
        self.join(seat, from, to);
    }

    /// Heaps change places, with all that was known of each.
    pub fn exchange_unseen(&mut self, seat: Seat, ways: &[(Zone, Zone)]) {
        let bounds: Vec<_> = ways.iter().map(|&(from, _)| self.bounds(seat, from).to_vec()).collect();
        for (&(from, to), bounds) in ways.iter().zip(bounds) {
            self.bounds_mut(seat, to).copy_from_slice(&bounds);
            self.join(seat, from, to);
        }
    }

    pub fn join(&mut self, seat: Seat, a: Zone, b: Zone) {
        let (a, b) = (self.pool(seat, a), self.pool(seat, b));
        if a != b {
            self.pools_mut(seat).iter_mut().filter(|pool| **pool == a.max(b)).for_each(|pool| *pool = a.min(b));
        }
    }

    /// The seat knows all that the zone holds, so it leaves its pool.
    pub fn settle(&mut self, seat: Seat, zone: Zone, content: &[u32]) {
        self.bounds_mut(seat, zone).copy_from_slice(content);
        let pools = self.pools_mut(seat);
        let mut heir = None;
        for (index, pool) in pools.iter_mut().enumerate().skip(zone.index() + 1).filter(|(_, pool)| **pool == zone) {
            *pool = *heir.get_or_insert(Zone::at(index));
        }
        pools[zone.index()] = zone;
    }

    pub fn forget_cell(&mut self, cell: Cell) {
        self.lapses.retain(|lapse| lapse.cell != cell);
    }
}

impl Clone for Knowledge {
    fn clone(&self) -> Self {
        let (bounds, pools) = (self.bounds.clone(), self.pools.clone());
        Self { bounds, pools, lapses: self.lapses.clone(), secret_moves: self.secret_moves.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        (self.zones, self.kinds) = (other.zones, other.kinds);
        self.bounds.clone_from(&other.bounds);
        self.pools.clone_from(&other.pools);
        self.lapses.clone_from(&other.lapses);
        self.secret_moves.clone_from(&other.secret_moves);
    }
}

impl Position {
    #[inline]
    pub fn is_tracked(&self) -> bool {
        self.knowledge.is_some()
    }

    #[inline]
    pub fn untrack(&mut self) {
        if self.is_tracked() {
            self.knowledge = None;
        }
    }

    /// Ends the showing of pieces that the last move turned back.
    #[inline]
    pub fn end_glimpses(&mut self) {
        if let Some(knowledge) = &mut self.knowledge {
            knowledge.lapses.iter_mut().for_each(|lapse| lapse.fresh = false);
        }
    }

    pub fn take_secret_moves(&mut self) -> Option<SecretMoves> {
        self.knowledge.as_mut()?.secret_moves.take().map(Arc::unwrap_or_clone)
    }

    pub fn set_secret_moves(&mut self, secret_moves: SecretMoves) {
        if let Some(knowledge) = &mut self.knowledge {
            knowledge.secret_moves = Some(Arc::new(secret_moves));
        }
    }
}
