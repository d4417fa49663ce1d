//! A world as plain data, from which one that carries on identically can be made.

use super::contact_cache::PairContact;
use super::pair::Pair;
use super::{CollisionWorld, ContactEvent, Layers};
use crate::Error;
use crate::math::{Pose, Vector};
use crate::queries::Contact;
use crate::shapes::{Ball, Shape};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::hash::Hash;

pub(crate) struct Snapshot<V: Vector, K> {
    /// In the world's order. `None` is a gap, which the next new key fills.
    pub members: Vec<Option<Member<V, K>>>,
    pub contacts: Vec<(K, K, Contact<V>)>,
    pub events: Vec<ContactEvent<K>>,
    pub margins: Vec<(K, V::Scalar)>,
    pub one_ways: Vec<(K, V)>,
}

pub(crate) struct Member<V: Vector, K> {
    pub key: K,
    /// `None` if it was removed since the last update, and has pairs that are yet to be stopped.
    pub shape: Option<Shape<V>>,
    pub pose: Pose<V>,
    pub layers: Layers,
    pub is_static: bool,
}

impl<V: Vector, K: Copy + Eq + Hash> CollisionWorld<V, K> {
    pub(crate) fn snapshot(&self) -> Snapshot<V, K> {
        let slots = self.keys.iter().zip(&self.scene.entries).zip(&self.scene.tags);
        let members = slots.map(|((&key, entry), tag)| {
            (entry.shape.is_some() || tag.is_leaving).then(|| Member {
                key,
                shape: entry.shape.clone(),
                pose: entry.pose,
                layers: tag.layers,
                is_static: tag.is_static,
            })
        });
        let mut members: Vec<_> = members.collect();
        trim(&mut members);
        Snapshot {
            members,
            contacts: self.contacts().collect(),
            events: self.events().collect(),
            margins: self.keys().filter_map(|key| Some((key, self.margin(key)?))).collect(),
            one_ways: self.keys().filter_map(|key| Some((key, self.one_way(key)?))).collect(),
        }
    }

    pub(crate) fn restore(mut snapshot: Snapshot<V, K>) -> Result<Self, Error> {
        trim(&mut snapshot.members);
        let malformed = |reason, index| Error::Malformed { reason, index: Some(index) };
        let mut world = Self::new();
        let (mut gaps, mut removed) = (Vec::new(), Vec::new());
        for (index, member) in snapshot.members.into_iter().enumerate() {
            let Some(Member { key, shape, pose, layers, is_static }) = member else {
                gaps.push(world.scene.claim()?);
                continue;
            };
            if world.contains_key(key) {
                return Err(malformed("two shapes have the same key", index));
            }
            removed.extend(shape.is_none().then_some(key));
            let shape = shape.unwrap_or_else(|| Ball::new(V::ZERO, Default::default()).into());
            (world.put(key, shape, is_static).and_then(|()| world.set_pose(key, pose)))
                .and_then(|()| world.set_layers(key, layers))
                .map_err(|error| error.at(index))?;
        }

        let mut contacts: Vec<PairContact<V>> = Vec::new();
        for (index, (a, b, contact)) in snapshot.contacts.into_iter().enumerate() {
            let (Some(a), Some(b)) = (world.slot(a), world.slot(b)) else {
                return Err(malformed("a contact names a key that the world lacks", index));
            };
            let pair = Pair::new(a, b);
            if a >= b || contacts.last().is_some_and(|last| last.pair >= pair) {
                return Err(malformed("the contacts are not in the order of their shapes", index));
            }
            contacts.push(PairContact { pair, value: contact });
            world.scene.count(ContactEvent::Started(a, b));
        }
        *world.pairing.contacts.fresh() = contacts;
        world.pairing.contacts.keep_fresh(world.keys.len());
        world.events = Arc::new(snapshot.events);
        gaps.into_iter().for_each(|slot| world.scene.vacate(slot));
        removed.into_iter().for_each(|key| _ = world.remove(key));

        for (index, (key, margin)) in snapshot.margins.into_iter().enumerate() {
            if !world.contains_key(key) {
                return Err(malformed("a margin names a key that has no shape", index));
            } else if world.margin(key).is_some() {
                return Err(malformed("a shape has two margins", index));
            }
            world.set_margin(key, Some(margin)).map_err(|error| error.at(index))?;
        }
        for (index, (key, direction)) in snapshot.one_ways.into_iter().enumerate() {
            if !world.contains_key(key) {
                return Err(malformed("a one-way direction names a key that has no shape", index));
            } else if world.one_way(key).is_some() {
                return Err(malformed("a shape has two one-way directions", index));
            }
            world.set_one_way(key, Some(direction)).map_err(|error| error.at(index))?;
        }
        if world.scene.margins.are_used() {
            // Manifolds are not stored. An update finds them, but would also replace the events.
            let mut updated = world.clone();
            updated.update();
            world.pairing.manifolds = updated.pairing.manifolds;
            world.updated_keys = updated.updated_keys;
        }
        Ok(world)
    }
}

/// Drops the gaps at the end, which change nothing.
fn trim<T>(members: &mut Vec<Option<T>>) {
    members.truncate(members.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
}
