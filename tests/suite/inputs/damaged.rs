//! Stored data that is wrong, cut short, corrupted or nested without end.

use crate::inputs::samples::{BINARY_2D, BINARY_3D, JSON_2D, MARGINS_BINARY_3D};
use crate::support::catalogue::Source;
use carom::glam::{DVec3, Vec2};
use carom::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

#[track_caller]
fn refused<T: DeserializeOwned + std::fmt::Debug>(data: Value, cause: &str) {
    let error = serde_json::from_str::<T>(&data.to_string()).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn shapes_are_checked_as_the_constructors_check_them() {
    let (flat, deep) = (refused::<Shape<Vec2>>, refused::<Shape<DVec3>>);
    let ball = json!({"Ball": {"center": [0, 0], "radius": 1}});
    let floor = json!({"HalfSpace": {"point": [0, 0], "normal": [0, 1]}});
    let corners = json!([[0, 0, 0], [1, 0, 0], [0, 1, 0]]);
    flat(json!({"Ball": {"center": [0, 0], "radius": -1}}), "ball radius is -1");
    flat(json!({"Ball": {"center": [1e39, 0], "radius": 1}}), "out of range");
    flat(json!({"Ball": {"center": [0, 0, 0], "radius": 1}}), "trailing");
    flat(json!({"Ball": {"centre": [0, 0], "radius": 1}}), "unknown field `centre`");
    flat(json!({"Aabb": {"min": [0, 1], "max": [1, 0]}}), "must not be negative");
    flat(json!({"HalfSpace": {"point": [0, 0], "normal": [0, 0]}}), "normal is zero");
    flat(json!({"Cone": {"base": [0, 0], "apex": [0, 1], "radius": 1}}), "only in 3D");
    flat(json!({"ConvexHull": {"points": []}}), "too few points");
    flat(json!({"Polygon": {"exterior": [[0, 0], [1, 1], [1, 0], [0, 1]]}}), "crosses itself");
    flat(json!({"Rounded": {"shape": floor, "radius": 1}}), "bounded convex");
    flat(json!({"Rounded": {"shape": ball, "radius": -1}}), "rounding radius");
    flat(json!({"Rounded": {"shape": ball}}), "missing field `radius`");
    flat(json!({"Compound": []}), "too few children");
    for axes in [json!([[1, 0], [0, -1]]), json!([[2, 0], [0, 2]]), json!([[1, 0], [0.6, 0.8]])] {
        flat(
            json!({"Posed": {"shape": ball, "pose": {"translation": [0, 0], "axes": axes}}}),
            "axes",
        );
    }
    deep(json!({"Polyline": {"points": corners}}), "only in 2D");
    deep(json!({"TriMesh": {"vertices": corners, "triangles": [[0, 1, 3]]}}), "uses vertex 3");
    deep(
        json!({"TriMesh": {"vertices": corners, "triangles": [[0, 1, 2]], "solid": true}}),
        "open",
    );
    refused::<Ray<Vec2>>(
        json!({"origin": [0, 0], "direction": [1, 0], "max_distance": -1}),
        "negative",
    );
}

#[test]
fn worlds_are_checked() {
    let world = refused::<CollisionWorld<Vec2, u32>>;
    let member = json!({"key": 1, "shape": {"Ball": {"center": [0, 0], "radius": 1}}});
    world(json!({"version": 3, "members": []}), "stored in version 3");
    let margin = |key: u32, margin: f32| json!({"Margin": {"key": key, "margin": margin}});
    let one_way = |key: u32, y: f32| json!({"OneWay": {"key": key, "direction": [0, y]}});
    for (version, settings, cause) in [
        (1, json!([margin(1, 0.5)]), "version 1 cannot have settings"),
        (2, json!([margin(1, -0.5)]), "margin is -0.5"),
        (2, json!([margin(7, 0.5)]), "a key that has no shape"),
        (2, json!([margin(1, 0.5), margin(1, 0.5)]), "two margins"),
        (2, json!([one_way(1, 0.0)]), "direction"),
        (2, json!([one_way(7, 1.0)]), "a key that has no shape"),
        (2, json!([one_way(1, 1.0), one_way(1, 1.0)]), "two one-way directions"),
        (2, json!([{"Colour": {"key": 1}}]), "unknown variant"),
    ] {
        world(json!({"version": version, "members": [member], "settings": settings}), cause);
    }
    world(json!({"version": 1, "members": [member, member]}), "same key");
    world(json!({"version": 1, "members": [{"key": 1}]}), "missing field `shape`");
    let mut orphaned: Value = serde_json::from_str(JSON_2D).unwrap();
    orphaned["members"] = json!([]);
    world(orphaned, "a key that the world lacks");
}

#[test]
fn nesting_is_bounded() {
    let ball = Shape::from(Ball::new(Vec2::ZERO, 1.0));
    let nest = |inner, _| Shape::from(Posed::new(Compound::new([inner]).unwrap(), Pose::IDENTITY));
    let deepest = (0..Compound::<Vec2>::MAX_DEPTH).fold(ball, nest);
    let text = serde_json::to_string(&deepest).unwrap();
    assert!(serde_json::from_str::<Shape<Vec2>>(&text).is_ok());
    let error = serde_json::from_str::<Compound<Vec2>>(&format!("[{text}]")).unwrap_err();
    assert!(error.to_string().contains("the limit is 16"), "{error}");

    let endless = r#"{"Posed":{"shape":"#.repeat(100_000);
    let error = serde_json::from_str::<Shape<Vec2>>(&endless);
    assert!(error.unwrap_err().to_string().contains("the limit is 56"));
    // This format has no limit of its own. Each run of bytes opens one more holder.
    for opening in [&[0][..], &[1], &[2, 1]] {
        assert!(postcard::from_bytes::<Shape<DVec3>>(&opening.repeat(1_000_000)).is_err());
    }
}

#[test]
fn a_huge_count_reserves_nothing() {
    let count = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f];
    assert!(postcard::from_bytes::<TriMesh<DVec3>>(&count).is_err());
    assert!(postcard::from_bytes::<Compound<DVec3>>(&count).is_err());
    assert!(
        postcard::from_bytes::<CollisionWorld<Vec2, u32>>(&[&[1][..], &count].concat()).is_err()
    );
}

#[test]
fn data_that_is_cut_short_is_refused() {
    for length in (0..BINARY_2D.len()).step_by(3) {
        assert!(postcard::from_bytes::<CollisionWorld<Vec2, u32>>(&BINARY_2D[..length]).is_err());
    }
    for length in (0..JSON_2D.trim_end().len()).step_by(23) {
        assert!(serde_json::from_str::<CollisionWorld<Vec2, u32>>(&JSON_2D[..length]).is_err());
    }
}

#[test]
fn corrupted_data_is_refused_or_gives_a_working_world() {
    fn check<V: Vector>(intact: &[u8]) {
        let (mut random, mut loaded) = (Source::ordinary(3).random, 0);
        for _ in 0..1000 {
            let (mut bytes, any) = (intact.to_vec(), random.bits() as u8);
            bytes[random.below(intact.len())] = random.pick(&[0, 1, 0x7f, 0xff, any]);
            let Ok(mut world) = postcard::from_bytes::<CollisionWorld<V, u32>>(&bytes) else {
                continue;
            };
            assert!(world.iter().all(|(_, shape)| shape.validate().is_ok()));
            world.update();
            world.clear();
            world.update();
            assert_eq!(world.contacts().count(), 0);
            loaded += 1;
        }
        assert!((100..900).contains(&loaded), "{loaded}");
    }
    check::<Vec2>(BINARY_2D);
    check::<DVec3>(BINARY_3D);
    check::<DVec3>(MARGINS_BINARY_3D);
}
