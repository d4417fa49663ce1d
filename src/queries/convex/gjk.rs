//! The distance between convex cores by GJK (Gilbert, Johnson and Keerthi, 1988).
//!
//! A simplex of support points of the Minkowski difference `a − b` moves towards the origin. Cores
//! count as apart only once a separating plane proves it, so running out of steps can never miss a
//! contact.

use super::newton::{Goal, RimSolver};
use super::separation::{DistanceInput, Need, Separation};
use super::simplex::{Simplex, Vertex};
use crate::math::tolerance::{NEWTON_RETRY, SUPPORT_ULPS, TOUCHING, WITNESS_LIFT};
use crate::math::{Wide, max, sqrt};
use crate::shapes::Core;

/// Polytopes take under ten steps, and curved cores some thirty.
const MAX_STEPS: usize = 128;
/// Steps in a row that may bring the simplex no nearer. Such a step still corrects the direction.
const MAX_IDLE_STEPS: usize = 3;

pub(super) enum Outcome<W> {
    /// A plane separates the cores. The distance is measured along its normal, so it is never too
    /// large.
    Apart(Separation<W>),
    /// Newton's method or two corners gave the distance, so the normal needs no refining.
    Exact(Separation<W>),
    /// No plane was found, and the simplex holds the origin as nearly as rounding lets it.
    Overlapping,
}

/// `None` if the cores are beyond the input's maximum distance.
///
/// It starts from `simplex`, which may be empty, and leaves the last one there.
#[inline(never)]
pub(super) fn search<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
    simplex: &mut Simplex<W>,
) -> Option<Outcome<W>> {
    let DistanceInput { max_distance, need, tolerance, .. } = *input;
    let rims = RimSolver::new(a, b, tolerance).filter(|_| need != Need::Overlap);
    // With a noisy support function, a later step may contradict an earlier bound.
    let noise = a.noise() + b.noise();
    let mut nearest = if simplex.vertices().is_empty() {
        let center = a.center();
        let between = b.center() - center;
        let direction = if between == W::ZERO { W::AXES[0] } else { between };
        if let (Some(rims), Core::TruncatedCone(_), Core::TruncatedCone(_)) = (&rims, a, b)
            && max_distance * max_distance > between.length_squared()
            && let Some(normal) = rims.guess_between(center + between * 0.5)
            && let Some(found) = by_newton(rims, simplex, normal, 0.0, input)
        {
            return Some(Outcome::Exact(found));
        }
        let first = Vertex::farthest(a, b, direction);
        let bound = -first.at.dot(direction);
        let beyond = max_distance + noise + input.near_contact();
        if bound * bound.abs() > beyond * beyond * direction.length_squared() {
            return None;
        }
        simplex.push(first);
        if let Some(rims) = &rims
            && bound > 0.0
            && let Some(found) =
                by_newton(rims, simplex, rims.guess(&first), first.at.length(), input)
        {
            return Some(Outcome::Exact(found));
        }
        first.at
    } else {
        simplex.reduce()
    };
    let (mut clearance, mut normal) = (f64::NEG_INFINITY, W::AXES[1]);
    // Newton's method is tried when the bounds are within this fraction of each other.
    let (mut idle_steps, mut newton_start) = (0, 0.5);
    let mut is_exact = false;

    // A support point for a rounded direction may be this far short of the farthest.
    let doubt = noise / SUPPORT_ULPS;
    let may_stop_early = need == Need::Overlap && noise == 0.0;
    for _ in 0..MAX_STEPS {
        let squared = nearest.length_squared();
        if squared <= tolerance * tolerance {
            break;
        }
        let vertex = Vertex::farthest(a, b, -nearest);
        let distance = sqrt(squared);
        let direction = nearest * (1.0 / distance);
        let bound = vertex.at.dot(direction);
        if bound > max_distance + doubt {
            return None;
        }
        // An earlier bound may be higher by rounding, though its direction is not that of the closest points.
        let has_converged = distance - bound <= tolerance;
        if has_converged || bound + noise >= clearance {
            (clearance, normal) = (max(bound, clearance), direction);
        }
        if may_stop_early && distance + tolerance < max_distance && clearance > tolerance {
            break;
        }
        if has_converged || idle_steps == MAX_IDLE_STEPS {
            // A user's shape that gives the same point again has a corner there.
            is_exact = noise > 0.0
                && noise <= tolerance
                && simplex.vertices().iter().any(|it| it.at == vertex.at);
            break;
        }
        if let Some(rims) = &rims
            && distance - bound < newton_start * distance
        {
            if let Some(found) = by_newton(rims, simplex, direction, distance, input) {
                return Some(Outcome::Exact(found));
            }
            newton_start *= NEWTON_RETRY;
        }
        let limit = (distance + tolerance) * (distance + tolerance);
        let Some(next) = simplex.advance(vertex, limit) else { break };
        // With a plane between the cores, only a simplex that has collapsed can seem to hold the origin.
        if clearance > tolerance + noise && simplex.vertices().len() > W::DIM {
            simplex.pop();
            break;
        }
        idle_steps =
            if next.length_squared() < squared * (1.0 - TOUCHING) { 0 } else { idle_steps + 1 };
        nearest = next;
    }
    if clearance <= tolerance {
        return Some(Outcome::Overlapping);
    }
    let mut point = W::ZERO;
    if need >= Need::ClosestPoints {
        // The normal is a little off the line between the closest points. A round core hides that best, but one that
        // gives the same point throughout has a corner there.
        let vertices = simplex.vertices();
        let is_at_corner =
            || vertices.len() > 1 && vertices.iter().all(|it| it.on_b == vertices[0].on_b);
        let is_rounder = b.is_curved()
            && !is_at_corner()
            && (!a.is_curved() || b.bounds().longest_side() > a.bounds().longest_side());
        point = if is_rounder {
            simplex.point_on_a() - normal * clearance
        } else {
            simplex.point_on_b().0
        };
    }
    let found = Separation { distance: max(clearance - doubt, 0.0), normal, point };
    Some(if is_exact { Outcome::Exact(found) } else { Outcome::Apart(found) })
}

/// Newton's result, unless it is so near to touching that GJK might decide that otherwise.
#[inline(always)]
fn by_newton<W: Wide>(
    rims: &RimSolver<W>,
    simplex: &Simplex<W>,
    direction: W,
    estimate: f64,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let is_scalar = input.need == Need::Distance;
    let goal = Goal::Gap { estimate, enough: input.max_distance, is_scalar };
    let found = rims.solve(simplex.vertices(), direction.normalized()?, goal)?;
    let doubt = 4.0 * rims.error + input.near_contact();
    (found.distance > doubt && (found.distance - input.radii).abs() > doubt).then_some(found)
}

/// The witness point of a separation whose distance and normal are known, and by how much the shapes
/// miss each other there, which is zero if the normal is right.
pub(super) fn witness_point<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    (distance, normal): (f64, W),
    tolerance: f64,
) -> (W, f64) {
    let input = DistanceInput::unbounded(Need::Separation, tolerance);
    // Lifting `a` along the normal keeps the closest points, and GJK is far surer of them across a gap.
    let (lift, mut simplex) = (WITNESS_LIFT * input.near_contact(), Simplex::EMPTY);
    match search(&a.translated(normal * (lift - distance)), b, &input, &mut simplex) {
        Some(Outcome::Apart(found) | Outcome::Exact(found)) => {
            (found.point, (found.normal * found.distance - normal * lift).length())
        }
        Some(Outcome::Overlapping) => (simplex.point_on_b().0, 0.0),
        None => (b.center(), f64::INFINITY),
    }
}
