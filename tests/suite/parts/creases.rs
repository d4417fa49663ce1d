//! Bodies that are flush with, or lie along, the edges of a level of unit cubes.

use carom::glam::{IVec3, Vec3, vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder, HeightField};

/// The cubes' exposed faces, with each corner put at `place`.
fn skin(cells: &[IVec3], place: impl Fn(Vec3) -> Vec3) -> TriMesh<Vec3> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (&cell, side) in cells.iter().flat_map(|cell| (0..6).map(move |side| (cell, side))) {
        let [out, u, v] = [0, 1, 2].map(|step| IVec3::AXES[(side / 2 + step) % 3]);
        let (corner, beyond) =
            if side % 2 == 0 { (cell, cell - out) } else { (cell + out, cell + out) };
        if !cells.contains(&beyond) {
            triangles
                .extend([[0, 1, 2], [0, 2, 3]].map(|it| it.map(|i| vertices.len() as u32 + i)));
            vertices.extend([IVec3::ZERO, u, u + v, v].map(|it| place((corner + it).as_vec3())));
        }
    }
    TriMesh::new(&vertices, &triangles).unwrap()
}

/// The cells are named by their x, y and z, as in "000 010".
fn levels(names: &str) -> [(&'static str, Shape<Vec3>); 4] {
    let cell =
        |name: &str| IVec3::from_array([0, 1, 2].map(|i| i32::from(name.as_bytes()[i] - b'0')));
    let (cells, mut tiles) =
        (Vec::from_iter(names.split(' ').map(cell)), Tiles::new(Vec3::ZERO, Vec3::ONE));
    cells.iter().for_each(|&cell| tiles.set(cell, true));
    let cubes = cells.iter().map(|cell| Aabb::new(cell.as_vec3(), cell.as_vec3() + 1.0).into());
    [
        ("tiles", tiles.into()),
        ("compound", Compound::new(cubes).unwrap().into()),
        ("solid", skin(&cells, |at| at).into_solid().unwrap().into()),
        ("surface", skin(&cells, |at| at).into()),
    ]
}

/// A box as one shape, as two halves and as a solid mesh.
fn boxes(center: Vec3, half: Vec3) -> [Shape<Vec3>; 3] {
    let halves = [-1.0, 1.0].map(|side| {
        Aabb::new(center + half * vec3(side, -1.0, -1.0), center + half.with_x(0.0)).into()
    });
    let mesh = skin(&[IVec3::ZERO], |at| center + (at * 2.0 - 1.0) * half);
    [
        Aabb::from_center(center, half).into(),
        Compound::new(halves).unwrap().into(),
        mesh.into_solid().unwrap().into(),
    ]
}

#[test]
fn a_box_slides_past_what_it_is_flush_with() {
    for (cells, center, half, motion) in [
        ("000 010 100", vec3(1.25, 1.25, 0.0), Vec3::splat(0.25), Vec3::Z),
        ("000 010 100", vec3(1.25, 1.25, -1.0), Vec3::splat(0.25), Vec3::Z * 2.0),
        ("100 001 011 101 002 012 102", vec3(1.25, 1.25, 0.5), Vec3::splat(0.25), Vec3::Z * 2.0),
        ("000", vec3(-1.0, 1.25, 0.5), Vec3::splat(0.25), Vec3::X * 3.0),
        ("101", vec3(1.0, 1.5, 4.0), vec3(0.25, 0.5, 0.5), Vec3::Z * -8.0),
    ] {
        for (name, level) in levels(cells) {
            for body in boxes(center, half) {
                assert_eq!(sweep(&body, motion, &level), None, "{body:?} on {cells} as {name}");
            }
        }
    }
}

#[test]
fn a_line_of_contact_keeps_both_ends() {
    let (low, high) = (vec3(-0.495, 0.75, 0.5), vec3(-0.495, 2.75, 0.5));
    let cases: [(_, Shape<Vec3>, _); 3] = [
        ("000 010", Capsule::new(low, high, 0.5).into(), 1.25),
        ("000 010", Cylinder::new(low, high, 0.5).into(), 1.25),
        ("000 001", Aabb::from_center(vec3(-0.49, 1.495, 0.7), vec3(0.5, 0.5, 1.0)).into(), 1.7),
    ];
    for (cells, body, length) in cases {
        for (name, level) in levels(cells) {
            let mut cache = ManifoldCache::new();
            let points = cache.update(&body, &level, 0.02)[0].points();
            let spans =
                points.iter().flat_map(|a| points.iter().map(|b| a.point_b.distance(b.point_b)));
            assert!((spans.fold(0.0, f32::max) - length).abs() < 1e-3, "{name}: {points:?}");
        }
    }
}

#[test]
fn a_shape_that_is_barely_in_a_crease_is_shallow() {
    let cone = |at: Vec3| Shape::from(Cone::new(at - Vec3::Y * 0.25, at + Vec3::Y * 0.25, 0.25));
    let [.., mesh] = boxes(vec3(0.5, 1.495, 0.25), vec3(0.5, 0.5, 1.0));
    for (cells, body, depth) in [
        ("012 101 112", cone(vec3(1.003, 1.247, 1.753)), 0.003),
        ("000 001 100 102 111 202 210", mesh, 0.005),
    ] {
        for (name, level) in levels(cells) {
            let found = contact(&body, &level).unwrap();
            assert!((found.depth - depth).abs() < 1e-4, "{name}: {found:?}");
        }
    }
}

#[test]
fn a_box_in_a_corner_has_a_manifold_on_the_floor_and_one_on_the_wall() {
    for (cells, center, half, wall) in [
        ("000 010 100", vec3(1.5, 1.5, 0.0), Vec3::splat(0.5), Vec3::X),
        ("101 110", vec3(1.0, 1.245, 1.25), vec3(0.5, 0.25, 0.25), Vec3::Z),
    ] {
        for (name, level) in levels(cells) {
            let mut cache = ManifoldCache::new();
            let found = cache.update(&Aabb::from_center(center, half), &level, 0.02);
            let has = |normal: Vec3| found.iter().any(|it| it.normal == normal);
            assert!(
                has(Vec3::Y) && has(wall) && !has(-Vec3::Y) && !has(-wall),
                "{name}: {found:?}"
            );
        }
    }
}

#[test]
fn equal_cubes_that_are_face_to_face_have_its_normal() {
    for ((name, a), (other, b)) in levels("001")
        .into_iter()
        .take(3)
        .flat_map(|a| levels("000").into_iter().take(3).map(move |b| (a.clone(), b)))
    {
        assert_eq!(
            contact(&a, &b).map(|it| (it.depth, it.normal)),
            Some((0.0, Vec3::Z)),
            "{name} on {other}"
        );
    }
}

#[test]
fn a_sunk_box_slides_along_the_foot_of_a_ramp() {
    let slab = Vec::from_iter((0..16).map(|cell| IVec3::new(cell % 4, -1, cell / 4)));
    for (slope, overlap) in
        [0.02, 0.1, 0.5].into_iter().flat_map(|slope| [4e-5, 2e-4, 3e-3].map(|by| (slope, by)))
    {
        let height = |x: f32| slope * (x - 2.0).max(0.0);
        let mesh = skin(&slab, |at| at + Vec3::Y * height(at.x));
        let heights = Vec::from_iter((0..25u8).map(|point| height(f32::from(point % 5))));
        let field = HeightField::new(Vec3::ZERO, [1.0; 2], 5, &heights).unwrap();
        let levels: [Shape<Vec3>; 3] =
            [field.into(), mesh.clone().into_solid().unwrap().into(), mesh.into()];
        for level in levels {
            for body in boxes(vec3(1.6 + overlap, 0.396, 1.1), Vec3::splat(0.4)) {
                assert_eq!(
                    sweep(&body, Vec3::Z * 1.5, &level),
                    None,
                    "{slope}, {overlap}: {body:?}"
                );
                let faces = [Vec3::Y, vec3(-slope, 1.0, 0.0).normalize()];
                for found in ManifoldCache::new().update(&body, &level, 0.02) {
                    assert!(
                        faces.iter().any(|face| face.distance(found.normal) < 1e-4),
                        "{slope}, {overlap}: {found:?}"
                    );
                }
            }
        }
    }
}
