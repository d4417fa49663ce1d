//! A short move that frees two composites where they interlock.
//!
//! In two creases at once, a climb along either normal is held up by the other crease, and may end far away. Yet the
//! two normals together free the shapes. So a deep way out is checked against the moves out of a few faces, shortest
//! first: each pair that still crosses must leave by one of its faces.

use super::climb::Climb;
use super::climbs::face_normals;
use super::contact::{Contacts, Status};
use super::exit::exit_along;
use super::internal_edges::{front_of, is_parallel};
use super::midphase::for_each_near_pair;
use super::pair::Pair;
use super::solid::{buried_piece, holds_deeply};
use crate::math::planes::{PlaneConstraint, solve_planes};
use crate::math::tolerance::{PROBE_WELDS, SAME_NORMAL_COSINE};
use crate::math::{Wide, max};
use crate::queries::convex::Separation;
use crate::shapes::{Piece, STOP, ShapeView};
use smallvec::SmallVec;

/// How many moves are tried, and how many wait for their turn.
const MAX_TRIES: usize = 32;
const MAX_WAITING: usize = 16;
/// A contact in a crease must show this share of the depth in its plane.
const MIN_CREASE_SHARE: f64 = 0.5;

/// A move out of the planes of some faces.
struct Shortcut<W: Wide> {
    faces: SmallVec<[Separation<W>; 3]>,
    offset: W,
}

/// The contact in each of a shortcut's planes.
type Exits<'a, W> = SmallVec<[Climb<'a, W>; 3]>;

/// Two pieces, and their separation.
type Overlap<'a, W> = ([Piece<'a, W>; 2], Separation<W>);

impl<W: Wide> Shortcut<W> {
    /// The longer move that also leaves `face`, with `slack` to spare, if there is one.
    fn and(&self, face: Separation<W>, slack: f64) -> Option<Self> {
        let mut faces = self.faces.clone();
        faces.retain(|old| old.normal.dot(face.normal) < SAME_NORMAL_COSINE);
        if face.distance + self.offset.dot(face.normal) >= -slack || faces.len() == W::DIM {
            return None;
        }
        faces.push(face);
        let beyond = |face: &Separation<W>| PlaneConstraint {
            normal: face.normal,
            offset: slack - face.distance,
        };
        let planes: SmallVec<[_; 3]> = faces.iter().map(beyond).collect();
        Some(Self { offset: solve_planes(W::ZERO, &planes)?, faces })
    }
}

impl<'a, W: Wide> Contacts<'_, 'a, W> {
    /// Replaces the ways out that are longer than some move which parts the shapes.
    #[inline(never)]
    pub fn take_shortcut(&mut self) {
        let (ShapeView::Composite(_), Some((deepest, at))) = (self.shapes[0], self.planes().next())
        else {
            return;
        };
        let slack = PROBE_WELDS * self.pair(deepest).slack();
        let limit = -at.distance - 2.0 * slack;
        // Two children show their own depth in a crease, which a facet cannot.
        let has_facet = self.pair(deepest).pieces().iter().any(|piece| piece.facet().is_some());
        if self.pairs[deepest].status != Status::Real
            && has_facet
            && limit > slack
            && let Some((length, exits)) = self.find_shortcut(limit, slack)
        {
            for index in 0..self.pairs.len() {
                if self.pairs[index].is_real() && -self.pairs[index].at.distance > length {
                    self.withdraw(index);
                }
            }
            for climb @ Climb { exit, .. } in &exits {
                let is_known = |(_, old): (usize, &Separation<W>)| {
                    old.normal.dot(exit.normal) >= SAME_NORMAL_COSINE
                        && old.distance <= exit.distance + slack
                };
                if !self.planes().any(is_known) {
                    self.accept_exit(climb, Status::Exit);
                }
            }
        }
    }

    /// The length and the contacts of the shortest move that parts the shapes, if that is shorter than `limit`.
    fn find_shortcut(&self, limit: f64, slack: f64) -> Option<(f64, Exits<'a, W>)> {
        let mut waiting = SmallVec::<[_; MAX_WAITING + 1]>::new();
        waiting.push(Shortcut { faces: SmallVec::new(), offset: W::ZERO });
        for _ in 0..MAX_TRIES {
            let next = waiting.pop()?;
            let Some(([own, other], at)) = &self.overlap_after(&next, slack) else {
                // A face that the move only runs into is no contact.
                let overlapped = next.faces.iter().filter(|face| face.distance < 0.0);
                let exits =
                    overlapped.map(|face| self.exit_in(face, next.faces.len() > 1)).collect();
                if let Some(exits) = exits
                    && !next.faces.is_empty()
                    && !is_buried_after(self.shapes, next.offset, slack)
                {
                    return Some((next.offset.length(), exits));
                }
                continue;
            };
            let pair = Pair { shapes: self.shapes, own, other };
            for (side, sign) in [(1, 1.0), (0, -1.0)] {
                face_normals(&pair, side, at, &mut |normal| {
                    let normal = normal * sign + W::ZERO;
                    let distance = pair.own.gap_along(pair.other, normal, at.point);
                    let longer = next.and(Separation { distance, normal, ..*at }, slack);
                    if let Some(longer) = longer.filter(|it| it.offset.length() < limit) {
                        let squared = longer.offset.length_squared();
                        let place =
                            waiting.partition_point(|it| it.offset.length_squared() > squared);
                        waiting.insert(place, longer);
                        waiting.drain(..waiting.len().saturating_sub(MAX_WAITING));
                    }
                });
            }
        }
        None
    }

    /// The pair that holds on longest as the first shape leaves a face's plane, and where it parts. `None` if no pair in
    /// that plane touches, or none shows its depth. A face that `is_in_crease` may end short of the deepest point.
    fn exit_in(&self, face: &Separation<W>, is_in_crease: bool) -> Option<Climb<'a, W>> {
        let exit_of = |pair: &Pair<W>| {
            let gap = pair.own.gap_along(pair.other, face.normal, face.point);
            ((gap - face.distance).abs() <= pair.slack())
                .then(|| exit_along(pair, face.normal, face.point))?
        };
        let touching = (0..self.pairs.len()).filter_map(|index| {
            let pair = self.pair(index);
            let exit = exit_of(&pair).filter(|_| pair.own.touches(pair.other))?;
            Some(Climb::new(Some(index), [*pair.own, *pair.other], exit))
        });
        let mut last = touching.min_by(|a, b| a.exit.distance.total_cmp(&b.exit.distance))?;
        let slack = last.pair(self.shapes).slack();
        if last.exit.distance > face.distance + slack {
            // In a sharp crease, the deepest facets may be buried, and touch nothing.
            let (reach, touch) = (slack - face.distance, last.exit.point);
            // The contact names the parts that touch, so of equals the nearest to those wins.
            let is_better = |new: &Separation<W>, old: &Separation<W>| {
                let is_nearer = new.point.distance(touch) < old.point.distance(touch);
                new.distance < old.distance - slack
                    || is_nearer && new.distance <= max(old.distance, face.distance + slack)
            };
            for_each_near_pair(self.shapes, reach, &mut |own, other| {
                let pair = Pair { shapes: self.shapes, own, other: &other.to_piece() };
                if let Some(exit) = exit_of(&pair)
                    && is_better(&exit, &last.exit)
                    && pair.is_active(&exit)
                {
                    last = Climb::new(last.origin, [*own, *pair.other], exit);
                }
                reach
            });
        }
        let least = face.distance * if is_in_crease { MIN_CREASE_SHARE } else { 1.0 };
        (last.exit.distance <= least + slack).then_some(last)
    }

    /// Two pieces that a shortcut leaves overlapping by more than a few times `slack`.
    fn overlap_after(&self, shortcut: &Shortcut<W>, slack: f64) -> Option<Overlap<'a, W>> {
        let still_crosses = |&index: &usize| {
            let contact = &self.pairs[index];
            contact.at.distance < -slack
                && (contact.is_ghost() || contact.status == Status::Real)
                && !shortcut.faces.iter().any(|face| self.pair(index).is_behind(face, slack))
        };
        let listed =
            |index: usize| (self.pair(index).pieces().map(|piece| *piece), self.pairs[index].at);
        (0..self.pairs.len())
            .find(still_crosses)
            .map(listed)
            .or_else(|| find_overlap(self.shapes, shortcut.offset, slack))
    }
}

/// Two pieces that overlap once the first shape has moved by `offset`. Seams and flush faces show no way out, so any
/// others are preferred.
fn find_overlap<'a, W: Wide>(
    shapes: [&ShapeView<'a, W>; 2],
    offset: W,
    slack: f64,
) -> Option<Overlap<'a, W>> {
    let (reach, mut found) = (offset.length(), None);
    for_each_near_pair(shapes, reach, &mut |own, other| {
        let pair = Pair { shapes, own, other: &other.to_piece() };
        // A thin piece may cross a facet at its edge, with no depth.
        let overlaps = |at: &Separation<W>| {
            at.distance < -2.0 * slack
                || pair.may_cross()
                || pair.overlaps([at.point - offset, at.point], offset, slack)
        };
        let Some(at) = own.translated(offset).separation(pair.other, 0.0).filter(overlaps) else {
            return reach;
        };
        found = Some(([*own, *pair.other], at));
        let fronts = front_of(own).zip(front_of(pair.other));
        let is_flush = fronts.is_some_and(|(ours, theirs)| is_parallel(ours, theirs));
        if is_flush || pair.is_seam(0, at.point - offset) || pair.is_seam(1, at.point) {
            reach
        } else {
            STOP
        }
    });
    found
}

/// Whether a piece of either shape is deep in the other, once the first has moved by `offset`.
fn is_buried_after<W: Wide>(shapes: [&ShapeView<W>; 2], offset: W, slack: f64) -> bool {
    [(0, offset), (1, -offset)].into_iter().any(|(side, offset)| {
        let solid = shapes[1 - side];
        let stays = |point: W| holds_deeply(solid, point + offset, PROBE_WELDS * slack);
        buried_piece(shapes[side], solid, &stays).is_some()
    })
}
