//! How far apart two shapes are.

use super::small::{self, Small};
use super::{kernels, primitive};
use crate::math::{Scalar, Vector, max};
use crate::shapes::Geometry;

/// The shortest distance between the shapes: 0 if they intersect, +∞ if one is empty or invalid.
///
/// For the nearest points as well, use [`contact_within`](super::contact_within).
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let square = Aabb::new(Vec2::NEG_ONE, Vec2::ZERO);
/// assert_eq!(distance(&Ball::new(Vec2::new(3.0, 4.0), 1.0), &square), 4.0);
/// ```
#[inline]
#[doc(alias = "separation")]
pub fn distance<V: Vector>(a: &impl Geometry<V>, b: &impl Geometry<V>) -> V::Scalar {
    match (Small::new(a), Small::new(b)) {
        (Some(Small::Ball(ball)), Some(other)) | (Some(other), Some(Small::Ball(ball))) => {
            V::Scalar::from_f64(small::distance(ball, other).unwrap_or(f64::INFINITY))
        }
        _ => V::Scalar::from_f64(
            primitive::with_ball(a.primitive(), b.primitive())
                .and_then(|(ball, other, _)| kernels::ball_distance(ball, other))
                .map_or_else(
                    || kernels::distance(&a.view(), &b.view()),
                    |distance| max(distance, 0.0),
                ),
        ),
    }
}
