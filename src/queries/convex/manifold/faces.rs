//! The manifold of a face with a face or an edge, in 3D.
//!
//! Seen along the normal, the contact is where the two features overlap. Its corners are the
//! incident feature's edges clipped to the reference face, and the reference face's vertices that are
//! within the incident one.

use super::frame::Candidate;
use super::points::{DistanceRange, edge_id, vertex_id};
use super::projected::{LANES, Points, Projected};
use super::reduce::Candidates;
use crate::math::tolerance::{
    DISTINCT_VERTICES, FEATURE_SNAP, MIN_INCIDENT_COSINE, MIN_REFERENCE_COSINE,
    REDUCTION_HYSTERESIS,
};
use crate::math::{max, min};
use fearless_simd::{f64x4, mask64x4, prelude::*};
use glam::DVec2;

/// The features of `a` and `b`, and the radii around them.
pub(super) struct FacePair<'a> {
    pub features: [Projected<'a>; 2],
    pub radii: [f64; 2],
}

impl FacePair<'_> {
    /// The side whose feature is the reference face, if either is flat enough. Of two, it is a round
    /// one, which is then clipped to exactly, or else the larger.
    #[inline(always)]
    pub fn reference(&self) -> Option<usize> {
        let [a, b] = &self.features;
        let is_flat = |face: &Projected| face.is_flatter_than(MIN_REFERENCE_COSINE);
        let prefers_a = match (a.disc, b.disc) {
            _ if b.vertices.is_empty() => false,
            (Some(_), None) => true,
            (None, Some(_)) => false,
            _ => a.area.abs() > b.area.abs() * REDUCTION_HYSTERESIS,
        };
        (is_flat(a) | is_flat(b)).then_some(usize::from(is_flat(b) & !(is_flat(a) & prefers_a)))
    }

    /// Adds the corners of the overlap that are within the margin.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn clip<S: Simd>(
        &mut self,
        simd: S,
        reference_side: usize,
        range: &DistanceRange,
        found: &mut Candidates,
    ) {
        let [a, b] = &mut self.features;
        let (reference, incident) = if reference_side == 0 { (a, b) } else { (b, a) };
        let mut corners = Corners { reference_side, radii: self.radii, range, found };
        match (&reference.as_quadrilateral(), &incident.as_quadrilateral()) {
            (Some(reference), Some(incident)) => corners.clip(simd, reference, incident),
            _ => corners.clip(simd, reference, incident),
        }
    }

    /// Names up to four points, each for the vertex that it is at, or else for the two edges that
    /// cross there.
    ///
    /// An id comes from where a point is, and not from how clipping made it. So ids last when
    /// coincident edges shift a little, as in a stack of equal boxes.
    #[inline(always)]
    pub fn name<S: Simd>(&mut self, simd: S, found: &mut [Candidate], range: &DistanceRange) {
        let [a, b] = &mut self.features;
        match (&a.as_quadrilateral(), &b.as_quadrilateral()) {
            (Some(a), Some(b)) => name(simd, [a, b], self.radii, found, range),
            _ => name(simd, [a, b], self.radii, found, range),
        }
    }
}

/// Collects the corners of an overlap.
struct Corners<'c> {
    reference_side: usize,
    radii: [f64; 2],
    range: &'c DistanceRange,
    found: &'c mut Candidates,
}

impl Corners<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn clip<S: Simd>(&mut self, simd: S, reference: &Projected, incident: &Projected) {
        let Self { reference_side, range, .. } = *self;
        let (count, corners) = (incident.vertices.len(), reference.vertices.len());

        let (mut first, mut is_cut) = (0, false);
        while first < count {
            let (from, to) = (incident.lanes(simd, first), incident.lanes(simd, first + 1));
            // An edge on its own runs one way only.
            let used = lanes_below(first, if count == 2 { 1 } else { count });
            let (enter, leave) = reference.clip(simd, &from, &to, range.tolerance);
            let (crosses, ends_out) =
                (bits(enter.simd_le(leave)) & used, bits(leave.simd_lt(1.0)) & used);
            // An edge that ends inside leaves that vertex to the next edge.
            let exits = if count == 2 { crosses } else { crosses & ends_out };
            for (share, wanted) in [(enter, crosses), (leave, exits)] {
                let points = from.lerp(&to, share);
                self.add(&points, reference, 1 - reference_side, wanted);
            }
            (first, is_cut) = (first + LANES, is_cut | (ends_out != 0));
        }
        let mut first = 0;
        // A disc is more than its vertices' polygon, which may be only an arc.
        let has_more = is_cut || incident.disc.is_some();
        while first < corners && has_more && incident.is_flatter_than(MIN_INCIDENT_COSINE) {
            let points = reference.lanes(simd, first);
            let wanted =
                bits(incident.holds(simd, &points, range.tolerance)) & lanes_below(first, corners);
            self.add(&points, incident, reference_side, wanted);
            first += LANES;
        }
    }

    /// Adds the `wanted` of some points of one side's feature, which are over the `other` one.
    #[inline(always)]
    fn add<S: Simd>(&mut self, points: &Points<S>, other: &Projected, side: usize, wanted: u32) {
        let (heights, is_of_b) = (other.heights(points), mask64x4::splat(points.z.simd, side == 1));
        let (on_a, on_b) = (is_of_b.select(heights, points.z), is_of_b.select(points.z, heights));
        let distances = on_a - on_b - (self.radii[0] + self.radii[1]);
        let mut wanted = wanted & bits(distances.simd_le(self.range.margin + self.range.tolerance));
        while wanted != 0 {
            let lane = wanted.trailing_zeros() as usize % LANES;
            wanted &= wanted - 1;
            let at = DVec2::new(points.x[lane], points.y[lane]);
            self.found.push(Candidate {
                at,
                height: on_b[lane] + self.radii[1],
                distance: distances[lane],
                id: 0,
            });
        }
    }
}

#[inline(always)]
fn name<S: Simd>(
    simd: S,
    [a, b]: [&Projected; 2],
    radii: [f64; 2],
    found: &mut [Candidate],
    range: &DistanceRange,
) {
    let tolerance = range.tolerance;
    let shortest = min(a.shortest_edge_squared, b.shortest_edge_squared);
    let snap = max(FEATURE_SNAP * FEATURE_SNAP * shortest, 4.0 * tolerance * tolerance);
    let point = |lane: usize| &found[lane.min(found.len() - 1)];
    let [p, q, r, s] = [point(0), point(1), point(2), point(3)];
    let lanes = |values: [f64; 4]| f64x4::from_slice(simd, &values);
    let (x, y) = (lanes([p.at.x, q.at.x, r.at.x, s.at.x]), lanes([p.at.y, q.at.y, r.at.y, s.at.y]));
    let on_b = lanes([p.height, q.height, r.height, s.height]);
    let on_a = on_b + lanes([p.distance, q.distance, r.distance, s.distance]) + radii[0];
    let (on_a, on_b) = (Points { x, y, z: on_a }, Points { x, y, z: on_b - radii[1] });

    let (vertex_a, from_a) = a.nearest_vertices(simd, &on_a);
    let (vertex_b, from_b) = b.nearest_vertices(simd, &on_b);
    let (is_of_a, is_of_b) = (bits(from_a.simd_le(snap)), bits(from_b.simd_le(snap)));
    let (mut edge_a, mut edge_b) = (vertex_a, vertex_b);
    if is_of_a | is_of_b != 0b1111 {
        (edge_a, edge_b) = (a.edges_at(simd, &on_a), b.edges_at(simd, &on_b));
    }
    for (lane, point) in found.iter_mut().take(LANES).enumerate() {
        let number = |numbers: &f64x4<S>| numbers[lane].to_bits() as u32;
        let edge_b = if b.vertices.is_empty() { 0 } else { edge_id(1, number(&edge_b)) };
        let edges = edge_id(0, number(&edge_a)) | edge_b;
        let (of_a, of_b) = (vertex_id(0, number(&vertex_a)), vertex_id(1, number(&vertex_b)));
        point.id =
            [edges, of_b, of_a, of_a][((is_of_a >> lane & 1) * 2 + (is_of_b >> lane & 1)) as usize];
    }
    // A thin overlap may have a vertex of `a` and one of `b` close together. Each then keeps its own id, unless it is on
    // only one piece of a plane, where the next piece has more points.
    let distinct = max(DISTINCT_VERTICES * DISTINCT_VERTICES * snap, 4.0 * tolerance * tolerance);
    let near_both = is_of_a & bits(from_b.simd_lt(from_a) & from_a.simd_gt(distinct));
    if near_both != 0 && range.needs_deepest {
        for lane in (0..found.len().min(LANES)).filter(|lane| near_both >> lane & 1 == 1) {
            let is_vertex =
                |other: usize| from_a[other] <= distinct && found[other].id == found[lane].id;
            if (0..found.len().min(LANES)).any(is_vertex) {
                found[lane].id = vertex_id(1, vertex_b[lane].to_bits() as u32);
            }
        }
    }
}

#[inline(always)]
fn bits<S: Simd>(mask: mask64x4<S>) -> u32 {
    mask.to_bitmask() as u32
}

/// A bit for each lane whose index, counting from `first`, is below `count`.
#[inline(always)]
fn lanes_below(first: usize, count: usize) -> u32 {
    (1 << (count - first).min(LANES)) - 1
}
