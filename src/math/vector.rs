//! glam's four vector types behind one trait.

use super::{Scalar, Wide};
use crate::kernels::Kernels;
use core::fmt::{Debug, Display};
use core::hash::Hash;
use core::ops::{
    Add, AddAssign, Div, DivAssign, Index, IndexMut, Mul, MulAssign, Neg, Sub, SubAssign,
};
use glam::{DVec2, DVec3};

/// glam's `Vec2`, `Vec3`, `DVec2` or `DVec3`. Sealed.
///
/// `Vec3A` is not one of them: convert it with `Vec3::from`.
///
/// A `Vector` has the usual arithmetic, so that your own code can be written once too:
///
/// ```
/// use carom::{Scalar, Vector, glam::{DVec3, Vec2}};
///
/// fn midpoint<V: Vector>(a: V, b: V) -> V {
///     (a + b) * V::Scalar::from_f64(0.5)
/// }
/// assert_eq!(midpoint(Vec2::ZERO, Vec2::ONE), Vec2::splat(0.5));
/// assert_eq!(midpoint(DVec3::ZERO, DVec3::ONE), DVec3::splat(0.5));
/// ```
#[expect(private_bounds, reason = "seals the trait")]
pub trait Vector:
    Widen
    + Kernels
    + Copy
    + Debug
    + Display
    + Default
    + PartialEq
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<Self::Scalar, Output = Self>
    + Div<Self::Scalar, Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign<Self::Scalar>
    + DivAssign<Self::Scalar>
    + Index<usize, Output = Self::Scalar>
    + IndexMut<usize>
{
    /// `f32` or `f64`.
    type Scalar: Scalar;
    /// The coordinates of a tile: `IVec2` or `IVec3`.
    type Cell: Copy
        + Debug
        + Default
        + Eq
        + Hash
        + Send
        + Sync
        + 'static
        + Index<usize, Output = i32>
        + IndexMut<usize>;

    /// 2 or 3.
    const DIM: usize;
    /// All zeros.
    const ZERO: Self;

    /// The vector whose component on each axis is `component(axis)`.
    fn from_fn(component: impl FnMut(usize) -> Self::Scalar) -> Self;

    /// The vector with `value` on every axis.
    fn splat(value: Self::Scalar) -> Self;

    /// The dot product.
    fn dot(self, other: Self) -> Self::Scalar;

    /// The square of the length.
    #[inline(always)]
    fn length_squared(self) -> Self::Scalar {
        self.dot(self)
    }

    /// The length.
    #[inline(always)]
    fn length(self) -> Self::Scalar {
        self.length_squared().sqrt()
    }

    /// The distance between two points.
    #[inline(always)]
    fn distance(self, other: Self) -> Self::Scalar {
        (self - other).length()
    }

    /// The vector scaled to length 1, or zero if it has no direction.
    #[inline]
    fn normalize_or_zero(self) -> Self {
        self.widen().normalized().map_or(Self::ZERO, Self::narrow)
    }

    /// The smaller component on each axis.
    fn min(self, other: Self) -> Self;

    /// The larger component on each axis.
    fn max(self, other: Self) -> Self;

    /// Each component without its sign.
    fn abs(self) -> Self;

    /// The smallest component.
    fn min_element(self) -> Self::Scalar;

    /// The largest component.
    fn max_element(self) -> Self::Scalar;

    /// Whether no component is NaN or infinite.
    fn is_finite(self) -> bool;
}

/// `Vec2` or `DVec2`, for what exists in 2D only. Sealed.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Vector2: Vector + Widen<Wide = DVec2> {}

/// `Vec3` or `DVec3`, for what exists in 3D only. Sealed.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Vector3: Vector + Widen<Wide = DVec3> {
    /// `Quat` or `DQuat`.
    type Quat: Copy
        + Debug
        + PartialEq
        + Send
        + Sync
        + 'static
        + Into<[Self::Scalar; 4]>
        + FromComponents<Self::Scalar>;
}

/// The way between a user's vector and the `f64` one that queries work in.
pub(crate) trait Widen: Sized {
    type Wide: Wide;

    fn widen(self) -> Self::Wide;
    /// The nearest vector to `wide`.
    fn narrow(wide: Self::Wide) -> Self;
}

/// Makes a quaternion, which glam has no trait for.
pub(crate) trait FromComponents<S> {
    fn from_components(xyzw: [S; 4]) -> Self;
}
