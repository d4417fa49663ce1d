//! The broadphase that files boxes under the cells of a hashed grid.

use super::hashed_cells::Cells;
use super::spacing;
use crate::Error;
use crate::broadphase::{Broadphase, Handle, Store, Structure};
use crate::math::{Aabb, Scalar, Vector, check_size, max};

use crate::shapes::Ball;
use core::ops::ControlFlow;

/// Cells are made anew once the size that would suit the boxes is off by this factor.
const TOLERATED_MISFIT: f64 = 1.5;

/// A hashed grid with no bounds: the structure to choose for many boxes of about one size.
///
/// Each box is filed under the cell of its lowest corner, so memory goes by the boxes and not by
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
#[derive(Debug, Clone)]
pub struct Grid<V: Vector, T> {
    store: Store<V, T>,
    cells: Cells<V::Wide>,
    /// How many more changes until the cell size is reviewed; `None` if the user chose it.
    patience: Option<usize>,
}

impl<V: Vector, T> Grid<V, T> {
    /// An empty grid, which keeps its cells at a size that suits its boxes.
    pub fn new() -> Self {
        Self { store: Store::new(), cells: Cells::new(Vector::splat(1.0)), patience: Some(0) }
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
        let cells = Cells::new(Vector::splat(spacing::usable(size.to_f64())));
        Ok(Self { store: Store::new(), cells, patience: None })
    }

    /// The size of the finest cells on each axis.
    pub fn cell_size(&self) -> V {
        V::narrow(self.cells.size)
    }

    /// Visits every box that is within `radius` of `point`, once.
    pub fn for_each_near<'a>(&'a self, point: V, radius: V::Scalar, visit: impl FnMut(&'a T)) {
        self.for_each_in(&Ball::new(point, radius), visit);
    }

    /// Counts a change, and now and then fits the cells and the table to the boxes.
    fn review(&mut self) {
        let (boxes, count) = (self.store.boxes(), self.store.len());
        let mut size = self.cells.size;
        if self.patience == Some(0) {
            let best = spacing::cell_size(boxes, count).unwrap_or(size);
            let misfit =
                V::Wide::from_fn(|axis| max(best[axis] / size[axis], size[axis] / best[axis]));
            size = if misfit.max_element() > TOLERATED_MISFIT { best } else { size };
        }
        self.patience = self.patience.map(|left| left.checked_sub(1).unwrap_or(boxes.len() / 2));
        if size != self.cells.size || 2 * count > self.cells.buckets.len() {
            self.cells.reset(size, count);
            for (slot, bounds) in (0..).zip(boxes).filter(|(_, bounds)| bounds.is_ordered()) {
                self.cells.insert(slot, &bounds.widen());
            }
        }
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
        self.cells.insert(handle.slot(), &bounds.widen());
        self.review();
        Ok(handle)
    }

    fn update(&mut self, handle: Handle, bounds: Aabb<V>) -> Result<(), Error> {
        let old = self.store.update(handle, bounds)?;
        if self.cells.update(handle.slot(), &old.widen(), &bounds.widen()) {
            self.review();
        }
        Ok(())
    }

    fn remove(&mut self, handle: Handle) -> Option<T> {
        let (bounds, value) = self.store.remove(handle)?;
        self.cells.remove(handle.slot(), &bounds.widen());
        self.review();
        Some(value)
    }

    fn for_each_pair<'a>(&'a mut self, mut visit: impl FnMut(&'a T, &'a T))
    where
        T: 'a,
    {
        let store = &self.store;
        self.cells.pairs(store.boxes(), &mut |a, b| store.visit_pair(a, b, &mut visit));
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
        self.cells.search(self.store.boxes(), bounds, &mut visit)
    }

    fn for_each_cell(&self, mut visit: impl FnMut(Aabb<V>)) {
        self.cells.for_each_cell(self.store.boxes(), |cell| visit(Aabb::enclosing(&cell)));
    }
}
