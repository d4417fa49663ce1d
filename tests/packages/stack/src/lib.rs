//! Stack frames are largest without optimisation, which carom's own tests do not use.

#![cfg(test)]

use carom::SimdLevel;
use carom::glam::{Vec3, vec3};
use carom::prelude::*;

/// Well within the megabyte that a main thread gets on Windows, and a program on wasm.
const STACK: usize = 640 << 10;

fn on_a_small_stack(work: fn()) {
    for level in [SimdLevel::Baseline, SimdLevel::Avx512] {
        SimdLevel::set_limit(level);
        std::thread::Builder::new().stack_size(STACK).spawn(work).unwrap().join().unwrap();
    }
}

fn deep_and_crowded_trees() {
    let nested = |i: i32| Aabb::from_center(Vec3::splat(1.3_f32.powi(i % 600 - 300)), Vec3::ZERO);
    let crowded = |i: i32| Aabb::from_center(Vec3::X * i as f32, Vec3::splat(1e4));
    for (bounds, count, pairs) in
        [(nested as fn(_) -> _, 6000, 600 * 45), (crowded, 1500, 1500 * 1499 / 2)]
    {
        let boxes: Vec<_> = (0..count).map(bounds).collect();
        assert_eq!(find_pairs(&boxes).unwrap().len(), pairs);
        let (mut bvh, mut found) = (Bvh::from_boxes(boxes.into_iter().zip(0..)).unwrap(), 0);
        bvh.for_each_pair(|_, _| found += 1);
        assert_eq!(found, pairs);
        assert_eq!(bvh.cast_ray(&Ray::new(Vec3::ZERO, Vec3::ONE), |_| None), None);
    }
}

fn compounds_nested_to_the_limit() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let mesh = TriMesh::new(&corners, &[[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]]).unwrap();
    let mut shape = Shape::from(mesh.into_solid().unwrap());
    for _ in 0..Compound::<Vec3>::MAX_DEPTH {
        shape = Compound::new([shape]).unwrap().into();
    }
    let at = |x| Posed::new(&shape, Pose::from_translation(vec3(x, 0.1, 0.1)));
    assert!(manifold(&at(0.5), &shape, 0.0).is_some());
    assert!(distance(&at(3.0), &shape) > 1.0);
    assert!(sweep(&at(3.0), Vec3::X * -5.0, &shape).is_some());
    assert!(cast_ray(&Ray::new(Vec3::ONE, -Vec3::ONE), &shape).is_some());
}

/// One test, since the limit on vector instructions is global.
#[test]
fn the_deepest_inputs_fit() {
    on_a_small_stack(deep_and_crowded_trees);
    on_a_small_stack(compounds_nested_to_the_limit);
}
