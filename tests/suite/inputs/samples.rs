//! Files in each stored format, which every later release must load. Never change them.

use approx::assert_relative_eq;
use carom::glam::{DVec3, Vec2, dvec3, vec2};
use carom::prelude::*;
use std::f64::consts::PI;

pub const JSON_2D: &str = include_str!("samples/v1-world-2d-f32.json");
pub const JSON_3D: &str = include_str!("samples/v1-world-3d-f64.json");
pub const BINARY_2D: &[u8] = include_bytes!("samples/v1-world-2d-f32.postcard");
pub const BINARY_3D: &[u8] = include_bytes!("samples/v1-world-3d-f64.postcard");
const MARGINS_JSON_2D: &str = include_str!("samples/v2-world-2d-f32.json");
const MARGINS_JSON_3D: &str = include_str!("samples/v2-world-3d-f64.json");
const MARGINS_BINARY_2D: &[u8] = include_bytes!("samples/v2-world-2d-f32.postcard");
pub const MARGINS_BINARY_3D: &[u8] = include_bytes!("samples/v2-world-3d-f64.postcard");

/// Each shape has its place in the list as its key, and is moved along x by 20 times that.
fn check<V: Vector>(json: &str, binary: &[u8], measures: &[f64], turned_centroid: V) {
    let worlds: [CollisionWorld<V, u32>; 2] =
        [serde_json::from_str(json).unwrap(), postcard::from_bytes(binary).unwrap()];
    assert_eq!(postcard::to_allocvec(&worlds[0]), postcard::to_allocvec(&worlds[1]));
    for mut world in worlds {
        assert_eq!(postcard::to_allocvec(&world).unwrap(), binary, "it is still version 1");
        for (key, &measure) in (0..).zip(measures) {
            let shape = world.posed(key).unwrap();
            assert_relative_eq!(shape.measure().to_f64(), measure, max_relative = 1e-6);
            assert_eq!(shape.pose().translation()[0].to_f64(), 20.0 * f64::from(key));
            assert_eq!(world.layers(key), Some(Layers::new(1 << (key % 3), 7)));
            assert_eq!(world.is_static(key), key == 6);
        }
        assert_eq!(world.get(10).unwrap().centroid(), turned_centroid);

        // It was saved after an update, and after the removal of key 21.
        let contacts: Vec<_> =
            world.contacts().map(|(a, b, at)| (a, b, at.depth.to_f64())).collect();
        assert_eq!(contacts, [(0, 20, 0.25), (6, 21, 0.75)]);
        assert!(world.events().eq([ContactEvent::Started(0, 20), ContactEvent::Started(6, 21)]));
        world.update();
        assert!(world.events().eq([ContactEvent::Stopped(6, 21)]));
    }
}

#[test]
fn the_2d_world_loads() {
    let (ball, capsule) = (PI / 4.0, 5f64.sqrt() / 2.0 + PI / 16.0);
    let convex = [6.0, ball, 8.0, capsule, 0.0, 3.0, f64::INFINITY, 1.0];
    let others = [4.0, 16.0 + PI, 24.0, 6.0 + ball, 6.0, 1.0, 31.0];
    check::<Vec2>(JSON_2D, BINARY_2D, &[&convex[..], &others].concat(), vec2(-4.0, 2.0));
}

#[test]
fn the_3d_world_loads() {
    let (ball, capsule) = (PI / 6.0, 14f64.sqrt() * PI / 16.0 + PI / 48.0);
    let convex = [24.0, ball, 48.0, capsule, 0.0, 0.0, f64::INFINITY, 1.0];
    let others = [12.0, 76.0 + PI * 31.0 / 3.0, 192.0, 24.0 + ball, 2.0 * PI, 4.0 * PI, 2.0, 10.0];
    check::<DVec3>(JSON_3D, BINARY_3D, &[&convex[..], &others].concat(), dvec3(-4.0, 2.0, 8.0));
}

/// Ball 1 is sunk in the floor, and ball 2 is just above it. Ball 3 is too, but has no margin.
fn check_margins<V: Vector>(json: &str, binary: &[u8]) {
    let worlds: [CollisionWorld<V, u32>; 2] =
        [serde_json::from_str(json).unwrap(), postcard::from_bytes(binary).unwrap()];
    for mut world in worlds {
        assert_eq!(postcard::to_allocvec(&world).unwrap(), binary);
        let margins = [0, 1, 2, 3].map(|key| world.margin(key).map(Scalar::to_f64));
        assert_eq!(margins, [None, Some(0.0), Some(0.25), None]);
        assert!(world.events().eq([ContactEvent::Started(0, 1)]));
        for _ in 0..2 {
            let depths =
                world.manifolds().map(|(a, b, at)| (a, b, at[0].points()[0].depth.to_f64()));
            assert_eq!(depths.collect::<Vec<_>>(), [(0, 1, 0.25), (0, 2, -0.125)]);
            assert!(
                world.contacts().map(|(a, b, at)| (a, b, at.depth.to_f64())).eq([(0, 1, 0.25)])
            );
            world.update();
            assert_eq!(world.events().count(), 0);
        }

        (1..3).for_each(|key| world.set_margin(key, None).unwrap());
        let saved = serde_json::to_value(&world).unwrap();
        assert!(saved["version"] == 1 && saved.get("settings").is_none());
    }
}

#[test]
fn the_worlds_with_margins_load() {
    check_margins::<Vec2>(MARGINS_JSON_2D, MARGINS_BINARY_2D);
    check_margins::<DVec3>(MARGINS_JSON_3D, MARGINS_BINARY_3D);
}

#[test]
fn the_worlds_with_a_one_way_floor_load() {
    fn check<V: Vector>(json: &str, binary: &[u8], below: V, up: V) {
        let worlds: [CollisionWorld<V, u32>; 2] =
            [serde_json::from_str(json).unwrap(), postcard::from_bytes(binary).unwrap()];
        for world in worlds {
            assert_eq!(postcard::to_allocvec(&world).unwrap(), binary);
            assert_eq!([0, 1].map(|key| world.one_way(key)), [Some(up), None]);
            let grounded = |from: V, motion: V| {
                let body = Ball::new(from, V::Scalar::ONE);
                let moved = world.move_and_slide(&body, motion, &Slide::up(up), Filter::all());
                (moved.translation == motion, moved.grounded)
            };
            assert_eq!(grounded(below, -below - below), (true, false));
            assert_eq!(grounded(-below, below + below), (false, true));
        }
    }
    let (json, binary) = (
        include_str!("samples/one-way-2d-f32.json"),
        include_bytes!("samples/one-way-2d-f32.postcard"),
    );
    check(json, binary, Vec2::Y * -9.0, Vec2::Y);
    let (json, binary) = (
        include_str!("samples/one-way-3d-f64.json"),
        include_bytes!("samples/one-way-3d-f64.postcard"),
    );
    check(json, binary, DVec3::Y * -9.0, DVec3::Y);
}

#[test]
fn the_height_field_with_a_hole_loads() {
    let json = include_str!("samples/holes-3d-f64.json").trim_end();
    let binary = include_bytes!("samples/holes-3d-f64.postcard");
    // After its kind, a shape is the record of a concrete one.
    let concrete: HeightField<DVec3> = postcard::from_bytes(&binary[1..]).unwrap();
    let shapes: [Shape<DVec3>; 3] = [
        serde_json::from_str(json).unwrap(),
        postcard::from_bytes(binary).unwrap(),
        concrete.into(),
    ];
    for mut shape in shapes {
        assert_relative_eq!(shape.measure(), 12.0, max_relative = 1e-12);
        assert!(!contains_point(&shape, dvec3(2.5, 2.0, 4.0)));
        assert_eq!(serde_json::to_string(&shape).unwrap(), json);
        assert_eq!(postcard::to_allocvec(&shape).unwrap(), binary);

        shape.as_height_field_mut().unwrap().set_hole(1, 0, false).unwrap();
        let filled = json.replace("WithHoles", "").replace(r#","holes":[[1],[]]"#, "");
        assert_eq!(serde_json::to_string(&shape).unwrap(), filled, "it is version 1 again");
    }
    for holes in ["[[2],[]]", "[[1]]", "[[],[],[1]]"] {
        assert!(serde_json::from_str::<Shape<DVec3>>(&json.replace("[[1],[]]", holes)).is_err());
    }
}

#[test]
fn the_scaled_shape_loads() {
    let (json, binary) = (
        include_str!("samples/scaled-2d-f32.json"),
        include_bytes!("samples/scaled-2d-f32.postcard"),
    );
    let shapes: [Shape<Vec2>; 2] =
        [serde_json::from_str(json).unwrap(), postcard::from_bytes(binary).unwrap()];
    for shape in shapes {
        assert_eq!(postcard::to_allocvec(&shape).unwrap(), binary);
        assert_eq!(shape.aabb(), Aabb::new(Vec2::new(-6.0, -0.5), Vec2::new(0.0, 0.5)));
    }
    let flat = serde_json::from_str::<Shape<Vec2>>(&json.replace("0.5", "0.0"));
    assert!(flat.unwrap_err().to_string().contains("a scale factor is zero"));
}
