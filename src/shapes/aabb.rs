//! The axis-aligned box as a shape.

use super::{Aabb, Core, Cuboid, Form, Formed, Geometry, Plain, convex_by_form};
use crate::Error;
use crate::math::{Vector, Wide};

/// Where an infinite side is put, so that unbounded boxes, such as a half-space's bounds, still
/// answer queries. It is beyond every `f32`.
const FAR: f64 = 1e39;

impl<V: Vector> Formed<V> for Aabb<V> {
    #[inline(always)]
    fn form(&self) -> Form<'_, V::Wide> {
        Form::convex_if(
            self.is_ordered(),
            Core::Cuboid(Cuboid::aligned(&finite(self.widen()))),
            0.0,
        )
    }

    #[inline(always)]
    fn plain(&self) -> Plain<'_, V> {
        Plain::Aabb(self)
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
        *self
    }

    #[inline]
    fn validate(&self) -> Result<(), Error> {
        self.check()
    }
}

convex_by_form!(Aabb);
