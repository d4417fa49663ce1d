//! The core of every box.

use crate::math::{Aabb, Frame, Rotation, Wide};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cuboid<W: Wide> {
    pub center: W,
    pub half_extents: W,
    pub rotation: Rotation<W>,
}

impl<W: Wide> Cuboid<W> {
    #[inline(always)]
    pub fn aligned(aabb: &Aabb<W>) -> Self {
        Self {
            center: aabb.center(),
            half_extents: aabb.half_extents(),
            rotation: Rotation::IDENTITY,
        }
    }

    #[inline(always)]
    pub fn point(&self, local: W) -> W {
        self.center + self.rotation.apply(local)
    }

    #[inline(always)]
    pub fn local_point(&self, world: W) -> W {
        self.rotation.undo(world - self.center)
    }

    /// The corner that is on the high side of each axis whose bit is set.
    #[inline(always)]
    pub fn corner(&self, bits: u32) -> W {
        let sign = W::from_fn(|axis| if bits >> axis & 1 == 1 { 1.0 } else { -1.0 });
        self.point(self.half_extents.times(sign))
    }

    #[inline(always)]
    pub fn local_support(&self, local_direction: W) -> W {
        W::from_fn(|axis| self.half_extents[axis].copysign(local_direction[axis]))
    }

    #[inline(always)]
    pub fn support(&self, direction: W) -> W {
        self.point(self.local_support(self.rotation.undo(direction)))
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb<W> {
        Aabb::from_center(self.center, self.rotation.extents(self.half_extents))
    }

    #[inline(always)]
    pub fn placed(&self, frame: &Frame<W>) -> Self {
        Self {
            center: frame.point(self.center),
            half_extents: self.half_extents * frame.scale,
            rotation: frame.rotation.after(&self.rotation),
        }
    }
}
