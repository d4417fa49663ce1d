//! The layout of nodes. Each has eight lanes, and each lane a box with an item or a node in it.
//!
//! A node is a structure of arrays, so one SIMD instruction works on one side of all eight boxes.

use super::bounds::Bounds;
use crate::math::{Wide, min};
use alloc::vec::Vec;
use core::marker::PhantomData;
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

pub(super) const LANES: usize = 8;
pub(super) const ROOT: u32 = 0;

/// What is in a lane: an item if negative, a node if positive. The root is nobody's child.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Child(pub i32);

impl Child {
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub fn item(index: u32) -> Self {
        debug_assert!(index <= i32::MAX as u32);
        Self(index as i32 | i32::MIN)
    }

    #[inline(always)]
    pub fn node(index: u32) -> Self {
        Self(index as i32)
    }

    #[inline(always)]
    pub fn is_item(self) -> bool {
        self.0 < 0
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        (self.0 & i32::MAX) as u32
    }
}

/// A set of lanes, which yields them in rising order.
#[derive(Debug, Clone, Copy)]
pub(super) struct LaneSet(pub u32);

impl LaneSet {
    #[inline(always)]
    pub fn of<S: Simd>(mask: mask32x8<S>) -> Self {
        Self(mask.to_bitmask() as u32)
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

/// The bits of one number for each lane: a side of its box, or its child.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
struct Row([i32; LANES]);

/// The children's row lies between rows of sides, so that reading those brings it into the cache.
const CHILDREN: usize = 2;

/// The row of the min sides (`side` 0) or of the negated max sides (`side` 1) on an axis.
#[inline(always)]
fn row_of(axis: usize, side: usize) -> usize {
    2 * axis + side + usize::from(axis > 0)
}

const NO_SIDES: Row = Row([f32::INFINITY.to_bits() as i32; LANES]);
const NO_CHILDREN: Row = Row([Child::NONE.0; LANES]);

/// All the nodes of a tree. There is always a root.
#[derive(Debug, Clone)]
pub(super) struct Nodes<W> {
    /// For each node, two rows for each axis and one for the children.
    rows: Vec<Row>,
    /// The first free node, or the root if there is none. Each holds the next in place of a side,
    /// which no search reads.
    free_list: u32,
    dimension: PhantomData<W>,
}

impl<W: Wide> Nodes<W> {
    const ROWS: usize = 2 * W::DIM + 1;

    pub fn with_capacity(count: usize) -> Self {
        let rows = Vec::with_capacity(count * Self::ROWS);
        let mut nodes = Self { rows, free_list: ROOT, dimension: PhantomData };
        nodes.allocate();
        nodes
    }

    pub fn capacity(&self) -> usize {
        self.rows.capacity() / Self::ROWS
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        (self.rows.len() / Self::ROWS) as u32
    }

    /// Makes room for `count` nodes in all.
    pub fn reserve(&mut self, count: usize) {
        self.rows.reserve((count * Self::ROWS).saturating_sub(self.rows.len()));
    }

    /// A node with nothing in it.
    pub fn allocate(&mut self) -> u32 {
        if self.free_list != ROOT {
            let node = self.free_list;
            self.free_list = core::mem::replace(&mut self.rows_mut(node)[0], NO_SIDES).0[0] as u32;
            return node;
        }
        let node = self.len();
        if node as usize == self.capacity() {
            // Nodes are most of a tree's memory, so doubling would waste too much.
            self.rows.reserve_exact((node as usize / 4 + LANES) * Self::ROWS);
        }
        self.rows.extend(
            (0..Self::ROWS).map(|row| if row != CHILDREN { NO_SIDES } else { NO_CHILDREN }),
        );
        node
    }

    /// Copies in a whole tree with no free nodes, with its root at `node` and the rest at the end.
    #[cfg(feature = "parallel")]
    pub fn graft(&mut self, node: u32, subtree: &Self) {
        let first = self.len();
        let (root, rest) = subtree.rows.split_at(Self::ROWS);
        self.rows_mut(node).copy_from_slice(root);
        self.rows.extend_from_slice(rest);
        for copy in (first..self.len()).chain([node]) {
            let children = &mut self.rows_mut(copy)[CHILDREN].0;
            *children =
                children.map(|child| if child > 0 { child + first as i32 - 1 } else { child });
        }
    }

    /// Leaves only an empty root.
    pub fn clear_all(&mut self) {
        self.rows.clear();
        self.free_list = ROOT;
        self.allocate();
    }

    pub fn clear(&mut self, node: u32) {
        let rows = self.rows_mut(node);
        rows.fill(NO_SIDES);
        rows[CHILDREN] = NO_CHILDREN;
    }

    /// Puts a node on the free list.
    pub fn free(&mut self, node: u32) {
        debug_assert!(node != ROOT);
        self.clear(node);
        self.rows_mut(node)[0].0[0] = self.free_list as i32;
        self.free_list = node;
    }

    #[cfg(test)]
    pub fn free_nodes(&self) -> impl Iterator<Item = u32> {
        let next = |&node: &u32| Some(self.get(node).rows[0].0[0] as u32);
        core::iter::successors(Some(self.free_list), next).take_while(|&node| node != ROOT)
    }

    /// Every node. Free ones have no occupied lanes.
    #[inline(always)]
    pub fn all(&self) -> impl Iterator<Item = Node<'_, W>> {
        self.rows.chunks_exact(Self::ROWS).map(|rows| Node { rows, dimension: PhantomData })
    }

    #[inline(always)]
    pub fn get(&self, node: u32) -> Node<'_, W> {
        let first = node as usize * Self::ROWS;
        Node { rows: &self.rows[first..first + Self::ROWS], dimension: PhantomData }
    }

    #[inline(always)]
    fn rows_mut(&mut self, node: u32) -> &mut [Row] {
        let first = node as usize * Self::ROWS;
        &mut self.rows[first..first + Self::ROWS]
    }

    #[inline(always)]
    pub fn set(&mut self, node: u32, lane: usize, child: Child, bounds: &Bounds) {
        self.rows_mut(node)[CHILDREN].0[lane] = child.0;
        self.set_bounds(node, lane, bounds);
    }

    #[inline(always)]
    pub fn set_bounds(&mut self, node: u32, lane: usize, bounds: &Bounds) {
        let rows = self.rows_mut(node);
        for axis in 0..W::DIM {
            rows[row_of(axis, 0)].0[lane] = bounds.min[axis].to_bits() as i32;
            rows[row_of(axis, 1)].0[lane] = bounds.negated_max[axis].to_bits() as i32;
        }
    }

    /// The box around all of a node's lanes.
    #[inline(always)]
    pub fn bounds(&self, node: u32) -> Bounds {
        let lowest = |row: [f32; LANES]| {
            let half: [f32; 4] = core::array::from_fn(|lane| min(row[lane], row[lane + 4]));
            min(min(half[0], half[2]), min(half[1], half[3]))
        };
        let node = self.get(node);
        Bounds::from_fn::<W>(|axis| (lowest(node.sides(axis, 0)), lowest(node.sides(axis, 1))))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a, W> {
    rows: &'a [Row],
    dimension: PhantomData<W>,
}

impl<'a, W: Wide> Node<'a, W> {
    /// Each is the number in a [`Child`].
    #[inline(always)]
    pub fn child_row(&self) -> &'a [i32; LANES] {
        &self.rows[CHILDREN].0
    }

    #[inline(always)]
    pub fn child(&self, lane: usize) -> Child {
        Child(self.rows[CHILDREN].0[lane])
    }

    #[inline(always)]
    pub fn children<S: Simd>(&self, simd: S) -> i32x8<S> {
        i32x8::load_array_ref(simd, &self.rows[CHILDREN].0)
    }

    #[inline(always)]
    pub fn occupied(&self) -> LaneSet {
        LaneSet(
            (0..LANES)
                .fold(0, |set, lane| set | u32::from(self.child(lane) != Child::NONE) << lane),
        )
    }

    #[inline(always)]
    pub fn free_lane(&self) -> Option<usize> {
        LaneSet(self.occupied().0 ^ ((1 << LANES) - 1)).next()
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Bounds {
        let side = |row: usize| f32::from_bits(self.rows[row].0[lane] as u32);
        Bounds::from_fn::<W>(|axis| (side(row_of(axis, 0)), side(row_of(axis, 1))))
    }

    /// The min sides (`side` 0) or the negated max sides (`side` 1) on an axis.
    #[inline(always)]
    pub fn sides(&self, axis: usize, side: usize) -> [f32; LANES] {
        let mut sides = [0.0; LANES];
        for (side, bits) in sides.iter_mut().zip(&self.rows[row_of(axis, side)].0) {
            *side = f32::from_bits(*bits as u32);
        }
        sides
    }

    /// [`sides`](Self::sides) as a vector.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, axis: usize, side: usize) -> f32x8<S> {
        i32x8::load_array_ref(simd, &self.rows[row_of(axis, side)].0).bitcast()
    }

    /// The lanes that overlap `query`, which are never empty ones.
    #[inline(always)]
    pub fn overlaps<S: Simd>(&self, simd: S, query: &QueryBox<S>) -> mask32x8<S> {
        let planar = self.overlaps_on(simd, query, 0) & self.overlaps_on(simd, query, 1);
        if W::IS_2D { planar } else { planar & self.overlaps_on(simd, query, 2) }
    }

    #[inline(always)]
    fn overlaps_on<S: Simd>(&self, simd: S, query: &QueryBox<S>, axis: usize) -> mask32x8<S> {
        let [max, negated_min] = query.0[axis];
        self.row(simd, axis, 0).simd_le(max) & self.row(simd, axis, 1).simd_le(negated_min)
    }
}

/// A box to search with, in every lane: on each axis, the upper limit on each of a lane's two
/// sides.
#[derive(Clone, Copy)]
pub(super) struct QueryBox<S: Simd>([[f32x8<S>; 2]; 3]);

impl<S: Simd> QueryBox<S> {
    #[inline(always)]
    pub fn new(simd: S, bounds: &Bounds) -> Self {
        let mut limits = [[f32x8::splat(simd, 0.0); 2]; 3];
        for (axis, limits) in limits.iter_mut().enumerate() {
            // A finite limit keeps out the empty lanes, and no others.
            limits[0] = (-f32x8::splat(simd, bounds.negated_max[axis])).min(f32::MAX);
            limits[1] = (-f32x8::splat(simd, bounds.min[axis])).min(f32::MAX);
        }
        Self(limits)
    }
}

/// Writes the chosen lanes of `values`, in order, to the start of `out`, and counts them. It may
/// overwrite all of the first eight elements.
#[inline(always)]
pub(super) fn compress<S: Simd>(values: i32x8<S>, chosen: mask32x8<S>, out: &mut [i32]) -> usize {
    let (out, lanes) = (&mut out[..LANES], LaneSet::of(chosen));
    // Narrow instruction sets have no quick way to do it all at once.
    if S::f32s::LEN < LANES {
        let values = values.to_array();
        lanes.fold(0, |count, lane| {
            out[count % LANES] = values[lane];
            count + 1
        })
    } else {
        values.compress(chosen).store_slice(out);
        lanes.0.count_ones() as usize
    }
}

#[inline(always)]
pub(super) fn lane_numbers<S: Simd>(simd: S) -> i32x8<S> {
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// The smallest of the values, in every lane.
#[inline(always)]
pub(super) fn min_lane<S: Simd>(values: i32x8<S>) -> i32x8<S> {
    let (low, high) = values.split();
    let values = values.min(high.combine(low));
    let values = values.min(values.slide_within_blocks::<2>(values));
    values.min(values.slide_within_blocks::<1>(values))
}
