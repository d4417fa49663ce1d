//! The axis-aligned box as a shape.

use super::{Aabb, AsShapeView, Core, Cuboid, Geometry, Primitive, ShapeView, impl_convex};
use crate::Error;
use crate::math::{Scalar, Vector, Wide};

/// Where an infinite side is put, so that unbounded boxes, such as a half-space's bounds, still
/// answer queries. It is beyond every `f32`.
const FAR: f64 = 1e39;

impl<V: Vector> AsShapeView<V> for Aabb<V> {
    #[inline(always)]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        ShapeView::convex_if(
            self.is_ordered(),
            Core::Cuboid(Cuboid::aligned(&finite(self.widen()))),
            0.0,
        )
    }

    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        Primitive::Aabb(self)
    }
}

#[inline(always)]
fn finite<W: Wide>(aabb: Aabb<W>) -> Aabb<W> {
    let tame = |corner: W| {
        W::from_fn(|i| if corner[i].is_infinite() { FAR.copysign(corner[i]) } else { corner[i] })
    };
    Aabb { min: tame(aabb.min), max: tame(aabb.max) }
}

impl<V: Vector> Geometry<V> for Aabb<V> {
    #[inline]
    fn aabb(&self) -> Aabb<V> {
        let nan = V::splat(V::Scalar::from_f64(f64::NAN));
        if self.is_ordered() { *self } else { Aabb { min: nan, max: nan } }
    }

    #[inline]
    fn validate(&self) -> Result<(), Error> {
        self.check()
    }
}

impl_convex!(Aabb);
