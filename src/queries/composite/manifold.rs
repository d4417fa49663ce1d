//! Merges the manifolds on several facets into one.

use super::collider::{FacetContact, MeshCollider};
use super::facet::{facet_separation, is_same_normal};
use super::search::near;
use crate::math::tolerance::MANIFOLD_WELD;
use crate::math::{Wide, max};
use crate::queries::convex::{self, ContactPoint, ContactPoints, Separation, merge_points};
use crate::queries::with_parts::WithParts;
use crate::shapes::Facet;
use core::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

/// Reduces many points to the outermost in each of eight directions.
pub(super) struct ManifoldReducer<W: Wide> {
    /// The deepest contact, and its id.
    deepest: (Separation<W>, u32),
    outermost: [(W, Option<ContactPoint<W>>); 8],
    size: f64,
    tolerance: f64,
}

impl<W: Wide> ManifoldReducer<W> {
    /// `first` is the manifold around `deepest`, on a piece of this `size`.
    pub fn new(
        deepest: Separation<W>,
        first: &ContactPoints<W>,
        size: f64,
        tolerance: f64,
    ) -> Self {
        let away = |point: &&ContactPoint<W>| point.point.distance(deepest.point);
        let nearest = first.iter().min_by(|a, b| away(a).total_cmp(&away(b)));
        let right = deepest.normal.any_perpendicular();
        let up = if W::DIM == 2 { right * 0.5 } else { deepest.normal.cross(right) };
        let ways = [right, up, (right + up) * DIAGONAL, (right - up) * DIAGONAL];
        let outermost =
            core::array::from_fn(|i| (if i < 4 { ways[i] } else { -ways[i - 4] }, None));
        let deepest = (deepest, nearest.map_or(0, |point| point.id));
        let mut reducer = Self { deepest, outermost, size, tolerance };
        reducer.add(first);
        reducer
    }

    pub fn add(&mut self, manifold: &ContactPoints<W>) {
        let snap = self.size * MANIFOLD_WELD + self.tolerance;
        for point in manifold.iter() {
            for (way, kept) in &mut self.outermost {
                let wins = kept.is_none_or(|kept| match point.point - kept.point {
                    offset if offset.max_abs() <= snap => point.id < kept.id,
                    offset => offset.dot(*way) > 0.0,
                });
                if wins {
                    *kept = Some(*point);
                }
            }
        }
    }

    pub fn finish(self) -> ContactPoints<W> {
        let (deepest, id) = self.deepest;
        let points =
            self.outermost.map(|(_, kept)| kept.unwrap_or(ContactPoint::new(&deepest, id)));
        merge_points(&points, (&deepest, id), self.tolerance)
    }
}

/// Makes the ids of a manifold differ from facet to facet. A vertex of a convex shape keeps its id,
/// so that it holds as the shape slides across internal edges.
pub(super) fn labelled<W: Wide>(
    manifold: &ContactPoints<W>,
    facets: [Option<&Facet<W>>; 2],
) -> ContactPoints<W> {
    manifold.filter_map(|point| {
        let halves = [point.id & 0xffff, point.id >> 16];
        let [low, high] = [0, 1].map(|side| match (facets[side], halves[side]) {
            (Some(facet), code @ 1..) => {
                let name = facet.part.wrapping_mul(11).wrapping_add(u32::from(facet.side));
                name.wrapping_mul(17).wrapping_add(code) % 0xffff + 1
            }
            (_, code) => code,
        });
        Some(ContactPoint { id: high << 16 | low, ..point })
    })
}

impl<W: Wide> MeshCollider<'_, W> {
    /// The manifold between the pieces of `contact`.
    pub fn manifold_on(&self, contact: &FacetContact<W>, margin: f64) -> ContactPoints<W> {
        let (proxy, Separation { normal, distance, .. }) =
            (self.proxy(contact), contact.separation);
        let mut manifold =
            convex::manifold(&proxy, &contact.facet.proxy(), &contact.separation, margin);
        if facet_separation(&proxy, &contact.facet, normal) < distance - self.tolerance(contact) {
            // The piece's lowest point is beside the facet, so clipping gave points that are not on
            // the piece.
            manifold = manifold.filter_map(|point| {
                self.is_on(contact, manifold.separation_at(&point).point_on_a(), &proxy)
                    .then_some(point)
            });
        }
        if manifold.is_empty() {
            manifold = ContactPoints::single(contact.separation, 0);
        }
        labelled(&manifold, [contact.own.as_ref(), Some(&contact.facet)])
    }

    /// The manifold around the deepest contact, over every facet that faces the same way.
    pub fn manifold(&self, margin: f64) -> Option<WithParts<ContactPoints<W>>> {
        let deepest = self.deepest(margin)?;
        let (normal, max_distance) = (deepest.separation.normal, max(margin, 0.0));
        let sizes =
            [deepest.facet.bounds(), self.a.bounds()].map(|bounds| bounds.size().max_element());
        let size = crate::math::min(sizes[0], sizes[1]);
        let mut reducer = ManifoldReducer::new(
            deepest.separation,
            &self.manifold_on(&deepest, margin),
            size,
            self.tolerance(&deepest),
        );
        self.for_each_pair(&near, max_distance, &mut |piece, facet| {
            // A round shape touches only at its lowest points, and not where it crosses a facet's
            // edge.
            let is_round = piece.proxy.radius > 0.0 || piece.proxy.core.is_curved();
            if let Some(contact) = piece.contact(facet, max_distance)
                && (is_same_normal(contact.separation.normal, normal)
                    || (!is_round && contact.separation.distance <= 0.0))
                && self.is_behind(&contact, &deepest.separation)
                && let Some(separation) = self.along(&contact, normal, margin)
                && (margin >= 0.0 || separation.distance <= margin)
            {
                reducer.add(&self.manifold_on(&FacetContact { separation, ..contact }, margin));
            }
            max_distance
        });
        Some(deepest.found(reducer.finish()))
    }
}
