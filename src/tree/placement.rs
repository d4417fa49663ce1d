//! Where a single new box goes in a tree, and how a full node divides.

use super::bounds::{THINNEST, exposure_3d};
use super::nodes::{LANES, Node};
use super::{Bounds, Child, Nodes, ROOT};
use crate::math::{Wide, max, min};
use fearless_simd::{f32x8, prelude::*};

/// The weight of a lane's own size, which decides between lanes that need not grow.
const TIE_BREAK: f32 = 1.0 / 1024.0;

/// The node that a new box belongs in: down through the lanes that it enlarges least, for as long
/// as it does not double them.
#[inline(always)]
pub(super) fn best_node<S: Simd, W: Wide>(simd: S, nodes: &Nodes<W>, bounds: &Bounds) -> u32 {
    let (mut node, never) = (ROOT, f32x8::splat(simd, f32::INFINITY));
    loop {
        let view = nodes.get(node);
        let (mut before, mut after) = sizes(simd, view, bounds);
        // Areas could overflow or vanish, so each lane is measured in units of its own length.
        let length = after[0] + after[1] + after[2] + f32::MIN_POSITIVE;
        let unit = f32x8::splat(simd, 1.0) / length;
        for axis in 0..W::DIM {
            (before[axis], after[axis]) = (before[axis] * unit, after[axis] * unit);
        }
        let (before, after) = (exposure::<S, W>(before), exposure::<S, W>(after));
        let children = view.children(simd);
        let (nodes, items) =
            (children.simd_gt(0) & after.simd_le(before * 2.0), children.simd_lt(0));
        if !nodes.any_true() {
            return node;
        }
        // To lie beside an item is to share a new box with it, sooner or later.
        let growth = items.select(after, after - before * (1.0 - TIE_BREAK));
        let fits = nodes | items & growth.simd_lt(never);
        let cost = fits.select(if W::DIM == 2 { growth } else { growth.sqrt() } * length, never);
        let lane = (fits & cost.simd_eq(cost.reduce_min())).to_bitmask().trailing_zeros();
        match view.child(lane as usize % LANES) {
            item if item.is_item() => return node,
            below => node = below.index(),
        }
    }
}

/// A quarter of the size of each lane, so that three can be added: as it is, and with `bounds` in it.
#[inline(always)]
fn sizes<S: Simd, W: Wide>(
    simd: S,
    node: Node<'_, W>,
    bounds: &Bounds,
) -> ([f32x8<S>; 3], [f32x8<S>; 3]) {
    let zero = f32x8::splat(simd, 0.0);
    let (mut before, mut after) = ([zero; 3], [zero; 3]);
    for axis in 0..W::DIM {
        let (low, negated_high) = (node.row(simd, axis, 0), node.row(simd, axis, 1));
        before[axis] = (low + negated_high) * -0.25;
        after[axis] =
            (low.min(bounds.low[axis]) + negated_high.min(bounds.negated_high[axis])) * -0.25;
    }
    (before, after)
}

#[inline(always)]
fn exposure<S: Simd, W: Wide>([x, y, z]: [f32x8<S>; 3]) -> f32x8<S> {
    if W::DIM == 2 { x + y } else { exposure_3d(x, y, z, f32x8::splat(x.simd, THINNEST)) }
}

pub(super) type Entry = (Child, Bounds);

/// Divides entries across the axis on which their centres are most spread.
pub(super) fn halves<W: Wide>(entries: &mut [Entry]) -> (&[Entry], &[Entry]) {
    let center = |(_, bounds): &Entry, axis: usize| {
        max(bounds.low[axis], f32::MIN) * 0.25 - max(bounds.negated_high[axis], f32::MIN) * 0.25
    };
    let spread = |axis| {
        let centers = entries.iter().map(|entry| center(entry, axis));
        centers.clone().fold(f32::MIN, max) - centers.fold(f32::MAX, min)
    };
    let axis =
        (1..W::DIM).fold(0, |best, axis| if spread(axis) > spread(best) { axis } else { best });
    entries
        .sort_unstable_by(|a, b| center(a, axis).total_cmp(&center(b, axis)).then(a.0.cmp(&b.0)));
    entries.split_at(entries.len().div_ceil(2))
}
