//! Random numbers that are the same on every platform and in every release.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;

use crate::diagnostic::Diagnostic;

#[derive(Clone, Debug)]
pub struct Rng(Pcg32);

/// SplitMix64's finaliser: neighbouring seeds must not give related streams.
#[inline]
pub(super) const fn scramble(mut x: u64) -> u64 {
    x = x.wrapping_add(0x9e37_79b9_7f4a_7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

impl Rng {
    /// One of a seed's independent streams.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Self {
        let state = scramble(scramble(seed) ^ stream);
        Self(Pcg32::new(state, scramble(state)))
    }

    /// 64 bits from the system: a player who sees their own hand could search fewer for the whole deal.
    pub fn fresh_seed() -> Result<u64, Diagnostic> {
        getrandom::u64().map_err(|error| {
            Diagnostic::error(format!("the system gives no random numbers: {error}")).help("give a `--seed`")
        })
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..bound`, by Lemire's method; 0 if `bound` is 0.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(bound);
            if product as u32 >= bound || product as u32 >= bound.wrapping_neg() % bound {
                return (product >> 32) as usize;
            }
        }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
