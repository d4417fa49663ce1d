//! approx's comparisons for shapes and results, number by number.

use super::{Rotation, Vector};

/// A value made of `V`'s scalars.
pub(crate) trait Numbers<V: Vector> {
    /// Whether each number is `close` to its twin in `other`, and all else is equal.
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool;
}

impl<V: Vector> Numbers<V> for V {
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
        (0..V::DIM).all(|axis| close(self[axis], other[axis]))
    }
}

impl<V: Vector> Numbers<V> for Rotation<V::Wide> {
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
        (0..V::DIM).all(|i| V::narrow(self.axes[i]).agree(&V::narrow(other.axes[i]), close))
    }
}

/// Implements [`Numbers`] and approx's traits on `Type<V>`: `Type { vectors; scalars; exact }`.
/// `Type by hand` implements only approx's traits, from a [`Numbers`] that exists.
macro_rules! approx_by_fields {
    ($type:ident $(<$inner:ident>)? { $($field:ident),* $(; $($scalar:ident),* $(; $($exact:ident),*)?)? }) => {
        impl<V: $crate::Vector $(, $inner: $crate::math::Numbers<V>)?> $crate::math::Numbers<V>
            for $type<V $(, $inner)?>
        {
            fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
                $($crate::math::Numbers::<V>::agree(&self.$field, &other.$field, close))&&*
                    $($(&& close(self.$scalar, other.$scalar))*
                    $($(&& self.$exact == other.$exact)*)?)?
            }
        }
        $crate::math::approx_by_fields!($type $(<$inner>)? by hand);
    };
    ($type:ident $(<$inner:ident>)? by hand) => {
        impl<V: $crate::Vector $(, $inner: $crate::math::Numbers<V> + PartialEq)?> approx::AbsDiffEq
            for $type<V $(, $inner)?>
        {
            type Epsilon = V::Scalar;

            fn default_epsilon() -> V::Scalar {
                V::Scalar::default_epsilon()
            }

            fn abs_diff_eq(&self, other: &Self, epsilon: V::Scalar) -> bool {
                $crate::math::Numbers::<V>::agree(self, other, &|a, b| {
                    a == b || a.abs_diff_eq(&b, epsilon)
                })
            }
        }

        impl<V: $crate::Vector $(, $inner: $crate::math::Numbers<V> + PartialEq)?> approx::RelativeEq
            for $type<V $(, $inner)?>
        {
            fn default_max_relative() -> V::Scalar {
                V::Scalar::default_max_relative()
            }

            fn relative_eq(&self, other: &Self, epsilon: V::Scalar, most: V::Scalar) -> bool {
                $crate::math::Numbers::<V>::agree(self, other, &|a, b| {
                    a.relative_eq(&b, epsilon, most)
                })
            }
        }

        impl<V: $crate::Vector $(, $inner: $crate::math::Numbers<V> + PartialEq)?> approx::UlpsEq
            for $type<V $(, $inner)?>
        {
            fn default_max_ulps() -> u32 {
                V::Scalar::default_max_ulps()
            }

            fn ulps_eq(&self, other: &Self, epsilon: V::Scalar, ulps: u32) -> bool {
                $crate::math::Numbers::<V>::agree(self, other, &|a, b| a.ulps_eq(&b, epsilon, ulps))
            }
        }
    };
}
pub(crate) use approx_by_fields;
