//! Time of impact of a moving convex shape.
//!
//! `portal` and `round_cast` settle most clear hits and misses. The rest go by `advancement`, and
//! `shallow_impact` decides whether an impact that is barely one slides, grazes or hits.

use super::advancement::conservative_advancement;
use super::cast::{CastInput, NoHit, TimeOfImpact};
use super::dispatch::warm_signed_distance;
use super::portal;
use super::round_cast::round_cast;
use super::segment_box::{self, SlabCast};
use super::separation::Separation;
use super::shallow_impact::ShallowImpact;
use super::simplex::{Simplex, Vertex};
use crate::math::tolerance::{CURVED_ERROR, REFINE_SINE, SLIDING_SINE, THIN_SHAPE, TOUCHING};
use crate::math::{Wide, max, min};
use crate::shapes::{ConvexProxy, Core};

/// For cores that take long to solve, the plane at right angles to the line between their centres, if
/// it clearly separates the shapes. That is as good a start as their separation.
#[inline(always)]
fn plane_between<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    position_error: f64,
) -> Option<Separation<W>> {
    let is_slow = |one: &Core<W>, other: &Core<W>| match (one, other) {
        (Core::Hull(..), _) => W::IS_3D || !matches!(other, Core::Point(_)),
        (Core::TruncatedCone(_), _) => !matches!(other, Core::Point(_)),
        _ => false,
    };
    if a.radius + b.radius == 0.0 || !(is_slow(&a.core, &b.core) || is_slow(&b.core, &a.core)) {
        return None;
    }
    let normal = (a.core.center() - b.core.center()).normalized()?;
    let nearest = Vertex::farthest(&a.core, &b.core, -normal);
    let plane = Separation { distance: nearest.at.dot(normal), normal, point: nearest.on_b }
        .with_radii(a.radius, b.radius);
    // A step from it is long enough for an exact solve to follow.
    (plane.distance > THIN_SHAPE * position_error).then_some(plane)
}

/// How far off a distance to this core may be, beyond rounding.
#[inline(always)]
fn solver_error<W: Wide>(core: &Core<W>) -> f64 {
    match core {
        Core::TruncatedCone(cone) => {
            (CURVED_ERROR + cone.precision) * cone.radii[0]
                + CURVED_ERROR * 0.5 * (cone.ends[1] - cone.ends[0]).max_abs()
        }
        _ if core.is_curved() => core.noise() + CURVED_ERROR * core.radius_about(core.center()),
        _ => 0.0,
    }
}

/// The first impact as `a` moves by `cast` and `b` stays still. It may be a graze.
#[inline(never)]
pub(crate) fn sweep<W: Wide>(
    a: &ConvexProxy<W>,
    cast: &CastInput<W>,
    b: &ConvexProxy<W>,
) -> Option<TimeOfImpact<W>> {
    // The closed forms for a capsule take it as the shape that moves.
    if let (Core::Cuboid(_) | Core::Triangle(_), Core::Segment(_)) = (&a.core, &b.core)
        && W::IS_3D
        && b.radius > 0.0
    {
        return Some(sweep(b, &cast.reversed(), a)?.swapped(cast));
    }
    let CastInput { direction, length, rounding } = *cast;
    let (size_a, size_b) = (a.max_abs(), b.max_abs());
    let solver_noise = solver_error(&a.core) + solver_error(&b.core);
    let noise = solver_noise + TOUCHING * max(size_a, size_b);
    // The impact is on the shape of smaller coordinates, however large the other is.
    let start_error = rounding * min(size_a, size_b) + noise;

    let quick = match a.radius + b.radius + a.core.noise() + b.core.noise() == 0.0 {
        true => portal::cast(&a.core, cast, &b.core, start_error, TOUCHING * (size_a + size_b)),
        false => round_cast(a, cast, b),
    };
    match quick {
        Ok(impact) => return Some(impact),
        Err(NoHit::Miss) => return None,
        Err(NoHit::TooCloseToCall) => {}
    }
    let mut simplex = Simplex::EMPTY;
    let approach = match (&a.core, &b.core) {
        (Core::Segment(ends), Core::Cuboid(cuboid)) => {
            segment_box::cast(ends, cast, cuboid, [a.radius, b.radius], start_error)
        }
        _ => Err(NoHit::TooCloseToCall),
    };
    let start = match approach {
        Ok(SlabCast::Hit(impact)) => return Some(impact),
        Ok(SlabCast::Plane(plane)) => plane,
        Err(NoHit::Miss) => return None,
        Err(NoHit::TooCloseToCall) => plane_between(a, b, start_error)
            .or_else(|| warm_signed_distance(a, b, length + start_error, &mut simplex))?,
    };
    // A gap that is within the solver's noise is more likely there than not, and closing it does no harm.
    let (travelled, at) = if start.distance <= start_error - solver_noise {
        (0.0, start)
    } else {
        conservative_advancement(
            a,
            direction,
            length,
            b,
            start,
            start_error / THIN_SHAPE,
            &mut simplex,
        )?
    };
    let position_error = start_error + rounding * travelled;
    if cast.slides(at.normal, travelled, position_error)
        || slides_in_noise([a, b], cast, at.normal, travelled)
    {
        return None;
    }
    let impact = TimeOfImpact::at(travelled, at);
    let (overlap, approach) = (min(start.distance, 0.0), -at.normal.dot(direction));
    // A path into a round shape would sink at least this deep, which settles most such hits.
    if (a.radius + b.radius + overlap) * approach * approach > THIN_SHAPE * position_error {
        return Some(impact);
    }
    let spare = error_spared(&a.core, -at.normal) + error_spared(&b.core, at.normal);
    let (position_error, noise) = (position_error - spare, noise - spare);
    ShallowImpact { a, b, cast, start, impact, position_error, noise }.resolve()
}

/// The share of [`solver_error`] that a user's shape does not have where it turns a vertex `outward`, as a flat-sided
/// one does everywhere.
#[inline(never)]
fn error_spared<W: Wide>(core: &Core<W>, outward: W) -> f64 {
    let is_vertex_at = |tilt: f64| {
        let tilted = |way: W| core.support(outward + way * tilt);
        let vertex = tilted(W::GENERIC_DIRECTION);
        // An edge may come between it and one neighbouring direction.
        [1.0 / 16.0, -1.0 / 16.0]
            .into_iter()
            .any(|aside| vertex == tilted(W::GENERIC_DIRECTION + W::splat(aside)))
    };
    let is_vertex = || is_vertex_at(SLIDING_SINE) && is_vertex_at(-SLIDING_SINE);
    if matches!(core, Core::Custom(..)) && is_vertex() {
        solver_error(core) - core.noise()
    } else {
        0.0
    }
}

/// Whether a motion heads into a user's shape by no more than the noise in that shape's points and normals.
#[inline(always)]
fn slides_in_noise<W: Wide>(
    shapes: [&ConvexProxy<W>; 2],
    cast: &CastInput<W>,
    normal: W,
    travelled: f64,
) -> bool {
    let approach = -normal.dot(cast.direction);
    shapes.iter().any(|ConvexProxy { core, .. }| {
        let is_slight = || {
            approach * max(cast.length - travelled, core.radius_about(core.center()))
                <= core.noise()
        };
        matches!(core, Core::Custom(..)) && approach <= REFINE_SINE && is_slight()
    })
}

/// The time of impact on a half-space, from the separation at the `start`. `magnitude` is the
/// shape's largest coordinate.
pub(crate) fn sweep_to_plane<W: Wide>(
    start: Separation<W>,
    magnitude: f64,
    cast: &CastInput<W>,
) -> Option<TimeOfImpact<W>> {
    let (approach, position_error) = (-start.normal.dot(cast.direction), cast.rounding * magnitude);
    let rounding = TOUCHING * (magnitude + cast.length);
    if approach <= 0.0 || start.distance > max(approach * cast.length + rounding, position_error) {
        return None;
    }
    let travelled = if start.distance <= position_error {
        0.0
    } else {
        min(start.distance / approach, cast.length)
    };
    let point = start.point + cast.direction.scaled_rejection(start.normal) * travelled;
    let impact = TimeOfImpact::at(
        travelled,
        Separation { point, distance: start.distance - approach * travelled, ..start },
    );
    (!cast.slides(start.normal, travelled, position_error)).then_some(impact)
}
