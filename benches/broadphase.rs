//! Every broadphase on uniform boxes with about one pair each.

#[path = "../tests/support/random.rs"]
mod random;

use carom::glam::{Vec2, Vec3};
use carom::prelude::*;
use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main};
use random::Random;
use std::time::Duration;

const COUNT: usize = 100_000;
const QUERIES: usize = 1000;

type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// The same boxes in two frames.
fn scene<V: Vector>() -> [Vec<Aabb<V>>; 2] {
    let (mut random, reach) = (Random(1), (COUNT as f64 / 2.0).powf(1.0 / V::DIM as f64));
    let one = |_| {
        let (center, step) = (random.point::<V>(reach), random.point::<V>(0.15));
        let half_extents = V::from_fn(|_| random.between(0.25, 0.75));
        (Aabb::from_center(center, half_extents), Aabb::from_center(center + step, half_extents))
    };
    let (before, after) = (0..COUNT).map(one).unzip();
    [before, after]
}

fn structure<V: Vector, B: Broadphase<V, u32> + Default>(
    group: &mut Group,
    name: &str,
    frames: &[Vec<Aabb<V>>; 2],
) {
    let filled = || {
        let mut kept = B::default();
        let insert = |(&bounds, index)| kept.insert(bounds, index).expect("a valid box");
        let handles: Vec<_> = frames[0].iter().zip(0..).map(insert).collect();
        (kept, handles)
    };
    let (mut kept, handles) = filled();
    let mut turn = 0;
    group.bench_function(format!("frame/{name}"), |bencher| {
        bencher.iter(|| {
            turn ^= 1;
            for (&handle, &bounds) in handles.iter().zip(&frames[turn]) {
                kept.update(handle, bounds).expect("a valid box");
            }
            let mut sum = 0;
            kept.for_each_pair(|a, b| sum += u64::from(a ^ b));
            sum
        });
    });
    group.bench_function(format!("{QUERIES} queries/{name}"), |bencher| {
        bencher.iter(|| {
            let mut sum = 0;
            for region in &frames[1][..QUERIES] {
                kept.for_each_in(region, |&index| sum += u64::from(index));
            }
            sum
        });
    });
    group.bench_function(format!("fill/{name}"), |bencher| bencher.iter(filled));
}

fn dimension<V: Vector>(criterion: &mut Criterion) {
    let frames = &scene::<V>();
    let group = &mut criterion.benchmark_group(format!("{COUNT} boxes in {}D", V::DIM));
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));

    let (left, right) = frames[0].split_at(COUNT / 2);
    let ball = |bounds: &Aabb<V>| Ball::new(bounds.center(), bounds.half_extents()[0]);
    let balls: Vec<_> = frames[0].iter().map(ball).collect();
    group.bench_function("find_pairs", |b| b.iter(|| find_pairs(&frames[0])));
    group.bench_function("find_pairs_between", |b| b.iter(|| find_pairs_between(left, right)));
    group.bench_function("find_contacts", |b| b.iter(|| find_contacts(&balls)));

    structure::<V, SweepAndPrune<_, _>>(group, "SweepAndPrune", frames);
    structure::<V, Bvh<_, _>>(group, "Bvh", frames);
    structure::<V, Grid<_, _>>(group, "Grid", frames);
    structure::<V, Octree<_, _>>(group, if V::DIM == 2 { "Quadtree" } else { "Octree" }, frames);
    structure::<V, BruteForce<_, _>>(group, "BruteForce", frames);
}

criterion_group!(benches, dimension::<Vec2>, dimension::<Vec3>);
criterion_main!(benches);
