//! A short list of couples of numbers, filled from vectors without a branch for each.

use super::LANES;
use fearless_simd::{mask32x16, prelude::*, u32x16};

/// The list must be emptied once it is this long.
pub(super) const FULL: usize = 512;

/// The length is the caller's, so that it stays in a register.
#[derive(Debug, Clone)]
#[repr(align(64))]
pub(super) struct Couples {
    pub firsts: [u32; FULL + LANES],
    pub seconds: [u32; FULL + LANES],
}

impl Couples {
    pub(super) const EMPTY: Self = Self { firsts: [0; _], seconds: [0; _] };

    /// Writes the chosen lanes from `len` on, which is below [`FULL`], and returns the new length.
    #[inline(always)]
    pub(super) fn push_where<S: Simd>(
        &mut self,
        len: usize,
        chosen: mask32x16<S>,
        firsts: Lanes<S>,
        seconds: u32x16<S>,
    ) -> usize {
        let len = len % FULL;
        let mut bits = chosen.to_bitmask() as u16;
        let end = len + bits.count_ones() as usize;
        firsts.store_where(chosen, &mut self.firsts[len..][..LANES]);
        Lanes::Each(seconds).store_where(chosen, &mut self.seconds[len..][..LANES]);
        if S::u32s::LEN >= LANES / 2 {
            return end;
        }
        // Narrow vectors have no quick way to close the gaps.
        let mut end = len;
        while bits != 0 {
            let from = len + bits.trailing_zeros() as usize;
            (self.firsts[end], self.seconds[end]) = (self.firsts[from], self.seconds[from]);
            (end, bits) = (end + 1, bits & (bits - 1));
        }
        end
    }
}

/// A number for each lane.
#[derive(Clone, Copy)]
pub(super) enum Lanes<S: Simd> {
    Each(u32x16<S>),
    Same(u32),
}

impl<S: Simd> Lanes<S> {
    /// Stores the chosen lanes side by side if vectors are wide, and all lanes if not.
    #[inline(always)]
    fn store_where(self, chosen: mask32x16<S>, target: &mut [u32]) {
        match self {
            Self::Same(value) => u32x16::splat(chosen.token(), value).store_slice(target),
            Self::Each(values) if S::u32s::LEN == LANES => {
                values.compress(chosen).store_slice(target);
            }
            Self::Each(values) if S::u32s::LEN == LANES / 2 => {
                let (low, high) = values.split();
                let (in_low, in_high) = chosen.token().split_mask32x16(chosen);
                let count = (in_low.to_bitmask() as u8).count_ones() as usize;
                low.compress(in_low).store_slice(&mut target[..LANES / 2]);
                high.compress(in_high).store_slice(&mut target[count..][..LANES / 2]);
            }
            Self::Each(values) => values.store_slice(target),
        }
    }
}
