//! Contacts with the faces that meet in a crease, as a floor and a wall do.
//!
//! A shape that is in both is deepest in each where that ends, at the crease. The other face rises there, so the
//! contact is a ghost. But the face is open to the shape just beside the crease, and so has a contact of its own.

use super::climb::Climb;
use super::contact::{Contacts, Status};
use super::exit::exit_along;
use super::internal_edges::{any_rises, front_of, is_active, is_parallel};
use super::midphase::any_around;
use super::pair::Pair;
use crate::math::tolerance::{COPLANAR_COSINE, SHALLOW, TURNED_COSINE};
use crate::math::{Wide, max, min};
use crate::queries::convex::Separation;
use crate::shapes::{Form, Piece, ShapeView};
use smallvec::SmallVec;

/// How many planes are tried, which keeps the work linear.
const MAX_FACES: usize = 12;

impl<'a, W: Wide> Contacts<'_, 'a, W> {
    /// Adds a contact for each face that the first shape is a little into or near, and that has only ghosts. If the
    /// shape `has_buried` pieces, those may be deeper in any face than the pairs show.
    #[inline(never)]
    pub fn add_creases(&mut self, has_buried: bool) {
        let mut faces = SmallVec::<[Separation<W>; MAX_FACES]>::new();
        for index in 0..self.pairs.len() {
            if self.pairs[index].is_ghost() && !self.is_accounted_for(index)
                || has_buried && self.planes.contains(&index)
            {
                let known = faces.len();
                self.list_faces(index, &mut faces);
                faces[known..].iter().for_each(|face| _ = self.add_face(face));
            }
        }
    }

    /// Whether a ghost's second piece is behind a contact, or slopes away from one so gently that it is part of its patch.
    fn is_accounted_for(&self, index: usize) -> bool {
        let (pair, ghost) = (self.pair(index), &self.pairs[index].at);
        let (slack, front) = (pair.slack(), front_of(pair.other));
        let is_near = |normal: W| front.is_some_and(|it| it.dot(normal).abs() >= TURNED_COSINE);
        let accounts = |at: &Separation<W>| match pair.other.rise(at.point, at.normal) <= slack {
            true => pair.is_behind(at, slack),
            false => is_near(at.normal),
        };
        ghost.distance > 0.0 && front.is_some() && !is_near(ghost.normal)
            || self.planes().map(|(_, at)| at).chain(&self.creases).any(accounts)
    }

    /// Adds the planes of a pair's second piece that the first is only a little way into, unless they are listed.
    fn list_faces(&self, index: usize, faces: &mut SmallVec<[Separation<W>; MAX_FACES]>) {
        let (pair, near) = (self.pair(index), self.pairs[index].at.point);
        let mut add = |normal: W| {
            let point = near + normal * pair.other.rise(near, normal);
            let face = Separation {
                distance: -pair.own.rise(point, -normal),
                normal: normal + W::ZERO,
                point,
            };
            let is_listed = |old: &Separation<W>| {
                old.normal.dot(normal) > 0.0
                    && is_parallel(normal, old.normal)
                    && pair.is_in_plane_of(old)
            };
            if faces.len() < MAX_FACES && self.is_shallow(&face) && !faces.iter().any(is_listed) {
                faces.push(face);
            }
        };
        match &pair.other.form {
            Form::Facet(..) => pair.face_normal(near).into_iter().for_each(add),
            Form::Leaf(ShapeView::Convex(proxy)) => proxy.core.for_each_face_normal(&mut add),
            Form::Leaf(ShapeView::HalfSpace(plane)) => add(plane.normal),
            Form::Leaf(_) => {}
        }
    }

    fn is_shallow(&self, face: &Separation<W>) -> bool {
        let height = (self.shapes[0].center() - face.point).dot(face.normal);
        face.distance <= self.reach && -face.distance < SHALLOW * height
    }

    /// Adds the deepest contact with the pieces in a plane, if that is in a crease or under the shape's lowest point.
    #[inline(never)]
    fn add_face(&mut self, face: &Separation<W>) -> Option<()> {
        let (mut deepest, mut lowest, mut nearest) =
            (None::<(usize, Separation<W>)>, face.distance, f64::INFINITY);
        for index in 0..self.pairs.len() {
            let (pair, contact) = (self.pair(index), &self.pairs[index]);
            if contact.status == Status::Apart || !pair.is_in_plane_of(face) {
                continue;
            }
            let gap = -pair.own.rise(face.point, -face.normal);
            lowest = min(gap, lowest);
            nearest = if contact.status == Status::Skipped {
                nearest
            } else {
                min(contact.at.distance, nearest)
            };
            if deepest.is_none_or(|(_, exit)| gap < exit.distance - pair.slack())
                && let Some(exit) = exit_along(&pair, face.normal, face.point)
                && deepest.is_none_or(|(_, old)| exit.distance < old.distance)
            {
                deepest = Some((index, exit));
            }
        }
        let (origin, exit) = deepest?;
        let climb = Climb::over_face(origin, &self.pair(origin), exit)?;
        let (pair, mut at) = (climb.pair(self.shapes), climb.exit);
        let plane =
            Separation { distance: min(lowest, -pair.own.rise(face.point, -face.normal)), ..at };
        // Whether the shapes touch is for the pairs' own solvers to say.
        at.distance =
            if nearest <= 0.0 { min(at.distance, 0.0) } else { max(at.distance, nearest) };
        let is_in_crease = || {
            any_rises(self.shapes[1], pair.other, (at.point, at.normal), climb.radius(self.shapes))
        };
        let is_known = |(index, old): (usize, &Separation<W>)| {
            old.distance <= at.distance + pair.slack()
                && old.normal.dot(at.normal) >= COPLANAR_COSINE
                && self.pair(index).is_in_plane_of(&at)
        };
        let is_contact = at.distance <= self.reach
            && !self.planes().any(is_known)
            && self.is_shallow(&plane)
            && (at.distance <= plane.distance + pair.slack() || is_in_crease())
            && is_open_beside(&pair, &at);
        is_contact.then(|| {
            self.creases.push(plane);
            self.accept_exit(&Climb { exit: at, ..climb }, Status::Crease);
        })
    }
}

/// Whether the second shape has a contact's normal a little way from it, towards the middle of the first.
fn is_open_beside<'a, W: Wide>(pair: &Pair<'_, 'a, W>, at: &Separation<W>) -> bool {
    let inward = (pair.shapes[0].center() - at.point).scaled_rejection(at.normal);
    let point = at.point + inward * SHALLOW;
    let mut is_open = |other: &Piece<'a, W>| {
        Pair { other, ..*pair }.is_in_plane_of(at)
            && other.is_under(point)
            && is_active(pair.shapes[1], other, (point, at.normal), other)
    };
    any_around(pair.shapes[1], (point, pair.slack()), &mut is_open)
}
