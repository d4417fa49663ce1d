//! The measure by which an ordered traversal ranks the boxes of a node.

use super::hierarchy::Tree;
use super::nodes::Node;
use super::stack::Rank;
use fearless_simd::{i32x8, mask32x8, prelude::*};

pub(super) trait Probe<W> {
    /// What the probe is made from.
    type Input<'a>
    where
        W: 'a;

    fn new<S: Simd>(simd: S, tree: &Tree<W>, input: &Self::Input<'_>) -> Self;

    /// A lower bound on the rank of each lane, and the lanes where that is at most `max_rank`.
    fn ranks<S: Simd>(&self, simd: S, node: Node<'_, W>, max_rank: Rank)
    -> (i32x8<S>, mask32x8<S>);

    /// The caller's time or distance as a rank, rounded up.
    fn rank_of(&self, limit: f64) -> Rank;
}
