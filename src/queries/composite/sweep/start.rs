//! A sweep that starts in contact.
//!
//! The motion is blocked if it heads into a real contact. Otherwise those contacts *support* it, and nothing
//! behind their planes can be hit.

use super::{Found, Sweep};
use crate::math::tolerance::{COPLANAR_COSINE, LEVEL_SINE, SHALLOW, SLIDING_SINE, THIN_SHAPE};
use crate::math::{Wide, clamp, min};
use crate::queries::composite::contact::{Contacts, Goal, Status};
use crate::queries::composite::internal_edges::front_of;
use crate::queries::composite::leaf;
use crate::queries::composite::pair::Pair;
use crate::queries::composite::solid::{encloses_by_mesh, holds, holds_deeply};
use crate::queries::convex::{self, Separation, TimeOfImpact};
use crate::shapes::ShapeView;
use smallvec::SmallVec;

/// Enough to take any length down to its own rounding.
const MAX_HALVINGS: usize = 52;

impl<'a, W: Wide> Sweep<'_, 'a, W> {
    /// The first hit of shapes that may start within `reach` of each other.
    #[inline(never)]
    pub(super) fn hit_from_contact(&mut self, reach: f64) -> Option<Found<W>> {
        let mut contacts = Contacts::new(self.shapes, Goal::Planes, reach);
        contacts.find();
        self.find_supports(&contacts).or_else(|| {
            let hit = self.first_hit(None).ok();
            let entry = || {
                let depth = self.lift.map_or(0.0, W::length);
                let free = hit.map_or(self.length, |it| it.value.travelled);
                let is_touching = depth <= THIN_SHAPE * self.position_error;
                self.lift
                    .and_then(|_| self.entry_past_corner(&contacts, depth))
                    .or_else(|| is_touching.then(|| self.entry_at_seam(&contacts, free))?)
            };
            let may_slip_in =
                self.starts_touching && hit.is_none_or(|hit| hit.value.travelled > 0.0);
            may_slip_in.then(entry).flatten().or(hit)
        })
    }

    /// Finds the supports, or the contact that blocks the motion at once.
    #[inline(never)]
    fn find_supports(&mut self, contacts: &Contacts<'_, 'a, W>) -> Option<Found<W>> {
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
        // A round shape that heads slightly into an edge may go no deeper than rounding before it is past.
        let grazes = |index: usize| {
            let Pair { own, other, .. } = contacts.pair(index);
            approach(index) < LEVEL_SINE
                && contacts.pairs[index].status == Status::Real
                && own.convex().is_some_and(|it| it.radius > 0.0)
                && leaf::sweep(&own.view(), self.cast, &other.view())
                    .is_some_and(|it| it.graze.is_some())
        };
        // A mere touch may be at a vertex, where another normal lets the shape by, so it is left to the sweep.
        let blocks = |&index: &usize| {
            at(index).distance < -self.position_error
                && !self.is_behind_support(&contacts.pair(index))
                && !grazes(index)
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
        let normal = front.facing(at.normal);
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
    /// deeper beyond a crease than its supports show, and a piece that is wholly beyond one may be much deeper.
    pub(super) fn is_behind_support(&self, pair: &Pair<W>) -> bool {
        let lift = self.lift.map_or(0.0, W::max_abs);
        let slack = pair.slack() + self.position_error + lift * LEVEL_SINE;
        let is_under = |at: &Separation<W>| {
            pair.own.rise(at.point, at.normal) < 0.0
                && pair.other.rise(at.point, at.normal) <= slack
                && pair.is_behind(at, slack + lift)
        };
        self.supports.iter().any(|support| {
            (pair.is_behind(support, slack) || is_under(support))
                && !(pair.own.solid_facet().is_some()
                    && pair.faces_away(support.normal, support.point))
        })
    }

    /// A thin piece that starts on a facet or a seam counts as leaving it, even for the inside of a solid. This
    /// looks there, along the `free` stretch on which it meets no facet, and gives the face that it enters by.
    #[inline(never)]
    fn entry_at_seam(&self, contacts: &Contacts<'_, 'a, W>, free: f64) -> Option<Found<W>> {
        (0..contacts.pairs.len()).find_map(|index| {
            let (pair, direction) = (contacts.pair(index), self.cast.direction);
            let (slack, contact) = (pair.slack() + self.position_error, &contacts.pairs[index]);
            let (side, sign) = match (pair.own.solid_facet(), pair.other.solid_facet()) {
                (None, Some(_)) => (1, 1.0),
                (Some(_), None) => (0, -1.0),
                _ => return None,
            };
            let (facet, thin) = (pair.pieces()[side], pair.pieces()[1 - side]);
            let is_steep = front_of(facet)?.dot(direction).abs() > SLIDING_SINE;
            let is_flat = thin.convex().is_some_and(|it| !it.core.is_plainly_thick());
            if contact.status == Status::Apart
                || thin.convex().is_some_and(|it| it.radius > THIN_SHAPE * slack)
                || !(is_steep || is_flat)
            {
                return None;
            }
            let point = pair.touch_on_face(&pair.own.separation(pair.other, slack)?).point;
            let normal = pair.outward(side, point)? * sign + W::ZERO;
            let (depth, approach) =
                (pair.probe_depth() + self.position_error, -normal.dot(direction));
            let step = direction * (4.0 * depth / approach);
            let enters = approach > 0.0
                && (is_steep
                    && (holds_deeply(self.shapes[side], point + step * sign, depth)
                        || pair.overlaps([point; 2], step, slack))
                    || is_flat
                        && self.runs_inside(self.shapes[side], point, direction * sign, free));
            enters.then(|| {
                pair.found(TimeOfImpact::at(0.0, Separation { distance: 0.0, normal, point }))
            })
        })
    }

    /// Whether a stretch from `start` that crosses no facet is inside a solid, and somewhere by more than a graze.
    fn runs_inside(&self, solid: &ShapeView<W>, start: W, way: W, length: f64) -> bool {
        let halves = core::iter::successors(Some(length), |far| Some(0.5 * far));
        let mut stops = halves.take(MAX_HALVINGS).take_while(|&far| far > self.position_error);
        encloses_by_mesh(solid, start + way * (0.5 * length))
            && stops.any(|far| holds_deeply(solid, start + way * far, 1.25 * self.error_at(far)))
    }

    /// A thin shape that is buried at this `depth` near a corner may move towards the nearest face, miss it, and go
    /// on into the solid. This looks ahead for that.
    #[inline(never)]
    fn entry_past_corner(&self, contacts: &Contacts<'_, 'a, W>, depth: f64) -> Option<Found<W>> {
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
}
