//! A ray's way through a grid of cells.
//!
//! It steps along the axis that the ray crosses fastest, a slice of the grid at a time, and takes all
//! the cells of that slice that the ray is within rounding of. So a ray along a border needs no special
//! case. Slices double in thickness while the way is clear, and halve where it is not.

use super::Facets;
use super::implicit_tree::Coords;
use super::ray_cast::RayCast;
use crate::math::{Aabb, MapInline, Wide, clamp, max, min};
use crate::tree::longest_axis;
use glam::DVec3;

/// The largest inverse direction. It stands in for infinity, whose product with zero is NaN.
const MAX_INV_DIRECTION: f64 = 1e200;

/// Where a grid's cells are. On an axis that it does not divide, its one cell is infinitely wide.
pub(super) struct Lattice<W> {
    pub origin: W,
    pub cells_per_unit: W,
    /// The first and the last cell.
    pub extent: [Coords; 2],
    /// The level of the largest blocks.
    pub top_level: u32,
}

/// A stretch of a ray, and the cells that it is near.
pub(super) struct Slice<W> {
    /// A first and a last.
    pub cells: [Coords; 2],
    pub distances: [f64; 2],
    pub inv_direction: W,
}

pub(super) trait Steppable<W: Wide>: Facets<W> {
    /// The thinnest slices are two to this power cells thick.
    const STEP_LEVEL: u32;

    fn lattice(&self) -> Lattice<W>;

    /// Whether the ray may hit any of the blocks of `level` that hold the slice's cells.
    fn is_in_the_way(&self, level: u32, slice: &Slice<W>, cast: &RayCast<'_, W>) -> bool;

    /// Offers the facets that the ray may hit in one of the thinnest slices. Returns whether it
    /// was near any.
    fn offer_facets(&self, slice: &Slice<W>, cast: &mut RayCast<'_, W>) -> bool;
}

/// The distances at which the ray enters and leaves each slab of a box that is grown by its doubt.
#[inline(always)]
pub(super) fn slab_distances<W: Wide>(
    bounds: &Aabb<W>,
    inv_direction: W,
    cast: &RayCast<'_, W>,
) -> [W; 2] {
    let Aabb { min, max } = bounds.grown(cast.doubt);
    let [low, high] =
        [min, max].map_inline(|side| (side - cast.ray.origin).mul_elements(inv_direction));
    [low.min(high), low.max(high)]
}

/// Offers the facets along the ray, nearer slices first.
#[inline(always)]
pub(super) fn step_through<W: Wide, G: Steppable<W>>(grid: &G, cast: &mut RayCast<'_, W>) {
    let Lattice { origin, cells_per_unit, extent, top_level } = grid.lattice();
    // From here on, positions are in cells.
    let in_cells = |vector: W| vector.mul_elements(cells_per_unit).to_3d();
    let (start, speed) = (in_cells(cast.ray.origin - origin), in_cells(cast.ray.direction));
    let doubt = in_cells(W::splat(cast.doubt));
    let is_precise = doubt.element_sum() < 1.0;
    if !is_precise {
        return cast.search(grid);
    }
    let invert = |speed: f64| clamp(1.0 / speed, -MAX_INV_DIRECTION, MAX_INV_DIRECTION);
    let inv_direction = W::from_fn(|axis| invert(cast.ray.direction[axis]));
    let [lowest, highest] = extent.map_inline(|cell| DVec3::from(cell.map_inline(f64::from)));
    let cell_at = |position: DVec3| {
        let within = |axis: usize| clamp(position[axis] - 0.5, lowest[axis], highest[axis]);
        [0, 1, 2].map_inline(|axis| if axis < W::DIM { round(within(axis)) } else { 0 })
    };

    let [entries, exits] = slab_distances(&grid.bounds(), inv_direction, cast);
    let (entry, exit) = (max(entries.max_element(), 0.0), exits.min_element());
    let is_entered = entry <= min(exit, cast.reach);
    if !is_entered {
        return;
    }
    let axis = longest_axis(speed);
    // A vector's own index is a branch, which the processor cannot predict.
    let along = |vector: DVec3| vector.to_array()[axis];
    let (pace, is_backwards) = (invert(along(speed)), along(speed).is_sign_negative());
    // Going backwards is going forwards in a mirror, which takes cell `c` to `!c`.
    let (mirror, sign) = (-i32::from(is_backwards), 1f64.copysign(pace));
    let (ahead, behind) = (along(start) * sign + along(doubt), along(start) * sign - along(doubt));
    let mut first = cell_at(start + speed * entry - doubt * sign)[axis] ^ mirror;
    let (end, mut level) = (extent[usize::from(!is_backwards)][axis] ^ mirror, G::STEP_LEVEL);
    loop {
        let last = (first | ((1 << level) - 1)).min(end);
        let from = max((f64::from(first) - ahead) * pace.abs(), entry);
        let leaves = (f64::from(last) + 1.0 - behind) * pace.abs();
        let to = min(leaves, min(exit, cast.reach));
        let [near, far] = [from, to].map_inline(|distance| start + speed * distance);
        let mut cells = [cell_at(near.min(far) - doubt), cell_at(near.max(far) + doubt)];
        let ends = [(first ^ mirror).min(last ^ mirror), (first ^ mirror).max(last ^ mirror)];
        cells = [0, 1].map_inline(|end| {
            [0, 1, 2].map_inline(|other| if other == axis { ends[end] } else { cells[end][other] })
        });
        let slice = Slice { cells, distances: [from, to], inv_direction };
        let is_clear = if level == G::STEP_LEVEL {
            !grid.offer_facets(&slice, cast)
        } else if grid.is_in_the_way(level, &slice, cast) {
            level -= 1;
            continue;
        } else {
            true
        };
        if last == end || (f64::from(last) + 1.0 - ahead) * pace.abs() > min(exit, cast.reach) {
            return;
        }
        first = last + 1;
        level += u32::from(is_clear & (first >> level & 1 == 0) & (level < top_level));
    }
}

/// The nearest integer to a number that is within the range of `i32`.
#[inline(always)]
fn round(value: f64) -> i32 {
    /// Adding this leaves no bits for a fraction, and the integer in the lowest ones.
    const SHIFT: f64 = (3u64 << 51) as f64;
    (value + SHIFT).to_bits() as i32
}
