//! Rays against meshes, and the building of meshes.

use carom::glam::Vec3;
use carom::prelude::*;
use carom_peers::{Bench, scenes};
use obvhs::rt_triangle::RtTriangle;
use obvhs::{BvhBuildParams, bvh2, cwbvh};
use parry3d::query::RayCast;
use std::hint::black_box;
use std::time::Duration;

const RAYS: usize = 20_000;

struct Model {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl Model {
    fn load(name: &str) -> Result<Self, String> {
        let path = scenes::data_path(&format!("{name}.obj"));
        let options = tobj::LoadOptions { triangulate: true, ..Default::default() };
        let (objects, _) = tobj::load_obj(&path, &options)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        let mut model = Self { vertices: Vec::new(), triangles: Vec::new() };
        for tobj::Model { mesh, .. } in objects {
            let first = model.vertices.len() as u32;
            model.vertices.extend(mesh.positions.chunks(3).map(Vec3::from_slice));
            model.triangles.extend(
                mesh.indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|corners: &[u32; 3]| corners.map(|i| first + i)),
            );
        }
        Ok(model)
    }

    fn carom(&self) -> TriMesh<Vec3> {
        TriMesh::new(&self.vertices, &self.triangles).expect("the model is valid")
    }

    fn parry_input(&self) -> (Vec<parry3d::math::Vector>, Vec<[u32; 3]>) {
        (
            self.vertices.iter().map(|vertex| vertex.to_array().into()).collect(),
            self.triangles.clone(),
        )
    }
}

pub fn run(bench: &mut Bench) {
    for name in ["spot", "building"] {
        for start in ["outside", "within"] {
            incoherent_rays(bench, name, start);
        }
        build(bench, name);
    }
}

/// Each ray heads for a random point of the mesh's bounds, from a random point of the sphere around
/// them or from another within them. Every contestant gives the distance and the unit normal.
fn incoherent_rays(bench: &mut Bench, name: &str, start: &str) {
    let Some(race) = bench.race(format!("rays/{name}/{start}")) else { return };
    let model = match Model::load(name) {
        Ok(model) => model,
        Err(reason) => return race.fail(&reason),
    };
    let (mesh, mut random) = (model.carom(), race.random());
    let (center, half) = (mesh.aabb().center(), mesh.aabb().half_extents());
    let ends = (0..RAYS).map(|_| {
        let [from, to] = [(); 2].map(|()| random.vector::<Vec3>(-1.0, 1.0));
        let from = if start == "outside" { from.normalize() * half.length() } else { from * half };
        (center + from, (to * half - from).normalize())
    });
    let ends: Vec<(Vec3, Vec3)> = ends.collect();
    let rays: Vec<_> =
        ends.iter().map(|&(origin, direction)| Ray::new(origin, direction)).collect();
    let arrays =
        || ends.iter().map(|(origin, direction)| (origin.to_array(), direction.to_array()));

    let (vertices, triangles) = model.parry_input();
    let parry_mesh = parry3d::shape::TriMesh::new(vertices, triangles).expect("the model is valid");
    let parry_rays: Vec<_> =
        arrays().map(|(origin, way)| parry3d::query::Ray::new(origin.into(), way.into())).collect();

    let soup = model.triangles.iter().map(|corners| {
        let [v0, v1, v2] = corners.map(|i| model.vertices[i as usize].to_array().into());
        obvhs::triangle::Triangle { v0, v1, v2 }
    });
    let soup: Vec<_> = soup.collect();
    let in_order = |order: &[u32]| -> Vec<RtTriangle> {
        order
            .iter()
            .map(|&i| &soup[i as usize])
            .map(|t| RtTriangle::new(t.v0, t.v1, t.v2))
            .collect()
    };
    let (quality, mut spent) = (BvhBuildParams::slow_build(), Duration::ZERO);
    let wide = cwbvh::builder::build_cwbvh_from_tris(&soup, quality, &mut spent);
    let binary = bvh2::builder::build_bvh2_from_tris(&soup, quality, &mut spent);
    let (wide_soup, binary_soup) =
        (in_order(&wide.primitive_indices), in_order(&binary.primitive_indices));
    let obvhs_rays: Vec<_> =
        arrays().map(|(origin, way)| obvhs::ray::Ray::new_inf(origin.into(), way.into())).collect();
    macro_rules! obvhs_hits {
        ($tree:ident, $soup:ident) => {
            count_hits(&obvhs_rays, |&ray| {
                let mut hit = obvhs::ray::RayHit::none();
                let found = $tree.ray_traverse(ray, &mut hit, |ray, i| $soup[i].intersect(ray));
                found.then(|| (hit.t, $soup[hit.primitive_id as usize].compute_normal()))
            })
        };
    }

    // The peers are not watertight, so they may differ on a ray or two.
    race.target(1.5)
        .items(RAYS)
        .tolerance(0.0005)
        .carom("cast_ray", || count_hits(&rays, |ray| cast_ray(ray, &mesh)))
        .peer("obvhs CwBvh", || obvhs_hits!(wide, wide_soup))
        .peer("obvhs Bvh2", || obvhs_hits!(binary, binary_soup))
        .peer("parry", || {
            count_hits(&parry_rays, |ray| {
                parry_mesh.cast_local_ray_and_get_normal(ray, f32::MAX, false)
            })
        })
        .run();
}

fn count_hits<R, H>(rays: &[R], cast: impl Fn(&R) -> Option<H>) -> u64 {
    rays.iter().map(|ray| u64::from(black_box(cast(ray)).is_some())).sum()
}

fn build(bench: &mut Bench, name: &str) {
    let Some(race) = bench.race(format!("mesh-build/{name}")) else { return };
    let model = match Model::load(name) {
        Ok(model) => model,
        Err(reason) => return race.fail(&reason),
    };
    race.target(1.0)
        .items(model.triangles.len())
        .carom("TriMesh::new", || black_box(model.carom()).triangles().len() as u64)
        .peer_with(
            "parry",
            || model.parry_input(),
            |input| {
                let (vertices, triangles) = std::mem::take(input);
                black_box(parry3d::shape::TriMesh::new(vertices, triangles))
                    .map_or(0, |mesh| mesh.indices().len() as u64)
            },
        )
        .run();
}
