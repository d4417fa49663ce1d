//! What is particular to parry3d, and the races that are run in 3D only.

#[path = "shared/mod.rs"]
pub mod shared;

use crate::Peer;
use glam::Vec3;
use harness::{Tally, keep};
use parry::bounding_volume::BoundingVolume;
use parry::math::{Pose, Rotation, Vector};
use parry::query::{Ray, RayCast};
use parry::shape::{ConvexPolyhedron, HeightField, HeightFieldCellStatus, SharedShape, TriMesh};
use parry::utils::{Array2, hashmap::HashMap};
use parry3d as parry;
use scenes::bodies::{Body, Crowd};
use scenes::mesh::{Heights, Mesh};
use scenes::{MARGIN, Place, Solid};
use shared::{Manifolds, Tree, shape, vector, vectors};

pub fn pose(place: Place) -> Pose {
    Pose::from_parts(vector(place.at), Rotation::from_array(place.turn.to_array()))
}

/// A shape that exists in this dimension only.
fn own_shape(solid: &Solid) -> SharedShape {
    match *solid {
        Solid::Cylinder { half_height, radius } => SharedShape::cylinder(half_height, radius),
        Solid::Cone { half_height, radius } => SharedShape::cone(half_height, radius),
        Solid::Mesh(ref mesh) => SharedShape::new(tri_mesh(mesh)),
        Solid::HeightField(ref heights) => SharedShape::new(height_field(heights)),
        _ => unreachable!("{solid:?} is not 3D"),
    }
}

/// Without `FIX_INTERNAL_EDGES`, which would add to parry's work.
fn tri_mesh(mesh: &Mesh) -> TriMesh {
    TriMesh::new(vectors(&mesh.vertices), mesh.triangles.clone()).expect("a valid mesh")
}

fn height_field(heights: &Heights) -> HeightField {
    let Heights { side, ref values, .. } = *heights;
    let grid = Array2::from_fn(side, side, |row, column| values[row * side + column]);
    let mut field = HeightField::new(grid, Vector::new(heights.width(), 1.0, heights.width()));
    // This splits each cell on the same diagonal as carom does.
    for (row, column) in
        (0..side - 1).flat_map(|row| (0..side - 1).map(move |column| (row, column)))
    {
        field.set_cell_status(row, column, HeightFieldCellStatus::ZIGZAG_SUBDIVISION);
    }
    field
}

/// Each ray, and its length.
pub fn rays(rays: &[scenes::rays::Ray]) -> Vec<(Ray, f32)> {
    rays.iter().map(|&ray| shared::ray(ray)).collect()
}

pub fn first_hits(mesh: &Mesh, input: &[scenes::rays::Ray]) -> Peer {
    let mesh = tri_mesh(mesh);
    Peer::each("parry", rays(input), move |(ray, length)| {
        keep(mesh.cast_local_ray_and_get_normal(ray, *length, false)).map(|hit| hit.time_of_impact)
    })
}

/// Whether each ray hits. It is parry's quickest way to test a segment.
pub fn height_field_hits(heights: &Heights, input: &[scenes::rays::Ray]) -> Peer {
    let field = height_field(heights);
    Peer::each("parry", rays(input), move |(ray, length)| {
        field.intersects_local_ray(ray, *length).then_some(0.0)
    })
}

pub fn build_mesh(mesh: &Mesh) -> Peer {
    let input = (vectors(&mesh.vertices), mesh.triangles.clone());
    Peer::prepared(
        "parry",
        move || input.clone(),
        |input| {
            let (vertices, triangles) = std::mem::take(input);
            Tally::count(
                keep(TriMesh::new(vertices, triangles)).map_or(0, |mesh| mesh.indices().len()),
            )
        },
    )
}

pub fn build_hulls(clouds: &[Vec<Vec3>]) -> Peer {
    Peer::each("parry", clouds.iter().map(|cloud| vectors(cloud)).collect(), |points| {
        ConvexPolyhedron::from_convex_hull(points).map(|hull| hull.points().len() as f32)
    })
}

pub fn world_rays(bodies: &[Body], input: &[scenes::rays::Ray]) -> Peer {
    let bodies: Vec<_> = bodies.iter().map(|(solid, place)| (shape(solid), pose(*place))).collect();
    let boxes: Vec<_> = bodies.iter().map(|(shape, pose)| shape.compute_aabb(pose)).collect();
    let tree = Tree::build(&boxes).bvh;
    Peer::each("parry", rays(input), move |(ray, length)| {
        let cast = |index: u32, limit| {
            let (shape, pose) = &bodies[index as usize];
            shape.cast_ray_and_get_normal(pose, ray, limit, true)
        };
        let hit = tree.find_best(*length, |node, limit| node.cast_ray(ray, limit), cast);
        keep(hit).map(|(_, hit)| hit.time_of_impact)
    })
}

/// Finds the manifolds of every pair in each frame. A pair's cache is never dropped.
pub fn pile_frames(crowd: &Crowd) -> Peer {
    let (shapes, frames) = shared::convert_crowd(crowd);
    let bounds = |shape: &SharedShape, pose: &Pose| shape.compute_aabb(pose).loosened(MARGIN / 2.0);
    let mut tree =
        Tree::build(&shapes.iter().zip(&frames[0]).map(|(s, p)| bounds(s, p)).collect::<Vec<_>>());
    let mut caches: HashMap<(u32, u32), Manifolds> = HashMap::default();
    Peer::new("parry", move || {
        let mut total = Tally::default();
        for poses in &frames {
            tree.update(
                (0..).zip(shapes.iter().zip(poses).map(|(shape, pose)| bounds(shape, pose))),
            );
            tree.for_each_pair(|a, b| {
                let pair = (a.min(b), a.max(b));
                let [a, b] =
                    [pair.0, pair.1].map(|index| (&poses[index as usize], &shapes[index as usize]));
                total.add(caches.entry(pair).or_default().update(a, b, MARGIN));
            });
        }
        total
    })
}
