//! The engine of `SweepAndPrune`: box pruning that redoes only what has changed.
//!
//! The classic incremental sweep and prune keeps its lists sorted by insertion sort, which is slow
//! once many boxes move. This one picks the cheapest of three ways in each frame:
//!
//! - If few boxes changed, the [pair cache](super::pair_cache) drops their pairs, and queries [`runs`] around each.
//! - If many move steadily, [`fat_aabbs`] hide their motion, so that few count as changed.
//! - Otherwise it finds all the pairs afresh.

mod compare;
mod fat_aabbs;

mod runs;
mod tracker;

pub(super) use tracker::PairTracker;
