//! Pairs of slots, and putting them in order.

use super::capacity::fit;
use alloc::vec::Vec;

/// The values of one digit in the radix sort: two digits cover a slot of most worlds.
const DIGITS: usize = 512;

/// Fewer pairs than this do not repay counting through the digits.
const MIN_FOR_RADIX: usize = 256;

/// This many passes of a bubble sort, which need no branch, put nearly every run in order.
const BUBBLE_PASSES: usize = 4;

/// Two slots, the lower one first. Pairs sort by their first slot and then their second.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair(u64);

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
pub(crate) struct PairSorter {
    spare: Vec<Pair>,
}

impl PairSorter {
    /// A radix sort by first slot, which skips the bits that never vary, and then a sort of each run.
    pub fn sort(&mut self, pairs: &mut Vec<Pair>) {
        if pairs.len() < MIN_FOR_RADIX {
            return pairs.sort_unstable();
        }
        self.spare.resize(pairs.len(), Pair::default());
        let mut varying = pairs.iter().fold(0, |varying, pair| varying | (pair.0 ^ pairs[0].0));
        varying &= u64::MAX << 32;
        while varying != 0 {
            let shift = varying.trailing_zeros();
            varying &= !((DIGITS as u64 - 1) << shift);
            let digit = |pair: &Pair| (pair.0 >> shift) as usize % DIGITS;
            let (mut places, mut total) = ([0; DIGITS], 0);
            let (from, to) = (&pairs[..], &mut self.spare[..]);
            from.iter().for_each(|pair| places[digit(pair)] += 1);
            for place in &mut places {
                total += core::mem::replace(place, total);
            }
            for &pair in from {
                let place = &mut places[digit(&pair)];
                to[*place] = pair;
                *place += 1;
            }
            core::mem::swap(pairs, &mut self.spare);
        }
        sort_runs(pairs);
    }

    pub fn fit(&mut self, capacity: usize) {
        self.spare.truncate(capacity);
        fit(&mut self.spare, capacity);
    }
}

/// Finishes a list that is sorted by first slot. Few pairs share one.
fn sort_runs(pairs: &mut [Pair]) {
    for _ in 0..BUBBLE_PASSES {
        let mut highest = pairs[0].0;
        for index in 1..pairs.len() {
            let next = pairs[index].0;
            (pairs[index - 1].0, highest) = (highest.min(next), highest.max(next));
        }
        pairs[pairs.len() - 1].0 = highest;
    }
    let mut rest = pairs;
    while let Some(fault) = rest.windows(2).position(|two| two[0] > two[1]) {
        let first = rest[fault].slots()[0];
        let start = rest[..fault].iter().rposition(|pair| pair.slots()[0] != first);
        let start = start.map_or(0, |before| before + 1);
        let len = rest[start..].iter().take_while(|pair| pair.slots()[0] == first).count();
        let (run, after) = rest[start..].split_at_mut(len);
        run.sort_unstable();
        rest = after;
    }
}
