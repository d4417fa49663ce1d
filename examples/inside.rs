//! Is one rotated rectangle inside another? That is not the same question as whether they touch.
//!
//! `cargo run --example inside`

mod common;

use carom::glam::vec2;
use carom::prelude::*;
use common::{GREEN, GREY, INK, ORANGE, Outcome, Picture, Random};

fn main() -> Outcome {
    let view = Aabb::from_center(vec2(0.0, 0.0), vec2(12.0, 8.0));
    let outer = Obb::from_angle(vec2(0.0, -0.3), vec2(8.0, 4.2), 0.35);
    let mut picture = Picture::new(view, 900);
    picture.outline(&outer, INK);

    let mut random = Random(3);
    let (mut inside, mut crossing, mut apart) = (0, 0, 0);
    for row in -3..=3 {
        for column in -5..=5 {
            let center = vec2(column as f32 * 2.1, row as f32 * 2.1 - 0.3);
            let half_extents = random.point(vec2(0.5, 0.2), vec2(0.9, 0.5));
            let inner = Obb::from_angle(center, half_extents, random.angle());

            let (count, color) = if contains(&outer, &inner) {
                (&mut inside, GREEN)
            } else if intersects(&outer, &inner) {
                (&mut crossing, ORANGE)
            } else {
                (&mut apart, GREY)
            };
            *count += 1;
            picture.solid(&inner, color);
        }
    }

    println!("{inside} inside (green), {crossing} across the edge (orange), {apart} apart (grey)");
    picture.text(vec2(-11.5, 7.7), "inside", GREEN);
    picture.text(vec2(-9.5, 7.7), "across the edge", ORANGE);
    picture.text(vec2(-5.6, 7.7), "apart", GREY);
    picture.save("inside.png")
}
