//! Turns a mesh into convex hulls, draws them beside it, and writes them as an OBJ file.
//!
//! `cargo run --release --features cook --example decompose -- [FILE.obj] [--concavity 0.05]`
//!
//! Without a file it uses a built-in mug.

mod common;

use carom::cook::{self, Decomposition};
use carom::glam::{Vec2, Vec3, vec3};
use carom::prelude::*;
use carom::shapes::Cylinder;
use common::{Camera, Color, GREY, Outcome, PAPER, Picture, obj, picture_path};
use std::f32::consts::TAU;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Instant;

const SIDE: u32 = 560;
const USAGE: &str = "usage: decompose [FILE.obj] [--concavity 0.05]";

fn main() -> ExitCode {
    common::exit_code(run())
}

fn run() -> Outcome {
    let mut settings = Decomposition::new();
    let file = common::file_and_options(USAGE, |option, rest| {
        if option != "--concavity" {
            return Ok(false);
        }
        let number = rest.next().and_then(|text| text.to_str()?.parse().ok());
        settings =
            settings.with_concavity(number.ok_or("--concavity needs a number, such as 0.05")?);
        Ok(true)
    })?;
    let mesh = file.map_or_else(mug, |file| obj::read(&file))?;

    let (start, mut shown) = (Instant::now(), None);
    let hulls = cook::decompose_with_progress(&mesh, &settings, |done| {
        let percent = (done * 100.0) as u32;
        if shown.replace(percent) != Some(percent) {
            eprint!("\rdecomposing: {percent}%");
        }
        ControlFlow::Continue(())
    })?;
    eprintln!(", in {:.2?}", start.elapsed());
    println!("{} triangles became {} hulls", mesh.triangles().len(), hulls.children().len());

    let path = picture_path("hulls.obj")?;
    std::fs::write(&path, as_obj(&hulls)?)?;
    println!("wrote {}", path.display());
    draw(&mesh, &hulls).save("decompose.png")
}

/// Closed shells that cross one another, as artists make them.
fn mug() -> Outcome<TriMesh<Vec3>> {
    let staves = (0..40).map(|stave| Vec2::from_angle(TAU * stave as f32 / 40.0));
    let wall = staves.map(|at| Capsule::new(vec3(at.x, 0.0, at.y), vec3(at.x, 2.0, at.y), 0.12));
    let bend = |joint: i32| (Vec2::from_angle(joint as f32 * 0.4) * 0.7 + Vec2::ONE).extend(0.0);
    let handle = (-4..4).map(|joint| Capsule::new(bend(joint), bend(joint + 1), 0.12));
    let base = Cylinder::new(Vec3::Y * -0.1, Vec3::Y * 0.1, 1.0);
    Ok(cook::tessellate(
        &Compound::new(wall.chain(handle).map(Shape::from).chain([base.into()]))?,
        0.02,
    )?)
}

/// An object for each hull.
fn as_obj(hulls: &Compound<Vec3>) -> Outcome<String> {
    let (mut text, mut first) = (String::new(), 1);
    for (index, child) in hulls.children().iter().enumerate() {
        let Shape::ConvexHull(hull) = child else { continue };
        writeln!(text, "o hull_{index}")?;
        hull.points().try_for_each(|Vec3 { x, y, z }| writeln!(text, "v {x} {y} {z}"))?;
        for face in hull.faces() {
            let corners = Vec::from_iter(face.iter().map(|corner| (first + corner).to_string()));
            writeln!(text, "f {}", corners.join(" "))?;
        }
        first += hull.points().len() as u32;
    }
    Ok(text)
}

fn draw(mesh: &TriMesh<Vec3>, hulls: &Compound<Vec3>) -> Picture {
    let camera =
        Camera::framing(&mesh.aabb().grown(0.05 * mesh.aabb().size().max_element()), SIDE, SIDE);
    Picture::from_pixels(2 * SIDE, SIDE, |column, row| {
        let ray = camera.ray(column % SIDE, row);
        let hit = match column < SIDE {
            true => cast_ray(&ray, mesh).map(|hit| (hit, GREY)),
            false => cast_ray(&ray, hulls).map(|hit| (hit, color_of(hit.part.index()))),
        };
        hit.map_or(PAPER, |(hit, color)| {
            let light = 0.7 + 0.45 * hit.normal.dot(vec3(0.1, 0.7, 0.7));
            color.map(|channel| (f32::from(channel) * light) as u8)
        })
    })
}

/// Steps of the golden angle around the colour wheel keep any number of hulls apart.
fn color_of(hull: usize) -> Color {
    [0.0, 1.0, 2.0]
        .map(|third| (150.0 + 90.0 * (hull as f32 * 2.4 + third * TAU / 3.0).cos()) as u8)
}
