//! The core of every box.

use crate::math::{Aabb, Rotation, Transform, Wide};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cuboid<W: Wide> {
    pub center: W,
    pub half_extents: W,
    pub rotation: Rotation<W>,
    /// For a box that was given as an `Aabb`, its exact bounds, which a centre and half extents
    /// would round.
    pub sides: Option<Aabb<W>>,
}

impl<W: Wide> Cuboid<W> {
    #[inline(always)]
    pub fn new(center: W, half_extents: W, rotation: Rotation<W>) -> Self {
        Self { center, half_extents, rotation, sides: None }
    }

    #[inline(always)]
    pub fn aligned(aabb: &Aabb<W>) -> Self {
        Self {
            sides: Some(*aabb),
            ..Self::new(aabb.center(), aabb.half_extents(), Rotation::IDENTITY)
        }
    }

    #[inline(always)]
    pub fn point(&self, local: W) -> W {
        self.center + self.rotation.apply(local)
    }

    #[inline(always)]
    pub fn local_point(&self, world: W) -> W {
        self.rotation.inverse_apply(world - self.center)
    }

    /// The vertex that is on the high side of each axis whose bit is set.
    #[inline(always)]
    pub fn vertex(&self, bits: u32) -> W {
        // A table of signs would be built on the stack for each call.
        let sign = |axis: usize| f64::from_bits(u64::from(!bits >> axis) << 63);
        self.point(W::from_fn(|axis| self.half_extents[axis].copysign(sign(axis))))
    }

    /// The bits of the [`vertex`](Self::vertex) that is farthest along a local direction.
    #[inline(always)]
    pub fn vertex_towards(local_direction: W) -> u32 {
        let bit = |axis: usize| u32::from(local_direction[axis].is_sign_positive()) << axis;
        bit(0) | bit(1) | if W::IS_3D { bit(2) } else { 0 }
    }

    #[inline(always)]
    pub fn local_support(&self, local_direction: W) -> W {
        W::from_fn(|axis| self.half_extents[axis].copysign(local_direction[axis]))
    }

    #[inline(always)]
    pub fn support(&self, direction: W) -> W {
        self.point(self.local_support(self.rotation.inverse_apply(direction)))
    }

    /// About the largest coordinate in the box.
    #[inline(always)]
    pub fn max_abs(&self) -> f64 {
        (self.center.abs() + self.half_extents).max_element()
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb<W> {
        match self.sides {
            Some(sides) => sides,
            None => Aabb::from_center(self.center, self.rotation.extents(self.half_extents)),
        }
    }

    #[inline(always)]
    pub fn transformed(&self, transform: &Transform<W>) -> Self {
        Self {
            center: transform.point(self.center),
            half_extents: self.half_extents * transform.scale,
            rotation: transform.rotation.compose(&self.rotation),
            sides: self.sides.filter(|_| *transform == Transform::IDENTITY),
        }
    }
}
