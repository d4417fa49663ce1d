//! The `stack` example's small physics engine, with something to throw.

#[path = "../../../stack/solver.rs"]
mod solver;

use super::{Outcome, Scene};
use crate::camera::Orbit;
use crate::draw::{self, AMBER, BRIGHT, CORAL, LILAC, MINT, SKY};
use carom::prelude::*;
use carom::shapes::{Cylinder, HalfSpace};
use macroquad::prelude::*;
use solver::{STEPS_PER_SECOND, Simulation};

const PYRAMID_WIDTH: usize = 9;

struct Stack {
    simulation: Simulation,
    camera: Orbit,
    /// Each moving body's shape and colour.
    looks: Vec<(Shape<Vec3>, Color)>,
    /// Time that has passed, but is not yet simulated.
    owed: f32,
}

pub fn start() -> Outcome<Box<dyn Scene>> {
    let mut stack = Stack {
        simulation: Simulation::new(0.6),
        camera: Orbit::new(Vec3::Y * 4.0, 44.0),
        looks: Vec::new(),
        owed: 0.0,
    };
    stack.simulation.add_static(HalfSpace::new(Vec3::ZERO, Vec3::Y).into())?;
    let (cube, drum) = (
        Aabb::from_center(Vec3::ZERO, Vec3::splat(0.5)),
        Cylinder::new(Vec3::Y * -0.5, Vec3::Y * 0.5, 0.6),
    );
    for level in 0..PYRAMID_WIDTH {
        let (count, y) = (PYRAMID_WIDTH - level, level as f32 + 0.5);
        for column in 0..count {
            let x = 1.125 * (column as f32 - (count - 1) as f32 / 2.0);
            stack.add(cube, vec3(x, y, 0.0), [SKY, LILAC, MINT][(column + 2 * level) % 3])?;
        }
        stack.add(drum, vec3(-7.5, y, 0.0), [AMBER, BRIGHT][level % 2])?;
        stack.add(cube, vec3(7.5, y, 0.0), [AMBER, BRIGHT][level % 2])?;
    }
    Ok(Box::new(stack))
}

impl Stack {
    fn add(&mut self, shape: impl Into<Shape<Vec3>>, at: Vec3, color: Color) -> Outcome {
        let shape = shape.into();
        self.simulation.add(shape.clone(), at, Quat::IDENTITY)?;
        self.looks.push((shape, color));
        Ok(())
    }

    fn throw_at(&mut self, pixel: Vec2) -> Outcome {
        let forward = self.camera.ray(pixel).direction();
        let start = self.camera.point(pixel) - forward * 9.0;
        self.add(Ball::new(Vec3::ZERO, 0.9), vec3(start.x, start.y.max(1.0), start.z), CORAL)?;
        self.simulation.bodies[self.looks.len()].velocity = (forward * 20.0 + Vec3::Y * 2.0).into();
        Ok(())
    }
}

impl Scene for Stack {
    fn help(&self) -> &str {
        "Click: throw a ball      Hold C: show the contact points      Right drag: look around"
    }

    fn frame(&mut self) -> Outcome {
        self.camera.follow_mouse();
        if is_mouse_button_pressed(MouseButton::Left) && contains_point(&draw::STAGE, draw::mouse())
        {
            self.throw_at(draw::mouse())?;
        }
        self.owed += draw::seconds() * STEPS_PER_SECOND as f32;
        while self.owed >= 1.0 {
            self.simulation.step()?;
            self.owed -= 1.0;
        }

        self.camera.floor(0.0, 1.0);
        self.camera.shade(self.looks.iter().zip(&self.simulation.bodies[1..]).map(
            |((look, color), body)| {
                let pose = Pose::from_quat(body.position.into(), body.rotation);
                (Posed::new(look, pose), *color)
            },
        ));
        let points = Vec::from_iter(
            self.simulation.world.manifolds().flat_map(|pair| pair.2).flat_map(Manifold::points),
        );
        for point in points.iter().filter(|_| is_key_down(KeyCode::C)) {
            let pixel = self.camera.pixel(point.point_b);
            draw_circle(pixel.x, pixel.y, 2.5, BRIGHT);
        }
        draw::note(
            0,
            &format!("{} bodies, {} contact points", self.looks.len(), points.len()),
            BRIGHT,
        );
        Ok(())
    }
}
