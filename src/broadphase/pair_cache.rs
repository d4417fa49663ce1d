//! The pairs of the last frame, which are brought up to date around the boxes that have changed.

use super::slots::{VisitSlot, reserve_gently};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Searching around one box costs about as much as sweeping this many.
pub(super) const SEARCH_COST: usize = 12;

#[derive(Debug, Clone, Default)]
pub(super) struct PairCache {
    pairs: Vec<[u32; 2]>,
    /// For each slot. Empty while the cache is invalid: so much has changed that all will be swept.
    has_changed: Vec<bool>,
    changed: Vec<u32>,
}

impl PairCache {
    pub(super) fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    #[inline]
    pub(super) fn is_invalid(&self) -> bool {
        self.has_changed.is_empty()
    }

    pub(super) fn invalidate(&mut self) {
        self.has_changed.clear();
        self.changed.clear();
    }

    pub(super) fn changed_count(&self) -> usize {
        self.changed.len()
    }

    pub(super) fn mark_changed(&mut self, slot: u32) {
        debug_assert!(!self.is_invalid());
        if self.has_changed.len() <= slot as usize {
            self.has_changed.resize(slot as usize + 1, false);
        }
        if !core::mem::replace(&mut self.has_changed[slot as usize], true) {
            self.changed.push(slot);
        }
        if self.changed.len() > self.has_changed.len() / SEARCH_COST {
            self.invalidate();
        }
    }

    /// Starts afresh for `slots` slots. `find` fills the empty list, and tells whether that has every pair.
    #[inline]
    pub(super) fn refill(&mut self, slots: usize, find: impl FnOnce(&mut Vec<[u32; 2]>) -> bool) {
        self.invalidate();
        self.pairs.clear();
        if find(&mut self.pairs) {
            self.has_changed.resize(slots, false);
        }
    }

    /// `search_around` visits the boxes that overlap a slot's.
    #[inline(never)]
    pub(super) fn replace_changed_pairs(&mut self, search_around: &dyn Fn(u32, &mut VisitSlot)) {
        if self.changed.is_empty() {
            return;
        }
        let (pairs, has_changed) = (&mut self.pairs, &mut self.has_changed[..]);
        let is_stale = |&[a, b]: &[u32; 2]| has_changed[a as usize] | has_changed[b as usize];
        let mut next = 0;
        while let Some(skipped) = pairs[next..].iter().position(is_stale) {
            next += skipped;
            pairs.swap_remove(next);
        }
        // A mark is cleared after its search, so only the later of two changed boxes adds their
        // pair.
        for &slot in &self.changed {
            let start = pairs.len();
            search_around(slot, &mut |other| {
                if !has_changed[other as usize] {
                    reserve_gently(pairs, 1);
                    pairs.push([slot.min(other), slot.max(other)]);
                }
                ControlFlow::Continue(())
            });
            // The order of a search depends on earlier queries, and that of the pairs must not.
            pairs[start..].sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
            has_changed[slot as usize] = false;
        }
        self.changed.clear();
    }
}

#[inline(never)]
pub(super) fn append(pairs: &mut Vec<[u32; 2]>, firsts: &[u32], seconds: &[u32]) {
    reserve_gently(pairs, firsts.len());
    pairs.extend(firsts.iter().zip(seconds).map(|(&a, &b)| [a, b]));
}
