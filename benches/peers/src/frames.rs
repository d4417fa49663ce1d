//! Frames of moving boxes: the updates, and then every pair.

use crate::libraries::{ParryTree, Space, used};
use carom::broadphase::*;
use carom::glam::{Vec2, Vec3};
use carom::shapes::Aabb;
use carom_peers::scenes::{Random, SIZES, Scene};
use carom_peers::{Bench, Race};

/// The boxes that change in one frame, with their new bounds.
pub type Frame<V> = Vec<(u32, Aabb<V>)>;

/// Boxes move one way for this many frames, and then back.
const FRAMES_OUT: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Movers {
    All,
    /// The same 1% in every frame.
    Few,
    /// Another 1% in each frame.
    FewInTurn,
}

pub fn run(bench: &mut Bench) {
    rows::<Vec3>(bench);
    rows::<Vec2>(bench);
}

fn rows<V: Space>(bench: &mut Bench) {
    for &scene in Scene::all::<V>() {
        for size in &SIZES[..2] {
            row::<V>(bench, Movers::All, scene, *size);
        }
    }
    row::<V>(bench, Movers::All, Scene::Uniform, SIZES[2]);
    for &scene in Scene::all::<V>() {
        row::<V>(bench, Movers::Few, scene, SIZES[1]);
    }
    row::<V>(bench, Movers::FewInTurn, Scene::Uniform, SIZES[1]);
}

fn row<V: Space>(bench: &mut Bench, movers: Movers, scene: Scene, (count, size): (usize, &str)) {
    let (work, target) = match movers {
        Movers::All => ("all-move", 4.0),
        Movers::Few => ("1%-move", 10.0),
        Movers::FewInTurn => ("1%-in-turn", 10.0),
    };
    let Some(race) = bench.race(format!("{work}/{}d/{}/{size}", V::DIM, scene.name())) else {
        return;
    };
    let mut random = race.random();
    let boxes = scene.boxes::<V>(count, &mut random);
    let frames = there_and_back(&boxes, movers, &mut random);
    let race = race.target(target).items(count * frames.len());
    let race = race.carom("SweepAndPrune", player(SweepAndPrune::new(), &boxes, &frames));

    with_parry(race, &boxes, &frames).run();
}

fn there_and_back<V: Space>(
    boxes: &[Aabb<V>],
    movers: Movers,
    random: &mut Random,
) -> Vec<Frame<V>> {
    let velocities: Vec<V> = boxes.iter().map(|_| random.vector(-0.15, 0.15)).collect();
    let mut steps = vec![0.0; boxes.len()];
    let mut frame = |(turn, step): (usize, f32)| {
        let (first, stride) = match movers {
            Movers::All => (0, 1),
            Movers::Few => (0, 100),
            Movers::FewInTurn => (turn, 100),
        };
        let moved = |index: usize| {
            steps[index] += step;
            let (Aabb { min, max }, offset) = (boxes[index], velocities[index] * steps[index]);
            (index as u32, Aabb { min: min + offset, max: max + offset })
        };
        (first..boxes.len()).step_by(stride).map(moved).collect()
    };
    let turns = |step| (0..FRAMES_OUT).map(move |turn| (turn, step));
    turns(1.0).chain(turns(-1.0)).map(&mut frame).collect()
}

/// Fills `structure`, and returns the work of playing all the frames on it.
pub fn player<V: Space>(
    mut structure: impl Broadphase<V, u32>,
    boxes: &[Aabb<V>],
    frames: &[Frame<V>],
) -> impl FnMut() -> u64 {
    let handles = fill(&mut structure, boxes);
    move || {
        let mut count = 0;
        for frame in frames {
            for &(index, bounds) in frame {
                structure.update(handles[index as usize], bounds).expect("a valid box");
            }
            structure.for_each_pair(|&a, &b| count += used(a, b));
        }
        count
    }
}

pub fn fill<V: Space>(structure: &mut impl Broadphase<V, u32>, boxes: &[Aabb<V>]) -> Vec<Handle> {
    let insert = |(&bounds, index)| structure.insert(bounds, index).expect("a valid box");
    boxes.iter().zip(0..).map(insert).collect()
}

pub fn with_parry<'a, V: Space>(
    race: Race<'a>,
    boxes: &[Aabb<V>],
    frames: &[Frame<V>],
) -> Race<'a> {
    let mut tree = V::Parry::build(&V::Parry::convert_all(boxes));
    let frames: Vec<_> = frames.iter().map(convert_frame).collect();
    race.peer("parry", move || {
        let play = |frame: &Vec<_>| {
            frame.iter().for_each(|&(index, bounds)| tree.update_partially(index, bounds));
            tree.refit();
            tree.count_pairs()
        };
        frames.iter().map(play).sum()
    })
}

pub fn convert_frame<V: Space>(frame: &Frame<V>) -> Vec<(u32, <V::Parry as ParryTree<V>>::Aabb)> {
    frame.iter().map(|(index, bounds)| (*index, V::Parry::convert(bounds))).collect()
}
