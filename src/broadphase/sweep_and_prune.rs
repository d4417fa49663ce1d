//! The broadphase that sorts and sweeps, and redoes only what moved.

use super::runs::Runs;
use super::store::spare_room;
use super::sweep::Columns;
use super::{Broadphase, Handle, PairFinder, Store, Structure};
use crate::Error;
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// Searching around one box costs about as much as sweeping this many.
const SEARCH_COST: usize = 12;

/// Boxes sorted along an axis, in narrow columns, and swept with vector instructions.
///
/// It is the fastest structure for [`for_each_pair`](Broadphase::for_each_pair). It keeps the
/// pairs, so when few boxes have changed it searches around only those; when many have, it sweeps
/// them all, in about the time of [`find_pairs`](super::find_pairs).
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
}

/// The pairs as they were when last asked for, and what has changed since.
#[derive(Debug, Clone, Default)]
struct KnownPairs {
    pairs: Vec<[u32; 2]>,
    /// Empty when so much has changed that all will be swept.
    has_changed: Vec<bool>,
    changed: Vec<u32>,
    finder: PairFinder,
}

impl<V: Vector, T> SweepAndPrune<V, T> {
    /// An empty structure.
    pub fn new() -> Self {
        Self { store: Store::new(), sorted: Runs::default(), known: KnownPairs::default() }
    }

    fn touch(&mut self, handle: Handle) {
        self.sorted.touch(handle.slot(), self.store.boxes().len());
        if !self.known.has_changed.is_empty() {
            self.known.note_change(handle.slot());
        }
    }
}

impl KnownPairs {
    fn note_change(&mut self, slot: u32) {
        if self.has_changed.len() <= slot as usize {
            self.has_changed.resize(slot as usize + 1, false);
        }
        if !core::mem::replace(&mut self.has_changed[slot as usize], true) {
            self.changed.push(slot);
        }
        if self.changed.len() > self.has_changed.len() / SEARCH_COST {
            self.has_changed.clear();
            self.changed.clear();
        }
    }

    fn refresh<V: Vector>(&mut self, boxes: &[Aabb<V>], vacancies: bool, sorted: &Runs) {
        if self.has_changed.is_empty() {
            self.sweep_all(boxes, vacancies);
        } else if !self.changed.is_empty() {
            self.search_around_changes(boxes, sorted);
        }
    }

    fn sweep_all<V: Vector>(&mut self, boxes: &[Aabb<V>], vacancies: bool) {
        self.pairs.clear();
        let mut keep = |firsts: &[u32], seconds: &[u32]| {
            make_room(&mut self.pairs, firsts.len());
            self.pairs.extend(firsts.iter().zip(seconds).map(|(&a, &b)| [a, b]));
        };
        let slots = 0..boxes.len() as u32;
        if vacancies {
            let used = slots.filter(|&slot| boxes[slot as usize].is_ordered());
            self.finder.find_in_batches(boxes, used, &mut keep);
        } else {
            self.finder.find_in_batches(boxes, slots, &mut keep);
        }
        self.has_changed.resize(boxes.len(), false);
    }

    fn search_around_changes<V: Vector>(&mut self, boxes: &[Aabb<V>], sorted: &Runs) {
        let (pairs, has_changed) = (&mut self.pairs, &mut self.has_changed[..]);
        let is_stale = |&[a, b]: &[u32; 2]| has_changed[a as usize] | has_changed[b as usize];
        let mut next = 0;
        while let Some(skipped) = pairs[next..].iter().position(is_stale) {
            next += skipped;
            pairs.swap_remove(next);
        }
        // Clearing each mark after the search gives a pair of changed boxes to the later one.
        for slot in self.changed.drain(..) {
            let (bounds, start) = (&boxes[slot as usize], pairs.len());
            if bounds.is_ordered() {
                let _ = sorted.search(boxes, bounds, |other| {
                    if !has_changed[other as usize] {
                        make_room(pairs, 1);
                        pairs.push([slot.min(other), slot.max(other)]);
                    }
                    ControlFlow::Continue(())
                });
            }
            // The order of a search depends on earlier queries, and that of the pairs must not.
            pairs[start..].sort_unstable();
            has_changed[slot as usize] = false;
        }
    }
}

fn make_room(pairs: &mut Vec<[u32; 2]>, more: usize) {
    if pairs.capacity() - pairs.len() < more {
        pairs.reserve_exact(more + spare_room(pairs.len()));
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
        self.touch(handle);
        Ok(handle)
    }

    #[inline]
    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        let old = self.store.update(handle, bounds)?;
        let is_tracking = !self.known.has_changed.is_empty() || !self.sorted.is_unsorted();
        if is_tracking && old != bounds {
            self.touch(handle);
        }
        Ok(())
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        let (_, value) = self.store.remove(handle)?;
        self.touch(handle);
        Some(value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let boxes = self.store.boxes();
        self.known.refresh(boxes, self.store.len() < boxes.len(), &self.sorted);
        for &[a, b] in &self.known.pairs {
            self.store.visit_pair(a, b, &mut visit);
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
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.sorted.search(self.store.boxes(), bounds, visit)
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
