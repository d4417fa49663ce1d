//! The `f64` vectors that queries work in.

use super::{Vector, Widen, sqrt};
use crate::kernels::WideKernels;
use core::fmt::Debug;
use core::ops::{Index, IndexMut};
use glam::{DVec2, DVec3};

/// `DVec2` or `DVec3`: a user's vector, widened to `f64`. Code that is generic over this is
/// compiled only twice, whatever users' types are.
pub(crate) trait Wide: Vector<Scalar = f64> + Widen<Wide = Self> + WideKernels {
    /// One vector for each axis.
    type Axes: Copy
        + Debug
        + PartialEq
        + Send
        + Sync
        + AsRef<[Self]>
        + Index<usize, Output = Self>
        + IndexMut<usize>;

    /// The compiler skips the other dimension's code behind these, which it does not behind a test of `DIM`.
    const IS_2D: bool = Self::DIM == 2;
    const IS_3D: bool = Self::DIM == 3;

    /// The unit vector of each axis.
    const AXES: Self::Axes;
    /// The same, each followed by its opposite.
    const SIGNED_AXES: &'static [Self];
    /// A direction that no designer would align a shape with.
    const GENERIC_DIRECTION: Self;

    fn axes_from_fn(axis: impl FnMut(usize) -> Self) -> Self::Axes;

    /// The sum of the axes, each times its weight.
    fn combine(axes: &Self::Axes, weights: Self) -> Self;

    /// The dot product with each axis.
    fn project(axes: &Self::Axes, vector: Self) -> Self;

    /// Converts to 2D, dropping any z. It costs nothing for a 2D vector.
    fn to_2d(self) -> DVec2;

    fn to_3d(self) -> DVec3;

    fn from_2d(vector: DVec2) -> Self;

    fn from_3d(vector: DVec3) -> Self;

    /// The cross product. It is only of use in 3D.
    fn cross(self, other: Self) -> Self;

    /// A quarter turn from x towards y. It is only of use in 2D.
    fn perp(self) -> Self;

    /// The product on each axis.
    fn mul_elements(self, other: Self) -> Self;

    /// The sum of the components.
    fn sum(self) -> f64;

    /// The largest component, ignoring signs. Rounding errors scale with it.
    #[inline(always)]
    fn max_abs(self) -> f64 {
        self.abs().max_element()
    }

    /// Whether this comes before `other`, by x, then y, then z.
    #[inline(always)]
    fn precedes(self, other: Self) -> bool {
        (0..Self::DIM)
            .rev()
            .fold(false, |later, i| (self[i] < other[i]) | (self[i] == other[i]) & later)
    }

    /// The unit vector, for any finite vector but zero, however short or long.
    #[inline(always)]
    fn normalized(self) -> Option<Self> {
        /// Squares between these have lost no digits to underflow or overflow.
        const SAFE: core::ops::Range<f64> = 1e-280..1e280;
        let squared = self.length_squared();
        if SAFE.contains(&squared) {
            return Some(self / sqrt(squared));
        }
        self.normalized_after_scaling()
    }

    #[cold]
    #[inline(never)]
    fn normalized_after_scaling(self) -> Option<Self> {
        let scaled = self / self.max_abs();
        scaled.is_finite().then(|| scaled / scaled.length())
    }

    /// The component of this vector at right angles to `line`, times `line`'s squared length.
    ///
    /// It is perpendicular to full precision even when the two are nearly parallel.
    fn scaled_rejection(self, line: Self) -> Self;

    /// Some unit vector at right angles to this one, which may be zero.
    ///
    /// It turns smoothly with its input, except near
    /// [`GENERIC_DIRECTION`](Self::GENERIC_DIRECTION).
    #[inline]
    fn any_perpendicular(self) -> Self {
        let across = if Self::IS_2D { self.perp() } else { self.cross(Self::GENERIC_DIRECTION) };
        across.normalized().unwrap_or_else(|| self.other_perpendicular())
    }

    /// The vectors of some `length` to each side of this unit one: two in 2D, and four in 3D.
    #[inline(always)]
    fn sides(self, length: f64) -> impl Iterator<Item = Self> {
        let side = self.any_perpendicular() * length;
        [side, -side, self.cross(side), side.cross(self)].into_iter().take(2 * (Self::DIM - 1))
    }

    /// This vector or its opposite, whichever is on the side of `way`. It has no negative zeros.
    #[inline(always)]
    fn facing(self, way: Self) -> Self {
        self * 1f64.copysign(self.dot(way)) + Self::ZERO
    }

    #[cold]
    #[inline(never)]
    fn other_perpendicular(self) -> Self {
        self.cross(Self::AXES[0]).normalized().unwrap_or(Self::AXES[1])
    }
}

/// `yes` or `no`, without a branch, for a condition that the processor could not predict.
#[inline(always)]
pub(crate) fn select<W: Wide>(condition: bool, yes: W, no: W) -> W {
    [no, yes][usize::from(condition)]
}

impl Wide for DVec2 {
    type Axes = [Self; 2];
    const AXES: [Self; 2] = DVec2::AXES;
    const SIGNED_AXES: &[Self] = &[Self::X, Self::NEG_X, Self::Y, Self::NEG_Y];
    const GENERIC_DIRECTION: Self = Self::new(0.6875, 0.40625);

    #[inline(always)]
    fn axes_from_fn(mut axis: impl FnMut(usize) -> Self) -> [Self; 2] {
        [axis(0), axis(1)]
    }

    #[inline(always)]
    fn combine(&[x, y]: &[Self; 2], weights: Self) -> Self {
        x * weights.x + y * weights.y
    }

    #[inline(always)]
    fn project(&[x, y]: &[Self; 2], vector: Self) -> Self {
        Self::new(x.dot(vector), y.dot(vector))
    }

    #[inline(always)]
    fn to_2d(self) -> DVec2 {
        self
    }

    #[inline(always)]
    fn to_3d(self) -> DVec3 {
        self.extend(0.0)
    }

    #[inline(always)]
    fn from_2d(vector: DVec2) -> Self {
        vector
    }

    #[inline(always)]
    fn from_3d(vector: DVec3) -> Self {
        vector.truncate()
    }

    #[inline(always)]
    fn cross(self, _: Self) -> Self {
        Self::ZERO
    }

    #[inline(always)]
    fn perp(self) -> Self {
        self.perp()
    }

    #[inline(always)]
    fn mul_elements(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        self.x + self.y
    }

    #[inline(always)]
    fn scaled_rejection(self, line: Self) -> Self {
        line.perp() * line.perp().dot(self)
    }
}

impl Wide for DVec3 {
    type Axes = [Self; 3];
    const AXES: [Self; 3] = DVec3::AXES;
    const SIGNED_AXES: &[Self] =
        &[Self::X, Self::NEG_X, Self::Y, Self::NEG_Y, Self::Z, Self::NEG_Z];
    const GENERIC_DIRECTION: Self = Self::new(0.6875, 0.40625, 0.59375);

    #[inline(always)]
    fn axes_from_fn(mut axis: impl FnMut(usize) -> Self) -> [Self; 3] {
        [axis(0), axis(1), axis(2)]
    }

    #[inline(always)]
    fn combine(&[x, y, z]: &[Self; 3], weights: Self) -> Self {
        x * weights.x + y * weights.y + z * weights.z
    }

    #[inline(always)]
    fn project(&[x, y, z]: &[Self; 3], vector: Self) -> Self {
        Self::new(x.dot(vector), y.dot(vector), z.dot(vector))
    }

    #[inline(always)]
    fn to_2d(self) -> DVec2 {
        self.truncate()
    }

    #[inline(always)]
    fn to_3d(self) -> DVec3 {
        self
    }

    #[inline(always)]
    fn from_2d(vector: DVec2) -> Self {
        vector.extend(0.0)
    }

    #[inline(always)]
    fn from_3d(vector: DVec3) -> Self {
        vector
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        self.cross(other)
    }

    #[inline(always)]
    fn perp(self) -> Self {
        Self::new(-self.y, self.x, 0.0)
    }

    #[inline(always)]
    fn mul_elements(self, other: Self) -> Self {
        self * other
    }

    #[inline(always)]
    fn sum(self) -> f64 {
        self.x + self.y + self.z
    }

    #[inline(always)]
    fn scaled_rejection(self, line: Self) -> Self {
        line.cross(self).cross(line)
    }
}
