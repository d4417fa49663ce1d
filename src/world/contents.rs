//! Reading what a world holds: its keys, and each one's shape and settings.

use super::scene::Entry;
use super::{CollisionWorld, Layers};
use crate::math::{Pose, Scalar, Vector};
use crate::shapes::{Posed, Shape};
use core::hash::Hash;

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// A shape as it was inserted or edited, without its pose.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 5.0))?;
    /// assert!(matches!(world.get("ball"), Some(Shape::Ball(ball)) if ball.center == Vec2::ZERO));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn get(&self, key: K) -> Option<&Shape<V>> {
        self.entry(key)?.shape.as_ref()
    }

    /// A shape where it is now, to pass to any query.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 5.0))?;
    /// assert_eq!(closest_point(&world.posed("ball").unwrap(), Vec2::ZERO), Vec2::X * 4.0);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn posed(&self, key: K) -> Option<Posed<V, &Shape<V>>> {
        let entry = self.entry(key)?;
        Some(Posed::new(entry.shape.as_ref()?, entry.pose))
    }

    /// A shape's pose.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// assert_eq!(world.pose("ball"), Some(Pose::IDENTITY));
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 5.0))?;
    /// assert_eq!(world.pose("ball").unwrap().translation(), Vec2::X * 5.0);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn pose(&self, key: K) -> Option<Pose<V>> {
        Some(self.entry(key)?.pose)
    }

    /// A shape's layers.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// assert_eq!(world.layers("ball"), Some(Layers::ALL));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn layers(&self, key: K) -> Option<Layers> {
        Some(self.scene.tags[self.slot(key)? as usize].layers)
    }

    /// A shape's margin, if the key has a shape and that has one.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// assert_eq!(world.margin("ball"), None);
    /// world.set_margin("ball", Some(0.25))?;
    /// assert_eq!(world.margin("ball"), Some(0.25));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn margin(&self, key: K) -> Option<V::Scalar> {
        self.scene.margins.get(self.slot(key)?).map(V::Scalar::from_f64)
    }

    /// A shape's one-way direction as it was given, if the key has a shape and that has one.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert_static("shelf", Segment::new(Vec2::ZERO, Vec2::X))?;
    /// world.set_one_way("shelf", Some(Vec2::Y))?;
    /// assert_eq!(world.one_way("shelf"), Some(Vec2::Y));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn one_way(&self, key: K) -> Option<V> {
        self.scene.notes[self.slot(key)? as usize].one_way
    }

    /// Whether the key has a shape that was inserted as static.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// assert!(world.is_static("wall") && !world.is_static("ball"));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn is_static(&self, key: K) -> bool {
        self.slot(key).is_some_and(|slot| self.scene.tags[slot as usize].is_static)
    }

    /// Whether the key has a shape.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// assert!(world.contains_key("ball") && !world.contains_key("wall"));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn contains_key(&self, key: K) -> bool {
        self.slot(key).is_some()
    }

    /// How many shapes there are.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// assert_eq!(world.len(), 2);
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no shapes.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// assert!(world.is_empty());
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// assert!(!world.is_empty());
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Every key, in the order of insertion, except that a new key fills the first gap that a removal left.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// for key in ["a", "b", "c"] {
    ///     world.insert(key, Ball::new(Vec2::ZERO, 1.0))?;
    /// }
    /// world.remove("a");
    /// world.insert("d", Ball::new(Vec2::ZERO, 1.0))?;
    /// assert!(world.keys().eq(["d", "b", "c"]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn keys(&self) -> impl Iterator<Item = K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    /// Every key, with its shape where it is now.
    ///
    /// ```
    /// # use carom::{glam::Vec2, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 5.0))?;
    /// assert!(world.iter().map(|(key, shape)| (key, shape.centroid())).eq([("ball", Vec2::X * 5.0)]));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = (K, Posed<V, &Shape<V>>)> + Clone {
        let all = self.keys.iter().zip(&self.scene.entries);
        all.filter_map(|(&key, entry)| Some((key, Posed::new(entry.shape.as_ref()?, entry.pose))))
    }

    fn entry(&self, key: K) -> Option<&Entry<V>> {
        Some(&self.scene.entries[self.slot(key)? as usize])
    }
}
