//! Which of many boxes overlap.

mod brute_force;
mod interface;
mod spatial;
mod store;

pub use brute_force::BruteForce;
pub use interface::Broadphase;
pub use spatial::*;
pub use store::{Handle, MAX_BOXES};

pub(crate) use interface::Structure;
pub(crate) use store::Store;
