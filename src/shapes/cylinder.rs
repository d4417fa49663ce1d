//! Cylinders.

use super::{AsShapeView, Core, Geometry, Primitive, ShapeView, TruncatedCone, impl_convex};
use crate::Error;
use crate::math::{
    Scalar, Vector, Vector3, Wide, approx_by_fields, check_point, check_size, only_in,
};

/// A solid cylinder with flat ends, in 3D. If the ends coincide it is a disc that faces along y.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cylinder<V: Vector> {
    /// The centre of one end.
    pub a: V,
    /// The centre of the other end.
    pub b: V,
    /// The distance from the axis to the side.
    pub radius: V::Scalar,
}

impl<V: Vector3> Cylinder<V> {
    /// The cylinder around the axis from `a` to `b`.
    #[inline]
    pub const fn new(a: V, b: V, radius: V::Scalar) -> Self {
        Self { a, b, radius }
    }
}

impl<V: Vector> AsShapeView<V> for Cylinder<V> {
    #[inline(always)]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        let cone = TruncatedCone::new::<V::Scalar>(
            [self.a.widen(), self.b.widen()],
            [self.radius.to_f64(); 2],
        );
        let sum = (cone.ends[0] + cone.ends[1]).sum() + cone.radii[0];
        ShapeView::convex_if(
            sum.is_finite() & (cone.radii[0] >= 0.0) & (V::DIM == 3),
            Core::TruncatedCone(cone),
            0.0,
        )
    }

    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        if V::DIM == 3 { Primitive::Cylinder(self) } else { Primitive::Other }
    }
}

impl<V: Vector> Geometry<V> for Cylinder<V> {
    #[inline(always)]
    fn validate(&self) -> Result<(), Error> {
        only_in::<V>(3)?;
        check_point("cylinder a", self.a)?;
        check_point("cylinder b", self.b)?;
        check_size("cylinder radius", self.radius)
    }
}

impl_convex!(Cylinder);
approx_by_fields!(Cylinder { a, b; radius });
