//! Convex hulls.

use super::{Core, Form, Formed, Geometry, Polytope, convex_by_form};
use crate::Error;
use crate::math::{Frame, Vector, check_points};
use alloc::sync::Arc;

/// The smallest convex shape around a set of points. Cloning shares its data.
#[derive(Debug, Clone)]
pub struct ConvexHull<V: Vector> {
    polytope: Arc<Polytope<V::Wide>>,
}

impl<V: Vector> ConvexHull<V> {
    /// The hull of `points`.
    ///
    /// # Errors
    /// If there are no points, or one is not finite.
    pub fn from_points(points: &[V]) -> Result<Self, Error> {
        check_points("hull point", points)?;
        if points.is_empty() {
            return Err(Error::TooFew { name: "points", count: 0, least: 1 });
        }
        let points = points.iter().map(|point| point.widen()).collect();
        Ok(Self { polytope: Arc::new(Polytope::new(points, &[])) })
    }
}

impl<V: Vector> Formed<V> for ConvexHull<V> {
    #[inline]
    fn form(&self) -> Form<'_, V::Wide> {
        Form::convex_if(true, Core::Hull(&self.polytope, Frame::IDENTITY), 0.0)
    }
}

impl<V: Vector> Geometry<V> for ConvexHull<V> {
    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }
}

convex_by_form!(ConvexHull);
