//! From a recipe to the oracle's model.

use super::Recipe;
use crate::oracle::{Ellipsoid, Hull, Model, Piece};
use carom::glam::{DMat3, DVec3};

impl Recipe {
    pub fn model(&self, dim: usize) -> Model {
        let piece = match self {
            Self::Aabb([a, b]) => Piece::around(box_corners(dim, *a, *b), 0.0),
            Self::Ball(center, radius) => Piece::around([*center], *radius),
            Self::Obb { center, half_extents: half, turn } => {
                Piece::around(box_corners(dim, -half, *half), 0.0).placed(1.0, turn.quat(), *center)
            }
            Self::Parallelogram([origin, u, v]) => {
                Piece::around([*origin, *u, *v, u + (v - origin)], 0.0)
            }
            Self::Segment(ends) => Piece::around(*ends, 0.0),
            Self::Capsule(ends, radius) => Piece::around(*ends, *radius),
            Self::Triangle(corners) => Piece::around(*corners, 0.0),
            Self::HalfSpace { point, normal } => {
                Piece::HalfSpace { point: *point, normal: normal.normalize() }
            }
            Self::Cylinder(ends, radius) => between_discs(*ends, [*radius; 2]),
            Self::Cone(ends, radius) => between_discs(*ends, [*radius, 0.0]),
            Self::ConvexHull(points) | Self::PointCloud(points) => {
                Piece::around(points.clone(), 0.0)
            }
            Self::Ellipsoid { center, axes: [x, y, z] } => around_ellipsoids([Ellipsoid {
                center: *center,
                axes: DMat3::from_cols(*x, *y, *z),
            }]),
            Self::Rounded(shape, radius) => match shape.model(dim).pieces.remove(0) {
                Piece::Hull(hull) => Piece::Hull(Hull { radius: hull.radius + radius, ..hull }),
                Piece::HalfSpace { .. } => panic!("a half-space cannot be rounded"),
            },
            Self::Posed { shape, translation, turn, scale } => {
                return shape
                    .model(dim)
                    .map(|piece| piece.placed(*scale, turn.quat(), *translation));
            }
        };
        Model { dim, pieces: vec![piece] }
    }
}

/// Corner `i` takes its coordinate on an axis from `b` if that bit of `i` is set.
pub fn box_corners(dim: usize, a: DVec3, b: DVec3) -> impl Iterator<Item = DVec3> {
    let corner =
        move |i: usize| [0, 1, 2].map(|axis| if i >> axis & 1 == 1 { b[axis] } else { a[axis] });
    (0..1 << dim).map(corner).map(DVec3::from)
}

fn between_discs(ends: [DVec3; 2], radii: [f64; 2]) -> Piece {
    // The library's documented choice for a disc with no axis.
    let (u, v) = (ends[1] - ends[0]).normalize_or(DVec3::Y).any_orthonormal_pair();
    let unit_disc = DMat3::from_cols(u, v, DVec3::ZERO);
    around_ellipsoids(
        [0, 1].map(|end| Ellipsoid { center: ends[end], axes: unit_disc * radii[end] }),
    )
}

fn around_ellipsoids(ellipsoids: impl Into<Vec<Ellipsoid>>) -> Piece {
    Piece::Hull(Hull { ellipsoids: ellipsoids.into(), ..Hull::default() })
}
