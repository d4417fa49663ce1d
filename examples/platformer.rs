//! A scripted run over a tile map: a slope, a low ceiling, a ferry, steps, one-way planks and a crusher.
//!
//! `cargo run --release --example platformer`

mod common;

use carom::glam::{IVec2, Vec2, vec2};
use carom::prelude::*;
use common::{Animation, BLUE, GREEN, GREY, ORANGE, Outcome, Picture};
use std::f32::consts::TAU;

/// A tile is 16 pixels. `#` is solid, `=` is one-way and `o` is a coin.
const MAP: &str = "\
#..............................................................#
#..............................................................#
#..............................................................#
#..............#####...........................................#
#..............................................................#
#.................o............................................#
#..............................o...............................#
#...................................................o..........#
#.....................####...........###.......................#
#.............############...........####.......======.........#
#.............############...........#####..................o..#
#.............############...........######....................#
##########################...........###########################
##########################...........###########################";
const TILE: f32 = 16.0;

// In pixels and seconds.
const DT: f32 = 1.0 / 60.0;
const RUN: f32 = 180.0;
const JUMP: f32 = 400.0;
const GRAVITY: f32 = 1200.0;
/// The player jumps on passing each of these.
const JUMP_MARKS: [f32; 2] = [15.5 * TILE, 47.5 * TILE];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    Player,
    Map,
    Ramp,
    Planks,
    Ferry,
    Crusher,
    Coin(IVec2),
}

const SOLID: u32 = 1;
const PICKUP: u32 = 2;

fn main() -> Outcome {
    let mut world = level()?;
    let body = Capsule::new(vec2(0.0, 10.0), vec2(0.0, 38.0), 10.0);
    world.insert(Thing::Player, body)?;
    let slide = Slide::up(Vec2::Y).with_step_height(TILE);
    let solids = Filter::layers(SOLID).excluding(Thing::Player);

    let (mut position, mut velocity) = (vec2(2.5, 5.0) * TILE, vec2(RUN, 0.0));
    let mut marks = JUMP_MARKS.iter().peekable();
    let (mut animation, mut trail, mut ground) = (Animation::new(30), Vec::new(), None);
    for frame in 0..900 {
        // The machines move first, and then the player.
        let swing = |seconds: f32| (1.0 - (frame as f32 * DT / seconds * TAU).cos()) / 2.0;
        world
            .set_pose(Thing::Ferry, Pose::from_translation(vec2(-7.0, 0.0) * TILE * swing(5.0)))?;
        world.set_pose(
            Thing::Crusher,
            Pose::from_translation(vec2(0.0, -7.0) * TILE * swing(4.0)),
        )?;

        // Wait at a brink, until there is something to step on.
        let ahead = position + vec2(14.0, TILE);
        let probe = Ray::between(ahead, ahead - Vec2::Y * 5.0 * TILE);
        velocity.x =
            if ground.is_none() || world.ray_intersects(&probe, solids) { RUN } else { 0.0 };
        velocity.y -= GRAVITY * DT;

        let player = Posed::new(body, Pose::from_translation(position));
        let moved =
            world.move_and_slide(&player, velocity * DT, &slide.riding(ground.as_ref()), solids);
        position += moved.translation;
        (velocity, ground) = (moved.clip(velocity), moved.ground().copied());
        if moved.grounded && marks.next_if(|&&mark| position.x > mark).is_some() {
            velocity.y = JUMP;
        }
        if moved.crushed {
            println!("frame {frame}: crushed");
            break;
        }

        world.set_pose(Thing::Player, Pose::from_translation(position))?;
        world.update();
        for event in world.events() {
            if let ContactEvent::Started(coin @ Thing::Coin(cell), Thing::Player) = event {
                println!("frame {frame}: took the coin at {cell}");
                world.remove(coin);
            }
        }

        trail.push((position, moved.grounded));
        if frame % 2 == 0 {
            animation.push(&draw(&world, &trail));
        }
    }
    println!("ended at {position:.1}");
    draw(&world, &trail).save("platformer.png")?;
    animation.save("platformer.gif")
}

fn level() -> Outcome<CollisionWorld<Vec2, Thing>> {
    let (mut world, mut tiles) = (CollisionWorld::new(), Tiles::new(Vec2::ZERO, Vec2::splat(TILE)));
    let mut planks = tiles.clone();
    for (y, row) in (0..).zip(MAP.lines().rev()) {
        for (x, mark) in (0..).zip(row.chars()) {
            let cell = IVec2::new(x, y);
            tiles.set(cell, mark == '#');
            planks.set(cell, mark == '=');
            if mark == 'o' {
                let coin = Ball::new(tiles.cell_bounds(cell).center(), 6.0);
                world.insert_static(Thing::Coin(cell), coin)?;
                world.set_layers(Thing::Coin(cell), Layers::new(PICKUP, u32::MAX))?;
            }
        }
    }
    world.insert_static(Thing::Map, tiles)?;
    world.insert_static(Thing::Planks, planks)?;
    world.set_one_way(Thing::Planks, Some(Vec2::Y))?;
    world.insert(Thing::Ferry, Aabb::new(vec2(33.0, 5.5) * TILE, vec2(37.0, 6.0) * TILE))?;
    world.insert(Thing::Crusher, Aabb::new(vec2(58.0, 9.0) * TILE, vec2(63.0, 14.0) * TILE))?;
    let [a, b, c] = [vec2(8.0, 2.0), vec2(14.0, 2.0), vec2(14.0, 5.0)].map(|corner| corner * TILE);
    world.insert_static(Thing::Ramp, Triangle::new(a, b, c))?;
    Ok(world)
}

/// The trail is green on the ground and orange in the air.
fn draw(world: &CollisionWorld<Vec2, Thing>, trail: &[(Vec2, bool)]) -> Picture {
    let mut picture = Picture::new(Aabb::new(Vec2::ZERO, vec2(64.0, 14.0) * TILE), 1024);
    for (thing, shape) in world.iter() {
        match (thing, shape.shape()) {
            (_, Shape::Tiles(tiles)) => {
                let colour = if thing == Thing::Planks { GREEN } else { GREY };
                tiles.cells().for_each(|cell| picture.solid(&tiles.cell_bounds(cell), colour));
            }
            (Thing::Player, _) => picture.solid(&shape, BLUE),
            (Thing::Coin(_) | Thing::Ferry | Thing::Crusher, _) => picture.solid(&shape, ORANGE),
            _ => picture.solid(&shape, GREY),
        }
    }
    for &(place, grounded) in trail {
        picture.disc(place, 1.5, if grounded { GREEN } else { ORANGE });
    }
    picture
}
