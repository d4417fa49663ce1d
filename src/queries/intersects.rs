//! Whether two shapes touch.

use super::convex::{clear_cut_gap, clearly_overlap};
use super::forms;
use crate::math::Vector;
use crate::shapes::{Body, Core, Form, Formed, Geometry, Plain};

/// Whether the shapes share a point. Touching counts.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let cube = Aabb::new(Vec3::ZERO, Vec3::ONE);
/// assert!(intersects(&cube, &Ball::new(Vec3::new(2.0, 0.5, 0.5), 1.0)));
/// assert!(!intersects(&cube, &Ball::new(Vec3::splat(2.0), 1.0)));
/// ```
#[inline]
pub fn intersects<V: Vector>(a: &impl Geometry<V>, b: &impl Geometry<V>) -> bool {
    match (a.plain(), b.plain()) {
        (Plain::Aabb(a), Plain::Aabb(b)) => a.overlaps(b) & a.is_ordered() & b.is_ordered(),
        (Plain::Obb(a), Plain::Obb(b)) => boxes(a, b),
        (Plain::Obb(obb), Plain::Aabb(aabb)) | (Plain::Aabb(aabb), Plain::Obb(obb)) => {
            boxes(obb, aabb)
        }
        (Plain::Ball(a), Plain::Ball(b)) => of_known_kinds(a, b),
        (Plain::Ball(ball), Plain::Obb(obb)) | (Plain::Obb(obb), Plain::Ball(ball)) => {
            of_known_kinds(ball, obb)
        }
        (Plain::Ball(ball), Plain::Aabb(aabb)) | (Plain::Aabb(aabb), Plain::Ball(ball)) => {
            of_known_kinds(ball, aabb)
        }
        _ => of_any_kinds(a, b),
    }
}

#[inline]
fn boxes<V: Vector>(a: &impl Geometry<V>, b: &impl Geometry<V>) -> bool {
    match (a.form(), b.form()) {
        (
            Form::Convex(Body { core: Core::Cuboid(first), .. }),
            Form::Convex(Body { core: Core::Cuboid(second), .. }),
        ) => clearly_overlap(&first, &second).unwrap_or_else(|| of_any_kinds(a, b)),
        _ => false,
    }
}

/// For pairs so quick that passing their forms around would be most of the work.
#[inline]
fn of_known_kinds<V: Vector>(a: &impl Geometry<V>, b: &impl Geometry<V>) -> bool {
    let (Form::Convex(body_a), Form::Convex(body_b)) = (a.form(), b.form()) else { return false };
    clear_cut_gap(&body_a, &body_b, 0.0).map_or_else(|| of_any_kinds(a, b), |gap| gap.is_some())
}

#[inline(never)]
fn of_any_kinds<V: Vector>(a: &dyn Formed<V>, b: &dyn Formed<V>) -> bool {
    forms::intersects(&a.form(), &b.form())
}
