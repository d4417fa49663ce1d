//! The candidate pairs whose first slots are in one range: the part of an update that one thread
//! does.

use super::ContactEvent;
use super::capacity::reserve_spare;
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
    /// The contacts among them, in order.
    pub contacts: Vec<PairContact<V>>,
    /// The pairs with a margin that touch, in order. They are no longer candidates.
    pub deferred: Vec<PairContact<V>>,
    pub events: Vec<ContactEvent<u32>>,
    sorter: PairSorter,
}

impl<V: Vector> Shard<V> {
    pub fn new() -> Self {
        let (candidates, contacts, deferred, events, sorter) = Default::default();
        Self { candidates, contacts, deferred, events, sorter }
    }

    /// Runs the narrow phase on the candidates, and makes events by comparing with the changed
    /// pairs that touched `before`.
    pub fn resolve(&mut self, scene: &Scene<V>, before: &[Pair]) {
        self.sorter.sort(&mut self.candidates);
        debug_assert!(self.candidates.is_sorted_by(|a, b| a < b), "a pair was offered twice");
        debug_assert!(before.is_sorted());
        self.candidates.retain(|&pair| scene.needs_test(pair));
        collide_pairs(scene, &self.candidates, &mut self.contacts);
        self.candidates.clear();
        if !self.deferred.is_empty() {
            merge(&mut self.contacts, &mut self.deferred);
        }

        // A merge of the two sorted lists. Each step writes an event, and keeps it only if it is one.
        let (now, mut old, mut new) = (&self.contacts, 0, 0);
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

    pub fn reserve_spare(&mut self, pairs: usize, contacts: usize) {
        reserve_spare(&mut self.candidates, pairs);
        reserve_spare(&mut self.contacts, contacts);
        reserve_spare(&mut self.events, pairs);
        self.sorter.reserve_spare(pairs);
    }
}
