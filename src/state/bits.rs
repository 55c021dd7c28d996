//! Sets as rows of bits.

use std::ops::Range;

#[inline]
pub fn contains(words: &[u64], index: usize) -> bool {
    words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1)
}

#[inline]
pub fn insert(words: &mut [u64], index: usize) {
    words[index / 64] |= 1 << (index % 64);
}

#[inline(always)]
pub fn count(words: &[u64]) -> usize {
    match words {
        [only] => only.count_ones() as usize,
        [low, high] => (low.count_ones() + high.count_ones()) as usize,
        _ => count_many(words),
    }
}

/// Inlined, its vector constants would be loaded on the callers' paths for one word too.
#[inline(never)]
fn count_many(words: &[u64]) -> usize {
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

#[inline(always)]
pub fn members(words: &[u64]) -> Members<'_> {
    let (&word, rest) = words.split_first().unwrap_or((&0, &[]));
    Members { word, first: 0, rest }
}

/// The members of a set, from the lowest. It costs a third of what `flat_map` over [`ones`] does.
#[derive(Clone)]
pub struct Members<'a> {
    word: u64,
    first: usize,
    rest: &'a [u64],
}

impl Iterator for Members<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            let (&word, rest) = self.rest.split_first()?;
            *self = Self { word, first: self.first + 64, rest };
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(self.first + bit)
    }
}

/// The member with `n` members before it; `n` must be less than their number.
#[inline(always)]
pub fn nth(words: &[u64], n: usize) -> usize {
    let (first, word, n) = match *words {
        [only] => (0, only, n),
        [low, high] => {
            let below = low.count_ones() as usize;
            std::hint::select_unpredictable(n < below, (0, low, n), (64, high, n.wrapping_sub(below)))
        }
        _ => return nth_of_many(words, n),
    };
    first + select(word, n as u64)
}

#[inline(never)]
fn nth_of_many(words: &[u64], mut n: usize) -> usize {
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
    let pairs = word - ((word >> 1) & (0x55 * EACH));
    let nibbles = (pairs & (0x33 * EACH)) + ((pairs >> 2) & (0x33 * EACH));
    let totals = ((nibbles + (nibbles >> 4)) & (0x0f * EACH)).wrapping_mul(EACH);
    // The first byte whose running total is above `n`.
    let shift = (!((n * EACH) | (EACH << 7)).wrapping_sub(totals) & (EACH << 7)).trailing_zeros() & 56;
    let within = n.wrapping_sub(totals << 8 >> shift) % 8;
    shift as usize + usize::from(IN_A_BYTE[usize::from((word >> shift) as u8)][within as usize])
}

/// The places of each byte's set bits.
static IN_A_BYTE: [[u8; 8]; 256] = {
    let (mut places, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        places[byte][(byte & ((1usize << bit) - 1)).count_ones() as usize] = bit as u8;
        // A bit that is not set is written over by the next one that is.
        at += 1;
    }
    places
};

/// The bits of `span` that fall in the word at `index`.
#[inline]
pub fn span_word(span: &Range<usize>, index: usize) -> u64 {
    let below = |end: usize| 1u64.checked_shl(end.saturating_sub(index * 64) as u32).map_or(u64::MAX, |bit| bit - 1);
    below(span.end) & !below(span.start)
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
