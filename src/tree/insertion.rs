//! Where a single new box goes in a tree, and how a full node splits.
//!
//! The descent is greedy, into the child whose area grows least, as in the R-trees of Guttman
//! (1984).

use super::bounds::{Bounds, half_area_3d};
use super::hierarchy::Tree;
use super::nodes::{Child, LANES, LaneSet, ROOT, lane_numbers};
use crate::math::tolerance::SAH_THICKNESS;
use crate::math::{Wide, clamp, max, min, with_simd_256};
use fearless_simd::{f32x8, i32x8, prelude::*};

/// The weight of a lane's own area, which decides between lanes that need not grow.
const TIE_BREAK: f32 = 1.0 / 1024.0;

/// The fraction of its size that a lane must keep clear around a new box. Where lanes overlap, the
/// box so goes to the one that it is deeper in, and the overlap shrinks over time.
const CLEARANCE: f32 = 0.1;

/// A box does not descend into a node whose area it would multiply by more than this.
const MAX_GROWTH: f32 = 2.5;

/// Sizes are clamped to this many times the new box's, so that areas do not overflow.
const MAX_SIZE_RATIO: f32 = 1e18;

/// The node that a new box belongs in.
#[inline]
pub(super) fn best_node<W: Wide>(tree: &Tree<W>, bounds: &Bounds) -> u32 {
    with_simd_256!(simd => descend(simd, tree, bounds))
}

#[inline(always)]
fn descend<S: Simd, W: Wide>(simd: S, tree: &Tree<W>, bounds: &Bounds) -> u32 {
    // Sizes are relative to the new box's. A point has none, so the spacing of `f32` stands in.
    let distance = bounds.max_abs::<W>();
    let spacing = if distance > 0.0 { distance } else { tree.max_abs } * f32::EPSILON;
    let unit = 1.0 / clamp(max(bounds.longest::<W>(), spacing), f32::MIN_POSITIVE, f32::MAX);
    let (mut node, never) = (ROOT, f32x8::splat(simd, f32::INFINITY));
    loop {
        let view = tree.nodes.get(node);
        let (mut before, mut after) = ([never; 3], [never; 3]);
        for axis in 0..W::DIM {
            let (min, negated_max) = (view.row(simd, axis, 0), view.row(simd, axis, 1));
            let margin = (min + negated_max).clamp(f32::MIN, 0.0) * CLEARANCE;
            let enlarged = min.min(margin + bounds.min[axis])
                + negated_max.min(margin + bounds.negated_max[axis]);
            before[axis] = ((min + negated_max) * -unit).min(MAX_SIZE_RATIO);
            after[axis] = (enlarged * -unit).min(MAX_SIZE_RATIO);
        }
        let (before, after) = (half_area::<S, W>(before), half_area::<S, W>(after));
        let children = view.children(simd);
        let (nodes, items) =
            (children.simd_gt(0) & after.simd_le(before * MAX_GROWTH), children.simd_lt(0));
        // Next to an item, the cost is that of the new node that the two will share sooner or
        // later.
        let cost = nodes.select(after - before * (1.0 - TIE_BREAK), items.select(after, never));
        // The bits of costs sort as the costs do, and the last three are spared to name the lane.
        let best = (cost.abs().bitcast::<i32x8<S>>() & !7 | lane_numbers(simd)).reduce_min();
        let lane = best as usize % LANES;
        if LaneSet::of(nodes).0 >> lane & 1 == 0 {
            return node;
        }
        node = view.child(lane).index();
    }
}

#[inline(always)]
fn half_area<S: Simd, W: Wide>([x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
    if W::IS_2D { x + y } else { half_area_3d(x, y, z, f32x8::splat(x.simd, SAH_THICKNESS)) }
}

/// The children of a full node, and one more.
type Overflow = [(Child, Bounds); LANES + 1];

/// Orders children along the axis on which their centroids spread most.
pub(super) fn sorted_along_longest_axis<W: Wide>(children: &Overflow) -> Overflow {
    let (mut keys, mut max_spread) = ([0.0; LANES + 1], -1.0);
    for axis in 0..W::DIM {
        let (mut centroids, mut low, mut high) = (keys, f32::MAX, f32::MIN);
        for (centroid, (_, bounds)) in centroids.iter_mut().zip(children) {
            *centroid = bounds.scaled_centroid(axis);
            (low, high) = (min(*centroid, low), max(*centroid, high));
        }
        if high - low > max_spread {
            (keys, max_spread) = (centroids, high - low);
        }
    }
    // Ranking by counting needs no branches, which for so few is quicker than sorting.
    let mut sorted = *children;
    for (index, child) in children.iter().enumerate() {
        let earlier = keys[..index].iter().filter(|&&key| key <= keys[index]).count();
        let later = keys[index + 1..].iter().filter(|&&key| key < keys[index]).count();
        sorted[earlier + later] = *child;
    }
    sorted
}
