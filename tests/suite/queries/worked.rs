//! Examples that can be worked out on paper.

use carom::glam::{Vec2, Vec3, vec2};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder};

#[test]
fn the_l_test_of_a_parallelogram() {
    let shape = Parallelogram::from_corners(vec2(-6.0, -5.0), vec2(1.0, 6.0), vec2(2.0, -9.0));
    assert_eq!(shape.signed_area(), -116.0);
    assert_eq!(shape.corners()[2], vec2(9.0, 2.0));
    // The coordinates are the two dot products over |L|.
    let (inside, outside) = (vec2(3.0, 3.0), vec2(12.0, 16.0));
    assert_eq!(shape.coordinates(inside), vec2(100.0, 43.0) / 116.0);
    assert_eq!(shape.coordinates(outside), vec2(240.0, 51.0) / 116.0);
    assert!(contains_point(&shape, inside));
    assert!(!contains_point(&shape, outside));
    let points = [inside, outside, Vec2::NAN].repeat(7);
    assert_eq!(shape.contains_points(&points), [true, false, false].repeat(7));
}

#[test]
fn a_flat_parallelogram_is_its_segment_and_not_a_line() {
    let flat = Parallelogram::new(Vec2::ZERO, vec2(2.0, 2.0), vec2(-1.0, -1.0));
    let along = [-1.5, -1.0, 0.5, 2.0, 2.5].map(|at| contains_point(&flat, Vec2::splat(at)));
    assert_eq!(along, [false, true, true, true, false]);
    assert!(!contains_point(&flat, Vec2::X));
}

#[test]
fn a_wheel_touches_the_floor_whichever_way_it_heads() {
    let floor = Aabb::new(Vec3::new(-50.0, -1.0, -50.0), Vec3::new(50.0, 0.0, 50.0));
    for heading in 0..400u16 {
        let way = Vec3::new(f32::from(heading % 20), 0.0, f32::from(heading / 20 + 1)) / 8.0;
        let hub = Vec3::Y * 0.5;
        let wheels: [Shape<Vec3>; 2] =
            [Cylinder::new(hub, hub + way, 0.5).into(), Cone::new(hub, hub + way, 0.5).into()];
        for wheel in wheels {
            assert_eq!(wheel.aabb().min.y, 0.0, "{wheel:?}");
            assert!(intersects(&wheel, &floor), "{wheel:?}");
        }
    }
}

#[test]
fn boxes_meet() {
    let cube = |low: f32, high: f32| Aabb::new(Vec3::splat(low), Vec3::splat(high));
    assert!(intersects(&cube(0.0, 1.0), &cube(0.5, 1.5)));
    assert!(!intersects(&cube(0.0, 1.0), &cube(2.0, 3.0)));
}

#[test]
fn spheres_meet() {
    let sphere = |at: f32| Ball::new(Vec3::splat(at), 1.0);
    assert!(intersects(&sphere(0.0), &sphere(1.0)));
    assert!(!intersects(&sphere(0.0), &sphere(3.0)));
}

#[test]
fn inside_is_not_the_same_as_touching() {
    let outer = Obb::from_angle(Vec2::ZERO, vec2(2.0, 1.0), 0.3);
    let turned = |radians| Obb::from_angle(Vec2::ZERO, vec2(1.5, 0.2), radians);
    assert!(contains(&outer, &turned(0.3)) && !contains(&turned(0.3), &outer));
    assert!(intersects(&outer, &turned(1.8)) && !contains(&outer, &turned(1.8)));
}

#[test]
fn reflecting_and_bouncing() {
    assert_eq!(reflect(vec2(3.0, -4.0), Vec2::Y), vec2(3.0, 4.0));
    assert_eq!(reflect(vec2(3.0, 4.0), Vec2::Y), vec2(3.0, -4.0));
    assert_eq!(bounce(vec2(3.0, -4.0), Vec2::Y, 0.5), vec2(3.0, 2.0));
    assert_eq!(bounce(vec2(3.0, 4.0), Vec2::Y, 0.5), vec2(3.0, 4.0));
}

#[test]
fn a_sliver_between_nearly_collinear_corners_does_not_cut_into_a_hull() {
    use carom::glam::{DQuat, DVec3, dvec3};
    let lattice = (0..27).map(|i| dvec3(f64::from(i % 3), f64::from(i / 3 % 3), f64::from(i / 9)));
    for step in 0..200 {
        let turn = DQuat::from_scaled_axis(dvec3(1.0, 0.37, -2.1) * (0.013 * f64::from(step)));
        let points: Vec<_> = lattice.clone().map(|point| turn * (point - 0.9)).collect();
        let hull = ConvexHull::from_points(&points).unwrap();
        for corner in lattice.clone() {
            let inside = turn * (corner.lerp(DVec3::ONE, 1e-6) - 0.9);
            let hit = cast_ray(&Ray::new(inside, DVec3::X), &hull);
            assert_eq!(hit.map(|hit| hit.distance), Some(0.0), "turn {step}, corner {corner}");
        }
    }
}

#[test]
fn a_shape_that_touches_a_solid_only_from_within_has_a_depth() {
    use carom::glam::vec2;
    let corners = [vec2(0.0, -1.0), vec2(3.0, 0.0), vec2(0.0, 1.0), vec2(-3.0, 0.0)];
    let diamond = carom::shapes::Polygon::new(&corners).unwrap();
    let chord = Segment::new(corners[0], corners[2]);
    assert!(contact(&chord, &diamond).unwrap().depth > 0.9);
}
