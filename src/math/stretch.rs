//! A scale on each axis, about the origin.

use super::{Aabb, Wide};

/// The factors are finite and not zero. A negative one mirrors.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Stretch<W>(pub W);

impl<W: Wide> Stretch<W> {
    #[inline(always)]
    pub fn point(&self, local: W) -> W {
        local.mul_elements(self.0)
    }

    #[inline(always)]
    pub fn local_point(&self, world: W) -> W {
        W::from_fn(|axis| world[axis] / self.0[axis])
    }

    /// What a surface's normal becomes, with any length. One that pointed out of a solid still does.
    #[inline(always)]
    pub fn normal(&self, local: W) -> W {
        self.local_point(local)
    }

    /// The opposite of [`normal`](Self::normal). The support point along the result becomes that along `world`.
    #[inline(always)]
    pub fn local_normal(&self, world: W) -> W {
        self.point(world)
    }

    /// Rounding keeps the order of numbers, so these hold the stretched points exactly.
    #[inline(always)]
    pub fn bounds(&self, local: &Aabb<W>) -> Aabb<W> {
        self.between(self.point(local.min), self.point(local.max))
    }

    /// They are not padded for rounding.
    #[inline(always)]
    pub fn local_bounds(&self, world: &Aabb<W>) -> Aabb<W> {
        self.between(self.local_point(world.min), self.local_point(world.max))
    }

    #[inline(always)]
    fn between(&self, low: W, high: W) -> Aabb<W> {
        let side = |kept: W, mirrored: W| {
            W::from_fn(|axis| if self.0[axis] < 0.0 { mirrored[axis] } else { kept[axis] })
        };
        Aabb { min: side(low, high), max: side(high, low) }
    }

    /// Whether it turns anticlockwise into clockwise.
    #[inline(always)]
    pub fn is_reflection(&self) -> bool {
        (0..W::DIM).fold(false, |odd, axis| odd ^ (self.0[axis] < 0.0))
    }

    /// The one factor by which it multiplies every length, if there is one.
    pub fn even_scale(&self) -> Option<f64> {
        Some(self.0.max_abs()).filter(|&most| self.0.abs().min_element() == most)
    }
}
