//! `move_and_bounce`.

use crate::support::random::Random;
use crate::world::space::Space;
use carom::glam::{DVec3, Vec2, Vec3, vec2};
use carom::prelude::*;

/// A room that reaches `reach` each way from `middle`, with walls of no thickness.
fn room<V: Space>(middle: V, reach: V::Scalar) -> CollisionWorld<V, usize> {
    let mut world = CollisionWorld::new();
    for side in 0..2 * V::DIM {
        let (mut wall, axis) = (Aabb::from_center(middle, V::splat(reach)), side / 2);
        let place = if side % 2 == 0 { wall.min[axis] } else { wall.max[axis] };
        (wall.min[axis], wall.max[axis]) = (place, place);
        world.insert_static(side, wall).unwrap();
    }
    world
}

fn rattle<V: Space>(middle: V, scale: f64, radius: f64, balls: usize, frames: usize) {
    let (length, mut random) = (|metres: f64| V::Scalar::from_f64(metres * scale), Random(1));
    let mut world = room(middle, length(5.0));
    let post = Aabb::from_center(V::ZERO, V::splat(length(1.0)));
    world.insert_static(9, Posed::new(post, V::turn(25.0, 40.0).with_translation(middle))).unwrap();
    for index in 0..balls {
        let mut ball = Ball::new(middle + random.direction::<V>() * length(3.0), length(radius));
        let speed = length(random.between(30.0, 600.0));
        let (mut velocity, mut bounces) = (random.direction::<V>() * speed, 0);
        for _ in 0..frames {
            let dt = V::Scalar::from_f64(1.0 / 60.0);
            let after = world.move_and_bounce(&ball, velocity, dt, V::Scalar::ONE, Filter::all());
            (ball.center, velocity) = (ball.center + after.translation, after.velocity);
            bounces += after.bounces as usize;
            assert!((ball.center - middle).abs().max_element() < length(5.0), "{index} escaped");
            assert!(after.bounces < 20, "{index} is stuck at {ball:?}");
        }
        assert!(bounces > frames / 40, "{index} bounced {bounces} times");
        assert!(((velocity.length() / speed).to_f64() - 1.0).abs() < 1e-3);
        assert_eq!(world.overlapping(&ball, Filter::all()).len(), 0);
    }
}

#[test]
fn four_hundred_fast_balls_stay_in_a_room_of_thin_walls_and_keep_their_speed() {
    rattle(Vec2::ZERO, 1.0, 0.1, 400, 1000);
    rattle(Vec3::ZERO, 1.0, 0.1, 400, 1000);
}

#[test]
fn so_do_points_and_balls_at_any_scale_or_place() {
    for radius in [0.0, 0.1] {
        rattle(Vec2::ZERO, 1e-4, radius, 20, 500);
        rattle(Vec3::ZERO, 1e4, radius, 20, 500);
        rattle(Vec3::splat(1e4), 1.0, radius, 20, 500);
        rattle(DVec3::splat(1e7), 1.0, radius, 20, 500);
    }
}

#[test]
fn all_of_the_time_is_spent_over_many_bounces() {
    let (world, ball) = (room(Vec2::ZERO, 2.0), Ball::new(Vec2::ZERO, 1.0));
    let after = world.move_and_bounce(&ball, Vec2::X * 200.25, 2.0, 1.0, Filter::all());
    assert_eq!((after.bounces, after.hits().len(), after.velocity), (200, 200, Vec2::X * 200.25));
    assert!(after.translation.abs_diff_eq(Vec2::X * 0.5, 0.01), "{}", after.translation);

    let after = world.move_and_bounce(&ball, vec2(4.0, 0.5), 1.0, 0.5, Filter::all());
    assert_eq!((after.bounces, after.velocity), (1, vec2(-2.0, 0.5)));
    assert!(after.translation.abs_diff_eq(vec2(-0.5, 0.5), 1e-4));

    let after = world.move_and_bounce(&ball, vec2(4.0, 3.0), 1.0, 0.0, Filter::all());
    assert_eq!((after.bounces, after.velocity), (2, Vec2::ZERO));
    assert!(after.translation.abs_diff_eq(Vec2::ONE, 1e-4));
}

#[test]
fn rolling_along_a_wall_or_leaving_it_is_no_bounce() {
    let (world, ball) = (room(Vec2::ZERO, 5.0), Ball::new(Vec2::Y * -4.0, 1.0));
    for velocity in [Vec2::X, Vec2::ONE, Vec2::ZERO] {
        let after = world.move_and_bounce(&ball, velocity, 1.0, 1.0, Filter::all());
        assert_eq!((after.bounces, after.velocity), (0, velocity));
        assert!(after.translation.abs_diff_eq(velocity, 1e-4));
    }
}

#[test]
fn an_embedded_ball_is_freed_but_not_through_a_wall() {
    let mut world = room(Vec2::ZERO, 5.0);
    let ball = Ball::new(Vec2::X * 4.5, 1.0);
    for speed in [-1.0, 0.0, 1.0] {
        let after = world.move_and_bounce(&ball, Vec2::X * speed, 0.25, 1.0, Filter::all());
        assert_eq!(after.velocity, Vec2::NEG_X * speed.abs());
        assert!(after.translation.abs_diff_eq(Vec2::X * -0.5 + after.velocity * 0.25, 1e-4));
    }
    // Another ball pushes it at the wall, from almost the same place.
    world.insert(9, Ball::new(Vec2::X * 3.9, 1.0)).unwrap();
    let ball = Ball::new(Vec2::X * 4.0, 1.0);
    let after = world.move_and_bounce(&ball, Vec2::ZERO, 1.0, 1.0, Filter::all());
    let freed = Ball::new(ball.center + after.translation, 1.0);
    assert!(freed.center.abs().max_element() < 4.0, "{freed:?}");
    assert_eq!(world.overlapping(&freed, Filter::all()).len(), 0);
}

#[test]
fn a_wedge_returns_a_lively_ball_and_stops_a_dead_one() {
    let mut world = CollisionWorld::new();
    for (key, y) in [(0, -2.0), (1, 2.0)] {
        world.insert(key, Segment::new(vec2(-20.0, y), vec2(20.0, 0.0))).unwrap();
    }
    let ball = Ball::new(Vec2::ZERO, 0.5);
    let after = world.move_and_bounce(&ball, Vec2::X * 30.0, 1.0, 1.0, Filter::all());
    assert!(after.velocity.x < -29.0 && (after.velocity.length() - 30.0).abs() < 1e-3);
    let after = world.move_and_bounce(&ball, Vec2::X * 30.0, 1.0, 0.0, Filter::all());
    assert!(after.velocity.length() < 1e-3 && (after.translation.x - 10.0).abs() < 0.1);
}

#[test]
fn a_ball_in_a_channel_of_its_own_width_goes_along_it() {
    let mut world = CollisionWorld::new();
    for (key, y) in [(0, -1.0), (1, 1.0)] {
        world.insert(key, Segment::new(vec2(-20.0, y), vec2(20.0, y))).unwrap();
    }
    let ball = Ball::new(Vec2::ZERO, 1.0);
    let after = world.move_and_bounce(&ball, vec2(3.0, 4.0), 1.0, 1.0, Filter::all());
    assert!(after.translation.abs_diff_eq(Vec2::X * 3.0, 1e-4), "{}", after.translation);
    assert_eq!(after.velocity.abs(), vec2(3.0, 4.0));
}

#[test]
fn a_response_is_asked_once_for_each_shape_that_is_passed_and_first_for_those_at_the_start() {
    let mut world = room(Vec2::ZERO, 9.0);
    let bricks =
        Compound::new([2.0, 4.0].map(|x| Aabb::new(vec2(x, -1.0), vec2(x + 1.0, 1.0)).into()));
    world.insert(7, bricks.unwrap()).unwrap();
    world.insert(8, Aabb::new(vec2(-1.0, -1.0), vec2(-0.4, 1.0))).unwrap();
    let (ball, mut asked) = (Ball::new(Vec2::ZERO, 0.5), Vec::new());
    let after =
        world.move_and_bounce_with(&ball, -Vec2::X, 1.0, Filter::all(), |key, hit, velocity| {
            asked.push((key, velocity.x));
            match key {
                7 => None,
                8 => Some(hit.normal * 10.0),
                // What still points into the wall is slid off.
                _ => Some(velocity + Vec2::Y * 5.0),
            }
        });
    assert_eq!(asked, [(8, -1.0), (7, 10.0), (1, 10.0)]);
    assert_eq!((after.bounces, after.hits().len(), after.velocity), (1, 1, Vec2::Y * 5.0));
    assert!(after.translation.abs_diff_eq(vec2(8.5, 0.8), 1e-3), "{after:?}");
}

#[test]
fn a_ball_in_a_gap_of_its_own_width_still_breaks_bricks_and_bounces_back() {
    let mut world = CollisionWorld::new();
    let boxes = [
        [-99.0, -9.0, 99.0, 0.0],
        [-99.0, 8.0, 99.0, 20.0],
        [10.0, 0.0, 14.0, 8.0],
        [24.0, 0.0, 30.0, 8.0],
    ];
    for (key, [a, b, c, d]) in boxes.into_iter().enumerate() {
        world.insert_static(key, Aabb::new(vec2(a, b), vec2(c, d))).unwrap();
    }
    let respond =
        |key, hit: &MoveHit<Vec2>, velocity| (key != 2).then(|| bounce(velocity, hit.normal, 1.0));
    let after = world.move_and_bounce_with(
        &Ball::new(Vec2::Y * 4.0, 4.0),
        vec2(300.0, 100.0),
        0.1,
        Filter::all(),
        respond,
    );
    assert!(
        after.translation.abs_diff_eq(Vec2::X * 10.0, 0.01) && after.velocity.x == -300.0,
        "{after:?}"
    );
    let bumped = world.move_and_bounce(
        &Ball::new(vec2(-50.0, 4.0), 4.0),
        vec2(300.0, 100.0),
        0.1,
        1.5,
        Filter::all(),
    );
    assert!(
        (bumped.translation.x - 30.0).abs() < 0.01 && bumped.velocity.length() < 320.0,
        "{bumped:?}"
    );
}
