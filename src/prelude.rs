//! Everything that most programs need: `use carom::prelude::*;`.
//!
//! It leaves out [`Error`](crate::Error), glam's types, and the shapes whose names Bevy's prelude
//! has too. Take `Circle`, `Sphere`, `Cylinder`, `Cone`, `Polygon` and `HalfSpace` from
//! [`shapes`](crate::shapes). Bevy also has a [`Handle`]: import the one that you mean by name.

pub use crate::broadphase::*;
pub use crate::queries::*;
pub use crate::shapes::{
    Aabb, Aabb2, Aabb3, Ball, Capsule, Compound, Convex, ConvexHull, Custom, DAabb2, DAabb3,
    DCircle, DObb2, DObb3, DSphere, Geometry, HeightField, MassProperties, Obb, Obb2, Obb3,
    Parallelogram, Part, Polyline, Pose, Posed, Ray, Rounded, Segment, Shape, Tiles, TriMesh,
    Triangle,
};
pub use crate::world::*;
pub use crate::{Scalar, Vector, Vector2, Vector3};
