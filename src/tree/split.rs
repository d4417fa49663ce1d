//! Cuts a list of boxes in two by the surface area heuristic, with binning (Wald, 2007).
//!
//! Besides position on each axis it tries size, which parts a few large boxes from the small ones
//! that they lie among.

use super::bounds::{THINNEST, exposure_3d};
use super::nodes::LANES;
use super::{Bounds, Child};
use crate::math::{Wide, max, min};
use fearless_simd::{f32x4, f32x8, i32x4, prelude::*, u32x8};

const BINS: usize = 8;
/// A long list is cut by looking at a few times this many of its entries.
const SAMPLES: usize = 128;
/// The key that is a box's size, after the three that are its centre.
const SIZE: usize = 3;

/// A child and its box, as the bits of: low corner, size, negated high corner, child.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
pub(super) struct Entry([u32; 8]);

impl Entry {
    #[inline(always)]
    pub fn new(child: Child, bounds: &Bounds) -> Self {
        let ([x, y, z, _], [a, b, c, _]) = (bounds.low, bounds.negated_high);
        let size = min(-min(min(x + a, y + b), z + c), f32::MAX) + 0.0;
        let mut words = [x, y, z, size, a, b, c, 0.0].map(f32::to_bits);
        words[7] = child.0 as u32;
        Self(words)
    }

    #[inline(always)]
    pub fn child(&self) -> Child {
        Child(self.0[7] as i32)
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        to_bounds(self.0.map(f32::from_bits))
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        let numbers = u32x8::load_array(simd, [!0, !0, !0, !0, !0, !0, !0, 0]);
        (u32x8::load_array_ref(simd, &self.0) & numbers).bitcast()
    }
}

#[inline(always)]
fn to_bounds([x, y, z, _, a, b, c, _]: [f32; 8]) -> Bounds {
    Bounds { low: [x, y, z, 0.0], negated_high: [a, b, c, 0.0] }
}

/// The centre and the size, scaled down so that neither they nor their differences overflow.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn keys<S: Simd>(entry: f32x8<S>) -> f32x4<S> {
    let (low, negated_high) = (entry.max(f32::MIN) * 0.125).split();
    low - negated_high
}

/// What one pass over some entries finds.
pub(super) struct Survey<S: Simd> {
    bounds: f32x8<S>,
    least: f32x4<S>,
    most: f32x4<S>,
}

impl<S: Simd> Survey<S> {
    #[inline(always)]
    pub fn new(simd: S, entries: &[Entry]) -> Self {
        let far = f32x4::splat(simd, f32::INFINITY);
        let mut survey = Self { bounds: far.combine(far), least: far, most: -far };
        for entry in entries {
            let entry = entry.load(simd);
            survey.bounds = survey.bounds.min(entry);
            survey.least = survey.least.min(keys(entry));
            survey.most = survey.most.max(keys(entry));
        }
        survey
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        to_bounds(self.bounds.to_array())
    }

    /// The cut of `entries` into the two lists that are cheapest to search, if they differ at all.
    #[inline(always)]
    pub fn best_cut<W: Wide>(&self, simd: S, entries: &[Entry]) -> Option<Cut<S>> {
        // A sample could miss the few boxes that are large enough to matter on their own.
        let all_small = self.most[SIZE] * 2.0 < (self.most - self.least).reduce_max();
        let mut step = if all_small { (entries.len() / SAMPLES) | 1 } else { 1 };
        loop {
            let cut = self.best_cut_of_sample::<W>(simd, entries, step);
            if cut.is_some() || step == 1 {
                return cut;
            }
            step = 1;
        }
    }

    #[inline(always)]
    fn best_cut_of_sample<W: Wide>(
        &self,
        simd: S,
        entries: &[Entry],
        step: usize,
    ) -> Option<Cut<S>> {
        // Just short of the bin count, so that the largest key is in the last bin.
        let scale = f32x4::splat(simd, BINS as f32 - 0.001) / (self.most - self.least);
        let scale = scale.simd_lt(f32::INFINITY).select(scale.abs(), f32x4::splat(simd, 0.0));
        let mut bins = [[f32x8::splat(simd, f32::INFINITY); BINS]; 4];
        let mut counts = [[0; BINS]; 4];
        for entry in entries.iter().step_by(step) {
            let entry = entry.load(simd);
            let places: i32x4<S> = ((keys(entry) - self.least) * scale).to_int();
            for key in 0..4 {
                if key < W::DIM || key == SIZE {
                    let bin = places[key] as usize % BINS;
                    bins[key][bin] = bins[key][bin].min(entry);
                    counts[key][bin] += 1;
                }
            }
        }

        // Areas are taken relative to the whole, since they could overflow or vanish.
        let whole = self.bounds();
        let unit = (1.0 / max(max(whole.size(0), whole.size(1)), whole.size(2))) as f32;
        let (mut best, mut least_cost) = (None, f32::INFINITY);
        for key in 0..4 {
            if (key < W::DIM || key == SIZE) && scale[key] > 0.0 {
                let costs = costs::<S, W>(simd, &bins[key], &counts[key], unit);
                let cost = costs.reduce_min();
                if cost < least_cost {
                    let last_bin = costs.simd_eq(cost).to_bitmask().trailing_zeros();
                    (best, least_cost) = (Some((key, last_bin)), cost);
                }
            }
        }
        let (key, last_bin) = best?;
        Some(Cut { least: self.least, scale, key, limit: (last_bin + 1) as f32 })
    }

    /// Reorders `entries` into two lists of about the same length, and gives the first's.
    #[inline(always)]
    pub fn halve(&self, simd: S, entries: &mut [Entry]) -> usize {
        let spread = self.most - self.least;
        let axis =
            (1..3).fold(0, |best, axis| if spread[axis] > spread[best] { axis } else { best });
        if spread[axis] > 0.0 {
            let key = |entry: &Entry| keys(entry.load(simd))[axis];
            entries.sort_unstable_by(|a, b| key(a).total_cmp(&key(b)).then(a.0[7].cmp(&b.0[7])));
        }
        (entries.len() / 2).next_multiple_of(LANES)
    }
}

/// A threshold on one key.
pub(super) struct Cut<S: Simd> {
    least: f32x4<S>,
    scale: f32x4<S>,
    key: usize,
    limit: f32,
}

impl<S: Simd> Cut<S> {
    /// Moves the things that are below the threshold to the front, and counts them.
    #[inline(always)]
    pub fn partition<T: Copy>(
        &self,
        simd: S,
        things: &mut [T],
        entry_of: impl Fn(&T) -> Entry,
    ) -> usize {
        let mut first = 0;
        for index in 0..things.len() {
            let thing = things[index];
            let places = (keys(entry_of(&thing).load(simd)) - self.least) * self.scale;
            things[index] = things[first];
            things[first] = thing;
            first += (places.simd_lt(self.limit).to_bitmask() >> self.key & 1) as usize;
        }
        first
    }
}

/// The cost of a cut after each bin: infinite if it leaves a side empty, and never NaN.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn costs<S: Simd, W: Wide>(
    simd: S,
    bins: &[f32x8<S>; BINS],
    counts: &[u32; BINS],
    unit: f32,
) -> f32x8<S> {
    let empty = f32x8::splat(simd, f32::INFINITY);
    let (mut before, mut after, mut counted) = (*bins, [empty; BINS], *counts);
    for bin in 1..BINS {
        before[bin] = before[bin].min(before[bin - 1]);
        after[BINS - 1 - bin] = after[BINS - bin].min(bins[BINS - bin]);
        counted[bin] += counted[bin - 1];
    }
    let first = u32x8::load_array(simd, counted);
    let second = u32x8::splat(simd, counted[BINS - 1]) - first;
    let cost = exposures::<S, W>(&before, unit) * leaves(first)
        + exposures::<S, W>(&after, unit) * leaves(second);
    (first.simd_gt(0) & second.simd_gt(0) & cost.simd_lt(empty)).select(cost, empty)
}

/// How many nodes it takes to hold `count` entries: a full node costs no more than a bare one.
#[inline(always)]
fn leaves<S: Simd>(count: u32x8<S>) -> f32x8<S> {
    ((count + (LANES as u32 - 1)) >> LANES.ilog2()).cast_signed().to_float()
}

/// [`Bounds::exposure`] of each of eight boxes, scaled by `unit`.
#[inline(always)]
fn exposures<S: Simd, W: Wide>(boxes: &[f32x8<S>; BINS], unit: f32) -> f32x8<S> {
    let mut sizes = [boxes[0]; BINS / 2];
    for (pair, size) in sizes.iter_mut().enumerate() {
        let (first, second) = (boxes[2 * pair].split(), boxes[2 * pair + 1].split());
        *size = (first.0.combine(second.0) + first.1.combine(second.1)) * -unit;
    }
    let (early, late) = (sizes[0].deinterleave(sizes[1]), sizes[2].deinterleave(sizes[3]));
    let ((x, z), y) = (early.0.deinterleave(late.0), early.1.unzip_low(late.1));
    if W::DIM == 2 { x + y } else { exposure_3d(x, y, z, f32x8::splat(x.simd, THINNEST)) }
}
