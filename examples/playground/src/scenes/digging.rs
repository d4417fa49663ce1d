//! Polygon terrain to dig in and add to, with balls that roll over whatever is left.

use super::{Outcome, Scene};
use crate::draw::{self, AMBER, BRIGHT, MINT, STAGE};
use carom::cook;
use carom::prelude::*;
use carom::shapes::Polygon;
use macroquad::{prelude::*, rand::gen_range};
use std::f32::consts::TAU;

const BRUSH_RADIUS: f32 = 34.0;
const GRAVITY: Vec2 = vec2(0.0, 700.0);

struct Digging {
    terrain: Vec<Polygon<Vec2>>,
    world: CollisionWorld<Vec2, usize>,
    /// Each with its velocity.
    balls: Vec<(Ball<Vec2>, Vec2)>,
}

pub fn start() -> Outcome<Box<dyn Scene>> {
    let skyline = (0..=128)
        .map(|step| step as f32 * 10.0)
        .map(|x| vec2(x, 360.0 + 80.0 * (x / 130.0).sin() + 25.0 * (x / 47.0).cos()));
    let outline = Vec::from_iter(skyline.chain([STAGE.max, vec2(0.0, STAGE.max.y)]));
    let mut scene = Digging {
        terrain: Vec::new(),
        world: CollisionWorld::new(),
        balls: (0..60).map(|_| new_ball()).collect(),
    };
    scene.set_terrain(vec![Polygon::new(&outline)?])?;
    Ok(Box::new(scene))
}

fn new_ball() -> (Ball<Vec2>, Vec2) {
    (Ball::new(vec2(gen_range(20.0, 1260.0), gen_range(-400.0, 30.0)), 6.0), Vec2::ZERO)
}

impl Digging {
    fn set_terrain(&mut self, terrain: Vec<Polygon<Vec2>>) -> Outcome {
        self.world = CollisionWorld::new();
        for (key, polygon) in terrain.iter().enumerate() {
            self.world.insert_static(key, polygon.clone())?;
        }
        self.terrain = terrain;
        Ok(())
    }
}

impl Scene for Digging {
    fn help(&self) -> &str {
        "Left button: dig      Right button: add ground      Space: drop the balls again"
    }

    fn frame(&mut self) -> Outcome {
        let rim = (0..24)
            .map(|step| draw::mouse() + Vec2::from_angle(TAU * step as f32 / 24.0) * BRUSH_RADIUS);
        let brush = cook::fill(&[Vec::from_iter(rim)]).unwrap_or_default();
        if is_mouse_button_down(MouseButton::Left) {
            self.set_terrain(cook::difference(&self.terrain, &brush))?;
        } else if is_mouse_button_down(MouseButton::Right) {
            self.set_terrain(cook::union(&self.terrain, &brush))?;
        }

        let dt = draw::seconds();
        for (ball, velocity) in &mut self.balls {
            let bounced =
                self.world.move_and_bounce(ball, *velocity + GRAVITY * dt, dt, 0.6, Filter::all());
            (ball.center, *velocity) = (ball.center + bounced.translation, bounced.velocity);
            if ball.center.y > draw::HEIGHT || is_key_pressed(KeyCode::Space) {
                (*ball, *velocity) = new_ball();
            }
            draw_circle(ball.center.x, ball.center.y, ball.radius, AMBER);
        }

        self.terrain.iter().for_each(|polygon| draw::solid(polygon, MINT));
        brush.iter().for_each(|brush| draw::outline(brush, BRIGHT.with_alpha(0.5)));
        let holes: usize = self.terrain.iter().map(|polygon| polygon.holes().len()).sum();
        draw::note(0, &format!("Polygons  {}      Holes  {holes}", self.terrain.len()), BRIGHT);
        Ok(())
    }
}
