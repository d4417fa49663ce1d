//! Whether two shapes touch.

use super::small::{self, Small};
use super::{kernels, primitive};
use crate::math::Vector;
use crate::shapes::{Geometry, Primitive};

/// Whether the shapes share a point. Touching counts.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let cube = Aabb::new(Vec3::ZERO, Vec3::ONE);
/// assert!(intersects(&cube, &Ball::new(Vec3::new(2.0, 0.5, 0.5), 1.0)));
/// assert!(!intersects(&cube, &Ball::new(Vec3::splat(2.0), 1.0)));
/// ```
#[inline]
#[doc(alias("overlaps", "intersection_test"))]
pub fn intersects<V: Vector>(a: &impl Geometry<V>, b: &impl Geometry<V>) -> bool {
    // Comparing bounds is exact, also for a box with infinite sides.
    if let (Primitive::Aabb(a), Primitive::Aabb(b)) = (a.primitive(), b.primitive()) {
        return a.overlaps(b) & a.is_ordered() & b.is_ordered();
    }
    match (Small::new(a), Small::new(b)) {
        (Some(a), Some(b)) => small::touches(a, b) == Some(true),
        _ => primitive::with_ball(a.primitive(), b.primitive())
            .and_then(|(ball, other, _)| kernels::ball_distance(ball, other))
            .map_or_else(|| kernels::intersects(&a.view(), &b.view()), |distance| distance <= 0.0),
    }
}
