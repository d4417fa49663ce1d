//! Decomposes meshes with carom and with parry's VHACD, measures both with one sampler, and prints Markdown tables.
//!
//! `decomposition [defaults | vhacd | growth] [MESH…]`

#[path = "../../../../../tests/suite/support/models.rs"]
mod models;
mod sampler;

use carom::cook::{Decomposition, decompose};
use carom::glam::Vec3;
use carom::prelude::*;
use models::Model;
use parry3d::transformation::vhacd::{VHACD, VHACDParameters};
use parry3d::transformation::voxelization::FillMode;
use sampler::{Body, concavity_and_leak};
use std::time::Instant;

const MESHES: [&str; 7] = ["spot", "building", "L", "U", "torus", "cup", "chair"];
/// VHACD's setting is a share of volume, and this is its default and a finer one.
const VHACD_SETTINGS: [f32; 2] = [0.01, 0.001];

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (tables, names): (Vec<_>, Vec<_>) = arguments
        .iter()
        .map(String::as_str)
        .partition(|word| ["defaults", "vhacd", "growth"].contains(word));
    let names = if names.is_empty() { MESHES.to_vec() } else { names };
    let meshes = Vec::from_iter(names.iter().filter_map(|&name| {
        Some((name, load(name).inspect_err(|error| eprintln!("{error}")).ok()?))
    }));
    let wants = |table| tables.is_empty() || tables.contains(&table);
    if wants("defaults") {
        println!(
            "| Mesh | Triangles | Hulls | Concavity | Left outside | ms |\n| --- |{}",
            " ---: |".repeat(5)
        );
        for (name, model) in &meshes {
            let (hulls, time) = by_carom(model, 0.05);
            let [concavity, leak] = concavity_and_leak(model, &hulls);
            println!(
                "| {name} | {} | {} | {concavity:.3} | {leak:.0e} | {time:.1} |",
                model.len(),
                hulls.len()
            );
        }
    }
    if wants("vhacd") {
        println!(
            "\n| Mesh | VHACD's setting | Its concavity | Hulls | Left outside | ms | carom's concavity | Hulls | Left outside | ms |\n| --- |{}",
            " ---: |".repeat(9)
        );
        meshes.iter().for_each(|(name, model)| {
            VHACD_SETTINGS.into_iter().for_each(|setting| race(name, model, setting))
        });
    }
    if wants("growth") {
        println!(
            "\n| Mesh | Triangles | Times as many | Times as long |\n| --- |{}",
            " ---: |".repeat(3)
        );
        let finer =
            meshes.iter().map(|(name, model)| (*name, model.clone(), models::subdivided(model, 4)));
        for (name, coarse, fine) in
            finer.chain([("smooth torus", models::torus(100, 50), models::torus(316, 158))])
        {
            let ratio = by_carom(&fine, 0.05).1 / by_carom(&coarse, 0.05).1;
            println!(
                "| {name} | {} | {:.0} | {ratio:.1} |",
                coarse.len(),
                fine.len() as f64 / coarse.len() as f64
            );
        }
    }
}

fn load(name: &str) -> Result<Model, String> {
    let model = models::named(name).map(Ok).unwrap_or_else(|| {
        let mesh = scenes::data::mesh(name)?;
        let corner = |vertex: u32| mesh.vertices[vertex as usize].as_dvec3().to_array();
        Ok::<_, String>(mesh.triangles.iter().map(|triangle| triangle.map(corner)).collect())
    })?;
    Ok(model
        .iter()
        .map(|corners| corners.map(|corner| corner.map(|x| f64::from(x as f32))))
        .collect())
}

/// carom is given the concavity that VHACD reached.
fn race(name: &str, model: &Model, setting: f32) {
    let row = |(hulls, time): (Vec<Model>, f64)| {
        let [concavity, leak] = concavity_and_leak(model, &hulls);
        (concavity, format!("{concavity:.3} | {} | {leak:.0e} | {time:.1}", hulls.len()))
    };
    let (concavity, theirs) = row(by_vhacd(model, setting));
    println!(
        "| {name} | {setting} | {theirs} | {} |",
        row(by_carom(model, (concavity as f32).max(0.005))).1
    );
}

fn indexed(model: &Model) -> (Vec<[f32; 3]>, Vec<[u32; 3]>) {
    let vertices = model.as_flattened().iter().map(|corner| corner.map(|x| x as f32)).collect();
    (vertices, (0..model.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect())
}

/// The result, and the least milliseconds of a few runs.
fn timed<T>(work: impl Fn() -> T) -> (T, f64) {
    let (begun, mut least) = (Instant::now(), f64::MAX);
    loop {
        let start = Instant::now();
        let result = work();
        least = least.min(start.elapsed().as_secs_f64() * 1e3);
        if begun.elapsed().as_secs_f64() > 0.3 {
            return (result, least);
        }
    }
}

fn by_carom(model: &Model, concavity: f32) -> (Vec<Model>, f64) {
    let (vertices, triangles) = indexed(model);
    let vertices = Vec::from_iter(vertices.into_iter().map(Vec3::from));
    let (compound, time) = timed(|| {
        let mesh = TriMesh::new(&vertices, &triangles).expect("a valid mesh");
        decompose(&mesh, &Decomposition::new().with_concavity(concavity)).expect("valid settings")
    });
    let surface = |child: &Shape<Vec3>| {
        let Shape::ConvexHull(hull) = child else { unreachable!("the children are hulls") };
        let points = Vec::from_iter(hull.points().map(|point| point.as_dvec3().to_array()));
        let fans = hull
            .faces()
            .flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]));
        fans.map(|corners| corners.map(|corner| points[corner as usize])).collect()
    };
    (compound.children().iter().map(surface).collect(), time)
}

/// As `SharedShape::convex_decomposition_with_params` does it. An open mesh is not filled, since that counts as concavity.
fn by_vhacd(model: &Model, concavity: f32) -> (Vec<Model>, f64) {
    let (vertices, triangles) = indexed(model);
    let vertices = Vec::from_iter(vertices.into_iter().map(parry3d::math::Vector::from));
    let mut settings = VHACDParameters { concavity, ..Default::default() };
    if !Body::new(model).is_closed {
        settings.fill_mode = FillMode::SurfaceOnly;
    }
    let (hulls, time) = timed(|| {
        VHACD::decompose(&settings, &vertices, &triangles, true)
            .compute_exact_convex_hulls(&vertices, &triangles)
    });
    let surface =
        |(points, triangles): (Vec<parry3d::math::Vector>, Vec<[u32; 3]>)| {
            Model::from_iter(triangles.iter().map(|corners| {
                corners.map(|corner| points[corner as usize].to_array().map(f64::from))
            }))
        };
    (hulls.into_iter().map(surface).filter(|hull| !hull.is_empty()).collect(), time)
}
