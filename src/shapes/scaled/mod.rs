//! Shapes that are stretched or mirrored.

mod convex;

use super::composite::{StretchedCompound, StretchedMesh};
use super::{AsShapeView, Composite, Geometry, Plane, Shape, ShapeView, ToShape, impl_convex};
use crate::Error;
use crate::math::{Scalar, Stretch, Transform, Vector, Wide, approx_by_fields, check_point};
use alloc::sync::Arc;
use core::fmt;

/// Any shape, stretched about the origin by a factor on each axis. A negative factor mirrors.
///
/// It shares the shape's data, so a mesh can stand in a level at hundreds of sizes. A scaled ball is an exact ellipse
/// or ellipsoid. Parts keep their numbers, and a mirrored mesh or polyline keeps its fronts outside. `G` may be a
/// reference. To place the result, put a [`Posed`](super::Posed) around it.
///
/// Making one allocates, so keep it from frame to frame.
///
/// ```
/// use carom::{glam::{Vec2, vec2}, prelude::*};
///
/// let ellipse = Scaled::new(Ball::new(Vec2::ZERO, 1.0), vec2(3.0, 1.0));
/// assert_eq!(cast_ray(&Ray::new(vec2(5.0, 0.0), -Vec2::X), &ellipse).unwrap().distance, 2.0);
///
/// let sword = Triangle::new(vec2(0.0, 0.9), vec2(2.0, 1.0), vec2(0.0, 1.1));
/// let facing_left = Scaled::new(&sword, vec2(-1.0, 1.0));
/// assert!(contains_point(&facing_left, vec2(-1.5, 1.0)));
/// ```
#[derive(Clone)]
#[doc(alias("mirror", "flip", "Ellipse", "Ellipsoid", "non-uniform scale"))]
pub struct Scaled<V: Vector, G> {
    shape: G,
    factors: V,
    /// How many lie one within the next, counting this.
    depth: usize,
    stretched: Result<Arc<dyn Stretched<V::Wide>>, Error>,
}

/// The most scalings that may lie one within the next.
const MAX_DEPTH: usize = 8;

/// Beyond the product of any two `f32`s, and short of where the solvers' products overflow.
const MAX_REACH: f64 = 1e78;

/// A shape once it is stretched. Behind this trait, its code is compiled only in programs that make one.
pub(crate) trait Stretched<W: Wide>: Send + Sync {
    fn view(&self) -> ShapeView<'_, W>;
}

impl<V: Vector, G: Geometry<V>> Scaled<V, G> {
    /// `shape`, with each coordinate multiplied by its factor.
    ///
    /// The result is invalid if a factor is zero or not finite, or more than eight scalings lie one within the next.
    pub fn new(shape: G, factors: V) -> Self {
        let source = shape.to_shape();
        Self {
            depth: source.scaling_depth() + 1,
            stretched: check_and_stretch(source, factors),
            shape,
            factors,
        }
    }
}

impl<V: Vector, G> Scaled<V, G> {
    /// The shape before scaling.
    pub fn shape(&self) -> &G {
        &self.shape
    }

    /// The factor on each axis.
    pub fn factors(&self) -> V {
        self.factors
    }

    pub(super) fn depth(&self) -> usize {
        self.depth
    }
}

fn check_and_stretch<V: Vector>(
    source: Shape<V>,
    factors: V,
) -> Result<Arc<dyn Stretched<V::Wide>>, Error> {
    source.validate()?;
    check_point("scale factor", factors)?;
    if factors.abs().min_element() == V::Scalar::ZERO {
        return Err(Error::Malformed { reason: "a scale factor is zero", index: None });
    } else if source.scaling_depth() >= MAX_DEPTH {
        return Err(Error::TooMany { name: "levels of nested scalings", limit: MAX_DEPTH });
    }
    let (bounds, by) = (source.view().bounds(), Stretch(factors.widen()));
    if bounds.check().is_ok() && by.bounds(&bounds).max_abs() > MAX_REACH {
        return Err(Error::Malformed { reason: "the scaled shape is too large", index: None });
    }
    Ok(stretch(source, by))
}

pub(super) fn stretch<V: Vector>(
    source: Shape<V>,
    by: Stretch<V::Wide>,
) -> Arc<dyn Stretched<V::Wide>> {
    let scale = by.0.max_abs();
    let is_even = by.0 == V::Wide::splat(scale);
    match source.view() {
        ShapeView::Convex(proxy) if !is_even => {
            convex::copy(&proxy, by).unwrap_or_else(|| convex::share(source.clone(), by))
        }
        ShapeView::HalfSpace(Plane { point, normal }) => {
            let normal = by.normal(normal).normalized().unwrap_or(normal);
            Arc::new(Plane { point: by.point(point), normal })
        }
        ShapeView::Composite(composite) if !is_even => match composite {
            Composite::Mesh(_) => Arc::new(StretchedMesh::new(source.clone(), by)),
            Composite::Compound(_) => Arc::new(StretchedCompound::new(source.clone(), by)),
        },
        _ => Arc::new(EvenlyScaled { source: source.clone(), scale }),
    }
}

struct EvenlyScaled<V: Vector> {
    source: Shape<V>,
    scale: f64,
}

impl<V: Vector> Stretched<V::Wide> for EvenlyScaled<V> {
    fn view(&self) -> ShapeView<'_, V::Wide> {
        self.source.view().transformed(&Transform { scale: self.scale, ..Transform::IDENTITY })
    }
}

impl<W: Wide> Stretched<W> for Plane<W> {
    fn view(&self) -> ShapeView<'_, W> {
        ShapeView::HalfSpace(*self)
    }
}

impl<V: Vector, G> AsShapeView<V> for Scaled<V, G> {
    #[inline]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        self.stretched.as_ref().map_or(ShapeView::Empty, |stretched| stretched.view())
    }
}

impl<V: Vector, G: Geometry<V>> Geometry<V> for Scaled<V, G> {
    fn validate(&self) -> Result<(), Error> {
        self.stretched.as_ref().map(drop).map_err(Error::clone)
    }
}

impl<V: Vector> Scaled<V, Shape<V>> {
    /// One that is too deep already is not wrapped again, which keeps nesting shallow.
    fn into_shape(self) -> Shape<V> {
        if self.depth > MAX_DEPTH + 1 {
            self.shape
        } else {
            Shape::Scaled(super::Nested::new(self))
        }
    }
}

impl<V: Vector, G: Geometry<V>> ToShape<V> for Scaled<V, G> {
    fn to_shape(&self) -> Shape<V> {
        let (shape, stretched) = (self.shape.to_shape(), self.stretched.clone());
        Scaled { shape, factors: self.factors, depth: self.depth, stretched }.into_shape()
    }
}

impl<V: Vector, G: Into<Shape<V>>> From<Scaled<V, G>> for Shape<V> {
    fn from(Scaled { shape, factors, depth, stretched }: Scaled<V, G>) -> Self {
        let shape = shape.into();
        if let Self::Scaled(inner) = &shape {
            let both = V::from_fn(|axis| factors[axis] * inner.factors[axis]);
            let merged = Scaled::new(inner.shape.clone(), both);
            if merged.stretched.is_ok() {
                return merged.into_shape();
            }
        }
        Scaled { shape, factors, depth, stretched }.into_shape()
    }
}

impl<V: Vector, G: PartialEq> PartialEq for Scaled<V, G> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.factors == other.factors
    }
}

impl<V: Vector, G: fmt::Debug> fmt::Debug for Scaled<V, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scaled")
            .field("shape", &self.shape)
            .field("factors", &self.factors)
            .finish()
    }
}

impl_convex!(Scaled<G>);
approx_by_fields!(Scaled<G> { shape, factors });
