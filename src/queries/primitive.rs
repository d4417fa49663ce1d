//! Points, balls and rays against capsules, triangles, cylinders and cones, straight from the user's
//! structs.
//!
//! As in [`small`](super::small), a view in memory would cost as much as the closed form. These are
//! too long to inline in the user's crate, so they are [kernels](super::kernels).

use super::convex::{self, NoHit};
use super::results::{Contact, RayHit, widen_margin};
use super::small::proxy;
use super::with_parts::WithParts;
use crate::math::Vector;
use crate::shapes::{Ball, Primitive, Ray};

/// Whether the routines here take this shape.
#[inline(always)]
pub(super) fn applies<V: Vector>(shape: Primitive<V>) -> bool {
    match shape {
        Primitive::Capsule(_) | Primitive::Triangle(_) => true,
        Primitive::Cylinder(_) | Primitive::Cone(_) => V::DIM == 3,
        _ => false,
    }
}

/// Compiles `work` for each kind of shape, so that only that kind's closed form remains in it. An
/// invalid shape gives `None`.
macro_rules! with_proxy {
    ($shape:expr, $proxy:ident => $work:expr) => {
        match $shape {
            Primitive::Capsule(shape) => with_proxy!(@one shape, $proxy => $work),
            Primitive::Triangle(shape) => with_proxy!(@one shape, $proxy => $work),
            Primitive::Cylinder(shape) if const { V::DIM == 3 } => with_proxy!(@one shape, $proxy => $work),
            Primitive::Cone(shape) if const { V::DIM == 3 } => with_proxy!(@one shape, $proxy => $work),
            _ => None,
        }
    };
    (@one $shape:ident, $proxy:ident => $work:expr) => {{
        let $proxy = &proxy($shape)?;
        $work
    }};
}

/// The distance from a ball, which is negative if they overlap; `None` if that is too close to call.
#[inline(always)]
pub(super) fn ball_distance<V: Vector>(ball: &Ball<V>, shape: Primitive<V>) -> Option<f64> {
    let ball = &proxy(ball)?;
    with_proxy!(shape, shape => convex::ball_distance(ball, shape))
}

/// `None` if the point is too near the surface to call.
#[inline(always)]
pub(super) fn closest_point<V: Vector>(shape: Primitive<V>, point: V) -> Option<V> {
    with_proxy!(shape, shape => convex::closest_point(shape, point.widen()).map(V::narrow))
}

#[inline(always)]
pub(super) fn cast_ray<V: Vector>(ray: &Ray<V>, shape: Primitive<V>) -> Option<RayHit<V>> {
    let input = ray.as_input()?;
    with_proxy!(shape, proxy => match convex::clear_ray_hit(input, proxy) {
        Ok(hit) => Some(RayHit::new(ray, WithParts::single(hit))),
        Err(NoHit::Miss) => None,
        Err(NoHit::TooCloseToCall) => cast_doubtful_ray(ray, shape),
    })
}

/// It widens the shape again, so that the closed form need not keep it.
#[inline(never)]
fn cast_doubtful_ray<V: Vector>(ray: &Ray<V>, shape: Primitive<V>) -> Option<RayHit<V>> {
    let hit = with_proxy!(shape, shape => convex::cast_ray(ray.as_input()?, shape))?;
    Some(RayHit::new(ray, WithParts::single(hit)))
}

/// The contact of a ball with `shape`, or the reverse if `swap` is set.
#[inline(always)]
pub(super) fn contact<V: Vector>(
    ball: &Ball<V>,
    shape: Primitive<V>,
    swap: bool,
    margin: V::Scalar,
) -> Option<Contact<V>> {
    let (ball, margin) = (&proxy(ball)?, widen_margin(margin));
    let found = with_proxy!(shape, shape => convex::ball_signed_distance(ball, shape, margin))?;
    Some(Contact::new(WithParts::single(found.swapped_if(swap))))
}

/// The ball of a pair, the other shape, and whether that is the first, if the routines here apply.
#[inline(always)]
pub(super) fn with_ball<'a, V: Vector>(
    a: Primitive<'a, V>,
    b: Primitive<'a, V>,
) -> Option<(&'a Ball<V>, Primitive<'a, V>, bool)> {
    match (a, b) {
        (Primitive::Ball(ball), other) if applies(other) => Some((ball, other, false)),
        (other, Primitive::Ball(ball)) if applies(other) => Some((ball, other, true)),
        _ => None,
    }
}
