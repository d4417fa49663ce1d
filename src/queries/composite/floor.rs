//! A convex shape on a flat stretch of a mesh, as most are.
//!
//! If every facet within reach is in one plane, or drops away behind it, the shape meets them as it
//! would that plane. No pair then needs solving, and only one normal needs checking. For any other stretch,
//! the general path carries on from the facets that were found here.

use super::face::{OverFace, is_beside};
use super::footprint::{Footprint, is_level, labeller};
use super::internal_edges::is_active;
use super::manifold::{Found, Grouping};
use super::midphase::{Candidate, Source, is_slender, near};
use super::solid::encloses_by_mesh;
use crate::math::tolerance::{ACTIVE_EDGE_SINE, SAME_NORMAL_COSINE, TOUCHING, TURNED_COSINE};
use crate::math::{Aabb, Wide, max, sqrt};
use crate::queries::convex::{
    self, ContactPoint, ContactPoints, NoHit, Separation, is_vertex_of_a,
};
use crate::shapes::{
    Composite, ConvexProxy, Core, Facet, Interior, MeshView, Part, Piece, STOP, ShapeView,
};
use smallvec::SmallVec;

/// If there are more facets than this, none are kept.
const MAX_KEPT: usize = 32;

pub(super) struct Floor<'s, 'a, W: Wide> {
    shapes: [&'s ShapeView<'a, W>; 2],
    own: &'s ConvexProxy<'a, W>,
    mesh: &'s MeshView<'a, W>,
    margin: f64,
    source: Source<W>,
    facets: SmallVec<[Facet<W>; MAX_KEPT]>,
    has_all: bool,
    /// The plane of facets that the shape is least deep in, and whether there are others.
    level: Option<Level<W>>,
    has_others: bool,
    is_flat: bool,
}

/// The shape's contact with a plane of facets.
#[derive(Clone, Copy)]
struct Level<W> {
    at: Separation<W>,
    weld: f64,
    /// See [`OverFace::clearance`].
    clearance: Option<(W, f64)>,
    /// The facet that the point is on.
    landing: Option<Facet<W>>,
}

impl<'s, 'a, W: Wide> Floor<'s, 'a, W> {
    /// `None` unless the shapes are a convex one and a mesh.
    #[inline(always)]
    pub fn new(shapes: [&'s ShapeView<'a, W>; 2], margin: f64) -> Option<Self> {
        let [ShapeView::Convex(own), ShapeView::Composite(Composite::Mesh(mesh))] = shapes else {
            return None;
        };
        if margin < 0.0 || is_slender(own, margin) || matches!(own.core, Core::Custom(..)) {
            return None;
        }
        let (source, facets) = ((mesh.interior(), mesh.storage()), SmallVec::new());
        Some(Self {
            shapes,
            own,
            mesh,
            margin,
            source,
            facets,
            has_all: true,
            level: None,
            has_others: false,
            is_flat: true,
        })
    }

    /// The facets within reach, if [`manifolds`](Self::manifolds) has kept them.
    pub fn candidates(&self) -> Option<(&[Facet<W>], &Source<W>)> {
        self.has_all.then_some((&self.facets, &self.source))
    }

    /// Visits the manifolds, and returns the least distance. If it gives an error, it has visited none.
    #[inline(never)]
    pub fn manifolds(
        &mut self,
        grouping: Grouping,
        visit: &mut dyn FnMut(&Found<W>),
    ) -> Result<f64, NoHit> {
        let (mesh, margin) = (self.mesh, self.margin);
        mesh.search(&near(&self.own.bounds(), margin), margin, &mut |facet| {
            self.offer(facet);
            self.is_flat &= self.has_all || grouping == Grouping::ByPatch && !self.has_others;
            if self.has_all || self.is_flat { margin } else { STOP }
        });
        if self.facets.is_empty() && !encloses_by_mesh(self.shapes[1], self.own.core.inner_point())
        {
            return Err(NoHit::Miss);
        }
        let floor = self.floor().ok_or(NoHit::TooCloseToCall)?;
        let landing = self.landing(floor);
        // Merging is left to the general path, and so is a rim, whose lowest point clipping may miss.
        let may_clip = grouping == Grouping::ByParts && !self.own.core.is_curved();
        if landing.is_none() && !may_clip {
            return Err(NoHit::TooCloseToCall);
        }
        let footprint = Footprint::new(self.own, floor.at, margin);
        let points = &footprint.points;
        let mut give = |facet: &Facet<W>, points: &ContactPoints<W>, is_whole: bool| {
            let (part, slack) = (Part::new(facet.part), 8.0 * TOUCHING * floor.at.point.max_abs());
            let label = labeller(self.shapes, [(Part::default(), 0), (part, facet.side)], false);
            let mut found =
                Found { value: ContactPoints::new(points.normal), parts: [Part::default(), part] };
            let keep = |point: &ContactPoint<W>| {
                is_whole || is_vertex_of_a(point.id) || is_level(point, &floor.at, slack)
            };
            found.value.insert_relabelled(points, keep, label);
            if !found.value.is_empty() {
                visit(&found);
            }
            !found.value.is_empty()
        };
        let is_covered = |landing: &&Facet<W>| {
            let is_on =
                |it: &ContactPoint<W>| landing.is_inset(it.point, 16.0 * floor.weld * floor.weld);
            match grouping {
                // Four points may have been reduced from more, which may be on other facets.
                Grouping::ByParts => points.len() < 4 && points.iter().all(is_on),
                Grouping::ByPatch => {
                    points.iter().all(|it| is_on(it) || self.covers(floor, it.point))
                }
            }
        };
        if let Some(landing) = landing.filter(is_covered) {
            give(landing, points, true);
            return Ok(floor.at.distance);
        }
        let mut members = SmallVec::<[(&Facet<W>, &Source<W>); MAX_KEPT]>::new();
        self.facets
            .iter()
            .filter(|facet| floor.holds(facet))
            .for_each(|facet| members.push((facet, &self.source)));
        if !may_clip || members.iter().any(|(facet, _)| facet.side != members[0].0.side) {
            return Err(NoHit::TooCloseToCall);
        }
        let member = |index: usize| Candidate::Facet(&members[index]);
        let clip = |visit: &mut dyn FnMut(usize, &ContactPoints<W>)| {
            footprint.clip(self.own, (members.len(), &member), floor.weld, visit)
        };
        if landing.is_some() {
            let mut is_any = false;
            clip(&mut |index, it| is_any |= give(members[index].0, it, false));
            // Clipping finds nothing for shapes that meet only at their corners.
            return if is_any { Ok(floor.at.distance) } else { Err(NoHit::TooCloseToCall) };
        }
        if points.len() < W::DIM || points.iter().any(|it| !is_level(it, &floor.at, 0.0)) {
            return Err(NoHit::TooCloseToCall);
        }
        // The shape lies flat, but its lowest point overhangs the floor. Only the deepest share needs solving.
        let mut shares = SmallVec::<[(usize, ContactPoints<W>); MAX_KEPT]>::new();
        clip(&mut |index, it| {
            if !it.is_empty() {
                shares.push((index, *it))
            }
        });
        let depth = |share: &(usize, ContactPoints<W>)| share.1.deepest().distance;
        let deepest = shares.iter().reduce(|a, b| if depth(b) < depth(a) { b } else { a });
        let (at_rim, share) = deepest.ok_or(NoHit::TooCloseToCall)?;
        let (distance, exact) =
            self.on_rim(floor, members[*at_rim].0, share.deepest()).ok_or(NoHit::TooCloseToCall)?;
        for (index, share) in &shares {
            give(members[*index].0, if index == at_rim { &exact } else { share }, index == at_rim);
        }
        Ok(distance)
    }

    /// The distance and the manifold on a facet, if those bear out the `deepest` point that clipping found.
    #[inline(never)]
    fn on_rim(
        &self,
        floor: &Level<W>,
        facet: &Facet<W>,
        deepest: &ContactPoint<W>,
    ) -> Option<(f64, ContactPoints<W>)> {
        let at = convex::signed_distance(self.own, &facet.proxy(), 0.0)?;
        let is_same = at.normal.dot(floor.at.normal) >= TURNED_COSINE
            && at.distance < TURNED_COSINE * deepest.distance;
        (is_same && self.is_exposed(floor, facet, deepest.point))
            .then(|| (at.distance, convex::manifold(self.own, &facet.outline(), &at, self.margin)))
    }

    fn is_exposed(&self, floor: &Level<W>, facet: &Facet<W>, point: W) -> bool {
        let piece = &Piece::of_facet(facet, self.source.0, self.source.1);
        is_active(self.shapes[1], piece, (point, floor.at.normal), piece)
    }

    #[inline(always)]
    fn offer(&mut self, facet: &Facet<W>) {
        if is_beside(self.own, facet, self.margin) {
            return;
        }
        if self.is_flat {
            let mut is_level = self.level.as_ref().is_some_and(|level| level.holds(facet));
            if !is_level {
                match OverFace::new(self.own, facet) {
                    Some(over) if over.is_beyond(self.margin) => return,
                    Some(over) => is_level = self.add_plane(facet, &over),
                    None => self.is_flat = false,
                }
            }
            if let Some(level @ Level { landing: None, .. }) = &mut self.level
                && is_level
                && facet.is_inset(level.at.point, -level.weld * level.weld)
            {
                level.landing = Some(*facet);
            }
        }
        self.has_all &= self.facets.len() < MAX_KEPT;
        if self.has_all {
            self.facets.push(*facet);
        }
    }

    /// Returns whether the shape is less deep in it than in any before.
    #[inline(always)]
    fn add_plane(&mut self, facet: &Facet<W>, over: &OverFace<W>) -> bool {
        let at = over.separation();
        if let Some(Level { at: other, .. }) = &self.level {
            // Only among blocks is it likely that the others drop away.
            let cosine = other.normal.dot(at.normal).abs();
            (self.has_others, self.is_flat) = (
                true,
                self.source.0 != Interior::Hollow
                    && (cosine <= ACTIVE_EDGE_SINE || cosine >= SAME_NORMAL_COSINE),
            );
            if at.distance <= other.distance {
                return false;
            }
        }
        let weld = Piece::of_facet(facet, self.source.0, self.source.1).weld_tolerance();
        self.level =
            Some(Level { at, weld, clearance: over.clearance(self.margin), landing: None });
        true
    }

    /// The plane that the shape is least deep in, if that is all the contact there is.
    #[inline(always)]
    fn floor(&self) -> Option<&Level<W>> {
        let floor = self.level.as_ref().filter(|_| self.is_flat)?;
        let others_drop_away = || {
            self.facets
                .iter()
                .all(|facet| facet.rise(floor.at.point, floor.at.normal) <= 2.0 * floor.weld)
        };
        // The facets are in the plane only to within their rounding.
        let is_near =
            floor.clearance.is_some() && floor.at.distance < self.margin - 4.0 * floor.weld;
        (is_near && (!self.has_others || others_drop_away())).then_some(floor)
    }

    /// The facet under the shape's lowest point, if no way round the floor's edge is shorter than the way up.
    #[inline(always)]
    fn landing<'l>(&self, floor: &'l Level<W>) -> Option<&'l Facet<W>> {
        let (landing, (center, squared)) = (floor.landing.as_ref()?, floor.clearance?);
        let Separation { point, normal, .. } = floor.at;
        let is_clear = || {
            normal
                .sides(2.0 * sqrt(squared) + 8.0 * floor.weld)
                .all(|way| self.covers(floor, center + way))
        };
        ((landing.is_inset(center, squared) || is_clear())
            && self.is_exposed(floor, landing, point))
        .then_some(landing)
    }

    /// Whether a point is over a facet of the floor.
    #[inline(never)]
    fn covers(&self, floor: &Level<W>, point: W) -> bool {
        let point = point - floor.at.normal * floor.at.normal.dot(point - floor.at.point);
        let is_under = |facet: &Facet<W>| {
            facet.is_inset(point, -floor.weld * floor.weld) && floor.holds(facet)
        };
        if self.has_all {
            self.facets.iter().any(is_under)
        } else {
            self.mesh.any_in(&Aabb::from_center(point, W::splat(4.0 * floor.weld)), is_under)
        }
    }
}

impl<W: Wide> Level<W> {
    #[inline(always)]
    fn holds(&self, facet: &Facet<W>) -> bool {
        let Separation { point, normal, .. } = self.at;
        let [low, high] = facet.span(point, normal);
        max(high, -low) <= 2.0 * self.weld
    }
}
