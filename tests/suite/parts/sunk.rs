//! Bodies that start sunk in a floor still meet the walls and steps on it.

use carom::glam::{Quat, Vec3, vec3};
use carom::prelude::*;

/// The hits as a body moves along x: straight, and turning a little.
fn hits(body: &Shape<Vec3>, length: f32, level: &Shape<Vec3>) -> [Option<SweepHit<Vec3>>; 2] {
    let to = Pose::from_quat(Vec3::X * length, Quat::from_rotation_y(0.001));
    [sweep(body, Vec3::X * length, level), sweep_posed(body, Pose::IDENTITY, to, level)]
}

#[test]
fn a_wall_at_2_stops_a_body_however_thin_both_are() {
    let side = [(-9.0, 0.0), (2.0, 0.0), (2.0, 5.0)];
    let vertices = side.map(|(x, y)| [vec3(x, y, -9.0), vec3(x, y, 9.0)]);
    let mesh = TriMesh::new(vertices.as_flattened(), &[[0, 1, 3], [0, 3, 2], [2, 3, 5], [2, 5, 4]])
        .unwrap();
    let floor = Aabb::new(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0));
    let wall = Aabb::new(vec3(2.0, 0.0, -9.0), vec3(2.05, 5.0, 9.0));
    for level in [mesh.into(), Compound::new([floor.into(), wall.into()]).unwrap().into()] {
        for (half, depth) in [(0.005, 0.01), (0.1, 0.1), (0.2, 0.3), (0.5, 0.3)] {
            let body = Aabb::new(vec3(-half, -depth, -0.5), vec3(half, 2.0, 0.5)).into();
            for hit in hits(&body, 4.0, &level) {
                let hit = hit.unwrap_or_else(|| panic!("{body:?} passes"));
                assert!((hit.fraction - (2.0 - half) / 4.0).abs() < 1e-3, "{body:?}: {hit:?}");
                assert!(hit.normal.abs_diff_eq(-Vec3::X, 0.01), "{body:?}: {hit:?}");
            }
        }
    }
}

#[test]
fn a_step_stops_a_body_that_is_wholly_under_the_floor() {
    let floor = Aabb::new(vec3(-9.0, -1.0, -9.0), vec3(2.0, 0.0, 9.0));
    let step = Aabb::new(vec3(2.0, -1.0, -9.0), vec3(9.0, 0.25, 9.0));
    let level = Compound::new([floor.into(), step.into()]).unwrap().into();
    let body = Aabb::new(vec3(-0.1, -0.3, -0.1), vec3(0.1, -0.05, 0.1)).into();
    for hit in hits(&body, 4.0, &level) {
        let hit = hit.unwrap();
        assert!((hit.fraction - 0.475).abs() < 1e-3 && hit.normal.x < -0.99, "{hit:?}");
    }
}
