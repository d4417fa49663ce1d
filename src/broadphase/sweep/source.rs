//! Where the sweep gets its boxes: the only part of it that knows their type.

use super::rows::row_width;
use super::{Entry, ID_MASK, sample_position};
use crate::math::{Aabb, Scalar, Vector, clamp, max};

/// Boxes by id. None is NaN or inside out, but they may be infinite.
pub(super) trait Source: Sync {
    /// A lens under which these boxes stay apart.
    fn focus(&self, entries: &[Entry]) -> Lens;

    /// Writes a row for each entry.
    fn gather(&self, lens: &Lens, entries: &[Entry], rows: &mut [f32]);

    /// Moves to the front the pairs that overlap without the lens too, and counts them.
    fn confirm(&self, firsts: &mut [u32], seconds: &mut [u32]) -> usize;
}

/// How `f64` coordinates become `f32`s. It never reverses two, so boxes that overlap still do.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Lens {
    origin: [f64; 3],
    scale: [f64; 3],
}

impl Lens {
    /// Whether `V` is used as it is.
    #[inline(always)]
    pub(super) fn is_needless<V: Vector>() -> bool {
        size_of::<V::Scalar>() == size_of::<f32>()
    }

    #[inline(always)]
    pub(super) fn write_row<V: Vector>(&self, bounds: &Aabb<V>, row: &mut [f32]) {
        let view = |point: V, axis: usize| match point[axis].to_f64() {
            exact if Self::is_needless::<V>() => exact as f32,
            wide => ((wide - self.origin[axis]) * self.scale[axis]) as f32,
        };
        let values: [f32; 6] = core::array::from_fn(|lane| {
            view(if lane < V::DIM { bounds.min } else { bounds.max }, lane % V::DIM)
        });
        row[..2 * V::DIM].copy_from_slice(&values[..2 * V::DIM]);
    }
}

/// A source that looks each box up through a function.
pub(super) struct Lookup<F>(pub F);

impl<'a, V: Vector, F: Fn(usize) -> &'a Aabb<V> + Sync> Source for Lookup<F> {
    fn focus(&self, entries: &[Entry]) -> Lens {
        const SAMPLES: usize = 9;
        let mut lens = Lens::default();
        if Lens::is_needless::<V>() {
            return lens;
        }
        let count = entries.len().min(SAMPLES);
        for axis in 0..V::DIM {
            let mut values = [0.0; SAMPLES];
            let values = &mut values[..count];
            for (index, value) in values.iter_mut().enumerate() {
                let entry = entries[sample_position(index, count, entries.len())];
                let exact = self.0((entry & ID_MASK) as usize).min[axis].to_f64();
                *value = clamp(exact, f64::MIN, f64::MAX);
            }
            (lens.origin[axis], lens.scale[axis]) = middle_and_scale(values);
        }
        lens
    }

    fn gather(&self, lens: &Lens, entries: &[Entry], rows: &mut [f32]) {
        for (entry, row) in entries.iter().zip(rows.chunks_exact_mut(row_width(V::DIM))) {
            lens.write_row(self.0((entry & ID_MASK) as usize), row);
        }
    }

    fn confirm(&self, firsts: &mut [u32], seconds: &mut [u32]) -> usize {
        if Lens::is_needless::<V>() {
            return firsts.len();
        }
        let mut kept = 0;
        for index in 0..firsts.len() {
            let (first, second) = (firsts[index], seconds[index]);
            (firsts[kept], seconds[kept]) = (first, second);
            kept += usize::from(self.0(first as usize).overlaps(self.0(second as usize)));
        }
        kept
    }
}

/// The median, and a factor that brings the usual distance from it near 1.
fn middle_and_scale(values: &mut [f64]) -> (f64, f64) {
    values.sort_unstable_by(f64::total_cmp);
    let middle = values[values.len() / 2];
    let spread = max(values[values.len() * 3 / 4] - middle, middle - values[values.len() / 4]);
    let spread = if spread > 0.0 { spread } else { values[values.len() - 1] - values[0] };
    (middle, if spread > 0.0 { clamp(1.0 / spread, f64::MIN_POSITIVE, f64::MAX) } else { 1.0 })
}
