//! Contact manifolds of convex shapes, by clipping (Gregorius, 2015).
//!
//! The contact normal picks a [feature](super::feature) of each shape. If one is a face, `faces`
//! finds the corners of their overlap, and `reduce` keeps four. Otherwise, and always in 2D, `edges`
//! finds the ends of the stretch that two edges share.

mod edges;
mod faces;
mod frame;
mod persistent;
mod points;
mod projected;
mod reduce;

pub(crate) use persistent::PersistentManifold;
pub(crate) use points::{ContactPoint, ContactPoints, vertex_id};

use super::feature::{Feature, FeatureVertex, support_edge};
use super::separation::Separation;
use crate::math::tolerance::TOUCHING;
use crate::math::{MapInline, Wide, with_simd_256};
use crate::shapes::{ConvexProxy, Core, Plane};
use edges::{RoundedEdge, between_edges};
use faces::FacePair;
use frame::ContactFrame;
use projected::Projected;

use points::DistanceRange;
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
    fill(a, b, deepest, margin, &mut points);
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
) {
    points.normal = deepest.normal;
    match (&a.core, &b.core) {
        (Core::Point(_) | Core::Custom(..), _) => {
            points.push(ContactPoint::new(deepest, vertex_id(0, 0)))
        }
        (_, Core::Point(_) | Core::Custom(..)) => {
            points.push(ContactPoint::new(deepest, vertex_id(1, 0)))
        }
        _ => clip(a, b, deepest, margin, points),
    }
}

#[inline(never)]
fn clip<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    deepest: &Separation<W>,
    margin: f64,
    points: &mut ContactPoints<W>,
) {
    let tolerance = TOUCHING * (a.core.max_abs() + b.core.max_abs() + (a.radius + b.radius));
    let range = DistanceRange { deepest: deepest.distance, margin, tolerance };

    let has_face = |shape: &ConvexProxy<W>| !matches!(shape.core, Core::Segment(_));
    if W::DIM == 3 && (has_face(a) || has_face(b)) {
        let (mut of_a, mut of_b) = (Feature::new(), Feature::new());
        of_a.fill(&a.core, -deepest.normal);
        of_b.fill(&b.core, deepest.normal);
        let frame = ContactFrame::new(deepest);
        let features = [Projected::new(&mut of_a, &frame), Projected::new(&mut of_b, &frame)];
        let pair = FacePair { features, radii: [a.radius, b.radius] };
        if let Some(reference) = pair.reference() {
            return between_faces(&pair, reference, &frame, &range, points);
        }
    }
    between_edges(
        &[RoundedEdge::new(a, -deepest.normal), RoundedEdge::new(b, deepest.normal)],
        deepest,
        &range,
        points,
    );
}

pub(crate) fn plane_manifold<W: Wide>(
    shape: &ConvexProxy<W>,
    plane: &Plane<W>,
    deepest: &Separation<W>,
    margin: f64,
) -> ContactPoints<W> {
    if let Core::Point(_) | Core::Custom(..) = shape.core {
        return ContactPoints::single(*deepest, vertex_id(0, 0));
    }
    let tolerance = TOUCHING * (shape.max_abs() + plane.point.max_abs());
    let range = DistanceRange { deepest: deepest.distance, margin, tolerance };
    let mut points = ContactPoints::new(plane.normal);
    if W::DIM == 2 {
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
        let features = [Projected::new(&mut feature, &frame), Projected::HALF_SPACE];
        between_faces(
            &FacePair { features, radii: [shape.radius, 0.0] },
            1,
            &frame,
            &range,
            &mut points,
        );
    }
    points
}

#[inline(always)]
fn between_faces<W: Wide>(
    pair: &FacePair,
    reference: usize,
    frame: &ContactFrame,
    range: &DistanceRange,
    points: &mut ContactPoints<W>,
) {
    let mut found = Candidates::new();
    corners(pair, reference, frame, range, &mut found);
    frame.place(&found, range, points);
}

#[inline(never)]
fn corners(
    pair: &FacePair,
    reference: usize,
    frame: &ContactFrame,
    range: &DistanceRange,
    found: &mut Candidates,
) {
    with_simd_256!(simd => {
        pair.clip(simd, reference, range, found);
        reduce(found, 0, range, frame.steady_direction(), false);
        pair.name(simd, found, range.tolerance);
    });
}

/// Reduces points of several manifolds to one manifold, around the separation `deepest` with its id.
pub(crate) fn merge_points<W: Wide>(
    points: &[ContactPoint<W>],
    (deepest, id): (&Separation<W>, u32),
    tolerance: f64,
) -> ContactPoints<W> {
    let (frame, mut found) = (ContactFrame::new(deepest), Candidates::new());
    for point in points {
        match found.iter_mut().find(|twin| twin.id == point.id) {
            Some(twin) if twin.distance <= point.distance => {}
            Some(twin) => *twin = frame.candidate(point),
            None => found.push(frame.candidate(point)),
        }
    }
    let range = DistanceRange { deepest: deepest.distance, margin: f64::INFINITY, tolerance };
    reduce(&mut found, id, &range, frame.steady_direction(), W::DIM == 2);
    let mut merged = ContactPoints::new(deepest.normal);
    frame.place(&found, &range, &mut merged);
    merged
}
