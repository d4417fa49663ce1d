//! One type for every shape.

use super::{Aabb, Ball, Capsule, Cone, ConvexHull, Custom, Cylinder, HalfSpace, Obb};
use super::{
    AsShapeView, Geometry, Parallelogram, Posed, Primitive, Rounded, Scaled, Segment, ShapeView,
    Triangle,
};
use super::{Compound, HeightField, Polygon, Polyline, Tiles, TriMesh};
use crate::Error;
use crate::math::Vector;
use crate::shapes::kernels;
use alloc::sync::Arc;
use core::ops::Deref;

/// A clone of a shape that borrows nothing, and shares its data.
pub(crate) trait ToShape<V: Vector> {
    fn to_shape(&self) -> Shape<V>;
}

/// Declares [`Shape`] from one list of the shapes that it holds as they are.
macro_rules! shape {
    ($($kind:ident),+ $(,)?) => {
        /// Any shape, for keeping different kinds together. Every shape converts with `into()`.
        ///
        /// ```
        /// use carom::{glam::Vec2, prelude::*};
        ///
        /// let shapes: [Shape<Vec2>; 2] =
        ///     [Ball::new(Vec2::ZERO, 1.0).into(), Aabb::new(Vec2::X, Vec2::splat(2.0)).into()];
        /// assert!(intersects(&shapes[0], &shapes[1]));
        /// ```
        #[derive(Debug, Clone)]
        #[non_exhaustive]
        pub enum Shape<V: Vector> {
            $(
                #[doc = concat!("See [`", stringify!($kind), "`].")]
                $kind($kind<V>),
            )+
            /// See [`Rounded`].
            Rounded(Nested<Rounded<V, Shape<V>>>),
            /// See [`Posed`]. A pose of a pose becomes one pose.
            Posed(Nested<Posed<V, Shape<V>>>),
            /// See [`Scaled`]. A scaling of a scaling becomes one scaling.
            Scaled(Nested<Scaled<V, Shape<V>>>),
        }

        $(
            impl<V: Vector> From<$kind<V>> for Shape<V> {
                #[inline]
                fn from(shape: $kind<V>) -> Self {
                    Self::$kind(shape)
                }
            }

            impl<V: Vector> ToShape<V> for $kind<V> {
                fn to_shape(&self) -> Shape<V> {
                    Shape::$kind(self.clone())
                }
            }
        )+

        macro_rules! for_any_kind {
            ($self:ident, $shape:ident => $work:expr) => {
                match $self {
                    $(Shape::$kind($shape) => $work,)+
                    Shape::Rounded(Nested($shape)) => $work,
                    Shape::Posed(Nested($shape)) => $work,
                    Shape::Scaled(Nested($shape)) => $work,
                }
            };
        }
    };
}

shape!(
    Aabb,
    Ball,
    Obb,
    Capsule,
    Parallelogram,
    Segment,
    Triangle,
    HalfSpace,
    Cylinder,
    Cone,
    ConvexHull,
    Custom,
    Polygon,
    Polyline,
    TriMesh,
    HeightField,
    Tiles,
    Compound,
);

/// Declares a method that reaches a shape of one kind, to change it in place.
macro_rules! editors {
    ($($name:ident: $kind:ident),+) => {
        impl<V: Vector> Shape<V> {$(
            #[doc = concat!("The [`", stringify!($kind), "`] that this is, under a pose or not, to change in place.")]
            pub fn $name(&mut self) -> Option<&mut $kind<V>> {
                match self {
                    Self::$kind(shape) => Some(shape),
                    Self::Posed(posed) if matches!(posed.shape, Self::$kind(_)) => posed.shape_mut().$name(),
                    _ => None,
                }
            }
        )+}
    };
}

editors!(
    as_tiles_mut: Tiles,
    as_tri_mesh_mut: TriMesh,
    as_polyline_mut: Polyline,
    as_height_field_mut: HeightField
);

/// A shape within a [`Shape`], which it dereferences to. Cloning shares it.
///
/// Only the conversions into `Shape` make one, which keeps nesting shallow.
#[derive(Debug, Clone)]
pub struct Nested<T>(Arc<T>);

impl<T> Nested<T> {
    pub(super) fn new(shape: T) -> Self {
        Self(Arc::new(shape))
    }
}

impl<T> Deref for Nested<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<V: Vector> Nested<Posed<V, Shape<V>>> {
    /// The shape under the pose, to change in place.
    pub(crate) fn shape_mut(&mut self) -> &mut Shape<V> {
        &mut Arc::make_mut(&mut self.0).shape
    }
}

impl<V: Vector, G: Into<Shape<V>>> From<Rounded<V, G>> for Shape<V> {
    fn from(Rounded { shape, radius }: Rounded<V, G>) -> Self {
        Self::Rounded(Nested(Arc::new(Rounded { shape: shape.into(), radius })))
    }
}

impl<V: Vector, G: Into<Shape<V>>> From<Posed<V, G>> for Shape<V> {
    fn from(Posed { shape, pose }: Posed<V, G>) -> Self {
        let posed = match shape.into() {
            // Two invalid poses may make a valid one, so an invalid one takes the place of both.
            Self::Posed(inner) => match (inner.pose.validate(), pose.validate()) {
                (Ok(()), Ok(())) => Posed::new(inner.shape.clone(), pose * inner.pose),
                (Ok(()), Err(_)) => Posed::new(inner.shape.clone(), pose),
                (Err(_), _) => return Self::Posed(inner),
            },
            shape => Posed::new(shape, pose),
        };
        Self::Posed(Nested(Arc::new(posed)))
    }
}

impl<V: Vector, G: Geometry<V>> ToShape<V> for Rounded<V, G> {
    fn to_shape(&self) -> Shape<V> {
        Rounded { shape: self.shape.to_shape(), radius: self.radius }.into()
    }
}

impl<V: Vector, G: Geometry<V>> ToShape<V> for Posed<V, G> {
    fn to_shape(&self) -> Shape<V> {
        Posed::new(self.shape.to_shape(), self.pose).into()
    }
}

impl<V: Vector> ToShape<V> for Shape<V> {
    fn to_shape(&self) -> Self {
        self.clone()
    }
}

impl<V: Vector> Shape<V> {
    #[inline(always)]
    pub(super) fn view_of_kind(&self) -> ShapeView<'_, V::Wide> {
        for_any_kind!(self, shape => shape.view())
    }

    pub(super) fn aabb_of_kind(&self) -> Aabb<V> {
        match self {
            // Its bounds are itself, even where they are infinite.
            Self::Aabb(aabb) => *aabb,
            _ => Aabb::enclosing(&self.view().bounds()),
        }
    }

    pub(super) fn validate_kind(&self) -> Result<(), Error> {
        for_any_kind!(self, shape => shape.validate())
    }
}

impl<V: Vector> AsShapeView<V> for Shape<V> {
    #[inline(always)]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        kernels::shape_view(self)
    }

    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        for_any_kind!(self, shape => shape.primitive())
    }
}

impl<V: Vector> Geometry<V> for Shape<V> {
    #[inline]
    fn aabb(&self) -> Aabb<V> {
        kernels::aabb(self)
    }

    #[inline]
    fn validate(&self) -> Result<(), Error> {
        kernels::validate(self)
    }
}
