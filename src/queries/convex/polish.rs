//! Exact normals where a curved core meets a flat face or a straight edge.

use super::feature::Feature;
use super::gap::{Gap, Question, clearance};
use crate::math::{Wide, max, min};
use crate::shapes::Core;

/// An iterated normal is well within this sine of the true one, even with a noisy support function.
const NEAR: f64 = 1.0 / 16.0;

/// Iteration leaves a normal slightly off, which would catch a shape that slides along a floor.
/// This tries the faces and edges that it nearly fits, and takes the first that is as good.
pub(super) fn straighten<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    gap: Gap<W>,
    question: Question,
) -> Gap<W> {
    let normal = gap.normal;
    let (of_a, of_b) = (Feature::of(a, -normal), Feature::of(b, normal));
    let (edge_a, edge_b) = (level_edge(&of_a, -normal), level_edge(&of_b, normal));
    let candidates = [
        of_b.normal,
        of_a.normal,
        edge_a.zip(edge_b).filter(|_| W::DIM == 3).map(|(a, b)| a.cross(b)),
        edge_b.map(|edge| normal.across(edge)),
        edge_a.map(|edge| normal.across(edge)),
    ];
    let slack = question.tolerance + a.noise() + b.noise();
    let as_good = |candidate: W| {
        let candidate = (candidate * 1f64.copysign(candidate.dot(normal))).direction()?;
        let near = candidate.distance(normal) <= NEAR;
        let distance =
            near.then(|| clearance(a, b, candidate)).filter(|&d| d >= gap.distance - slack)?;
        // A yes or no comes without polishing, so the distance must stay on the same side of it.
        let distance =
            if gap.distance > 0.0 { gap.distance } else { min(max(distance, gap.distance), 0.0) };
        Some(Gap { distance, normal: candidate, ..gap })
    };
    candidates.into_iter().flatten().find_map(as_good).unwrap_or(gap)
}

/// The edge at the feature's farthest corner that is most nearly at right angles to `outward`.
fn level_edge<W: Wide>(feature: &Feature<W>, outward: W) -> Option<W> {
    let corners = &feature.corners;
    let height = |i: usize| corners[i].at.dot(outward);
    let top = (1..corners.len()).fold(0, |top, i| if height(i) > height(top) { i } else { top });
    let [next, last] = [1, corners.len() - 1]
        .map(|step| corners[(top + step) % corners.len()].at - corners[top].at);
    let (next, last) = (next.direction()?, last.direction()?);
    Some(if next.dot(outward) > last.dot(outward) { next } else { last })
}
