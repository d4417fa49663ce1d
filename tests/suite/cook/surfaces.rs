//! Every kind of shape, as triangles and as cells.

use crate::long_runs::rounds;
use crate::support::catalogue::{Source, Space, every_kind};
use carom::cook::{tessellate, voxelize};
use carom::glam::{DVec3, Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::{Cylinder, HalfSpace};

#[test]
fn a_tessellation_is_within_its_tolerance_and_faces_outward() {
    for seed in 0..rounds(3) as u64 {
        let source = &mut Source::ordinary(seed);
        let mut shapes = every_kind::<DVec3>(source);
        shapes.push(Cylinder::new(DVec3::ONE, DVec3::ONE, 1.0).into());
        for mut shape in shapes {
            if let Shape::Compound(compound) = &shape {
                // Its other child is a segment, which has no triangles.
                shape = compound.children()[0].clone();
            }
            let tolerance = source.random.pick(&[0.1, 0.005]);
            let Ok(mesh) = tessellate(&shape, tolerance) else {
                assert!(matches!(shape, Shape::HalfSpace(_) | Shape::Segment(_)), "{shape:?}");
                continue;
            };
            assert!(
                mesh.vertices()
                    .iter()
                    .all(|&vertex| closest_point(&shape, vertex).distance(vertex) < 1e-7),
                "{shape:?}"
            );
            for _ in 0..50 {
                let on_surface = closest_point(&shape, source.random.direction::<DVec3>() * 30.0);
                let gap = closest_point(&mesh, on_surface).distance(on_surface);
                assert!(gap <= tolerance, "{gap} {shape:?}");
            }
            // By the divergence theorem, fronts that are outside give the volume.
            let (mut volume, mut area) = (0.0, 0.0);
            for [a, b, c] in
                mesh.triangles().iter().map(|it| it.map(|vertex| mesh.vertices()[vertex as usize]))
            {
                (volume, area) =
                    (volume + a.dot(b.cross(c)) / 6.0, area + (b - a).cross(c - a).length() / 2.0);
            }
            let wanted = shape.measure();
            assert!(
                wanted == 0.0 || (volume - wanted).abs() <= area * tolerance,
                "{volume} for {wanted}: {shape:?}"
            );
        }
    }
    let ball = Ball::new(Vec3::ZERO, 1.0);
    assert!(
        [0.0, 1e-5, -1.0, f32::NAN].iter().all(|&tolerance| tessellate(&ball, tolerance).is_err())
    );
    assert_eq!(tessellate(&ball.aabb(), 0.0).unwrap().triangles().len(), 12);
}

#[test]
fn voxels_are_the_cells_that_a_shape_overlaps() {
    fn check<V: Space>(seed: u64) {
        let source = &mut Source::ordinary(seed);
        for shape in every_kind::<V>(source)
            .into_iter()
            .filter(|shape| !matches!(shape, Shape::HalfSpace(_)))
        {
            let tiles =
                voxelize(&shape, source.point(), source.sizes::<V>() * V::Scalar::from_f64(0.4))
                    .unwrap();
            let near = (0..300).filter_map(|_| tiles.cell_at(source.random.point(5.0)));
            for cell in near.chain(tiles.cells().take(100)) {
                let Aabb { min, max } = tiles.cell_bounds(cell);
                let spare =
                    V::splat(V::Scalar::from_f64(if tiles.get(cell) { 1e-4 } else { -1e-4 }));
                assert_eq!(
                    intersects(&shape, &Aabb::new(min - spare, max + spare)),
                    tiles.get(cell),
                    "{cell:?} {shape:?}"
                );
            }
        }
    }
    for seed in 0..rounds(2) as u64 {
        check::<Vec2>(seed);
        check::<DVec3>(seed);
    }
}

#[test]
fn a_solid_leaves_out_the_cells_that_it_only_touches() {
    let (block, size) = (Aabb::new(Vec3::splat(-0.3), Vec3::splat(0.7)), Vec3::splat(0.1));
    let surface = tessellate(&block, 0.0).unwrap();
    let count = |shape: Shape<Vec3>| voxelize(&shape, Vec3::ZERO, size).map(|tiles| tiles.len());
    assert_eq!(
        [count(block.into()), count(surface.into_solid().unwrap().into())],
        [Ok(1000), Ok(1000)]
    );
    assert_eq!(count(Segment::new(Vec3::Y * 0.05, Vec3::Y * 0.25).into()), Ok(12));
    assert!(
        count(HalfSpace::new(Vec3::ZERO, Vec3::Y).into()).is_err()
            && count(Ball::new(Vec3::ZERO, 30.0).into()).is_err()
    );
    assert!(
        count(Ball::new(Vec3::X * 1e12, 0.0).into()).is_err()
            && voxelize(&block, Vec3::ZERO, Vec3::ZERO).is_err()
    );
}

#[test]
fn a_thin_solid_on_a_cell_boundary_fills_its_cells() {
    for (x, thickness) in [(0.0, 1e-6), (1000.0, 2e-4)] {
        let plate = Aabb::new(Vec3::X * x, Vec3::new(x + 10.0, thickness, 10.0));
        assert_eq!(voxelize(&plate, Vec3::ZERO, Vec3::ONE).unwrap().len(), 100);
    }
    assert_eq!(
        voxelize(&Ball::new(Vec3::splat(1e4), 0.01), Vec3::ZERO, Vec3::ONE).unwrap().len(),
        8
    );
}

#[test]
fn the_limit_on_triangles_follows_curves_and_not_length() {
    let end = Vec3::X * 100.0;
    assert!(tessellate(&Capsule::new(Vec3::ZERO, end, 0.05), 0.001).is_ok());
    assert!(tessellate(&carom::shapes::Cylinder::new(Vec3::ZERO, end, 1.0), 0.001).is_ok());
    let balls = Compound::new((0..100).map(|x| Ball::new(end * x as f32, 1.0).into())).unwrap();
    assert!(matches!(tessellate(&balls, 1e-4), Err(carom::Error::TooMany { .. })));
}
