//! A slightly turned body that is a little into a floor and one or two walls, as a solver leaves it. The level must
//! act as those half-spaces do.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::prelude::*;
use carom::shapes::HalfSpace;
use std::collections::BTreeMap;

in_every_space!(
    each_plane_has_its_manifold_and_the_crease_is_smooth,
    so_it_is_for_a_body_that_is_deep_in_it
);

pub const MARGIN: f64 = 0.02;
/// The room is this many cells long. Its floor and walls are the first cells along each axis.
const LENGTH: i32 = 5;

/// The exposed faces of some cells.
fn skin_of<V: Space>(solid: &[[i32; 3]]) -> Shape<V> {
    let at = |place: [i32; 3]| vector::<V>(|axis| f64::from(place[axis]));
    if V::DIM == 2 {
        let far = if solid.contains(&[0, LENGTH - 1, 0]) { LENGTH } else { 1 };
        let inner = (1..=LENGTH).rev().map(|x| [x, 1, 0]).chain((2..=far).map(|y| [1, y, 0]));
        let ring = Vec::from_iter(
            inner.chain([[0, far, 0], [0; 3], [LENGTH, 0, 0], [LENGTH, 1, 0]]).map(at),
        );
        return V::surface(&Vec::from_iter(ring.windows(2).map(<[V]>::to_vec)));
    }
    let mut facets = Vec::new();
    for (&cell, side) in solid.iter().flat_map(|cell| (0..6).map(move |side| (cell, side))) {
        let step = |mut place: [i32; 3], turn: usize, by: i32| {
            place[(side / 2 + turn) % 3] += by;
            place
        };
        if !solid.contains(&step(cell, 0, [-1, 1][side % 2])) {
            let corner =
                |[u, v]: [i32; 2]| at(step(step(step(cell, 0, side as i32 % 2), 1, u), 2, v));
            facets.extend(
                [[1, 0], [0, 1]].map(|middle| [[0, 0], middle, [1, 1]].map(corner).to_vec()),
            );
        }
    }
    V::surface(&facets)
}

/// A room with a floor or wall at 1 on each of the first `planes` axes.
pub fn rooms<V: Space>(planes: usize) -> Vec<(&'static str, Shape<V>)> {
    let filled = Vec::from_iter(cells::<V>([LENGTH; 3]).filter(|cell| cell[..planes].contains(&0)));
    let cube = |cell: &[i32; 3]| {
        Aabb::new(vector(|i| f64::from(cell[i])), vector(|i| f64::from(cell[i] + 1))).into()
    };
    let slabs = |overlap: bool| {
        let slab = |axis: usize| {
            let low = vector(|i| f64::from(i < axis && !overlap));
            Aabb::<V>::new(low, vector(|i| f64::from(if i == axis { 1 } else { LENGTH }))).into()
        };
        Compound::new((0..planes).map(slab)).unwrap().into()
    };
    vec![
        ("tiles", tiles::<V>(filled.iter().copied()).into()),
        ("cubes", Compound::new(filled.iter().map(cube)).unwrap().into()),
        ("abutting slabs", slabs(false)),
        ("overlapping slabs", slabs(true)),
        ("solid", solid(skin_of(&filled))),
        ("surface", skin_of(&filled)),
    ]
}

/// Bodies about the origin.
pub fn bodies<V: Space>(random: &mut Random) -> Vec<(&'static str, Shape<V>)> {
    let half = random.pick(&[0.4, 0.5]);
    let (corner, along) = (vector::<V>(|_| half), up::<V>() * scalar::<V>(half));
    let halves = [-1.0, 1.0].map(|side| {
        Aabb::new(
            vector(|i| if i == 0 { side * half } else { -half }),
            vector(|i| if i == 0 { 0.0 } else { half }),
        )
        .into()
    });
    let pose = Pose::from_translation(-corner).with_scale(scalar::<V>(2.0 * half));
    vec![
        ("box", Aabb::new(-corner, corner).into()),
        ("capsule", Capsule::new(-along, along, scalar::<V>(half)).into()),
        ("special", V::upright(scalar::<V>(half))),
        ("halves", Compound::new(halves).unwrap().into()),
        ("mesh", posed(&solid(V::surface(&skin(random, [1; 3]))), pose)),
    ]
}

/// What is wrong, given the body's depth in each plane and its `tilt`.
fn fault<V: Space>(
    body: &Shape<V>,
    room: &Shape<V>,
    depths: &[f64],
    tilt: f64,
) -> Option<&'static str> {
    let axis = |index: usize| vector::<V>(|i| f64::from(i == index));
    let is_along = |normal: V, index: usize| {
        normal.distance(axis(index)).to_f64() < f64::max(0.05, 2.0 * tilt)
    };
    let deepest = depths.iter().copied().fold(f64::MIN, f64::max);
    // A manifold's deepest point may be off by 1/2048 of its width, and a face ends at the crease.
    let is_near = |found: V::Scalar, wanted: f64| {
        (found.to_f64() - wanted).abs() < f64::max(6e-4, 4.0 * tilt * deepest)
    };
    let mut cache = ManifoldCache::new();
    let found = cache.update(body, room, scalar::<V>(MARGIN));
    let has_plane = |index: usize| {
        let points =
            found.iter().filter(|it| is_along(it.normal, index)).flat_map(Manifold::points);
        points.into_iter().any(|point| is_near(point.depth, depths[index]))
    };
    let mut parts = Vec::new();
    manifolds(body, room, scalar::<V>(MARGIN), |it| parts.push((it.part_a, it.part_b)));
    parts.sort();
    let slide = if depths.len() < V::DIM { axis(2) } else { up() };
    if !contact_within(body, room, scalar::<V>(MARGIN)).is_some_and(|it| is_near(it.depth, deepest))
    {
        Some("depth")
    } else if !found.iter().all(|it| (0..depths.len()).any(|index| is_along(it.normal, index))) {
        Some("ghost")
    } else if !(0..depths.len()).all(has_plane) {
        Some("lost plane")
    } else if parts.windows(2).any(|two| two[0] == two[1]) {
        Some("repeated parts")
    } else {
        sweep(body, slide * scalar::<V>(1.25), room).map(|_| "caught")
    }
}

fn each_plane_has_its_manifold_and_the_crease_is_smooth<V: Space>() {
    check_creases::<V>(&[0.0, 1e-4, 1e-3, 1e-2], &|random| match random.below(6) {
        0 => -0.01,
        1 => 0.002,
        _ => random.between(1e-4, 5e-3),
    });
}

fn so_it_is_for_a_body_that_is_deep_in_it<V: Space>() {
    check_creases::<V>(&[0.0, 1e-3, 1e-2, 0.05], &|random| random.between(0.02, 0.3));
}

fn check_creases<V: Space>(tilts: &[f64], depth: &dyn Fn(&mut Random) -> f64) {
    let (random, mut faults) = (&mut seeded(9), BTreeMap::<_, Vec<_>>::new());
    for planes in 2..=V::DIM {
        let rooms = rooms::<V>(planes);
        for _ in 0..rounds(20) {
            for (kind, body) in bodies::<V>(random) {
                let tilt = random.pick(tilts);
                let body = posed(&body, V::tilted(random, tilt));
                let depths = Vec::from_iter((0..planes).map(|_| depth(random)));
                let along = random.pick(&[2.0, 2.401, 2.5, 2.7]);
                let place = |i: usize| {
                    let plane = HalfSpace::new(V::ZERO, vector(|axis| f64::from(axis == i)));
                    let reach = contact(&body, &plane).unwrap().depth.to_f64();
                    depths.get(i).map_or(along, |depth| 1.0 + reach - depth)
                };
                let body = moved(&body, vector(place));
                for (name, room) in &rooms {
                    if let Some(rule) = fault(&body, room, &depths, tilt) {
                        faults.entry((rule, kind, *name)).or_default().push((
                            tilt,
                            depths.clone(),
                            along,
                        ));
                    }
                }
            }
        }
    }
    let summary =
        faults.iter().map(|(key, all)| format!("{key:?}: {}, as {:.4?}\n", all.len(), all[0]));
    assert!(faults.is_empty(), "{}", String::from_iter(summary));
}
