//! Closed forms for a segment against a segment, a triangle or a box. See Ericson (2005), chapter 5.

use super::gjk_epa::gjk_epa;
use super::point::offset_from_segment;
use super::sat_box;
use super::separation::{DistanceInput, Separation};
use crate::math::tolerance::{NOISY_NORMAL_RANGE, PARALLEL_SINE_SQUARED};
use crate::math::{Best, MapInline, Rotation, Wide, clamp, max, min};
use crate::shapes::{Core, Cuboid};
use core::hint::select_unpredictable;

/// Segments that nearly meet or are nearly parallel go on to GJK.
pub(super) fn to_segment<W: Wide>(
    a: &[W; 2],
    b: &[W; 2],
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (way_a, way_b, between) = (a[1] - a[0], b[1] - b[0], b[0] - a[0]);
    let cross = |u: W, v: W| u.to_3d().cross(v.to_3d());
    let (across, square_a, square_b) =
        (cross(way_a, way_b), way_a.length_squared(), way_b.length_squared());
    let squared = across.length_squared();
    // Where the lines are nearest, and then each segment's nearest point to the other's in turn.
    let on_line_a = if W::IS_2D {
        cross(between, way_b).z / across.z
    } else {
        cross(between, way_b).dot(across) / squared
    };
    let (per_a, per_b, shared) = (1.0 / square_a, 1.0 / square_b, way_a.dot(way_b));
    let on_line_b = (clamp(on_line_a, 0.0, 1.0) * shared - between.dot(way_b)) * per_b;
    let on_b = clamp(on_line_b, 0.0, 1.0);
    let on_a = clamp((on_b * shared + between.dot(way_a)) * per_a, 0.0, 1.0);
    let offset = way_a * on_a - way_b * on_b - between;
    let (distance_squared, near) = (offset.length_squared(), input.near_contact());
    if distance_squared > (input.max_distance + near) * (input.max_distance + near) {
        return None;
    }

    let general = || gjk_epa(&Core::Segment(*a), &Core::Segment(*b), input);
    let (inset_a, inset_b) = (min(on_line_a, 1.0 - on_line_a), min(on_line_b, 1.0 - on_line_b));
    if (inset_a >= 0.0) & (inset_b >= 0.0) {
        if squared < PARALLEL_SINE_SQUARED * square_a * square_b {
            return general();
        }
        if W::IS_2D {
            let is_end_of_b = inset_b * inset_b * square_b < inset_a * inset_a * square_a;
            let (ends, line, share) =
                select_unpredictable(is_end_of_b, (b, a, &on_line_b), (a, b, &on_line_a));
            return Some(crossing(ends, usize::from(*share > 0.5), line).swapped_if(is_end_of_b));
        }
        let normal = W::from_3d(across).scaled_rejection(way_a).normalized()?;
        let height = -between.dot(normal);
        let (normal, point) = (normal * 1f64.copysign(height), b[0] + way_b * on_b);
        return Some(Separation { distance: height.abs(), normal, point });
    }
    if distance_squared <= near * near {
        return general();
    }
    // One of the closest points is an end, so measure again from there, to full precision.
    let is_end_of_b = (inset_b < 0.0) | (square_b == 0.0);
    let (ends, line, share) = select_unpredictable(is_end_of_b, (b, a, &on_b), (a, b, &on_line_a));
    let end = ends[usize::from(*share > 0.5)];
    let offset = offset_from_segment(end, *line);
    let distance = offset.length();
    Some(
        Separation { distance, normal: offset / distance, point: end - offset }
            .swapped_if(is_end_of_b),
    )
}

/// The penetration of a 2D segment whose `end` pokes through another, `line`.
#[inline(always)]
fn crossing<W: Wide>(ends: &[W; 2], end: usize, line: &[W; 2]) -> Separation<W> {
    let across = (line[1] - line[0]).perp();
    let normal = across / across.length().copysign(across.dot(ends[1 - end] - ends[end]));
    let distance = (ends[end] - line[0]).dot(normal);
    Separation { distance: min(distance, 0.0), normal, point: ends[end] - normal * distance }
}

/// The separation of a segment and a triangle in 3D, if they are clearly apart and a plane proves it.
///
/// The closest points are on an edge, or are an end and the point of the face below it.
#[inline(never)]
pub(super) fn to_triangle<W: Wide>(
    ends: &[W; 2],
    triangle: &[W; 3],
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (way, corners) = (ends[1] - ends[0], triangle.map_inline(|corner| corner - ends[0]));
    let edges = [corners[1] - corners[0], corners[2] - corners[1], corners[0] - corners[2]];
    let (front, square) = (edges[0].cross(edges[1]), way.length_squared());
    let per_square = 1.0 / square;
    // The offset to the segment from each candidate point, and that point.
    let from_edge = |index: usize| {
        let (start, edge) = (corners[index], edges[index]);
        let (shared, squared, along, aside) =
            (way.dot(edge), edge.length_squared(), start.dot(way), start.dot(edge));
        let on_line = (along * squared - aside * shared) / (square * squared - shared * shared);
        let on_edge = clamp((min(max(on_line, 0.0), 1.0) * shared - aside) / squared, 0.0, 1.0);
        let point = start + edge * on_edge;
        (way * clamp((on_edge * shared + along) * per_square, 0.0, 1.0) - point, point)
    };
    let height = -corners[0].dot(front);
    let end = way * f64::from(u8::from(height * way.dot(front) < 0.0));
    let inset = |index: usize| edges[index].cross(end - corners[index]).dot(front);
    let (offset, point) = if min(min(inset(0), inset(1)), inset(2)) > 0.0 {
        let offset = front * ((end - corners[0]).dot(front) / front.length_squared());
        (offset, end - offset)
    } else {
        let candidates = [0, 1, 2].map_inline(from_edge);
        let mut best = Best::NONE;
        (0..3).for_each(|index| best.consider(-candidates[index].0.length_squared(), index));
        candidates[best.1 % 3]
    };
    let distance = offset.length();
    let heights = corners.map_inline(|corner| corner.dot(offset));
    let proven = min(way.dot(offset), 0.0) - max(max(heights[0], heights[1]), heights[2]);
    (distance > input.near_contact() && proven >= (distance - input.tolerance) * distance)
        .then(|| Separation { distance, normal: offset / distance, point: ends[0] + point })
}

/// Zero if the segment is in the box.
#[inline(never)]
pub(super) fn distance_to_cuboid<W: Wide>(ends: &[W; 2], cuboid: &Cuboid<W>) -> f64 {
    let (start, half) = (cuboid.local_point(ends[0]), cuboid.half_extents);
    let way = cuboid.local_point(ends[1]) - start;
    let point = start + way * nearest_fraction(start, way, half);
    (point - point.max(-half).min(half)).length()
}

#[inline(never)]
pub(super) fn to_cuboid<W: Wide>(
    ends: [W; 2],
    cuboid: &Cuboid<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (start, end, half) =
        (cuboid.local_point(ends[0]), cuboid.local_point(ends[1]), cuboid.half_extents);
    let max_distance_squared = input.max_distance * input.max_distance;
    let beyond = (start.min(end).max(-start.max(end)) - half).max(W::ZERO);
    if beyond.length_squared() > max_distance_squared {
        return None;
    }
    let way = end - start;
    let fraction = nearest_fraction(start, way, half);
    let point = start + way * fraction;
    let mut offset = point - point.max(-half).min(half);
    let squared = offset.length_squared();
    let near = input.near_contact() * NOISY_NORMAL_RANGE;
    if squared <= near * near {
        if squared <= input.near_contact() * input.near_contact() {
            return sat_box::signed_distance(&as_cuboid(ends), cuboid, input);
        }
        // Beside an edge or vertex, rounding has turned the offset from a right angle.
        let passing = W::from_fn(|axis| if offset[axis] == 0.0 { 0.0 } else { way[axis] });
        let turned = offset.dot(passing) / passing.length_squared();
        if 0.0 < fraction && fraction < 1.0 && (passing * turned).max_abs() <= input.tolerance {
            offset -= passing * turned;
        }
    }
    if squared > max_distance_squared {
        return None;
    }
    let distance = offset.length();
    Some(Separation {
        distance,
        normal: cuboid.rotation.apply(offset / distance),
        point: cuboid.point(point - offset),
    })
}

/// The `t` in 0..=1 at which `start + t·way` is nearest to the box of these half extents.
///
/// The squared distance is convex, and its slope is straight between the places where the segment
/// crosses a face's plane. So the least lies between two neighbouring such places.
#[inline(always)]
pub(super) fn nearest_fraction<W: Wide>(start: W, way: W, half: W) -> f64 {
    let slope = |t: f64| {
        let point = start + way * t;
        (point - point.max(-half).min(half)).dot(way)
    };
    let (mut low, mut high) = (0.0, 1.0);
    let (mut falling, mut rising) = (slope(0.0), slope(1.0));
    for axis in 0..W::DIM {
        let per_unit = 1.0 / way[axis];
        for face in [-half[axis], half[axis]] {
            let t = clamp((face - start[axis]) * per_unit, 0.0, 1.0);
            let slope = slope(t);
            let before = slope <= 0.0;
            low = max(if before { t } else { 0.0 }, low);
            falling = max(if before { slope } else { falling }, falling);
            high = min(if before { 1.0 } else { t }, high);
            rising = min(if before { rising } else { slope }, rising);
        }
    }
    let fraction = if rising <= 0.0 { 1.0 } else { clamp(falling / (falling - rising), 0.0, 1.0) };
    low + (high - low) * fraction
}

/// The segment as a box of no width.
pub(super) fn as_cuboid<W: Wide>([start, end]: [W; 2]) -> Cuboid<W> {
    let along = (end - start).normalized().unwrap_or(W::AXES[0]);
    let side = along.any_perpendicular().scaled_rejection(along);
    let axes = [along, side, along.cross(side)];
    let rotation = Rotation { axes: W::axes_from_fn(|axis| axes[axis]) };
    Cuboid::new((start + end) * 0.5, W::AXES[0] * (start.distance(end) * 0.5), rotation)
}
