//! Platforms that move, platforms that are one-way, and characters with no skin.

use crate::world::space::Space;
use crate::world::stage::{GAP, GRAVITY, RADIUS, Stage, in_2d_and_3d, stages};
use carom::glam::{DVec3, Vec2, Vec3, dvec3, ivec2, vec2};
use carom::prelude::*;

#[test]
fn a_rider_keeps_its_place_on_a_platform_that_jerks_about() {
    fn check<V: Space<Scalar = f32>>() {
        for mut stage in stages::<V>() {
            stage.block([-1.0, 1.0], [0.0, 0.0]);
            stage.step(DVec3::ZERO);
            for frame in (1..100).map(f64::from) {
                let (place, before) =
                    (dvec3(frame.sin(), (frame * 0.7).sin() * 3.0, 0.0), stage.feet());
                stage.place(0, Pose::from_translation(V::at(place.x, place.y, 0.0)));
                let moved = stage.step(DVec3::Y * -GRAVITY);
                assert!(
                    moved.grounded && stage.feet().abs_diff_eq(place, GAP),
                    "{stage} at {place}"
                );
                assert!(stage.unplace(moved.carried).abs_diff_eq(place - before, GAP), "{stage}");
                assert_eq!(moved.carried_turn(), 0.0);
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_rider_drifts_by_under_a_hundredth_of_its_width_in_a_minute_on_a_turntable() {
    for (mut stage, rate) in
        stages::<Vec3>().into_iter().filter(|it| it.noise < 1e-4).zip([30.0, 60.0, 300.0].repeat(9))
    {
        stage.block([-9.0, 9.0], [-1.0, 0.0]);
        stage.put(3.0, 0.0);
        stage.step(DVec3::ZERO);
        let mut turned = 0.0;
        for frame in 1..=60 * rate as u32 {
            let pose = Vec3::turn(0.0, 50.0 * f64::from(frame) / rate);
            stage.place(0, pose);
            turned += f64::from(stage.step(DVec3::Y * -9.81 / (rate * rate)).carried_turn());
            let drift = (stage.feet() - pose.transform_point(Vec3::X * 3.0).wide()).with_y(0.0);
            assert!(drift.length() < 0.02 * RADIUS, "{stage} at {rate} Hz");
        }
        assert!((turned.to_degrees() - 3000.0).abs() < 0.1, "{stage} turned by {turned}");
    }
}

#[test]
fn a_wall_stops_a_rider_and_ground_that_is_gone_carries_nothing() {
    let (player, slide) = (Ball::new(Vec2::Y * 0.502, 0.5), Slide::up(Vec2::Y));
    let raft = Aabb::new(vec2(-9.0, -1.0), vec2(9.0, 0.0));
    let carried = |change: &dyn Fn(&mut CollisionWorld<Vec2, u8>), filter: Filter<u8>| {
        let mut world = CollisionWorld::new();
        world.insert(0, raft).unwrap();
        let last = world.move_and_slide(&player, Vec2::ZERO, &slide, Filter::all());
        change(&mut world);
        _ = world.set_pose(0, Pose::from_translation(Vec2::X * 2.0));
        world.move_and_slide(&player, Vec2::ZERO, &slide.riding(last.ground()), filter).carried.x
    };
    let all = Filter::all();
    assert_eq!(carried(&|world| world.edit(0, |shape| *shape = raft.into()).unwrap(), all), 2.0);
    let wall = Segment::new(Vec2::X, vec2(1.0, 5.0));
    assert!((carried(&|world| world.insert(1, wall).unwrap(), all) - 0.5).abs() < 0.01);
    assert_eq!(carried(&|_| (), all.excluding(0)), 0.0);
    assert_eq!(carried(&|world| _ = world.remove(0), all), 0.0);
    assert_eq!(carried(&|world| world.insert(0, raft).unwrap(), all), 0.0);
    assert_eq!(carried(&|world| *world = CollisionWorld::new(), all), 0.0);
}

/// Shelves with their tops at 1 and at 2.5, from x = -4 to 4, in each form.
fn shelves<V: Space<Scalar = f32>>() -> Vec<Shape<V>> {
    let boards = |thickness: f64| {
        let board = |(x, y): (i32, f64)| {
            Stage::<V>::slab([x.into(), (x + 1).into()], [y - thickness, y]).into()
        };
        Compound::new((-4..4).flat_map(|x| [(x, 1.0), (x, 2.5)]).map(board)).unwrap().into()
    };
    let mut tiles = Tiles::new(V::ZERO, V::splat(0.5));
    for index in 0..16 * 2 * 4 {
        let mut cell = V::Cell::default();
        (0..V::DIM).for_each(|axis| {
            cell[axis] = [index % 16 - 8, index / 16 % 2 * 3 + 1, index / 32 - 2][axis]
        });
        tiles.set(cell, true);
    }
    vec![boards(0.0), boards(0.3), tiles.into()]
}

#[test]
fn one_way_shelves_are_jumped_through_walked_through_and_walked_on() {
    fn check<V: Space<Scalar = f32>>() {
        for (stage, level) in
            stages::<V>().iter().flat_map(|stage| shelves().into_iter().map(move |it| (stage, it)))
        {
            let mut stage = stage.clone();
            stage.add(level);
            stage.world.set_one_way(0, Some(V::at(0.0, 2.0, 0.0))).unwrap();
            stage.floor();
            stage.put(-3.0, 0.0);
            // The first jump falls short, and the second and third each land with the next shelf through the body.
            for (speed, height) in [(3.5, 0.0), (5.0, 1.0), (6.0, 2.5)] {
                let from = stage.feet().x;
                let moves = stage.run(dvec3(1.5, speed, 0.0), 1.4, 60.0);
                assert!(stage.feet().abs_diff_eq(dvec3(from + 2.1, height, 0.0), 0.05), "{stage}");
                assert!(
                    moves
                        .iter()
                        .all(|moved| !(moved.hit_ceiling || moved.hit_wall || moved.crushed)),
                    "{stage}"
                );
                stage.assert_rests(DVec3::Y * -0.2);
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn one_way_shapes_turn_with_their_pose_stop_balls_and_push_nothing_out() {
    let (mut world, all) = (CollisionWorld::new(), Filter::all());
    world.insert(0, Aabb::new(vec2(-5.0, -1.0), vec2(5.0, 0.0))).unwrap();
    world.set_one_way(0, Some(Vec2::Y)).unwrap();
    for bad in [Vec2::ZERO, Vec2::NAN] {
        assert!(world.set_one_way(0, Some(bad)).is_err());
    }
    world.insert(0, Aabb::new(vec2(-9.0, -1.0), vec2(9.0, 0.0))).unwrap();
    assert_eq!(world.one_way(0), Some(Vec2::Y));
    world.set_pose(0, Pose::from_angle(Vec2::ZERO, -90f32.to_radians())).unwrap();
    world.insert(1, Segment::new(vec2(4.0, -9.0), vec2(4.0, 9.0))).unwrap();

    let after =
        world.move_and_bounce(&Ball::new(Vec2::X * -3.0, 0.5), Vec2::X * 10.0, 1.0, 1.0, all);
    assert!(after.hits().iter().map(|hit| world.key_of(hit).unwrap()).eq([1, 0]), "{after:?}");
    let sunk = Ball::new(Vec2::X * 0.4, 0.5);
    let moved = world.move_and_slide(&sunk, -Vec2::X, &Slide::up(Vec2::X), all);
    assert!(
        moved.translation == -Vec2::X && moved.hits().is_empty() && !moved.crushed,
        "{moved:?}"
    );
    assert!(world.overlapping(&sunk, all).eq([0]));

    let shape = world.remove(0).unwrap();
    world.insert(0, shape).unwrap();
    assert_eq!(world.one_way(0), None);
}

#[test]
fn a_one_way_lift_catches_a_character_within_the_depth_unless_it_rises() {
    fn check<V: Space<Scalar = f32>>() {
        for mut stage in stages::<V>() {
            stage.block([-2.0, 2.0], [0.0, 0.0]);
            stage.world.set_one_way(0, Some(V::at(0.0, 1.0, 0.0))).unwrap();
            stage.slide = stage.slide.with_one_way_depth(stage.length(0.1));
            for (depth, rise, is_caught) in
                [(0.09, -0.05, true), (0.05, 0.0, true), (0.13, -0.05, false), (0.05, 0.01, false)]
            {
                stage.put(0.0, -depth);
                let (moved, way) = stage.try_move(DVec3::Y * rise);
                assert!(
                    moved.grounded == is_caught
                        && (way.y - if is_caught { depth } else { rise }).abs() < GAP,
                    "{stage}: {way}"
                );
            }
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn with_no_skin_a_character_rests_exactly_and_enters_gaps_of_its_own_size() {
    let mut tiles = Tiles::new(Vec2::ZERO, Vec2::splat(16.0));
    (0..200).for_each(|x| tiles.set(ivec2(x, -1), true));
    (100..200).for_each(|x| tiles.set(ivec2(x, 1), true));
    (1..9).for_each(|y| tiles.set(ivec2(100, y), true));
    tiles.set(ivec2(150, 0), true);
    let mut world = CollisionWorld::new();
    world.insert_static(0, tiles).unwrap();
    let bodies: [Shape<Vec2>; 2] =
        [Aabb::new(vec2(-8.0, 0.0), vec2(8.0, 16.0)).into(), Ball::new(Vec2::Y * 8.0, 8.0).into()];
    for body in bodies {
        let (mut feet, slide) = (vec2(1500.0, 30.0), Slide::up(Vec2::Y).with_skin(0.0));
        for frame in 0..600 {
            let player = Posed::new(&body, Pose::from_translation(feet));
            let moved = world.move_and_slide(&player, vec2(1.7, -3.3), &slide, Filter::all());
            feet += moved.translation;
            assert!(
                frame < 9 || moved.grounded && feet.y.abs() < 1e-6 && !moved.crushed,
                "{body:?} at {feet}"
            );
        }
        assert_eq!(feet.x, 2392.0, "{body:?}");
    }
}

#[test]
fn a_thick_skin_is_kept() {
    fn check<V: Space<Scalar = f32>>() {
        for mut stage in stages::<V>() {
            stage.floor();
            stage.block([2.0, 3.0], [0.0, 3.0]);
            stage.slide = stage.slide.with_skin(stage.length(0.08));
            stage.put(0.0, 0.5);
            stage.run(DVec3::X * 3.0, 1.0, 60.0);
            assert!(
                stage.feet().abs_diff_eq(dvec3(2.0 - RADIUS - 0.08, 0.08, 0.0), 0.01),
                "{stage}"
            );
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn a_rider_stays_on_a_seesaw_whether_it_is_one_way_or_not() {
    let bodies: [Shape<Vec2>; 2] = [
        Aabb::new(vec2(-6.0, 0.0), vec2(6.0, 24.0)).into(),
        Capsule::new(vec2(0.0, 6.0), vec2(0.0, 18.0), 6.0).into(),
    ];
    let planks: [Shape<Vec2>; 2] = [
        Aabb::new(vec2(-100.0, -8.0), vec2(100.0, 0.0)).into(),
        Polyline::new(&[-100.0, 0.0, 42.0, 100.0].map(|x| vec2(x, 0.0))).unwrap().into(),
    ];
    for (body, plank) in
        bodies.iter().flat_map(|body| planks.iter().map(move |plank| (body, plank)))
    {
        for (rate, one_way) in [(30.0, None), (30.0, Some(Vec2::Y)), (300.0, Some(Vec2::Y))] {
            let mut world = CollisionWorld::new();
            world.insert(0, plank.clone()).unwrap();
            world.set_one_way(0, one_way).unwrap();
            let (mut place, mut ground) = (vec2(40.0, 0.05), None);
            for frame in 0..4 * rate as u32 {
                let swing = (frame as f32 / rate * 3.0).sin();
                let pose = Pose::from_angle(Vec2::ZERO, 0.3 * swing).with_scale(1.0 + 0.2 * swing);
                world.set_pose(0, pose).unwrap();
                let (body, slide) =
                    (Posed::new(body, Pose::from_translation(place)), Slide::up(Vec2::Y));
                let moved = world.move_and_slide(
                    &body,
                    -Vec2::Y * 20.0 / rate,
                    &slide.riding(ground.as_ref()),
                    Filter::all(),
                );
                (place, ground) = (place + moved.translation, moved.ground().copied());
                let along = pose.inverse().transform_point(place).x;
                assert!(
                    moved.grounded && (along - 40.0).abs() < 6.0,
                    "{body:?} {rate} Hz, frame {frame}: {along}"
                );
            }
        }
    }
}

#[test]
fn a_platform_of_two_shapes_carries_as_one() {
    for (x, shift) in [
        (0.0, vec2(4.0, 4.0)),
        (0.0, vec2(-4.0, 4.0)),
        (0.0, vec2(4.0, -4.0)),
        (-4.0, vec2(4.0, 1.0)),
    ] {
        let mut world = CollisionWorld::new();
        world.insert(0, Aabb::new(vec2(-48.0, -8.0), Vec2::ZERO)).unwrap();
        world.insert(1, Aabb::new(vec2(0.0, -8.0), vec2(48.0, 0.0))).unwrap();
        let (body, slide) =
            (Aabb::new(vec2(x - 6.0, 0.05), vec2(x + 6.0, 24.0)), Slide::up(Vec2::Y));
        let last = world.move_and_slide(&body, Vec2::ZERO, &slide, Filter::all());
        (0..2).for_each(|key| world.set_pose(key, Pose::from_translation(shift)).unwrap());
        let moved =
            world.move_and_slide(&body, Vec2::ZERO, &slide.riding(last.ground()), Filter::all());
        assert!(
            moved.carried.abs_diff_eq(shift, 0.01) && moved.grounded && !moved.hit_wall,
            "{moved:?}"
        );
    }
}

#[test]
fn a_one_way_shape_lifts_only_what_is_in_it_and_stops_only_within_80_degrees() {
    let (mut world, body) = (CollisionWorld::new(), Ball::new(Vec2::ZERO, 6.0));
    world.insert(0, Aabb::new(vec2(-48.0, 40.0), vec2(48.0, 42.0))).unwrap();
    world.set_one_way(0, Some(Vec2::Y)).unwrap();
    let deep = Slide::up(Vec2::Y).with_one_way_depth(f32::INFINITY);
    assert_eq!(
        world.move_and_slide(&body, Vec2::ZERO, &deep, Filter::all()).translation,
        Vec2::ZERO
    );

    for (degrees, hits) in [(79.0_f32, 1), (81.0, 0)] {
        world
            .set_one_way(0, Some(Vec2::from_angle(degrees.to_radians()).rotate(-Vec2::Y)))
            .unwrap();
        let moved =
            world.move_and_slide(&body, Vec2::Y * 60.0, &Slide::up(Vec2::ZERO), Filter::all());
        assert_eq!(moved.hits().len(), hits);
    }
}

#[test]
fn ground_neither_carries_through_a_door_nor_lifts_on_to_another_plank() {
    let (body, slide) = (Aabb::new(vec2(-6.0, 0.05), vec2(6.0, 24.0)), Slide::up(Vec2::Y));
    let (door, plank) =
        (Aabb::new(vec2(5.9, 1.0), vec2(6.5, 30.0)), Aabb::new(vec2(-20.0, 3.0), vec2(20.0, 4.0)));
    for (other, one_way, pose) in [
        (door, None, Pose::from_translation(Vec2::X * 14.0)),
        (plank, Some(Vec2::Y), Pose::from_angle(Vec2::ZERO, 0.1)),
    ] {
        let mut world = CollisionWorld::new();
        world.insert(0, Aabb::new(vec2(-48.0, -8.0), vec2(48.0, 0.0))).unwrap();
        let last = world.move_and_slide(&body, Vec2::ZERO, &slide, Filter::all());
        world.insert(1, other).unwrap();
        (0..2).for_each(|key| world.set_one_way(key, one_way).unwrap());
        world.set_pose(0, pose).unwrap();
        let moved =
            world.move_and_slide(&body, Vec2::ZERO, &slide.riding(last.ground()), Filter::all());
        assert!(moved.grounded && moved.translation.length() < 1.0, "{moved:?}");
    }
}
