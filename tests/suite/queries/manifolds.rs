//! Manifolds that are good for a solver: wide, with ids that stay in place, and true to round shapes.

use crate::long_runs::cases;
use crate::queries::scene::{Random, Recipe, Turn};
use crate::queries::subject::{Space, Subject, Touch};
use carom::glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
use std::f64::consts::TAU;

const SPACES: [Space; 2] = [Space::Vec3, Space::DVec3];
const MARGIN: f64 = 0.02;
/// The share of the best four points' area that a manifold's must span.
const WIDE_ENOUGH: f64 = 0.85;

/// A shape with a flat face on the plane y = 0, above which it stands, and that face's outline.
struct Standing {
    recipe: Recipe,
    outline: Vec<DVec2>,
}

fn circle(count: usize, radius: f64) -> Vec<DVec2> {
    (0..count).map(|i| DVec2::from_angle(TAU * i as f64 / count as f64) * radius).collect()
}

fn level(point: DVec2, y: f64) -> DVec3 {
    dvec3(point.x, y, point.y)
}

impl Standing {
    const KINDS: usize = 10;

    fn cuboid(half: DVec2) -> Self {
        let recipe = Recipe::Aabb([level(-half, 0.0), level(half, 1.0)]);
        Self { recipe, outline: vec![-half, dvec2(half.x, -half.y), half, dvec2(-half.x, half.y)] }
    }

    fn prism(outline: Vec<DVec2>) -> Self {
        let ends = outline.iter().flat_map(|&point| [level(point, 0.0), level(point, 1.0)]);
        Self { recipe: Recipe::ConvexHull(ends.collect()), outline }
    }

    fn cylinder(radius: f64) -> Self {
        Self {
            recipe: Recipe::Cylinder([DVec3::ZERO, DVec3::Y], radius),
            outline: circle(64, radius),
        }
    }

    /// Each kind of shape that has a flat face.
    fn any(kind: usize, random: &mut Random) -> Self {
        let half = dvec2(random.between(0.3, 0.7), random.between(0.3, 0.7));
        let stretched =
            |sides| circle(sides, 1.0).iter().map(|&point| point * half).collect::<Vec<_>>();
        match kind {
            0 => Self::cuboid(half),
            1 => Self::prism(stretched(3 + random.below(10))),
            2 => Self::prism(circle(random.pick(&[16, 32, 48, 100]), half.x)),
            3 => Self::cylinder(half.x),
            4 => Self {
                recipe: Recipe::Cone([DVec3::ZERO, DVec3::Y], half.x),
                ..Self::cylinder(half.x)
            },
            5 => {
                let outline = stretched(3);
                Self {
                    recipe: Recipe::Triangle([0, 1, 2].map(|i| level(outline[i], 0.0))),
                    outline,
                }
            }
            6 => {
                let Self { recipe, outline } = Self::cuboid(half);
                Self {
                    recipe: Recipe::Rounded(recipe.moved(3, DVec3::Y * 0.1).into(), 0.1),
                    outline,
                }
            }
            7 => {
                let outline = stretched(5);
                let points = outline.iter().map(|&point| level(point, 0.0)).chain([DVec3::Y]);
                Self { recipe: Recipe::ConvexHull(points.collect()), outline }
            }
            8 => {
                // A teardrop: many short edges, and one far corner.
                let round = circle(64, 0.2).into_iter().filter(|point| point.x < 0.03);
                Self::prism(round.chain([dvec2(1.2, 0.0)]).collect())
            }
            _ => {
                // Turned before it is rounded, a flat face becomes several.
                let (Self { recipe: Recipe::ConvexHull(points), outline }, turn) =
                    (Self::prism(stretched(random.pick(&[7, 7, 200]))), random.turn())
                else {
                    unreachable!()
                };
                let offset = random.in_cube() * 10.0;
                let turned = Recipe::ConvexHull(
                    points.iter().map(|&point| turn * (point + offset)).collect(),
                );
                Self { recipe: posed(turned, -offset, turn.inverse()), outline }
            }
        }
    }

    /// The same face, with the shape below it.
    fn hanging(&self) -> Self {
        let outline = self.outline.iter().rev().map(|point| dvec2(point.x, -point.y)).collect();
        Self {
            recipe: posed(self.recipe.clone(), DVec3::ZERO, DQuat::from_xyzw(1.0, 0.0, 0.0, 0.0)),
            outline,
        }
    }

    /// Twisted about y, moved along the plane, lifted, and tilted.
    fn placed(&self, twist: f64, shift: DVec3, tilt: DVec3) -> Self {
        let turn = DQuat::from_rotation_y(twist);
        let outline =
            self.outline.iter().map(|&point| (turn * level(point, 0.0) + shift).xz()).collect();
        Self {
            recipe: posed(self.recipe.clone(), shift, DQuat::from_scaled_axis(tilt) * turn),
            outline,
        }
    }

    fn on(&self, floor: &Self, space: Space) -> Vec<Touch> {
        let found =
            Subject::new(space, &self.recipe).manifold(&Subject::new(space, &floor.recipe), MARGIN);
        found.unwrap_or_default()
    }
}

fn posed(shape: Recipe, translation: DVec3, turn: DQuat) -> Recipe {
    Recipe::Posed { shape: shape.into(), translation, turn: Turn::new(3, turn), scale: 1.0 }
}

/// The overlap of two anticlockwise outlines (Sutherland and Hodgman).
fn overlap(a: &[DVec2], b: &[DVec2]) -> Vec<DVec2> {
    let edges = |outline: &[DVec2]| {
        Vec::from_iter((0..outline.len()).map(|i| (outline[i], outline[(i + 1) % outline.len()])))
    };
    edges(b).into_iter().fold(a.to_vec(), |kept, (start, end)| {
        let inset = |point: DVec2| (end - start).perp_dot(point - start);
        let corners = edges(&kept).into_iter().flat_map(|(from, to)| {
            let crossing = from.lerp(to, inset(from) / (inset(from) - inset(to)));
            [
                (inset(from) >= 0.0).then_some(from),
                (inset(from) * inset(to) < 0.0).then_some(crossing),
            ]
        });
        corners.flatten().collect()
    })
}

/// The largest area within any four of the points, by trying every diagonal.
fn best_area(points: &[DVec2]) -> f64 {
    let diagonals =
        (0..points.len()).flat_map(|to| (0..to).map(move |from| (points[from], points[to])));
    let area = |(from, to): (DVec2, DVec2)| {
        let sides = points.iter().map(|&point| (to - from).perp_dot(point - from));
        (sides.clone().fold(0.0, f64::max) - sides.fold(0.0, f64::min)) / 2.0
    };
    diagonals.map(area).fold(0.0, f64::max)
}

fn area(found: &[Touch]) -> f64 {
    best_area(&Vec::from_iter(found.iter().map(|point| point.point_b.xz())))
}

/// Tilts of up to a milliradian about each level axis.
fn small_tilts() -> impl Iterator<Item = DVec3> {
    (-4..=4).flat_map(|x| (-4..=4).map(move |z| dvec3(x.into(), 0.0, z.into()) / 4000.0))
}

const SUNK: DVec3 = dvec3(0.0, -0.001, 0.0);

#[test]
fn twisted_boxes_span_every_other_corner_of_their_octagon() {
    let cube = Standing::cuboid(DVec2::splat(0.5));
    for (twist, best) in [(0.2, 0.834), (0.4, 0.720)] {
        let found = cube.placed(twist, SUNK, DVec3::ZERO).on(&cube.hanging(), Space::Vec3);
        assert!(area(&found) >= 0.99 * best, "twist {twist}: {found:?}");
    }
}

#[test]
fn tilted_prisms_and_cylinders_have_wide_manifolds_whose_ids_stay_in_place() {
    for shape in [Standing::prism(circle(32, 0.5)), Standing::cylinder(0.5)] {
        let (floor, mut seen) = (shape.hanging(), Vec::new());
        for tilt in small_tilts() {
            let found = shape.placed(0.2, SUNK, tilt).on(&floor, Space::Vec3);
            assert!(area(&found) >= WIDE_ENOUGH * 0.5, "tilt {tilt}: {found:?}");
            seen.extend(found);
        }
        assert_ids_stay(&seen, 0.05, "");
    }
}

fn assert_ids_stay(seen: &[Touch], drift: f64, scene: &str) {
    for (a, b) in seen.iter().flat_map(|a| seen.iter().map(move |b| (a, b))) {
        assert!(a.id != b.id || a.point_b.distance(b.point_b) < drift, "{a:?} and {b:?} {scene}");
    }
}

#[test]
fn every_pair_of_faces_has_a_wide_steady_manifold_with_the_deepest_point() {
    for seed in cases(4 * (Standing::KINDS * Standing::KINDS) as u64) {
        let (random, kind) = (&mut Random::new(seed, 3), seed as usize);
        let upper = Standing::any(kind % Standing::KINDS, random);
        let floor = Standing::any(kind / Standing::KINDS % Standing::KINDS, random).hanging();
        let (twist, space) = (random.between(0.0, TAU), random.pick(&SPACES));
        let shift = random.in_cube().with_y(0.0) * random.pick(&[0.0, 0.1, 0.3]);
        let best =
            best_area(&overlap(&upper.placed(twist, shift, DVec3::ZERO).outline, &floor.outline));
        if best < 0.02 {
            continue;
        }
        let (lower, mut seen) = (Subject::new(space, &floor.recipe), Vec::new());
        for tilt in [0.0, 1e-5, 1e-4, 3e-4, 1e-3, 1e-2] {
            // Two faces with no thickness would be parted by a move either way.
            let placed = upper.placed(
                twist,
                shift + DVec3::Y * (2.0 * tilt + 1e-4),
                random.tangent(DVec3::Y) * tilt,
            );
            let upper = Subject::new(space, &placed.recipe);
            let found = upper.manifold(&lower, 0.05).expect("faces within the margin");
            let scene = format!("at seed {seed}, tilt {tilt}:\n{upper:?}\n{lower:?}\n{found:#?}");
            let deepest = found.iter().map(|point| point.depth).fold(f64::MIN, f64::max);
            let truth = upper.contact_within(&lower, 0.05).expect("faces within the margin").depth;
            assert!((deepest - truth).abs() <= 1e-3, "{deepest} is not {truth} {scene}");
            // A quadrilateral that must have a certain corner may be smaller.
            let share = if tilt <= 1e-3 { WIDE_ENOUGH } else { 0.7 };
            assert!(area(&found) >= share * best, "{} of {best} {scene}", area(&found));
            if tilt <= 1e-3 {
                seen.extend(found);
                assert_ids_stay(&seen, 0.05, &scene);
            }
        }
    }
}

#[test]
fn faces_that_barely_overlap_have_a_wide_manifold() {
    let round = |sides| match sides {
        0 => Standing { outline: circle(1000, 1.0), ..Standing::cylinder(1.0) },
        _ => Standing::prism(circle(sides, 1.0)),
    };
    // In seed 161,550, two vertices of each face are nearly in one place.
    for seed in cases(100).chain([161_550]) {
        let random = &mut Random::new(seed, 3);
        let floor = round(random.pick(&[0, 0, 33, 100, 400])).hanging();
        let upper = match random.below(3) {
            0 => Standing::cuboid(DVec2::ONE),
            _ => round(random.pick(&[0, 33, 100])),
        };
        let (twist, depth) = (random.between(0.0, TAU), random.between(0.01, 0.2));
        let shift =
            DQuat::from_rotation_y(twist + random.between(-0.1, 0.1)) * DVec3::X * (2.0 - depth);
        let placed = upper.placed(twist, shift + SUNK * 0.1, DVec3::ZERO);
        let (found, best) = (
            placed.on(&floor, random.pick(&SPACES)),
            best_area(&overlap(&placed.outline, &floor.outline)),
        );
        assert!(
            best > 0.0 && area(&found) >= WIDE_ENOUGH * best,
            "seed {seed}: {} of {best}\n{found:#?}",
            area(&found)
        );
    }
}

#[test]
fn a_capsule_across_the_edge_of_a_wide_disc_rests_on_both_ends_of_the_chord() {
    let capsule = Standing {
        recipe: Recipe::Capsule([-3.0, 3.0].map(|z| dvec3(9.95, 0.1, z)), 0.1),
        outline: Vec::new(),
    };
    for twist in (0..50).map(|step| f64::from(step) * 0.02) {
        let found = capsule
            .placed(twist, SUNK, DVec3::ZERO)
            .on(&Standing::cylinder(10.0).hanging(), Space::Vec3);
        let ends = found.iter().flat_map(|a| found.iter().map(|b| a.point_b.distance(b.point_b)));
        assert!(ends.fold(0.0, f64::max) > 1.99, "twist {twist}: {found:?}");
    }
}

#[test]
fn the_deepest_point_of_nearly_parallel_capsules_has_an_id_for_each_place() {
    let (below, mut seen) =
        (Subject::new(Space::Vec3, &Recipe::Capsule([-DVec3::X, DVec3::X], 0.2)), Vec::new());
    for half in (-10..=10).map(|step| dvec3(1.0, f64::from(step) * 1e-4, 0.03)) {
        let above = Recipe::Capsule([DVec3::Y * 0.398 - half, DVec3::Y * 0.398 + half], 0.2);
        seen.extend(
            Subject::new(Space::Vec3, &above).manifold(&below, MARGIN).expect("they overlap"),
        );
    }
    assert_ids_stay(&seen, 0.05, "");
}

#[test]
fn in_2d_every_pair_of_edges_has_a_steady_point_at_each_end_of_what_they_share() {
    // Each has an edge from -half to half on y = 0, and lies to the side of `up`.
    let lying = |kind: usize, half: f64, up: f64| {
        let at = |x: f64, y: f64| dvec3(x * half, y * up, 0.0);
        match kind {
            0 => Recipe::Obb {
                center: at(0.0, 0.5),
                half_extents: dvec3(half, 0.5, 0.0),
                turn: Turn::Angle(0.0),
            },
            1 => Recipe::Triangle([at(-1.0, 0.0), at(1.0, 0.0), at(0.3, 1.0)]),
            2 => Recipe::Parallelogram([at(-1.0, 0.0), at(1.0, 0.0), at(-0.5, 1.0)]),
            3 => Recipe::Capsule([at(-1.0, 0.2), at(1.0, 0.2)], 0.2),
            _ => Recipe::ConvexHull(vec![
                at(-1.0, 0.0),
                at(1.0, 0.0),
                at(1.5, 0.6),
                at(0.0, 1.0),
                at(-1.5, 0.6),
            ]),
        }
    };
    for seed in cases(100) {
        let (random, kind) = (&mut Random::new(seed, 2), seed as usize);
        let (half, shift) = random
            .clone()
            .pick(&[(0.5, 0.0), (random.between(0.3, 0.8), random.between(-0.5, 0.5))]);
        let space = random.pick(&[Space::Vec2, Space::DVec2]);
        let (floor, mut seen) = (Subject::new(space, &lying(kind / 5 % 5, 0.5, -1.0)), Vec::new());
        for _ in 0..8 {
            let (translation, turn) = (
                dvec3(shift, -0.002, 0.0) + random.in_cube() * 5e-4,
                Turn::new(2, random.turn_by(1e-3)),
            );
            let upper = Recipe::Posed {
                shape: lying(kind % 5, half, 1.0).into(),
                translation,
                turn,
                scale: 1.0,
            };
            let found = Subject::new(space, &upper).manifold(&floor, MARGIN).expect("they overlap");
            for end in [(shift - half).max(-0.5), (shift + half).min(0.5)] {
                assert!(
                    found.iter().any(|point| (point.point_b.x - end).abs() < 0.005),
                    "seed {seed}: {found:?}"
                );
            }
            seen.extend(found);
        }
        assert_ids_stay(&seen, 0.05, &format!("at seed {seed}"));
    }
}

#[test]
fn a_small_box_anywhere_on_a_wide_disc_has_every_corner() {
    let (parcel, disc) = (Standing::cuboid(DVec2::splat(0.05)), Standing::cylinder(10.0).hanging());
    for seed in cases(200) {
        let random = &mut Random::new(seed, 3);
        let center = match seed {
            0 => dvec3(7.0, 0.0, 7.0),
            1 => dvec3(9.9, 0.0, 0.0),
            _ => random.tangent(DVec3::Y) * (9.92 - random.power_of_ten(-3.0, 1.0)),
        };
        let placed = parcel.placed(random.between(0.0, TAU), center + SUNK, DVec3::ZERO);
        for (a, b) in [(&placed, &disc), (&disc, &placed)] {
            let found = a.on(b, random.pick(&SPACES));
            assert!(area(&found) > 0.0099, "at {center}: {found:?}");
        }
    }
}

#[test]
fn round_shapes_that_lie_nearly_along_each_other_have_a_point_at_each_end() {
    let given = [dvec3(1.0, 0.0, -1e-3), dvec3(1.0, 1e-6, 1e-4), dvec3(1.0, 1e-6, -1e-3)];
    for seed in cases(400) {
        let random = &mut Random::new(seed, 3);
        let skew =
            random.tangent(DVec3::X) * dvec3(0.0, 0.2, 1.0) * random.power_of_ten(-8.0, -1.5);
        let half = given.get(seed as usize).copied().unwrap_or(DVec3::X + skew);
        let (space, turn) =
            (random.pick(&SPACES), if seed % 8 < 4 { DQuat::IDENTITY } else { random.turn() });
        let mut lying = |ends: [DVec3; 2]| {
            let ends = ends.map(|end| turn * end);
            let is_capsule = seed < 3 || random.one_in(2);
            Subject::new(
                space,
                &if is_capsule { Recipe::Capsule(ends, 0.2) } else { Recipe::Cylinder(ends, 0.2) },
            )
        };
        let (above, below) =
            (lying([DVec3::Y * 0.39 - half, DVec3::Y * 0.39 + half]), lying([-DVec3::X, DVec3::X]));
        let found = above.manifold(&below, 0.0).unwrap_or_default();
        let has_end =
            |way: f64| found.iter().any(|point| point.point_b.dot(turn * DVec3::X) * way > 0.9);
        assert!(has_end(-1.0) && has_end(1.0), "seed {seed}: {above:?}\n{below:?}\n{found:#?}");
        let is_on_both = |point: &Touch| {
            above.model.holds(point.point_a, 1e-4) && below.model.holds(point.point_b, 1e-4)
        };
        assert!(found.iter().all(is_on_both), "seed {seed}: {above:?}\n{below:?}\n{found:#?}");
    }
}

#[test]
fn a_ridge_lying_on_a_floor_has_a_point_at_each_end() {
    // The sides are steep and the ends are shallow, so the flattest face does not hold the ridge.
    let ridge = [dvec3(-0.5, 0.0, 0.0), dvec3(0.5, 0.0, 0.0)];
    let top = [-3.0, 3.0].into_iter().flat_map(|x| [-0.2, 0.2].map(|z| dvec3(x, 1.0, z)));
    let keel =
        Standing { recipe: Recipe::ConvexHull(top.chain(ridge).collect()), outline: Vec::new() };
    let found = keel
        .placed(0.3, SUNK, DVec3::ZERO)
        .on(&Standing::cuboid(DVec2::splat(5.0)).hanging(), Space::Vec3);
    assert!(found.len() == 2 && found[0].point_b.distance(found[1].point_b) > 0.99, "{found:?}");
}

/// Rounding splits the flat side of a D into many edges that are nearly in one line.
#[test]
fn points_stay_on_a_many_sided_face_with_a_split_side() {
    use carom::prelude::*;
    let random = &mut Random::new(cases(1).start + 1, 3);
    for _ in cases(400) {
        let (turn, splits) =
            (DQuat::from_rotation_y(random.between(0.0, TAU)), 1 + random.below(12));
        let flat = (0..=splits).map(|i| dvec2(-0.2, 0.6 * i as f64 / splits as f64 - 0.3));
        let arc = (0..14).map(|i| DVec2::from_angle(0.2 * f64::from(i) - 1.3) * dvec2(1.5, 0.9));
        let corners = flat.chain(arc).flat_map(|at| [0.0, -1.0].map(|y| turn * level(at, y)));
        let hull = ConvexHull::from_points(&Vec::from_iter(corners)).unwrap();
        let at = |place: DVec3| Posed::new(hull.clone(), Pose::from_quat(place, turn.inverse()));
        let z = random.between(-0.5, 0.5);
        let rod = Capsule::new(dvec3(-0.2, 0.09, z - 0.4), dvec3(-0.2, 0.09, z + 0.4), 0.1);
        let (a, b): (Shape<DVec3>, _) = (
            if random.one_in(2) { rod.into() } else { at(dvec3(0.0, 0.99, z)).into() },
            at(DVec3::ZERO),
        );
        for point in manifold(&a, &b, MARGIN).expect("they overlap").points() {
            let off_a = closest_point(&a, point.point_a).distance(point.point_a);
            let off_b = closest_point(&b, point.point_b).distance(point.point_b);
            assert!(off_a.max(off_b) < 1e-3, "{point:?} of {a:?}");
        }
    }
}

/// Rounding splits a turned prism's cap into slivers, on which GJK's simplex goes flat.
#[test]
fn a_ball_above_the_rim_of_a_many_sided_cap_is_apart() {
    use carom::prelude::*;
    let random = &mut Random::new(cases(1).start + 2, 3);
    for _ in cases(20) {
        let (turn, rim) = (random.turn(), circle(random.pick(&[64, 128, 256]), 1.0));
        let corners = rim.iter().flat_map(|&at| [0.0, -1.0].map(|y| turn * level(at, y)));
        let prism = ConvexHull::from_points(&Vec::from_iter(corners)).unwrap();
        for _ in 0..100 {
            let under = DVec2::from_angle(random.between(0.0, TAU)) * random.between(0.98, 0.998);
            let height = random.between(0.1, 1.0);
            let found = distance(&Ball::new(turn * level(under, height), 0.05), &prism);
            assert!((found - (height - 0.05)).abs() < 1e-9, "{found} at {under}, {height}");
        }
    }
}

#[test]
fn a_face_that_is_shifted_a_little_along_its_twin_has_no_point_twice() {
    use carom::{glam::vec3, prelude::*};
    let prism = |x: f32, y: f32| {
        let ends = [y, y + 1.0].map(|y| [vec3(x, y, 0.0), vec3(x + 1.0, y, 0.0), vec3(x, y, 1.0)]);
        ConvexHull::from_points(ends.as_flattened()).unwrap()
    };
    let found = manifold(&prism(0.01, 1.0), &prism(0.0, 0.0), 0.01).unwrap();
    assert_eq!(found.points().len(), 3, "{found:?}");
}
