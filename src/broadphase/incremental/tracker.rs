//! Keeps the pair cache, the sorted runs and the fat AABBs in step.

use super::compare::{BATCH, keep_overlapping};
use super::fat_aabbs::{FatAabbs, FrameStats};
use super::runs::SortedRuns;
use crate::Error;
use crate::broadphase::box_pruning::{ColumnIndex, PairFinder, list_ordered};
use crate::broadphase::slots::{Handle, Slots, VisitSlot};
use crate::broadphase::{
    linear,
    pair_cache::{PairCache, append},
};
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// For up to this many changed boxes, testing each against all is cheaper than sorting all.
const MAX_SCANS: usize = 3;

#[derive(Debug, Clone)]
pub(crate) struct PairTracker<V> {
    runs: SortedRuns,
    cache: PairCache,
    fat: FatAabbs<V>,
    finder: PairFinder,
}

impl<V: Vector> PairTracker<V> {
    pub fn new() -> Self {
        Self {
            runs: SortedRuns::default(),
            cache: PairCache::default(),
            fat: FatAabbs::new(),
            finder: PairFinder::default(),
        }
    }

    /// Notes that `slot` has been filled or vacated.
    pub fn replace(&mut self, boxes: &[Aabb<V>], slot: u32) {
        self.fat.replace(slot, boxes[slot as usize]);
        self.mark_changed(slot, boxes.len());
    }

    /// Takes up a valid move within the box's fat AABB, which needs no other work.
    #[inline(always)]
    pub fn try_update_in_fat(
        &mut self,
        slots: &mut Slots<V>,
        handle: Handle,
        bounds: &Aabb<V>,
    ) -> bool {
        !self.cache.is_invalid()
            && slots
                .bounds_mut(handle)
                .is_some_and(|current| self.fat.try_update_in_fat(handle.slot(), current, bounds))
    }

    /// Takes up any other move.
    #[inline]
    pub fn update(
        &mut self,
        slots: &mut Slots<V>,
        handle: Handle,
        bounds: &Aabb<V>,
    ) -> Result<(), Error> {
        let old = slots.update(handle, bounds)?;
        if old != *bounds {
            self.fat.refatten(handle.slot(), &old, bounds);
            self.mark_changed(handle.slot(), slots.boxes().len());
        }
        Ok(())
    }

    /// Notes a change of the box that is sorted and paired for `slot`: the fat one, if there is
    /// one.
    #[inline]
    fn mark_changed(&mut self, slot: u32, slot_count: usize) {
        if !self.runs.is_unsorted() {
            self.runs.mark_changed(slot, slot_count);
        }
        if !self.cache.is_invalid() {
            self.cache.mark_changed(slot);
        }
    }

    /// Ends a frame, and hands over all its pairs, some at a time.
    pub fn pairs(&mut self, slots: &Slots<V>, sink: &mut dyn FnMut(&[[u32; 2]])) {
        let exact = slots.boxes();
        let searches = self.refresh(slots);
        if self.fat.is_on() || !self.runs.is_unsorted() {
            // Full searches are rare now, and the fat AABBs or the runs need the memory more.
            free_buffers(&mut self.finder);
        }
        let candidates = self.cache.pairs();
        let mut pairs = 0;
        if self.fat.is_on() {
            let mut kept = [[0; 2]; BATCH];
            for batch in candidates.chunks(BATCH) {
                let len = keep_overlapping(exact, batch, &mut kept);
                sink(&kept[..len]);
                pairs += len;
            }
        } else {
            sink(candidates);
            pairs = candidates.len();
        }
        let stats =
            FrameStats { boxes: slots.len(), pairs, candidates: candidates.len(), searches };
        if self.fat.end_frame(exact, &stats) {
            self.runs.clear();
            self.cache.invalidate();
        }
    }

    /// Returns how many boxes it searched around, or `None` if it swept them all.
    fn refresh(&mut self, slots: &Slots<V>) -> Option<usize> {
        let (boxes, runs) = (self.fat.or_exact(slots.boxes()), &self.runs);
        if self.cache.is_invalid() {
            self.cache.refill(boxes.len(), |pairs| {
                let mut keep = |firsts: &[u32], seconds: &[u32]| append(pairs, firsts, seconds);
                self.finder.find_in_batches(boxes, slots.len() == boxes.len(), &mut keep);
                true
            });
            return None;
        }
        let searches = self.cache.changed_count();
        let scans = searches <= MAX_SCANS && runs.is_unsorted();
        self.cache.replace_changed_pairs(&|slot, visit| {
            let bounds = &boxes[slot as usize];
            let _ = match bounds.is_ordered() {
                false => ControlFlow::Continue(()),
                true if scans => linear::search(boxes, bounds, visit),
                true => runs.search(boxes, bounds, visit),
            };
        });
        Some(searches)
    }

    pub fn search(
        &self,
        exact: &[Aabb<V>],
        region: &Aabb<V>,
        visit: &mut VisitSlot,
    ) -> ControlFlow<()> {
        if !self.fat.is_on() {
            return self.runs.search(exact, region, visit);
        }
        self.runs.search(self.fat.or_exact(exact), region, &mut |slot| {
            let overlaps = exact[slot as usize].overlaps(region);
            if overlaps { visit(slot) } else { ControlFlow::Continue(()) }
        })
    }

    /// Visits the bounds of each column that box pruning makes of `boxes`.
    pub fn for_each_cell(boxes: &[Aabb<V>], visit: &mut dyn FnMut(Aabb<V>)) {
        let mut slots = Vec::new();
        list_ordered(boxes, &mut slots);
        for column in ColumnIndex::new(boxes, &slots).columns() {
            let bounds = column.fold(Aabb::empty(), |all, slot| all.union(&boxes[slot as usize]));
            if bounds.is_ordered() {
                visit(bounds);
            }
        }
    }
}

#[inline(never)]
fn free_buffers(finder: &mut PairFinder) {
    *finder = PairFinder::default();
}
