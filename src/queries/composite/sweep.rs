//! The time of impact on a composite: the earliest on any piece, without ghost collisions.
//!
//! From a free start, the first pieces to meet give the time, and only their normal needs a check. From
//! a start in contact, the motion is blocked if it heads into a real contact. Otherwise those contacts
//! *support* it, and nothing behind their planes can be hit.

use super::contact::{Contacts, Goal, Planes, Status};
use super::face::OverFace;
use super::internal_edges::{front_of, outward};
use super::leaf;
use super::midphase::{Candidate, PairVisitor, ahead, for_each_pair, for_each_pair_with};
use super::pair::Pair;
use super::placed::with_placed;
use super::solid::{holds, holds_deeply};
use crate::math::tolerance::{
    COPLANAR_COSINE, GRAZE_ERRORS, LEVEL_SINE, PROBE_REACH, SHALLOW, SLIDING_SINE, THIN_SHAPE,
    TOUCHING,
};
use crate::math::{Wide, clamp, max, min};
use crate::queries::convex::{self, CastInput, NoHit, Separation, TimeOfImpact};
use crate::queries::with_parts::WithParts;
use crate::shapes::{ConvexProxy, Part, Piece, ShapeView};
use core::cell::Cell;
use smallvec::SmallVec;

/// A motion, with what is known at its start.
struct Sweep<'s, 'a, W: Wide> {
    shapes: [&'s ShapeView<'a, W>; 2],
    cast: &'s CastInput<W>,
    /// The largest coordinate of the moving shape, and the rounding of its position.
    magnitude: f64,
    position_error: f64,
    supports: Planes<W>,
    /// The move that takes the shape out of its supports, if it is sunk in them.
    lift: Option<W>,
    starts_touching: bool,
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

#[inline(never)]
pub(crate) fn sweep<W: Wide>(
    shapes: [&ShapeView<W>; 2],
    cast: &CastInput<W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    with_placed(shapes, f64::INFINITY, |shapes| sweep_any(shapes, cast))
}

#[inline(never)]
fn sweep_any<W: Wide>(
    shapes: [&ShapeView<W>; 2],
    cast: &CastInput<W>,
) -> Option<WithParts<TimeOfImpact<W>>> {
    let finite_max_abs = |shape: &ShapeView<W>| {
        Some(shape.bounds().max_abs()).filter(|it| it.is_finite()).unwrap_or(0.0)
    };
    let whole = matches!(shapes[0], ShapeView::Convex(_)).then(|| Piece::whole(shapes[0]));
    let magnitude =
        whole.as_ref().map_or_else(|| finite_max_abs(shapes[0]), |it| it.bounds().max_abs());
    let (position_error, supports) = (cast.rounding * magnitude, SmallVec::new());
    // Of hits that tie at the very end, none may be left out.
    let (length, spare) = (cast.length, 4.0 * (position_error + cast.rounding * cast.length));
    let cast = &CastInput { length: length + spare, ..*cast };
    let mut sweep = Sweep {
        shapes,
        cast,
        magnitude,
        position_error,
        supports,
        lift: None,
        starts_touching: false,
        active: Cell::new(None),
    };
    // The solvers take a start within their own rounding of a large facet for touching.
    let noise = whole.as_ref().map_or(0.0, Piece::noise);
    let reach = position_error + TOUCHING * finite_max_abs(shapes[1]) + noise;
    let mut contacts = Contacts::new(shapes, Goal::Planes, reach);
    contacts.find();
    sweep.start(&contacts).or_else(|| {
        let hit = sweep.first_hit(whole.as_ref(), length);
        let entry = || match sweep.lift {
            Some(lift) => sweep.entry_past_corner(&contacts, lift.length()),
            None => sweep.entry_at_seam(&contacts),
        };
        let may_slip_in = sweep.starts_touching && hit.is_none_or(|hit| hit.value.travelled > 0.0);
        may_slip_in.then(entry).flatten().or(hit)
    })
}

impl<'a, W: Wide> Sweep<'_, 'a, W> {
    /// Finds the supports, or the contact that blocks the motion at once.
    #[inline(never)]
    fn start(&mut self, contacts: &Contacts<'_, 'a, W>) -> Option<WithParts<TimeOfImpact<W>>> {
        let mut opposing = SmallVec::<[usize; 96]>::new();
        for (index, at) in contacts.planes() {
            self.starts_touching = true;
            let pair = contacts.pair(index);
            let on_face = Self::on_face(contacts, &pair, at);
            let Some(support) = on_face.iter().chain([at]).find_map(|at| self.support(&pair, at))
            else {
                opposing.push(index);
                continue;
            };
            self.supports.push(support);
            let lift = self.lift.unwrap_or(W::ZERO);
            let missing = -at.distance - lift.dot(support.normal);
            if missing > self.position_error && missing.is_finite() {
                self.lift = Some(lift + support.normal * missing);
            }
        }
        for plane in &contacts.creases {
            if self.supports.iter().any(|support| support.normal == plane.normal) {
                self.supports.push(*plane);
            }
        }
        let at = |index: usize| contacts.pairs[index].at;
        let approach = |index: usize| -at(index).normal.dot(self.cast.direction);
        // A mere touch may be at a vertex, where another normal lets the shape by, so it is left to the sweep.
        let blocks = |&index: &usize| {
            at(index).distance < -self.position_error
                && !self.is_behind_support(&contacts.pair(index))
        };
        let first = opposing
            .into_iter()
            .filter(blocks)
            .reduce(|a, b| if approach(b) > approach(a) { b } else { a })?;
        Some(contacts.pair(first).found(TimeOfImpact::at(0.0, at(first))))
    }

    /// At a seam, a contact may have the normal of the shape's own face, if that is nearly level. This gives the
    /// separation from the facet's plane instead, unless the shape hangs deeper over an edge.
    fn on_face(
        contacts: &Contacts<W>,
        pair: &Pair<W>,
        at: &Separation<W>,
    ) -> Option<Separation<W>> {
        let front =
            front_of(pair.other).filter(|front| front.dot(at.normal).abs() >= COPLANAR_COSINE)?;
        let normal = front * 1f64.copysign(front.dot(at.normal)) + W::ZERO;
        let (_, deepest) =
            contacts.planes().find(|(_, it)| it.normal.dot(normal) >= COPLANAR_COSINE)?;
        let distance = pair.own.gap_along(pair.other, normal, at.point);
        (distance >= (1.0 + LEVEL_SINE) * min(deepest.distance, 0.0)).then_some(Separation {
            distance,
            normal,
            ..*at
        })
    }

    /// Whether a pair is behind a plane that the motion does not cross. A sunk shape that is tilted is a little
    /// deeper beyond a crease than its supports show.
    fn is_behind_support(&self, pair: &Pair<W>) -> bool {
        let slack =
            pair.slack() + self.position_error + LEVEL_SINE * self.lift.map_or(0.0, W::max_abs);
        self.supports.iter().any(|support| {
            pair.is_behind(support, slack)
                && !(pair.own.solid_facet().is_some()
                    && pair.faces_away(support.normal, support.point))
        })
    }

    /// A thin piece that starts on a facet or a seam counts as leaving it, even for the inside of a solid. This
    /// looks there, and gives the face that it enters by.
    #[inline(never)]
    fn entry_at_seam(&self, contacts: &Contacts<'_, 'a, W>) -> Option<WithParts<TimeOfImpact<W>>> {
        (0..contacts.pairs.len()).find_map(|index| {
            let (pair, direction) = (contacts.pair(index), self.cast.direction);
            let (slack, contact) = (pair.slack() + self.position_error, &contacts.pairs[index]);
            let (side, sign) = match (pair.own.solid_facet(), pair.other.solid_facet()) {
                (None, Some(_)) => (1, 1.0),
                (Some(_), None) => (0, -1.0),
                _ => return None,
            };
            let (facet, thin) = (pair.pieces()[side], pair.pieces()[1 - side]);
            if contact.status == Status::Apart
                || thin.convex().is_some_and(|it| it.radius > THIN_SHAPE * slack)
                || front_of(facet)?.dot(direction).abs() <= SLIDING_SINE
            {
                return None;
            }
            let point = pair.touch_on_face(&pair.own.separation(pair.other, slack)?).point;
            let normal = outward(self.shapes[side], facet, point)? * sign + W::ZERO;
            let (depth, approach) =
                (pair.probe_depth() + self.position_error, -normal.dot(direction));
            let step = direction * (4.0 * depth / approach);
            let enters = approach > 0.0
                && (holds_deeply(self.shapes[side], point + step * sign, depth)
                    || pair.overlaps(point, step, slack));
            enters.then(|| {
                pair.found(TimeOfImpact::at(0.0, Separation { distance: 0.0, normal, point }))
            })
        })
    }

    /// A thin shape that is buried at this `depth` near a corner may move towards the nearest face, miss it, and go
    /// on into the solid. This looks ahead for that.
    #[inline(never)]
    fn entry_past_corner(
        &self,
        contacts: &Contacts<'_, 'a, W>,
        depth: f64,
    ) -> Option<WithParts<TimeOfImpact<W>>> {
        let (index, at) = contacts.planes().next()?;
        let (pair, direction) = (contacts.pair(index), self.cast.direction);
        let (start, step) =
            (pair.own.convex()?.core.inner_point(), min(THIN_SHAPE * depth, self.cast.length));
        let sinks = step > depth
            && step < SHALLOW * pair.other.size()
            && pair.is_submerged(at)
            && holds(self.shapes[1], start)
            && holds_deeply(
                self.shapes[1],
                start + direction * step,
                2.0 * depth + self.position_error,
            );
        sinks.then(|| {
            pair.found(TimeOfImpact::at(
                0.0,
                Separation { distance: 0.0, normal: W::ZERO - direction, point: start },
            ))
        })
    }

    /// A plane at a contact that the motion keeps to or leaves, if there is one.
    fn support(&self, pair: &Pair<W>, at: &Separation<W>) -> Option<Separation<W>> {
        let start = Separation { distance: min(at.distance, 0.0), ..*at };
        if !at.distance.is_finite()
            || convex::sweep_to_plane(start, self.magnitude, self.cast).is_none()
        {
            return Some(start);
        }
        // Rounding may tilt a small facet into the motion, but only as far as the facet goes.
        let level = at.normal.scaled_rejection(self.cast.direction).normalized()?;
        let slack = pair.slack() + self.position_error;
        let tilt = pair.other.facet().map_or(0.0, |it| pair.other.weld_tolerance() / it.inradius());
        let is_slight =
            -at.normal.dot(self.cast.direction) <= clamp(tilt, SLIDING_SINE, LEVEL_SINE);
        let plane = Separation { normal: level, ..start };
        (is_slight && pair.is_behind(&plane, slack)).then_some(plane)
    }

    /// The first hit within `length`. `whole` is the moving shape, if that is convex.
    #[inline(never)]
    fn first_hit(
        &self,
        whole: Option<&Piece<'a, W>>,
        length: f64,
    ) -> Option<WithParts<TimeOfImpact<W>>> {
        let (mut best, mut earliest, mut max_distance) =
            (None::<Hit<W>>, (f64::INFINITY, W::ZERO), self.cast.length);
        let search = |bounds: &_, _| ahead(bounds, self.cast);
        let visit: &mut PairVisitor<'_, 'a, W> = &mut |own, other| {
            let Some(hit) = self.hit(own, other, max_distance) else { return max_distance };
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
        match whole {
            Some(own) => {
                _ = for_each_pair_with(own, self.shapes[1], &search, self.cast.length, visit)
            }
            None => for_each_pair(self.shapes, &search, self.cast.length, visit),
        }
        let (Hit { impact, parts, .. }, (travelled, first_point)) = (best?, earliest);
        let is_later = impact.travelled - travelled > self.error_at(travelled);
        let point = if is_later { first_point } else { impact.point };
        let value =
            TimeOfImpact { travelled: min(travelled, length), point, graze: None, ..impact };
        (travelled <= length + 4.0 * TOUCHING * (self.magnitude + length))
            .then_some(WithParts { value, parts })
    }

    fn error_at(&self, travelled: f64) -> f64 {
        self.position_error + self.cast.rounding * travelled
    }

    /// The hit of a pair within `max_distance`.
    #[inline(always)]
    fn hit(
        &self,
        own: &Piece<'a, W>,
        other: Candidate<'_, 'a, W>,
        max_distance: f64,
    ) -> Option<Hit<W>> {
        let quick = match OverFace::of(own, other)
            .map(|over| over.cast(self.cast, max_distance, self.error_at(max_distance)))
        {
            Some(Err(NoHit::Miss)) => return None,
            quick => quick.and_then(Result::ok),
        };
        other.with_piece(|other| {
            self.checked_hit(&Pair { shapes: self.shapes, own, other }, quick, max_distance)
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
        let impact = quick.or_else(|| self.impact(pair, max_distance))?;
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
        let mut last_resort = impact.normal;
        if let Some(lift) = self.lift {
            // A sunk shape meets edges that it would pass over, so it goes by what it would meet if lifted.
            let lifted =
                self.impact(&Pair { own: &pair.own.translated(lift), ..*pair }, f64::INFINITY)?;
            last_resort =
                Some(lifted.normal).filter(|&normal| !pair.faces_away(normal, lifted.point))?;
        }
        let facing = |side: usize, sign: f64| {
            let (shape, piece) = (self.shapes[side], pair.pieces()[side]);
            let against = |front: W| front * -1f64.copysign(front.dot(direction)) + W::ZERO;
            let normal = match piece.solid_facet() {
                Some(_) => {
                    outward(shape, piece, impact.point - moved * (1 - side) as f64)? * sign
                        + W::ZERO
                }
                None => against(front_of(piece)?),
            };
            (normal.dot(direction) < -SLIDING_SINE).then_some(normal)
        };
        let separates = |normal: W| {
            let slack = pair.slack() + self.error_at(impact.travelled);
            pair.own.gap_along(pair.other, normal, impact.point) + moved.dot(normal) >= -slack
        };
        match (facing(0, -1.0).filter(|&it| separates(it) && is_active(it)), facing(1, 1.0)) {
            (Some(normal), _) => hit(TimeOfImpact { normal, ..impact }, Source::ActiveFeature),
            (_, Some(normal)) => hit(TimeOfImpact { normal, ..impact }, Source::Face),
            _ => hit(TimeOfImpact { normal: last_resort, ..impact }, Source::InternalEdge),
        }
    }

    /// Where the pieces start to overlap by more than a graze.
    #[inline(never)]
    fn impact(&self, pair: &Pair<W>, max_distance: f64) -> Option<TimeOfImpact<W>> {
        let impact = leaf::sweep(&pair.own.view(), self.cast, &pair.other.view());
        let impact = match pair
            .own
            .facet()
            .and(pair.other.facet())
            .and(pair.own.solid_facet().or(pair.other.solid_facet()))
        {
            Some(_) if impact.is_some_and(|impact| impact.travelled > max_distance) => None,
            Some(_) => self.between_solids(pair, impact),
            None => {
                impact.filter(|impact| !self.grazes(pair, impact)).or_else(|| self.near_miss(pair))
            }
        };
        impact.filter(|impact| impact.travelled <= max_distance)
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
        if proxy.radius > 0.0 || proxy.core.is_plainly_thick() || !facet.edges().any(is_thin) {
            return None;
        }
        let impact = convex::sweep(&ConvexProxy { radius, ..proxy }, self.cast, &facet.proxy())?;
        let normal = outward(self.shapes[1], other, impact.point)?;
        let at = Separation {
            distance: 0.0,
            normal: impact.graze.unwrap_or(impact.normal),
            point: impact.point,
        };
        let enters = normal.dot(direction) < -SLIDING_SINE
            && impact.travelled > 0.0
            && !pair.is_active_after(&at, direction * impact.travelled);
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
        let do_cross = || {
            let moved = pair.own.translated(direction * (impact.travelled + step));
            moved.separation(pair.other, 0.0).is_some_and(|at| at.distance < -0.5 * depth)
        };
        step > 0.0
            && impact.travelled + 0.5 * step <= self.cast.length
            && (holds_deeply(self.shapes[1], impact.point + direction * step, 0.5 * depth)
                || holds_deeply(self.shapes[0], on_own - direction * step, 0.5 * depth)
                || do_cross())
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
                matches!(self.shapes[0], ShapeView::Composite(_))
                    && !is_thick(pair.other)
                    && pair.overlaps(impact.point, self.cast.direction * ahead, pair.slack())
            };
            is_thick(pair.own) && !slips_between()
                || pair.is_active_after(&at, self.cast.direction * impact.travelled)
        })
    }
}
