//! Whether a pair touches, told from its manifolds where they leave no doubt.
//!
//! Resting shapes barely touch, or barely do not, which is when an overlap test is slowest.

use crate::math::tolerance::{NEAR_CONTACT, SUPPORT_ULPS};
use crate::math::{Aabb, Scalar, Vector, Wide, max};
use crate::queries::distance_bounds::DistanceBounds;
use crate::queries::{Manifold, kernels};
use crate::shapes::{ConvexProxy, Core, ShapeView};

/// `Some` if the `manifolds` and the `distance` of two shapes, which lie within `bounds`, decide it.
#[inline(always)]
pub(super) fn clearly_touch<V: Vector>(
    shapes: [&ShapeView<V::Wide>; 2],
    [a, b]: [Aabb<V::Wide>; 2],
    manifolds: &[Manifold<V>],
    distance: DistanceBounds,
) -> Option<bool> {
    let precision = NEAR_CONTACT + SUPPORT_ULPS * V::Scalar::EPSILON.to_f64();
    let rounding = precision * (a.max_abs() + b.max_abs());
    if distance.most < -rounding || distance.least > rounding {
        return Some(distance.least < 0.0);
    }
    let manifold = manifolds.first()?;
    let [ShapeView::Convex(convex_a), ShapeView::Convex(convex_b)] = shapes else { return None };

    let normal = manifold.normal.widen();
    let (mut deepest, mut sum, mut overlaps) = (f64::MIN, V::Wide::ZERO, 0.0);
    for point in manifold.points() {
        let depth = point.depth.to_f64();
        deepest = max(deepest, depth);
        if depth > 0.0 {
            sum += point.point_a.widen() + normal * (0.5 * depth);
            overlaps += 1.0;
        }
    }
    if deepest > rounding {
        // The shapes have crept since the last solve. The manifold suggests a proof: a point in both shapes,
        let point = sum / overlaps;
        (is_inside(point, shapes[0]) && is_inside(point, shapes[1])).then_some(true)
    } else {
        // or a plane between them.
        let gap = (convex_a.support(-normal) - convex_b.support(normal)).dot(normal);
        (gap > rounding).then_some(false)
    }
}

#[inline(never)]
fn is_inside<W: Wide>(point: W, shape: &ShapeView<W>) -> bool {
    // The point is just under the surface, where GJK would take several times as long.
    if let ShapeView::Convex(ConvexProxy { core: Core::Hull(hull, transform), .. }) = shape
        && hull.is_well_conditioned()
    {
        let local = transform.local_point(point);
        let planes = hull.normals().iter().zip(hull.face_points());
        return planes.fold(true, |all, (normal, &on)| all & (normal.dot(local - on) < 0.0));
    }
    kernels::intersects(&ShapeView::point(point), shape)
}
