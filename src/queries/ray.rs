//! Rays against shapes.

use super::results::RayHit;
use super::small::{self, Small};
use super::with_parts::WithParts;
use super::{dispatch, kernels, primitive};
use crate::math::Vector;
use crate::shapes::{Geometry, Primitive, Ray};

/// The first hit of a ray on a shape.
///
/// From in or on a solid the distance is 0 and the normal is minus the ray's direction, unless the
/// ray is [finding exits](Ray::finding_exits).
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let ray = Ray::new(Vec3::new(0.5, 3.0, 0.5), Vec3::NEG_Y);
/// let hit = cast_ray(&ray, &Aabb::new(Vec3::ZERO, Vec3::ONE)).unwrap();
/// assert_eq!((hit.distance, hit.normal), (2.0, Vec3::Y));
/// ```
#[inline]
#[doc(alias("raycast", "ray_cast"))]
pub fn cast_ray<V: Vector>(ray: &Ray<V>, shape: &impl Geometry<V>) -> Option<RayHit<V>> {
    match Small::new(shape) {
        Some(shape) => {
            let hit = small::cast_ray(ray.as_input()?, shape)?;
            Some(RayHit::new(ray, WithParts::single(hit)))
        }
        None if primitive::applies(shape.primitive()) => {
            kernels::primitive_cast_ray(ray, shape.primitive())
        }
        None => kernels::cast_ray(ray, &shape.view()),
    }
}

/// Whether [`cast_ray`] would hit. On a shape of many parts it is quicker, since any hit will do.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let wall = Polyline::new(&[Vec2::new(1.0, -1.0), Vec2::new(1.0, 1.0)])?;
/// assert!(ray_intersects(&Ray::between(Vec2::ZERO, Vec2::X * 2.0), &wall));
/// assert!(!ray_intersects(&Ray::between(Vec2::ZERO, Vec2::X * 0.5), &wall));
/// # Ok::<(), carom::Error>(())
/// ```
#[inline]
#[doc(alias("occluded", "line_of_sight", "intersects_ray"))]
pub fn ray_intersects<V: Vector>(ray: &Ray<V>, shape: &impl Geometry<V>) -> bool {
    match shape.primitive() {
        Primitive::Other => kernels::ray_intersects(ray, &shape.view()),
        _ => cast_ray(ray, shape).is_some(),
    }
}

/// Visits the hit on each part of the shape along the ray, nearest first.
///
/// A seam gives no normal. Within a mesh, polygon or tile map it is no hit. Where the ray passes from
/// one child of a compound into one that abuts it, the normal lies along the ray.
///
/// ```
/// use carom::{glam::{Vec2, vec2}, prelude::*};
///
/// // The ray crosses both arms of a U.
/// let cup = Polyline::new(&[vec2(2.0, 1.0), vec2(2.0, -1.0), vec2(5.0, -1.0), vec2(5.0, 1.0)])?;
///
/// let mut crossed = Vec::new();
/// ray_hits(&Ray::new(Vec2::ZERO, Vec2::X), &cup, |hit| crossed.push((hit.part.index(), hit.distance)));
/// assert_eq!(crossed, [(0, 2.0), (2, 5.0)]);
/// # Ok::<(), carom::Error>(())
/// ```
pub fn ray_hits<V: Vector>(
    ray: &Ray<V>,
    shape: &impl Geometry<V>,
    mut visit: impl FnMut(RayHit<V>),
) {
    if let Some(input) = ray.as_input() {
        dispatch::ray_hits(input, &shape.view(), &mut |found| visit(RayHit::new(ray, found)));
    }
}
