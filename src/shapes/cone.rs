//! Cones.

use super::{AsShapeView, Core, Geometry, Primitive, ShapeView, TruncatedCone, impl_convex};
use crate::Error;
use crate::math::{
    Scalar, Vector, Vector3, Wide, approx_by_fields, check_point, check_size, only_in,
};

/// A solid cone, in 3D. If the apex is on the base it is a disc that faces along y.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cone<V: Vector> {
    /// The centre of the flat end.
    pub base: V,
    /// The tip.
    pub apex: V,
    /// The radius of the flat end.
    pub radius: V::Scalar,
}

impl<V: Vector3> Cone<V> {
    /// The cone from a disc around `base` to `apex`.
    #[inline]
    pub const fn new(base: V, apex: V, radius: V::Scalar) -> Self {
        Self { base, apex, radius }
    }
}

impl<V: Vector> AsShapeView<V> for Cone<V> {
    #[inline(always)]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        let cone = TruncatedCone::new::<V::Scalar>(
            [self.base.widen(), self.apex.widen()],
            [self.radius.to_f64(), 0.0],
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
        if V::DIM == 3 { Primitive::Cone(self) } else { Primitive::Other }
    }
}

impl<V: Vector> Geometry<V> for Cone<V> {
    #[inline(always)]
    fn validate(&self) -> Result<(), Error> {
        only_in::<V>(3)?;
        check_point("cone base", self.base)?;
        check_point("cone apex", self.apex)?;
        check_size("cone radius", self.radius)
    }
}

impl_convex!(Cone);
approx_by_fields!(Cone { base, apex; radius });
