//! Collision detection for 2D and 3D, on [`glam`]: which shapes touch, where, along what normal,
//! and how to bounce or slide off.
//!
//! ```
//! use carom::{glam::vec2, prelude::*};
//!
//! let ball = Ball::new(vec2(0.0, 0.75), 1.0);
//! let floor = Aabb::new(vec2(-9.0, -1.0), vec2(9.0, 0.0));
//! let hit = contact(&ball, &floor).unwrap();
//! assert_eq!(ball.center + hit.normal * hit.depth, vec2(0.0, 1.0));
//! ```
//!
//! | Module | For |
//! | --- | --- |
//! | [`manual`] | How it all fits together, with pictures and recipes. Start here. |
//! | [`shapes`] | Balls, boxes, capsules, hulls, meshes, tile maps, and shapes of your own |
//! | [`queries`] | Contacts, distances, rays and sweeps, for every pair of shapes |
//! | [`broadphase`] | Which of thousands of boxes overlap |
//! | [`world`] | Shapes under your own keys, with layers, events, sliding and bouncing |
//!
//! Everything is generic over [`Vector`]: glam's `Vec2`, `Vec3`, `DVec2` or `DVec3`.
//!
//! # Conventions
//!
//! - Shapes live in world space and are closed solids: touching counts as intersecting.
//! - A normal is the unit outward normal of the last shape argument.
//! - There are no units and no absolute tolerances.
//! - Bad input never panics. An invalid shape touches nothing, and containers refuse it with an
//!   [`Error`].
//! - The same calls give the same bits, on every platform and at every [`SimdLevel`].
//!
//! # Features
//!
//! | Feature | Effect |
//! | --- | --- |
//! | `std` (default) | Chooses vector instructions at run time. Without it carom needs only `alloc`. |
//! | `parallel` | Spreads pair finding, tree building and world updates over cores, with rayon. A call from a rayon job of yours can run your other jobs on the same thread, so [mind your locks](manual::platforms#threads). |
//! | `serde` | Stores and loads shapes, poses and worlds, and glam's types. |
//! | `cook` | Makes colliders from art: the module `cook`. |
//! | `precompile-f64` | For `DVec2` and `DVec3` programs: quicker rebuilds and debug builds, for a longer clean build. |
//! | `glam-033`, `glam-032`, `glam-027` | Those versions' vectors work as well: Bevy 0.20 has the first, and macroquad 0.4 the last. |
//! | `mint` | Turns on glam's conversions to and from mint's types. |

#![no_std]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod error;
mod kernels;
mod math;
#[cfg(feature = "serde")]
mod serialization;
mod tree;

pub mod broadphase;
#[cfg(feature = "cook")]
pub mod cook;
#[cfg(any(doc, doctest))]
pub mod manual;
pub mod prelude;
pub mod queries;
pub mod shapes;
pub mod world;

pub use error::Error;
pub use glam;
pub use math::{Scalar, SimdLevel, Vector, Vector2, Vector3};
