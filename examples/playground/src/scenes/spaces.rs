//! What the scene of two shapes needs from 2D and from 3D: a shape of each kind, and a way to show them.

use super::Outcome;
use crate::{camera::Orbit, draw};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder, Polygon};
use macroquad::prelude::*;
use std::f32::consts::TAU;

type Kinds<V> = Vec<(&'static str, Shape<V>)>;

pub trait Space: 'static {
    type V: Vector<Scalar = f32>;
    const HELP: &str;

    fn new() -> Self;
    fn kinds() -> Outcome<Kinds<Self::V>>;
    fn follow_mouse(&mut self) {}
    fn pixel(&self, point: Self::V) -> Vec2;
    fn point(&self, pixel: Vec2) -> Self::V;
    /// Clockwise, as the viewer sees it.
    fn turn(&self, radians: f32) -> Pose<Self::V>;
    fn is_at(&self, shape: &impl Geometry<Self::V>, pixel: Vec2) -> bool;
    fn draw(&self, shapes: &[(impl Geometry<Self::V>, Color)]);
}

fn ring(count: usize, radius: impl Fn(usize) -> f32) -> Vec<Vec2> {
    (0..count)
        .map(|index| Vec2::from_angle(TAU * index as f32 / count as f32) * radius(index))
        .collect()
}

pub struct Flat;

impl Space for Flat {
    type V = Vec2;
    const HELP: &str = "Drag a shape or a dot      Wheel, Q, E: turn the last shape that you held      A, B: another kind";

    fn new() -> Self {
        Self
    }

    fn kinds() -> Outcome<Kinds<Vec2>> {
        let (ball, block) =
            (Ball::new(Vec2::ZERO, 90.0), Aabb::from_center(Vec2::ZERO, vec2(115.0, 75.0)));
        let mut steps = Tiles::new(Vec2::splat(-120.0), Vec2::splat(60.0));
        (0..16).for_each(|cell| steps.set(ivec2(cell % 4, cell / 4), cell % 4 <= cell / 4));
        let weights = [-90.0, 90.0].map(|x| Ball::new(vec2(x, 0.0), 45.0).into());
        let bar = Aabb::from_center(Vec2::ZERO, vec2(45.0, 12.0));
        Ok(vec![
            ("ball", ball.into()),
            ("capsule", Capsule::new(vec2(-80.0, 0.0), vec2(80.0, 0.0), 50.0).into()),
            ("box", block.into()),
            (
                "triangle",
                Triangle::new(vec2(-110.0, 70.0), vec2(120.0, 70.0), vec2(-20.0, -110.0)).into(),
            ),
            ("hull", ConvexHull::from_points(&ring(6, |_| 135.0))?.into()),
            ("rounded box", Rounded::new(block, 25.0).into()),
            (
                "parallelogram",
                Parallelogram::new(vec2(-130.0, 60.0), vec2(180.0, 0.0), vec2(80.0, -120.0)).into(),
            ),
            ("scaled ball", Scaled::new(ball, vec2(1.6, 0.7)).into()),
            ("segment", Segment::new(vec2(-130.0, 0.0), vec2(130.0, 0.0)).into()),
            ("polygon", Polygon::new(&ring(10, |index| [150.0, 70.0][index % 2]))?.into()),
            ("polyline", Polyline::new(&ring(12, |_| 130.0)[..7])?.into()),
            ("tiles", steps.into()),
            ("compound", Compound::new(weights.into_iter().chain([bar.into()]))?.into()),
        ])
    }

    fn pixel(&self, point: Vec2) -> Vec2 {
        point
    }

    fn point(&self, pixel: Vec2) -> Vec2 {
        pixel
    }

    fn turn(&self, radians: f32) -> Pose<Vec2> {
        Pose::from_angle(Vec2::ZERO, radians)
    }

    fn is_at(&self, shape: &impl Geometry<Vec2>, pixel: Vec2) -> bool {
        intersects(shape, &Ball::new(pixel, 8.0))
    }

    fn draw(&self, shapes: &[(impl Geometry<Vec2>, Color)]) {
        shapes.iter().for_each(|(shape, color)| draw::solid(shape, *color));
    }
}

pub struct Deep(Orbit);

impl Space for Deep {
    type V = Vec3;
    const HELP: &str = "Drag a shape or a dot      Wheel, Q, E: turn the last shape that you held      A, B: another kind      Right drag: look around";

    fn new() -> Self {
        Self(Orbit::new(Vec3::ZERO, 1.0))
    }

    fn kinds() -> Outcome<Kinds<Vec3>> {
        let (ball, block) =
            (Ball::new(Vec3::ZERO, 90.0), Aabb::from_center(Vec3::ZERO, vec3(105.0, 60.0, 70.0)));
        let (foot, top) = (Vec3::Y * -90.0, Vec3::Y * 90.0);
        let gem = Vec::from_iter(
            ring(6, |_| 115.0).iter().map(|at| vec3(at.x, 0.0, at.y)).chain([foot * 1.4, top]),
        );
        let mut steps = Tiles::new(Vec3::splat(-90.0), Vec3::splat(60.0));
        (0..27)
            .map(|cell| ivec3(cell % 3, cell / 3 % 3, cell / 9))
            .for_each(|at| steps.set(at, at.x + at.y + at.z < 4));
        let heights = Vec::from_iter(
            (0..49).map(|at| 30.0 * ((at % 7) as f32).sin() * ((at / 7) as f32).cos()),
        );
        let cone = Cone::new(foot, top, 95.0);
        Ok(vec![
            ("ball", ball.into()),
            ("capsule", Capsule::new(foot, top, 55.0).into()),
            ("box", block.into()),
            ("hull", ConvexHull::from_points(&gem)?.into()),
            ("cylinder", Cylinder::new(foot, top, 100.0).into()),
            ("cone", cone.into()),
            ("rounded box", Rounded::new(block, 25.0).into()),
            ("scaled ball", Scaled::new(ball, vec3(1.6, 0.6, 1.0)).into()),
            ("triangle", Triangle::new(gem[0], gem[3], top).into()),
            ("segment", Segment::new(foot, top).into()),
            ("mesh", carom::cook::tessellate(&ball, 20.0)?.into()),
            (
                "height field",
                HeightField::new(vec3(-150.0, 0.0, -150.0), [50.0; 2], 7, &heights)?
                    .with_base(-50.0)?
                    .into(),
            ),
            ("voxels", steps.into()),
            ("compound", Compound::new([cone.into(), Ball::new(top, 45.0).into()])?.into()),
        ])
    }

    fn follow_mouse(&mut self) {
        self.0.follow_mouse();
    }

    fn pixel(&self, point: Vec3) -> Vec2 {
        self.0.pixel(point)
    }

    fn point(&self, pixel: Vec2) -> Vec3 {
        self.0.point(pixel)
    }

    fn turn(&self, radians: f32) -> Pose<Vec3> {
        Pose::from_quat(Vec3::ZERO, Quat::from_axis_angle(self.0.rotation() * Vec3::NEG_Z, radians))
    }

    fn is_at(&self, shape: &impl Geometry<Vec3>, pixel: Vec2) -> bool {
        let ray = self.0.ray(pixel);
        intersects(shape, &Capsule::new(ray.origin(), ray.origin() + ray.direction() * 3000.0, 8.0))
    }

    fn draw(&self, shapes: &[(impl Geometry<Vec3>, Color)]) {
        self.0.floor(-200.0, 45.0);
        self.0.shade(shapes.iter().map(|(shape, color)| (shape, color.with_alpha(0.4))));
        for (shape, color) in shapes {
            shape.outline(|from, to| {
                draw::line(self.pixel(from), self.pixel(to), color.with_alpha(0.6))
            });
        }
    }
}
