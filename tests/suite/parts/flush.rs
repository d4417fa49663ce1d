//! Small scenes of flush, touching and abutting geometry, each with the answer that it must have.

use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::{cells, tiles};
use crate::support::random::Random;
use carom::glam::{DVec3, Quat, Vec2, Vec3, vec2, vec3};
use carom::prelude::*;
use carom::shapes::Polygon;
use std::f32::consts::FRAC_1_SQRT_2;

fn block<V: Vector>(min: V, max: V) -> Shape<V> {
    Aabb::new(min, max).into()
}

fn floor() -> Shape<Vec3> {
    block(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0))
}

fn corners(x: f32, y: f32, width: f32, height: f32) -> [Vec2; 4] {
    [vec2(x, y), vec2(x + width, y), vec2(x + width, y + height), vec2(x, y + height)]
}

fn rectangle(x: f32, y: f32, width: f32, height: f32) -> Polygon<Vec2> {
    Polygon::new(&corners(x, y, width, height)).unwrap()
}

/// One solid mesh of closed boxes, wound outward.
fn box_mesh(boxes: &[[Vec3; 2]]) -> TriMesh<Vec3> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for ends in boxes {
        for (x, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
            let (first, y, z) = (vertices.len() as u32, (x + 1) % 3, (x + 2) % 3);
            for (p, q) in [(0, 0), (1, 0), (1, 1), (0, 1)] {
                let mut corner = Vec3::ZERO;
                (corner[x], corner[y], corner[z]) = (ends[side][x], ends[p][y], ends[q][z]);
                vertices.push(corner);
            }
            let halves = [[[0, 2, 1], [0, 3, 2]], [[0, 1, 2], [0, 2, 3]]][side];
            triangles.extend(halves.map(|half| half.map(|i| first + i)));
        }
    }
    TriMesh::new(&vertices, &triangles).unwrap().into_solid().unwrap()
}

/// A cube of side 3 with a 2 by 1 by 2 box standing on it, as one mesh.
fn two_shells() -> TriMesh<Vec3> {
    box_mesh(&[[Vec3::ZERO, Vec3::splat(3.0)], [vec3(0.5, 3.0, 0.5), vec3(2.5, 4.0, 2.5)]])
}

/// A square of side 4, with a hole of area 1 whose corner lies on its lowest edge.
fn notched_square() -> Polygon<Vec2> {
    let hole = [vec2(2.0, 0.0), vec2(3.0, 1.0), vec2(1.0, 1.0)];
    Polygon::with_holes(&corners(0.0, 0.0, 4.0, 4.0), &[hole]).unwrap()
}

/// A level floor of two boxes, which meet at x = 0.
fn two_slabs() -> Compound<Vec2> {
    Compound::new([-4.0, 0.0].map(|x| block(vec2(x, -2.0), vec2(x + 4.0, 0.0)))).unwrap()
}

#[track_caller]
fn assert_contact<V: Vector<Scalar = f32>>(got: Option<Contact<V>>, depth: f32, normal: V) {
    let got = got.map(|got| (got.depth, got.normal));
    let is_right = got.is_some_and(|got| (got.0 - depth).abs() < 1e-4 && got.1.dot(normal) > 0.999);
    assert!(is_right, "want depth {depth} along {normal:?}, got {got:?}");
}

#[track_caller]
fn assert_stops_at_once<V: Vector<Scalar = f32>>(got: Option<SweepHit<V>>) {
    let got = got.map(|hit| hit.fraction);
    assert!(got == Some(0.0), "want a hit at fraction 0, got {got:?}");
}

fn voxels(cells: &[[i32; 3]]) -> Tiles<Vec3> {
    tiles(cells.iter().copied())
}

/// A point anywhere else would brake a rolling ball.
#[test]
fn manifold_of_ball_on_flat_mesh_is_under_its_center() {
    let vertices = [-Vec3::Z, Vec3::Z, -Vec3::X, Vec3::X];
    let ground = TriMesh::new(&vertices, &[[0, 2, 1], [0, 1, 3]]).unwrap();
    let (ball, foot, mut got) = (Ball::new(vec3(-0.1, 0.5, 0.0), 0.5), Vec3::X * -0.1, Vec::new());
    manifolds(&ball, &ground, 0.02, |m| {
        got.extend(m.points().iter().map(|p| (p.point_a, m.normal)))
    });
    let is_foot = |&(point, normal): &(Vec3, Vec3)| point.distance(foot) < 1e-3 && normal.y > 0.999;
    assert!(!got.is_empty() && got.iter().all(is_foot), "want only {foot} along y, got {got:?}");
}

#[test]
fn manifold_of_mesh_on_box_has_the_box_normal() {
    let first = [vec3(0.198, 0.008, 0.735), vec3(0.199, 0.037, 0.687), vec3(0.244, 0.02, 0.736)];
    let vertices = [&first[..], &[vec3(0.198, 0.0, 0.793), vec3(0.249, 0.012, 0.791)]].concat();
    let (mesh, mut got) = (TriMesh::new(&vertices, &[[0, 1, 2], [3, 0, 4]]).unwrap(), Vec::new());
    manifolds(&mesh, &floor(), 0.02, |patch| got.push(patch.normal));
    assert!(!got.is_empty() && got.iter().all(|n| n.y > 0.999), "want only y, got {got:?}");
}

#[test]
fn polygon_cannot_sink_into_flush_polygon() {
    let (above, below) = (rectangle(0.0, 1.0, 1.0, 1.0), rectangle(0.0, 0.0, 1.0, 1.0));
    assert_stops_at_once(sweep(&above, Vec2::Y * -4.0, &below));
}

#[test]
fn mesh_cannot_sink_into_flush_mesh() {
    let above = box_mesh(&[[Vec3::ZERO, Vec3::ONE]]);
    let below = box_mesh(&[[-Vec3::Y, vec3(1.0, 0.0, 1.0)]]);
    assert_stops_at_once(sweep(&above, Vec3::Y * -0.1, &below));
}

#[test]
fn voxels_cannot_pass_through_flush_voxels() {
    let (pair, row) = (voxels(&[[2, 0, 0], [0, 2, 0]]), voxels(&[[0, 1, 0], [1, 1, 0], [2, 1, 0]]));
    assert_stops_at_once(sweep(&pair, Vec3::Y * 4.0, &row));
}

#[test]
fn polygon_skims_level_polygon() {
    let (sled, ground) = (rectangle(0.25, 0.0, 0.5, 0.5), rectangle(2.0, -1.0, 2.0, 1.0));
    let got = sweep(&sled, Vec2::X * 4.0, &ground).map(|hit| (hit.fraction, hit.normal));
    assert!(got.is_none(), "want no hit, got {got:?}");
}

#[test]
fn shallow_overlap_of_polygons_is_shallow() {
    let got = contact(&rectangle(0.0, 0.0, 1.0, 1.0), &rectangle(0.99, 0.0, 1.0, 1.0));
    assert_contact(got, 0.01, -Vec2::X);
}

#[test]
fn touching_voxels_have_no_depth() {
    let on_top = (voxels(&[[2, 1, 1]]), voxels(&[[1, 0, 0], [2, 1, 0]]));
    let between = (voxels(&[[1, 1, 0], [2, 1, 0]]), voxels(&[[1, 0, 0], [2, 2, 0]]));
    let got = [on_top, between].map(|(a, b)| contact(&a, &b).unwrap().depth);
    assert!(got.iter().all(|depth| depth.abs() < 1e-5), "want 0 and 0, got {got:?}");
}

#[test]
fn coincident_meshes_have_depth() {
    let cube = |x: f32| [vec3(x, 2.0, 0.0), vec3(x + 1.0, 3.0, 1.0)];
    let got = contact(&box_mesh(&[cube(0.0)]), &box_mesh(&[cube(1.0), cube(0.0)])).unwrap().depth;
    assert!(got > 0.999, "want a depth of at least 1, got {got}");
}

#[test]
fn deep_overlap_of_tiles_is_deep() {
    let (mut tile, mut bend) =
        (Tiles::new(vec2(0.02, 0.5), Vec2::ONE), Tiles::new(Vec2::ZERO, Vec2::ONE));
    tile.set([0, 0].into(), true);
    [[0, 0], [1, 0], [1, 1]].into_iter().for_each(|cell| bend.set(cell.into(), true));
    // The same square as an `Aabb` gets this answer.
    assert_contact(contact(&tile, &bend), 0.5, Vec2::Y);
}

#[test]
fn touching_shells_push_outward() {
    assert_contact(contact(&Ball::new(vec3(2.8, 2.95, 1.5), 0.1), &two_shells()), 0.15, Vec3::Y);
    assert_contact(contact(&Ball::new(vec3(2.7, 2.98, 1.5), 0.1), &two_shells()), 0.12, Vec3::Y);
}

#[test]
fn touching_shells_add_their_volumes() {
    let got = two_shells().measure();
    assert!((got - 31.0).abs() < 1e-3, "want 31, got {got}");
}

#[test]
fn touching_shells_contain_a_ball_on_their_joint() {
    assert!(contains(&two_shells(), &Ball::new(vec3(1.5, 3.0, 1.5), 0.05)), "want true");
}

#[test]
fn polygon_with_touching_hole_has_its_area() {
    let got = notched_square().measure();
    assert!((got - 15.0).abs() < 1e-4, "want 15, got {got}");
}

#[test]
fn polygon_with_touching_hole_pushes_outward() {
    assert_contact(contact(&Ball::new(vec2(0.5, 0.05), 0.1), &notched_square()), 0.15, -Vec2::Y);
}

#[test]
fn figure_eight_pushes_outward_from_both_lobes() {
    let points = [Vec2::ZERO, vec2(100.0, 100.0), vec2(100.0, 0.0), vec2(0.0, 100.0)];
    let eight = Polyline::closed(&points).unwrap().into_solid().unwrap();
    for (x, way) in [(20.0, vec2(1.0, -1.0)), (80.0, vec2(-1.0, -1.0))] {
        let got = contact(&Ball::new(vec2(x, 22.0), 5.0), &eight);
        assert_contact(got, 5.0 + 2.0 * FRAC_1_SQRT_2, way * FRAC_1_SQRT_2);
    }
}

#[test]
fn sunk_box_slides_over_compound_seam() {
    let sunk = Aabb::new(vec2(-1.5, -0.01), vec2(-0.5, 0.99));
    let got = sweep(&sunk, Vec2::X * 2.0, &two_slabs()).map(|hit| (hit.fraction, hit.normal));
    assert!(got.is_none(), "want no hit, got {got:?}");
}

#[test]
fn compound_seam_gives_no_normal() {
    let post = Aabb::new(vec2(-0.1, -0.2), vec2(0.1, 0.8));
    assert_contact(contact(&post, &two_slabs()), 0.2, Vec2::Y);
}

#[test]
fn a_ball_that_is_leaving_an_edge_does_so_on_tiles_as_on_a_box() {
    let ball = Ball::new(vec3(5.288_875_6, -0.375_811_58, 1.548_778_7), 0.485_235_12);
    let motion = vec3(-4.278_149_6, -3.275_614_7, -0.586_331_1);
    assert_eq!(sweep(&ball, motion, &Aabb::new(Vec3::ZERO, vec3(5.0, 1.0, 3.0))), None);
    assert_eq!(sweep(&ball, motion, &tiles::<Vec3>(cells::<Vec3>([5, 1, 3]))), None);
}

#[test]
fn voxels_whose_corner_is_a_rounding_above_a_vertex_have_the_floors_normal() {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (0.0, 0.0)];
    let fan = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]];
    let floor =
        TriMesh::new(&corners.map(|(x, z)| vec3(x * 4.0 - 2.0, 0.0, z * 4.0 + 2.0)), &fan).unwrap();
    let (voxels, random) = (tiles::<Vec3>(cells::<Vec3>([2, 2, 2])), &mut Random(1));
    for _ in 0..200 {
        let upright = Quat::from_rotation_arc(Vec3::ONE.normalize(), Vec3::Y);
        let turn = Quat::from_scaled_axis(random.point(0.25)) * upright;
        let body = Posed::new(&voxels, Pose::from_quat(vec3(-2.0, 5e-17, 2.0), turn));
        let found = contact_within(&body, &floor, 0.01).unwrap();
        assert!(found.normal.abs_diff_eq(Vec3::Y, 1e-4), "{turn}: {found:?}");
    }
}

#[test]
fn a_ray_from_the_limit_of_touching_does_not_leave_by_a_seam() {
    let block = |x: f64| Aabb::new(DVec3::X * x, DVec3::ONE + DVec3::X * x).into();
    let blocks = Compound::new([block(0.0), block(1.0)]).unwrap();
    for step in 0..200 {
        let origin = DVec3::new(f64::from(step) * -1e-16, 0.5, 0.5);
        let hit = cast_ray(&Ray::new(origin, DVec3::X).finding_exits(), &blocks).unwrap();
        assert!((hit.distance - 1.0).abs() > 0.99, "{origin}: {hit:?}");
    }
}

#[test]
fn a_solid_mesh_is_deep_in_its_twin() {
    let random = &mut seeded(2);
    for round in 0..rounds(60) {
        let hull = ConvexHull::from_points(&random.points::<Vec3>(4 + round % 4, 1.0)).unwrap();
        let triangles =
            Vec::from_iter(hull.faces().map(|face| <[u32; 3]>::try_from(face).unwrap()));
        let mesh =
            TriMesh::new(&Vec::from_iter(hull.points()), &triangles).unwrap().into_solid().unwrap();
        let (found, least) = (contact(&mesh, &mesh).unwrap(), contact(&hull, &hull).unwrap().depth);
        // A concave shape's depth is local, so it need only be about the least, and within the shape's size.
        assert!(
            (0.25 * least..=mesh.aabb().size().length()).contains(&found.depth),
            "{found:?} for {least}: {:?}",
            Vec::from_iter(hull.points())
        );
    }
}
