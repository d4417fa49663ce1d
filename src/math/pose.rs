//! Where a shape is put.

use super::vector::FromComponents;
use super::{MapInline, Numbers, Rotation, Scalar, Transform, Vector, Vector2, Vector3, Wide};
use super::{approx_by_fields, check_point, check_size};
use crate::Error;
use core::ops::Mul;

/// How far a matrix may be from a rotation and an even scale, as a fraction. A quaternion typed to three digits is within it.
const MAX_DISTORTION: f64 = 1.0 / 1024.0;
const NOT_A_POSE: Error = Error::Malformed {
    reason: "a pose cannot skew, mirror or scale unevenly; put the shape in a `Scaled`, and pose that",
    index: None,
};

/// A placement: a uniform scale and a rotation about the origin, and then a translation.
///
/// `a * b` is the pose that applies `b` first.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let pose = Pose::from_translation(Vec2::new(10.0, 0.0)).with_scale(2.0);
/// assert_eq!(pose.transform_point(Vec2::ONE), Vec2::new(12.0, 2.0));
/// ```
///
/// glam's affine transforms convert with `try_from`. For an uneven or mirrored scale, use [`Scaled`](crate::shapes::Scaled).
///
/// ```
/// use carom::{glam::{Affine2, Vec2, vec2}, prelude::*};
///
/// let placed = |scale| Pose::<Vec2>::try_from(Affine2::from_scale_angle_translation(scale, 0.5, Vec2::X));
/// assert!((placed(vec2(2.0, 2.0))?.angle() - 0.5).abs() < 1e-6);
/// assert!(placed(vec2(2.0, 1.0)).is_err());
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias("Transform", "Isometry"))]
pub struct Pose<V: Vector> {
    pub(crate) transform: Transform<V::Wide>,
}

impl<V: Vector> Pose<V> {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self { transform: Transform::IDENTITY };

    /// Moves by `translation`, without turning.
    #[inline]
    pub fn from_translation(translation: V) -> Self {
        Self::from_parts(translation, Rotation::IDENTITY)
    }

    #[inline]
    fn from_parts(translation: V, rotation: Rotation<V::Wide>) -> Self {
        Self { transform: Transform { rotation, translation: translation.widen(), scale: 1.0 } }
    }

    /// The pose of an affine transform, whose matrix has the given columns.
    pub(super) fn from_columns(column: impl Fn(usize) -> V, translation: V) -> Result<Self, Error> {
        check_point("translation", translation)?;
        (0..V::DIM).try_for_each(|axis| check_point("matrix", column(axis)))?;
        let columns = V::Wide::axes_from_fn(|axis| column(axis).widen());
        let Some(first) = columns[0]
            .normalized()
            .or((0..V::DIM).all(|axis| column(axis) == V::ZERO).then_some(V::Wide::AXES[0]))
        else {
            return Err(NOT_A_POSE);
        };
        let second = match V::DIM {
            2 => first.perp(),
            _ => columns[1].scaled_rejection(first).normalized().unwrap_or(V::Wide::AXES[1]),
        };
        let axes = V::Wide::axes_from_fn(|axis| [first, second, first.cross(second)][axis]);
        let scale = columns[0].dot(first);
        if (0..V::DIM)
            .any(|axis| (columns[axis] - axes[axis] * scale).max_abs() > MAX_DISTORTION * scale)
        {
            return Err(NOT_A_POSE);
        }
        let pose =
            Self::from_parts(translation, Rotation { axes }).with_scale(V::Scalar::from_f64(scale));
        pose.validate().map(|()| pose)
    }

    /// The same pose with its scale set to `scale`, which must not be negative.
    #[inline]
    #[must_use]
    pub fn with_scale(mut self, scale: V::Scalar) -> Self {
        self.transform.scale = scale.to_f64();
        self
    }

    /// The same pose with its translation set to `translation`.
    #[inline]
    #[must_use]
    pub fn with_translation(mut self, translation: V) -> Self {
        self.transform.translation = translation.widen();
        self
    }

    /// Where the origin goes.
    #[inline]
    pub fn translation(&self) -> V {
        V::narrow(self.transform.translation)
    }

    /// The factor on every length.
    #[inline]
    pub fn scale(&self) -> V::Scalar {
        V::Scalar::from_f64(self.transform.scale)
    }

    /// Where `point` goes.
    #[inline]
    pub fn transform_point(&self, point: V) -> V {
        V::narrow(self.transform.point(point.widen()))
    }

    /// `vector` scaled and turned, but not moved.
    #[inline]
    pub fn transform_vector(&self, vector: V) -> V {
        V::narrow(self.transform.vector(vector.widen()))
    }

    /// The pose that undoes this one. It is invalid if the scale is zero.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self { transform: self.transform.inverse() }
    }

    /// Checks the pose.
    ///
    /// # Errors
    /// If a number is NaN or infinite, the quaternion was zero, or the scale is negative.
    #[inline]
    pub fn validate(&self) -> Result<(), Error> {
        check_point("translation", self.translation())?;
        check_point("rotation", self.transform.rotation.nan_probe())?;
        check_size("scale", self.scale())
    }
}

impl<V: Vector2> Pose<V> {
    /// Turns x towards y by `radians`, and then moves by `translation`.
    #[inline]
    pub fn from_angle(translation: V, radians: V::Scalar) -> Self {
        Self::from_parts(translation, Rotation::from_angle(radians.to_f64()))
    }

    /// The rotation in radians, from −π to π.
    pub fn angle(&self) -> V::Scalar {
        V::Scalar::from_f64(self.transform.rotation.angle())
    }
}

impl<V: Vector3> Pose<V> {
    /// Turns by `rotation`, which need not have length 1, and then moves by `translation`.
    #[inline]
    pub fn from_quat(translation: V, rotation: V::Quat) -> Self {
        let [x, y, z, w] = rotation.into();
        Self::from_parts(translation, Rotation::from_quat([x.into(), y.into(), z.into(), w.into()]))
    }

    /// The rotation as a unit quaternion.
    pub fn quat(&self) -> V::Quat {
        V::Quat::from_components(self.transform.rotation.quat().map_inline(V::Scalar::from_f64))
    }
}

impl<V: Vector> Default for Pose<V> {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl<V: Vector> Mul for Pose<V> {
    type Output = Self;

    #[inline]
    fn mul(self, first: Self) -> Self {
        Self { transform: self.transform.compose(&first.transform) }
    }
}

impl<V: Vector> Numbers<V> for Transform<V::Wide> {
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
        Numbers::<V>::agree(&self.rotation, &other.rotation, close)
            && V::narrow(self.translation).agree(&V::narrow(other.translation), close)
            && close(V::Scalar::from_f64(self.scale), V::Scalar::from_f64(other.scale))
    }
}

approx_by_fields!(Pose { transform });
