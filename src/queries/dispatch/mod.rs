//! Each query as one match on the kinds of its shapes: convex, half-space, mesh or compound.
//!
//! The work is done in [`convex`](super::convex) and [`composite`](super::composite). A compound's
//! children come back through here, which its limit on nesting keeps shallow.

mod contains;
mod covered;
mod pair;
mod pair_queries;
mod point;
mod ray;

pub(crate) use contains::contains;
pub(crate) use pair::in_order;
pub(crate) use pair_queries::{
    contacts, distance, intersects, manifold, manifolds, signed_distance, sweep,
};
pub(crate) use point::{closest_point, closest_surface};
pub(crate) use ray::{cast_ray, ray_hits, ray_intersects};
