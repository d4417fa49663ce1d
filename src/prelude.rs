//! Everything that most programs need: `use carom::prelude::*;`.
//!
//! It leaves out [`Error`](crate::Error), glam's types, and the shapes whose names Bevy's prelude
//! has too. Take `Circle`, `Sphere`, `Cylinder`, `Cone`, `Polygon` and `HalfSpace` from
//! [`shapes`](crate::shapes). Bevy also has a [`Handle`]: import the one that you mean by name.

// Names are listed one by one, so that a new public item never lands in users' globs unasked.
pub use crate::broadphase::{
    Broadphase, BruteForce, Bvh, Grid, Handle, MAX_BOXES, Octree, Orthtree, Quadtree,
    SweepAndPrune, find_contacts, find_pairs, find_pairs_between,
};
pub use crate::queries::{
    Contact, Manifold, ManifoldCache, ManifoldPoint, RayHit, SurfacePoint, SweepHit, bounce,
    cast_ray, closest_point, closest_surface, contact, contact_within, contacts, contains,
    contains_point, distance, intersects, manifold, manifolds, ray_hits, ray_intersects, reflect,
    sweep, sweep_posed,
};
pub use crate::shapes::{
    Aabb, Aabb2, Aabb3, Ball, Capsule, Compound, Convex, ConvexHull, Custom, DAabb2, DAabb3,
    DCircle, DObb2, DObb3, DSphere, Geometry, HeightField, MassProperties, Obb, Obb2, Obb3,
    Parallelogram, Part, Polyline, Pose, Posed, Ray, Rounded, Scaled, Segment, Shape, Tiles,
    TriMesh, Triangle,
};
pub use crate::world::{
    Bounced, CollisionWorld, ContactEvent, Filter, FoundHits, FoundKeys, Frustum, KeyFilter,
    Layers, MoveHit, Moved, Slide,
};
pub use crate::{Scalar, Vector, Vector2, Vector3};
