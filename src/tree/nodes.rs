//! The layout of nodes: eight lanes, each a box with an item or another node in it.

use super::Bounds;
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
pub(super) struct Lanes(pub u32);

impl Lanes {
    #[inline(always)]
    pub fn of<S: Simd>(mask: mask32x8<S>) -> Self {
        Self(mask.to_bitmask() as u32)
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % LANES);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

/// One axis of a node, in one cache line: the lanes' low sides, then their negated high sides.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(super) struct Slab(pub [[f32; LANES]; 2]);

#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
struct Children([i32; LANES]);

const EMPTY_SLAB: Slab = Slab([[f32::INFINITY; LANES]; 2]);
const NO_CHILDREN: Children = Children([Child::NONE.0; LANES]);

/// All the nodes of a tree. There is always a root.
#[derive(Debug, Clone)]
pub(super) struct Nodes<W> {
    /// `W::DIM` for each node.
    slabs: Vec<Slab>,
    children: Vec<Children>,
    /// The first node that is not in use, or the root if there is none. Each holds the next in the
    /// bits of a side that no search reads.
    spare: u32,
    dimension: PhantomData<W>,
}

impl<W: Wide> Nodes<W> {
    pub fn with_capacity(count: usize) -> Self {
        let (slabs, children) = (Vec::with_capacity(count * W::DIM), Vec::with_capacity(count));
        let mut nodes = Self { slabs, children, spare: ROOT, dimension: PhantomData };
        nodes.allocate();
        nodes
    }

    pub fn capacity(&self) -> usize {
        self.children.capacity()
    }

    /// A node with nothing in it.
    #[inline]
    pub fn allocate(&mut self) -> u32 {
        if self.spare != ROOT {
            let node = self.spare;
            let link = &mut self.slabs[node as usize * W::DIM].0[0][0];
            self.spare = core::mem::replace(link, f32::INFINITY).to_bits();
            return node;
        }
        let count = self.children.len();
        if count == self.capacity() {
            // Nodes are most of a tree's memory, so doubling would waste too much.
            let more = count / 4 + LANES;
            self.children.reserve_exact(more);
            self.slabs.reserve_exact(more * W::DIM);
        }
        self.slabs.extend((0..W::DIM).map(|_| EMPTY_SLAB));
        self.children.push(NO_CHILDREN);
        count as u32
    }

    /// Copies in a whole tree with no spare nodes, with its root at `node` and the rest at the end.
    #[cfg(feature = "parallel")]
    pub fn graft(&mut self, node: u32, subtree: &Self) {
        let offset = self.children.len() as i32 - 1;
        let renumber = |children: &Children| {
            Children(children.0.map(|child| if child > 0 { child + offset } else { child }))
        };
        let (root, rest) = subtree.slabs.split_at(W::DIM);
        self.slabs[node as usize * W::DIM..][..W::DIM].copy_from_slice(root);
        self.slabs.extend_from_slice(rest);
        self.children[node as usize] = renumber(&subtree.children[0]);
        self.children.extend(subtree.children[1..].iter().map(renumber));
    }

    /// Leaves only an empty root.
    pub fn clear_all(&mut self) {
        self.slabs.clear();
        self.children.clear();
        self.spare = ROOT;
        self.allocate();
    }

    pub fn clear(&mut self, node: u32) {
        self.slabs[node as usize * W::DIM..][..W::DIM].fill(EMPTY_SLAB);
        self.children[node as usize] = NO_CHILDREN;
    }

    /// Hands back a node, which is not the root, for use elsewhere.
    pub fn release(&mut self, node: u32) {
        self.clear(node);
        self.slabs[node as usize * W::DIM].0[0][0] = f32::from_bits(self.spare);
        self.spare = node;
    }

    /// Every node. Those that are not in use have no occupied lanes.
    #[inline(always)]
    pub fn all(&self) -> impl Iterator<Item = Node<'_, W>> {
        (0..self.children.len() as u32).map(|node| self.get(node))
    }

    #[inline(always)]
    pub fn get(&self, node: u32) -> Node<'_, W> {
        let first = node as usize * W::DIM;
        let children = &self.children[node as usize].0;
        Node { slabs: &self.slabs[first..first + W::DIM], children, dimension: PhantomData }
    }

    #[inline(always)]
    pub fn set(&mut self, node: u32, lane: usize, child: Child, bounds: &Bounds) {
        self.children[node as usize].0[lane] = child.0;
        self.set_bounds(node, lane, bounds);
    }

    #[inline(always)]
    pub fn set_bounds(&mut self, node: u32, lane: usize, bounds: &Bounds) {
        let first = node as usize * W::DIM;
        for (axis, slab) in self.slabs[first..first + W::DIM].iter_mut().enumerate() {
            slab.0[0][lane] = bounds.low[axis];
            slab.0[1][lane] = bounds.negated_high[axis];
        }
    }

    /// The box around all of a node's lanes.
    #[inline(always)]
    pub fn bounds(&self, node: u32) -> Bounds {
        let least = |row: &[f32; LANES]| {
            let half: [f32; 4] = core::array::from_fn(|lane| min(row[lane], row[lane + 4]));
            min(min(half[0], half[2]), min(half[1], half[3]))
        };
        let slabs = self.get(node).slabs;
        Bounds::from_fn::<W>(|axis| (least(&slabs[axis].0[0]), least(&slabs[axis].0[1])))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a, W> {
    pub slabs: &'a [Slab],
    children: &'a [i32; LANES],
    dimension: PhantomData<W>,
}

impl<W: Wide> Node<'_, W> {
    #[inline(always)]
    pub fn child(&self, lane: usize) -> Child {
        Child(self.children[lane])
    }

    #[inline(always)]
    pub fn children<S: Simd>(&self, simd: S) -> i32x8<S> {
        i32x8::load_array_ref(simd, self.children)
    }

    #[inline(always)]
    pub fn occupied(&self) -> Lanes {
        Lanes((0..LANES).fold(0, |set, lane| set | u32::from(self.children[lane] != 0) << lane))
    }

    #[inline(always)]
    pub fn free_lane(&self) -> Option<usize> {
        Lanes(self.occupied().0 ^ ((1 << LANES) - 1)).next()
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Bounds {
        Bounds::from_fn::<W>(|axis| (self.slabs[axis].0[0][lane], self.slabs[axis].0[1][lane]))
    }

    /// The low sides (`side` 0) or the negated high sides (`side` 1) on an axis.
    #[inline(always)]
    pub fn row<S: Simd>(&self, simd: S, axis: usize, side: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.slabs[axis].0[side])
    }

    /// The lanes that overlap `probe`, which are never empty ones.
    #[inline(always)]
    pub fn overlaps<S: Simd>(&self, simd: S, probe: &Probe<S>) -> mask32x8<S> {
        let planar = self.overlaps_on(simd, probe, 0) & self.overlaps_on(simd, probe, 1);
        if W::DIM == 2 { planar } else { planar & self.overlaps_on(simd, probe, 2) }
    }

    #[inline(always)]
    fn overlaps_on<S: Simd>(&self, simd: S, probe: &Probe<S>, axis: usize) -> mask32x8<S> {
        let [high, negated_low] = probe.0[axis];
        self.row(simd, axis, 0).simd_le(high) & self.row(simd, axis, 1).simd_le(negated_low)
    }
}

/// A box to search with: on each axis, the most that each row of a slab may be.
#[derive(Clone, Copy)]
pub(super) struct Probe<S: Simd>([[f32x8<S>; 2]; 3]);

impl<S: Simd> Probe<S> {
    #[inline(always)]
    pub fn new(simd: S, bounds: &Bounds) -> Self {
        let mut limits = [[f32x8::splat(simd, 0.0); 2]; 3];
        for (axis, limits) in limits.iter_mut().enumerate() {
            // A finite limit keeps out the empty lanes, and no others.
            limits[0] = (-f32x8::splat(simd, bounds.negated_high[axis])).min(f32::MAX);
            limits[1] = (-f32x8::splat(simd, bounds.low[axis])).min(f32::MAX);
        }
        Self(limits)
    }
}

/// Writes the chosen lanes of `values`, in order, to the start of `out`, and anything after them.
/// Returns how many they are.
#[inline(always)]
pub(super) fn pack<S: Simd>(values: i32x8<S>, chosen: mask32x8<S>, out: &mut [i32]) -> usize {
    let (out, lanes) = (&mut out[..LANES], Lanes::of(chosen));
    // Narrow instruction sets have no quick way to do it all at once.
    if S::f32s::LEN < LANES {
        lanes.zip(out).map(|(lane, out)| *out = values[lane]).count()
    } else {
        values.compress(chosen).store_slice(out);
        lanes.0.count_ones() as usize
    }
}
