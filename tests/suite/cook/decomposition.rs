use crate::long_runs::{rounds, seeded};
use crate::support::models::{self, Model};
use crate::support::random::Random;
use carom::Error;
use carom::cook::{Decomposition, decompose, decompose_with_progress};
use carom::glam::{DQuat, DVec3, Vec3, dvec3, vec3};
use carom::prelude::*;
use std::ops::ControlFlow;

type Triangles = Vec<[DVec3; 3]>;

fn triangles(model: &Model) -> Triangles {
    model.iter().map(|corners| corners.map(DVec3::from)).collect()
}

fn named(name: &str) -> Triangles {
    triangles(&models::named(name).unwrap())
}

fn cube(center: DVec3, half: f64) -> Triangles {
    let model = models::blocks([&[-half, half]; 3], |_| true);
    triangles(&model).iter().map(|corners| corners.map(|corner| corner + center)).collect()
}

fn narrow<V: Vector>(point: DVec3) -> V {
    V::from_fn(|axis| V::Scalar::from_f64(point[axis]))
}

fn widen<V: Vector>(point: V) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| point[axis].to_f64()))
}

/// No two triangles share a vertex.
fn mesh<V: Vector3>(triangles: &Triangles) -> TriMesh<V> {
    let vertices =
        Vec::from_iter(triangles.as_flattened().iter().map(|&corner| narrow::<V>(corner)));
    TriMesh::new(&vertices, Vec::from_iter(0..vertices.len() as u32).as_chunks().0).unwrap()
}

fn hulls<V: Vector>(compound: &Compound<V>) -> impl Iterator<Item = &ConvexHull<V>> {
    compound.children().iter().map(|child| match child {
        Shape::ConvexHull(hull) => hull,
        _ => panic!("{child:?} is no hull"),
    })
}

fn distance_to(&[a, b, c]: &[DVec3; 3], point: DVec3) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal.normalize()).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        let share =
            (point - from).dot(to - from) / (to - from).length_squared().max(f64::MIN_POSITIVE);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f64::MAX, f64::min)
}

/// By the solid angles of triangles that are wound outward.
fn is_inside(triangles: &Triangles, point: DVec3) -> bool {
    let half_angle = |corners: &[DVec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>().abs() > std::f64::consts::PI
}

/// A random point between three of `points`, or between four.
fn among(points: &[DVec3], count: usize, random: &mut Random) -> DVec3 {
    (1..count).fold(random.pick(points), |point, _| {
        point.lerp(random.pick(points), random.between(0.0, 1.0))
    })
}

/// Checks by brute force that the hulls enclose the mesh and stay within `concavity` of it.
fn check<V: Vector3>(
    given: &Triangles,
    is_closed: bool,
    made: &Compound<V>,
    concavity: f64,
    case: &str,
) {
    let rounded =
        Triangles::from_iter(given.iter().map(|corners| corners.map(|it| widen(narrow::<V>(it)))));
    let points = rounded.as_flattened();
    let (low, high) =
        points.iter().fold((points[0], points[0]), |(low, high), &it| (low.min(it), high.max(it)));
    let rounding = 4.0 * V::Scalar::EPSILON.to_f64() * low.abs().max(high.abs()).max_element();
    let (random, tolerance) = (&mut seeded(1), concavity * (high - low).max_element() / 2.0);
    assert!(points.iter().all(|&point| contains_point(made, narrow(point))), "{case}");
    let is_enclosed = |point: DVec3| {
        distance(made, &Ball::new(narrow(point), V::Scalar::ZERO)).to_f64() <= 4.0 * rounding
    };
    for _ in 0..300 {
        let point = among(&random.pick(&rounded), 3, random);
        assert!(is_enclosed(point), "{case}: {point} is left out");
        let point = among(points, 4, random);
        assert!(!is_closed || is_enclosed(point) || !is_inside(&rounded, point), "{case}: {point}");
    }
    for corners in hulls(made).map(|hull| Vec::from_iter(hull.points().map(widen))) {
        for point in (0..20 + 2000 / made.children().len())
            .map(|count| among(&corners, 1 + count % 4, random))
        {
            let is_near = rounded
                .iter()
                .any(|triangle| distance_to(triangle, point) <= tolerance.max(64.0 * rounding));
            // A mesh that lacks only a narrow triangle counts as closed.
            assert!(is_near || is_inside(&rounded, point), "{case}: {point} strays");
        }
    }
}

#[test]
fn few_hulls_keep_holes_and_hollows_open() {
    let made =
        [("L", 2), ("U", 3), ("chair", 6), ("torus", 10), ("cup", 20)].map(|(name, most)| {
            let made = decompose(&mesh::<Vec3>(&named(name)), &Decomposition::new()).unwrap();
            assert!(made.children().len() <= most, "{name}: {}", made.children().len());
            assert!(hulls(&made).all(|hull| hull.points().len() <= 64), "{name}");
            check(&named(name), true, &made, 0.05, name);
            made
        });
    let dropped = |radius, onto| sweep(&Ball::new(Vec3::Y * 5.0, radius), Vec3::Y * -10.0, onto);
    assert!(dropped(0.6, &made[3]).is_none());
    assert!((0.15..0.201).contains(&dropped(0.5, &made[4]).unwrap().point.y));
    assert_eq!(hulls(&made[0]).map(|hull| hull.points().len()).sum::<usize>(), 16);
}

#[test]
fn shells_that_cross_are_joined_and_one_within_another_is_a_cavity() {
    let made = |shells: &[Triangles]| {
        decompose(&mesh::<Vec3>(&shells.concat()), &Decomposition::new()).unwrap()
    };
    let crossing = made(&[cube(DVec3::ZERO, 1.0), cube(DVec3::ONE, 1.0)]);
    assert!(
        contains_point(&crossing, Vec3::splat(0.5))
            && !contains_point(&crossing, vec3(1.5, -0.5, 0.5))
    );
    // These share a corner, and so are one shell that crosses itself.
    let tilted = cube(DVec3::ONE, 1.0)
        .iter()
        .map(|corners| corners.map(|it| DQuat::from_rotation_z(0.6) * it))
        .collect();
    assert!(contains_point(&made(&[cube(DVec3::ONE, 1.0), tilted]), vec3(0.6, 1.2, 1.0)));
    let nested = made(&[1.0, 0.7, 0.3].map(|half| cube(DVec3::ZERO, half)));
    assert_eq!([0.0, 0.5, 0.9].map(|x| contains_point(&nested, Vec3::X * x)), [true, false, true]);

    // Six cubes that share only edges, around an empty one.
    let around = made(
        &[DVec3::AXES, DVec3::AXES.map(|way| -way)]
            .concat()
            .iter()
            .map(|&way| cube(2.0 * way, 1.0))
            .collect::<Vec<_>>(),
    );
    assert!(contains_point(&around, Vec3::X * 2.0) && !contains_point(&around, Vec3::ZERO));

    // A cavity that is barely larger than the tolerance, wherever it is.
    let random = &mut seeded(2);
    for _ in 0..rounds(10) {
        let (center, turn) =
            (random.point::<DVec3>(0.7), DQuat::from_scaled_axis(random.point(2.0)));
        let cavity = cube(DVec3::ZERO, 0.055)
            .iter()
            .map(|corners| corners.map(|it| center + turn * it))
            .collect();
        assert!(
            !contains_point(&made(&[cube(DVec3::ZERO, 1.0), cavity]), center.as_vec3()),
            "{center} {turn}"
        );
    }
}

#[test]
fn a_closed_mesh_is_filled_whatever_its_flaws() {
    let moved = |shape: &Triangles, to: &dyn Fn(DVec3) -> DVec3| {
        Triangles::from_iter(shape.iter().map(|it| it.map(to)))
    };
    let reversed =
        |shape: &Triangles| Triangles::from_iter(shape.iter().map(|&[a, b, c]| [a, c, b]));
    let (block, random) = (cube(DVec3::ONE, 1.0), &mut seeded(3));
    let with = |more: Triangles| [block.clone(), more].concat();
    let mirrored = moved(&block, &|it| dvec3(2.0 - it.x, it.y, it.z));
    let stretched = |by: DVec3| moved(&block, &|it| it * by);
    let [a, b, c] = block[0];
    let pinhole = [[a, b, c].map(|it| ((a + b + c) / 3.0).lerp(it, 0.02)), [a, b, c]];
    let around_pinhole = (0..3).flat_map(|i| {
        let ([inner, outer], j) = (pinhole, (i + 1) % 3);
        [[outer[i], outer[j], inner[j]], [outer[i], inner[j], inner[i]]]
    });
    let cases = [
        ("double-sided", with(reversed(&block)), 1),
        ("double-sided, on other diagonals", with(mirrored), 1),
        ("a repeated triangle", with(vec![block[3]]), 1),
        ("a triangle of no area", with(vec![[DVec3::ZERO, DVec3::X, DVec3::X * 2.0]]), 1),
        ("a fin", with(vec![[DVec3::ZERO, DVec3::X * 2.0, DVec3::NEG_Y]]), 2),
        ("a decal", with(vec![[0.5, 1.0, 1.5].map(|x| dvec3(x, x * x / 2.0, 2.01))]), 1),
        (
            "seams",
            block.iter().map(|it| it.map(|it| it + random.point::<DVec3>(1e-6))).collect(),
            1,
        ),
        (
            "a T-junction",
            [&block[1..], &[[a, a.midpoint(b), c], [a.midpoint(b), b, c]]].concat(),
            1,
        ),
        ("a pinhole", block[1..].iter().copied().chain(around_pinhole).collect(), 1),
        ("an inner wall", with(cube(dvec3(3.0, 1.0, 1.0), 1.0)), 1),
        ("a shared floor", with(stretched(dvec3(1.0, 1.5, 1.0))), 1),
        (
            "a shared edge",
            [stretched(dvec3(2.0, 1.0, 1.0)), reversed(&stretched(dvec3(1.0, 2.0, 1.0)))].concat(),
            2,
        ),
    ];
    for (name, shape, count) in cases {
        for turn in [DQuat::IDENTITY, DQuat::from_scaled_axis(random.point(2.0))] {
            let made =
                decompose(&mesh::<Vec3>(&moved(&shape, &|it| turn * it)), &Decomposition::new())
                    .unwrap();
            assert!(contains_point(&made, (turn * dvec3(1.0, 1.1, 0.9)).as_vec3()), "{name}");
            assert_eq!(made.children().len(), count, "{name}");
        }
    }
    let open = decompose(&mesh::<Vec3>(&block[1..].to_vec()), &Decomposition::new()).unwrap();
    assert!(!contains_point(&open, Vec3::ONE));
    // Six cubes around an empty one. With a gap in one of them, nothing tells that cavity from a seventh cube.
    let is_arm = |cell: [usize; 3]| cell.iter().filter(|&&at| at == 1).count() == 2;
    let cross = triangles(&models::blocks([&[0.0, 1.0, 2.0, 3.0]; 3], is_arm));
    let gap = cross.iter().position(|corners| corners.iter().all(|it| it.x == 0.0)).unwrap();
    let gapped = decompose(
        &mesh::<Vec3>(&[&cross[..gap], &cross[gap + 1..]].concat()),
        &Decomposition::new(),
    )
    .unwrap();
    assert!(contains_point(&gapped, Vec3::splat(1.5)));
    let sheet = vec![[DVec3::X, DVec3::Y, DVec3::Z].map(|corner| corner * 5.0 + 2.0)];
    let mostly_open = decompose(&mesh::<Vec3>(&with(sheet)), &Decomposition::new()).unwrap();
    assert!(!contains_point(&mostly_open, Vec3::ONE));
}

/// Random cells, a vase, crossing boxes, loose triangles, a flat shape or lines. Also whether it is closed.
fn any_mesh(random: &mut Random) -> (Triangles, bool) {
    let lines = [0.0, 1.0, random.pick(&[1.01, 2.0]), 3.0];
    let cells = random.bits() | 1;
    let blocks_of = |cells: u64| {
        triangles(&models::blocks([&lines; 3], |[x, y, z]| cells >> (x + 3 * y + 9 * z) & 1 == 1))
    };
    let blocks = blocks_of(cells);
    // A gap may lay bare the wall of a cavity, which then passes for matter.
    let has_cavity = [4, 10, 12, 14, 16, 22].iter().all(|cell| cells >> cell & 1 == 1);
    match random.below(8) {
        0 | 1 => (blocks, true),
        2 => (blocks_of(cells | u64::from(has_cavity) << 13)[1..].to_vec(), false),
        3 => {
            let side = (0..5).map(|y| [random.between(0.1, 1.5), f64::from(y)]);
            let profile = Vec::from_iter([[0.0, 0.0]].into_iter().chain(side).chain([[0.0, 3.5]]));
            (triangles(&models::lathe(&profile, 3 + cells as usize % 20)), true)
        }
        4 => ((0..3).flat_map(|_| cube(random.point(1.0), 0.7)).collect(), true),
        5 => ((0..1 + cells % 6).map(|_| [(); 3].map(|()| random.point(1.0))).collect(), false),
        6 => (
            blocks
                .into_iter()
                .filter(|corners| corners.iter().all(|corner| corner.z == 0.0))
                .collect(),
            false,
        ),
        _ => {
            let ends = Vec::from_iter((0..3).map(|_| random.point::<DVec3>(2.0).round()));
            (
                (0..1 + cells % 4)
                    .map(|_| [random.pick(&ends), random.pick(&ends)])
                    .map(|[a, b]| [a, b, a])
                    .collect(),
                false,
            )
        }
    }
}

fn check_any_mesh<V: Vector3>(seed: u64, random: &mut Random) -> Compound<V> {
    let (shape, is_closed) = any_mesh(random);
    let turn = if random.below(2) == 0 {
        DQuat::IDENTITY
    } else {
        DQuat::from_scaled_axis(random.point(2.0))
    };
    let (scale, offset) =
        random.pick(&[(1.0, 0.0), (1.0, 0.0), (1e-20, 0.0), (1e20, 0.0), (1.0, 1e3), (1.0, 1e5)]);
    let shape = Triangles::from_iter(
        shape.iter().map(|corners| corners.map(|it| (turn * it + offset) * scale)),
    );
    let mut mixed = shape.clone();
    mixed.iter_mut().filter(|_| random.below(2) == 0).for_each(|corners| corners.swap(0, 1));
    let (concavity, most) = (random.pick(&[0.05, 0.1, 0.3]), random.pick(&[16, 64]));
    let settings = Decomposition::new().with_concavity(concavity).with_max_vertices(most);
    let made = decompose(&mesh::<V>(&mixed), &settings)
        .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    assert!(hulls(&made).all(|hull| hull.points().len() <= most), "seed {seed}");
    let limit_binds = made.children().len() == 1 && most == 16;
    check(
        &shape,
        is_closed,
        &made,
        if limit_binds { 1.0 } else { concavity.into() },
        &format!("seed {seed}"),
    );
    made
}

#[test]
fn any_mesh_is_enclosed_within_the_concavity() {
    for seed in 0..rounds(40) as u64 {
        match seed % 3 {
            2 => drop(check_any_mesh::<DVec3>(seed, &mut seeded(seed))),
            _ => drop(check_any_mesh::<Vec3>(seed, &mut seeded(seed))),
        }
    }
}

#[test]
fn so_is_a_vase_where_cuts_meet_just_off_its_surface() {
    let seed = 921 ^ 120_000 << 32;
    let made = check_any_mesh::<Vec3>(seed, &mut Random(seed));
    assert!(contains_point(&made, vec3(0.973, 1.259, 1.539)));
}

#[test]
fn limits_on_parts_and_vertices_hold() {
    let torus = triangles(&models::torus(16, 8));
    for (parts, vertices, concavity) in [(1, 64, 0.6), (4, 64, 0.3), (5, 8, 1.0), (100, 4, 4.0)] {
        let settings = Decomposition::new().with_max_parts(parts).with_max_vertices(vertices);
        let made = decompose(&mesh::<Vec3>(&torus), &settings).unwrap();
        assert!(
            made.children().len() <= parts
                && hulls(&made).all(|hull| hull.points().len() <= vertices)
        );
        check(&torus, true, &made, concavity, &format!("{settings:?}"));
    }
    let ball = carom::cook::tessellate(&Ball::new(DVec3::ZERO, 1.0), 0.01).unwrap();
    let one = decompose(&ball, &Decomposition::new()).unwrap();
    assert!(one.children().len() == 1 && contains(&Ball::new(DVec3::ZERO, 1.08), &one));
    let simple =
        decompose(&mesh::<Vec3>(&torus), &Decomposition::new().with_max_vertices(16)).unwrap();
    assert!(simple.children().len() < 40, "{}", simple.children().len());
    check(&torus, true, &simple, 0.05, "16 vertices");
    // So many pieces make the cutting start over.
    let leaves = Triangles::from_iter((0..150).map(|seed| {
        let (random, center) = (&mut seeded(seed), seeded(!seed).point::<DVec3>(1.0));
        [(); 3].map(|()| center + random.point::<DVec3>(0.1))
    }));
    let bush = decompose(&mesh::<Vec3>(&leaves), &Decomposition::new().with_max_parts(3)).unwrap();
    assert!(bush.children().len() <= 3);
    check(&leaves, false, &bush, 0.8, "a bush");
}

#[test]
fn bad_settings_are_refused_and_extreme_meshes_do_not_panic() {
    let (usual, corner) = (Decomposition::new(), mesh::<Vec3>(&named("L")));
    let concavities = [0.0, 1e-9, -1.0, f32::NAN, f32::INFINITY].map(|it| usual.with_concavity(it));
    for settings in
        concavities.into_iter().chain([usual.with_max_parts(0), usual.with_max_vertices(3)])
    {
        assert!(decompose(&corner, &settings).is_err(), "{settings:?}");
    }
    assert_eq!(decompose(&corner, &usual.with_concavity(f32::MAX)).unwrap().children().len(), 1);
    for scale in [0.0, 1e-44, 1e-39, 1e38, 1e-320, 1e307] {
        let shape = Triangles::from_iter(
            named("L").iter().map(|corners| corners.map(|it| it * dvec3(scale, -scale, scale))),
        );
        assert!(
            decompose(&mesh::<DVec3>(&shape), &usual).is_ok_and(|made| made.children().len() <= 2),
            "{scale}"
        );
        assert!(scale > 1e38 || decompose(&mesh::<Vec3>(&shape), &usual).is_ok(), "{scale}");
    }
}

#[test]
fn progress_rises_to_one_and_can_stop_the_work_at_any_point() {
    let (chair, settings, mut shares) =
        (mesh::<Vec3>(&named("chair")), Decomposition::new().with_max_parts(4), Vec::new());
    let watched = decompose_with_progress(&chair, &settings, |done| {
        shares.push(done);
        ControlFlow::Continue(())
    });
    assert_eq!(format!("{watched:?}"), format!("{:?}", decompose(&chair, &settings)));
    assert!(
        shares.is_sorted()
            && shares.len() > 10
            && (shares[0], shares[shares.len() - 1]) == (0.0, 1.0),
        "{shares:?}"
    );
    for last in [1, 2, shares.len() / 4, shares.len() / 2, shares.len()] {
        let mut calls = 0;
        let outcome = decompose_with_progress(&chair, &settings, |_| {
            calls += 1;
            if calls == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        assert!(matches!(outcome, Err(Error::Cancelled)) && calls == last);
    }
}
