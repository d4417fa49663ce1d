//! Exact tests of which side of an edge or a triangle a point is on (Shewchuk, 1997).

use crate::math::{MapInline, Wide};
use core::cmp::Ordering;
use glam::{DVec2, DVec3, Vec3Swizzles};
use robust::{Coord, Coord3D};

fn sign(value: f64) -> Ordering {
    value.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
}

/// `Greater` if `point` is on the left of the line from `a` to `b`.
pub(super) fn orient2d(a: DVec2, b: DVec2, point: DVec2) -> Ordering {
    let [a, b, point] = [a, b, point].map_inline(|DVec2 { x, y }| Coord { x, y });
    sign(robust::orient2d(a, b, point))
}

/// Whether the ray from `point` along +x passes through a segment (2D) or a triangle (3D).
///
/// The ray is moved aside by an infinitely small step, so it passes through just one of the facets
/// at an edge or a vertex, and counting its crossings is exact.
pub(super) fn lies_ahead<W: Wide>(vertices: W::Axes, point: W) -> bool {
    if W::IS_2D {
        let [a, b, point] = [vertices[0], vertices[1], point].map_inline(W::to_2d);
        let rising = b.y > point.y;
        return rising != (a.y > point.y) && rising == orient2d(a, b, point).is_gt();
    }
    let [a, b, c, point] = [vertices[0], vertices[1], vertices[2], point].map_inline(W::to_3d);
    let passes = |from: DVec3, to: DVec3| {
        orient2d(from.yz(), to.yz(), point.yz()).then(sign(from.z - to.z)).then(sign(to.y - from.y))
    };
    let facing = passes(a, b);
    facing.is_ne() && facing == passes(b, c) && facing == passes(c, a) && {
        let [a, b, c, point] = [a, b, c, point].map_inline(|DVec3 { x, y, z }| Coord3D { x, y, z });
        sign(robust::orient3d(a, b, c, point)) == facing
    }
}

/// Whether the way between two points passes through a segment (2D) or a triangle (3D). `None` if
/// it may only touch it.
pub(crate) fn crosses<W: Wide>(vertices: &[W], from: W, to: W) -> Option<bool> {
    let orient = |points: [W; 4]| match W::DIM {
        2 => orient2d(points[0].to_2d(), points[1].to_2d(), points[3].to_2d()),
        _ => {
            let [a, b, c, d] =
                points.map_inline(W::to_3d).map_inline(|DVec3 { x, y, z }| Coord3D { x, y, z });
            sign(robust::orient3d(a, b, c, d))
        }
    };
    let (a, b, c) = (vertices[0], vertices[1], vertices[W::DIM - 1]);
    let ends = [orient([a, b, c, from]), orient([a, b, c, to])];
    if ends[0].is_ne() && ends[0] == ends[1] {
        return Some(false);
    }
    let sides = match W::DIM {
        2 => [orient([from, to, a, a]), orient([to, from, b, b]), orient([from, to, a, a])],
        _ => [orient([from, to, a, b]), orient([from, to, b, c]), orient([from, to, c, a])],
    };
    let misses = sides.contains(&Ordering::Less) && sides.contains(&Ordering::Greater);
    let is_clear = !ends.contains(&Ordering::Equal) && !sides.contains(&Ordering::Equal);
    (misses || is_clear).then_some(!misses)
}
