//! Closed forms for a point against a core.
//!
//! Each gives `None` as soon as it knows that the point is beyond the maximum distance.

use super::cast::NoHit;
use super::closest_point::{is_small_polygon, nearest_edge, nearest_side};
use super::gjk_epa::gjk_epa;
use super::separation::{DistanceInput, Separation};
use super::simplex::triangle_normal;
use crate::math::tolerance::NEAR_CONTACT;
use crate::math::{MapInline, Transform, Wide, max, min, select, sqrt};
use crate::shapes::{Core, Cuboid, Polytope, TruncatedCone};
use core::hint::select_unpredictable;
use glam::DVec2;

/// A point against any core.
#[inline(never)]
pub(super) fn to_core<W: Wide>(
    point: W,
    core: &Core<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    to_core_inline(point, core, input)
}

/// [`to_core`], for a caller that knows the kind of core.
#[inline(always)]
pub(super) fn to_core_inline<W: Wide>(
    point: W,
    core: &Core<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let max_distance = input.max_distance;
    match core {
        Core::Point(other) => to_point(point, *other, max_distance),
        Core::Segment(ends) => to_segment(point, *ends, max_distance),
        Core::Cuboid(cuboid) => to_cuboid(point, cuboid, max_distance),
        Core::Triangle(vertices) => to_polygon(point, vertices, input),
        Core::Parallelogram(vertices) if W::IS_2D => to_polygon(point, vertices, input),
        Core::TruncatedCone(cone) if W::IS_3D => to_cone(point, cone, max_distance),
        Core::Hull(hull, transform) if is_small_polygon(hull) => {
            to_polygon_hull(point, hull, transform, input)
        }
        Core::Parallelogram(_) | Core::TruncatedCone(_) | Core::Hull(..) | Core::Custom(..) => {
            gjk_epa(&Core::Point(point), core, input)
        }
    }
}

#[inline(always)]
fn to_point<W: Wide>(a: W, b: W, max_distance: f64) -> Option<Separation<W>> {
    within(a - b, max_distance).map(|offset| along(offset, b, || W::AXES[1]))
}

#[inline(always)]
fn within<W: Wide>(offset: W, max_distance: f64) -> Option<W> {
    (offset.length_squared() <= max_distance * max_distance).then_some(offset)
}

/// The separation of a point that is `offset` from its closest `point`.
#[inline(always)]
fn along<W: Wide>(offset: W, point: W, any_normal: impl FnOnce() -> W) -> Separation<W> {
    Separation {
        distance: offset.length(),
        normal: offset.normalized().unwrap_or_else(any_normal),
        point,
    }
}

#[inline(always)]
fn to_segment<W: Wide>(point: W, [start, end]: [W; 2], max_distance: f64) -> Option<Separation<W>> {
    let offset = within(offset_from_segment(point, [start, end]), max_distance)?;
    Some(along(offset, point - offset, || (end - start).any_perpendicular()))
}

/// The vector to `point` from the closest point of a segment, at right angles to full precision.
#[inline(always)]
pub(super) fn offset_from_segment<W: Wide>(point: W, [start, end]: [W; 2]) -> W {
    let (edge, from_start, from_end) = (end - start, point - start, point - end);
    let beside = from_start.scaled_rejection(edge) / edge.length_squared();
    let is_past_start = from_start.dot(edge) > 0.0;
    let region =
        usize::from(is_past_start) + usize::from(is_past_start & (from_end.dot(edge) >= 0.0));
    [from_start, beside, from_end][region]
}

/// A point against a convex polygon in 2D, or a triangle in 3D.
fn to_polygon<W: Wide, const N: usize>(
    point: W,
    vertices: &[W; N],
    &DistanceInput { max_distance, tolerance, .. }: &DistanceInput,
) -> Option<Separation<W>> {
    let way = |i: usize| vertices[(i + 1) % N] - vertices[i];
    // Twice the area, out of the page in 2D.
    let area = if W::IS_3D {
        triangle_normal(vertices[0], vertices[1], vertices[2]).to_3d()
    } else {
        (vertices[2] - vertices[0]).to_3d().cross((vertices[N - 1] - vertices[1]).to_3d())
    };
    let (mut longest, mut inset) = (0.0, f64::INFINITY);
    for (index, &vertex) in vertices.iter().enumerate() {
        let turn = way(index).to_3d().cross((point - vertex).to_3d());
        inset = min(if W::IS_2D { turn.z * area.z } else { turn.dot(area) }, inset);
        longest = max(way(index).length_squared(), longest);
    }
    if area.length_squared() <= tolerance * tolerance * longest {
        return to_collapsed(point, vertices, max_distance);
    }
    let (nearest, squared) = nearest_edge(point, vertices);
    let (is_within, height) = (inset >= 0.0, (point - vertices[0]).to_3d().dot(area));
    let limit = (max_distance + tolerance) * (max_distance + tolerance);
    let is_high = W::IS_3D && height * height > limit * area.length_squared();
    if is_high | !is_within & (squared > limit) {
        return None;
    }
    let face = || {
        let length = area.length();
        let (normal, distance) =
            (W::from_3d(area / length.copysign(height)), height.abs() / length);
        Separation { distance, normal, point: point - normal * distance }
    };
    if W::IS_3D && is_within {
        return Some(face());
    }
    let edge = [vertices[nearest], vertices[if nearest + 1 < N { nearest + 1 } else { 0 }]];
    let offset = offset_from_segment(point, edge);
    let mut separation = along(offset, point - offset, || W::AXES[1]);
    if is_within || separation.distance <= tolerance {
        separation.normal = if W::IS_3D {
            face().normal
        } else {
            ((edge[0] - edge[1]).perp() * area.z).normalized().unwrap_or(separation.normal)
        };
        separation.distance = if is_within { -separation.distance } else { separation.distance };
    }
    Some(separation)
}

/// A point against a polygon whose vertices lie on a line.
#[cold]
fn to_collapsed<W: Wide>(point: W, vertices: &[W], max_distance: f64) -> Option<Separation<W>> {
    let farthest_from = |from: W| {
        let away = |vertex: W| (vertex - from).length_squared();
        vertices.iter().fold(from, |best, &next| if away(next) > away(best) { next } else { best })
    };
    let end = farthest_from(vertices[0]);
    to_segment(point, [farthest_from(end), end], max_distance)
}

/// A point against a well-conditioned 2D hull. The closest point is on the edge whose line the point
/// is farthest outside of.
#[inline(always)]
fn to_polygon_hull<W: Wide>(
    point: W,
    hull: &Polytope<W>,
    transform: &Transform<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let local = transform.rotation.inverse_apply(point - transform.translation);
    let (side, height, edge) = nearest_side(local, hull, transform.scale);
    if height > input.max_distance {
        return None;
    }
    let spokes = edge.map_inline(|end| local - end);
    let tangent = hull.normals()[side].perp();
    let (is_before, is_after) = (spokes[0].dot(tangent) < 0.0, spokes[1].dot(tangent) > 0.0);
    let (distance, normal) = if (is_before | is_after) & (height > 0.0) {
        let spoke = spokes[usize::from(is_after)];
        if spoke.max_abs() <= input.near_contact() {
            // So near a vertex, rounding may have picked the wrong one of its edges.
            return gjk_epa(&Core::Point(point), &Core::Hull(hull, *transform), input);
        }
        (spoke.length(), spoke / spoke.length())
    } else {
        (height, hull.normals()[side])
    };
    let normal = transform.rotation.apply(normal);
    Some(Separation { distance, normal, point: point - normal * distance })
}

/// The separation of a ball and a sharp box, if it is clearly not zero and clearly within `margin`. It declines
/// numbers that are not finite.
#[inline(always)]
pub(crate) fn ball_to_cuboid<W: Wide>(
    (center, radius): (W, f64),
    cuboid: &Cuboid<W>,
    margin: f64,
) -> Result<Separation<W>, NoHit> {
    // If the shapes nearly touch, the box's centre is no larger than these.
    let doubt = NEAR_CONTACT * ((center.abs() + cuboid.half_extents).sum() + radius);
    let reach = max(margin, 0.0) * (1.0 + NEAR_CONTACT) + radius + doubt;
    let cores = to_cuboid(center, cuboid, reach).ok_or(NoHit::Miss)?;
    let separation =
        Separation { distance: cores.distance - radius, normal: cores.normal + W::ZERO, ..cores };
    let spoilt = 0.0 * cuboid.rotation.nan_probe().sum();
    let is_clear =
        min(separation.distance.abs(), margin * (1.0 - NEAR_CONTACT) - separation.distance)
            > doubt + spoilt;
    if is_clear { Ok(separation) } else { Err(NoHit::TooCloseToCall) }
}

/// Clamps the point on each of the box's axes; from inside, leaves by the nearest face.
#[inline(always)]
fn to_cuboid<W: Wide>(point: W, cuboid: &Cuboid<W>, max_distance: f64) -> Option<Separation<W>> {
    let local = cuboid.local_point(point);
    let excess = local.abs() - cuboid.half_extents;
    let outside = within(excess.max(W::ZERO), max_distance)?;
    let squared = outside.length_squared();
    let (distance, way) = if squared > 0.0 {
        let distance = sqrt(squared);
        (distance, outside / distance)
    } else {
        let (mut face, mut height) = (0, excess[0]);
        for axis in 1..W::DIM {
            face = select_unpredictable(excess[axis] > height, axis, face);
            height = max(excess[axis], height);
        }
        (height, W::AXES[face])
    };
    let normal = cuboid.rotation.apply(W::from_fn(|axis| way[axis].copysign(local[axis])));
    // With no negative zero in the point, a caller may skip adding a radius of zero and get the same bits.
    Some(Separation { distance, normal, point: (point + W::ZERO) - normal * distance })
}

/// Works in the section through the axis, with x away from it and y along it.
#[inline(always)]
fn to_cone<W: Wide>(point: W, cone: &TruncatedCone<W>, max_distance: f64) -> Option<Separation<W>> {
    let (spoke, height, [low, high]) = (point - cone.ends[0], cone.height(), cone.radii);
    let (radial, y) = (spoke.scaled_rejection(cone.axis), spoke.dot(cone.axis));
    let x = radial.length();
    let side_normal = match low == high {
        true => DVec2::X,
        false => DVec2::new(height, low - high).normalized().unwrap_or(DVec2::X),
    };
    let (from_low, from_high) = (DVec2::new(x - low, y), DVec2::new(x - high, y - height));
    let (below, above, beside) = (-y, y - height, from_low.dot(side_normal));
    if max(max(below, above), beside) > max_distance {
        return None;
    }
    let is_top = above > below;
    let (beyond, from_cap_rim) = (max(below, above), select(is_top, from_high, from_low));
    let is_on_cap = (beyond >= min(beside, 0.0)) & (from_cap_rim.x <= 0.0);
    let is_past_high = from_high.dot(side_normal.perp()) > 0.0;
    let is_past_end = (from_low.dot(side_normal.perp()) < 0.0) | is_past_high;
    let (distance, normal) =
        if is_past_end & !is_on_cap & (!is_past_high | (max(beyond, beside) > 0.0)) {
            let offset = select(is_past_high, from_high, from_low);
            (offset.length(), offset.normalized().unwrap_or(side_normal))
        } else {
            let face = usize::from(is_on_cap) + usize::from(is_on_cap & is_top);
            [(beside, side_normal), (below, DVec2::NEG_Y), (above, DVec2::Y)][face]
        };
    let normal = cone.outward(spoke) * normal.x + cone.axis * normal.y + W::ZERO;
    Some(Separation { distance, normal, point: point - normal * distance })
}
