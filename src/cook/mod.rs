//! Making colliders from art: models, sprites and drawings.
//!
//! A `tolerance` is a length. Results are the same on every platform, and bad input is an [`Error`](crate::Error).

mod boolean;
mod decompose;
mod lattice;
mod offset;
mod pieces;
mod simplify;
mod split;
mod tessellate;
mod trace;
mod voxelize;
mod welder;
mod wrap;

pub use boolean::{difference, fill, intersection, union};
pub use decompose::{Decomposition, decompose, decompose_with_progress};
pub use offset::offset;
pub use pieces::{convex_pieces, triangulate};
pub use simplify::simplify_hull;
pub use split::split_hull;
pub use tessellate::tessellate;
pub use trace::trace;
pub use voxelize::voxelize;
