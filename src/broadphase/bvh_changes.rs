//! Passes the changes of a `Bvh` on to its tree, for as long as that is cheaper than a rebuild.
//!
//! Reinserting a box costs about three times as much as building over it. So once many boxes have
//! come, gone or jumped with no search in between, the [tree](DeferredTree) is dropped.

use super::bvh_pairs::TreePairs;
use super::slots::{Handle, Slots};
use crate::Error;
use crate::math::{Aabb, Vector, Wide};
use crate::tree::DeferredTree;

/// The tree is dropped after this many structural changes, and one more for every few boxes.
const MIN_CHANGES: usize = 64;
const BOXES_PER_CHANGE: usize = 4;

#[inline]
fn count_structural_change<W: Wide>(tree: &mut DeferredTree<W>, boxes: usize) {
    tree.charge(MIN_CHANGES + boxes / BOXES_PER_CHANGE);
}

pub(super) fn insert<V: Vector>(
    tree: &mut DeferredTree<V::Wide>,
    pairs: &mut TreePairs,
    boxes: &[Aabb<V>],
    slot: u32,
) {
    pairs.mark_changed(slot);
    count_structural_change(tree, boxes.len());
    if let Some(tree) = tree.live() {
        tree.insert(boxes, slot);
    }
}

pub(super) fn remove<V: Vector>(
    tree: &mut DeferredTree<V::Wide>,
    pairs: &mut TreePairs,
    boxes: &[Aabb<V>],
    slot: u32,
) {
    pairs.mark_changed(slot);
    count_structural_change(tree, boxes.len());
    if let Some(tree) = tree.live() {
        tree.remove(boxes, slot);
    }
}

#[inline]
pub(super) fn update<V: Vector>(
    tree: &mut DeferredTree<V::Wide>,
    pairs: &mut TreePairs,
    slots: &mut Slots<V>,
    handle: Handle,
    bounds: &Aabb<V>,
) -> Result<(), Error> {
    let old = slots.update(handle, bounds)?;
    if old != *bounds {
        pairs.mark_changed(handle.slot());
        if !old.overlaps(bounds) {
            count_structural_change(tree, slots.boxes().len());
        }
        if let Some(tree) = tree.live() {
            tree.update(slots.boxes(), handle.slot());
        }
    }
    Ok(())
}
