//! From points to a polytope, whatever dimension they span.

use super::exact::{InputPoint, orient2d, orient3d, scaled_points};
use super::merge::merge_coplanar;
use super::order::sorted_points;
use super::quickhull::HullBuilder;
use crate::math::Wide;
use crate::shapes::{IndexLists, Polytope};
use alloc::{vec, vec::Vec};

/// The hull of finite points, at least one. It depends on neither their order nor the inner ones.
#[inline(never)]
pub(crate) fn hull_of<W: Wide>(points: &[W]) -> Polytope<W> {
    let (vertices, faces) = vertices_and_faces(scaled_points(points), W::DIM);
    Polytope::new(vertices.iter().map(|vertex| points[vertex.index as usize]).collect(), faces)
}

/// The triangles of the hull of points that are in general position. None if the first four are in one plane.
#[cfg(feature = "cook")]
pub(crate) fn hull_triangles(points: &[glam::DVec3]) -> Vec<[u32; 3]> {
    match &scaled_points(points)[..] {
        points @ &[a, b, c, d, ..] if orient3d([a.at, b.at, c.at], d.at) != 0.0 => {
            let faces = HullBuilder::around(points, [a, b, c, d]).faces.into_iter();
            faces.filter(|face| !face.is_removed).map(|face| face.vertices).collect()
        }
        _ => Vec::new(),
    }
}

/// The normal of a flat face with these corners, as long as the face is large.
#[cfg(feature = "cook")]
pub(crate) fn vector_area(points: &[glam::DVec3], face: &[u32]) -> glam::DVec3 {
    let at = |corner: u32| points[corner as usize] - points[face[0] as usize];
    face[1..].windows(2).map(|edge| 0.5 * at(edge[0]).cross(at(edge[1]))).sum()
}

fn vertices_and_faces(points: Vec<InputPoint>, dim: usize) -> (Vec<InputPoint>, IndexLists) {
    let end =
        |way| points.iter().fold(points[0], |end, &s| if s.order(&end) == way { s } else { end });
    let (first, last) = (end(core::cmp::Ordering::Less), end(core::cmp::Ordering::Greater));
    if first.at == last.at {
        return (vec![first], edges(0));
    }
    let off_the_line = points.iter().find_map(|&point| {
        let axis = (0..3).rfind(|&axis| orient2d([first.at, last.at, point.at], axis) != 0.0)?;
        Some((point, axis))
    });
    let Some((third, axis)) = off_the_line else {
        return (vec![first, last], edges(if dim == 2 { 2 } else { 0 }));
    };
    let plane = [first.at, last.at, third.at];
    if dim == 3
        && let Some(&fourth) = points.iter().find(|point| orient3d(plane, point.at) != 0.0)
    {
        return merge_coplanar(&HullBuilder::around(&points, [first, last, third, fourth]));
    }
    let ring = ring(&points, axis);
    let count = ring.len() as u32;
    (ring, if dim == 2 { edges(count) } else { two_sides(count) })
}

fn edges(vertices: u32) -> IndexLists {
    let mut edges = IndexLists::with_capacity(vertices as usize, 2 * vertices as usize);
    for vertex in 0..vertices {
        edges.items.extend_from_slice(&[vertex, (vertex + 1) % vertices]);
        edges.end_list();
    }
    edges
}

fn two_sides(vertices: u32) -> IndexLists {
    let mut sides = IndexLists::with_capacity(2, 2 * vertices as usize);
    for is_back in [false, true] {
        (0..vertices).for_each(|i| sides.items.push(if is_back { vertices - 1 - i } else { i }));
        sides.end_list();
    }
    sides
}

/// The vertices of coplanar points, anticlockwise around `axis`: Andrew's monotone chain (1979).
fn ring(points: &[InputPoint], axis: usize) -> Vec<InputPoint> {
    let mut points = sorted_points(points);
    points.dedup_by(|later, earlier| later.at == earlier.at);
    let mut ring: Vec<InputPoint> = Vec::new();
    for _half in 0..2 {
        let start = ring.len();
        for &point in &points {
            while let [.., a, b] = ring[start..]
                && orient2d([a.at, b.at, point.at], axis) <= 0.0
            {
                ring.pop();
            }
            ring.push(point);
        }
        // The other half starts there.
        ring.pop();
        points.reverse();
    }
    ring
}
