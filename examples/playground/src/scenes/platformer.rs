//! A character on tiles, a slope, one-way planks, a ferry and a lift, under a crusher.

use super::{Outcome, Scene};
use crate::draw::{self, AMBER, BRIGHT, CORAL, FAINT, LILAC, MINT, SKY, STAGE};
use carom::prelude::*;
use macroquad::prelude::*;
use std::f32::consts::TAU;

/// `#` is solid, `=` is one-way and `o` is a coin.
const MAP: &str = "\
#..............................#
#..............................#
#..................o...........#
#.........o....................#
#................#####..####...#
#.......=====..................#
#..............................#
#..o...........................#
#.====.........................#
#................o.............#
#.......===...........#........#
#.....................##.......#
#.........####........###......#
#.........####........####..o..#
##############........##########";
const TILE: f32 = 40.0;
const START: Vec2 = vec2(100.0, 560.0);

// In pixels and seconds, with y down.
const RUN: f32 = 300.0;
const JUMP: f32 = 820.0;
const GRAVITY: f32 = 2200.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Thing {
    Map,
    Ramp,
    Planks,
    Ferry,
    Lift,
    Crusher,
    Coin(IVec2),
}

struct Platformer {
    world: CollisionWorld<Vec2, Thing>,
    position: Vec2,
    velocity: Vec2,
    ground: Option<MoveHit<Vec2>>,
    time: f32,
}

pub fn start() -> Outcome<Box<dyn Scene>> {
    let origin = vec2(0.0, STAGE.max.y - 15.0 * TILE);
    let at = |x: f32, y: f32| origin + vec2(x, y) * TILE;
    let (mut world, mut tiles) = (CollisionWorld::new(), Tiles::new(origin, Vec2::splat(TILE)));
    let mut planks = Vec::new();
    for (y, row) in (0..).zip(MAP.lines()) {
        for (cell, mark) in (0..).map(|x| ivec2(x, y)).zip(row.chars()) {
            let bounds = tiles.cell_bounds(cell);
            match mark {
                '#' => tiles.set(cell, true),
                '=' => planks.push(Aabb::new(bounds.min, bounds.min + vec2(TILE, 8.0)).into()),
                'o' => world.insert_static(Thing::Coin(cell), Ball::new(bounds.center(), 10.0))?,
                _ => {}
            }
        }
    }
    world.insert_static(Thing::Map, tiles)?;
    world
        .insert_static(Thing::Ramp, Triangle::new(at(5.0, 14.0), at(10.0, 14.0), at(10.0, 12.0)))?;
    world.insert_static(Thing::Planks, Compound::new(planks)?)?;
    world.set_one_way(Thing::Planks, Some(Vec2::NEG_Y))?;
    world.insert(Thing::Ferry, Aabb::new(at(14.0, 12.0), at(17.0, 12.5)))?;
    world.insert(Thing::Lift, Aabb::new(at(14.0, 9.0), at(16.0, 9.5)))?;
    world.insert(Thing::Crusher, Aabb::new(at(27.0, 6.0), at(30.0, 9.0)))?;
    Ok(Box::new(Platformer {
        world,
        position: START,
        velocity: Vec2::ZERO,
        ground: None,
        time: 0.0,
    }))
}

impl Scene for Platformer {
    fn help(&self) -> &str {
        "Left, Right: run      Up or Space: jump      Down: drop through a plank"
    }

    fn frame(&mut self) -> Outcome {
        // The machines move first, and then the player.
        let dt = draw::seconds();
        self.time += dt;
        for (machine, reach, period) in [
            (Thing::Ferry, vec2(5.0, 0.0), 6.0),
            (Thing::Lift, vec2(0.0, -5.0), 7.0),
            (Thing::Crusher, vec2(0.0, 5.0), 4.0),
        ] {
            let swing = (1.0 - (self.time / period * TAU).cos()) / 2.0;
            self.world.set_pose(machine, Pose::from_translation(reach * TILE * swing))?;
        }

        self.velocity.x =
            RUN * (f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left)));
        self.velocity.y += GRAVITY * dt;
        if self.ground.is_some() && (is_key_pressed(KeyCode::Up) || is_key_pressed(KeyCode::Space))
        {
            self.velocity.y = -JUMP;
        }
        let body =
            |center: Vec2| Capsule::new(center - Vec2::Y * 14.0, center + Vec2::Y * 14.0, 14.0);
        let is_coin = |thing| matches!(thing, Thing::Coin(_));
        let is_solid =
            |thing| !(is_coin(thing) || thing == Thing::Planks && is_key_down(KeyCode::Down));
        let slide = Slide::up(Vec2::NEG_Y).with_step_height(TILE).riding(self.ground.as_ref());
        let moved =
            self.world.move_and_slide(&body(self.position), self.velocity * dt, &slide, is_solid);
        self.position += moved.translation;
        (self.velocity, self.ground) = (moved.clip(self.velocity), moved.ground().copied());
        if moved.crushed || self.position.y > draw::HEIGHT {
            (self.position, self.velocity, self.ground) = (START, Vec2::ZERO, None);
        }
        for coin in self.world.overlapping(&body(self.position), is_coin) {
            self.world.remove(coin);
        }

        for (thing, shape) in self.world.iter() {
            let color = match thing {
                Thing::Map | Thing::Ramp => FAINT,
                Thing::Planks => MINT,
                Thing::Ferry | Thing::Lift => LILAC,
                Thing::Crusher => CORAL,
                Thing::Coin(_) => AMBER,
            };
            draw::solid(&shape, color);
        }
        draw::solid(&body(self.position), SKY);
        moved
            .hits()
            .iter()
            .for_each(|hit| draw::arrow(hit.point, hit.point + hit.normal * 30.0, BRIGHT));
        let coins = self.world.iter().filter(|(thing, _)| is_coin(*thing)).count();
        draw::text(&format!("Coins left  {coins}"), vec2(60.0, 110.0), AMBER);
        Ok(())
    }
}
