//! 5,000 movers in a collision world. Each turns red while it touches another, by events alone.
//!
//! `cargo run --release --example swarm`

mod common;

use carom::glam::{Vec2, vec2};
use carom::prelude::*;
use common::{Animation, BLUE, INK, Outcome, Picture, RED, Random};
use std::time::{Duration, Instant};

const MOVERS: usize = 5_000;
const FRAMES: u32 = 90;
const RADIUS: f32 = 0.35;

fn main() -> Outcome {
    let (field, mut random) = (vec2(160.0, 100.0), Random(7));
    let mut places: Vec<_> = (0..MOVERS).map(|_| random.point(Vec2::ZERO, field)).collect();
    let velocities: Vec<_> = (0..MOVERS).map(|_| Vec2::from_angle(random.angle()) * 0.12).collect();
    let mut touches = vec![0; MOVERS];
    let (mut animation, mut spent, mut events) = (Animation::new(30), Duration::ZERO, 0);

    let mut world = CollisionWorld::new();
    for mover in 0..MOVERS {
        world.insert(mover, Ball::new(Vec2::ZERO, RADIUS))?;
    }
    for _ in 0..FRAMES {
        let start = Instant::now();
        for (mover, place) in places.iter_mut().enumerate() {
            *place = (*place + velocities[mover]).rem_euclid(field);
            world.set_pose(mover, Pose::from_translation(*place))?;
        }
        world.update();
        for event in world.events() {
            let (a, b) = event.keys();
            let change = if matches!(event, ContactEvent::Started(..)) { 1 } else { -1 };
            touches[a] += change;
            touches[b] += change;
        }
        spent += start.elapsed();
        events += world.events().len();
        animation.push(&draw(field, &places, &touches, world.contacts().count()));
    }

    println!("{MOVERS} movers, {FRAMES} frames, {events} events, {:.2?} a frame", spent / FRAMES);
    animation.save("swarm.gif")
}

fn draw(field: Vec2, places: &[Vec2], touches: &[i32], contacts: usize) -> Picture {
    let mut picture = Picture::new(Aabb::new(Vec2::ZERO, field + Vec2::Y * 4.0), 960);
    for (&place, &count) in places.iter().zip(touches) {
        picture.disc(place, RADIUS, if count > 0 { RED } else { BLUE });
    }
    picture.text(vec2(1.0, field.y + 3.0), &format!("{contacts} contacts"), INK);
    picture
}
