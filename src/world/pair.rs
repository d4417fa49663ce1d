//! Pairs of slots, and putting them in order.

use super::touches::keep_room;
use alloc::vec::Vec;

/// The values of one digit in the radix sort: two digits cover a slot of most worlds.
const DIGITS: usize = 512;

/// Fewer pairs than this do not repay counting through the digits.
const LEAST_FOR_RADIX: usize = 256;

/// Two slots, the lower one first. Pairs sort by their first slot and then their second.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pair(u64);

impl Pair {
    #[inline]
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    #[inline]
    pub fn slots(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct PairSorter {
    spare: Vec<Pair>,
}

impl PairSorter {
    /// A radix sort, which skips the bits that are the same in every pair.
    pub fn sort(&mut self, pairs: &mut Vec<Pair>) {
        if pairs.len() < LEAST_FOR_RADIX {
            return pairs.sort_unstable();
        }
        self.spare.resize(pairs.len(), Pair::default());
        let mut varying = pairs.iter().fold(0, |varying, pair| varying | (pair.0 ^ pairs[0].0));
        while varying != 0 {
            let shift = varying.trailing_zeros();
            varying &= !((DIGITS as u64 - 1) << shift);
            let digit = |pair: &Pair| (pair.0 >> shift) as usize % DIGITS;
            let (mut places, mut total) = ([0; DIGITS], 0);
            pairs.iter().for_each(|pair| places[digit(pair)] += 1);
            for place in &mut places {
                total += core::mem::replace(place, total);
            }
            for pair in pairs.iter() {
                self.spare[places[digit(pair)]] = *pair;
                places[digit(pair)] += 1;
            }
            core::mem::swap(pairs, &mut self.spare);
        }
    }

    pub fn keep_room(&mut self, count: usize) {
        keep_room(&mut self.spare, count);
    }
}
