//! Collision detection for 2D and 3D, on [`glam`].

#![no_std]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod error;
mod math;
#[cfg(feature = "serde")]
mod stored;
mod tree;

pub mod broadphase;
pub mod prelude;
pub mod queries;
pub mod shapes;
pub mod world;

pub use error::Error;
pub use glam;
pub use math::{Scalar, SimdLevel, Vector, Vector2, Vector3};
