//! The memory that gives sets and lists `Copy` handles.

use super::bits::{contains, count, insert, members, ones};
use crate::spec::{Geometry, Shifts};

/// Memory for the sets and lists of one move.
///
/// A set one word wide is its own handle; a wider one is an offset into this memory. A list is an
/// offset and a length. What a script can hold never changes once written.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// Those from `top` on are free. `Vec`'s own length would take a call to lower or to make room above.
    words: Vec<u64>,
    top: usize,
}

impl Scratch {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.top
    }

    /// Frees all that was made since it had this length.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.top = len;
    }

    /// Takes so many free words, and gives all that come before them too.
    #[inline(always)]
    fn take(&mut self, count: usize) -> (&[u64], &mut [u64]) {
        let start = self.top;
        self.top += count;
        if self.top > self.words.len() {
            self.grow();
        }
        let (old, new) = self.words.split_at_mut(start);
        (old, &mut new[..count])
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.words.resize(self.top + self.top / 2 + 64, 0);
    }

    #[inline(always)]
    fn push(&mut self, word: u64) {
        if self.top >= self.words.len() {
            self.grow();
        }
        self.words[self.top] = word;
        self.top += 1;
    }

    #[inline(always)]
    pub fn words<'a>(&'a self, set: &'a u64, width: usize) -> &'a [u64] {
        if width == 1 { std::slice::from_ref(set) } else { &self.words[*set as usize..][..width] }
    }

    #[inline(always)]
    pub fn word(&self, set: u64, width: usize, index: usize) -> u64 {
        if width == 1 { set } else { self.words[set as usize + index] }
    }

    /// A set from each of its words.
    #[inline(always)]
    pub fn build(&mut self, width: usize, mut word: impl FnMut(usize) -> u64) -> u64 {
        if width == 1 { word(0) } else { self.build_wide(width, move |_, index| word(index)) }
    }

    /// Each word may be made of earlier ones.
    #[inline(never)]
    fn build_wide(&mut self, width: usize, mut word: impl FnMut(&[u64], usize) -> u64) -> u64 {
        if width == 2 {
            return self.add_pair([word(&self.words, 0), word(&self.words, 1)]);
        }
        self.build_any(width, &mut word)
    }

    #[inline(never)]
    fn build_any(&mut self, width: usize, word: &mut impl FnMut(&[u64], usize) -> u64) -> u64 {
        let (old, new) = self.take(width);
        for (index, slot) in new.iter_mut().enumerate() {
            *slot = word(old, index);
        }
        old.len() as u64
    }

    #[inline(always)]
    fn pair(&self, set: u64) -> [u64; 2] {
        let high = self.words[set as usize + 1];
        [self.words[set as usize], high]
    }

    #[inline(always)]
    fn add_pair(&mut self, [low, high]: [u64; 2]) -> u64 {
        let start = self.top;
        if start + 1 >= self.words.len() {
            self.grow();
        }
        (self.words[start + 1], self.words[start], self.top) = (high, low, start + 2);
        start as u64
    }

    #[inline(always)]
    pub fn gather(&mut self, width: usize, members: impl IntoIterator<Item = usize>) -> u64 {
        let mut set = self.build(width, |_| 0);
        for member in members {
            if width == 1 { set |= 1 << (member % 64) } else { insert(&mut self.words[set as usize..], member) }
        }
        set
    }

    /// What the members of one set stand for, as a set of another width.
    #[inline(always)]
    pub fn image(&mut self, set: u64, [from, to]: [usize; 2], mut of: impl FnMut(usize) -> Option<usize>) -> u64 {
        if from | to != 1 {
            return self.image_wide(set, [from, to], &mut of);
        }
        let mut image = 0;
        for member in ones(set) {
            image |= of(member).map_or(0, |other| 1 << (other % 64));
        }
        image
    }

    #[inline(never)]
    fn image_wide(&mut self, set: u64, [from, to]: [usize; 2], of: &mut dyn FnMut(usize) -> Option<usize>) -> u64 {
        let others: smallvec::SmallVec<[usize; 32]> = members(self.words(&set, from)).filter_map(of).collect();
        self.gather(to, others)
    }

    /// A set made word by word from another.
    #[inline(always)]
    pub fn map(&mut self, set: u64, width: usize, mut word: impl FnMut(usize, u64) -> u64) -> u64 {
        if width == 1 { word(0, set) } else { self.build_wide(width, move |old, at| word(at, old[set as usize + at])) }
    }

    #[inline(always)]
    pub fn zip(&mut self, a: u64, b: u64, width: usize, join: impl Fn(u64, u64) -> u64) -> u64 {
        if width == 1 {
            join(a, b)
        } else {
            self.build_wide(width, move |old, at| join(old[a as usize + at], old[b as usize + at]))
        }
    }

    #[inline]
    pub fn filter(&mut self, set: u64, width: usize, mut keep: impl FnMut(usize) -> bool) -> u64 {
        self.map(set, width, |index, word| {
            ones(word).filter(|bit| keep(index * 64 + bit)).fold(0, |w, bit| w | 1 << bit)
        })
    }

    /// Takes a member out of a set that nothing else holds.
    pub(super) fn remove(&mut self, set: u64, width: usize, member: usize) -> u64 {
        if width == 1 {
            return set & !(1 << (member % 64));
        }
        self.words[set as usize + member / 64] &= !(1 << (member % 64));
        set
    }

    #[inline(always)]
    pub fn is_empty(&self, set: u64, width: usize) -> bool {
        if width == 1 { set == 0 } else { members(self.words(&set, width)).next().is_none() }
    }

    #[inline(always)]
    pub fn count(&self, set: u64, width: usize) -> usize {
        if width == 1 { set.count_ones() as usize } else { count(self.words(&set, width)) }
    }

    /// Where a set of cells leads.
    #[inline(always)]
    pub fn shift(&mut self, set: u64, width: usize, shifts: &Shifts) -> u64 {
        if width == 1 { shifts.narrow(set) } else { self.shift_wide(set, width, shifts) }
    }

    #[inline(never)]
    fn shift_wide(&mut self, set: u64, width: usize, shifts: &Shifts) -> u64 {
        if width == 2 {
            return self.add_pair(shifts.of_pair(self.pair(set)));
        }
        let (old, new) = self.take(width);
        new.fill(0);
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
        old.len() as u64
    }

    /// The cells of `within` that a chain of neighbours joins to `start`, and how many they are.
    pub fn flood(&mut self, start: usize, within: u64, geometry: &Geometry, pending: &mut Vec<u16>) -> (u64, usize) {
        let width = geometry.width;
        let (inside, mut size) = (contains(self.words(&within, width), start), 0);
        if width <= 2 {
            let (within, first) =
                (if width == 1 { [within, 0] } else { self.pair(within) }, u64::from(inside) << (start % 64));
            let [mut low, mut high] = if start < 64 { [first, 0] } else { [0, first] };
            let mut rest = [within[0] & !low, within[1] & !high];
            while low | high != 0 {
                let cell;
                (cell, low, high) = std::hint::select_unpredictable(
                    low != 0,
                    (low.trailing_zeros(), low & low.wrapping_sub(1), high),
                    (64 + high.trailing_zeros(), 0, high & high.wrapping_sub(1)),
                );
                let near = geometry.near[cell as usize];
                (low, high) = (low | near[0] & rest[0], high | near[1] & rest[1]);
                (rest, size) = ([rest[0] & !near[0], rest[1] & !near[1]], size + 1);
            }
            let group = [within[0] ^ rest[0], within[1] ^ rest[1]];
            return (if width == 1 { group[0] } else { self.add_pair(group) }, size);
        }
        let group = self.gather(width, inside.then_some(start));
        let (old, new) = self.words.split_at_mut(group as usize);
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

    /// The cells of `within` that are joined to `start`, or enough of them to hold `wanted`; and the steps that this took.
    /// None unless sets of cells are two words wide.
    #[inline]
    pub fn spread(&mut self, [start, within, wanted]: [u64; 3], geometry: &Geometry) -> Option<(u64, usize)> {
        let (mut reached, mut steps) = ((geometry.width == 2).then(|| self.pair(start))?, 0);
        let (within, wanted) = (self.pair(within), self.pair(wanted));
        while wanted[0] & !reached[0] | wanted[1] & !reached[1] != 0 {
            let next = geometry.touching.of_pair(reached);
            let new = [next[0] & within[0] & !reached[0], next[1] & within[1] & !reached[1]];
            if new[0] | new[1] == 0 {
                break;
            }
            (reached, steps) = ([reached[0] | new[0], reached[1] | new[1]], steps + 2);
        }
        Some((self.add_pair(reached), steps))
    }

    /// All from `start` on, as a list.
    #[inline(always)]
    fn since(&self, start: usize) -> u64 {
        (start as u64) << 32 | (self.top - start) as u64
    }

    #[inline(always)]
    pub fn list(&mut self, items: impl IntoIterator<Item = i64>) -> u64 {
        let start = self.top;
        for item in items {
            self.push(item as u64);
        }
        self.since(start)
    }

    /// A set's members as a list, in the order of their ranks. A member's own number is the lowest byte of its rank.
    #[inline(always)]
    pub fn ranked(&mut self, set: u64, width: usize, rank: impl Fn(usize) -> u64) -> u64 {
        let start = self.top;
        for index in 0..width {
            for bit in ones(self.word(set, width, index)) {
                // They are few, and nearly in order.
                let (rank, mut at) = (rank(64 * index + bit), self.top);
                self.push(rank);
                while at > start && self.words[at - 1] > rank {
                    self.words.swap(at - 1, at);
                    at -= 1;
                }
            }
        }
        for rank in &mut self.words[start..self.top] {
            *rank %= 256;
        }
        self.since(start)
    }

    #[inline(always)]
    pub const fn list_len(list: u64) -> usize {
        list as u32 as usize
    }

    #[inline(always)]
    pub fn item(&self, list: u64, index: usize) -> i64 {
        self.words[(list >> 32) as usize + index] as i64
    }

    #[inline(always)]
    pub fn items(&self, list: u64) -> impl DoubleEndedIterator<Item = i64> + Clone {
        self.words[(list >> 32) as usize..][..Self::list_len(list)].iter().map(|&item| item as i64)
    }

    /// Gives where the copy starts.
    #[inline]
    fn copy(&mut self, list: u64) -> usize {
        let (old, new) = self.take(Self::list_len(list));
        new.copy_from_slice(&old[(list >> 32) as usize..][..new.len()]);
        old.len()
    }

    /// The items of a list that are, or are not, matched by one of `others`, each of which matches once.
    pub fn parted(&mut self, list: u64, others: u64, matched: bool) -> u64 {
        // Those still to be matched lie in a copy before the new list.
        let (first, mut left) = (self.copy(others), Self::list_len(others));
        let start = self.top;
        for index in 0..Self::list_len(list) {
            let item = self.item(list, index) as u64;
            let found = self.words[first..first + left].iter().position(|&it| it == item);
            if let Some(at) = found {
                left -= 1;
                self.words.swap(first + at, first + left);
            }
            if found.is_some() == matched {
                self.push(item);
            }
        }
        self.since(start)
    }

    /// A list with one more item. The newest list grows where it lies.
    #[inline]
    pub fn append(&mut self, list: u64, item: i64) -> u64 {
        let start = (list >> 32) as usize;
        let start = if start + Self::list_len(list) == self.top { start } else { self.copy(list) };
        self.push(item as u64);
        self.since(start)
    }
}
