//! The first hit of a moving shape on a faceted one.

use super::ahead;
use super::contact::{Pushes, headroom};
use super::exposure::is_exposed;
use super::meeting::{FEW, Meeting, Piece, Touch, Touches, Visitor};
use crate::math::{Wide, max, min};
use crate::queries::convex::{self, Gap, Impact, SLIDING_SINE, Travel, clearance};
use crate::queries::forms::Found;
use crate::shapes::Facet;
use smallvec::SmallVec;

/// A shape this many rounding errors thick could slip through a seam by grazing both its sides.
const THIN: f64 = 16.0;

/// A motion, with what is known at its start.
struct Run<'a, W: Wide> {
    meeting: Meeting<'a, W>,
    travel: &'a Travel<W>,
    /// The rounding of the moving shape's position.
    slop: f64,
    /// Contacts that the motion never makes deeper. Nothing behind one of them can be hit.
    supports: SmallVec<[Gap<W>; 8]>,
    overlap: f64,
}

impl<W: Wide> Meeting<'_, W> {
    pub fn sweep(&self, travel: &Travel<W>) -> Option<Found<Impact<W>>> {
        let slop = travel.rounding * self.magnitude();
        let mut run = Run { meeting: *self, travel, slop, supports: SmallVec::new(), overlap: 0.0 };
        let mut blocking: Option<Touch<W>> = None;
        for push in &self.start(slop) {
            run.overlap = max(-push.gap.distance, run.overlap);
            let approach = |touch: &Touch<W>| -touch.gap.normal.dot(travel.direction);
            if let Some(normal) = run.sliding_normal(push) {
                run.supports.push(Gap {
                    normal,
                    distance: min(push.gap.distance, 0.0),
                    ..push.gap
                });
            } else if run.blocks(push)
                && blocking.is_none_or(|other| approach(push) > approach(&other))
            {
                blocking = Some(*push);
            }
        }
        match blocking {
            Some(push) => Some(impact_at(&push, 0.0)),
            None => run.first_hit(),
        }
    }

    /// The pushes at the start.
    fn start(&self, slop: f64) -> Pushes<W> {
        let mut touches = Touches::new();
        self.touches(slop, slop, FEW, &mut touches);
        let is_apart = touches.first().is_none_or(|first| first.gap.distance > 0.0);
        match is_apart.then(|| self.buried()).flatten() {
            Some(way_out) => Pushes::from_elem(way_out, 1),
            None => self.pushes(&touches),
        }
    }
}

fn impact_at<W: Wide>(touch: &Touch<W>, travelled: f64) -> Found<Impact<W>> {
    touch.found(Impact::at(travelled, touch.gap))
}

impl<W: Wide> Run<'_, W> {
    /// The normal of a plane at `touch` that the motion keeps to or leaves, if there is one.
    fn sliding_normal(&self, touch: &Touch<W>) -> Option<W> {
        let Gap { normal, distance, .. } = touch.gap;
        let start = Gap { distance: min(distance, 0.0), ..touch.gap };
        if convex::sweep_to_plane(start, self.meeting.magnitude(), self.travel).is_none() {
            return Some(normal);
        }
        // The tilt that rounding gave a small facet ends where the facet does.
        let level = normal.across(self.travel.direction).direction()?;
        let is_slight = -normal.dot(self.travel.direction) <= SLIDING_SINE;
        (is_slight && self.is_behind(touch, &Gap { normal: level, ..start })).then_some(level)
    }

    fn is_behind(&self, touch: &Touch<W>, plane: &Gap<W>) -> bool {
        self.meeting.is_behind(touch, &Gap { distance: plane.distance - self.slop, ..*plane })
    }

    /// Whether a push that the motion heads into stops it at once.
    fn blocks(&self, push: &Touch<W>) -> bool {
        // A mere touch may be at a corner, where another normal lets the shape by.
        push.gap.distance < -self.slop
            || match convex::sweep_body(&self.meeting.body(push), self.travel, &push.facet.body()) {
                Some(impact) => impact.graze.is_none(),
                None => self.meeting.b.is_solid(),
            }
    }

    fn first_hit(&self) -> Option<Found<Impact<W>>> {
        // With each hit, whether its normal is exposed.
        let (mut first, mut reach): (Option<(Found<Impact<W>>, bool)>, _) =
            (None, self.travel.length);
        let search = |bounds: &_, _| ahead(bounds, self.travel);
        self.meeting.for_each_pair(&search, reach, &mut |piece, facet| {
            let Some((hit, exposed)) = self.hit(piece, facet, reach) else { return reach };
            let (at, tie) =
                (hit.answer.travelled, self.slop + self.travel.rounding * hit.answer.travelled);
            let (earliest, wins) = first.map_or((at, true), |(other, other_exposed)| {
                let key = |hit: &Found<Impact<W>>, exposed: bool| {
                    (!exposed, hit.answer.travelled, hit.parts.map(|part| part.index))
                };
                let is_tied = (at - other.answer.travelled).abs() <= tie;
                let wins = if is_tied {
                    key(&hit, exposed) < key(&other, other_exposed)
                } else {
                    at < other.answer.travelled
                };
                (min(at, other.answer.travelled), wins)
            });
            first = if wins { Some((hit, exposed)) } else { first };
            first.iter_mut().for_each(|(first, _)| first.answer.travelled = earliest);
            reach = min(earliest + tie, reach);
            reach
        });
        first.map(|(hit, _)| hit)
    }

    /// The hit of `piece` on `facet` within `reach`, and whether its normal is exposed.
    fn hit(
        &self,
        piece: &Piece<W>,
        facet: &Facet<W>,
        reach: f64,
    ) -> Option<(Found<Impact<W>>, bool)> {
        let (meeting, direction) = (&self.meeting, self.travel.direction);
        let slack = self.slop + meeting.b.crack(facet);
        let is_behind =
            |plane: &Gap<W>| headroom(&piece.body, facet, plane.normal) >= plane.distance - slack;
        if self.supports.iter().any(is_behind) {
            return None;
        }
        let Impact { travelled, normal, point, graze, .. } =
            convex::sweep_body(&piece.body, self.travel, &facet.body())?;
        if travelled > reach
            || graze.is_some_and(|graze| self.skims(piece, facet, point, graze, travelled))
        {
            return None;
        }
        let touch = |normal| Touch {
            own: piece.facet,
            facet: *facet,
            gap: Gap { distance: 0.0, normal, point },
        };
        let is_exposed = |normal: W| {
            is_exposed(meeting.b, facet, point, normal)
                && match (meeting.a, &piece.facet) {
                    (Visitor::Faceted(a), Some(own)) => {
                        is_exposed(a, own, point - direction * travelled, -normal)
                    }
                    _ => true,
                }
        };
        if is_exposed(normal) {
            return Some((impact_at(&touch(normal), travelled), true));
        }

        // The normal is a seam's. Those of the two faces are real.
        let against = |front: W| if front.dot(direction) > 0.0 { W::ZERO - front } else { front };
        let outward = meeting.b.outward(facet);
        let face = outward.or_else(|| meeting.face_normal(&touch(normal)));
        let face =
            if outward.is_none() && self.overlap <= self.slop { face.map(against) } else { face };
        let own_face = piece.facet.and_then(|own| own.normal()).map(against);
        let is_facing = |normal: &W| normal.dot(direction) < -SLIDING_SINE;
        if let Some(normal) = own_face.filter(is_facing).filter(|&normal| is_exposed(normal)) {
            return Some((impact_at(&touch(normal), travelled), true));
        }
        let Some(face) = face else {
            return (self.overlap <= self.slop)
                .then(|| (impact_at(&touch(normal), travelled), false));
        };
        let level = headroom(&piece.body, facet, face) + face.dot(direction) * travelled;
        let entry = Touch { gap: Gap { distance: level, ..touch(face).gap }, ..touch(face) };
        if is_facing(&face) || self.sliding_normal(&entry).is_none() {
            return Some((impact_at(&touch(face), travelled), false));
        }
        // Edge on, a solid is hit on another facet, and a surface only if that is a deeper overlap.
        let is_deeper = outward.is_none() && travelled > 0.0 && level < -self.overlap - slack;
        is_deeper.then(|| (impact_at(&touch(normal), travelled), false))
    }

    /// Whether `piece` goes past the whole shape where it grazes `facet` along the plane of `normal`.
    fn skims(
        &self,
        piece: &Piece<W>,
        facet: &Facet<W>,
        point: W,
        normal: W,
        travelled: f64,
    ) -> bool {
        let thickness = match self.meeting.a {
            Visitor::Body(body) => 2.0 * body.radius - clearance(&body.core, &body.core, normal),
            Visitor::Faceted(shape) if shape.is_solid() => f64::INFINITY,
            Visitor::Faceted(_) => -clearance(&piece.body.core, &piece.body.core, normal),
        };
        thickness > THIN * (self.slop + self.travel.rounding * travelled)
            || is_exposed(self.meeting.b, facet, point, normal)
    }
}
