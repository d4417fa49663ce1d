//! A convex shape against the plane of a facet. One support point shows that most near facets are not
//! touched, or where one is touched on its face, and so spares the solvers.

use super::midphase::Candidate;
use crate::math::tolerance::{NEAR_CONTACT, SLIDING_SINE, SLIVER_FACE, THIN_SHAPE};
use crate::math::{Aabb, Wide, clamp, max};
use crate::queries::convex::{CastInput, NoHit, Separation, TimeOfImpact};
use crate::shapes::{ConvexProxy, Core, Facet, Piece, TruncatedCone};

/// Whether a facet that is within a shape's bounds is clearly more than `reach` to the side of it, going by a box
/// that turns with the shape.
#[inline(never)]
pub(super) fn is_beside<W: Wide>(shape: &ConvexProxy<W>, facet: &Facet<W>, reach: f64) -> bool {
    let gaps = match &shape.core {
        Core::Cuboid(cuboid) => {
            let local = facet.mapped_bounds(|vertex| cuboid.local_point(vertex));
            local.min.max(-local.max) - cuboid.half_extents
        }
        Core::Hull(hull, transform) => {
            let turned =
                |vertex: W| transform.rotation.inverse_apply(vertex - transform.translation);
            let (local, Aabb { min, max }) = (facet.mapped_bounds(turned), *hull.bounds());
            (local.min - max * transform.scale).max(min * transform.scale - local.max)
        }
        Core::Segment([start, end]) => {
            let bounds = facet.bounds();
            (bounds.min - start.max(*end)).max(start.min(*end) - bounds.max)
        }
        Core::TruncatedCone(cone) if W::IS_3D => W::AXES[0] * side_gap(cone, facet).0,
        _ => return false,
    };
    let (squared, reach) = (gaps.max(W::ZERO).length_squared(), reach + shape.radius);
    squared > reach * reach && {
        let limit =
            reach + NEAR_CONTACT * (facet.max_abs_from(W::ZERO) + shape.core.max_abs() + reach);
        squared > limit * limit
    }
}

/// Whether a cylinder or cone stays clearly more than `reach` to the side of a facet, as it moves by `motion`.
#[inline(never)]
pub(super) fn passes_beside<W: Wide>(
    shape: &ConvexProxy<W>,
    facet: &Facet<W>,
    motion: W,
    reach: f64,
) -> bool {
    let Core::TruncatedCone(cone) = &shape.core else { return false };
    let ((gap, towards), reach) = (side_gap(cone, facet), reach + shape.radius);
    let magnitude = facet.max_abs_from(W::ZERO) + shape.core.max_abs() + motion.max_abs() + reach;
    gap - max(motion.dot(towards), 0.0) > reach + NEAR_CONTACT * magnitude
}

/// How far a facet is outside the endless cylinder around a cone, and in which direction from the axis.
#[inline(always)]
fn side_gap<W: Wide>(cone: &TruncatedCone<W>, facet: &Facet<W>) -> (f64, W) {
    let seen = facet.mapped(|vertex| {
        let offset = vertex - cone.ends[0];
        offset - cone.axis * offset.dot(cone.axis)
    });
    let corners = seen.vertices();
    let (mut from, mut nearest) = (corners[corners.len() - 1], corners[0]);
    for &to in corners {
        let edge = to - from;
        let point = from + edge * clamp(-from.dot(edge) / edge.length_squared(), 0.0, 1.0);
        nearest = if point.length_squared() < nearest.length_squared() { point } else { nearest };
        from = to;
    }
    let towards = nearest / nearest.length();
    // On the axis that is NaN, or else rounding, which may point along it.
    let is_across = towards.dot(cone.axis).abs() <= NEAR_CONTACT * SLIDING_SINE;
    (if is_across { seen.span(W::ZERO, towards)[0] - cone.radii[0] } else { 0.0 }, towards)
}

/// How a convex shape lies over a facet's plane.
pub(super) struct OverFace<'s, W: Wide> {
    shape: &'s ConvexProxy<'s, W>,
    facet: &'s Facet<W>,

    /// The plane's normal on the side of the shape's centre.
    normal: W,
    center: W,
    /// The point of the shape's core that is lowest along the normal, and its height.
    lowest: W,
    height: f64,
    /// A distance that the solvers might round differently.
    doubt: f64,
}

impl<'s, W: Wide> OverFace<'s, W> {
    /// `None` for a sliver, whose plane is in doubt, and for a shape whose support points are.
    #[inline(always)]
    pub fn new(shape: &'s ConvexProxy<'s, W>, facet: &'s Facet<W>) -> Option<Self> {
        let (corner, center) = (facet.vertices()[0], shape.core.center());
        let front = facet.steady_normal(SLIVER_FACE)?;
        if let Core::Custom(..) = shape.core {
            return None;
        }
        let normal = front.facing(center - corner);
        let lowest = match &shape.core {
            Core::Cuboid(cuboid) => cuboid.support(-normal),
            Core::Segment(ends) => ends[usize::from((ends[1] - ends[0]).dot(normal) < 0.0)],
            core => core.support(-normal),
        };
        let magnitudes = center.abs().max(lowest.abs()).max(facet.magnitudes());
        let doubt = NEAR_CONTACT * (magnitudes.sum() + shape.radius);
        let height = (lowest - corner).dot(normal);
        Some(Self { shape, facet, normal, center, lowest, height, doubt })
    }

    /// The same through a call, where that is a small share of the work.
    #[inline(never)]
    pub fn new_out_of_line(shape: &'s ConvexProxy<'s, W>, facet: &'s Facet<W>) -> Option<Self> {
        Self::new(shape, facet)
    }

    /// The same for a piece and a candidate, if they are a convex shape and a facet.
    #[inline(always)]
    pub fn of(own: &'s Piece<'s, W>, other: Candidate<'s, '_, W>) -> Option<Self> {
        Self::new(own.convex()?, other.facet()?)
    }

    /// The separation from the plane, which is no more than that from the facet.
    #[inline(always)]
    pub fn separation(&self) -> Separation<W> {
        let point = self.lowest - self.normal * self.height;
        Separation { distance: self.height - self.shape.radius, normal: self.normal, point }
    }

    #[inline(always)]
    pub fn is_beyond(&self, distance: f64) -> bool {
        self.height - self.shape.radius > distance + self.doubt
    }

    /// Whether the shape clearly goes through the facet.
    #[inline(always)]
    pub fn is_pierced(&self) -> bool {
        let (upward, depth) = (self.center - self.lowest, max(-self.height, 0.0));
        let rise = upward.dot(self.normal);
        let crossing = self.lowest + upward * (depth / max(rise, self.doubt));
        (self.height - self.shape.radius < -self.doubt)
            & (depth == 0.0 || rise > depth + self.doubt)
            & self.facet.is_inset(crossing, self.doubt * self.doubt)
    }

    /// Whether that is clearly the separation from the facet too, and clearly less than `margin`.
    #[inline(always)]
    pub fn is_contact(&self, margin: f64) -> bool {
        (self.height - self.shape.radius).abs() > self.doubt
            && self
                .clearance(margin)
                .is_some_and(|(center, squared)| self.facet.is_inset(center, squared))
    }

    /// If the plane is clearly within `margin`: the centre and squared radius of a disc in it. With that disc on the
    /// surface, no way round an edge is shorter than the way back out of the plane.
    #[inline(always)]
    pub fn clearance(&self, margin: f64) -> Option<(W, f64)> {
        let (upward, depth) = (self.center - self.lowest, max(-self.height, 0.0));
        if self.height - self.shape.radius >= margin - self.doubt {
            return None;
        }
        if self.height > self.doubt {
            return Some((self.lowest, 0.0));
        }
        // The core goes through the plane, on the stretch from its lowest point up to its centre.
        let sunk = upward * (depth / upward.dot(self.normal));
        (upward.dot(self.normal) > 2.0 * depth + self.doubt)
            .then(|| (self.lowest + sunk, max(sunk.length_squared(), self.doubt * self.doubt)))
    }

    /// The impact on the facet's face within `max_distance`, or a miss of its plane, if either is clear.
    /// `position_error` is the most that a position on the way may be off by.
    #[inline(always)]
    pub fn cast(
        &self,
        cast: &CastInput<W>,
        max_distance: f64,
        position_error: f64,
    ) -> Result<TimeOfImpact<W>, NoHit> {
        let (gap, approach) = (self.height - self.shape.radius, -self.normal.dot(cast.direction));
        let doubt = self.doubt + 2.0 * position_error;
        if gap - max(approach, 0.0) * max_distance > doubt {
            return Err(NoHit::Miss);
        }
        let travelled = gap / approach;
        let point = self.lowest + cast.direction * travelled - self.normal * self.shape.radius;
        // How far it must go on to be clearly in: so far from every edge, it is no graze.
        let clearance = THIN_SHAPE * doubt / approach;
        let thickness = (self.center - self.lowest).dot(self.normal) + self.shape.radius;
        let is_clear = (gap > doubt)
            & (approach > SLIDING_SINE)
            & (travelled <= max_distance)
            & (thickness > THIN_SHAPE * doubt)
            && self.facet.is_inset(point, clearance * clearance);
        let at = Separation { distance: 0.0, normal: self.normal, point };
        if is_clear { Ok(TimeOfImpact::at(travelled, at)) } else { Err(NoHit::TooCloseToCall) }
    }
}
