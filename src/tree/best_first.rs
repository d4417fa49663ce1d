//! The items in order of distance, or of any other rank that a node's box bounds from below.
//!
//! `best_first` is branch and bound: depth-first, best child first, with no
//! allocation. [`NearestQueue`] gives the exact order, by the priority queue of Hjaltason and
//! Samet (1999).

use super::hierarchy::Tree;
use super::nodes::{Child, LANES, Node, ROOT};
use crate::math::tolerance::{DISTANCE_LOWER_BOUND, FEW_ROUNDINGS};
use crate::math::{Aabb, Real, Scalar, Vector, Wide, max, min, sqrt};
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

/// Gaps are clamped to this, whose square does not overflow.
const MAX_GAP: f64 = 1e150;

pub(super) fn best_first<W: Wide>(
    tree: &Tree<W>,
    max_rank: f64,
    rank: &dyn Fn(&Aabb<W>, f64) -> f64,
    visit: &mut dyn FnMut(usize) -> f64,
) {
    let ranks_of = |node: Node<'_, W>, max_rank| {
        let mut ranks = [0.0; LANES];
        for lane in node.occupied() {
            ranks[lane] = max(f64::MIN, rank(&node.lane(lane).to_world(&tree.mapping), max_rank));
        }
        ranks
    };
    visit_below(tree, ROOT, max_rank, &ranks_of, visit);
}

/// Returns the new `max_rank`.
fn visit_below<W: Wide>(
    tree: &Tree<W>,
    node: u32,
    mut max_rank: f64,
    ranks_of: &dyn Fn(Node<'_, W>, f64) -> [f64; LANES],
    visit: &mut dyn FnMut(usize) -> f64,
) -> f64 {
    let node = tree.nodes.get(node);
    let ranks = ranks_of(node, max_rank);
    let mut left = node.occupied();
    left.0 &= (0..LANES).fold(0, |set, lane| set | u32::from(ranks[lane] <= max_rank) << lane);
    while let Some(lane) = left.reduce(|a, b| if ranks[b] < ranks[a] { b } else { a })
        && ranks[lane] <= max_rank
    {
        left.0 &= !(1 << lane);
        let child = node.child(lane);
        max_rank = if child.is_item() {
            visit(child.index() as usize)
        } else {
            visit_below(tree, child.index(), max_rank, ranks_of, visit)
        };
    }
    max_rank
}

/// A lower bound on the distance from `target` to anything in each lane.
fn distances<W: Wide>(tree: &Tree<W>, node: Node<'_, W>, target: &Aabb<W>) -> [f64; LANES] {
    let mut squares = [0.0; LANES];
    for axis in 0..W::DIM {
        let origin = tree.mapping.origin::<W>()[axis];
        let (low, high) = (target.min[axis] - origin, target.max[axis] - origin);
        // Subtracting the origin rounds, both here and where the items were stored.
        let error = |side: f64| if origin == 0.0 { 0.0 } else { side.abs() * FEW_ROUNDINGS };
        let (low, high) = (low - error(low), high + error(high));
        let (mins, negated_maxes) = (node.sides(axis, 0), node.sides(axis, 1));
        for lane in 0..LANES {
            let (above, below) =
                (f64::from(mins[lane]) - high, f64::from(negated_maxes[lane]) + low);
            let gap = min(max(above, max(below, 0.0)), MAX_GAP);
            squares[lane] += gap * gap;
        }
    }
    squares.map(|square| sqrt(square) * DISTANCE_LOWER_BOUND)
}

/// The nodes and items that a search has reached, under the bits of their distances, which sort as
/// the distances do.
pub(crate) struct NearestQueue<W> {
    point: W,
    heap: BinaryHeap<Reverse<(u64, Child)>>,
}

pub(super) fn start_nearest<W: Wide>(point: W) -> NearestQueue<W> {
    let mut heap = BinaryHeap::with_capacity(8 * LANES);
    if point.is_finite() {
        heap.push(Reverse((0, Child::node(ROOT))));
    }
    NearestQueue { point, heap }
}

/// The next nearest item, with the distance to its box in `boxes`.
pub(super) fn next_nearest<V: Vector>(
    queue: &mut NearestQueue<V::Wide>,
    tree: &Tree<V::Wide>,
    boxes: &[Aabb<V>],
) -> Option<(u32, V::Scalar)> {
    let point = queue.point;
    let (item, distance) = queue.next(tree, &|item| {
        let Aabb { min, max } = boxes[item].widen();
        let gap = (min - point).max(point - max).max(Vector::ZERO);
        // The squares of gaps between `f64` boxes could overflow or underflow.
        if V::Scalar::IS_F32 {
            gap.length()
        } else {
            libm::hypot(libm::hypot(gap[0], gap[1]), gap.to_3d().z)
        }
    })?;
    Some((item, V::Scalar::from_f64(distance)))
}

impl<W: Wide> NearestQueue<W> {
    #[inline(never)]
    fn next(&mut self, tree: &Tree<W>, distance_of: &dyn Fn(usize) -> f64) -> Option<(u32, f64)> {
        loop {
            let Reverse((distance, child)) = self.heap.pop()?;
            if child.is_item() {
                return Some((child.index(), f64::from_bits(distance)));
            }
            let node = tree.nodes.get(child.index());
            let bounds = distances(tree, node, &Aabb { min: self.point, max: self.point });
            for lane in node.occupied() {
                let child = node.child(lane);
                let distance = if child.is_item() {
                    distance_of(child.index() as usize)
                } else {
                    bounds[lane]
                };
                self.heap.push(Reverse((distance.abs().to_bits(), child)));
            }
        }
    }
}
