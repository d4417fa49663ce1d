//! Convex shapes beyond the matrix: against Box2D and Box3D, resting with caches, and large hulls.

use super::pair_row::{Lazy, NOBODY, PARRY, Rival, of_kinds};
use crate::ours;
use carom::glam::Vec3;
use harness::Bench;
use libraries::{Peer, parry};
use scenes::Kind::{self, Box, Capsule, Cylinder, Hull, Prism};
use scenes::pairs::Pairs;
use scenes::pairs::Query::{CachedManifolds, Distance, Manifolds};
use scenes::{Random, clouds};

/// The pairs that Box3D has routines for, less those with a ball.
const SOLID_PAIRS: [[Kind; 2]; 6] =
    [[Box; 2], [Hull(8); 2], [Hull(24); 2], [Hull(24), Box], [Capsule, Box], [Capsule, Hull(24)]];

pub fn run(bench: &mut Bench) {
    #[cfg(feature = "box2d")]
    for second in [Box, Hull(8)] {
        for first in [second, Capsule, Kind::Ball] {
            against_engine(bench, super::pair_row::BOX2D, 2, [first, second]);
        }
    }
    #[cfg(feature = "box3d")]
    {
        SOLID_PAIRS
            .into_iter()
            .for_each(|kinds| against_engine(bench, super::pair_row::BOX3D, 3, kinds));
        hull_building(bench, "box3d", 24, true, libraries::box3d::build_hulls);
        SOLID_PAIRS
            .into_iter()
            .for_each(|kinds| cached(bench, super::pair_row::BOX3D, "box3d", kinds));
    }
    for kinds in SOLID_PAIRS.into_iter().chain([[Cylinder, Box]]) {
        cached(bench, PARRY, "parry", kinds);
    }

    let large = of_kinds(bench, 3, [Hull(256); 2], |stage| stage.half_colliding());
    PARRY.race(bench, "hulls", &[Distance], &subject([Hull(256); 2]), &large);
    // Ten times the sides should cost at most ten times as much. parry clips only four corners of a
    // face, which on the larger prism is a sliver and not the same work.
    for (rival, kinds) in [(PARRY, [Prism(32); 2]), (NOBODY, [Prism(320); 2])] {
        rival.race(bench, "hulls", &[Manifolds], &subject(kinds), &resting(bench, 3, kinds));
    }
    for (count, is_on_sphere) in [(24, true), (1000, true), (10_000, false)] {
        hull_building(bench, "hulls", count, is_on_sphere, parry::build_hulls);
    }
}

fn subject([a, b]: [Kind; 2]) -> String {
    format!("{a}-{b}")
}

/// Boxes and cylinders are stacked on boxes face to face, and so are prisms on each other. The rest lie anyhow.
fn resting(bench: &Bench, dim: usize, kinds: [Kind; 2]) -> Lazy<'static, Pairs> {
    of_kinds(bench, dim, kinds, move |stage| {
        stage.upright(matches!(kinds, [Box | Cylinder, Box] | [Prism(_), _])).resting()
    })
}

#[cfg(any(feature = "box2d", feature = "box3d"))]
fn against_engine(bench: &mut Bench, engine: Rival, dim: usize, kinds: [Kind; 2]) {
    use scenes::pairs::Query::{Manifold, Sweep};
    let (group, subject) = (&format!("box{dim}d"), subject(kinds));
    let close = of_kinds(bench, dim, kinds, |stage| stage.half_overlapping());
    engine.race(bench, group, &[Manifold], &format!("{subject}/random"), &close);
    engine.race(
        bench,
        group,
        &[Manifold],
        &format!("{subject}/resting"),
        &resting(bench, dim, kinds),
    );
    let apart = of_kinds(bench, dim, kinds, |stage| stage.half_colliding());
    engine.race(bench, group, &[Distance, Sweep], &subject, &apart);
}

fn cached(bench: &mut Bench, rival: Rival, name: &str, kinds: [Kind; 2]) {
    let subject = format!("{}/{name}", subject(kinds));
    rival.race(bench, "resting", &[CachedManifolds], &subject, &resting(bench, 3, kinds));
}

fn hull_building(
    bench: &mut Bench,
    group: &str,
    count: usize,
    is_on_sphere: bool,
    peer: fn(&[Vec<Vec3>]) -> Peer,
) {
    let place = if is_on_sphere { "on-sphere" } else { "in-cube" };
    let Some(race) = bench.race(format!("{group}/build-hull/{count}-{place}")) else { return };
    let clouds = clouds(count, is_on_sphere, &mut Random::new(race.seed(), 3));
    // A peer may merge a vertex that is nearly in a face.
    race.tolerance(0.01).run(
        clouds.len(),
        ours::queries::build_hulls(&clouds),
        vec![peer(&clouds)],
    );
}
