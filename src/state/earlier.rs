//! How often each remembered part of the position has been as it is. A part is known by a hash of what everyone
//! sees of it. All but the latest lie in a tree that copies of a position share, so a long game costs no more than a short one.

use rustc_hash::FxBuildHasher;

use super::random::scramble;
use super::{Position, bits, position};
use crate::spec::{Kind, PartSpec, Seat, Spec, Zone};

/// So many of the latest are kept in a plain list, which is all that most playouts need.
const LATEST: usize = 160;
/// In a game of so few kinds, a board is hashed a set at a time.
const FEW_KINDS: usize = 16;

#[derive(Default)]
pub(super) struct Earlier {
    latest: Vec<u64>,
    /// A bit for each of those, by its lowest byte. Most hashes that are asked about are new.
    sieve: [u64; 4],
    older: Option<rpds::HashTrieMap<u64, u32, archery::ArcK, FxBuildHasher>>,
}

impl Earlier {
    fn add(&mut self, hash: u64) {
        if self.latest.len() == LATEST {
            // A narrow tree has less to copy on the way to a leaf.
            let empty = || rpds::HashTrieMap::new_with_hasher_and_degree_and_ptr_kind(FxBuildHasher, 16);
            let older = self.older.get_or_insert_with(empty);
            self.latest
                .drain(..)
                .for_each(|hash| older.insert_mut(hash, older.get(&hash).map_or(1, |times| times + 1)));
            self.sieve = [0; 4];
        }
        self.latest.push(hash);
        bits::insert(&mut self.sieve, hash as usize % 256);
    }

    #[inline]
    fn times(&self, hash: u64) -> usize {
        let latest = if bits::contains(&self.sieve, hash as usize % 256) { &self.latest[..] } else { &[] };
        let older = self.older.as_ref().and_then(|older| older.get(&hash)).map_or(0, |&times| times as usize);
        older + latest.iter().filter(|&&it| it == hash).count()
    }
}

impl std::fmt::Debug for Earlier {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_list().entries(self.older.iter().flatten()).entries(&self.latest).finish()
    }
}

impl Clone for Earlier {
    fn clone(&self) -> Self {
        Self { latest: self.latest.clone(), sieve: self.sieve, older: self.older.clone() }
    }

    fn clone_from(&mut self, other: &Self) {
        position::copy(&mut self.latest, &other.latest);
        (self.sieve, self.older) = (other.sieve, other.older.clone());
    }
}

impl Position {
    /// Adds this position to the earlier ones, as a move is about to be made.
    #[inline]
    pub fn remember(&mut self, spec: &Spec) {
        if self.earlier.is_some() {
            self.remember_parts(spec);
        }
    }

    #[inline(never)]
    fn remember_parts(&mut self, spec: &Spec) {
        for part in &spec.history {
            let hash = self.hash_of(spec, part);
            self.earlier.iter_mut().for_each(|earlier| earlier.add(hash));
        }
    }

    #[inline]
    pub fn times_before(&self, hash: u64) -> usize {
        self.earlier.as_ref().map_or(0, |earlier| earlier.times(hash))
    }

    /// Whether the sets of cells say all that there is to see of a zone.
    fn is_told_by_sets(&self, spec: &Spec, zone: Zone) -> bool {
        let has_plain_pieces = spec.kinds.len() <= FEW_KINDS && spec.states.is_empty() && spec.identity.is_none();
        has_plain_pieces && spec.zone(zone).has_cells() && self.lies_open(spec, zone)
    }

    pub fn hash_of(&self, spec: &Spec, part: &PartSpec) -> u64 {
        let mut hash = scramble(part.name.0.into());
        // Each fact has a place of its own, so their hashes can be added in any order.
        let mut add = |sort: u64, place: usize, value: u64| {
            hash = hash.wrapping_add(scramble(scramble(value) ^ (sort << 56 | place as u64)));
        };
        if part.has_turn {
            add(0, 0, self.to_move().map_or(u64::MAX, |seat| seat.0.into()));
        }
        for var in part.vars.iter().map(|&var| &spec.vars[var]) {
            (var.slots(None).start..var.end()).for_each(|slot| add(1, slot, self.vars[slot] as u64));
        }
        for &zone in &part.zones {
            for kind in bits::members(self.loose_kinds(zone)) {
                add(2, zone.index() << 32 | kind, self.loose(zone)[kind].into());
            }
            if self.is_told_by_sets(spec, zone) {
                for (at, &mask) in spec.zone(zone).mask.iter().enumerate().filter(|(_, mask)| **mask != 0) {
                    for seat in 0..spec.seats.len() {
                        add(4, seat << 16 | at, self.of_seat(Seat::at(seat), at) & mask);
                    }
                    for kind in 0..spec.kinds.len() {
                        add(5, kind << 16 | at, self.of_kind(Kind::at(kind), at) & mask);
                    }
                }
                continue;
            }
            for cell in spec.zone(zone).cells().filter(|&cell| self.top(cell).is_some()) {
                for (level, piece) in self.pieces(spec, cell).enumerate() {
                    let kind = piece.kind().filter(|_| piece.seen == spec.everyone()).map_or(u16::MAX, |kind| kind.0);
                    let face = u64::from(kind) << 8 | piece.owner().map_or(255, |seat| u64::from(seat.0));
                    let state = (0..spec.states.len()).map(|field| self.state(spec, piece, field) as u64);
                    let attached = self.id_of(piece).into_iter().flat_map(|id| self.attached(id));
                    let facts = state.chain(attached.map(|(kind, _)| kind.0.into()));
                    add(3, level << 16 | cell.index(), facts.fold(face, |all, fact| scramble(all) ^ fact));
                }
            }
        }
        hash
    }
}
