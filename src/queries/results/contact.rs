//! The closest or deepest points of two shapes.

use crate::math::{Scalar, Vector, approx_by_fields};
use crate::queries::convex::Separation;
use crate::queries::with_parts::WithParts;
use crate::shapes::Part;

/// How shape `a` touches shape `b`. Moving `a` by `normal * depth` parts them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Contact<V: Vector> {
    /// The unit outward normal of `b`.
    pub normal: V,
    /// How far they overlap; minus the gap if they are apart.
    #[doc(alias = "penetration")]
    pub depth: V::Scalar,
    /// The point of `a` that is deepest in `b`, or nearest to it.
    pub point_a: V,
    /// The matching point of `b`: `point_a + normal * depth`.
    pub point_b: V,
    /// The part of `a` that touches.
    pub part_a: Part,
    /// The part of `b` that touches.
    pub part_b: Part,
}

impl<V: Vector> Contact<V> {
    #[inline(always)]
    pub(crate) fn new(
        WithParts { value: separation, parts: [part_a, part_b] }: WithParts<Separation<V::Wide>>,
    ) -> Self {
        Self {
            normal: V::narrow(separation.normal),
            depth: V::Scalar::from_f64(0.0 - separation.distance),
            point_a: V::narrow(separation.point_on_a()),
            point_b: V::narrow(separation.point),
            part_a,
            part_b,
        }
    }

    /// The same contact with `a` and `b` exchanged.
    #[inline]
    #[must_use]
    pub fn swapped(self) -> Self {
        let Self { normal, depth, point_a, point_b, part_a, part_b } = self;
        Self {
            normal: -normal,
            depth,
            point_a: point_b,
            point_b: point_a,
            part_a: part_b,
            part_b: part_a,
        }
    }
}

approx_by_fields!(Contact { normal, point_a, point_b; depth; part_a, part_b });

/// The nearest point of a shape's surface to a given point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct SurfacePoint<V: Vector> {
    /// The point on the surface.
    pub point: V,
    /// The unit outward normal there.
    pub normal: V,
    /// How far the given point is from the surface; negative inside.
    pub distance: V::Scalar,
    /// The part that is nearest.
    pub part: Part,
}

approx_by_fields!(SurfacePoint { point, normal; distance; part });

impl<V: Vector> SurfacePoint<V> {
    /// `None` stands for an empty or invalid shape.
    #[inline]
    pub(crate) fn new(found: Option<WithParts<Separation<V::Wide>>>) -> Self {
        let nowhere = V::Wide::splat(f64::NAN);
        let none = Separation { distance: f64::INFINITY, normal: nowhere, point: nowhere };
        let WithParts { value, parts: [_, part] } = found.unwrap_or(WithParts::single(none));
        let Separation { distance, normal, point } = value;
        Self {
            point: V::narrow(point),
            normal: V::narrow(normal),
            distance: V::Scalar::from_f64(distance),
            part,
        }
    }
}

/// A margin in `f64` that also takes in every distance that rounds to it.
#[inline(always)]
pub(crate) fn widen_margin<S: Scalar>(margin: S) -> f64 {
    margin.to_f64() + margin.to_f64().abs() * (0.5 * S::EPSILON.to_f64())
}
