//! Several contact points at once, for physics engines.

use super::contact::contact_within;
use super::convex::vertex_id;
use super::kernels;
use super::results::Manifold;
use crate::math::Vector;
use crate::shapes::{Geometry, Primitive, ShapeView};

/// The points over which two shapes touch or are at most `margin` apart, around their deepest
/// contact. It is `Some` exactly when [`contact_within`](super::contact_within) is.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let floor = Aabb::new(Vec3::new(-9.0, -1.0, -9.0), Vec3::new(9.0, 0.0, 9.0));
/// let resting = manifold(&Aabb::new(Vec3::ZERO, Vec3::ONE), &floor, 0.01).unwrap();
/// assert_eq!((resting.normal, resting.points().len()), (Vec3::Y, 4));
/// ```
#[inline]
#[doc(alias = "contact_manifold")]
pub fn manifold<V: Vector>(
    a: &impl Geometry<V>,
    b: &impl Geometry<V>,
    margin: V::Scalar,
) -> Option<Manifold<V>> {
    match ball_side(a, b) {
        Some(side) => {
            contact_within(a, b, margin).map(|at| Manifold::single(&at, vertex_id(side, 0)))
        }
        None => kernels::manifold(&a.view(), &b.view(), margin),
    }
}

/// If one shape is a ball and the other is plainly convex, the ball's side. Their contact is their manifold.
#[inline(always)]
fn ball_side<V: Vector>(a: &impl Geometry<V>, b: &impl Geometry<V>) -> Option<usize> {
    match (a.primitive(), b.primitive()) {
        (Primitive::Other, _) | (_, Primitive::Other) => None,
        (Primitive::Ball(_), _) => Some(0),
        (_, Primitive::Ball(_)) => Some(1),
        _ => None,
    }
}

/// Visits one manifold for each pair of parts that touch or are at most `margin` apart.
///
/// It leaves out a part whose only contact is at a seam, with a normal that the whole shape does not have there.
/// A solver wants [`ManifoldCache`](super::ManifoldCache), which also merges the parts that lie in one plane.
///
/// ```
/// use carom::{glam::{Vec2, vec2}, prelude::*};
///
/// // The plank rests on two posts, and touches each at two points.
/// let post = |x: f32| Aabb::new(vec2(x - 0.5, -2.0), vec2(x + 0.5, 0.0));
/// let posts = Compound::new([post(-2.0), post(2.0)].map(Shape::from))?;
/// let plank = Aabb::new(vec2(-3.0, 0.0), vec2(3.0, 0.25));
///
/// let mut found = Vec::new();
/// manifolds(&plank, &posts, 0.01, |manifold| found.push((manifold.normal, manifold.points().len())));
/// assert_eq!(found, [(Vec2::Y, 2); 2]);
/// # Ok::<(), carom::Error>(())
/// ```
#[inline]
#[doc(alias = "contact_manifolds")]
pub fn manifolds<V: Vector>(
    a: &impl Geometry<V>,
    b: &impl Geometry<V>,
    margin: V::Scalar,
    mut visit: impl FnMut(Manifold<V>),
) {
    if let Some(side) = ball_side(a, b) {
        if let Some(at) = contact_within(a, b, margin) {
            visit(Manifold::single(&at, vertex_id(side, 0)));
        }
        return;
    }
    match (&a.view(), &b.view()) {
        (ShapeView::Convex(a), ShapeView::Convex(b)) => {
            // In two steps, the manifold is made where `visit` takes it, and is not copied out of an `Option`.
            if let Some(deepest) = &kernels::convex_separation::<V>(a, b, margin) {
                visit(kernels::convex_manifold(a, b, deepest, margin))
            }
        }
        (a, b) => kernels::manifolds(a, b, margin, &mut |manifold| visit(*manifold)),
    }
}
