//! Convex hulls.

mod build;
mod exact;
mod merge;
mod order;
mod outside_sets;
mod quickhull;

pub(crate) use build::hull_of;
#[cfg(feature = "cook")]
pub(crate) use build::{hull_triangles, vector_area};
pub(crate) use exact::{orient2d, orient3d};

use super::{AsShapeView, Core, Geometry, Polytope, Primitive, ShapeView, impl_convex};
use crate::Error;
use crate::math::{Transform, Vector, check_points};
use crate::shapes::kernels;
use alloc::{sync::Arc, vec::Vec};

/// A hull has two triangles for each vertex, and more while it is built. They are numbered in 32 bits.
const MAX_POINTS: usize = 1 << 28;

/// The smallest convex shape around a set of points. Cloning shares its data.
///
/// ```
/// use carom::{glam::vec2, prelude::*};
///
/// let points = [vec2(0.0, 0.0), vec2(0.0, 2.0), vec2(0.5, 0.5), vec2(1.0, 1.0), vec2(2.0, 0.0)];
/// let hull = ConvexHull::from_points(&points)?;
/// assert!(hull.points().eq([vec2(0.0, 0.0), vec2(2.0, 0.0), vec2(0.0, 2.0)]));
/// assert_eq!(hull.measure(), 2.0);
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Debug, Clone)]
#[doc(alias("ConvexPolygon", "ConvexPolyhedron"))]
pub struct ConvexHull<V: Vector> {
    pub(super) polytope: Arc<Polytope<V::Wide>>,
}

impl<V: Vector> ConvexHull<V> {
    /// The exact hull of `points`, in about O(n log n) time.
    ///
    /// The points may repeat, or lie in one plane, on one line or in one place. Their order makes
    /// no difference.
    ///
    /// # Errors
    /// If there are no points, or more than 32-bit indices allow (2²⁸), or one is not finite.
    pub fn from_points(points: &[V]) -> Result<Self, Error> {
        kernels::new_hull(points)
    }

    /// The corners: those of the given points that are not within the hull, a face or an edge.
    ///
    /// In 2D they run anticlockwise.
    #[doc(alias("corners", "vertices"))]
    pub fn points(&self) -> impl ExactSizeIterator<Item = V> + DoubleEndedIterator + Clone {
        self.polytope.points().iter().map(|&point| V::narrow(point))
    }

    /// Each face's corners, as indices into [`points`](Self::points), anticlockwise from outside.
    ///
    /// In 2D a face is an edge. In 3D, corners that are exactly in one plane make one face. A flat
    /// hull has two opposite faces; a point, or a segment in 3D, has none.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.polytope.normals().len()).map(|face| self.polytope.face_vertices(face))
    }

    /// The unit outward normal of each of the [`faces`](Self::faces); zero for one too thin to tell.
    pub fn normals(&self) -> impl ExactSizeIterator<Item = V> + Clone {
        self.polytope.normals().iter().map(|&normal| V::narrow(normal))
    }
}

#[cfg(feature = "cook")]
impl<V: Vector> ConvexHull<V> {
    /// The hull of finite points, at least one, that `V` holds exactly.
    pub(crate) fn around(points: &[V::Wide]) -> Self {
        Self { polytope: Arc::new(hull_of(points)) }
    }

    pub(crate) fn widened(&self) -> ConvexHull<V::Wide> {
        ConvexHull { polytope: self.polytope.clone() }
    }
}

/// Checks a set of points to fit a shape around.
pub(crate) fn widen_points<V: Vector>(points: &[V]) -> Result<Vec<V::Wide>, Error> {
    check_points("point", points)?;
    match points.len() {
        0 => Err(Error::TooFew { name: "points", count: 0, least: 1 }),
        1..=MAX_POINTS => Ok(points.iter().map(|point| point.widen()).collect()),
        _ => Err(Error::TooMany { name: "points", limit: MAX_POINTS }),
    }
}

impl<V: Vector> AsShapeView<V> for ConvexHull<V> {
    #[inline]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        ShapeView::convex_if(true, Core::Hull(&self.polytope, Transform::IDENTITY), 0.0)
    }

    #[inline(always)]
    fn primitive(&self) -> Primitive<'_, V> {
        Primitive::Hull(&self.polytope)
    }
}

impl<V: Vector> Geometry<V> for ConvexHull<V> {
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}

impl_convex!(ConvexHull);
