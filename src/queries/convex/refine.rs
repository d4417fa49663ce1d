//! Refines the normals of curved cores, which GJK and EPA leave slightly off.

use super::epa;
use super::feature::{Feature, support_edge};
use super::gjk::{self, Outcome};
use super::newton::{Goal, RimSolver};
use super::separation::{DistanceInput, Need, Separation, separation_along_axis};
use super::simplex::{Simplex, Vertex};
use crate::math::tolerance::{NEAR_CONTACT, REFINE_DRIFT, REFINE_SINE, TIE_SINE};
use crate::math::{MapInline, Wide, max, min};
use crate::shapes::{Core, TruncatedCone};
use core::f64::consts::TAU;
use glam::DVec3;

/// Directions sampled around an axis: enough to land beside the best one.
const SIDES_TRIED: i32 = 64;
/// Halvings of the search angle: enough that `f64` cannot tell the results apart.
const TURN_HALVINGS: usize = 32;

#[inline(never)]
pub(super) fn refine_normal<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    rough: Separation<W>,
    converged: bool,
    input: &DistanceInput,
) -> Separation<W> {
    let mut separation = rough;
    for (core, other, sign) in [(a, b, -1.0), (b, a, 1.0)].into_iter().filter(|_| !converged) {
        let score = |outward: W| separation_along_axis(a, b, outward * sign);
        let mut offer = |outward: W| {
            let (distance, normal) = (score(outward), outward * sign + W::ZERO);
            if distance > separation.distance {
                separation = Separation { distance: min(distance, 0.0), normal, ..separation };
            }
        };
        if let (Core::TruncatedCone(cone), true) = (core, W::IS_3D) {
            offer(best_side(cone, score));
        }
        // EPA may have spent all its steps on a round side, and never tried a face.
        core.for_each_face_normal(&mut offer);
        // Nor has it time for all the ways out of a ball, which a user's shape may be.
        ((a.center() - b.center()) * sign).normalized().into_iter().for_each(&mut offer);
        if matches!(core, Core::Custom(..)) {
            way_from(core.center(), other, input).into_iter().for_each(offer);
        }
    }
    if let Some(exact) = by_newton(a, b, &separation, input) {
        return exact;
    }
    let refined = snap_to_feature(a, b, separation, input).unwrap_or(separation);
    let (drift, depth) =
        (refined.normal.distance(rough.normal) * refined.distance.abs(), refined.distance.abs());
    // Most of the cores' distance may be the radius of a shape that is huge beside the other.
    let size = || min(a.bounds().longest_side(), b.bounds().longest_side());
    let scale = || min(depth, max((refined.distance - input.radii).abs(), size()));
    if drift == 0.0 || drift <= REFINE_DRIFT * (NEAR_CONTACT * scale() + input.tolerance) {
        return refined;
    }
    let (point, error) =
        gjk::witness_point(a, b, (refined.distance, refined.normal), input.tolerance);
    // A feature that only nearly fits may have no points that face each other.
    let noise = a.noise() + b.noise();
    if converged && error > noise + input.near_contact() {
        rough
    } else {
        Separation { point, ..refined }
    }
}

/// The direction in which a core leaves a point soonest, or is away from it. That holds for any ball about the point.
fn way_from<W: Wide>(point: W, core: &Core<W>, input: &DistanceInput) -> Option<W> {
    let (point, mut simplex) = (Core::Point(point), Simplex::EMPTY);
    let input = DistanceInput::unbounded(Need::Separation, input.tolerance);
    Some(match gjk::search(core, &point, &input, &mut simplex)? {
        Outcome::Apart(found) | Outcome::Exact(found) => found.normal,
        Outcome::Overlapping => epa::expand(core, &point, &mut simplex, input.tolerance).0.normal,
    })
}

/// Newton's normal and point. The distance keeps its sign, so that it agrees with a test for overlap.
fn by_newton<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    rough: &Separation<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (rims, is_apart) = (RimSolver::new(a, b, input.tolerance)?, rough.distance > 0.0);
    let gap = Goal::Gap { estimate: rough.distance, enough: f64::INFINITY, is_scalar: false };
    let found = rims.solve(
        &supports_around(a, b, rough.normal),
        rough.normal,
        if is_apart { gap } else { Goal::Penetration },
    )?;
    let distance = if is_apart { rough.distance } else { min(found.distance, 0.0) };
    (found.distance >= rough.distance - rims.error).then_some(Separation { distance, ..found })
}

/// The support points just to each side of a normal, which hold the sites that tie along it.
fn supports_around<W: Wide>(a: &Core<W>, b: &Core<W>, normal: W) -> [Vertex<W>; 3] {
    let first = normal.any_perpendicular() * TIE_SINE;
    let second = normal.cross(first);
    [first, second, -first - second].map_inline(|tilt| Vertex::farthest(a, b, tilt - normal))
}

/// The normal of a cylinder's or cone's side that has the highest `score`.
///
/// For a shape on the axis every direction is nearly as good, so EPA does not converge. This
/// searches the angle instead.
fn best_side<W: Wide>(cone: &TruncatedCone<W>, score: impl Fn(W) -> f64) -> W {
    let TruncatedCone { axis, radii, .. } = *cone;
    let side = |radial: W| {
        let normal =
            (radial * cone.height() + axis * (radii[0] - radii[1])).normalized().unwrap_or(radial);
        (score(normal), normal, radial)
    };
    let mut best = side(axis.any_perpendicular());
    let mut turn = TAU / f64::from(SIDES_TRIED);
    // All the way around, and then ever smaller turns to each side of the best.
    for round in 0..TURN_HALVINGS {
        let (start, steps) = (best.2, if round == 0 { SIDES_TRIED / 2 } else { 1 });
        for step in (-steps..=steps).filter(|&step| step != 0) {
            let (sin, cos) = libm::sincos(turn * f64::from(step));
            let candidate = side(start * cos + axis.cross(start) * sin);
            if candidate.0 > best.0 {
                best = candidate;
            }
        }
        turn *= 0.5;
    }
    best.1
}

/// Replaces the normal with that of a nearby face or edge, if that separates the cores as well. A
/// normal that is slightly off would catch a shape that slides along a floor.
fn snap_to_feature<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    separation: Separation<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let normal = separation.normal;
    let (edge_a, edge_b) = (edge_direction(a, -normal), edge_direction(b, normal));
    let candidates = [
        face_normal(b, normal),
        face_normal(a, -normal),
        edge_a.zip(edge_b).filter(|_| W::IS_3D).map(|(a, b)| a.cross(b)),
        edge_b.map(|edge| normal.scaled_rejection(edge)),
        edge_a.map(|edge| normal.scaled_rejection(edge)),
    ];
    let slack = input.tolerance + a.noise() + b.noise();
    let as_good = |candidate: W| {
        let candidate = candidate.facing(normal).normalized()?;
        let near = candidate.distance(normal) <= REFINE_SINE;
        let distance = near
            .then(|| separation_along_axis(a, b, candidate))
            .filter(|&d| d >= separation.distance - slack)?;
        // A boolean query skips refinement, so the distance must keep its sign to agree with it.
        let distance = if separation.distance > 0.0 {
            separation.distance
        } else {
            min(max(distance, separation.distance), 0.0)
        };
        Some(Separation { distance, normal: candidate, ..separation })
    };
    candidates.into_iter().flatten().find_map(as_good)
}

pub(super) fn edge_direction<W: Wide>(core: &Core<W>, outward: W) -> Option<W> {
    let [from, to] = support_edge(core, outward);
    (to.at - from.at).normalized()
}

fn face_normal<W: Wide>(core: &Core<W>, outward: W) -> Option<W> {
    let mut feature = Feature::new();
    if W::IS_3D {
        feature.fill(core, outward);
    }
    // A box that is collapsed to a point has normals, but no faces.
    let has_extent = feature.vertices.iter().any(|vertex| vertex.at != feature.vertices[0].at);
    (feature.normal != DVec3::ZERO && has_extent).then(|| W::from_3d(feature.normal))
}
