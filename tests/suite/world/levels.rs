//! Tile maps and meshes in a world, and characters on them.

use crate::support::random::Random;
use crate::world::space::Space;
use crate::world::stage::{
    GAP, GRAVITY, HEIGHT, Stage, assert_crosses_floor, in_2d_and_3d, stages,
};
use crate::world::tight_spots::{lean, wander};
use carom::glam::{DVec3, Vec2, Vec3, dvec3, ivec2, vec2, vec3};
use carom::prelude::*;
use carom::shapes::HalfSpace;

/// Half-metre tiles that fill the cells from `low` up to `high`.
fn fill<V: Space>(tiles: &mut Tiles<V>, low: [i32; 2], high: [i32; 2]) {
    let depth = if V::DIM == 3 { -3..7 } else { 0..1 };
    for (x, y) in (low[0]..high[0]).flat_map(|x| (low[1]..high[1]).map(move |y| (x, y))) {
        for z in depth.clone() {
            let mut cell = V::Cell::default();
            (0..V::DIM).for_each(|axis| cell[axis] = [x, y, z][axis]);
            tiles.set(cell, true);
        }
    }
}

#[test]
fn a_floor_of_tiles_has_no_seams() {
    fn check<V: Space<Scalar = f32>>() {
        let mut tiles = Tiles::new(V::ZERO, V::splat(0.5));
        fill(&mut tiles, [-20, -2], [20, 0]);
        for mut stage in stages::<V>() {
            stage.add(tiles.clone());
            assert_crosses_floor(&mut stage);
        }
    }
    in_2d_and_3d!(check);
}

/// A strip of squares, each of two triangles, that follows a side view.
fn extruded(profile: &[Vec2]) -> TriMesh<Vec3> {
    let across = [-3.0, -0.5, 0.0, 0.7, 1.5, 4.0];
    let vertices: Vec<_> = profile.iter().flat_map(|p| across.map(|z| p.extend(z))).collect();
    let corners = (0..vertices.len() as u32 - 6).filter(|corner| corner % 6 != 5);
    let triangles: Vec<_> = corners.flat_map(|c| [[c, c + 1, c + 7], [c, c + 7, c + 6]]).collect();
    TriMesh::new(&vertices, &triangles).unwrap()
}

/// Runs a check on a side view as a polyline, and as a mesh.
macro_rules! on_surfaces {
    ($check:ident, $profile:expr $(, $argument:expr)*) => {{
        $check::<Vec2>(Polyline::new(&$profile).unwrap().into() $(, $argument)*);
        $check::<Vec3>(extruded(&$profile).into() $(, $argument)*);
    }};
}

#[test]
fn a_floor_of_triangles_or_edges_has_no_seams() {
    fn check<V: Space<Scalar = f32>>(floor: Shape<V>) {
        for mut stage in stages::<V>() {
            stage.add(floor.clone());
            assert_crosses_floor(&mut stage);
        }
    }
    let profile: Vec<_> = (-10..=10).map(|x| vec2(x as f32, 0.0)).collect();
    on_surfaces!(check, profile);
}

#[test]
fn slopes_and_steps_of_a_surface_are_climbed_within_the_limits() {
    fn check<V: Space<Scalar = f32>>(ground: Shape<V>, top: f64) {
        for stage in stages::<V>().into_iter().filter(|stage| stage.height == HEIGHT) {
            for speed in [0.03125, 0.25] {
                let mut stage = stage.clone();
                stage.add(ground.clone());
                assert_eq!(stage.walk(speed, 0.0, (4.0 / speed) as usize), 0, "{stage} to {top}");
                assert!((top..top + GAP).contains(&stage.feet().y), "{stage} to {top}");
                assert!(top == 0.0 || (stage.feet().x - 4.0).abs() < 0.05, "{stage} to {top}");
                stage.assert_rests(dvec3(if top == 0.0 { speed } else { 0.0 }, -GRAVITY, 0.0));
            }
        }
    }
    let cases = [
        (1.732, 1.0, 1.0),
        (1.0, 1.732, 0.0),
        (0.0, 0.2, 0.2),
        (0.0, 0.44, 0.44),
        (0.0, 0.47, 0.0),
    ];
    for (run, rise, top) in cases {
        let profile = [vec2(-3.0, 0.0), Vec2::X, vec2(1.0 + run, rise), vec2(9.0, rise)];
        on_surfaces!(check, profile, top);
    }
}

#[test]
fn a_character_is_freed_from_tiles_and_rests_in_their_corners() {
    fn check<V: Space<Scalar = f32>>() {
        let mut tiles = Tiles::new(V::ZERO, V::splat(0.5));
        fill(&mut tiles, [-8, -12], [8, 0]);
        fill(&mut tiles, [4, 0], [8, 6]);
        for mut stage in stages::<V>() {
            stage.add(tiles.clone());
            for depth in [0.0, 0.1, 0.4, 2.0] {
                stage.put_at(dvec3(0.0, -depth, 1.0));
                stage.go(DVec3::ZERO);
                assert!(depth > 1.0 || stage.feet().y.abs() < GAP, "{stage}, {depth} deep");
            }
            stage.put(0.0, 0.0);
            assert_eq!(stage.walk(0.1, 0.0, 30), 0, "{stage}");
            assert!(stage.feet().abs_diff_eq(DVec3::X * 1.7, GAP), "{stage}");
            stage.assert_rests(dvec3(0.1, -0.16, 0.0));
        }
    }
    in_2d_and_3d!(check);
}

#[test]
fn tiles_can_be_empty_and_are_dug_without_being_copied() {
    let mut world = CollisionWorld::new();
    world.insert_static("map", Tiles::new(Vec2::ZERO, Vec2::ONE)).unwrap();
    world.insert("ball", Ball::new(Vec2::splat(0.5), 0.2)).unwrap();
    let set = |world: &mut CollisionWorld<Vec2, _>, x, y, solid| {
        world.edit("map", |map| map.as_tiles_mut().unwrap().set(ivec2(x, y), solid)).unwrap();
    };
    let (started, stopped) =
        (ContactEvent::Started("map", "ball"), ContactEvent::Stopped("map", "ball"));
    for (solid, event) in [(false, None), (true, Some(started)), (false, Some(stopped))] {
        set(&mut world, 0, 0, solid);
        assert_eq!(world.nearest(Vec2::ZERO, Filter::all()).count(), 1 + usize::from(solid));
        world.update();
        assert!(world.events().eq(event));
    }

    let mut tiles = Tiles::new(Vec2::ZERO, Vec2::ONE);
    let map = allocation_counter::measure(|| {
        (0..1 << 16).for_each(|index| tiles.set(ivec2(index % 256, index / 256) * 8, true));
    });
    world.insert_static("map", tiles).unwrap();
    let counted = allocation_counter::measure(|| set(&mut world, 8, 8, false));
    assert!(counted.bytes_total < map.bytes_max / 100, "{counted:?} of {map:?}");
}

#[test]
fn a_compound_may_hold_a_half_space() {
    let ground = HalfSpace::new(Vec2::ZERO, Vec2::Y);
    let level = Compound::new([ground.into(), Ball::new(Vec2::ZERO, 1.0).into()]).unwrap();
    let (mut world, ball) = (CollisionWorld::new(), Ball::new(vec2(1e6, 0.5), 1.0));
    world.insert_static(0, level).unwrap();
    world.insert(1, ball).unwrap();
    world.update();
    assert!(world.contacts().map(|(a, b, contact)| (a, b, contact.depth)).eq([(0, 1, 0.5)]));
}

#[test]
fn a_character_of_several_parts_walks_too() {
    for mut stage in stages::<Vec2>().into_iter().step_by(3) {
        let (legs, head) =
            (Aabb::new(vec2(-0.2, 0.0), vec2(0.2, 1.4)), Ball::new(Vec2::Y * 1.5, 0.3));
        stage.body = Compound::new([legs.into(), head.into()]).unwrap().into();
        (-10..10).map(f64::from).for_each(|x| stage.block([x, x + 1.0], [-1.0, 0.0]));
        assert_crosses_floor(&mut stage);
    }
}

/// A level from `../shared/data`, with each vertex put through `place`.
fn load(name: &str, place: impl Fn(Vec3) -> Vec3) -> TriMesh<Vec3> {
    let path = format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR"));
    let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
    let (models, _) = tobj::load_obj(&path, &options).unwrap_or_else(|e| panic!("{path}: {e}"));
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for tobj::Model { mesh, .. } in models {
        let first = vertices.len() as u32;
        vertices.extend(mesh.positions.chunks(3).map(|point| place(Vec3::from_slice(point))));
        triangles.extend(mesh.indices.chunks(3).map(|t| [0, 1, 2].map(|i| t[i] + first)));
    }
    TriMesh::new(&vertices, &triangles).unwrap()
}

fn people() -> impl Iterator<Item = Stage<Vec3>> {
    stages().into_iter().filter(|stage| stage.height == HEIGHT)
}

#[test]
#[ignore = "reads ../shared/data"]
fn real_stairs_are_climbed_once_the_step_height_is_set() {
    let stairs = load("stairs.obj", |point| point + vec3(2.423823, 0.087425, 0.0));
    for mut stage in people() {
        stage.floor();
        stage.add(stairs.clone());
        assert_eq!(stage.walk(0.0625, 0.0, 30), 0, "{stage}");
        assert!(stage.feet().y < GAP, "{stage}");
        stage.slide = stage.slide.with_step_height(stage.length(0.5));
        assert_eq!(stage.walk(0.0625, 0.0, 44), 0, "{stage}");
        assert!(stage.feet().abs_diff_eq(dvec3(3.45, 2.0, 0.0), 0.05), "{stage}");
        assert_eq!(stage.walk(-0.0625, 0.0, 55), 0, "{stage}");
        assert!(stage.feet().length() < 0.05, "{stage}");
    }
}

/// 10,000 steps for a capsule, a box and a cylinder, in metres and at 64 times the scale.
fn wander_through(level: &TriMesh<Vec3>, has_ground: bool, start: DVec3) {
    for (seed, mut stage) in (0..).zip(people().take(6)) {
        stage.add(level.clone());
        if !has_ground {
            stage.floor();
        }
        stage.put_at(start);
        stage.go(DVec3::ZERO);
        lean(&mut stage.clone(), &mut Random(seed), 300);
        wander(&mut stage, &mut Random(seed), 10_000);
    }
}

#[test]
#[ignore = "reads ../shared/data"]
fn a_random_walk_through_a_building_never_enters_a_surface_or_sticks() {
    wander_through(&load("building.obj", |point| point), false, dvec3(0.0, 1.0, 0.0));
}

#[test]
#[ignore = "reads ../shared/data"]
fn nor_does_one_over_voxel_terrain() {
    // It is in centimetres, with z up.
    let terrain = load("voxel_mesh_01.obj", |p| vec3(p.x - 1600.0, p.z, 1600.0 - p.y) / 100.0);
    let ground = cast_ray(&Ray::new(Vec3::Y * 50.0, Vec3::NEG_Y), &terrain).unwrap().point;
    wander_through(&terrain, true, (ground + Vec3::Y).as_dvec3());
}

#[test]
#[ignore = "reads ../shared/data"]
fn nor_does_one_through_a_doom_map() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/freedoom-e1m1.txt");
    let text = std::fs::read_to_string(path).unwrap();
    let mut lines = text.lines().map(|line| {
        Vec::from_iter(line.split_whitespace().filter_map(|word| word.parse::<f32>().ok()))
    });
    let (start, mut world) = (Vec2::from_slice(&lines.next().unwrap()), CollisionWorld::new());
    for (key, ends) in lines.enumerate() {
        world
            .insert_static(key, Segment::new(Vec2::from_slice(&ends), Vec2::from_slice(&ends[2..])))
            .unwrap();
    }
    assert_eq!(world.len(), 390);
    let bodies: [Shape<Vec2>; 2] = [
        Ball::new(Vec2::ZERO, 16.0).into(),
        Aabb::from_center(Vec2::ZERO, Vec2::splat(16.0)).into(),
    ];
    for (seed, slide) in
        (0..4).zip([Slide::up(Vec2::ZERO), Slide::up(Vec2::ZERO).with_skin(0.0)].repeat(2))
    {
        let (random, body, all) = (&mut Random(seed), &bodies[seed as usize / 2], Filter::all());
        let (mut place, mut heading, mut blocked) = (start, Vec2::ZERO, 0);
        for step in 0..100_000 {
            if step % 40 == 0 {
                let way: Vec2 = random.direction();
                heading = random.pick(&[way, way.round()]) * random.pick(&[1.0, 8.0, 8.0, 50.0]);
            }
            let (player, probe) =
                (Posed::new(body, Pose::from_translation(place)), random.direction::<Vec2>() * 8.0);
            let moved = world.move_and_slide(&player, heading, &slide, all);
            let path = Ray::between(place, place + moved.translation);
            assert!(!moved.crushed && !world.ray_intersects(&path, all), "seed {seed} at {place}");
            let padded: Shape<Vec2> = match *body {
                Shape::Aabb(it) => Rounded::new(it, 0.5).into(),
                _ => Ball::new(Vec2::ZERO, 16.5).into(),
            };
            if world.sweep(&Posed::new(padded, player.pose()), probe * 1.2, all).is_none() {
                // It may clip a corner on the way, so it gets several frames.
                let go = |from: Vec2, _| {
                    from + world
                        .move_and_slide(
                            &Posed::new(body, Pose::from_translation(from)),
                            probe / 4.0,
                            &slide,
                            all,
                        )
                        .translation
                };
                let gone = ((0..4).fold(place, go) - place).dot(probe);
                assert!(
                    gone > 0.7 * probe.length_squared(),
                    "seed {seed} sticks at {place} along {probe}"
                );
            }
            (place, blocked) = (place + moved.translation, blocked + usize::from(moved.hit_wall));
        }
        assert!(blocked > 10_000, "{blocked}");
    }
}

#[test]
fn nor_does_one_over_rough_hills() {
    let mut random = Random(2);
    let heights: Vec<f32> = (0..41 * 41).map(|_| random.between(-0.9, 0.9)).collect();
    let hills = HeightField::new(vec3(-20.0, 0.0, -20.0), [1.0; 2], 41, &heights).unwrap();
    for mut stage in stages::<Vec3>() {
        stage.add(hills.clone());
        stage.put(0.0, 1.0);
        lean(&mut stage.clone(), &mut random, 10);
        wander(&mut stage, &mut random, 500);
    }
}
