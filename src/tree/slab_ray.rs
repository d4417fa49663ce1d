//! The slab test of a ray or a moving box against the eight boxes of a node, in `f32`.
//!
//! After Kay and Kajiya (1986), with every step rounded outward as in Ize (2013), so that it never
//! misses a box that an exact test would hit. A moving box is a ray against boxes grown by its
//! size.

use super::hierarchy::Tree;
use super::nodes::Node;
use super::probe::Probe;
use super::stack::{Rank, rank_above};
use crate::math::tolerance::{BOUNDS_PADDING, FEW_ROUNDINGS, SLAB_PADDING};
use crate::math::{Wide, max};
use fearless_simd::{f32x8, f64x4, i32x8, mask32x8, prelude::*};

/// The largest inverse direction. It stands in for infinity, whose product with zero is NaN.
const MAX_INV_DIRECTION: f64 = 1e38;

/// A start this many times farther out than the whole tree is first moved up to it, in `f64`.
const FAR_AWAY: f64 = 16.0;

/// Where the numbers for leaving a box begin, among the lanes of a [`SlabRay`].
const EXIT: usize = 4;

/// A box that moves by `motion * t`. A ray is a box with no size.
///
/// It borrows its vectors, because SIMD loads of fresh copies would stall on the stores.
pub(super) struct BoxCast<'a, W> {
    pub min: &'a W,
    pub max: &'a W,
    pub motion: &'a W,
}

/// A [`BoxCast`] in the nodes' space. Its time runs so that the fastest axis moves at speed 1.
pub(super) struct SlabRay {
    /// A bit for each axis on which the box moves backwards, and so meets max sides first.
    backwards: usize,
    /// The box's leading side on each axis, and from [`EXIT`] on its trailing side, negated.
    offsets: [f32; 8],
    /// The time that a unit of length takes on each axis: rounded down, and from [`EXIT`] on, up.
    inv_direction: [f32; 8],
    /// The time that one unit of the caller's `t` takes.
    speed: f64,
    /// The time by which the start was moved up.
    skipped: f64,
}

impl<W: Wide> Probe<W> for SlabRay {
    type Input<'a> = BoxCast<'a, W>;

    #[inline(always)]
    fn new<S: Simd>(simd: S, tree: &Tree<W>, cast: &BoxCast<W>) -> Self {
        let (origin, motion) = (tree.mapping.origin(), *cast.motion);
        let (mut low, mut high) = (*cast.min - origin, *cast.max - origin);
        // With no motion any speed will do, since every inverse direction is then the largest.
        let speed = max(motion.max_abs(), f64::MIN_POSITIVE);
        let size = f64::from(tree.max_abs);
        let (away, mut skipped) = (max(low.max_element(), -high.min_element()), 0.0);
        // Enough that a ray along a box's side stays in it for longer than the tree is wide.
        let farthest = size + max(low.max_abs(), high.max_abs());
        let mut margin = (farthest + 1.0) * (4.0 / MAX_INV_DIRECTION);
        if away > FAR_AWAY * size && away < f64::INFINITY {
            skipped = (away - 2.0 * size) * (1.0 - FEW_ROUNDINGS);
            let step = motion / speed * skipped;
            (low, high) = (low + step, high + step);
            margin += away * BOUNDS_PADDING;
        }
        let (low, high, motion) = (load(simd, low), load(simd, high), load(simd, motion));
        // Going backwards is going forwards in a mirror, where the two sides trade places.
        let backwards = motion.simd_lt(0.0);
        let (front, back) = (backwards.select(-low, high), backwards.select(high, -low));
        let front = front + (front.abs() * SLAB_PADDING + margin);
        let back = back + (back.abs() * SLAB_PADDING + margin);
        let (offsets, lowest) = (front.narrow(back), f32x8::splat(simd, f32::MIN));
        let inverse = (f64x4::splat(simd, speed) / motion.abs()).min(MAX_INV_DIRECTION);
        let (down, up) = (inverse * (1.0 - SLAB_PADDING), inverse * (1.0 + SLAB_PADDING));
        Self {
            backwards: backwards.to_bitmask() as usize,
            offsets: offsets.simd_gt(lowest).select(offsets, lowest).to_array(),
            inv_direction: down.narrow(up).to_array(),
            speed: speed * (1.0 + FEW_ROUNDINGS),
            skipped,
        }
    }

    /// A box's rank is the time at which the ray enters it.
    #[inline(always)]
    fn ranks<S: Simd>(&self, simd: S, node: Node<'_, W>, t_max: Rank) -> (i32x8<S>, mask32x8<S>) {
        // Only an empty lane can give a NaN, and those are left before they are entered.
        let is_empty = node.children(simd).simd_eq(0);
        let mut exit = is_empty.select(i32x8::splat(simd, -1), i32x8::splat(simd, t_max));
        let mut entry = i32x8::splat(simd, 0);
        for axis in 0..W::DIM {
            let side = self.backwards >> axis & 1;
            let (near, far) = (node.row(simd, axis, side), node.row(simd, axis, 1 - side));
            let enters = (near - self.offsets[axis]) * self.inv_direction[axis];
            let exits = (f32x8::splat(simd, self.offsets[EXIT + axis]) - far)
                * self.inv_direction[EXIT + axis];
            entry = entry.max(enters.bitcast::<i32x8<S>>());
            exit = exit.min(exits.bitcast::<i32x8<S>>());
        }
        (entry, entry.simd_le(exit))
    }

    #[inline(always)]
    fn rank_of(&self, t: f64) -> Rank {
        if t >= 0.0 { rank_above(t * self.speed - self.skipped) } else { -1 }
    }
}

#[inline(always)]
fn load<S: Simd, W: Wide>(simd: S, vector: W) -> f64x4<S> {
    let [x, y, z] = vector.to_3d().to_array();
    f64x4::load_array(simd, [x, y, z, 0.0])
}
