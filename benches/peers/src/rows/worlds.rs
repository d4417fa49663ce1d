//! Whole worlds: frames, piles, rays and characters.

use crate::ours::{self, convert::Space};
use carom::glam::{Vec2, Vec3, vec3};
use harness::Bench;
use libraries::{parry, rapier};
use scenes::bodies::{self, Crowd};
use scenes::boxes::Bounds;
use scenes::levels::{self, Level};
use scenes::rays::Pattern;
use scenes::{Place, Random, Solid, walk};
use std::rc::Rc;

/// The libraries may differ on whether two shapes that only just touch do.
const NEAR_MISSES: f64 = 0.002;

const BULLETS: usize = 50_000;
const ENEMIES: usize = 200;

pub fn run(bench: &mut Bench) {
    // The step of the simulation at which each pile is recorded.
    for (name, start) in [("tumbling", 120), ("settled", 480)] {
        pile(bench, name, start);
    }
    frames::<Vec3>(bench);
    frames::<Vec2>(bench);
    rays(bench);
    for (name, floor) in [("building", 0.0), ("terrain", -5.0)] {
        [false, true]
            .into_iter()
            .for_each(|is_cylinder| characters(bench, name, floor, is_cylinder));
    }
}

/// 500 bodies are dropped in a bowl. rapier moves them, and the contestants replay its poses.
fn pile(bench: &mut Bench, name: &str, start: usize) {
    let Some(race) = bench.race(format!("piles/{name}")) else { return };
    let in_grid = |index: usize, random: &mut Random| {
        let cell = Vec3::from([index % 7, index / 49, index / 7 % 7].map(|i| i as f32));
        cell * 2.4 + vec3(-7.2, 10.0, -7.2) + random.vector(-0.1, 0.1)
    };
    let bodies = bodies::mixed(500, &mut Random::new(race.seed(), 3), in_grid);
    let bowl = (Rc::new(levels::bowl()), Place::ORIGIN);
    let mut frames = rapier::simulate(&bowl, &bodies, start..start + 9);
    frames.iter_mut().for_each(|frame| frame.push(bowl.1));
    let solids = bodies.into_iter().chain([bowl]).map(|(solid, _)| solid).collect();
    let crowd = Crowd::there_and_back(3, solids, frames);
    race.tolerance(0.01).run(
        crowd.items(),
        ours::world::pile_frames(&crowd),
        vec![parry::pile_frames(&crowd)],
    );
}

fn frames<V: Space>(bench: &mut Bench) {
    let crowd = |seed| Crowd::drifting(50_000, &mut Random::new(seed, V::DIM));
    for (name, casts_a_ray) in [("frames", false), ("frames-with-rays", true)] {
        let Some(race) = bench.race(format!("worlds/{name}/{}d/50k", V::DIM)) else { continue };
        let crowd = crowd(race.seed());
        let carom = ours::world::frames::<V>(&crowd, casts_a_ray);
        race.tolerance(NEAR_MISSES).run(crowd.items(), carom, vec![parry::world_frames(&crowd)]);
    }
    if let Some(race) = bench.race(format!("own/bullets/{}d/50k", V::DIM)) {
        let crowd = Crowd::bullets(BULLETS, ENEMIES, &mut Random::new(race.seed(), V::DIM));
        let [carom, one_call] = ours::world::bullet_frames::<V>(&crowd, BULLETS);
        // The call counts boxes that overlap, and the world shapes.
        race.tolerance(1.0).run(crowd.items(), carom, vec![one_call]);
    }
    // The time is for each shape that moves.
    if let Some(race) = bench.race(format!("worlds/1%-move/{}d/50k", V::DIM)) {
        let crowd = crowd(race.seed());
        race.run(crowd.items() / 100, ours::world::sparse_frames::<V>(&crowd, 100), Vec::new());
    }
}

fn rays(bench: &mut Bench) {
    let Some(race) = bench.race("worlds/rays/3d/10k") else { return };
    let (random, space) =
        (&mut Random::new(race.seed(), 3), Bounds::from_center(Vec3::ZERO, Vec3::splat(25.0)));
    let bodies = bodies::mixed(10_000, random, |_, random| space.random_point(random));
    let rays = Pattern::Within.rays(space, random);
    let peers = vec![parry::world_rays(&bodies, &rays), rapier::world_rays(&bodies, &rays)];
    race.tolerance(NEAR_MISSES).run(rays.len(), ours::world::rays(&bodies, &rays), peers);
}

/// A slab, whose top is at `floor`, catches those who walk off the level.
fn characters(bench: &mut Bench, name: &str, floor: f32, is_cylinder: bool) {
    let group = if is_cylinder { "own/cylinder" } else { "characters" };
    let Some((race, level)) = bench.race_on(format!("{group}/{name}"), || Level::named(name))
    else {
        return;
    };
    let slab = Solid::Box { half: vec3(50.0, 1.0, 50.0) };
    let bodies = [
        (level.solid, Place::ORIGIN),
        (Rc::new(slab), Place { at: Vec3::Y * (floor - 1.0), ..Place::ORIGIN }),
    ];
    let walkers = ours::world::walkers(&bodies, level.space, 32, &mut Random::new(race.seed(), 3));
    let capsule = |name| ours::world::characters(name, ours::world::character, &bodies, &walkers);
    let (carom, peers) = if is_cylinder {
        (
            ours::world::characters(ours::NAME, ours::world::cylinder, &bodies, &walkers),
            vec![capsule("carom's capsule")],
        )
    } else {
        (capsule(ours::NAME), rapier::characters(&bodies, &walkers))
    };
    // The controllers have their own rules for steps and slopes, so the walks are only alike.
    race.tolerance(if is_cylinder { 0.2 } else { 0.05 }).run(
        walkers.len() * walk::FRAMES,
        carom,
        peers,
    );
}
