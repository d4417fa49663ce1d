//! Rays against shapes.

use super::results::RayHit;
use super::small::{self, Small};
use super::with_parts::WithParts;
use super::{kernels, primitive};
use crate::math::Vector;
use crate::shapes::{Geometry, Ray};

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
            let hit = small::cast_ray(&ray.to_input()?, shape)?;
            Some(RayHit::new(ray, WithParts::single(hit)))
        }
        None if primitive::applies(shape.primitive()) => {
            kernels::primitive_cast_ray(ray, shape.primitive())
        }
        None => kernels::cast_ray(ray, &shape.view()),
    }
}

/// Visits the hit on each part of the shape along the ray, nearest first.
pub fn ray_hits<V: Vector>(
    ray: &Ray<V>,
    shape: &impl Geometry<V>,
    mut visit: impl FnMut(RayHit<V>),
) {
    kernels::ray_hits(ray, &shape.view(), &mut visit);
}
