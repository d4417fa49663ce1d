//! What a character can do is the same from 30 to 300 frames a second.

use crate::world::space::Space;
use crate::world::stage::{GAP, HEIGHT, Stage, in_2d_and_3d, stages};
use carom::glam::{DVec3, Vec2, dvec3, vec2};
use carom::prelude::*;

const RATES: [f64; 4] = [30.0, 60.0, 144.0, 300.0];

fn people<V: Space<Scalar = f32>>() -> impl Iterator<Item = Stage<V>> {
    stages::<V>().into_iter().filter(|stage| stage.height == HEIGHT)
}

/// A slab that is `length` long from (x, y), at an angle to the x axis, and reaches `depth` below that.
fn plank<V: Space<Scalar = f32>>(
    stage: &mut Stage<V>,
    [x, y]: [f64; 2],
    degrees: f64,
    [length, depth]: [f64; 2],
) {
    let pose = V::turn(degrees, 0.0).with_translation(V::at(x, y, 0.0));
    stage.add(Posed::new(Stage::<V>::slab([0.0, length], [-depth, 0.0]), pose));
}

#[test]
fn a_kerb_whose_face_leans_back_is_climbed_if_it_is_low() {
    fn check<V: Space<Scalar = f32>>() {
        for (degrees, height) in [(80.0_f64, 0.25), (60.0, 0.25), (50.0, 0.4), (70.0, 0.55)] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            for mut stage in people::<V>() {
                stage.floor();
                plank(&mut stage, [0.4, 0.0], degrees, [height / sin, 0.0]);
                stage.block([0.4 + height * cos / sin, 9.0], [height, height]);
                for (rate, speed) in [(30.0, 5.0), (60.0, 2.0), (144.0, 5.0), (300.0, 1.0)] {
                    // Far away, rounding takes a share of each tiny move.
                    let speed = if stage.noise > 1e-4 { 5.0 } else { speed };
                    stage.put(0.0, 0.0);
                    let moves = stage.run(DVec3::X * speed, 1.0 / speed, rate);
                    let case = format!("{height} high at {degrees}°, {rate} Hz");
                    assert!(moves.iter().all(|moved| moved.grounded), "{stage}: {case}");
                    if height < HEIGHT / 4.0 {
                        assert!(
                            stage.feet().distance(dvec3(1.0, height, 0.0)) < 0.05,
                            "{stage}: {case}"
                        );
                        assert!(moves.iter().all(|moved| !moved.hit_wall), "{stage}: {case}");
                    } else {
                        assert!(
                            stage.feet().y < GAP && moves.last().unwrap().hit_wall,
                            "{stage}: {case}"
                        );
                    }
                }
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_low_log_ridge_or_fence_is_crossed_and_a_high_one_is_not() {
    fn check<V: Space<Scalar = f32>>() {
        for (kind, height) in (0..3).flat_map(|kind| [0.3, 0.4, 0.9].map(|height| (kind, height))) {
            for mut stage in people::<V>().filter(|stage| stage.noise < 1e-4) {
                stage.floor();
                let (sin, cos) = 70f64.to_radians().sin_cos();
                match kind {
                    0 => stage.add(Capsule::new(
                        V::at(1.3, 0.0, -30.0),
                        V::at(1.3, 0.0, 30.0),
                        height as f32,
                    )),
                    1 => stage.block([1.3, 1.3], [0.0, height]),
                    _ => {
                        plank(
                            &mut stage,
                            [1.3 - height * cos / sin, 0.0],
                            70.0,
                            [height / sin, 0.0],
                        );
                        plank(&mut stage, [1.3, height], -70.0, [height / sin, 0.0]);
                    }
                }
                for (rate, speed) in RATES.into_iter().zip([5.0, 1.5, 5.0, 1.5]) {
                    stage.put(0.0, 0.0);
                    stage.run(DVec3::X * speed, 2.5 / speed, rate);
                    let is_right = if height < HEIGHT / 4.0 {
                        stage.feet().x > 2.3
                    } else {
                        stage.feet().x < 1.01
                    };
                    assert!(
                        is_right && stage.feet().y < GAP,
                        "{stage}: kind {kind}, {height} high, {rate} Hz"
                    );
                }
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_gutter_does_not_make_a_kerb_higher() {
    for depth in [0.15, 0.25] {
        for mut stage in people::<Vec2>().filter(|stage| stage.noise < 1e-4) {
            let (sin, cos) = 70f64.to_radians().sin_cos();
            stage.block([-9.0, 0.8], [-1.0, 0.0]);
            stage.block([0.8, 9.0], [-1.0, -depth]);
            plank(&mut stage, [1.0 - depth * cos / sin, -depth], 70.0, [(0.35 + depth) / sin, 0.0]);
            stage.block([1.0 + 0.35 * cos / sin, 9.0], [0.35, 0.35]);
            for rate in RATES {
                stage.put(0.0, 0.0);
                stage.run(DVec3::X * 1.5, 1.5, rate);
                assert!(stage.feet().x > 2.0, "{stage}: {depth} deep, {rate} Hz");
            }
        }
    }
}

#[test]
fn a_step_on_tilted_ground_is_climbed() {
    fn check<V: Space<Scalar = f32>>() {
        for degrees in [-20.0_f64, -5.0, 10.0, 20.0] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            for mut stage in people::<V>() {
                stage.ramp(0.0, 0.0, degrees);
                plank(
                    &mut stage,
                    [0.6 * cos - 0.25 * sin, 0.6 * sin + 0.25 * cos],
                    degrees,
                    [9.0, 1.0],
                );
                for (rate, speed) in RATES.into_iter().zip([4.0, 1.0, 3.0, 1.5]) {
                    let speed = if stage.noise > 1e-4 { 6.0 } else { speed };
                    stage.put(0.0, 0.2);
                    stage.go(-DVec3::Y);
                    stage.run(DVec3::X * speed, 1.2 / speed, rate);
                    assert!((stage.feet().x - 1.2).abs() < 0.05, "{stage}: {degrees}°, {rate} Hz");
                }
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_sloped_ceiling_lets_a_jumper_slide_along_it_and_fall() {
    fn check<V: Space<Scalar = f32>>() {
        for mut stage in people::<V>() {
            stage.ramp(0.0, HEIGHT + 0.2, 170.0);
            for rate in RATES {
                stage.put(0.0, 0.0);
                let moves = stage.run(dvec3(5.0, 2.0, 0.0), 1.0, rate);
                assert!(moves.iter().any(|moved| moved.hit_ceiling), "{stage} at {rate} Hz");
                assert!((stage.feet().x - 5.0).abs() < 0.1, "{stage} at {rate} Hz");
                assert!((-4.8..-3.8).contains(&stage.feet().y), "{stage} at {rate} Hz");
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_steep_slope_is_slid_down_as_fast_as_gravity_pulls_along_it() {
    for mut stage in people::<Vec2>() {
        stage.ramp(0.0, -0.6, 60.0);
        for rate in RATES {
            stage.put(0.0, 0.0);
            let mut velocity = DVec3::ZERO;
            for _ in 0..rate as usize {
                velocity.y -= 9.81 / rate;
                velocity = stage.go_at(velocity, rate).1;
            }
            let pull = 9.81 * 60f64.to_radians().sin();
            assert!(
                (velocity.length() / pull - 1.0).abs() < 0.05,
                "{stage} at {rate} Hz: {velocity}"
            );
        }
    }
}

#[test]
fn no_step_is_taken_in_mid_air() {
    let mut world = CollisionWorld::new();
    world.insert_static(0, Aabb::new(Vec2::splat(-100.0), Vec2::ZERO)).unwrap();
    let capsule = Capsule::new(vec2(6.1, 0.75), vec2(6.1, 12.75), 6.0);
    let moved =
        world.move_and_slide(&capsule, vec2(-1.5, -0.25), &Slide::up(Vec2::Y), Filter::all());
    assert!(moved.translation.y <= 0.0 && !moved.grounded, "{moved:?}");
}

#[test]
fn on_the_edge_of_a_step_the_ground_is_its_top() {
    fn check<V: Space<Scalar = f32>>() {
        for mut stage in people::<V>() {
            stage.floor();
            stage.block([0.31, 9.0], [0.0, 0.3]);
            for moved in stage.run(DVec3::X, 0.7, 60.0) {
                let ground = moved.ground().unwrap();
                assert!(stage.unplace(ground.normal).normalize().y > 0.999, "{stage}: {moved:?}");
                assert!(moved.hits().contains(ground) && !moved.hit_wall, "{stage}: {moved:?}");
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_convex_corner_that_is_met_head_on_is_slid_off() {
    fn check<V: Space<Scalar = f32>>() {
        let mut world = CollisionWorld::new();
        // The way across is y in 2D, and z in 3D.
        let at = |x: f64, across: f64, y: f64| {
            if V::DIM == 2 { V::at(x, across, 0.0) } else { V::at(x, y, across) }
        };
        world.insert_static(0, Aabb::new(at(32.0, 32.0, -50.0), at(48.0, 48.0, 50.0))).unwrap();
        let bodies: [Shape<V>; 2] =
            [Aabb::from_center(V::ZERO, V::splat(6.0)).into(), Ball::new(V::ZERO, 6.0).into()];
        for (body, rate) in bodies.iter().flat_map(|body| RATES.map(|rate| (body, rate))) {
            for up in [V::ZERO, at(0.0, 0.0, 1.0)] {
                let mut place = at(8.0, 8.0, 0.0);
                for _ in 0..2 * rate as usize {
                    let (body, motion) = (
                        Posed::new(body, Pose::from_translation(place)),
                        at(60.0 / rate, 60.0 / rate, 0.0),
                    );
                    place += world
                        .move_and_slide(&body, motion, &Slide::up(up), Filter::all())
                        .translation;
                }
                let is_past = place[0].min(place[V::DIM - 1]) > 54.0;
                assert!(
                    is_past && (V::DIM == 2 || place[1].abs() < 0.01),
                    "{body:?} at {rate} Hz: {place:?}"
                );
            }
        }
    }
    in_2d_and_3d!(check);
}
