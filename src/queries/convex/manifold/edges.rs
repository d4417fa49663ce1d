//! The manifold of two edges that lie along each other: every manifold in 2D, and that of parallel
//! capsules or ridges in 3D. It has a point at each end of the stretch that they share.

use super::points::{ContactPoint, ContactPoints, DistanceRange, edge_id, vertex_id};
use crate::math::tolerance::{
    CROSSING_SINE, FEATURE_SNAP, LEVEL_MANIFOLD, ROUND_EDGE_SINE, SHARP_EDGE_SINE,
};
use crate::math::{MapInline, Wide, clamp, max, min, sqrt};
use crate::queries::convex::feature::{Edge, FeatureVertex, support_edge, support_edge_inline};
use crate::queries::convex::separation::Separation;
use crate::shapes::{ConvexProxy, Core};
use core::hint::select_unpredictable;

/// How many places along an edge have ids of their own, and how far apart their numbers are.
const PLACES: f64 = 63.0;
const PLACE_STEP: u32 = 512;

/// An edge of a core, and the surface around it.
#[derive(Clone, Copy)]
pub(super) struct RoundedEdge<W> {
    pub edge: Edge<W>,
    /// How far the surface is from the edge.
    pub radius: f64,
    /// The surface's radius of curvature across the edge.
    pub roundness: f64,
}

impl<W: Wide> RoundedEdge<W> {
    #[inline(always)]
    pub fn new(&ConvexProxy { ref core, radius }: &ConvexProxy<W>, outward: W) -> Self {
        let edge = match core {
            Core::Segment(_) | Core::Cuboid(_) => support_edge_inline(core, outward),
            // Copying field by field lets the other arm's edge stay in registers.
            _ => support_edge(core, outward)
                .map_inline(|end| FeatureVertex { at: W::from_fn(|i| end.at[i]), id: end.id }),
        };
        Self { edge, radius, roundness: radius + core.side_radius() }
    }

    /// How far a point on the side of a cylinder or a cone is past its flat end.
    #[inline(always)]
    fn overshoot(&self, point: W) -> W {
        let way = self.edge[1].at - self.edge[0].at;
        let share = (point - self.edge[0].at).dot(way) / way.length_squared();
        if self.roundness > self.radius { way * (share - clamp(share, 0.0, 1.0)) } else { W::ZERO }
    }
}

/// An edge's ends in order along a tangent, and how far along each is.
struct Span<'a, W> {
    ends: [&'a FeatureVertex<W>; 2],
    along: [f64; 2],
    /// The move over the edge that goes one unit along.
    step: W,
}

impl<'a, W: Wide> Span<'a, W> {
    #[inline(always)]
    fn new(edge: &'a Edge<W>, origin: W, tangent: W) -> Self {
        let (from, to) = ((edge[0].at - origin).dot(tangent), (edge[1].at - origin).dot(tangent));
        let first = usize::from(to < from);
        let step = (edge[1].at - edge[0].at) / (to - from);
        Self { ends: [&edge[first], &edge[1 - first]], along: [min(from, to), max(from, to)], step }
    }

    /// The point that is so far `along`, measured from the given end so that it is exact there.
    #[inline(always)]
    fn point(&self, end: usize, along: f64) -> W {
        self.ends[end].at + self.step * (along - self.along[end])
    }
}

#[inline(always)]
pub(super) fn between_edges<W: Wide>(
    [a, b]: &[RoundedEdge<W>; 2],
    deepest: &Separation<W>,
    range: &DistanceRange,
    points: &mut ContactPoints<W>,
) {
    let normal = deepest.normal;
    let (way_a, way_b) = (a.edge[1].at - a.edge[0].at, b.edge[1].at - b.edge[0].at);
    let snap = FEATURE_SNAP * min(way_a.max_abs(), way_b.max_abs()) + range.tolerance;
    let crossing = way_a.cross(way_b).length_squared();
    if W::IS_3D
        && crossing
            > CROSSING_SINE * CROSSING_SINE * way_a.length_squared() * way_b.length_squared()
    {
        if range.needs_deepest {
            points.push(named([a, b], deepest, 0, snap));
        }
        return;
    }
    let side = if W::IS_2D {
        W::ZERO
    } else {
        // Between the two, so that edges which cross each have a length along the tangent.
        let (across_a, across_b) = (normal.cross(way_a), normal.cross(way_b));
        let sum = across_a * (way_b.max_abs() * 1f64.copysign(across_a.dot(across_b)))
            + across_b * way_a.max_abs();
        sum.normalized().unwrap_or(W::ZERO)
    };
    let tangent = if W::IS_2D { normal.perp() } else { side.cross(normal) };
    let on_a = Span::new(&a.edge, deepest.point, tangent);
    let on_b = Span::new(&b.edge, deepest.point, tangent);
    let shared = [max(on_a.along[0], on_b.along[0]), min(on_a.along[1], on_b.along[1])];
    let (length, roundness) = (shared[1] - shared[0], a.roundness + b.roundness);

    let mut least = f64::INFINITY;
    for (end, along) in shared.into_iter().enumerate().filter(|_| length > snap) {
        let contact_at = |along: f64| {
            let (from, to) = (on_b.point(end, along), on_a.point(end, along));
            let mut point = from + normal * b.radius;
            let mut distance = (to - from).dot(normal) - (a.radius + b.radius);
            let aside = if W::IS_3D { (to - from).dot(side) } else { 0.0 };
            if W::IS_3D && aside.abs() < roundness {
                // Round surfaces meet a little to the side, where both have curved away.
                let drop = roundness - sqrt(roundness * roundness - aside * aside);
                point += (side * aside - normal * drop) * (b.roundness / roundness);
                distance += drop;
            }
            (point, distance, aside)
        };
        let (mut point, mut distance, aside) = contact_at(along);
        if W::IS_3D && aside.abs() > ROUND_EDGE_SINE * roundness + SHARP_EDGE_SINE * length {
            continue;
        }
        if W::IS_3D && roundness > a.radius + b.radius {
            let past = [a.overshoot(point + normal * distance), b.overshoot(point)]
                .map_inline(|it| it.dot(tangent).abs());
            (point, distance, _) = contact_at(along + max(past[0], past[1]) * [1.0, -1.0][end]);
        }
        if range.holds(distance) {
            let side = usize::from((along - on_a.along[end]).abs() > snap);
            let id = vertex_id(side, [on_a.ends[end].id, on_b.ends[end].id][side]);
            points.insert(ContactPoint { point, distance: range.clamp(distance), id });
            least = min(distance, least);
        }
    }
    let level = if points.len() == 2 { LEVEL_MANIFOLD * min(roundness, length) } else { 0.0 };
    if range.needs_deepest
        && least > range.deepest + range.tolerance + if W::IS_3D { level } else { 0.0 }
    {
        // The deepest place on edges so nearly parallel slides far under a slight tilt, so its id says where it is.
        let place = (PLACES * on_a.along[0] / (on_a.along[0] - on_a.along[1])) as u32;
        add_deepest(points, named([a, b], deepest, place.min(PLACES as u32), snap));
    }
}

/// The deepest point, with the id of a vertex within `snap` of it, or else of its `place` on the edges.
#[inline(always)]
fn named<W: Wide>(
    [a, b]: [&RoundedEdge<W>; 2],
    deepest: &Separation<W>,
    place: u32,
    snap: f64,
) -> ContactPoint<W> {
    let normal = deepest.normal;
    let on_cores = [deepest.point_on_a() + normal * a.radius, deepest.point - normal * b.radius];
    let mut id =
        edge_id(0, a.edge[0].id.wrapping_add(place * PLACE_STEP)) | edge_id(1, b.edge[0].id);
    for (side, end) in [(1, b.edge[1]), (1, b.edge[0]), (0, a.edge[1]), (0, a.edge[0])] {
        let is_there = (end.at - on_cores[side]).max_abs() <= snap;
        id = select_unpredictable(is_there, vertex_id(side, end.id), id);
    }
    ContactPoint::new(deepest, id)
}

/// Adds the deepest point. In 2D, where two is the most, it takes the place of the nearer.
#[inline(never)]
fn add_deepest<W: Wide>(points: &mut ContactPoints<W>, deepest: ContactPoint<W>) {
    if let (2, &[first, second]) = (W::DIM, &points[..]) {
        let away = |point: ContactPoint<W>| (point.point - deepest.point).length_squared();
        points.clear();
        points.push(if away(first) > away(second) { first } else { second });
    }
    points.insert(deepest);
}
