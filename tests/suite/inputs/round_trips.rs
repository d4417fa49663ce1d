//! What is saved loads exactly, in a format with names and in one without.

use crate::support::catalogue::{Source, Space, every_kind};
use crate::support::tour;
use carom::glam::{DVec2, DVec3, Vec2, Vec3};
use carom::{prelude::*, shapes::*};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;

pub fn storable_kinds<V: Space>(source: &mut Source) -> Vec<Shape<V>> {
    every_kind(source).into_iter().filter(|shape| !matches!(shape, Shape::Custom(_))).collect()
}

fn copies<T: Serialize + DeserializeOwned>(value: &T) -> [T; 2] {
    [
        serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(value).unwrap()).unwrap(),
    ]
}

fn survives<T: Serialize + DeserializeOwned + PartialEq + Debug + Copy>(value: T) {
    assert_eq!(copies(&value), [value; 2]);
}

#[test]
fn plain_values_come_back_equal() {
    let source = &mut Source::ordinary(1);
    for _ in 0..500 {
        let pose = Vec3::pose(source).with_scale(source.size()) * Vec3::pose(source).inverse();
        survives(pose);
        survives(DVec2::pose(source));
        survives(Ray::<Vec3>::new(source.point(), source.point()).finding_exits());
        survives(Ray::<DVec2>::between(source.point(), source.point()).ignoring_back_faces());
        survives(HalfSpace::<DVec3>::new(source.point(), source.point()));
        survives(Parallelogram::<Vec2>::from_corners(
            source.point(),
            source.point(),
            source.point(),
        ));
        let block = Obb::from_quat(source.point(), source.sizes(), pose.quat());
        survives(Posed::new(Rounded::new(block, source.size()), pose));
    }
}

#[test]
fn every_kind_of_shape_answers_as_before() {
    fn check<V: Space>(seed: u64) {
        let shapes = storable_kinds::<V>(&mut Source::ordinary(seed));
        let answers = |shapes: &[Shape<V>]| {
            let (source, mut notes) = (&mut Source::ordinary(seed), vec![format!("{shapes:?}")]);
            let note: tour::Note = &mut |result| notes.push(format!("{result:?}"));
            for shape in shapes {
                tour::one_shape(shape, source, note);
                tour::measures(shape, source, note);
                tour::two_shapes(shape, &source.random.pick(shapes), source, note);
            }
            notes
        };
        let expected = answers(&shapes);
        for copy in copies(&shapes) {
            answers(&copy)
                .iter()
                .zip(&expected)
                .for_each(|(found, expected)| assert_eq!(found, expected));
        }
    }
    for seed in 0..3 {
        check::<Vec2>(seed);
        check::<DVec3>(seed);
    }
}

/// A hit privately counts how often its key's place was reused, to know when it has gone stale.
fn without_generations(text: &str) -> String {
    text.split("generation: ").map(|rest| rest.trim_start_matches(char::is_numeric)).collect()
}

#[test]
fn a_loaded_world_carries_on_identically() {
    fn check<V: Space>(seed: u64) {
        let source = &mut Source::ordinary(seed);
        let (shapes, mut world) = (storable_kinds::<V>(source), CollisionWorld::new());
        for frame in 0..4 {
            tour::stir(&mut world, 16, &shapes, source, &mut |_| {});
            // Odd seeds save in mid-frame, with removals yet to be reported.
            if frame < 3 || seed.is_multiple_of(2) {
                world.update();
            }
        }
        let future = |mut world: CollisionWorld<V, u32>| {
            let (source, mut notes) = (&mut Source::ordinary(seed + 100), Vec::new());
            let note: tour::Note =
                &mut |result| notes.push(without_generations(&format!("{result:?}")));
            for _ in 0..4 {
                tour::world_queries(&world, &source.random.pick(&shapes), source, note);
                world.keys().for_each(|key| note(&(key, world.margin(key))));
                tour::stir(&mut world, 20, &shapes, source, note);
                world.update();
                world.manifolds().for_each(|(a, b, _)| note(&(a, b)));
            }
            notes
        };
        let (copies, expected) = (copies(&world), future(world));
        for found in copies.map(future) {
            found.iter().zip(&expected).for_each(|(found, expected)| assert_eq!(found, expected));
        }
    }
    for seed in 0..10 {
        check::<Vec2>(seed);
        check::<DVec3>(seed);
    }
}

#[test]
fn a_custom_shape_says_why_it_cannot_be_saved() {
    let custom = Shape::from(Custom::new(Ball::new(Vec2::ZERO, 1.0)));
    let error = serde_json::to_string(&Compound::new([custom]).unwrap()).unwrap_err();
    assert!(error.to_string().contains("a Custom shape cannot be stored"), "{error}");
}

#[test]
fn a_world_whose_contact_overflowed_loads() {
    let mut world = CollisionWorld::new();
    for key in [0, 1] {
        world.insert(key, Ball::new(Vec2::X * key as f32, 1e30)).unwrap();
        world.set_pose(key, Pose::IDENTITY.with_scale(1e10)).unwrap();
    }
    world.update();
    assert!(copies(&world).iter().all(|copy| copy.contacts().count() == 1));
}

#[test]
fn vectors_are_stored_too() {
    survives((Vec2::ONE, DVec3::X));
}
