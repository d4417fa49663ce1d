//! Rays and points where two shells, loops or children meet.

use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::glam::{Vec2, Vec3, vec2, vec3};
use carom::prelude::*;

/// The box from zero to (4, 2, 2) as two cubes, given in either order.
fn slabs() -> Vec<Shape<Vec3>> {
    let both = |xs: [f32; 2]| {
        let shells = xs.map(|x| {
            let shift = |facet: Vec<Vec3>| facet.into_iter().map(|at| at + Vec3::X * x).collect();
            skin(&mut Random(1), [2, 2, 2]).into_iter().map(shift).collect::<Vec<Vec<_>>>()
        });
        let cubes = xs.map(|x| Aabb::new(Vec3::X * x, vec3(x + 2.0, 2.0, 2.0)).into());
        [solid(Vec3::surface(&shells.concat())), Compound::new(cubes).unwrap().into()]
    };
    [both([0.0, 2.0]), both([2.0, 0.0])].concat()
}

#[test]
fn a_ray_at_the_rim_of_a_seam_gets_the_normal_of_the_top() {
    let rim = vec3(2.0, 2.0, 0.75);
    for (index, slab) in slabs().iter().enumerate() {
        for way in [-3.0, -1.0, -0.25, 0.0, 0.25, 1.0, 3.0].map(|x| vec3(x, 1.0, 0.0)) {
            let entry = cast_ray(&Ray::new(rim + way, -way), slab).unwrap();
            let exit = cast_ray(&Ray::new(rim - way * 0.5, way).finding_exits(), slab).unwrap();
            for hit in [entry, exit] {
                assert!(hit.point.abs_diff_eq(rim, 1e-6), "{index}, {way}: {hit:?}");
                assert_eq!(hit.normal, Vec3::Y, "{index}, {way}");
            }
        }
    }
}

#[test]
fn a_seam_gives_no_normal_to_a_ray_or_a_point_inside() {
    let ray = Ray::new(vec3(-1.0, 0.3, 0.7), vec3(1.0, 0.125, 0.0));
    for (index, slab) in slabs().iter().enumerate() {
        let mut hits = Vec::new();
        ray_hits(&ray, slab, |hit| hits.push((hit.point.x.round(), hit.normal)));
        let last = match slab {
            Shape::Compound(_) => (2.0, -ray.direction()),
            _ => (4.0, Vec3::X),
        };
        assert_eq!(hits, [(0.0, -Vec3::X), last], "{index}");
        for x in [1.875, 2.0, 2.125] {
            let surface = closest_surface(slab, vec3(x, 1.5, 1.0));
            assert_eq!((surface.distance, surface.normal), (-0.5, Vec3::Y), "{index}, {x}");
        }
    }
}

#[test]
fn both_lobes_of_a_figure_eight_face_outward() {
    let corners = [Vec2::ZERO, vec2(6.0, 6.0), vec2(6.0, -2.0), vec2(0.0, 4.0), Vec2::ZERO];
    let eight = solid(Vec2::surface(&corners.windows(2).map(<[_]>::to_vec).collect::<Vec<_>>()));
    for (x, above) in [(1.0, vec2(1.0, 1.0)), (5.0, vec2(-1.0, 1.0))] {
        let mut normals = Vec::new();
        ray_hits(&Ray::new(vec2(x, 9.0), -Vec2::Y), &eight, |hit| {
            normals.push(hit.normal.signum())
        });
        assert_eq!(normals, [above, above.with_y(-1.0)]);
    }
}

#[test]
fn a_ray_in_the_plane_of_a_triangle_gets_the_normal_of_an_edge() {
    let sheet = TriMesh::new(&[Vec3::ZERO, Vec3::X * 2.0, Vec3::Z * 2.0], &[[0, 1, 2]]).unwrap();
    let hit = cast_ray(&Ray::new(vec3(5.0, 0.0, 1.0), -Vec3::X), &sheet).unwrap();
    assert!(hit.normal.abs_diff_eq(vec3(1.0, 0.0, 1.0).normalize(), 1e-6), "{hit:?}");
}
