//! The items in a box, or in any region that can tell which boxes it meets.

use super::nodes::{LANES, Lanes, Probe, pack};
use super::{Bounds, Child, ROOT, Tree};
use crate::math::{Aabb, Vector, Wide, with_simd};
use core::ops::ControlFlow;
use fearless_simd::{i32x8, mask32x8, prelude::*};

/// How many nodes, and how many items, a search lists before it deals with them.
const BATCH: usize = 24;

/// What a search has found so far. The lists have room for one more node's lanes.
struct Batch {
    nodes: [i32; BATCH + LANES],
    items: [i32; BATCH + LANES],
}

/// How far the lists of a [`Batch`] are filled, and the first of its nodes that is not searched.
#[derive(Clone, Copy, Default)]
struct Progress {
    searched: usize,
    nodes: usize,
    items: usize,
}

impl Progress {
    #[inline(always)]
    fn can_search(&self, end: usize) -> bool {
        self.searched < end && self.nodes <= BATCH && self.items <= BATCH
    }

    #[inline(always)]
    fn list<S: Simd>(&mut self, batch: &mut Batch, children: i32x8<S>, hits: mask32x8<S>) {
        let are_items = children.simd_lt(0);
        self.nodes += pack(children, hits & !are_items, &mut batch.nodes[self.nodes..]);
        self.items += pack(children, hits & are_items, &mut batch.items[self.items..]);
    }
}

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
        self.overlapping_below(ROOT, &self.anchor.enclose(region), &mut visit)
    }

    #[inline(always)]
    fn overlapping_below(
        &self,
        top: u32,
        region: &Bounds,
        visit: &mut (impl FnMut(usize) -> ControlFlow<()> + ?Sized),
    ) -> ControlFlow<()> {
        let mut batch = Batch { nodes: [0; BATCH + LANES], items: [0; BATCH + LANES] };
        let done = self.gather(top, region, &mut batch);
        for &item in &batch.items[..done.items] {
            visit(Child(item).index() as usize)?;
        }
        if done.searched == done.nodes {
            return ControlFlow::Continue(());
        }
        self.overlapping_each(&batch.nodes[done.searched..done.nodes], region, &mut |item| {
            visit(item)
        })
    }

    #[inline(never)]
    fn overlapping_each(
        &self,
        nodes: &[i32],
        region: &Bounds,
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        nodes.iter().try_for_each(|&node| self.overlapping_below(node as u32, region, visit))
    }

    #[inline(never)]
    fn gather(&self, top: u32, region: &Bounds, batch: &mut Batch) -> Progress {
        with_simd!(simd => self.gather_with(simd, top, region, batch))
    }

    /// Goes straight down while there is one way to go. From there it goes level by level, without a
    /// branch for each hit, so that the processor fetches several nodes at once and seldom guesses wrong.
    #[inline(always)]
    fn gather_with<S: Simd>(
        &self,
        simd: S,
        top: u32,
        region: &Bounds,
        batch: &mut Batch,
    ) -> Progress {
        let (probe, mut done) = (Probe::new(simd, region), Progress::default());
        let mut node = self.nodes.get(top);
        loop {
            let hits = node.overlaps(simd, &probe);
            let (lanes, items) = (Lanes::of(hits).0, Lanes::of(node.children(simd).simd_lt(0)).0);
            if (lanes & (lanes.wrapping_sub(1) | items) != 0) | (lanes == 0) {
                done.list(batch, node.children(simd), hits);
                break;
            }
            node = self.nodes.get(node.child(lanes.trailing_zeros() as usize % LANES).0 as u32);
        }
        while done.can_search(done.nodes) {
            let level_end = done.nodes;
            while done.can_search(level_end) {
                let node = self.nodes.get(batch.nodes[done.searched] as u32);
                done.searched += 1;
                done.list(batch, node.children(simd), node.overlaps(simd, &probe));
            }
        }
        done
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
