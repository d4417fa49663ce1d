//! The broadphase that tests everything against everything.

use super::{Broadphase, Handle, Store, Structure};
use crate::Error;
use crate::math::{Aabb, Vector};
use core::ops::ControlFlow;

/// A plain list, in which every box is tested against every other.
///
/// Changes take constant time, a query takes O(n) and the pairs take O(n²). It suits a few dozen
/// boxes, and is the reference that the other structures are checked against.
#[derive(Debug, Clone)]
pub struct BruteForce<V, T> {
    store: Store<V, T>,
}

impl<V: Vector, T> BruteForce<V, T> {
    /// An empty list.
    pub const fn new() -> Self {
        Self { store: Store::new() }
    }
}

impl<V: Vector, T> Default for BruteForce<V, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector, T> Broadphase<V, T> for BruteForce<V, T> {
    fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error> {
        self.store.insert(bounds, value)
    }

    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        self.store.update(handle, bounds).map(drop)
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        self.store.remove(handle).map(|(_, value)| value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let boxes = self.store.boxes();
        for (later, bounds) in boxes.iter().enumerate() {
            let _ = scan(&boxes[..later], bounds, |earlier| {
                self.store.visit_pair(earlier, later as u32, &mut visit);
                ControlFlow::Continue(())
            });
        }
    }
}

impl<V: Vector, T> Structure<V, T> for BruteForce<V, T> {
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
        scan(self.store.boxes(), bounds, visit)
    }
}

/// Visits the index of each of `boxes` that overlaps `bounds`.
pub(super) fn scan<V: Vector>(
    boxes: &[Aabb<V>],
    bounds: &Aabb<V>,
    mut visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut met = (0..).zip(boxes).filter(|(_, other)| other.overlaps(bounds));
    met.try_for_each(|(slot, _)| visit(slot))
}
