//! Skips the nodes that lie within a query shape's AABB but miss the shape itself.

use super::slots::VisitSlot;
use crate::math::tolerance::{CULLING_MARGIN, FEW_ROUNDINGS};
use crate::math::{Aabb, Vector, Wide, max};
use crate::tree::TreeView;
use core::ops::ControlFlow;

/// Whether a shape may touch a box.
pub(super) type BoxTest<'a, V> = dyn Fn(&Aabb<V>) -> bool + 'a;

/// Whether a shape, whose AABB is `region` and whose test is `meets`, may touch a box in `node`.
#[inline(never)]
pub(super) fn may_touch<V: Vector>(
    node: &Aabb<V::Wide>,
    region: &Aabb<V>,
    meets: &BoxTest<V>,
) -> bool {
    let (node_size, size) = (node.longest_side(), region.widen().longest_side());
    // A node that is larger than the shape is seldom missed, so the test would be wasted.
    if node_size >= size {
        return true;
    }
    let max_abs = max(node.min.max_abs(), node.max.max_abs());
    let size = if size.is_finite() { size } else { max(node_size, max_abs) };
    let margin = size * CULLING_MARGIN + max_abs * (2.0 * FEW_ROUNDINGS);
    let grown = Aabb::<V>::enclosing(&node.grown(margin));
    let is_valid = grown.is_ordered() & grown.min.is_finite() & grown.max.is_finite();
    !is_valid || meets(&grown)
}

/// Visits the boxes that overlap `region`, but for those in nodes that the shape misses.
pub(super) fn search_tree<V: Vector>(
    view: TreeView<'_, V>,
    region: &Aabb<V>,
    meets: &BoxTest<V>,
    visit: &mut VisitSlot,
) -> ControlFlow<()> {
    let may_enter = |node: &Aabb<V::Wide>| may_touch(node, region, meets);
    view.tree.overlapping_where(&region.widen(), &may_enter, &mut |slot| {
        if view.confirms(slot, region) { visit(slot as u32) } else { ControlFlow::Continue(()) }
    })
}
