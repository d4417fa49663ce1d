//! NaN, infinities, subnormals and the largest numbers, through everything: nothing may panic or
//! hang, and what promises an error gives one.

use crate::support::catalogue::{Made, Source, Space, every_constructor, every_kind};
use crate::support::tour;
use carom::glam::{DVec2, DVec3, Vec2, Vec3};
use carom::{prelude::*, shapes::*};

const SINGLE: &[f64] =
    &[0.0, 1.0, 1e-45, 1e-38, 1e-20, 1e8, 1e20, f32::MAX as f64, f64::INFINITY, f64::NAN];
const DOUBLE: &[f64] =
    &[0.0, 1.0, 5e-324, 1e-300, 1e-160, 1e17, 1e100, 1e160, f64::MAX, f64::INFINITY, f64::NAN];

/// From a rare odd number among ordinary ones, to nothing but one or two of them.
fn source<V: Vector>(seed: u64) -> Source {
    let mut source = Source::ordinary(seed);
    let all = if size_of::<V::Scalar>() == 4 { SINGLE } else { DOUBLE };
    let first = source.random.below(all.len() - 1);
    source.oddities = source.random.pick(&[all, &all[..all.len() - 2], &all[first..first + 2]]);
    source.rarity = source.random.pick(&[1, 3, 10, 30]);
    source
}

/// Runs `check` in each space, with each of some seeds.
macro_rules! in_every_space {
    ($check:ident, $seeds:expr) => {
        for seed in $seeds {
            println!("seed {seed}");
            $check::<Vec2>(&mut source::<Vec2>(seed));
            $check::<Vec3>(&mut source::<Vec3>(seed));
            $check::<DVec2>(&mut source::<DVec2>(seed));
            $check::<DVec3>(&mut source::<DVec3>(seed));
        }
    };
}

#[test]
fn constructors_refuse_or_keep_what_is_not_finite() {
    fn check<V: Space>(source: &mut Source) {
        let everything = Ball::new(V::ZERO, V::Scalar::from_f64(1e30));
        for Made { name, shape, is_tainted } in every_constructor::<V>(source) {
            let Ok(shape) = shape else { continue };
            // A user's shape is known only by what its support function returns.
            assert!(
                !is_tainted || shape.validate().is_err() || name == "Custom",
                "{name}: {shape:?}"
            );
            if shape.validate().is_err() {
                assert!(CollisionWorld::new().insert(0, shape.clone()).is_err(), "{shape:?}");
                assert!(Compound::new([shape.clone()]).is_err(), "{shape:?}");
            }
            if shape.validate().is_err_and(|error| error.to_string().contains("NaN")) {
                assert!(!intersects(&shape, &everything), "{shape:?}");
                assert_eq!(distance(&everything, &shape), V::Scalar::INFINITY, "{shape:?}");
            }
        }
    }
    in_every_space!(check, 0..200);
}

fn query<V: Space>(source: &mut Source) {
    let shapes = every_kind::<V>(source);
    for shape in &shapes {
        tour::one_shape(shape, source, &mut |_| {});
        tour::two_shapes(shape, &source.random.pick(&shapes), source, &mut |_| {});
        if !matches!(shape, Shape::Custom(_)) || source.random.below(10) == 0 {
            tour::measures(shape, source, &mut |_| {});
        }
    }
    let is_valid = shapes.iter().all(|shape| shape.validate().is_ok());
    assert_eq!(find_contacts(&shapes).is_ok(), is_valid);
}

#[test]
fn queries_return() {
    in_every_space!(query, 0..20);
}

#[test]
fn broadphases_return() {
    fn check<V: Space>(source: &mut Source) {
        let (regions, count) = (every_kind::<V>(source), source.random.pick(&[0, 1, 20, 150]));
        tour::one_call_searches::<V>(count, source, &mut |_| {});
        tour::broadphases(count, &regions, source, &mut |_| {});
    }
    in_every_space!(check, 0..60);
}

fn play<V: Space>(source: &mut Source) {
    let (shapes, mut world) = (every_kind::<V>(source), CollisionWorld::new());
    for _ in 0..4 {
        tour::stir(&mut world, 12, &shapes, source, &mut |_| {});
        world.update();
        tour::world_manifolds(&world, &mut |_| {});
        tour::world_queries(&world, &source.random.pick(&shapes), source, &mut |_| {});
    }
    assert!(world.iter().all(|(_, posed)| posed.validate().is_ok()));
}

#[test]
fn worlds_return() {
    in_every_space!(play, 0..20);
}

#[test]
#[ignore = "takes most of a minute; CI runs it"]
fn queries_and_worlds_return_on_more_seeds() {
    in_every_space!(query, 20..60);
    in_every_space!(play, 20..60);
}

#[test]
fn empty_lists_are_refused_or_answered() {
    let (flat, deep): (&[Vec2], &[Vec3]) = (&[], &[]);
    assert!(Aabb::from_points(flat).is_err() && Ball::from_points(deep).is_err());
    assert!(Obb::from_points(deep).is_err() && ConvexHull::from_points(flat).is_err());
    assert!(
        Polygon::new(flat).is_err()
            && Polygon::with_holes(&[Vec2::ZERO, Vec2::X, Vec2::Y], &[flat]).is_err()
    );
    assert!(Polyline::new(flat).is_err() && Polyline::closed(flat).is_err());
    assert!(TriMesh::new(deep, &[]).is_err() && TriMesh::new(deep, &[[0; 3]]).is_err());
    assert!(HeightField::new(Vec3::ZERO, [1.0; 2], 0, &[]).is_err());
    assert!(Compound::<Vec2>::new([]).is_err());
    assert_eq!(find_pairs::<Vec2>(&[]), Ok(vec![]));
    assert_eq!(find_contacts(&[] as &[Sphere]), Ok(vec![]));
}
