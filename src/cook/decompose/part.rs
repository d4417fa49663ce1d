//! The pieces that share a hull.

use super::Hull;
use super::piece::{Piece, Plane};
use crate::math::Aabb;
use crate::shapes::{Geometry, farthest, hull_triangles, vector_area};
use alloc::vec::Vec;
use glam::DVec3;

pub(super) struct Part {
    pub pieces: Vec<Piece>,
    pub hull: Hull,
}

impl Part {
    pub fn new(pieces: Vec<Piece>) -> Self {
        let hull = Hull::around(&Vec::from_iter(pieces.iter().flat_map(Piece::all_points)));
        Self { pieces, hull }
    }
}

/// About the volume of a hull with a coat of some thickness, which tells flat hulls apart too.
pub(super) fn bulk(hull: &Hull, coat: f64) -> f64 {
    let points = Vec::from_iter(hull.points());
    let cone = |face: &[u32]| {
        let area = vector_area(&points, face);
        area.dot(points[face[0] as usize] - points[0]) / 3.0 + area.length() * coat
    };
    let Aabb { min, max } = hull.aabb();
    hull.faces().map(cone).sum::<f64>() + min.distance(max) * coat * coat
}

/// About the [`bulk`] of the hull of some points, sooner.
pub(super) fn bulk_around(points: &[DVec3], coat: f64) -> f64 {
    // Shaken, no four are in one plane, which is what takes the exact predicates long.
    let shake = |index: u32| {
        DVec3::from_array(
            [0x9e37_79b9, 0x85eb_ca6b, 0xc2b2_ae35]
                .map(|odd| f64::from((index.wrapping_mul(odd) ^ odd).wrapping_mul(odd))),
        )
    };
    let points = Vec::from_iter(
        points
            .iter()
            .zip(1..)
            .map(|(&point, index)| (point - points[0]) + shake(index) * (coat / 1e12)),
    );
    let cone = |[a, b, c]: [DVec3; 3]| {
        let area = 0.5 * (b - a).cross(c - a);
        area.dot(a) / 3.0 + area.length() * coat
    };
    hull_triangles(&points)
        .into_iter()
        .map(|corners| cone(corners.map(|corner| points[corner as usize])))
        .sum()
}

/// The plane across the middle of a hull's length.
pub(super) fn bisector(hull: &Hull) -> Plane {
    let points = Vec::from_iter(hull.points());
    let size = hull.aabb().size();
    let ends = |way: DVec3| [-way, way].map(|way| points[farthest(&points, way)]);
    let [from, to] = ends(DVec3::AXES[size.max_position()]);
    let [from, to] = ends(to - from);
    Plane { normal: (to - from).normalize_or(DVec3::X), point: from.midpoint(to) }
}

/// Towards the 26 faces, edges and corners of a cube.
pub(super) fn cube_directions() -> impl Iterator<Item = DVec3> {
    let way = |code: i32| DVec3::from_array([1, 3, 9].map(|place| f64::from(code / place % 3 - 1)));
    (0..27).map(way).filter(|&way| way != DVec3::ZERO)
}
