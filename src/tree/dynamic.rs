//! A BVH that takes inserts, moves and removals, and keeps its quality under them.
//!
//! A move enlarges the boxes above the item, and reinserts the item once it has wasted too much
//! area. An insert goes down to the best leaf, and never rotates the levels above, which so keep
//! the quality of their SAH build. Instead a subtree is rebuilt when it has grown or changed a lot,
//! as in the scapegoat trees of Galperin and Rivest (1993).

use super::bounds::Bounds;
use super::build::build;
use super::entry::{ItemBoxes, item_boxes};
use super::hierarchy::{MAX_DEPTH, Tree};
use super::insertion::{best_node, sorted_along_longest_axis};
use super::meta::{EXTRA_ITEMS, ItemMeta, Location, NodeMeta};
use super::nodes::{Child, LANES, ROOT};
use super::rebuild::Rebuilder;
use crate::math::tolerance::UNRESOLVED_NODE;
use crate::math::{Aabb, Vector, Wide, max};
use alloc::{vec, vec::Vec};

/// An item is reinserted once its moves have wasted this fraction of its node's area.
const MAX_WASTE: f32 = 0.18;

/// A tree is rebuilt at this height. A rebuild stacks two builds, so it stays below.
pub(super) const MAX_HEIGHT: u32 = 2 * MAX_DEPTH + 1;

/// The owner keeps the exact boxes, and passes them, already changed, to each change.
#[derive(Debug, Clone)]
pub(crate) struct DynamicTree<W> {
    pub(super) tree: Tree<W>,
    pub(super) item_meta: Vec<ItemMeta>,
    pub(super) node_meta: Vec<NodeMeta>,
    rebuilder: Rebuilder,
    /// How many inserts were too far from the mapping's origin for `f32` to tell them apart.
    unresolved_inserts: u32,
}

pub(super) fn build_dynamic<V: Vector>(boxes: &[Aabb<V>]) -> DynamicTree<V::Wide> {
    DynamicTree::over(build(boxes.len(), &item_boxes(boxes)), boxes.len())
}

/// These are compiled for each vector type, and so only convert boxes.
impl<W: Wide> DynamicTree<W> {
    /// Adds an item that is not in the tree.
    #[inline]
    pub fn insert<V: Vector<Wide = W>>(&mut self, boxes: &[Aabb<V>], item: u32) {
        let bounds = Bounds::enclosing(&boxes[item as usize], &self.tree.mapping);
        self.attach(item, &bounds, &item_boxes(boxes));
    }

    /// Takes out an item that is in the tree.
    #[inline]
    pub fn remove<V: Vector<Wide = W>>(&mut self, boxes: &[Aabb<V>], item: u32) {
        self.detach(item, &item_boxes(boxes));
    }

    /// Takes up the new box of an item that is in the tree.
    #[inline(always)]
    pub fn update<V: Vector<Wide = W>>(&mut self, boxes: &[Aabb<V>], item: u32) {
        let bounds = Bounds::enclosing(&boxes[item as usize], &self.tree.mapping);
        if !self.update_in_place(item, &bounds) {
            self.remove(boxes, item);
            self.insert(boxes, item);
        }
    }
}

impl<W: Wide> DynamicTree<W> {
    #[inline(never)]
    fn over(tree: Tree<W>, item_count: usize) -> Self {
        let mut this = Self {
            item_meta: vec![ItemMeta::default(); item_count],
            node_meta: vec![NodeMeta::default(); tree.nodes.capacity()],
            tree,
            rebuilder: Rebuilder::default(),
            unresolved_inserts: 0,
        };
        this.write_meta(ROOT, true);
        this
    }

    #[inline(always)]
    fn len(&self) -> u32 {
        self.node_meta[ROOT as usize].items
    }

    pub(super) fn reserve(&mut self) {
        self.tree.nodes.reserve(self.len() as usize / 2 + 2 * LANES);
        self.grow_node_meta();
        self.rebuilder.reserve(self.len() as usize);
    }

    #[inline(never)]
    fn attach(&mut self, item: u32, bounds: &Bounds, boxes: &dyn ItemBoxes<W>) {
        let node = best_node(&self.tree, bounds);
        let resolution = bounds.max_abs::<W>() * UNRESOLVED_NODE;
        if bounds.longest::<W>() <= resolution
            && self.tree.nodes.bounds(node).union(bounds).longest::<W>() <= resolution
        {
            let was_rounded = bounds.to_world(&self.tree.mapping) != boxes.get(item as usize);
            self.unresolved_inserts += u32::from(was_rounded);
        }
        if self.item_meta.len() <= item as usize {
            self.item_meta.resize(item as usize + 1, ItemMeta::default());
        }
        self.item_meta[item as usize].waste = 0.0;
        let top = self.add_to_node(node, Child::item(item), bounds);
        self.enlarge_ancestors(top, bounds);
        let due = self.count_change(top, 1);
        self.rebuilder.reserve(self.len() as usize);
        let is_too_high = self.node_meta[ROOT as usize].height >= MAX_HEIGHT;
        if is_too_high || self.unresolved_inserts > self.len() / 2 + EXTRA_ITEMS {
            self.rebuild(boxes, ROOT);
        } else if let Some(node) = due {
            self.rebuild(boxes, node);
        }
    }

    #[inline(never)]
    fn detach(&mut self, item: u32, boxes: &dyn ItemBoxes<W>) {
        let (mut node, lane) = self.item_meta[item as usize].location.node_and_lane();
        debug_assert_eq!(self.tree.nodes.get(node).child(lane), Child::item(item));
        self.tree.nodes.set(node, lane, Child::NONE, &Bounds::EMPTY);
        let view = self.tree.nodes.get(node);
        let mut rest = view.occupied();
        if let (Some(only), None, true) = (rest.next(), rest.next(), node != ROOT) {
            // A node's last child takes its place.
            let (child, bounds) = (view.child(only), view.lane(only));
            let (parent, lane) = self.parent_of(node);
            self.put(parent, lane, child, &bounds);
            self.tree.nodes.free(node);
            node = parent;
        }
        self.refit_ancestors(node);
        if let Some(due) = self.count_change(node, -1) {
            self.rebuild(boxes, due);
        }
    }

    /// Moves an item within its node, unless that would waste too much area.
    #[inline(always)]
    fn update_in_place(&mut self, item: u32, bounds: &Bounds) -> bool {
        let (node, lane) = self.item_meta[item as usize].location.node_and_lane();
        let (nodes, (parent, node_lane)) = (&self.tree.nodes, self.parent_of(node));
        debug_assert!(nodes.get(node).child(lane) == Child::item(item));
        let around =
            if node == ROOT { nodes.bounds(ROOT) } else { nodes.get(parent).lane(node_lane) };
        let enlarged = around.union(bounds).half_area::<W>();
        let old = nodes.get(node).lane(lane);
        let shrunk = max(old.half_area::<W>() - bounds.half_area::<W>(), 0.0);
        let waste = &mut self.item_meta[item as usize].waste;
        *waste += max((enlarged - around.half_area::<W>() + shrunk) / enlarged, 0.0) as f32;
        let stays = *waste <= MAX_WASTE;
        if stays {
            self.tree.nodes.set_bounds(node, lane, bounds);
            self.enlarge_ancestors(node, bounds);
        }
        stays
    }

    #[inline(always)]
    fn parent_of(&self, node: u32) -> (u32, usize) {
        self.node_meta[node as usize].location.node_and_lane()
    }

    /// Makes the boxes of `node` and its ancestors hold `bounds`.
    #[inline(always)]
    fn enlarge_ancestors(&mut self, mut node: u32, bounds: &Bounds) {
        while node != ROOT {
            let (parent, lane) = self.parent_of(node);
            let around = self.tree.nodes.get(parent).lane(lane);
            if around.encloses::<W>(bounds) {
                return;
            }
            self.tree.nodes.set_bounds(parent, lane, &around.union(bounds));
            node = parent;
        }
        self.tree.max_abs = max(self.tree.max_abs, bounds.max_abs::<W>());
    }

    /// Fits the boxes of `node` and its ancestors to what is in them.
    #[inline(never)]
    fn refit_ancestors(&mut self, mut node: u32) {
        loop {
            let bounds = self.tree.nodes.bounds(node);
            if node == ROOT {
                self.tree.max_abs = bounds.max_abs::<W>();
                return;
            }
            let (parent, lane) = self.parent_of(node);
            if self.tree.nodes.get(parent).lane(lane) == bounds {
                return;
            }
            self.tree.nodes.set_bounds(parent, lane, &bounds);
            node = parent;
        }
    }

    /// Tells `node` and its ancestors that they hold `gained` more items, and returns the highest
    /// of them that now needs a rebuild.
    fn count_change(&mut self, node: u32, gained: i32) -> Option<u32> {
        let mut due = None;
        self.climb(node, |node, meta| {
            meta.items = meta.items.wrapping_add_signed(gained);
            meta.rebuild_budget = meta.rebuild_budget.saturating_sub(1);
            due = if meta.needs_rebuild() { Some(node) } else { due };
        });
        due
    }

    /// Visits `node` and each ancestor, and raises each one's height above its child's.
    #[inline(always)]
    fn climb(&mut self, mut node: u32, mut visit: impl FnMut(u32, &mut NodeMeta)) {
        let mut height = 0;
        loop {
            let meta = &mut self.node_meta[node as usize];
            height = max(meta.height, height + 1);
            meta.height = height;
            visit(node, meta);
            if node == ROOT {
                return;
            }
            node = meta.location.node_and_lane().0;
        }
    }

    #[inline]
    fn put(&mut self, node: u32, lane: usize, child: Child, bounds: &Bounds) {
        self.tree.nodes.set(node, lane, child, bounds);
        *self.location_of(child) = Location::new(node, lane);
    }

    #[inline(always)]
    fn location_of(&mut self, child: Child) -> &mut Location {
        let index = child.index() as usize;
        if child.is_item() {
            &mut self.item_meta[index].location
        } else {
            &mut self.node_meta[index].location
        }
    }

    /// Puts a new item in `node`, and splits the node if it is full. Returns the lowest node whose
    /// count of items does not include the new one yet.
    fn add_to_node(&mut self, node: u32, item: Child, bounds: &Bounds) -> u32 {
        let view = self.tree.nodes.get(node);
        if let Some(lane) = view.free_lane() {
            self.put(node, lane, item, bounds);
            return node;
        }
        let mut children = [(item, *bounds); LANES + 1];
        for (lane, child) in children[..LANES].iter_mut().enumerate() {
            *child = (view.child(lane), view.lane(lane));
        }
        let children = sorted_along_longest_axis::<W>(&children);
        let (kept, moved) = children.split_at(children.len().div_ceil(2));
        let new_node = self.tree.nodes.allocate();
        self.grow_node_meta();
        let moved_bounds = self.fill(new_node, moved);

        // The new node becomes a sibling if the parent has a free lane, or else a child.
        let (meta, (parent, own_lane)) = (self.node_meta[node as usize], self.parent_of(node));
        let sibling_lane = self.tree.nodes.get(parent).free_lane().filter(|_| node != ROOT);
        self.tree.nodes.clear(node);
        let kept_bounds = self.fill(node, kept);
        if let Some(lane) = sibling_lane {
            self.tree.nodes.set_bounds(parent, own_lane, &kept_bounds);
            self.put(parent, lane, Child::node(new_node), &moved_bounds);
            parent
        } else {
            self.put(node, kept.len(), Child::node(new_node), &moved_bounds);
            self.node_meta[node as usize] = NodeMeta { height: meta.height + 1, ..meta };
            node
        }
    }

    #[inline(never)]
    fn grow_node_meta(&mut self) {
        let capacity = self.tree.nodes.capacity();
        if self.node_meta.len() < capacity {
            self.node_meta.reserve_exact(capacity - self.node_meta.len());
            self.node_meta.resize(capacity, NodeMeta::default());
        }
    }

    /// Puts `children` in an empty node, and returns their bounds.
    fn fill(&mut self, node: u32, children: &[(Child, Bounds)]) -> Bounds {
        for (lane, (child, bounds)) in children.iter().enumerate() {
            self.tree.nodes.set(node, lane, *child, bounds);
        }
        self.write_meta(node, false);
        self.tree.nodes.bounds(node)
    }

    /// Works out the metadata of `node` from its children's, and first theirs if `recursively`.
    fn write_meta(&mut self, node: u32, recursively: bool) {
        let (mut items, mut height) = (0, 0);
        for lane in self.tree.nodes.get(node).occupied() {
            let child = self.tree.nodes.get(node).child(lane);
            *self.location_of(child) = Location::new(node, lane);
            if child.is_item() {
                items += 1;
                continue;
            }
            if recursively {
                self.write_meta(child.index(), true);
            }
            let below = &self.node_meta[child.index() as usize];
            (items, height) = (items + below.items, max(height, below.height));
        }
        self.node_meta[node as usize].restart(node, items, height + 1);
    }

    #[inline(never)]
    fn rebuild(&mut self, boxes: &dyn ItemBoxes<W>, node: u32) {
        if node == ROOT {
            self.unresolved_inserts = 0;
        }
        self.rebuilder.rebuild(&mut self.tree, boxes, node);
        self.grow_node_meta();
        self.write_meta(node, true);
        self.refit_ancestors(node);
        self.climb(node, |_, _| ());
    }
}
