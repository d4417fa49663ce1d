//! The one way from `f64` coordinates to the `f32` ones that the SIMD code works in.
//!
//! Far from the origin, or at an extreme scale, a plain cast would round different boxes to the
//! same one. So coordinates are first moved and scaled to fit the data. Neither that nor rounding
//! reverses the order of two coordinates, so boxes that overlap still do afterwards.

use crate::math::{Wide, clamp, max};
use glam::DVec3;

/// Maps a point to `(point - origin) * scale`. The caller rounds the result in the way it needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct F32Mapping {
    origin: DVec3,
    /// Positive on every axis.
    scale: DVec3,
}

impl F32Mapping {
    /// For boxes that `f32` holds exactly.
    pub const IDENTITY: Self = Self { origin: DVec3::ZERO, scale: DVec3::ONE };

    /// The most points that [`fit`](Self::fit) takes.
    pub const MAX_SAMPLES: usize = 15;

    /// Puts the median of `sample` at zero, and its quartiles within 1 of that. Outliers move
    /// neither.
    pub fn fit(sample: &[DVec3]) -> Self {
        debug_assert!((1..=Self::MAX_SAMPLES).contains(&sample.len()));
        let (mut mapping, count) = (Self::IDENTITY, sample.len());
        for axis in 0..3 {
            let values = &mut [0.0; Self::MAX_SAMPLES][..count];
            for (value, point) in values.iter_mut().zip(sample) {
                *value = clamp(point[axis], f64::MIN, f64::MAX);
            }
            sort_sample(values);
            let median = values[count / 2];
            let spread = max(values[count * 3 / 4] - median, median - values[count / 4]);
            let spread = if spread > 0.0 { spread } else { values[count - 1] - values[0] };
            mapping.origin[axis] = median;
            if spread > 0.0 {
                mapping.scale[axis] = clamp(1.0 / spread, f64::MIN_POSITIVE, f64::MAX);
            }
        }
        mapping
    }

    /// The same origin with a scale of 1, which keeps distances.
    pub fn unscaled(self) -> Self {
        Self { scale: DVec3::ONE, ..self }
    }

    #[inline(always)]
    pub fn origin<W: Wide>(&self) -> W {
        W::from_3d(self.origin)
    }

    #[inline(always)]
    pub fn scale(&self, axis: usize) -> f64 {
        self.scale[axis]
    }

    #[inline(always)]
    pub fn apply<W: Wide>(&self, point: W) -> W {
        (point - self.origin()).mul_elements(W::from_3d(self.scale))
    }
}

/// Sorts a few numbers, none NaN. An insertion sort is a fraction of the standard sort's code.
#[inline(never)]
pub(crate) fn sort_sample(values: &mut [f64]) {
    for end in 1..values.len() {
        let (value, mut index) = (values[end], end);
        while index > 0 && values[index - 1] > value {
            values[index] = values[index - 1];
            index -= 1;
        }
        values[index] = value;
    }
}
