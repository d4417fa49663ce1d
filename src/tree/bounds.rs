//! An AABB as the tree stores it, and the way to and from world space.

use super::f32_mapping::F32Mapping;
use crate::math::tolerance::{MAPPING_ROUND_TRIP, SAH_THICKNESS};
use crate::math::{Aabb, Real, Scalar, Vector, Wide, max, min};

/// An AABB in `f32`, in the space of the tree's mapping. Axes that are not in use hold zeros.
///
/// The max corner is negated, so that a union is a minimum and an overlap test is one comparison,
/// on all numbers alike. A stored zero is never negative, so a minimum has only one answer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Bounds {
    pub min: [f32; 4],
    pub negated_max: [f32; 4],
}

impl Bounds {
    pub const EMPTY: Self = Self { min: [f32::INFINITY; 4], negated_max: [f32::INFINITY; 4] };

    /// The box whose `(min, negated_max)` on each axis is `sides(axis)`.
    #[inline(always)]
    pub fn from_fn<W: Wide>(mut sides: impl FnMut(usize) -> (f32, f32)) -> Self {
        let mut bounds = Self { min: [0.0; 4], negated_max: [0.0; 4] };
        for axis in 0..W::DIM {
            (bounds.min[axis], bounds.negated_max[axis]) = sides(axis);
        }
        bounds
    }

    /// The box around `world`, rounded outward. It is exact for `f32` under the identity.
    #[inline(always)]
    pub fn enclosing<V: Vector>(world: &Aabb<V>, mapping: &F32Mapping) -> Self {
        // Adding zero turns -0.0 into 0.0.
        if V::Scalar::IS_F32 && mapping.origin::<V::Wide>() == Vector::ZERO {
            let exact = |value: V::Scalar| value.to_f64() as f32;
            return Self::from_fn::<V::Wide>(|axis| {
                (exact(world.min[axis]) + 0.0, 0.0 - exact(world.max[axis]))
            });
        }
        let (low, high) = (mapping.apply(world.min.widen()), mapping.apply(world.max.widen()));
        // A side that overflowed would mark the box as empty.
        let round = |value: f64| f32::round_down(min(value, f64::MAX)) + 0.0;
        Self::from_fn::<V::Wide>(|axis| (round(low[axis]), round(-high[axis])))
    }

    /// A box around everything that [`enclosing`](Self::enclosing) puts within this one.
    #[inline]
    pub fn to_world<W: Wide>(self, mapping: &F32Mapping) -> Aabb<W> {
        debug_assert!(mapping.scale(0) == 1.0);
        let side = |stored: f32, origin: f64| {
            let stored = f64::from(stored);
            let error = (stored.abs() + origin.abs()) * MAPPING_ROUND_TRIP;
            if origin == 0.0 { stored } else { stored + origin - error }
        };
        let origin: W = mapping.origin();
        Aabb {
            min: W::from_fn(|axis| side(self.min[axis], origin[axis])),
            max: W::from_fn(|axis| 0.0 - side(self.negated_max[axis], -origin[axis])),
        }
    }

    #[inline(always)]
    pub fn union(&self, other: &Self) -> Self {
        let mut both = *self;
        for axis in 0..4 {
            both.min[axis] = min(self.min[axis], other.min[axis]);
            both.negated_max[axis] = min(self.negated_max[axis], other.negated_max[axis]);
        }
        both
    }

    #[inline(always)]
    pub fn size(&self, axis: usize) -> f64 {
        -(f64::from(self.min[axis]) + f64::from(self.negated_max[axis]))
    }

    /// Half of the centre on an axis, so that neither it nor the difference of two overflows.
    #[inline(always)]
    pub fn scaled_centroid(&self, axis: usize) -> f32 {
        max(self.min[axis], f32::MIN) * 0.25 - max(self.negated_max[axis], f32::MIN) * 0.25
    }

    #[inline(always)]
    pub fn longest<W: Wide>(&self) -> f32 {
        (0..W::DIM)
            .fold(0.0, |largest, axis| max(-(self.min[axis] + self.negated_max[axis]), largest))
    }

    #[inline(always)]
    pub fn encloses<W: Wide>(&self, inner: &Self) -> bool {
        (0..W::DIM).fold(true, |all, axis| {
            all & (self.min[axis] <= inner.min[axis])
                & (self.negated_max[axis] <= inner.negated_max[axis])
        })
    }

    /// The largest coordinate, ignoring signs; zero for an empty box.
    #[inline(always)]
    pub fn max_abs<W: Wide>(&self) -> f32 {
        (0..W::DIM)
            .fold(0.0, |largest, axis| max(-min(self.min[axis], self.negated_max[axis]), largest))
    }

    /// The SAH weight: half of the surface area or perimeter, which is in proportion to the chance
    /// that a query enters the box.
    #[inline(always)]
    pub fn half_area<W: Wide>(&self) -> f64 {
        let (x, y) = (self.size(0), self.size(1));
        if W::IS_2D { x + y } else { half_area_3d(x, y, self.size(2), SAH_THICKNESS.into()) }
    }
}

/// Half of the surface area of a box, for numbers or for vectors of them.
#[inline(always)]
pub(super) fn half_area_3d<T>(x: T, y: T, z: T, thickness: T) -> T
where
    T: Copy + core::ops::Add<Output = T> + core::ops::Mul<Output = T>,
{
    let length = x + y + z;
    x * y + (x + y) * z + length * length * thickness
}
