//! Fat AABBs: boxes extended along their motion, so that one sweep serves several frames.
//!
//! The idea is that of the dynamic trees of Bullet and Box2D: see Catto (2019). While they are on,
//! the sorted runs and the pair cache hold the fat AABBs, and only a box that leaves its own counts
//! as changed. They affect speed alone. So an account is kept of what they save and cost, and they
//! are turned off for a while when they lose, as under erratic motion.

use super::compare::is_ordered_within;
use crate::broadphase::pair_cache::SEARCH_COST;
use crate::broadphase::slots::{is_surely_valid, reserve_gently};
use crate::math::{Aabb, Scalar, Vector};
use alloc::vec::Vec;

/// How many frames a fat AABB should last. More would make too many false pairs.
const FRAMES: u32 = 6;
/// The margin on every side: for a path that bends, as a fraction of one frame's step, and for the
/// rounding of a slow box's steps, as a fraction of its size.
const STEP_MARGIN: f32 = 1.0 / 8.0;
const SIZE_MARGIN: f32 = 1.0 / 128.0;
/// A box that would be extended by more than this many times its size is left as it is.
const MAX_EXTENSION: f32 = 2.0;
/// The credit at the start, and the most that can be saved up, in full sweeps.
const FIRST_CREDIT: f64 = 2.0;
const MAX_CREDIT: f64 = 3.0;
/// How many frames to wait after the credit runs out, at first and at most.
const MIN_BACKOFF: u32 = 16;
const MAX_BACKOFF: u32 = 256;

/// What happened in a frame.
pub(super) struct FrameStats {
    pub boxes: usize,
    pub pairs: usize,
    /// The pairs of fat AABBs.
    pub candidates: usize,
    /// How many boxes were searched around, or `None` if all were swept.
    pub searches: Option<usize>,
}

impl FrameStats {
    /// In units of sweeping one box, as all costs here are.
    fn cost(&self, searches: Option<usize>, pairs: usize) -> f64 {
        let sweep = self.boxes as f64 + pairs as f64 / 4.0;
        searches.map_or(sweep, |count| count as f64 * SEARCH_COST as f64)
    }
}

#[derive(Debug, Clone)]
pub(super) struct FatAabbs<V> {
    /// A box around each slot's own. Empty while they are off.
    fat: Vec<Aabb<V>>,
    /// How many boxes have moved in this frame.
    moves: u64,
    /// While on, the frames until all are renewed. While off, those until the next try.
    countdown: u32,
    next_backoff: u32,
    /// What they have saved, less what they have cost.
    credit: f64,
}

impl<V: Vector> FatAabbs<V> {
    pub(super) const fn new() -> Self {
        Self { fat: Vec::new(), moves: 0, countdown: 0, next_backoff: MIN_BACKOFF, credit: 0.0 }
    }

    #[inline]
    pub(super) fn is_on(&self) -> bool {
        !self.fat.is_empty()
    }

    /// The boxes to sort and pair, given the exact ones.
    #[inline]
    pub(super) fn or_exact<'a>(&'a self, exact: &'a [Aabb<V>]) -> &'a [Aabb<V>] {
        if self.is_on() { &self.fat } else { exact }
    }

    /// Notes that `slot` has a new box, or the empty one.
    pub(super) fn replace(&mut self, slot: u32, bounds: Aabb<V>) {
        if let Some(fat) = self.fat.get_mut(slot as usize) {
            *fat = bounds;
        } else if self.is_on() {
            reserve_gently(&mut self.fat, 1);
            self.fat.push(bounds);
        }
    }

    /// Moves `current` to `new` if that is within the fat AABB, which also proves that it is valid.
    #[inline(always)]
    pub(super) fn try_update_in_fat(
        &mut self,
        slot: u32,
        current: &mut Aabb<V>,
        new: &Aabb<V>,
    ) -> bool {
        let fat = self.fat.get(slot as usize);
        let is_within =
            self.countdown > 0 && fat.is_some_and(|outer| is_ordered_within(new, outer));
        if is_within {
            self.moves += u64::from(!is_ordered_within(new, current));
            *current = *new;
        }
        is_within
    }

    /// Notes any other move, and makes a new fat AABB.
    #[inline]
    pub(super) fn refatten(&mut self, slot: u32, old: &Aabb<V>, new: &Aabb<V>) {
        self.moves += 1;
        if let Some(fat) = self.fat.get_mut(slot as usize) {
            *fat = fatten(new, new.min - old.min);
        }
    }

    /// Turns them on or off for the next frame, and tells whether they went off.
    pub(super) fn end_frame(&mut self, exact: &[Aabb<V>], frame: &FrameStats) -> bool {
        let moves = core::mem::take(&mut self.moves).min(frame.boxes as u64) as usize;
        let many_moved = moves > frame.boxes / SEARCH_COST;
        let sweep = frame.cost(None, frame.pairs);
        if !self.is_on() {
            self.countdown = self.countdown.saturating_sub(1);
            if many_moved && self.countdown == 0 {
                (self.fat, self.credit) = (exact.to_vec(), FIRST_CREDIT * sweep);
            }
            return false;
        }

        let without = frame.cost((!many_moved).then_some(moves), frame.pairs);
        let filtering = (frame.candidates as f64 + moves as f64) / 10.0;
        self.credit += without - filtering - frame.cost(frame.searches, frame.candidates);
        if self.credit >= MAX_CREDIT * sweep {
            (self.credit, self.next_backoff) = (MAX_CREDIT * sweep, MIN_BACKOFF);
        }
        if self.credit <= 0.0 {
            (self.fat, self.countdown) = (Vec::new(), self.next_backoff);
            self.next_backoff = MAX_BACKOFF.min(2 * self.next_backoff);
            return true;
        }
        if moves > 0 {
            let is_renewed = self.countdown == 0 || frame.searches.is_none();
            self.countdown = if is_renewed { FRAMES } else { self.countdown } - 1;
        }
        false
    }
}

/// A box around `bounds` and where it will be if it keeps moving by `step` a frame.
#[inline]
fn fatten<V: Vector>(bounds: &Aabb<V>, step: V) -> Aabb<V> {
    let ahead = step * V::Scalar::from((FRAMES - 1) as f32);
    let (size, bend) = (bounds.size(), step.abs().max_element() * STEP_MARGIN.into());
    let max_extension = size * V::Scalar::from(MAX_EXTENSION);
    let margin = V::splat(bend).min(max_extension) + size * V::Scalar::from(SIZE_MARGIN);
    let fat = Aabb {
        min: bounds.min + ahead.min(V::ZERO) - margin,
        max: bounds.max + ahead.max(V::ZERO) + margin,
    };
    let is_slow =
        (0..V::DIM).fold(true, |all, axis| all & (ahead[axis].abs() <= max_extension[axis]));
    if is_slow & is_surely_valid(&fat) { fat } else { *bounds }
}
