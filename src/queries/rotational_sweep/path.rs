//! Steady motion from one pose to another.

use crate::math::tolerance::TOUCHING;
use crate::math::{Aabb, MapInline, Pose, Rotation, Scalar, Transform, Vector, Wide, max};
use glam::DVec3;

impl<V: Vector> Pose<V> {
    /// The pose that is `fraction` of the way to `to`, as
    /// [`sweep_posed`](crate::queries::sweep_posed) moves.
    ///
    /// The translation and the scale change evenly, and the rotation turns evenly about one axis,
    /// the shorter way round.
    #[must_use]
    pub fn lerp(&self, to: Self, fraction: V::Scalar) -> Self {
        Self { transform: RigidMotion::new(self.transform, to.transform).at(fraction.to_f64()) }
    }
}

/// A steady motion between two transforms, from time 0 to time 1.
pub(super) struct RigidMotion<W: Wide> {
    pub from: Transform<W>,
    pub to: Transform<W>,
    /// Unit, or zero if nothing turns.
    axis: DVec3,
    pub angle: f64,
}

impl<W: Wide> RigidMotion<W> {
    pub fn new(from: Transform<W>, to: Transform<W>) -> Self {
        let turn = to.rotation.compose(&from.rotation.inverse());
        let axes =
            [0, 1, 2].map_inline(|i| if i < W::DIM { turn.axes[i].to_3d() } else { DVec3::Z });
        let [x, y, z, w] = Rotation::<DVec3> { axes }.quat();
        let sine = if from.rotation == to.rotation { DVec3::ZERO } else { DVec3::new(x, y, z) };
        let axis = sine.normalized().unwrap_or(DVec3::ZERO);
        Self { from, to, axis, angle: 2.0 * libm::atan2(sine.length(), w) }
    }

    /// The same motion, `offset` to one side.
    pub fn translated(&self, offset: W) -> Self {
        let [from, to] = [self.from, self.to]
            .map_inline(|it| Transform { translation: it.translation + offset, ..it });
        Self { from, to, ..*self }
    }

    /// A box, and a steady motion of it, that hold all within the moving shape's own `bounds` between two times.
    #[inline(never)]
    pub fn swept_bounds(&self, bounds: &Aabb<W>, [start, end]: [f64; 2]) -> (Aabb<W>, W) {
        let (center, scale, turn) =
            (bounds.center(), self.largest_scale(), self.angle * (end - start));
        let (from, to) = (self.at(start).point(center), self.at(end).point(center));
        // A curve strays from its chord by at most an eighth of its second derivative.
        let bend = center.length() * turn * (turn * scale + 2.0 * self.growth().abs()) / 8.0;
        let radius = bounds.half_extents().length() * scale + bend;
        let radius = radius + (radius + from.max_abs() + to.max_abs()) * TOUCHING;
        match radius.is_finite() {
            true => (Aabb::from_center(from, W::splat(radius)), to - from),
            false => (Aabb::everywhere(), W::ZERO),
        }
    }

    pub fn motion(&self) -> W {
        self.to.translation - self.from.translation
    }

    pub fn growth(&self) -> f64 {
        self.to.scale - self.from.scale
    }

    pub fn largest_scale(&self) -> f64 {
        max(self.from.scale, self.to.scale)
    }

    /// The rate at which the rotation changes `vector`.
    pub fn spin(&self, vector: W) -> W {
        W::from_3d(self.axis.cross(vector.to_3d()) * self.angle)
    }

    pub fn at(&self, time: f64) -> Transform<W> {
        if time == 1.0 {
            return self.to;
        }
        let (sin, cos) = libm::sincos(self.angle * time);
        let turned = |i: usize| {
            let start = self.from.rotation.axes[i].to_3d();
            let sideways = self.axis.cross(start);
            W::from_3d(start + sideways * sin + self.axis.cross(sideways) * (1.0 - cos))
        };
        Transform {
            rotation: Rotation { axes: W::axes_from_fn(turned) },
            translation: self.from.translation + self.motion() * time,
            scale: self.from.scale + self.growth() * time,
        }
    }
}
