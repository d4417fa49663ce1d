//! Margins and manifolds against brute force, under random changes.

use crate::support::catalogue::{self, Source, every_kind};
use crate::support::random::Random;
use crate::world::script::{Model, apply, script};
use crate::world::space::{Space, random_world};
use carom::Error;
use carom::glam::{DVec3, Vec2, Vec3, vec2};
use carom::prelude::*;

type World<V> = CollisionWorld<V, u32>;

/// Checks the manifolds and contacts of an updated world, and counts the pairs with manifolds.
fn check_every_pair<V: Vector>(world: &World<V>) -> usize {
    let (mut near, mut touching) = (world.manifolds().peekable(), world.contacts());
    let size = |shape: &Posed<V, &Shape<V>>| shape.aabb().size().length().to_f64();
    for (index, (i, a)) in world.iter().enumerate() {
        for (j, b) in world.iter().skip(index + 1) {
            let layers = [i, j].map(|key| world.layers(key).unwrap());
            if !layers[0].pairs_with(layers[1]) || (world.is_static(i) && world.is_static(j)) {
                continue;
            }
            if let Some(expected) = contact(&a, &b) {
                assert_eq!(touching.next(), Some((i, j, expected)));
            }
            let margins = [i, j].into_iter().filter_map(|key| world.margin(key));
            let Some(margin) = margins.reduce(|a, b| if a > b { a } else { b }) else { continue };
            let found = near.next_if(|found| (found.0, found.1) == (i, j));
            let expected = contact_within(&a, &b, margin);
            assert_eq!(found.is_some(), expected.is_some(), "{a:?} {b:?} {margin:?}");
            if let Some(((_, _, manifolds), expected)) = found.zip(expected) {
                let points = manifolds.iter().flat_map(Manifold::points);
                let depth = points.map(|point| point.depth.to_f64()).fold(f64::MIN, f64::max);
                let (expected, error) = (expected.depth.to_f64(), size(&a).min(size(&b)) / 256.0);
                assert!(
                    depth == expected || (depth - expected).abs() <= error + 1e-5,
                    "{depth} for {expected}: {a:?} {b:?} {margin:?}"
                );
            }
        }
    }
    assert_eq!((near.next(), touching.next()), (None, None));
    world.manifolds().count()
}

#[test]
fn manifolds_equal_brute_force_under_every_change() {
    fn check<V: Space>(seed: u64) {
        let (mut world, mut model, mut count) = (World::<V>::new(), Model(Default::default()), 0);
        for changes in script::<V>(seed, 120, true) {
            let before = world.clone();
            for (key, change) in &changes {
                assert_eq!(apply(&mut world, *key, change), model.apply(*key, change));
                assert_eq!(world.margin(*key), model.0.get(key).and_then(|member| member.margin));
            }
            // Both still report the last update, even of shapes that have moved or gone.
            assert!(world.manifolds().eq(before.manifolds()));
            assert!(world.contacts().eq(before.contacts()));
            world.update();
            count += check_every_pair(&world);
        }
        assert!(count > 2000, "only {count} pairs");
    }
    check::<Vec2>(1);
    check::<Vec3>(2);
    check::<DVec3>(3);
}

/// Small steps are where a cache answers from what it kept.
#[test]
fn manifolds_equal_brute_force_as_shapes_creep() {
    fn check<V: Space>(seed: u64, reach: f64) {
        let random = &mut Random(seed);
        let mut world = random_world::<V>(random, 40, reach);
        (0..30).for_each(|key| world.set_margin(key, Some(random.between(0.0, 0.1))).unwrap());
        let (velocities, mut count) = (random.points::<V>(40, 0.002), 0);
        for frame in 0..100 {
            for (key, &velocity) in (0..).zip(&velocities).step_by(1 + frame / 50) {
                let pose = world.pose(key).unwrap() * V::turn(0.02, 0.03);
                world.set_pose(key, pose.with_translation(pose.translation() + velocity)).unwrap();
            }
            world.update();
            count += check_every_pair(&world);
        }
        assert!(count > 2000, "only {count} pairs");
    }
    check::<Vec2>(4, 3.0);
    check::<Vec3>(5, 1.5);
}

/// There a cache's error is larger than the depth, so the manifold alone cannot say who touches.
#[test]
fn shapes_that_barely_touch_keep_their_contacts() {
    fn check<V: catalogue::Space>(seed: u64) {
        let (source, mut events) = (&mut Source::ordinary(seed), 0);
        let shapes = every_kind::<V>(source);
        for _ in 0..150 {
            let [a, b] = [(); 2].map(|()| source.random.pick(&shapes));
            let far = V::pose(source)
                .with_translation(source.random.direction::<V>() * source.between(15.0, 20.0));
            let Some(near) = contact_within(&Posed::new(&a, far), &b, V::Scalar::from_f64(99.0))
            else {
                continue;
            };
            if !near.depth.is_finite() {
                continue;
            }
            let mut plain = World::new();
            plain.insert(0, a).and_then(|()| plain.insert_static(1, b)).unwrap();
            let mut world = plain.clone();
            world.set_margin(0, Some(V::Scalar::from_f64(0.02))).unwrap();
            for _ in 0..12 {
                let reach = source.random.pick(&[0.0, 1e-6, 1e-4, 1e-3]);
                let step = near.normal * near.depth + source.random.point::<V>(reach);
                for world in [&mut world, &mut plain] {
                    world.set_pose(0, far.with_translation(far.translation() + step)).unwrap();
                    world.update();
                }
                assert!(
                    world.events().eq(plain.events()) && world.contacts().eq(plain.contacts()),
                    "{:?}",
                    world.iter().collect::<Vec<_>>()
                );
                events += world.events().count();
            }
        }
        assert!(events > 400, "only {events} events");
    }
    check::<Vec2>(1);
    check::<Vec3>(2);
    check::<DVec3>(3);
}

#[test]
fn every_kind_of_shape_has_manifolds_and_keeps_its_contacts() {
    fn check<V: catalogue::Space>(seed: u64) {
        let (source, mut world) = (&mut Source::ordinary(seed), World::<V>::new());
        for (key, shape) in (0..).zip(every_kind::<V>(source)) {
            world.insert(key, shape).unwrap();
            world.set_pose(key, V::pose(source)).unwrap();
        }
        let mut plain = world.clone();
        plain.keys().for_each(|key| world.set_margin(key, Some(source.between(0.0, 0.3))).unwrap());
        world.update();
        plain.update();
        assert!(world.contacts().eq(plain.contacts()) && world.events().eq(plain.events()));

        let mut near = world.manifolds();
        for (index, (i, a)) in world.iter().enumerate() {
            for (j, b) in world.iter().skip(index + 1) {
                let [first, second] = [i, j].map(|key| world.margin(key).unwrap());
                let mut cache = ManifoldCache::new();
                let expected = cache.update(&a, &b, if first > second { first } else { second });
                if !expected.is_empty() {
                    assert_eq!(near.next(), Some((i, j, expected)));
                }
            }
        }
        assert!(near.next().is_none() && world.manifolds().count() > 50);
    }
    for seed in 0..3 {
        check::<Vec2>(seed);
        check::<DVec3>(seed);
    }
}

#[test]
fn a_gap_of_exactly_the_margin_counts_whatever_the_scale_of_the_pose() {
    let mut world = World::new();
    world.insert(0, Aabb::new(Vec2::ZERO, Vec2::ONE)).unwrap();
    world.insert(1, Aabb::new(vec2(2.25, 0.0), vec2(3.0, 1.0))).unwrap();
    world.set_pose(0, Pose::IDENTITY.with_scale(2.0)).unwrap();
    // Two margins do not add up.
    world.set_margin(1, Some(0.2)).unwrap();
    for (margin, count) in [(0.25, 1), (0.24, 0), (f32::MAX, 1), (0.0, 0)] {
        world.set_margin(0, Some(margin)).unwrap();
        world.update();
        assert_eq!((world.manifolds().count(), world.contacts().count()), (count, 0), "{margin}");
    }
}

#[test]
fn a_bad_margin_is_refused_and_changes_nothing() {
    let mut world = World::new();
    world.insert(0, Ball::new(Vec2::ZERO, 1.0)).unwrap();
    world.set_margin(0, Some(0.5)).unwrap();
    for (margin, message) in [
        (-1.0, "margin is -1.0, but must not be negative"),
        (f32::NAN, "margin is NaN, but must be finite"),
        (f32::INFINITY, "margin is inf, but must be finite"),
    ] {
        assert_eq!(world.set_margin(0, Some(margin)).unwrap_err().to_string(), message);
    }
    assert_eq!(world.set_margin(1, None), Err(Error::UnknownKey));
    assert_eq!(world.margin(0), Some(0.5));
}

#[test]
fn margins_do_not_change_what_queries_find() {
    let random = &mut Random(7);
    let plain = random_world::<Vec3>(random, 200, 5.0);
    let mut world = plain.clone();
    (0..200).for_each(|key| {
        world.set_margin(key, random.pick(&[Some(0.5), Some(f32::MAX), None])).unwrap()
    });
    for _ in 0..50 {
        let (ball, motion, all) =
            (Ball::new(random.point(5.0), 1.0), random.point(5.0), Filter::all());
        let ray = Ray::new(ball.center, motion);
        assert_eq!(world.cast_ray(&ray, all), plain.cast_ray(&ray, all));
        assert_eq!(world.sweep(&ball, motion, all), plain.sweep(&ball, motion, all));
        assert!(world.overlapping(&ball, all).eq(plain.overlapping(&ball, all)));
        assert!(world.nearest(motion, all).take(9).eq(plain.nearest(motion, all).take(9)));
    }
}

/// Enough pairs for the work to be shared among threads, where that feature is on.
#[test]
fn a_crowd_gives_the_manifolds_of_all_pairs_in_order() {
    const MARGIN: f32 = 0.25;
    let (mut random, mut world) = (Random(8), CollisionWorld::<Vec2, usize>::new());
    for key in 0..10_000 {
        world.insert(key, Ball::new(Vec2::ZERO, 0.5)).unwrap();
        world.set_margin(key, (key % 2 == 0).then_some(MARGIN)).unwrap();
    }
    for stride in [1, 1, 50, 2, 300] {
        for key in (0..world.len()).step_by(stride) {
            world.set_pose(key, Pose::from_translation(random.point(70.0))).unwrap();
        }
        world.update();
        let shapes: Vec<_> = world.iter().map(|(_, shape)| shape).collect();
        let boxes: Vec<_> = shapes.iter().map(|shape| shape.aabb().grown(MARGIN)).collect();
        let mut pairs = find_pairs(&boxes).unwrap();
        pairs.sort_unstable();
        let touching = |&(a, b): &(usize, usize)| Some((a, b, contact(&shapes[a], &shapes[b])?));
        assert!(world.contacts().eq(pairs.iter().filter_map(touching)));
        pairs.retain(|&(a, b)| {
            a * b % 2 == 0 && contact_within(&shapes[a], &shapes[b], MARGIN).is_some()
        });
        assert!(pairs.len() > 5000 && world.manifolds().map(|(a, b, _)| (a, b)).eq(pairs));
    }
}
