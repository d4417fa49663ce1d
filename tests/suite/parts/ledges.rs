//! A body that lies nearly level across a ledge, as a solver leaves it. It must be borne from the ledge to its inner end.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::parts::tilted_creases::{MARGIN, bodies, rooms};
use carom::glam::{Quat, Vec3, vec3};
use carom::prelude::*;
use carom::shapes::Cylinder;
use std::collections::BTreeMap;

in_every_space!(one_manifold_spans_the_part_that_is_borne);

/// Where the floor of a room ends along x. Its top is at 1.
const LEDGE: f64 = 5.0;

/// What is wrong, for a body that must be borne somewhere before x = `inner`.
fn fault<V: Space>(body: &Shape<V>, room: &Shape<V>, inner: f64) -> Option<&'static str> {
    let mut cache = ManifoldCache::new();
    let [found] = cache.update(body, room, scalar::<V>(MARGIN)) else {
        return Some("not one manifold");
    };
    let places = || found.points().iter().map(|point| point.point_b[0].to_f64());
    if found.normal.distance(up()).to_f64() > 0.05 {
        Some("ghost")
    } else if places().all(|x| x > inner) {
        Some("no inner point")
    } else {
        places().all(|x| x < LEDGE - 0.1).then_some("no point on the ledge")
    }
}

fn one_manifold_spans_the_part_that_is_borne<V: Space>() {
    let (random, mut faults) = (&mut seeded(10), BTreeMap::<_, Vec<_>>::new());
    let rooms = rooms::<V>(2);
    for _ in 0..rounds(20) {
        for (kind, mut body) in bodies::<V>(random) {
            let is_octagon = kind == "special" && V::DIM == 2;
            let half = body.aabb().max[0].to_f64() * if is_octagon { 0.5 } else { 1.0 };
            if kind == "capsule" {
                let end = vector::<V>(|i| if i == 0 { half } else { 0.0 });
                body = Capsule::new(-end, end, scalar::<V>(0.25)).into();
            }
            let (tilt, depth) =
                (random.pick(&[0.0, 1e-4, 1e-3, 5e-3]), random.between::<f64>(-5e-3, 5e-3));
            // Some have their middle, which may be a seam, about as far from the ledge as they are deep.
            let spread = half * random.pick(&[1.0, 1.0, 0.02]);
            let (x, z) = (
                LEDGE - spread * random.between::<f64>(-0.4, 0.7),
                random.pick(&[2.0, 2.401, 2.5]),
            );
            let y = 1.0 - body.aabb().min[1].to_f64() - depth;
            let body = moved(&posed(&body, V::tilted(random, tilt)), vector(|i| [x, y, z][i]));
            // Four points on a rim need not include its innermost.
            let inner = x - half * if kind == "special" && !is_octagon { 0.25 } else { 0.9 };
            for (name, room) in &rooms {
                if let Some(rule) = fault(&body, room, inner) {
                    faults.entry((rule, kind, *name)).or_default().push((tilt, depth, x, z));
                }
            }
        }
    }
    let summary =
        faults.iter().map(|(key, all)| format!("{key:?}: {}, as {:.4?}\n", all.len(), all[0]));
    assert!(faults.is_empty(), "{}", String::from_iter(summary));
}

/// Where the ledge crosses a diagonal of the mesh's base, the normal is tilted by both of these slopes.
#[test]
fn so_it_does_for_a_mesh_whose_tilt_is_about_that_of_one_plane() {
    let (random, rooms) = (&mut seeded(11), rooms::<Vec3>(2));
    for _ in 0..rounds(40) {
        let cube = solid(Vec3::surface(&skin(random, [1; 3])));
        let turn = Quat::from_scaled_axis(vec3(
            random.pick(&[-9.8e-4, 9.8e-4]),
            0.0,
            random.pick(&[-4e-5, 4e-5]),
        ));
        let body = posed(&cube, Pose::from_quat(vec3(4.45, 0.9975, 1.5), turn));
        for (name, room) in &rooms {
            assert_eq!(fault(&body, room, 4.5), None, "{name}, turned by {turn}");
        }
    }
}

/// The facets below the ledge have points too, which are lowered to the top and no farther.
#[test]
fn so_it_does_for_a_cylinder_that_just_reaches_over_a_vertex_of_the_ledge() {
    let turn = Quat::from_scaled_axis(vec3(6.2e-4, 9.9e-4, 6e-4));
    let cylinder = Cylinder::new(Vec3::Y * -0.5, Vec3::Y * 0.5, 0.5).into();
    let body = posed(&cylinder, Pose::from_quat(vec3(4.713194, 1.500694, 2.401), turn));
    for (name, room) in &rooms::<Vec3>(2) {
        assert_eq!(fault(&body, room, 4.5), None, "{name}");
    }
}
