//! The signed distance between two convex shapes, by the solver that suits their cores.
//!
//! The solvers see only the cores. The radii are taken off afterwards, so a ball is solved as a
//! point and a capsule as a segment.

use super::cast::NoHit;
use super::closest_point::squared_distance;
use super::gjk_epa::{gjk_epa, warm_started};
use super::polygon::is_plain_polygon;
use super::separation::{DistanceInput, Need, Separation};
use super::simplex::Simplex;
use super::{
    point, portal, sat_box, sat_polygon, sat_segment, sat_triangle, sat_triangles, segment,
    segment_box,
};
use crate::math::tolerance::{CLEAR_CUT, NEAR_CONTACT, TOUCHING};
use crate::math::{Wide, max, min, sqrt};
use crate::shapes::{ConvexProxy, Core};
use core::hint::select_unpredictable;

/// The separation, if its distance is at most `margin`. That distance is at most zero exactly when
/// the shapes [touch](touches).
#[inline(always)]
pub(crate) fn signed_distance<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    margin: f64,
) -> Option<Separation<W>> {
    solve(a, b, margin, Need::Separation, None)
}

/// [`signed_distance`], for a loop over many pairs that are sorted by kind. The commonest balls take no call.
#[inline(always)]
pub(crate) fn signed_distance_inline<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    margin: f64,
) -> Option<Separation<W>> {
    let swap = !matches!(a.core, Core::Point(_));
    let (ball, other) = if swap { (b, a) } else { (a, b) };
    let Core::Point(center) = ball.core else { return signed_distance(a, b, margin) };
    let ball = &ConvexProxy { core: Core::Point(center), radius: ball.radius };
    let found = match other.core {
        Core::Point(it) => ball_signed_distance(
            ball,
            &ConvexProxy { core: Core::Point(it), radius: other.radius },
            margin,
        ),
        Core::Segment(it) => ball_signed_distance(
            ball,
            &ConvexProxy { core: Core::Segment(it), radius: other.radius },
            margin,
        ),
        Core::Cuboid(_) => ball_signed_distance(ball, other, margin),
        _ => return signed_distance(a, b, margin),
    };
    Some(found?.swapped_if(swap))
}

/// [`signed_distance`], for shapes that have moved little since the call that left `simplex`.
#[inline(always)]
pub(super) fn warm_signed_distance<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    margin: f64,
    simplex: &mut Simplex<W>,
) -> Option<Separation<W>> {
    solve(a, b, margin, Need::Separation, Some(simplex))
}

/// Whether the shapes touch or overlap. The simplest pairs seldom need a full separation.
#[inline(never)]
pub(crate) fn touches<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> bool {
    touches_by(a, b, any_ball_gap)
}

/// [`touches`], for a caller that knows the kinds of core, so that only their own few lines remain.
#[inline(always)]
pub(crate) fn touches_inline<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> bool {
    touches_by(
        a,
        b,
        #[inline(always)]
        |a, b| ball_gap(a, b),
    )
}

#[inline(always)]
fn touches_by<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    ball_gap: impl Fn(&ConvexProxy<W>, &ConvexProxy<W>) -> Option<(f64, f64)>,
) -> bool {
    let clear = match (&a.core, &b.core) {
        (Core::Cuboid(box_a), Core::Cuboid(box_b)) if a.radius + b.radius == 0.0 => {
            sat_box::clearly_overlap(box_a, box_b)
        }
        (Core::Point(_), _) | (_, Core::Point(_)) => {
            ball_gap(a, b).map(|(squared, radii)| squared < radii * radii)
        }
        _ => None,
    };
    // With copies for the rare case, the caller's shapes can stay in registers.
    match clear {
        Some(overlap) => overlap,
        None => any_touch(&{ *a }, &{ *b }),
    }
}

#[inline(never)]
fn any_touch<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> bool {
    let by_portal = || portal::overlap(&a.core, &b.core, TOUCHING * (a.max_abs() + b.max_abs()));
    let clear = match (&a.core, &b.core) {
        _ if a.radius + b.radius > 0.0 => capsule_gap(a, b).map(|gap| gap < 0.0),
        _ if a.core.noise() + b.core.noise() > 0.0 => None,
        (Core::Triangle(triangle), Core::Cuboid(cuboid))
        | (Core::Cuboid(cuboid), Core::Triangle(triangle)) => {
            sat_triangle::clearly_overlap(triangle, cuboid)
        }
        (Core::Segment(ends), other) | (other, Core::Segment(ends))
            if W::IS_2D && other.kind() > Core::Segment(*ends).kind() =>
        {
            sat_segment::clearly_overlap(ends, other)
        }
        (Core::Triangle(first), Core::Triangle(second)) if const { W::IS_3D } => {
            sat_triangles::clearly_overlap(first, second).or_else(by_portal)
        }
        _ => by_portal(),
    };
    clear.unwrap_or_else(|| solve(a, b, 0.0, Need::Overlap, None).is_some())
}

/// Whether a ball touches a sharp core of a known kind, if a closed form shows that clearly.
#[inline(always)]
pub(crate) fn clearly_touches_ball<W: Wide>(ball: &ConvexProxy<W>, core: Core<W>) -> Option<bool> {
    ball_gap(ball, &ConvexProxy::sharp(core)).map(|(squared, radii)| squared < radii * radii)
}

/// Whether a shape in 2D touches a segment, if a closed form shows that clearly.
#[inline(always)]
pub(crate) fn clearly_touches_segment<W: Wide>(
    shape: &ConvexProxy<W>,
    ends: &[W; 2],
) -> Option<bool> {
    sat_segment::clearly_overlap(ends, Some(&shape.core).filter(|_| shape.radius == 0.0)?)
}

/// The distance between the shapes; zero if they [touch](touches).
#[inline(never)]
pub(crate) fn distance<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> f64 {
    let clear = match (&a.core, &b.core) {
        (Core::Cuboid(box_a), Core::Cuboid(box_b)) if W::IS_2D && a.radius + b.radius == 0.0 => {
            sat_box::rectangle_distance(box_a, box_b)
        }
        (Core::Point(_), _) | (_, Core::Point(_)) => {
            any_ball_gap(a, b).map(|(squared, radii)| sqrt(squared) - radii)
        }
        _ => capsule_gap(a, b),
    };
    max(clear.unwrap_or_else(|| any_distance(a, b)), 0.0)
}

/// [`distance`], for a caller that knows the kinds of core.
#[inline(always)]
pub(crate) fn distance_inline<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> f64 {
    let distance = match ball_distance(a, b) {
        Some(distance) => distance,
        None => any_distance(&{ *a }, &{ *b }),
    };
    max(distance, 0.0)
}

#[inline(always)]
fn any_distance<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> f64 {
    solve(a, b, f64::INFINITY, Need::Distance, None).map_or(f64::INFINITY, |found| found.distance)
}

/// The distance of a ball from a shape, unless that is too near zero to call. If it is negative, it is
/// no depth.
#[inline(always)]
pub(crate) fn ball_distance<W: Wide>(ball: &ConvexProxy<W>, other: &ConvexProxy<W>) -> Option<f64> {
    ball_gap(ball, other).map(|(squared, radii)| sqrt(squared) - radii)
}

/// The point of a shape that is closest to `point`; `None` if that is in or on the shape.
pub(crate) fn point_outside<W: Wide>(shape: &ConvexProxy<W>, point: W) -> Option<W> {
    let found = solve(
        &ConvexProxy::sharp(Core::Point(point)),
        shape,
        f64::INFINITY,
        Need::ClosestPoints,
        None,
    )?;
    (found.distance > 0.0).then_some(found.point)
}

/// A point of both shapes, which overlap.
pub(crate) fn shared_point<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> W {
    let input =
        DistanceInput::unbounded(Need::ClosestPoints, TOUCHING * (a.max_abs() + b.max_abs()));
    let Some(cores) = gjk_epa(&a.core, &b.core, &input) else { return b.core.center() };
    cores.point + cores.normal * min(cores.distance, b.radius)
}

/// The squared distance between a ball's centre and another core, and the sum of the radii, if one is
/// clearly larger than the other.
#[inline(always)]
fn ball_gap<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> Option<(f64, f64)> {
    let (center, other) = match (&a.core, &b.core) {
        (Core::Point(center), other) | (other, Core::Point(center)) => (*center, other),
        _ => return None,
    };
    let (squared, radii) = (squared_distance(center, other)?, a.radius + b.radius);
    let doubt = CLEAR_CUT * (center.max_abs() + other.max_abs() + radii);
    let (outer, inner) = (radii + doubt, max(radii - doubt, 0.0));
    // One comparison, so that the only branch is one that is nearly always taken.
    (max(squared - outer * outer, inner * inner - squared) > 0.0).then_some((squared, radii))
}

#[inline(never)]
fn any_ball_gap<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> Option<(f64, f64)> {
    ball_gap(a, b)
}

/// The distance between a capsule and a box, unless that is too near zero to call. If it is negative, it is no depth.
#[inline(always)]
fn capsule_gap<W: Wide>(a: &ConvexProxy<W>, b: &ConvexProxy<W>) -> Option<f64> {
    let ((Core::Segment(ends), Core::Cuboid(cuboid)) | (Core::Cuboid(cuboid), Core::Segment(ends))) =
        (&a.core, &b.core)
    else {
        return None;
    };
    let radii = a.radius + b.radius;
    let doubt = NEAR_CONTACT * (Core::Segment(*ends).max_abs() + cuboid.max_abs() + radii);
    let gap = segment_box::distance(ends, cuboid) - radii;
    (gap.abs() > doubt).then_some(gap)
}

#[inline(never)]
fn solve<W: Wide>(
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    margin: f64,
    need: Need,
    simplex: Option<&mut Simplex<W>>,
) -> Option<Separation<W>> {
    let input = DistanceInput::new(a, b, margin, need);
    // Each pair is solved in one order, so exchanging the arguments cannot change a yes or no.
    let swap = comes_first(&b.core, &a.core);
    let (first, second) = select_unpredictable(swap, (b, a), (a, b));
    let cores = core_separation(&first.core, &second.core, &input, simplex)?;
    Some(of_shapes(cores, first, second, margin, &input)?.swapped_if(swap))
}

/// [`signed_distance`] of a ball, for a caller that knows the other kind of core.
#[inline(always)]
pub(crate) fn ball_signed_distance<W: Wide>(
    ball: &ConvexProxy<W>,
    other: &ConvexProxy<W>,
    margin: f64,
) -> Option<Separation<W>> {
    let input = DistanceInput::new(ball, other, margin, Need::Separation);
    let cores = point::to_core_inline(ball.core.anchor(), &other.core, &input)?;
    of_shapes(cores, ball, other, margin, &input)
}

#[inline(always)]
fn core_separation<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
    simplex: Option<&mut Simplex<W>>,
) -> Option<Separation<W>> {
    debug_assert!(a.kind() <= b.kind());
    // In 3D an axis seldom gives the distance of cores that are apart, so GJK goes first.
    if W::IS_3D
        && input.need == Need::Distance
        && matches!((a, b), (Core::Triangle(_) | Core::Cuboid(_), Core::Cuboid(_)))
        && let apart @ Some(Separation { distance, .. }) = gjk_epa(a, b, input)
        && distance > input.radii + input.near_contact()
    {
        return apart;
    }

    if const { W::IS_3D }
        && let (Core::Triangle(first), Core::Triangle(second), Need::Separation) =
            (a, b, input.need)
    {
        match sat_triangles::penetration(first, second, input) {
            Ok(axis) => return axis.into_separation(|| (*a, *b), input),
            Err(NoHit::Miss) => return None,
            Err(NoHit::TooCloseToCall) => {}
        }
    }
    match (a, b) {
        (Core::Point(a), _) => point::to_core(*a, b, input),
        (Core::Segment(a), Core::Segment(b)) => segment::to_segment(a, b, input),
        (Core::Segment(a), Core::Cuboid(b)) => segment_box::signed_distance(*a, b, input),
        (Core::Segment(ends), Core::Triangle(triangle)) if const { W::IS_3D } => {
            segment::to_triangle(ends, triangle, input).or_else(|| {
                Some(
                    sat_triangle::signed_distance(triangle, &segment_box::as_cuboid(*ends), input)?
                        .swapped(),
                )
            })
        }
        (Core::Triangle(triangle), Core::Cuboid(b)) if W::IS_3D || is_plain_polygon(a) => {
            sat_triangle::signed_distance(triangle, b, input)
        }
        (Core::Cuboid(a), Core::Cuboid(b)) => sat_box::signed_distance(a, b, input),
        _ if sat_polygon::applies(a, b) => sat_polygon::signed_distance(a, b, input),
        // Right for every core, so a new one needs no entry above.
        _ => match simplex {
            Some(simplex) => warm_started(a, b, input, simplex),
            None => gjk_epa(a, b, input),
        },
    }
}

/// Turns the separation of two cores into that of the shapes, if it is at most `margin`.
#[inline(always)]
fn of_shapes<W: Wide>(
    cores: Separation<W>,
    a: &ConvexProxy<W>,
    b: &ConvexProxy<W>,
    margin: f64,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let mut separation = cores.with_radii(a.radius, b.radius);
    // A noisy support function may give a depth to shapes that are just apart.
    let (distance, is_noisy) = (separation.distance, matches!(b.core, Core::Custom(..)));
    if (distance <= input.tolerance) & (is_noisy | (distance >= -input.near_contact())) {
        separation.distance = resolve_touching(distance, *a, *b);
    }
    let limit = if margin > 0.0 { margin + input.tolerance } else { margin };
    (separation.distance <= limit).then_some(separation)
}

/// Decides a distance that is zero to within rounding: the shapes touch if their bounds do.
#[cold]
fn resolve_touching<W: Wide>(distance: f64, a: ConvexProxy<W>, b: ConvexProxy<W>) -> f64 {
    let (a, b) = (a.bounds(), b.bounds());
    match (a.min - b.max).max(b.min - a.max).max_element() {
        apart if apart > 0.0 => max(distance, apart),
        _ => min(distance, 0.0),
    }
}

/// An order on cores: the simpler kind first, and then by position.
#[inline(always)]
fn comes_first<W: Wide>(a: &Core<W>, b: &Core<W>) -> bool {
    // Two points give the same distance either way round.
    if a.kind() != b.kind() || matches!(a, Core::Point(_)) {
        return a.kind() < b.kind();
    }
    match (a.anchor(), b.anchor()) {
        (first, second) if first == second => breaks_tie(a, b),
        (first, second) => first.precedes(second),
    }
}

#[inline(never)]
fn breaks_tie<W: Wide>(a: &Core<W>, b: &Core<W>) -> bool {
    match (a.center(), b.center()) {
        (first, second) if first == second => {
            a.support(W::GENERIC_DIRECTION).precedes(b.support(W::GENERIC_DIRECTION))
        }
        (first, second) => first.precedes(second),
    }
}
