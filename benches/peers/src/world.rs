//! Whole frames of a collision world: new poses, then every contact and event.

use crate::libraries::{ParryTree, Space};
use carom::glam::{Quat, Vec2, Vec3};
use carom::prelude::*;
use carom_peers::Bench;
use carom_peers::scenes::{Random, uniform_width};
use std::hint::black_box;

/// Shapes move one way for this many frames, and then back.
const FRAMES_OUT: usize = 4;

/// The libraries may differ on whether two shapes that only just touch do.
const NEAR_MISSES: f64 = 1e-3;

/// A ball, a box or a capsule on the origin, and how it moves.
struct Actor<V> {
    kind: usize,
    half_extents: V,
    start: V,
    velocity: V,
    /// An axis, as long as the angle. In 2D its first component is the angle.
    turn: Vec3,
    spin: Vec3,
}

impl<V: Space> Actor<V> {
    fn crowd(count: usize, random: &mut Random) -> Vec<Self> {
        let width = uniform_width::<V>(count);
        let actor = |_| Self {
            kind: random.below(3),
            half_extents: random.vector(0.25, 0.75),
            start: random.vector(0.0, width),
            velocity: random.vector(-0.15, 0.15),
            turn: random.vector(-3.0, 3.0),
            spin: random.vector(-0.05, 0.05),
        };
        (0..count).map(actor).collect()
    }

    fn shape(&self) -> Shape<V> {
        let (radius, end) = (self.half_extents[0], V::from_fn(|axis| [0.0, 1.0, 0.0][axis]));
        match self.kind {
            0 => Ball::new(V::ZERO, radius).into(),
            1 => Aabb::from_center(V::ZERO, self.half_extents).into(),
            _ => Capsule::new(end * -radius, end * radius, self.half_extents[1] / 2.0).into(),
        }
    }
}

/// Each frame's poses, made by `pose` from a place and a turn.
fn frames<V: Space, P>(actors: &[Actor<V>], pose: impl Fn(V, Vec3) -> P) -> Vec<Vec<P>> {
    let times = (1..=FRAMES_OUT).chain((0..FRAMES_OUT).rev()).map(|time| time as f32);
    let at = |actor: &Actor<V>, time: f32| {
        pose(actor.start + actor.velocity * time, actor.turn + actor.spin * time)
    };
    times.map(|time| actors.iter().map(|actor| at(actor, time)).collect()).collect()
}

trait Stage: Space {
    fn pose(place: Self, turn: Vec3) -> Pose<Self>;
    fn parry_frames(actors: &[Actor<Self>]) -> impl FnMut() -> u64;
}

/// The frame as parry's parts make it: a tree, a contact for each pair, and two sorted lists of
/// pairs to compare, which is quicker than a hash set.
macro_rules! parry_frames {
    ($parry:ident, $vector:ty, $pose:expr) => {
        fn parry_frames(actors: &[Actor<Self>]) -> impl FnMut() -> u64 {
            use $parry::shape::{Cuboid, SharedShape};
            let shape = |actor: &Actor<$vector>| match (actor.kind, actor.half_extents) {
                (0, half) => SharedShape::ball(half.x),
                (1, half) => SharedShape::new(Cuboid::new(half.to_array().into())),
                (_, half) => SharedShape::capsule_y(half.x, half.y / 2.0),
            };
            let shapes: Vec<_> = actors.iter().map(shape).collect();
            let frames: Vec<Vec<$parry::math::Pose>> = frames(actors, $pose);
            let bounds = shapes.iter().zip(&frames[0]).map(|(shape, at)| shape.compute_aabb(at));
            let mut tree = <Self as Space>::Parry::build(&bounds.collect::<Vec<_>>());
            let (mut contacts, mut before, mut now) = (Vec::new(), Vec::new(), Vec::new());
            let mut events = Vec::new();
            let mut play = move |poses: &Vec<$parry::math::Pose>| {
                for ((index, shape), pose) in (0..).zip(&shapes).zip(poses) {
                    tree.update_partially(index, shape.compute_aabb(pose));
                }
                tree.refit();
                contacts.clear();
                now.clear();
                tree.for_each_pair(|a, b| {
                    let (a, b) = (a.min(b) as usize, a.max(b) as usize);
                    let found =
                        $parry::query::contact(&poses[a], &*shapes[a], &poses[b], &*shapes[b], 0.0);
                    if let Some(contact) = found.expect("a supported pair") {
                        contacts.push((a as u32, b as u32, contact));
                        now.push((a as u64) << 32 | b as u64);
                    }
                });
                now.sort_unstable();
                differences(&before, &now, &mut events);
                std::mem::swap(&mut before, &mut now);
                (black_box(&contacts).len() + black_box(&events).len()) as u64
            };
            play(frames.last().expect("some frames"));
            move || frames.iter().map(&mut play).sum()
        }
    };
}

impl Stage for Vec2 {
    fn pose(place: Self, turn: Vec3) -> Pose<Self> {
        Pose::from_angle(place, turn.x)
    }

    parry_frames!(parry2d, Vec2, |place: Vec2, turn: Vec3| {
        parry2d::math::Pose::new(place.to_array().into(), turn.x)
    });
}

impl Stage for Vec3 {
    fn pose(place: Self, turn: Vec3) -> Pose<Self> {
        Pose::from_quat(place, Quat::from_scaled_axis(turn))
    }

    parry_frames!(parry3d, Vec3, |place: Vec3, turn: Vec3| {
        parry3d::math::Pose::new(place.to_array().into(), turn.to_array().into())
    });
}

/// The pairs that are in only one of two sorted lists, and whether each is new.
fn differences(mut before: &[u64], mut now: &[u64], events: &mut Vec<(u64, bool)>) {
    events.clear();
    while let (Some(&old), Some(&new)) = (before.first(), now.first()) {
        events.extend((old != new).then_some((old.min(new), new < old)));
        (before, now) = (&before[usize::from(old <= new)..], &now[usize::from(new <= old)..]);
    }
    events.extend(before.iter().map(|&pair| (pair, false)));
    events.extend(now.iter().map(|&pair| (pair, true)));
}

/// A world of `actors` as it is after the last frame, and each frame's poses.
fn world_of<V: Stage>(actors: &[Actor<V>]) -> (CollisionWorld<V, u32>, Vec<Vec<Pose<V>>>) {
    let frames = frames(actors, V::pose);
    let mut world = CollisionWorld::new();
    for ((key, actor), &pose) in (0..).zip(actors).zip(frames.last().expect("some frames")) {
        world.insert(key, actor.shape()).expect("a valid shape");
        world.set_pose(key, pose).expect("a valid pose");
    }
    world.update();
    (world, frames)
}

fn set_poses<V: Stage>(world: &mut CollisionWorld<V, u32>, poses: &[Pose<V>]) {
    for (key, &pose) in (0..).zip(poses) {
        world.set_pose(key, pose).expect("a valid pose");
    }
}

fn update<V: Stage>(world: &mut CollisionWorld<V, u32>) -> u64 {
    world.update();
    (world.contacts().map(black_box).count() + world.events().map(black_box).count()) as u64
}

pub fn run(bench: &mut Bench) {
    rows::<Vec3>(bench);
    rows::<Vec2>(bench);
}

fn rows<V: Stage>(bench: &mut Bench) {
    // A world that is queried between updates must keep its trees current as well.
    for (name, casts_a_ray) in [("world", false), ("world-with-rays", true)] {
        let Some(race) = bench.race(format!("{name}/{}d/mixed/50k", V::DIM)) else { continue };
        let actors = Actor::<V>::crowd(50_000, &mut race.random());
        let (mut world, frames) = world_of(&actors);
        let race = race.target(4.0).items(actors.len() * frames.len()).tolerance(NEAR_MISSES);
        let mut play = move |poses: &Vec<Pose<V>>| {
            set_poses(&mut world, poses);
            if casts_a_ray {
                black_box(world.cast_ray(&Ray::new(V::ZERO, V::splat(1.0)), Filter::all()));
            }
            update(&mut world)
        };
        race.carom("CollisionWorld", || frames.iter().map(&mut play).sum())
            .peer("parry", V::parry_frames(&actors))
            .run();
    }
    few_move::<V>(bench);
    #[cfg(feature = "parallel")]
    threads::<V>(bench);
}

/// What a frame costs when one shape in a hundred moves. The time is for each one that does.
fn few_move<V: Stage>(bench: &mut Bench) {
    let Some(race) = bench.race(format!("world-1%-move/{}d/mixed/50k", V::DIM)) else { return };
    let actors = Actor::<V>::crowd(50_000, &mut race.random());
    let (mut world, frames) = world_of(&actors);
    let moves = |poses: &Vec<Pose<V>>| (0..).zip(poses.iter().copied()).step_by(100).collect();
    let frames: Vec<Vec<_>> = frames.iter().map(moves).collect();
    let mut play = |moves: &Vec<_>| {
        moves.iter().for_each(|&(key, pose)| world.set_pose(key, pose).expect("a valid pose"));
        world.update();
        world.events().map(black_box).count() as u64
    };
    race.items(frames.iter().map(Vec::len).sum())
        .carom("CollisionWorld", || frames.iter().map(&mut play).sum())
        .run();
}

/// `update` alone, on two threads and on one.
#[cfg(feature = "parallel")]
fn threads<V: Stage>(bench: &mut Bench) {
    use std::cell::RefCell;
    let Some(race) = bench.race(format!("threads/world-update/{}d/100k", V::DIM)) else { return };
    let actors = Actor::<V>::crowd(100_000, &mut race.random());
    let (world, frames) = world_of(&actors);
    let worlds = [(); 2].map(|()| RefCell::new((world.clone(), frames.iter().cycle())));
    let prepare = |which: usize| {
        let (world, frames) = &mut *worlds[which].borrow_mut();
        set_poses(world, frames.next().expect("an endless cycle"));
    };
    let update_alone = |world: &mut CollisionWorld<V, u32>| {
        world.update();
        world.events().len() as u64
    };
    let pool = carom_peers::two_threads();
    let on_two_threads = |(): &mut ()| {
        let world = &mut worlds[0].borrow_mut().0;
        pool.install(|| update_alone(world))
    };
    race.target(1.6)
        .items(actors.len())
        .carom_with("2 threads", || prepare(0), on_two_threads)
        .peer_with("1 thread", || prepare(1), |()| update_alone(&mut worlds[1].borrow_mut().0))
        .run();
}
