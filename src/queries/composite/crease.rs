//! Contacts with the faces that meet in a crease, as a floor and a wall do.
//!
//! A shape that is in both is deepest in each where that ends, at the crease. The other face rises there, so the
//! contact is a ghost. But the face is open to the shape just beside the crease, and so has a contact of its own.

use super::climb::{Climb, Step, outlasts};
use super::contact::{Contacts, PairContact, Planes, Status};
use super::corner::corner_separation;
use super::exit::exit_along;
use super::internal_edges::{any_rises, front_of, is_active, is_parallel};
use super::midphase::{any_around, for_each_near_pair};
use super::pair::Pair;
use crate::math::tolerance::{
    COPLANAR_COSINE, LEVEL_SINE, PROBE_WELDS, SHALLOW, SHOWN_DEPTH, TURNED_COSINE,
};
use crate::math::{MapInline, Wide, max, min, sort_by};
use crate::queries::convex::Separation;
use crate::shapes::{Form, Piece, ShapeView};
use core::cell::LazyCell;

/// A level's face gives a contact while the shape is at most this many times as deep in it as its middle is in front.
const MAX_DEPTH_PER_HEIGHT: f64 = 4.0;
/// A level is at least this many times as large as the shape.
const MIN_LEVEL_RATIO: f64 = 2.0;
/// A face that is more than this many times as deep as every pair may not be the shortest way out.
const MAX_PAIR_RATIO: f64 = 1.5;
/// A face that is this many times as deep as a contact that frees its pairs is one that the shape has gone round.
const MAX_WAY_RATIO: f64 = 32.0;
/// So many planes at most are measured against all of the first shape, which keeps the work linear.
const MAX_SCANS: usize = 64;

/// How deep the first shape may be in a face. Deeper in a shape of its own size, it more likely leaves another way.
#[derive(Clone, Copy)]
struct DepthLimit<W> {
    length: f64,
    /// For each unit that the shape's middle is in front of the face.
    per_height: f64,
    middle: W,
}

impl<W: Wide> DepthLimit<W> {
    #[inline(never)]
    fn of(shapes: [&ShapeView<W>; 2]) -> Self {
        let [own, other] = shapes.map_inline(|shape| shape.bounds().longest_side());
        let per_height = if other > MIN_LEVEL_RATIO * own { MAX_DEPTH_PER_HEIGHT } else { SHALLOW };
        Self { length: SHALLOW * other, per_height, middle: shapes[0].center() }
    }
}

impl<'a, W: Wide> Contacts<'_, 'a, W> {
    /// Adds a contact for each face that the first shape is partly in or near, and that has only ghosts. If the
    /// shape `has_buried` pieces, those may be deeper in any face than the pairs show.
    #[inline(never)]
    pub fn add_creases(&mut self, has_buried: bool) {
        if self.is_submerged
            && matches!(self.shapes[0], ShapeView::Convex(it) if !it.core.is_plainly_thick())
        {
            // A thin shape may have a shorter way out than any face.
            return;
        }
        if has_buried {
            self.add_sunk_pairs();
        }
        let (mut faces, mut scans) = (Planes::new(), 0);
        let limit = LazyCell::new(|| DepthLimit::of(self.shapes));
        for index in 0..self.pairs.len() {
            if self.pairs[index].is_ghost() && self.may_need_face(index, &limit)
                || has_buried && self.planes.contains(&index)
            {
                self.list_faces(index, &limit, &mut faces, &mut scans);
            }
        }
        if faces.is_empty() {
            return;
        }
        let limit = *limit;
        // The least deep go first, since they may free the pairs of the others.
        sort_by(&mut faces, |a, b| b.distance.total_cmp(&a.distance));
        let was_free = self.ways_out().next().is_none();
        let first = faces.iter().position(|face| {
            self.add_face(face, &limit).is_some() && self.ways_out().next().is_some()
        });
        let Some(first) = first else { return };
        // Those before it may count now, as second faces. A less deep one that shows its own depth then goes first.
        let (contact, again) = (self.pairs.len() - 1, if was_free { first } else { 0 });
        let earlier = faces[..again].iter().position(|face| {
            self.add_face(face, &limit).is_some()
                && self
                    .pairs
                    .last()
                    .is_some_and(|added| added.at.distance <= min(SHOWN_DEPTH * face.distance, 0.0))
        });
        if earlier.is_some() {
            self.withdraw(contact);
        }
        faces[earlier.unwrap_or(first) + 1..]
            .iter()
            .for_each(|face| _ = self.add_face(face, &limit));
    }

    /// Adds the facets of a mesh that are just behind the second shape's faces. They touch nothing, but may be deepest.
    #[inline(never)]
    fn add_sunk_pairs(&mut self) {
        let touching = self.pairs.iter().filter(|pair| pair.touches());
        let reach = touching.fold(0.0, |most, pair| max(-pair.at.distance / SHOWN_DEPTH, most));
        let is_slight = reach < LEVEL_SINE * self.shapes[0].bounds().longest_side();
        if is_slight && reach > self.reach && matches!(self.shapes[0], ShapeView::Composite(_)) {
            for_each_near_pair(self.shapes, reach, &mut |own, other| {
                if other.with_piece(|other| own.separation(other, self.reach).is_none()) {
                    self.push(own, other, None);
                }
                reach
            });
        }
    }

    /// A ghost needs no face if:
    /// - it is too deep;
    /// - it is apart from a facet that it does not meet face on;
    /// - its second piece is behind a contact;
    /// - or it meets its facet face on, and a contact has nearly that normal.
    fn may_need_face(&self, index: usize, limit: &DepthLimit<W>) -> bool {
        let (pair, ghost) = (self.pair(index), &self.pairs[index].at);
        if pair.own.facet().is_none()
            && -ghost.distance > min(0.5 * limit.per_height * pair.own.size(), limit.length)
        {
            return false;
        }
        let (slack, front) = (pair.slack(), front_of(pair.other));
        let is_near = |normal: W| front.is_some_and(|it| it.dot(normal).abs() >= TURNED_COSINE);
        let is_face_on = is_near(ghost.normal);
        let stands_for_it = |at: &Separation<W>| match pair.other.rise(at.point, at.normal) <= slack
        {
            true => pair.is_behind(at, slack),
            false => is_face_on && is_near(at.normal),
        };
        (ghost.distance <= 0.0 || front.is_none() || is_face_on)
            && !self.planes().map(|(_, at)| at).any(stands_for_it)
    }

    /// Adds the planes of a pair's second piece that the first shape is not too deep in, unless they are listed.
    fn list_faces(
        &self,
        index: usize,
        limit: &DepthLimit<W>,
        faces: &mut Planes<W>,
        scans: &mut usize,
    ) {
        let (pair, near) = (self.pair(index), self.pairs[index].at.point);
        // A face that is only touched counts with any margin, however the touch is rounded.
        let reach = self.reach + pair.own.tolerance(pair.other);
        let mut add = |normal: W| {
            let point = near + normal * pair.other.rise(near, normal);
            let is_listed = |old: &Separation<W>| {
                old.normal.dot(normal) > 0.0
                    && is_parallel(normal, old.normal)
                    && pair.is_in_plane_of(old)
            };
            let floor = -limit.per_height * max((limit.middle - point).dot(normal), 0.0);
            let lower = |least: f64, own: &Piece<W>| {
                Some(min(-own.rise(point, -normal), least)).filter(|&it| it > floor)
            };
            if *scans < MAX_SCANS
                && faces.len() < faces.inline_size()
                && let Some(distance) = lower(f64::INFINITY, pair.own).filter(|&it| it <= reach)
                && !faces.iter().any(is_listed)
            {
                *scans += 1;
                let least = self.owns.iter().try_fold(distance, lower);
                faces.extend(least.map(|distance| Separation {
                    distance,
                    normal: normal + W::ZERO,
                    point,
                }));
            }
        };
        match &pair.other.form {
            Form::Facet(..) => {
                pair.face_normal_towards(near, || limit.middle).into_iter().for_each(add)
            }
            Form::Leaf(ShapeView::Convex(proxy)) => proxy.core.for_each_face_normal(&mut add),
            Form::Leaf(ShapeView::HalfSpace(plane)) => add(plane.normal),
            Form::Leaf(_) => {}
        }
    }

    /// Adds the deepest contact with the pieces in a plane, if that is in a crease.
    #[inline(never)]
    fn add_face(&mut self, face: &Separation<W>, limit: &DepthLimit<W>) -> Option<()> {
        let climb = self.deepest_on(face)?;
        let (pair, at) = (climb.pair(self.shapes), climb.exit);
        let distance = min(face.distance, -pair.own.rise(face.point, -face.normal));
        let known_depth = self.ways_out().fold(0.0, |least, way| min(way.distance, least));
        // The plane will free ghosts, so some contact must show about how deep they are.
        let shows_depth = min(at.distance, known_depth) - distance
            <= pair.slack() + (1.0 - SHOWN_DEPTH) * distance.abs();
        // In a wide crease, the shape's lowest point may be just past it.
        let is_second_face =
            at.distance <= distance + pair.slack() && self.ways_out().next().is_some();
        let is_in_crease = || {
            any_rises(self.shapes[1], pair.other, (at.point, at.normal), climb.radius(self.shapes))
        };
        let height = (limit.middle - at.point).dot(at.normal);
        let is_shallow = -distance < SHALLOW * height;
        // A concave shape may reach far behind a face by going round it.
        let crosses = |index: usize| {
            self.pairs[index].touches()
                && self.pairs[index].at.distance < -PROBE_WELDS * pair.slack()
                && self.pair(index).is_in_plane_of(face)
        };
        let outdoes_pairs = || {
            let is_shallower = |it: &PairContact<W>| {
                !it.touches() || it.at.distance * MAX_PAIR_RATIO > at.distance
            };
            at.distance < -PROBE_WELDS * pair.slack() && self.pairs.iter().all(is_shallower)
        };
        let is_contact = at.distance <= self.reach
            && (is_shallow
                || -distance < limit.per_height * height && (0..self.pairs.len()).any(crosses))
            && -distance < limit.length
            && shows_depth
            && !self.has_contact_like(&at, pair.slack())
            && !(at.distance < known_depth - pair.slack() && self.leaves_sideways(face))
            && (is_second_face || is_in_crease())
            && is_open_beside(&pair, &at, is_shallow)
            && !((self.is_submerged || pair.is_submerged(&at) || outdoes_pairs())
                && has_shorter_way(&pair, &at));
        is_contact.then(|| {
            self.creases.push(Separation { distance, ..at });
            self.accept_exit(&climb, Status::Crease);
        })
    }

    /// Where the first shape parts last from the pieces in a plane, as it moves straight out of it.
    fn deepest_on(&self, face: &Separation<W>) -> Option<Climb<'a, W>> {
        let (mut deepest, mut nearest) = (None::<(usize, Separation<W>)>, f64::INFINITY);
        for (index, contact) in self.pairs.iter().enumerate() {
            let pair = self.pair(index);
            // Only a margin brings in a piece that has gone right through a surface.
            let is_through = contact.is_ghost()
                && contact.at.distance > 0.0
                && contact.at.normal.dot(face.normal) < -TURNED_COSINE
                && pair.other.facet().is_some()
                && pair.other.solid_facet().is_none();
            if contact.status == Status::Apart || is_through || !pair.is_in_plane_of(face) {
                continue;
            }
            if contact.status != Status::Skipped {
                nearest = min(contact.at.distance, nearest);
            }
            let gap = -pair.own.rise(face.point, -face.normal);
            if deepest.is_none_or(|(_, exit)| gap < exit.distance - pair.slack())
                && let Some(exit) = exit_along(&pair, face.normal, face.point)
                && deepest.is_none_or(|(_, old)| exit.distance < old.distance)
            {
                deepest = Some((index, exit));
            }
        }
        let (origin, exit) = deepest?;
        let mut climb = Climb::over_face(origin, &self.pair(origin), exit)?;
        // Whether the shapes touch is for the pairs' own solvers to say.
        let distance = climb.exit.distance;
        climb.exit.distance =
            if nearest <= 0.0 { min(distance, 0.0) } else { max(distance, nearest) };
        // If they differ by more than rounding, the climb has left the face.
        ((climb.exit.distance - distance).abs() <= climb.radius(self.shapes)).then_some(climb)
    }

    /// Whether a contact in the same plane is as deep.
    fn has_contact_like(&self, at: &Separation<W>, slack: f64) -> bool {
        self.planes().any(|(index, old)| {
            old.distance <= at.distance + slack
                && old.normal.dot(at.normal) >= COPLANAR_COSINE
                && self.pair(index).is_in_plane_of(at)
        })
    }

    /// Whether contacts that face other ways take the shape off the end of a face.
    fn leaves_sideways(&self, face: &Separation<W>) -> bool {
        let is_freed = |index: usize| {
            let pair = self.pair(index);
            !self.pairs[index].touches()
                || !pair.is_in_plane_of(face)
                || self.freed_by(index).is_some_and(|by| {
                    // A composite's facets may pass one by one through a face that it is deep in.
                    let may_be_deep = matches!(self.shapes[0], ShapeView::Composite(_))
                        && face.distance > MAX_WAY_RATIO * by.distance;
                    !if may_be_deep { outlasts(&pair, by) } else { self.stays_crossed(index, by) }
                })
        };
        self.ways_out().all(|way| way.normal.dot(face.normal) < TURNED_COSINE)
            && (0..self.pairs.len()).all(is_freed)
    }
}

/// Whether the second shape has a contact's normal under the middle of the first. If the contact `is_shallow`, it is enough
/// that it does a little way from the contact.
fn is_open_beside<W: Wide>(pair: &Pair<W>, at: &Separation<W>, is_shallow: bool) -> bool {
    let (own, other) = (pair.shapes[0].center(), pair.other.center());
    // A child's face may go on under the next child, as far as the shape is in that.
    let places = [(own, 1.0), (own, SHALLOW), (other, SHALLOW)];

    places[..if is_shallow { 3 } else { 1 }].iter().any(|&(middle, share)| {
        let point = at.point + (middle - at.point).scaled_rejection(at.normal) * share;
        any_around(pair.shapes[1], (point, pair.slack()), &mut |other| {
            Pair { other, ..*pair }.is_in_plane_of(at)
                && other.is_under(point)
                && is_active(pair.shapes[1], other, (point, at.normal), other)
        })
    })
}

/// Whether the shapes part sooner than at a face by going round the corner that they meet at, as at a surface's rim.
fn has_shorter_way<W: Wide>(pair: &Pair<W>, face: &Separation<W>) -> bool {
    let Some((pieces, exit)) = corner_separation(pair, face) else { return false };
    let mut climb = Climb { is_guess: true, ..Climb::new(None, pieces, exit) };
    while climb.exit.distance > face.distance + pair.slack() {
        match climb.step(pair.shapes) {
            Step::Deeper => {}
            Step::Out => return true,
            Step::Lost => break,
        }
    }
    false
}
