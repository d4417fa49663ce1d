//! The items in order of distance, or of any other measure that a node's box bounds from below.

use super::nodes::{LANES, Node};
use super::{Child, ROOT, Tree};
use crate::math::{Aabb, Wide, max, min, sqrt};
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

/// Gaps are cut down to this, whose square does not overflow.
const WIDEST_GAP: f64 = 1e150;

/// What a distance is scaled by, so that a caller's own rounding never puts an item nearer.
const SHORTFALL: f64 = 1.0 - 1e-12;

impl<W: Wide> Tree<W> {
    /// Offers each item whose box is within `reach` of `target`. A point is a box with no size.
    ///
    /// Nearer items tend to come first. `visit` returns the reach from then on, which must not
    /// grow; items at just that reach are still offered, and a negative reach ends the search.
    #[inline]
    pub fn nearest(&self, target: &Aabb<W>, reach: f64, mut visit: impl FnMut(usize) -> f64) {
        if target.is_ordered() {
            self.ranked_below(ROOT, reach, &mut |node, _| self.gaps(node, target), &mut visit);
        }
    }

    /// Like [`nearest`](Self::nearest), by the caller's measure.
    ///
    /// `rank(bounds, reach)` is at most the measure of anything within `bounds`, or is NaN or
    /// anything above `reach` to skip them. Ranks may be negative; a reach of -∞ ends the search.
    pub fn ranked(
        &self,
        reach: f64,
        mut rank: impl FnMut(&Aabb<W>, f64) -> f64,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        let mut ranks = |node: Node<'_, W>, reach| {
            let mut ranks = [0.0; LANES];
            for lane in node.occupied() {
                ranks[lane] = max(f64::MIN, rank(&self.anchor.restore(&node.lane(lane)), reach));
            }
            ranks
        };
        self.ranked_below(ROOT, reach, &mut ranks, &mut visit);
    }

    /// Every item, by rising `distance_of`, which is at least the distance from `point` to its box.
    ///
    /// Unlike the other searches, this one allocates.
    pub fn by_distance(
        &self,
        point: W,
        distance_of: impl Fn(usize) -> f64,
    ) -> impl Iterator<Item = (usize, f64)> {
        // The bits of distances are in the same order as they are.
        let mut waiting = BinaryHeap::with_capacity(8 * LANES);
        if point.is_finite() {
            waiting.push(Reverse((0, Child::node(ROOT))));
        }
        core::iter::from_fn(move || {
            loop {
                let Reverse((distance, child)) = waiting.pop()?;
                if child.is_item() {
                    return Some((child.index() as usize, f64::from_bits(distance)));
                }
                let node = self.nodes.get(child.index());
                let gaps = self.gaps(node, &Aabb { min: point, max: point });
                for lane in node.occupied() {
                    let child = node.child(lane);
                    let distance = if child.is_item() {
                        distance_of(child.index() as usize)
                    } else {
                        gaps[lane]
                    };
                    waiting.push(Reverse((distance.abs().to_bits(), child)));
                }
            }
        })
    }

    /// Returns the new reach.
    fn ranked_below(
        &self,
        node: u32,
        mut reach: f64,
        ranks_of: &mut dyn FnMut(Node<'_, W>, f64) -> [f64; LANES],
        visit: &mut dyn FnMut(usize) -> f64,
    ) -> f64 {
        let node = self.nodes.get(node);
        let ranks = ranks_of(node, reach);
        let mut left = node.occupied();
        left.0 &= (0..LANES).fold(0, |set, lane| set | u32::from(ranks[lane] <= reach) << lane);
        while let Some(lane) = left.reduce(|a, b| if ranks[b] < ranks[a] { b } else { a })
            && ranks[lane] <= reach
        {
            left.0 &= !(1 << lane);
            let child = node.child(lane);
            reach = if child.is_item() {
                visit(child.index() as usize)
            } else {
                self.ranked_below(child.index(), reach, ranks_of, visit)
            };
        }
        reach
    }

    /// At most the distance from `target` to anything in each lane.
    fn gaps(&self, node: Node<'_, W>, target: &Aabb<W>) -> [f64; LANES] {
        let mut squares = [0.0; LANES];
        for axis in 0..W::DIM {
            let anchor = self.anchor.0[axis];
            let (low, high) = (target.min[axis] - anchor, target.max[axis] - anchor);
            // Taking the anchor off rounds, both here and where the items were stored.
            let slack =
                |side: f64| if anchor == 0.0 { 0.0 } else { side.abs() * (4.0 * f64::EPSILON) };
            let (low, high) = (low - slack(low), high + slack(high));
            let (lows, negated_highs) = (node.sides(axis, 0), node.sides(axis, 1));
            for lane in 0..LANES {
                let (above, below) =
                    (f64::from(lows[lane]) - high, f64::from(negated_highs[lane]) + low);
                let gap = min(max(above, max(below, 0.0)), WIDEST_GAP);
                squares[lane] += gap * gap;
            }
        }
        squares.map(|square| sqrt(square) * SHORTFALL)
    }
}
