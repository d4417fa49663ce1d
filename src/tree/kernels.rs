//! The tree's entry points that are compiled in carom. [`interface`](super::interface) documents
//! them.

use super::best_first::{self, NearestQueue};
use super::dynamic::{self, DynamicTree};
use super::entry::ItemBoxes;
use super::hierarchy::Tree;
use super::overlap::{self, OverlapBatch};
use super::{build, ordered, pairs};
use crate::math::{Aabb, ScalarOf, WideOf, kernels};
use core::ops::ControlFlow;

type VisitItem<'a, R> = dyn FnMut(usize) -> R + 'a;
type VisitItemPair<'a> = dyn FnMut(usize, usize) + 'a;

kernels! {
    trait WideTreeKernels for W: Wide;
    fn build_tree(count: usize, boxes: &dyn ItemBoxes<W>) -> Tree<W> = build::build;

    fn reserve_for_moves(tree: &mut DynamicTree<W>) = DynamicTree::reserve;

    fn finish_overlapping(
        tree: &Tree<W>,
        batch: &OverlapBatch,
        visit: &mut VisitItem<ControlFlow<()>>,
    ) -> ControlFlow<()> = overlap::finish;
    fn overlapping_where(
        tree: &Tree<W>,
        region: &Aabb<W>,
        may_enter: &dyn Fn(&Aabb<W>) -> bool,
        visit: &mut VisitItem<ControlFlow<()>>,
    ) -> ControlFlow<()> = overlap::overlapping_where;


    fn pairs_between(first: &Tree<W>, second: &Tree<W>, visit: &mut VisitItemPair)
        = pairs::pairs_between;

    fn cast_box(tree: &Tree<W>, start: &Aabb<W>, motion: W, max_t: f64, visit: &mut VisitItem<f64>)
        = ordered::cast;
    fn nearest_items(tree: &Tree<W>, target: &Aabb<W>, weights: Option<&W>, max: f64, visit: &mut VisitItem<f64>)
        = ordered::nearest;
    fn best_items_first(
        tree: &Tree<W>,
        max_rank: f64,
        rank: &dyn Fn(&Aabb<W>, f64) -> f64,
        visit: &mut VisitItem<f64>,
    ) = best_first::best_first;
    fn start_nearest(point: W) -> NearestQueue<W> = best_first::start_nearest;
}

kernels! {
    trait TreeKernels for V: Vector;
    fn build_dynamic(boxes: &[Aabb<V>]) -> DynamicTree<WideOf<V>> = dynamic::build_dynamic;
    fn start_overlapping(tree: &Tree<WideOf<V>>, region: &Aabb<V>, batch: &mut Option<OverlapBatch>)
        = overlap::start;
    fn next_nearest(
        queue: &mut NearestQueue<WideOf<V>>,
        tree: &Tree<WideOf<V>>,
        boxes: &[Aabb<V>],
    ) -> Option<(u32, ScalarOf<V>)> = best_first::next_nearest;
}
