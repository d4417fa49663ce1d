//! The items in a box, or in any region that can tell which boxes it overlaps.
//!
//! A box query is limited by cache misses and mispredicted branches. So it goes breadth-first, and
//! lists hits without a branch for each: the processor then fetches several nodes at once.

use super::bounds::Bounds;
use super::hierarchy::Tree;
use super::nodes::{Child, LANES, LaneSet, QueryBox, ROOT, compress};
use crate::math::{Aabb, Vector, Wide, with_simd_256};
use core::ops::ControlFlow;
use fearless_simd::{i32x8, mask32x8, prelude::*};

/// How many nodes, and how many items, a search lists before it deals with them.
const BATCH: usize = 24;

/// The items that a search has found so far, and the nodes that it has yet to search.
pub(crate) struct OverlapBatch {
    region: Bounds,
    /// Each list has room for one more node's lanes than a batch.
    nodes: [i32; BATCH + LANES],
    items: [i32; BATCH + LANES],
    progress: Progress,
}

impl OverlapBatch {
    const EMPTY: Self = Self {
        region: Bounds { min: [0.0; 4], negated_max: [0.0; 4] },
        nodes: [0; _],
        items: [0; _],
        progress: Progress::START,
    };

    /// Each is the number in a [`Child`].
    #[inline(always)]
    pub fn items(&self) -> &[i32] {
        &self.items[..self.progress.items]
    }

    #[inline(always)]
    pub fn is_last(&self) -> bool {
        self.progress.searched == self.progress.nodes
    }
}

/// How far the lists of an [`OverlapBatch`] are filled, and how many of its nodes have been
/// searched.
#[derive(Clone, Copy)]
struct Progress {
    searched: usize,
    nodes: usize,
    items: usize,
}

impl Progress {
    const START: Self = Self { searched: 0, nodes: 0, items: 0 };

    #[inline(always)]
    fn can_search(&self, end: usize) -> bool {
        self.searched < end && self.nodes <= BATCH && self.items <= BATCH
    }

    #[inline(always)]
    fn list<S: Simd>(&mut self, batch: &mut OverlapBatch, children: i32x8<S>, hits: mask32x8<S>) {
        let are_items = children.simd_lt(0);
        self.nodes += compress(children, hits & !are_items, &mut batch.nodes[self.nodes..]);
        self.items += compress(children, hits & are_items, &mut batch.items[self.items..]);
    }
}

/// Makes the first batch, unless the region is empty. For most queries that is the only one.
#[inline(always)]
pub(super) fn start<V: Vector>(
    tree: &Tree<V::Wide>,
    region: &Aabb<V>,
    batch: &mut Option<OverlapBatch>,
) {
    if region.is_ordered() {
        fill_batch(tree, ROOT, &Bounds::enclosing(region, &tree.mapping), batch);
    }
}

/// Visits the items below the nodes that `batch` has yet to search.
pub(super) fn finish<W: Wide>(
    tree: &Tree<W>,
    batch: &OverlapBatch,
    visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut next = None;
    for &node in &batch.nodes[batch.progress.searched..batch.progress.nodes] {
        fill_batch(tree, node as u32, &batch.region, &mut next);
        let Some(next) = &next else { continue };
        next.items().iter().try_for_each(|&item| visit(Child(item).index() as usize))?;
        if !next.is_last() {
            finish(tree, next, visit)?;
        }
    }
    ControlFlow::Continue(())
}

#[inline(always)]
fn fill_batch<W: Wide>(
    tree: &Tree<W>,
    top: u32,
    region: &Bounds,
    batch: &mut Option<OverlapBatch>,
) {
    with_simd_256!(simd => fill_batch_with(simd, tree, top, region, batch));
}

/// Goes straight down while only one node is hit, and from there level by level, until it is done
/// or the batch is full.
#[inline(always)]
fn fill_batch_with<S: Simd, W: Wide>(
    simd: S,
    tree: &Tree<W>,
    top: u32,
    region: &Bounds,
    batch: &mut Option<OverlapBatch>,
) {
    let (query, mut done) = (QueryBox::new(simd, region), Progress::START);
    let mut node = tree.nodes.get(top);
    let hits = loop {
        let hits = node.overlaps(simd, &query);
        let (lanes, items) = (LaneSet::of(hits).0, LaneSet::of(node.children(simd).simd_lt(0)).0);
        if (lanes & (lanes.wrapping_sub(1) | items) != 0) | (lanes == 0) {
            break hits;
        }
        node = tree.nodes.get(node.child(lanes.trailing_zeros() as usize % LANES).0 as u32);
    };
    // Made only now, while the descent is still waiting for memory.
    let batch = batch.insert(OverlapBatch::EMPTY);
    done.list(batch, node.children(simd), hits);
    while done.can_search(done.nodes) {
        let level_end = done.nodes;
        while done.can_search(level_end) {
            let node = tree.nodes.get(batch.nodes[done.searched] as u32);
            done.searched += 1;
            done.list(batch, node.children(simd), node.overlaps(simd, &query));
        }
    }
    (batch.region, batch.progress) = (*region, done);
}

pub(super) fn overlapping_where<W: Wide>(
    tree: &Tree<W>,
    region: &Aabb<W>,
    may_enter: &dyn Fn(&Aabb<W>) -> bool,
    visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let region = Some(Bounds::enclosing(region, &tree.mapping));
    Culling { tree, region, test: may_enter }.visit_below(ROOT, visit)
}

pub(super) fn matching<W: Wide>(
    tree: &Tree<W>,
    test: &dyn Fn(&Aabb<W>) -> bool,
    visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> ControlFlow<()> {
    Culling { tree, region: None, test }.visit_below(ROOT, visit)
}

/// A depth-first traversal that skips each node whose box fails `test`.
struct Culling<'a, W> {
    tree: &'a Tree<W>,
    /// With a region, every child must overlap it, and items skip `test`.
    region: Option<Bounds>,
    test: &'a dyn Fn(&Aabb<W>) -> bool,
}

impl<W: Wide> Culling<'_, W> {
    fn visit_below(
        &self,
        node: u32,
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let node = self.tree.nodes.get(node);
        let lanes = match &self.region {
            Some(region) => {
                with_simd_256!(simd => {
                    LaneSet::of(node.overlaps(simd, &QueryBox::new(simd, region)))
                })
            }
            None => node.occupied(),
        };
        for lane in lanes {
            let child = node.child(lane);
            let passes = child.is_item() && self.region.is_some()
                || (self.test)(&node.lane(lane).to_world(&self.tree.mapping));
            match (passes, child.is_item()) {
                (false, _) => {}
                (true, true) => visit(child.index() as usize)?,
                (true, false) => self.visit_below(child.index(), visit)?,
            }
        }
        ControlFlow::Continue(())
    }
}
