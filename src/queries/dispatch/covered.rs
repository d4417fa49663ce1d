//! Whether the face where a ray hits a compound's child is covered by another child.

use super::pair_queries::intersects;
use crate::math::tolerance::COVERED_SURFACE;
use crate::math::{MapInline, Wide};
use crate::queries::composite::point::nudged;
use crate::queries::convex::RayOutput;
use crate::shapes::{CompoundView, RayInput, ShapeView};

/// How far a hit may be from another that is at the same place.
#[inline]
pub(super) fn rounding_at<W: Wide>(ray: &RayInput<W>, hit: &RayOutput<W>) -> f64 {
    COVERED_SURFACE * (ray.origin.max_abs() + hit.distance)
}

/// Points just behind and just in front of the face of `child` that a ray hit, clear of its edges.
fn probes<W: Wide>(ray: &RayInput<W>, child: &ShapeView<W>, hit: &RayOutput<W>) -> [W; 2] {
    let (point, center) = (ray.at(hit.distance), child.center());
    let rounding = rounding_at(ray, hit) + COVERED_SURFACE * center.max_abs();
    let spot = nudged(point, center - hit.normal * hit.normal.dot(center - point), rounding);
    [-rounding, rounding].map_inline(|step| spot + hit.normal * step)
}

/// Whether the face that a ray hit lies against another child, or within one.
pub(super) fn is_covered<W: Wide>(
    ray: &RayInput<W>,
    children: &CompoundView<W>,
    child: &ShapeView<W>,
    hit: &RayOutput<W>,
) -> bool {
    let front = ShapeView::point(probes(ray, child, hit)[1]);
    children.any_in(&front.bounds(), |other| intersects(&front, other))
}

/// Whether the face that a ray hit lies against another child.
pub(super) fn is_seam<W: Wide>(
    ray: &RayInput<W>,
    children: &CompoundView<W>,
    child: &ShapeView<W>,
    hit: &RayOutput<W>,
) -> bool {
    let [back, front] = probes(ray, child, hit).map_inline(ShapeView::point);
    children.any_in(&front.bounds(), |other| intersects(&front, other) && !intersects(&back, other))
}
