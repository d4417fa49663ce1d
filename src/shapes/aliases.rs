//! Short names for shapes of one dimension and precision.

use super::{Aabb, Ball, Obb};
use glam::{DVec2, DVec3, Vec2, Vec3};

/// A disc, in `f32`.
pub type Circle = Ball<Vec2>;
/// A solid sphere, in `f32`.
pub type Sphere = Ball<Vec3>;
/// An axis-aligned rectangle, in `f32`.
pub type Aabb2 = Aabb<Vec2>;
/// An axis-aligned 3D box, in `f32`.
pub type Aabb3 = Aabb<Vec3>;
/// A rotated rectangle, in `f32`.
pub type Obb2 = Obb<Vec2>;
/// A rotated 3D box, in `f32`.
pub type Obb3 = Obb<Vec3>;
/// A disc, in `f64`.
pub type DCircle = Ball<DVec2>;
/// A solid sphere, in `f64`.
pub type DSphere = Ball<DVec3>;
/// An axis-aligned rectangle, in `f64`.
pub type DAabb2 = Aabb<DVec2>;
/// An axis-aligned 3D box, in `f64`.
pub type DAabb3 = Aabb<DVec3>;
/// A rotated rectangle, in `f64`.
pub type DObb2 = Obb<DVec2>;
/// A rotated 3D box, in `f64`.
pub type DObb3 = Obb<DVec3>;
