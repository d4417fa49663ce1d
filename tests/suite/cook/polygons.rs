//! Loops on a small lattice touch, overlap and cross in every degenerate way. Others are in general position.

use crate::long_runs::{rounds, seeded};
use crate::support::random::Random;
use carom::cook::*;
use carom::glam::{DVec2, IVec2, Vec2, dvec2};
use carom::prelude::*;
use carom::shapes::Polygon;

/// A scale and an offset.
const PLACES: [(f64, f64); 5] = [(1.0, 0.0), (1.0, 0.0), (1e-20, 0.0), (1e15, -3.0), (1.0, 900.0)];

struct Scene<V> {
    random: Random,
    place: (f64, f64),
    loops: [Vec<Vec<V>>; 2],
}

fn wide<V: Vector2>(point: V) -> DVec2 {
    dvec2(point[0].to_f64(), point[1].to_f64())
}

fn narrow<V: Vector2>(point: DVec2) -> V {
    V::from_fn(|axis| V::Scalar::from_f64(point[axis]))
}

impl<V: Vector2> Scene<V> {
    fn new(seed: u64) -> Self {
        let mut random = seeded(seed);
        let (place, on_lattice) = (random.pick(&PLACES), random.below(3) > 0);
        let loops = [(); 2].map(|()| {
            let ring = |random: &mut Random| {
                let count = random.below(9);
                let point = |_| {
                    let point = random.point::<DVec2>(3.4);
                    narrow((if on_lattice { point.round() } else { point } + place.1) * place.0)
                };
                Vec::from_iter((0..count).map(point))
            };
            (0..1 + random.below(3)).map(|_| ring(&mut random)).collect()
        });
        Self { random, place, loops }
    }

    /// Points that are clear of every loop.
    fn samples(&mut self) -> Vec<V> {
        let (scale, offset) = self.place;
        let points =
            (0..60).map(|_| narrow::<V>((self.random.point::<DVec2>(5.0) + offset) * scale));
        points
            .filter(|&point| self.loops.iter().all(|loops| gap(loops, point) > 1e-3 * scale))
            .collect()
    }
}

fn edges<V: Vector2>(loops: &[Vec<V>]) -> impl Iterator<Item = (DVec2, DVec2)> {
    loops
        .iter()
        .flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)))
        .map(|(&a, &b)| (wide(a), wide(b)))
}

fn gap<V: Vector2>(loops: &[Vec<V>], point: V) -> f64 {
    let gap = |(a, b): (DVec2, DVec2)| {
        let share =
            ((wide(point) - a).dot(b - a) / (b - a).length_squared().max(1e-200)).clamp(0.0, 1.0);
        wide(point).distance(a.lerp(b, share))
    };
    edges(loops).map(gap).fold(f64::INFINITY, f64::min)
}

fn is_odd<V: Vector2>(loops: &[Vec<V>], point: V) -> bool {
    let DVec2 { x, y } = wide(point);
    edges(loops)
        .filter(|(a, b)| (a.y > y) != (b.y > y) && x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
        .count()
        % 2
        == 1
}

fn loops_of<V: Vector2>(polygons: &[Polygon<V>]) -> Vec<Vec<V>> {
    polygons
        .iter()
        .flat_map(|it| [it.exterior()].into_iter().chain(it.holes()))
        .map(Vec::from)
        .collect()
}

/// How many of the polygons hold a point.
fn count<V: Vector2>(polygons: &[Polygon<V>], point: V) -> usize {
    polygons.chunks(1).filter(|one| is_odd(&loops_of(one), point)).count()
}

fn area<V: Vector2>(points: &[V]) -> f64 {
    let origin = wide(points[0]);
    edges(&[points.to_vec()]).map(|(a, b)| (a - origin).perp_dot(b - origin) / 2.0).sum()
}

fn in_both_precisions(usual: usize, narrow: fn(u64), wide: fn(u64)) {
    (0..rounds(usual) as u64).for_each(|seed| [narrow, wide][seed as usize % 2](seed));
}

#[test]
fn fills_and_booleans_hold_the_right_points() {
    fn check<V: Vector2>(seed: u64) {
        let mut scene = Scene::<V>::new(seed);
        let [a, b] = scene.loops.each_ref().map(|loops| fill(loops).unwrap());
        // A list may overlap itself, and run either way round.
        let turned = |it: &Polygon<V>| {
            let reversed = |ring: &[V]| Vec::from_iter(ring.iter().rev().copied());
            Polygon::with_holes(&reversed(it.exterior()), &Vec::from_iter(it.holes())).unwrap()
        };
        let twice = Vec::from_iter(a.iter().map(turned).chain(a.clone()));
        let results = [union(&twice, &b), difference(&twice, &b), intersection(&b, &twice)];
        for point in scene.samples() {
            let [in_a, in_b] = scene.loops.each_ref().map(|loops| is_odd(loops, point));
            let found = [&a, &results[0], &results[1], &results[2]].map(|it| count(it, point));
            assert_eq!(
                found,
                [in_a, in_a | in_b, in_a & !in_b, in_a & in_b].map(usize::from),
                "seed {seed}"
            );
        }
    }
    in_both_precisions(400, check::<Vec2>, check::<DVec2>);
}

#[test]
fn an_offset_holds_the_points_within_its_distance() {
    fn check<V: Vector2>(seed: u64) {
        let mut scene = Scene::<V>::new(seed);
        let polygons = fill(&scene.loops[0]).unwrap();
        let (loops, scale) = (loops_of(&polygons), scene.place.0);
        let (distance, tolerance) =
            (scene.random.pick(&[-0.5, -0.1, 0.0, 0.3, 1.0]), scene.random.pick(&[0.1, 0.001]));
        let found = offset(
            &polygons,
            V::Scalar::from_f64(distance * scale),
            V::Scalar::from_f64(tolerance * scale),
        )
        .unwrap();
        for point in scene.samples() {
            let signed =
                gap(&loops, point) / scale * if is_odd(&loops, point) { -1.0 } else { 1.0 };
            if (signed - distance).abs() > tolerance + 1e-3 {
                assert_eq!(
                    count(&found, point),
                    usize::from(signed < distance),
                    "seed {seed}: {signed} for {distance}"
                );
            }
        }
    }
    in_both_precisions(400, check::<Vec2>, check::<DVec2>);
    let square = [Polygon::new(&[Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]).unwrap()];
    for (distance, tolerance) in
        [(1.0, 0.0), (1.0, 1e-6), (1.0, -1.0), (f32::NAN, 1.0), (f32::MAX, f32::MAX)]
    {
        assert!(offset(&square, distance, tolerance).is_err(), "{distance} {tolerance}");
    }
    assert!(
        offset(&square, 1.0, 1.0 / 200_000.0).is_ok()
            && offset(&square, -f32::MAX, f32::MAX).unwrap().is_empty()
    );
    assert_eq!(offset(&square, 0.0, 0.0).unwrap()[0].measure(), 1.0);
}

#[test]
fn slivers_grow_and_jagged_outlines_move_far() {
    let grown = |corners: &[[f32; 2]], distance: f32| {
        let polygon =
            Polygon::new(&Vec::from_iter(corners.iter().map(|&it| Vec2::from(it)))).unwrap();
        offset(&[polygon], distance, distance.abs() / 1e4).unwrap()[0].measure()
    };
    let is_near = |found: f32, expected: f32| (found / expected - 1.0).abs() < 1e-3;
    let stadium =
        |length: f32, radius: f32| (2.0 * length + std::f32::consts::PI * radius) * radius;
    assert!(is_near(grown(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1e-12]], 2.0), stadium(1.0, 2.0)));
    assert!(is_near(grown(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]], 1e9), stadium(0.0, 1e9)));
    let gear = Vec::from_iter((0..1000).map(|i| {
        (Vec2::from_angle(i as f32 * std::f32::consts::TAU / 1000.0) * [100.0, 99.0][i % 2])
            .to_array()
    }));
    assert!(is_near(grown(&gear, -50.0), stadium(0.0, 49.0)));
    assert!(is_near(grown(&gear, 50.0), stadium(0.0, 150.0)));
}

#[test]
fn triangles_and_convex_pieces_cover_a_polygon_once() {
    fn check<V: Vector2>(seed: u64) {
        let mut scene = Scene::<V>::new(seed);
        let samples = scene.samples();
        let as_given = scene.loops[1].iter().filter_map(|ring| Polygon::new(ring).ok());
        for polygon in fill(&scene.loops[0]).unwrap().into_iter().chain(as_given) {
            let whole = area(polygon.exterior()).abs()
                - polygon.holes().map(|hole| area(hole).abs()).sum::<f64>();
            let triangles =
                Vec::from_iter(triangulate(&polygon).iter().map(|it| vec![it.a, it.b, it.c]));
            let hulls =
                Vec::from_iter(convex_pieces(&polygon).unwrap().children().iter().map(|child| {
                    match child {
                        Shape::ConvexHull(hull) => Vec::from_iter(hull.points()),
                        _ => panic!("{child:?}"),
                    }
                }));
            assert!(hulls.len() <= triangles.len().max(1));
            for pieces in [triangles, hulls] {
                let sum = pieces.iter().map(|piece| area(piece)).sum::<f64>();
                assert!(
                    (sum - whole).abs() <= 1e-11 * scene.place.0.powi(2),
                    "seed {seed}: {sum} for {whole}"
                );
                for &point in
                    samples.iter().filter(|&&point| gap(&pieces, point) > 1e-9 * scene.place.0)
                {
                    let found = pieces.chunks(1).filter(|piece| is_odd(piece, point)).count();
                    assert_eq!(found, count(std::slice::from_ref(&polygon), point), "seed {seed}");
                }
            }
        }
    }
    in_both_precisions(400, check::<Vec2>, check::<DVec2>);
}

#[test]
fn a_trace_keeps_within_its_tolerance_and_keeps_its_islands_and_holes() {
    for seed in 0..rounds(150) as u64 {
        let random = &mut seeded(seed);
        let size = random.pick(&[Vec2::ONE, Vec2::new(0.5, 2.0), Vec2::splat(0.1)]);
        let mut mask = Tiles::new(random.pick(&[Vec2::ZERO, Vec2::splat(-70.3)]), size);
        for _ in 0..1 + random.below(12) {
            let (center, radius, is_solid) =
                (random.point::<Vec2>(12.0), random.between::<f32>(0.5, 8.0), random.below(3) > 0);
            let cells = (-20..20).flat_map(|x| (-20..20).map(move |y| IVec2::new(x, y)));
            cells
                .filter(|cell| cell.as_vec2().distance(center) < radius)
                .for_each(|cell| mask.set(cell, is_solid));
        }
        (0..random.pick(&[0, 20, 400]))
            .for_each(|_| mask.set(random.point::<Vec2>(12.0).as_ivec2(), random.below(2) > 0));

        let exact = trace(&mask, random.pick(&[0.0, -1.0, f32::NAN]));
        let cells = exact.iter().map(|it| it.measure()).sum::<f32>() / size.element_product();
        assert!((cells - mask.len() as f32).abs() < 0.2, "seed {seed}");
        let tolerance = random.pick(&[0.5, 1.0, 3.0, 50.0]) * size.x;
        let simple = trace(&mask, tolerance);
        let census = |polygons: &[Polygon<Vec2>]| {
            (polygons.len(), polygons.iter().map(|it| it.holes().len()).sum::<usize>())
        };
        assert_eq!(census(&simple), census(&exact), "seed {seed}");
        let (exact_loops, simple_loops, most) =
            (loops_of(&exact), loops_of(&simple), f64::from(tolerance) + 1e-4);
        assert!(
            exact_loops.iter().flatten().all(|&corner| gap(&simple_loops, corner) <= most),
            "seed {seed}"
        );
        for _ in 0..100 {
            let cell = random.point::<Vec2>(20.0).as_ivec2();
            let (center, wanted) = (mask.cell_bounds(cell).center(), usize::from(mask.get(cell)));
            assert_eq!(count(&exact, center), wanted, "seed {seed}");
            assert!(
                gap(&exact_loops, center) <= most || count(&simple, center) == wanted,
                "seed {seed}"
            );
        }
    }
}
