//! The time of each query, on random poses of which about half overlap.
//!
//! `cargo bench --bench queries -- 3d/contact`

#![allow(missing_docs, reason = "criterion's macros make public functions")]

#[path = "../tests/support/random.rs"]
mod random;

use carom::glam::{Quat, Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::{Cone, Cylinder};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use random::Random;
use std::hint::black_box;
use std::time::Duration;

/// Too many for a branch predictor to learn, and few enough to stay in cache.
const INPUTS: usize = 4096;
const MARGIN: f32 = 0.05;

/// Makes a shape that fits a box.
type Kind<V> = (&'static str, fn(Obb<V>, &mut Random) -> Shape<V>);

fn ends<V: Vector<Scalar = f32>>(obb: Obb<V>) -> [V; 2] {
    let half = obb.axes().next().expect("a box has axes") * obb.half_extents()[0];
    [obb.center() - half, obb.center() + half]
}

fn common_kinds<V: Vector<Scalar = f32>>() -> Vec<Kind<V>> {
    vec![
        ("ball", |obb, _| Ball::new(obb.center(), obb.half_extents()[0]).into()),
        ("box", |obb, _| obb.into()),
        ("capsule", |obb, _| Capsule::new(ends(obb)[0], ends(obb)[1], 0.3).into()),
        ("hull", |obb, random| {
            let count = if V::DIM == 2 { 8 } else { 24 };
            let points: Vec<V> = (0..count).map(|_| random.direction::<V>() * 0.6).collect();
            Posed::new(ConvexHull::from_points(&points).expect("finite points"), obb.pose()).into()
        }),
    ]
}

/// Each kind against a box, and against a point or ray.
fn bench_kinds<V: Vector<Scalar = f32>>(
    criterion: &mut Criterion,
    kinds: &[Kind<V>],
    turned: fn(V, V, &mut Random) -> Obb<V>,
) {
    let mut group = criterion.benchmark_group(format!("{}d", V::DIM));
    group.throughput(Throughput::Elements(INPUTS as u64));
    for (name, make) in kinds {
        let random = &mut Random(1);
        let mut input = || {
            let [a, b] = [1.2, 0.0].map(|spread| {
                turned(random.point(spread), V::splat(0.5) + random.point(0.25), random)
            });
            let start = a.center() + random.point(1.0);
            (make(a, random), Shape::from(b), start, a.center() - start + random.point(0.5))
        };
        let inputs: Vec<_> = (0..INPUTS).map(|_| input()).collect();

        macro_rules! bench {
            ($query:literal, |$a:pat_param, $b:pat_param, $point:pat_param, $way:pat_param| $call:expr) => {
                group.bench_function(format!("{}/{name}", $query), |bencher| {
                    bencher.iter(|| {
                        for ($a, $b, $point, $way) in &inputs {
                            black_box($call);
                        }
                    });
                });
            };
        }
        bench!("intersects", |a, b, _, _| intersects(a, b));
        bench!("distance", |a, b, _, _| distance(a, b));
        bench!("contact", |a, b, _, _| contact(a, b));
        bench!("manifold", |a, b, _, _| manifold(a, b, MARGIN));
        bench!("contains", |a, b, _, _| contains(b, a));
        bench!("sweep", |a, b, point, _| sweep(a, -*point, b));
        bench!("contains_point", |a, _, point, _| contains_point(a, *point));
        bench!("closest_surface", |a, _, point, _| closest_surface(a, *point));
        bench!("cast_ray", |a, _, point, way| cast_ray(&Ray::new(*point, *way), a));
    }
}

fn flat(criterion: &mut Criterion) {
    bench_kinds::<Vec2>(criterion, &common_kinds(), |center, half_extents, random| {
        Obb::from_angle(center, half_extents, random.between(-3.0, 3.0))
    });
}

fn solid(criterion: &mut Criterion) {
    let mut kinds = common_kinds::<Vec3>();
    kinds.push(("cylinder", |obb, _| Cylinder::new(ends(obb)[0], ends(obb)[1], 0.5).into()));
    kinds.push(("cone", |obb, _| Cone::new(ends(obb)[0], ends(obb)[1], 0.5).into()));
    bench_kinds(criterion, &kinds, |center, half_extents, random| {
        Obb::from_quat(center, half_extents, Quat::from_scaled_axis(random.point(3.0)))
    });
}

fn points_in_a_parallelogram(criterion: &mut Criterion) {
    let shape = Parallelogram::new(Vec2::splat(-1.0), Vec2::new(1.5, 0.3), Vec2::new(0.4, 1.5));
    let points: Vec<Vec2> = Random(1).points(INPUTS, 1.0);
    let mut group = criterion.benchmark_group("2d/parallelogram");
    group.throughput(Throughput::Elements(INPUTS as u64));
    group.bench_function("contains_point", |bencher| {
        bencher.iter(|| Vec::from_iter(points.iter().map(|&point| contains_point(&shape, point))));
    });
    group.bench_function("contains_points", |bencher| {
        bencher.iter(|| shape.contains_points(&points))
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = flat, solid, points_in_a_parallelogram
}
criterion_main!(benches);
