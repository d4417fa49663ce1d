//! The candidate pairs whose first slots are in one range: the part of an update that one thread
//! does.

use super::ContactEvent;
use super::capacity::{Room, fit};
use super::contact_cache::{PairContact, merge};
use super::narrow_phase::collide_pairs;
use super::pair::{Pair, PairSorter};
use super::scene::Scene;
use crate::math::Vector;
use alloc::vec::Vec;

#[derive(Debug, Clone)]
pub(crate) struct Shard<V: Vector> {
    /// The pairs whose bounds meet, in any order.
    pub candidates: Vec<Pair>,
    /// The pairs with a margin that touch, in order. They are no longer candidates.
    pub deferred: Vec<Pair>,
    /// Its contacts in order, while it shares an update with other shards.
    pub contacts: Vec<PairContact<V>>,
    pub events: Vec<ContactEvent<u32>>,
    pub sorter: PairSorter,
    /// How many candidates it had.
    pub count: usize,
    room: Room,
    spare: Vec<PairContact<V>>,
    deferred_room: Room,
}

impl<V: Vector> Shard<V> {
    pub fn new() -> Self {
        let (candidates, deferred, contacts, events, sorter, room, spare, deferred_room) =
            Default::default();
        Self {
            candidates,
            deferred,
            contacts,
            events,
            sorter,
            count: 0,
            room,
            spare,
            deferred_room,
        }
    }

    /// Drops the pairs that were gathered so far.
    pub fn clear(&mut self) {
        self.candidates.clear();
        self.deferred.clear();
        self.contacts.clear();
    }

    /// Runs the narrow phase on the candidates, appends their `contacts`, and makes events by comparing with the changed
    /// pairs that touched `before`.
    pub fn resolve(
        &mut self,
        scene: &Scene<V>,
        before: &[Pair],
        contacts: &mut Vec<PairContact<V>>,
    ) {
        let start = contacts.len();

        self.sorter.sort(&mut self.candidates);
        debug_assert!(self.candidates.is_sorted_by(|a, b| a < b), "a pair was offered twice");
        debug_assert!(before.is_sorted());
        self.candidates.retain(|&pair| scene.needs_test(pair));
        collide_pairs(scene, &self.candidates, contacts);
        self.candidates.clear();
        if scene.margins.are_used() {
            let (solved, room) = (contacts.len() - start, self.deferred_room.follow(self.count));
            contacts.extend(self.deferred.drain(..).map(PairContact::deferred));
            merge(&mut contacts[start..], solved, &mut self.spare);
            fit(&mut self.spare, room / 2);
            fit(&mut self.deferred, room);
        }

        // A merge of the two sorted lists. Each step writes an event, and keeps it only if it is one.
        let (now, mut old, mut new) = (&contacts[start..], 0, 0);
        self.events.clear();
        while let (Some(&was), Some(is)) = (before.get(old), now.get(new)) {
            let (order, [a, b]) = (was.cmp(&is.pair), was.min(is.pair).slots());
            let event = [ContactEvent::Started(a, b), ContactEvent::Stopped(a, b)];
            self.events.push(event[usize::from(order.is_lt())]);
            self.events.truncate(self.events.len() - usize::from(order.is_eq()));
            old += usize::from(order.is_le());
            new += usize::from(order.is_ge());
        }
        let stopped = before[old..].iter().map(|pair| pair.slots());
        self.events.extend(stopped.map(|[a, b]| ContactEvent::Stopped(a, b)));
        let started = now[new..].iter().map(|cached| cached.pair.slots());
        self.events.extend(started.map(|[a, b]| ContactEvent::Started(a, b)));
    }

    /// Makes room for as many pairs as it had, and at least `pairs`. Returns that room.
    pub fn make_room(&mut self, pairs: usize) -> usize {
        let room = self.room.follow(self.count.max(pairs));
        fit(&mut self.candidates, room);
        fit(&mut self.events, room);
        self.sorter.fit(room);
        room
    }
}
