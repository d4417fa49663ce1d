//! A short move that frees two composites where they interlock.
//!
//! In two creases at once, a climb along either normal is held up by the other crease, and may end far away. Yet the
//! two normals together free the shapes. So a deep way out is checked against the moves out of a few faces, shortest
//! first: each pair that still crosses must leave by one of its faces.

use super::climbs::face_normals;
use super::contact::{Contacts, Status};
use super::exit::exit_along;
use super::internal_edges::{front_of, is_parallel};
use super::midphase::for_each_near_pair;
use super::pair::Pair;
use super::solid::{buried_piece, holds_deeply};
use super::stuck::move_out_of;
use crate::math::Wide;
use crate::math::tolerance::{PROBE_WELDS, SAME_NORMAL_COSINE};
use crate::queries::convex::Separation;
use crate::shapes::{STOP, ShapeView};
use smallvec::SmallVec;

/// How many moves are tried, and how many wait for their turn.
const MAX_TRIES: usize = 32;
const MAX_WAITING: usize = 16;

/// A move out of some planes, each with the index of the pair that gave it.
struct Shortcut<W: Wide> {
    faces: SmallVec<[(usize, Separation<W>); 3]>,
    offset: W,
}

impl<W: Wide> Shortcut<W> {
    /// The move that also leaves a pair's `face`, with `slack` to spare, if there is one.
    fn with(&self, index: usize, face: Separation<W>, slack: f64) -> Option<Self> {
        let mut faces = self.faces.clone();
        faces.retain(|(_, old)| old.normal.dot(face.normal) < SAME_NORMAL_COSINE);
        (faces.len() < W::DIM).then(|| faces.push((index, face)))?;
        let offset = move_out_of(|| faces.iter().map(|(_, face)| face), slack);
        let is_out =
            faces.iter().all(|(_, face)| face.distance + offset.dot(face.normal) >= -slack);
        is_out.then_some(Self { faces, offset })
    }
}

impl<W: Wide> Contacts<'_, '_, W> {
    /// Replaces the ways out that are longer than some move which parts the shapes.
    #[inline(never)]
    pub fn take_shortcut(&mut self) {
        let (ShapeView::Composite(_), Some((deepest, at))) = (self.shapes[0], self.planes().next())
        else {
            return;
        };
        let slack = PROBE_WELDS * self.pair(deepest).slack();
        if self.pairs[deepest].status != Status::Real
            && let Some(Shortcut { faces, offset }) =
                self.find_shortcut(-at.distance - 2.0 * slack, slack)
        {
            for index in 0..self.pairs.len() {
                if self.pairs[index].is_real() && -self.pairs[index].at.distance > offset.length() {
                    self.withdraw(index);
                }
            }
            for (index, face) in faces {
                let pair = self.pair(index);
                let point = exit_along(&pair, face.normal, face.point).unwrap_or(face).point;
                self.add_exit([*pair.own, *pair.other], Separation { point, ..face }, Status::Exit);
            }
        }
    }

    /// The shortest that parts the shapes, if that is shorter than `limit`.
    fn find_shortcut(&mut self, limit: f64, slack: f64) -> Option<Shortcut<W>> {
        let mut waiting = SmallVec::<[_; MAX_WAITING + 1]>::new();
        waiting.push(Shortcut { faces: SmallVec::new(), offset: W::ZERO });
        for _ in 0..MAX_TRIES {
            let next = waiting.pop()?;
            let still_crosses = |&index: &usize| {
                let contact = &self.pairs[index];
                contact.at.distance < -slack
                    && (contact.is_ghost() || contact.status == Status::Real)
                    && !next.faces.iter().any(|(_, face)| self.pair(index).is_behind(face, slack))
            };
            let listed = (0..self.pairs.len()).find(still_crosses);
            let Some(index) = listed.or_else(|| self.add_overlap_after(next.offset, slack)) else {
                if next.faces.is_empty() || is_buried_after(self.shapes, next.offset, slack) {
                    continue;
                }
                return Some(next);
            };
            let (pair, at) = (self.pair(index), &self.pairs[index].at);
            for (side, sign) in [(1, 1.0), (0, -1.0)] {
                face_normals(&pair, side, at, &mut |normal| {
                    let normal = normal * sign + W::ZERO;
                    let distance = pair.own.gap_along(pair.other, normal, at.point);
                    let is_new = distance + next.offset.dot(normal) < -slack;
                    let longer = next.with(index, Separation { distance, normal, ..*at }, slack);
                    if let Some(longer) = longer.filter(|it| is_new && it.offset.length() < limit) {
                        let length = longer.offset.length_squared();
                        let place =
                            waiting.partition_point(|it| it.offset.length_squared() > length);
                        waiting.insert(place, longer);
                        waiting.drain(..waiting.len().saturating_sub(MAX_WAITING));
                    }
                });
            }
        }
        None
    }

    /// Adds a pair that overlaps by more than a few times `slack` once the first shape has moved by `offset`, and
    /// returns its index. Faces that are flush show no way out, so any other pair is preferred.
    fn add_overlap_after(&mut self, offset: W, slack: f64) -> Option<usize> {
        let (shapes, reach, mut found) = (self.shapes, offset.length(), None);
        for_each_near_pair(shapes, reach, &mut |own, other| {
            let pair = Pair { shapes, own, other: &other.to_piece() };
            // Facets may cross at their edges, with no depth.
            let overlaps = |at: &Separation<W>| {
                at.distance < -2.0 * slack
                    || pair.may_cross()
                    || own.facet().and(other.facet()).is_some()
                        && pair.overlaps(at.point, offset, slack)
            };
            let Some(at) = own.translated(offset).separation(pair.other, 0.0).filter(overlaps)
            else {
                return reach;
            };
            found = Some(([*own, *pair.other], at));
            let fronts = front_of(own).zip(front_of(pair.other));
            if fronts.is_some_and(|(ours, theirs)| is_parallel(ours, theirs)) {
                reach
            } else {
                STOP
            }
        });
        found.map(|(pieces, at)| self.add_pair(pieces, at, Status::Apart))
    }
}

/// Whether a piece of either shape is deep in the other, once the first has moved by `offset`.
fn is_buried_after<W: Wide>(shapes: [&ShapeView<W>; 2], offset: W, slack: f64) -> bool {
    [(0, offset), (1, -offset)].into_iter().any(|(side, offset)| {
        let solid = shapes[1 - side];
        let stays = |point: W| holds_deeply(solid, point + offset, PROBE_WELDS * slack);
        buried_piece(shapes[side], solid, &stays).is_some()
    })
}
