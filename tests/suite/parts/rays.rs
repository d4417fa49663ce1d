//! Rays: watertightness, back faces, exits and barycentric coordinates.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use carom::glam::{DVec3, IVec3, Vec2, Vec3, ivec3, vec2, vec3};
use carom::prelude::*;

in_every_space!(no_ray_leaks_from_a_crumpled_box, a_solid_is_entered_and_left_in_turn);

#[test]
#[ignore = "reads ../shared/data"]
fn no_ray_leaks_from_spot() {
    let (surface, random) = (model("spot"), &mut seeded(1));
    let solid = surface.clone().into_solid().unwrap();
    let bounds = solid.aabb();
    let mut cast = 0;
    while cast < 20_000 {
        let origin = bounds.center() + random.point::<Vec3>(1.0) * bounds.half_extents();
        // The solid angle of a closed surface tells inside from outside with no rays at all.
        let is_inside = winding_number(&surface, origin).abs() > 0.5;
        assert_eq!(contains_point(&solid, origin), is_inside, "{origin}");
        for _ in 0..if is_inside { 400 } else { 0 } {
            let Triangle { a, b, .. } =
                surface.triangle(random.below(surface.triangles().len())).unwrap();
            let target = [a, a.midpoint(b), a.lerp(b, random.between(0.0, 1.0))][cast % 3];
            let ray = Ray::new(origin, target - origin);
            let hit = cast_ray(&ray, &surface).unwrap_or_else(|| panic!("{ray:?} leaks"));
            let exit = cast_ray(&ray.finding_exits(), &solid)
                .unwrap_or_else(|| panic!("{ray:?} never leaves"));
            // The first face that it meets is seen from behind, unless it went through one unseen.
            let Triangle { a, b, c } = surface.triangle(exit.part.index()).unwrap();
            assert!(
                (b - a).cross(c - a).dot(exit.normal) > 0.0 && exit.distance >= hit.distance,
                "{ray:?}"
            );
            cast += 1;
        }
    }
}

/// By the formula of Van Oosterom and Strackee (1983).
fn winding_number(mesh: &TriMesh<Vec3>, point: Vec3) -> f64 {
    let half_angle = |Triangle { a, b, c }: Triangle<Vec3>| {
        let [a, b, c]: [DVec3; 3] = [a, b, c].map(|corner| (corner - point).as_dvec3().normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    (0..).map_while(|index| mesh.triangle(index)).map(half_angle).sum::<f64>()
        / std::f64::consts::TAU
}

fn no_ray_leaks_from_a_crumpled_box<V: Space>() {
    let random = &mut seeded(2);
    for (scale, offset) in [(1.0, 0.0), (1e-4, 0.0), (1e4, 0.0), (1.0, 1e4)] {
        let place = |at: V| {
            let seed = (0..V::DIM).fold(0, |seed, axis| seed * 8 + at[axis].to_f64() as u64);
            (at + seeded(seed).point(0.2)) * scalar::<V>(scale) + vector(|_| offset)
        };
        let facets: Vec<Vec<V>> = skin(random, [4, 4, 4])
            .iter()
            .map(|facet| facet.iter().copied().map(place).collect())
            .collect();
        let (surface, origin) = (V::surface(&facets), place(vector(|_| 2.0)));
        let closed = solid(surface.clone());
        for round in 0..rounds(1500) {
            let facet = &facets[random.below(facets.len())];
            let target = facet[0] + (facet[1] - facet[0]) * scalar::<V>([0.0, 0.5, 0.3][round % 3]);
            let pose = if round % 2 == 0 { Pose::IDENTITY } else { V::turned(random, V::ZERO) };
            let ray =
                Ray::new(pose.transform_point(origin), pose.transform_vector(target - origin));
            assert!(cast_ray(&ray, &Posed::new(&surface, pose)).is_some(), "{ray:?}");
            let exit = cast_ray(&ray.finding_exits(), &Posed::new(&closed, pose)).unwrap();
            assert_near(exit.distance, origin.distance(target), 0.01 * scale, &|| {
                format!("{ray:?}")
            });
        }
    }
}

fn a_solid_is_entered_and_left_in_turn<V: Space>() {
    let way: V = vector(|axis| f64::from(axis == 0));
    for (name, block) in V::blocks(&mut seeded(3), [3, 2, 2]) {
        let hits = |ray: Ray<V>| {
            let mut hits = Vec::new();
            ray_hits(&ray, &block, |hit| hits.push((hit.distance.to_f64(), hit.normal)));
            hits
        };
        let [outside, inside] =
            [-1.0, 1.0].map(|x| Ray::new(vector(|axis| [x, 0.3, 0.4][axis]), way));
        assert_eq!(hits(outside), [(1.0, -way), (4.0, way)], "{name}");
        assert_eq!(hits(outside.ignoring_back_faces()), [(1.0, -way)], "{name}");
        assert_eq!(hits(inside), [(0.0, -way), (2.0, way)], "{name}");
        assert_eq!(hits(inside.finding_exits()), [(2.0, way)], "{name}");
    }
}

#[test]
fn back_faces_are_ignored_on_request() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::X + Vec3::Z, Vec3::Y + Vec3::Z];
    let sheets = TriMesh::new(&corners, &[[0, 1, 2], [3, 5, 4]]).unwrap();
    let down = Ray::new(vec3(0.25, 0.25, 3.0), -Vec3::Z);
    let hit = |ray| cast_ray(&ray, &sheets).map(|hit| (hit.distance, hit.normal, hit.part.index()));
    assert_eq!(hit(down), Some((2.0, Vec3::Z, 1)));
    assert_eq!(hit(down.ignoring_back_faces()), Some((3.0, Vec3::Z, 0)));

    let platform = Polyline::new(&[vec2(1.0, 0.0), vec2(-1.0, 0.0)]).unwrap();
    assert!(cast_ray(&Ray::new(Vec2::Y, -Vec2::Y).ignoring_back_faces(), &platform).is_some());
    assert!(cast_ray(&Ray::new(-Vec2::Y, Vec2::Y).ignoring_back_faces(), &platform).is_none());
}

#[test]
fn a_ray_in_the_plane_of_a_surface_hits_its_edge() {
    let sheet = TriMesh::new(&[Vec3::ZERO, Vec3::X * 2.0, Vec3::Z * 2.0], &[[0, 1, 2]]).unwrap();
    let distance = |origin| cast_ray(&Ray::new(origin, -Vec3::X), &sheet).map(|hit| hit.distance);
    let origins =
        [vec3(5.0, 0.0, 1.0), vec3(0.5, 0.0, 1.0), vec3(5.0, 0.0, 3.0), vec3(-1.0, 0.0, 1.0)];
    assert_eq!(origins.map(distance), [Some(4.0), Some(0.0), None, None]);
    let line = Polyline::new(&[Vec2::ZERO, Vec2::X]).unwrap();
    assert_eq!(cast_ray(&Ray::new(Vec2::X * 3.0, -Vec2::X), &line).unwrap().distance, 2.0);
}

#[test]
fn barycentric_coordinates_give_back_the_hit() {
    let random = &mut seeded(4);
    let corners: Vec<DVec3> = random.points(3, 1.0);
    let mesh = TriMesh::new(&corners, &[[0, 1, 2], [0, 1, 1]]).unwrap();
    for _ in 0..100 {
        let (u, v) = (random.between::<f64>(0.01, 0.5), random.between::<f64>(0.01, 0.5));
        let (origin, target) =
            (random.point(3.0), corners[0] * (1.0 - u - v) + corners[1] * u + corners[2] * v);
        let hit = cast_ray(&Ray::new(origin, target - origin), &mesh).unwrap();
        let weights = DVec3::from(mesh.barycentric(hit.part, hit.point).unwrap());
        assert!(weights.abs_diff_eq(DVec3::new(1.0 - u - v, u, v), 1e-9), "{weights}");
    }
    let flat = TriMesh::new(&[Vec3::ZERO, Vec3::X, Vec3::X * 4.0], &[[0, 1, 2]]).unwrap();
    assert_eq!(flat.barycentric(Part::default(), Vec3::X * 3.0), Some([0.25, 0.0, 0.75]));
}

#[test]
fn rays_cross_the_whole_range_of_cells() {
    let mut voxels = Tiles::new(DVec3::ZERO, DVec3::ONE);
    let far = [IVec3::MIN, IVec3::MAX, ivec3(i32::MAX, 0, 0), ivec3(-7, 1 << 20, 3)];
    far.iter().for_each(|&cell| voxels.set(cell, true));
    for cell in far {
        let (origin, target) = (DVec3::splat(0.5), voxels.cell_bounds(cell).center());
        let hit = cast_ray(&Ray::new(origin, target - origin), &voxels).unwrap();
        assert_eq!(voxels.cell(hit.part), Some(cell));
        assert_eq!(
            voxels.cell(cast_ray(&Ray::new(target, DVec3::X), &voxels).unwrap().part),
            Some(cell)
        );
    }
    assert_eq!(closest_point(&voxels, DVec3::ZERO), DVec3::new(-6.0, 1_048_576.0, 3.0));
}

/// So many nodes overlap that the traversal's stack fills, and the farthest rays are too coarse for it.
#[test]
fn rays_from_any_distance_find_the_first_of_many_tangled_triangles() {
    let random = &mut seeded(5);
    let corners: Vec<DVec3> = random.points(3 * 20_000, 1.0);
    let indices: Vec<_> = (0..20_000).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect();
    let mesh = TriMesh::new(&corners, &indices).unwrap();
    for distance in [0.5, 3.0, 100.0, 1e4, 1e7].repeat(4) {
        let (origin, target) = (random.direction::<DVec3>() * distance, random.point::<DVec3>(1.0));
        let ray = Ray::new(origin, target - origin);
        let hits =
            corners.chunks(3).filter_map(|at| cast_ray(&ray, &Triangle::new(at[0], at[1], at[2])));
        let expected = hits.map(|hit| hit.distance).fold(f64::INFINITY, f64::min);
        let found = cast_ray(&ray, &mesh).map_or(f64::INFINITY, |hit| hit.distance);
        assert!(found == expected || (found - expected).abs() < 1e-6, "{ray:?}");
        let segment = Segment::new(origin, ray.point_at(distance + 2.0));
        assert_eq!(
            [ray_intersects(&ray, &mesh), intersects(&segment, &mesh)],
            [found.is_finite(); 2]
        );
    }
}
