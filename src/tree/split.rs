//! Splits a list of boxes in two by the binned surface area heuristic (SAH), after Wald (2007).
//!
//! Each box has four keys: its centroid on each axis, and its size. The boxes are binned by each
//! key, and the cheapest boundary between two bins wins. The split by size separates a few large
//! boxes from the small ones that they lie among.

use super::bounds::{Bounds, half_area_3d};
use super::entry::BuildEntry;
use super::nodes::LANES;
use crate::math::tolerance::SAH_THICKNESS;
use crate::math::{Wide, max, with_simd_256};
use fearless_simd::{f32x4, f32x8, i32x4, i32x8, prelude::*};

const BINS: usize = 8;
/// A long list is split by looking at a few times this many of its entries.
const SAMPLES: usize = 128;
/// The key that is a box's size, after the three that are its centroid.
const SIZE: usize = 3;
/// The number in a bin that is minus its count of entries.
const COUNT: usize = 7;
/// Keys are scaled by this, so that neither they nor their differences overflow.
const KEY_SCALE: f32 = 0.125;

/// A boundary between two bins of one key.
#[derive(Clone, Copy)]
pub(super) struct Split {
    key: usize,
    /// What maps each key to its bin: `(key - min_keys) * scale`.
    min_keys: [f32; 4],
    scale: [f32; 4],
    first_bin_after: f32,
}

impl Split {
    #[inline(always)]
    pub fn is_below<S: Simd>(&self, simd: S, entry: &BuildEntry) -> bool {
        let bins = (keys(entry.load(simd)) - f32x4::load_array_ref(simd, &self.min_keys))
            * f32x4::load_array_ref(simd, &self.scale);
        bins.simd_lt(self.first_bin_after).to_bitmask() >> self.key & 1 == 1
    }

    /// Moves the entries below the boundary to the front, without a branch, and counts them.
    #[inline(always)]
    fn partition<S: Simd>(&self, simd: S, entries: &mut [BuildEntry]) -> usize {
        let mut below = 0;
        for index in 0..entries.len() {
            let entry = entries[index];
            (entries[index], entries[below]) = (entries[below], entry);
            below += usize::from(self.is_below(simd, &entry));
        }
        below
    }
}

/// What [`divide`] did with a list.
pub(super) struct Division {
    pub bounds: Bounds,
    /// The length of the first part; `None` if the list fits in one node and is left whole.
    pub middle: Option<usize>,
    /// `None` too if the list was only halved.
    pub split: Option<Split>,
}

/// Reorders `entries` into two parts: by the SAH if `use_sah` and that finds a split, else in half.
#[inline]
pub(super) fn divide<W: Wide>(entries: &mut [BuildEntry], use_sah: bool) -> Division {
    with_simd_256!(simd => {
        let range = KeyRange::new(simd, entries);
        let bounds = range.bounds();
        if entries.len() <= LANES {
            return Division { bounds, middle: None, split: None };
        }
        let split = if use_sah { range.best_split::<W>(simd, entries) } else { None };
        let middle = match split {
            Some(split) => split.partition(simd, entries),
            None => halve(entries, (range.max_keys - range.min_keys).to_array()),
        };
        Division { bounds, middle: Some(middle), split }
    })
}

/// The median split, along the axis on which the centroids `spread` most.
#[inline(never)]
fn halve(entries: &mut [BuildEntry], spread: [f32; 4]) -> usize {
    let axis = (1..3).fold(0, |best, axis| if spread[axis] > spread[best] { axis } else { best });
    if spread[axis] > 0.0 {
        let centroid = |entry: &BuildEntry| entry.bounds().scaled_centroid(axis);
        // The child breaks ties, so that the order does not depend on the sort's method.
        crate::math::sort_by(entries, |a, b| {
            centroid(a).total_cmp(&centroid(b)).then(a.child().cmp(&b.child()))
        });
    }
    (entries.len() / 2).next_multiple_of(LANES)
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn keys<S: Simd>(entry: f32x8<S>) -> f32x4<S> {
    let (min, negated_max) = (entry.max(f32::MIN) * KEY_SCALE).split();
    min - negated_max
}

/// The bounds of some entries, and the bounds of their keys.
struct KeyRange<S: Simd> {
    bounds: f32x8<S>,
    min_keys: f32x4<S>,
    max_keys: f32x4<S>,
}

impl<S: Simd> KeyRange<S> {
    #[inline(always)]
    fn new(simd: S, entries: &[BuildEntry]) -> Self {
        let far = f32x4::splat(simd, f32::INFINITY);
        let mut range = Self { bounds: far.combine(far), min_keys: far, max_keys: -far };
        for entry in entries {
            let entry = entry.load(simd);
            let keys = keys(entry);
            range.bounds = range.bounds.min(entry);
            range.min_keys = range.min_keys.min(keys);
            range.max_keys = range.max_keys.max(keys);
        }
        range
    }

    #[inline(always)]
    fn bounds(&self) -> Bounds {
        let [x, y, z, _, a, b, c, _] = self.bounds.to_array();
        Bounds { min: [x, y, z, 0.0], negated_max: [a, b, c, 0.0] }
    }

    /// The split with the least SAH cost; `None` if no key tells the entries apart.
    #[inline(always)]
    fn best_split<W: Wide>(&self, simd: S, entries: &[BuildEntry]) -> Option<Split> {
        // A sample could miss the few boxes that are large enough to matter on their own.
        let all_small = self.max_keys[SIZE] * 2.0 < (self.max_keys - self.min_keys).reduce_max();
        let mut step = if all_small { (entries.len() / SAMPLES) | 1 } else { 1 };
        loop {
            let split = self.best_split_of_sample::<W>(simd, entries, step);
            if split.is_some() || step == 1 {
                return split;
            }
            step = 1;
        }
    }

    #[inline(always)]
    fn best_split_of_sample<W: Wide>(
        &self,
        simd: S,
        entries: &[BuildEntry],
        step: usize,
    ) -> Option<Split> {
        // Just short of the bin count, so that the largest key is in the last bin.
        let scale = f32x4::splat(simd, BINS as f32 - 0.001) / (self.max_keys - self.min_keys);
        let scale = scale.simd_lt(f32::INFINITY).select(scale.abs(), f32x4::splat(simd, 0.0));
        // The last number of an entry is zero, so a bin can count down in it.
        let one = f32x8::from_fn(simd, |lane| if lane == COUNT { 1.0 } else { 0.0 });
        let mut bins =
            [[f32x8::from_fn(simd, |lane| if lane == COUNT { 0.0 } else { f32::INFINITY }); BINS];
                4];
        for entry in entries.iter().step_by(step) {
            let entry = entry.load(simd);
            let indices: i32x4<S> = ((keys(entry) - self.min_keys) * scale).to_int();
            for key in 0..4 {
                if key < W::DIM || key == SIZE {
                    let bin = indices[key] as usize % BINS;
                    bins[key][bin] = bins[key][bin].min(entry) - one;
                }
            }
        }

        // Areas are taken relative to the whole, since they could overflow or underflow.
        let whole = self.bounds();
        let unit = (1.0 / max(max(whole.size(0), whole.size(1)), whole.size(2))) as f32;
        let (mut best, mut min_cost) = (None, f32::INFINITY);
        for key in 0..4 {
            if (key < W::DIM || key == SIZE) && scale[key] > 0.0 {
                let costs = sah_costs::<S, W>(simd, &bins[key], unit);
                let cost = costs.reduce_min();
                if cost < min_cost {
                    let last_bin = costs.simd_eq(cost).to_bitmask().trailing_zeros();
                    (best, min_cost) = (Some((key, last_bin)), cost);
                }
            }
        }
        let (key, last_bin) = best?;
        let (min_keys, scale) = (self.min_keys.to_array(), scale.to_array());
        Some(Split { key, min_keys, scale, first_bin_after: (last_bin + 1) as f32 })
    }
}

/// The cost of a split after each bin: infinite if it leaves a side empty, and never NaN.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn sah_costs<S: Simd, W: Wide>(simd: S, bins: &[f32x8<S>; BINS], unit: f32) -> f32x8<S> {
    let empty = f32x8::splat(simd, f32::INFINITY);
    let (mut before, mut after, mut counted) = (*bins, [empty; BINS], [bins[0][COUNT]; BINS]);
    for bin in 1..BINS {
        before[bin] = before[bin].min(before[bin - 1]);
        after[BINS - 1 - bin] = after[BINS - bin].min(bins[BINS - bin]);
        counted[bin] = counted[bin - 1] + bins[bin][COUNT];
    }
    let first: i32x8<S> = (-f32x8::load_array(simd, counted)).to_int();
    let second = i32x8::splat(simd, first[BINS - 1]) - first;
    let cost = half_areas::<S, W>(&before, unit) * leaf_count(first)
        + half_areas::<S, W>(&after, unit) * leaf_count(second);
    (first.simd_gt(0) & second.simd_gt(0) & cost.simd_lt(empty)).select(cost, empty)
}

/// How many nodes it takes to hold `count` entries. A full node costs no more to test than any
/// other.
#[inline(always)]
fn leaf_count<S: Simd>(count: i32x8<S>) -> f32x8<S> {
    ((count + (LANES as i32 - 1)) >> LANES.ilog2()).to_float()
}

/// [`Bounds::half_area`] of each of eight boxes, with lengths scaled by `unit`.
#[inline(always)]
fn half_areas<S: Simd, W: Wide>(boxes: &[f32x8<S>; BINS], unit: f32) -> f32x8<S> {
    let mut sizes = [boxes[0]; BINS / 2];
    for (pair, size) in sizes.iter_mut().enumerate() {
        let (first, second) = (boxes[2 * pair].split(), boxes[2 * pair + 1].split());
        *size = (first.0.combine(second.0) + first.1.combine(second.1)) * -unit;
    }
    let (early, late) = (sizes[0].deinterleave(sizes[1]), sizes[2].deinterleave(sizes[3]));
    let ((x, z), y) = (early.0.deinterleave(late.0), early.1.unzip_low(late.1));
    if W::IS_2D { x + y } else { half_area_3d(x, y, z, f32x8::splat(x.simd, SAH_THICKNESS)) }
}
