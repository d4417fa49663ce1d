//! Queries on composites: shapes of many parts.
//!
//! A compound passes a query on to each child that is near (`compound`). Every other composite is a
//! mesh of facets. [`MeshCollider`] runs the convex queries on the near ones, and then corrects the
//! normals that come only from internal edges (`internal_edges`).

mod collider;
pub(super) mod compound;
mod contact;
pub(super) mod containment;
mod enclosed;
mod facet;
mod internal_edges;
mod manifold;
pub(super) mod plane;
pub(super) mod point;
pub(super) mod ray;
mod search;
mod sweep;
pub(super) mod union;

pub(super) use collider::{ConvexOrMesh, MeshCollider, is_reference_shape};
