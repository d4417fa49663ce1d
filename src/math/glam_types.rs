//! The vector traits, on each supported version of glam.

use super::vector::FromComponents;
use super::{Pose, Scalar, Vector, Vector2, Vector3, Widen, max, min};
use crate::Error;

/// Combines two or three values from the left.
macro_rules! fold {
    (add; $a:expr $(, $rest:expr)+) => { $a $(+ $rest)+ };
    ($combine:ident; $a:expr, $b:expr) => { $combine($a, $b) };
    ($combine:ident; $a:expr, $b:expr, $c:expr) => { $combine($combine($a, $b), $c) };
}

macro_rules! vector {
    ($vector:ty, $scalar:ty, $cell:ty, $wide:ident, $dim:literal, $($axis:literal $field:ident),+) => {
        impl Vector for $vector {
            type Scalar = $scalar;
            type Cell = $cell;
            const DIM: usize = $dim;
            const ZERO: Self = <$vector>::ZERO;

            #[inline(always)]
            fn from_fn(mut component: impl FnMut(usize) -> $scalar) -> Self {
                Self { $($field: component($axis)),+ }
            }

            // Nearly every routine inlines these. On plain fields, with no indexing or closures, they
            // take far less time to compile.
            #[inline(always)]
            fn splat(value: $scalar) -> Self {
                Self { $($field: value),+ }
            }

            #[inline(always)]
            fn dot(self, other: Self) -> $scalar {
                fold!(add; $(self.$field * other.$field),+)
            }

            #[inline(always)]
            fn min(self, other: Self) -> Self {
                Self { $($field: min(self.$field, other.$field)),+ }
            }

            #[inline(always)]
            fn max(self, other: Self) -> Self {
                Self { $($field: max(self.$field, other.$field)),+ }
            }

            #[inline(always)]
            fn abs(self) -> Self {
                Self { $($field: self.$field.abs()),+ }
            }

            #[inline(always)]
            fn min_element(self) -> $scalar {
                fold!(min; $(self.$field),+)
            }

            #[inline(always)]
            fn max_element(self) -> $scalar {
                fold!(max; $(self.$field),+)
            }

            #[inline(always)]
            fn is_finite(self) -> bool {
                $(Scalar::is_finite(self.$field))&+
            }

        }

        impl Widen for $vector {
            type Wide = glam::$wide;

            #[inline(always)]
            fn widen(self) -> glam::$wide {
                // Plain fields and casts stay quick in a user's debug build.
                glam::$wide { $($field: self.$field as f64),+ }
            }

            #[inline(always)]
            fn narrow(wide: glam::$wide) -> Self {
                Self { $($field: wide.$field as $scalar),+ }
            }
        }
    };
}

macro_rules! precision {
    ($glam:ident, $scalar:ty, $vec2:ident, $vec3:ident, $quat:ident) => {
        vector!($glam::$vec2, $scalar, $glam::IVec2, DVec2, 2, 0 x, 1 y);
        vector!($glam::$vec3, $scalar, $glam::IVec3, DVec3, 3, 0 x, 1 y, 2 z);

        impl Vector2 for $glam::$vec2 {}

        impl Vector3 for $glam::$vec3 {
            type Quat = $glam::$quat;
        }

        impl FromComponents<$scalar> for $glam::$quat {
            #[inline]
            fn from_components(xyzw: [$scalar; 4]) -> Self {
                Self::from_array(xyzw)
            }
        }
    };
}

macro_rules! affine {
    ($affine:ty => $vector:ty, $matrix:ident) => {
        /// Fails if the transform skews, mirrors or scales unevenly, or is not finite.
        impl TryFrom<$affine> for Pose<$vector> {
            type Error = Error;

            #[inline]
            fn try_from(affine: $affine) -> Result<Self, Error> {
                let column = |axis| <$vector>::from_array(affine.$matrix.col(axis).to_array());
                Self::from_columns(column, <$vector>::from_array(affine.translation.to_array()))
            }
        }
    };
}

macro_rules! version {
    ($glam:ident) => {
        precision!($glam, f32, Vec2, Vec3, Quat);
        precision!($glam, f64, DVec2, DVec3, DQuat);
        affine!($glam::Affine2 => $glam::Vec2, matrix2);
        affine!($glam::Affine3A => $glam::Vec3, matrix3);
        affine!($glam::DAffine2 => $glam::DVec2, matrix2);
        affine!($glam::DAffine3 => $glam::DVec3, matrix3);
    };
}

version!(glam);
#[cfg(feature = "glam-033")]
version!(glam_033);
#[cfg(feature = "glam-032")]
version!(glam_032);
#[cfg(feature = "glam-027")]
version!(glam_027);

affine!(glam::Affine3 => glam::Vec3, matrix3);
#[cfg(feature = "glam-033")]
affine!(glam_033::Affine3 => glam_033::Vec3, matrix3);
#[cfg(feature = "glam-032")]
affine!(glam_032::Affine3 => glam_032::Vec3, matrix3);
