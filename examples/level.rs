//! Renders a level by casting rays into a collision world, with shadows.
//!
//! `cargo run --release --example level -- [FILE.obj] [--z-up]`
//!
//! Without a file it shows a built-in scene.

mod common;

use carom::glam::{Quat, Vec3, vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder};
use common::{BLUE, Camera, Color, GREEN, GREY, ORANGE, Outcome, PAPER, PURPLE, Picture, RED, obj};
use std::process::ExitCode;
use std::time::Instant;

const WIDTH: u32 = 960;
const HEIGHT: u32 = 640;
const USAGE: &str = "usage: level [FILE.obj] [--z-up]";

type World = CollisionWorld<Vec3, usize>;

fn main() -> ExitCode {
    common::exit_code(run())
}

fn run() -> Outcome {
    let mut is_z_up = false;
    let file = common::file_and_options(USAGE, |option, _| {
        is_z_up = option == "--z-up";
        Ok(is_z_up)
    })?;
    let turn = if is_z_up { Quat::from_rotation_arc(Vec3::Z, Vec3::Y) } else { Quat::IDENTITY };

    let mut world = World::new();
    if let Some(file) = file {
        let mesh = obj::read(&file)?;
        let Aabb { min, max } = mesh.aabb();
        println!("{} triangles, from {min} to {max}", mesh.triangles().len());
        world.insert_static(0, Posed::new(mesh, Pose::from_quat(Vec3::ZERO, turn)))?;
    } else {
        for (key, shape) in built_in_scene()?.into_iter().enumerate() {
            world.insert_static(key, shape)?;
        }
    }
    render(&world).save("level.png")
}

fn built_in_scene() -> Outcome<Vec<Shape<Vec3>>> {
    let mut walls = Tiles::new(vec3(-8.0, 0.0, -8.0), vec3(1.0, 0.5, 1.0));
    for (along, up) in (0..16).flat_map(|along| (0..8).map(move |up| (along, up))) {
        let is_window = along % 4 == 2 && (3..6).contains(&up);
        walls.set([along, up, 0].into(), !is_window);
        walls.set([0, up, along].into(), up < 8 - along / 2);
    }
    let corners = [Vec3::ZERO, Vec3::X * 3.0, Vec3::Z * 3.0, vec3(1.0, 3.0, 1.0)];
    let tent = TriMesh::new(&corners, &[[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])?;
    let foot = vec3(4.0, 0.0, -3.0);
    Ok(vec![
        Aabb::new(vec3(-8.0, -0.5, -8.0), vec3(8.0, 0.0, 8.0)).into(),
        walls.into(),
        Posed::new(tent, Pose::from_translation(vec3(-4.5, 0.0, 2.0))).into(),
        Cylinder::new(foot, foot + Vec3::Y * 3.0, 1.3).into(),
        Cone::new(foot + Vec3::Y * 3.0, foot + Vec3::Y * 5.5, 1.8).into(),
        Ball::new(vec3(-2.0, 1.5, -2.5), 1.5).into(),
        Capsule::new(vec3(2.0, 0.6, 4.0), vec3(2.0, 2.2, 4.0), 0.6).into(),
    ])
}

fn render(world: &World) -> Picture {
    let bounds = world.iter().map(|(_, shape)| shape.aabb()).reduce(|a, b| a.union(&b));
    let bounds = bounds.expect("a scene has shapes");
    let size = bounds.half_extents().as_dvec3().length() as f32;
    let (camera, sun) = (Camera::framing(&bounds, WIDTH, HEIGHT), vec3(-0.3, 0.8, 0.5).normalize());

    let (start, mut hits) = (Instant::now(), 0);
    let picture = Picture::from_pixels(WIDTH, HEIGHT, |column, row| {
        if column == WIDTH - 1 && (row + 1) % (HEIGHT / 20) == 0 {
            eprint!("\rrendering: {}%", (row + 1) * 100 / HEIGHT);
        }
        let ray = camera.ray(column, row);
        let Some((key, hit)) = world.cast_ray(&ray, Filter::all()) else { return PAPER };
        hits += 1;
        // The ray to the sun starts just off the surface, or it would hit that at once.
        let to_sun = Ray::new(hit.point + hit.normal * (size * 1e-3), sun);
        let is_lit = world.cast_ray(&to_sun, Filter::all()).is_none();
        let sunlight = if is_lit { hit.normal.dot(sun).max(0.0) } else { 0.0 };
        shade(key, 0.45 - 0.3 * hit.normal.dot(camera.forward) + 0.6 * sunlight)
    });
    eprintln!(", in {:.2?}", start.elapsed());
    println!("{hits} of {} pixels show the level", WIDTH * HEIGHT);
    picture
}

fn shade(key: usize, light: f32) -> Color {
    let colors = [GREY, ORANGE, GREEN, PURPLE, RED, BLUE];
    colors[key % colors.len()].map(|channel| (f32::from(channel) * light) as u8)
}
