//! A steady frame allocates nothing.

use crate::support::random::Random;
use crate::world::space::{Space, random_world};
use carom::glam::{Vec2, Vec3};
use carom::prelude::*;
use std::hint::black_box;

/// Shapes keep to random orbits, so no two frames are the same. Every `stride`th one moves, in turn.
fn check<V: Space<Scalar = f32>>(stride: usize, margin: Option<f32>) {
    let mut random = Random(stride as u64);
    let reach = if V::DIM == 2 { 20.0 } else { 6.0 };
    let mut world = random_world::<V>(&mut random, 500, reach);
    (0..500).step_by(2).for_each(|key| world.set_margin(key, margin).unwrap());
    let orbits: Vec<(Pose<V>, V, f32)> = (world.iter())
        .map(|(_, shape)| (shape.pose(), random.point(2.0), random.between(0.02, 0.1)))
        .collect();
    let (walker, up) = (Ball::new(V::ZERO, 0.4), V::at(0.0, 1.0, 0.0));
    let (mut events, mut walks) = (0, 0);
    let mut play = |frame: usize| {
        for (key, (pose, swing, rate)) in (0..).zip(&orbits).skip(frame % stride).step_by(stride) {
            let place = pose.translation() + *swing * (frame as f32 * rate).sin();
            world.set_pose(key, pose.with_translation(place)).unwrap();
        }
        world.update();
        events += world.events().count();
        black_box(world.contacts().count() + world.manifolds().count());
        black_box(world.cast_ray(&Ray::new(V::ZERO, up), Filter::all()));
        black_box(world.overlapping(&walker, Filter::all()).count());
        // The walker may start in many shapes, and a move holds only 16 hits in place.
        let walk =
            || world.move_and_slide(&walker, -up, &Slide::up(up), Filter::all()).hits().len();
        let mut hits = 0;
        allocation_counter::opt_out(|| hits = walk());
        walks += usize::from(hits <= 16 && black_box(walk()) > 0);
    };
    (0..150).for_each(&mut play);
    let counted = allocation_counter::measure(|| (150..400).for_each(&mut play));
    assert_eq!(counted.count_total, 0, "{}D, one in {stride} moving, {margin:?}", V::DIM);
    assert!(events > 1000 && walks > 100, "{events}, {walks}");
}

fn check_both(stride: usize) {
    for margin in [None, Some(0.05)] {
        check::<Vec2>(stride, margin);
        check::<Vec3>(stride, margin);
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    [3, 40].into_iter().for_each(check_both);
}

#[test]
#[ignore = "takes ten seconds; CI runs it"]
fn nor_does_one_in_which_everything_moves() {
    check_both(1);
}
