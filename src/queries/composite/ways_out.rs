//! The moves out of the real contacts, one by one and all together, and the ghosts that they free.

use super::climb::outlasts;
use super::contact::Contacts;
use crate::math::planes::PlaneConstraint;
use crate::math::tolerance::{COPLANAR_COSINE, LEVEL_SINE};
use crate::math::{Wide, max};
use crate::queries::convex::Separation;
use smallvec::SmallVec;

/// Planes at right angles need one pass to move out of, and a sharp wedge a few.
const JOINT_PASSES: usize = 3;

impl<W: Wide> Contacts<'_, '_, W> {
    /// The planes that the first shape must move out of.
    pub fn ways_out(&self) -> impl Iterator<Item = &Separation<W>> {
        let mut next = 0;
        core::iter::from_fn(move || self.next_way_out(&mut next))
    }

    #[inline(never)]
    fn next_way_out(&self, next: &mut usize) -> Option<&Separation<W>> {
        loop {
            let at = match self.planes.get(*next) {
                Some(&index) => &self.pairs[index].at,
                None => self.creases.get(*next - self.planes.len())?,
            };
            *next += 1;
            if at.distance <= 0.0 {
                return Some(at);
            }
        }
    }

    /// The first real contact that frees a pair.
    #[inline(never)]
    pub fn freed_by(&self, index: usize) -> Option<&Separation<W>> {
        let (pair, contact) = (self.pair(index), &self.pairs[index]);
        // No move parts them that is shorter than their own depth.
        let most = if contact.is_ghost() {
            contact.at.distance + 8.0 * pair.slack()
        } else {
            f64::INFINITY
        };
        self.ways_out().find(|at| at.distance <= most && pair.is_cleared_by(at, contact.at.point))
    }

    /// About the least move that takes the first shape out of every real contact, and `spare` farther. A tilted
    /// shape is a little deeper in each face beyond the crease than at it, so that is allowed for too.
    #[inline(never)]
    pub fn joint_move(&self, spare: f64) -> W {
        let mut planes = SmallVec::<[PlaneConstraint<W>; 16]>::new();
        for at in self.ways_out().filter(|at| at.distance.is_finite()) {
            planes.push(PlaneConstraint { normal: at.normal, offset: -at.distance });
        }
        let planes = &mut planes[..];
        let spare = spare + LEVEL_SINE * planes.iter().fold(0.0, |most, it| max(it.offset, most));
        for index in 0..planes.len() {
            // A slot has no room to spare.
            let is_slot =
                planes.iter().any(|it| it.normal.dot(planes[index].normal) <= -COPLANAR_COSINE);
            planes[index].offset += if is_slot { 0.0 } else { spare };
        }
        // Unlike `solve_planes`, this gives a fair move even where the planes leave no room.
        let mut sum = W::ZERO;
        for _ in 0..JOINT_PASSES {
            sum = planes.iter().fold(sum, |sum, plane| plane.nearest_allowed(sum));
        }
        sum
    }

    /// Whether the real contacts free a pair together, as a floor and a wall do in their crease.
    #[inline(never)]
    pub fn is_freed_jointly(&self, index: usize) -> bool {
        let (pair, point) = (self.pair(index), self.pairs[index].at.point);
        let way = self.ways_out().nth(1).map_or(W::ZERO, |_| self.joint_move(4.0 * pair.slack()));

        way.normalized().is_some_and(|normal| {
            let joint = Separation { distance: -way.length(), normal, point };
            pair.is_cleared_by(&joint, point) && !self.stays_crossed(index, &joint)
        })
    }

    /// Whether a contact that parts a pair only passes a thin piece from one facet to the next.
    pub fn stays_crossed(&self, index: usize, by: &Separation<W>) -> bool {
        let (pair, at) = (self.pair(index), &self.pairs[index].at);
        let is_thin = self.is_submerged && pair.is_submerged(by)
            || pair.is_submerged(at) && !pair.is_behind(by, pair.slack());
        is_thin && outlasts(&pair, by)
    }
}
