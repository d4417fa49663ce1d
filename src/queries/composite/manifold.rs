//! Manifolds from the real contacts, for each pair of parts or merged into one for each patch.
//!
//! A real contact is only the deepest point of its patch. The rest is on pairs whose own contacts are
//! ghosts, such as the triangles under the higher corners of a box. Those are clipped along the patch's
//! normal, and keep the points where the shapes are level enough to have it.

use super::ball::Ball;
use super::placed::with_placed;
use super::contact::{Contacts, Goal, PairContact, Status};
use super::internal_edges::{front_of, is_parallel};
use super::leaf;
use super::pair::Pair;
use super::piece::Piece;
use crate::math::tolerance::{COPLANAR_COSINE, LEVEL_SINE, SAME_SURFACE, TURNED_COSINE};
use crate::math::{Aabb, Wide, max, sort_by};
use crate::queries::convex::{
    self, ContactPoint, ContactPoints, Separation, is_vertex_of_a, merge_points,
};
use crate::queries::with_parts::WithParts;
use crate::shapes::{Core, Plane, ShapeView};
use smallvec::SmallVec;

/// How many patches a manifold is compared with, at most, to find the one that it is in.
const MAX_PATCHES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Grouping {
    ByParts,
    ByPatch,
}

pub(crate) type Found<W> = WithParts<ContactPoints<W>>;

/// Visits the manifolds within `margin`. By patch, the deepest comes first.
#[inline(never)]
pub(crate) fn manifolds<W: Wide>(
    shapes: [&ShapeView<W>; 2],
    margin: f64,
    grouping: Grouping,
    visit: &mut dyn FnMut(&Found<W>),
) {
        if Ball::new(shapes).is_none_or(|ball| ball.manifolds(margin, grouping, visit).is_err()) {
        with_placed(shapes, margin, |shapes| manifolds_of_any(shapes, margin, grouping, visit));
    }
}

#[inline(never)]
fn manifolds_of_any<W: Wide>(
    shapes: [&ShapeView<W>; 2],
    margin: f64,
    grouping: Grouping,
    visit: &mut dyn FnMut(&Found<W>),
) {
let mut contacts = Contacts::new(shapes, Goal::Planes, margin);
    contacts.find();
    if contacts.planes().next().is_none_or(|(_, at)| margin < 0.0 && at.distance > margin) {
        return;
    }
    let mut builder = Builder { contacts: &contacts, margin, grouping, found: SmallVec::new() };
    builder.build();
    builder.merge(visit);
}

struct Builder<'c, 's, 'a, W: Wide> {
    contacts: &'c Contacts<'s, 'a, W>,
    margin: f64,
    grouping: Grouping,
    found: SmallVec<[Found<W>; 64]>,
}

/// A convex piece's points on a plane.
struct Footprint<W: Wide> {
    own: usize,
    lowest: Separation<W>,
    points: ContactPoints<W>,
}

impl<W: Wide> Builder<'_, '_, '_, W> {
    fn build(&mut self) {
        let contacts = self.contacts;
        let mut is_done: SmallVec<[bool; 128]> =
            contacts.pairs.iter().map(|pair| pair.status == Status::Apart).collect();
        for (real, _) in contacts.planes() {
            self.add_plane(real, &mut is_done);
        }
        for index in (0..is_done.len()).filter(|&index| !is_done[index]) {
            if contacts.pairs[index].is_real() {
                self.add_real(index);
            } else if contacts.pairs[index].is_ghost() {
                self.add_ghost(index);
            }
        }
    }

    /// Adds a real contact, and the pairs whose second pieces are in its plane.
    #[inline(never)]
    fn add_plane(&mut self, real: usize, is_done: &mut [bool]) {
        let contacts = self.contacts;
        let at = &contacts.pairs[real].at;
        if core::mem::replace(&mut is_done[real], true) {
            return;
        }
        let mut members = SmallVec::<[usize; 96]>::new();
        for (index, is_done) in is_done.iter_mut().enumerate() {
            if !*is_done
                && contacts.pair(index).is_in_plane_of(at)
                && !self.has_own_normal(index, at)
            {
                members.push(index);
                *is_done = true;
            }
        }
        let (mut footprint, own) = (None::<Footprint<W>>, contacts.pairs[real].own);
        if !members.is_empty() && self.grouping == Grouping::ByPatch && self.is_face_on(real) {
            footprint = self.footprint(own, at);
            // A shape that is wholly on the patch touches it as it would a plane.
            let is_on_patch = |point: &ContactPoint<W>| {
                let mut pairs = [real].into_iter().chain(members.iter().copied());
                pairs.any(|index| contacts.pair(index).is_under(point.point))
            };
            if let Some(Footprint { points, .. }) =
                footprint.as_ref().filter(|it| it.points.iter().all(is_on_patch))
            {
                self.push(real, points);
                members.retain(|index| contacts.pairs[*index].own != own);
            } else {
                self.add_real(real);
            }
        } else {
            self.add_real(real);
        }
        for index in members {
            let own = contacts.pairs[index].own;
            if contacts.pairs[index].is_real() {
                self.add_real(index);
                continue;
            }
            if footprint.as_ref().is_none_or(|known| known.own != own) {
                footprint = self.footprint(own, at);
            }
            footprint.iter().for_each(|footprint| self.add_clipped(index, footprint, at));
        }
    }

    fn has_own_normal(&self, index: usize, other: &Separation<W>) -> bool {
        let pair = &self.contacts.pairs[index];
        pair.is_real() && pair.at.normal.dot(other.normal) < COPLANAR_COSINE
    }

    /// Whether a contact's normal may be that of a face of its second piece.
    fn is_face_on(&self, index: usize) -> bool {
        let PairContact { other, at, .. } = &self.contacts.pairs[index];
        other.facet().is_none()
            || front_of(other).is_some_and(|front| is_parallel(at.normal, front))
    }

    /// A piece's points on the plane of `at`, if it has any within the margin.
    #[inline(never)]
    fn footprint(&self, own: usize, at: &Separation<W>) -> Option<Footprint<W>> {
        let ShapeView::Convex(proxy) = &*self.contacts.owns[own].view() else { return None };
        let plane = Plane { point: at.point, normal: at.normal };
        let mut lowest = convex::plane_separation(proxy, &plane);
        let deepest = self.contacts.planes().next()?.1.distance;
        let size = (lowest.point - at.point).max_abs();
        if lowest.distance > self.margin
            || lowest.distance < deepest - SAME_SURFACE * SAME_SURFACE * size
        {
            return None;
        }
        lowest.distance = max(lowest.distance, deepest);
        let points = convex::plane_manifold(proxy, &plane, &lowest, self.margin);
        Some(Footprint { own, lowest, points })
    }

    #[inline(never)]
    fn add_real(&mut self, index: usize) {
        let (pair, PairContact { at, status, .. }) =
            (self.contacts.pair(index), &self.contacts.pairs[index]);
        if at.distance > self.margin && self.margin < 0.0 {
            return;
        }
        // A climb may end beside a piece's lowest point, where there is nothing to clip.
        let is_at_lowest = *status == Status::Real || pair.is_behind(at, pair.slack());
        let mut points = match is_at_lowest {
            true => leaf::manifold(&pair.own.view(), &pair.other.view(), at, self.margin),
            false => ContactPoints::single(*at, 0),
        };
        if points.len() > 1 && pair.other.facet().is_some() && self.is_face_on(index) {
            points = level_points(&pair, &points, at);
        }
        self.push(index, &points);
    }

    /// Adds the points of a ghost that has the normal of a real contact, or nearly that of its facet.
    #[inline(never)]
    fn add_ghost(&mut self, index: usize) {
        let contacts = self.contacts;
        let (pair, PairContact { own, at, .. }) = (contacts.pair(index), &contacts.pairs[index]);
        if pair.own.convex().is_some_and(|own| matches!(own.core, Core::Point(_))) {
            return;
        }
        let mut reals = contacts.planes().map(|(_, real)| real);
        if let Some(real) = reals.find(|real| real.normal.dot(at.normal) >= COPLANAR_COSINE) {
            let points = leaf::manifold(&pair.own.view(), &pair.other.view(), at, self.margin);
            self.push(index, &level_points(&pair, &points, real));
        } else if let Some(front) = front_of(pair.other)
            && front.dot(at.normal).abs() >= TURNED_COSINE
        {
            let normal = front * 1f64.copysign(front.dot(at.normal)) + W::ZERO;
            let face = Separation { normal, ..*at };
            if !contacts.is_hidden(index, normal)
                && let Some(footprint) = self.footprint(*own, &face)
                && pair.is_active(&face)
            {
                self.add_clipped(index, &footprint, &footprint.lowest);
            }
        }
    }

    /// Adds the part of a footprint that is on a pair's second piece.
    #[inline(never)]
    fn add_clipped(&mut self, index: usize, footprint: &Footprint<W>, deepest: &Separation<W>) {
        let (pair, Footprint { lowest, points, .. }) = (self.contacts.pair(index), footprint);
        let (ShapeView::Convex(own), ShapeView::Convex(other)) =
            (&*pair.own.view(), &*pair.other.view())
        else {
            return;
        };
        let clipped = match **points {
            [only] if pair.is_under(only.point) => *points,
            [_] => return,
            [first, second]
                if !Aabb::new(first.point, second.point)
                    .grown(pair.slack())
                    .overlaps(&pair.other.bounds()) =>
            {
                return;
            }
            _ => convex::clipped_manifold(own, other, lowest, self.margin),
        };
        self.push(index, &level_points(&pair, &clipped, deepest));
    }

    #[inline(never)]
    fn push(&mut self, index: usize, points: &ContactPoints<W>) {
        if !points.is_empty() {
            let pair = self.contacts.pair(index);
            self.found.push(pair.found(labelled(points, &pair)));
        }
    }

    /// Visits the manifolds, with those of one group as one.
    #[inline(never)]
    fn merge(&mut self, visit: &mut dyn FnMut(&Found<W>)) {
        let (found, tolerance) =
            (&mut self.found, self.contacts.pair(self.contacts.planes[0]).slack());
        if self.grouping == Grouping::ByParts {
            // Only tiles, and the rim of a height field, have several facets to a part.
            let has_sides = |pair: &Pair<W>| pair.pieces().iter().any(|piece| piece.key().1 > 0);
            if !(0..self.contacts.pairs.len()).any(|index| has_sides(&self.contacts.pair(index))) {
                return found.iter().for_each(visit);
            }
            let depth = |it: &Found<W>| it.value.deepest().distance;
            sort_by(found, |a, b| a.parts.cmp(&b.parts).then(depth(a).total_cmp(&depth(b))));
            return found.chunk_by(|a, b| a.parts == b.parts).for_each(|part| visit(&part[0]));
        }
        let mut points = SmallVec::<[ContactPoint<W>; 256]>::new();
        for first in 0..found.len() {
            let patch = found[first];
            if patch.value.is_empty() {
                continue;
            }
            points.clear();
            for other in found[first + 1..].iter_mut().filter(|_| first < MAX_PATCHES) {
                if !other.value.is_empty() && is_one_patch(&patch.value, &other.value, tolerance) {
                    points.extend_from_slice(&other.value);
                    other.value = ContactPoints::new(W::ZERO);
                }
            }
            if points.is_empty() {
                visit(&patch);
            } else {
                points.extend_from_slice(&patch.value);
                visit(&Found {
                    value: merge_points(&mut points, patch.value.normal, tolerance),
                    ..patch
                });
            }
        }
    }
}

/// Whether two manifolds have one normal, and lie in one plane on either shape.
fn is_one_patch<W: Wide>(a: &ContactPoints<W>, b: &ContactPoints<W>, tolerance: f64) -> bool {
    let (offset, step) = (a[0].point - b[0].point, a[0].distance - b[0].distance);
    a.normal.dot(b.normal) >= COPLANAR_COSINE
        && offset.dot(a.normal).abs() <= step.abs() + SAME_SURFACE * offset.max_abs() + tolerance
}

/// The points that are corners of a convex shape, or are nearly level with the `deepest`.
fn level_points<W: Wide>(
    pair: &Pair<W>,
    points: &ContactPoints<W>,
    deepest: &Separation<W>,
) -> ContactPoints<W> {
    let (has_corners, slack) = (pair.own.facet().is_none(), pair.own.tolerance(pair.other));
    points.filter_map(|point| {
        let allowed = LEVEL_SINE * (point.point - deepest.point).max_abs() + slack;
        let is_level = point.distance - deepest.distance <= allowed;
        (is_level || has_corners && is_vertex_of_a(point.id)).then_some(point)
    })
}

/// Makes the ids of a manifold differ from piece to piece. A vertex of a convex shape keeps its id,
/// so that it holds as the shape slides across internal edges.
fn labelled<W: Wide>(points: &ContactPoints<W>, pair: &Pair<W>) -> ContactPoints<W> {
    let label = |piece: &Piece<W>, shape: &ShapeView<W>, code: u32| {
        let (part, side) = piece.key();
        let numbers = [part.leaf, part.facet, u32::from(side), code];
        let name =
            numbers.into_iter().fold(part.index, |name, it| name.wrapping_mul(41).wrapping_add(it));
        if code > 0 && matches!(shape, ShapeView::Composite(_)) { name % 0xffff + 1 } else { code }
    };
    points.filter_map(|point| {
        // With a half-space, the low half is the other piece's.
        let id = if pair.own.is_half_space() { point.id.rotate_left(16) } else { point.id };
        let low = label(pair.own, pair.shapes[0], id & 0xffff);
        let high = label(pair.other, pair.shapes[1], id >> 16);
        Some(ContactPoint { id: high << 16 | low, ..point })
    })
}
