//! The pairs of a `Bvh`. Box pruning finds them in half the time of a walk through the tree. While few boxes change
//! between two calls, they are kept, and the tree is searched around only those.

use super::box_pruning::PairFinder;
use super::pair_cache::{PairCache, SEARCH_COST, append};
use super::slots::Slots;
use crate::math::Vector;
use crate::tree::{DeferredTree, DynamicTree, TreeView};
use core::cell::Cell;

/// With more pairs than this for each box none is kept, so that memory stays in proportion to the boxes.
const MAX_PAIRS_PER_BOX: usize = 16;

#[derive(Debug, Clone, Default)]
pub(crate) struct TreePairs {
    cache: PairCache,
    /// Since the last call.
    changes: usize,
    finder: PairFinder,
}

impl TreePairs {
    #[inline]
    pub(super) fn mark_changed(&mut self, slot: u32) {
        self.changes = self.changes.saturating_add(1);
        if !self.cache.is_invalid() {
            self.cache.mark_changed(slot);
        }
    }

    /// Ends a frame, and hands over all its pairs, some at a time.
    pub(super) fn pairs<V: Vector>(
        &mut self,
        tree: &DeferredTree<V::Wide>,
        slots: &Slots<V>,
        sink: &mut dyn FnMut(&[[u32; 2]]),
    ) {
        let (boxes, changes) = (slots.boxes(), core::mem::take(&mut self.changes));
        let limit = boxes.len().saturating_mul(MAX_PAIRS_PER_BOX);
        if !self.cache.is_invalid() && changes > 0 {
            let tree = tree.get_or_build(&|| DynamicTree::new(boxes));
            self.search_around_changes(TreeView { tree, boxes }, limit);
        }
        if self.cache.is_invalid() {
            let (mut is_kept, mut count) = (changes <= boxes.len() / SEARCH_COST, 0);
            self.cache.refill(boxes.len(), |pairs| {
                self.finder.find_in_batches(
                    boxes,
                    slots.len() == boxes.len(),
                    &mut |firsts, seconds| {
                        count += firsts.len();
                        is_kept &= count < limit;
                        if !is_kept {
                            sink(pairs);
                            pairs.clear();
                        }
                        append(pairs, firsts, seconds);
                    },
                );
                is_kept
            });
            if is_kept || count >= limit {
                self.finder = PairFinder::default();
            }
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
