//! The core of cylinders and cones.

use crate::math::tolerance::FINEST_CONE;
use crate::math::{Aabb, MapInline, Scalar, Transform, Wide, max, sqrt};

/// The hull of two discs on one axis. The first is at least as wide as the second.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TruncatedCone<W> {
    pub ends: [W; 2],
    pub radii: [f64; 2],
    /// The unit direction from the first end to the second.
    pub axis: W,
    /// The fraction of the radius that the user's scalar can show, which is where iterations stop.
    pub precision: f64,
}

impl<W: Wide> TruncatedCone<W> {
    /// With both ends in one place, the disc faces along y.
    #[inline(always)]
    pub fn new<S: Scalar>(ends: [W; 2], radii: [f64; 2]) -> Self {
        let axis = (ends[1] - ends[0]).normalized().unwrap_or(W::AXES[1]);
        Self { ends, radii, axis, precision: max(0.5 * S::EPSILON.to_f64(), FINEST_CONE) }
    }

    #[inline]
    pub fn height(&self) -> f64 {
        (self.ends[1] - self.ends[0]).dot(self.axis)
    }

    /// The unit direction away from the axis that is nearest to `direction`.
    #[inline(always)]
    pub fn outward(&self, direction: W) -> W {
        direction
            .scaled_rejection(self.axis)
            .normalized()
            .unwrap_or_else(|| self.axis.any_perpendicular())
    }

    /// The point of an end's rim in a unit direction away from the axis.
    #[inline(always)]
    pub fn rim(&self, end: usize, outward: W) -> W {
        self.ends[end] + outward * self.radii[end]
    }

    /// The end whose cap is more nearly at right angles to a unit direction than the side is.
    pub fn cap_towards(&self, direction: W) -> Option<usize> {
        let outward = self.outward(direction);
        let slant = self.rim(1, outward) - self.rim(0, outward);
        let rise = slant.dot(direction);
        let end = usize::from(rise > 0.0);
        let cosine = direction.dot(self.axis) * [-1.0, 1.0][end];
        let is_flatter =
            cosine > 0.0 && rise * rise > (1.0 - cosine * cosine) * slant.length_squared();
        (self.radii[end] > 0.0 && (is_flatter || slant == W::ZERO)).then_some(end)
    }

    /// The farthest point along `direction`, and which end it is on.
    #[inline(always)]
    pub fn support(&self, direction: W) -> (W, u32) {
        let outward = self.outward(direction);
        let slant = self.ends[1] - self.ends[0] + outward * (self.radii[1] - self.radii[0]);
        let end = usize::from(slant.dot(direction) > 0.0);
        (self.rim(end, outward), end as u32)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Aabb<W> {
        let squares = self.axis.mul_elements(self.axis).to_3d();
        // As a share of the whole, it is exactly 1 across the axis, however that was rounded.
        let spread = W::from_fn(|axis| {
            let across = squares[(axis + 1) % 3] + squares[(axis + 2) % 3];
            sqrt(across / (across + squares[axis]))
        });
        let disc = |end: usize| Aabb::from_center(self.ends[end], spread * self.radii[end]);
        disc(0).union(&disc(1))
    }

    pub fn radius_about(&self, point: W) -> f64 {
        let squared = |end: usize| {
            let offset = point - self.ends[end];
            let (along, out) = (offset.dot(self.axis), offset.scaled_rejection(self.axis).length());
            along * along + (out + self.radii[end]) * (out + self.radii[end])
        };
        sqrt(max(squared(0), squared(1)))
    }

    pub fn transformed(&self, transform: &Transform<W>) -> Self {
        Self {
            ends: self.ends.map_inline(|end| transform.point(end)),
            radii: self.radii.map_inline(|radius| radius * transform.scale),
            axis: transform.rotation.apply(self.axis),
            precision: self.precision,
        }
    }
}
