//! The broadphases' entry points that are compiled in carom.
//!
//! Each is compiled for every vector type, so it holds only the loops that read the user's boxes.
//! What it calls is compiled once for 2D and once for 3D. `Grid` and `Orthtree` have none: most programs
//! use neither, so only those that do compile them.

use super::bvh_pairs::TreePairs;
use super::culling::BoxTest;
use super::incremental::PairTracker;
use super::slots::{Handle, Slots, VisitPair, VisitSlot};

use super::{bvh_changes, culling, linear, one_shot};
use crate::Error;
use crate::math::{Aabb, WideOf, kernels};
use crate::tree::{DeferredTree, TreeView};
use alloc::vec::Vec;
use core::ops::ControlFlow;

type Pairs = Result<Vec<(usize, usize)>, Error>;
type Updated = Result<(), Error>;
type TreeOf<V> = DeferredTree<WideOf<V>>;

kernels! {
    trait BroadphaseKernels for V: Vector;
    fn all_pairs(boxes: &[Aabb<V>]) -> Pairs = one_shot::all_pairs;
    fn bipartite_pairs(left: &[Aabb<V>], right: &[Aabb<V>]) -> Pairs = one_shot::bipartite_pairs;
    fn visit_all_pairs(boxes: &[Aabb<V>], visit: &mut VisitPair) = one_shot::visit_all_pairs;

    fn insert_slot(slots: &mut Slots<V>, bounds: &Aabb<V>) -> Result<Handle, Error> = Slots::insert;
    fn remove_slot(slots: &mut Slots<V>, handle: Handle) -> Option<Aabb<V>> = Slots::remove;

    fn linear_update(slots: &mut Slots<V>, handle: Handle, bounds: &Aabb<V>) -> Updated {
        slots.update(handle, bounds).map(drop)
    }
    fn linear_pairs(boxes: &[Aabb<V>], visit: &mut VisitPair) = linear::pairs;
    fn linear_search(boxes: &[Aabb<V>], region: &Aabb<V>, visit: &mut VisitSlot) -> ControlFlow<()>
        = linear::search;

    fn tracker_replace(tracker: &mut PairTracker<V>, boxes: &[Aabb<V>], slot: u32)
        = PairTracker::replace;
    fn tracker_try_update_in_fat(
        tracker: &mut PairTracker<V>,
        slots: &mut Slots<V>,
        handle: Handle,
        bounds: &Aabb<V>,
    ) -> bool = PairTracker::try_update_in_fat;
    fn tracker_update(
        tracker: &mut PairTracker<V>,
        slots: &mut Slots<V>,
        handle: Handle,
        bounds: &Aabb<V>,
    ) -> Updated = PairTracker::update;
    fn tracker_pairs(
        tracker: &mut PairTracker<V>,
        slots: &Slots<V>,
        sink: &mut dyn FnMut(&[[u32; 2]]),
    ) = PairTracker::pairs;
    fn tracker_search(
        tracker: &PairTracker<V>,
        boxes: &[Aabb<V>],
        region: &Aabb<V>,
        visit: &mut VisitSlot,
    ) -> ControlFlow<()> = PairTracker::search;

    fn bvh_insert(tree: &mut TreeOf<V>, pairs: &mut TreePairs, boxes: &[Aabb<V>], slot: u32) = bvh_changes::insert;
    fn bvh_remove(tree: &mut TreeOf<V>, pairs: &mut TreePairs, boxes: &[Aabb<V>], slot: u32) = bvh_changes::remove;
    fn bvh_update(tree: &mut TreeOf<V>, pairs: &mut TreePairs, slots: &mut Slots<V>, handle: Handle, bounds: &Aabb<V>)
        -> Updated = bvh_changes::update;
    fn bvh_pairs(
        pairs: &mut TreePairs,
        tree: &TreeOf<V>,
        slots: &Slots<V>,
        sink: &mut dyn FnMut(&[[u32; 2]]),
    ) = TreePairs::pairs;
    fn bvh_search_where(
        view: TreeView<'_, V>,
        region: &Aabb<V>,
        may_meet: &BoxTest<V>,
        visit: &mut VisitSlot,
    ) -> ControlFlow<()> = culling::search_tree;
}
