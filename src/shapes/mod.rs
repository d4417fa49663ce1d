//! The shapes.

pub use crate::math::{Aabb, Pose};
