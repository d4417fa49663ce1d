//! Numbers, vectors, boxes and poses, written once for 2D and 3D, `f32` and `f64`.
//!
//! Users' vectors are a [`Vector`]. Queries widen them to a [`Wide`] one, work in `f64`, and narrow
//! the answer.

mod aabb;
mod array;
mod best;
mod check;
mod compare;
mod glam_types;
mod kernels;
mod lanes;
pub(crate) mod planes;
mod pose;
mod ring;
mod scalar;
mod simd;
mod sort;
mod stretch;
pub(crate) mod tolerance;
mod transform;
mod triangle_pair;
mod vector;
mod wide;

pub use aabb::Aabb;
pub use pose::Pose;
pub use scalar::Scalar;
pub use simd::SimdLevel;
pub use vector::{Vector, Vector2, Vector3};

pub(crate) use array::MapInline;
pub(crate) use best::Best;
pub(crate) use check::{check_finite, check_point, check_points, check_size, only_in};
pub(crate) use compare::{Numbers, approx_by_fields};
pub(crate) use kernels::{INLINE_SMALLEST, ScalarOf, WideOf, kernels};
pub(crate) use lanes::Vectors;
pub(crate) use ring::ring_edges;
pub(crate) use scalar::{Real, clamp, max, min, power_of_two_below, sqrt};
pub(crate) use simd::{simd_level, with_simd, with_simd_256};
pub(crate) use sort::sort_by;
pub(crate) use stretch::Stretch;
pub(crate) use transform::{Rotation, Transform};
pub(crate) use triangle_pair::{AxisOf, TrianglePair};
pub(crate) use vector::Widen;
pub(crate) use wide::{Wide, select};
