//! Triangles.

use super::{AsShapeView, Core, Geometry, Primitive, ShapeView, impl_convex};
use crate::Error;
use crate::math::{Vector, Wide, approx_by_fields, check_point};

/// A filled triangle: a solid in 2D, a face with two sides in 3D.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Triangle<V: Vector> {
    /// The first corner.
    pub a: V,
    /// The second corner.
    pub b: V,
    /// The third corner.
    pub c: V,
}

impl<V: Vector> Triangle<V> {
    /// The triangle with these corners, in either winding.
    #[inline]
    pub const fn new(a: V, b: V, c: V) -> Self {
        Self { a, b, c }
    }
}

impl<V: Vector> AsShapeView<V> for Triangle<V> {
    #[inline(always)]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        let corners = [self.a.widen(), self.b.widen(), self.c.widen()];
        let sum = (corners[0] + corners[1] + corners[2]).sum();
        ShapeView::convex_if(sum.is_finite(), Core::Triangle(corners), 0.0)
    }

    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        Primitive::Triangle(self)
    }
}

impl<V: Vector> Geometry<V> for Triangle<V> {
    #[inline(always)]
    fn validate(&self) -> Result<(), Error> {
        check_point("triangle a", self.a)?;
        check_point("triangle b", self.b)?;
        check_point("triangle c", self.c)
    }
}

impl_convex!(Triangle);
approx_by_fields!(Triangle { a, b, c });
