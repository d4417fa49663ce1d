//! Queries on composites: shapes of many parts.
//!
//! Every shape is a set of convex pieces: the facets of a mesh, and the leaves of a compound. So
//! all composites take one path. `contact` collides each near pair of pieces, and keeps the normals
//! that `internal_edges` allows. `manifold` and `sweep` build on those contacts.

mod ball;
mod buried;
mod climb;
mod climbs;
pub(super) mod collider;
mod contact;
pub(super) mod containment;
mod corner;
mod crease;
mod exit;
mod face;
mod floor;
mod footprint;
mod hidden;
pub(super) mod internal_edges;
pub(super) mod leaf;
pub(crate) mod manifold;
pub(super) mod midphase;
mod pair;
pub(super) mod persistent;
mod piece;
pub(crate) mod piecewise;
mod placed;
pub(super) mod plane;
pub(super) mod point;
pub(super) mod ray;
mod round;
mod shortcut;
pub(super) mod solid;
mod stuck;
pub(super) mod sweep;
pub(super) mod union;
mod ways_out;
