//! The shapes. Each lives in world space and is a closed solid, so touching counts as intersecting.

mod aabb;
mod aliases;
mod backup;
mod ball;

mod capsule;
mod composite;
mod cone;
mod convex;
mod convex_hull;
mod custom;
mod cylinder;
mod faces;
mod fit;
mod geometry;
mod half_space;
mod index_lists;
pub(crate) mod kernels;
mod mass;
mod obb;
mod outline;
mod parallelogram;
mod part;
mod posed;
mod ray;
mod rounded;
mod scaled;
mod scaling;
mod segment;
mod shape;
mod triangle;
mod view;

pub use crate::math::{Aabb, Pose};
pub use aliases::*;
pub use ball::Ball;
pub use capsule::Capsule;
pub use composite::{Compound, HeightField, Polygon, Polyline, Tiles, TriMesh};
pub use cone::Cone;
pub use convex_hull::ConvexHull;
pub use custom::Custom;
pub use cylinder::Cylinder;
pub use geometry::{Convex, Geometry};
pub use half_space::HalfSpace;
pub use mass::MassProperties;
pub use obb::Obb;
pub use parallelogram::Parallelogram;
pub use part::Part;
pub use posed::Posed;
pub use ray::Ray;
pub use rounded::Rounded;
pub use scaled::Scaled;
pub use segment::Segment;
pub use shape::{Nested, Shape};
pub use triangle::Triangle;

pub(crate) use composite::{
    Composite, CompoundView, Facet, FacetHit, Flat, Form, Interior, MeshView, PartSearch, Piece,
    PlacedChildren, RayGoal, STOP, Storage, WatertightRay, any_region,
};
pub(crate) use convex::{
    ConvexProxy, Core, Cuboid, HalfEdge, Polytope, Support, TruncatedCone, farthest,
};
pub(crate) use convex_hull::{orient2d, orient3d};
pub(crate) use faces::with_faces;
pub(crate) use geometry::{AsShapeView, impl_convex};
pub(crate) use half_space::Plane;
pub(crate) use index_lists::IndexLists;
pub(crate) use ray::RayInput;
pub(crate) use shape::ToShape;
pub(crate) use view::{Primitive, ShapeView};
#[cfg(feature = "cook")]
pub(crate) use {
    convex_hull::{hull_of, hull_triangles, vector_area},
    mass::measure_of,
};

pub(crate) use backup::Backup;
