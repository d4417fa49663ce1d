//! The settings of a character.

use super::MoveHit;
use crate::math::{Scalar, Vector};
use core::f64::consts::FRAC_PI_4;

/// How a character moves in [`move_and_slide`](crate::world::CollisionWorld::move_and_slide).
///
/// The defaults go by the size of the shape, so they suit any unit of length.
///
/// ```
/// use carom::{glam::Vec3, prelude::*};
///
/// let slide = Slide::up(Vec3::Y).with_max_slope(50_f32.to_radians()).with_step_height(0.5);
/// assert_eq!(slide.step_height(), Some(0.5));
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "CharacterController")]
pub struct Slide<V: Vector> {
    up: V,
    max_slope: V::Scalar,
    step_height: Option<V::Scalar>,
    snap_distance: Option<V::Scalar>,
    skin: Option<V::Scalar>,
    one_way_depth: V::Scalar,
    pub(super) ground: Option<MoveHit<V>>,
}

impl<V: Vector> Slide<V> {
    /// The default settings for a character whose head points along `up`, of any length.
    ///
    /// With an `up` of zero every surface is a wall, as a top-down game or a spaceship wants.
    #[doc(alias = "new")]
    pub fn up(up: V) -> Self {
        let max_slope = V::Scalar::from_f64(FRAC_PI_4);
        Self {
            up,
            max_slope,
            step_height: None,
            snap_distance: None,
            skin: None,
            one_way_depth: V::Scalar::ZERO,
            ground: None,
        }
    }

    /// Sets the steepest slope that can be stood on and climbed. The default is 45°.
    #[must_use]
    pub fn with_max_slope(self, radians: V::Scalar) -> Self {
        Self { max_slope: radians, ..self }
    }

    /// Sets the highest step that is walked up; 0 for none. The default is a quarter of the height.
    #[must_use]
    pub fn with_step_height(self, height: V::Scalar) -> Self {
        Self { step_height: Some(height), ..self }
    }

    /// Sets how far a character on the ground is pulled down to stay on it; 0 for not at all.
    ///
    /// The default is enough for a step down, and for a run down the steepest slope.
    #[must_use]
    pub fn with_snap_distance(self, distance: V::Scalar) -> Self {
        Self { snap_distance: Some(distance), ..self }
    }

    /// Sets the gap that the character keeps from every surface. The default is 1/256 of its width.
    ///
    /// With 0 it rests exactly on floors, and enters gaps of exactly its own size, as tile games want.
    #[must_use]
    pub fn with_skin(self, thickness: V::Scalar) -> Self {
        Self { skin: Some(thickness), ..self }
    }

    /// Sets how deep in a [one-way](crate::world::CollisionWorld::set_one_way) shape a character that is not
    /// rising is still lifted on to it. The default is 0, and more than its height counts as its height.
    ///
    /// A lift that rises between two moves needs this to catch a falling character: use a little more than it
    /// rises in a frame.
    #[must_use]
    pub fn with_one_way_depth(self, depth: V::Scalar) -> Self {
        Self { one_way_depth: depth, ..self }
    }

    /// Rides on what the character stood on after its last move, which is that move's
    /// [`ground`](super::Moved::ground).
    ///
    /// The move first carries the character as far as the point under it has moved since. Ground that was removed,
    /// inserted again or filtered out carries nothing.
    ///
    /// ```
    /// use carom::{glam::{Vec2, vec2}, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert("raft", Aabb::new(vec2(-2.0, -1.0), vec2(2.0, 0.0)))?;
    /// let (player, slide) = (Ball::new(Vec2::Y * 0.502, 0.5), Slide::up(Vec2::Y));
    /// let last = world.move_and_slide(&player, Vec2::ZERO, &slide, Filter::all());
    ///
    /// world.set_pose("raft", Pose::from_translation(vec2(3.0, 1.0)))?;
    /// let moved = world.move_and_slide(&player, Vec2::ZERO, &slide.riding(last.ground()), Filter::all());
    /// assert!(moved.grounded && moved.carried == vec2(3.0, 1.0));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "moving platform")]
    pub fn riding(self, ground: Option<&MoveHit<V>>) -> Self {
        Self { ground: ground.copied(), ..self }
    }

    /// The way up, as it was given to [`up`](Self::up).
    #[doc(alias = "up")]
    pub fn up_direction(&self) -> V {
        self.up
    }

    /// The steepest slope that can be stood on, in radians.
    pub fn max_slope(&self) -> V::Scalar {
        self.max_slope
    }

    /// The step height, if it was set.
    pub fn step_height(&self) -> Option<V::Scalar> {
        self.step_height
    }

    /// The snap distance, if it was set.
    pub fn snap_distance(&self) -> Option<V::Scalar> {
        self.snap_distance
    }

    /// The skin, if it was set.
    pub fn skin(&self) -> Option<V::Scalar> {
        self.skin
    }

    /// How deep in a one-way shape a character is lifted on to it.
    pub fn one_way_depth(&self) -> V::Scalar {
        self.one_way_depth
    }
}
