//! Closed forms for a segment against a segment or a triangle. See Ericson (2005), chapter 5.

use super::gjk_epa::gjk_epa;
use super::point::offset_from_segment;

use super::separation::{DistanceInput, Separation};
use crate::math::tolerance::PARALLEL_SINE_SQUARED;
use crate::math::{Best, MapInline, Wide, clamp, max, min};
use crate::shapes::Core;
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
