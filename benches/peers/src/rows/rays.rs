//! Single rays against meshes, and the building of meshes.

use super::pair_row::lazy;
use crate::ours::queries::{RayQuery, ray_query};
use crate::ours::{self, convert::shape, convert::tri_mesh};
use carom::glam::{Vec3, vec3};
use harness::{Bench, Tally, keep};
use libraries::{obvhs, parry};
use scenes::mesh::{Heights, Mesh};
use scenes::rays::{Pattern, Ray};
use scenes::{Random, Solid};

/// parry and obvhs are not watertight, and rounding decides a ray that grazes an edge.
const TOLERANCE: f64 = 0.0005;

pub fn run(bench: &mut Bench) {
    #[cfg(feature = "embree")]
    for name in ["spot", "building", "herd"] {
        against_embree(bench, name);
    }
    for name in ["spot", "building"] {
        against_rust(bench, name);
    }
    for cells in [100, 316] {
        diagonal_segment(bench, cells);
    }
}

/// Segments just above a hillside, from corner to corner, whose bounds hold nearly all of it. Ten times
/// the triangles should cost about three times as much, as the cells under a segment do.
fn diagonal_segment(bench: &mut Bench, cells: usize) {
    let Some(race) = bench.race(format!("cliffs/3d/diagonal-segment/{cells}x{cells}")) else {
        return;
    };
    let (hillside, half) = (Heights::from_fn(cells + 1, 1.0, |x, _| 0.1 * x), cells as f32 / 2.0);
    let above = |index: u8| {
        let way = vec3(half, 0.1 * half, half);
        let origin = Vec3::Y * (1.0 + f32::from(index) / 8.0) - way;
        Ray { origin, direction: way.normalize(), length: 2.0 * way.length() }
    };
    let rays: Vec<_> = (0..16).map(above).collect();
    let peer = parry::height_field_hits(&hillside, &rays);
    let field = shape(&Solid::HeightField(hillside));
    race.run(rays.len(), ray_query(RayQuery::Segment, &field, &rays), vec![peer]);
}

fn against_rust(bench: &mut Bench, name: &str) {
    let mesh = lazy(|| Mesh::named(name));
    for pattern in [Pattern::Outside, Pattern::Within] {
        let row = format!("rays/{name}/{}", pattern.name());
        let Some((race, mesh)) = bench.race_on(row, || mesh.as_ref()) else { continue };
        let (shape, rays) =
            (tri_mesh(mesh).into(), pattern.rays(mesh.bounds(), &mut Random::new(race.seed(), 3)));
        let peers =
            obvhs::first_hits(mesh, &rays).into_iter().chain([parry::first_hits(mesh, &rays)]);
        race.tolerance(TOLERANCE).run(
            rays.len(),
            ray_query(RayQuery::FirstHit, &shape, &rays),
            peers.collect(),
        );
    }
    if let Some((race, mesh)) = bench.race_on(format!("builds/mesh/{name}"), || mesh.as_ref()) {
        let carom = ours::contestant(|| Tally::count(keep(tri_mesh(mesh)).triangles().len()));
        race.run(mesh.triangles.len(), carom, vec![parry::build_mesh(mesh)]);
    }
}

#[cfg(feature = "embree")]
fn against_embree(bench: &mut Bench, name: &str) {
    let built = lazy(|| {
        let mesh = Mesh::named(name)?;
        Ok((tri_mesh(&mesh).into(), libraries::embree::Scenes::new(&mesh), mesh))
    });
    for (label, query, pattern) in [
        ("first-hit", RayQuery::FirstHit, Pattern::Outside),
        ("first-hit", RayQuery::FirstHit, Pattern::Within),
        ("first-hit", RayQuery::FirstHit, Pattern::Camera),
        ("any-hit", RayQuery::AnyHit, Pattern::Between),
        ("segment", RayQuery::Segment, Pattern::Between),
    ] {
        let row = format!("embree/{label}/{name}/{}", pattern.name());
        let Some((race, (shape, embree, mesh))) = bench.race_on(row, || built.as_ref()) else {
            continue;
        };
        let rays = pattern.rays(mesh.bounds(), &mut Random::new(race.seed(), 3));
        let peers = if query == RayQuery::FirstHit {
            embree.first_hits(&rays)
        } else {
            embree.any_hits(&rays)
        };
        race.tolerance(TOLERANCE).run(rays.len(), ray_query(query, shape, &rays), peers);
    }
}
