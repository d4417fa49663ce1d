//! `f32` and `f64` behind one trait.

use approx::{AbsDiffEq, RelativeEq, UlpsEq};
use core::fmt::{Debug, Display};
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Sub, SubAssign};

/// `f32` or `f64`: the type of a [`Vector`](crate::Vector)'s components. Sealed.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Scalar:
    Real
    + Copy
    + Debug
    + Display
    + Default
    + PartialOrd
    + Send
    + Sync
    + 'static
    + From<f32>
    + Into<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
    + AbsDiffEq<Epsilon = Self>
    + RelativeEq
    + UlpsEq
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// +∞.
    const INFINITY: Self;
    /// The gap between 1 and the next larger number.
    const EPSILON: Self;

    /// The nearest number to `value`.
    fn from_f64(value: f64) -> Self;

    /// The same number as an `f64`.
    #[inline]
    fn to_f64(self) -> f64 {
        self.into()
    }

    /// The number without its sign.
    fn abs(self) -> Self;

    /// The square root.
    #[inline]
    fn sqrt(self) -> Self {
        Self::from_f64(sqrt(self.to_f64()))
    }

    /// The smaller of the two; `other` if either is NaN.
    #[inline]
    fn min(self, other: Self) -> Self {
        min(self, other)
    }

    /// The larger of the two; `other` if either is NaN.
    #[inline]
    fn max(self, other: Self) -> Self {
        max(self, other)
    }

    /// Whether the number is neither NaN nor infinite.
    #[inline]
    fn is_finite(self) -> bool {
        self.abs() < Self::INFINITY
    }
}

/// The working methods of [`Scalar`].
pub(crate) trait Real: Sized {
    /// Whether this is `f32`, which trees and box pruning hold without rounding.
    const IS_F32: bool;
    /// A relative error that covers `f64` arithmetic but that this type cannot show; 0 for `f64`.
    const WIDE_SLACK: f64;

    /// The largest finite number that is at most `value`, if there is one; infinities stay.
    fn round_down(value: f64) -> Self;
    /// The smallest finite number that is at least `value`, if there is one; infinities stay.
    fn round_up(value: f64) -> Self;
}

macro_rules! scalar {
    ($float:ident, $slack:expr) => {
        impl Scalar for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = $float::INFINITY;
            const EPSILON: Self = $float::EPSILON;

            #[inline]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn abs(self) -> Self {
                $float::abs(self)
            }
        }

        impl Real for $float {
            const IS_F32: bool = size_of::<$float>() == size_of::<f32>();
            const WIDE_SLACK: f64 = $slack;

            #[inline]
            fn round_down(value: f64) -> Self {
                // Without a branch, which would go either way at random.
                let near = value as Self;
                let outward = if near.is_sign_negative() { 1 } else { -1 };
                let step = if near.to_f64() > value { outward } else { 0 };
                Self::from_bits(near.to_bits().wrapping_add_signed(step))
            }

            #[inline]
            fn round_up(value: f64) -> Self {
                -Self::round_down(-value)
            }
        }
    };
}
scalar!(f32, super::tolerance::HIDDEN_IN_F32);
scalar!(f64, 0.0);

/// The smaller value, or `b` on a tie or a NaN: one instruction, and the same on every platform.
#[inline(always)]
pub(crate) fn min<T: PartialOrd>(a: T, b: T) -> T {
    // On aarch64 LLVM would otherwise pick an instruction that ranks -0 below +0.
    if cfg!(target_arch = "aarch64") && a == b {
        return b;
    }
    if a < b { a } else { b }
}

/// The larger value, or `b` on a tie or a NaN.
#[inline(always)]
pub(crate) fn max<T: PartialOrd>(a: T, b: T) -> T {
    if cfg!(target_arch = "aarch64") && a == b {
        return b;
    }
    if a > b { a } else { b }
}

/// `value` moved into `low..=high`; NaN becomes `low`.
#[inline(always)]
pub(crate) fn clamp<T: PartialOrd>(value: T, low: T, high: T) -> T {
    min(max(value, low), high)
}

#[inline(always)]
pub(crate) fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrt(value)
}

/// The greatest power of two that is at most a positive `value`; zero if that is not a normal number.
#[inline(always)]
pub(crate) fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() & f64::INFINITY.to_bits())
}

#[cfg(test)]
mod tests {
    use super::Real;

    #[test]
    fn directed_rounding_brackets_the_value_tightly() {
        for value in [0.0, 0.1, 1.0, 1e-50, 1e-40, 16_777_217.0, 1e39, f64::INFINITY] {
            for value in [value, -value] {
                let (down, up) = (f32::round_down(value), f32::round_up(value));
                assert!(f64::from(down) <= value && value <= f64::from(up), "{value}");
                let exact = f64::from(value as f32) == value;
                assert_eq!(up, if exact { down } else { down.next_up() }, "{value}");
            }
        }
        assert!(f32::round_down(f64::NAN).is_nan());
    }
}
