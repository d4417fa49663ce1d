//! Traces a sprite into polygon terrain, and shells it. Each shell flies until it hits, and blows a crater.
//!
//! `cargo run --release --features cook --example craters`

mod common;

use carom::cook;
use carom::glam::{Vec2, ivec2, vec2};
use carom::prelude::*;
use carom::shapes::Polygon;
use common::{Animation, GREEN, Outcome, Picture, RED, Random};
use std::f32::consts::TAU;

const WIDTH: i32 = 320;
const HEIGHT: i32 = 160;
// In pixels and frames.
const GRAVITY: Vec2 = vec2(0.0, -0.35);
const BLAST_RADIUS: f32 = 16.0;

/// Hills with a cave, under a floating island. A game would look at its image's alpha here.
fn is_opaque(pixel: Vec2) -> bool {
    let is_in_oval = |center: Vec2, radii: Vec2| ((pixel - center) / radii).length() < 1.0;
    let hills = 58.0 + 22.0 * (pixel.x / 37.0).sin() + 7.0 * (pixel.x / 11.0).cos();
    (pixel.y < hills && !is_in_oval(vec2(62.0, 34.0), vec2(30.0, 13.0)))
        || is_in_oval(vec2(175.0, 108.0), vec2(42.0, 11.0))
}

fn main() -> Outcome {
    let mut mask = Tiles::new(Vec2::ZERO, Vec2::ONE);
    for pixel in (0..WIDTH).flat_map(|x| (0..HEIGHT).map(move |y| ivec2(x, y))) {
        mask.set(pixel, is_opaque(pixel.as_vec2()));
    }
    let mut terrain = cook::trace(&mask, 1.0);
    println!("{} pixels became {}", mask.len(), describe(&terrain));

    let (mut random, mut animation) = (Random(4), Animation::new(25));
    for _ in 0..16 {
        let mut shell = Ball::new(vec2(random.between(30.0, 290.0), HEIGHT as f32), 2.0);
        let mut velocity = vec2(random.between(-2.0, 2.0), -4.0);
        while shell.center.y > 0.0 {
            animation.push(&draw(&terrain, &shell));
            velocity += GRAVITY;
            let hits = terrain.iter().filter_map(|polygon| sweep(&shell, velocity, polygon));
            if let Some(hit) = hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction)) {
                let rim = (0..24)
                    .map(|i| hit.point + Vec2::from_angle(TAU * i as f32 / 24.0) * BLAST_RADIUS);
                terrain = cook::difference(&terrain, &[Polygon::new(&Vec::from_iter(rim))?]);
                break;
            }
            shell.center += velocity;
        }
    }
    println!("the shelling left {}", describe(&terrain));
    animation.save("craters.gif")
}

fn describe(terrain: &[Polygon<Vec2>]) -> String {
    let area: f32 = terrain.iter().map(Geometry::measure).sum();
    format!("{} polygons with an area of {area:.0}", terrain.len())
}

fn draw(terrain: &[Polygon<Vec2>], shell: &Ball<Vec2>) -> Picture {
    let mut picture = Picture::new(Aabb::new(Vec2::ZERO, ivec2(WIDTH, HEIGHT).as_vec2()), 800);
    terrain.iter().for_each(|polygon| picture.solid(polygon, GREEN));
    picture.disc(shell.center, shell.radius, RED);
    picture
}
