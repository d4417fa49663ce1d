//! Tile maps and voxels.

mod coord_map;
mod extent;
mod occupancy;
mod word;

use super::implicit_tree::{self, Block, Coords, FacetVisitor, ImplicitTree, cells_along, floor};
use super::stamp::new_stamp;
use super::{Facet, Facets, Interior, MeshView, PartSearch};
use crate::Error;
use crate::math::{Aabb, MapInline, Vector, Wide, check_point, check_size};
use crate::shapes::kernels;
use crate::shapes::{AsShapeView, Geometry, Part, ShapeView};
use alloc::sync::Arc;
use core::fmt;
use core::marker::PhantomData;
use core::ops::ControlFlow;
use occupancy::Occupancy;
use word::{Layout, Word, ones};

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

#[derive(Clone)]
struct TileGrid<W> {
    origin: W,
    size: W,
    solid: Occupancy,
    bounds: Aabb<W>,
    /// Whether the grid is valid, and has a solid cell.
    is_there: bool,
    stamp: usize,
}

impl<V: Vector> Tiles<V> {
    /// A grid with every cell empty. Cell `c` spans `origin + c * cell_size` to
    /// `origin + (c + 1) * cell_size`.
    pub fn new(origin: V, cell_size: V) -> Self {
        let (origin, size) = (origin.widen(), cell_size.widen());
        let (solid, bounds) = (Occupancy::new(V::DIM), Aabb::empty());
        let mut grid = TileGrid { origin, size, solid, bounds, is_there: false, stamp: 0 };
        grid.update_derived();
        Self { grid: Arc::new(grid), vector: PhantomData }
    }

    /// Makes a cell solid or empty. If a clone shares the data, it copies a few kilobytes of it.
    pub fn set(&mut self, cell: V::Cell, solid: bool) {
        if self.get(cell) != solid {
            let grid = Arc::make_mut(&mut self.grid);
            grid.solid.toggle(Self::coords_of(cell));
            grid.update_derived();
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

impl<W: Wide> TileGrid<W> {
    const LAYOUT: &'static Layout = Layout::of(W::DIM);

    /// Works out what follows from the cells.
    fn update_derived(&mut self) {
        let ends = self.solid.extent().map_inline(|coords| Block { level: 0, coords });
        let [first, last] = ends.map_inline(|cell| self.block_bounds(cell));
        self.bounds = Aabb { min: first.min, max: last.max };
        self.is_there = self.solid.len() > 0 && self.validate().is_ok();
        self.stamp = new_stamp();
    }

    fn validate(&self) -> Result<(), Error> {
        check_point("tiles origin", self.origin)?;
        (0..W::DIM).try_for_each(|axis| check_size("cell size", self.size[axis]))?;
        self.bounds.check()
    }

    /// Where a cell begins on `axis`. Every face comes from this, so neighbours meet exactly.
    #[inline]
    fn border(&self, axis: usize, cell: i64) -> f64 {
        self.origin[axis] + cell as f64 * self.size[axis]
    }

    fn coords_at(&self, point: W) -> Option<Coords> {
        let mut coords = [0; 3];
        for axis in 0..W::DIM {
            let steps = (point[axis] - self.origin[axis]) / self.size[axis];
            let guess = steps.is_finite().then(|| i64::from(floor(steps)))?;
            let holds = |&cell: &i64| {
                (self.border(axis, cell)..self.border(axis, cell + 1)).contains(&point[axis])
            };
            coords[axis] =
                [guess, guess - 1, guess + 1].into_iter().find(holds)?.try_into().ok()?;
        }
        Some(coords)
    }

    /// Visits the exposed faces that the `wanted` cells of the word at `place` have in `region`.
    #[inline]
    fn faces_in(
        &self,
        (place, word): (Coords, &Word),
        wanted: u64,
        region: &Aabb<W>,
        visit: &mut FacetVisitor<'_, W>,
    ) -> ControlFlow<()> {
        let exposed = &word.exposed[..2 * W::DIM];
        for bit in ones(exposed.iter().fold(0, |any, side| any | side) & wanted) {
            let cell = self.block_bounds(Block { level: 0, coords: Self::LAYOUT.cell(place, bit) });
            let is_wanted = |side: usize| {
                let (axis, border) = (side / 2, [cell.min, cell.max][side % 2]);
                let is_within =
                    (region.min[axis] <= border[axis]) & (border[axis] <= region.max[axis]);
                exposed[side] >> bit & u64::from(is_within)
            };
            let sides = (0..2 * W::DIM).fold(0, |set, side| set | is_wanted(side) << side);
            for side in ones(if cell.overlaps(region) { sides } else { 0 }) {
                visit(&Facet::face(&cell, side as usize / 2, side % 2 == 1, word.name(bit)))?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<W: Wide> ImplicitTree<W> for TileGrid<W> {
    const LEAF_LEVEL: u32 = Self::LAYOUT.levels;
    const FEW_CELLS: f64 = if W::DIM == 2 { 128.0 } else { 256.0 };

    #[inline]
    fn cells_near(&self, region: &Aabb<W>) -> [Coords; 2] {
        let [mut first, mut last] = self.solid.extent();
        for axis in 0..W::DIM {
            let (sides, cells) = ([region.min[axis], region.max[axis]], [first[axis], last[axis]]);
            [first[axis], last[axis]] =
                cells_along(sides, self.origin[axis], self.size[axis], cells);
        }
        [first, last]
    }

    #[inline]
    fn block_bounds(&self, block: Block) -> Aabb<W> {
        let corner = |end: usize| W::from_fn(|axis| self.border(axis, block.span(axis)[end]));
        Aabb { min: corner(0), max: corner(1) }
    }

    #[inline]
    fn children(&self, block: Block) -> u8 {
        self.solid.children(block)
    }

    fn facets_in(
        &self,
        [first, last]: &[Coords; 2],
        region: &Aabb<W>,
        visit: &mut FacetVisitor<'_, W>,
    ) -> ControlFlow<()> {
        // The places of the words along an axis, each with the bits that are in range on it.
        let along = |axis: usize| {
            let ends = if axis < W::DIM { [first[axis], last[axis]] } else { [0; 2] };
            let places = ends[0] >> Self::LEAF_LEVEL..(ends[1] >> Self::LEAF_LEVEL) + 1;
            places.map(move |place| (place, Self::LAYOUT.between(axis, place, ends)))
        };
        for (z, in_z) in along(2) {
            for (y, in_y) in along(1) {
                for (x, in_x) in along(0) {
                    if let Some(word) = self.solid.word([x, y, z]) {
                        self.faces_in(([x, y, z], word), in_x & in_y & in_z, region, visit)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl<W: Wide> Facets<W> for TileGrid<W> {
    fn bounds(&self) -> Aabb<W> {
        self.bounds
    }

    fn stamp(&self) -> usize {
        self.stamp
    }

    fn interior(&self) -> Interior {
        Interior::Behind
    }

    fn encloses(&self, point: W) -> bool {
        self.coords_at(point).is_some_and(|cell| self.solid.contains(cell))
    }

    fn part_around(&self, point: W) -> u32 {
        self.coords_at(point).and_then(|cell| self.solid.name_of(cell)).unwrap_or(0)
    }

    fn search(
        &self,
        search: &PartSearch<'_, W>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<W>) -> f64,
    ) {
        implicit_tree::search(self, search, max_distance, visit);
    }

    fn all_boxes(&self, test: &mut dyn FnMut(&Aabb<W>) -> bool) -> Option<bool> {
        Some(self.solid.cells().all(|coords| test(&self.block_bounds(Block { level: 0, coords }))))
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
