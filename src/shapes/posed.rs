//! Shapes under a pose.

use super::{Aabb, AsShapeView, Core, Geometry, Pose, Primitive, ShapeView, impl_convex};
use crate::Error;
use crate::math::{Vector, approx_by_fields};
use crate::shapes::kernels;

/// Any shape, scaled, turned and moved without copying its data. `G` may be a reference.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let ball = Ball::new(Vec3::ZERO, 1.0);
/// let moved = Posed::new(&ball, Pose::from_translation(Vec3::X * 5.0).with_scale(2.0));
/// assert_eq!(distance(&ball, &moved), 2.0);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Posed<V: Vector, G> {
    pub(crate) shape: G,
    pub(crate) pose: Pose<V>,
}

impl<V: Vector, G> Posed<V, G> {
    /// `shape`, put where `pose` says.
    #[inline]
    pub const fn new(shape: G, pose: Pose<V>) -> Self {
        Self { shape, pose }
    }

    /// The shape before the pose.
    pub fn shape(&self) -> &G {
        &self.shape
    }

    /// Where the shape is put.
    pub fn pose(&self) -> Pose<V> {
        self.pose
    }

    /// Puts the shape somewhere else.
    pub fn set_pose(&mut self, pose: Pose<V>) {
        self.pose = pose;
    }
}

impl<V: Vector, G: Geometry<V>> AsShapeView<V> for Posed<V, G> {
    #[inline(always)]
    fn view(&self) -> ShapeView<'_, V::Wide> {
        let transform = &self.pose.transform;
        match self.shape.primitive() {
            // A hull has no pose of its own to combine with this one.
            Primitive::Hull(hull) => {
                ShapeView::convex_if(transform.is_valid(), Core::Hull(hull, *transform), 0.0)
            }
            _ => kernels::transformed(&self.shape.view(), transform),
        }
    }
}

impl<V: Vector, G: Geometry<V>> Geometry<V> for Posed<V, G> {
    fn aabb(&self) -> Aabb<V> {
        Aabb::enclosing(&kernels::bounds(&self.view()))
    }

    fn validate(&self) -> Result<(), Error> {
        self.shape.validate()?;
        self.pose.validate()
    }
}

impl_convex!(Posed<G>);
approx_by_fields!(Posed<G> { shape, pose });
