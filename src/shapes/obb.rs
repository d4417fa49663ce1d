//! Rotated boxes.

use super::{Aabb, AsShapeView, Core, Cuboid, Geometry, Pose, Primitive, ShapeView, impl_convex};
use crate::Error;
use crate::math::tolerance::{RECTANGLE_FIT, RECTANGLE_FIT_ULPS};
use crate::math::{MapInline, Real, Rotation, Scalar, Transform, Vector, Vector2, Vector3, Wide};
use crate::math::{approx_by_fields, check_point, check_points, check_size};
use glam::DVec2;

/// An oriented box: a rotated rectangle in 2D.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let diamond = Obb::from_angle(Vec2::ZERO, Vec2::ONE, 45f32.to_radians());
/// assert!(contains_point(&diamond, Vec2::new(1.4, 0.0)));
/// assert!(!contains_point(&diamond, Vec2::new(0.9, 0.9)));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias("Cuboid", "OrientedBox", "Rectangle"))]
pub struct Obb<V: Vector> {
    center: V,
    half_extents: V,
    pub(crate) rotation: Rotation<V::Wide>,
}

impl<V: Vector> Obb<V> {
    #[inline]
    pub(crate) fn from_rotation(center: V, half_extents: V, rotation: Rotation<V::Wide>) -> Self {
        Self { center, half_extents, rotation }
    }

    /// The smallest box turned by `rotation` that holds all of `points`, rounding included.
    pub(crate) fn around(points: &[V], rotation: Rotation<V::Wide>) -> Self {
        let local = |origin: V| {
            points.iter().map(move |p| rotation.inverse_apply(p.widen() - origin.widen()))
        };
        let first = points.first().copied().unwrap_or(V::ZERO);
        let center = V::narrow(first.widen() + rotation.apply(Aabb::around(local(first)).center()));
        let extents = local(center).fold(V::Wide::ZERO, |extents, point| extents.max(point.abs()));
        Self {
            center,
            half_extents: V::from_fn(|axis| V::Scalar::round_up(extents[axis])),
            rotation,
        }
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> V {
        self.center
    }

    /// Half of the size, along each of the box's own axes.
    #[inline]
    pub fn half_extents(&self) -> V {
        self.half_extents
    }

    /// The box's own unit axes, in the order x, y and, in 3D, z.
    pub fn axes(&self) -> impl ExactSizeIterator<Item = V> + use<V> {
        let axes = self.rotation.axes;
        (0..V::DIM).map(move |axis| V::narrow(axes[axis]))
    }

    /// The four or eight corners. The first four go around one face, from x towards y.
    #[doc(alias("points", "vertices"))]
    pub fn corners(&self) -> impl ExactSizeIterator<Item = V> + use<V> {
        let cuboid = self.cuboid();
        (0..1u32 << V::DIM).map(move |index| V::narrow(cuboid.vertex(index ^ (index >> 1 & 1))))
    }

    /// The same box with its middle at `center`.
    #[inline]
    #[must_use]
    pub fn with_center(self, center: V) -> Self {
        Self { center, ..self }
    }

    /// The pose that puts a box around the origin here.
    pub fn pose(&self) -> Pose<V> {
        Pose {
            transform: Transform {
                rotation: self.rotation,
                ..Transform::from_translation(self.center.widen())
            },
        }
    }

    #[inline(always)]
    pub(crate) fn cuboid(&self) -> Cuboid<V::Wide> {
        Cuboid::new(self.center.widen(), self.half_extents.widen(), self.rotation)
    }
}

impl<V: Vector2> Obb<V> {
    /// A rectangle turned about its centre, x towards y.
    #[inline]
    pub fn from_angle(center: V, half_extents: V, radians: V::Scalar) -> Self {
        Self::from_rotation(center, half_extents, Rotation::from_angle(radians.to_f64()))
    }

    /// The rectangle from `corner` to `corner + size`, then turned about its centre.
    ///
    /// `corner` has the least x and y. It is the top left one only where y points down, as on a screen.
    #[doc(alias = "from_min_corner")]
    pub fn from_top_left(corner: V, size: V, radians: V::Scalar) -> Self {
        let half_extents = size * V::Scalar::from_f64(0.5);
        Self::from_angle(corner + half_extents, half_extents, radians)
    }

    /// The rectangle with these corners, in order around it either way.
    ///
    /// # Errors
    /// If a corner is not finite, or is off a rectangle by more than rounding and 0.1% of the
    /// diagonal.
    pub fn from_corners(corners: [V; 4]) -> Result<Self, Error> {
        check_points("corner", &corners)?;
        let [a, b, c, d] = corners.map_inline(V::widen);
        let (first, second) = ((b - a) + (c - d), (d - a) + (c - b));
        // The longer pair of sides gives the truer direction.
        let side = match first.perp_dot(second) {
            _ if first.length_squared() >= second.length_squared() => first,
            turn if turn >= 0.0 => -second.perp(),
            _ => second.perp(),
        };
        let obb =
            Self::around(&corners, Rotation::from_x_axis(side.normalized().unwrap_or(DVec2::X)));

        // A rectangle's diagonals are equally long and share their midpoint.
        let (rising, falling) = (a.distance(c), b.distance(d));
        let rounding = V::Scalar::EPSILON.to_f64() * (a.max_abs() + c.max_abs());
        let tolerance = rising * RECTANGLE_FIT + rounding * RECTANGLE_FIT_ULPS;
        if (rising - falling).abs() <= tolerance && (a + c).distance(b + d) <= tolerance {
            obb.validate().map(|()| obb)
        } else {
            let reason = "the corners do not go around a rectangle";
            Err(Error::Malformed { reason, index: None })
        }
    }

    /// The rotation in radians, from −π to π.
    pub fn angle(&self) -> V::Scalar {
        self.pose().angle()
    }
}

impl<V: Vector3> Obb<V> {
    /// A box turned about its centre. The quaternion need not have length 1.
    #[inline]
    pub fn from_quat(center: V, half_extents: V, rotation: V::Quat) -> Self {
        Self::from_rotation(
            center,
            half_extents,
            Pose::from_quat(center, rotation).transform.rotation,
        )
    }

    /// The rotation as a unit quaternion.
    pub fn quat(&self) -> V::Quat {
        self.pose().quat()
    }
}

impl<V: Vector> From<Aabb<V>> for Obb<V> {
    fn from(aabb: Aabb<V>) -> Self {
        Self::from_rotation(aabb.center(), aabb.half_extents(), Rotation::IDENTITY)
    }
}

impl<V: Vector> AsShapeView<V> for Obb<V> {
    #[inline(always)]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        let cuboid = self.cuboid();
        // A sum is finite only if each term is, which is quicker to test than `validate`.
        let sum = cuboid.center + cuboid.half_extents + self.rotation.nan_probe();
        // `min_element` of numbers that were just widened compiles to an unpredictable branch.
        let valid = (0..V::DIM)
            .fold(sum.sum().is_finite(), |all, axis| all & (cuboid.half_extents[axis] >= 0.0));
        ShapeView::convex_if(valid, Core::Cuboid(cuboid), 0.0)
    }

    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        Primitive::Obb(self)
    }
}

impl<V: Vector> Geometry<V> for Obb<V> {
    #[inline(always)]
    fn validate(&self) -> Result<(), Error> {
        check_point("box center", self.center)?;
        (0..V::DIM).try_for_each(|axis| check_size("box half extent", self.half_extents[axis]))?;
        check_point("box rotation", self.rotation.nan_probe())
    }
}

impl_convex!(Obb);
approx_by_fields!(Obb { center, half_extents, rotation });
