//! Contact manifolds of convex shapes, by clipping (Gregorius, 2015).
//!
//! The contact normal picks a [feature](super::feature) of each shape. If one is a face, `faces`
//! finds the corners of their overlap, and `reduce` keeps four. Otherwise, and always in 2D, `edges`
//! finds the ends of the stretch that two edges share.

pub(crate) mod anchors;
mod edges;
mod faces;
mod frame;
mod outline;
mod persistent;
mod points;
mod projected;
mod reduce;

pub(crate) use persistent::PersistentManifold;
pub(crate) use points::{ContactPoint, ContactPoints, is_vertex_of_a, vertex_id};

use super::feature::{Feature, FeatureVertex, support_edge};
use super::separation::Separation;
use crate::math::tolerance::{FOOT_RADIUS, LEVEL_MANIFOLD, LEVEL_SINE, TOUCHING};
use crate::math::{MapInline, Wide, max, min, sort_by, with_simd_256};
use crate::shapes::{ConvexProxy, Core, Plane};
use alloc::boxed::Box;
use edges::{RoundedEdge, between_edges};
use faces::FacePair;
use frame::{Candidate, ContactFrame};
use points::DistanceRange;
use projected::Projected;
use reduce::{Candidates, reduce};

/// The manifold around the separation `deepest`, with the points that are at most `margin` apart.
#[inline(always)]
pub(crate) fn manifold<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    deepest: &Separation<W>,
    margin: f64,
) -> ContactPoints<W> {
    let mut points = ContactPoints::new(deepest.normal);
    fill(a, b, deepest, margin, &mut points, None);
    points
}

/// [`manifold`], into empty `points`, which are large enough for a copy to show.
#[inline(always)]
fn fill<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    deepest: &Separation<W>,
    margin: f64,
    points: &mut ContactPoints<W>,
    kept: Option<&mut Option<Box<Scratch>>>,
) {
    points.normal = deepest.normal;
    if a.core.is_featureless() {
        points.push(ContactPoint::new(deepest, vertex_id(0, 0)));
    } else if b.core.is_featureless() {
        points.push(ContactPoint::new(deepest, vertex_id(1, 0)));
    } else {
        clip([a, b], deepest, (margin, true), points, kept);
    }
}

/// The points, if any, where `a` is over `b` and at most `margin` from it. `lowest` is the separation of `a`
/// from the plane of `b`'s top.
pub(crate) fn clipped_manifold<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    lowest: &Separation<W>,
    margin: f64,
) -> ContactPoints<W> {
    let mut points = ContactPoints::new(lowest.normal);
    clip([a, b], lowest, (margin, false), &mut points, None);
    points
}

/// Clips a shape to a flat convex polygon, as [`clipped_manifold`] would, into points that are empty.
pub(crate) type PolygonClipper<'c, W> = dyn FnMut(&[W], &mut ContactPoints<W>) + 'c;

/// Readies a shape in 3D for clipping to many polygons that lie in one plane, which it is `lowest` from. Returns
/// `None`, without calling `run`, if it turns a round face to them.
#[inline(never)]
pub(crate) fn clip_to_polygons<W: Wide>(
    shape: &ConvexProxy<W>,
    lowest: &Separation<W>,
    margin: f64,
    run: &mut dyn FnMut(&mut PolygonClipper<W>),
) -> Option<()> {
    let (mut of_shape, mut of_polygon, mut found) =
        (Feature::new(), Feature::new(), Candidates::new());
    of_shape.fill(&shape.core, -lowest.normal);
    if of_shape.disc.is_some() {
        return None;
    }
    let (frame, magnitude) = (ContactFrame::new(lowest), shape.max_abs());
    let mut over = Projected::new(&mut of_shape, &frame, Some(lowest.distance + shape.radius));
    run(&mut |polygon, points| {
        let tolerance = TOUCHING
            * polygon.iter().fold(magnitude, |most, it| max(it.max_abs() + magnitude, most));
        let range =
            DistanceRange { deepest: lowest.distance, margin, tolerance, needs_deepest: false };
        of_polygon.fill_polygon(polygon);
        let features = [over.reborrow(), Projected::new(&mut of_polygon, &frame, None)];
        let mut pair = FacePair { features, radii: [shape.radius, 0.0] };
        if let Some(reference) = pair.reference() {
            corners(&mut pair, reference, &frame, &range, &mut found);
            frame.place(&found, &range, points);
        }
    });
    Some(())
}

#[inline(never)]
fn clip<W: Wide>(
    [a, b]: [&ConvexProxy<W>; 2],
    deepest: &Separation<W>,
    (margin, needs_deepest): (f64, bool),
    points: &mut ContactPoints<W>,
    kept: Option<&mut Option<Box<Scratch>>>,
) {
    let tolerance = TOUCHING * (a.max_abs() + b.max_abs());
    let range = DistanceRange { deepest: deepest.distance, margin, tolerance, needs_deepest };

    let has_face = |shape: &ConvexProxy<W>| !matches!(shape.core, Core::Segment(_));
    if W::IS_3D && (has_face(a) || has_face(b)) {
        if let Some(Some(scratch)) = kept {
            let Scratch { of_a, of_b, found } = &mut **scratch;
            clip_faces([a, b], deepest, &range, [of_a, of_b], found, points);
        } else {
            let (mut of_a, mut of_b, mut found) =
                (Feature::new(), Feature::new(), Candidates::new());
            clip_faces([a, b], deepest, &range, [&mut of_a, &mut of_b], &mut found, points);
            if let Some(kept) = kept
                && (of_a.vertices.spilled() || of_b.vertices.spilled() || found.spilled())
            {
                *kept = Some(Box::new(Scratch { of_a, of_b, found }));
            }
        }
        if !points.is_empty() {
            return;
        }
    }
    between_edges(
        &[RoundedEdge::new(a, -deepest.normal), RoundedEdge::new(b, deepest.normal)],
        deepest,
        &range,
        points,
    );
}

/// Lists that have outgrown the stack, for a cache to keep.
#[derive(Debug, Clone)]
struct Scratch {
    of_a: Feature,
    of_b: Feature,
    found: Candidates,
}

/// Leaves `points` empty if neither shape has a face that is flat enough to clip to.
#[inline(never)]
fn clip_faces<W: Wide>(
    [a, b]: [&ConvexProxy<W>; 2],
    deepest: &Separation<W>,
    range: &DistanceRange,
    [of_a, of_b]: [&mut Feature; 2],
    found: &mut Candidates,
    points: &mut ContactPoints<W>,
) {
    of_a.fill(&a.core, -deepest.normal);
    of_b.fill(&b.core, deepest.normal);
    let frame = ContactFrame::new(deepest);
    let mut pair = FacePair {
        features: [
            Projected::new(of_a, &frame, Some(deepest.distance + a.radius)),
            Projected::new(of_b, &frame, range.needs_deepest.then_some(-b.radius)),
        ],
        radii: [a.radius, b.radius],
    };
    if let Some(reference) = pair.reference() {
        let [on_a, on_b] = &mut pair.features;
        if on_a.disc.is_some() || on_b.disc.is_some() {
            on_a.focus_rim(on_b);
            on_b.focus_rim(on_a);
        }
        corners(&mut pair, reference, &frame, range, found);
        frame.place(found, range, points);
    }
}

pub(crate) fn plane_manifold<W: Wide>(
    shape: &ConvexProxy<W>,
    plane: &Plane<W>,
    deepest: &Separation<W>,
    margin: f64,
) -> ContactPoints<W> {
    if shape.core.is_featureless() {
        return ContactPoints::single(*deepest, vertex_id(0, 0));
    }
    let tolerance = TOUCHING * (shape.max_abs() + plane.point.max_abs());
    let range = DistanceRange { deepest: deepest.distance, margin, tolerance, needs_deepest: true };
    let mut points = ContactPoints::new(plane.normal);
    if W::IS_2D {
        let edge = support_edge(&shape.core, -plane.normal);
        let under = |end: FeatureVertex<W>| FeatureVertex {
            at: end.at - plane.normal * plane.height(end.at),
            ..end
        };
        let edges = [(edge, shape.radius), (edge.map_inline(under), 0.0)]
            .map_inline(|(edge, radius)| RoundedEdge { edge, radius, roundness: radius });
        between_edges(&edges, deepest, &range, &mut points);
    } else {
        let (mut feature, frame) = (Feature::new(), ContactFrame::new(deepest));
        feature.fill(&shape.core, -plane.normal);
        let projected = Projected::new(&mut feature, &frame, Some(deepest.distance + shape.radius));
        let features = [projected, Projected::half_space()];
        let mut found = Candidates::new();
        corners(
            &mut FacePair { features, radii: [shape.radius, 0.0] },
            1,
            &frame,
            &range,
            &mut found,
        );
        frame.place(&found, &range, &mut points);
    }
    points
}

/// Finds up to four points, with their ids.
#[inline(never)]
fn corners(
    pair: &mut FacePair,
    reference: usize,
    frame: &ContactFrame,
    range: &DistanceRange,
    found: &mut Candidates,
) {
    found.clear();
    with_simd_256!(simd => {
        pair.clip(simd, reference, range, found);
        if found.is_empty() && !range.needs_deepest {
            return;
        }
        // The ids come afterwards.
        reduce(found, 0, range, frame.steady_direction(), 4, f64::INFINITY);
        pair.name(simd, found, range);
    });
}

/// Reduces the points of several manifolds, at least one, to one manifold. It takes them for level as if they were
/// at most `max_width` apart.
pub(crate) fn merge_points<W: Wide>(
    points: &mut [ContactPoint<W>],
    normal: W,
    tolerance: f64,
    max_width: f64,
) -> ContactPoints<W> {
    sort_by(points, |a, b| a.id.cmp(&b.id).then(a.distance.total_cmp(&b.distance)));
    let least = points.iter().fold(f64::INFINITY, |least, point| min(point.distance, least));
    let frame = ContactFrame::new(&Separation { distance: least, normal, point: points[0].point });
    let mut found = Candidates::new();
    points.chunk_by(|a, b| a.id == b.id).for_each(|twins| found.push(frame.candidate(&twins[0])));
    let range =
        DistanceRange { deepest: least, margin: f64::INFINITY, tolerance, needs_deepest: false };
    reduce(&mut found, 0, &range, frame.steady_direction(), 2 * (W::DIM - 1), max_width);
    lower_to_feet(&mut found, points, &frame, least);
    let mut merged = ContactPoints::new(normal);
    frame.place(&found, &range, &mut merged);
    merged
}

/// The widest points of a shape with rounded feet are up their sides, where they bear no weight. This
/// moves each kept point down to a near one, as far as where the slope levels out.
fn lower_to_feet<W: Wide>(
    kept: &mut [Candidate],
    all: &[ContactPoint<W>],
    frame: &ContactFrame,
    least: f64,
) {
    for index in 0..kept.len() {
        let start = kept[index];
        let others = kept.iter().filter(|other| other.id != start.id);
        let spacing = others.fold(f64::MAX, |near, other| min(other.at.distance(start.at), near));
        if start.distance - least <= LEVEL_MANIFOLD * spacing {
            continue;
        }
        let mut most = 0.0;
        for other in all.iter().map(|other| frame.candidate(other)) {
            let away = other.at.distance(start.at);
            let gain = start.distance - other.distance - LEVEL_SINE * away;
            if away < FOOT_RADIUS * spacing && gain > most {
                (kept[index], most) = (other, gain);
            }
        }
    }
}
