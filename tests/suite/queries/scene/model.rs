//! From a recipe to the oracle's model.

use super::super::oracle::{Ellipsoid, Hull, Model, Piece};
use super::{Recipe, grid_triangles};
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
            Self::Scaled(shape, factors) => {
                return shape.model(dim).map(|piece| piece.stretched(dim, *factors));
            }
            Self::Compound(children) => {
                return Model {
                    dim,
                    pieces: children.iter().flat_map(|child| child.model(dim).pieces).collect(),
                };
            }
            _ => return from_corners(dim, self.cells(dim)),
        };
        Model { dim, pieces: vec![piece] }
    }

    /// The exposed surface of a solid of many parts, other than a compound.
    pub fn boundary(&self, dim: usize) -> Option<Model> {
        let faces = match self {
            Self::Posed { shape, translation, turn, scale } => {
                return Some(
                    shape
                        .boundary(dim)?
                        .map(|piece| piece.placed(*scale, turn.quat(), *translation)),
                );
            }
            Self::Scaled(shape, factors) => {
                return Some(shape.boundary(dim)?.map(|piece| piece.stretched(dim, *factors)));
            }
            Self::TriMesh { vertices, triangles, hub: Some(_) } => faces(vertices, triangles),
            Self::SolidPolyline { outline, .. } | Self::Polygon { outline, .. } => ring(outline),
            Self::Frame { outline, hole } => [ring(outline), ring(hole)].concat(),
            Self::Tiles { .. } => unshared(self.cells(dim).iter().flat_map(|corners| {
                let side = |bit: usize, set| {
                    (0..corners.len()).filter(|i| i & bit == set).map(|i| corners[i]).collect()
                };
                (0..dim)
                    .flat_map(|axis| [side(1 << axis, 0), side(1 << axis, 1 << axis)])
                    .collect::<Vec<_>>()
            })),
            Self::HeightField { .. } => unshared(self.cells(dim).iter().flat_map(|prism| {
                let faces: [&[usize]; 5] =
                    [&[0, 1, 2], &[3, 4, 5], &[0, 1, 3, 4], &[1, 2, 4, 5], &[0, 2, 3, 5]];
                faces.map(|face| face.iter().map(|&i| prism[i]).collect())
            })),
            _ => return None,
        };
        Some(from_corners(dim, faces))
    }

    /// The corners of each convex piece of a shape of many parts.
    fn cells(&self, dim: usize) -> Vec<Corners> {
        let with_hub = |faces: Vec<Corners>, hub: &[DVec3]| {
            faces.iter().map(|face| [face, hub].concat()).collect()
        };
        match self {
            Self::TriMesh { vertices, triangles, hub } => {
                with_hub(faces(vertices, triangles), hub.as_slice())
            }
            Self::Polyline { points, is_closed: true } => ring(points),
            Self::Polyline { points, .. } => points.windows(2).map(Vec::from).collect(),
            Self::SolidPolyline { outline, hub } | Self::Polygon { outline, hub } => {
                with_hub(ring(outline), &[*hub])
            }
            Self::Frame { outline, hole } => ring(outline)
                .into_iter()
                .zip(ring(hole))
                .map(|(outer, inner)| [outer, inner].concat())
                .collect(),
            Self::Tiles { origin, cell_size, cells } => {
                let corner = |cell: [i32; 3], step: f64| {
                    origin + (DVec3::from(cell.map(f64::from)) + step) * cell_size
                };
                cells
                    .iter()
                    .map(|&cell| box_corners(dim, corner(cell, 0.0), corner(cell, 1.0)).collect())
                    .collect()
            }
            Self::HeightField { origin, spacing: [x, z], side, heights, base, holes } => {
                let at = |i: u32, y: f64| {
                    origin + DVec3::new(f64::from(i % side) * x, y, f64::from(i / side) * z)
                };
                let prism = |top: [u32; 3]| {
                    [top.map(|i| at(i, heights[i as usize])), top.map(|i| at(i, *base))].concat()
                };
                let triangles = grid_triangles(*side).into_iter().enumerate();
                triangles
                    .filter(|(i, _)| !holes.contains(&(i / 2)))
                    .map(|(_, top)| prism(top))
                    .collect()
            }
            _ => panic!("{self:?} has one part"),
        }
    }
}

type Corners = Vec<DVec3>;

fn from_corners(dim: usize, pieces: Vec<Corners>) -> Model {
    Model { dim, pieces: pieces.into_iter().map(|corners| Piece::around(corners, 0.0)).collect() }
}

fn faces(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Vec<Corners> {
    triangles.iter().map(|triangle| triangle.map(|i| vertices[i as usize]).into()).collect()
}

fn ring(points: &[DVec3]) -> Vec<Corners> {
    (0..points.len()).map(|i| vec![points[i], points[(i + 1) % points.len()]]).collect()
}

/// The faces that no two cells have in common.
fn unshared(faces: impl Iterator<Item = Corners>) -> Vec<Corners> {
    let faces = Vec::from_iter(faces);
    let is_same =
        |a: &Corners, b: &Corners| a.len() == b.len() && a.iter().all(|corner| b.contains(corner));
    faces
        .iter()
        .filter(|face| faces.iter().filter(|other| is_same(face, other)).count() == 1)
        .cloned()
        .collect()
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
