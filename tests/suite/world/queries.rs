//! Every query against a scan of all the shapes, with no update called.

use crate::support::random::Random;
use crate::world::space::{Space, random_pose, random_shape, random_world};
use carom::glam::{DVec3, Vec2, Vec3};
use carom::prelude::*;

/// Checks that `found` is one of `hits`, and that none of them is earlier.
fn assert_first<H: PartialEq + std::fmt::Debug>(
    found: Option<H>,
    hits: Vec<H>,
    along: impl Fn(&H) -> f64,
) -> usize {
    let least = hits.iter().map(&along).min_by(f64::total_cmp);
    assert_eq!(found.as_ref().map(along), least);
    assert!(found.is_none_or(|found| hits.contains(&found)));
    usize::from(least.is_some_and(|least| least > 0.0))
}

/// Hits in the world's order, put nearest first.
fn by_rising<H>(hits: impl Iterator<Item = H>, along: impl Fn(&H) -> f64) -> Vec<H> {
    let mut hits = Vec::from_iter(hits);
    hits.sort_by(|a, b| along(a).partial_cmp(&along(b)).unwrap());
    hits
}

fn check<V: Space>(seed: u64) {
    let mut random = Random(seed);
    let reach = if V::DIM == 2 { 12.0 } else { 5.0 };
    let mut world = random_world::<V>(&mut random, 150, reach);
    let mut totals = [0; 6];
    for round in 0..300 {
        let key = random.below(150) as u32;
        if round % 5 == 0 {
            world.remove(key);
            world.insert(key, random_shape(&mut random)).unwrap();
        }
        world.set_pose(key, random_pose(&mut random, reach)).unwrap();

        let mask = 1 + random.below(7) as u32;
        let filter = Filter::layers(mask).excluding(key);
        let seen = || {
            let on_layer = |other| world.layers(other).unwrap().member_of & mask != 0;
            world.iter().filter(move |&(other, _)| other != key && on_layer(other))
        };
        let (point, motion) = (random.point::<V>(reach), random.point::<V>(reach));
        let shape = Posed::new(random_shape::<V>(&mut random), random_pose(&mut random, reach));

        let ray = random.pick(&[
            Ray::new(point, motion),
            Ray::new(point, motion).finding_exits(),
            Ray::between(point, motion),
            Ray::new(point, V::at(0.0, -1.0, 0.0)),
        ]);
        let hits = seen().filter_map(|(key, other)| Some((key, cast_ray(&ray, &other)?)));
        let hits = by_rising(hits, |hit| hit.1.distance.to_f64());
        assert_eq!(Vec::from_iter(world.ray_hits(&ray, filter)), hits);
        assert_eq!(world.ray_intersects(&ray, filter), !hits.is_empty());
        totals[0] += assert_first(world.cast_ray(&ray, filter), hits, |h| h.1.distance.to_f64());

        let hits = seen().filter_map(|(key, other)| Some((key, sweep(&shape, motion, &other)?)));
        let found = world.sweep(&shape, motion, filter);
        let hits = by_rising(hits, |hit| hit.1.fraction.to_f64());
        assert_eq!(Vec::from_iter(world.sweep_hits(&shape, motion, filter)), hits);
        totals[1] += assert_first(found, hits, |hit| hit.1.fraction.to_f64());

        if round % 2 == 0 {
            let (local, from, to) = (shape.shape(), shape.pose(), random_pose(&mut random, reach));
            let hits = seen()
                .filter_map(|(key, other)| Some((key, sweep_posed(local, from, to, &other)?)));
            let first = by_rising(hits, |hit| hit.1.fraction.to_f64()).first().copied();
            assert_eq!(world.sweep_posed(local, from, to, filter), first);
            totals[4] += usize::from(first.is_some());
        }

        let margin = V::Scalar::from_f64(random.pick(&[0.0, 0.5, -0.1, f64::INFINITY]));
        let even = seen().filter(|(key, _)| key % 2 == 0);
        let near = Vec::from_iter(
            even.filter_map(|(key, other)| Some((key, contact_within(&shape, &other, margin)?))),
        );
        assert_eq!(
            Vec::from_iter(world.contacts_with(&shape, margin, filter.and(|key| key % 2 == 0))),
            near
        );
        totals[5] += near.len();

        let touching = seen().filter(|(_, other)| intersects(&shape, other)).map(|(key, _)| key);
        assert!(world.overlapping(&shape, filter).eq(touching));
        totals[2] += world.overlapping(&shape, filter).len();

        let region = Posed::new(shape.shape(), shape.pose().with_scale(6.0.into()));
        let within = seen().filter(|(_, other)| contains(&region, other)).map(|(key, _)| key);
        assert!(world.inside(&region, filter).eq(within));
        totals[3] += world.inside(&region, filter).len();

        let dot = Ball::new(point, V::Scalar::ZERO);
        let mut nearest: Vec<_> = world.nearest(point, filter).collect();
        assert!(nearest.is_sorted_by(|a, b| a.1 <= b.1));
        let mut all: Vec<_> = seen().map(|(key, other)| (key, distance(&dot, &other))).collect();
        nearest.sort_by_key(|found| found.0);
        all.sort_by_key(|found| found.0);
        assert_eq!(nearest, all);
    }
    assert!(totals.iter().all(|&total| total > 30), "too few hits to tell: {totals:?}");
}

#[test]
fn queries_equal_brute_force() {
    check::<Vec2>(1);
    check::<Vec3>(2);
    check::<DVec3>(3);
}

#[test]
fn invalid_questions_find_nothing() {
    let world = random_world::<Vec2>(&mut Random(4), 100, 2.0);
    let (good, bad, all) = (Ball::new(Vec2::ZERO, 1.0), Ball::new(Vec2::NAN, 1.0), Filter::all());
    for way in [Vec2::ZERO, Vec2::NAN, Vec2::INFINITY] {
        assert!(world.cast_ray(&Ray::new(Vec2::ZERO, way), all).is_none());
        assert!(world.sweep(&good, way, all).is_none());
        assert_eq!(
            world.ray_hits(&Ray::new(Vec2::ZERO, way), all).len()
                + world.sweep_hits(&good, way, all).len(),
            0
        );
        assert!(!world.ray_intersects(&Ray::new(Vec2::ZERO, way), all));
    }
    assert!(world.sweep(&bad, Vec2::X, all).is_none());
    let by_reference = &all;
    assert_eq!(
        world.contacts_with(&bad, 1.0, by_reference).len()
            + world.sweep_hits(&bad, Vec2::X, all).len(),
        0
    );
    assert!(world.sweep_posed(&bad, Pose::IDENTITY, Pose::from_angle(Vec2::X, 1.0), all).is_none());
    assert!(
        world.sweep_posed(&good, Pose::IDENTITY, Pose::from_translation(Vec2::NAN), all).is_none()
    );
    assert_eq!(world.overlapping(&bad, all).len() + world.inside(&bad, all).len(), 0);
    assert_eq!(world.nearest(Vec2::NAN, all).count(), 0);
}
