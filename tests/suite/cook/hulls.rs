use crate::long_runs::{rounds, seeded};
use crate::support::random::Random;
use carom::cook::{simplify_hull, split_hull};
use carom::glam::{DVec2, DVec3, Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::HalfSpace;

/// Round, on a lattice, thin or flat; small, large or far away. Also gives its size.
fn any_hull<V: Vector>(random: &mut Random) -> (ConvexHull<V>, f64) {
    let (kind, count) = (random.below(5), random.pick(&[1, 2, 5, 30, 200]));
    let (scale, offset) =
        random.pick(&[(1.0, 0.0), (1.0, 0.0), (1e-9, 0.0), (1e9, 0.0), (1.0, 100.0)]);
    let across = random.direction::<V>();
    let point = |_| {
        let point = random.direction::<V>();
        let point = match kind {
            0 => V::from_fn(|axis| V::Scalar::from_f64((point[axis].to_f64() * 2.0).round() / 2.0)),
            1 => point - across * point.dot(across) * V::Scalar::from_f64(0.999),
            2 => V::from_fn(|axis| if axis == 0 { V::Scalar::ZERO } else { point[axis] }),
            _ => point,
        };
        (point + V::splat(V::Scalar::from_f64(offset))) * V::Scalar::from_f64(scale)
    };
    (ConvexHull::from_points(&Vec::from_iter((0..count).map(point))).unwrap(), scale)
}

fn extent<V: Vector>(hull: &ConvexHull<V>, way: V) -> f64 {
    let height = |point: V| (0..V::DIM).map(|axis| point[axis].to_f64() * way[axis].to_f64()).sum();
    hull.points().map(height).fold(f64::MIN, f64::max)
}

fn in_every_space(usual: usize, checks: [fn(u64); 4]) {
    (0..rounds(usual) as u64).for_each(|seed| checks[seed as usize % 4](seed));
}

#[test]
fn a_simplified_hull_encloses_the_original_closely() {
    fn check<V: Vector>(seed: u64) {
        let random = &mut seeded(seed);
        let ((hull, size), most) = (any_hull::<V>(random), random.pick(&[4, 5, 8, 13, 64]));
        let simple =
            simplify_hull(&hull, most).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(simple.points().len() <= most, "seed {seed}");
        let allowed = match most {
            64 => 0.15,
            13 => 0.6,
            8 => 1.3,
            _ => 5.0,
        };
        for way in (0..50).map(|_| random.direction()).chain(simple.normals()) {
            let gap = (extent(&simple, way) - extent(&hull, way)) / size;
            assert!(gap >= -1e-13 && gap < allowed, "seed {seed}: {gap} with {most}");
        }
    }
    in_every_space(600, [check::<Vec2>, check::<Vec3>, check::<DVec2>, check::<DVec3>]);
    assert!(
        simplify_hull(&ConvexHull::from_points(&[Vec2::ZERO, Vec2::X, Vec2::Y]).unwrap(), 2)
            .is_err()
    );
}

#[test]
fn a_simplified_ball_is_near_to_the_best_possible() {
    fn gap<V: Vector>(count: usize) -> f64 {
        // The bounds are for this sample of a ball. Another may be a little past them.
        let random = &mut Random(1);
        let ball =
            ConvexHull::from_points(&Vec::from_iter((0..2000).map(|_| random.direction::<V>())));
        let simple = simplify_hull(&ball.unwrap(), count).unwrap();
        simple.points().map(|corner| corner.length().to_f64() - 1.0).fold(0.0, f64::max)
    }
    for count in [3, 4, 5, 6, 12, 30] {
        let regular = 1.0 / (std::f64::consts::PI / count as f64).cos() - 1.0;
        assert!(gap::<Vec2>(count) < 1.1 * regular, "{count}");
    }
    // Fejes Tóth's bound on the ratio of a polyhedron's outer and inner radii.
    for count in [4, 6, 8, 12, 16, 32, 64, 200] {
        let angle = std::f64::consts::PI / 6.0 * count as f64 / (count - 2) as f64;
        let (found, best) = (gap::<Vec3>(count), 3f64.sqrt() * angle.tan() - 1.0);
        assert!(found < 2.0 * best, "{count}: {found} against {best}");
    }
}

#[test]
fn a_long_or_flat_hull_is_simplified_as_closely_as_by_its_box() {
    let random = &mut seeded(2);
    for radii in
        [[5.0, 0.1, 0.1], [1.0, 1.0, 0.0], [0.01, 3.0, 3.0], [5.0, 0.5, 0.05]].map(Vec3::from)
    {
        let points = Vec::from_iter((0..2000).map(|_| random.direction::<Vec3>() * radii));
        let hull = ConvexHull::from_points(&points).unwrap();
        let gap = |corner: Vec3| closest_point(&hull, corner).distance(corner);
        for count in [8, 12, 16] {
            let found = simplify_hull(&hull, count).unwrap().points().map(gap).fold(0.0, f32::max);
            assert!(found < 1.25 * gap(radii), "{radii} with {count}: {found}");
        }
    }
}

#[test]
fn the_parts_of_a_split_hull_are_on_their_sides_and_add_up() {
    fn check<V: Vector>(seed: u64) {
        let random = &mut seeded(seed);
        let (hull, size) = any_hull::<V>(random);
        let (corner, along) = (random.pick(&Vec::from_iter(hull.points())), random.below(V::DIM));
        let (axis, tilted) =
            (V::from_fn(|axis| V::Scalar::from_f64(f64::from(axis == along))), random.direction());
        let (point, normal) =
            (random.pick(&[corner, hull.centroid()]), random.pick(&[axis, tilted]));
        let parts = split_hull(&hull, &HalfSpace::new(point, normal));
        let on_plane = ConvexHull::from_points(&[point]).unwrap();
        let slack = size * V::Scalar::EPSILON.to_f64() * 1000.0;
        for (part, way) in parts.iter().zip([normal, -normal]) {
            assert!(
                part.iter().all(|part| extent(part, way) <= extent(&on_plane, way) + slack),
                "seed {seed}"
            );
        }
        let sum = parts.iter().flatten().map(|part| part.measure().to_f64()).sum::<f64>();
        assert!(
            (sum - hull.measure().to_f64()).abs() <= slack * size.powi(V::DIM as i32 - 1),
            "seed {seed}"
        );
        for way in (0..20).map(|_| random.direction()) {
            let most =
                parts.iter().flatten().map(|part| extent(part, way)).fold(f64::MIN, f64::max);
            assert!((most - extent(&hull, way)).abs() <= slack, "seed {seed}");
        }
    }
    in_every_space(1000, [check::<Vec2>, check::<Vec3>, check::<DVec2>, check::<DVec3>]);
}
