//! Where a ray or a moving shape hits.

use crate::math::{Real, Scalar, Vector, approx_by_fields, min};
use crate::queries::convex::{RayOutput, TimeOfImpact};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Part, Ray};

/// Where a ray hits a shape.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[doc(alias = "RayIntersection")]
pub struct RayHit<V: Vector> {
    /// How far along the ray.
    pub distance: V::Scalar,
    /// The point that was hit.
    pub point: V,
    /// The unit outward normal there. On a surface it faces the side that was hit.
    pub normal: V,
    /// The part that was hit.
    pub part: Part,
}

impl<V: Vector> RayHit<V> {
    #[inline]
    pub(crate) fn new(
        ray: &Ray<V>,
        WithParts { value, parts: [_, part] }: WithParts<RayOutput<V::Wide>>,
    ) -> Self {
        let distance = min(value.distance, ray.length);
        let (point, normal) = (V::narrow(ray.input.at(distance)), V::narrow(value.normal));
        Self { distance: V::Scalar::from_f64(distance), point, normal, part }
    }
}

approx_by_fields!(RayHit { point, normal; distance; part });

/// Where a moving shape `a` first hits a still shape `b`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[doc(alias("TimeOfImpact", "ShapeCastHit"))]
pub struct SweepHit<V: Vector> {
    /// The fraction of the motion before the hit, from 0 to 1, rounded down.
    #[doc(alias = "toi")]
    pub fraction: V::Scalar,
    /// The point of `b` that is hit. Where two faces meet, it may be anywhere in the area that they share.
    /// [`manifold`](crate::queries::manifold) at the place of the hit gives the corners of that area.
    pub point: V,
    /// The unit outward normal of `b` there.
    pub normal: V,
    /// The part of `a` that hits.
    pub part_a: Part,
    /// The part of `b` that is hit.
    pub part_b: Part,
}

impl<V: Vector> SweepHit<V> {
    /// `length` is that of the whole motion.
    #[inline]
    pub(crate) fn new(
        length: f64,
        WithParts { value, parts: [part_a, part_b] }: WithParts<TimeOfImpact<V::Wide>>,
    ) -> Self {
        // Rounding in the last step must not turn an exact fraction into the one below it.
        let fraction = value.travelled / length * (1.0 + V::Scalar::WIDE_SLACK);
        Self {
            fraction: V::Scalar::round_down(min(fraction, 1.0)),
            point: V::narrow(value.point),
            normal: V::narrow(value.normal),
            part_a,
            part_b,
        }
    }
}

approx_by_fields!(SweepHit { point, normal; fraction; part_a, part_b });
