//! An update: the pairs of the shapes that changed are found afresh, and compared with the old.

use super::ContactEvent;
use super::scene::{Place, Scene};
use super::touches::{Pair, Touch, Touches, keep_room};
use crate::broadphase::{Broadphase, PairFinder, Structure};
use crate::math::Vector;
use crate::queries::{Contact, forms};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::ops::ControlFlow;

/// One search of a tree costs about as much as this many boxes do in a search for all pairs.
const BOXES_PER_SEARCH: usize = 8;

#[derive(Debug, Clone)]
pub(super) struct Pairing<V: Vector> {
    pub touches: Touches<V>,
    /// The last update's events, between slots.
    pub events: Vec<ContactEvent<u32>>,
    finder: PairFinder,
    /// The pairs of changed shapes that touched before this update.
    before: Vec<Pair>,
    /// The pairs of changed shapes that may touch now.
    candidates: Vec<Pair>,
    /// Those of them that do.
    fresh: Vec<Touch<V>>,
    #[cfg(feature = "parallel")]
    batches: Vec<Vec<Touch<V>>>,
}

impl<V: Vector> Pairing<V> {
    pub fn new() -> Self {
        Self {
            touches: Touches::new(),
            events: Vec::new(),
            finder: PairFinder::default(),
            before: Vec::new(),
            candidates: Vec::new(),
            fresh: Vec::new(),
            #[cfg(feature = "parallel")]
            batches: Vec::new(),
        }
    }

    pub fn update(&mut self, scene: &Scene<V>) {
        self.before.clear();
        self.candidates.clear();
        self.events.clear();
        self.touches.take(&scene.changed, |pair| has_changed(scene, pair), &mut self.before);
        if scene.changed.len() * BOXES_PER_SEARCH > scene.movers.store().boxes().len() {
            self.search_all(scene);
        } else {
            self.search_changed(scene);
        }
        self.search_unbounded(scene);
        self.before.sort_unstable();
        self.candidates.sort_unstable();
        self.find_contacts(scene);
        self.compare();
        self.touches.add(&mut self.fresh, scene.tags.len());

        // Any touch may be the next to change.
        let most = self.touches.len().max(self.candidates.len());
        keep_room(&mut self.candidates, most);
        keep_room(&mut self.before, most);
        keep_room(&mut self.events, most);
    }

    fn search_all(&mut self, scene: &Scene<V>) {
        let mut offer = |&a: &u32, &b: &u32| {
            let pair = Pair::new(a, b);
            if may_pair(scene, pair) && has_changed(scene, pair) {
                self.candidates.push(pair);
            }
        };
        let movers = scene.movers.store();
        self.finder.find(movers.boxes(), |a, b| movers.visit_pair(a, b, &mut offer));
        scene.movers.for_each_pair_with(&scene.statics, offer);
    }

    fn search_changed(&mut self, scene: &Scene<V>) {
        for &slot in &scene.changed {
            let tag = &scene.tags[slot as usize];
            let Place::Tree(handle) = tag.place else { continue };
            let trees = [&scene.movers, &scene.statics];
            let Some(bounds) = trees[usize::from(tag.is_static)].bounds(handle) else { continue };
            for tree in &trees[..if tag.is_static { 1 } else { 2 }] {
                let _ = tree.overlapping(&bounds, |&other| {
                    self.offer(scene, slot, other);
                    ControlFlow::Continue(())
                });
            }
        }
    }

    fn search_unbounded(&mut self, scene: &Scene<V>) {
        if scene.unbounded.is_empty() {
            return;
        }
        for &slot in &scene.changed {
            match scene.tags[slot as usize].place {
                Place::Nowhere => {}
                Place::Tree(_) => {
                    scene.unbounded.iter().for_each(|&other| self.offer(scene, slot, other));
                }
                Place::Unbounded => {
                    (0..scene.tags.len() as u32).for_each(|other| self.offer(scene, slot, other));
                }
            }
        }
    }

    /// Notes that a changed shape met `other`. Of two changed shapes, the lower one does.
    fn offer(&mut self, scene: &Scene<V>, changed: u32, other: u32) {
        let pair = Pair::new(changed, other);
        if (changed < other || !scene.tags[other as usize].is_changed) && may_pair(scene, pair) {
            self.candidates.push(pair);
        }
    }

    fn find_contacts(&mut self, scene: &Scene<V>) {
        #[cfg(feature = "parallel")]
        {
            use rayon::prelude::*;
            /// Enough pairs to repay handing them to another thread.
            const BATCH: usize = 2048;
            if self.candidates.len() > 2 * BATCH && rayon::current_num_threads() > 1 {
                let count = self.candidates.len().div_ceil(BATCH);
                if self.batches.len() < count {
                    self.batches.resize_with(2 * count, || Vec::with_capacity(BATCH));
                }
                let work = self.candidates.par_chunks(BATCH).zip(&mut self.batches);
                work.for_each(|(pairs, touches)| push_touches(scene, pairs, touches));
                self.batches.iter_mut().for_each(|touches| self.fresh.append(touches));
                return;
            }
        }
        push_touches(scene, &self.candidates, &mut self.fresh);
    }

    /// Merges the old pairs with the new. Both are sorted.
    fn compare(&mut self) {
        let (mut before, mut now) = (&self.before[..], &self.fresh[..]);
        loop {
            let (order, [a, b]) = match (before.first(), now.first()) {
                (Some(old), Some(new)) => (old.cmp(&new.pair), new.pair.min(*old).slots()),
                (Some(old), None) => (Ordering::Less, old.slots()),
                (None, Some(new)) => (Ordering::Greater, new.pair.slots()),
                (None, None) => return,
            };
            match order {
                Ordering::Less => self.events.push(ContactEvent::Stopped(a, b)),
                Ordering::Greater => self.events.push(ContactEvent::Started(a, b)),
                Ordering::Equal => {}
            }
            before = &before[usize::from(order.is_le())..];
            now = &now[usize::from(order.is_ge())..];
        }
    }
}

fn push_touches<V: Vector>(scene: &Scene<V>, pairs: &[Pair], touches: &mut Vec<Touch<V>>) {
    for &pair in pairs {
        let [a, b] = pair.slots().map(|slot| &scene.entries[slot as usize]);
        if let Some(found) = forms::gap(&a.form(), &b.form(), 0.0) {
            touches.push(Touch { pair, contact: Contact::new(found) });
        }
    }
}

#[inline]
fn has_changed<V: Vector>(scene: &Scene<V>, pair: Pair) -> bool {
    pair.slots().iter().any(|&slot| scene.tags[slot as usize].is_changed)
}

#[inline]
fn may_pair<V: Vector>(scene: &Scene<V>, pair: Pair) -> bool {
    let [a, b] = pair.slots().map(|slot| &scene.tags[slot as usize]);
    a.layers.pairs_with(b.layers) & !(a.is_static & b.is_static)
}
