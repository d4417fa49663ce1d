//! A height field's data: its heights and holes, and the peaks of its blocks.

use super::super::editable::Reversible;
use super::super::mesh::check_count;
use super::super::stamp::new_stamp;
use super::holes::Holes;
use crate::Error;
use crate::math::{Aabb, MapInline, Real, Scalar, Vector, max, min};
use crate::math::{check_finite, check_point, check_size};
use alloc::{sync::Arc, vec, vec::Vec};

/// The steps in x and z to a cell's corners, anticlockwise as seen from above.
pub(super) const CORNERS: [[usize; 2]; 4] = [[0, 0], [0, 1], [1, 1], [1, 0]];
/// The corners of a cell's two triangles.
pub(super) const HALVES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

#[derive(Clone)]
pub(crate) struct Field<V: Vector> {
    pub(super) origin: V::Wide,
    pub(super) spacing: [f64; 2],
    /// One over each spacing.
    pub(super) cells_per_unit: [f64; 2],
    /// The number of cells along x and along z.
    pub(super) cells: [usize; 2],
    pub(super) heights: Vec<V::Scalar>,
    pub(super) base: V::Scalar,
    pub(super) holes: Holes,
    /// From level 1 up, the greatest height of any ground in each block, row by row.
    peaks: Vec<Vec<V::Scalar>>,
    /// Empty if there is no ground.
    pub(super) bounds: Aabb<V::Wide>,
    /// The largest number that goes into a vertex.
    pub(super) magnitude: f64,
    pub(super) stamp: usize,
}

#[cfg_attr(
    not(feature = "std"),
    allow(dead_code, reason = "only an unwinding panic undoes an edit")
)]
pub(crate) enum Undo<S> {
    Height { point: [usize; 2], height: S, base: S },
    Hole([usize; 2]),
}

impl<V: Vector> Reversible for Field<V> {
    type Undo = Undo<V::Scalar>;

    fn undo(field: &mut Arc<Self>, undo: Self::Undo) {
        let field = Arc::make_mut(field);
        match undo {
            Undo::Height { point, height, base } => {
                field.set_height(point, height);
                field.set_base(base);
            }
            Undo::Hole(cell) => field.toggle_hole(cell),
        }
    }
}

impl<V: Vector> Field<V> {
    pub(super) fn new(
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
            let reason = "the last row of heights is short";
            return Err(Error::Malformed { reason, index: None });
        }
        let cells = [columns - 1, heights.len() / columns - 1];
        // Dividing by a negative zero would put the cells in reverse order.
        let spacing = spacing.map_inline(|step| step.to_f64().abs());
        let [width, length] = [0, 1].map_inline(|axis| cells[axis] as f64 * spacing[axis]);
        let lowest = heights.iter().copied().fold(heights[0], min).to_f64();
        let mut field = Self {
            origin: origin.widen(),
            spacing,
            cells_per_unit: spacing.map_inline(|width| 1.0 / width),
            cells,
            heights: heights.to_vec(),
            base: V::Scalar::round_down(lowest - max(width, length)),
            holes: Holes::default(),
            peaks: Vec::new(),
            bounds: Aabb::empty(),
            magnitude: 0.0,
            stamp: 0,
        };
        field.build_peaks();
        field.update_derived();
        field.bounds.check().map(|()| field)
    }

    pub(super) fn set_base(&mut self, base: V::Scalar) {
        self.base = base;
        self.update_derived();
    }

    pub fn set_height(&mut self, [column, row]: [usize; 2], height: V::Scalar) {
        self.heights[row * (self.cells[0] + 1) + column] = height;
        self.base = min(height, self.base);
        let cells_at = |point: usize, cells: usize| [point.saturating_sub(1), point.min(cells - 1)];
        self.update_around(cells_at(column, self.cells[0]), cells_at(row, self.cells[1]));
    }

    pub fn toggle_hole(&mut self, cell: [usize; 2]) {
        self.holes.toggle(cell, self.cells);
        self.update_around([cell[0]; 2], [cell[1]; 2]);
    }

    /// Works out what follows from a change to the cells in two columns and two rows.
    fn update_around(&mut self, columns: [usize; 2], rows: [usize; 2]) {
        for level in 1..=self.top_level() {
            for corner in 0..4 {
                self.update_peak(level, [columns[corner % 2] >> level, rows[corner / 2] >> level]);
            }
        }
        self.update_derived();
    }

    /// Works out what follows from the peaks and the base.
    fn update_derived(&mut self) {
        let peak = self.peak(self.top_level(), [0; 2]);
        self.bounds =
            self.holes.span_of_ground(self.cells).map_or(Aabb::empty(), |[first, last]| Aabb {
                min: self.point(first, self.base),
                max: self.point(last, peak),
            });
        self.magnitude = max(self.origin.abs().max_element(), self.bounds.max_abs());
        self.stamp = new_stamp();
    }

    /// The cell that has this triangle.
    pub(super) fn cell_of(&self, triangle: usize) -> Option<[usize; 2]> {
        let (column, row) = (triangle / 2 % self.cells[0], triangle / 2 / self.cells[0]);
        (row < self.cells[1]).then_some([column, row])
    }

    /// The index of one of a cell's triangles.
    #[inline]
    pub(super) fn part(&self, [column, row]: [usize; 2], half: usize) -> u32 {
        (2 * (row * self.cells[0] + column) + half) as u32
    }

    #[inline(always)]
    pub(super) fn point(&self, [column, row]: [usize; 2], height: V::Scalar) -> V::Wide {
        let [x, z] = [column, row].map_inline(|steps| f64::from(steps as u32));
        let offset = [x * self.spacing[0], height.to_f64(), z * self.spacing[1]];
        self.origin + V::Wide::from_fn(|axis| offset[axis])
    }

    /// The heights of a cell's [`CORNERS`].
    #[inline(always)]
    fn corner_heights(&self, [column, row]: [usize; 2]) -> [V::Scalar; 4] {
        let stride = self.cells[0] + 1;
        let heights = &self.heights[row * stride + column..][..stride + 2];
        CORNERS.map_inline(|[x, z]| heights[z * stride + x])
    }

    /// The points of the surface at a cell's [`CORNERS`].
    #[inline(always)]
    pub(super) fn tops(&self, cell: [usize; 2]) -> [V::Wide; 4] {
        let heights = self.corner_heights(cell);
        [0, 1, 2, 3].map_inline(
            #[inline(always)]
            |at| self.point(corner_of(cell, at), heights[at]),
        )
    }

    /// The cell with ground that holds an x and a z, and how far across it they are.
    pub(super) fn locate(&self, coords: [f64; 2]) -> Option<([usize; 2], [f64; 2])> {
        let (mut cell, mut fractions) = ([0; 2], [0.0; 2]);
        for i in 0..2 {
            let span = self.bounds.min[2 * i]..=self.bounds.max[2 * i];
            let offset = span.contains(&coords[i]).then_some(coords[i] - self.origin[2 * i])?;
            let steps = max(offset / self.spacing[i], 0.0);
            cell[i] = (steps as u32 as usize).min(self.cells[i] - 1);
            fractions[i] = steps - f64::from(cell[i] as u32);
        }
        if self.holes.contains(cell) {
            self.locate_on_rim(cell, fractions)
        } else {
            Some((cell, fractions))
        }
    }

    /// A place on the low border of a hole may be on the ground before it.
    #[cold]
    fn locate_on_rim(&self, hole: [usize; 2], at: [f64; 2]) -> Option<([usize; 2], [f64; 2])> {
        CORNERS.into_iter().find_map(|back| {
            let cell = [hole[0].checked_sub(back[0])?, hole[1].checked_sub(back[1])?];
            let fractions = [0, 1].map_inline(|i| at[i] + back[i] as f64);
            let is_on = fractions[0] <= 1.0 && fractions[1] <= 1.0 && !self.holes.contains(cell);
            is_on.then_some((cell, fractions))
        })
    }

    pub(super) fn surface_at(&self, coords: [f64; 2]) -> Option<f64> {
        let (cell, [x, z]) = self.locate(coords)?;
        let tops = self.corner_heights(cell).map_inline(|height| self.origin[1] + height.to_f64());
        let between = tops[if x > z { 3 } else { 1 }];
        Some(tops[0] + (between - tops[0]) * max(x, z) + (tops[2] - between) * min(x, z))
    }

    /// The level at which one block holds every cell.
    #[inline]
    pub(super) fn top_level(&self) -> u32 {
        self.peaks.len() as u32
    }

    /// The number of blocks along x and along z.
    #[inline]
    pub(super) fn blocks(&self, level: u32) -> [usize; 2] {
        self.cells.map_inline(|cells| ((cells - 1) >> level) + 1)
    }

    /// The greatest height of any ground in a block; -∞ if it is all holes.
    #[inline]
    pub(super) fn peak(&self, level: u32, [x, z]: [usize; 2]) -> V::Scalar {
        if level > 0 {
            return self.peaks[level as usize - 1][z * self.blocks(level)[0] + x];
        }
        let [a, b, c, d] = self.corner_heights([x, z]);
        if self.holes.contains([x, z]) { -V::Scalar::INFINITY } else { max(max(a, b), max(c, d)) }
    }

    fn update_peak(&mut self, level: u32, [x, z]: [usize; 2]) {
        let ([width, length], at) = (self.blocks(level - 1), z * self.blocks(level)[0] + x);
        let below =
            |&[i, j]: &[usize; 2]| [(2 * x + i).min(width - 1), (2 * z + j).min(length - 1)];
        let peaks = CORNERS.iter().map(|step| self.peak(level - 1, below(step)));
        self.peaks[level as usize - 1][at] = peaks.fold(-V::Scalar::INFINITY, max);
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

/// The point of the grid at one of a cell's [`CORNERS`].
#[inline(always)]
pub(super) fn corner_of([column, row]: [usize; 2], corner: usize) -> [usize; 2] {
    [column + CORNERS[corner][0], row + CORNERS[corner][1]]
}
