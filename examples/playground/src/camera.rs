//! A view of a 3D scene, without perspective, that the right mouse button turns.

use crate::draw::{self, STAGE};
use carom::prelude::*;
use macroquad::prelude::*;

pub struct Orbit {
    pub target: Vec3,
    pub pixels_per_unit: f32,
    angles: Vec2,
    last_mouse: Vec2,
}

impl Orbit {
    pub fn new(target: Vec3, pixels_per_unit: f32) -> Self {
        Self { target, pixels_per_unit, angles: vec2(0.45, -0.4), last_mouse: draw::mouse() }
    }

    pub fn follow_mouse(&mut self) {
        let moved = draw::mouse() - std::mem::replace(&mut self.last_mouse, draw::mouse());
        if is_mouse_button_down(MouseButton::Right) && !is_mouse_button_pressed(MouseButton::Right)
        {
            self.angles -= moved * 0.006;
            self.angles.y = self.angles.y.clamp(-1.5, 0.0);
        }
    }

    /// From the viewer's axes, with z towards the eye, to the scene's.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.angles.x) * Quat::from_rotation_x(self.angles.y)
    }

    pub fn pixel(&self, point: Vec3) -> Vec2 {
        let seen = self.rotation().inverse() * (point - self.target);
        STAGE.center() + vec2(seen.x, -seen.y) * self.pixels_per_unit
    }

    /// The point at a pixel that is as far away as the target.
    pub fn point(&self, pixel: Vec2) -> Vec3 {
        let seen = (pixel - STAGE.center()) / self.pixels_per_unit;
        self.target + self.rotation() * vec3(seen.x, -seen.y, 0.0)
    }

    /// The ray through a pixel, from outside the scene.
    pub fn ray(&self, pixel: Vec2) -> Ray<Vec3> {
        let forward = self.rotation() * Vec3::NEG_Z;
        Ray::new(self.point(pixel) - forward * draw::WIDTH / self.pixels_per_unit, forward)
    }

    /// Shades the sides of some shapes that face the viewer, the farthest first.
    pub fn shade<G: Geometry<Vec3>>(&self, shapes: impl IntoIterator<Item = (G, Color)>) {
        let (to_eye, to_light) = (self.rotation() * Vec3::Z, vec3(0.25, 0.85, 0.46));
        let mut triangles = Vec::new();
        for (shape, color) in shapes {
            // A segment has no surface.
            let Ok(mesh) = carom::cook::tessellate(&shape, 1.0 / self.pixels_per_unit) else {
                continue;
            };
            let depth = shape.aabb().center().dot(to_eye);
            for Triangle { a, b, c } in (0..).map_while(|index| mesh.triangle(index)) {
                let normal = (b - a).cross(c - a).normalize_or_zero();
                if normal.dot(to_eye) > 0.0 {
                    let light = 0.6 + 0.4 * normal.dot(to_light);
                    let shaded =
                        Color::new(color.r * light, color.g * light, color.b * light, color.a);
                    triangles.push((
                        (depth, (a + b + c).dot(to_eye)),
                        [a, b, c].map(|it| self.pixel(it)),
                        shaded,
                    ));
                }
            }
        }
        triangles.sort_by(|(a, ..), (b, ..)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        triangles.into_iter().for_each(|(_, [a, b, c], color)| draw_triangle(a, b, c, color));
    }

    /// A grid on the level `height`, of 20 cells each way.
    pub fn floor(&self, height: f32, cell: f32) {
        for step in -10..=10 {
            for [along, across] in [[Vec3::X, Vec3::Z], [Vec3::Z, Vec3::X]] {
                let [from, to] = [-10.0, 10.0].map(|end| {
                    self.pixel((along * end + across * step as f32) * cell + Vec3::Y * height)
                });
                draw::line(from, to, draw::BAR);
            }
        }
    }
}
