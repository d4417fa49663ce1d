//! Inputs that slow a broadphase down. On each, carom should be at least as fast as parry.

use crate::all_pairs::count_pairs;
use crate::frames::{Frame, convert_frame, fill, player, with_parry};
use crate::libraries::{ParryTree, Space, parry_pairs, used};
use carom::broadphase::*;
use carom::glam::{Vec2, Vec3};
use carom::shapes::Aabb;
use carom_peers::layouts::Layout;
use carom_peers::scenes::Scene;
use carom_peers::{Bench, Race};

const COUNT: usize = 20_000;

pub fn run(bench: &mut Bench) {
    rows::<Vec3>(bench);
    rows::<Vec2>(bench);
}

fn rows<V: Space>(bench: &mut Bench) {
    let name = |case: &str, contestant: &str| format!("cliffs/{}d/{case}/{contestant}", V::DIM);
    for layout in Layout::all::<V>() {
        for (contestant, work) in [("find_pairs", count_pairs as fn(&_) -> _), ("Bvh", bvh_pairs)] {
            let Some(race) = bench.race(name(&layout.name(), contestant)) else { continue };
            let boxes = layout.boxes::<V>(COUNT, &mut race.random());
            let converted = V::Parry::convert_all(&boxes);
            let race = race.target(1.0).items(COUNT).carom(contestant, || work(&boxes));
            race.peer("parry", || parry_pairs::<V>(&converted)).run();
        }
    }
    changes::<V, Bvh<_, _>>(bench, name, "Bvh");
    changes::<V, SweepAndPrune<_, _>>(bench, name, "SweepAndPrune");
}

fn bvh_pairs<V: Space>(boxes: &[Aabb<V>]) -> u64 {
    let mut tree = Bvh::from_boxes(boxes.iter().copied().zip(0..)).expect("valid boxes");
    pair_count(&mut tree)
}

fn pair_count<V: Space>(structure: &mut impl Broadphase<V, u32>) -> u64 {
    let mut count = 0;
    structure.for_each_pair(|&a, &b| count += used(a, b));
    count
}

fn changes<V: Space, B: Broadphase<V, u32> + Default>(
    bench: &mut Bench,
    name: impl Fn(&str, &str) -> String,
    contestant: &str,
) {
    if let Some(race) = bench.race(name("teleport", contestant)) {
        teleport::<V, B>(race.target(1.0), contestant);
    }
    if let Some(race) = bench.race(name("churn", contestant)) {
        churn::<V, B>(race.target(1.0), contestant);
    }
    if let Some(race) = bench.race(name("interleaved", contestant)) {
        interleaved::<V, B>(race.target(1.0), contestant);
    }
}

/// In each frame every box jumps to a random place. parry may refit its tree or build a new one.
fn teleport<V: Space, B: Broadphase<V, u32> + Default>(race: Race, contestant: &str) {
    const COUNT: usize = 5000;
    let mut random = race.random();
    let scenes = [(); 4].map(|()| Scene::Uniform.boxes::<V>(COUNT, &mut random));
    let frames: [Frame<V>; 4] = scenes.each_ref().map(|boxes| (0..).zip(boxes.clone()).collect());
    let converted = scenes.each_ref().map(|boxes| V::Parry::convert_all(boxes));
    let race = race
        .items(COUNT * frames.len())
        .carom(contestant, player(B::default(), &scenes[3], &frames))
        .peer("parry anew", || converted.iter().map(|boxes| parry_pairs::<V>(boxes)).sum());
    with_parry(race, &scenes[3], &frames).run();
}

/// For 10,000 frames, some boxes are removed and others inserted, and then the pairs are found.
fn churn<V: Space, B: Broadphase<V, u32> + Default>(race: Race, contestant: &str) {
    const COUNT: usize = 1000;
    const FRAMES: usize = 10_000;
    const REPLACED: usize = 10;
    let (boxes, changes) = random_changes::<V>(&race, COUNT, FRAMES * REPLACED);
    let converted = V::Parry::convert_all(&boxes);
    let parry_changes = convert_frame::<V>(&changes);
    let carom = |(structure, handles): &mut (B, Vec<Handle>)| {
        let frame = |changes: &[(u32, Aabb<V>)]| {
            for &(index, bounds) in changes {
                structure.remove(handles[index as usize]);
                handles[index as usize] = structure.insert(bounds, index).expect("a valid box");
            }
            pair_count(structure)
        };
        changes.chunks(REPLACED).map(frame).sum()
    };
    let parry = |tree: &mut V::Parry| {
        let frame = |changes: &[_]| {
            for &(index, bounds) in changes {
                tree.remove(index);
                tree.insert(index, bounds);
            }
            tree.refit();
            tree.count_pairs()
        };
        parry_changes.chunks(REPLACED).map(frame).sum()
    };
    race.items(COUNT * FRAMES)
        .carom_with(contestant, || filled(&boxes), carom)
        .peer_with("parry", || V::Parry::build(&converted), parry)
        .run();
}

/// One box moves a little, and then what it overlaps is asked for, again and again.
fn interleaved<V: Space, B: Broadphase<V, u32> + Default>(race: Race, contestant: &str) {
    let mut random = race.random();
    let boxes = Scene::Uniform.boxes::<V>(COUNT, &mut random);
    let mut nudge = |_| {
        let (index, step) = (random.below(COUNT), random.vector(-0.15, 0.15));
        (index as u32, Aabb { min: boxes[index].min + step, max: boxes[index].max + step })
    };
    let changes: Frame<V> = (0..2 * COUNT).map(&mut nudge).collect();
    let converted = V::Parry::convert_all(&boxes);
    let parry_changes = convert_frame::<V>(&changes);
    let carom = |(structure, handles): &mut (B, Vec<Handle>)| {
        let mut count = 0;
        for &(index, bounds) in &changes {
            structure.update(handles[index as usize], bounds).expect("a valid box");
            structure.for_each_in(&bounds, |_| count += 1);
        }
        count
    };
    let parry = |tree: &mut V::Parry| {
        let step = |&(index, bounds): &_| {
            tree.insert(index, bounds);
            tree.count_in(&bounds)
        };
        parry_changes.iter().map(step).sum()
    };
    race.items(changes.len())
        .carom_with(contestant, || filled(&boxes), carom)
        .peer_with("parry", || V::Parry::build(&converted), parry)
        .run();
}

fn filled<V: Space, B: Broadphase<V, u32> + Default>(boxes: &[Aabb<V>]) -> (B, Vec<Handle>) {
    let mut structure = B::default();
    let handles = fill(&mut structure, boxes);
    (structure, handles)
}

/// A uniform scene, and new boxes from others like it for random indices.
fn random_changes<V: Space>(race: &Race, count: usize, changes: usize) -> (Vec<Aabb<V>>, Frame<V>) {
    let mut random = race.random();
    let scenes = (0..=changes / count).flat_map(|_| Scene::Uniform.boxes::<V>(count, &mut random));
    let mut boxes: Vec<_> = scenes.collect();
    let changes = boxes.drain(count..).map(|bounds| (random.below(count) as u32, bounds)).collect();
    (boxes, changes)
}
