//! Which shapes ask for manifolds, and from how far apart.

use super::pair::Pair;
use crate::math::max;
use alloc::vec::Vec;

const NO_MARGIN: f64 = f64::NEG_INFINITY;

#[derive(Debug, Clone, Copy)]
struct SlotMargin {
    margin: f64,
    /// Whether the slot's shape, and not just its pose, has changed since the last update.
    has_new_shape: bool,
}

/// The margin of each slot. It holds nothing until the first margin is set.
#[derive(Debug, Clone, Default)]
pub(crate) struct Margins(Vec<SlotMargin>);

impl Margins {
    /// Whether any shape has ever had a margin.
    #[inline]
    pub fn are_used(&self) -> bool {
        !self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<f64> {
        Some(self.0.get(slot as usize)?.margin).filter(|&margin| margin != NO_MARGIN)
    }

    /// The larger of the two slots' margins. The table must [cover](Self::cover) them.
    #[inline]
    pub fn of_pair(&self, pair: Pair) -> Option<f64> {
        let [a, b] = pair.slots();
        let larger = max(self.0[a as usize].margin, self.0[b as usize].margin);
        (larger != NO_MARGIN).then_some(larger)
    }

    /// Says whether that changed anything.
    pub fn set(&mut self, slot: u32, margin: Option<f64>) -> bool {
        let is_change = self.get(slot) != margin;
        if is_change {
            self.cover(slot as usize + 1);
            self.0[slot as usize].margin = margin.unwrap_or(NO_MARGIN);
        }
        is_change
    }

    /// Makes a place for at least `slot_count` slots.
    pub fn cover(&mut self, slot_count: usize) {
        let unset = SlotMargin { margin: NO_MARGIN, has_new_shape: true };
        self.0.resize(self.0.len().max(slot_count), unset);
    }

    #[inline]
    pub fn note_new_shape(&mut self, slot: u32) {
        if let Some(entry) = self.0.get_mut(slot as usize) {
            entry.has_new_shape = true;
        }
    }

    /// Whether the slot has had a new shape since this was last asked.
    #[inline]
    pub fn take_new_shape(&mut self, slot: u32) -> bool {
        core::mem::take(&mut self.0[slot as usize].has_new_shape)
    }
}
