//! `move_and_slide`: the way from a user's types to the character, and back.

use super::character::Character;
use super::collide_and_slide::Path;
use super::mover::Mover;
use super::{MoveHit, Moved, Slide};
use crate::math::{Scalar, Vector, Wide, clamp, max, min};
use crate::shapes::{Geometry, ShapeView};
use crate::world::search::FilteredScene;
use crate::world::{CollisionWorld, KeyFilter, kernels};
use core::hash::Hash;

/// The skin as a fraction of the width: too thin to see, and far thicker than rounding.
const SKIN_FRACTION: f64 = 1.0 / 256.0;

/// Far from the origin the skin grows up to this fraction of the width. It passes that only where
/// it would be under a quarter of what rounding calls for.
const MAX_SKIN_FRACTION: f64 = 0.04;

/// The least skin that the solvers for curved shapes can keep, as a fraction of the width.
const MIN_SKIN_FRACTION: f64 = 1.0 / (1u32 << 18) as f64;

/// A [`Slide`] in `f64`, with lengths that are finite and not negative.
pub(super) struct SlideConfig<W> {
    /// A unit vector; or zero, which makes every surface a wall.
    pub up: W,
    pub max_slope: f64,
    pub step_height: Option<f64>,
    pub snap_distance: Option<f64>,
    pub one_way_depth: f64,
}

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// How far a character gets when it tries to move by `motion`, gravity included.
    ///
    /// It slides along walls, ceilings and steep slopes, walks up gentle slopes and steps at full
    /// speed, and keeps to the ground unless `motion` points upward. Before that, it is carried by what
    /// it is [riding](Slide::riding), and pushed out of what it starts in. The world does not change: add the translation to the character's position.
    /// If the character is in the world too, exclude it with the filter.
    ///
    /// A motion that is not finite counts as zero.
    ///
    /// ```
    /// use carom::{glam::Vec2, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("floor", Aabb::new(Vec2::new(-9.0, -1.0), Vec2::new(9.0, 0.0)))?;
    ///
    /// let player = Capsule::new(Vec2::new(0.0, 0.5), Vec2::new(0.0, 1.7), 0.3);
    /// let motion = Vec2::new(2.0, -1.0);
    /// let moved = world.move_and_slide(&player, motion, &Slide::up(Vec2::Y), Filter::all());
    /// assert!(moved.grounded && moved.translation.abs_diff_eq(Vec2::new(2.0, -0.2), 0.01));
    /// assert_eq!(world.key_of(&moved.hits()[0]), Some("floor"));
    /// # Ok::<(), carom::Error>(())
    /// ```
    #[must_use = "nothing moves until the translation is applied"]
    #[doc(alias("collide_and_slide", "move_shape"))]
    pub fn move_and_slide(
        &self,
        shape: &impl Geometry<V>,
        motion: V,
        settings: &Slide<V>,
        filter: impl KeyFilter<K>,
    ) -> Moved<V> {
        self.filtered(&filter, |scene| {
            kernels::move_and_slide(scene, &shape.view(), motion, settings)
        })
    }
}

pub(crate) fn move_and_slide<V: Vector>(
    scene: &FilteredScene<V>,
    shape: &ShapeView<V::Wide>,
    motion: V,
    settings: &Slide<V>,
) -> Moved<V> {
    let motion = if motion.is_finite() { motion } else { V::ZERO }.widen();
    let length = |given: V::Scalar| clamp(given.to_f64(), 0.0, f64::from(f32::MAX));
    let up = settings.up_direction().widen().normalized().unwrap_or(V::Wide::ZERO);
    let config = SlideConfig {
        up,
        max_slope: settings.max_slope().to_f64(),
        step_height: settings.step_height().map(length),
        snap_distance: settings.snap_distance().map(length),
        one_way_depth: length(settings.one_way_depth()),
    };
    let mut mover = Mover::new(scene, shape, V::Scalar::EPSILON.to_f64());
    mover.fit_skin(settings.skin().map(length), motion.length());

    let (mut path, mut turn) = (Path::starting_at(V::Wide::ZERO), 0.0);
    if let Some(ground) = &settings.ground
        && let Some(carry) = ground.carry(scene, up)
    {
        let pose = |slot: u32| &scene.scene.entries[slot as usize].pose;
        mover.ride(&mut path, ground.slot(), &carry, up, &|slot| pose(slot) == pose(ground.slot()));
        turn = carry.turn;
    }
    let carried = path.offset;
    let outcome = Character::slide(&mut mover, &mut path, motion, &config);

    let hit = |hit| MoveHit::new(scene.scene, hit);
    let ground = outcome.ground.as_ref().map(|ground| hit(ground).anchored_at(outcome.feet));
    let is_ground = |hit| outcome.ground.is_some_and(|ground| ground.is_same_surface(hit));
    let mut moved = Moved::new(up, outcome.slope_cos, ground);
    for each in &path.hits {
        moved.add_hit(ground.filter(|_| is_ground(each)).unwrap_or_else(|| hit(each)));
    }
    (moved.translation, moved.carried) = (V::narrow(path.offset), V::narrow(carried));
    (moved.crushed, moved.turn) = (outcome.is_crushed, V::Scalar::from_f64(turn));
    moved
}

impl<W: Wide> Mover<'_, W> {
    /// Takes the skin that was `asked` for, or else the default, for a move of this `length`.
    #[inline(never)]
    fn fit_skin(&mut self, asked: Option<f64>, length: f64) {
        // A point has no size to go by, so its skin must last to wherever it may end up.
        let rounding = self.rounding_skin(if self.width > 0.0 { 0.0 } else { length });
        let least = min(rounding, max(self.width * MAX_SKIN_FRACTION, rounding / 4.0));
        let default = max(self.width * SKIN_FRACTION, least);
        let gap = asked.unwrap_or(default);
        self.set_skin(max(gap, max(least, self.width * MIN_SKIN_FRACTION)), gap, default);
    }
}
