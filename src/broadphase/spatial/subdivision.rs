//! The nodes under a quadtree or octree.
//!
//! The tree is loose: a box goes by its lowest corner and may stick out of its cube, so none is cut
//! or listed twice. It is also compressed: a cube with only one part in use is skipped, so there
//! are O(n) nodes however far apart the boxes lie. It can still be deep, so nothing here recurses.

use super::chains::{Chains, END, set_or_extend};
use super::cube::{Cube, Footprint};
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// The root is nobody's child, so its number also stands for no child.
const ROOT: u32 = 0;

#[derive(Debug, Clone, Copy)]
struct Node<V: Vector> {
    /// At least the bounds of every box from here down.
    reach: Aabb<V>,
    /// The list of boxes here: all of a leaf's, or those too large for a branch's parts.
    head: u32,
    /// The boxes from here down.
    count: u32,
    parent: u32,
    /// Which of the parent's parts this node is in.
    part: u8,
    children: [u32; 8],
    /// A branch's cube. A leaf has all of its parent's part.
    cube: Option<Cube<V::Wide>>,
}

impl<V: Vector> Node<V> {
    fn empty() -> Self {
        Self {
            reach: Aabb::empty(),
            head: END,
            count: 0,
            parent: ROOT,
            part: 0,
            children: [ROOT; 8],
            cube: None,
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Subdivision<V: Vector> {
    nodes: Vec<Node<V>>,
    spare: Vec<u32>,
    chains: Chains,
    /// The node of each slot.
    homes: Vec<u32>,
    leaf_capacity: u32,
    /// The boxes of one node, side by side, while its pairs are found.
    gathered: Vec<(Aabb<V>, u32)>,
}

impl<V: Vector> Subdivision<V> {
    pub fn new(leaf_capacity: u32) -> Self {
        Self {
            nodes: alloc::vec![Node { cube: Some(Cube::EVERYWHERE), ..Node::empty() }],
            spare: Vec::new(),
            chains: Chains::default(),
            homes: Vec::new(),
            leaf_capacity,
            gathered: Vec::new(),
        }
    }

    pub fn insert(&mut self, boxes: &[Aabb<V>], slot: u32) {
        let bounds = &boxes[slot as usize];
        let (footprint, mut node) = (Footprint::of(&bounds.widen()), ROOT);
        while let Some(child) = self.child_for(node, &footprint) {
            self.count_in(node, bounds);
            node = child;
        }
        self.count_in(node, bounds);
        self.list(node, slot);
        if self.nodes[node as usize].cube.is_none()
            && self.nodes[node as usize].count > self.leaf_capacity
        {
            self.divide(boxes, node);
        }
    }

    pub fn remove(&mut self, slot: u32) {
        let home = self.homes[slot as usize];
        self.chains.unlink(&mut self.nodes[home as usize].head, slot);
        let (mut node, mut sparse) = (home, None);
        while node != ROOT {
            let above = &mut self.nodes[node as usize];
            above.count -= 1;
            sparse = if above.count <= self.leaf_capacity / 2 { Some(node) } else { sparse };
            node = above.parent;
        }
        self.nodes[ROOT as usize].count -= 1;
        if let Some(node) = sparse {
            self.merge(node);
        }
        let node = sparse.unwrap_or(home);
        let parent = self.nodes[node as usize].parent;
        self.skip_if_idle(node);
        self.skip_if_idle(parent);
    }

    pub fn update(&mut self, boxes: &[Aabb<V>], slot: u32) {
        let (bounds, mut node) = (&boxes[slot as usize], self.homes[slot as usize]);
        let (footprint, home) = (Footprint::of(&bounds.widen()), &self.nodes[node as usize]);
        let (cube, part) = match home.cube {
            Some(cube) => (Some(cube), None),
            None => (self.nodes[home.parent as usize].cube, Some(usize::from(home.part))),
        };
        if cube.is_some_and(|cube| cube.holds(&footprint) && cube.part(&footprint) == part) {
            while let above = &mut self.nodes[node as usize]
                && !above.reach.encloses(bounds)
            {
                above.reach = above.reach.union(bounds);
                node = above.parent;
            }
        } else {
            self.remove(slot);
            self.insert(boxes, slot);
        }
    }

    fn count_in(&mut self, node: u32, bounds: &Aabb<V>) {
        let node = &mut self.nodes[node as usize];
        (node.reach, node.count) = (node.reach.union(bounds), node.count + 1);
    }

    fn list(&mut self, node: u32, slot: u32) {
        self.chains.push(&mut self.nodes[node as usize].head, slot);
        set_or_extend(&mut self.homes, slot, node);
    }

    /// The node just below `node` that takes a footprint, made if need be; `None` if it stays.
    fn child_for(&mut self, node: u32, footprint: &Footprint<V::Wide>) -> Option<u32> {
        let part = self.nodes[node as usize].cube?.part(footprint)?;
        let child = self.nodes[node as usize].children[part];
        if child == ROOT {
            return Some(self.add_node(node, part, Node::empty()));
        }
        let Node { reach, count, cube, .. } = self.nodes[child as usize];
        let Some(inner) = cube.filter(|cube| !cube.holds(footprint)) else { return Some(child) };
        // The footprint is in one of the cubes that were skipped on the way to the child.
        let outer = Cube::around([inner.footprint(), *footprint].into_iter());
        let between =
            self.add_node(node, part, Node { reach, count, cube: Some(outer), ..Node::empty() });
        self.attach(between, outer.part(&inner.footprint()).unwrap_or(0), child);
        Some(between)
    }

    fn add_node(&mut self, parent: u32, part: usize, node: Node<V>) -> u32 {
        let index = self.spare.pop().unwrap_or(self.nodes.len() as u32);
        set_or_extend(&mut self.nodes, index, node);
        self.attach(parent, part, index);
        index
    }

    fn attach(&mut self, parent: u32, part: usize, child: u32) {
        self.nodes[parent as usize].children[part] = child;
        let child = &mut self.nodes[child as usize];
        (child.parent, child.part) = (parent, part as u8);
    }

    /// Takes a node out, and puts `heir`, a child or none, in its place.
    fn replace(&mut self, node: u32, heir: u32) {
        let Node { parent, part, .. } =
            core::mem::replace(&mut self.nodes[node as usize], Node::empty());
        self.nodes[parent as usize].children[usize::from(part)] = ROOT;
        if heir != ROOT {
            self.attach(parent, part.into(), heir);
        }
        self.spare.push(node);
    }

    /// Turns a leaf into a branch. Its cube is the smallest that will do, so the boxes do not all
    /// go to the same part.
    fn divide(&mut self, boxes: &[Aabb<V>], node: u32) {
        let footprint = |slot: u32| Footprint::of(&boxes[slot as usize].widen());
        let leaf = &mut self.nodes[node as usize];
        let mut head = core::mem::replace(&mut leaf.head, END);
        leaf.cube = Some(Cube::around(self.chains.iter(head).map(footprint)));
        (leaf.reach, leaf.count) = (Aabb::empty(), 0);
        while let Some(slot) = self.chains.pop(&mut head) {
            let child = self.child_for(node, &footprint(slot));
            [Some(node), child]
                .into_iter()
                .flatten()
                .for_each(|node| self.count_in(node, &boxes[slot as usize]));
            self.list(child.unwrap_or(node), slot);
        }
    }

    /// Turns `top` into a leaf with every box below it.
    fn merge(&mut self, top: u32) {
        let mut node = top;
        loop {
            if let Some(child) = self.children(node).next() {
                node = child;
            } else if node == top {
                break;
            } else {
                let Node { mut head, parent, .. } = self.nodes[node as usize];
                while let Some(slot) = self.chains.pop(&mut head) {
                    self.list(top, slot);
                }
                self.replace(node, ROOT);
                node = parent;
            }
        }
        self.nodes[top as usize].cube = None;
    }

    /// Takes out a node that has no boxes of its own and at most one child.
    fn skip_if_idle(&mut self, node: u32) {
        if node != ROOT && self.nodes[node as usize].head == END && self.children(node).count() < 2
        {
            let heir = self.children(node).next().unwrap_or(ROOT);
            self.replace(node, heir);
        }
    }

    fn children(&self, node: u32) -> impl Iterator<Item = u32> + use<V> {
        self.nodes[node as usize].children.into_iter().filter(|&child| child != ROOT)
    }

    /// Visits each node whose reach `may_enter` accepts, with the head of its list.
    #[inline]
    fn walk(
        &self,
        may_enter: impl Fn(&Aabb<V>) -> bool,
        mut visit: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut node, mut next_part) = (ROOT, 0);
        loop {
            let here = &self.nodes[node as usize];
            let meets =
                |child: &&u32| **child != ROOT && may_enter(&self.nodes[**child as usize].reach);
            if let Some(&child) = here.children[next_part..1 << V::DIM].iter().find(meets) {
                (node, next_part) = (child, 0);
            } else if node == ROOT {
                return ControlFlow::Continue(());
            } else {
                visit(node, here.head)?;
                (node, next_part) = (here.parent, usize::from(here.part) + 1);
            }
        }
    }

    pub fn search(
        &self,
        boxes: &[Aabb<V>],
        region: &Aabb<V>,
        may_enter: &dyn Fn(&Aabb<V>) -> bool,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.walk(
            |reach| reach.overlaps(region) && may_enter(reach),
            |_, head| {
                self.chains
                    .iter(head)
                    .filter(|&slot| boxes[slot as usize].overlaps(region))
                    .try_for_each(&mut *visit)
            },
        )
    }

    /// Pairs the boxes of each node with each other, and with those of later nodes near them.
    pub fn pairs(&mut self, boxes: &[Aabb<V>], visit: &mut dyn FnMut(u32, u32)) {
        let mut own = core::mem::take(&mut self.gathered);
        let mut pair_with = |own: &[(Aabb<V>, u32)], other: u32| {
            let met = own.iter().filter(|(bounds, _)| bounds.overlaps(&boxes[other as usize]));
            met.for_each(|&(_, slot)| visit(slot, other));
        };
        for (index, node) in (0..).zip(&self.nodes).filter(|(_, node)| node.head != END) {
            own.clear();
            let mut region = Aabb::empty();
            for slot in self.chains.iter(node.head) {
                pair_with(&own, slot);
                own.push((boxes[slot as usize], slot));
                region = region.union(&boxes[slot as usize]);
            }
            let _ = self.walk(
                |reach| reach.overlaps(&region),
                |other, head| {
                    if other > index {
                        let near = self
                            .chains
                            .iter(head)
                            .filter(|&slot| boxes[slot as usize].overlaps(&region));
                        near.for_each(|slot| pair_with(&own, slot));
                    }
                    ControlFlow::Continue(())
                },
            );
        }
        self.gathered = own;
    }

    /// Visits the parts of every divided cube, and the bounds of the leaves that are in none.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Aabb<V::Wide>)) {
        for node in self.nodes[1..].iter().filter(|node| node.count > 0) {
            match node.cube {
                Some(cube) => cube.for_each_part(&mut visit),
                None if node.parent == ROOT => visit(node.reach.widen()),
                None => {}
            }
        }
    }
}
