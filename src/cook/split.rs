//! Cutting a hull in two.

use crate::math::{Vector, ring_edges};
use crate::shapes::{AsShapeView, ConvexHull, HalfSpace, ShapeView};
use alloc::vec::Vec;

/// The parts of a hull that are inside a half-space and outside it. They share their corners on the cut.
///
/// A part that would only touch the plane is `None`, and a flat hull in the plane is inside. An invalid half-space holds
/// nothing.
///
/// ```
/// use carom::{cook, glam::{Vec2, vec2}, prelude::*, shapes::HalfSpace};
///
/// let wedge = ConvexHull::from_points(&[vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 4.0)])?;
/// let parts = cook::split_hull(&wedge, &HalfSpace::new(Vec2::Y * 2.0, Vec2::Y));
/// assert_eq!(parts.map(|part| part.unwrap().measure()), [6.0, 2.0]);
/// # Ok::<(), carom::Error>(())
/// ```
#[doc(alias("slice", "cut", "clip"))]
pub fn split_hull<V: Vector>(
    hull: &ConvexHull<V>,
    half_space: &HalfSpace<V>,
) -> [Option<ConvexHull<V>>; 2] {
    let ShapeView::HalfSpace(plane) = half_space.view() else { return [None, Some(hull.clone())] };
    let points = Vec::from_iter(hull.points().map(V::widen));
    let heights = Vec::from_iter(points.iter().map(|&point| plane.height(point)));
    if heights.iter().all(|&height| height <= 0.0) {
        return [Some(hull.clone()), None];
    } else if heights.iter().all(|&height| height >= 0.0) {
        return [None, Some(hull.clone())];
    }
    // Each edge is in two faces, once each way. In 2D a face is an edge there and back, and in 3D a segment has none.
    let faces = hull.faces().chain((hull.faces().len() == 0).then_some(&[0, 1][..]));
    let edges = faces.flat_map(ring_edges).map(|(a, b)| (a as usize, b as usize));
    let crossing = |(from, to): (usize, usize)| {
        let (start, end) = (points[from], points[to]);
        (start + (end - start) * (heights[from] / (heights[from] - heights[to])))
            .max(start.min(end))
            .min(start.max(end))
    };
    let cut = Vec::from_iter(
        edges.filter(|&(from, to)| heights[from] < 0.0 && heights[to] > 0.0).map(crossing),
    );
    [-1.0, 1.0].map(|side| {
        let own = points
            .iter()
            .zip(&heights)
            .filter(|(_, height)| *height * side >= 0.0)
            .map(|(point, _)| point);
        ConvexHull::from_points(&Vec::from_iter(own.chain(&cut).copied().map(V::narrow))).ok()
    })
}
