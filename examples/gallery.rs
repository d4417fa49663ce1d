//! Pairs of shapes in 2D and 3D, with their contacts, manifolds and sweeps.
//!
//! `cargo run --example gallery`

mod common;

use carom::glam::{Quat, Vec2, Vec3, vec2, vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder};
use common::{BLUE, GREEN, GREY, INK, Outcome, Picture, RED};

/// The width and height of a panel, in pixels.
const PANEL: u32 = 200;
const COLUMNS: u32 = 6;
/// How far apart two points may be and still count in a manifold.
const MARGIN: f32 = 0.05;
const ARROW: f32 = 0.7;

/// A name, a shape and the shape under it.
type Pair<V> = (&'static str, Shape<V>, Shape<V>);

fn pair<V: Vector>(name: &'static str, a: impl Into<Shape<V>>, b: impl Into<Shape<V>>) -> Pair<V> {
    (name, a.into(), b.into())
}

/// An ellipse or ellipsoid with these radii: a shape that carom does not have.
struct Oval<V>(V);

impl<V: Vector> Convex<V> for Oval<V> {
    fn support(&self, direction: V) -> V {
        let stretch = |vector: V| V::from_fn(|axis| vector[axis] * self.0[axis]);
        stretch(stretch(direction).normalize_or_zero())
    }
}

fn pairs_2d() -> Outcome<[Pair<Vec2>; COLUMNS as usize]> {
    let slab = Obb::from_angle(vec2(0.0, -0.9), vec2(1.5, 0.4), 0.15);
    let corners = [0.0, 1.0, 2.3, 3.4, 4.2, 5.4].map(|angle| Vec2::from_angle(angle) * 0.8);
    let hull = ConvexHull::from_points(&corners)?;
    let wedge = Triangle::new(vec2(-1.5, -1.4), vec2(1.5, -1.4), vec2(-0.9, 0.0));
    let oval = Posed::new(Custom::new(Oval(vec2(1.0, 0.5))), Pose::from_angle(Vec2::ZERO, 0.6));
    let leaning = Parallelogram::new(vec2(-1.5, -1.4), vec2(2.2, 0.0), vec2(0.8, 0.9));
    let button = Rounded::new(Aabb::from_center(vec2(0.0, 0.0), vec2(0.6, 0.3)), 0.25);
    Ok([
        pair("ball, box", Ball::new(Vec2::ZERO, 0.6), slab),
        pair("box, box", Obb::from_angle(vec2(0.9, 0.0), vec2(0.8, 0.45), 0.15), slab),
        pair("capsule, box", Capsule::new(vec2(-0.7, -0.3), vec2(0.7, -0.09), 0.35), slab),
        pair("hull, triangle", hull, wedge),
        pair("custom, ball", oval, Ball::new(vec2(0.0, -1.0), 0.6)),
        pair("rounded, parallelogram", button, leaning),
    ])
}

fn pairs_3d() -> Outcome<[Pair<Vec3>; COLUMNS as usize]> {
    let slab = Aabb::from_center(vec3(0.0, -0.75, 0.0), vec3(1.1, 0.25, 1.1));
    let cube = Obb::from_quat(vec3(0.0, -0.05, 0.0), Vec3::splat(0.5), Quat::from_rotation_y(0.9));
    let corners = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| [axis * 0.7, axis * -0.7]);
    let gem = ConvexHull::from_points(corners.as_flattened())?;
    let tilt = Pose::from_quat(Vec3::ZERO, Quat::from_rotation_z(0.5));
    let log = Capsule::new(vec3(0.0, -0.8, -1.2), vec3(0.0, -0.8, 1.2), 0.4);
    let sheet = Triangle::new(vec3(-1.6, -0.5, 0.6), vec3(1.2, -0.5, 1.4), vec3(0.4, -0.5, -1.8));
    Ok([
        pair("box, box", cube, slab),
        pair("cylinder, box", Cylinder::new(Vec3::Y * -0.55, Vec3::Y * 0.6, 0.6), slab),
        pair("cone, triangle", Cone::new(Vec3::Y * -0.55, Vec3::Y * 0.8, 0.6), sheet),
        pair("capsule, capsule", Capsule::new(Vec3::X * -0.8 - 0.2, Vec3::X * 0.8 - 0.2, 0.3), log),
        pair("hull, box", Posed::new(gem, tilt), slab),
        pair("custom, box", Posed::new(Custom::new(Oval(vec3(1.0, 0.45, 0.6))), tilt), slab),
    ])
}

fn panel<V: Vector<Scalar = f32>>(title: &str, query: &str, b: &Shape<V>) -> Picture {
    let mut picture = Picture::new(Aabb::from_center(vec2(0.0, 0.3), Vec2::splat(2.0)), PANEL);
    picture.text(vec2(-1.85, 2.15), title, INK);
    picture.text(vec2(-1.85, 1.87), query, GREY);
    picture.outline(b, INK);
    picture
}

/// The manifold's points in green, and the deepest contact and its normal in red.
fn touching<V: Vector<Scalar = f32>>((name, a, b): &Pair<V>) -> Outcome<Picture> {
    let (contact, manifold) = contact(a, b).zip(manifold(a, b, MARGIN)).ok_or(*name)?;
    let (depth, count) = (contact.depth, manifold.points().len());
    let points = if count == 1 { "point" } else { "points" };
    let mut picture = panel(name, &format!("depth {depth:.2}, {count} {points}"), b);
    picture.outline(a, BLUE);
    manifold.points().iter().for_each(|point| picture.dot(point.point_b, GREEN));
    picture.arrow(contact.point_b, contact.normal * ARROW, RED);
    Ok(picture)
}

/// The first shape at half size, falling on the second: where it starts, stops and hits.
fn falling<V: Vector<Scalar = f32>>((name, a, b): &Pair<V>) -> Outcome<Picture> {
    let start = V::from_fn(|axis| [-1.1, 1.05, 0.0][axis]);
    let motion = start * -2.0 + V::from_fn(|axis| [-0.6, -0.4, 0.0][axis]);
    let at = |place: V| Posed::new(a, Pose::from_translation(place).with_scale(0.5));
    let hit = sweep(&at(start), motion, b).ok_or(*name)?;

    let mut picture = panel(name, &format!("sweep hits at {:.2}", hit.fraction), b);
    picture.outline(&at(start), GREY);
    picture.arrow(at(start).aabb().center(), motion * hit.fraction, GREY);
    picture.outline(&at(start + motion * hit.fraction), BLUE);
    picture.dot(hit.point, RED);
    picture.arrow(hit.point, hit.normal * ARROW, RED);
    Ok(picture)
}

fn main() -> Outcome {
    let (flat, solid) = (pairs_2d()?, pairs_3d()?);
    let rows = [
        flat.each_ref().map(touching),
        flat.each_ref().map(falling),
        solid.each_ref().map(touching),
        solid.each_ref().map(falling),
    ];
    let size = vec2(COLUMNS as f32, rows.len() as f32);
    let mut gallery = Picture::new(Aabb::new(Vec2::ZERO, size), COLUMNS * PANEL);
    for (index, panel) in (0..).zip(rows.into_iter().flatten()) {
        gallery.paste(&panel?, index % COLUMNS * PANEL, index / COLUMNS * PANEL);
    }
    println!("green: manifold points; red: the normal of the deepest contact, or of a sweep's hit");
    gallery.save("gallery.png")
}
