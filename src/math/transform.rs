//! Rotations and transforms, kept in `f64` so that their axes are orthonormal to full precision.

use super::{Aabb, MapInline, Wide, sqrt};
use glam::{DVec2, DVec3};

/// A rotation matrix, by columns.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rotation<W: Wide> {
    pub axes: W::Axes,
}

impl<W: Wide> Rotation<W> {
    pub const IDENTITY: Self = Self { axes: W::AXES };

    #[inline(always)]
    pub fn apply(&self, local: W) -> W {
        W::combine(&self.axes, local)
    }

    #[inline(always)]
    pub fn inverse_apply(&self, world: W) -> W {
        W::project(&self.axes, world)
    }

    /// The rotation that applies `inner` first, and then this one.
    #[inline(always)]
    pub fn compose(&self, inner: &Self) -> Self {
        Self { axes: W::axes_from_fn(|i| self.apply(inner.axes[i])) }
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        Self { axes: W::axes_from_fn(|i| W::from_fn(|j| self.axes[j][i])) }
    }

    /// The half extents of the bounds of a box, once it is turned.
    #[inline(always)]
    pub fn extents(&self, half_extents: W) -> W {
        Self { axes: W::axes_from_fn(|i| self.axes[i].abs()) }.apply(half_extents)
    }

    /// The first axis, which is NaN if any of them is.
    #[inline(always)]
    pub fn nan_probe(&self) -> W {
        self.axes[0]
    }
}

impl Rotation<DVec2> {
    pub fn from_x_axis(x: DVec2) -> Self {
        Self { axes: [x, x.perp()] }
    }

    pub fn from_angle(radians: f64) -> Self {
        let (sin, cos) = libm::sincos(radians);
        Self::from_x_axis(DVec2::new(cos, sin))
    }

    pub fn angle(&self) -> f64 {
        libm::atan2(self.axes[0].y, self.axes[0].x)
    }
}

impl Rotation<DVec3> {
    /// The quaternion may have any length but zero, which gives NaN.
    pub fn from_quat([x, y, z, w]: [f64; 4]) -> Self {
        let (xx, yy, zz, ww) = (x * x, y * y, z * z, w * w);
        // Dividing, not multiplying by a reciprocal, keeps quarter turns exact.
        let norm = (xx + yy) + (zz + ww);
        let (xy, xz, yz, wx, wy, wz) = (x * y, x * z, y * z, w * x, w * y, w * z);
        let axes = [
            DVec3::new((ww + xx) - (yy + zz), 2.0 * (xy + wz), 2.0 * (xz - wy)) / norm,
            DVec3::new(2.0 * (xy - wz), (ww + yy) - (xx + zz), 2.0 * (yz + wx)) / norm,
            DVec3::new(2.0 * (xz + wy), 2.0 * (yz - wx), (ww + zz) - (xx + yy)) / norm,
        ];
        Self { axes }
    }

    /// The unit quaternion, by Shepperd's method (1978), with w ≥ 0.
    pub fn quat(&self) -> [f64; 4] {
        let [x, y, z] = self.axes;
        // Row i is the quaternion times four times its own component i.
        let rows = [
            [1.0 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y],
            [x.y + y.x, 1.0 - x.x + y.y - z.z, y.z + z.y, z.x - x.z],
            [x.z + z.x, y.z + z.y, 1.0 - x.x - y.y + z.z, x.y - y.x],
            [y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z],
        ];
        let best = (0..3).fold(3, |best, i| if rows[i][i] > rows[best][best] { i } else { best });
        let scale = (2.0 * sqrt(rows[best][best])).copysign(rows[best][3]);
        rows[best].map_inline(|component| component / scale)
    }
}

/// Scales, then rotates, then translates.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Transform<W: Wide> {
    pub rotation: Rotation<W>,
    pub translation: W,
    pub scale: f64,
}

impl<W: Wide> Transform<W> {
    pub const IDENTITY: Self =
        Self { rotation: Rotation::IDENTITY, translation: W::ZERO, scale: 1.0 };

    #[inline]
    pub fn from_translation(translation: W) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    #[inline(always)]
    pub fn point(&self, local: W) -> W {
        self.vector(local) + self.translation
    }

    #[inline(always)]
    pub fn vector(&self, local: W) -> W {
        self.rotation.apply(local) * self.scale
    }

    #[inline(always)]
    pub fn local_point(&self, world: W) -> W {
        self.rotation.inverse_apply(world - self.translation) / self.scale
    }

    /// The transform that applies `inner` first, and then this one.
    #[inline]
    pub fn compose(&self, inner: &Self) -> Self {
        Self {
            rotation: self.rotation.compose(&inner.rotation),
            translation: self.point(inner.translation),
            scale: self.scale * inner.scale,
        }
    }

    pub fn inverse(&self) -> Self {
        let (rotation, translation) = (self.rotation.inverse(), self.local_point(W::ZERO));
        Self { rotation, translation, scale: 1.0 / self.scale }
    }

    /// The bounds of a finite box, once it is transformed. They are not padded for rounding.
    pub fn bounds(&self, local: &Aabb<W>) -> Aabb<W> {
        let extents = self.rotation.extents(local.half_extents()) * self.scale;
        Aabb::from_center(self.point(local.center()), extents)
    }

    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        (self.translation + self.rotation.nan_probe() * self.scale).is_finite()
            & (self.scale >= 0.0)
    }
}
