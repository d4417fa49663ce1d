//! Whether one shape is inside another.

use super::dispatch;
use crate::math::Vector;
use crate::shapes::{self, Geometry, Primitive, ShapeView};

/// Whether `inner` is wholly inside `outer`. It may touch the boundary.
///
/// A surface contains no solid. In a compound, `inner` may span children that are boxes, hulls or
/// other sharp polytopes. With other children, each convex piece of `inner` must lie within one.
///
/// Where a cylinder, cone or custom shape is inside a curved one, it may stick
/// out by up to 1/4096 of its radius; all other pairs are exact to rounding.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let outer = Obb::from_angle(Vec2::ZERO, Vec2::new(4.0, 2.0), 0.3);
/// assert!(contains(&outer, &Obb::from_angle(Vec2::ZERO, Vec2::new(3.0, 1.0), 0.4)));
/// assert!(!contains(&outer, &Obb::from_angle(Vec2::ZERO, Vec2::new(3.0, 1.0), 1.4)));
/// ```
#[inline]
pub fn contains<V: Vector>(outer: &impl Geometry<V>, inner: &impl Geometry<V>) -> bool {
    match (outer.primitive(), inner.primitive(), inner.view()) {
        // Comparing bounds is exact, also for a box with infinite sides.
        (Primitive::Aabb(outer), Primitive::Aabb(inner), _) => {
            inner.is_ordered() && outer.encloses(inner)
        }
        (Primitive::Aabb(outer), _, inner @ (ShapeView::Convex(_) | ShapeView::HalfSpace(_))) => {
            outer.widen().encloses(&shapes::kernels::bounds(&inner))
        }
        (.., inner) => dispatch::contains(&outer.view(), &inner),
    }
}
