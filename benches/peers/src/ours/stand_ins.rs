//! What the rows call for work that carom has no function of its own for, made of what it has.

use carom::prelude::*;

/// Whether the ray hits anything.
pub fn ray_intersects<V: Vector>(ray: &Ray<V>, shape: &impl Geometry<V>) -> bool {
    cast_ray(ray, shape).is_some()
}
