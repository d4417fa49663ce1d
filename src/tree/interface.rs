//! What other layers can ask of a tree. The methods call [`kernels`], so generic
//! code compiles no more than a short loop around its own closure.

use super::dynamic::DynamicTree;
use super::hierarchy::{Tree, for_each_node, refit_below};
use super::kernels;
use super::nodes::{Child, ROOT};
use super::overlap::matching;
use crate::math::{Aabb, Vector, Wide};
use core::ops::ControlFlow;

impl<W: Wide> Tree<W> {
    /// The tree of items `0..count`, at most [`MAX_ITEMS`](super::MAX_ITEMS). It leaves out empty
    /// and NaN boxes.
    ///
    /// An infinite box is allowed, but makes every [`cast`](Self::cast) visit every item.
    #[inline]
    pub fn new<V: Vector<Wide = W>>(
        count: usize,
        bounds_of: impl Fn(usize) -> Aabb<V> + Sync,
    ) -> Self {
        kernels::build_tree(count, &bounds_of)
    }

    /// Gives every item a new box, neither empty nor NaN, and keeps the topology.
    #[inline]
    pub fn refit<V: Vector<Wide = W>>(&mut self, bounds_of: impl Fn(usize) -> Aabb<V>) {
        self.max_abs = refit_below(self, ROOT, &bounds_of).max_abs::<W>();
    }

    /// Visits the box of every node but the root.
    #[inline]
    pub fn for_each_node(&self, visit: &mut dyn FnMut(Aabb<W>)) {
        for_each_node(self, visit);
    }

    /// Visits each item whose box overlaps `region`, which may be infinite, until `visit` breaks.
    ///
    /// If the items' boxes and the region came from `f32`, it visits exactly those.
    #[inline]
    pub fn overlapping<V: Vector<Wide = W>>(
        &self,
        region: &Aabb<V>,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut batch = None;
        kernels::start_overlapping(self, region, &mut batch);
        let Some(batch) = &batch else { return ControlFlow::Continue(()) };
        for &item in batch.items() {
            visit(Child(item).index() as usize)?;
        }
        if batch.is_last() {
            return ControlFlow::Continue(());
        }
        // Moving the visitor here lets its captures stay in registers above.
        kernels::finish_overlapping(self, batch, &mut { visit })
    }

    /// Like [`overlapping`](Self::overlapping), but skips each node whose box fails `may_enter`.
    #[inline]
    pub fn overlapping_where(
        &self,
        region: &Aabb<W>,
        may_enter: &dyn Fn(&Aabb<W>) -> bool,
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        kernels::overlapping_where(self, region, may_enter, visit)
    }

    /// Visits each item whose box passes `test`, until `visit` breaks. Every box around one that
    /// passes must pass too.
    #[inline]
    pub fn matching(
        &self,
        test: &dyn Fn(&Aabb<W>) -> bool,
        mut visit: impl FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        matching(self, test, &mut visit)
    }

    /// Visits each item of this tree and item of `other` whose boxes touch, once.
    #[inline]
    pub fn pairs_with(&self, other: &Self, visit: &mut dyn FnMut(usize, usize)) {
        kernels::pairs_between(self, other, visit);
    }

    /// Visits each item whose box `start` touches as it moves by `motion * t`, for `t` from 0 to
    /// `max_t`. A ray is a box with no size.
    ///
    /// Nearer items tend to come first. `visit` returns the new `max_t`, which must not grow. Items
    /// at exactly `max_t` are still visited, and a negative one ends the search.
    #[inline]
    pub fn cast(
        &self,
        start: &Aabb<W>,
        motion: W,
        max_t: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        kernels::cast_box(self, start, motion, max_t, visit);
    }

    /// Visits each item whose box is within `max_distance` of `target`, which may be a point.
    /// The gap on each axis counts times any weight, which is at most 1.
    ///
    /// The order, and what `visit` returns, are as for [`cast`](Self::cast).
    #[inline]
    pub fn nearest(
        &self,
        target: &Aabb<W>,
        weights: Option<&W>,
        max_distance: f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        kernels::nearest_items(self, target, weights, max_distance, visit);
    }

    /// Like [`nearest`](Self::nearest), by the caller's measure.
    ///
    /// `rank(bounds, max_rank)` is a lower bound for everything within `bounds`. NaN, or anything
    /// above `max_rank`, skips them. Ranks may be negative; a `max_rank` of -∞ ends the search.
    #[inline]
    pub fn best_first(
        &self,
        max_rank: f64,
        rank: &dyn Fn(&Aabb<W>, f64) -> f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        kernels::best_items_first(self, max_rank, rank, visit);
    }
}

/// `insert`, `update` and `remove` are not kernels, since only code in kernels calls them.
impl<W: Wide> DynamicTree<W> {
    /// The tree of `boxes`, without the empty ones. The rest are finite.
    #[inline]
    pub fn new<V: Vector<Wide = W>>(boxes: &[Aabb<V>]) -> Self {
        kernels::build_dynamic(boxes)
    }

    /// Reserves enough memory that moving the items never allocates: about twice the usual.
    #[inline]
    pub fn reserve_for_moves(&mut self) {
        kernels::reserve_for_moves(self);
    }
}
