//! What all shapes have in common.

use super::mass::{MassProperties, measure_of};
use super::outline::outline_of;
use super::{Aabb, Ball, Primitive, Shape, ShapeView, ToShape};
use crate::Error;
use crate::math::{Real, Scalar, Vector, Wide};
use crate::shapes::kernels;
use alloc::{boxed::Box, rc::Rc, sync::Arc};

/// Every shape, and a reference, `Box`, `Rc` or `Arc` of one: what the queries take. Sealed; see
/// [`Custom`](super::Custom) for shapes of your own.
#[expect(private_bounds, reason = "seals the trait")]
pub trait Geometry<V: Vector>: AsShapeView<V> + ToShape<V> {
    /// The axis-aligned bounds, rounded outward: shapes that intersect have bounds that intersect.
    ///
    /// They are NaN for an invalid shape, and infinite for a half-space.
    #[inline]
    fn aabb(&self) -> Aabb<V> {
        Aabb::enclosing(&self.view().bounds_inline())
    }

    /// A ball around the shape, though not always the smallest.
    #[doc(alias = "bounding_sphere")]
    fn bounding_ball(&self) -> Ball<V> {
        kernels::bounding_ball(&self.view())
    }

    /// Checks the shape. One that fails touches nothing.
    ///
    /// # Errors
    /// If a number is NaN or infinite, or a size is negative.
    fn validate(&self) -> Result<(), Error>;

    /// The area in 2D, the volume in 3D.
    ///
    /// It is 0 for a surface, +∞ for a half-space and NaN for an invalid shape. A compound's is the
    /// sum of its children's, overlaps and all.
    /// A [`Custom`](super::Custom) shape is sampled, which
    /// takes milliseconds and comes out low by about 0.1%.
    #[doc(alias("area", "volume"))]
    fn measure(&self) -> V::Scalar {
        V::Scalar::from_f64(self.validate().map_or(f64::NAN, |()| measure_of(&self.view())))
    }

    /// The centre of the area or volume. For a shape with none, a point near its middle.
    fn centroid(&self) -> V {
        self.mass_properties(V::Scalar::ONE).centroid
    }

    /// The mass, centroid and inertia of the region that [`measure`](Self::measure) counts, filled
    /// at `density`. A half-space's inertia is NaN.
    fn mass_properties(&self, density: V::Scalar) -> MassProperties<V> {
        MassProperties::new(&self.view(), self.validate().map_or(f64::NAN, |()| density.to_f64()))
    }

    /// Calls `line` with the ends of each segment of the shape's outline, for debug drawing.
    ///
    /// In 2D that is the boundary, and in 3D a wire frame on the surface. A circle has 32 segments,
    /// and a point has one of no length. A half-space shows its unit normal, and its boundary for
    /// one unit each way; an invalid shape shows nothing.
    ///
    /// ```
    /// use carom::{glam::Vec3, prelude::*};
    ///
    /// let mut lines = Vec::new();
    /// Aabb::new(Vec3::ZERO, Vec3::ONE).outline(|from, to| lines.push([from, to]));
    /// assert_eq!(lines.len(), 12);
    /// ```
    #[doc(alias = "debug_draw")]
    fn outline(&self, mut line: impl FnMut(V, V))
    where
        Self: Sized,
    {
        outline_of(&self.view(), &mut |from, to| line(V::narrow(from), V::narrow(to)));
    }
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
pub(crate) trait AsShapeView<V: Vector> {
    /// The shape in `f64`; empty if it is invalid.
    fn view(&self) -> ShapeView<'_, V::Wide>;

    /// The shape itself, if it is one that queries have short cuts for.
    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        Primitive::Other
    }
}

/// A pointer to a shape is a shape.
macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl<V: Vector, G: Geometry<V> + ?Sized> AsShapeView<V> for $pointer {
            #[inline(always)]
            fn view(&self) -> ShapeView<'_, V::Wide> {
                G::view(self)
            }

            #[inline(always)]
            fn primitive(&self) -> Primitive<'_, V> {
                G::primitive(self)
            }
        }

        impl<V: Vector, G: Geometry<V> + ?Sized> ToShape<V> for $pointer {
            fn to_shape(&self) -> Shape<V> {
                G::to_shape(self)
            }
        }

        impl<V: Vector, G: Geometry<V> + ?Sized> Geometry<V> for $pointer {
            #[inline]
            fn aabb(&self) -> Aabb<V> {
                G::aabb(self)
            }

            #[inline]
            fn validate(&self) -> Result<(), Error> {
                G::validate(self)
            }
        }
    )*};
}
pointers!(&G, Box<G>, Rc<G>, Arc<G>);

impl<V, G: Convex<V> + ?Sized> Convex<V> for &G {
    fn support(&self, direction: V) -> V {
        G::support(self, direction)
    }
}

pub(super) fn bounding_ball_of<V: Vector>(shape: &ShapeView<V::Wide>) -> Ball<V> {
    let center = V::narrow(shape.center());
    Ball::new(center, V::Scalar::round_up(shape.radius_about(center.widen())))
}

pub(super) fn support_of<V: Vector>(shape: &ShapeView<V::Wide>, direction: V) -> V {
    let direction = direction.widen().normalized().unwrap_or(V::Wide::AXES[0]);
    match shape {
        ShapeView::Convex(proxy) => V::narrow(proxy.support(direction)),
        _ => V::splat(V::Scalar::from_f64(f64::NAN)),
    }
}

/// Implements [`Convex`] on `Type<V>` or `Type<V, G>` from its view.
macro_rules! impl_convex {
    ($type:ident $(<$inner:ident>)?) => {
        impl<V: $crate::Vector $(, $inner: $crate::shapes::Convex<V> + $crate::shapes::Geometry<V>)?>
            $crate::shapes::Convex<V> for $type<V $(, $inner)?>
        {
            fn support(&self, direction: V) -> V {
                $crate::shapes::kernels::support(&$crate::shapes::AsShapeView::view(self), direction)
            }
        }
    };
}
pub(crate) use impl_convex;

impl<V: Vector, G: Geometry<V> + ?Sized> From<Rc<G>> for Shape<V> {
    fn from(shape: Rc<G>) -> Self {
        G::to_shape(&shape)
    }
}

impl<V: Vector, G: Geometry<V> + ?Sized> From<Arc<G>> for Shape<V> {
    fn from(shape: Arc<G>) -> Self {
        G::to_shape(&shape)
    }
}
