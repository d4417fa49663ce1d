//! What is particular to `Scaled`. Its queries are under every property test, as the kinds `scaled` and `scaled-many`.

use crate::support::random::Random;
use carom::glam::{DQuat, DVec2, DVec3, IVec3, dvec2, dvec3};
use carom::prelude::*;
use carom::shapes::{Cylinder, HalfSpace};
use std::f64::consts::{PI, TAU};

const FACTORS: DVec3 = dvec3(3.0, -0.5, 2.0);

fn prism(sides: u32) -> ConvexHull<DVec3> {
    let corner = |i: u32| {
        let (sin, cos) = (f64::from(i / 2) / f64::from(sides) * TAU).sin_cos();
        dvec3(cos, f64::from(i % 2) * 2.0 - 1.0, sin)
    };
    ConvexHull::from_points(&Vec::from_iter((0..2 * sides).map(corner))).unwrap()
}

#[test]
fn an_ellipsoid_has_the_published_mass_and_an_outline_on_its_surface() {
    let ellipsoid = Scaled::new(Ball::new(DVec3::ONE, 1.0), FACTORS);
    let (found, mass) = (ellipsoid.mass_properties(1.0), 4.0 * PI);
    assert!((found.mass - mass).abs() < 1e-13 && found.centroid.abs_diff_eq(FACTORS, 1e-14));
    for axis in 0..3 {
        let wanted = mass / 5.0 * (FACTORS.length_squared() - FACTORS[axis].powi(2));
        assert!((found.inertia_tensor()[axis][axis] - wanted).abs() < 1e-12);
    }
    let mut lines = 0;
    ellipsoid.outline(|from, _| {
        assert!(((from / FACTORS).distance(DVec3::ONE) - 1.0).abs() < 1e-14);
        lines += 1;
    });
    assert!(lines > 30);
    let ellipse = Scaled::new(Ball::new(DVec2::ONE, 1.0), dvec2(-3.0, 2.0)).mass_properties(1.0);
    assert!((ellipse.moment_of_inertia() - 6.0 * PI * 13.0 / 4.0).abs() < 1e-12);
}

#[test]
fn every_solid_grows_by_the_product_of_the_factors() {
    let turn = Pose::from_quat(DVec3::X, DQuat::from_rotation_z(0.6));
    let mut tiles = Tiles::new(DVec3::ZERO, DVec3::ONE);
    [IVec3::ZERO, IVec3::X, IVec3::ONE].into_iter().for_each(|cell| tiles.set(cell, true));
    let cube = Aabb::new(DVec3::ZERO, DVec3::ONE);
    let solids: [Shape<DVec3>; 6] = [
        prism(40).into(),
        Rounded::new(cube, 0.5).into(),
        Cylinder::new(DVec3::ZERO, DVec3::ONE, 0.5).into(),
        Compound::new([cube.into(), Ball::new(DVec3::X * 3.0, 1.0).into()]).unwrap().into(),
        HeightField::new(DVec3::ZERO, [1.0; 2], 2, &[1.0, 2.0, 3.0, 1.0])
            .unwrap()
            .with_base(0.0)
            .unwrap()
            .into(),
        tiles.into(),
    ];
    for solid in solids.into_iter().flat_map(|it| [Posed::new(it.clone(), turn).into(), it]) {
        let scaled = Scaled::new(&solid, FACTORS);
        assert!((scaled.measure() / solid.measure() - 3.0).abs() < 1e-11, "{solid:?}");
        assert!(scaled.centroid().abs_diff_eq(solid.centroid() * FACTORS, 1e-11), "{solid:?}");
    }
}

#[test]
fn shared_faces_rest_on_several_points() {
    let shapes: [(Shape<DVec3>, usize); 4] = [
        (prism(40).into(), 4),
        (Cylinder::new(-DVec3::Y, DVec3::Y, 1.0).into(), 4),
        (Rounded::new(Aabb::from_center(DVec3::ZERO, DVec3::splat(0.5)), 0.5).into(), 4),
        (Capsule::new(-DVec3::X, DVec3::X, 1.0).into(), 2),
    ];
    let corners = [dvec3(-50.0, -0.49, -40.0), dvec3(0.0, -0.49, 90.0), dvec3(50.0, -0.49, -40.0)];
    let floors: [Shape<DVec3>; 3] = [
        Aabb::new(DVec3::splat(-9.0), dvec3(9.0, -0.49, 9.0)).into(),
        HalfSpace::new(corners[0], DVec3::Y).into(),
        TriMesh::new(&corners, &[[0, 1, 2]]).unwrap().into(),
    ];
    for ((shape, count), floor) in
        shapes.iter().flat_map(|it| floors.iter().map(move |floor| (it, floor)))
    {
        let mut cache = ManifoldCache::new();
        let found = cache.update(&Scaled::new(shape, FACTORS), floor, 0.02);
        assert!(found.len() == 1 && found[0].points().len() == *count, "{shape:?}: {found:?}");
        assert!(
            found[0].points().iter().all(|point| (point.depth - 0.01).abs() < 1e-6),
            "{found:?}"
        );
    }
}

#[test]
fn a_mirrored_mesh_keeps_its_fronts_and_its_parts() {
    let corners = [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    let mesh = TriMesh::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]).unwrap();
    let nested =
        Compound::new([Ball::new(DVec3::splat(90.0), 1.0).into(), mesh.clone().into()]).unwrap();
    let outer = Compound::new([Scaled::new(nested, FACTORS).into()]).unwrap();
    let (scaled, copy, mut random) =
        (Scaled::new(&mesh, FACTORS), mesh.scaled(FACTORS).unwrap(), Random(3));
    for _ in 0..200 {
        let inside = DVec3::splat(0.2) * FACTORS;
        let outside = inside + random.direction::<DVec3>() * 9.0;
        assert_eq!(cast_ray(&Ray::between(inside, outside).ignoring_back_faces(), &scaled), None);
        let ray = Ray::between(outside, inside).ignoring_back_faces();
        let (hit, wanted) = (cast_ray(&ray, &scaled).unwrap(), cast_ray(&ray, &copy).unwrap());
        assert!(hit.part == wanted.part && hit.normal.abs_diff_eq(wanted.normal, 1e-12));

        let (Shape::Scaled(child), part) =
            outer.child(cast_ray(&ray, &outer).unwrap().part).unwrap()
        else {
            panic!()
        };
        let Shape::Compound(nested) = child.shape() else { panic!() };
        assert_eq!((part.index(), nested.child(part).unwrap().1), (1, wanted.part));
    }
}

#[test]
fn instances_share_their_data() {
    let hull = prism(500);
    let triangles = Vec::from_iter((0..998).map(|first| [first, first + 1, first + 2]));
    let mesh = TriMesh::new(&Vec::from_iter(hull.points()), &triangles).unwrap();
    let compound = Compound::new(vec![Shape::from(hull.clone()); 3]).unwrap();
    for shape in [Shape::from(hull), mesh.into(), compound.into()] {
        let mut instances = Vec::with_capacity(500);
        let counted = allocation_counter::measure(|| {
            for size in 1..=500 {
                let scaled = Shape::from(Scaled::new(shape.clone(), FACTORS * f64::from(size)));
                assert!(intersects(&scaled, &Ball::new(DVec3::ZERO, 9000.0)));
                instances.push(scaled);
            }
        });
        assert!(counted.bytes_current < 1_000_000, "{counted:?}");
    }
}

#[test]
fn bad_factors_and_endless_nesting_are_invalid() {
    let ball = Shape::from(Ball::new(DVec2::X, 1.0));
    for factor in [0.0, -0.0, f64::NAN, f64::INFINITY] {
        let scaled = Scaled::new(&ball, dvec2(1.0, factor));
        assert!(scaled.validate().is_err() && !intersects(&scaled, &ball));
    }
    let flip = |shape| Shape::from(Scaled::new(shape, dvec2(-1.0, 1.0)));
    assert_eq!((0..100_001).fold(ball.clone(), |shape, _| flip(shape)).centroid(), -DVec2::X);

    let nest = |shape, _| flip(Posed::new(shape, Pose::IDENTITY).into());
    assert_eq!((0..8).fold(ball.clone(), nest).centroid(), DVec2::X);
    let error = (0..100_000).fold(ball, nest).validate().unwrap_err();
    assert!(error.to_string().contains("the limit is 8"), "{error}");
}
