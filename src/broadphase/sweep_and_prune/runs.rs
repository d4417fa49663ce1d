//! Sorted boxes that can change, by the logarithmic method of Bentley and Saxe.
//!
//! Sorted runs never change. A box that moves is noted as pending, and its old entry is ignored.
//! When a search finds many pending, it sorts them into a new run, together with every run that is
//! not several times larger. So a change costs nothing much until somebody searches.

use crate::broadphase::sweep::Columns;
use crate::math::{Aabb, Vector};
use alloc::{boxed::Box, sync::Arc, vec::Vec};
use core::ops::ControlFlow;
use once_cell::race::OnceBox;

/// Up to this many pending boxes, a search tests each.
const FEW_PENDING: usize = 48;
/// Each run is at least this many times as long as the next.
const GROWTH: usize = 4;
const PENDING: u8 = u8::MAX;

#[derive(Debug, Clone, Default)]
pub(super) struct Runs {
    /// The longest first. With none, every box counts as pending and nothing is noted.
    runs: Vec<Arc<Columns>>,
    /// For each slot, the run that has its present box, or [`PENDING`].
    homes: Vec<u8>,
    pending: Vec<u32>,
    /// With more pending than this, the first run is due to be sorted again.
    most_pending: usize,
    /// Made by a search, which cannot change the fields above. The next change takes it in.
    merge: OnceBox<Merge>,
}

/// A run to replace the pending boxes and all but the first `kept` runs.
#[derive(Debug, Clone)]
struct Merge {
    kept: usize,
    run: Arc<Columns>,
}

impl Runs {
    /// Whether a change needs no noting, because nothing is sorted.
    #[inline]
    pub(super) fn is_unsorted(&self) -> bool {
        self.runs.is_empty() && self.merge.get().is_none()
    }

    /// Notes that the box in `slot`, one of `slots`, is new, has moved or is gone.
    pub(super) fn touch(&mut self, slot: u32, slots: usize) {
        self.homes.resize(slots, 0);
        self.take_in_merge();
        if core::mem::replace(&mut self.homes[slot as usize], PENDING) != PENDING {
            self.pending.push(slot);
        }
        if self.pending.len() > self.most_pending {
            *self = Self::default();
        }
    }

    fn take_in_merge(&mut self) {
        let Some(Merge { kept, run }) = self.merge.get().cloned() else { return };
        // Vacant slots are in no run, so any home but the pending list will do for them.
        for slot in self.pending.drain(..).chain(run.ids()) {
            self.homes[slot as usize] = kept as u8;
        }
        self.runs.truncate(kept);
        self.runs.push(run);
        let in_later_runs = self.runs[1..].iter().map(|run| run.len()).sum();
        self.most_pending =
            (self.runs[0].len() / GROWTH).saturating_sub(in_later_runs).max(FEW_PENDING);
        self.merge = OnceBox::new();
    }

    /// Visits the slot of each of `boxes` that overlaps `bounds`, once.
    pub(super) fn search<V: Vector>(
        &self,
        boxes: &[Aabb<V>],
        bounds: &Aabb<V>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let kept = if !self.runs.is_empty() && self.pending.len() <= FEW_PENDING {
            let pending = self.pending.iter().copied();
            pending
                .filter(|&slot| boxes[slot as usize].overlaps(bounds))
                .try_for_each(&mut visit)?;
            self.runs.len()
        } else {
            let merge = self.merge.get_or_init(|| Box::new(self.merged(boxes)));
            merge.run.search(boxes, bounds, &mut visit)?;
            merge.kept
        };
        for (home, run) in (0..).zip(&self.runs[..kept]) {
            run.search(boxes, bounds, |slot| {
                if self.homes[slot as usize] == home {
                    visit(slot)
                } else {
                    ControlFlow::Continue(())
                }
            })?;
        }
        ControlFlow::Continue(())
    }

    fn merged<V: Vector>(&self, boxes: &[Aabb<V>]) -> Merge {
        let mut slots = if self.runs.is_empty() {
            (0..boxes.len() as u32).collect()
        } else {
            self.pending.clone()
        };
        let mut kept = self.runs.len();
        while kept > 0 && self.runs[kept - 1].len() / GROWTH < slots.len() {
            kept -= 1;
            let is_current = |&slot: &u32| usize::from(self.homes[slot as usize]) == kept;
            slots.extend(self.runs[kept].ids().filter(is_current));
        }
        slots.retain(|&slot| boxes[slot as usize].is_ordered());
        Merge { kept, run: Arc::new(Columns::new(boxes, &slots)) }
    }
}
