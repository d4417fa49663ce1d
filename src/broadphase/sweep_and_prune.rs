//! The broadphase that sorts and sweeps, and redoes only what moved.

use super::incremental::PairTracker;
use super::interface::{Broadphase, Structure};
use super::kernels;
use super::slots::Handle;
use super::store::Store;
use crate::Error;
use crate::math::{Aabb, INLINE_SMALLEST, Vector};
use core::ops::ControlFlow;

/// Boxes sorted along an axis, in narrow columns, and swept with vector instructions.
///
/// It is the fastest structure for [`for_each_pair`](Broadphase::for_each_pair). It keeps the
/// pairs, so when few boxes have changed it searches around only those. When many move steadily, it
/// gives them fat AABBs along their paths, and one sweep serves several frames. At worst it sweeps
/// them all in each frame, in about the time of [`find_pairs`](super::find_pairs).
///
/// A change takes constant time. The first query after many changes sorts the changed boxes.
///
/// ```
/// use carom::{broadphase::*, glam::Vec3, shapes::Aabb};
///
/// let mut boxes = SweepAndPrune::new();
/// for index in 0..100 {
///     boxes.insert(Aabb::from_center(Vec3::X * index as f32, Vec3::splat(0.6)), index)?;
/// }
/// let mut neighbours = Vec::new();
/// boxes.for_each_pair(|a, b| neighbours.push((*a, *b)));
/// assert_eq!(neighbours.len(), 99);
/// # Ok::<(), carom::Error>(())
/// ```
#[doc(alias("SAP", "sort and sweep", "btAxisSweep3", "BroadPhaseMultiSap"))]
#[derive(Debug, Clone)]
pub struct SweepAndPrune<V, T> {
    store: Store<V, T>,
    tracker: PairTracker<V>,
}

impl<V: Vector, T> SweepAndPrune<V, T> {
    /// An empty structure.
    pub fn new() -> Self {
        Self { store: Store::new(), tracker: PairTracker::new() }
    }
}

impl<V: Vector, T> Default for SweepAndPrune<V, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector, T> Broadphase<V, T> for SweepAndPrune<V, T> {
    fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error> {
        let handle = self.store.insert(bounds, value)?;
        kernels::tracker_replace(&mut self.tracker, self.store.boxes(), handle.slot());
        Ok(handle)
    }

    #[inline]
    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        let (tracker, slots) = (&mut self.tracker, &mut self.store.slots);
        // The usual case is so short that a call costs 5% of a frame.
        let is_done = if INLINE_SMALLEST {
            tracker.try_update_in_fat(slots, handle, &bounds)
        } else {
            kernels::tracker_try_update_in_fat(tracker, slots, handle, &bounds)
        };
        if is_done { Ok(()) } else { kernels::tracker_update(tracker, slots, handle, &bounds) }
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        let (_, value) = self.store.remove(handle)?;
        kernels::tracker_replace(&mut self.tracker, self.store.boxes(), handle.slot());
        Some(value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let store = &self.store;
        kernels::tracker_pairs(&mut self.tracker, &store.slots, &mut |pairs| {
            store.visit_pairs(pairs, &mut visit)
        });
    }
}

impl<V: Vector, T> Structure<V, T> for SweepAndPrune<V, T> {
    fn store(&self) -> &Store<V, T> {
        &self.store
    }

    fn store_mut(&mut self) -> &mut Store<V, T> {
        &mut self.store
    }

    fn search(
        &self,
        bounds: &Aabb<V>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        kernels::tracker_search(&self.tracker, self.store.boxes(), bounds, &mut visit)
    }

    fn for_each_cell(&self, mut visit: impl FnMut(Aabb<V>)) {
        PairTracker::for_each_cell(self.store.boxes(), &mut visit);
    }
}
