//! Which of many boxes overlap.
//!
//! [`find_pairs`], [`find_pairs_between`] and [`find_contacts`] answer in one call. To keep boxes
//! from frame to frame, or to ask what is in a region, use a [`Broadphase`]: [`SweepAndPrune`] for
//! the fastest pairs, or [`Bvh`] for the fastest queries.

mod brute_force;
mod find;
mod interface;

mod spatial;
mod store;
mod sweep;
mod sweep_and_prune;

pub use brute_force::BruteForce;
pub use find::{find_contacts, find_pairs, find_pairs_between};
pub use interface::Broadphase;
pub use spatial::*;
pub use store::{Handle, MAX_BOXES};
pub use sweep_and_prune::SweepAndPrune;

pub(crate) use interface::Structure;
pub(crate) use store::Store;
pub(crate) use sweep::PairFinder;
