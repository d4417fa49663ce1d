//! Convex shapes with rounded corners.

use super::{Convex, Form, Formed, Geometry, convex_by_form};
use crate::Error;
use crate::math::{Scalar, Vector, approx_by_fields, check_size};

/// Every point within a radius of a convex shape, which makes it larger and rounds its corners.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let button = Rounded::new(Aabb::new(Vec2::ZERO, Vec2::ONE), 0.5);
/// assert!(contains_point(&button, Vec2::new(1.5, 1.0)));
/// assert!(!contains_point(&button, Vec2::new(1.5, 1.5)));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rounded<V: Vector, G> {
    pub(crate) shape: G,
    pub(crate) radius: V::Scalar,
}

impl<V: Vector, G: Convex<V> + Geometry<V>> Rounded<V, G> {
    /// `shape`, grown by `radius` in every direction.
    #[inline]
    pub const fn new(shape: G, radius: V::Scalar) -> Self {
        Self { shape, radius }
    }
}

impl<V: Vector, G> Rounded<V, G> {
    /// The shape before rounding.
    pub fn shape(&self) -> &G {
        &self.shape
    }

    /// How far the surface is from that shape.
    pub fn radius(&self) -> V::Scalar {
        self.radius
    }
}

impl<V: Vector, G: Geometry<V>> Formed<V> for Rounded<V, G> {
    #[inline]
    fn form(&self) -> Form<'_, V::Wide> {
        let Form::Convex(body) = self.shape.form() else { return Form::Empty };
        let valid = check_size("rounding radius", self.radius).is_ok();
        Form::convex_if(valid, body.core, body.radius + self.radius.to_f64())
    }
}

impl<V: Vector, G: Geometry<V>> Geometry<V> for Rounded<V, G> {
    fn validate(&self) -> Result<(), Error> {
        self.shape.validate()?;
        check_size("rounding radius", self.radius)
    }
}

convex_by_form!(Rounded<G>);
approx_by_fields!(Rounded<G> { shape; radius });
