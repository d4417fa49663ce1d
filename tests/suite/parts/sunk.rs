//! Bodies that start sunk in a floor still meet the walls and steps on it.

use crate::parts::scenes::tiles;
use carom::glam::{DVec3, Quat, Vec2, Vec3, dvec3, ivec2, vec2, vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Polygon};
use std::f32::consts::FRAC_PI_2;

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

#[test]
fn a_polygon_that_is_all_but_level_and_deep_in_a_surface_has_that_normal() {
    let floor = Polyline::new(&Vec::from_iter((-8..=8).map(|x| Vec2::X * x as f32))).unwrap();
    let corners = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)];
    let square = Polygon::new(&corners.map(|(x, y)| ivec2(x, y).as_vec2() * 0.5)).unwrap();
    for step in 0..2000 {
        let (tilt, x) = ((step % 100 - 50) as f32 * 0.001, (step / 100) as f32 * 0.05 + 1.0);
        let turned = Posed::new(&square, Pose::from_angle(Vec2::X * x, FRAC_PI_2 + tilt));
        let body =
            Posed::new(&turned, Pose::from_translation(Vec2::Y * (-0.3 - turned.aabb().min.y)));
        let found = contact_within(&body, &floor, 0.01).unwrap();
        assert!(found.normal.abs_diff_eq(Vec2::Y, 1e-4), "{tilt} at {x}: {found:?}");
        assert!((found.depth - 0.3).abs() < 1e-5, "{tilt} at {x}: {found:?}");
    }
}

#[test]
fn a_hull_whose_nose_is_under_the_floor_meets_the_wall_with_an_edge() {
    // The edge from the nose comes up through the floor just beside a vertex of the wall's foot.
    let nose = vec3(0.0, -0.01, 0.002);
    let body = [nose, vec3(-1.0, 1.0, -0.34), vec3(-2.0, 1.0, 0.5), vec3(-3.0, 1.0, 0.0)];
    let body = ConvexHull::from_points(&body).unwrap();
    let floor = [vec3(-9.0, 0.0, 0.0), vec3(4.0, 0.0, 9.0), vec3(4.0, 0.0, -9.0)];
    let wall = [-1.0, 0.0, 1.0].map(|z| [vec3(4.0, 0.0, z), vec3(4.0, 1.0, z)]);
    let triangles = [[0, 1, 2], [3, 4, 5], [4, 5, 6], [5, 6, 8], [5, 7, 8]];
    let level = TriMesh::new(&[&floor, wall.as_flattened()].concat(), &triangles).unwrap();
    let hit = sweep(&body, Vec3::X * 8.0, &level).unwrap();
    assert!((hit.fraction * 8.0 - (4.0 + 0.01 / 1.01)).abs() < 1e-5, "{hit:?}");
    assert_eq!(hit.normal, -Vec3::X);
}

#[test]
fn nor_does_its_own_face_give_the_normal_where_its_corner_is_under_a_seam() {
    let ring = |corners: &[[f32; 2]]| {
        Polygon::new(&Vec::from_iter(corners.iter().map(|&it| Vec2::from(it)))).unwrap()
    };
    let floor = ring(&[
        [-4.0, -4.0],
        [4.0, -4.0],
        [4.0, 0.0],
        [1.0, 0.0],
        [0.0, 0.0],
        [-1.0, 0.0],
        [-4.0, 0.0],
    ]);
    let square = ring(&[[0.0, 0.0], [0.5, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.5]]);
    for tilt in (1..100).map(|step| step as f32 * 2e-4) {
        let body = Posed::new(&square, Pose::from_angle(Vec2::Y * -0.001, tilt));
        let found = contact(&body, &floor).unwrap();
        assert!(found.normal.abs_diff_eq(Vec2::Y, 1e-4), "{tilt}: {found:?}");
    }
}

#[test]
fn a_rim_that_is_lowest_just_beside_a_seam_has_the_floors_normal_on_both_sides() {
    let corners =
        [(0.0, 1.0), (1.0, 1.0), (0.0, 2.0), (1.0, 0.0), (0.0, 0.0)].map(|(x, z)| dvec3(x, 0.0, z));
    let floor = TriMesh::new(&corners, &[[2, 1, 0], [0, 1, 3], [0, 3, 4]]).unwrap();
    let axis = dvec3(-0.858_865_330_181_343_7, 0.505_623_942_960_682_4, -0.081_821_591_999_813_94)
        * 0.386_438_810_447_596_9;
    for step in -100..100 {
        let center = dvec3(
            0.619_688_394_522_961_9,
            0.785_671_874_282_325_9,
            1.015_401_717_900_145_3 + f64::from(step) * 3e-6,
        );
        let cone = Cone::new(center - axis, center + axis, 0.973_949_908_861_461_6);
        let mut count = 0;
        manifolds(&cone, &floor, 0.05, |found| {
            count += 1;
            assert!(found.normal.abs_diff_eq(DVec3::Y, 1e-4), "{center}: {found:?}");
        });
        assert!(count > 1, "{center}: the cone is on both sides");
    }
}

#[test]
fn a_body_that_is_a_rounding_under_a_floor_passes_under_an_overhang() {
    let (height, sunk) = (1.0 / 128.0, 1e-6);
    let slot = [
        (0, -1.0),
        (30, -1.0),
        (30, 0.0),
        (10, 0.0),
        (10, height),
        (20, height),
        (20, 1.0),
        (0, 1.0),
    ];
    let slot = Polygon::new(&slot.map(|(x, y)| vec2(980.0 + x as f32, y))).unwrap();
    let plank = Aabb::new(vec2(1001.0, -sunk), vec2(1002.0, height - sunk));
    assert_eq!(sweep(&plank, Vec2::X * -5.0, &slot), None);

    let block = |x: f32, y: f32| Aabb::new(vec2(x, y - sunk), vec2(x + 1.0, y + 1.0 - sunk)).into();
    let body = Compound::new([block(-10.0, 0.0), block(-2.0, -1.0)]).unwrap();
    let level = tiles::<Vec2>((-12..-5).map(|x| [x, -1, 0]).chain([[0; 3]]));
    assert_eq!(sweep(&body, Vec2::X * 2.0, &level), None);
}

#[test]
fn a_needle_that_is_a_rounding_under_a_floor_stops_with_its_tip_at_a_wall() {
    let level = tiles::<Vec2>((-4..4).map(|x| [x, -1, 0]).chain([[2, 0, 0]]));
    for rise in [1e-5, 1e-4, 1e-3, 1e-2] {
        let needle = Segment::new(vec2(-1.0, rise), vec2(0.0, -1e-6));
        let hit = sweep(&needle, Vec2::X * 4.0, &level).unwrap();
        assert!((hit.fraction - 0.5).abs() < 1e-6 && hit.normal == -Vec2::X, "{rise}: {hit:?}");
    }
}

#[test]
fn a_turning_point_that_leaves_a_solid_meets_it_again_at_a_vertex() {
    let outline =
        [(0, 0), (0, -20), (9, -20), (9, -8), (6, 0), (10, 8), (10, -21), (-1, -21), (-1, 0)];
    let level = Polygon::new(&outline.map(|(x, y)| ivec2(x, y).as_vec2())).unwrap();
    let to = Pose::from_angle(Vec2::X * 12.0, 0.1);
    let hit = sweep_posed(&Ball::new(Vec2::ZERO, 0.0), Pose::IDENTITY, to, &level).unwrap();
    assert!((hit.fraction - 0.5).abs() < 1e-5 && hit.normal.x < 0.0, "{hit:?}");
}

#[test]
fn a_body_that_is_a_rounding_into_a_floor_and_a_wall_passes_a_jamb() {
    let floor = (0..3).flat_map(|x| (0..4).map(move |z| [x, 0, z]));
    let level = tiles::<Vec3>(floor.chain((0..4).map(|z| [0, 1, z])).chain([[2, 1, 2]]));
    let (low, right) = (1.0 - 6e-6, 2.0 - 1e-6);
    let base = [(low, 0.5), (low, 1.5), (right, 0.5), (right, 1.5)].map(|(x, z)| vec3(x, low, z));
    let pyramid = ConvexHull::from_points(&[&base[..], &[vec3(1.5, 1.5, 1.0)]].concat()).unwrap();
    assert_eq!(sweep(&pyramid, Vec3::Z * 2.0, &level), None);
}
