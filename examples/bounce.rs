//! Thousands of balls bounce among rotated rectangles and parallelograms.
//!
//! `cargo run --release --example bounce [FRAMES]`

mod common;

use carom::glam::{Vec2, vec2};
use carom::prelude::*;
use common::{Animation, BLUE, INK, ORANGE, Outcome, Picture, Random};
use std::time::{Duration, Instant};

const ROOM: Vec2 = vec2(160.0, 90.0);
const BALLS: usize = 2000;
const RADIUS: f32 = 0.5;

const SECONDS_PER_FRAME: f32 = 1.0 / 100.0;
const FRAMES_PER_PICTURE: u32 = 8;

/// Runs one frame and counts its contacts. The balls come first in `shapes`, one for each velocity.
fn step(shapes: &mut [Shape<Vec2>], velocities: &mut [Vec2]) -> Outcome<usize> {
    let mut moves: Vec<Vec2> = velocities.iter().map(|v| v * SECONDS_PER_FRAME).collect();
    let mut contacts = find_contacts(shapes)?;
    contacts.retain(|&(a, _, _)| a < velocities.len());

    for &(a, b, Contact { normal, depth, .. }) in &contacts {
        if b < velocities.len() {
            // Two balls share the push, and bounce off their common centre.
            let approach = (velocities[a] - velocities[b]) / 2.0;
            let change = bounce(approach, normal, 1.0) - approach;
            velocities[a] += change;
            velocities[b] -= change;
            moves[a] += normal * depth / 2.0;
            moves[b] -= normal * depth / 2.0;
        } else {
            velocities[a] = bounce(velocities[a], normal, 1.0);
            moves[a] += normal * depth;
        }
    }
    for (shape, motion) in shapes.iter_mut().zip(moves) {
        if let Shape::Ball(ball) = shape {
            ball.center += motion;
        }
    }
    Ok(contacts.len())
}

fn main() -> Outcome {
    let frames = std::env::args().nth(1).map_or(Ok(600), |text| text.parse::<u32>());
    let frames =
        frames.ok().filter(|&count| count > 0).ok_or("FRAMES must be a whole number above 0")?;
    let mut random = Random(1);
    let obstacles = obstacles(&mut random);
    let mut shapes = balls_clear_of(&obstacles, &mut random);
    let mut velocities: Vec<_> =
        (0..BALLS).map(|_| Vec2::from_angle(random.angle()) * 12.0).collect();
    shapes.extend(obstacles.iter().cloned());

    let mut background = Picture::new(Aabb::new(Vec2::ZERO, ROOM).grown(1.0), 640);
    obstacles.iter().for_each(|obstacle| background.solid(obstacle, INK));
    let is_on_the_left = |shape: &Shape<Vec2>| shape.aabb().center().x < ROOM.x / 2.0;
    let colors: Vec<_> =
        shapes.iter().map(|s| if is_on_the_left(s) { BLUE } else { ORANGE }).collect();
    let mut animation = Animation::new(12);

    let (mut contacts, mut time) = (0, Duration::ZERO);
    for frame in 0..frames {
        let start = Instant::now();
        contacts += step(&mut shapes, &mut velocities)?;
        time += start.elapsed();

        if frame % FRAMES_PER_PICTURE == 0 {
            let mut picture = background.clone();
            for (ball, &color) in shapes[..BALLS].iter().zip(&colors) {
                picture.disc(ball.aabb().center(), RADIUS, color);
            }
            animation.push(&picture);
        }
    }
    println!("{BALLS} balls, {} obstacles, {frames} frames", obstacles.len());
    println!("each frame: {} contacts, {:.0?}", contacts / frames as usize, time / frames);
    animation.save("bounce.gif")
}

/// Four walls, and rows of rectangles and parallelograms.
fn obstacles(random: &mut Random) -> Vec<Shape<Vec2>> {
    let sides = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
    let walls = sides.map(|side| Aabb::from_center(ROOM / 2.0 + side * ROOM, ROOM / 2.0).into());
    let mut shapes = Vec::from(walls);
    for index in 0..15 {
        let center =
            ROOM * vec2((index % 5) as f32 + 0.5, (index / 5) as f32 + 0.5) / vec2(5.0, 3.0);
        let (half, angle) = (random.point(vec2(6.0, 2.0), vec2(10.0, 4.5)), random.angle());
        shapes.push(if index % 2 == 0 {
            Obb::from_angle(center, half, angle).into()
        } else {
            let (u, v) = (Vec2::from_angle(angle) * half.x, Vec2::from_angle(angle + 0.9) * half.y);
            Parallelogram::new(center - u - v, 2.0 * u, 2.0 * v).into()
        });
    }
    shapes
}

fn balls_clear_of(obstacles: &[Shape<Vec2>], random: &mut Random) -> Vec<Shape<Vec2>> {
    std::iter::repeat_with(|| Ball::new(random.point(Vec2::ZERO, ROOM), RADIUS))
        .filter(|ball| !obstacles.iter().any(|obstacle| intersects(ball, obstacle)))
        .map(Shape::from)
        .take(BALLS)
        .collect()
}
