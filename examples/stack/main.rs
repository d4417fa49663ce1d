//! A small physics engine on `world.manifolds()`. Three towers and a pyramid stand for a minute, and
//! then a ball knocks the pyramid down.
//!
//! `cargo run --release --example stack`

#[path = "../common/mod.rs"]
mod common;
#[cfg(test)]
mod levels;
mod solver;

use carom::glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, vec2, vec3};
use carom::prelude::*;
use carom::shapes::{Cylinder, HalfSpace};
use common::{Animation, BLUE, GREEN, INK, ORANGE, Outcome, PURPLE, Picture, RED, Random};
use solver::{STEPS_PER_SECOND, Simulation};
use std::f32::consts::TAU;
use std::time::Instant;

const FRICTION: f32 = 0.6;
const TOWER_HEIGHT: usize = 10;
const PYRAMID_WIDTH: usize = 20;
const PRISM_SIDES: usize = 32;

const SECONDS_STANDING: u32 = 60;
const SECONDS_FALLING: u32 = 5;
const PICTURES_PER_SECOND: u32 = 10;

/// Every solid is a metre high and wide. Each starts a little off its place, as a hand would put it.
fn scene() -> Outcome<Simulation> {
    let (mut simulation, mut random) = (Simulation::new(FRICTION), Random(1));
    simulation.add_static(HalfSpace::new(Vec3::ZERO, Vec3::Y).into())?;
    let mut place = |shape: &Shape<Vec3>, x: f32, level: usize, most_yaw: f32| {
        let error = random.point(Vec2::splat(-0.02), Vec2::splat(0.02));
        let position = vec3(x + error.x, 0.5 + level as f32, error.y);
        let yaw = Quat::from_rotation_y(random.between(-most_yaw, most_yaw));
        simulation.add(shape.clone(), position, yaw)
    };

    let cube = Aabb::from_center(Vec3::ZERO, Vec3::splat(0.5)).into();
    let cylinder = Cylinder::new(Vec3::Y * -0.5, Vec3::Y * 0.5, 0.5).into();
    let rim = (0..PRISM_SIDES).map(|side| Vec2::from_angle(TAU * side as f32 / PRISM_SIDES as f32));
    let corners = rim.flat_map(|at| [-1.0, 1.0].map(|y| vec3(at.x, y, at.y) * 0.5));
    let prism = ConvexHull::from_points(&corners.collect::<Vec<_>>())?.into();
    for (shape, x) in [(&cube, -21.0), (&cylinder, -18.0), (&prism, -15.0)] {
        (0..TOWER_HEIGHT).try_for_each(|level| place(shape, x, level, 0.5))?;
    }
    for level in 0..PYRAMID_WIDTH {
        let count = PYRAMID_WIDTH - level;
        let x = |column: usize| 1.125 * (column as f32 - (count - 1) as f32 / 2.0);
        (0..count).try_for_each(|column| place(&cube, x(column), level, 0.02))?;
    }
    Ok(simulation)
}

/// Runs the simulation, and returns the farthest that any body ever was from where it started.
fn run(
    simulation: &mut Simulation,
    seconds: u32,
    mut watch: impl FnMut(u32, &Simulation),
) -> Outcome<f32> {
    let starts: Vec<_> = simulation.bodies.iter().map(|body| body.position).collect();
    let mut farthest = 0.0_f32;
    for step in 0..seconds * STEPS_PER_SECOND {
        watch(step, simulation);
        simulation.step()?;
        for (body, &start) in simulation.bodies.iter().zip(&starts) {
            farthest = farthest.max(body.position.distance(start));
        }
    }
    Ok(farthest)
}

fn draw(simulation: &Simulation, seconds: u32) -> Picture {
    let mut picture = Picture::new(Aabb::new(vec2(-21.0, -5.0), vec2(17.0, 20.5)), 760);
    for (key, shape) in simulation.world.iter().skip(1) {
        let color = match simulation.world.get(key) {
            Some(Shape::Cylinder(_)) => GREEN,
            Some(Shape::ConvexHull(_)) => PURPLE,
            Some(Shape::Ball(_)) => RED,
            _ if key <= TOWER_HEIGHT => ORANGE,
            _ => BLUE,
        };
        picture.outline(&shape, color);
    }
    picture.text(vec2(-20.0, 19.5), &format!("{seconds} SECONDS"), INK);
    picture
}

fn main() -> Outcome {
    let (mut simulation, mut animation) = (scene()?, Animation::new(PICTURES_PER_SECOND as u16));
    let start = Instant::now();
    // Little happens, so there is a picture only every few seconds.
    let drift = run(&mut simulation, SECONDS_STANDING, |step, simulation| {
        if step % (4 * STEPS_PER_SECOND) == 0 {
            animation.push(&draw(simulation, step / STEPS_PER_SECOND));
        }
    })?;
    let points = simulation.world.manifolds().flat_map(|pair| pair.2).flat_map(Manifold::points);
    println!("{} bodies, {} contact points", simulation.bodies.len() - 1, points.count());
    println!("{SECONDS_STANDING} seconds took {:.1?}", start.elapsed());
    println!("no body moved more than {:.1} mm", drift * 1000.0);

    let ball = simulation.bodies.len();
    simulation.add(Ball::new(Vec3::ZERO, 2.0).into(), vec3(0.0, 7.0, 12.0), Quat::IDENTITY)?;
    simulation.bodies[ball].velocity = Vec3A::NEG_Z * 12.0;
    run(&mut simulation, SECONDS_FALLING, |step, simulation| {
        if step % (STEPS_PER_SECOND / PICTURES_PER_SECOND) == 0 {
            animation.push(&draw(simulation, SECONDS_STANDING + step / STEPS_PER_SECOND));
        }
    })?;
    animation.save("stack.gif")
}

/// The contacts are springs, so the top of a stack settles by a few centimetres.
#[test]
fn the_towers_and_the_pyramid_stand_for_a_minute() {
    let mut simulation = scene().unwrap();
    let drift = run(&mut simulation, SECONDS_STANDING, |_, _| {}).unwrap();
    assert!(drift < 0.08, "a body moved {drift} m");
    let speed = simulation.bodies.iter().map(|body| body.velocity.length()).fold(0.0, f32::max);
    assert!(speed < 0.005, "a body still moves at {speed} m/s");
}
