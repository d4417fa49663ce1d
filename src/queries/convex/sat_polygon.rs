//! Small 2D polygons of any kind against each other, by the separating axis test (SAT) on their
//! edges' normals.

use super::gjk_epa::gjk_epa;
use super::polygon::{BestEdge, Polygon, is_plain_polygon};
use super::sat::{SeparatingAxis, Witness};
use super::separation::{DistanceInput, Separation};
use crate::math::{Wide, sqrt, with_simd_256};
use crate::shapes::Core;
use fearless_simd::{f64x4, prelude::*};
use glam::DVec2;

/// Two segments have too few normals.
#[inline(always)]
pub(super) fn applies<W: Wide>(a: &Core<W>, b: &Core<W>) -> bool {
    W::IS_2D && (matches!(a, Core::Segment(_)) || is_plain_polygon(a)) && is_plain_polygon(b)
}

#[inline(never)]
fn best_edges(a: &Polygon, b: &Polygon) -> [BestEdge; 2] {
    with_simd_256!(simd => [a.best_edge(simd, b, signed_square), b.best_edge(simd, a, signed_square)])
}

/// The separation from an edge as a signed square, which saves a square root.
#[inline(always)]
fn signed_square<S: Simd>(scaled: f64x4<S>, x: f64x4<S>, y: f64x4<S>) -> f64x4<S> {
    scaled * scaled.abs() / (x * x + y * y)
}

pub(super) fn signed_distance<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (origin, limit) = (a.anchor(), input.max_distance * input.max_distance);
    let (mut first, mut second) = (Polygon::EMPTY, Polygon::EMPTY);
    first.fill(a, origin);
    second.fill(b, origin);
    let best = best_edges(&first, &second);
    let side = usize::from(best[1].score >= best[0].score);
    let BestEdge { score, edge, vertex } = Some(best[side]).filter(|best| best.score <= limit)?;
    if score == f64::NEG_INFINITY {
        // Seen from so far away, both have collapsed.
        return gjk_epa(a, b, input);
    }
    let (reference, incident) = ([&first, &second][side], [&second, &first][side]);
    let (start, end, vertex) =
        (reference.vertex(edge), reference.vertex(edge + 1), incident.vertex(vertex));
    let way = end - start;
    let outward = -way.perp() / way.length();
    let distance = sqrt(score.abs()).copysign(score);
    let (is_before, is_after) = ((vertex - start).dot(way) < 0.0, (vertex - end).dot(way) > 0.0);
    let world = |point: DVec2| origin + W::from_2d(point);
    let witness = if is_before | is_after {
        Witness::Beside(side, world(reference.vertex(edge + usize::from(is_after))))
    } else {
        Witness::OnB(world(vertex - outward * (distance * side as f64)))
    };
    let normal = W::from_2d(outward * [-1.0, 1.0][side]) + W::ZERO;
    SeparatingAxis { distance, normal, witness }.into_separation(|| (*a, *b), input)
}
