//! Whether a convex shape lies wholly within another, or within a half-space.

use super::dispatch::{signed_distance, touches};
use super::plane::plane_separation;
use crate::math::Wide;
use crate::math::tolerance::{CURVED_CONTAINMENT, TOUCHING};
use crate::shapes::{ConvexProxy, Core, Plane};
use smallvec::SmallVec;

/// A bound on the cones of directions that are tested. Equal shapes, the worst case, take a tenth
/// of it.
const MAX_CONES: usize = 1 << 21;

pub(crate) fn plane_contains<W: Wide>(outer: &Plane<W>, inner: &ConvexProxy<W>) -> bool {
    let tolerance = TOUCHING * (outer.point.max_abs() + inner.max_abs()) + inner.core.noise();
    outer.height(inner.support(outer.normal)) <= tolerance
        && plane_separation(inner, outer).distance <= 0.0
}

pub(crate) fn contains<W: Wide>(outer: &ConvexProxy<W>, inner: &ConvexProxy<W>) -> bool {
    // A flat shape may be within the tolerance and yet not touch.
    stays_within(outer, inner) && touches(outer, inner)
}

fn stays_within<W: Wide>(outer: &ConvexProxy<W>, inner: &ConvexProxy<W>) -> bool {
    let tolerance =
        TOUCHING * (outer.max_abs() + inner.max_abs()) + outer.core.noise() + inner.core.noise();
    let behind = |point: W, normal: W| (inner.support(normal) - point).dot(normal) <= tolerance;
    let holds_ball = |center: W| {
        let separation = signed_distance(&ConvexProxy::sharp(Core::Point(center)), outer, 0.0);
        separation.is_some_and(|separation| separation.distance + inner.radius <= tolerance)
    };
    match (&outer.core, &inner.core) {
        (Core::Cuboid(cuboid), _) if outer.radius == 0.0 => (0..W::DIM).all(|i| {
            let normals = [cuboid.rotation.axes[i], -cuboid.rotation.axes[i]];
            normals
                .iter()
                .all(|&normal| behind(cuboid.center + normal * cuboid.half_extents[i], normal))
        }),
        (Core::Point(center), core) if !matches!(core, Core::Custom(..)) => {
            core.radius_about(*center) + inner.radius <= outer.radius + tolerance
        }
        (Core::Hull(hull, transform), core)
            if core.is_curved() && outer.radius == 0.0 && hull.is_well_conditioned() =>
        {
            hull.normals().iter().zip(hull.face_points()).all(|(&normal, &vertex)| {
                behind(transform.point(vertex), transform.rotation.apply(normal))
            })
        }
        (_, core) => core.all_vertices(&mut |vertex| holds_ball(vertex)).unwrap_or_else(|| {
            let radius = inner.core.radius_about(inner.core.center()) + inner.radius;
            let tolerance = tolerance + radius * CURVED_CONTAINMENT;
            // Against a flat shape the search may use up its steps before it comes to what sticks out.
            let holds = |&way: &W| {
                signed_distance(
                    &ConvexProxy::sharp(Core::Point(inner.support(way))),
                    outer,
                    tolerance,
                )
                .is_some()
            };
            W::SIGNED_AXES.iter().all(holds) && reaches_no_farther(outer, inner, tolerance)
        }),
    }
}

/// Whether `inner`'s support is within `outer`'s in every direction, by branch and bound.
///
/// If one point of `outer` is beyond `inner` along each edge of a cone of directions, it is beyond
/// it throughout the cone. A cone with no such point is halved.
fn reaches_no_farther<W: Wide>(
    outer: &ConvexProxy<W>,
    inner: &ConvexProxy<W>,
    tolerance: f64,
) -> bool {
    let edge = |direction: W| (direction, inner.support(direction));
    let orthant = |signs: usize| -> [(W, W); 3] {
        core::array::from_fn(|i| {
            edge(W::AXES[i % W::DIM] * if signs >> i & 1 == 1 { -1.0 } else { 1.0 })
        })
    };
    let mut cones = SmallVec::<[_; 64]>::new();
    (0..1 << W::DIM).for_each(|signs| cones.push(orthant(signs)));
    for _ in 0..MAX_CONES {
        let Some(cone) = cones.pop() else { break };
        let apart = |i: usize| cone[i].0.distance(cone[(i + 1) % W::DIM].0);
        let first =
            (1..W::DIM).fold(0, |widest, i| if apart(i) > apart(widest) { i } else { widest });
        let second = (first + 1) % W::DIM;
        let Some(middle) = (cone[first].0 + cone[second].0).normalized() else { continue };
        let point = outer.support(middle);
        let excess = |(direction, farthest): (W, W)| (farthest - point).dot(direction);
        if cone[..W::DIM].iter().all(|&edge| excess(edge) <= tolerance) {
            continue;
        }
        let middle = edge(middle);
        if excess(middle) > tolerance * 0.5 {
            return false;
        }
        if apart(first) > TOUCHING {
            for replaced in [first, second] {
                let mut half = cone;
                half[replaced] = middle;
                cones.push(half);
            }
        }
    }
    true
}
