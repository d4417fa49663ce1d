//! A world's update: broadphase, narrow phase and events, for the shapes that have changed.
//!
//! 1. The old contacts of changed shapes are taken out of the cache.
//! 2. The broadphase finds their candidate pairs: by box pruning if many have moved, and else by a
//!    BVH search for each.
//! 3. The candidates with a margin get their manifolds, which also tell whether they touch.
//! 4. Each shard sorts its candidates, runs the narrow phase, and compares with the old contacts to
//!    make events.
//! 5. The new contacts go into the cache.

use super::capacity::reserve_spare;
use super::contact_cache::ContactCache;
use super::manifolds::ManifoldUpdater;
use super::pair::{Pair, PairSorter};
use super::scene::{Indexing, Scene, SlotState};
use super::shard::Shard;
use super::slot_tree::SlotTree;
use super::threads::{both, for_each, thread_count};
use crate::broadphase::PairFinder;
use crate::math::{Aabb, Vector};
use crate::queries::Contact;
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// One search of a tree costs about as much as this many boxes do in a search for all pairs.
const BOXES_PER_SEARCH: usize = 8;

/// The first so many candidates for each changed shape are stored untested, and filtered in the
/// shards. Later ones are tested first, which bounds the memory.
const UNFILTERED_PER_SHAPE: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct PairUpdater<V: Vector> {
    pub contacts: ContactCache<Contact<V>>,
    pub manifolds: ManifoldUpdater<V>,
    /// The most pairs that any list held in the last update, or may in the next.
    pub max_pairs: usize,
    finder: PairFinder,
    /// The pairs of changed shapes that touched before this update.
    before: Vec<Pair>,
    sorter: PairSorter,
    shards: Vec<Shard<V>>,
    /// How many of the shards the last update used.
    shard_count: usize,
}

impl<V: Vector> PairUpdater<V> {
    pub fn new() -> Self {
        let (finder, before, sorter, shards) = Default::default();
        Self {
            contacts: ContactCache::default(),
            manifolds: ManifoldUpdater::new(),
            max_pairs: 0,
            finder,
            before,
            sorter,
            shards,
            shard_count: 0,
        }
    }

    /// These hold the last update's events, in order.
    pub fn shards(&self) -> &[Shard<V>] {
        &self.shards[..self.shard_count]
    }

    /// Finds the contacts and events, and tells `released` of each slot that its key has left.
    pub fn update(&mut self, scene: &mut Scene<V>, released: &mut dyn FnMut(u32)) {
        self.update_contacts(scene);
        self.shards().iter().flat_map(|shard| &shard.events).for_each(|&event| scene.count(event));
        scene.end_update(released);
    }

    fn update_contacts(&mut self, scene: &mut Scene<V>) {
        // Box pruning also scans the slots that hold no moving shape, but at far less cost.
        let boxes = scene.movers.len() + scene.movers.boxes().len() / BOXES_PER_SEARCH;
        let many_changed = scene.changed.len() * BOXES_PER_SEARCH > boxes;
        if many_changed {
            scene.movers.note_busy_update();
        }
        if scene.margins.are_used() {
            self.manifolds.record(scene);
        }
        let scene = &*scene;

        let (shard_count, shift) = plan_shards(scene);
        self.shard_count = shard_count;
        self.shards.resize_with(self.shards.len().max(shard_count), Shard::new);
        let shards = &mut self.shards[..shard_count];
        let take_old = || {
            self.before.clear();
            let is_stale = |pair| SlotState::has_changed(&scene.tags, pair);
            self.contacts.take(&scene.changed, is_stale, |old| self.before.push(old.pair));
            if !self.before.is_sorted() {
                self.sorter.sort(&mut self.before);
            }
        };
        let mut candidate_count = 0;
        let find_new = || {
            let unfiltered = scene.changed.len() * UNFILTERED_PER_SHAPE;
            let mut add_candidate = |a: u32, b: u32| {
                let pair = Pair::new(a, b);
                if candidate_count < unfiltered || scene.needs_test(pair) {
                    shards[(pair.slots()[0] >> shift) as usize].candidates.push(pair);
                    candidate_count += 1;
                }
            };
            if many_changed {
                search_all(scene, &mut self.finder, &mut add_candidate);
            }
            search_changed(scene, many_changed, &mut add_candidate);
        };
        both(shard_count > 1, find_new, take_old);
        if scene.margins.are_used() {
            self.manifolds.update(scene, shards, shift);
        }

        let before = &self.before;
        let start = |shard: usize| {
            before.partition_point(|pair| ((pair.slots()[0] >> shift) as usize) < shard)
        };
        for_each(shards, |index, shard| {
            shard.resolve(scene, &before[start(index)..start(index + 1)])
        });

        self.contacts.add(shards.iter_mut().map(|shard| &mut shard.contacts), scene.tags.len());
        // Any contact may be the next to change.
        self.max_pairs = self.contacts.len().max(candidate_count).max(before.len());
        let (pairs, contacts) = (self.max_pairs / shard_count, self.contacts.len() / shard_count);
        shards.iter_mut().for_each(|shard| shard.reserve_spare(pairs, contacts));
        reserve_spare(&mut self.before, self.max_pairs);
        self.sorter.reserve_spare(self.max_pairs);
    }
}

/// Offers every two shapes whose finite bounds overlap, unless both are static.
fn search_all<V: Vector>(
    scene: &Scene<V>,
    finder: &mut PairFinder,
    mut add_candidate: impl FnMut(u32, u32),
) {
    let movers = scene.movers.boxes();
    finder.find(movers, &mut add_candidate);
    if scene.statics.len() > 0 {
        for (slot, bounds) in (0..).zip(movers).filter(|(_, bounds)| bounds.is_ordered()) {
            search(&scene.statics, bounds, |other| add_candidate(slot, other));
        }
    }
}

/// Offers the pairs of each changed shape. `is_done` says that `search_all` has run, which leaves
/// only the pairs with an unbounded shape.
fn search_changed<V: Vector>(
    scene: &Scene<V>,
    is_done: bool,
    mut add_candidate: impl FnMut(u32, u32),
) {
    if is_done && scene.unbounded.is_empty() {
        return;
    }
    for &slot in &scene.changed {
        let tag = &scene.tags[slot as usize];
        // Two changed shapes find each other, and the lower one offers the pair.
        let mut meet = |other: u32| {
            if slot < other || !scene.tags[other as usize].is_changed {
                add_candidate(slot, other);
            }
        };
        match tag.indexing {
            Indexing::Nowhere => {}
            Indexing::Unbounded => (0..scene.tags.len() as u32)
                .filter(|&other| scene.tags[other as usize].indexing != Indexing::Nowhere)
                .for_each(meet),
            Indexing::Tree => {
                scene.unbounded.iter().copied().for_each(&mut meet);
                if !is_done {
                    let own = if tag.is_static { &scene.statics } else { &scene.movers };
                    let bounds = &own.boxes()[slot as usize];
                    search(&scene.movers, bounds, &mut meet);
                    if !tag.is_static {
                        search(&scene.statics, bounds, &mut meet);
                    }
                }
            }
        }
    }
}

#[inline]
fn search<V: Vector>(tree: &SlotTree<V>, bounds: &Aabb<V>, mut visit: impl FnMut(u32)) {
    let _ = tree.searchable().overlapping(bounds, |slot| {
        visit(slot);
        ControlFlow::Continue(())
    });
}

/// How many shards to use, and the shift that gives a slot's shard.
fn plan_shards<V: Vector>(scene: &Scene<V>) -> (usize, u32) {
    /// Fewer changed shapes than this do not repay waking another thread.
    const MIN_TO_SHARE: usize = 4096;
    /// Low slots come first in more pairs, so each thread needs several shards to even out.
    const SHARDS_PER_THREAD: usize = 16;
    let threads = if scene.changed.len() < MIN_TO_SHARE { 1 } else { thread_count() };
    let wanted = if threads > 1 { threads * SHARDS_PER_THREAD } else { 1 };
    let width = scene.tags.len().div_ceil(wanted).next_power_of_two();
    (scene.tags.len().div_ceil(width).max(1), width.ilog2())
}
