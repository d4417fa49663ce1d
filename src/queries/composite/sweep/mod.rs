//! The time of impact on a composite: the earliest on any piece, without ghost collisions.
//!
//! From a free start, the first pieces to meet give the time, and only their normal needs a check. For a
//! convex shape, one search both shows that it starts free and finds the hit. One that does not, and any composite
//! that moves, goes to `start` first.

mod impact;
mod start;

use super::contact::Planes;
use super::face::{OverFace, is_beside, passes_beside};
use super::internal_edges::front_of;
use super::midphase::{Candidate, ahead, for_each_candidate, for_each_pair};
use super::pair::Pair;
use super::placed::with_placed;
use super::solid::encloses_by_mesh;
use crate::math::tolerance::{FACING_COSINE, GRAZE_ERRORS, SLIDING_SINE, TOUCHING};
use crate::math::{Wide, min};
use crate::queries::convex::{CastInput, NoHit, Separation, TimeOfImpact};
use crate::queries::with_parts::WithParts;
use crate::shapes::{ConvexProxy, Core, Part, Piece, STOP, ShapeView};
use core::cell::Cell;
use smallvec::SmallVec;

type Found<W> = WithParts<TimeOfImpact<W>>;

/// A motion, with what is known at its start.
struct Sweep<'s, 'a, W: Wide> {
    shapes: [&'s ShapeView<'a, W>; 2],
    /// The moving shape, if it is convex.
    whole: Option<&'s Piece<'a, W>>,
    /// It goes a little past the `length` that was asked for, so that no hit that ties at the very end is left out.
    cast: &'s CastInput<W>,
    length: f64,
    /// The largest coordinate of the moving shape, and the rounding of its position.
    magnitude: f64,
    position_error: f64,
    supports: Planes<W>,
    /// The move that takes the shape out of its supports, if it is sunk in them.
    lift: Option<W>,
    starts_touching: bool,
    /// Whether the still shape is all facets, with nothing behind them.
    is_on_surface: bool,
    /// The last point and normal that were found active. All the facets of a fan meet a shape at its hub.
    active: Cell<Option<(W, W)>>,
}

#[derive(Clone, Copy)]
struct Hit<W> {
    impact: TimeOfImpact<W>,
    source: Source,
    parts: [Part; 2],
}

/// Where a hit's normal comes from, most trustworthy first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Source {
    ActiveFeature,
    Face,
    InternalEdge,
}

#[inline(always)]
pub(crate) fn sweep<W: Wide>(shapes: [&ShapeView<W>; 2], cast: &CastInput<W>) -> Option<Found<W>> {
    with_placed(shapes, f64::INFINITY, |shapes| sweep_any(shapes, cast))
}

#[inline(never)]
fn sweep_any<W: Wide>(shapes: [&ShapeView<W>; 2], cast: &CastInput<W>) -> Option<Found<W>> {
    let finite_max_abs = |shape: &ShapeView<W>| {
        Some(shape.bounds().max_abs()).filter(|it| it.is_finite()).unwrap_or(0.0)
    };
    let whole = match shapes[0] {
        ShapeView::Convex(_) => Some(&Piece::whole(shapes[0])),
        _ => None,
    };
    let magnitude = whole.map_or_else(|| finite_max_abs(shapes[0]), |it| it.bounds().max_abs());
    let position_error = cast.rounding * magnitude;
    let is_on_surface = matches!(shapes[1], ShapeView::Composite(it) if it.is_surface());
    let spare = 4.0 * (position_error + cast.rounding * cast.length);
    let mut sweep = Sweep {
        shapes,
        whole,
        cast: &CastInput { length: cast.length + spare, ..*cast },
        length: cast.length,
        magnitude,
        position_error,
        supports: SmallVec::new(),
        lift: None,
        starts_touching: false,
        is_on_surface,
        active: Cell::new(None),
    };
    // The solvers take a start within their own rounding of a large facet for touching.
    let reach =
        position_error + TOUCHING * finite_max_abs(shapes[1]) + whole.map_or(0.0, Piece::noise);
    let is_outside =
        |own: &Piece<W>| is_on_surface || !encloses_by_mesh(shapes[1], own.inner_point());
    match whole.is_some_and(is_outside).then(|| sweep.first_hit(Some(reach))) {
        None | Some(Err(NoHit::TooCloseToCall)) => sweep.hit_from_contact(reach),
        Some(found) => found.ok(),
    }
}

impl<'a, W: Wide> Sweep<'_, 'a, W> {
    /// The first hit. Given a `clearance`, it gives up if a convex shape starts within that of a piece.
    #[inline(never)]
    fn first_hit(&self, clearance: Option<f64>) -> Result<Found<W>, NoHit> {
        let (mut best, mut earliest, mut max_distance) =
            (None::<Hit<W>>, (f64::INFINITY, W::ZERO), self.cast.length);
        let mut visit = |own: &Piece<'a, W>, other: Candidate<'_, 'a, W>| {
            let hit = match self.hit(own, other, max_distance, clearance) {
                Ok(hit) => hit,
                Err(NoHit::Miss) => return max_distance,
                Err(NoHit::TooCloseToCall) => {
                    max_distance = STOP;
                    return STOP;
                }
            };
            let travelled = hit.impact.travelled;
            // Thin shapes stop short of an edge by more, the more they glance off it.
            let approach = match hit.source {
                Source::ActiveFeature => 1.0,
                Source::Face => -0.5 * hit.impact.normal.dot(self.cast.direction),
                Source::InternalEdge => SLIDING_SINE,
            };
            earliest =
                if travelled < earliest.0 { (travelled, hit.impact.point) } else { earliest };
            max_distance = min(travelled + self.error_at(travelled) / approach, max_distance);
            // Of simultaneous hits, the one with the most trustworthy normal is reported.
            let key = |hit: &Hit<W>| {
                (hit.impact.travelled > max_distance, hit.source, hit.impact.travelled, hit.parts)
            };
            best = best.filter(|best| key(best) <= key(&hit)).or(Some(hit));
            max_distance
        };

        match self.whole {
            Some(own) => {
                let search =
                    ahead(&own.bounds().grown(clearance.unwrap_or(own.noise())), self.cast);
                for_each_candidate(self.shapes[1], &search, self.cast.length, &mut |it| {
                    visit(own, it)
                });
            }
            None => for_each_pair(
                self.shapes,
                &|bounds, _| ahead(bounds, self.cast),
                self.cast.length,
                &mut visit,
            ),
        }
        if max_distance == STOP {
            return Err(NoHit::TooCloseToCall);
        }
        let (Hit { impact, parts, .. }, (travelled, first_point)) =
            (best.ok_or(NoHit::Miss)?, earliest);
        if travelled > self.length + 4.0 * TOUCHING * (self.magnitude + self.length) {
            return Err(NoHit::Miss);
        }
        let is_later = impact.travelled - travelled > self.error_at(travelled);
        let point = if is_later { first_point } else { impact.point };
        let value =
            TimeOfImpact { travelled: min(travelled, self.length), point, graze: None, ..impact };
        Ok(WithParts { value, parts })
    }

    fn error_at(&self, travelled: f64) -> f64 {
        self.position_error + self.cast.rounding * travelled
    }

    /// The hit of a pair within `max_distance`, unless it starts within `clearance`.
    #[inline(always)]
    fn hit(
        &self,
        own: &Piece<'a, W>,
        other: Candidate<'_, 'a, W>,
        max_distance: f64,
        clearance: Option<f64>,
    ) -> Result<Hit<W>, NoHit> {
        if max_distance == STOP {
            return Err(NoHit::TooCloseToCall);
        }
        let over = OverFace::of(own, other);
        let quick = match over
            .as_ref()
            .map(|over| over.cast(self.cast, max_distance, self.error_at(max_distance)))
        {
            Some(Err(NoHit::Miss)) => return Err(NoHit::Miss),
            quick => quick.and_then(Result::ok),
        };
        let doubtful =
            clearance.filter(|&clearance| !over.is_some_and(|over| over.is_beyond(clearance)));
        if const { W::IS_3D }
            && quick.is_none()
            && matches!(own.convex(), Some(ConvexProxy { core: Core::TruncatedCone(_), .. }))
        {
            self.rule_out_round(own, other, max_distance, doubtful)?;
        } else if doubtful.is_some_and(|clearance| starts_within(own, other, clearance)) {
            return Err(NoHit::TooCloseToCall);
        }
        // A convex shape that was clear of a surface has nothing to check about a hit on a face.
        if let (Some(impact), Some(_)) = (quick, clearance)
            && self.is_on_surface
        {
            return Ok(Hit {
                impact,
                source: Source::ActiveFeature,
                parts: [own.part, other.key().0],
            });
        }
        let pair = |other: &Piece<'a, W>| {
            self.checked_hit(&Pair { shapes: self.shapes, own, other }, quick, max_distance)
        };
        other.with_piece(pair).ok_or(NoHit::Miss)
    }

    /// A cylinder or cone is slow to solve, so the check of its start also looks for a plane that it never reaches.
    #[inline(never)]
    fn rule_out_round(
        &self,
        own: &Piece<'a, W>,
        other: Candidate<'_, 'a, W>,
        max_distance: f64,
        clearance: Option<f64>,
    ) -> Result<(), NoHit> {
        let motion = self.cast.direction * max_distance;
        let reach = clearance.unwrap_or(0.0) + GRAZE_ERRORS * self.error_at(max_distance);
        if own
            .convex()
            .zip(other.facet())
            .is_some_and(|(own, facet)| passes_beside(own, facet, motion, reach))
        {
            return Err(NoHit::Miss);
        }
        let Some(clearance) = clearance else { return Ok(()) };
        other.with_piece(|other| {
            let at = own.separation(other, reach + max_distance).ok_or(NoHit::Miss)?;
            let gap =
                || own.gap_along(other, at.normal, at.point) + min(motion.dot(at.normal), 0.0);
            match at.distance <= clearance {
                true => Err(NoHit::TooCloseToCall),
                false if gap() > reach + own.tolerance(other) => Err(NoHit::Miss),
                false => Ok(()),
            }
        })
    }

    #[inline(never)]
    fn checked_hit(
        &self,
        pair: &Pair<W>,
        quick: Option<TimeOfImpact<W>>,
        max_distance: f64,
    ) -> Option<Hit<W>> {
        if self.is_behind_support(pair) {
            return None;
        }
        let impact = quick.or_else(|| self.impact(pair, max_distance));
        let sooner = impact.map_or(max_distance, |it| it.travelled - self.error_at(it.travelled));
        let of_tip = (!self.supports.is_empty()).then(|| self.impact_of_sunk_tip(pair, sooner));
        let impact = of_tip.flatten().or(impact)?;
        let hit = |impact, source| Some(Hit { impact, source, parts: pair.found(()).parts });
        let (moved, direction) = (self.cast.direction * impact.travelled, self.cast.direction);
        let is_active = |normal: W| {
            let at = Separation { distance: impact.distance, normal, point: impact.point };
            let is_known = self.active.get().is_some_and(|known| pair.is_same_contact(&at, known));
            let is_active = is_known || pair.is_active_after(&at, moved);
            if is_active {
                self.active.set(Some((at.point, normal)));
            }
            is_active
        };
        if is_active(impact.normal) {
            return hit(impact, Source::ActiveFeature);
        }
        let start =
            Separation { distance: impact.distance, normal: impact.normal, point: impact.point };
        let impact =
            TimeOfImpact { distance: 0.0, point: pair.touch_on_face(&start).point, ..impact };
        let facing = |side: usize, sign: f64| {
            let piece = pair.pieces()[side];
            let normal = match piece.solid_facet() {
                Some(_) => {
                    pair.outward(side, impact.point - moved * (1 - side) as f64)? * sign + W::ZERO
                }
                None => front_of(piece)?.facing(-direction),
            };
            (normal.dot(direction) < -SLIDING_SINE).then_some(normal)
        };
        let (face, mut last_resort) = (facing(1, 1.0), impact.normal);
        let is_wall = |lift: W| {
            face.is_some_and(|face| face.dot(lift) < FACING_COSINE * lift.length())
                && pair.other.rise(impact.point, lift / lift.length()) > lift.length()
        };
        if let Some(lift) = self.lift.filter(|&lift| !is_wall(lift)) {
            // A sunk shape meets edges that it would pass over, so it goes by what it would meet if lifted.
            let lifted =
                self.impact(&Pair { own: &pair.own.translated(lift), ..*pair }, f64::INFINITY)?;
            last_resort =
                Some(lifted.normal).filter(|&normal| !pair.faces_away(normal, lifted.point))?;
        }
        let separates = |normal: W| {
            let slack = pair.slack() + self.error_at(impact.travelled);
            pair.own.gap_along(pair.other, normal, impact.point) + moved.dot(normal) >= -slack
        };
        // In a crease no normal is active, and a face is still more to be trusted than a seam.
        let (normal, source) = match (facing(0, -1.0).filter(|&it| separates(it)), face) {
            (Some(normal), _) if is_active(normal) => (normal, Source::ActiveFeature),
            (_, Some(normal)) | (Some(normal), None) => (normal, Source::Face),
            (None, None) => (last_resort, Source::InternalEdge),
        };
        hit(TimeOfImpact { normal, ..impact }, source)
    }
}

#[inline(never)]
fn starts_within<W: Wide>(own: &Piece<W>, other: Candidate<W>, distance: f64) -> bool {
    own.bounds().grown(2.0 * distance).overlaps(&other.bounds())
        && own
            .convex()
            .zip(other.facet())
            .is_none_or(|(own, facet)| !is_beside(own, facet, distance))
        && other.with_piece(|other| own.separation(other, distance).is_some())
}
