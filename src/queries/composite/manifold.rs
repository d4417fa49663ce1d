//! Manifolds from the real contacts, for each pair of parts or merged into one for each patch.
//!
//! A real contact is only the deepest point of its patch. The rest is on pairs whose own contacts are
//! ghosts, such as the triangles under the higher corners of a box. Those are clipped along the patch's
//! normal, and keep the points where the shapes are level enough to have it.

use super::contact::{Contacts, Goal, PairContact, Status};
use super::floor::Floor;
use super::footprint::{Footprint, is_level, labeller};
use super::internal_edges::{front_of, is_parallel};
use super::leaf;
use super::midphase::Candidate;
use super::placed::with_placed;
use super::round::Round;
use crate::math::tolerance::{
    COPLANAR_COSINE, LEVEL_MANIFOLD, SAME_SURFACE, SHALLOW, TURNED_COSINE,
};
use crate::math::{MapInline, Wide, max, min, sort_by};
use crate::queries::convex::{
    self, ContactPoint, ContactPoints, NoHit, Separation, is_vertex_of_a, merge_points,
};
use crate::queries::distance_bounds::DistanceBounds;
use crate::queries::with_parts::WithParts;
use crate::shapes::{Composite, Core, Plane, ShapeView};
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
) -> DistanceBounds {
    let beyond = DistanceBounds::beyond(margin);
    if let Some(ball) = Round::new(shapes).filter(Round::is_ball)
        && let Ok(least) = ball.ball_manifolds(margin, grouping, visit)
    {
        return least.map_or(beyond, DistanceBounds::exactly);
    }
    let mut floor = Floor::new(shapes, margin);
    match floor.as_mut().map(|floor| floor.manifolds(grouping, visit)) {
        Some(Ok(least)) => return DistanceBounds::exactly(least),
        Some(Err(NoHit::Miss)) => return beyond,
        _ => {}
    }
    with_placed(shapes, margin, |shapes| {
        manifolds_of_any(shapes, floor.as_ref(), margin, grouping, visit)
    })
    .unwrap_or(beyond)
}

#[inline(never)]
fn manifolds_of_any<W: Wide>(
    shapes: [&ShapeView<W>; 2],
    floor: Option<&Floor<W>>,
    margin: f64,
    grouping: Grouping,
    visit: &mut dyn FnMut(&Found<W>),
) -> Option<DistanceBounds> {
    let mut contacts = Contacts::new(shapes, Goal::Planes, margin);
    contacts.find_among(floor.and_then(Floor::candidates));
    let (deepest, &Separation { distance, .. }) =
        contacts.planes().next().filter(|(_, at)| margin >= 0.0 || at.distance <= margin)?;
    let mut builder = Builder {
        contacts: &contacts,
        margin,
        grouping,
        found: SmallVec::new(),
        patch_normals: SmallVec::new(),
        sides: None,
        may_repeat_parts: contacts
            .pairs
            .iter()
            .any(|it| matches!(it.status, Status::Exit | Status::Crease)),
    };
    builder.build();
    builder.merge(visit);
    // A climb's way out may be much longer than the shortest.
    let is_least = contacts.pairs[deepest].status == Status::Real;
    Some(DistanceBounds { least: distance, most: if is_least { distance } else { f64::INFINITY } })
}

struct Builder<'c, 's, 'a, W: Wide> {
    contacts: &'c Contacts<'s, 'a, W>,
    margin: f64,
    grouping: Grouping,
    found: SmallVec<[Found<W>; 64]>,
    /// For each of those, the normal of the contact or the face that it goes with.
    patch_normals: SmallVec<[W; 64]>,
    /// The sides of the last pair.
    sides: Option<[u8; 2]>,
    /// Whether two parts may have several manifolds: for different sides, or for a ghost and its way out.
    may_repeat_parts: bool,
}

impl<W: Wide> Builder<'_, '_, '_, W> {
    fn build(&mut self) {
        let contacts = self.contacts;
        let mut is_done = SmallVec::<[bool; 128]>::new();
        contacts.pairs.iter().for_each(|pair| is_done.push(pair.status == Status::Apart));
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
        let own = contacts.pairs[real].own;
        // A collapsed facet has no face, but may lie in the plane of others that do.
        let is_flat = match members.is_empty() {
            true => self.is_face_on(real) && contacts.pairs[real].other.facet().is_some(),
            false => self.is_face_on(real) || contacts.pair(real).is_in_plane_of(at),
        };
        let mut footprint_of = own;
        let mut footprint = if is_flat { self.footprint(own, at) } else { None };
        match footprint.as_ref().filter(|it| self.is_covered(it, real, &members)) {
            Some(Footprint { points, .. }) => {
                self.push(real, points, None);
                members.retain(|index| contacts.pairs[*index].own != own);
            }
            None => self.add_real(real),
        }
        members.retain(|&mut index| {
            let is_real = contacts.pairs[index].is_real();
            if is_real {
                self.add_real(index);
            }
            !is_real
        });
        for group in members.chunk_by(|&a, &b| contacts.pairs[a].own == contacts.pairs[b].own) {
            let own = contacts.pairs[group[0]].own;
            if footprint.is_none() || footprint_of != own {
                (footprint, footprint_of) = (self.footprint(own, at), own);
            }
            footprint.iter().for_each(|footprint| self.add_clipped(group, footprint, at));
        }
    }

    /// Whether a shape is wholly on one manifold's pieces. It then touches them as it would a plane.
    fn is_covered(&self, footprint: &Footprint<W>, real: usize, members: &[usize]) -> bool {
        let (contacts, points) = (self.contacts, &footprint.points);
        match self.grouping {
            // Four points may have been reduced from more, and one on an edge is on both of its facets.
            Grouping::ByParts => {
                let pair = contacts.pair(real);
                points.len() < 4 && points.iter().all(|point| pair.is_well_over(point.point))
            }
            Grouping::ByPatch => points.iter().all(|point| {
                let is_under = |index: &usize| contacts.pairs[*index].other.is_under(point.point);
                contacts.pair(real).is_well_over(point.point)
                    || is_under(&real)
                    || members.iter().any(is_under)
            }),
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
        let slack = self.contacts.pair(self.contacts.planes[0]).slack();
        let size = max((lowest.point - at.point).max_abs(), self.contacts.owns[own].size());
        if lowest.distance > self.margin
            || lowest.distance < deepest - 0.5 * LEVEL_MANIFOLD * size - slack
        {
            return None;
        }
        lowest.distance = max(lowest.distance, deepest);
        Some(Footprint::new(proxy, lowest, self.margin))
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
        let points = match is_at_lowest {
            true => leaf::manifold(&pair.own.outline(), &pair.other.outline(), at, self.margin),
            false => ContactPoints::single(*at, 0),
        };
        let is_on_facet =
            points.len() > 1 && pair.other.facet().is_some() && self.is_face_on(index);
        // The deepest point may only stand in for the contact, and must not be dropped as a slope.
        self.push(
            index,
            &points,
            is_on_facet.then(|| points.separation_at(points.deepest())).as_ref(),
        );
    }

    /// Adds the points of a ghost that has the normal of a real contact, or nearly that of its facet.
    #[inline(never)]
    fn add_ghost(&mut self, index: usize) {
        let contacts = self.contacts;
        let (pair, PairContact { own, at, .. }) = (contacts.pair(index), &contacts.pairs[index]);
        if pair.own.convex().is_some_and(|own| matches!(own.core, Core::Point(_))) {
            return;
        }
        if contacts
            .planes()
            .next()
            .is_some_and(|(_, deepest)| at.distance < deepest.distance - pair.slack())
        {
            // It is inside another child, whose contact stands for it.
            return;
        }
        let reals = || contacts.planes().map(|(_, real)| real);

        // A ghost at a seam on the shape's far side may have that normal too.
        let is_beside = |real: &&Separation<W>| {
            let offset = at.point - real.point;
            real.normal.dot(at.normal) >= COPLANAR_COSINE
                && offset.dot(real.normal) <= SHALLOW * offset.max_abs() + pair.slack()
        };
        if let Some(real) = reals().find(is_beside) {
            // At a seam a curved rim's normal is slightly tilted, so it is clipped along the real one.
            let is_curved = pair.own.convex().is_some_and(|own| own.core.is_curved());
            let at = &Separation { normal: if is_curved { real.normal } else { at.normal }, ..*at };
            let points =
                leaf::manifold(&pair.own.outline(), &pair.other.outline(), at, self.margin);
            self.push(index, &points, Some(real));
        } else if let Some(real) = reals().find(|real| pair.has_face_level_with(real))
            && let (ShapeView::Convex(own), ShapeView::Convex(other)) =
                (&*pair.own.outline(), &*pair.other.outline())
        {
            // The shape lies across a ledge, and this piece bears its inner end.
            self.push(index, &convex::clipped_manifold(own, other, real, self.margin), Some(real));
        } else if let Some(front) = front_of(pair.other)
            && front.dot(at.normal).abs() >= TURNED_COSINE
        {
            let normal = front.facing(at.normal);
            let face = Separation { normal, ..*at };
            if !contacts.is_hidden(index, normal)
                && let Some(footprint) = self.footprint(*own, &face)
                // With the new normal, the point would be just off the first piece, and so miss a seam there.
                && pair.is_active_after(&face, face.point_on_a() - at.point_on_a())
                && !(pair.own.solid_facet().is_some() && pair.faces_away(normal, at.point))
            {
                self.add_clipped(&[index], &footprint, &footprint.lowest);
            }
        }
    }

    /// Adds the parts of a footprint that are on some pairs' second pieces.
    #[inline(never)]
    fn add_clipped(&mut self, pairs: &[usize], footprint: &Footprint<W>, deepest: &Separation<W>) {
        let (contacts, first) = (self.contacts, self.contacts.pair(pairs[0]));
        let ShapeView::Convex(own) = &*first.own.outline() else { return };
        let other = |place: usize| Candidate::Piece(&contacts.pairs[pairs[place]].other);
        footprint.clip(own, (pairs.len(), &other), first.slack(), &mut |place, points| {
            self.push(pairs[place], points, Some(deepest))
        });
    }

    /// Adds a pair's points. Given a `deepest` contact, it keeps only those that are corners of a convex shape,
    /// or are nearly level with that.
    #[inline(never)]
    fn push(&mut self, index: usize, points: &ContactPoints<W>, deepest: Option<&Separation<W>>) {
        let pair = self.contacts.pair(index);
        let (has_corners, slack) = (pair.own.facet().is_none(), pair.own.tolerance(pair.other));

        let label =
            labeller(pair.shapes, [pair.own.key(), pair.other.key()], pair.own.is_half_space());
        let keep = |point: &ContactPoint<W>| {
            has_corners && is_vertex_of_a(point.id)
                || deepest.is_none_or(|it| is_level(point, it, slack))
        };
        let mut kept = ContactPoints::new(points.normal);
        kept.insert_relabelled(points, keep, label);
        if !kept.is_empty() {
            let sides = pair.pieces().map_inline(|piece| piece.key().1);
            self.may_repeat_parts |= self.sides.replace(sides).is_some_and(|last| last != sides);
            self.found.push(pair.found(kept));
            self.patch_normals.push(deepest.map_or(kept.normal, |it| it.normal));
        }
    }

    /// Visits the manifolds, with those of one group as one.
    #[inline(never)]
    fn merge(&mut self, visit: &mut dyn FnMut(&Found<W>)) {
        let (found, deepest) = (&mut self.found, self.contacts.pair(self.contacts.planes[0]));
        // A small child that pokes out of a wide patch must keep its point.
        let is_child = matches!(deepest.shapes[1], ShapeView::Composite(Composite::Compound(_)))
            && !deepest.other.is_half_space();
        let leaf_size = if is_child { deepest.other.size() } else { f64::INFINITY };
        if self.grouping == Grouping::ByParts {
            if !self.may_repeat_parts {
                return found.iter().for_each(visit);
            }
            let depth = |it: &Found<W>| it.value.deepest().distance;
            sort_by(found, |a, b| a.parts.cmp(&b.parts).then(depth(a).total_cmp(&depth(b))));
            return found.chunk_by(|a, b| a.parts == b.parts).for_each(|part| visit(&part[0]));
        }
        if let [only] = &found[..] {
            return visit(only);
        }
        let size = min(
            deepest.shapes[0].bounds().longest_side(),
            deepest.shapes[1].bounds().longest_side(),
        );
        let mut points = SmallVec::<[ContactPoint<W>; 256]>::new();
        let mut patches = 0;
        for first in 0..found.len() {
            let patch = found[first];
            if patch.value.is_empty() {
                continue;
            }
            patches += 1;
            points.clear();
            let rest = found.iter_mut().zip(&self.patch_normals).skip(first + 1);
            for (other, normal) in rest.filter(|_| patches <= MAX_PATCHES) {
                if !other.value.is_empty()
                    && normal.dot(self.patch_normals[first]) >= COPLANAR_COSINE
                    && is_one_patch(&patch.value, &other.value, size, deepest.slack())
                {
                    points.extend_from_slice(&other.value);
                    other.value = ContactPoints::new(W::ZERO);
                }
            }
            if points.is_empty() {
                visit(&patch);
            } else {
                points.extend_from_slice(&patch.value);
                visit(&Found {
                    value: merge_points(
                        &mut points,
                        patch.value.normal,
                        deepest.slack(),
                        leaf_size,
                    ),
                    ..patch
                });
            }
        }
    }
}

/// Whether two manifolds with about one normal lie in one plane on either shape. The smaller shape has this `size`.
fn is_one_patch<W: Wide>(
    a: &ContactPoints<W>,
    b: &ContactPoints<W>,
    size: f64,
    tolerance: f64,
) -> bool {
    let (offset, step) = (a[0].point - b[0].point, a[0].distance - b[0].distance);
    // Far from the surface, even a slight turn of the normal would take a point off its shape.
    let stray = (a.normal - b.normal).max_abs() * b[0].distance.abs();
    stray <= LEVEL_MANIFOLD * 0.5 * size + tolerance
        && offset.dot(a.normal).abs() <= step.abs() + SAME_SURFACE * offset.max_abs() + tolerance
}
