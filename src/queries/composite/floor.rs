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
use crate::math::tolerance::{ACTIVE_EDGE_SINE, TOUCHING};
use crate::math::{Aabb, Wide, sqrt};
use crate::queries::convex::{ContactPoint, ContactPoints, NoHit, Separation, is_vertex_of_a};
use crate::shapes::{
    Composite, ConvexProxy, Facet, Interior, MeshView, Part, Piece, STOP, ShapeView,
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
    /// The planes of the facets, for as long as they are at right angles to each other.
    planes: [Option<Level<W>>; 3],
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
        if margin < 0.0 || is_slender(own, margin) {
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
            planes: [None; 3],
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
            self.is_flat &=
                self.has_all || grouping == Grouping::ByPatch && self.planes[1].is_none();
            if self.has_all || self.is_flat { margin } else { STOP }
        });
        if self.facets.is_empty() && !encloses_by_mesh(self.shapes[1], self.own.core.inner_point())
        {
            return Err(NoHit::Miss);
        }
        let (floor, landing) = self.floor().ok_or(NoHit::TooCloseToCall)?;
        let footprint = Footprint::new(self.own, floor.at, margin);
        let points = &footprint.points;

        let mut give = |facet: &Facet<W>, points: &ContactPoints<W>, is_whole: bool| {
            let (part, slack) = (Part::new(facet.part), 8.0 * TOUCHING * floor.at.point.max_abs());
            let label = labeller(self.shapes, [(Part::default(), 0), (part, facet.side)], false);
            let value = points.filter_map(|point| {
                (is_whole || is_vertex_of_a(point.id) || is_level(&point, &floor.at, slack))
                    .then(|| ContactPoint { id: label(point.id), ..point })
            });
            if !value.is_empty() {
                visit(&Found { value, parts: [Part::default(), part] });
            }
            !value.is_empty()
        };
        let is_on_landing =
            |it: &ContactPoint<W>| landing.is_inset(it.point, 16.0 * floor.weld * floor.weld);
        let is_covered = match grouping {
            // Four points may stand for more.
            Grouping::ByParts => points.len() < 4 && points.iter().all(is_on_landing),
            Grouping::ByPatch => {
                points.iter().all(|it| is_on_landing(it) || self.covers(floor, it.point))
            }
        };
        if is_covered {
            give(landing, points, true);
            return Ok(floor.at.distance);
        }
        let (mut members, mut count, mut is_one_side) = ([landing; MAX_KEPT], 0, true);
        for facet in self.facets.iter().filter(|facet| floor.holds(facet)) {
            (members[count], count) = (facet, count + 1);
            is_one_side &= facet.side == landing.side;
        }
        // Merging is left to the general path, and so is a rim, whose lowest point clipping may miss.
        if grouping == Grouping::ByPatch || !is_one_side || self.own.core.is_curved() {
            return Err(NoHit::TooCloseToCall);
        }
        let member = |index: usize| Candidate::Facet(members[index], &self.source);
        let mut is_any = false;
        footprint.clip(self.own, (count, &member), floor.weld, &mut |index, it| {
            is_any |= give(members[index], it, false)
        });
        // Clipping finds nothing for shapes that meet only at their corners.
        if is_any { Ok(floor.at.distance) } else { Err(NoHit::TooCloseToCall) }
    }

    #[inline(always)]
    fn offer(&mut self, facet: &Facet<W>) {
        if is_beside(self.own, facet, self.margin) {
            return;
        }
        if self.is_flat {
            let place =
                self.planes.iter().position(|it| it.as_ref().is_none_or(|it| it.holds(facet)));
            if place.is_none_or(|place| self.planes[place].is_none()) {
                match (OverFace::new(self.own, facet), place) {
                    (Some(over), _) if over.is_beyond(self.margin) => return,
                    (Some(over), Some(place)) => self.add_plane(place, facet, &over),
                    _ => self.is_flat = false,
                }
            }
            if let Some(Some(level @ Level { landing: None, .. })) =
                place.map(|it| &mut self.planes[it])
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

    #[inline(always)]
    fn add_plane(&mut self, place: usize, facet: &Facet<W>, over: &OverFace<W>) {
        let at = over.separation();
        let is_square = |level: &Level<W>| level.at.normal.dot(at.normal).abs() <= ACTIVE_EDGE_SINE;
        self.is_flat = self.planes.iter().flatten().all(is_square);
        let weld = Piece::of_facet(facet, self.source.0, self.source.1).weld_tolerance();
        self.planes[place] =
            Some(Level { at, weld, clearance: over.clearance(self.margin), landing: None });
    }

    /// The plane that the shape is least deep in and its landing, if that is all the contact there is.
    #[inline(always)]
    fn floor(&self) -> Option<(&Level<W>, &Facet<W>)> {
        let planes = self.planes.iter().flatten().filter(|_| self.is_flat);
        let floor = planes.reduce(|a, b| if a.at.distance >= b.at.distance { a } else { b })?;
        let (landing, (center, squared)) = (floor.landing.as_ref()?, floor.clearance?);
        let Separation { point, normal, .. } = floor.at;
        let others_drop_away = || {
            self.source.0 != Interior::Hollow
                && self.facets.iter().all(|facet| facet.rise(point, normal) <= 2.0 * floor.weld)
        };
        let is_clear = || {
            let across = normal.any_perpendicular() * (2.0 * sqrt(squared) + 8.0 * floor.weld);
            let ways = [across, -across, normal.cross(across), across.cross(normal)];
            ways[..2 * (W::DIM - 1)].iter().all(|&way| self.covers(floor, center + way))
        };
        let piece = &Piece::of_facet(landing, self.source.0, self.source.1);
        let is_floor = (self.planes[1].is_none() || others_drop_away())
            && (landing.is_inset(center, squared) || is_clear())
            && is_active(self.shapes[1], piece, (point, normal), piece);
        is_floor.then_some((floor, landing))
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
        (facet.rise(point, normal) <= 2.0 * self.weld)
            & (facet.rise(point, -normal) <= 2.0 * self.weld)
    }
}
