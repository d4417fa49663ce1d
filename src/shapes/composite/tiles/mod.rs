//! Tile maps and voxels.

mod coord_map;
mod extent;
mod grid;
mod occupancy;
mod word;

use super::MeshView;
use super::implicit_tree::{Block, Coords, ImplicitTree};
use crate::Error;
use crate::math::{Aabb, MapInline, Vector};
use crate::shapes::kernels;
use crate::shapes::{AsShapeView, Geometry, Part, ShapeView};
use alloc::sync::Arc;
use core::fmt;
use core::marker::PhantomData;
use grid::TileGrid;

/// A grid of solid and empty cells: a tile map in 2D, voxels in 3D. Cloning shares its data.
///
/// Any `i32` coordinates will do, and only solid cells take memory. They act as one solid, so the
/// faces between them are never hit.
///
/// ```
/// use carom::{glam::{Vec2, ivec2, vec2}, prelude::*};
///
/// let mut map = Tiles::new(Vec2::ZERO, Vec2::splat(16.0));
/// (0..10).for_each(|x| map.set(ivec2(x, 0), true));
///
/// // Dig out the tile that a ray hits.
/// let hit = cast_ray(&Ray::new(vec2(40.0, 100.0), -Vec2::Y), &map).unwrap();
/// let cell = map.cell(hit.part).unwrap();
/// assert_eq!(cell, ivec2(2, 0));
/// map.set(cell, false);
/// assert!(!contains_point(&map, vec2(40.0, 8.0)));
/// ```
#[derive(Clone)]
#[doc(alias("Voxels", "TileMap"))]
pub struct Tiles<V: Vector> {
    grid: Arc<TileGrid<V::Wide>>,
    vector: PhantomData<V>,
}

impl<V: Vector> Tiles<V> {
    /// A grid with every cell empty. Cell `c` spans `origin + c * cell_size` to
    /// `origin + (c + 1) * cell_size`.
    pub fn new(origin: V, cell_size: V) -> Self {
        let grid = TileGrid::new(origin.widen(), cell_size.widen());
        Self { grid: Arc::new(grid), vector: PhantomData }
    }

    /// Makes a cell solid or empty. If a clone shares the data, it copies a few kilobytes of it.
    pub fn set(&mut self, cell: V::Cell, solid: bool) {
        if self.get(cell) != solid {
            Arc::make_mut(&mut self.grid).toggle(Self::coords_of(cell));
        }
    }

    /// Whether a cell is solid.
    pub fn get(&self, cell: V::Cell) -> bool {
        self.grid.solid.contains(Self::coords_of(cell))
    }

    /// The low corner of cell zero.
    pub fn origin(&self) -> V {
        V::narrow(self.grid.origin)
    }

    /// The size of each cell.
    pub fn cell_size(&self) -> V {
        V::narrow(self.grid.size)
    }

    /// The number of solid cells.
    pub fn len(&self) -> usize {
        self.grid.solid.len()
    }

    /// Whether no cell is solid.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The solid cells, in an order that depends on the order in which they were set.
    pub fn cells(&self) -> impl Iterator<Item = V::Cell> {
        self.grid.solid.cells().map(Self::cell_of)
    }

    /// The cell that a query on these tiles hit.
    ///
    /// Once that cell has been emptied, setting another may give its part a new meaning.
    pub fn cell(&self, part: Part) -> Option<V::Cell> {
        self.grid.solid.named(part.index).map(Self::cell_of)
    }

    /// The cell, solid or not, that holds `point`: the higher one on a border. `None` if there is no
    /// such cell.
    pub fn cell_at(&self, point: V) -> Option<V::Cell> {
        self.grid.coords_at(point.widen()).map(Self::cell_of)
    }

    /// The box that a cell spans.
    pub fn cell_bounds(&self, cell: V::Cell) -> Aabb<V> {
        let bounds = self.grid.block_bounds(Block { level: 0, coords: Self::coords_of(cell) });
        Aabb { min: V::narrow(bounds.min), max: V::narrow(bounds.max) }
    }

    pub(crate) fn grid_view(&self) -> ShapeView<'_, V::Wide> {
        if self.grid.is_there { MeshView::view(&*self.grid) } else { ShapeView::Empty }
    }

    fn coords_of(cell: V::Cell) -> Coords {
        [0, 1, 2].map_inline(|axis| if axis < V::DIM { cell[axis] } else { 0 })
    }

    fn cell_of(coords: Coords) -> V::Cell {
        let mut cell = V::Cell::default();
        (0..V::DIM).for_each(|axis| cell[axis] = coords[axis]);
        cell
    }
}

impl<V: Vector> AsShapeView<V> for Tiles<V> {
    fn view(&self) -> ShapeView<'_, V::Wide> {
        kernels::tiles_view(self)
    }
}

impl<V: Vector> Geometry<V> for Tiles<V> {
    fn validate(&self) -> Result<(), Error> {
        self.grid.validate()
    }
}

impl<V: Vector> fmt::Debug for Tiles<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiles")
            .field("origin", &self.origin())
            .field("cell_size", &self.cell_size())
            .field("cells", &self.cells().collect::<alloc::vec::Vec<_>>())
            .finish()
    }
}
