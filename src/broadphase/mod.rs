//! Which of many boxes overlap.
//!
//! [`find_pairs`], [`find_pairs_between`] and [`find_contacts`] answer in one call. To keep boxes
//! from frame to frame, or to ask what is in a region, use a [`Broadphase`]: [`SweepAndPrune`] for
//! the fastest pairs, or [`Bvh`] for the fastest queries.
//!
//! With the `parallel` feature, a call from a rayon job of yours can run your other jobs on the same
//! thread while it waits, so [mind your locks](crate::manual::platforms#threads).

// The public structures are generic over the user's values, so they only store those and forward
// the rest to `kernels`.
mod brute_force;
mod bvh;
mod find;
mod grid;
mod interface;
mod orthtree;
mod store;
mod sweep_and_prune;

mod kernels;

// The algorithms, which know boxes only by their slots.
mod box_pruning;
mod bvh_changes;
mod bvh_pairs;
mod culling;
mod incremental;
mod linear;
mod one_shot;
mod pair_cache;
mod slots;
mod spatial;

pub use brute_force::BruteForce;
pub use bvh::Bvh;
pub use find::{find_contacts, find_pairs, find_pairs_between};
pub use grid::Grid;
pub use interface::Broadphase;
pub use orthtree::{Octree, Orthtree, Quadtree};
pub use slots::{Handle, MAX_BOXES};
pub use sweep_and_prune::SweepAndPrune;

pub(crate) use box_pruning::PairFinder;
pub(crate) use kernels::BroadphaseKernels;
