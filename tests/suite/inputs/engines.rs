//! Transforms, cameras and pointers as engines hand them over, and shapes that only a literal can make.

use crate::support::random::Random;
use carom::glam::{Affine2, Affine3A, DAffine3, DQuat, DVec3, Mat4, Quat, Vec2, Vec3, vec2, vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder};
use std::{rc::Rc, sync::Arc};

#[test]
fn a_pose_moves_points_as_its_affine_transform_does() {
    let random = &mut Random(1);
    for _ in 0..200 {
        let (scale, turn) = (
            random.pick(&[0.0, 1e-20, 0.3, 1.0, 1e20]),
            DQuat::from_scaled_axis(random.point(3.0)),
        );
        let (at, point) = (random.point::<DVec3>(9.0) * scale, random.point::<DVec3>(1.0));
        let wide = DAffine3::from_scale_rotation_translation(DVec3::splat(scale), turn, at);
        let expected = wide.transform_point3(point);
        assert!(
            Pose::try_from(wide)
                .unwrap()
                .transform_point(point)
                .abs_diff_eq(expected, 1e-13 * scale)
        );

        // A deep hierarchy gathers rounding.
        let step = Affine3A::from_quat(turn.as_quat());
        let chain =
            (0..50).fold(Affine3A::from_scale(Vec3::splat(scale as f32)), |chain, _| chain * step);
        let moved = Pose::try_from(chain).unwrap().transform_point(point.as_vec3());
        assert!(moved.abs_diff_eq(chain.transform_point3(point.as_vec3()), 1e-4 * scale as f32));

        let flat =
            Affine2::from_scale_angle_translation(Vec2::splat(-2.0), point.x as f32 * 3.0, Vec2::X);
        assert!(
            Pose::try_from(flat)
                .unwrap()
                .transform_point(Vec2::ONE)
                .abs_diff_eq(flat.transform_point2(Vec2::ONE), 1e-5)
        );
    }
}

#[test]
fn a_quaternion_typed_to_three_digits_makes_a_pose() {
    let pose = Pose::try_from(Affine3A::from_mat3(carom::glam::Mat3::from_cols(
        vec3(0.0003, 0.0, -0.9997),
        Vec3::Y,
        vec3(0.9997, 0.0, 0.0003),
    )));
    assert!(pose.unwrap().transform_point(Vec3::X).abs_diff_eq(Vec3::NEG_Z, 1e-3));
}

#[test]
fn a_skew_a_mirror_or_an_uneven_scale_points_to_scaled() {
    let scales =
        [vec3(1.0, 1.01, 1.0), vec3(1.0, 1.0, -1.0), -Vec3::ONE, vec3(0.0, 1.0, 1.0), Vec3::X];
    let turned = |scale| {
        Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_x(1.0), Vec3::ONE)
    };
    let solid = scales.map(|scale| Pose::try_from(turned(scale)).unwrap_err());
    let flat = [vec2(0.6, 0.8), Vec2::NEG_Y]
        .map(|y| Pose::try_from(Affine2::from_cols(Vec2::X, y, Vec2::ZERO)).unwrap_err());
    assert!(solid.iter().chain(&flat).all(|error| error.to_string().contains("`Scaled`")));
    assert!(
        Pose::try_from(Affine2::from_translation(Vec2::NAN)).is_err()
            && Pose::try_from(turned(Vec3::INFINITY)).is_err()
    );
}

#[test]
fn an_opengl_camera_sees_from_its_near_plane_to_its_far_one() {
    let mut world = CollisionWorld::new();
    for depth in [-5, 0, 2, 30, 60, 99, 102] {
        world.insert(depth, Ball::new(Vec3::NEG_Z * depth as f32, 0.5)).unwrap();
    }
    // What glOrtho and glFrustum give for sides at 1, a near plane at 1 and a far one at 100.
    let camera = |z: [f32; 2], w: [f32; 2]| {
        Mat4::from_cols_array_2d(&[
            [1.0, 0.0, 0.0, 0.0],
            [0.0, 1.0, 0.0, 0.0],
            [0.0, 0.0, z[0], w[0]],
            [0.0, 0.0, z[1], w[1]],
        ])
    };
    for matrix in [
        camera([-2.0 / 99.0, -101.0 / 99.0], [0.0, 1.0]),
        camera([-101.0 / 99.0, -200.0 / 99.0], [-1.0, 0.0]),
    ] {
        assert!(
            world
                .visible(&Frustum::from_opengl_view_projection(matrix), Filter::all())
                .eq([2, 30, 60, 99])
        );
    }
}

#[test]
fn a_pointer_to_a_shape_answers_as_the_shape_does() {
    let (ball, wall) = (Ball::new(Vec2::ZERO, 1.0), Aabb::new(vec2(0.5, -1.0), vec2(2.0, 1.0)));
    let erased: Box<dyn Geometry<Vec2>> = Box::new(wall);
    let expected = contact(&ball, &wall);
    assert_eq!(
        [contact(&Rc::new(ball), &erased), contact(&Box::new(ball), &Arc::new(Shape::from(wall)))],
        [expected; 2]
    );
    assert_eq!(
        (erased.measure(), Scaled::new(Arc::new(wall), vec2(2.0, 1.0)).measure()),
        (3.0, 6.0)
    );
    let mut world = CollisionWorld::new();
    world
        .insert(0, Arc::new(ball))
        .and(world.insert(1, Posed::new(Rc::new(wall), Pose::IDENTITY)))
        .unwrap();
    world.update();
    assert_eq!(world.contacts().count(), 1);
}

#[test]
fn an_inside_out_box_has_no_measure_and_no_bounds() {
    let inside_out = Aabb { min: Vec2::ONE, max: Vec2::ZERO };
    assert!(
        inside_out.measure().is_nan()
            && inside_out.aabb().min.is_nan()
            && inside_out.aabb().max.is_nan()
    );
}

#[test]
fn cylinders_and_cones_are_invalid_in_2d() {
    let (a, b, radius) = (Vec2::ZERO, Vec2::Y, 1.0);
    for shape in [Shape::from(Cylinder { a, b, radius }), Cone { base: a, apex: b, radius }.into()]
    {
        assert!(shape.validate().is_err_and(|error| error.to_string().contains("only in 3D")));
        assert!(!contains_point(&shape, a) && cast_ray(&Ray::new(-b, b), &shape).is_none());
        assert!(CollisionWorld::new().insert(0, shape).is_err());
    }
}
