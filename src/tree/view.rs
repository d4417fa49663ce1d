//! A tree together with the exact boxes of its items, which make its answers exact too.

use super::hierarchy::Tree;
use super::kernels;
use crate::math::{Aabb, Real, Vector};
use core::ops::ControlFlow;

#[derive(Clone, Copy)]
pub(crate) struct TreeView<'a, V: Vector> {
    pub tree: &'a Tree<V::Wide>,
    pub boxes: &'a [Aabb<V>],
}

impl<'a, V: Vector> TreeView<'a, V> {
    /// Whether an item that the tree reported for `region` really overlaps it. The tree holds `f32`
    /// boxes exactly, so those need no second test.
    #[inline(always)]
    pub fn confirms(&self, item: usize, region: &Aabb<V>) -> bool {
        V::Scalar::IS_F32 || self.boxes[item].overlaps(region)
    }

    /// Visits exactly the items whose boxes overlap `region`, which may be infinite.
    #[inline]
    pub fn overlapping(
        &self,
        region: &Aabb<V>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let view = *self;
        self.tree.overlapping(region, move |item| {
            if view.confirms(item, region) { visit(item as u32) } else { ControlFlow::Continue(()) }
        })
    }

    /// Every item with the distance from `point` to its box, nearest first. It allocates.
    pub fn nearest(self, point: V) -> impl Iterator<Item = (u32, V::Scalar)> + use<'a, V> {
        let mut queue = kernels::start_nearest(point.widen());
        core::iter::from_fn(move || kernels::next_nearest(&mut queue, self.tree, self.boxes))
    }
}
