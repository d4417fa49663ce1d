//! Velocities after a hit.

use crate::math::{Scalar, Vector};

/// `velocity` mirrored in a surface whose unit normal is `normal`: v − 2n(v·n).
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// assert_eq!(reflect(Vec2::new(3.0, -4.0), Vec2::Y), Vec2::new(3.0, 4.0));
/// ```
#[inline]
pub fn reflect<V: Vector>(velocity: V, normal: V) -> V {
    let along = velocity.dot(normal);
    velocity - normal * (along + along)
}

/// The velocity after hitting a surface whose outward unit normal is `normal`.
///
/// `restitution` is the share of the approach speed that is kept: 1 mirrors, 0 slides. A velocity
/// that is already leaving is unchanged, since turning it back would make the shape stick.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// assert_eq!(bounce(Vec2::new(3.0, -4.0), Vec2::Y, 0.5), Vec2::new(3.0, 2.0));
/// assert_eq!(bounce(Vec2::new(3.0, 4.0), Vec2::Y, 0.5), Vec2::new(3.0, 4.0));
/// ```
#[inline]
pub fn bounce<V: Vector>(velocity: V, normal: V, restitution: V::Scalar) -> V {
    match velocity.dot(normal) {
        along if along < V::Scalar::ZERO => {
            velocity - normal * (along * (V::Scalar::ONE + restitution))
        }
        _ => velocity,
    }
}
