//! A flat floor of triangles, segments or tiles must act as one plane: no seam ever shows.

use crate::in_every_space;
use crate::long_runs::{rounds, seeded};
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::prelude::*;
use carom::shapes::HalfSpace;

in_every_space!(
    contacts_are_those_of_a_plane,
    sliding_is_never_a_hit,
    falling_hits_as_on_a_plane,
    sliding_still_hits_a_wall,
    a_box_rests_on_its_own_corners,
    a_cache_gives_a_sliding_shape_one_manifold,
    nothing_thin_slips_through_a_seam,
    a_mesh_rests_and_slides_too,
);

/// Floors whose top is at height 0, reaching 8 each way and at least 6 down.
fn floors<V: Space>(random: &mut Random) -> Vec<(&'static str, Shape<V>)> {
    let (size, corner) = ([16, 6, 16], vector::<V>(|axis| if axis == 1 { -6.0 } else { -8.0 }));
    let is_top = |facet: &Vec<V>| facet.iter().all(|corner| corner[1].to_f64() == 6.0);
    let top: Vec<Vec<V>> = skin(random, size).into_iter().filter(is_top).collect();
    // Halving some facets leaves T-junctions, and facets with no area between them.
    let split = |facet: &Vec<V>| {
        let middle = (facet[0] + facet[1]) * scalar::<V>(0.5);
        let with = |corner: usize| {
            (0..V::DIM).map(|i| if i == corner { middle } else { facet[i] }).collect()
        };
        let flat = if V::DIM == 2 { vec![middle; 2] } else { vec![facet[0], middle, facet[1]] };
        if random.below(2) == 0 { vec![with(1), flat, with(0)] } else { vec![facet.clone()] }
    };
    let untidy: Vec<Vec<V>> = top.iter().flat_map(split).collect();
    let mut floors = vec![("surface", V::surface(&top)), ("untidy surface", V::surface(&untidy))];
    floors.extend(V::blocks(random, size));
    floors.into_iter().map(|(name, floor)| (name, moved(&floor, corner))).collect()
}

/// A floor and the plane that it lies in, with a convex shape sunk into it; all under one pose.
struct Case<V: Space> {
    name: &'static str,
    floor: Shape<V>,
    plane: Shape<V>,
    body: Shape<V>,
    pose: Pose<V>,
    depth: f64,
    tolerance: f64,
}

impl<V: Space> Case<V> {
    fn describe(&self) -> String {
        format!("{} under {:?}, sunk by {}: {:?}", self.name, self.pose, self.depth, self.body)
    }

    fn up(&self) -> V {
        self.pose.transform_vector(up()).normalize_or_zero()
    }
}

fn for_each_case<V: Space>(
    seed: u64,
    depths: &[f64],
    mut check: impl FnMut(&Case<V>, &mut Random),
) {
    let random = &mut seeded(seed);
    let (floors, plane) = (floors::<V>(random), Shape::from(HalfSpace::new(V::ZERO, up())));
    for round in 0..rounds(600) {
        let ((name, floor), aligned) = (&floors[round % floors.len()], random.below(2) == 0);
        let (shape, depth) = (convex::<V>(random, aligned), random.pick(depths));
        let bounds = shape.aabb();
        // A surface pushes out whichever way is nearer.
        let depth = if name.contains("surface") {
            depth.min(0.4 * bounds.size()[1].to_f64())
        } else {
            depth
        };
        let mut place: V = if aligned { lattice(random, 2) } else { random.point(2.0) };
        place[1] = -bounds.min[1] - scalar::<V>(depth);
        let (shift, scale) = (random.point(5.0), scalar::<V>(random.pick(&[1.0, 0.75, 64.0])));
        let pose = if round % 3 == 0 {
            V::turned(random, shift).with_scale(scale)
        } else {
            Pose::IDENTITY
        };
        let [floor, plane, body] =
            [floor, &plane, &moved(&shape, place)].map(|shape| posed(shape, pose));
        let tolerance = pose.scale().to_f64() * (1e-6 + 64.0 * V::Scalar::EPSILON.to_f64());
        check(&Case { name, floor, plane, body, pose, depth, tolerance }, random);
    }
}

fn contacts_are_those_of_a_plane<V: Space>() {
    for_each_case::<V>(1, &[-0.02, 0.0, 1e-4, 0.01, 0.1, 0.25, 0.7, 2.25], |case, _| {
        let Case { floor, plane, body, tolerance, .. } = case;
        let (about, margin) = (&|| case.describe(), case.pose.scale() * scalar::<V>(0.05));
        let expected = contact_within(body, plane, margin).unwrap();
        let found = contact_within(body, floor, margin).unwrap_or_else(|| panic!("{}", about()));
        let mirrored = contact_within(floor, body, margin).unwrap().swapped();
        assert_eq!((found.depth, found.part_b), (mirrored.depth, mirrored.part_b), "{}", about());
        assert_near(found.normal.distance(case.up()), V::Scalar::ZERO, 2e-4, about);
        assert_near(found.depth, expected.depth, *tolerance, about);
        assert_near(
            distance(&Ball::new(found.point_a, V::Scalar::ZERO), body),
            V::Scalar::ZERO,
            *tolerance,
            about,
        );
        assert_near(
            closest_surface(floor, found.point_b).distance,
            V::Scalar::ZERO,
            *tolerance,
            about,
        );

        let mut deepest = -V::Scalar::INFINITY;
        contacts(body, floor, margin, |each| {
            assert_near(each.normal.distance(case.up()), V::Scalar::ZERO, 2e-4, about);
            deepest = deepest.max(each.depth);
        });
        assert_eq!(deepest, found.depth, "{}", about());
        let check = |manifold: Manifold<V>| {
            assert_near(manifold.normal.distance(case.up()), V::Scalar::ZERO, 2e-4, about);
            for point in manifold.points() {
                assert!(point.depth <= found.depth + scalar::<V>(*tolerance), "{}", about());
                assert_near(
                    closest_surface(floor, point.point_b).distance,
                    V::Scalar::ZERO,
                    *tolerance * 200.0,
                    about,
                );
            }
        };
        check(manifold(body, floor, margin).unwrap());
        manifolds(body, floor, margin, check);
    });
}

fn level_motion<V: Space>(random: &mut Random) -> V {
    let mut motion: V = if random.below(2) == 0 { lattice(random, 3) } else { random.point(3.0) };
    motion[1] = V::Scalar::ZERO;
    motion
}

fn sliding_is_never_a_hit<V: Space>() {
    for_each_case::<V>(2, &[-0.01, -1e-7, 0.0, 1e-7, 1e-4, 0.01, 0.2, 0.7], |case, random| {
        let lift = up::<V>() * scalar::<V>(random.pick(&[0.0, 0.0, 1e-3, 1.0]));
        let motion = case.pose.transform_vector(level_motion::<V>(random) + lift);
        assert_eq!(sweep(&case.body, motion, &case.floor), None, "{motion}: {}", case.describe());
        assert_eq!(sweep(&case.floor, -motion, &case.body), None, "{motion}: {}", case.describe());
    });
}

fn falling_hits_as_on_a_plane<V: Space>() {
    for_each_case::<V>(3, &[-1.0, -0.25, -1e-3, 0.0, 0.01, 0.7], |case, random| {
        let drop = up::<V>() * scalar::<V>(random.pick(&[1.5, 2.0, 1e3]));
        let motion = case.pose.transform_vector(level_motion::<V>(random) - drop);
        let about = &|| format!("{motion}: {}", case.describe());
        let expected = sweep(&case.body, motion, &case.plane).unwrap();
        let found = sweep(&case.body, motion, &case.floor).unwrap_or_else(|| panic!("{}", about()));
        assert_near(
            found.fraction * motion.length(),
            expected.fraction * motion.length(),
            4.0 * case.tolerance,
            about,
        );
        assert_near(found.normal.distance(case.up()), V::Scalar::ZERO, 2e-3, about);
    });
}

fn sliding_still_hits_a_wall<V: Space>() {
    let random = &mut seeded(4);
    let room = V::surface(&skin(random, [12, 8, 12]));
    let is_wall = |at: &[i32; 3]| at[0] == 12 || at[1] == -1;
    let walls =
        tiles::<V>(cells::<V>([13, 9, 12]).map(|[x, y, z]| [x, y - 1, z]).filter(is_wall)).into();
    for round in 0..rounds(300) {
        let (shape, depth) = (convex::<V>(random, round % 2 == 0), random.pick(&[0.0, 1e-7, 0.01]));
        // What is mostly under a surface leaves it downwards, and so passes under the wall. Rounding sinks nothing.
        let depth = f64::min(depth, 0.4 * shape.aabb().size()[1].to_f64() + 1e-7);
        let mut place = vector::<V>(|_| 6.0) + lattice(random, 1);
        place[1] = -shape.aabb().min[1] - scalar::<V>(depth);
        let (body, way) = (moved(&shape, place), vector::<V>(|axis| f64::from(axis == 0)));
        for level in [&room, &walls] {
            let about = &|| format!("sunk by {depth}: {body:?}");
            let hit = sweep(&body, way * scalar::<V>(16.0), level)
                .unwrap_or_else(|| panic!("{}", about()));
            let wall = Aabb::new(way * scalar::<V>(12.0), vector(|_| 12.0));
            let expected = sweep(&body, way * scalar::<V>(16.0), &wall).unwrap();
            assert_near(hit.fraction, expected.fraction, 1e-5, about);
            assert_near(hit.normal.distance(-way), V::Scalar::ZERO, 2e-3, about);
        }
    }
}

fn a_box_rests_on_its_own_corners<V: Space>() {
    let random = &mut seeded(5);
    for (name, floor) in floors::<V>(random) {
        let mut first_ids = None;
        for _ in 0..rounds(60) {
            let (mut center, half) = (lattice::<V>(random, 2), vector::<V>(|_| 0.75));
            center += random.point::<V>(1.0) * scalar::<V>(random.pick(&[0.0, 1e-4, 0.2]));
            center[1] = scalar::<V>(0.75 - random.pick(&[0.0, 0.01, -0.01]));
            let manifold =
                manifold(&Aabb::from_center(center, half), &floor, scalar::<V>(0.02)).unwrap();
            let about = &|| format!("{name} at {center}: {manifold:?}");
            assert_eq!(
                (manifold.normal, manifold.points().len()),
                (up(), 2 * (V::DIM - 1)),
                "{}",
                about()
            );
            for point in manifold.points() {
                assert_near(
                    (point.point_a - center).abs().distance(half),
                    V::Scalar::ZERO,
                    0.05,
                    about,
                );
            }
            let ids: Vec<_> = manifold.points().iter().map(|point| point.id).collect();
            assert_eq!(first_ids.get_or_insert(ids.clone()), &ids, "{}", about());
        }
    }
}

fn a_cache_gives_a_sliding_shape_one_manifold<V: Space>() {
    let random = &mut seeded(8);
    let half = vector::<V>(|axis| [2.0, 0.5, 1.0][axis]);
    let shapes: [(Shape<V>, usize); 2] = [
        (Aabb::from_center(V::ZERO, half).into(), 2 * (V::DIM - 1)),
        (Ball::new(V::ZERO, half[1]).into(), 1),
    ];
    for (name, floor) in floors::<V>(random) {
        for (shape, count) in &shapes {
            let (mut cache, mut first_ids) = (ManifoldCache::new(), None);
            let mut gone = 0.0f64;
            let (start, way) =
                (lattice::<V>(random, 2), level_motion::<V>(random).normalize_or_zero());
            for frame in 0..rounds(60) {
                // Back and forth, and never as far as the floor's edge.
                gone = (gone
                    + random.pick(&[0.0, 1e-4, 0.1]) * if frame % 60 < 30 { 1.0 } else { -1.0 })
                .clamp(-3.0, 3.0);
                let mut center = start + way * scalar::<V>(gone);
                center[1] = scalar::<V>(0.49 + 0.004 * (frame % 7) as f64 / 7.0);
                let body = moved(shape, center);
                let found = cache.update(&body, &floor, scalar::<V>(0.02));
                let about = &|| format!("{name} at {center}: {found:?}");
                assert_eq!((found.len(), found[0].points().len()), (1, *count), "{}", about());
                assert_near(found[0].normal.distance(up()), V::Scalar::ZERO, 1e-6, about);
                for point in found[0].points() {
                    assert_near(point.depth, half[1] - center[1], 0.5 / 256.0, about);
                }
                let ids: Vec<_> = found[0].points().iter().map(|point| point.id).collect();
                assert_eq!(first_ids.get_or_insert(ids.clone()), &ids, "{}", about());
            }
        }
    }
}

fn nothing_thin_slips_through_a_seam<V: Space>() {
    let random = &mut seeded(6);
    for (name, floor) in floors::<V>(random) {
        for _ in 0..rounds(100) {
            let (mut target, mut start) =
                (lattice::<V>(random, 1) * scalar::<V>(2.0), lattice::<V>(random, 2));
            (target[1], start[1]) = (V::Scalar::ZERO, scalar::<V>(2.0));
            let start =
                if random.below(2) == 0 { target + up::<V>() * scalar::<V>(2.0) } else { start };
            let needle = Segment::new(
                start,
                start + (start - target) * scalar::<V>(random.pick(&[0.0, 1.0])),
            );
            let about = &|| format!("{name}: {needle:?} to {target}");
            let hit = sweep(&needle, (target - start) * scalar::<V>(4.0), &floor)
                .unwrap_or_else(|| panic!("{}", about()));
            assert_near(hit.fraction, scalar::<V>(0.25), 1e-5, about);
            assert_near(hit.normal.distance(up()), V::Scalar::ZERO, 1e-4, about);
        }
    }
}

fn a_mesh_rests_and_slides_too<V: Space>() {
    let random = &mut seeded(7);
    let floors = floors::<V>(random);
    let mut crates = V::blocks(random, [2, 2, 2]);
    crates.push(("hollow", V::surface(&skin(random, [2, 2, 2]))));
    for round in 0..rounds(100) {
        let ((name, floor), (kind, shape)) = (random.pick(&floors), random.pick(&crates));
        let turn = if round % 2 == 0 { Pose::IDENTITY } else { V::turned(random, V::ZERO) };
        let (depth, plane) = (random.pick(&[0.0, 1e-3, 0.05, 0.3]), HalfSpace::new(V::ZERO, up()));
        let shape = posed(&shape, turn.with_scale(scalar::<V>(0.5)));
        let mut place: V = lattice(random, 2);
        place[1] =
            contact_within(&shape, &plane, V::Scalar::INFINITY).unwrap().depth - scalar::<V>(depth);
        let (body, motion) = (moved(&shape, place), level_motion::<V>(random));
        let about = &|| {
            format!("{kind} under {turn:?} at {place} on {name}, sunk by {depth}, moving {motion}")
        };
        let found = contact_within(&body, &floor, scalar::<V>(0.01)).unwrap();
        assert_near(found.normal.distance(up()), V::Scalar::ZERO, 1e-4, about);
        assert_near(found.depth, scalar::<V>(depth), 1e-5, about);
        assert_eq!(contact_within(&floor, &body, scalar::<V>(0.01)).unwrap().depth, found.depth);
        assert_eq!(sweep(&body, motion, &floor), None, "{}", about());
        let fall =
            sweep(&moved(&body, up()), motion - up::<V>() * scalar::<V>(2.0), &floor).unwrap();
        assert_near(fall.fraction, scalar::<V>((1.0 - depth) / 2.0), 1e-5, about);
        assert_near(fall.normal.distance(up()), V::Scalar::ZERO, 1e-4, about);
        if round % 2 == 0 {
            for resting in [
                manifold(&body, &floor, scalar::<V>(0.01)),
                manifold(&body, &plane, scalar::<V>(0.01)),
            ] {
                assert_eq!(
                    resting.unwrap().points().len(),
                    2 * (V::DIM - 1),
                    "{resting:?}: {}",
                    about()
                );
            }
        }
    }
}
