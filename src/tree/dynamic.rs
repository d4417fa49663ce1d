//! A tree that takes inserts, moves and removals, and stays tight and well shaped under them.
//!
//! Inserts split full nodes upward, as in an R-tree (Guttman, 1984). A move refits the boxes above
//! the item, and reinserts it once it has strayed. A subtree that has seen about as many changes as
//! it has items gets its top few levels built anew, which bounds the work of any one call.

use super::nodes::LANES;
use super::placement::{best_node, halves};
use super::{Bounds, Builder, Child, MAX_DEPTH, ROOT, Tree};
use crate::math::{Aabb, Wide, max, with_simd};
use alloc::vec::Vec;

/// An item is reinserted once it has moved by this share of its node's longest side.
const STRAY: f32 = 0.25;

/// A subtree with at most this many items is rebuilt whole.
const WHOLE_REBUILD: u32 = 512;

/// In a larger one, subtrees with at most one in this many of its items are moved as they are.
const PIECES: u32 = 64;

/// A node that is only this many `f32` steps wide cannot tell its items apart.
const BLURRED_STEPS: f32 = 16.0;

/// A lane of a node.
#[derive(Debug, Clone, Copy, Default)]
struct Place(u32);

impl Place {
    #[inline(always)]
    fn new(node: u32, lane: usize) -> Self {
        Self(node * LANES as u32 + lane as u32)
    }

    #[inline(always)]
    fn split(self) -> (u32, usize) {
        (self.0 / LANES as u32, self.0 as usize % LANES)
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct ItemNote {
    place: Place,
    /// How far the item has moved since it was inserted.
    travelled: f32,
}

#[derive(Debug, Clone, Copy, Default)]
struct NodeNote {
    place: Place,
    /// The items below; zero for a node that was just built.
    items: u32,
    /// The inserts and removals below that are left before a rebuild.
    patience: u32,
    /// At least the number of levels from here down.
    height: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct DynamicTree<W> {
    tree: Tree<W>,
    items: Vec<ItemNote>,
    notes: Vec<NodeNote>,
    builder: Builder,
    /// How many inserts were too far from the anchor for `f32`.
    blurred: u32,
}

impl<W: Wide> DynamicTree<W> {
    /// Like [`Tree::new`], for at most 2²⁸ finite boxes.
    pub fn new(count: usize, bounds_of: impl Fn(usize) -> Aabb<W> + Sync) -> Self {
        let tree = Tree::new(count, bounds_of);
        let items = alloc::vec![ItemNote::default(); count];
        let notes = alloc::vec![NodeNote::default(); tree.nodes.capacity()];
        let mut this = Self { tree, items, notes, builder: Builder::default(), blurred: 0 };
        this.annotate(ROOT);
        this
    }

    #[inline(always)]
    pub fn tree(&self) -> &Tree<W> {
        &self.tree
    }

    /// Whether the tree must be made anew from the exact boxes: it has grown too deep, or the
    /// boxes have moved far from its anchor. Ordinary use never comes to this.
    #[inline]
    pub fn is_worn_out(&self) -> bool {
        let root = &self.notes[ROOT as usize];
        root.height > MAX_DEPTH || self.blurred > root.items / 2 + LANES as u32
    }

    /// Adds an item that is not in the tree.
    pub fn insert(&mut self, item: u32, exact: &Aabb<W>) {
        let bounds = self.tree.anchor.enclose(exact);
        let node = with_simd!(simd => best_node(simd, &self.tree.nodes, &bounds));
        let blur = bounds.magnitude::<W>() * (BLURRED_STEPS * f32::EPSILON);
        if self.tree.nodes.bounds(node).union(&bounds).longest::<W>() <= blur {
            self.blurred += u32::from(self.tree.anchor.restore(&bounds) != *exact);
        }
        if self.items.len() <= item as usize {
            self.items.resize(item as usize + 1, ItemNote::default());
        }
        self.items[item as usize].travelled = 0.0;
        let top = self.add(node, Child::item(item), bounds);
        self.settle(top, 1);
    }

    /// Takes out an item that is in the tree.
    pub fn remove(&mut self, item: u32) {
        let (mut node, lane) = self.items[item as usize].place.split();
        self.tree.nodes.set(node, lane, Child::NONE, &Bounds::EMPTY);
        let view = self.tree.nodes.get(node);
        let mut rest = view.occupied();
        if let (Some(only), None, true) = (rest.next(), rest.next(), node != ROOT) {
            let (child, bounds) = (view.child(only), view.lane(only));
            let (parent, lane) = self.notes[node as usize].place.split();
            self.put(parent, lane, child, &bounds);
            self.release(node);
            node = parent;
        }
        self.settle(node, -1);
    }

    /// Gives a new box to an item that is in the tree.
    pub fn update(&mut self, item: u32, exact: &Aabb<W>) {
        let bounds = self.tree.anchor.enclose(exact);
        let note = &mut self.items[item as usize];
        let (node, lane) = note.place.split();
        note.travelled += self.tree.nodes.get(node).lane(lane).distance_moved::<W>(&bounds);
        let before = self.tree.nodes.bounds(node);
        if note.travelled <= STRAY * before.longest::<W>() {
            self.tree.nodes.set_bounds(node, lane, &bounds);
            self.refit(node);
        } else {
            self.remove(item);
            self.insert(item, exact);
        }
    }

    /// Makes the boxes above `node` tight again.
    #[inline]
    fn refit(&mut self, mut node: u32) {
        loop {
            let bounds = self.tree.nodes.bounds(node);
            if node == ROOT {
                self.tree.magnitude = bounds.magnitude::<W>();
                return;
            }
            let (parent, lane) = self.notes[node as usize].place.split();
            if self.tree.nodes.get(parent).lane(lane) == bounds {
                return;
            }
            self.tree.nodes.set_bounds(parent, lane, &bounds);
            node = parent;
        }
    }

    /// Tells `node` and those above it that they hold `gained` more items, and rebuilds the
    /// highest of them that is due.
    fn settle(&mut self, node: u32, gained: i32) {
        self.refit(node);
        let mut due = None;
        self.climb(node, |node, note| {
            note.items = note.items.wrapping_add_signed(gained);
            note.patience = note.patience.saturating_sub(1);
            due = if note.patience == 0 { Some(node) } else { due };
        });
        if let Some(node) = due {
            self.rebuild(node);
        }
    }

    /// Visits `node` and each node above it, and keeps their heights true.
    #[inline(always)]
    fn climb(&mut self, mut node: u32, mut visit: impl FnMut(u32, &mut NodeNote)) {
        let mut height = 0;
        loop {
            let note = &mut self.notes[node as usize];
            height = max(note.height, height + 1);
            note.height = height;
            visit(node, note);
            if node == ROOT {
                return;
            }
            node = note.place.split().0;
        }
    }

    #[inline(always)]
    fn put(&mut self, node: u32, lane: usize, child: Child, bounds: &Bounds) {
        self.tree.nodes.set(node, lane, child, bounds);
        *self.place_of(child) = Place::new(node, lane);
    }

    #[inline(always)]
    fn place_of(&mut self, child: Child) -> &mut Place {
        let index = child.index() as usize;
        if child.is_item() { &mut self.items[index].place } else { &mut self.notes[index].place }
    }

    /// Puts a new item in `node`, splitting full nodes upward. Returns the lowest node whose count
    /// of items does not include it yet.
    fn add(&mut self, mut node: u32, mut child: Child, mut bounds: Bounds) -> u32 {
        loop {
            let view = self.tree.nodes.get(node);
            let free = view.occupied().0.trailing_ones() as usize;
            if free < LANES {
                self.put(node, free, child, &bounds);
                let height = self.measure(child).1 + 1;
                let note = &mut self.notes[node as usize];
                note.height = max(note.height, height);
                return node;
            }
            let mut entries = [(child, bounds); LANES + 1];
            for (lane, entry) in entries[..LANES].iter_mut().enumerate() {
                *entry = (view.child(lane), view.lane(lane));
            }
            let (first, second) = halves::<W>(&mut entries);
            let note = self.notes[node as usize];
            // The root stays where it is, so both of its halves move down.
            let (parent, lane) = if node == ROOT { (ROOT, 0) } else { note.place.split() };
            self.tree.nodes.clear(node);
            let kept = if node == ROOT { self.allocate() } else { node };
            let kept_bounds = self.fill(kept, first, note.patience);
            self.put(parent, lane, Child::node(kept), &kept_bounds);
            let height = self.notes[kept as usize].height + 1;
            self.notes[parent as usize].height = max(self.notes[parent as usize].height, height);
            let sibling = self.allocate();
            (node, child, bounds) =
                (parent, Child::node(sibling), self.fill(sibling, second, note.patience));
        }
    }

    fn allocate(&mut self) -> u32 {
        let node = self.tree.nodes.allocate();
        self.match_capacity();
        node
    }

    fn release(&mut self, node: u32) {
        self.tree.nodes.release(node);
        self.notes[node as usize] = NodeNote::default();
    }

    fn match_capacity(&mut self) {
        let capacity = self.tree.nodes.capacity();
        if self.notes.len() < capacity {
            self.notes.reserve_exact(capacity - self.notes.len());
            self.notes.resize(capacity, NodeNote::default());
        }
    }

    /// Puts `entries` in an empty node, and returns their bounds.
    fn fill(&mut self, node: u32, entries: &[(Child, Bounds)], patience: u32) -> Bounds {
        for (lane, (child, bounds)) in entries.iter().enumerate() {
            self.tree.nodes.set(node, lane, *child, bounds);
        }
        self.annotate(node);
        let note = &mut self.notes[node as usize];
        note.patience = note.patience.min(patience);
        self.tree.nodes.bounds(node)
    }

    /// The items in `child`, and its height.
    #[inline(always)]
    fn measure(&self, child: Child) -> (u32, u32) {
        if child.is_item() {
            return (1, 0);
        }
        let note = &self.notes[child.index() as usize];
        (note.items, note.height)
    }

    /// Writes the notes of `node` and of the newly built nodes below it.
    fn annotate(&mut self, node: u32) {
        let (mut items, mut height) = (0, 0);
        for lane in self.tree.nodes.get(node).occupied() {
            let child = self.tree.nodes.get(node).child(lane);
            *self.place_of(child) = Place::new(node, lane);
            if self.measure(child).0 == 0 {
                self.annotate(child.index());
            }
            let below = self.measure(child);
            (items, height) = (items + below.0, max(height, below.1));
        }
        let note = &mut self.notes[node as usize];
        // The constant leaves small subtrees to be rebuilt together, by a node above them.
        let patience = 2 * items + WHOLE_REBUILD / 2;
        *note = NodeNote { place: note.place, items, patience, height: height + 1 };
    }

    fn rebuild(&mut self, node: u32) {
        let items = self.notes[node as usize].items;
        self.builder.reset(items.min(2 * WHOLE_REBUILD) as usize);
        self.take_apart(node, if items <= WHOLE_REBUILD { 0 } else { items / PIECES });
        self.builder.build_into(&mut self.tree.nodes, node);
        self.match_capacity();
        self.annotate(node);
        self.climb(node, |_, _| ());
    }

    /// Empties `node` into the builder, and with it every node below of more than `piece` items.
    fn take_apart(&mut self, node: u32, piece: u32) {
        for lane in self.tree.nodes.get(node).occupied() {
            let view = self.tree.nodes.get(node);
            let child = view.child(lane);
            if child.is_item() || self.measure(child).0 <= piece {
                self.builder.push(child, view.lane(lane));
            } else {
                self.take_apart(child.index(), piece);
                self.release(child.index());
            }
        }
        self.tree.nodes.clear(node);
    }
}
