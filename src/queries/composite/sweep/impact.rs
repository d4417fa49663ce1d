//! When two pieces start to overlap. For thin pieces and the facets of solids, that depends on what is around them.

use super::Sweep;
use crate::math::planes::PlaneConstraint;
use crate::math::tolerance::{GRAZE_ERRORS, PROBE_REACH, SLIDING_SINE, THIN_SHAPE};
use crate::math::{Wide, clamp, max};
use crate::queries::composite::leaf;
use crate::queries::composite::pair::Pair;
use crate::queries::composite::solid::{holds, holds_deeply};
use crate::queries::convex::{self, CastInput, Separation, TimeOfImpact};
use crate::shapes::{ConvexProxy, Piece, ShapeView};
use smallvec::SmallVec;

/// How far ahead crossed facets are followed.
const MAX_DOUBLINGS: usize = 9;

impl<W: Wide> Sweep<'_, '_, W> {
    /// Where the pieces start to overlap by more than a graze.
    #[inline(never)]
    pub(super) fn impact(&self, pair: &Pair<W>, max_distance: f64) -> Option<TimeOfImpact<W>> {
        let impact = leaf::sweep(&pair.own.view(), self.cast, &pair.other.view());
        // A collapsed triangle is a thin shape like any other.
        let is_face = |piece: &Piece<W>| {
            piece.solid_facet().is_some() || piece.facet().is_some_and(|it| it.normal().is_some())
        };
        let solid = pair.own.solid_facet().or(pair.other.solid_facet());
        let impact = match solid.filter(|_| is_face(pair.own) && is_face(pair.other)) {
            Some(_) if impact.is_some_and(|impact| impact.travelled > max_distance) => None,
            Some(_) => self.between_solids(pair, impact),
            None => {
                impact.filter(|impact| !self.grazes(pair, impact)).or_else(|| self.near_miss(pair))
            }
        };
        impact.filter(|impact| impact.travelled <= max_distance)
    }

    /// A sharp tip that starts a rounding under a solid's surface slides under the facet that rises next, which then
    /// meets only what follows the tip. This gives the impact that the tip would have just above the surface.
    #[inline(never)]
    pub(super) fn impact_of_sunk_tip(
        &self,
        pair: &Pair<W>,
        max_distance: f64,
    ) -> Option<TimeOfImpact<W>> {
        let is_sharp = |piece: &&Piece<W>| piece.convex().is_none_or(|it| it.radius == 0.0);
        pair.own.solid_facet().xor(pair.other.solid_facet())?;
        if max_distance < 0.0 || !pair.pieces().iter().all(is_sharp) {
            return None;
        }
        let (error, direction) = (self.position_error, self.cast.direction);
        let rounding = THIN_SHAPE * (error + pair.slack());
        let lifted_from = |supports: &[&Separation<W>]| {
            let lift = supports.iter().fold(W::ZERO, |lift, it| {
                PlaneConstraint { normal: it.normal, offset: error - it.distance }
                    .nearest_allowed(lift)
            });
            let inward = (direction * 2.0 - lift.normalized()?) * (error + pair.slack());
            let impact =
                self.impact(&Pair { own: &pair.own.translated(lift), ..*pair }, max_distance)?;
            // The lift alone may take a piece into an overhang. So the impact must be at the supports, and the solid must
            // go on down to where the tip really is.
            let is_at = |it: &&Separation<W>| {
                (impact.point - it.point).dot(it.normal).abs() <= 2.0 * rounding
            };
            let enters = || match pair.other.solid_facet() {
                Some(_) => holds(self.shapes[1], impact.point - lift + inward),
                None => holds(self.shapes[0], impact.point - direction * impact.travelled - inward),
            };
            (supports.iter().all(is_at) && enters()).then_some(impact)
        };
        let slight: SmallVec<[_; 16]> =
            self.supports.iter().filter(|it| (-rounding..0.0).contains(&it.distance)).collect();
        // A tip may be under one face, or in the crease of them all.
        let choices = slight.chunks(1).chain((slight.len() > 1).then_some(&slight[..]));
        choices.filter_map(lifted_from).min_by(|a, b| a.travelled.total_cmp(&b.travelled))
    }

    /// A thin piece that slides along a solid may be a rounding under its surface, and so pass under the facet
    /// that rises next.
    #[inline(never)]
    fn near_miss(&self, pair: &Pair<W>) -> Option<TimeOfImpact<W>> {
        let (Pair { own, other, .. }, direction) = (*pair, self.cast.direction);
        let (facet, ShapeView::Convex(proxy)) = (other.solid_facet()?, *own.view()) else {
            return None;
        };
        let radius = self.error_at((facet.vertices()[0] - own.center()).max_abs());
        let is_thin = |(from, to): (W, W)| {
            let across = if W::IS_2D { direction.perp() } else { (to - from).cross(direction) };
            across.normalized().is_some_and(|across| own.width(across) <= radius)
        };
        if !proxy.may_be_thin() || !facet.edges().any(is_thin) {
            return None;
        }
        let impact = convex::sweep(&ConvexProxy { radius, ..proxy }, self.cast, &facet.proxy())?;
        let normal = pair.outward(1, impact.point)?;
        let approach = -normal.dot(direction);
        let is_open = |normal: W, point: W| {
            pair.is_active_after(
                &Separation { distance: 0.0, normal, point },
                direction * impact.travelled,
            )
        };
        // Thickened, it may meet the face though it passes the edge itself.
        let passes_seam = || {
            let beside = own
                .translated(direction * (impact.travelled + radius / approach))
                .separation(other, f64::INFINITY);
            beside.is_some_and(|at| {
                at.normal
                    .scaled_rejection(direction)
                    .normalized()
                    .is_some_and(|aside| !is_open(aside, at.point))
            })
        };
        let enters = approach > SLIDING_SINE
            && impact.travelled > 0.0
            && (!is_open(impact.graze.unwrap_or(impact.normal), impact.point)
                || impact.graze.is_none() && passes_seam());
        enters.then_some(TimeOfImpact { normal, graze: None, ..impact })
    }

    /// Facets have no thickness, so flush ones touch without showing whether the shapes will overlap. They
    /// will if a solid's facet still meets the other when it is moved a little into its own solid.
    #[inline(never)]
    fn between_solids(
        &self,
        pair: &Pair<W>,
        whole: Option<TimeOfImpact<W>>,
    ) -> Option<TimeOfImpact<W>> {
        let Pair { own, other, .. } = *pair;
        let whole = whole.or_else(|| {
            let start =
                self.starts_touching.then(|| own.separation(other, self.position_error))??;
            Some(TimeOfImpact::at(0.0, start))
        })?;
        let depth = GRAZE_ERRORS * self.error_at(whole.travelled) + pair.slack();
        let on_own = whole.point - self.cast.direction * whole.travelled;
        // However short the motion is, it counts if it heads in.
        let cast = &CastInput { length: self.cast.length + depth / SLIDING_SINE, ..*self.cast };
        let by_own = || leaf::sweep(&pair.inset(0, depth, on_own)?.view(), cast, &other.view());
        let inner = by_own()
            .or_else(|| leaf::sweep(&own.view(), cast, &pair.inset(1, depth, whole.point)?.view()));
        let Some(inner) = inner else {
            // Its normal may be any of a corner's, so it comes after a hit that the shrunk facets show.
            let travelled = whole.travelled + 2.0 * self.error_at(whole.travelled);
            return self
                .corner_enters(pair, &whole, depth)
                .then_some(TimeOfImpact { travelled, ..whole });
        };
        // The facets themselves meet when their planes do.
        let approach = -inner.normal.dot(cast.direction);
        let gap = own.gap_along(other, inner.normal, inner.point);
        let travelled = if gap <= self.position_error { 0.0 } else { gap / approach };
        let travelled = clamp(travelled, whole.travelled, max(inner.travelled, whole.travelled));
        let moved = own.translated(cast.direction * travelled);
        let point = Pair { own: &moved, ..*pair }
            .touch_on_face(&moved.separation(other, f64::INFINITY)?)
            .point;
        Some(TimeOfImpact { travelled, normal: inner.normal, point, distance: 0.0, ..whole })
    }

    /// Whether two solids go `depth` into each other where they meet. Shrunk facets miss that near their edges.
    fn corner_enters(&self, pair: &Pair<W>, impact: &TimeOfImpact<W>, depth: f64) -> bool {
        let (direction, on_own) =
            (self.cast.direction, impact.point - self.cast.direction * impact.travelled);
        let step = 2.0 * depth / -impact.normal.dot(direction);
        let is_on_the_way =
            |step: &f64| *step > 0.0 && impact.travelled + 0.5 * step <= self.cast.length;
        // A corner's normal may be much steeper than the way in is, so this follows the facets while they stay crossed.
        let steps = core::iter::successors(Some(0.5 * step), |step| Some(2.0 * step))
            .take(MAX_DOUBLINGS)
            .take_while(is_on_the_way);
        let crossing = |step: f64| {
            let moved = pair.own.translated(direction * (impact.travelled + step));
            moved
                .separation(pair.other, 0.0)
                .map(|at| -at.distance)
                .filter(|&it| it > pair.own.tolerance(pair.other))
        };
        is_on_the_way(&step)
            && (holds_deeply(self.shapes[1], impact.point + direction * step, 0.5 * depth)
                || holds_deeply(self.shapes[0], on_own - direction * step, 0.5 * depth)
                || steps.map_while(crossing).any(|crossed| crossed > 0.5 * depth))
    }

    /// Whether a piece that only grazes the other goes past the whole shape. A thin one may instead be slipping
    /// through an internal edge.
    fn grazes(&self, pair: &Pair<W>, impact: &TimeOfImpact<W>) -> bool {
        impact.graze.is_some_and(|normal| {
            let at = Separation { distance: 0.0, normal, point: impact.point };
            let thin = THIN_SHAPE * self.error_at(impact.travelled);
            let is_thick =
                |piece: &Piece<W>| piece.solid_facet().is_some() || piece.width(normal) > thin;
            let slips_between = || {
                let ahead = impact.travelled + PROBE_REACH * pair.own.size();
                let points = [impact.point - self.cast.direction * impact.travelled, impact.point];
                matches!(self.shapes[0], ShapeView::Composite(_))
                    && !is_thick(pair.other)
                    && pair.overlaps(points, self.cast.direction * ahead, pair.slack())
            };
            is_thick(pair.own) && !slips_between()
                || pair.is_active_after(&at, self.cast.direction * impact.travelled)
        })
    }
}
