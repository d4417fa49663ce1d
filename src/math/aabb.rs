//! The axis-aligned box, which is both a shape and every shape's bounds.

use super::{Real, Scalar, Vector, approx_by_fields, check_point};
use crate::Error;

/// An axis-aligned box: a rectangle in 2D.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let room = Aabb::new(Vec2::new(4.0, 0.0), Vec2::new(0.0, 3.0));
/// assert_eq!(room.min, Vec2::ZERO);
/// assert_eq!(room.measure(), 12.0);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "BoundingBox")]
pub struct Aabb<V> {
    /// The corner that is lowest on every axis.
    pub min: V,
    /// The corner that is highest on every axis.
    pub max: V,
}

impl<V: Vector> Aabb<V> {
    /// The box between two opposite corners, in any order.
    #[inline]
    pub fn new(corner: V, opposite: V) -> Self {
        // With the arguments crossed, a NaN in either corner is kept.
        Self { min: corner.min(opposite), max: opposite.max(corner) }
    }

    /// The box that reaches `half_extents` each way from `center`.
    #[inline]
    pub fn from_center(center: V, half_extents: V) -> Self {
        Self { min: center - half_extents, max: center + half_extents }
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> V {
        let half = V::Scalar::from_f64(0.5);
        self.min * half + self.max * half
    }

    /// Half of the size.
    #[inline]
    pub fn half_extents(&self) -> V {
        let half = V::Scalar::from_f64(0.5);
        self.max * half - self.min * half
    }

    /// The length along each axis.
    #[inline]
    pub fn size(&self) -> V {
        self.max - self.min
    }

    /// The area or volume; NaN for an invalid box.
    #[inline]
    pub fn measure(&self) -> V::Scalar {
        let size = self.size();
        let product = (1..V::DIM).fold(size[0], |product, axis| product * size[axis]);
        if self.is_ordered() { product } else { V::Scalar::from_f64(f64::NAN) }
    }

    /// The smallest box around this one and `other`.
    #[inline]
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This box with every side pushed out by `margin`.
    #[inline]
    #[must_use]
    pub fn grown(&self, margin: V::Scalar) -> Self {
        Self { min: self.min - V::splat(margin), max: self.max + V::splat(margin) }
    }

    /// The box that meets nothing, and that a `union` ignores.
    #[inline]
    pub(crate) fn empty() -> Self {
        Self { min: V::splat(V::Scalar::INFINITY), max: V::splat(-V::Scalar::INFINITY) }
    }

    /// The box that meets everything.
    #[inline]
    pub(crate) fn everywhere() -> Self {
        Self::from_center(V::ZERO, V::splat(V::Scalar::INFINITY))
    }

    #[inline(always)]
    pub(crate) fn longest_side(&self) -> V::Scalar {
        self.size().max_element()
    }

    /// The largest coordinate, ignoring signs.
    #[inline]
    pub(crate) fn max_abs(&self) -> V::Scalar {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// The bounds of `points`: empty if there are none.
    #[inline]
    pub(crate) fn around(points: impl IntoIterator<Item = V>) -> Self {
        points.into_iter().fold(Self::empty(), |all, min| all.union(&Self { min, max: min }))
    }

    /// Whether the boxes share a point, given that neither is inside out.
    #[inline(always)]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        all_at_most(self.min, other.max) & all_at_most(other.min, self.max)
    }

    #[inline(always)]
    pub(crate) fn encloses(&self, inner: &Self) -> bool {
        all_at_most(self.min, inner.min) & all_at_most(inner.max, self.max)
    }

    /// Whether the box is neither NaN nor inside out. It may be infinite.
    #[inline(always)]
    pub(crate) fn is_ordered(&self) -> bool {
        all_at_most(self.min, self.max)
    }

    /// Refuses a box that is NaN, infinite or inside out.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.is_ordered() & self.min.is_finite() & self.max.is_finite() {
            Ok(())
        } else {
            self.explain_fault()
        }
    }

    #[cold]
    fn explain_fault(&self) -> Result<(), Error> {
        check_point("box min", self.min)?;
        check_point("box max", self.max)?;
        let value = (self.max.widen() - self.min.widen()).min_element();
        Err(Error::Negative { name: "box size (max - min)", value, index: None })
    }

    #[inline(always)]
    pub(crate) fn widen(&self) -> Aabb<V::Wide> {
        Aabb { min: self.min.widen(), max: self.max.widen() }
    }

    /// The smallest box of this precision around `wide`.
    #[inline(always)]
    pub(crate) fn enclosing(wide: &Aabb<V::Wide>) -> Self {
        Self {
            min: V::from_fn(|axis| V::Scalar::round_down(wide.min[axis])),
            max: V::from_fn(|axis| V::Scalar::round_up(wide.max[axis])),
        }
    }
}

#[inline(always)]
fn all_at_most<V: Vector>(low: V, high: V) -> bool {
    (0..V::DIM).fold(true, |all, axis| all & (low[axis] <= high[axis]))
}

approx_by_fields!(Aabb { min, max });
