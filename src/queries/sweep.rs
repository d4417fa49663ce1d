//! A moving shape against a still one.

use super::convex::NoHit;
use super::results::SweepHit;
use super::small::{self, Small};
use super::{kernels, rotational_sweep};
use crate::math::{Pose, Vector};
use crate::shapes::Geometry;

/// The first hit as `a` moves by `motion` and `b` stays still. Nothing is too fast or too thin.
///
/// A sweep that starts touching or overlapping hits, at fraction 0, only if the motion goes deeper.
/// Sliding along a surface, grazing it within rounding, or leaving it is no hit. If both shapes
/// move, pass the difference of their motions.
///
/// When flat faces meet, the hit's `point` may be anywhere in the area that they share: at a corner,
/// in the middle or between them. For the corners of that area, move `a` to the hit and call
/// [`manifold`](super::manifold) with a small margin.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let floor = Aabb::new(Vec2::new(-9.0, -1.0), Vec2::new(9.0, 0.0));
/// let hit = sweep(&Ball::new(Vec2::Y * 3.0, 1.0), Vec2::Y * -8.0, &floor).unwrap();
/// assert_eq!((hit.fraction, hit.normal), (0.25, Vec2::Y));
///
/// let resting = Ball::new(Vec2::Y, 1.0);
/// assert!(sweep(&resting, Vec2::X * 4.0, &floor).is_none());
/// ```
#[inline]
#[doc(alias("time_of_impact", "toi", "shape_cast", "cast_shapes", "ccd"))]
pub fn sweep<V: Vector>(
    a: &impl Geometry<V>,
    motion: V,
    b: &impl Geometry<V>,
) -> Option<SweepHit<V>> {
    if let (Some(Small::Ball(a)), Some(Small::Ball(b))) = (Small::new(a), Small::new(b)) {
        match small::sweep(a, motion, b) {
            Ok(hit) => return Some(hit),
            Err(NoHit::Miss) => return None,
            Err(NoHit::TooCloseToCall) => {}
        }
    }
    kernels::sweep(&a.view(), motion, &b.view())
}

/// The first hit as `a` goes from one pose to another, turning on the way, and `b` stays still.
///
/// `a` is given before any pose, so it turns about its own origin, the shorter way round: split a
/// turn of half a circle or more. `from.lerp(to, hit.fraction)` is its pose at the hit.
///
/// It starts as [`sweep`] does: a shape that is touching hits only if it goes deeper. Going deeper
/// by less than about half a millionth of the shape's reach from its origin is grazing, and no hit.
///
/// ```
/// use carom::{glam::{Vec2, vec2}, prelude::*};
///
/// // The paddle is clear of the ball at both ends of its swing.
/// let paddle = Capsule::new(Vec2::ZERO, vec2(4.0, 0.0), 0.1);
/// let (from, to) = (Pose::from_angle(Vec2::ZERO, -1.0), Pose::from_angle(Vec2::ZERO, 1.0));
/// let ball = Ball::new(vec2(3.0, 0.0), 0.2);
///
/// let hit = sweep_posed(&paddle, from, to, &ball).unwrap();
/// assert!((from.lerp(to, hit.fraction).angle() + 0.1).abs() < 1e-3);
/// ```
#[doc(alias("nonlinear_time_of_impact", "cast_shapes_nonlinear"))]
pub fn sweep_posed<V: Vector>(
    a: &impl Geometry<V>,
    from: Pose<V>,
    to: Pose<V>,
    b: &impl Geometry<V>,
) -> Option<SweepHit<V>> {
    rotational_sweep::sweep_posed(&a.view(), &from, &to, &b.view())
}
