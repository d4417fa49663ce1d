//! What the last update found: contacts, manifolds and events.

use super::contact_cache::Cursor;
use super::{CollisionWorld, ContactEvent, kernels};
use crate::math::Vector;
use crate::queries::{Contact, Manifold};
use alloc::sync::Arc;
use core::hash::Hash;

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    /// Each pair that touched at the last update, as `(a, b, contact(a, b))`.
    ///
    /// The update does not solve a pair that has [`manifolds`](Self::manifolds) a second time. Its
    /// contact is worked out as it is read, from the shapes as they were then.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 2.5))?;
    /// world.update();
    ///
    /// let (a, b, contact) = world.contacts().next().unwrap();
    /// assert_eq!((a, b, contact.normal, contact.depth), ("ball", "wall", Vec2::NEG_X, 0.5));
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn contacts(&self) -> impl Iterator<Item = (K, K, Contact<V>)> + Clone {
        let mut cursor = Cursor::default();
        core::iter::from_fn(move || {
            loop {
                let cached = kernels::next_contact(&self.pairing.contacts, &mut cursor)?;
                let contact = match cached.is_deferred() {
                    true => kernels::deferred_contact(&self.pairing.manifolds, cached),
                    false => Some(cached.value),
                };
                if let Some(contact) = contact {
                    let [a, b] = cached.pair.slots();
                    return Some((self.keys[a as usize], self.keys[b as usize], contact));
                }
            }
        })
    }

    /// Each pair that was within its margin at the last update, with one manifold for each patch of
    /// contact, as a [`ManifoldCache`](crate::queries::ManifoldCache) gives them.
    ///
    /// A pair's margin is the larger of those that [`set_margin`](Self::set_margin) gave its shapes.
    /// If neither has one, the pair is left out.
    ///
    /// ```
    /// use carom::{glam::Vec3, prelude::*};
    ///
    /// let mut world = CollisionWorld::new();
    /// world.insert("crate", Aabb::new(Vec3::Y * 0.01, Vec3::ONE))?;
    /// world.insert_static("floor", Aabb::from_center(Vec3::NEG_Y * 9.0, Vec3::splat(9.0)))?;
    /// world.set_margin("crate", Some(0.02))?;
    /// world.update();
    ///
    /// let (a, b, manifolds) = world.manifolds().next().unwrap();
    /// assert_eq!((a, b), ("crate", "floor"));
    /// assert_eq!((manifolds[0].normal, manifolds[0].points().len()), (Vec3::Y, 4));
    /// assert_eq!(world.contacts().count(), 0, "they are near, but do not touch");
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn manifolds(&self) -> impl Iterator<Item = (K, K, &[Manifold<V>])> + Clone {
        let mut cursor = Cursor::default();
        core::iter::from_fn(move || {
            let (pair, manifolds) = kernels::next_manifolds(&self.pairing.manifolds, &mut cursor)?;
            let [a, b] = pair.slots();
            Some((self.updated_keys[a as usize], self.updated_keys[b as usize], manifolds))
        })
    }

    /// The pairs that started or stopped touching at the last update.
    ///
    /// The iterator does not borrow the world, so a loop over it can remove shapes.
    ///
    /// ```
    /// # use carom::{glam::{Vec2, vec2}, prelude::*};
    /// let mut world = CollisionWorld::new();
    /// world.insert("ball", Ball::new(Vec2::ZERO, 1.0))?;
    /// world.insert_static("wall", Aabb::new(vec2(3.0, -9.0), vec2(4.0, 9.0)))?;
    /// world.set_pose("ball", Pose::from_translation(Vec2::X * 2.5))?;
    /// world.update();
    /// assert!(world.events().eq([ContactEvent::Started("ball", "wall")]));
    ///
    /// world.update();
    /// assert_eq!(world.events().len(), 0, "they still touch, so nothing has changed");
    /// # Ok::<(), carom::Error>(())
    /// ```
    pub fn events(&self) -> impl ExactSizeIterator<Item = ContactEvent<K>> + Clone + use<V, K> {
        let events = Arc::clone(&self.events);
        (0..events.len()).map(move |index| events[index])
    }
}
