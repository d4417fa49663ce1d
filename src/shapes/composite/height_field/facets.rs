//! A height field's facets, and the searches for them.

use super::super::implicit_tree::{self, Block, Coords, FacetVisitor, ImplicitTree, cells_along};
use super::super::ray_cast::RayCast;
use super::super::stepping::{Lattice, Slice, Steppable, step_through};
use super::super::{Facet, FacetHit, Facets, Interior, MeshView, PartSearch, RayGoal};
use super::field::{Field, HALVES, corner_of};
use crate::math::{Aabb, MapInline, Scalar, Vector, Wide, max, min, select};
use crate::shapes::{RayInput, ShapeView};
use core::ops::ControlFlow;

impl<V: Vector> Field<V> {
    pub fn view(&self) -> ShapeView<'_, V::Wide> {
        // An empty field, and one that overflows, have no finite magnitude.
        if self.magnitude.is_finite() { MeshView::view(self) } else { ShapeView::Empty }
    }

    /// Whether a cell has a wall from each of its corners to the next.
    fn walls(&self, [x, z]: [usize; 2]) -> [bool; 4] {
        [[x.wrapping_sub(1), z], [x, z + 1], [x + 1, z], [x, z.wrapping_sub(1)]].map_inline(
            |next| {
                next[0] >= self.cells[0] || next[1] >= self.cells[1] || self.holes.contains(next)
            },
        )
    }

    /// Whether something in a cell that reaches down to `lowest` may meet a wall or the base.
    #[inline]
    fn may_meet_underside(&self, [x, z]: [usize; 2], lowest: f64) -> bool {
        let is_on_rim = (x == 0) | (z == 0) | (x + 1 == self.cells[0]) | (z + 1 == self.cells[1]);
        is_on_rim | (lowest <= self.bounds.min[1])
            || self.holes.may_exist() && self.walls([x, z]) != [false; 4]
    }

    /// Visits the triangles of a cell's base and walls whose bounds overlap `region`.
    #[inline(never)]
    fn underside_in(
        &self,
        cell: [usize; 2],
        region: &Aabb<V::Wide>,
        visit: &mut FacetVisitor<'_, V::Wide>,
    ) -> ControlFlow<()> {
        let tops = self.tops(cell);
        let bases =
            [0, 1, 2, 3].map_inline(|corner| self.point(corner_of(cell, corner), self.base));
        let mut offer = |corners: [V::Wide; 3], half: usize, side: usize| {
            let corners = V::Wide::axes_from_fn(|i| corners[i]);
            let facet = Facet::simplex(corners, self.part(cell, half), side as u8);
            if facet.bounds().overlaps(region) { visit(&facet) } else { ControlFlow::Continue(()) }
        };
        for (half, [a, b, c]) in HALVES.into_iter().enumerate() {
            offer([bases[a], bases[c], bases[b]], half, 1)?;
        }
        let is_wall = self.walls(cell);
        for (a, b) in (0..4).filter(|&a| is_wall[a]).map(|a| (a, (a + 1) % 4)) {
            offer([tops[a], bases[a], bases[b]], a / 2, 2 + 2 * a)?;
            offer([tops[a], bases[b], tops[b]], a / 2, 3 + 2 * a)?;
        }
        ControlFlow::Continue(())
    }

    /// Offers the one triangle under a ray that goes straight down, as to find the ground. Returns whether that
    /// settles the cast.
    #[inline(always)]
    fn cast_down(&self, cast: &mut RayCast<V::Wide>) -> bool {
        let RayInput { origin, direction, .. } = cast.ray;
        if (direction[0] != 0.0) | (direction[2] != 0.0) | (direction[1] > 0.0) {
            return false;
        }
        let steps =
            [0, 1].map_inline(|i| (origin[2 * i] - self.origin[2 * i]) * self.cells_per_unit[i]);
        let cell = steps.map_inline(|steps| steps as u32);
        let [x, z] = [0, 1].map_inline(|i| steps[i] - f64::from(cell[i]));
        let inset = min(min(min(x, z), 1.0 - max(x, z)), (x - z).abs());
        let is_clear = inset > 2.0 * cast.doubt * (self.cells_per_unit[0] + self.cells_per_unit[1]);
        let cell = cell.map_inline(|steps| steps as usize);
        if !is_clear
            || cell[0] >= self.cells[0]
            || cell[1] >= self.cells[1]
            || self.holes.contains(cell)
        {
            return false;
        }
        self.offer_half(cell, &self.tops(cell), usize::from(x > z), cast);
        cast.ray.at(cast.reach)[1] - cast.doubt > self.bounds.min[1]
    }

    #[inline(always)]
    fn offer_half(
        &self,
        cell: [usize; 2],
        &[first, left, last, right]: &[V::Wide; 4],
        half: usize,
        cast: &mut RayCast<V::Wide>,
    ) {
        let [b, c] = [select(half == 0, left, last), select(half == 0, last, right)];
        cast.offer([first, b, c], self.part(cell, half));
    }

    /// Whether a block has ground as high as `y`.
    #[inline]
    fn rises_to(&self, level: u32, block: [usize; 2], y: f64) -> bool {
        self.origin[1] + self.peak(level, block).to_f64() >= max(y, f64::MIN)
    }
}

/// The blocks of `level` that hold the cells from a first to a last, row by row.
#[inline(always)]
fn blocks_of(cells: &[Coords; 2], level: u32) -> impl Iterator<Item = [usize; 2]> {
    let [first, last] = cells.map_inline(|[x, _, z]| [x as usize >> level, z as usize >> level]);
    let after = move |&[x, z]: &[usize; 2]| match x < last[0] {
        true => Some([x + 1, z]),
        false => (z < last[1]).then_some([first[0], z + 1]),
    };
    core::iter::successors(Some(first), after)
}

/// The least y that the ray is near in a slice.
#[inline(always)]
fn lowest_in<W: Wide>(slice: &Slice<W>, cast: &RayCast<'_, W>) -> f64 {
    let [from, to] = slice.distances.map_inline(|distance| cast.ray.at(distance)[1]);
    min(from, to) - cast.doubt
}

impl<V: Vector> ImplicitTree<V::Wide> for Field<V> {
    const LEAF_LEVEL: u32 = 1;
    const FEW_CELLS: f64 = 48.0;

    #[inline]
    fn likely_distance(&self, target: &Aabb<V::Wide>) -> f64 {
        let center = target.center();
        let gap = |top: f64| max(target.min[1] - top, top - target.max[1]);
        let vertical = self.surface_at([center[0], center[2]]).map_or(f64::INFINITY, gap);
        max(vertical, 0.0) + 0.125 * min(self.spacing[0], self.spacing[1])
    }

    #[inline]
    fn cells_near(&self, region: &Aabb<V::Wide>) -> [Coords; 2] {
        let [x, z] = [0, 1].map_inline(|i| {
            let sides = [region.min[2 * i], region.max[2 * i]];
            cells_along(sides, self.origin[2 * i], self.spacing[i], [0, self.cells[i] as i32 - 1])
        });
        [0, 1].map_inline(|end| [x[end], 0, z[end]])
    }

    #[inline]
    fn block_bounds(&self, block: Block) -> Aabb<V::Wide> {
        let corner = |end: usize| {
            [0, 1].map_inline(|i| block.span(2 * i)[end].min(self.cells[i] as i64) as usize)
        };
        let peak = self.peak(block.level, [block.coords[0] as usize, block.coords[2] as usize]);
        let top = max(peak, self.base);
        Aabb { min: self.point(corner(0), self.base), max: self.point(corner(1), top) }
    }

    fn children(&self, Block { level, coords: [x, _, z] }: Block) -> u8 {
        let ([x, z], blocks) = ([x as usize, z as usize], self.blocks(level - 1));
        let (along_x, along_z) = (u8::from(2 * x + 1 < blocks[0]), u8::from(2 * z + 1 < blocks[1]));
        let has_ground = self.rises_to(level, [x, z], f64::MIN);
        u8::from(has_ground) * (1 + 2 * along_x) * (1 + 16 * along_z)
    }

    fn facets_in(
        &self,
        cells: &[Coords; 2],
        region: &Aabb<V::Wide>,
        visit: &mut FacetVisitor<'_, V::Wide>,
    ) -> ControlFlow<()> {
        for cell in blocks_of(cells, 0).filter(|&cell| self.rises_to(0, cell, region.min[1])) {
            let tops = self.tops(cell);
            let diagonal = Aabb::new(tops[0], tops[2]);
            let mut offer = |half: usize, corner: V::Wide| {
                let mut bounds = diagonal;
                bounds.min[1] = min(corner[1], bounds.min[1]);
                bounds.max[1] = max(corner[1], bounds.max[1]);
                if !bounds.overlaps(region) {
                    return ControlFlow::Continue(());
                }
                let corners = V::Wide::axes_from_fn(|i| tops[HALVES[half][i]]);
                visit(&Facet::simplex(corners, self.part(cell, half), 0))
            };
            offer(0, tops[1])?;
            offer(1, tops[3])?;
            if self.may_meet_underside(cell, region.min[1]) {
                self.underside_in(cell, region, visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<V: Vector> Steppable<V::Wide> for Field<V> {
    const STEP_LEVEL: u32 = 0;

    #[inline]
    fn lattice(&self) -> Lattice<V::Wide> {
        let cells_per_unit = [self.cells_per_unit[0], 0.0, self.cells_per_unit[1]];
        Lattice {
            origin: self.origin,
            cells_per_unit: V::Wide::from_fn(|axis| cells_per_unit[axis]),
            extent: [[0; 3], [self.cells[0] as i32 - 1, 0, self.cells[1] as i32 - 1]],
            top_level: self.top_level(),
        }
    }

    #[inline]
    fn is_in_the_way(&self, level: u32, slice: &Slice<V::Wide>, cast: &RayCast<V::Wide>) -> bool {
        let lowest = lowest_in(slice, cast);
        blocks_of(&slice.cells, level).any(|block| self.rises_to(level, block, lowest))
    }

    #[inline]
    fn offer_facets(&self, slice: &Slice<V::Wide>, cast: &mut RayCast<V::Wide>) -> bool {
        let (lowest, mut is_near) = (lowest_in(slice, cast), false);
        for cell in blocks_of(&slice.cells, 0).filter(|&cell| self.rises_to(0, cell, lowest)) {
            let tops @ [first, _, last, _] = self.tops(cell);
            // Most slices keep to one side of the diagonal.
            let (diagonal, ray) = (last - first, cast.ray);
            let [from, to] = slice.distances.map_inline(|distance| {
                let offset = ray.at(distance) - first;
                offset[0] * diagonal[2] - offset[2] * diagonal[0]
            });
            let margin = 2.0 * cast.doubt * (diagonal[0] + diagonal[2]);
            let [low, high] =
                [min(from, to) > margin, max(from, to) >= -margin].map_inline(usize::from);
            for half in low..high + 1 {
                self.offer_half(cell, &tops, half, cast);
            }
            // A hit may have cut the ray short of the base.
            let end = cast.ray.at(min(slice.distances[1], cast.reach))[1] - cast.doubt;
            if self.may_meet_underside(cell, if cast.ray.direction[1] < 0.0 { end } else { lowest })
            {
                let _ = self.underside_in(cell, &Aabb::everywhere(), &mut |facet| {
                    cast.offer_simplex(&V::Wide::axes_from_fn(|i| facet.vertices()[i]), facet.part);
                    ControlFlow::Continue(())
                });
            }
            is_near = true;
        }
        is_near
    }
}

impl<V: Vector> Facets<V::Wide> for Field<V> {
    fn bounds(&self) -> Aabb<V::Wide> {
        self.bounds
    }

    fn stamp(&self) -> usize {
        self.stamp
    }

    fn interior(&self) -> Interior {
        Interior::Behind
    }

    fn encloses(&self, point: V::Wide) -> bool {
        (self.bounds.min[1]..=self.bounds.max[1]).contains(&point[1])
            && self.surface_at([point[0], point[2]]).is_some_and(|top| point[1] <= top)
    }

    fn part_around(&self, point: V::Wide) -> u32 {
        let (cell, [x, z]) = self.locate([point[0], point[2]]).unwrap_or_default();
        self.part(cell, usize::from(x > z))
    }

    fn search(
        &self,
        search: &PartSearch<'_, V::Wide>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<V::Wide>) -> f64,
    ) {
        implicit_tree::search(self, search, max_distance, visit);
    }

    fn cast_ray(
        &self,
        ray: &RayInput<V::Wide>,
        goal: RayGoal,
        hit: &mut Option<FacetHit<V::Wide>>,
    ) {
        let cast = &mut RayCast::new(ray, goal, self.magnitude, hit);
        if !self.cast_down(cast) {
            step_through(self, cast);
        }
    }
}
