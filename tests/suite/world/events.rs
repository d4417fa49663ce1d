//! Contacts and events against brute force, under random changes.

use crate::support::random::Random;
use crate::world::script::{Model, apply, script};
use crate::world::space::Space;
use carom::glam::{DVec3, Vec2, Vec3};
use carom::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

fn check_against_brute_force<V: Space>(seed: u64, has_margins: bool) {
    let (mut world, mut model) = (CollisionWorld::<V, u32>::new(), Model(BTreeMap::new()));
    let (mut started, mut before, mut event_count) = (BTreeSet::new(), BTreeSet::new(), 0);
    for (frame, changes) in script::<V>(seed, 200, has_margins).iter().enumerate() {
        for (key, change) in changes {
            assert_eq!(apply(&mut world, *key, change), model.apply(*key, change));
        }
        world.update();
        assert_eq!(world.keys().collect::<BTreeSet<_>>(), model.0.keys().copied().collect());
        assert_eq!(world.len(), model.0.len());

        let now = model.touching();
        let mut changed = BTreeSet::new();
        for event in world.events() {
            let (a, b) = event.keys();
            let is_start = matches!(event, ContactEvent::Started(..));
            assert_eq!(now.contains(&(a.min(b), a.max(b))), is_start, "frame {frame}: {event:?}");
            // In the order that it started in.
            assert!(if is_start { started.insert((a, b)) } else { started.remove(&(a, b)) });
            assert!(changed.insert((a.min(b), a.max(b))), "frame {frame}: {event:?} twice");
        }
        assert_eq!(changed, &now ^ &before, "seed {seed}, frame {frame}");

        assert_eq!(world.contacts().count(), now.len());
        assert_eq!(world.contacts().map(|(a, b, _)| (a, b)).collect::<BTreeSet<_>>(), started);
        for (a, b, found) in world.contacts() {
            assert_eq!(Some(found), contact(&model.0[&a].shape, &model.0[&b].shape));
        }
        event_count += changed.len();
        before = now;
    }
    assert!(event_count > 800, "only {event_count} events");
}

#[test]
fn contacts_and_events_equal_brute_force() {
    for has_margins in [false, true] {
        for seed in 0..2 {
            check_against_brute_force::<Vec2>(seed, has_margins);
            check_against_brute_force::<Vec3>(seed + 10, has_margins);
        }
        check_against_brute_force::<DVec3>(20, has_margins);
    }
}

#[test]
fn a_clone_and_a_world_under_other_keys_give_the_same_order() {
    let rename = |key: u32| u64::from(key).wrapping_mul(0x9e37_79b9_7f4a_7c15).to_be_bytes();
    let (mut world, mut renamed) = (CollisionWorld::<Vec2, _>::new(), CollisionWorld::new());
    let mut clone = world.clone();
    for (frame, changes) in script(3, 200, true).iter().enumerate() {
        for (key, change) in changes {
            apply(&mut world, *key, change);
            apply(&mut clone, *key, change);
            apply(&mut renamed, rename(*key), change);
        }
        if frame % 17 == 0 {
            clone = world.clone();
        }
        world.update();
        clone.update();
        renamed.update();
        assert!(world.contacts().eq(clone.contacts()) && world.events().eq(clone.events()));
        assert!(world.manifolds().eq(clone.manifolds()));
        let manifolds = world.manifolds().map(|(a, b, found)| (rename(a), rename(b), found));
        assert!(manifolds.eq(renamed.manifolds()));
        let contacts = world.contacts().map(|(a, b, contact)| (rename(a), rename(b), contact));
        assert!(contacts.eq(renamed.contacts()));
        let events = world.events().map(|event| event.keys()).map(|(a, b)| (rename(a), rename(b)));
        assert!(events.eq(renamed.events().map(|event| event.keys())));
    }
}

/// Enough pairs for the work to be shared among threads, where that feature is on.
#[test]
fn a_crowd_gives_the_contacts_of_all_pairs_in_order() {
    let mut random = Random(5);
    let mut world = CollisionWorld::<Vec2, usize>::new();
    let ball = Ball::new(Vec2::ZERO, 0.5);
    (0..20_000).for_each(|key| world.insert(key, ball).unwrap());
    for stride in [1, 1, 50, 2, 300] {
        for key in (0..world.len()).step_by(stride) {
            world.set_pose(key, Pose::from_translation(random.point(100.0))).unwrap();
        }
        world.update();
        let shapes: Vec<_> = world.iter().map(|(_, shape)| shape).collect();
        let mut pairs = find_pairs(&shapes.iter().map(Geometry::aabb).collect::<Vec<_>>()).unwrap();
        pairs.sort_unstable();
        let touching = |&(a, b): &(usize, usize)| Some((a, b, contact(&shapes[a], &shapes[b])?));
        assert!(world.contacts().eq(pairs.iter().filter_map(touching)));
        assert!(world.contacts().count() > 10_000);
    }
}

/// A crowd that goes unsearched for long stops keeping its tree current.
#[test]
fn a_crowd_answers_rightly_after_a_long_time_without_a_query() {
    let mut random = Random(6);
    let mut world = CollisionWorld::<Vec2, usize>::new();
    (0..5000).for_each(|key| world.insert(key, Ball::new(Vec2::ZERO, 0.5)).unwrap());
    let mut places = random.points::<Vec2>(5000, 80.0);
    for _ in 0..12 {
        for (key, place) in places.iter_mut().enumerate() {
            *place += random.point::<Vec2>(0.5);
            world.set_pose(key, Pose::from_translation(*place)).unwrap();
        }
        world.update();
    }
    let region = Ball::new(Vec2::ZERO, 20.0);
    let touching = |world: &CollisionWorld<Vec2, usize>, region: &Ball<Vec2>| -> Vec<_> {
        world.iter().filter(|(_, shape)| intersects(region, shape)).map(|(key, _)| key).collect()
    };
    for first_change in 0..4 {
        let mut world = world.clone();
        for change in first_change..4 {
            match change {
                0 => {}
                1 => _ = world.remove(touching(&world, &region)[0]),
                2 => world.insert(9999, region).unwrap(),
                _ => {
                    world.insert(7777, region).unwrap();
                    world.update();
                    let count =
                        world.contacts().filter(|&(a, b, _)| a == 7777 || b == 7777).count();
                    assert_eq!(count + 1, touching(&world, &region).len());
                }
            }
            assert!(world.overlapping(&region, Filter::all()).eq(touching(&world, &region)));
        }
    }
}
