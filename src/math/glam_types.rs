//! The vector traits, on each supported version of glam.

use super::vector::FromComponents;
use super::{Scalar, Vector, Vector2, Vector3, Widen};

macro_rules! vector {
    ($vector:ty, $scalar:ty, $cell:ty, $wide:ty, $dim:literal, $($axis:literal),+) => {
        impl Vector for $vector {
            type Scalar = $scalar;
            type Cell = $cell;
            const DIM: usize = $dim;
            const ZERO: Self = <$vector>::ZERO;

            #[inline(always)]
            fn from_fn(mut component: impl FnMut(usize) -> $scalar) -> Self {
                Self::new($(component($axis)),+)
            }
        }

        impl Widen for $vector {
            type Wide = $wide;

            #[inline(always)]
            fn widen(self) -> $wide {
                <$wide>::new($(self[$axis].to_f64()),+)
            }

            #[inline(always)]
            fn narrow(wide: $wide) -> Self {
                Self::new($(<$scalar>::from_f64(wide[$axis])),+)
            }
        }
    };
}

macro_rules! precision {
    ($glam:ident, $scalar:ty, $vec2:ident, $vec3:ident, $quat:ident) => {
        vector!($glam::$vec2, $scalar, $glam::IVec2, glam::DVec2, 2, 0, 1);
        vector!($glam::$vec3, $scalar, $glam::IVec3, glam::DVec3, 3, 0, 1, 2);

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

macro_rules! version {
    ($glam:ident) => {
        precision!($glam, f32, Vec2, Vec3, Quat);
        precision!($glam, f64, DVec2, DVec3, DQuat);
    };
}

version!(glam);
#[cfg(feature = "glam-033")]
version!(glam_033);
#[cfg(feature = "glam-032")]
version!(glam_032);
