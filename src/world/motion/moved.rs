//! The result of a character's move.

use super::MoveHit;
use super::hit::Hits;
use crate::math::planes::{PlaneConstraint, solve_many_planes};
use crate::math::{Scalar, Vector, Wide, max};

/// The result of [`move_and_slide`](crate::world::CollisionWorld::move_and_slide).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Moved<V: Vector> {
    /// What to add to the character's position.
    pub translation: V,
    /// The part of that which came from [riding](super::Slide::riding).
    pub carried: V,
    /// Whether it ends on something that it can stand on.
    pub grounded: bool,
    /// Whether it met a surface that faces down, within the slope limit.
    pub hit_ceiling: bool,
    /// Whether it met a surface that is neither ground nor ceiling.
    pub hit_wall: bool,
    /// Whether it started in something, with no short way out. It then moves only where it gets no deeper.
    pub crushed: bool,
    pub(super) turn: V::Scalar,
    up: V::Wide,
    /// The cosine of the steepest slope that can be stood on.
    slope_cos: f64,
    ground: Option<MoveHit<V>>,
    hits: Hits<MoveHit<V>>,
}

impl<V: Vector> Moved<V> {
    /// A move that has gone nowhere and met nothing so far.
    #[inline(always)]
    pub(super) fn new(up: V::Wide, slope_cos: f64, ground: Option<MoveHit<V>>) -> Self {
        Self {
            translation: V::ZERO,
            carried: V::ZERO,
            grounded: ground.is_some(),
            hit_ceiling: false,
            hit_wall: false,
            crushed: false,
            turn: V::Scalar::ZERO,
            up,
            slope_cos,
            ground,
            hits: Hits::new(),
        }
    }

    pub(super) fn add_hit(&mut self, hit: MoveHit<V>) {
        self.hit_ceiling |= hit.normal.widen().dot(self.up) <= -self.slope_cos;
        self.hit_wall |= self.is_wall(&hit);
        self.hits.push(hit);
    }

    fn is_wall(&self, hit: &MoveHit<V>) -> bool {
        hit.normal.widen().dot(self.up).abs() < self.slope_cos && self.ground.as_ref() != Some(hit)
    }

    /// The surfaces that it started in or met, each once and in order. The ground is among them.
    pub fn hits(&self) -> &[MoveHit<V>] {
        &self.hits
    }

    /// What the character ends up standing on. On a step's edge, the normal is that of the step's top.
    pub fn ground(&self) -> Option<&MoveHit<V>> {
        self.ground.as_ref()
    }

    /// The radians by which the ground that it rode has turned, right-handed about up. It is 0 in 2D.
    ///
    /// Add it to the character's heading, to keep it facing the same way on a turntable.
    pub fn carried_turn(&self) -> V::Scalar {
        self.turn
    }

    /// The velocity for the next frame: this frame's, less what the surfaces stopped.
    ///
    /// That leaves no fall on the ground, no rise under a ceiling and no speed into a wall. It keeps level speed
    /// on the ground, and never adds speed or rise. A velocity that is not finite counts as zero.
    ///
    /// ```
    /// use carom::{glam::{Vec2, vec2}, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("floor", Aabb::new(vec2(-9.0, -1.0), vec2(9.0, 0.0)))?;
    ///
    /// let (player, velocity) = (Ball::new(Vec2::Y, 0.5), vec2(3.0, -60.0));
    /// let moved = world.move_and_slide(&player, velocity / 60.0, &Slide::up(Vec2::Y), Filter::all());
    /// assert_eq!(moved.clip(velocity), vec2(3.0, 0.0));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[must_use]
    pub fn clip(&self, velocity: V) -> V {
        let velocity = if velocity.is_finite() { velocity } else { V::ZERO }.widen();
        let walls: Hits<_> = self
            .hits
            .iter()
            .filter(|hit| self.is_wall(hit))
            .map(|hit| hit.normal.widen())
            .collect();
        V::narrow(clip(velocity, self.up, &walls, [self.grounded, self.hit_ceiling]))
    }
}

fn clip<W: Wide>(velocity: W, up: W, walls: &[W], [is_grounded, hit_ceiling]: [bool; 2]) -> W {
    let given_rise = velocity.dot(up);
    let is_stopped = if given_rise < 0.0 { is_grounded } else { hit_ceiling };
    let rise = if is_stopped { 0.0 } else { given_rise };
    // Running into a steep slope must not slow a fall, so the level part is stopped by itself first.
    let upright = walls.iter().filter_map(|&normal| (normal - up * normal.dot(up)).normalized());
    let mut planes: Hits<_> = upright.map(PlaneConstraint::through_origin).collect();
    let level = solve_many_planes(velocity - up * given_rise, &planes).unwrap_or(W::ZERO);

    planes.clear();
    planes.extend(walls.iter().copied().map(PlaneConstraint::through_origin));
    planes.push(PlaneConstraint { normal: -up, offset: -max(rise, 0.0) });
    planes.extend(is_grounded.then_some(PlaneConstraint::through_origin(up)));
    solve_many_planes(level + up * rise, &planes).unwrap_or(W::ZERO) + W::ZERO
}
