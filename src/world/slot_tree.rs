//! The bounding boxes of a world's slots, and a BVH over them.
//!
//! When most shapes move, an update finds their pairs by box pruning, and keeping the tree current
//! would be a third of the frame. So after a few such updates with no search, the
//! [tree](DeferredTree) is dropped until a search needs it. No result depends on the tree's state.

use crate::math::{Aabb, Vector};
use crate::tree::{DeferredTree, DynamicTree, TreeView};
use alloc::vec::Vec;

/// A tree of fewer boxes costs too little to be worth the pause of a rebuild.
const MIN_BOXES_TO_DROP: usize = 4096;

/// The tree is dropped after this many busy updates with no search, which cost about as much as a rebuild.
const IDLE_UPDATES: usize = 2;
/// Each drop multiplies the wait by this, so a world that is searched now and then soon keeps its tree for good.
const BACKOFF: usize = 8;

#[derive(Debug, Clone)]
pub(crate) struct SlotTree<V: Vector> {
    boxes: Vec<Aabb<V>>,
    len: usize,
    tree: DeferredTree<V::Wide>,
    max_idle_updates: usize,
}

impl<V: Vector> SlotTree<V> {
    pub fn new() -> Self {
        let tree = DeferredTree::new(DynamicTree::new::<V>(&[]));
        Self { boxes: Vec::new(), len: 0, tree, max_idle_updates: IDLE_UPDATES }
    }

    /// How many slots have a box.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The box of each slot; empty for a slot that has none.
    pub fn boxes(&self) -> &[Aabb<V>] {
        &self.boxes
    }

    /// The tree, with every box current. Its items are the slots.
    #[inline]
    pub fn searchable(&self) -> TreeView<'_, V> {
        let tree = self.tree.get_or_build(&|| {
            let mut tree = DynamicTree::new(&self.boxes);
            tree.reserve_for_moves();
            tree
        });
        TreeView { tree, boxes: &self.boxes }
    }

    /// Adds or moves the slot's box, which must be finite and ordered.
    #[inline]
    pub fn set(&mut self, slot: u32, bounds: Aabb<V>) {
        debug_assert!(bounds.check().is_ok());
        match self.boxes.get(slot as usize) {
            Some(stored) if is_occupied(stored) => self.move_to(slot, bounds),
            _ => self.insert(slot, bounds),
        }
    }

    /// [`set`](Self::set) for a slot that has a box.
    #[inline(always)]
    pub fn move_to(&mut self, slot: u32, bounds: Aabb<V>) {
        let stored = &mut self.boxes[slot as usize];
        let tree = self.tree.live().filter(|_| *stored != bounds);
        *stored = bounds;
        if let Some(tree) = tree {
            update(tree, &self.boxes, slot);
        }
    }

    fn insert(&mut self, slot: u32, bounds: Aabb<V>) {
        self.boxes.resize(self.boxes.len().max(slot as usize + 1), Aabb::empty());
        self.boxes[slot as usize] = bounds;
        self.len += 1;
        if let Some(tree) = self.tree.live() {
            tree.insert(&self.boxes, slot);
            tree.reserve_for_moves();
        }
    }

    /// Takes out the slot's box, if it has one.
    pub fn remove(&mut self, slot: u32) {
        if let Some(stored) = self.boxes.get_mut(slot as usize)
            && is_occupied(stored)
        {
            *stored = Aabb::empty();
            self.len -= 1;
            if let Some(tree) = self.tree.live() {
                tree.remove(&self.boxes, slot);
            }
        }
    }

    /// Notes an update in which most of the boxes moved.
    pub fn note_busy_update(&mut self) {
        if self.len >= MIN_BOXES_TO_DROP && self.tree.charge(self.max_idle_updates) {
            self.max_idle_updates = self.max_idle_updates.saturating_mul(BACKOFF);
        }
    }
}

/// A stored box is either valid or empty, so one axis tells.
#[inline(always)]
fn is_occupied<V: Vector>(stored: &Aabb<V>) -> bool {
    stored.min[0] <= stored.max[0]
}

/// A function of its own, since a world that is not searched has no tree to update.
#[inline(never)]
fn update<V: Vector>(tree: &mut DynamicTree<V::Wide>, boxes: &[Aabb<V>], slot: u32) {
    tree.update(boxes, slot);
}
