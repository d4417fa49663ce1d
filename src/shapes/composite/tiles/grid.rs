//! Solid cells in space: their faces, and the searches for them.

use super::super::implicit_tree::{self, Block, Coords, FacetVisitor, ImplicitTree};
use super::super::implicit_tree::{floor, nearest};
use super::super::ray_cast::RayCast;
use super::super::stamp::new_stamp;
use super::super::stepping::{Lattice, Slice, Steppable, slab_distances, step_through};
use super::super::{Facet, FacetHit, Facets, Interior, PartSearch, RayGoal};
use super::occupancy::Occupancy;
use super::word::{Layout, Word, ones};
use crate::Error;
use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Aabb, MapInline, Wide, check_point, check_size, max, min};
use crate::shapes::RayInput;
use core::ops::ControlFlow;

#[derive(Clone)]
pub(super) struct TileGrid<W> {
    pub origin: W,
    pub size: W,
    cells_per_unit: W,
    pub solid: Occupancy,
    bounds: Aabb<W>,
    /// Whether the grid is valid, and has a solid cell.
    pub is_there: bool,
    stamp: usize,
}

impl<W: Wide> TileGrid<W> {
    const LAYOUT: &'static Layout = Layout::of(W::DIM);

    pub fn new(origin: W, size: W) -> Self {
        let (solid, bounds) = (Occupancy::new(W::DIM), Aabb::empty());
        // Dividing by a negative zero would put the cells in reverse order.
        let cells_per_unit = W::from_fn(|axis| 1.0 / size[axis].abs());
        let mut grid =
            Self { origin, size, cells_per_unit, solid, bounds, is_there: false, stamp: 0 };
        grid.update_derived();
        grid
    }

    pub fn toggle(&mut self, cell: Coords) {
        self.solid.toggle(cell);
        self.update_derived();
    }

    /// Works out what follows from the cells.
    fn update_derived(&mut self) {
        let ends = self.solid.extent().map_inline(|coords| Block { level: 0, coords });
        let [first, last] = ends.map_inline(|cell| self.block_bounds(cell));
        self.bounds = Aabb { min: first.min, max: last.max };
        self.is_there = self.solid.len() > 0 && self.validate().is_ok();
        self.stamp = new_stamp();
    }

    pub fn validate(&self) -> Result<(), Error> {
        check_point("tiles origin", self.origin)?;
        (0..W::DIM).try_for_each(|axis| check_size("cell size", self.size[axis]))?;
        self.bounds.check()
    }

    /// Where a cell begins on `axis`. Every face comes from this, so neighbours meet exactly.
    #[inline]
    fn border(&self, axis: usize, cell: i64) -> f64 {
        self.origin[axis] + cell as f64 * self.size[axis]
    }

    pub fn coords_at(&self, point: W) -> Option<Coords> {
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

    /// Visits each cell, from a first to a last, that has an exposed face. Returns whether any of them
    /// is in a word, unless `visit` breaks.
    #[inline(always)]
    fn for_each_exposed(
        &self,
        [first, last]: &[Coords; 2],
        mut visit: impl FnMut(ExposedCell<'_, W>) -> ControlFlow<()>,
    ) -> ControlFlow<(), bool> {
        // The places of the words along an axis, each with the bits that are in range on it.
        let along = |axis: usize| {
            let ends = if axis < W::DIM { [first[axis], last[axis]] } else { [0; 2] };
            let places = ends[0] >> Self::LEAF_LEVEL..(ends[1] >> Self::LEAF_LEVEL) + 1;
            places.map(move |place| (place, Self::LAYOUT.between(axis, place, ends)))
        };
        let mut has_words = false;
        for (z, in_z) in along(2) {
            for (y, in_y) in along(1) {
                for (x, in_x) in along(0) {
                    let Some(word) = self.solid.word([x, y, z]) else { continue };
                    let exposed = word.exposed[..2 * W::DIM].iter().fold(0, |any, side| any | side);
                    for bit in ones(exposed & in_x & in_y & in_z) {
                        let coords = Self::LAYOUT.cell([x, y, z], bit);
                        let bounds = self.block_bounds(Block { level: 0, coords });
                        visit(ExposedCell { bounds, word, bit })?;
                    }
                    has_words = true;
                }
            }
        }
        ControlFlow::Continue(has_words)
    }
}

struct ExposedCell<'a, W> {
    bounds: Aabb<W>,
    word: &'a Word,
    bit: u32,
}

impl<W: Wide> ExposedCell<'_, W> {
    /// The exposed faces that pass `test`, which takes an axis and the face's coordinate on it.
    #[inline(always)]
    fn faces(&self, test: impl Fn(usize, f64) -> bool) -> impl Iterator<Item = Facet<W>> {
        let is_wanted = |side: usize| {
            let border = [self.bounds.min, self.bounds.max][side % 2][side / 2];
            self.word.exposed[side] >> self.bit & u64::from(test(side / 2, border))
        };
        let sides = (0..2 * W::DIM).fold(0, |set, side| set | is_wanted(side) << side);
        let part = self.word.name(self.bit);
        ones(sides)
            .map(move |side| Facet::face(&self.bounds, side as usize / 2, side % 2 == 1, part))
    }
}

impl<W: Wide> ImplicitTree<W> for TileGrid<W> {
    const LEAF_LEVEL: u32 = Self::LAYOUT.levels;
    const FEW_CELLS: f64 = if W::IS_2D { 128.0 } else { 256.0 };

    #[inline]
    fn likely_distance(&self, _: &Aabb<W>) -> f64 {
        1.25 * self.size.min_element()
    }

    #[inline]
    fn cells_near(&self, region: &Aabb<W>) -> [Coords; 2] {
        /// Taking this off and rounding gives the cell below a border, and not the one above.
        const JUST_OVER_HALF: f64 = 0.5 + 1.0 / 65536.0;
        let [mut first, mut last] = self.solid.extent();
        let in_cells = |side: W, sign: f64| {
            let slack = (side.abs() + self.origin.abs()) * (sign * BOUNDS_PADDING);
            (side + slack - self.origin).mul_elements(self.cells_per_unit)
        };
        let (low, high) = (in_cells(region.min, -1.0), in_cells(region.max, 1.0));
        for axis in 0..W::DIM {
            // A NaN, from a size of zero or an infinite side, rules nothing out.
            let [least, most] = [first[axis], last[axis]].map_inline(f64::from);
            first[axis] = nearest(min(max(low[axis] - JUST_OVER_HALF, least), most));
            last[axis] = nearest(max(min(high[axis] - (1.0 - JUST_OVER_HALF), most), least));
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
        cells: &[Coords; 2],
        region: &Aabb<W>,
        visit: &mut FacetVisitor<'_, W>,
    ) -> ControlFlow<()> {
        self.for_each_exposed(cells, |cell| {
            let is_near = cell.bounds.overlaps(region);
            cell.faces(|axis, at| is_near & (region.min[axis] <= at) & (at <= region.max[axis]))
                .try_for_each(|face| visit(&face))
        })?;
        ControlFlow::Continue(())
    }
}

impl<W: Wide> Steppable<W> for TileGrid<W> {
    const STEP_LEVEL: u32 = Self::LAYOUT.levels;

    #[inline]
    fn lattice(&self) -> Lattice<W> {
        Lattice {
            origin: self.origin,
            cells_per_unit: self.cells_per_unit,
            extent: self.solid.extent(),
            top_level: 30,
        }
    }

    fn is_in_the_way(&self, level: u32, slice: &Slice<W>, _: &RayCast<'_, W>) -> bool {
        let [first, last] = slice.cells;
        let along = |axis: usize| first[axis] >> level..(last[axis] >> level) + 1;
        let holds = |coords| self.solid.holds_any(Block { level, coords });
        along(2).any(|z| along(1).any(|y| along(0).any(|x| holds([x, y, z]))))
    }

    #[inline]
    fn offer_facets(&self, slice: &Slice<W>, cast: &mut RayCast<'_, W>) -> bool {
        let has_words = self.for_each_exposed(&slice.cells, |cell| {
            let [entries, exits] = slab_distances(&cell.bounds, slice.inv_direction, cast);
            let within = [max(entries.max_element(), 0.0), min(exits.min_element(), cast.reach)];
            if within[0] <= within[1] {
                let [from, to] = within.map_inline(|distance| cast.ray.at(distance));
                let path = Aabb::new(from, to).grown(cast.doubt);
                for face in cell.faces(|axis, at| (path.min[axis] <= at) & (at <= path.max[axis])) {
                    match *face.vertices() {
                        [a, b, c, d] if W::IS_3D => cast.offer([a, b, c, d], face.part),
                        [a, b] if W::IS_2D => cast.offer([a, b], face.part),
                        _ => {}
                    }
                }
            }
            ControlFlow::Continue(())
        });
        has_words != ControlFlow::Continue(false)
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

    fn cast_ray(&self, ray: &RayInput<W>, goal: RayGoal, hit: &mut Option<FacetHit<W>>) {
        let magnitude = max(self.origin.max_abs(), self.bounds.max_abs());
        step_through(self, &mut RayCast::new(ray, goal, magnitude, hit));
    }

    fn all_boxes(&self, test: &mut dyn FnMut(&Aabb<W>) -> bool) -> Option<bool> {
        Some(self.solid.cells().all(|coords| test(&self.block_bounds(Block { level: 0, coords }))))
    }
}
