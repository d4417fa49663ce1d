//! The largest of some values, found without a branch that the processor could not predict.

use super::{Wide, max};
use core::hint::select_unpredictable;

/// The largest value so far, and its number.
#[derive(Clone, Copy)]
pub(crate) struct Best(pub f64, pub usize);

impl Best {
    pub const NONE: Self = Self(f64::NEG_INFINITY, 0);

    /// Of equals the first wins, and NaN never does.
    #[inline(always)]
    pub fn consider(&mut self, value: f64, number: usize) {
        self.1 = select_unpredictable(value > self.0, number, self.1);
        self.0 = max(value, self.0);
    }

    /// Considers each component, numbered from `first`.
    #[inline(always)]
    pub fn consider_each<W: Wide>(&mut self, values: W, first: usize) {
        for axis in 0..W::DIM {
            self.consider(values[axis], first + axis);
        }
    }
}
