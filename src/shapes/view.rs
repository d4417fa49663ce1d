//! The few kinds of view that all shapes come down to, so that queries need no table of every pair
//! of shapes.

use super::{
    Aabb, Ball, Capsule, Composite, Cone, ConvexProxy, Core, Cylinder, Obb, Parallelogram, Plane,
    Polytope, Triangle,
};
use crate::math::{Transform, Vector, Wide};
use crate::shapes::kernels;

/// A shape as the queries see it: valid, in world space, and in `f64`.
#[derive(Clone, Copy)]
pub(crate) enum ShapeView<'a, W: Wide> {
    /// An empty or invalid shape, which touches nothing.
    Empty,
    Convex(ConvexProxy<'a, W>),
    HalfSpace(Plane<W>),
    Composite(Composite<'a, W>),
}

/// The commonest shapes as they are stored, unchecked, for the few tests that work on them exactly.
#[derive(Clone, Copy)]
pub(crate) enum Primitive<'a, V: Vector> {
    Ball(&'a Ball<V>),
    Capsule(&'a Capsule<V>),
    Aabb(&'a Aabb<V>),
    Obb(&'a Obb<V>),
    Parallelogram(&'a Parallelogram<V>),
    Triangle(&'a Triangle<V>),
    Cylinder(&'a Cylinder<V>),
    Cone(&'a Cone<V>),
    Hull(&'a Polytope<V::Wide>),

    Other,
}

impl<'a, W: Wide> ShapeView<'a, W> {
    #[inline(always)]
    pub fn convex_if(valid: bool, core: Core<'a, W>, radius: f64) -> Self {
        if valid { Self::Convex(ConvexProxy { core, radius }) } else { Self::Empty }
    }

    #[inline(always)]
    pub fn point(point: W) -> Self {
        Self::convex_if(point.is_finite(), Core::Point(point), 0.0)
    }

    #[inline(never)]
    pub fn transformed(&self, transform: &Transform<W>) -> Self {
        self.transformed_inline(transform)
    }

    /// For a caller that knows the kind of shape, so that only its own few lines remain.
    #[inline(always)]
    pub fn transformed_inline(&self, transform: &Transform<W>) -> Self {
        match self {
            _ if !transform.is_valid() => Self::Empty,
            Self::Empty => Self::Empty,
            Self::Convex(proxy) => Self::Convex(proxy.transformed(transform)),
            Self::HalfSpace(plane) => Self::HalfSpace(plane.transformed(transform)),
            Self::Composite(composite) => composite.transformed(transform),
        }
    }

    /// NaN when the shape is empty.
    #[inline(never)]
    pub fn bounds(&self) -> Aabb<W> {
        self.bounds_inline()
    }

    /// For a caller that knows the kind of shape.
    #[inline(always)]
    pub fn bounds_inline(&self) -> Aabb<W> {
        match self {
            Self::Empty => Aabb { min: W::splat(f64::NAN), max: W::splat(f64::NAN) },
            Self::Convex(proxy) => proxy.core.bounds().grown(proxy.radius),
            Self::HalfSpace(_) => Aabb::everywhere(),
            Self::Composite(composite) => kernels::composite_bounds(composite),
        }
    }

    /// A point near the middle.
    pub fn center(&self) -> W {
        match self {
            Self::Empty => W::splat(f64::NAN),
            Self::Convex(proxy) => proxy.core.center(),
            Self::HalfSpace(plane) => plane.point,
            Self::Composite(composite) => composite.center(),
        }
    }

    /// A distance from `point` that holds the whole shape.
    pub fn radius_about(&self, point: W) -> f64 {
        match self {
            Self::Empty => f64::NAN,
            Self::Convex(proxy) => proxy.core.radius_about(point) + proxy.radius,
            Self::HalfSpace(_) => f64::INFINITY,
            Self::Composite(composite) => composite.radius_about(point),
        }
    }
}
