//! The broadphase that keeps boxes in the cells of a hash grid.

use super::interface::{Broadphase, Structure};
use super::slots::Handle;
use super::spatial::HashGrid;
use super::store::Store;
use crate::Error;
use crate::math::{Aabb, Scalar, Vector, check_size};
use crate::shapes::Ball;
use core::ops::ControlFlow;

/// A hash grid with no bounds: the structure to choose for many boxes of about one size.
///
/// Each box is listed in the cell of its min corner, so memory goes by the boxes and not by
/// the space that they cover. Boxes too large for a cell go to coarser grids, each four times as
/// wide as the last. Changes take constant time on average, and so do small queries.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let mut flock = Grid::new();
/// for (bird, x) in [0.0, 1.0, 50.0].into_iter().enumerate() {
///     flock.insert(Aabb::from_center(Vec2::new(x, 0.0), Vec2::ZERO), bird)?;
/// }
///
/// let mut neighbours = 0;
/// flock.for_each_near(Vec2::ZERO, 2.0, |_| neighbours += 1);
/// assert_eq!(neighbours, 2);
/// # Ok::<(), carom::Error>(())
/// ```
#[doc(alias("SpatialHash", "spatial hashing", "HashGrid", "HGrid"))]
#[derive(Debug, Clone)]
pub struct Grid<V: Vector, T> {
    store: Store<V, T>,
    grid: HashGrid<V::Wide>,
}

impl<V: Vector, T> Grid<V, T> {
    /// An empty grid, which keeps its cells at a size that suits its boxes.
    pub fn new() -> Self {
        Self { store: Store::new(), grid: HashGrid::new(None) }
    }

    /// An empty grid with cells of a fixed size. About twice a typical box works well.
    ///
    /// # Errors
    /// If `size` is NaN, infinite, negative or zero.
    pub fn with_cell_size(size: V::Scalar) -> Result<Self, Error> {
        check_size("cell size", size)?;
        if size == V::Scalar::ZERO {
            return Err(Error::Malformed {
                reason: "cell size is 0, but must be positive",
                index: None,
            });
        }
        Ok(Self { store: Store::new(), grid: HashGrid::new(Some(size.to_f64())) })
    }

    /// The size of the finest cells on each axis.
    pub fn cell_size(&self) -> V {
        V::narrow(self.grid.cell_size)
    }

    /// Visits every box that is within `radius` of `point`, once.
    pub fn for_each_near<'a>(&'a self, point: V, radius: V::Scalar, visit: impl FnMut(&'a T)) {
        self.for_each_in(&Ball::new(point, radius), visit);
    }
}

impl<V: Vector, T> Default for Grid<V, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector, T> Broadphase<V, T> for Grid<V, T> {
    fn insert(&mut self, bounds: Aabb<V>, value: T) -> Result<Handle, Error> {
        let handle = self.store.insert(bounds, value)?;
        self.grid.insert(&self.store.slots, handle.slot());
        Ok(handle)
    }

    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        self.grid.update(&mut self.store.slots, handle, &bounds)
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        let (bounds, value) = self.store.remove(handle)?;
        self.grid.remove(&self.store.slots, handle.slot(), &bounds);
        Some(value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let store = &self.store;
        self.grid.pairs(store.boxes(), &mut |a, b| store.visit_pair(a, b, &mut visit));
    }
}

impl<V: Vector, T> Structure<V, T> for Grid<V, T> {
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
        self.grid.search(self.store.boxes(), bounds, &mut visit)
    }

    fn for_each_cell(&self, mut visit: impl FnMut(Aabb<V>)) {
        self.grid.for_each_cell(self.store.boxes(), &mut |cell| visit(Aabb::enclosing(&cell)));
    }
}
