//! Frames, rays and characters in a `CollisionWorld`.

use super::convert::{Space, placed, ray, shape};
use super::queries::depth;
use super::{NAME, contestant};
use carom::glam::Vec3;
use carom::prelude::*;
use carom::shapes::Cylinder;
use harness::{Contestant, Tally, keep, tally};
use scenes::bodies::{Body, Crowd};
use scenes::boxes::Bounds;
use scenes::walk::{self, Walker};
use scenes::{MARGIN, Random};

pub type World<V> = CollisionWorld<V, u32>;

/// A world of `crowd` as it is after the last frame, and each frame's poses.
pub fn world_of<V: Space>(crowd: &Crowd) -> (World<V>, Vec<Vec<Pose<V>>>) {
    let (mut world, frames) = (World::new(), crowd.poses(V::pose));
    for (key, solid) in (0..).zip(&crowd.solids) {
        world.insert(key, shape::<V>(solid)).expect("a valid shape");
    }
    set_poses(&mut world, frames.last().expect("some frames"), 1);
    world.update();
    (world, frames)
}

/// Moves one shape in every `stride`.
pub fn set_poses<V: Space>(world: &mut World<V>, poses: &[Pose<V>], stride: usize) {
    for key in (0..poses.len()).step_by(stride) {
        world.set_pose(key as u32, poses[key]).expect("a valid pose");
    }
}

/// New poses, and then every contact and event. A ray makes the world keep its tree current too.
pub fn frames<V: Space>(crowd: &Crowd, casts_a_ray: bool) -> Contestant<'static> {
    let (mut world, frames) = world_of::<V>(crowd);
    let mut play = move |poses: &Vec<Pose<V>>| {
        set_poses(&mut world, poses, 1);
        if casts_a_ray {
            keep(world.cast_ray(&Ray::new(V::ZERO, V::splat(1.0)), Filter::all()));
        }
        world.update();
        let mut total = tally(world.contacts(), |contact| Some(keep(contact).2.depth));
        total.hits += world.events().map(keep).count() as u64;
        total
    };
    contestant(move || frames.iter().map(&mut play).sum())
}

/// One shape in every `stride` moves, and only the events are read.
pub fn sparse_frames<V: Space>(crowd: &Crowd, stride: usize) -> Contestant<'static> {
    let (mut world, frames) = world_of::<V>(crowd);
    let mut play = move |poses: &Vec<Pose<V>>| {
        set_poses(&mut world, poses, stride);
        world.update();
        Tally::count(world.events().map(keep).count())
    };
    contestant(move || frames.iter().map(&mut play).sum())
}

/// New poses, and then every pair's manifolds.
pub fn pile_frames(crowd: &Crowd) -> Contestant<'static> {
    let (mut world, frames) = world_of::<Vec3>(crowd);
    for key in 0..world.len() as u32 {
        world.set_margin(key, Some(MARGIN)).expect("a valid margin");
    }
    contestant(move || {
        let mut total = Tally::default();
        for poses in &frames {
            set_poses(&mut world, poses, 1);
            world.update();
            world.manifolds().for_each(|(_, _, found)| total.add(depth(found)));
        }
        total
    })
}

/// A frame in which the first `bullets` of `crowd` may pair only with the rest, and one call on the same boxes.
pub fn bullet_frames<V: Space>(crowd: &Crowd, bullets: usize) -> [Contestant<'static>; 2] {
    let (mut world, frames) = world_of::<V>(crowd);
    for key in 0..world.len() as u32 {
        let layers = if (key as usize) < bullets { Layers::new(1, 2) } else { Layers::new(2, 1) };
        world.set_layers(key, layers).expect("a known key");
    }
    let boxes_at = |poses: &Vec<Pose<V>>| {
        Vec::from_iter(
            (0..)
                .zip(poses)
                .map(|(key, &pose)| Posed::new(world.get(key).expect("a known key"), pose).aabb()),
        )
    };
    let boxes = Vec::from_iter(frames.iter().map(boxes_at));
    let between = move |boxes: &Vec<Aabb<V>>| {
        find_pairs_between(&boxes[..bullets], &boxes[bullets..]).expect("valid boxes").len()
    };
    let one_call = Contestant::new("find_pairs_between", move || {
        Tally::count(boxes.iter().map(between).sum())
    });
    let mut play = move |poses: &Vec<Pose<V>>| {
        set_poses(&mut world, poses, 1);
        world.update();
        Tally::count(world.contacts().map(keep).count())
    };
    [contestant(move || frames.iter().map(&mut play).sum()), one_call]
}

fn static_world(bodies: &[Body]) -> World<Vec3> {
    let mut world = World::new();
    for (key, (solid, place)) in (0..).zip(bodies) {
        world
            .insert_static(key, placed::<Vec3>(solid, &shape(solid), *place))
            .expect("a valid shape");
    }
    world
}

pub fn rays(bodies: &[Body], rays: &[scenes::rays::Ray]) -> Contestant<'static> {
    let world = static_world(bodies);
    Contestant::each(NAME, rays.iter().map(ray).collect(), move |ray| {
        Some(keep(world.cast_ray(ray, Filter::all()))?.1.distance)
    })
}

/// It holds the capsule.
pub fn cylinder(at: Vec3) -> Shape<Vec3> {
    let half = Vec3::Y * (walk::HALF_HEIGHT + walk::RADIUS);
    Cylinder::new(at - half, at + half, walk::RADIUS).into()
}

pub fn character(at: Vec3) -> Shape<Vec3> {
    Capsule::new(at - Vec3::Y * walk::HALF_HEIGHT, at + Vec3::Y * walk::HALF_HEIGHT, walk::RADIUS)
        .into()
}

/// Characters who start just above the ground, with goals in `space`.
pub fn walkers(level: &[Body], space: Bounds, count: usize, random: &mut Random) -> Vec<Walker> {
    const FALL: f32 = 20.0;
    let world = static_world(level);
    let walker = || {
        let [start, goals @ ..] = [(); 4].map(|()| space.random_point(random));
        let (_, hit) = world.sweep(&character(start), Vec3::NEG_Y * FALL, Filter::all())?;
        let fall = FALL * hit.fraction - 0.05;
        let start = start - Vec3::Y * fall;
        (fall > 0.0 && world.overlapping(&character(start), Filter::all()).next().is_none())
            .then_some(Walker { start, goals })
    };
    std::iter::repeat_with(walker).flatten().take(count).collect()
}

pub fn characters(
    name: &str,
    body: fn(Vec3) -> Shape<Vec3>,
    level: &[Body],
    walkers: &[Walker],
) -> Contestant<'static> {
    let (world, walkers) = (static_world(level), walkers.to_vec());
    Contestant::new(name, move || {
        walk::walk(&walkers, &|at, motion| {
            let moved = world.move_and_slide(&body(at), motion, &Slide::up(Vec3::Y), Filter::all());
            (moved.translation, moved.grounded)
        })
    })
}
