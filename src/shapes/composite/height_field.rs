//! Terrain on a grid of heights.

use super::implicit_tree::{self, Block, Coords, FacetVisitor, ImplicitTree, cells_along};
use super::mesh::check_count;
use super::stamp::new_stamp;
use super::{Facet, Facets, Interior, MeshView, PartSearch};
use crate::Error;
use crate::math::MapInline;
use crate::math::{
    Aabb, Real, Scalar, Vector, Vector3, Wide, check_finite, check_point, check_size,
};
use crate::math::{max, min};
use crate::shapes::kernels;
use crate::shapes::{AsShapeView, Geometry, Part, ShapeView, Triangle};
use alloc::{sync::Arc, vec, vec::Vec};
use core::fmt;
use core::ops::ControlFlow;

/// 3D terrain: heights along y on a grid in x and z, solid from there down to a flat base. Cloning
/// shares its data.
///
/// Each cell is two triangles, which meet on the diagonal from its low corner to its high one. A
/// [`Part`]'s index is that of a triangle: the cell's number, row by row, times two, plus one on the
/// side of higher x. A hit on a wall or the base names the triangle above it.
///
/// ```
/// use carom::{glam::{Vec3, vec3}, prelude::*};
///
/// // Two rows of three heights, 10 apart.
/// let ridge = HeightField::new(Vec3::ZERO, [10.0, 10.0], 3, &[0.0, 4.0, 0.0, 0.0, 4.0, 0.0])?;
/// assert_eq!(ridge.height_at(5.0, 3.0), Some(2.0));
/// assert!(contains_point(&ridge, vec3(5.0, -8.0, 3.0)));
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("Heightmap", "Terrain"))]
pub struct HeightField<V: Vector> {
    field: Arc<Field<V>>,
}

#[derive(Clone)]
pub(crate) struct Field<V: Vector> {
    origin: V,
    spacing: [V::Scalar; 2],
    /// The number of cells along x and along z.
    cells: [usize; 2],
    heights: Vec<V::Scalar>,
    base: V::Scalar,
    /// From level 1 up, the greatest height in each block, row by row.
    peaks: Vec<Vec<V::Scalar>>,
    bounds: Aabb<V::Wide>,
    /// Whether the bounds are finite.
    is_there: bool,
    stamp: usize,
}

impl<V: Vector3> HeightField<V> {
    /// The terrain whose point in column `i` and row `j` is at
    /// `origin + (i * spacing[0], heights[j * columns + i], j * spacing[1])`.
    ///
    /// The base is as far below the lowest point as the field is wide; see
    /// [`with_base`](Self::with_base).
    ///
    /// # Errors
    /// If a number is not finite, a spacing is negative, or the heights are not at least two whole
    /// rows of at least two columns.
    pub fn new(
        origin: V,
        spacing: [V::Scalar; 2],
        columns: usize,
        heights: &[V::Scalar],
    ) -> Result<Self, Error> {
        kernels::new_height_field(origin, spacing, columns, heights)
    }
}

impl<V: Vector> HeightField<V> {
    /// `V` must be 3D.
    pub(crate) fn build(
        origin: V,
        spacing: [V::Scalar; 2],
        columns: usize,
        heights: &[V::Scalar],
    ) -> Result<Self, Error> {
        check_point("height field origin", origin)?;
        spacing.iter().try_for_each(|&step| check_size("spacing", step))?;
        for (index, &height) in heights.iter().enumerate() {
            check_finite("height", height).map_err(|error| error.at(index))?;
        }
        check_count("heights", heights.len(), 0)?;
        check_count("columns", columns, 2)?;
        check_count("rows", heights.len() / columns, 2)?;
        if !heights.len().is_multiple_of(columns) {
            return Err(Error::Malformed {
                reason: "the last row of heights is short",
                index: None,
            });
        }
        let cells = [columns - 1, heights.len() / columns - 1];
        let [width, length] = [0, 1].map_inline(|axis| cells[axis] as f64 * spacing[axis].to_f64());
        let lowest = heights.iter().copied().fold(heights[0], min).to_f64();
        let base = V::Scalar::round_down(lowest - max(width, length));
        let (heights, peaks) = (heights.to_vec(), Vec::new());
        let (bounds, is_there, stamp) = (Aabb::empty(), false, 0);
        let mut field =
            Field { origin, spacing, cells, heights, base, peaks, bounds, is_there, stamp };
        field.build_peaks();
        field.update_derived();
        field.bounds.check()?;
        Ok(Self { field: Arc::new(field) })
    }

    /// The same terrain, solid down to the height `base`.
    ///
    /// # Errors
    /// If `base` is not finite, or is above one of the heights.
    pub fn with_base(mut self, base: V::Scalar) -> Result<Self, Error> {
        check_finite("base", base)?;
        if let index @ Some(_) = self.heights().iter().position(|&height| height < base) {
            return Err(Error::Malformed { reason: "the height is below the base", index });
        }
        let field = Arc::make_mut(&mut self.field);
        field.base = base;
        field.update_derived();
        Ok(self)
    }

    /// Changes one height, in time logarithmic in the field's size. The base sinks with it, if it
    /// must. It copies the data first only if a clone shares it.
    ///
    /// # Errors
    /// If there is no such point, or `height` is not finite.
    pub fn set_height(
        &mut self,
        column: usize,
        row: usize,
        height: V::Scalar,
    ) -> Result<(), Error> {
        check_finite("height", height)?;
        if column >= self.columns() || row >= self.rows() {
            return Err(Error::Malformed { reason: "the field has no such point", index: None });
        }
        kernels::set_height(&mut self.field, [column, row], height);
        Ok(())
    }

    /// Where the first point would be at height 0.
    pub fn origin(&self) -> V {
        self.field.origin
    }

    /// The distance between columns, along x, and between rows, along z.
    pub fn spacing(&self) -> [V::Scalar; 2] {
        self.field.spacing
    }

    /// The number of heights in a row.
    pub fn columns(&self) -> usize {
        self.field.cells[0] + 1
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.field.cells[1] + 1
    }

    /// The heights above the origin, row by row.
    pub fn heights(&self) -> &[V::Scalar] {
        &self.field.heights
    }

    /// The height, above the origin, at which the solid ends.
    pub fn base(&self) -> V::Scalar {
        self.field.base
    }

    /// The y of the surface at `x` and `z`; `None` beside the field.
    pub fn height_at(&self, x: V::Scalar, z: V::Scalar) -> Option<V::Scalar> {
        self.field.surface_at([x.to_f64(), z.to_f64()]).map(V::Scalar::from_f64)
    }

    /// The column and the row of the cell that a query on this field hit.
    pub fn cell(&self, part: Part) -> Option<[usize; 2]> {
        self.field.cell_of(part.index())
    }

    /// The triangle of the surface with this index, if there is one.
    pub fn triangle(&self, index: usize) -> Option<Triangle<V>> {
        let tops = self.field.tops(self.field.cell_of(index)?);
        let [a, b, c] = HALVES[index % 2].map_inline(|corner| V::narrow(tops[corner]));
        Some(Triangle::new(a, b, c))
    }
}

/// The steps in x and z to a cell's corners, anticlockwise as seen from above.
const CORNERS: [[usize; 2]; 4] = [[0, 0], [0, 1], [1, 1], [1, 0]];
/// The corners of a cell's two triangles.
const HALVES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

impl<V: Vector> Field<V> {
    pub fn view(&self) -> ShapeView<'_, V::Wide> {
        if self.is_there { MeshView::view(self) } else { ShapeView::Empty }
    }

    pub fn set_height(&mut self, [column, row]: [usize; 2], height: V::Scalar) {
        self.heights[row * (self.cells[0] + 1) + column] = height;
        self.base = min(height, self.base);
        let cells_at = |point: usize, cells: usize| [point.saturating_sub(1), point.min(cells - 1)];
        let (columns, rows) = (cells_at(column, self.cells[0]), cells_at(row, self.cells[1]));
        for level in 1..=self.peaks.len() as u32 {
            for corner in 0..4 {
                self.update_peak(level, [columns[corner % 2] >> level, rows[corner / 2] >> level]);
            }
        }
        self.update_derived();
    }

    /// Works out what follows from the peaks and the base.
    fn update_derived(&mut self) {
        self.bounds = self.block_bounds(Block { level: self.peaks.len() as u32, coords: [0; 3] });
        self.is_there = self.bounds.check().is_ok();
        self.stamp = new_stamp();
    }

    fn cell_of(&self, triangle: usize) -> Option<[usize; 2]> {
        let (column, row) = (triangle / 2 % self.cells[0], triangle / 2 / self.cells[0]);
        (row < self.cells[1]).then_some([column, row])
    }

    #[inline]
    fn height(&self, [column, row]: [usize; 2]) -> V::Scalar {
        self.heights[row * (self.cells[0] + 1) + column]
    }

    #[inline]
    fn point(&self, [column, row]: [usize; 2], height: V::Scalar) -> V::Wide {
        let [width, length] = self.spacing.map_inline(Scalar::to_f64);
        let offset = [column as f64 * width, height.to_f64(), row as f64 * length];
        self.origin.widen() + V::Wide::from_fn(|axis| offset[axis])
    }

    #[inline]
    fn tops(&self, [column, row]: [usize; 2]) -> [V::Wide; 4] {
        CORNERS.map_inline(|[x, z]| {
            self.point([column + x, row + z], self.height([column + x, row + z]))
        })
    }

    /// The cell that holds an x and a z, and how far across it they are.
    fn locate(&self, coords: [f64; 2]) -> Option<([usize; 2], [f64; 2])> {
        let (bounds, mut cell, mut fractions) = (&self.bounds, [0; 2], [0.0; 2]);
        for i in 0..2 {
            let (low, high) = (bounds.min[2 * i], bounds.max[2 * i]);
            let offset = (low..=high).contains(&coords[i]).then_some(coords[i] - low)?;
            let steps = max(offset / self.spacing[i].to_f64(), 0.0);
            cell[i] = (steps as usize).min(self.cells[i] - 1);
            fractions[i] = steps - cell[i] as f64;
        }
        Some((cell, fractions))
    }

    fn surface_at(&self, coords: [f64; 2]) -> Option<f64> {
        let (cell, [x, z]) = self.locate(coords)?;
        let tops = self.tops(cell).map_inline(|top| top[1]);
        let (between, most, least) = if x > z { (tops[3], x, z) } else { (tops[1], z, x) };
        Some(tops[0] + (between - tops[0]) * most + (tops[2] - between) * least)
    }

    /// The number of blocks along x and along z.
    #[inline]
    fn blocks(&self, level: u32) -> [usize; 2] {
        self.cells.map_inline(|cells| ((cells - 1) >> level) + 1)
    }

    fn peak(&self, level: u32, [x, z]: [usize; 2]) -> V::Scalar {
        if level == 0 {
            let heights = CORNERS.map_inline(|step| self.height([x + step[0], z + step[1]]));
            return heights.into_iter().fold(heights[0], max);
        }
        self.peaks[level as usize - 1][z * self.blocks(level)[0] + x]
    }

    fn update_peak(&mut self, level: u32, [x, z]: [usize; 2]) {
        let ([width, length], at) = (self.blocks(level - 1), z * self.blocks(level)[0] + x);
        let below =
            CORNERS.map_inline(|[i, j]| [(2 * x + i).min(width - 1), (2 * z + j).min(length - 1)]);
        let peaks = below.map_inline(|block| self.peak(level - 1, block));
        self.peaks[level as usize - 1][at] = peaks.into_iter().fold(peaks[0], max);
    }

    /// Visits the triangles of a cell's base and walls whose bounds overlap `region`.
    #[inline(never)]
    fn underside_in(
        &self,
        [x, z]: [usize; 2],
        region: &Aabb<V::Wide>,
        visit: &mut FacetVisitor<'_, V::Wide>,
    ) -> ControlFlow<()> {
        let (tops, first) = (self.tops([x, z]), 2 * (z * self.cells[0] + x));
        let bases = CORNERS.map_inline(|step| self.point([x + step[0], z + step[1]], self.base));
        let mut offer = |corners: [V::Wide; 3], half: usize, side: usize| {
            let corners = V::Wide::axes_from_fn(|i| corners[i]);
            let facet = Facet::simplex(corners, (first + half) as u32, side as u8);
            if facet.bounds().overlaps(region) { visit(&facet) } else { ControlFlow::Continue(()) }
        };
        for (half, [a, b, c]) in HALVES.into_iter().enumerate() {
            offer([bases[a], bases[c], bases[b]], half, 1)?;
        }
        let is_wall = self.walls([x, z]);
        for (a, b) in (0..4).filter(|&a| is_wall[a]).map(|a| (a, (a + 1) % 4)) {
            offer([tops[a], bases[a], bases[b]], a / 2, 2 + 2 * a)?;
            offer([tops[a], bases[b], tops[b]], a / 2, 3 + 2 * a)?;
        }
        ControlFlow::Continue(())
    }

    /// Whether a cell has a wall from each of its [`CORNERS`] to the next.
    #[inline]
    fn walls(&self, [x, z]: [usize; 2]) -> [bool; 4] {
        [x == 0, z + 1 == self.cells[1], x + 1 == self.cells[0], z == 0]
    }

    fn build_peaks(&mut self) {
        for level in 1..32 {
            let [width, length] = self.blocks(level);
            self.peaks.push(vec![self.base; width * length]);
            (0..width * length).for_each(|at| self.update_peak(level, [at % width, at / width]));
            if width * length == 1 {
                break;
            }
        }
    }
}

impl<V: Vector> ImplicitTree<V::Wide> for Field<V> {
    const LEAF_LEVEL: u32 = 1;
    const FEW_CELLS: f64 = 48.0;

    #[inline]
    fn cells_near(&self, region: &Aabb<V::Wide>) -> [Coords; 2] {
        let [x, z] = [0, 1].map_inline(|i| {
            let sides = [region.min[2 * i], region.max[2 * i]];
            let (origin, size) = (self.origin[2 * i].to_f64(), self.spacing[i].to_f64());
            cells_along(sides, origin, size, [0, self.cells[i] as i32 - 1])
        });
        [0, 1].map_inline(|end| [x[end], 0, z[end]])
    }

    #[inline]
    fn block_bounds(&self, block: Block) -> Aabb<V::Wide> {
        let corner = |end: usize| {
            [0, 1].map_inline(|i| block.span(2 * i)[end].min(self.cells[i] as i64) as usize)
        };
        let peak = self.peak(block.level, [block.coords[0] as usize, block.coords[2] as usize]);
        Aabb { min: self.point(corner(0), self.base), max: self.point(corner(1), peak) }
    }

    fn children(&self, block: Block) -> u8 {
        let blocks = self.blocks(block.level - 1);
        let exists =
            |[x, y, z]: Coords| y == 0 && (x as usize) < blocks[0] && (z as usize) < blocks[1];
        let first = block.first_child();
        (0..8).fold(0, |set, which| set | u8::from(exists(first.neighbour(which).coords)) << which)
    }

    fn facets_in(
        &self,
        [first, last]: &[Coords; 2],
        region: &Aabb<V::Wide>,
        visit: &mut FacetVisitor<'_, V::Wide>,
    ) -> ControlFlow<()> {
        let reaches_base = region.min[1] <= self.bounds.min[1];
        for z in first[2] as usize..last[2] as usize + 1 {
            for x in first[0] as usize..last[0] as usize + 1 {
                let tops = self.tops([x, z]);
                let diagonal = Aabb::new(tops[0], tops[2]);
                if max(diagonal.max[1], max(tops[1][1], tops[3][1])) < region.min[1] {
                    continue;
                }
                let mut offer = |half: usize, corner: V::Wide| {
                    let mut bounds = diagonal;
                    bounds.min[1] = min(corner[1], bounds.min[1]);
                    bounds.max[1] = max(corner[1], bounds.max[1]);
                    if !bounds.overlaps(region) {
                        return ControlFlow::Continue(());
                    }
                    let corners = V::Wide::axes_from_fn(|i| tops[HALVES[half][i]]);
                    visit(&Facet::simplex(corners, (2 * (z * self.cells[0] + x) + half) as u32, 0))
                };
                offer(0, tops[1])?;
                offer(1, tops[3])?;
                if reaches_base || self.walls([x, z]) != [false; 4] {
                    self.underside_in([x, z], region, visit)?;
                }
            }
        }
        ControlFlow::Continue(())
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
        let ([column, row], [x, z]) = self.locate([point[0], point[2]]).unwrap_or_default();
        2 * (row * self.cells[0] + column) as u32 + u32::from(x > z)
    }

    fn search(
        &self,
        search: &PartSearch<'_, V::Wide>,
        max_distance: f64,
        visit: &mut dyn FnMut(&Facet<V::Wide>) -> f64,
    ) {
        implicit_tree::search(self, search, max_distance, visit);
    }
}

impl<V: Vector> AsShapeView<V> for HeightField<V> {
    fn view(&self) -> ShapeView<'_, V::Wide> {
        kernels::field_view(&self.field)
    }
}

impl<V: Vector> Geometry<V> for HeightField<V> {
    fn validate(&self) -> Result<(), Error> {
        self.field.bounds.check()
    }
}

impl<V: Vector> fmt::Debug for HeightField<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeightField")
            .field("origin", &self.origin())
            .field("spacing", &self.spacing())
            .field("columns", &self.columns())
            .field("heights", &self.heights())
            .field("base", &self.base())
            .finish()
    }
}
