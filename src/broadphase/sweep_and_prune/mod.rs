//! The broadphase that sorts and sweeps, and redoes only what moved.

mod compare;
mod forecast;
mod known_pairs;
mod runs;

use super::sweep::Columns;
use super::{Broadphase, Handle, Store, Structure};
use crate::Error;
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;
use compare::{BATCH, sift};
use core::ops::ControlFlow;
use forecast::{Forecast, Frame};
use known_pairs::KnownPairs;
use runs::Runs;

/// Boxes sorted along an axis, in narrow columns, and swept with vector instructions.
///
/// It is the fastest structure for [`for_each_pair`](Broadphase::for_each_pair). It keeps the
/// pairs, so when few boxes have changed it searches around only those. When many move steadily, it
/// stretches them along their paths, and one sweep serves several frames. At worst it sweeps them
/// all in each frame, in about the time of [`find_pairs`](super::find_pairs).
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
#[derive(Debug, Clone)]
pub struct SweepAndPrune<V, T> {
    store: Store<V, T>,
    sorted: Runs,
    known: KnownPairs,
    forecast: Forecast<V>,
}

impl<V: Vector, T> SweepAndPrune<V, T> {
    /// An empty structure.
    pub fn new() -> Self {
        Self {
            store: Store::new(),
            sorted: Runs::default(),
            known: KnownPairs::default(),
            forecast: Forecast::new(),
        }
    }

    #[inline(never)]
    fn update_unforeseen(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        let old = self.store.update(handle, bounds)?;
        if old != bounds {
            self.forecast.follow(handle.slot(), &old, &bounds);
            self.touch(handle.slot());
        }
        Ok(())
    }

    /// Notes that the box to sort and pair has changed.
    #[inline]
    fn touch(&mut self, slot: u32) {
        if !self.sorted.is_unsorted() {
            self.sorted.touch(slot, self.store.boxes().len());
        }
        if !self.known.sweep_is_due() {
            self.known.note_change(slot);
        }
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
        self.forecast.replace(handle.slot(), bounds);
        self.touch(handle.slot());
        Ok(handle)
    }

    #[inline]
    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        if !self.known.sweep_is_due()
            && let Some(current) = self.store.bounds_mut(handle)
            && self.forecast.absorb(handle.slot(), current, &bounds)
        {
            return Ok(());
        }
        self.update_unforeseen(handle, bounds)
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        let (_, value) = self.store.remove(handle)?;
        self.forecast.replace(handle.slot(), Aabb::empty());
        self.touch(handle.slot());
        Some(value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let (store, exact) = (&self.store, self.store.boxes());
        let searches = self.known.refresh(self.forecast.boxes(exact), store.len(), &self.sorted);
        if self.forecast.is_on() || !self.sorted.is_unsorted() {
            // Sweeps are rare now, and the stretched boxes or the runs need the memory more.
            self.known.free_buffers();
        }
        let candidates = self.known.pairs();
        let (mut sifted, mut pairs) = ([[0; 2]; BATCH], 0);
        for mut batch in candidates.chunks(BATCH) {
            if self.forecast.is_on() {
                let len = sift(exact, batch, &mut sifted);
                batch = &sifted[..len];
            }
            pairs += batch.len();
            batch.iter().for_each(|&[a, b]| store.visit_pair(a, b, &mut visit));
        }
        let frame = Frame { boxes: store.len(), pairs, candidates: candidates.len(), searches };
        if self.forecast.end_frame(exact, &frame) {
            self.sorted = Runs::default();
            self.known.forget();
        }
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
        let exact = self.store.boxes();
        self.sorted.search(self.forecast.boxes(exact), bounds, |slot| {
            let holds = !self.forecast.is_on() || exact[slot as usize].overlaps(bounds);
            if holds { visit(slot) } else { ControlFlow::Continue(()) }
        })
    }

    fn for_each_cell(&self, visit: impl FnMut(Aabb<V>)) {
        let boxes = self.store.boxes();
        let slots: Vec<u32> = self.store.iter().map(|(handle, ..)| handle.slot()).collect();
        let grow = |all: Aabb<V>, slot: u32| all.union(&boxes[slot as usize]);
        let sorted = Columns::new(boxes, &slots);
        sorted
            .columns()
            .map(|slots| slots.fold(Aabb::empty(), grow))
            .filter(Aabb::is_ordered)
            .for_each(visit);
    }
}
