//! Builds a subtree anew in place, with scratch space small enough to keep.
//!
//! The items, as bare numbers, are cut into chunks by looking at samples. Each chunk is built on
//! its own, and then the top is built over what the chunks' roots hold.

use super::build::FREE_DEPTH;
use super::split::{Entry, Survey};
use super::{Builder, Child, Nodes, ROOT, Tree};
use crate::math::{Aabb, Vector, Wide, with_simd};
use alloc::vec::Vec;

/// The most items that are built at once.
pub(super) const CHUNK: usize = 1024;

/// How many items a cut is chosen by.
const SAMPLES: usize = 256;

#[derive(Debug, Clone, Default)]
pub(super) struct Rebuilder {
    items: Vec<u32>,
    chunk: Builder,
    top: Builder,
}

impl Rebuilder {
    /// Makes room to rebuild a tree of `count` items, so that doing so will not allocate.
    #[inline]
    pub fn reserve(&mut self, count: usize) {
        if self.items.capacity() < count {
            let count = count + count / 4;
            self.items.reserve_exact(count);
            self.chunk.reserve(count.min(CHUNK));
            self.top.reserve(count / 32);
        }
    }

    pub fn rebuild<V: Vector>(&mut self, tree: &mut Tree<V::Wide>, boxes: &[Aabb<V>], node: u32) {
        let mut items = core::mem::take(&mut self.items);
        take_apart(&mut tree.nodes, node, &mut items);
        if node == ROOT {
            // Back into the order of memory, which the spare nodes have lost.
            tree.nodes.clear_all();
        }
        let anchor = tree.anchor;
        let entry_of =
            |item: &u32| Entry::new(Child::item(*item), &anchor.enclose(&boxes[*item as usize]));
        if items.len() <= CHUNK {
            items.iter().for_each(|item| self.chunk.push(entry_of(item)));
            self.chunk.build_into(&mut tree.nodes, node);
        } else {
            self.build_chunks(&mut tree.nodes, node, &mut items, &entry_of, 0);
            self.top.build_into(&mut tree.nodes, node);
        }
        items.clear();
        self.items = items;
    }

    /// Gives `top` its entries. `node` is empty, and is borrowed as each chunk's root.
    fn build_chunks<W: Wide>(
        &mut self,
        nodes: &mut Nodes<W>,
        node: u32,
        items: &mut [u32],
        entry_of: &impl Fn(&u32) -> Entry,
        depth: u32,
    ) {
        if items.len() <= CHUNK {
            items.iter().for_each(|item| self.chunk.push(entry_of(item)));
            self.chunk.build_into(nodes, node);
            let root = nodes.get(node);
            root.occupied()
                .for_each(|lane| self.top.push(Entry::new(root.child(lane), &root.lane(lane))));
            nodes.clear(node);
        } else {
            let middle = if depth < FREE_DEPTH { cut::<W>(items, entry_of) } else { None };
            let (first, second) = items.split_at_mut(middle.unwrap_or(items.len() / 2));
            self.build_chunks(nodes, node, first, entry_of, depth + 1);
            self.build_chunks(nodes, node, second, entry_of, depth + 1);
        }
    }
}

#[inline(never)]
fn cut<W: Wide>(items: &mut [u32], entry_of: &impl Fn(&u32) -> Entry) -> Option<usize> {
    let step = items.len() / SAMPLES;
    let samples: [Entry; SAMPLES] = core::array::from_fn(|index| entry_of(&items[index * step]));
    with_simd!(simd => {
        let cut = Survey::new(simd, &samples).best_cut::<W>(simd, &samples)?;
        Some(cut.partition(simd, items, entry_of))
    })
}

/// Empties `node` into `items`, and hands back the nodes below it.
fn take_apart<W: Wide>(nodes: &mut Nodes<W>, node: u32, items: &mut Vec<u32>) {
    for lane in nodes.get(node).occupied() {
        let child = nodes.get(node).child(lane);
        if child.is_item() {
            items.push(child.index());
        } else {
            take_apart(nodes, child.index(), items);
            nodes.release(child.index());
        }
    }
    nodes.clear(node);
}
