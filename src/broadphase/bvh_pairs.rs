//! The pairs of a `Bvh`. While few boxes change between two calls, they are kept.

use super::pair_cache::{PairCache, SEARCH_COST};
use super::slots::reserve_gently;
use crate::math::Vector;
use crate::tree::TreeView;
use core::cell::Cell;

/// With more pairs than this for each box none is kept, so that memory stays in proportion to the boxes.
const MAX_PAIRS_PER_BOX: usize = 16;
/// How many pairs are handed over at a time when none is kept.
const BATCH: usize = 256;

#[derive(Debug, Clone, Default)]
pub(crate) struct TreePairs {
    cache: PairCache,
    /// How many more changes before the next call would still count as few.
    allowance: usize,
}

impl TreePairs {
    #[inline]
    pub(super) fn mark_changed(&mut self, slot: u32) {
        self.allowance = self.allowance.saturating_sub(1);
        if !self.cache.is_invalid() {
            self.cache.mark_changed(slot);
        }
    }

    /// Ends a frame, and hands over all its pairs, some at a time.
    pub(super) fn pairs<V: Vector>(
        &mut self,
        view: TreeView<'_, V>,
        sink: &mut dyn FnMut(&[[u32; 2]]),
    ) {
        let (slots, limit) = (view.boxes.len(), view.boxes.len().saturating_mul(MAX_PAIRS_PER_BOX));
        let were_few = core::mem::replace(&mut self.allowance, slots / SEARCH_COST + 1) > 0;
        if !self.cache.is_invalid() {
            self.search_around_changes(view, limit);
        }
        if self.cache.is_invalid() {
            let (room, mut is_kept) = (if were_few { limit } else { BATCH }, were_few);
            self.cache.refill(slots, |pairs| {
                view.tree.pairs(&mut |a, b| {
                    if pairs.len() == room {
                        sink(pairs);
                        pairs.clear();
                        is_kept = false;
                    }
                    if view.confirms(a, &view.boxes[b]) {
                        reserve_gently(pairs, 1);
                        pairs.push([a as u32, b as u32]);
                    }
                });
                is_kept
            });
        }
        sink(self.cache.pairs());
    }

    fn search_around_changes<V: Vector>(&mut self, view: TreeView<'_, V>, limit: usize) {
        let room = Cell::new(limit.saturating_sub(self.cache.pairs().len()));
        self.cache.replace_changed_pairs(&|slot, visit| {
            let bounds = &view.boxes[slot as usize];
            if bounds.is_ordered() && room.get() > 0 {
                let _ = view.overlapping(bounds, |other| {
                    room.set(room.get().saturating_sub(1));
                    visit(other)
                });
            }
        });
        if room.get() == 0 {
            self.cache.invalidate();
        }
    }
}
