//! Shapes that start in something: pushed out, pinched or buried.

use crate::long_runs::{rounds, seeded};
use crate::world::space::Space;
use crate::world::stage::{GAP, GRAVITY, RADIUS, in_2d_and_3d, stages};
use carom::glam::{DVec3, Quat, Vec2, Vec3, dvec3, vec2, vec3};
use carom::prelude::*;

fn world_of<V: Vector>(shapes: impl IntoIterator<Item = Shape<V>>) -> CollisionWorld<V, usize> {
    let mut world = CollisionWorld::new();
    shapes
        .into_iter()
        .enumerate()
        .for_each(|(key, shape)| world.insert_static(key, shape).unwrap());
    world
}

fn block<V: Vector>(min: V, max: V) -> Shape<V> {
    Aabb::new(min, max).into()
}

fn stand<V: Space<Scalar = f32>>(
    world: &CollisionWorld<V, usize>,
    body: &impl Geometry<V>,
) -> Moved<V> {
    world.move_and_slide(body, V::ZERO, &Slide::up(V::at(0.0, 1.0, 0.0)), Filter::all())
}

#[test]
fn under_a_lift_a_character_is_crushed_unless_the_edge_is_near() {
    fn check<V: Space<Scalar = f32>>() {
        for stage in stages::<V>() {
            for (edge, depth, is_crushed) in
                [(2.0, 0.012, true), (2.0, 0.3, true), (-0.02, 0.1, false)]
            {
                let mut stage = stage.clone();
                stage.floor();
                stage.block([-2.0, edge], [stage.height - depth, 2.3]);
                let (moved, way) = stage.try_move(DVec3::Y * -GRAVITY);
                assert_eq!(moved.crushed, is_crushed, "{stage}: {edge}, {depth}");
                assert!(
                    way.length() < if is_crushed { GAP } else { RADIUS + GAP },
                    "{stage}: {way}"
                );
                assert!(
                    moved.hits().iter().any(|hit| stage.world.key_of(hit) == Some(1)),
                    "{stage}"
                );
                if is_crushed {
                    assert!(stage.try_move(DVec3::X * 0.1).1.x > 0.09, "{stage} cannot walk out");
                    assert!(stage.try_move(DVec3::Y * 0.1).1.y < GAP, "{stage} goes deeper");
                } else {
                    stage.go(DVec3::ZERO);
                }
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_piston_pushes_a_character_over_seams_and_crushes_it_at_a_wall() {
    fn check<V: Space<Scalar = f32>>() {
        for mut stage in stages::<V>() {
            stage.block([-9.0, -RADIUS], [0.0, 3.0]);
            (-2..6).map(f64::from).for_each(|x| stage.block([x / 2.0, x / 2.0 + 0.5], [-1.0, 0.0]));
            stage.block([2.0 + RADIUS, 2.0 + RADIUS], [0.0, 3.0]);
            for frame in 1..=50 {
                let face = 0.047 * f64::from(frame);
                stage.place(0, Pose::from_translation(V::at(face, 0.0, 0.0)));
                let moved = stage.step(DVec3::Y * -GRAVITY);
                assert!(
                    stage.feet().abs_diff_eq(DVec3::X * face.min(2.0), GAP),
                    "{stage} by {face}"
                );
                assert!(
                    moved.grounded && moved.hit_wall && moved.crushed == (face > 2.0),
                    "{stage} by {face}"
                );
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_character_between_walls_is_not_thrown_over_or_through_them() {
    let wall = |from, to| block(vec3(from, 0.0, -5.0), vec3(to, 3.0, 5.0));
    let floor = block(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0));
    let world = world_of([floor, wall(-0.53, -0.03), wall(0.302, 0.502)]);
    let moved = stand(&world, &Capsule::new(Vec3::Y * 0.302, Vec3::Y * 1.502, 0.3));
    assert!(moved.crushed && moved.translation.length() < 0.01, "{moved:?}");

    let (piston, wall) =
        (block(vec2(-50.0, 0.0), vec2(14.5, 64.0)), block(vec2(20.0, 0.0), vec2(36.0, 200.0)));
    let world = world_of([block(vec2(-320.0, -64.0), vec2(320.0, 0.0)), piston, wall]);
    let moved = stand(&world, &Aabb::new(vec2(8.0, 0.0), vec2(20.0, 24.0)));
    assert!(moved.crushed && moved.translation.length() < 0.1, "{moved:?}");
}

#[test]
fn a_ball_in_a_paddle_stays_in_its_court() {
    let court =
        Polyline::closed(&[Vec2::ZERO, vec2(320.0, 0.0), vec2(320.0, 240.0), vec2(0.0, 240.0)]);
    let world = world_of([court.unwrap().into(), block(vec2(272.0, 214.0), vec2(320.0, 226.0))]);
    let ball = Ball::new(vec2(315.0, 220.0), 4.0);
    let after = world.move_and_bounce(&ball, Vec2::ZERO, 1.0, 1.0, Filter::all());
    assert!((after.translation.abs() - vec2(0.0, 10.0)).length() < 1.1, "{after:?}");
    assert!(!after.crushed && after.hits().is_empty() && after.translation.x <= 1.0, "{after:?}");
}

#[test]
fn the_way_out_of_a_heap_is_about_the_shortest() {
    let plank = |degrees: f32| {
        Obb::from_quat(Vec3::ZERO, vec3(1.0, 0.1, 1.0), Quat::from_rotation_z(degrees.to_radians()))
            .into()
    };
    let floor = block(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0));
    let world = world_of([
        floor,
        block(vec3(-1.0, 0.0, -0.5), vec3(0.0, 1.0, 0.5)),
        plank(75.0),
        plank(-75.0),
    ]);
    let at = |feet: Vec3| Capsule::new(feet + Vec3::Y * 0.3, feet + Vec3::Y * 1.65, 0.3);
    let way = stand(&world, &at(Vec3::X * 0.01)).translation;
    assert!(way.length() < 1.05, "{way}");
    assert_eq!(world.overlapping(&at(Vec3::X * 0.01 + way), Filter::all()).len(), 0);
}

#[test]
fn only_static_solids_bury_and_the_way_out_passes_other_parts_only_if_it_must() {
    fn check<V: Space<Scalar = f32>>() {
        for mut stage in stages::<V>() {
            stage.block([-12.0, 12.0], [-6.0, 6.0]);
            stage.block([-12.0, 12.0], [6.0, 6.1]);
            stage.put(0.0, 2.0);
            assert!(
                stage.try_move(DVec3::ZERO).1.abs_diff_eq(DVec3::Y * -(8.0 + stage.height), 0.1),
                "{stage}"
            );

            let mut sealed = stage.clone();
            sealed.block([-90.0, 90.0], [-60.0, -6.0]);
            [[-90.0, -12.0], [12.0, 90.0]].into_iter().for_each(|x| sealed.block(x, [-6.0, 6.0]));
            [-31.0, 30.0].into_iter().filter(|_| V::DIM == 3).for_each(|z| {
                sealed.add(Aabb::new(V::at(-90.0, -9.0, z), V::at(90.0, 9.0, z + 1.0)))
            });
            let (_, way) = sealed.try_move(DVec3::ZERO);
            assert!(way.abs_diff_eq(dvec3(0.0, 4.1, 0.0), 0.1), "{sealed}: {way}");

            let (solid, pose) = (stage.world.remove(0).unwrap(), stage.world.pose(1).unwrap());
            stage.world.insert(0, Posed::new(solid, pose)).unwrap();
            assert!(stage.try_move(DVec3::ZERO).0.crushed, "{stage}");
        }
    }
    in_2d_and_3d!(check);
}

/// Whole-number boxes, where a way out is quick to find by trying every move.
#[test]
fn the_way_out_is_about_the_shortest_that_brute_force_finds() {
    let body = Aabb::new(vec2(-6.0, 0.0), vec2(6.0, 24.0));
    let depth_in = |other: &Aabb<Vec2>, way: Vec2| {
        (body.max + way - other.min).min(other.max - body.min - way).min_element()
    };
    let (mut random, mut counts) = (seeded(11), [0; 2]);
    for _ in 0..rounds(2500) {
        let mut number = |low: i32, span| (low + random.below(span) as i32) as f32;
        let boxes = [(); 3].map(|()| {
            let (center, half) =
                (vec2(number(-30, 60), number(-22, 68)), vec2(number(2, 26), number(2, 26)));
            Aabb::from_center(center, half)
        });
        let depth = boxes.iter().map(|other| depth_in(other, Vec2::ZERO)).fold(0.0, f32::max);
        if depth == 0.0 || boxes.iter().any(|other| contains_point(other, body.center())) {
            continue;
        }
        let reach = |way: Vec2| {
            (1.25 * depth).max(6.0).max((8.0 * depth).min(way.normalize().abs().dot(body.size())))
        };
        let is_way_out = |&way: &Vec2| {
            let avoids = |other: &Aabb<Vec2>| {
                let center = Segment::new(body.center(), body.center() + way);
                !intersects(&center, other)
                    && (depth_in(other, Vec2::ZERO) > 0.0
                        || (1..=64).all(|step| depth_in(other, way * step as f32 / 64.0) < -0.2))
            };
            boxes.iter().all(|other| depth_in(other, way) < 0.0) && boxes.iter().all(avoids)
        };
        let ways = (-30..30).flat_map(|x| (-30..30).map(move |y| vec2(x as f32, y as f32) + 0.5));
        let shortest = ways.filter(is_way_out).min_by(|a, b| a.length().total_cmp(&b.length()));
        let shortest = shortest
            .filter(|&way| way.length() < 0.95 * reach(way))
            .map_or(f32::INFINITY, Vec2::length);

        let mut world = CollisionWorld::new();
        (0..3).for_each(|key| world.insert(key, boxes[key]).unwrap());
        let moved = world.move_and_slide(&body, Vec2::ZERO, &Slide::up(Vec2::ZERO), Filter::all());
        let (way, case) = (moved.translation, format!("{boxes:?}: {shortest} {moved:?}"));
        counts[usize::from(moved.crushed)] += 1;
        if moved.crushed {
            assert!(shortest.is_infinite() && way.length() <= 6.0, "{case}");
        } else {
            assert!(way.length() <= (1.5 * shortest).min(reach(way)) + 0.2, "{case}");
            assert!(boxes.iter().all(|other| depth_in(other, way) < 0.02), "{case}");
        }
    }
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn the_middle_may_slide_along_a_face_on_its_way_out() {
    let body = Aabb::new(vec2(-6.0, 0.0), vec2(6.0, 24.0));
    let mut world = CollisionWorld::new();
    world.insert("floor", Aabb::new(vec2(-13.0, -25.0), vec2(23.0, 7.0))).unwrap();
    world.insert("beam", Aabb::new(vec2(-32.0, 14.0), vec2(0.0, 22.0))).unwrap();
    world.insert("lintel", Aabb::new(vec2(7.0, 29.0), vec2(43.0, 35.0))).unwrap();
    let moved = world.move_and_slide(&body, Vec2::ZERO, &Slide::up(Vec2::ZERO), Filter::all());
    assert!(!moved.crushed && moved.translation.abs_diff_eq(Vec2::Y * 22.0, 0.6), "{moved:?}");
}

#[test]
fn but_not_through_a_wall_that_it_starts_just_beside() {
    let body = Aabb::new(vec2(-6.0, 0.0), vec2(6.0, 24.0));
    for gap in [1e-6, 1e-4, 1e-3, 1e-2, 0.1] {
        let world = world_of([
            block(vec2(gap, -99.0), vec2(0.5, 99.0)),
            block(vec2(-99.0, -99.0), vec2(-7.0, 99.0)),
        ]);
        let moved = world.move_and_slide(&body, Vec2::ZERO, &Slide::up(Vec2::ZERO), Filter::all());
        assert!(moved.crushed && moved.translation.x <= 0.0, "{gap}: {moved:?}");
    }
}

#[test]
fn a_narrow_way_out_is_found_beside_one_that_is_too_long() {
    let body = Aabb::new(vec2(-6.0, 0.0), vec2(6.0, 24.0));
    let world = world_of([
        block(vec2(-29.0, 25.0), vec2(-3.0, 49.0)),
        block(vec2(2.0, 4.0), vec2(30.0, 8.0)),
        block(vec2(-40.0, -2.0), vec2(-4.0, 42.0)),
    ]);
    let moved = world.move_and_slide(&body, Vec2::ZERO, &Slide::up(Vec2::ZERO), Filter::all());
    assert!(!moved.crushed && moved.translation.length() < 21.0, "{moved:?}");
}
