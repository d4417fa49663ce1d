//! Meshes, height fields, voxels and compounds, as a physics engine uses them: shapes are upright,
//! and rest over many frames.

use super::pair_row::{Ground, PARRY, Rival, of_kinds};
use crate::ours;
use carom::glam::Vec3;
use harness::Bench;
use scenes::Kind::{self, Ball, Box, Capsule, Compound, Mesh, Point};
use scenes::pairs::{
    Pairs,
    Query::{self, *},
};
use scenes::staging::Stage;

const GROUP: &str = "composites";
const RAY_LENGTH: f32 = 100.0;

pub fn run(bench: &mut Bench) {
    for name in ["terrain", "building", "heightfield", "voxels"] {
        let ground = Ground::new(bench, 3, name);
        shapes_on(bench, PARRY, GROUP, name, &ground, &[Ball, Capsule, Box]);
        // How far a ray runs for a drop of 1.
        for (label, run) in [("down", 0.0), ("steep", 1.0), ("grazing", 10.0)] {
            let rays = ground.scene(Point, move |stage| {
                stage.anywhere(|random| {
                    (random.yaw() * Vec3::X * run - Vec3::Y).normalize() * RAY_LENGTH
                })
            });
            PARRY.race(bench, GROUP, &[CastRay], &format!("{name}/{label}"), &rays);
        }
        points_around(bench, name, &ground);
    }
    points_around(bench, "spot", &Ground::new(bench, 3, "spot"));
    compounds(bench);
    meshes(bench);
    scaled(bench);

    #[cfg(feature = "box3d")]
    for name in ["terrain", "building"] {
        let ground = Ground::new(bench, 3, name);
        shapes_on(bench, super::pair_row::BOX3D, "box3d-meshes", name, &ground, &[Capsule, Box]);
    }
}

fn shapes_on(
    bench: &mut Bench,
    rival: Rival,
    group: &str,
    name: &str,
    ground: &Ground,
    kinds: &[Kind],
) {
    for &kind in kinds {
        let subject = &format!("{kind}-{name}");
        let resting = ground.scene(kind, |stage| stage.upright(true).resting());
        rival.race(bench, group, &[Manifolds, CachedManifolds], subject, &resting);
        let moving = ground.scene(kind, |stage| stage.upright(true).half_colliding());
        rival.race(bench, group, &[Sweep], subject, &moving);
    }
}

fn points_around(bench: &mut Bench, name: &str, ground: &Ground) {
    let points = ground.scene(Point, |stage| stage.anywhere(|_| Vec3::ZERO));
    PARRY.race(bench, GROUP, &[ClosestPoint], name, &points);
}

fn compounds(bench: &mut Bench) {
    let close = of_kinds(bench, 3, [Compound; 2], |stage| stage.half_overlapping());
    PARRY.race(bench, GROUP, &[Manifolds], "compound-compound/random", &close);
    let resting = of_kinds(bench, 3, [Compound; 2], |stage| stage.resting());
    PARRY.race(bench, GROUP, &[Manifolds, CachedManifolds], "compound-compound/resting", &resting);
    let apart = of_kinds(bench, 3, [Compound; 2], |stage| stage.half_colliding());
    PARRY.race(bench, GROUP, &[Sweep], "compound-compound", &apart);
    let outside = of_kinds(bench, 3, [Point, Compound], |stage| stage.half_colliding());
    PARRY.race(bench, GROUP, &[CastRay, ClosestPoint], "compound", &outside);
}

fn meshes(bench: &mut Bench) {
    let close = of_kinds(bench, 3, [Mesh; 2], |stage| stage.half_overlapping());
    PARRY.race(bench, GROUP, &[Intersects, Contact], "mesh-mesh", &close);
    let apart = of_kinds(bench, 3, [Mesh; 2], |stage| stage.half_colliding());
    PARRY.race(bench, GROUP, &[Distance, Sweep], "mesh-mesh", &apart);
    for name in ["terrain", "building"] {
        let (ground, subject) = (Ground::new(bench, 3, name), &format!("mesh-{name}"));
        PARRY.race(
            bench,
            GROUP,
            &[Intersects, Manifolds, CachedManifolds],
            subject,
            &ground.scene(Mesh, |stage| stage.resting()),
        );
    }
}

/// `Scaled` against a copy of the mesh at that size.
fn scaled(bench: &mut Bench) {
    let ground = Ground::new(bench, 3, "building");
    let mut race = |queries: &[Query], kind: Kind, arrange: fn(Stage) -> Pairs| {
        let scene = ground.scene(kind, arrange);
        for &query in queries {
            let name = format!("own/scaled/{}/{kind}-building", query.name());
            if let Some((race, scene)) = bench.race_on(name, || scene.as_ref()) {
                let [scaled, copy] = ours::queries::scaled_query(query, scene);
                race.tolerance(0.01).run(scene.pairs.len(), scaled, vec![copy]);
            }
        }
    };
    for kind in [Ball, Capsule, Box] {
        race(&[Intersects, Contact, Manifolds], kind, |stage| stage.resting());
        race(&[Distance, Sweep], kind, |stage| stage.half_colliding());
    }
    race(&[Intersects, Manifolds], Mesh, |stage| stage.resting());
    race(&[CastRay, ClosestPoint], Point, |stage| {
        stage.anywhere(|random| random.direction() * RAY_LENGTH)
    });
}
