//! The broadphase that divides space in half on every axis, wherever boxes are crowded.

use super::interface::{Broadphase, Structure};
use super::slots::{Handle, MAX_BOXES};
use super::spatial::Subdivision;
use super::store::Store;
use crate::Error;
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;
use core::ops::ControlFlow;

const DEFAULT_LEAF_CAPACITY: usize = 32;

/// An [`Orthtree`] in 2D, whose cells divide into four. It is only a name: with a 3D vector it is an octree.
pub type Quadtree<V, T> = Orthtree<V, T>;

/// An [`Orthtree`] in 3D, whose cells divide into eight. It is only a name: with a 2D vector it is a quadtree.
pub type Octree<V, T> = Orthtree<V, T>;

/// A [`Quadtree`] or an [`Octree`], by the dimension of `V`. It needs no world bounds.
///
/// A cell divides when it holds too many boxes, and joins up again when they leave. Each box is in
/// one cell, no smaller than itself. Changes and small queries take O(log n) for evenly sized
/// boxes; many long boxes that lie side by side share a cell, and are tested against each other.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let mut forest = Quadtree::new();
/// for tree in 0..100 {
///     forest.insert(Aabb::from_center(Vec2::splat(tree as f32), Vec2::splat(0.25)), tree)?;
/// }
///
/// let mut on_screen = 0;
/// forest.for_each_in(&Aabb::new(Vec2::ZERO, Vec2::new(16.0, 9.0)), |_| on_screen += 1);
/// assert_eq!(on_screen, 10);
/// # Ok::<(), carom::Error>(())
/// ```
#[doc(alias("loose octree", "loose quadtree"))]
#[derive(Debug, Clone)]
pub struct Orthtree<V: Vector, T> {
    store: Store<V, T>,
    cells: Subdivision<V::Wide>,
    /// Kept so that finding pairs does not allocate.
    scratch: Vec<(Aabb<V>, u32)>,
}

impl<V: Vector, T> Orthtree<V, T> {
    /// An empty tree, whose cells divide when they hold more than 32 boxes.
    pub fn new() -> Self {
        Self::with_leaf_capacity(DEFAULT_LEAF_CAPACITY)
    }

    /// An empty tree, whose cells divide when they hold more than `capacity` boxes. 0 counts as 1.
    pub fn with_leaf_capacity(capacity: usize) -> Self {
        let cells = Subdivision::new(capacity.clamp(1, MAX_BOXES) as u32);
        Self { store: Store::new(), cells, scratch: Vec::new() }
    }
}

impl<V: Vector, T> Default for Orthtree<V, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector, T> Broadphase<V, T> for Orthtree<V, T> {
    fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error> {
        let handle = self.store.insert(bounds, value)?;
        self.cells.insert(self.store.boxes(), handle.slot());
        Ok(handle)
    }

    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        self.cells.update(&mut self.store.slots, handle, &bounds)
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        let (_, value) = self.store.remove(handle)?;
        self.cells.remove(handle.slot());
        Some(value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let store = &self.store;
        let visit = &mut |a, b| store.visit_pair(a, b, &mut visit);
        self.cells.pairs(store.boxes(), &mut self.scratch, visit);
    }
}

impl<V: Vector, T> Structure<V, T> for Orthtree<V, T> {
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
        self.cells.search(self.store.boxes(), bounds, None, &mut visit)
    }

    fn search_where(
        &self,
        bounds: &Aabb<V>,
        may_meet: impl Fn(&Aabb<V>) -> bool,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.cells.search(self.store.boxes(), bounds, Some(&may_meet), &mut visit)
    }

    fn for_each_cell(&self, mut visit: impl FnMut(Aabb<V>)) {
        self.cells.for_each_cell(&mut |cell| visit(Aabb::enclosing(&cell)));
    }
}
