//! Rays.

use crate::Error;
use crate::math::tolerance::TOUCHING;
use crate::math::{
    MapInline, Numbers, Scalar, Stretch, Transform, Vector, Wide, approx_by_fields, check_point,
    check_size,
};

/// A half-line, or a stretch of one, to cast at shapes.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let ball = Ball::new(Vec3::X * 5.0, 1.0);
/// let ray = Ray::new(Vec3::ZERO, Vec3::X);
/// assert_eq!(cast_ray(&ray, &ball).unwrap().distance, 4.0);
/// assert!(cast_ray(&ray.with_max_distance(3.0), &ball).is_none());
///
/// let from_inside = Ray::new(ball.center, Vec3::X);
/// assert_eq!(cast_ray(&from_inside, &ball).unwrap().distance, 0.0);
/// assert_eq!(cast_ray(&from_inside.finding_exits(), &ball).unwrap().distance, 1.0);
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray<V: Vector> {
    /// It is a little longer than the ray: enough to reach what the ray's end rounds to. Its length is negative
    /// unless it [can hit](RayInput::can_hit), so that a ray is checked once, however many shapes it is cast at.
    pub(crate) input: RayInput<V::Wide>,
    pub(crate) length: f64,
}

/// A ray as the queries see it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct RayInput<W> {
    pub origin: W,
    /// Unit, unless it was zero or not finite.
    pub direction: W,
    pub max_distance: f64,
    pub ignores_back_faces: bool,
    pub finds_exits: bool,
}

impl<V: Vector> Ray<V> {
    /// An endless ray. The direction is normalised; if it is zero, the ray hits nothing.
    #[inline]
    pub fn new(origin: V, direction: V) -> Self {
        Self::from_input(RayInput::new(origin.widen(), direction.widen(), f64::INFINITY))
    }

    /// The ray that starts at `from` and ends at `to`.
    #[inline]
    pub fn between(from: V, to: V) -> Self {
        let offset = to.widen() - from.widen();
        Self::from_input(RayInput::new(from.widen(), offset, offset.length()))
    }

    /// The same ray, ending `distance` from its origin.
    #[inline]
    #[must_use]
    pub fn with_max_distance(self, distance: V::Scalar) -> Self {
        Self::from_input(RayInput { max_distance: distance.to_f64(), ..self.input })
    }

    /// The same ray, passing through the back of a 3D triangle, a mesh or a polyline.
    ///
    /// A triangle's front is the side from which its corners run anticlockwise. An edge's front is
    /// on its right, which is the outside of an anticlockwise outline.
    #[inline]
    #[must_use]
    pub fn ignoring_back_faces(mut self) -> Self {
        self.input.ignores_back_faces = true;
        self
    }

    /// The same ray, but from inside a solid it hits where it leaves, with the outward normal
    /// there, and not at distance 0.
    #[inline]
    #[must_use]
    pub fn finding_exits(mut self) -> Self {
        self.input.finds_exits = true;
        self
    }

    /// Where the ray starts.
    #[inline]
    pub fn origin(&self) -> V {
        V::narrow(self.input.origin)
    }

    /// The unit direction.
    #[inline]
    pub fn direction(&self) -> V {
        V::narrow(self.input.direction)
    }

    /// How far the ray reaches; +∞ unless it was limited.
    #[inline]
    pub fn max_distance(&self) -> V::Scalar {
        V::Scalar::from_f64(self.length)
    }

    /// Whether [`ignoring_back_faces`](Self::ignoring_back_faces) was called.
    pub fn ignores_back_faces(&self) -> bool {
        self.input.ignores_back_faces
    }

    /// Whether [`finding_exits`](Self::finding_exits) was called.
    pub fn finds_exits(&self) -> bool {
        self.input.finds_exits
    }

    /// The point that is `distance` along the ray.
    #[inline]
    pub fn point_at(&self, distance: V::Scalar) -> V {
        V::narrow(self.input.at(distance.to_f64()))
    }

    #[inline(always)]
    pub(crate) fn from_input(input: RayInput<V::Wide>) -> Self {
        let (length, stretch) =
            (input.max_distance, 1.0 + 0.5 * V::Scalar::EPSILON.to_f64() + TOUCHING);
        let max_distance = if input.can_hit() { length * stretch } else { -1.0 };
        Self { input: RayInput { max_distance, ..input }, length }
    }

    /// The ray as the queries take it, if it can hit. Reading a fresh copy would stall the processor.
    #[inline(always)]
    pub(crate) fn as_input(&self) -> Option<&RayInput<V::Wide>> {
        (self.input.max_distance >= 0.0).then_some(&self.input)
    }

    /// Checks the ray. One that fails hits nothing.
    ///
    /// # Errors
    /// If the origin or direction is not finite, or the maximum distance is NaN or negative.
    pub fn validate(&self) -> Result<(), Error> {
        check_point("ray origin", self.input.origin)?;
        check_point("ray direction", self.input.direction)?;
        if self.length == f64::INFINITY {
            return Ok(());
        }
        check_size("ray max distance", self.length)
    }
}

impl<W: Wide> RayInput<W> {
    #[inline]
    pub fn new(origin: W, direction: W, max_distance: f64) -> Self {
        let direction = direction.normalized().unwrap_or(direction);
        Self { origin, direction, max_distance, ignores_back_faces: false, finds_exits: false }
    }

    #[inline(always)]
    pub fn at(&self, distance: f64) -> W {
        self.origin + self.direction * distance
    }

    /// Whether the ray is valid and has a direction.
    #[inline(always)]
    pub fn can_hit(&self) -> bool {
        (self.origin + self.direction).is_finite()
            & (self.direction != W::ZERO)
            & (self.max_distance >= 0.0)
    }

    /// The same ray in `transform`'s own space, where distances are divided by its scale.
    #[inline(always)]
    pub fn within(&self, transform: &Transform<W>) -> Self {
        let [origin, direction] = [self.origin - transform.translation, self.direction]
            .map_inline(|vector| transform.rotation.inverse_apply(vector));
        // Few poses have a scale, and all that follows would wait for the division.
        if transform.scale == 1.0 {
            return Self { origin, direction, ..*self };
        }
        let (origin, max_distance) =
            (origin / transform.scale, self.max_distance / transform.scale);
        Self { origin, direction, max_distance, ..*self }
    }

    /// The same ray before a stretch, and the factor from its distances to these.
    #[inline(always)]
    pub fn unstretched(&self, by: &Stretch<W>) -> (Self, f64) {
        let way = by.local_point(self.direction);
        let length = way.length();
        let (origin, unit) = (by.local_point(self.origin), 1.0 / length);
        (
            Self {
                origin,
                direction: way * unit,
                max_distance: self.max_distance * length,
                ..*self
            },
            unit,
        )
    }
}

impl<V: Vector> Numbers<V> for Ray<V> {
    fn agree(&self, other: &Self, close: &dyn Fn(V::Scalar, V::Scalar) -> bool) -> bool {
        self.origin().agree(&other.origin(), close)
            && self.direction().agree(&other.direction(), close)
            && close(self.max_distance(), other.max_distance())
            && self.ignores_back_faces() == other.ignores_back_faces()
            && self.finds_exits() == other.finds_exits()
    }
}

approx_by_fields!(Ray by hand);
