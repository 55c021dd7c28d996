//! How often each remembered part of the position has been as it is. A part is known by a hash of what everyone
//! sees of it. The counts lie in a tree that copies of a position share, so a long game costs no more than a short one.

use rustc_hash::FxBuildHasher;

use super::random::scramble;
use super::{Position, bits};
use crate::spec::{PartSpec, Spec};

#[derive(Clone)]
pub(super) struct Earlier(rpds::HashTrieMap<u64, u32, archery::ArcK, FxBuildHasher>);

impl Default for Earlier {
    fn default() -> Self {
        // A narrow tree has less to copy on the way to a leaf.
        Self(rpds::HashTrieMap::new_with_hasher_and_degree_and_ptr_kind(FxBuildHasher, 16))
    }
}

impl std::fmt::Debug for Earlier {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_map().entries(&self.0).finish()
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
            let times = self.times_before(hash) as u32;
            self.earlier.iter_mut().for_each(|earlier| earlier.0.insert_mut(hash, times + 1));
        }
    }

    #[inline]
    pub fn times_before(&self, hash: u64) -> usize {
        self.earlier.as_ref().and_then(|earlier| earlier.0.get(&hash)).map_or(0, |&times| times as usize)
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
