//! Where two shapes touch, and how to part them.

use super::results::{Contact, widen_margin};
use super::small::{self, Small};
use super::{dispatch, kernels, primitive};
use crate::math::{Scalar, Vector};
use crate::shapes::Geometry;

/// The contact between two shapes: `Some` exactly when they [intersect](super::intersects).
///
/// For two convex shapes the depth is the least move that parts them. With a concave one it is that
/// of the deepest local contact with its exposed boundary.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let ball = Ball::new(Vec2::new(0.0, 0.75), 1.0);
/// let floor = Aabb::new(Vec2::new(-5.0, -1.0), Vec2::new(5.0, 0.0));
/// let hit = contact(&ball, &floor).unwrap();
/// assert_eq!((hit.normal, hit.depth), (Vec2::Y, 0.25));
/// ```
#[inline]
#[doc(alias("penetration", "collide"))]
pub fn contact<V: Vector>(a: &impl Geometry<V>, b: &impl Geometry<V>) -> Option<Contact<V>> {
    by_kinds(a, b, V::Scalar::ZERO)
}

/// [`contact`], but also for shapes that are at most `margin` apart, with a depth of minus the gap.
///
/// The margin may be infinite. A negative one asks for at least that much overlap.
///
/// ```
/// use carom::{glam::{Vec2, vec2}, prelude::*};
///
/// let ball = Ball::new(vec2(0.0, 1.25), 1.0);
/// let floor = Aabb::new(vec2(-5.0, -1.0), vec2(5.0, 0.0));
/// let near = contact_within(&ball, &floor, 0.5).unwrap();
/// assert_eq!((near.depth, near.point_a, near.point_b), (-0.25, vec2(0.0, 0.25), Vec2::ZERO));
/// assert!(contact_within(&ball, &floor, 0.125).is_none());
/// ```
#[inline]
#[doc(alias("closest_points", "speculative_contact"))]
pub fn contact_within<V: Vector>(
    a: &impl Geometry<V>,
    b: &impl Geometry<V>,
    margin: V::Scalar,
) -> Option<Contact<V>> {
    by_kinds(a, b, margin)
}

#[inline(always)]
fn by_kinds<V: Vector>(
    a: &impl Geometry<V>,
    b: &impl Geometry<V>,
    margin: V::Scalar,
) -> Option<Contact<V>> {
    match (Small::new(a), Small::new(b)) {
        (Some(Small::Ball(ball)), Some(b)) => small::contact(ball, b, false, margin),
        (Some(a), Some(Small::Ball(ball))) => small::contact(ball, a, true, margin),
        _ => any_contact(a, b, margin),
    }
}

/// A function of its own, so that balls and boxes do not pay for the room that its views take.
#[inline(never)]
fn any_contact<V: Vector>(
    a: &impl Geometry<V>,
    b: &impl Geometry<V>,
    margin: V::Scalar,
) -> Option<Contact<V>> {
    match primitive::with_ball(a.primitive(), b.primitive()) {
        Some((ball, other, swap)) => kernels::ball_contact(ball, other, swap, margin),
        None => kernels::contact(&a.view(), &b.view(), margin),
    }
}

/// Visits one contact for each pair of parts that touch or are at most `margin` apart.
///
/// A [`Part`](crate::shapes::Part) is a triangle, edge, tile or child of a shape. A convex shape has only one.
///
/// ```
/// use carom::{glam::vec2, prelude::*};
///
/// // The ball is in the corner between a wall, which is edge 0, and a floor, which is edge 1.
/// let room = Polyline::new(&[vec2(0.0, 9.0), vec2(0.0, 0.0), vec2(9.0, 0.0)])?;
/// let ball = Ball::new(vec2(0.75, 0.875), 1.0);
///
/// let mut depths = [0.0; 2];
/// contacts(&ball, &room, 0.0, |contact| depths[contact.part_b.index()] = contact.depth);
/// assert_eq!(depths, [0.25, 0.125]);
/// # Ok::<(), carom::Error>(())
/// ```
pub fn contacts<V: Vector>(
    a: &impl Geometry<V>,
    b: &impl Geometry<V>,
    margin: V::Scalar,
    mut visit: impl FnMut(Contact<V>),
) {
    dispatch::contacts(&a.view(), &b.view(), widen_margin(margin), &mut |found| {
        visit(Contact::new(found))
    });
}
