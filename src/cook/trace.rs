//! The outlines of a tile map or a sprite's mask.
//!
//! They are simplified as by Douglas and Peucker (1973). A short cut is taken only if it passes over no other corner
//! (Saalfeld, 1999), so no two outlines come to cross, and no island or hole is lost.

use super::lattice::{Lattice, Point, Ring, merged};
use crate::broadphase::{Broadphase, Bvh};
use crate::math::{Scalar, Vector2, Wide, clamp, max, ring_edges, sqrt};
use crate::shapes::{Aabb, Capsule, Geometry, Polygon, Tiles, orient2d};
use alloc::{vec, vec::Vec};
use glam::DVec2;

/// Deeper than this a stretch is halved, which keeps the work near to linear on a spiral or a comb.
const MAX_DEPTH: u32 = 24;

/// The solid cells as polygons with holes, whose edges stray from the cells' by up to `tolerance`.
///
/// Cells that touch only at a corner are in different polygons. A tolerance that is negative or not finite counts as 0,
/// which gives the exact outlines. Invalid tiles, and those beyond the range of the scalar, have none.
///
/// ```
/// use carom::{cook, glam::{Vec2, ivec2}, prelude::*};
///
/// let mut mask = Tiles::new(Vec2::ZERO, Vec2::ONE);
/// (0..20).for_each(|x| (0..=x).for_each(|y| mask.set(ivec2(x, y), true)));
/// assert_eq!(cook::trace(&mask, 0.0)[0].exterior().len(), 42);
/// assert_eq!(cook::trace(&mask, 1.0)[0].exterior().len(), 3);
/// ```
#[doc(alias("marching squares", "contour"))]
pub fn trace<V: Vector2>(tiles: &Tiles<V>, tolerance: V::Scalar) -> Vec<Polygon<V>> {
    let bounds = tiles.aabb();
    if bounds.validate().is_err() {
        return Vec::new();
    }
    let (origin, size) = (tiles.origin().widen(), tiles.cell_size().widen());
    let mut cells = Vec::from_iter(tiles.cells().map(|cell| [cell[1], cell[0]].map(i64::from)));
    cells.sort_unstable();
    let runs = cells.chunk_by(|a, b| [a[0], a[1] + 1] == *b).map(|run| {
        let ([y, left], right) = (run[0], run[0][1] + run.len() as i64);
        vec![
            Point::new(left, y),
            Point::new(right, y),
            Point::new(right, y + 1),
            Point::new(left, y + 1),
        ]
    });
    let in_cells =
        |ring: &Ring| Vec::from_iter(ring.iter().map(|it| DVec2::new(it.x as f64, it.y as f64)));
    let mut rings = Vec::from_iter(merged(&Vec::from_iter(runs)).iter().flatten().map(in_cells));
    if tolerance.is_finite() && tolerance > V::Scalar::ZERO {
        let corners = rings.iter().flatten().map(|&corner| (Aabb::new(corner, corner), corner));
        let outlines = Outlines {
            corners: Bvh::from_boxes(corners).unwrap_or_default(),
            size,
            tolerance: tolerance.to_f64(),
        };
        rings = rings.iter().map(|ring| outlines.simplified(ring)).collect();
    }
    let lattice = Lattice::new::<V::Scalar>(bounds.widen().max_abs());
    let placed =
        rings.iter().map(|ring| lattice.ring(ring.iter().map(|&corner| origin + corner * size)));
    lattice.polygons(&merged(&Vec::from_iter(placed)))
}

/// Corners are in cells.
struct Outlines {
    corners: Bvh<DVec2, DVec2>,
    size: DVec2,
    tolerance: f64,
}

impl Outlines {
    fn simplified(&self, ring: &[DVec2]) -> Vec<DVec2> {
        let first = (0..ring.len())
            .fold(0, |least, index| if ring[index].precedes(ring[least]) { index } else { least });
        let closed = [&ring[first..], &ring[..=first]].concat();
        // Three corners always stay, so that it keeps an area.
        let middle = self.farthest(&closed).0;
        let [ahead, behind] = [self.farthest(&closed[..=middle]), self.farthest(&closed[middle..])];
        let mut ends =
            [0, middle, if ahead.1 > behind.1 { ahead.0 } else { middle + behind.0 }, ring.len()];
        ends.sort_unstable();
        let mut kept = Vec::new();
        ends.windows(2).for_each(|ends| self.keep(&closed[ends[0]..=ends[1]], 0, &mut kept));
        kept
    }

    /// Adds those of a stretch's corners that must stay, but for the last.
    fn keep(&self, stretch: &[DVec2], depth: u32, kept: &mut Vec<DVec2>) {
        let (farthest, distance) = self.farthest(stretch);
        if stretch.len() <= 2
            || distance <= self.tolerance && !self.passes_a_corner(stretch, distance)
        {
            return kept.push(stretch[0]);
        }
        let split = if depth < MAX_DEPTH { farthest } else { stretch.len() / 2 };
        self.keep(&stretch[..=split], depth + 1, kept);
        self.keep(&stretch[split..], depth + 1, kept);
    }

    /// The inner corner that is farthest from the short cut, and its distance.
    fn farthest(&self, stretch: &[DVec2]) -> (usize, f64) {
        let (start, way) = (stretch[0], (stretch[stretch.len() - 1] - stretch[0]) * self.size);
        let per_squared = 1.0 / max(way.length_squared(), f64::MIN_POSITIVE);
        (1..stretch.len() - 1).fold((0, -1.0), |best, index| {
            let offset = (stretch[index] - start) * self.size;
            let distance = sqrt(
                (offset - way * clamp(offset.dot(way) * per_squared, 0.0, 1.0)).length_squared(),
            );
            if distance > best.1 { (index, distance) } else { best }
        })
    }

    /// Whether another corner is on the short cut, or between it and the stretch, which is up to `distance` from it.
    fn passes_a_corner(&self, stretch: &[DVec2], distance: f64) -> bool {
        let ends = [stretch[0], stretch[stretch.len() - 1]];
        let mut own = Vec::from_iter(stretch.iter().map(DVec2::to_array));
        own.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let (near, mut inner_count) =
            (Capsule::new(ends[0], ends[1], distance / self.size.min_element() + 0.5), 0);
        let (mut is_passed, mut end_count) = (ends[0] == ends[1], 0);
        self.corners.for_each_in(&near, |&corner| {
            let is_own = own
                .binary_search_by(|it| it[0].total_cmp(&corner.x).then(it[1].total_cmp(&corner.y)))
                .is_ok();
            end_count += usize::from(ends.contains(&corner));
            inner_count += usize::from(is_own && !ends.contains(&corner));
            is_passed = is_passed || !is_own && is_within(stretch, corner);
        });
        // A corner that is found twice is one where two outlines touch. Between two such, both could take one short cut.
        is_passed || inner_count > stretch.len() - 2 || end_count >= 4
    }
}

/// Whether a point is in or on a ring.
fn is_within(ring: &[DVec2], point: DVec2) -> bool {
    let mut is_inside = false;
    for (from, to) in ring_edges(ring) {
        let side = orient2d([from, to, point].map(Wide::to_3d), 2);
        if side == 0.0 && (from - point).dot(to - point) <= 0.0 {
            return true;
        }
        is_inside ^= (from.y > point.y) != (to.y > point.y) && (side > 0.0) == (to.y > from.y);
    }
    is_inside
}
