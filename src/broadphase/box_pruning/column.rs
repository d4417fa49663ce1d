//! Sorts the boxes of one cell along the sweep axis.
//!
//! One counting sort into about as many buckets as boxes is enough: the order within a bucket does
//! not matter, because the sweep tests both ends of every axis.

use super::entry::{CellEntry, ID_MASK, PairMode};
use super::plan::SortPlan;
use super::quantizer::Quantizer;
use super::rows::{LANES, dimension, scratch_rows, transpose_in_order};
use super::scratch::{sample_position, scratch};
use super::source::BoxSource;
use crate::math::{MapInline, clamp, with_simd};
use alloc::vec::Vec;
use fearless_simd::{f32x16, prelude::*};

/// How far past a box the sweep may look without a check: the bits in a mask.
pub(super) const OVERRUN: usize = 32;

/// Sorted boxes. Each list is padded with more than [`OVERRUN`] boxes that overlap nothing.
pub(super) struct Column<'a> {
    pub len: usize,
    pub sort_plan: SortPlan,
    /// For each side of a box, min sides first, its coordinate in every box.
    pub sides: [&'a [f32]; 6],
    pub entries: &'a [CellEntry],
    /// The bucket in which each box begins.
    pub first_buckets: &'a [u32],
    /// The bucket in which each box ends.
    pub last_buckets: &'a [u32],
    /// Where each bucket starts, and then the end. In a bipartite search, the second list's
    /// boxes and buckets follow the first's.
    pub starts: &'a [u32],
    /// How many buckets a list has.
    pub buckets: usize,
}

/// The buffers behind a [`Column`].
#[derive(Debug, Clone, Default)]
pub(super) struct ColumnSorter {
    pub rows: Vec<f32>,
    sides: Vec<f32>,
    numbers: Vec<u32>,
}

impl ColumnSorter {
    /// Sorts `entries`, which are not empty. If an entry would have over `max_candidates` boxes to
    /// test on average, it gives up early and says how many.
    pub(super) fn sort<const ROW: usize>(
        &mut self,
        source: &dyn BoxSource,
        entries: &[CellEntry],
        sort_plan: &SortPlan,
        mode: PairMode,
        max_candidates: f32,
    ) -> Result<Column<'_>, f32> {
        debug_assert!(!entries.is_empty());
        let len = entries.len();
        let padded = len.next_multiple_of(LANES) + OVERRUN + LANES;
        let buckets = len.next_multiple_of(LANES).min(Quantizer::MAX_BINS);
        let all_buckets = if let PairMode::All = mode { buckets } else { 2 * buckets };
        let rows = scratch_rows::<ROW>(&mut self.rows, len + 1);
        source.gather(&sort_plan.mapping, entries, rows.as_flattened_mut());
        rows[len] = [f32::NAN; ROW];
        let sides = scratch_rows::<LANES>(&mut self.sides, 2 * dimension(ROW) * padded / LANES);
        let numbers = scratch(&mut self.numbers, 4 * padded + all_buckets + LANES);
        let (keys, numbers) = numbers.split_at_mut(padded);
        let (ranks, numbers) = numbers.split_at_mut(padded);
        let (order, numbers) = numbers.split_at_mut(padded);
        let (sorted, starts) = numbers.split_at_mut(padded);
        let axis = sort_plan.axis.min(dimension(ROW) - 1);

        let lows = &mut sides.as_flattened_mut()[..len.next_multiple_of(LANES)];
        lows.iter_mut().zip(&*rows).for_each(|(low, row)| *low = row[axis]);
        lows[len..].fill(rows[0][axis]);
        let quantizer = find_buckets(lows, sort_plan.fences, buckets, keys);
        if let PairMode::Bipartite(split) = mode {
            for (key, entry) in keys.iter_mut().zip(entries) {
                *key += if entry & ID_MASK < split { 0 } else { buckets as u32 };
            }
        }
        count(&keys[..len], ranks, starts);
        prefix_sum(starts);

        if len as f32 > 2.0 * max_candidates {
            let span = |index: usize| {
                let other_list = (keys[index] as usize + buckets) / buckets * buckets % all_buckets;
                let first = other_list + keys[index] as usize % buckets;
                let last = other_list + quantizer.bin(rows[index][dimension(ROW) + axis]);
                // On average, half of a box's own bucket comes before it.
                starts[last + 1] as f32 - 0.5 * (starts[first] + starts[first + 1]) as f32
            };
            let samples = len.div_ceil(32).max(8);
            let positions = (0..samples).map(|index| sample_position(index, samples, len));
            let candidates = positions.map(span).sum::<f32>() / samples as f32;
            if candidates > max_candidates {
                return Err(candidates);
            }
        }

        scatter(entries, keys, ranks, starts, order, sorted);
        let (order, stride) = (&mut order[..len.next_multiple_of(LANES)], padded / LANES);
        order[len..].fill(len as u32);
        let (first_buckets, last_buckets) = (keys, ranks);
        with_simd!(simd => arrange(simd, rows, order, sides));
        quantize_all(&quantizer, &sides[axis * stride..][..stride], first_buckets);
        quantize_all(
            &quantizer,
            &sides[(dimension(ROW) + axis) * stride..][..stride],
            last_buckets,
        );
        first_buckets[len..].fill(buckets as u32);
        last_buckets[len..].fill(0);
        let sides = sides.as_flattened();
        let sides =
            core::array::from_fn(|at| &sides[at % (2 * dimension(ROW)) * padded..][..padded]);
        Ok(Column {
            len,
            sort_plan: *sort_plan,
            first_buckets,
            sides,
            entries: sorted,
            last_buckets,
            starts,
            buckets,
        })
    }
}

/// Spreads the buckets over `lows`, and finds the bucket of each.
#[inline(never)]
fn find_buckets(lows: &[f32], fences: [f32; 2], buckets: usize, keys: &mut [u32]) -> Quantizer {
    let range = with_simd!(simd => {
        let mut lowest = f32x16::splat(simd, lows[0]);
        let mut highest = lowest;
        for lows in lows.as_chunks().0 {
            let lows = f32x16::load_array_ref(simd, lows);
            (lowest, highest) = (lowest.min(lows), highest.max(lows));
        }
        [lowest.reduce_min(), highest.reduce_max()]
    });
    let fenced = range.map_inline(|end| clamp(end, fences[0], fences[1]));
    let quantizer = Quantizer::new(if fenced[0] < fenced[1] { fenced } else { range }, buckets);
    quantize_all(&quantizer, lows.as_chunks().0, keys);
    quantizer
}

/// What this gives for the padding, which is NaN, means nothing.
#[inline(never)]
fn quantize_all(quantizer: &Quantizer, values: &[[f32; LANES]], buckets: &mut [u32]) {
    let quantizer = *quantizer;
    with_simd!(simd => for (values, buckets) in values.iter().zip(buckets.as_chunks_mut().0) {
        quantizer.bins(f32x16::load_array_ref(simd, values)).store_array(buckets);
    });
}

/// Counts the boxes in each bucket, and ranks each box within its own.
#[inline(never)]
fn count(keys: &[u32], ranks: &mut [u32], counts: &mut [u32]) {
    counts.fill(0);
    for (&key, rank) in keys.iter().zip(ranks) {
        *rank = counts[key as usize];
        counts[key as usize] = *rank + 1;
    }
}

/// Replaces each count by the sum of those before it.
#[inline(never)]
fn prefix_sum(counts: &mut [u32]) {
    with_simd!(simd => prefix_sum_with(simd, counts));
}

#[inline(always)]
fn prefix_sum_with<S: Simd>(simd: S, counts: &mut [u32]) {
    let mut before = 0;
    for counts in counts.chunks_exact_mut(S::u32s::LEN) {
        let own = S::u32s::from_slice(simd, counts);
        // `shift_elements_right` would compile a slide for every possible shift.
        let (zero, mut sums) = (S::u32s::splat(simd, 0), own);
        macro_rules! add_shifted { ($($slide:literal)+) => {{ $(sums += zero.slide::<$slide>(sums);)+ }}; }
        if const { S::u32s::LEN == 4 } {
            add_shifted!(3 2)
        } else if const { S::u32s::LEN == 8 } {
            add_shifted!(7 6 4)
        } else {
            add_shifted!(15 14 12 8)
        }
        (sums - own + before).store_slice(counts);
        before += sums[S::u32s::LEN - 1];
    }
}

/// Puts each entry, and the number of its row, at its sorted position.
#[inline(never)]
fn scatter(
    entries: &[CellEntry],
    keys: &[u32],
    ranks: &mut [u32],
    starts: &[u32],
    order: &mut [u32],
    sorted: &mut [CellEntry],
) {
    for (rank, &key) in ranks.iter_mut().zip(&keys[..entries.len()]) {
        *rank += starts[key as usize];
    }
    let sorted = &mut sorted[..order.len()];
    for (row, (&entry, &position)) in entries.iter().zip(&*ranks).enumerate() {
        (order[position as usize], sorted[position as usize]) = (row as u32, entry);
    }
}

/// Copies the rows in `order` into a list for each side, and pads the lists.
#[inline(always)]
fn arrange<S: Simd, const ROW: usize>(
    simd: S,
    rows: &[[f32; ROW]],
    order: &[u32],
    sides: &mut [[f32; LANES]],
) {
    let stride = sides.len() / (2 * dimension(ROW));
    for (index, order) in order.as_chunks().0.iter().enumerate() {
        let vectors = transpose_in_order(simd, rows, order);
        for side in 0..2 * dimension(ROW) {
            vectors[side].store_array(&mut sides[side * stride + index]);
        }
    }
    for list in sides.chunks_exact_mut(stride) {
        list[order.len() / LANES..].fill([f32::NAN; LANES]);
    }
}
