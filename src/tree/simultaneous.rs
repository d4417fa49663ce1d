//! Two trees in different spaces, descended together.
//!
//! The first is walked depth first. Each of its nodes carries a *front*: the few nodes of the second that hold all
//! that it overlaps. So the items of the first come one at a time, each with a short search.

use super::bounds::Bounds;
use super::hierarchy::Tree;
use super::nodes::{LANES, LaneSet, Node, ROOT};
use crate::math::{Aabb, Wide};
use core::ops::ControlFlow;

const MAX_FRONT: usize = 16;

/// Some subtrees of a tree.
pub(crate) struct Front<'t, W: Wide> {
    tree: &'t Tree<W>,
    nodes: [u32; MAX_FRONT],
    len: usize,
}

type Visitor<'v, W> = dyn FnMut(usize, &Front<W>) -> ControlFlow<()> + 'v;

impl<W: Wide> Tree<W> {
    /// Visits each item whose box may overlap one of `other`, with the part of `other` to search for it.
    /// `to_other` gives a box in that tree's space around one in this tree's.
    pub fn items_near(
        &self,
        other: &Self,
        to_other: &dyn Fn(&Aabb<W>) -> Aabb<W>,
        visit: &mut Visitor<W>,
    ) -> ControlFlow<()> {
        self.descend(
            ROOT,
            &Front { tree: other, nodes: [ROOT; MAX_FRONT], len: 1 },
            to_other,
            visit,
        )
    }

    fn descend(
        &self,
        node: u32,
        front: &Front<W>,
        to_other: &dyn Fn(&Aabb<W>) -> Aabb<W>,
        visit: &mut Visitor<W>,
    ) -> ControlFlow<()> {
        let node = self.nodes.get(node);
        for lane in node.occupied() {
            let child = node.child(lane);
            if child.is_item() {
                visit(child.index() as usize, front)?;
                continue;
            }
            let region = Bounds::enclosing(
                &to_other(&node.lane(lane).to_world(&self.mapping)),
                &front.tree.mapping,
            );
            let mut next = Front { len: 0, ..*front };
            for (place, &below) in front.nodes[..front.len].iter().enumerate() {
                next.add(below, &region, front.len - 1 - place);
            }
            if next.len > 0 {
                self.descend(child.index(), &next, to_other, visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}

impl<W: Wide> Front<'_, W> {
    /// Adds what of a node overlaps `region`, and leaves room for `others` nodes.
    fn add(&mut self, index: u32, region: &Bounds, others: usize) {
        let node = self.tree.nodes.get(index);
        let lanes = overlapping_lanes(node, region);
        let mut waiting = lanes.0.count_ones() as usize;
        // A branch that is much smaller than the region is opened later, for the smaller regions within.
        let is_large = |lane| {
            !node.child(lane).is_item()
                && 2.0 * node.lane(lane).longest::<W>() >= region.longest::<W>()
        };
        if self.len + waiting + others > MAX_FRONT || !{ lanes }.all(is_large) {
            (self.nodes[self.len], self.len) = (index, self.len + 1);
            return;
        }
        for lane in lanes {
            waiting -= 1;
            self.add(node.child(lane).index(), region, others + waiting);
        }
    }

    /// Visits each item whose box may overlap `region`.
    pub fn overlapping(
        &self,
        region: &Aabb<W>,
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let region = Bounds::enclosing(region, &self.tree.mapping);
        self.nodes[..self.len].iter().try_for_each(|&node| self.search(node, &region, visit))
    }

    fn search(
        &self,
        node: u32,
        region: &Bounds,
        visit: &mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let node = self.tree.nodes.get(node);
        overlapping_lanes(node, region).map(|lane| node.child(lane)).try_for_each(|child| {
            match child.is_item() {
                true => visit(child.index() as usize),
                false => self.search(child.index(), region, visit),
            }
        })
    }
}

#[inline(always)]
fn overlapping_lanes<W: Wide>(node: Node<W>, region: &Bounds) -> LaneSet {
    let mut overlaps = [true; LANES];
    for axis in 0..W::DIM {
        let (mins, negated_maxes) = (node.sides(axis, 0), node.sides(axis, 1));
        for lane in 0..LANES {
            overlaps[lane] &= (mins[lane] <= -region.negated_max[axis])
                & (negated_maxes[lane] <= -region.min[axis]);
        }
    }
    LaneSet(
        (0..LANES).fold(0, |set, lane| set | u32::from(overlaps[lane]) << lane) & node.occupied().0,
    )
}
