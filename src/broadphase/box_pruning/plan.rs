//! Chooses the sweep axis and the grid for a group of boxes, from a sample of them.
//!
//! Finer cells mean fewer overlap tests, but more copies of the boxes that lie across their
//! borders. A cost model weighs the two, and the grid is refined greedily for as long as that
//! gains.

use super::entry::CellEntry;
use super::quantizer::Quantizer;
use super::rows::{dimension, scratch_rows};
use super::scratch::sample_position;
use super::source::BoxSource;
use crate::math::{MapInline, clamp, max, min};
use crate::tree::F32Mapping;
use alloc::vec::Vec;

// Rough costs in processor cycles. Only their ratios matter, and only to speed.
/// Entering, sorting and starting to sweep one entry.
const ENTRY_COST: f32 = 36.0;
/// Testing one more box against an entry.
const CANDIDATE_COST: f32 = 0.9;
/// Setting up one column.
const CELL_COST: f32 = 600.0;
/// What each entry of a column adds to the cost of every other, by filling the cache.
const CACHE_COST: f32 = 1.0 / 250.0;

/// With more cells than this, entering boxes in them misses the cache.
const MAX_CELLS: usize = 4096;
/// The most entries that one cut may be expected to make of a box, which bounds the memory.
const MAX_COPIES: f32 = 2.5;
const MAX_SAMPLES: usize = 256;
const MIN_SAMPLES: usize = 32;
/// How many of the samples are tested against all of them.
const PROBES: usize = 16;

/// How to sort a column.
#[derive(Debug, Clone, Copy)]
pub(super) struct SortPlan {
    pub mapping: F32Mapping,
    pub axis: usize,
    /// Beyond these, a box is an outlier that the buckets need not cover.
    pub fences: [f32; 2],
}

/// The slices that one axis is cut into.
#[derive(Debug, Clone, Copy)]
pub(super) struct AxisCut {
    pub axis: usize,
    pub count: usize,
    range: [f32; 2],
}

impl AxisCut {
    pub(super) fn quantizer(&self) -> Quantizer {
        Quantizer::new(self.range, self.count)
    }
}

/// A grid of cells over two axes, and how to sweep each cell.
#[derive(Debug, Clone, Copy)]
pub(super) struct GridPlan {
    pub sort_plan: SortPlan,
    pub cuts: [AxisCut; 2],
    /// How many entries a cell should get.
    pub cell_len: f32,
    /// How many boxes an entry should be tested against.
    pub candidates: f32,
}

impl GridPlan {
    /// `pairs` is how many pairs are possible, and `crowding` how many candidates an entry was
    /// seen to have without a cut, or 0.
    pub(super) fn new<const ROW: usize>(
        source: &dyn BoxSource,
        entries: &[CellEntry],
        pairs: f64,
        crowding: f32,
        buffer: &mut Vec<f32>,
    ) -> Self {
        let count = (entries.len() / 64).clamp(MIN_SAMPLES, MAX_SAMPLES).min(entries.len());
        let mut chosen = [0; MAX_SAMPLES];
        for (index, entry) in chosen[..count].iter_mut().enumerate() {
            *entry = entries[sample_position(index, count, entries.len())];
        }
        let mapping = source.fit_mapping(&chosen[..count]);
        let sample = scratch_rows::<ROW>(buffer, count);
        source.gather(&mapping, &chosen[..count], sample.as_flattened_mut());

        let mut axes = [AxisStats::UNUSED; 3];
        for (index, axis) in axes[..dimension(ROW)].iter_mut().enumerate() {
            axis.measure(sample.as_flattened(), ROW, index);
        }
        let sweep = (1..dimension(ROW)).fold(0, |best, index| {
            if axes[index].overlap < axes[best].overlap { index } else { best }
        });
        let len = entries.len() as f32;
        // Crowding that the sample does not explain is in clumps, which smaller cells separate.
        let cache_cost = max(CACHE_COST, 0.25 * CANDIDATE_COST * crowding / len);
        let mean_areas = |a: usize, b: usize| mean_product(&axes[a], &axes[b], count);
        let mean_areas = [mean_areas(1, 2), mean_areas(0, 2), mean_areas(0, 1)];
        let model =
            CostModel { axes: &axes, mean_areas, sweep, len, pairs: pairs as f32, cache_cost };
        let (counts, estimate) = model.cheapest(dimension(ROW));

        // At most two axes are cut, and those come first.
        let order = match counts.map_inline(|count| count > 1) {
            [false, false, true] => [2, 0],
            [false, true, false] => [1, 0],
            [false, true, true] => [1, 2],
            [true, false, true] => [0, 2],
            _ => [0, 1],
        };
        let cut = |axis: usize| AxisCut { axis, count: counts[axis], range: axes[axis].range };
        Self {
            sort_plan: SortPlan { mapping, axis: sweep, fences: axes[sweep].fences },
            cuts: [cut(order[0]), cut(order[1])],
            cell_len: estimate.cell_len,
            candidates: estimate.candidates,
        }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.cuts[0].count * self.cuts[1].count
    }

    /// Halves the cuts, when the sample hid large boxes that fill too many cells.
    pub(super) fn coarsen(&mut self) {
        self.cuts.iter_mut().for_each(|cut| cut.count = cut.count.div_ceil(2));
    }
}

/// What the sample shows along one axis.
struct AxisStats {
    /// Where most boxes are.
    range: [f32; 2],
    fences: [f32; 2],
    /// The fraction of the range that each sample covers.
    lengths: [f32; MAX_SAMPLES],
    mean_length: f32,
    /// The chance that two boxes overlap.
    overlap: f32,
}

impl AxisStats {
    const UNUSED: Self = Self {
        range: [0.0; 2],
        fences: [0.0; 2],
        lengths: [0.0; _],
        mean_length: 0.0,
        overlap: 1.0,
    };

    /// `sample` is rows of `row_width` numbers.
    #[inline(never)]
    fn measure(&mut self, sample: &[f32], row_width: usize, axis: usize) {
        /// Small enough that no sum or difference below overflows.
        const MAX_COORDINATE: f32 = f32::MAX / 16.0;
        let count = sample.len() / row_width;
        let (mut lows, mut highs) = ([0.0; MAX_SAMPLES], [0.0; MAX_SAMPLES]);
        for (index, row) in sample.chunks_exact(row_width).enumerate() {
            let side = |at: usize| clamp(row[at], -MAX_COORDINATE, MAX_COORDINATE);
            (lows[index], highs[index]) = (side(axis), side(dimension(row_width) + axis));
        }
        let (lows, highs) = (&lows[..count], &highs[..count]);
        let spans = || lows.iter().zip(highs);

        // The fences of Tukey (1977), which far outliers do not move.
        let mut centers = [0.0; MIN_SAMPLES];
        let centers = &mut centers[..count.min(MIN_SAMPLES)];
        for index in 0..centers.len() {
            let chosen = index * count / centers.len();
            centers[index] = 0.5 * (lows[chosen] + highs[chosen]);
        }
        let (lower, upper) = quartiles(centers);
        let margin = if upper > lower { 1.5 * (upper - lower) } else { 2.0 * MAX_COORDINATE };
        self.fences = [lower - margin, upper + margin];
        self.range = spans().fold([upper, lower], |[lowest, highest], (low, high)| {
            [min(0.5 * (low + high), lowest), max(0.5 * (low + high), highest)]
        });
        let [low, high] = [max(self.range[0], self.fences[0]), min(self.range[1], self.fences[1])];
        // The boxes that were not sampled extend a little farther.
        let unseen = (high - low) / count as f32;
        self.range = [low - unseen, high + unseen];
        if high <= low {
            // Every cut would go through every box.
            (self.lengths, self.mean_length) = ([1.0; _], 1.0);
            return;
        }

        let [start, end] = self.range;
        for (length, (&low, &high)) in self.lengths.iter_mut().zip(spans()) {
            *length = (clamp(high, start, end) - clamp(low, start, end)) / (end - start);
        }
        self.mean_length = self.lengths[..count].iter().sum::<f32>() / count as f32;
        let probes = count.min(PROBES);
        let overlaps = |probe: usize| -> u32 {
            let (start, end) = (lows[probe * count / probes], highs[probe * count / probes]);
            spans().map(|(&low, &high)| u32::from((low <= end) & (start <= high))).sum::<u32>() - 1
        };
        let seen = (0..probes).map(overlaps).sum::<u32>() as f32 / (probes * count) as f32;
        // A sample is too small to see a rare overlap, which an even spread predicts well.
        self.overlap = max(seen, self.mean_length * (2.0 - self.mean_length));
    }

    /// The chance that two boxes overlap or share one of `count` slices, counting each slice.
    fn pairing_chance(&self, count: f32) -> f32 {
        let fraction = 1.0 / count;
        fraction
            + self.overlap * (1.0 - fraction)
            + self.mean_length * self.mean_length * (count - 1.0)
    }
}

/// The lower and upper quartiles, found by counting, which has no branch to mispredict.
fn quartiles(values: &[f32]) -> (f32, f32) {
    let quarter = values.len() as u32 / 4;
    let mut found = (f32::MIN, f32::MIN);
    for &value in values {
        let below: u32 = values.iter().map(|&other| u32::from(other < value)).sum();
        let up_to = |rank: u32| if below <= rank { value } else { f32::MIN };
        let upper_rank = values.len() as u32 - 1 - quarter;
        found = (max(up_to(quarter), found.0), max(up_to(upper_rank), found.1));
    }
    found
}

fn mean_product(a: &AxisStats, b: &AxisStats, count: usize) -> f32 {
    a.lengths[..count].iter().zip(&b.lengths).map(|(a, b)| a * b).sum::<f32>() / count as f32
}

/// Predicts the cost of a grid.
struct CostModel<'a> {
    axes: &'a [AxisStats; 3],
    /// For each axis, the mean product of a box's lengths on the other two.
    mean_areas: [f32; 3],
    sweep: usize,
    len: f32,
    pairs: f32,
    cache_cost: f32,
}

struct CostEstimate {
    cost: f32,
    copies: f32,
    cell_len: f32,
    candidates: f32,
}

impl CostModel<'_> {
    /// Goes on cutting whichever axis gains most.
    #[inline(never)]
    fn cheapest(&self, dimension: usize) -> ([usize; 3], CostEstimate) {
        let mut best = ([1usize; 3], self.estimate([1; 3]));
        loop {
            let from = best.0;
            for axis in 0..dimension {
                let mut counts = from;
                counts[axis] += counts[axis].div_ceil(4);
                if counts.contains(&1) && counts.iter().product::<usize>() <= MAX_CELLS {
                    let estimate = self.estimate(counts);
                    if estimate.cost < best.1.cost && estimate.copies <= MAX_COPIES {
                        best = (counts, estimate);
                    }
                }
            }
            if best.0 == from {
                return best;
            }
        }
    }

    #[inline]
    fn estimate(&self, counts: [usize; 3]) -> CostEstimate {
        let counts = counts.map_inline(|count| count as u32 as f32);
        let (mut copies, mut tests) = (1.0, self.pairs);
        for (index, axis) in self.axes.iter().enumerate() {
            let cuts = |turn: usize| counts[(index + turn) % 3] - 1.0;
            copies += cuts(0) * axis.mean_length + cuts(1) * cuts(2) * self.mean_areas[index];
            tests *= if index == self.sweep {
                axis.overlap * (1.0 + cuts(0) * axis.mean_length)
            } else {
                axis.pairing_chance(counts[index])
            };
        }
        let (cells, entries) = (counts[0] * counts[1] * counts[2], copies * self.len);
        let cell_len = entries / cells;
        let cost = entries * (ENTRY_COST + cell_len * self.cache_cost)
            + tests * CANDIDATE_COST
            + cells * CELL_COST;
        CostEstimate { cost, copies, cell_len, candidates: tests / entries }
    }
}
