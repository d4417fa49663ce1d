//! What all shapes have in common.

use super::{Aabb, Ball, Form, Plain};
use crate::Error;
use crate::math::{Real, Scalar, Vector, Wide};

/// Every shape, and references to one: what the queries take. Sealed; see
/// [`Custom`](super::Custom) for shapes of your own.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Geometry<V: Vector>: Formed<V> {
    /// The axis-aligned bounds, rounded outward: shapes that intersect have bounds that intersect.
    ///
    /// They are NaN for an invalid shape, and infinite for a half-space.
    #[inline]
    fn aabb(&self) -> Aabb<V> {
        Aabb::enclosing(&self.form().bounds())
    }

    /// A ball around the shape, though not always the smallest.
    fn bounding_ball(&self) -> Ball<V> {
        let form = self.form();
        let center = V::narrow(form.center());
        Ball::new(center, V::Scalar::round_up(form.radius_about(center.widen())))
    }

    /// Checks the shape. One that fails touches nothing.
    ///
    /// # Errors
    /// If a number is NaN or infinite, or a size is negative.
    fn validate(&self) -> Result<(), Error>;
}

/// A convex shape, known by its farthest point in each direction.
///
/// Implement it for a type of your own, and wrap that in [`Custom`](super::Custom).
pub trait Convex<V> {
    /// A point of the shape that is farthest along `direction`.
    ///
    /// carom passes unit directions, and its own shapes take any length.
    fn support(&self, direction: V) -> V;
}

/// How queries see a shape.
pub(crate) trait Formed<V: Vector> {
    /// The shape in `f64`; empty if it is invalid.
    fn form(&self) -> Form<'_, V::Wide>;

    /// The shape itself, if it is one that queries have short cuts for.
    #[inline(always)]
    fn plain(&self) -> Plain<'_, V> {
        Plain::Other
    }
}

impl<V: Vector, G: Geometry<V> + ?Sized> Formed<V> for &G {
    #[inline(always)]
    fn form(&self) -> Form<'_, V::Wide> {
        G::form(self)
    }

    #[inline(always)]
    fn plain(&self) -> Plain<'_, V> {
        G::plain(self)
    }
}

impl<V: Vector, G: Geometry<V> + ?Sized> Geometry<V> for &G {
    #[inline]
    fn aabb(&self) -> Aabb<V> {
        G::aabb(self)
    }

    fn bounding_ball(&self) -> Ball<V> {
        G::bounding_ball(self)
    }

    #[inline]
    fn validate(&self) -> Result<(), Error> {
        G::validate(self)
    }
}

impl<V, G: Convex<V> + ?Sized> Convex<V> for &G {
    fn support(&self, direction: V) -> V {
        G::support(self, direction)
    }
}

pub(super) fn support_of<V: Vector>(shape: &impl Formed<V>, direction: V) -> V {
    let direction = direction.widen().direction().unwrap_or(V::Wide::AXES[0]);
    match shape.form() {
        Form::Convex(body) => V::narrow(body.support(direction)),
        _ => V::splat(V::Scalar::from_f64(f64::NAN)),
    }
}

/// Implements [`Convex`] on `Type<V>` or `Type<V, G>` from its form.
macro_rules! convex_by_form {
    ($type:ident $(<$inner:ident>)?) => {
        impl<V: $crate::Vector $(, $inner: $crate::shapes::Convex<V> + $crate::shapes::Geometry<V>)?>
            $crate::shapes::Convex<V> for $type<V $(, $inner)?>
        {
            fn support(&self, direction: V) -> V {
                $crate::shapes::geometry::support_of(self, direction)
            }
        }
    };
}
pub(crate) use convex_by_form;
