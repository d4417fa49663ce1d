//! Terrain on a grid of heights.

mod facets;
mod field;
mod holes;

use super::editable::Editable;
use crate::Error;
use crate::math::{MapInline, Scalar, Vector, Vector3, check_finite};
use crate::shapes::kernels;
use crate::shapes::{AsShapeView, Geometry, Part, ShapeView, Triangle};
use alloc::{sync::Arc, vec::Vec};
use core::fmt;
use field::{HALVES, Undo};

pub(crate) use field::Field;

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
    field: Editable<Field<V>>,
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
        Field::new(origin, spacing, columns, heights)
            .map(|field| Self { field: Editable::new(Arc::new(field)) })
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
        Arc::make_mut(&mut self.field).set_base(base);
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
        let point = [column, row];
        let undo = Undo::Height {
            point,
            height: self.heights()[row * self.columns() + column],
            base: self.base(),
        };
        self.field
            .change(|_, _| Some(undo), |field| Arc::make_mut(field).set_height(point, height));
        Ok(())
    }

    /// Makes a cell a hole, with no ground all the way down, or fills it again. The cells around a hole
    /// have walls there. It copies the data first only if a clone shares it.
    ///
    /// A cell is named by its first point, so there is one column and one row fewer than of heights.
    ///
    /// ```
    /// use carom::{glam::{Vec3, vec3}, prelude::*};
    ///
    /// let mut lawn = HeightField::new(Vec3::ZERO, [1.0, 1.0], 4, &[0.0; 16])?;
    /// lawn.set_hole(1, 1, true)?;
    /// assert!(!ray_intersects(&Ray::new(vec3(1.5, 1.0, 1.5), -Vec3::Y), &lawn));
    /// let wall = cast_ray(&Ray::new(vec3(1.5, -1.0, 1.5), Vec3::X), &lawn).unwrap();
    /// assert_eq!((wall.distance, lawn.cell(wall.part)), (0.5, Some([2, 1])));
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn set_hole(&mut self, column: usize, row: usize, hole: bool) -> Result<(), Error> {
        if !self.has_cell(column, row) {
            return Err(Error::Malformed { reason: "the field has no such cell", index: None });
        }
        if self.is_hole(column, row) != hole {
            let cell = [column, row];
            self.field.change(
                |_, _| Some(Undo::Hole(cell)),
                |field| Arc::make_mut(field).toggle_hole(cell),
            );
        }
        Ok(())
    }

    /// Whether there is such a cell, and it is a [hole](Self::set_hole).
    pub fn is_hole(&self, column: usize, row: usize) -> bool {
        self.has_cell(column, row) && self.field.holes.contains([column, row])
    }

    /// The column and the row of each hole, row by row.
    pub fn holes(&self) -> impl Iterator<Item = [usize; 2]> {
        let [columns, rows] = if self.field.holes.may_exist() { self.field.cells } else { [0; 2] };
        let cells = (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row]));
        cells.filter(|&cell| self.field.holes.contains(cell))
    }

    /// Starts a [loan](Editable::lend) of its data.
    #[cfg(feature = "std")]
    pub(crate) fn lend(&mut self) -> impl FnOnce() -> Option<Self> + use<V> {
        let restore = self.field.lend();
        || Some(Self { field: restore()? })
    }

    fn has_cell(&self, column: usize, row: usize) -> bool {
        column < self.field.cells[0] && row < self.field.cells[1]
    }

    /// Where the first point would be at height 0.
    pub fn origin(&self) -> V {
        V::narrow(self.field.origin)
    }

    /// The distance between columns, along x, and between rows, along z.
    pub fn spacing(&self) -> [V::Scalar; 2] {
        self.field.spacing.map_inline(V::Scalar::from_f64)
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

    /// The y of the surface at `x` and `z`; `None` beside the field, and in a hole.
    pub fn height_at(&self, x: V::Scalar, z: V::Scalar) -> Option<V::Scalar> {
        self.field.surface_at([x.to_f64(), z.to_f64()]).map(V::Scalar::from_f64)
    }

    /// The column and the row of the cell that a query on this field hit.
    pub fn cell(&self, part: Part) -> Option<[usize; 2]> {
        self.field.cell_of(part.index())
    }

    /// The triangle of the surface with this index, if there is one. A hole has none.
    pub fn triangle(&self, index: usize) -> Option<Triangle<V>> {
        let cell = self.field.cell_of(index).filter(|&cell| !self.field.holes.contains(cell))?;
        let tops = self.field.tops(cell);
        let [a, b, c] = HALVES[index % 2].map_inline(|corner| V::narrow(tops[corner]));
        Some(Triangle::new(a, b, c))
    }
}

impl<V: Vector> AsShapeView<V> for HeightField<V> {
    fn view(&self) -> ShapeView<'_, V::Wide> {
        kernels::field_view(&self.field)
    }
}

impl<V: Vector> Geometry<V> for HeightField<V> {
    fn validate(&self) -> Result<(), Error> {
        let is_all_holes = !self.field.bounds.is_ordered();
        if is_all_holes { Ok(()) } else { self.field.bounds.check() }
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
            .field("holes", &self.holes().collect::<Vec<_>>())
            .finish()
    }
}
