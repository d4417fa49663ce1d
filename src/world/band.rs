//! The pairs whose first slots are in one range: a share of an update that a thread can do alone.

use super::ContactEvent;
use super::narrow::push_touches;
use super::pair::{Pair, PairSorter};
use super::scene::Scene;
use super::touches::{Touch, keep_room};
use crate::math::Vector;
use alloc::vec::Vec;

#[derive(Debug, Clone)]
pub(super) struct Band<V: Vector> {
    /// The pairs whose bounds meet, in any order.
    pub candidates: Vec<Pair>,
    /// Those of them that have changed, may pair and touch, in order.
    pub touches: Vec<Touch<V>>,
    pub events: Vec<ContactEvent<u32>>,
    sorter: PairSorter,
}

impl<V: Vector> Band<V> {
    pub fn new() -> Self {
        let (candidates, touches, events, sorter) = Default::default();
        Self { candidates, touches, events, sorter }
    }

    /// Turns the candidates into touches and events, given the changed pairs that touched `before`.
    pub fn resolve(&mut self, scene: &Scene<V>, before: &[Pair]) {
        self.sorter.sort(&mut self.candidates);
        self.candidates.retain(|&pair| scene.needs_test(pair));
        push_touches(scene, &self.candidates, &mut self.touches);
        self.candidates.clear();

        // A merge of the two sorted lists. Each step writes an event, and keeps it only if it is one.
        let (now, mut old, mut new) = (&self.touches, 0, 0);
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
        let started = now[new..].iter().map(|touch| touch.pair.slots());
        self.events.extend(started.map(|[a, b]| ContactEvent::Started(a, b)));
    }

    pub fn keep_room(&mut self, pairs: usize, touches: usize) {
        keep_room(&mut self.candidates, pairs);
        keep_room(&mut self.touches, touches);
        keep_room(&mut self.events, pairs);
        self.sorter.keep_room(pairs);
    }
}
