//! The loose pieces of each zone, which are only counted.

use super::Position;
use crate::spec::{Kind, Zone};
use crate::state::bits;

impl Position {
    /// How many of each kind lie loose in a zone.
    #[inline]
    pub fn loose(&self, zone: Zone) -> &[u32] {
        &self.counts[self.layout.zones + zone.index() * self.layout.kinds..][..self.layout.kinds]
    }

    #[inline]
    pub fn loose_kinds(&self, zone: Zone) -> &[u64] {
        &self.sets[self.layout.loose_kinds + zone.index() * self.layout.kind_width..][..self.layout.kind_width]
    }

    /// Changes the loose pieces of a kind, and not the zone's size.
    #[inline(always)]
    pub(in crate::state) fn adjust_loose(&mut self, zone: Zone, kind: Kind, change: i32) {
        let layout = &self.layout;
        let count = &mut self.counts[layout.zones + zone.index() * layout.kinds + kind.index()];
        *count = count.saturating_add_signed(change);
        let word = &mut self.sets[layout.loose_kinds + zone.index() * layout.kind_width + kind.index() / 64];
        *word = *word & !(1 << (kind.0 % 64)) | u64::from(*count > 0) << (kind.0 % 64);
    }

    #[inline(always)]
    pub(in crate::state) fn adjust_heap(&mut self, zone: Zone, kind: Kind, change: i32) {
        self.adjust_loose(zone, kind, change);
        self.counts[zone.index()] = self.counts[zone.index()].saturating_add_signed(change);
    }

    #[inline(always)]
    pub(in crate::state) fn add_to_heap(&mut self, zone: Zone, kind: Kind, count: u32) {
        let layout = &self.layout;
        self.counts[layout.zones + zone.index() * layout.kinds + kind.index()] += count;
        self.counts[zone.index()] += count;
        self.sets[layout.loose_kinds + zone.index() * layout.kind_width + kind.index() / 64] |= 1 << (kind.0 % 64);
    }

    /// The heap holds such a piece.
    #[inline(always)]
    pub(in crate::state) fn take_from_heap(&mut self, zone: Zone, kind: Kind) {
        let layout = &self.layout;
        let count = &mut self.counts[layout.zones + zone.index() * layout.kinds + kind.index()];
        *count -= 1;
        let last = u64::from(*count == 0) << (kind.0 % 64);
        self.sets[layout.loose_kinds + zone.index() * layout.kind_width + kind.index() / 64] ^= last;
        self.counts[zone.index()] = self.counts[zone.index()].saturating_sub(1);
    }

    /// Empties one heap into another.
    #[inline]
    pub(in crate::state) fn pour(&mut self, from: Zone, to: Zone) {
        let layout = self.layout;
        let [source, target] = [layout.zones + from.index() * layout.kinds, layout.zones + to.index() * layout.kinds];
        self.counts[to.index()] += std::mem::take(&mut self.counts[from.index()]);
        for index in 0..layout.kind_width {
            let kinds = std::mem::take(&mut self.sets[layout.loose_kinds + from.index() * layout.kind_width + index]);
            self.sets[layout.loose_kinds + to.index() * layout.kind_width + index] |= kinds;
            for kind in bits::ones(kinds).map(|bit| 64 * index + bit) {
                self.counts[target + kind] += std::mem::take(&mut self.counts[source + kind]);
            }
        }
    }

    pub(in crate::state) fn clear_loose(&mut self, zone: Zone) {
        let layout = self.layout;
        self.counts[layout.zones + zone.index() * layout.kinds..][..layout.kinds].fill(0);
        self.sets[layout.loose_kinds + zone.index() * layout.kind_width..][..layout.kind_width].fill(0);
    }
}
