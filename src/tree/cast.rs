//! The items along a ray or in the way of a moving box.

use super::nodes::{LANES, pack};
use super::sieve::{Met, Sift};
use super::{Child, ROOT, Tree};
use crate::math::{Aabb, Wide, max, min, with_simd};
use fearless_simd::{f32x8, i32x8, prelude::*};

/// How many lanes a search keeps waiting before it starts afresh on the nearest.
const STACK: usize = 40;

/// The relative slack on every position and distance: several times what `f32` loses in a slab
/// test (Ize, 2013), and far more than a caller's own test in `f64` does.
const SLACK: f64 = 4.0 * f32::EPSILON as f64;

/// The steepest slope that is used. It stands in for infinity, whose product with zero is NaN.
const STEEPEST: f64 = 1e38;

/// A start this many times farther out than the whole tree is first moved up to it.
const FAR_AWAY: f64 = 16.0;

/// A moving box, as the slab test wants it. Time runs so that the fastest axis moves at speed 1.
struct Path {
    /// On each axis, the side of a node that is met first.
    entry_side: [usize; 3],
    entry_offset: [f32; 3],
    entry_slope: [f32; 3],
    exit_offset: [f32; 3],
    exit_slope: [f32; 3],
    /// The time that one unit of the caller's reach takes.
    speed: f64,
    /// The time that went by before the start.
    skipped: f64,
}

impl Path {
    #[inline(always)]
    fn new<W: Wide>(tree: &Tree<W>, start: &Aabb<W>, motion: W) -> Self {
        let (mut low, mut high) = (start.min - tree.anchor.0, start.max - tree.anchor.0);
        // With no motion, any speed will do: every slope is the steepest.
        let speed = max(motion.magnitude(), f64::MIN_POSITIVE);
        let size = f64::from(tree.magnitude);
        let (away, mut skipped) = (max(low.max_element(), -high.min_element()), 0.0);
        // Enough that a start on a node's side stays in it for longer than the tree is wide.
        let farthest = size + max(low.magnitude(), high.magnitude());
        let mut margin = (farthest + 1.0) * (4.0 / STEEPEST);
        if away > FAR_AWAY * size && away < f64::INFINITY {
            skipped = (away - 2.0 * size) * (1.0 - 4.0 * f64::EPSILON);
            let step = motion / speed * skipped;
            (low, high) = (low + step, high + step);
            margin += away * (64.0 * f64::EPSILON);
        }
        let mut path = Self {
            entry_side: [0; 3],
            entry_offset: [0.0; 3],
            entry_slope: [0.0; 3],
            exit_offset: [0.0; 3],
            exit_slope: [0.0; 3],
            speed,
            skipped,
        };
        for axis in 0..W::DIM {
            // Going backwards is going forwards in a mirror, where the two sides trade places.
            let backwards = motion[axis] < 0.0;
            let sides = [high[axis], -low[axis]];
            let (front, negated_back) =
                (sides[usize::from(backwards)], sides[usize::from(!backwards)]);
            let padded = |side: f64| max((side + (side.abs() * SLACK + margin)) as f32, f32::MIN);
            let slope = min(speed / motion[axis].abs(), STEEPEST);
            path.entry_side[axis] = usize::from(backwards);
            path.entry_offset[axis] = padded(front);
            path.exit_offset[axis] = padded(negated_back);
            path.entry_slope[axis] = (slope * (1.0 - SLACK)) as f32;
            path.exit_slope[axis] = (slope * (1.0 + SLACK)) as f32;
        }
        path
    }

    /// The time of `reach`, as bits, which for times from zero up are in the same order.
    #[inline(always)]
    fn deadline(&self, reach: f64) -> i32 {
        let time = reach * self.speed * (1.0 + 4.0 * f64::EPSILON) - self.skipped;
        if time >= 0.0 && reach >= 0.0 { (time.abs() as f32).to_bits() as i32 + 1 } else { -1 }
    }
}

impl<W: Wide> Tree<W> {
    /// Offers each item whose box is touched by `start` as it moves by `motion * t`, for `t` from 0
    /// to `reach`. A ray is a box with no size.
    ///
    /// Nearer items tend to come first. `visit` returns the reach from then on, which must not
    /// grow; items at just that reach are still offered, and a negative reach ends the search.
    #[inline]
    pub fn cast(
        &self,
        start: &Aabb<W>,
        motion: W,
        reach: f64,
        mut visit: impl FnMut(usize) -> f64,
    ) {
        self.cast_sifted(start, motion, reach, &mut (), &mut visit);
    }

    /// Returns the last deadline.
    pub(super) fn cast_sifted(
        &self,
        start: &Aabb<W>,
        motion: W,
        reach: f64,
        sieve: &mut impl Sift,
        visit: &mut dyn FnMut(usize) -> f64,
    ) -> i32 {
        if !(start.is_ordered() & motion.is_finite()) {
            return -1;
        }
        let path = Path::new(self, start, motion);
        with_simd!(simd => self.cast_below(simd, ROOT, &path, path.deadline(reach), sieve, visit))
    }

    /// Returns the new deadline.
    fn cast_below<S: Simd>(
        &self,
        simd: S,
        top: u32,
        path: &Path,
        mut deadline: i32,
        sieve: &mut impl Sift,
        visit: &mut dyn FnMut(usize) -> f64,
    ) -> i32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let (mut waiting, mut times) = ([0; STACK + LANES], [0; STACK + LANES]);
                let (mut child, mut count) = (Child::node(top), 0);
                loop {
                    if child.is_item() {
                        deadline = path.deadline(visit(child.index() as usize)).min(deadline);
                    } else if count > STACK {
                        deadline =
                            self.cast_below(simd, child.index(), path, deadline, sieve, visit);
                    } else {
                        let node = self.nodes.get(child.index());
                        let (mut entry, mut exit) =
                            (i32x8::splat(simd, 0), i32x8::splat(simd, deadline));
                        for axis in 0..W::DIM {
                            let side = path.entry_side[axis] % 2;
                            let (near, far) =
                                (node.row(simd, axis, side), node.row(simd, axis, 1 - side));
                            let enters = (near - path.entry_offset[axis]) * path.entry_slope[axis];
                            let exits = (f32x8::splat(simd, path.exit_offset[axis]) - far)
                                * path.exit_slope[axis];
                            entry = entry.max(enters.bitcast::<i32x8<S>>());
                            exit = exit.min(exits.bitcast::<i32x8<S>>());
                        }
                        let children = node.children(simd);
                        // Only an empty lane can give a NaN, and it is left out here.
                        let hits = entry.simd_le(exit) & children.simd_ne(0);
                        let met = Met { node: child.index(), hits, children, entry, exit };
                        let hits = sieve.sift(simd, met, &mut deadline);
                        let lanes = hits.to_bitmask() as u32;
                        if lanes != 0 {
                            let numbers = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
                            let keys =
                                hits.select(entry & !7 | numbers, i32x8::splat(simd, i32::MAX));
                            let nearest = keys.reduce_min() as usize % LANES;
                            let others = hits & numbers.simd_ne(nearest as i32);
                            pack(children, others, &mut waiting[count..]);
                            count += pack(entry, others, &mut times[count..]);
                            child = node.child(nearest);
                            continue;
                        }
                    }
                    let Some(next) = times[..count].iter().rposition(|&time| time <= deadline)
                    else {
                        return deadline;
                    };
                    (child, count) = (Child(waiting[next]), next);
                }
            },
        )
    }
}
