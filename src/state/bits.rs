//! Sets as rows of bits, and the scratch memory that gives sets and lists `Copy` handles.

use std::ops::Range;

use crate::spec::{Geometry, Shifts};

#[inline]
pub fn contains(words: &[u64], index: usize) -> bool {
    words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
}

#[inline]
pub fn insert(words: &mut [u64], index: usize) {
    words[index / 64] |= 1 << (index % 64);
}

#[inline]
pub fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

#[inline]
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> + Clone {
    words.iter().enumerate().flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit))
}

/// The member with `n` members before it; `n` must be less than their number.
#[inline]
pub fn nth(words: &[u64], mut n: usize) -> usize {
    let mut index = 0;
    while index + 1 < words.len() && n >= words[index].count_ones() as usize {
        n -= words[index].count_ones() as usize;
        index += 1;
    }
    index * 64 + select(words[index], n as u64)
}

/// The place of a word's nth set bit, without a branch: a byte at a time by sums held side by side.
#[inline(always)]
fn select(word: u64, n: u64) -> usize {
    const EACH: u64 = 0x0101_0101_0101_0101;
    // How many of the running totals in the eight bytes are at most `n`.
    let passed =
        |totals: u64, n: u64| ((((n * EACH) | (EACH << 7)).wrapping_sub(totals) >> 7) & EACH).wrapping_mul(EACH) >> 56;
    let pairs = word - ((word >> 1) & (0x55 * EACH));
    let nibbles = (pairs & (0x33 * EACH)) + ((pairs >> 2) & (0x33 * EACH));
    let totals = ((nibbles + (nibbles >> 4)) & (0x0f * EACH)).wrapping_mul(EACH);
    let shift = passed(totals, n) % 8 * 8;
    let spread = (((word >> shift) & 0xff) * EACH) & 0x8040_2010_0804_0201;
    let flags = ((spread + 0x7f * EACH) >> 7) & EACH;
    (shift + passed(flags.wrapping_mul(EACH), n.wrapping_sub((totals << 8 >> shift) & 0xff) & 7)) as usize
}

/// The bits of `span` that fall in the word at `index`.
#[inline]
pub fn span_word(span: &Range<usize>, index: usize) -> u64 {
    let below = |end: usize| 1u64.checked_shl(end.saturating_sub(index * 64) as u32).map_or(u64::MAX, |bit| bit - 1);
    below(span.end) & !below(span.start)
}

/// Memory for the sets and lists of one move.
///
/// A set one word wide is its own handle; a wider one is an offset into this memory. A list is an
/// offset and a length. Nothing here changes once written.
#[derive(Clone, Debug, Default)]
pub struct Scratch(Vec<u64>);

impl Scratch {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    #[inline]
    pub fn words<'a>(&'a self, set: &'a u64, width: usize) -> &'a [u64] {
        if width == 1 { std::slice::from_ref(set) } else { &self.0[*set as usize..][..width] }
    }

    #[inline]
    pub fn word(&self, set: u64, width: usize, index: usize) -> u64 {
        if width == 1 { set } else { self.0[set as usize + index] }
    }

    /// A set from each of its words.
    #[inline(always)]
    pub fn build(&mut self, width: usize, mut word: impl FnMut(usize) -> u64) -> u64 {
        if width == 1 { word(0) } else { self.build_wide(width, word) }
    }

    #[inline(never)]
    fn build_wide(&mut self, width: usize, word: impl FnMut(usize) -> u64) -> u64 {
        let set = self.0.len() as u64;
        self.0.extend((0..width).map(word));
        set
    }

    #[inline]
    pub fn gather(&mut self, width: usize, members: impl IntoIterator<Item = usize>) -> u64 {
        if width == 1 {
            return members.into_iter().fold(0, |set, member| set | 1 << (member % 64));
        }
        let set = self.build(width, |_| 0);
        members.into_iter().for_each(|member| insert(&mut self.0[set as usize..], member));
        set
    }

    /// A set made word by word from another.
    #[inline]
    pub fn map(&mut self, set: u64, width: usize, mut word: impl FnMut(usize, u64) -> u64) -> u64 {
        if width == 1 { word(0, set) } else { self.map_wide(set, width, word) }
    }

    #[inline(never)]
    fn map_wide(&mut self, set: u64, width: usize, mut word: impl FnMut(usize, u64) -> u64) -> u64 {
        let made = self.0.len();
        self.0.extend_from_within(set as usize..set as usize + width);
        self.0[made..].iter_mut().enumerate().for_each(|(index, old)| *old = word(index, *old));
        made as u64
    }

    #[inline(always)]
    pub fn zip(&mut self, a: u64, b: u64, width: usize, join: impl Fn(u64, u64) -> u64) -> u64 {
        if width == 1 { join(a, b) } else { self.zip_wide(a, b, width, join) }
    }

    #[inline(never)]
    fn zip_wide(&mut self, a: u64, b: u64, width: usize, join: impl Fn(u64, u64) -> u64) -> u64 {
        let made = self.0.len();
        self.0.extend_from_within(a as usize..a as usize + width);
        let (old, new) = self.0.split_at_mut(made);
        new.iter_mut().zip(&old[b as usize..]).for_each(|(a, &b)| *a = join(*a, b));
        made as u64
    }

    #[inline]
    pub fn filter(&mut self, set: u64, width: usize, mut keep: impl FnMut(usize) -> bool) -> u64 {
        self.map(set, width, |index, word| {
            ones(word).filter(|bit| keep(index * 64 + bit)).fold(0, |w, bit| w | 1 << bit)
        })
    }

    #[inline]
    pub fn is_empty(&self, set: u64, width: usize) -> bool {
        if width == 1 { set == 0 } else { self.words(&set, width).iter().all(|&word| word == 0) }
    }

    #[inline]
    pub fn count(&self, set: u64, width: usize) -> usize {
        if width == 1 { set.count_ones() as usize } else { count(self.words(&set, width)) }
    }

    /// Where a set of cells leads.
    #[inline]
    pub fn shift(&mut self, set: u64, width: usize, shifts: &Shifts) -> u64 {
        if width == 1 {
            return shifts.narrow(set);
        }
        self.shift_wide(set, width, shifts)
    }

    #[inline(never)]
    fn shift_wide(&mut self, set: u64, width: usize, shifts: &Shifts) -> u64 {
        let made = self.build(width, |_| 0);
        let (old, new) = self.0.split_at_mut(made as usize);
        for (mask, distance) in &shifts.wide {
            let (words, bits) = (distance.div_euclid(64), distance.rem_euclid(64));
            for (index, (&word, &mask)) in old[set as usize..].iter().zip(mask).enumerate() {
                let moved = u128::from(word & mask) << bits;
                for (half, part) in [(0, moved as u64), (1, (moved >> 64) as u64)] {
                    if let Some(target) = new.get_mut(index.wrapping_add_signed(words + half)) {
                        *target |= part;
                    }
                }
            }
        }
        made
    }

    /// The cells of `within` that a chain of neighbours joins to `start`, and how many they are.
    #[inline]
    pub fn flood(&mut self, start: usize, within: u64, geometry: &Geometry, pending: &mut Vec<u16>) -> (u64, usize) {
        let width = geometry.width;
        let inside = contains(self.words(&within, width), start);
        let mut size = 0;
        if width == 1 {
            let mut group = u64::from(inside) << start;
            let mut frontier = group;
            while frontier != 0 {
                let near = geometry.adjacent[frontier.trailing_zeros() as usize].0.first().map_or(0, |word| word.1);
                let found = near & within & !group;
                frontier = (frontier & (frontier - 1)) | found;
                group |= found;
                size += 1;
            }
            return (group, size);
        }
        let group = self.gather(width, inside.then_some(start));
        let (old, new) = self.0.split_at_mut(group as usize);
        let within = &old[within as usize..][..width];
        pending.extend(inside.then_some(start as u16));
        while let Some(cell) = pending.pop() {
            size += 1;
            for &(word, near) in &geometry.adjacent[usize::from(cell)].0 {
                let found = near & within[usize::from(word)] & !new[usize::from(word)];
                new[usize::from(word)] |= found;
                ones(found).for_each(|bit| pending.push(word * 64 + bit as u16));
            }
        }
        (group, size)
    }

    #[inline]
    pub fn list(&mut self, items: impl IntoIterator<Item = i64>) -> u64 {
        let start = self.0.len();
        self.0.extend(items.into_iter().map(|item| item as u64));
        (start as u64) << 32 | (self.0.len() - start) as u64
    }

    #[inline]
    pub const fn list_len(list: u64) -> usize {
        list as u32 as usize
    }

    #[inline]
    pub fn item(&self, list: u64, index: usize) -> i64 {
        self.0[(list >> 32) as usize + index] as i64
    }

    #[inline]
    pub fn items(&self, list: u64) -> impl DoubleEndedIterator<Item = i64> + Clone {
        self.0[(list >> 32) as usize..][..Self::list_len(list)].iter().map(|&item| item as i64)
    }

    /// A list with one more item. The newest list grows where it lies.
    #[inline]
    pub fn append(&mut self, list: u64, item: i64) -> u64 {
        let (mut start, len) = ((list >> 32) as usize, Self::list_len(list));
        if start + len != self.0.len() {
            self.0.extend_from_within(start..start + len);
            start = self.0.len() - len;
        }
        self.0.push(item as u64);
        (start as u64) << 32 | (len + 1) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::Rng;

    #[test]
    fn nth_finds_each_member_in_order() {
        let mut rng = Rng::new(1, 1);
        let random = (0..300).map(|_| [rng.next_u64() & rng.next_u64(), rng.next_u64() | rng.next_u64()]);
        for words in random.chain([[u64::MAX, u64::MAX], [0, 1 << 63], [1, 0]]) {
            assert!(members(&words).enumerate().all(|(n, member)| nth(&words, n) == member), "{words:x?}");
        }
    }
}
