//! The shapes. Each lives in world space and is a closed solid, so touching counts as intersecting.

mod aabb;
mod aliases;
mod ball;
mod body;
mod capsule;
mod cone;
mod convex_hull;
mod custom;
mod cylinder;
mod form;
mod geometry;
mod half_space;
mod obb;
mod parallelogram;
mod part;
mod posed;
mod ray;
mod rounded;
mod segment;
mod shape;
mod triangle;

pub use crate::math::{Aabb, Pose};
pub use aliases::*;
pub use ball::Ball;
pub use capsule::Capsule;
pub use cone::Cone;
pub use convex_hull::ConvexHull;
pub use custom::Custom;
pub use cylinder::Cylinder;
pub use geometry::{Convex, Geometry};
pub use half_space::HalfSpace;
pub use obb::Obb;
pub use parallelogram::Parallelogram;
pub use part::Part;
pub use posed::Posed;
pub use ray::Ray;
pub use rounded::Rounded;
pub use segment::Segment;
pub use shape::{Nested, Shape};
pub use triangle::Triangle;

pub(crate) use body::{Body, Core, Cuboid, Polytope, Spindle, Support};
pub(crate) use form::{Form, Plain};
pub(crate) use geometry::{Formed, convex_by_form};
pub(crate) use half_space::Plane;
pub(crate) use ray::Beam;
