//! All pairs from nothing.

use crate::libraries::{Parry3, ParryTree, Space, pair_list, parry_pairs};
use carom::Vector;
use carom::broadphase::find_pairs;
use carom::glam::{Vec2, Vec3};
use carom::shapes::Aabb;
use carom_peers::scenes::{self, SIZES, Scene};
use carom_peers::{Bench, Race};
use std::hint::black_box;

pub fn run(bench: &mut Bench) {
    generated::<Vec3>(bench);
    if let Some(race) = bench.race("pairs/3d/game") {
        match scenes::game() {
            Ok(boxes) => against_all(race, &boxes),
            Err(reason) => race.fail(&reason),
        }
    }
    if let Some(race) = bench.race("pairs/3d/box-pruning") {
        against_all(race, &scenes::box_pruning());
    }
    generated::<Vec2>(bench);
    wide(bench);
    small::<Vec3>(bench);
    small::<Vec2>(bench);
    #[cfg(feature = "parallel")]
    {
        ceiling(bench);
        threads::<Vec3>(bench);
        threads::<Vec2>(bench);
    }
}

pub fn count_pairs<V: Vector>(boxes: &[Aabb<V>]) -> u64 {
    black_box(find_pairs(boxes).expect("valid boxes")).len() as u64
}

fn generated<V: Space>(bench: &mut Bench) {
    for scene in Scene::all::<V>() {
        for (count, size) in SIZES {
            if let Some(race) = bench.race(format!("pairs/{}d/{}/{size}", V::DIM, scene.name())) {
                let boxes = scene.boxes::<V>(count, &mut race.random());
                against_all(race, &boxes);
            }
        }
    }
}

fn against_all<'a, V: Space>(race: Race<'a>, boxes: &'a [Aabb<V>]) {
    let converted = V::Parry::convert_all(boxes);
    let race = race
        .target(if V::DIM == 3 { 8.0 } else { 4.0 })
        .items(boxes.len())
        .carom("find_pairs", || count_pairs(boxes))
        .peer("parry", move || parry_pairs::<V>(&converted));
    V::other_peers(race, boxes).run();
}

/// parry's `f64` version is another crate, so the peer here works in `f32`, near the origin.
fn wide(bench: &mut Bench) {
    let Some(race) = bench.race("f64/3d/far-clustered/100k") else { return };
    let boxes = Scene::Clustered.boxes::<Vec3>(100_000, &mut race.random());
    let widen = |b: &Aabb<Vec3>| Aabb::new(b.min.as_dvec3() + 1e9, b.max.as_dvec3() + 1e9);
    let (wide, converted): (Vec<_>, _) =
        (boxes.iter().map(widen).collect(), Parry3::convert_all(&boxes));
    race.items(boxes.len())
        .carom("find_pairs", || count_pairs(&wide))
        .peer("parry in f32", || parry_pairs::<Vec3>(&converted))
        .run();
}

/// A round is many different scenes, so that the processor cannot learn one's branches.
fn small<V: Space>(bench: &mut Bench) {
    const BOXES: usize = 20_000;
    for count in [10, 100, 1000] {
        let Some(race) = bench.race(format!("small/{}d/{count}", V::DIM)) else { continue };
        let mut random = race.random();
        let scene = |_| Scene::Uniform.boxes::<V>(count, &mut random);
        let boxes: Vec<_> = (0..BOXES / count).flat_map(scene).collect();
        let converted = V::Parry::convert_all(&boxes);
        race.target(1.0)
            .items(BOXES)
            .carom("find_pairs", || boxes.chunks(count).map(count_pairs).sum())
            .peer("double loop", || boxes.chunks(count).map(double_loop).sum())
            .peer("parry", || converted.chunks(count).map(parry_pairs::<V>).sum())
            .run();
    }
}

fn double_loop<V: Space>(boxes: &[Aabb<V>]) -> u64 {
    let mut pairs = pair_list(boxes.len());
    for (first, a) in (0..).zip(boxes) {
        for (second, b) in (first + 1..).zip(&boxes[first as usize + 1..]) {
            let meet = |axis| (a.min[axis] <= b.max[axis]) & (b.min[axis] <= a.max[axis]);
            if (0..V::DIM).fold(true, |all, axis| all & meet(axis)) {
                pairs.push((first, second));
            }
        }
    }
    black_box(pairs).len() as u64
}

/// The most that the machine's second core can give: two jobs that share nothing, and are each too
/// small for carom to spread.
#[cfg(feature = "parallel")]
fn ceiling(bench: &mut Bench) {
    const SCENE: usize = 5000;
    let Some(race) = bench.race("threads/ceiling") else { return };
    let mut random = race.random();
    let scene = |_| Scene::Uniform.boxes::<Vec3>(SCENE, &mut random);
    let boxes: Vec<_> = (0..20).flat_map(scene).collect();
    let job = |half: &[Aabb<Vec3>]| half.chunks(SCENE).map(count_pairs).sum::<u64>();
    let (first, second) = boxes.split_at(boxes.len() / 2);
    let both = || {
        let counts = rayon::join(|| job(first), || job(second));
        counts.0 + counts.1
    };
    race.items(boxes.len()).threads(|| both).run();
}

#[cfg(feature = "parallel")]
fn threads<V: Space>(bench: &mut Bench) {
    for (count, size) in &SIZES[1..] {
        if let Some(race) = bench.race(format!("threads/find_pairs/{}d/{size}", V::DIM)) {
            let boxes = &Scene::Uniform.boxes::<V>(*count, &mut race.random());
            race.target(1.6).items(*count).threads(|| || count_pairs(boxes)).run();
        }
    }
}
