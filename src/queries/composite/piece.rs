//! The convex solvers, on pieces.

use super::leaf;
use crate::math::{Aabb, Wide};
use crate::queries::convex::{self, Separation};
use crate::shapes::{ConvexProxy, Core, Piece, ShapeView};

impl<W: Wide> Piece<'_, W> {
    /// Its separation from `other`, if that is at most `margin`.
    #[inline(never)]
    pub(super) fn separation(&self, other: &Self, margin: f64) -> Option<Separation<W>> {
        let mut separation = leaf::signed_distance(&self.view(), &other.view(), margin)?;
        if separation.distance <= 0.0 && separation.distance >= -self.tolerance(other) {
            // A rectangle's proxy is rounded a little past its vertices, and so past the mesh's
            // bounds.
            let (own, other) = (self.bounds(), other.bounds());
            let apart = (own.min - other.max).max(other.min - own.max).max_element();
            separation.distance = if apart > 0.0 { apart } else { separation.distance };
        }
        (margin > 0.0 || separation.distance <= 0.0).then_some(separation)
    }

    #[inline(never)]
    pub(super) fn touches(&self, other: &Self) -> bool {
        if let (Some(own), Some(facet)) = (self.facet(), other.facet()) {
            let tolerance = self.tolerance(other);
            if own.has_beyond(facet, tolerance) || facet.has_beyond(own, tolerance) {
                return false;
            }
        }
        match &*self.view() {
            ShapeView::Convex(proxy) => other.is_touched_by(proxy, self.bounds()),
            view => leaf::signed_distance(view, &other.view(), 0.0).is_some(),
        }
    }

    /// Whether it touches a convex shape with these `bounds`.
    #[inline(never)]
    pub(super) fn is_touched_by(&self, shape: &ConvexProxy<W>, bounds: &Aabb<W>) -> bool {
        match &*self.view() {
            ShapeView::Convex(own) => bounds.overlaps(self.bounds()) && convex::touches(shape, own),
            view => leaf::signed_distance(&ShapeView::Convex(*shape), view, 0.0).is_some(),
        }
    }

    /// Whether a point in the plane of its top is on it.
    pub(super) fn is_under(&self, point: W) -> bool {
        // It may be two welds off the plane, and one into a crack: √5 in all.
        let radius = 2.25 * self.weld_tolerance();
        self.bounds().grown(radius).encloses(&Aabb::new(point, point))
            && self.is_near(point, radius)
    }

    /// Whether it comes within `radius` of `point`.
    #[inline(never)]
    pub(super) fn is_near(&self, point: W, radius: f64) -> bool {
        // A point where facets meet is on their edges, and would be too close a call for a quick test of the face.
        let is_near_edge = |(from, to): (W, W)| {
            convex::offset_from_core(point, &Core::Segment([from, to]))
                .is_some_and(|offset| offset.length_squared() < radius * radius)
        };
        if self.facet().is_some_and(|facet| facet.edges().any(is_near_edge)) {
            return true;
        }
        let ball = ConvexProxy { core: Core::Point(point), radius };
        match &*self.view() {
            ShapeView::Convex(proxy) => convex::touches(&ball, proxy),
            view => leaf::signed_distance(&ShapeView::Convex(ball), view, 0.0).is_some(),
        }
    }
}
