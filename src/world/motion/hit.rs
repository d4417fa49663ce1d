//! What a moving shape ran into.

use super::mover::CastHit;
use crate::math::{MapInline, Pose, Rotation, Transform, Vector, Wide, approx_by_fields};
use crate::shapes::Part;
use crate::world::CollisionWorld;
use crate::world::scene::Scene;
use crate::world::search::FilteredScene;
use core::fmt;
use glam::DVec3;
use smallvec::SmallVec;

/// The hits of one move. Few have more than fit in place.
pub(super) type Hits<H> = SmallVec<[H; 16]>;

/// A surface that a sliding or bouncing shape ran into.
///
/// [`CollisionWorld::key_of`] says whose it is.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct MoveHit<V: Vector> {
    /// Where the surface was hit.
    pub point: V,
    /// Its unit outward normal there.
    pub normal: V,
    /// The part of the shape that was hit.
    pub part: Part,
    slot: u32,
    generation: u32,
    /// What [riding](super::Slide::riding) needs: the shape's count of insertions, its pose, and the point that carries.
    insertions: u32,
    pose: Pose<V>,
    anchor: V::Wide,
}

approx_by_fields!(MoveHit { point, normal; ; part, slot, generation });

impl<V: Vector> PartialEq for MoveHit<V> {
    fn eq(&self, other: &Self) -> bool {
        let seen = |hit: &Self| (hit.point, hit.normal, hit.part, hit.slot, hit.generation);
        seen(self) == seen(other)
    }
}

impl<V: Vector> fmt::Debug for MoveHit<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MoveHit")
            .field("point", &self.point)
            .field("normal", &self.normal)
            .field("part", &self.part)
            .field("slot", &self.slot)
            .finish_non_exhaustive()
    }
}

impl<V: Vector> MoveHit<V> {
    #[inline(never)]
    pub(super) fn new(scene: &Scene<V>, hit: &CastHit<V::Wide>) -> Self {
        let CastHit { point, normal, part, slot, .. } = *hit;
        Self {
            point: V::narrow(point),
            normal: V::narrow(normal),
            part,
            slot,
            generation: scene.tags[slot as usize].generation,
            insertions: scene.notes[slot as usize].insertions,
            pose: scene.entries[slot as usize].pose,
            anchor: point,
        }
    }

    pub(super) fn anchored_at(self, anchor: V::Wide) -> Self {
        Self { anchor, ..self }
    }

    pub(in crate::world) fn slot(&self) -> u32 {
        self.slot
    }

    /// `None` if it carries nothing.
    pub(super) fn carry(&self, scene: &FilteredScene<V>, up: V::Wide) -> Option<Carry<V::Wide>> {
        let (slot, all) = (self.slot as usize, scene.scene);
        let now = all
            .entries
            .get(slot)
            .filter(|entry| entry.shape.is_some() && entry.pose != self.pose)?;
        let is_same = all.notes[slot].insertions == self.insertions && (scene.sees)(self.slot);
        is_same
            .then(|| motion_between(&self.pose.transform, &now.pose.transform, self.anchor, up))?
    }
}

/// How the ground has moved since it was stood on.
pub(super) struct Carry<W> {
    /// The motion of the anchor.
    pub shift: W,
    /// The radians about up.
    pub turn: f64,
    /// About the radians by which up has turned.
    pub tilt: f64,
}

#[inline(never)]
fn motion_between<W: Wide>(
    then: &Transform<W>,
    now: &Transform<W>,
    point: W,
    up: W,
) -> Option<Carry<W>> {
    let carry = now.point(then.local_point(point)) - point;
    let turn = now.rotation.compose(&then.rotation.inverse());
    let radians = if W::IS_2D || now.rotation == then.rotation {
        0.0
    } else {
        // The twist of a swing and twist decomposition.
        let [x, y, z, w] =
            Rotation::<DVec3> { axes: [0, 1, 2].map_inline(|i| turn.axes[i].to_3d()) }.quat();
        2.0 * libm::atan2(DVec3::new(x, y, z).dot(up.to_3d()), w)
    };
    let tilt = if now.rotation == then.rotation { 0.0 } else { turn.apply(up).distance(up) };
    carry.is_finite().then_some(Carry { shift: carry, turn: radians, tilt })
}

impl<V: Vector, K: Copy> CollisionWorld<V, K> {
    /// The key of the shape that a move through this world hit, unless it has been removed since.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// let player = Ball::new(Vec2::ZERO, 1.0);
    /// let moved = world.move_and_slide(&player, Vec2::X * 5.0, &Slide::up(Vec2::Y), Filter::all());
    /// assert_eq!(world.key_of(&moved.hits()[0]), Some("wall"));
    ///
    /// world.remove("wall");
    /// assert_eq!(world.key_of(&moved.hits()[0]), None);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn key_of(&self, hit: &MoveHit<V>) -> Option<K> {
        let tag = self.scene.tags.get(hit.slot as usize)?;
        (tag.generation == hit.generation && !tag.is_leaving).then(|| self.keys[hit.slot as usize])
    }
}
