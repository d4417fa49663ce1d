//! Every search against a scan of all the boxes, and the invariants after every kind of change.

use super::{DeferredTree, DynamicTree, Tree};
use crate::math::{Aabb, Scalar, Vector, Wide};
use alloc::{vec, vec::Vec};
use core::ops::ControlFlow::Continue;
use glam::{DVec2, DVec3, Vec2, Vec3};

pub(crate) struct Random(pub u64);

impl Random {
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Half of the coordinates are on a lattice, so that many boxes just touch or are flat.
    pub fn point<W: Wide>(&mut self, span: f64) -> W {
        W::from_fn(|_| {
            let value = self.unit() * span;
            if self.unit() < 0.5 { value.floor() } else { value }
        })
    }

    pub fn aabb<W: Wide>(&mut self, scale: f64, offset: f64) -> Aabb<W> {
        let (corner, size) = (self.point::<W>(12.0), self.point::<W>(2.0));
        let place = |point: W| point * scale + W::splat(offset);
        Aabb { min: place(corner), max: place(corner + size) }
    }
}

const REGIMES: [(f64, f64); 8] = [
    (1.0, 0.0),
    (1e-10, 0.0),
    (1e30, 0.0),
    (1.0, 1e12),
    (0.1, -1e4),
    (1e-50, 0.0),
    (1e60, 0.0),
    (0.0, 1.0),
];

fn for_each_scene<W: Wide>(
    mut check: impl FnMut(&Tree<W>, &[Aabb<W>], &mut dyn FnMut() -> Aabb<W>),
) {
    let mut random = Random(1);
    for (scale, offset) in REGIMES {
        for count in [0, 1, 8, 9, 70, 600] {
            let mut boxes: Vec<_> = (0..count).map(|_| random.aabb(scale, offset)).collect();
            if count == 70 {
                boxes[3] = boxes[3].grown(1e30);
            }
            let mut tree = Tree::new(count, |item| boxes[item]);
            tree.validate(&boxes);
            check(&tree, &boxes, &mut || random.aabb(scale, offset));
            boxes.reverse();
            tree.refit(|item| boxes[item]);
            tree.validate(&boxes);
            check(&tree, &boxes, &mut || random.aabb(scale, offset));
        }
    }
}

/// Each item was visited at most once, and those that are `wanted` were.
fn assert_covers(visits: &[u32], wanted: impl Fn(usize) -> bool) {
    for (item, &count) in visits.iter().enumerate() {
        assert!(count == 1 || count == 0 && !wanted(item), "item {item} came {count} times");
    }
}

fn gap<W: Wide>(a: &Aabb<W>, b: &Aabb<W>) -> f64 {
    (a.min - b.max).max(b.min - a.max).max(W::ZERO).length()
}

fn entry_time<W: Wide>(start: &Aabb<W>, motion: W, target: &Aabb<W>) -> Option<f64> {
    let (mut entry, mut exit) = (0.0f64, f64::INFINITY);
    for axis in 0..W::DIM {
        let (low, high) = (target.min[axis] - start.max[axis], target.max[axis] - start.min[axis]);
        if motion[axis] != 0.0 {
            let (a, b) = (low / motion[axis], high / motion[axis]);
            (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (entry <= exit).then_some(entry)
}

fn check_regions<W: Wide>() {
    for_each_scene::<W>(|tree, boxes, random| {
        let everywhere = Aabb::new(W::splat(f64::NEG_INFINITY), W::splat(f64::INFINITY));
        for region in (0..10).map(|_| random()).chain([everywhere]) {
            let mut visits = [(); 4].map(|()| vec![0; boxes.len()]);
            let mut note = |search: usize, item: usize| {
                visits[search][item] += 1;
                Continue(())
            };
            let max_distance = boxes.first().map_or(0.0, |first| gap(first, &region));
            let _ = tree.overlapping(&region, |item| note(0, item));
            let _ = tree.matching(&|node| node.overlaps(&region), |item| note(1, item));
            tree.nearest(&region, None, max_distance, &mut |item| (note(2, item), max_distance).1);
            tree.best_first(max_distance, &|node, _| gap(node, &region), &mut |item| {
                (note(3, item), max_distance).1
            });
            for (visits, max_distance) in visits.iter().zip([0.0, 0.0, max_distance, max_distance])
            {
                assert_covers(visits, |item| gap(&boxes[item], &region) <= max_distance);
            }
        }
    });
}

#[test]
fn region_and_distance_searches_lose_nothing() {
    check_regions::<DVec2>();
    check_regions::<DVec3>();
}

fn check_casts<W: Wide>() {
    for_each_scene::<W>(|tree, boxes, random| {
        for round in 0..60 {
            let mut start = random();
            let corner = boxes.get(round).map_or(random().max, |target| target.max);
            let mut motion = corner - start.min;
            if round % 3 == 0 {
                motion[round / 3 % W::DIM] = [0.0, -0.0, 1e-42 * motion[0]][round / 9 % 3];
            }
            if round % 4 != 0 {
                start.min -= motion * [0.0, 1e3, 1e9][round % 4 - 1];
                start.max = start.min;
            }
            let time = |item: usize| entry_time(&start, motion, &boxes[item]);
            let mut visits = vec![0; boxes.len()];
            tree.cast(&start, motion, f64::INFINITY, &mut |item| {
                (visits[item] += 1, f64::INFINITY).1
            });
            assert_covers(&visits, |item| time(item).is_some());

            let mut first = f64::INFINITY;
            tree.cast(&start, motion, first, &mut |item| {
                first = first.min(time(item).unwrap_or(first));
                first
            });
            assert_eq!(first, (0..boxes.len()).filter_map(time).fold(f64::INFINITY, f64::min));
        }
    });
}

#[test]
fn casts_lose_nothing() {
    check_casts::<DVec2>();
    check_casts::<DVec3>();
}

fn check_pairs<W: Wide>() {
    for_each_scene::<W>(|tree, boxes, random| {
        let others: Vec<_> = (0..40).map(|_| random()).collect();
        let mut visits = vec![0; boxes.len() * 40];
        let other = Tree::new(others.len(), |item| others[item]);
        tree.pairs_with(&other, &mut |a, b| visits[a * 40 + b] += 1);
        assert_covers(&visits, |pair| boxes[pair / 40].overlaps(&others[pair % 40]));

        let count = boxes.len();
        let mut visits = vec![0; count * count];
        tree.pairs_with(tree, &mut |a, b| {
            if a < b {
                visits[a * count + b] += 1
            }
        });
        assert_covers(&visits, |pair| {
            pair / count < pair % count && boxes[pair / count].overlaps(&boxes[pair % count])
        });
    });
}

#[test]
fn pairs_are_found_within_a_tree_and_across_mappings() {
    check_pairs::<DVec2>();
    check_pairs::<DVec3>();
}

#[test]
fn searches_far_from_the_origin_visit_few_items() {
    let mut random = Random(2);
    let boxes: Vec<Aabb<DVec3>> = (0..2000).map(|_| random.aabb(1.0, 1e12)).collect();
    let tree = Tree::new(boxes.len(), |item| boxes[item]);
    let (mut in_box, mut on_ray) = (0, 0);
    let _ = tree.overlapping(&boxes[0], |_| {
        in_box += 1;
        Continue(())
    });
    let start = Aabb::new(DVec3::ZERO, DVec3::ZERO);
    tree.cast(&start, boxes[0].center(), 2.0, &mut |_| (on_ray += 1, 2.0).1);
    assert!((1..100).contains(&in_box) && (1..200).contains(&on_ray), "{in_box} {on_ray}");
}

/// Random inserts, removals, small moves and jumps, in a tree that grows and shrinks as it goes
/// from each regime to the next. It is validated after one change in `stride`.
fn check_changes<V: Vector>(seed: u64, slots: usize, stride: usize) {
    let mut random = Random(seed);
    let mut boxes = vec![Aabb::<V>::empty(); slots];
    let mut tree = DynamicTree::new(&boxes);
    for (round, (scale, offset)) in REGIMES.into_iter().enumerate() {
        let removals = [0.05, 0.3, 0.05, 0.95][round % 4];
        for step in 0..4 * slots {
            let item = (random.unit() * slots as f64) as usize;
            let fresh = Aabb::<V>::enclosing(&random.aabb(scale, offset));
            let (old, is_removal) = (boxes[item], random.unit() < removals);
            if is_removal || fresh.check().is_err() {
                if old.is_ordered() {
                    boxes[item] = Aabb::empty();
                    tree.remove(&boxes, item as u32);
                }
            } else if old.is_ordered() {
                let shift = old.size() * V::Scalar::from_f64(0.1 * random.unit() - 0.05);
                let moved = Aabb { min: old.min + shift, max: old.max + shift };
                boxes[item] = if step % 2 == 0 { moved } else { fresh };
                tree.update(&boxes, item as u32);
            } else {
                boxes[item] = fresh;
                tree.insert(&boxes, item as u32);
            }
            if step % stride == 0 {
                tree.validate(&boxes);
            }
        }
        tree.validate(&boxes);
        DynamicTree::new(&boxes).validate(&boxes);
    }
}

#[test]
fn every_change_keeps_the_invariants() {
    for (seed, slots) in (0..).zip([1, 9, 40, 200]) {
        check_changes::<Vec2>(seed, slots, 1);
        check_changes::<Vec3>(seed + 10, slots, 1);
        check_changes::<DVec2>(seed + 20, slots, 1);
        check_changes::<DVec3>(seed + 30, slots, 1);
    }
}

#[test]
fn rebuilds_in_chunks_keep_the_invariants() {
    check_changes::<Vec3>(1, 5000, 499);
    check_changes::<DVec2>(2, 5000, 499);
}

#[test]
fn a_large_build_keeps_the_invariants() {
    let mut random = Random(3);
    let boxes: Vec<Aabb<DVec3>> = (0..20_000).map(|_| random.aabb(1.0, 0.0)).collect();
    Tree::new(boxes.len(), |item| boxes[item]).validate(&boxes);
}

#[test]
fn a_deferred_tree_is_dropped_when_unsearched_and_built_once() {
    let mut random = Random(4);
    let mut boxes: Vec<Aabb<DVec2>> = (0..100).map(|_| random.aabb(1.0, 0.0)).collect();
    let mut tree = DeferredTree::new(DynamicTree::new(&boxes));
    let never = &|| unreachable!("there is a tree");
    for _ in 0..3 {
        assert!(!tree.charge(2) && !tree.charge(2));
        tree.get_or_build(never);
    }
    assert_eq!([(); 4].map(|()| tree.charge(2)), [false, false, true, false]);
    assert!(tree.live().is_none());

    boxes.reverse();
    tree.get_or_build(&|| DynamicTree::new(&boxes)).validate(&boxes);
    let (mut copy, old_boxes) = (tree.clone(), boxes.clone());
    boxes[7] = random.aabb(1.0, 50.0);
    tree.live().unwrap().update(&boxes, 7);
    tree.get_or_build(never).validate(&boxes);
    copy.live().unwrap().validate(&old_boxes);
}
