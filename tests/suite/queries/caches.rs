//! A `ManifoldCache` keeps its contract, whatever it is given.

use crate::queries::runner::{Case, Checked, ensure, for_every_pair};
use crate::queries::scene::{Random, Recipe, Turn};
use crate::queries::subject::{Cache, Subject};
use carom::glam::{DVec3, Quat, Vec3, vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder, HalfSpace, HeightField, Tiles};

/// Half of the longest side of a shape's bounds.
fn half_size(shape: &Subject) -> f64 {
    let [min, max] = shape.aabb();
    (max - min).max_element() / 2.0
}

/// The shape, turned about `pivot` and moved by up to `step` of its size.
fn nudged(case: &Case, shape: &Subject, pivot: DVec3, step: f64, random: &mut Random) -> Subject {
    let turn = random.turn_by(step);
    let translation = pivot - turn * pivot + random.in_cube() * (step * case.size());
    let turn = Turn::new(case.space.dim(), turn);
    Subject::new(
        case.space,
        &Recipe::Posed { shape: shape.recipe.clone().into(), translation, turn, scale: 1.0 },
    )
}

fn check(case: &Case, [a, b]: [&Subject; 2], margin: f64, cache: &mut Cache) -> Checked {
    let (found, contact) = (a.cached_manifolds(b, margin, cache), a.contact_within(b, margin));
    ensure!(
        found.is_empty() == contact.is_none(),
        "a cache reports what is within the margin",
        a,
        b,
        margin,
        found,
        contact
    );
    let Some(contact) = contact else { return Ok(()) };
    ensure!(found.len() == 1 || !case.is_convex(), "a convex pair has one manifold", found);
    let allowed = half_size(a).min(half_size(b)) / 256.0 + case.slack(contact.depth);
    let deepest = found.iter().flatten().map(|point| point.depth).fold(f64::NEG_INFINITY, f64::max);
    let is_as_deep = deepest == contact.depth || (deepest - contact.depth).abs() <= allowed;
    ensure!(is_as_deep, "a cached depth is the true one", a, b, margin, found, contact);
    for (index, point) in found[0].iter().enumerate().filter(|_| deepest.is_finite()) {
        ensure!(
            found[0][..index].iter().all(|earlier| earlier.id < point.id),
            "ids are in order",
            found
        );
        ensure!(
            point.depth >= -margin - case.slack(margin),
            "points are within the margin",
            margin,
            found
        );
        let slack = 2.0 * allowed + case.space.rounding() * point.point_a.length();
        let is_on_both = a.model.holds(point.point_a, slack) && b.model.holds(point.point_b, slack);
        ensure!(is_on_both, "cached points are on the shapes", a, b, margin, point);
    }
    Ok(())
}

#[test]
fn a_cache_follows_creeping_jumping_swapped_and_edited_shapes() {
    for_every_pair(1, |case @ Case { a, b, .. }, random| {
        let (cache, pivot) = (&mut Cache::default(), a.any_point(random));
        let mut margin = case.space.round(case.size() * random.pick(&[0.0, 0.02, 0.5]));
        check(case, [a, b], margin, cache)?;
        for _ in 0..if case.is_convex() { 8 } else { 3 } {
            let step = if random.one_in(6) { 0.5 } else { random.power_of_ten(-5.0, -2.0) };
            let moved = &nudged(case, a, pivot, step, random);
            match random.below(8) {
                0 => check(case, [b, moved], margin, cache)?,
                1 => {
                    let factor = 1.0 + random.power_of_ten(-4.0, -1.0);
                    let resized = a.moved(-pivot).scaled(factor).moved(pivot);
                    check(case, [&resized, b], margin, cache)?;
                }
                2 => {
                    margin = case.space.round(case.size() * random.between(0.0, 0.1));
                    check(case, [moved, b], margin, cache)?;
                }
                _ => check(case, [moved, b], margin, cache)?,
            }
        }
        Ok(())
    });
}

#[test]
fn errors_do_not_add_up_as_a_convex_shape_creeps_and_shrinks() {
    for_every_pair(1, |case @ Case { a, b, .. }, random| {
        let contact = a.contact_within(b, f64::INFINITY).filter(|it| it.depth.is_finite());
        let Some(contact) = contact.filter(|_| case.is_convex() && a.recipe.is_bounded()) else {
            return Ok(());
        };
        let a = a.moved(contact.normal * (contact.depth - case.size() / 128.0));
        let (cache, pivot) = (&mut Cache::default(), a.any_point(random));
        let (margin, steps) = (case.space.round(case.size() / 16.0), random.clone());
        let shrink = random.pick(&[0.0, 1.0 / 1024.0]);
        (0..12).try_for_each(|frame| {
            let shrunk = a.moved(-pivot).scaled(1.0 - shrink * f64::from(frame)).moved(pivot);
            // The same random numbers give the same direction in each frame.
            let moved = nudged(case, &shrunk, pivot, f64::from(frame) / 1024.0, &mut steps.clone());
            check(case, [&moved, b], margin, cache)
        })
    });
}

#[test]
fn cached_points_stay_on_a_box_that_shrinks_as_it_bobs() {
    let (floor, mut cache) =
        (Aabb::new(Vec3::splat(-9.0), vec3(9.0, 0.0, 9.0)), ManifoldCache::new());
    for frame in 0..40u8 {
        let half = vec3(1.0 - 0.0014 * f32::from(frame), 1.0, 1.0);
        let shape = Aabb::from_center(Vec3::Y * (0.99 + 0.0012 * f32::from(frame % 2)), half);
        let points = cache.update(&shape, &floor, 0.05)[0].points();
        assert!(
            points.iter().all(|point| point.point_a.x.abs() - half.x <= 1.0 / 256.0),
            "{points:?}"
        );
    }
}

#[test]
fn a_cache_takes_any_pair_after_any_other() {
    let (random, mut cache) = (&mut Random::new(1, 3), ManifoldCache::new());
    let mut agrees = |a: &Shape<Vec3>, b: &Shape<Vec3>| {
        let depths =
            cache.update(a, b, 0.02).iter().flat_map(Manifold::points).map(|point| point.depth);
        match (depths.reduce(f32::max), contact_within(a, b, 0.02)) {
            (Some(depth), Some(contact)) => (depth - contact.depth).abs() <= 0.5 / 256.0,
            (found, contact) => found.is_none() && contact.is_none(),
        }
    };
    // The first pair leaves two sites that are one point of the second.
    let cone = Cone::new(vec3(-1.0, 1.0, 0.0), vec3(-1.0, 0.0, 1.0), 1.0);
    assert!(agrees(
        &Cylinder::new(vec3(0.0, 2.0, -1.0), vec3(0.0, 2.0, 1.0), 1.0).into(),
        &cone.into()
    ));
    let capsule = Capsule::new(vec3(1.0, -1.0, 1.0), vec3(0.0, 1.0, -1.0), 0.25);
    assert!(agrees(
        &capsule.into(),
        &Cylinder::new(vec3(-1.0, 0.0, 1.0), vec3(1.0, 2.0, 1.0), 1.0).into()
    ));

    let mut any = || -> Shape<Vec3> {
        let [a, b, c] = [(); 3].map(|()| (random.in_cube() * 2.0).round().as_vec3());
        match random.below(5) {
            0 => Cylinder::new(a, b, 1.0).into(),
            1 => Cone::new(a, b, 1.0).into(),
            2 => Capsule::new(a, b, 0.25).into(),
            3 => Aabb::new(a, b + 0.5).into(),
            _ => ConvexHull::from_points(&[a, b, c, a + Vec3::Y]).unwrap().into(),
        }
    };
    for _ in 0..10_000 {
        let (a, b) = (any(), any());
        assert!(agrees(&a, &b), "{a:?}\n{b:?}");
    }
}

#[test]
fn errors_do_not_add_up_over_many_small_moves() {
    let floor = Aabb::new(Vec3::new(-1.0, -1.0, -1.0), Vec3::new(1.0, 0.0, 1.0));
    let (parcel, mut cache) =
        (Aabb::from_center(Vec3::ZERO, Vec3::splat(0.5)), ManifoldCache::new());
    let mut touching = 0;
    // It tips over, and slides off the edge.
    for time in (0..20_000u16).map(|frame| f32::from(frame) * 1e-4) {
        let moved = Posed::new(
            parcel,
            Pose::from_quat(Vec3::new(time, 0.499, 0.0), Quat::from_rotation_z(time * 0.2)),
        );
        let depths = cache
            .update(&moved, &floor, 0.01)
            .iter()
            .flat_map(Manifold::points)
            .map(|point| point.depth);
        let (found, truth) =
            (depths.reduce(f32::max), contact_within(&moved, &floor, 0.01).map(|at| at.depth));
        assert_eq!(found.is_some(), truth.is_some(), "at {time}");
        assert!((found.unwrap_or(0.0) - truth.unwrap_or(0.0)).abs() <= 0.5 / 256.0, "at {time}");
        touching += usize::from(found.is_some());
    }
    assert!((10_000..20_000).contains(&touching), "{touching} frames touch");
}

#[test]
fn a_hull_with_the_same_bounds_is_not_taken_for_the_last_one() {
    let floor = Aabb::new(Vec3::splat(-9.0), Vec3::new(9.0, 0.0, 9.0));
    let mut cache = ManifoldCache::new();
    for tip in [Vec3::new(0.2, 0.0, 0.2), Vec3::new(0.8, 0.0, 0.1)] {
        let hull =
            ConvexHull::from_points(&[tip, Vec3::Y, Vec3::Y + Vec3::X, Vec3::Y + Vec3::Z]).unwrap();
        assert_eq!(cache.update(&hull, &floor, 0.01)[0].points()[0].point_a, tip);
    }
}

#[test]
fn a_cache_sees_a_level_being_edited() {
    let (parcel, mut cache) =
        (Aabb::new(vec3(0.25, -0.01, 0.25), Vec3::splat(0.75)), ManifoldCache::new());
    let mut depth_in = |level: Shape<Vec3>| {
        let points = cache.update(&parcel, &level, 0.02).iter().flat_map(Manifold::points);
        points.map(|point| (point.depth * 1000.0).round() as i32).max()
    };
    let mut field = HeightField::new(Vec3::ZERO, [1.0; 2], 2, &[0.0; 4]).unwrap();
    assert_eq!(depth_in(field.clone().into()), Some(10));
    for [column, row] in [[0, 0], [0, 1], [1, 0], [1, 1]] {
        field.set_height(column, row, 0.02).unwrap();
    }
    assert_eq!(depth_in(field.clone().into()), Some(30));

    // The far cells keep the bounds as they are.
    let mut tiles = Tiles::new(Vec3::NEG_Y, Vec3::ONE);
    for x in [-3, 0, 3] {
        tiles.set([x, 0, 0].into(), true);
    }
    assert_eq!(depth_in(tiles.clone().into()), Some(10));
    tiles.set([0, 0, 0].into(), false);
    assert_eq!(depth_in(tiles.into()), None);
}

/// A floor at y = 0 and a wall at x = 0.495.
fn corner() -> TriMesh<Vec3> {
    let vertices =
        [[-9.0, 0.0], [0.495, 0.0], [0.495, 9.0]].map(|[x, y]| [-9.0, 9.0].map(|z| vec3(x, y, z)));
    TriMesh::new(vertices.as_flattened(), &[[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]]).unwrap()
}

#[test]
fn a_creeping_ball_keeps_its_point_under_its_center_in_either_order() {
    let (level, [mut cache, mut reversed]) = (corner(), [(); 2].map(|()| ManifoldCache::new()));
    for frame in 0..40u8 {
        let ball = Ball::new(vec3(-3.0 + f32::from(frame) * 3e-4, 0.499, 0.1), 0.5);
        let found = [
            cache.update(&ball, &level, 0.02)[0],
            reversed.update(&level, &ball, 0.02)[0].swapped(),
        ];
        for point in found.map(|manifold| manifold.points()[0]) {
            assert!(
                point.point_b.distance(ball.center.with_y(0.0)) < 1e-6,
                "frame {frame}: {found:?}"
            );
        }
    }
}

#[test]
fn a_level_that_turns_about_a_ball_keeps_every_patch() {
    let (ball, mut cache) = (Ball::new(Vec3::Y * 0.49, 0.5), ManifoldCache::new());
    for angle in [0.0, std::f32::consts::PI, 1.0] {
        let level = Posed::new(corner(), Pose::from_quat(Vec3::ZERO, Quat::from_rotation_y(angle)));
        let depths = cache
            .update(&ball, &level, 0.02)
            .iter()
            .map(|it| (it.points()[0].depth * 1000.0).round());
        assert_eq!(Vec::from_iter(depths), [10.0, 5.0], "at {angle}");
    }
}

#[test]
fn a_cache_sees_an_unbounded_compound_being_scaled() {
    let level = Compound::new([HalfSpace::new(Vec3::Y * 1000.0, Vec3::Y).into()]).unwrap();
    let (ball, mut cache) = (Ball::new(Vec3::Y * 1000.49, 0.5), ManifoldCache::new());
    let mut depth_at = |scale| {
        let found =
            cache.update(&ball, &Posed::new(&level, Pose::IDENTITY.with_scale(scale)), 0.02);
        found.first().map(|it| (it.points()[0].depth * 100.0).round())
    };
    assert_eq!(
        [1.0, 1.0002, 1.0, 0.9998].map(&mut depth_at),
        [Some(1.0), Some(21.0), Some(1.0), None]
    );
}

#[test]
fn a_steady_update_on_a_fine_floor_does_not_allocate() {
    let field = HeightField::new(vec3(-4.0, 0.0, -4.0), [0.25; 2], 33, &[0.0; 33 * 33]).unwrap();
    let mut cache = ManifoldCache::new();
    let mut slide = |frames: std::ops::Range<u8>| {
        for center in frames.map(|frame| vec3(f32::from(frame) * 0.01, 0.49, 0.0)) {
            assert_eq!(
                cache.update(&Aabb::from_center(center, vec3(2.0, 0.5, 1.0)), &field, 0.02).len(),
                1
            );
        }
    };
    slide(0..30);
    assert_eq!(allocation_counter::measure(|| slide(30..80)).count_total, 0);
}

#[test]
fn a_steady_update_does_not_allocate() {
    let ring = (0..200u8).map(|i| Quat::from_rotation_y(f32::from(i) * 0.0314) * Vec3::X);
    let prism =
        ConvexHull::from_points(&Vec::from_iter(ring.flat_map(|at| [at, at + Vec3::Y]))).unwrap();
    let kinds: [Shape<Vec3>; 4] = [
        prism.into(),
        Aabb::new(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE).into(),
        Cylinder::new(Vec3::ZERO, Vec3::Y, 1.0).into(),
        Ball::new(Vec3::Y * 0.5, 0.5).into(),
    ];
    for (a, b) in kinds.iter().flat_map(|a| kinds.iter().map(move |b| (a, b))) {
        let mut cache = ManifoldCache::new();
        cache.update(
            &Posed::new(a, Pose::from_quat(Vec3::Y * 0.99, Quat::from_rotation_y(0.01))),
            b,
            0.02,
        );
        let counts = allocation_counter::measure(|| {
            for time in (0..50u8).map(|frame| f32::from(frame) * 1e-3) {
                let pose = Pose::from_quat(Vec3::new(time, 0.99, 0.0), Quat::from_rotation_y(time));
                assert_eq!(cache.update(&Posed::new(a, pose), b, 0.02).len(), 1);
            }
        });
        assert_eq!(counts.count_total, 0, "{a:?} on {b:?}");
    }
}

#[test]
fn a_swapped_manifold_is_that_of_the_shapes_in_the_other_order() {
    let (parcel, floor) = (
        Aabb::new(Vec3::Y * -0.25, Vec3::ONE),
        Aabb::new(Vec3::splat(-9.0), Vec3::new(9.0, 0.0, 9.0)),
    );
    let (found, other) =
        (manifold(&parcel, &floor, 0.0).unwrap(), manifold(&floor, &parcel, 0.0).unwrap());
    let swapped = found.swapped();
    assert_eq!(
        (swapped.normal, swapped.points().len(), swapped.swapped()),
        (other.normal, 4, found)
    );
    for (point, before) in swapped.points().iter().zip(found.points()) {
        let is_same = |twin: &ManifoldPoint<Vec3>| {
            (twin.point_a, twin.point_b, twin.depth) == (point.point_a, point.point_b, point.depth)
        };
        assert!(
            point.id == before.id && other.points().iter().any(is_same),
            "{swapped:?} and {other:?}"
        );
    }
}
