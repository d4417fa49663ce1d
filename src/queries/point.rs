//! A point against a shape.

use super::intersects::intersects;
use super::results::SurfacePoint;
use super::small::{self, Small};
use super::{dispatch, kernels, primitive};
use crate::math::{Scalar, Vector};
use crate::shapes::{Aabb, Ball, Geometry, Primitive};

/// Whether `point` is in or on the shape. NaN is in nothing.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let ball = Ball::new(Vec2::ZERO, 5.0);
/// assert!(contains_point(&ball, Vec2::new(3.0, 4.0)), "the boundary counts");
/// assert!(!contains_point(&ball, Vec2::new(4.0, 4.0)));
/// ```
#[inline]
#[doc(alias = "test_point")]
pub fn contains_point<V: Vector>(shape: &impl Geometry<V>, point: V) -> bool {
    match shape.primitive() {
        Primitive::Aabb(aabb) => {
            aabb.encloses(&Aabb { min: point, max: point }) && point.is_finite()
        }
        Primitive::Parallelogram(parallelogram) => parallelogram.holds(point),
        _ => intersects(&Ball::new(point, V::Scalar::ZERO), shape),
    }
}

/// The point of the shape that is nearest to `point`: `point` itself if it is inside, and NaN if
/// the shape is empty or invalid.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let ball = Ball::new(Vec2::ZERO, 2.0);
/// assert_eq!(closest_point(&ball, Vec2::X * 5.0), Vec2::X * 2.0);
/// assert_eq!(closest_point(&ball, Vec2::X), Vec2::X);
/// ```
#[inline]
#[doc(alias = "project_point")]
pub fn closest_point<V: Vector>(shape: &impl Geometry<V>, point: V) -> V {
    let by_view = || {
        let mut closest = point;
        kernels::move_to_closest(&shape.view(), &mut closest);
        closest
    };
    match shape.primitive() {
        Primitive::Aabb(aabb) if aabb.is_ordered() & point.is_finite() => {
            point.max(aabb.min).min(aabb.max)
        }
        Primitive::Parallelogram(parallelogram) if parallelogram.holds(point) => point,
        kind if primitive::applies(kind) => {
            kernels::primitive_closest_point(kind, point).unwrap_or_else(by_view)
        }
        _ => match Small::new(shape).and_then(|shape| small::closest_point(shape, point.widen())) {
            Some(closest) => V::narrow(closest),
            None => by_view(),
        },
    }
}

/// The point of the shape's surface that is nearest to `point`, also from inside.
///
/// For an empty or invalid shape the distance is +∞ and the rest is NaN.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let surface = closest_surface(&Ball::new(Vec2::ZERO, 3.0), Vec2::X);
/// assert_eq!((surface.point, surface.normal, surface.distance), (Vec2::X * 3.0, Vec2::X, -2.0));
/// ```
#[inline]
#[doc(alias = "signed_distance")]
pub fn closest_surface<V: Vector>(shape: &impl Geometry<V>, point: V) -> SurfacePoint<V> {
    let mut surface =
        SurfacePoint::<V>::new(dispatch::closest_surface(&shape.view(), point.widen()));
    // A parallelogram's own test decides which side of an edge a point is on.
    if let Primitive::Parallelogram(shape) = shape.primitive() {
        let distance = surface.distance.abs();
        surface.distance = if shape.holds(point) { V::Scalar::ZERO - distance } else { distance };
    }
    surface
}
