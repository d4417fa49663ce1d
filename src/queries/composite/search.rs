//! The midphase: searches for the parts of a composite that a query may need.

use crate::math::tolerance::TOUCHING;
use crate::math::{Aabb, Wide};
use crate::queries::convex::CastInput;
use crate::shapes::{Cuboid, PartSearch, Plane};

/// The search for the parts within `max_distance` of `bounds`. Nearest-first order only pays if
/// that distance may shrink much.
pub(super) fn near<W: Wide>(bounds: &Aabb<W>, max_distance: f64) -> PartSearch<'static, W> {
    match max_distance {
        ..=0.0 => PartSearch::Overlap(*bounds),
        _ if max_distance <= bounds.size().max_element() => {
            PartSearch::Overlap(bounds.grown(max_distance + 4.0 * TOUCHING * bounds.max_abs()))
        }
        _ => PartSearch::Nearest(bounds.grown(4.0 * TOUCHING * (bounds.max_abs()))),
    }
}

/// The search for the parts that `bounds` may hit on its way, within the rounding of the motion.
pub(super) fn ahead<W: Wide>(bounds: &Aabb<W>, cast: &CastInput<W>) -> PartSearch<'static, W> {
    let start = bounds.grown(2.0 * cast.rounding * bounds.max_abs());
    if start.check().is_ok() {
        PartSearch::Cast(start, cast.direction)
    } else {
        PartSearch::Overlap(start)
    }
}

/// A lower bound on the height above a plane of anything within `bounds`.
pub(super) fn height_above<W: Wide>(plane: &Plane<W>, bounds: &Aabb<W>) -> f64 {
    let lowest = Cuboid::aligned(bounds).support(-plane.normal);
    plane.height(lowest) - 4.0 * TOUCHING * (bounds.max_abs() + plane.point.max_abs())
}
