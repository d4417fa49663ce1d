//! The normal and depth of a ball against a rotated box: on a face, at a corner and from inside.
//!
//! `cargo run --example normals`

mod common;

use carom::glam::{Vec2, vec2};
use carom::prelude::*;
use common::{BLUE, GREY, INK, Outcome, Picture, RED};

fn main() -> Outcome {
    // Three ways to give a box.
    let boxes = [
        Obb::from_angle(vec2(-8.0, 0.0), vec2(2.5, 1.6), 0.5),
        Obb::from_corners([vec2(-3.0, -1.0), vec2(1.0, -3.0), vec2(3.0, 1.0), vec2(-1.0, 3.0)])?,
        Obb::from_top_left(vec2(6.4, -2.5), vec2(3.2, 5.0), 0.2),
    ];
    // Where the balls are, in half extents along a box's own axes.
    let places = [vec2(1.1, 1.12), vec2(-0.2, 1.15), vec2(-1.15, -0.3), vec2(0.3, -0.7)];

    let mut picture = Picture::new(Aabb::from_center(Vec2::ZERO, vec2(12.5, 5.0)), 1000);
    for obb in &boxes {
        picture.solid(obb, INK);
        for place in places {
            let ball = Ball::new(obb.pose().transform_point(place * obb.half_extents()), 0.7);
            let contact = contact(&ball, obb).ok_or("the ball should touch the box")?;
            let (normal, depth) = (contact.normal, contact.depth);
            println!("ball at {:5.2}: normal {normal:5.2}, depth {depth:.2}", ball.center);

            picture.outline(&Ball::new(ball.center + normal * depth, ball.radius), GREY);
            picture.solid(&ball, BLUE);
            picture.dot(ball.center, BLUE);
            picture.dot(contact.point_b, RED);
            picture.arrow(contact.point_b, normal * 1.2, RED);
        }
    }
    picture.text(vec2(-12.1, 4.7), "ball", BLUE);
    picture.text(vec2(-10.7, 4.7), "normal", RED);
    picture.text(vec2(-8.9, 4.7), "ball moved by normal x depth", GREY);
    picture.save("normals.png")
}
