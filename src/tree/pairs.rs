//! The overlapping pairs of items, between two trees, by simultaneous descent.
//!
//! All the work is tasks of one kind: test one lane of one tree against a whole node of the other.
//! If that lane holds a node, each lane that it hits is tested against that node next, so the two
//! trees are descended in turn. Tasks run in rounds, without a branch for each hit.

use super::bounds::Bounds;
use super::hierarchy::Tree;
use super::nodes::{Child, LANES, QueryBox, ROOT, compress, lane_numbers};
use crate::math::{Wide, with_simd_256};

use core::ops::Range;
use fearless_simd::{i32x8, mask32x8, prelude::*};

/// The most tasks in a round.
const ROUND: usize = 24;

/// How many tasks may wait. Beyond that, the traversal recurses on the latest with a new stack.
const STACK: usize = 384;

/// Set in a task's node if that is in the first tree, and the lane in the second.
const REVERSED: i32 = i32::MIN;

pub(super) fn pairs_between<W: Wide>(
    first: &Tree<W>,
    second: &Tree<W>,
    visit: &mut dyn FnMut(usize, usize),
) {
    let is_one_space = first.mapping == second.mapping;
    let mut traversal = PairTraversal { trees: [first, second], is_one_space, visit };
    traversal.run(ROOT..ROOT + 1, &mut Tasks::new());
}

/// A list of pairs of numbers, stored as two arrays.
struct PairList<const CAPACITY: usize> {
    first: [i32; CAPACITY],
    second: [i32; CAPACITY],
    len: usize,
}

impl<const CAPACITY: usize> PairList<CAPACITY> {
    #[inline(always)]
    fn new() -> Self {
        Self { first: [0; CAPACITY], second: [0; CAPACITY], len: 0 }
    }

    /// Moves the last `count` pairs, at most a round, to the start of `other`.
    #[inline(always)]
    fn move_last<const OTHER: usize>(&mut self, count: usize, other: &mut PairList<OTHER>) {
        debug_assert!(count <= ROUND);
        (self.len, other.len) = (self.len - count, count);
        // A copy of fixed length is the quickest.
        other.first[..ROUND].copy_from_slice(&self.first[self.len..][..ROUND]);
        other.second[..ROUND].copy_from_slice(&self.second[self.len..][..ROUND]);
    }

    #[inline(always)]
    fn push<S: Simd>(&mut self, first: i32x8<S>, second: i32x8<S>, chosen: mask32x8<S>) {
        let len = self.len;
        compress(first, chosen, &mut self.first[len..]);
        self.len = len + compress(second, chosen, &mut self.second[len..]);
    }
}

/// Each is a lane, as `node * LANES + lane`, and the node to test it against.
type Tasks = PairList<STACK>;
/// The pairs of items that one round finds.
type ItemPairs = PairList<{ ROUND * LANES }>;

struct PairTraversal<'a, W> {
    trees: [&'a Tree<W>; 2],

    /// Whether the trees have the same mapping, so that their boxes compare directly.
    is_one_space: bool,
    visit: &'a mut dyn FnMut(usize, usize),
}

impl<W: Wide> PairTraversal<'_, W> {
    /// Runs `tasks`, and tests each lane of `nodes` against the other tree's node of that number.
    #[inline(never)]
    fn run(&mut self, mut nodes: Range<u32>, tasks: &mut Tasks) {
        loop {
            with_simd_256!(simd => self.run_rounds(simd, &mut nodes, tasks));
            if tasks.len == 0 {
                return;
            }
            self.run_latest(tasks);
        }
    }

    #[cold]
    fn run_latest(&mut self, tasks: &mut Tasks) {
        let mut latest = Tasks::new();
        tasks.move_last(ROUND, &mut latest);
        self.run(0..0, &mut latest);
    }

    /// Goes on until there are no tasks, or no room for more.
    #[inline(always)]
    fn run_rounds<S: Simd>(&mut self, simd: S, nodes: &mut Range<u32>, tasks: &mut Tasks) {
        let (mut round, mut pairs) = (PairList::<ROUND>::new(), ItemPairs::new());
        loop {
            while tasks.len < ROUND
                && let Some(node) = nodes.next()
            {
                let occupied = self.trees[0].nodes.get(node).children(simd).simd_ne(0);
                let node = i32x8::splat(simd, node as i32);
                tasks.push(node * LANES as i32 + lane_numbers(simd), node, occupied);
            }
            let count = tasks.len.min(ROUND).min((STACK - ROUND - tasks.len) / LANES);
            if count == 0 {
                return;
            }
            tasks.move_last(count, &mut round);
            for index in 0..count {
                self.run_task(simd, round.first[index], round.second[index], tasks, &mut pairs);
            }
            let found = core::mem::take(&mut pairs.len);
            for (&a, &b) in pairs.first[..found].iter().zip(&pairs.second) {
                (self.visit)(Child(a).index() as usize, Child(b).index() as usize);
            }
        }
    }

    #[inline(always)]
    fn run_task<S: Simd>(
        &self,
        simd: S,
        location: i32,
        target: i32,
        tasks: &mut Tasks,
        pairs: &mut ItemPairs,
    ) {
        let (from, target_index) = (usize::from(target < 0), target & !REVERSED);
        let (own_index, lane) = (location as u32 / LANES as u32, location as usize % LANES);
        let (own, other) = (self.trees[from], self.trees[1 - from]);
        let (node, against) = (own.nodes.get(own_index), other.nodes.get(target_index as u32));
        let query = if self.is_one_space {
            QueryBox::new(simd, &node.lane(lane))
        } else {
            QueryBox::new(simd, &remap(&node.lane(lane), own, other))
        };
        let hits = against.overlaps(simd, &query);

        // An item goes on against each node that it hits. A node becomes the target of each hit.
        let splat = |value: i32| i32x8::splat(simd, value);
        let (child, children) = (splat(node.child(lane).0), against.children(simd));
        let (is_item, both_items) = (child.simd_lt(0), (child & children).simd_lt(0));
        let order = splat(target) & REVERSED;
        let hit_locations = lane_numbers(simd) + target_index * LANES as i32;
        let locations = is_item.select(splat(location), hit_locations);
        let targets = is_item.select(children, child | REVERSED) ^ order;
        tasks.push(locations, targets, hits & !both_items);
        let reversed = order.simd_lt(0);
        let (a, b) = (reversed.select(children, child), reversed.select(child, children));
        pairs.push(a, b, hits & both_items);
    }
}

/// A box of one tree, in the space of another's nodes.
#[inline(never)]
fn remap<W: Wide>(bounds: &Bounds, from: &Tree<W>, to: &Tree<W>) -> Bounds {
    Bounds::enclosing(&bounds.to_world::<W>(&from.mapping), &to.mapping)
}
