//! Any bounded shape as the cells of a grid.

use crate::Error;
use crate::math::tolerance::CLEAR_CUT;
use crate::math::{Aabb, Scalar, Vector, Wide, max, min};
use crate::queries::dispatch;
use crate::shapes::{AsShapeView, Composite, Geometry, ShapeView, Tiles, measure_of};

/// The most cells within a shape's bounds.
const MAX_CELLS: usize = 1 << 26;
/// A solid that reaches into a cell by no more than this many roundings only touches it,
const TOUCHING_ULPS: f64 = 2.0;
/// unless that is more than this fraction of the cell.
const MAX_TOUCHING: f64 = 1.0 / 64.0;

/// The cells that a shape overlaps, in a grid as [`Tiles::new`] makes it.
///
/// A solid fills its inside, and leaves out the cells that it only touches. A shape with no inside, such as a mesh that
/// is not solid, takes every cell that it touches, so it leaves no gaps.
///
/// ```
/// use carom::{cook, glam::{Vec2, vec2}, prelude::*};
///
/// let tiles = cook::voxelize(&Aabb::new(Vec2::ZERO, vec2(3.0, 1.5)), Vec2::ZERO, Vec2::ONE)?;
/// assert_eq!(tiles.len(), 6);
/// # Ok::<(), carom::Error>(())
/// ```
///
/// # Errors
/// If the shape or the grid is invalid, or the shape's bounds hold more than 2²⁶ cells or reach past the grid's `i32`
/// coordinates.
#[doc(alias = "rasterize")]
pub fn voxelize<V: Vector>(
    shape: &impl Geometry<V>,
    origin: V,
    cell_size: V,
) -> Result<Tiles<V>, Error> {
    let mut tiles = Tiles::new(origin, cell_size);
    shape.validate().and(tiles.validate())?;
    let (view, grid) = (
        shape.view(),
        Grid {
            origin: origin.widen(),
            size: cell_size.widen(),
            epsilon: V::Scalar::EPSILON.to_f64(),
        },
    );
    if matches!(view, ShapeView::Empty) {
        return Ok(tiles);
    }
    let cells = grid.cells_near(&view);
    let size = view.bounds().size();
    let count =
        (0..V::DIM).map(|axis| max(libm::ceil(size[axis] / grid.size[axis]), 1.0)).product::<f64>();
    if count > MAX_CELLS as f64 || !size.is_finite() {
        return Err(Error::TooMany { name: "cells within the shape's bounds", limit: MAX_CELLS });
    } else if cells.max_abs() > f64::from(i32::MAX) {
        return Err(Error::TooMany {
            name: "cells between the origin and the shape",
            limit: i32::MAX as usize,
        });
    }
    grid.add(&view, &mut |corner| {
        let mut cell = V::Cell::default();
        (0..V::DIM).for_each(|axis| cell[axis] = corner[axis] as i32);
        tiles.set(cell, true);
    });
    Ok(tiles)
}

/// A block of cells is a box in cell coordinates.
struct Grid<W> {
    origin: W,
    size: W,
    epsilon: f64,
}

impl<W: Wide> Grid<W> {
    fn cells_near(&self, shape: &ShapeView<W>) -> Aabb<W> {
        let Aabb { min, max } = shape.bounds();
        let at = |point: W, axis: usize| (point[axis] - self.origin[axis]) / self.size[axis];
        Aabb {
            min: W::from_fn(|axis| libm::floor(at(min, axis) - MAX_TOUCHING)),
            max: W::from_fn(|axis| libm::ceil(at(max, axis) + MAX_TOUCHING)),
        }
    }

    fn add(&self, shape: &ShapeView<W>, set: &mut dyn FnMut(W)) {
        let is_solid = match shape {
            ShapeView::Composite(Composite::Compound(children)) => {
                children.any_in(&shape.bounds(), |child| {
                    self.add(child, set);
                    false
                });
                return;
            }
            ShapeView::Composite(Composite::Mesh(mesh)) => mesh.is_solid(),
            ShapeView::Convex(proxy) => proxy.core.is_plainly_thick() || measure_of(shape) > 0.0,
            ShapeView::Empty | ShapeView::HalfSpace(_) => return,
        };
        let rounding = TOUCHING_ULPS
            * max(self.epsilon, CLEAR_CUT)
            * (shape.bounds().max_abs() + self.origin.max_abs());
        // A solid that is thinner than the rounding must still reach into some cell.
        let inset = |axis: usize| {
            min(rounding, min(MAX_TOUCHING * self.size[axis], 0.25 * shape.bounds().size()[axis]))
        };
        let inset = if is_solid { W::from_fn(inset) } else { W::ZERO };
        self.add_block(Some(shape), self.cells_near(shape), inset, set);
    }

    /// Without a `shape`, the block is known to be full.
    fn add_block(
        &self,
        shape: Option<&ShapeView<W>>,
        block: Aabb<W>,
        inset: W,
        set: &mut dyn FnMut(W),
    ) {
        let place = |corner: W| self.origin + corner.mul_elements(self.size);
        let bounds = Aabb { min: place(block.min) + inset, max: place(block.max) - inset };
        if shape.is_some_and(|shape| !dispatch::intersects(&bounds.view(), shape)) {
            return;
        }
        let axis =
            (1..W::DIM).fold(
                0,
                |most, axis| if block.size()[axis] > block.size()[most] { axis } else { most },
            );
        if block.size()[axis] <= 1.0 {
            return set(block.min);
        }
        let shape = shape.filter(|shape| {
            inset == W::ZERO
                || block.size()[axis] < 4.0
                || !dispatch::contains(shape, &bounds.view())
        });
        let (mut low, mut high) = (block, block);
        low.max[axis] = libm::floor(block.center()[axis]);
        high.min[axis] = low.max[axis];
        [low, high].into_iter().for_each(|half| self.add_block(shape, half, inset, set));
    }
}
