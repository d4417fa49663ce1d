//! Where a ray enters a core, in closed form.
//!
//! Balls, boxes and hulls that come here are always decided. The other routines answer only when the result
//! is clear, and leave a ray that grazes an edge, or starts on the surface, to the general solver.

use super::point::offset_from_segment;
use crate::math::tolerance::{CLEAR_CUT, CLEAR_CUT_SINE_SQUARED, TOUCHING};
use crate::math::{MapInline, Transform, Wide, max, min, sqrt};
use crate::shapes::{Cuboid, Polytope, RayInput, TruncatedCone};
use core::hint::select_unpredictable;

/// Where a ray meets a shape.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RayOutput<W> {
    pub distance: f64,
    pub normal: W,
}

impl<W: Wide> RayOutput<W> {
    /// The hit of a ray that starts in or on a solid.
    #[inline]
    pub fn from_inside(ray: &RayInput<W>) -> Self {
        Self { distance: 0.0, normal: W::ZERO - ray.direction }
    }
}

/// What a closed form found. A hit may be beyond the ray's maximum distance.
pub(super) enum Entry<W> {
    Miss,
    Hit(RayOutput<W>),
    /// The ray starts in or on the shape.
    Inside,
    TooCloseToCall,
}

#[inline(always)]
fn hit<W: Wide>(distance: f64, normal: W) -> Entry<W> {
    Entry::Hit(RayOutput { distance, normal: normal + W::ZERO })
}

#[inline(always)]
fn hit_with_normal_along<W: Wide>(distance: f64, outward: W) -> Entry<W> {
    outward.normalized().map_or(Entry::TooCloseToCall, |normal| hit(distance, normal))
}

/// Works from the ray's closest point to the centre, which stays accurate from far away (Haines and
/// others, 2019).
#[inline(always)]
pub(super) fn ball<W: Wide>(ray: &RayInput<W>, center: W, radius: f64, tolerance: f64) -> Entry<W> {
    let (offset, outer) = (ray.origin - center, radius + tolerance);
    if offset.length_squared() <= outer * outer {
        return Entry::Inside;
    }
    let (ahead, aside) = (-offset.dot(ray.direction), offset.scaled_rejection(ray.direction));
    if min(ahead, outer * outer - aside.length_squared()) < 0.0 {
        return Entry::Miss;
    }
    if radius <= tolerance {
        return hit(max(ahead - radius, 0.0), -ray.direction);
    }
    // A ray that only touches within the tolerance is at more than the radius from the centre.
    let spare = radius * radius - aside.length_squared();
    let half_chord = sqrt(max(spare, 0.0));
    let length = if spare > 0.0 { radius } else { aside.length() };
    hit(max(ahead - half_chord, 0.0), (aside - ray.direction * half_chord) / length)
}

/// The slab test, with each face pushed out by the tolerance so that faces and edges are hit.
#[inline(always)]
pub(super) fn cuboid<W: Wide>(ray: &RayInput<W>, cuboid: &Cuboid<W>, tolerance: f64) -> Entry<W> {
    let (origin, direction) =
        (cuboid.local_point(ray.origin), cuboid.rotation.inverse_apply(ray.direction));
    // Mirrored so that the ray rises on every axis.
    let (sign, speed) = (W::from_fn(|axis| 1f64.copysign(direction[axis])), direction.abs());
    let (ahead, half) = (-origin.mul_elements(sign), cuboid.half_extents + W::splat(tolerance));
    let per_unit = W::from_fn(|axis| 1.0 / speed[axis]);
    let (near, far) =
        ((ahead - half).mul_elements(per_unit), (ahead + half).mul_elements(per_unit));
    let (mut enter, mut leave, mut face) = (0.0, f64::MAX, 0);
    for axis in 0..W::DIM {
        face = select_unpredictable(near[axis] > enter, axis, face);
        (enter, leave) = (max(near[axis], enter), min(far[axis], leave));
    }
    if enter > leave {
        return Entry::Miss;
    }
    if enter == 0.0 {
        return Entry::Inside;
    }
    let pick = W::AXES[face];
    // A ray that runs along the face, within the tolerance, may leave before it reaches the face itself.
    let distance = min((ahead - cuboid.half_extents).dot(pick) / speed.dot(pick), leave);
    hit(distance, cuboid.rotation.apply(-sign.mul_elements(pick)))
}

/// Clips the ray to each face's plane, pushed out by the tolerance (Cyrus and Beck, 1978).
pub(super) fn hull<W: Wide>(
    ray: &RayInput<W>,
    hull: &Polytope<W>,
    transform: &Transform<W>,
    tolerance: f64,
) -> Entry<W> {
    let origin = transform.rotation.inverse_apply(ray.origin - transform.translation);
    let direction = transform.rotation.inverse_apply(ray.direction);
    let height =
        |face: usize| hull.normals()[face].dot(origin - hull.face_points()[face] * transform.scale);
    let (mut enter, mut leave, mut entered) = (0.0, f64::MAX, 0);
    for (face, normal) in hull.normals().iter().enumerate() {
        // Adding zero makes a parallel face one that the ray leaves by, at once or never.
        let rise = normal.dot(direction) + 0.0;
        let crossing = (tolerance - height(face)) / rise;
        let entering = select_unpredictable(rise < 0.0, crossing, 0.0);
        entered = select_unpredictable(entering > enter, face, entered);
        enter = max(entering, enter);
        leave = min(select_unpredictable(rise < 0.0, f64::MAX, crossing), leave);
    }
    if enter > leave {
        return Entry::Miss;
    }
    if enter == 0.0 {
        return Entry::Inside;
    }
    let normal = hull.normals()[entered];
    hit(min(-height(entered) / normal.dot(direction), leave), transform.rotation.apply(normal))
}

/// A segment or a convex polygon in 2D: the ray's line crosses the two edges whose ends are on
/// different sides of it.
pub(super) fn polygon<W: Wide>(ray: &RayInput<W>, vertices: &[W], tolerance: f64) -> Entry<W> {
    let (doubt, left) = (tolerance * (CLEAR_CUT / TOUCHING), ray.direction.perp());
    let (mut on_left, mut nearest) = (0u32, f64::INFINITY);
    for (index, &vertex) in vertices.iter().enumerate() {
        let side = (vertex - ray.origin).dot(left);
        (on_left, nearest) = (on_left | u32::from(side > 0.0) << index, min(side.abs(), nearest));
    }
    if nearest <= doubt {
        return Entry::TooCloseToCall;
    }
    let last = vertices.len() - 1;
    let crossed = on_left ^ (on_left >> 1 | (on_left & 1) << last);
    if crossed == 0 {
        return Entry::Miss;
    }
    let crossing = |edge: u32| {
        let start = vertices[edge as usize];
        let end = vertices[if edge as usize == last { 0 } else { edge as usize + 1 }];
        let normal = (end - start).perp();
        let (height, rise) = ((start - ray.origin).dot(normal), normal.dot(ray.direction));
        (height / rise, normal * -1f64.copysign(rise), height.abs() - doubt * normal.max_abs())
    };
    let (first, second) = (crossing(crossed.trailing_zeros()), crossing(crossed.ilog2()));
    let (enter, leave) = (min(first.0, second.0), max(first.0, second.0));
    if min(first.2, second.2) <= 0.0 {
        Entry::TooCloseToCall
    } else if enter > 0.0 {
        hit_with_normal_along(enter, select_unpredictable(first.0 < second.0, first.1, second.1))
    } else if leave > 0.0 {
        Entry::Inside
    } else {
        Entry::Miss
    }
}

/// A triangle in 3D, by barycentric coordinates (Möller and Trumbore, 1997).
#[inline(always)]
pub(super) fn triangle<W: Wide>(
    ray: &RayInput<W>,
    &[a, b, c]: &[W; 3],
    tolerance: f64,
) -> Entry<W> {
    let (ab, ac, spoke) = (b - a, c - a, ray.origin - a);
    let (normal, sideways) = (ab.cross(ac), spoke.cross(ray.direction));
    let approach = -normal.dot(ray.direction);
    // Each is multiplied by `approach`, so the ray passes through if all have one sign.
    let (of_b, of_c) = (ac.dot(sideways), -ab.dot(sideways));
    let of_a = approach - (of_b + of_c);
    let inset = max(min(min(of_b, of_c), of_a), -max(max(of_b, of_c), of_a));

    let (size, doubt) = (ab.abs().max(ac.abs()).max_element(), tolerance * (CLEAR_CUT / TOUCHING));
    if inset < -doubt * size {
        return Entry::Miss;
    }
    let (squared, height) = (normal.length_squared(), spoke.dot(normal));
    let is_sliver = squared <= CLEAR_CUT_SINE_SQUARED * ab.length_squared() * ac.length_squared();
    if is_sliver | (inset <= doubt * size) | (height.abs() <= doubt * size * size) {
        return Entry::TooCloseToCall;
    }
    if (height < 0.0) != (approach < 0.0) {
        return Entry::Miss;
    }
    hit(height / approach, normal / sqrt(squared).copysign(approach))
}

/// The ray enters the endless cylinder around the segment either on the capsule, or beyond one end,
/// where it can only hit that end's ball.
#[inline(always)]
pub(super) fn capsule<W: Wide>(
    ray: &RayInput<W>,
    ends: [W; 2],
    radius: f64,
    tolerance: f64,
) -> Entry<W> {
    let (axis, spoke, outer) = (ends[1] - ends[0], ray.origin - ends[0], radius + tolerance);
    // In 2D nearly every line meets the cylinder, but one that has both ends to a side is a plain miss.
    if W::IS_2D {
        let [a, b] = ends.map_inline(|end| (end - ray.origin).dot(ray.direction.perp()));
        if max(min(a, b), -max(a, b)) > outer + tolerance {
            return Entry::Miss;
        }
    }
    let is_inside = || offset_from_segment(ray.origin, ends).length_squared() <= outer * outer;
    // The origin and the direction, seen along the axis and times its squared length.
    let (start, drift) = (spoke.scaled_rejection(axis), ray.direction.scaled_rejection(axis));
    let (squared, speed) = (axis.length_squared(), drift.length_squared());
    let end_ball = |is_last: bool| {
        ball(ray, select_unpredictable(is_last, ends[1], ends[0]), radius, tolerance)
    };
    if speed == 0.0 {
        return if is_inside() { Entry::Inside } else { end_ball(axis.dot(ray.direction) < 0.0) };
    }
    let doubt = tolerance * (CLEAR_CUT / TOUCHING);
    let (per_speed, scale) = (1.0 / speed, squared * squared);
    let nearest = -start.dot(drift) * per_speed;
    let aside = start + drift * nearest;
    let spare = radius * radius * scale - aside.length_squared();
    if (spare.abs() <= 2.0 * doubt * radius * scale)
        | (radius <= doubt)
        | (speed < CLEAR_CUT_SINE_SQUARED * CLEAR_CUT_SINE_SQUARED * scale)
    {
        return Entry::TooCloseToCall;
    }
    if spare < 0.0 {
        return Entry::Miss;
    }
    let half_chord = sqrt(spare * per_speed);
    let distance = max(nearest - half_chord, 0.0);
    if start.length_squared() <= (radius + doubt) * (radius + doubt) * scale && is_inside() {
        return Entry::Inside;
    }
    let along = (spoke + ray.direction * distance).dot(axis);
    if min(along, squared - along) < 0.0 {
        return end_ball(along > 0.0);
    }
    if distance == 0.0 {
        return Entry::Miss;
    }
    hit_with_normal_along(distance, aside - drift * half_chord)
}

/// Clips the ray to the planes of the caps, and then solves the side's quadratic.
pub(super) fn cone<W: Wide>(
    ray: &RayInput<W>,
    cone: &TruncatedCone<W>,
    tolerance: f64,
) -> Entry<W> {
    let (height, [low, high], axis) = (cone.height(), cone.radii, cone.axis);
    let (size, doubt) = (low + height, tolerance * (CLEAR_CUT / TOUCHING));
    let slope = (high - low) / height;
    if min(height, low) <= doubt || slope * slope * CLEAR_CUT_SINE_SQUARED > 1.0 {
        return Entry::TooCloseToCall;
    }
    // Distances are measured from where the ray passes the base, which keeps the quadratic's digits.
    let (spoke, rise) = (ray.origin - cone.ends[0], ray.direction.dot(axis));
    let (lead, near) = (-spoke.dot(ray.direction), spoke.scaled_rejection(ray.direction));
    let y = near.dot(axis);
    let (radial, drift) = (near - axis * y, ray.direction - axis * rise);
    let (radius, growth) = (low + slope * y, slope * rise);
    // The squared distance from the axis, less the squared radius, is a·t² + 2·b·t + c.
    let (a, b) = (drift.length_squared() - growth * growth, radial.dot(drift) - radius * growth);
    let c = radial.length_squared() - radius * radius;
    let excess = |t: f64| (a * t + 2.0 * b) * t + c;
    let area_doubt = 4.0 * doubt * size * (1.0 + slope * slope);

    let (to_low, to_high) = (-y / rise, (height - y) / rise);
    let (to_cap, leave) = (min(to_low, to_high), max(to_low, to_high));
    let (start, origin_y) = (max(to_cap, -lead), spoke.dot(axis));
    if min(origin_y.abs(), (origin_y - height).abs()) <= doubt {
        return Entry::TooCloseToCall;
    }
    // All of the shape is within `size` of the base.
    if (start > min(leave, size)) | (near.length_squared() > 4.0 * size * size) {
        return Entry::Miss;
    }
    let at_start = if start < -2.0 * size { f64::INFINITY } else { excess(start) };
    if at_start < -area_doubt {
        return if start == -lead {
            Entry::Inside
        } else {
            hit(lead + start, axis * -1f64.copysign(rise))
        };
    }
    let discriminant = b * b - a * c;
    if min(at_start, discriminant.abs()) <= area_doubt {
        return Entry::TooCloseToCall;
    }
    // The root at which the excess falls, in the form that does not cancel. It is NaN for a miss.
    let root = sqrt(discriminant);
    let t = if b < 0.0 { c / (root - b) } else { -(b + root) / a };
    if (leave.abs() <= 2.0 * size) & (excess(leave).abs() <= area_doubt) {
        return Entry::TooCloseToCall;
    }
    if !((t >= start) & (t <= leave)) {
        return Entry::Miss;
    }
    hit_with_normal_along(lead + t, radial + drift * t - axis * (slope * (radius + growth * t)))
}
