//! What a world holds in memory, what it does about crowds, and how it gets over a panic.

use crate::support::random::Random;
use carom::glam::{Vec2, Vec3, vec3};
use carom::prelude::*;
use carom::shapes::HalfSpace;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A unit ball that panics when its count runs out.
struct Fused(Arc<AtomicI32>);

impl Convex<Vec3> for Fused {
    fn support(&self, direction: Vec3) -> Vec3 {
        if self.0.fetch_sub(1, Relaxed) == 0 {
            std::panic::resume_unwind(Box::new(()));
        }
        direction.normalize_or_zero()
    }
}

#[test]
fn the_update_after_a_panic_gives_what_the_failed_one_would_have() {
    let (fuse, mut panics) = (Arc::new(AtomicI32::new(-1)), 0);
    for (margin, calls) in
        [None, Some(0.1)].into_iter().flat_map(|it| (0..150).map(move |calls| (it, calls)))
    {
        let mut world = CollisionWorld::new();
        for key in 0..6 {
            let ball: Shape<_> = if key % 3 == 2 {
                Custom::new(Fused(fuse.clone())).into()
            } else {
                Ball::new(Vec3::ZERO, 1.0).into()
            };
            world.insert(key, ball).unwrap();
            world.set_pose(key, Pose::from_translation(Vec3::X * key as f32 * 1.5)).unwrap();
            world.set_margin(key, margin).unwrap();
        }
        world.update();
        let frame = |world: &mut CollisionWorld<Vec3, u32>| {
            for (key, x) in [(1, 7.0), (2, 0.5), (4, 6.1)] {
                world
                    .set_pose(
                        key,
                        Pose::from_translation(vec3(x, 0.3, 0.0))
                            * Pose::from_quat(Vec3::ZERO, carom::glam::Quat::from_rotation_z(x)),
                    )
                    .unwrap();
            }
            world.update();
        };
        let mut twin = world.clone();
        frame(&mut twin);
        fuse.store(calls, Relaxed);
        let has_panicked = catch_unwind(AssertUnwindSafe(|| frame(&mut world))).is_err();
        fuse.store(-1, Relaxed);
        if has_panicked {
            panics += 1;
            frame(&mut world);
        }
        assert!(
            world.events().eq(twin.events()) && world.contacts().eq(twin.contacts()),
            "after {calls} calls"
        );
        let pairs = |world: &CollisionWorld<_, _>| {
            Vec::from_iter(world.manifolds().map(|(a, b, _)| (a, b)))
        };
        assert_eq!(pairs(&world), pairs(&twin), "after {calls} calls");
    }
    assert!(panics > 50, "{panics}");
}

#[test]
fn a_contact_takes_at_most_256_bytes_which_are_given_back() {
    for (count, margin) in [(150, None), (500, None), (100, Some(0.01))] {
        let (mut world, mut held) = (CollisionWorld::new(), 0);
        let mut play = |spread: f32, every: u32, world: &mut CollisionWorld<Vec3, u32>| {
            let counted = allocation_counter::measure(|| {
                for key in (0..count).step_by(every as usize) {
                    world
                        .set_pose(key, Pose::from_translation(Vec3::X * key as f32 * spread))
                        .unwrap();
                }
                world.update();
            });
            held += counted.bytes_current;
            held
        };
        for key in 0..count {
            world.insert(key, Ball::new(Vec3::ZERO, 0.5)).unwrap();
            world.set_margin(key, margin).unwrap();
        }
        let (calm, contacts) = (play(2.0, 1, &mut world), i64::from(count * (count - 1) / 2));
        for (frame, every) in (1..).zip([1, 1, 50, 50, 50, 3, 1]) {
            let held = play(1e-5 * frame as f32, every, &mut world);
            assert_eq!(world.contacts().count() as i64, contacts);
            assert!(margin.is_some() || held <= 256 * contacts, "{} bytes each", held / contacts);
        }
        play(2.0, 1, &mut world);
        let after = (0..70).map(|_| play(2.0, 1, &mut world)).last().unwrap();
        assert!(after < calm + 100_000, "{after} bytes, and {calm} before");
    }
}

#[test]
fn what_layers_exclude_is_never_gathered() {
    let mut world = CollisionWorld::new();
    for key in 0..8000 {
        world.insert(key, Ball::new(Vec3::ZERO, 0.5)).unwrap();
        world.insert_static(key + 8000, Ball::new(Vec3::X * key as f32, 0.4)).unwrap();
        world
            .insert_static(key + 16_000, HalfSpace::new(Vec3::Y * -(key as f32), Vec3::Y))
            .unwrap();
        (0..3).for_each(|kind| world.set_layers(key + 8000 * kind, Layers::new(2, 1)).unwrap());
    }
    let update = allocation_counter::measure(|| world.update());
    assert!(world.contacts().next().is_none() && update.bytes_max < 400 * 24_000, "{update:?}");

    (16_000..24_000).chain(0..8000).for_each(|key| drop(world.remove(key)));
    world.insert(0, Ball::new(Vec3::Y, 0.5)).unwrap();
    world.update();
    let asked = std::cell::Cell::new(0);
    let only_the_ball = |key| {
        asked.set(asked.get() + 1);
        key == 0
    };
    assert_eq!(world.nearest(Vec3::Y * 2.0, only_the_ball).next(), Some((0, 0.5)));
    assert!(asked.get() < 10, "{asked:?}");
}

#[test]
fn crowds_on_many_layers_pair_as_brute_force_says() {
    let random = &mut Random(5);
    for (kinds, statics) in [(2, 20), (5, 3), (60, 20), (60, 2)] {
        let layers = Vec::from_iter(
            (0..kinds).map(|_| Layers::new(1 << random.below(12), 1 << random.below(12))),
        );
        let mut world = CollisionWorld::new();
        for key in 0..400 {
            let shape: Shape<Vec2> = if key % 97 == 0 {
                HalfSpace::new(Vec2::ZERO, Vec2::X).into()
            } else {
                Ball::new(Vec2::ZERO, 0.5).into()
            };
            if key % statics == 0 {
                world.insert_static(key, shape)
            } else {
                world.insert(key, shape)
            }
            .unwrap();
            world
                .set_layers(key, if key % 50 == 7 { Layers::ALL } else { random.pick(&layers) })
                .unwrap();
        }
        for every in [1, 11, 100, 2, 13] {
            (0..400).step_by(every).for_each(|key| {
                world.set_pose(key, Pose::from_translation(random.point(0.7))).unwrap()
            });
            world.update();
            let touch = |&(a, b): &(usize, usize)| {
                world.layers(a).unwrap().pairs_with(world.layers(b).unwrap())
                    && !(world.is_static(a) && world.is_static(b))
                    && intersects(&world.posed(a).unwrap(), &world.posed(b).unwrap())
            };
            let wanted = (0..400).flat_map(|a| (a + 1..400).map(move |b| (a, b))).filter(touch);
            assert!(
                world.contacts().map(|(a, b, _)| (a, b)).eq(wanted),
                "{kinds} kinds, every {every}"
            );
        }
    }
}

fn terrain() -> (CollisionWorld<Vec3, u8>, HeightField<Vec3>) {
    let field = || HeightField::new(Vec3::ZERO, [1.0; 2], 256, &vec![0.0; 256 * 256]).unwrap();
    let mut world = CollisionWorld::new();
    world.insert_static(0, Posed::new(field(), Pose::from_translation(-Vec3::Y))).unwrap();
    world.insert(1, Ball::new(vec3(5.0, -0.6, 5.0), 0.5)).unwrap();
    world.set_margin(1, Some(0.02)).unwrap();
    world.update();
    (world, field())
}

#[test]
#[cfg(feature = "std")]
fn an_edit_copies_no_height_field_and_leaves_clones_and_contacts_as_they_were() {
    let (mut world, _) = terrain();
    let contacts = Vec::from_iter(world.contacts());
    let dig = |world: &mut CollisionWorld<Vec3, u8>, height| {
        world
            .edit(0, |shape| shape.as_height_field_mut().unwrap().set_height(5, 5, height))
            .unwrap()
            .unwrap();
    };
    let counted = allocation_counter::measure(|| dig(&mut world, -9.0));
    assert!(counted.bytes_total < 2000, "{counted:?}");
    assert!(contacts.len() == 1 && world.contacts().eq(contacts));

    let clone = world.clone();
    dig(&mut world, -3.0);
    let depth = |world: &CollisionWorld<Vec3, u8>| {
        world
            .cast_ray(&Ray::new(vec3(5.0, -1.0, 5.0), -Vec3::Y), |key| key == 0)
            .unwrap()
            .1
            .distance
    };
    assert_eq!((depth(&clone), depth(&world)), (9.0, 3.0));
}

#[test]
fn an_edit_that_fails_or_panics_loses_nothing() {
    let (mut world, field) = terrain();
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Z];
    world.insert(2, TriMesh::new(&corners, &[[0, 1, 2]]).unwrap()).unwrap();
    let spoil = |shape: &mut Shape<Vec3>| {
        if let Some(field) = shape.as_height_field_mut() {
            [-900.0, 4.0].into_iter().for_each(|height| field.set_height(1, 2, height).unwrap());
            field.set_hole(3, 3, true).unwrap();
        } else {
            (0..2).for_each(|at| shape.as_tri_mesh_mut().unwrap().set_vertex(at, Vec3::Y).unwrap());
        }
    };
    for key in [0, 2] {
        let invalid = world.edit(key, |shape| {
            spoil(shape);
            *shape = Ball::new(Vec3::NAN, 1.0).into();
        });
        let panicked = catch_unwind(AssertUnwindSafe(|| {
            world.edit(key, |shape| {
                spoil(shape);
                std::panic::resume_unwind(Box::new(()))
            })
        }));
        assert!(invalid.is_err() && panicked.is_err());
    }
    let wanted: Shape<_> = Posed::new(field, Pose::from_translation(-Vec3::Y)).into();
    assert!(format!("{:?}", world.get(0).unwrap()) == format!("{wanted:?}"));
    assert_eq!(world.get(2).unwrap().clone().as_tri_mesh_mut().unwrap().vertices(), corners);
    world.update();
    assert_eq!((world.contacts().count(), world.events().count()), (1, 0));
}
