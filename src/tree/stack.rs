//! The stack of a depth-first traversal that takes the nearest child first, so that an early find
//! culls what is behind it. It is the usual one for wide BVHs: see Wald, Benthin and Boulos (2008).

use super::nodes::{Child, LANES, LaneSet, compress, lane_numbers, min_lane};
use fearless_simd::{i32x8, mask32x8, prelude::*};

/// How many children may wait before the stack counts as full.
const CAPACITY: usize = 24;

/// The bits of an `f32` time or distance. From zero up they sort as the numbers do, and integer
/// minimums are quicker, and alike on every platform. Nothing is within a negative one.
pub(super) type Rank = i32;

/// A rank that is no less than `value`.
#[inline(always)]
pub(super) fn rank_above(value: f64) -> Rank {
    if value >= 0.0 { (value.abs() as f32).to_bits() as i32 + 1 } else { -1 }
}

/// The children that a traversal has yet to visit, and their ranks.
pub(super) struct Waiting([[i32; CAPACITY + LANES]; 2]);

impl Waiting {
    pub const NONE: Self = Self([[0; _]; 2]);
}

/// It borrows its arrays, so that the rest can stay in registers.
pub(super) struct Stack<'a> {
    children: &'a mut [i32; CAPACITY + LANES],
    ranks: &'a mut [Rank; CAPACITY + LANES],
    len: usize,
    /// Children of a higher rank are dropped.
    pub max_rank: Rank,
}

impl<'a> Stack<'a> {
    #[inline(always)]
    pub fn new(Waiting([children, ranks]): &'a mut Waiting, max_rank: Rank) -> Self {
        Self { children, ranks, len: 0, max_rank }
    }

    /// Whether there is room for the children of one more node.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.len <= CAPACITY
    }

    /// The latest child that is still wanted.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Child> {
        self.len = self.ranks[..self.len].iter().rposition(|&rank| rank <= self.max_rank)?;
        Some(Child(self.children[self.len]))
    }

    /// Takes the `wanted` children of a node, and gives the child to visit next.
    #[inline(always)]
    pub fn next<S: Simd>(
        &mut self,
        children: &[i32; LANES],
        ranks: i32x8<S>,
        wanted: mask32x8<S>,
    ) -> Option<Child> {
        let (simd, lanes) = (ranks.simd, LaneSet::of(wanted).0);
        if lanes == 0 {
            return self.pop();
        }
        if lanes.is_power_of_two() {
            return Some(Child(children[lanes.trailing_zeros() as usize % LANES]));
        }

        // A key is a rank whose last three bits name the lane.
        let never = i32x8::splat(simd, i32::MAX);
        let keys = ranks & !7 | wanted.select(lane_numbers(simd), never);
        // The nearest two go in order. Sorting the rest costs more than it saves.
        let first = min_lane(keys);
        let second = min_lane(keys.simd_eq(first).select(never, keys));
        let others = keys.simd_gt(second) & keys.simd_lt(never);
        compress(i32x8::load_array_ref(simd, children), others, &mut self.children[self.len..]);
        self.len += compress(ranks, others, &mut self.ranks[self.len..]);
        self.children[self.len] = children[second[0] as usize % LANES];
        self.ranks[self.len] = second[0] & !7;
        self.len += 1;
        Some(Child(children[first[0] as usize % LANES]))
    }

    /// [`next`](Self::next), for a search that gains nothing from the order. It keeps no ranks, so a
    /// stack must be used in one way only.
    #[inline(always)]
    pub fn any_next<S: Simd>(
        &mut self,
        simd: S,
        children: &[i32; LANES],
        wanted: mask32x8<S>,
    ) -> Option<Child> {
        let Some(lane) = LaneSet::of(wanted).next() else { return self.pop() };
        let others = wanted & !lane_numbers(simd).simd_eq(lane as i32);
        self.len +=
            compress(i32x8::load_array_ref(simd, children), others, &mut self.children[self.len..]);
        Some(Child(children[lane]))
    }
}
