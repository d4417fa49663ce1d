//! Calls every query, every broadphase and all of a world, and hands each result to a `Note`.

#![allow(dead_code, reason = "each test binary uses a part")]

use super::catalogue::{Source, Space};
use carom::{broadphase::Orthtree, glam::Mat4, prelude::*};
use std::fmt::Debug;

pub type Note<'a> = &'a mut dyn FnMut(&dyn Debug);

fn ray<V: Space>(source: &mut Source) -> Ray<V> {
    let ray = Ray::new(source.point(), source.point());
    match source.random.below(5) {
        0 => Ray::between(source.point(), source.point()),
        1 => ray.with_max_distance(source.size()),
        2 => ray.finding_exits(),
        3 => ray.ignoring_back_faces(),
        _ => ray,
    }
}

pub fn one_shape<V: Space>(shape: &Shape<V>, source: &mut Source, note: Note) {
    let (point, ray) = (source.point(), ray(source));
    note(&(shape.validate(), shape.aabb(), shape.bounding_ball()));
    note(&(
        contains_point(shape, point),
        closest_point(shape, point),
        closest_surface(shape, point),
    ));
    note(&(ray.validate(), cast_ray(&ray, shape)));
    note(&ray_intersects(&ray, shape));
    ray_hits(&ray, shape, |hit| note(&hit));
    note(&(reflect(point, ray.direction()), bounce(point, ray.direction(), source.size())));
    note(&V::points_within(shape, &source.points(19)));
}

/// These sample a user's shape thousands of times, so they are apart from the rest.
pub fn measures<V: Space>(shape: &Shape<V>, source: &mut Source, note: Note) {
    note(&shape.mass_properties(source.size()));
    shape.outline(|from, to| note(&(from, to)));
}

pub fn two_shapes<V: Space>(a: &Shape<V>, b: &Shape<V>, source: &mut Source, note: Note) {
    let (margin, motion) = (source.size(), source.point());
    note(&(intersects(a, b), distance(a, b), contains(a, b)));
    note(&(contact(a, b), contact_within(a, b, margin), manifold(a, b, margin)));
    contacts(a, b, margin, |contact| note(&contact));
    manifolds(a, b, margin, |manifold| note(&manifold));
    note(&sweep(a, motion, b));
    let (from, to) = (V::pose(source), V::pose(source).with_scale(source.size()));
    note(&(sweep_posed(a, from, to, b), from.lerp(to, margin), from * to.inverse()));
}

/// Boxes that each meet a few others, among `count`.
fn boxes<V: Space>(count: usize, source: &mut Source) -> Vec<Aabb<V>> {
    let side = (1usize..).find(|side| side.pow(V::DIM as u32) >= count).unwrap() as f64;
    let center = |source: &mut Source| V::from_fn(|_| source.between(-side, side));
    (0..count).map(|_| Aabb::from_center(center(source), source.sizes())).collect()
}

pub fn one_call_searches<V: Space>(count: usize, source: &mut Source, note: Note) {
    let all = boxes::<V>(count, source);
    let (left, right) = all.split_at(count / 3);
    note(&(find_pairs(&all), find_pairs_between(left, right)));
    let tree = |boxes: &[Aabb<V>]| Bvh::from_boxes(boxes.iter().copied().zip(0u32..));
    let (Ok(left), Ok(right)) = (tree(left), tree(right)) else { return };
    left.for_each_pair_with(&right, |a, b| note(&(a, b)));
    let (ray, reach) = (ray(source), source.size::<V::Scalar>());
    note(&left.cast_ray(&ray, |&i| Some(cast_ray(&ray, &all[i as usize])?.distance + reach)));
    right.nearest(source.point()).take(20).for_each(|found| note(&found));
}

pub fn broadphases<V: Space>(count: usize, regions: &[Shape<V>], source: &mut Source, note: Note) {
    churn(BruteForce::new(), count, regions, source, note);
    churn(SweepAndPrune::new(), count, regions, source, note);
    churn(Bvh::new(), count, regions, source, note);
    churn(Orthtree::new(), count, regions, source, note);
    churn(Grid::new(), count, regions, source, note);
    if let Ok(grid) = Grid::with_cell_size(source.size()) {
        churn(grid, count, regions, source, note);
    }
}

fn churn<V: Space>(
    mut phase: impl Broadphase<V, u32>,
    count: usize,
    regions: &[Shape<V>],
    source: &mut Source,
    note: Note,
) {
    let mut handles = Vec::new();
    for round in 0..4 {
        for (bounds, value) in
            boxes::<V>(count, source).into_iter().zip(0..).take(count >> (2 * round))
        {
            let old = (round > 0 && !handles.is_empty()).then(|| source.random.pick(&handles));
            let accepted = match (old, value % 4) {
                (Some(handle), 0) => phase.remove(handle).is_some() && bounds.validate().is_ok(),
                (Some(handle), 1 | 2) => phase.update(handle, bounds).is_ok(),
                _ => phase.insert(bounds, value).map(|handle| handles.push(handle)).is_ok(),
            };
            assert!(!accepted || bounds.validate().is_ok(), "accepted {bounds:?}");
        }
        phase.for_each_pair(|a, b| note(&(a, b)));
        for _ in 0..4 {
            phase.for_each_in(&source.random.pick(regions), |value| note(value));
        }
    }
}

/// Makes random changes to a world whose keys are below `count`.
pub fn stir<V: Space>(
    world: &mut CollisionWorld<V, u32>,
    count: usize,
    shapes: &[Shape<V>],
    source: &mut Source,
    note: Note,
) {
    let spread = V::Scalar::from_f64((count as f64).sqrt() / (V::DIM * V::DIM) as f64 * 3.0);
    for _ in 0..count {
        let (key, shape) = (source.random.below(count) as u32, source.random.pick(shapes));
        note(&match source.random.below(10) {
            0..3 => world.insert(key, shape),
            3 | 4 => world.insert_static(key, shape),
            5 => world.edit(key, |old| *old = shape),
            6 => world.set_layers(key, Layers::new(1 << (key % 2), 1 + key % 3)),
            7 => world.remove(key).map_or(Ok(()), |shape| shape.validate()),
            8 => world.set_margin(key, (key % 4 > 0).then(|| source.between(0.0, 0.5))),
            _ => world.set_one_way(key, (key % 4 > 0).then(|| source.point())),
        });
        let pose = V::pose(source);
        note(&world.set_pose(key, pose.with_translation(pose.translation() * spread)));
    }
}

/// These are apart from the queries, since a loaded world's caches start afresh.
pub fn world_manifolds<V: Space>(world: &CollisionWorld<V, u32>, note: Note) {
    world.keys().for_each(|key| note(&(world.margin(key), world.one_way(key))));
    world.manifolds().for_each(|manifolds| note(&manifolds));
}

pub fn world_queries<V: Space>(
    world: &CollisionWorld<V, u32>,
    probe: &Shape<V>,
    source: &mut Source,
    note: Note,
) {
    world.contacts().for_each(|contact| note(&contact));
    world.events().for_each(|event| note(&event));
    let (filter, motion) = (Filter::layers(3).excluding(0), source.point());
    note(&(world.cast_ray(&ray(source), filter), world.sweep(probe, motion, filter)));
    world
        .overlapping(probe, filter)
        .chain(world.inside(probe, |_| true))
        .for_each(|key| note(&key));
    let (line, some) = (ray(source), filter.and(|key| key % 5 > 0));
    note(&(world.ray_intersects(&line, filter), Vec::from_iter(world.ray_hits(&line, some))));
    world.sweep_hits(probe, motion, filter).for_each(|hit| note(&hit));
    world.contacts_with(probe, source.size(), filter).for_each(|contact| note(&contact));
    let ball = Ball::new(source.point(), source.size());
    note(&world.sweep_posed(&ball, V::pose(source), V::pose(source), filter));
    world.nearest(source.point(), filter).take(5).for_each(|found| note(&found));
    let frustum = Frustum::from_view_projection(Mat4::from_cols_array(
        &[(); 16].map(|()| source.between(-1.0, 1.0)),
    ));
    world.visible(&frustum, filter).for_each(|key| note(&key));
    let slide = Slide::up(source.point()).with_max_slope(source.size());
    let slide = slide.with_step_height(source.size()).with_snap_distance(source.size());
    let moved = world.move_and_slide(probe, motion, &slide, filter);
    note(&(&moved, moved.clip(source.point())));
    let slide = slide
        .with_skin(source.size())
        .with_one_way_depth(source.size())
        .riding(moved.hits().first());
    note(&world.move_and_slide(&ball, motion, &slide, filter));
    let (dt, after) = (source.size(), source.point());
    note(&world.move_and_bounce_with(&ball, motion, dt, filter, |key, _, _| {
        (key % 2 == 0).then_some(after)
    }));
    note(&world.move_and_bounce(probe, motion, source.size(), source.between(0.0, 1.0), filter));
}
