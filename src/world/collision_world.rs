//! The world itself: keys, changes and updates.

use super::capacity::fit;
use super::kernels;
use super::key_table::{KeyTable, hash_of};
use super::pairing::PairUpdater;
use super::scene::Scene;
use super::{ContactEvent, Layers};
use crate::Error;
use crate::math::{Pose, Vector, check_point};
use crate::shapes::{Geometry, Shape};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;
use core::hash::Hash;

/// Shapes under your own keys, such as indices or entity ids. It has no dynamics.
///
/// Queries see every change at once. [`contacts`](Self::contacts), [`events`](Self::events) and
/// [`manifolds`](Self::manifolds) report the last [`update`](Self::update).
///
/// The same calls give the same answers in the same order, whatever the keys are, and a clone
/// carries on exactly as the original would.
///
/// ```
/// use carom::{glam::Vec2, prelude::*};
///
/// let mut world = CollisionWorld::new();
/// world.insert("player", Ball::new(Vec2::ZERO, 0.5))?;
/// world.insert_static("coin", Ball::new(Vec2::new(3.0, 0.0), 0.25))?;
///
/// world.set_pose("player", Pose::from_translation(Vec2::new(2.5, 0.0)))?;
/// world.update();
/// for event in world.events() {
///     if let ContactEvent::Started("player", item) = event {
///         world.remove(item);
///     }
/// }
/// assert!(!world.contains_key("coin"));
/// # Ok::<(), carom::Error>(())
/// ```
#[derive(Clone)]
pub struct CollisionWorld<V: Vector, K> {
    pub(super) scene: Scene<V>,
    /// The key in each slot, or the last one that was.
    pub(super) keys: Vec<K>,
    /// `keys` at the last update, if margins are used. A shape that has manifolds but touches nothing
    /// gives up its slot as soon as it is removed.
    pub(super) updated_keys: Vec<K>,
    /// A removed key stays until its pairs are stopped, so that putting it back continues them.
    slots: KeyTable,
    pub(super) len: usize,
    /// The slot after the last one that was posed. Poses tend to come in the order of insertion.
    next_posed: u32,
    pub(super) pairing: PairUpdater<V>,
    /// Shared with the iterators over them, which therefore do not borrow the world.
    pub(super) events: Arc<Vec<ContactEvent<K>>>,
}

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// An empty world.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::<Vec2, u32>::new();
    /// world.insert(7, Ball::new(Vec2::ZERO, 1.0))?;
    /// assert!(world.keys().eq([7]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn new() -> Self {
        Self {
            scene: Scene::new(),
            keys: Vec::new(),
            updated_keys: Vec::new(),
            slots: KeyTable::default(),
            len: 0,
            next_posed: 0,
            pairing: PairUpdater::new(),
            events: Arc::default(),
        }
    }

    /// Adds a shape. If the key has one, it is replaced: its layers, margin and one-way direction stay, and
    /// the pose is reset.
    ///
    /// A new key starts on every [layer](Layers), with no margin.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert("ball", Ball::new(Vec2::ZERO, 2.0))?;
    /// assert!(world.insert("ball", Ball::new(Vec2::ZERO, -1.0)).is_err());
    ///
    /// // The second shape replaced the first, and the invalid one changed nothing.
    /// assert_eq!(world.get("ball").unwrap().aabb().max, Vec2::splat(2.0));
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the shape is invalid, or there are already [`MAX_BOXES`](crate::broadphase::MAX_BOXES).
    pub fn insert(&mut self, key: K, shape: impl Into<Shape<V>>) -> Result<(), Error> {
        self.put(key, shape.into(), false)
    }

    /// Like [`insert`](Self::insert), for scenery: two static shapes never pair.
    ///
    /// A static shape can still be moved and edited.
    ///
    /// ```
    /// # use carom::{glam::vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// world.insert_static("floor", Aabb::new(vec2(-9.0, -1.0), vec2(9.0, 0.0)))?;
    /// world.update();
    /// assert_eq!(world.contacts().count(), 0, "they overlap, but both are static");
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `insert`.
    pub fn insert_static(&mut self, key: K, shape: impl Into<Shape<V>>) -> Result<(), Error> {
        self.put(key, shape.into(), true)
    }

    pub(super) fn put(&mut self, key: K, shape: Shape<V>, is_static: bool) -> Result<(), Error> {
        shape.validate()?;
        let slot = if let Some(slot) = self.slot_or_leaving(key) {
            slot
        } else {
            let slot = kernels::claim(&mut self.scene)?;
            self.keys.resize(self.scene.entries.len(), key);
            self.keys[slot as usize] = key;
            self.slots.insert(hash_of(key), slot);
            slot
        };
        self.len += usize::from(self.scene.entries[slot as usize].shape.is_none());
        kernels::fill(&mut self.scene, slot, shape, is_static);
        Ok(())
    }

    /// Puts a shape somewhere. The pose applies to the shape as it was inserted, not to where it is.
    ///
    /// Setting the pose that it already has does not count as moving it.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 3.0))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 5.0))?;
    /// assert_eq!(world.posed("ball").unwrap().centroid(), Vec2::X * 5.0, "poses do not add up");
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key is unknown or the pose is invalid.
    #[inline]
    pub fn set_pose(&mut self, key: K, pose: Pose<V>) -> Result<(), Error> {
        let next = self.next_posed as usize;
        let is_next = self.keys.get(next) == Some(&key) && self.scene.entries[next].shape.is_some();
        let slot =
            if is_next { self.next_posed } else { self.slot(key).ok_or(Error::UnknownKey)? };
        self.next_posed = slot + 1;
        kernels::set_pose(&mut self.scene, slot, &pose)
    }

    /// Sets the layers that a shape is on and collides with. Until you do, it is on every layer and collides with all.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// const SOLID: u32 = 1;
    /// const TRIGGER: u32 = 2;
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// let ray = Ray::new(Vec2::ZERO, Vec2::X);
    /// assert!(world.ray_intersects(&ray, Filter::layers(TRIGGER)), "the wall starts on every layer");
    ///
    /// world.set_layers("wall", Layers::new(SOLID, u32::MAX))?;
    /// assert!(!world.ray_intersects(&ray, Filter::layers(TRIGGER)));
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key is unknown.
    pub fn set_layers(&mut self, key: K, layers: Layers) -> Result<(), Error> {
        let slot = self.slot(key).ok_or(Error::UnknownKey)?;
        if core::mem::replace(&mut self.scene.tags[slot as usize].layers, layers) != layers {
            self.scene.uses_layers = true;
            self.scene.mark(slot);
        }
        Ok(())
    }

    /// Asks for [`manifolds`](Self::manifolds) with the shapes that are at most `margin` from this
    /// one. With `None`, the default, it has manifolds only with shapes that ask for them.
    ///
    /// The margin is a length in the world, which a pose does not scale.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// world.set_margin("ball", Some(2.5))?;
    /// world.update();
    ///
    /// let (_, _, manifolds) = world.manifolds().next().unwrap();
    /// assert_eq!(manifolds[0].points()[0].depth, -2.0, "a gap is a negative depth");
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key is unknown, or the margin is negative or not finite.
    #[doc(alias("prediction_distance", "speculative_distance", "contact_offset"))]
    pub fn set_margin(&mut self, key: K, margin: Option<V::Scalar>) -> Result<(), Error> {
        let slot = self.slot(key).ok_or(Error::UnknownKey)?;
        kernels::set_margin(&mut self.scene, slot, margin)
    }

    /// Makes a shape a one-way platform that faces in `direction`, in its own frame. With `None`, the default, it is solid.
    ///
    /// [Sliding](Self::move_and_slide) and [bouncing](Self::move_and_bounce) meet it only where its normal is within
    /// 80° of that direction, and they did not start in it. That holds part by part, so one tile map or polyline can be
    /// all of a level's platforms. Every other query sees it as usual.
    ///
    /// ```
    /// use carom::{glam::{Vec2, vec2}, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("shelf", Segment::new(vec2(-4.0, 2.0), vec2(4.0, 2.0)))?;
    /// world.set_one_way("shelf", Some(Vec2::Y))?;
    ///
    /// let go = |y: f32, rise: f32| {
    ///     let (player, slide) = (Ball::new(Vec2::Y * y, 0.5), Slide::up(Vec2::Y));
    ///     y + world.move_and_slide(&player, Vec2::Y * rise, &slide, Filter::all()).translation.y
    /// };
    /// assert_eq!(go(0.0, 5.0), 5.0, "it jumps through");
    /// assert!((go(5.0, -5.0) - 2.5).abs() < 0.01, "and lands on it");
    /// # Ok::<(), carom::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key is unknown, or the direction is zero or not finite.
    #[doc(alias("jump-through", "one_way_collision", "semisolid"))]
    pub fn set_one_way(&mut self, key: K, direction: Option<V>) -> Result<(), Error> {
        let slot = self.slot(key).ok_or(Error::UnknownKey)?;
        if let Some(direction) = direction {
            check_point("one-way direction", direction)?;
            if direction == V::ZERO {
                return Err(Error::Malformed {
                    reason: "the one-way direction is zero",
                    index: None,
                });
            }
        }
        self.scene.notes[slot as usize].one_way = direction;
        Ok(())
    }

    /// Takes a shape out, and returns it without its pose. The next update stops its pairs.
    ///
    /// If the key is inserted again before then, the pairs that still touch carry on.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 2.5))?;
    /// world.update();
    ///
    /// assert!(matches!(world.remove("ball"), Some(Shape::Ball(_))));
    /// world.update();
    /// assert!(world.events().eq([ContactEvent::Stopped("ball", "wall")]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn remove(&mut self, key: K) -> Option<Shape<V>> {
        let slot = self.slot(key)?;
        let shape = kernels::take(&mut self.scene, slot);
        if !self.scene.tags[slot as usize].is_leaving {
            self.slots.remove(hash_of(key), slot);
        }
        self.len -= 1;
        shape
    }

    /// Removes every shape. The next update stops their pairs.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.clear();
    /// assert!(world.is_empty());
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn clear(&mut self) {
        for slot in 0..self.keys.len() {
            if self.scene.entries[slot].shape.is_some() {
                self.remove(self.keys[slot]);
            }
        }
    }

    /// Finds the contacts, events and manifolds. Call it once a frame, after moving things.
    ///
    /// It takes time in proportion to what has changed since the last call, and allocates only
    /// when there is markedly more or less to hold than before.
    ///
    /// If a [`Convex`](crate::shapes::Convex) of yours panics, the world stays usable. There are then no events, and
    /// the contacts of the shapes that changed are missing, until the next update does this one's work.
    ///
    /// With the `parallel` feature, a call from a rayon job of yours can run your other jobs on the same thread while it
    /// waits. So hold no lock or `RefCell` borrow across the call if another of your jobs takes it.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 2.5))?;
    /// assert_eq!(world.contacts().count(), 0);
    ///
    /// world.update();
    /// assert_eq!(world.contacts().count(), 1);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn update(&mut self) {
        if self.scene.margins.are_used() {
            self.updated_keys.extend_from_slice(&self.keys[self.updated_keys.len()..]);
            for &slot in &self.scene.changed {
                self.updated_keys[slot as usize] = self.keys[slot as usize];
            }
        }
        if Arc::get_mut(&mut self.events).is_none() {
            self.events = Arc::default();
        }
        let events = Arc::make_mut(&mut self.events);
        events.clear();
        let key = |slot: u32| self.keys[slot as usize];
        kernels::update(&mut self.pairing, &mut self.scene, &mut |slot| {
            self.slots.remove(hash_of(key(slot)), slot)
        });
        for shard in &self.pairing.shards {
            events.extend(shard.events.iter().map(|event| event.map(key)));
        }
        fit(events, self.pairing.room);
    }

    #[inline]
    pub(super) fn slot(&self, key: K) -> Option<u32> {
        self.slot_or_leaving(key).filter(|&slot| !self.scene.tags[slot as usize].is_leaving)
    }

    #[inline]
    fn slot_or_leaving(&self, key: K) -> Option<u32> {
        self.slots.find(hash_of(key), &|slot| self.keys[slot as usize] == key)
    }
}

impl<V: Vector, K: Copy + Eq + Hash> Default for CollisionWorld<V, K> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Vector, K> fmt::Debug for CollisionWorld<V, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CollisionWorld")
            .field("shapes", &self.len)
            .field("contacts", &self.pairing.contacts.len())
            .finish_non_exhaustive()
    }
}
