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
//! | [`shapes`] | Balls, boxes, capsules, hulls, meshes, tile maps, and shapes of your own |
//! | [`queries`] | Contacts, distances, rays and sweeps, for every pair of shapes |
//! | [`broadphase`] | Which of thousands of boxes overlap |
//! | [`world`] | Shapes under your own keys, with layers, events, sliding and bouncing |
//!
//! Everything is generic over [`Vector`]: glam's `Vec2`, `Vec3`, `DVec2` or `DVec3`. The manual is
//! in the package's `docs` folder.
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
//! | `parallel` | Spreads pair finding, tree building and world updates over cores, with rayon. |
//! | `serde` | Stores and loads shapes, poses and worlds. |
//! | `cook` | Makes colliders from art: the module `cook`. |
//! | `precompile-f64` | For `DVec2` and `DVec3` programs: quicker rebuilds and debug builds, for a longer clean build. |
//! | `glam-033`, `glam-032` | Those versions' vectors work as well. |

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
pub mod prelude;
pub mod queries;
pub mod shapes;
pub mod world;

pub use error::Error;
pub use glam;
pub use math::{Scalar, SimdLevel, Vector, Vector2, Vector3};

/// Runs the manual's snippets as tests.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($(#[$when:meta])? $name:ident $path:literal)*) => {$(
            $(#[$when])?
            #[doc = include_str!($path)]
            mod $name {}
        )*};
    }

    pages! {
        readme "../README.md"
        adding_a_shape "../docs/adding-a-shape.md"
        broadphase "../docs/broadphase.md"
        characters "../docs/characters.md"
        #[cfg(feature = "cook")] colliders "../docs/colliders.md"
        conventions "../docs/conventions.md"
        from_parry "../docs/from-parry.md"
        levels "../docs/levels.md"
        measuring "../docs/measuring.md"
        meshes "../docs/meshes.md"
        physics "../docs/physics.md"
        platforms "../docs/platforms.md"
        recipes "../docs/recipes.md"
        #[cfg(feature = "serde")] stored_data "../docs/stored-data.md"
        worlds "../docs/worlds.md"
    }
}
