//! Questions about one or two shapes. Every pair of shapes answers every one.
//!
//! A normal is the unit outward normal of the last shape argument. A shape that fails
//! [`validate`](crate::shapes::Geometry::validate) touches nothing.

pub(crate) mod composite;
mod contact;
mod contains;
pub(crate) mod convex;
pub(crate) mod dispatch;
mod distance;
pub(crate) mod distance_bounds;
mod intersects;
pub(crate) mod kernels;
mod manifold;
mod manifold_cache;
mod point;
mod primitive;
mod ray;
mod region;
mod response;
mod results;
pub(crate) mod rotational_sweep;
mod small;
mod sweep;
pub(crate) mod with_parts;

pub use contact::{contact, contact_within, contacts};
pub use contains::contains;
pub use distance::distance;
pub use intersects::intersects;
pub use manifold::{manifold, manifolds};
pub use manifold_cache::ManifoldCache;
pub use point::{closest_point, closest_surface, contains_point};
pub use ray::{cast_ray, ray_hits, ray_intersects};
pub use response::{bounce, reflect};
pub use results::{Contact, Manifold, ManifoldPoint, RayHit, SurfacePoint, SweepHit};
pub use sweep::{sweep, sweep_posed};

pub(crate) use region::Region;
