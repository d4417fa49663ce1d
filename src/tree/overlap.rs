//! The items in a box, or in any region that can tell which boxes it meets.

use super::nodes::{LANES, Lanes, Probe, pack};
use super::{Bounds, Child, ROOT, Tree};
use crate::math::{Aabb, Vector, Wide, with_simd};
use core::ops::ControlFlow;
use fearless_simd::prelude::*;

/// How many nodes, and how many items, a search lists before it deals with them.
const BATCH: usize = 32;

/// A small region seldom meets more than this many of the nodes in a node.
const FEW: usize = 4;

impl<W: Wide> Tree<W> {
    /// Offers each item whose box overlaps `region`, which may be infinite, until `visit` breaks.
    ///
    /// If the items' boxes and the region came from `f32`, it offers exactly those.
    #[inline]
    pub fn overlapping<V: Vector<Wide = W>>(
        &self,
        region: &Aabb<V>,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if !region.is_ordered() {
            return ControlFlow::Continue(());
        }
        self.overlapping_batches(&self.anchor.enclose(region), &mut |items| {
            items.iter().try_for_each(|&item| visit(Child(item).index() as usize))
        })
    }

    fn overlapping_batches(
        &self,
        region: &Bounds,
        visit: &mut dyn FnMut(&[i32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        with_simd!(simd => self.overlapping_inline(simd, ROOT, region, visit))
    }

    pub(super) fn overlapping_below<S: Simd>(
        &self,
        simd: S,
        top: u32,
        region: &Bounds,
        visit: &mut dyn FnMut(&[i32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        simd.vectorize(
            #[inline(always)]
            || self.overlapping_inline(simd, top, region, visit),
        )
    }

    /// Goes breadth first and without a branch for each hit, so that the processor fetches several
    /// nodes at once and seldom guesses wrong.
    #[inline(always)]
    fn overlapping_inline<S: Simd>(
        &self,
        simd: S,
        top: u32,
        region: &Bounds,
        visit: &mut dyn FnMut(&[i32]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let probe = Probe::new(simd, region);
        let (mut queue, mut items) = ([0; BATCH + LANES], [0; BATCH + LANES]);
        queue[0] = top as i32;
        let (mut next, mut queued, mut found) = (0, 1, 0);
        while next < queued && queued <= BATCH && found <= BATCH {
            let node = self.nodes.get(queue[next] as u32);
            next += 1;
            let (hits, children) = (node.overlaps(simd, &probe), node.children(simd));
            let are_items = children.simd_lt(0);
            let mut below = (hits & !are_items).to_bitmask() as u32;
            let count = below.count_ones() as usize;
            // One by one, the first few are ready sooner than all would be at once.
            for place in &mut queue[queued..queued + FEW] {
                *place = node.child(below.trailing_zeros() as usize % LANES).0;
                below &= below.wrapping_sub(1);
            }
            if count > FEW {
                pack(children, hits & !are_items, &mut queue[queued..]);
            }
            queued += count;
            found += pack(children, hits & are_items, &mut items[found..]);
        }
        visit(&items[..found])?;
        for &node in &queue[next..queued] {
            self.overlapping_below(simd, node as u32, region, visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Like [`overlapping`](Self::overlapping), but skips each node whose box `may_enter` refuses.
    pub fn overlapping_where(
        &self,
        region: &Aabb<W>,
        mut may_enter: impl FnMut(&Aabb<W>) -> bool,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let accepts = &mut |child: Child, bounds: &Bounds| {
            child.is_item() || may_enter(&self.anchor.restore(bounds))
        };
        self.filter_below(ROOT, Some(&self.anchor.enclose(region)), accepts, &mut visit)
    }

    /// Offers each item whose box `meets` accepts, until `visit` breaks. It skips a node whose box
    /// `meets` refuses.
    pub fn matching(
        &self,
        mut meets: impl FnMut(&Aabb<W>) -> bool,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.filter_below(
            ROOT,
            None,
            &mut |_, bounds| meets(&self.anchor.restore(bounds)),
            &mut visit,
        )
    }

    fn filter_below(
        &self,
        node: u32,
        region: Option<&Bounds>,
        accepts: &mut dyn FnMut(Child, &Bounds) -> bool,
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let node = self.nodes.get(node);
        let lanes = match region {
            Some(region) => {
                with_simd!(simd => Lanes::of(node.overlaps(simd, &Probe::new(simd, region))))
            }
            None => node.occupied(),
        };
        for lane in lanes {
            match node.child(lane) {
                child if !accepts(child, &node.lane(lane)) => {}
                item if item.is_item() => visit(item.index() as usize)?,
                below => self.filter_below(below.index(), region, accepts, visit)?,
            }
        }
        ControlFlow::Continue(())
    }
}
