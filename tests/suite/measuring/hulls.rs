//! Hull construction, against brute force in integers.

use crate::support::random::Random;
use carom::glam::{DVec2, DVec3, IVec3, Vec2, Vec3, dvec3, ivec3};
use carom::{Error, prelude::*};
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::TAU;

type Corner = [i32; 3];

/// Few values, in a space, a plane or a line: full of repeats and of points in line or in plane.
fn lattice(random: &mut Random, dim: usize) -> Vec<IVec3> {
    let mut step =
        || IVec3::from([0, 1, 2].map(|i| (random.below(5) as i32 - 2) * i32::from(i < dim)));
    let steps = [step(), step(), step()];
    let steps = &steps[..random.pick(&[1, 2, 3, 3, 3])];
    let (count, reach) = (1 + random.below(22), 2 + random.below(3));
    (0..count).map(|_| steps.iter().map(|&step| step * random.below(reach) as i32).sum()).collect()
}

/// Every set of points on a supporting plane through three of them, by its outward normal.
fn supporting_planes(points: &[IVec3]) -> Vec<(IVec3, Vec<IVec3>)> {
    let mut planes = BTreeMap::new();
    for &a in points {
        for (&b, &c) in points.iter().flat_map(|b| points.iter().map(move |c| (b, c))) {
            let normal = (b - a).cross(c - a);
            if normal != IVec3::ZERO && points.iter().all(|&p| (p - a).dot(normal) <= 0) {
                let on: Vec<_> =
                    points.iter().filter(|&&p| (p - a).dot(normal) == 0).copied().collect();
                let key: Vec<Corner> = on.iter().map(IVec3::to_array).collect();
                planes.insert((key, normal.signum().to_array()), (normal, on));
            }
        }
    }
    planes.into_values().collect()
}

/// Whether `point` is in no segment or triangle of the others, which are all in one plane with it.
fn is_corner(point: IVec3, points: &[IVec3]) -> bool {
    let spokes: Vec<_> = points.iter().filter(|&&p| p != point).map(|&p| p - point).collect();
    let within = |a: IVec3, b: IVec3, c: IVec3| {
        let [ab, bc, ca] = [a.cross(b), b.cross(c), c.cross(a)].map(|turn| turn.as_dvec3());
        (ab == DVec3::ZERO && a.dot(b) < 0) || (ab.dot(bc) > 0.0 && ab.dot(ca) > 0.0)
    };
    !spokes.iter().any(|&a| spokes.iter().any(|&b| spokes.iter().any(|&c| within(a, b, c))))
}

fn corners_in_plane(points: &[IVec3]) -> BTreeSet<Corner> {
    points.iter().filter(|&&point| is_corner(point, points)).map(IVec3::to_array).collect()
}

fn hull_at_scale<V: Vector>(points: &[IVec3], scale: f64) -> (Vec<IVec3>, Vec<Vec<u32>>) {
    let convert = |p: &IVec3| V::from_fn(|i| V::Scalar::from_f64(f64::from(p[i]) * scale));
    let hull = ConvexHull::from_points(&points.iter().map(convert).collect::<Vec<_>>()).unwrap();
    let back =
        |p: V| [0, 1, 2].map(|i| if i < V::DIM { (p[i].to_f64() / scale) as i32 } else { 0 });
    (hull.points().map(back).map(IVec3::from).collect(), hull.faces().map(Vec::from).collect())
}

#[test]
fn faces_in_space_are_the_supporting_planes() {
    let mut random = Random(1);
    for _ in 0..1500 {
        let points = lattice(&mut random, 3);
        let (corners, faces) = hull_at_scale::<Vec3>(&points, 1.0);
        let planes = supporting_planes(&points);
        assert_eq!(faces.len(), planes.len(), "{points:?}");
        let mut expected = if planes.is_empty() { corners_in_plane(&points) } else { [].into() };
        for (normal, on) in planes {
            let wanted = corners_in_plane(&on);
            let matches = |face: &Vec<u32>| {
                let at = |i: usize| corners[face[i % face.len()] as usize];
                let turn = |i| (at(i + 1) - at(i)).cross(at(i + 2) - at(i + 1)).as_dvec3();
                face.len() == wanted.len()
                    && (0..face.len()).all(|i| {
                        wanted.contains(&at(i).to_array()) && turn(i).dot(normal.as_dvec3()) > 0.0
                    })
            };
            assert!(faces.iter().any(matches), "{points:?}");
            expected.extend(wanted);
        }
        assert!(corners.iter().all(|corner| expected.contains(&corner.to_array())), "{points:?}");
        assert_eq!(corners.len(), expected.len(), "{points:?}");
    }
}

#[test]
fn corners_in_the_plane_run_anticlockwise() {
    let mut random = Random(2);
    for _ in 0..1500 {
        let points = lattice(&mut random, 2);
        let (corners, edges) = hull_at_scale::<Vec2>(&points, 1.0);
        let expected = corners_in_plane(&points);
        assert_eq!(corners.iter().map(IVec3::to_array).collect::<BTreeSet<_>>(), expected);
        assert_eq!(corners.len(), expected.len());
        assert_eq!(edges.len(), if corners.len() == 1 { 0 } else { corners.len() });
        for edge in edges {
            let [a, b] = [0, 1].map(|end| corners[edge[end] as usize]);
            assert!(points.iter().all(|&p| (b - a).cross(p - a).z >= 0), "{points:?}");
        }
    }
}

#[test]
fn order_inner_points_and_scale_make_no_difference() {
    let mut random = Random(3);
    for _ in 0..300 {
        let mut points = lattice(&mut random, 3);
        let (solid, flat) =
            (hull_at_scale::<Vec3>(&points, 1.0), hull_at_scale::<Vec2>(&points, 1.0));
        assert_eq!(hull_at_scale::<Vec3>(&solid.0, 1.0), solid);
        points.reverse();
        for scale in [f64::from_bits(1), 0.5f64.powi(500), 2f64.powi(1010)] {
            assert_eq!(hull_at_scale::<DVec3>(&points, scale), solid);
            assert_eq!(hull_at_scale::<DVec2>(&points, scale), flat);
        }
    }
}

/// There, rounding hides which side of a plane a point is on.
#[test]
fn distance_from_the_origin_makes_no_difference() {
    let mut random = Random(4);
    for _ in 0..100 {
        let reach = random.pick(&[3.0, 1e3, 1e6]);
        let points: Vec<_> = (0..200).map(|_| random.point::<DVec3>(reach).round()).collect();
        let offset = random.point::<DVec3>(4e15).round();
        let moved: Vec<_> = points.iter().map(|point| point + offset).collect();
        let [near, far] = [&points, &moved].map(|points| ConvexHull::from_points(points).unwrap());
        assert!(far.points().map(|point| point - offset).eq(near.points()));
        assert!(far.faces().eq(near.faces()));
    }
}

#[test]
fn large_inputs_keep_every_corner() {
    let count = 10_000;
    let circle = |z: f64| {
        (0..count).map(move |i| DVec2::from_angle(TAU * i as f64 / count as f64).extend(z))
    };
    let sizes = |points: Vec<DVec3>| {
        let hull = ConvexHull::from_points(&points).unwrap();
        let edges = hull.faces().map(<[u32]>::len).sum::<usize>() / 2;
        assert_eq!(hull.points().len() + hull.faces().len(), edges + 2, "Euler's formula");
        (hull.points().len(), hull.faces().len())
    };
    assert_eq!(sizes(circle(0.0).chain(circle(1.0)).collect()), (2 * count, count + 2));
    assert_eq!(sizes(circle(0.0).chain([DVec3::Z * 1e-9]).collect()), (count + 1, count + 1));
    let moment_curve = (0..count).map(|i| i as f64).map(|t| dvec3(t, t * t, t * t * t));
    assert_eq!(sizes(moment_curve.collect()), (count, 2 * count - 4));
    let block = (0..8000).map(|i| ivec3(i % 20, i / 20 % 20, i / 400).as_dvec3());
    assert_eq!(sizes(block.collect()), (8, 6));
}

#[test]
fn scaling_stretches_mirrors_and_flattens() {
    let hull = ConvexHull::from_points(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]).unwrap();
    let mirrored = hull.scaled(Vec3::new(-2.0, 3.0, 1.0)).unwrap();
    assert!(mirrored.points().eq([Vec3::X * -2.0, Vec3::ZERO, Vec3::Z, Vec3::Y * 3.0]));
    assert!(mirrored.normals().any(|normal| normal == Vec3::X));
    assert_eq!(hull.scaled(Vec3::new(1.0, 0.0, 1.0)).unwrap().faces().len(), 2);
    assert!(matches!(hull.scaled(Vec3::NAN), Err(Error::NotFinite { .. })));
}

#[test]
fn bad_points_are_refused() {
    assert!(matches!(ConvexHull::<Vec3>::from_points(&[]), Err(Error::TooFew { .. })));
    let refused = ConvexHull::from_points(&[Vec2::ZERO, Vec2::INFINITY]);
    assert!(matches!(refused, Err(Error::NotFinite { index: Some(1), .. })));
}

#[test]
fn a_mirrored_mesh_keeps_its_front_outside() {
    let mesh = TriMesh::new(&[Vec3::X, Vec3::Y, Vec3::Z], &[[0, 1, 2]]).unwrap();
    let ray = Ray::between(Vec3::new(-2.0, 1.0, 1.0), Vec3::ZERO).ignoring_back_faces();
    let hit = cast_ray(&ray, &mesh.scaled(Vec3::new(-2.0, 1.0, 1.0)).unwrap()).unwrap();
    assert!(hit.point.abs_diff_eq(Vec3::new(-2.0, 1.0, 1.0) / 3.0, 1e-6));
}
