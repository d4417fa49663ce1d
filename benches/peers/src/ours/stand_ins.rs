//! What the rows call for work that carom has no function of its own for, made of what it has.

use carom::prelude::*;

/// Whether the ray hits anything.
pub fn ray_intersects<V: Vector>(ray: &Ray<V>, shape: &impl Geometry<V>) -> bool {
    cast_ray(ray, shape).is_some()
}

/// Shapes whose manifolds are wanted in each frame. `CollisionWorld` reports only pairs that touch,
/// and not those within a margin, so this finds the pairs itself.
pub struct ManifoldWorld<V: Vector> {
    shapes: Vec<Shape<V>>,
    margin: V::Scalar,
    scratch: ManifoldCache<V>,
}

impl<V: Vector<Scalar = f32>> ManifoldWorld<V> {
    pub fn new(shapes: Vec<Shape<V>>, margin: f32) -> Self {
        Self { shapes, margin, scratch: ManifoldCache::default() }
    }

    /// Moves the shapes, and visits each pair's manifolds.
    pub fn frame(&mut self, poses: &[Pose<V>], mut visit: impl FnMut(&[Manifold<V>])) {
        let posed: Vec<_> =
            self.shapes.iter().zip(poses).map(|(shape, &pose)| Posed::new(shape, pose)).collect();
        let boxes: Vec<_> =
            posed.iter().map(|shape| shape.aabb().grown(self.margin / 2.0)).collect();
        for (a, b) in find_pairs(&boxes).expect("valid shapes") {
            visit(self.scratch.update(&posed[a], &posed[b], self.margin));
        }
    }
}
