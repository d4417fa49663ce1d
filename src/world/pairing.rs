//! A world's update: broadphase, narrow phase and events, for the shapes that have changed.
//!
//! 1. The old contacts of changed shapes are taken out of the cache.
//! 2. The broadphase finds their candidate pairs.
//! 3. The candidates with a margin get their manifolds, which also tell whether they touch.
//! 4. Each shard sorts its candidates, runs the narrow phase, and compares with the old contacts to
//!    make events.
//! 5. The new contacts go into the cache.
//!
//! A user's shape may panic in step 3 or 4. The shapes then still count as changed, and the next update carries on from
//! the old contacts that were taken out.

use super::candidates::{CandidateSearch, Pruning};
use super::capacity::fit;
use super::contact_cache::ContactCache;
use super::manifolds::ManifoldUpdater;
use super::pair::Pair;
use super::scene::{Scene, SlotState};
use super::shard::Shard;
use super::threads::{both, for_each, thread_count};
use crate::math::Vector;
use crate::queries::Contact;
use alloc::vec::Vec;

/// One search of a tree costs about as much as this many boxes do in a search for all pairs.
const BOXES_PER_SEARCH: usize = 8;

/// The first so many candidates for each changed shape are stored untested, and filtered in the
/// shards. Later ones are tested first, which bounds the memory.
const UNFILTERED_PER_SHAPE: usize = 4;

#[derive(Debug, Clone)]
pub(crate) struct PairUpdater<V: Vector> {
    pub contacts: ContactCache<Contact<V>>,
    pub manifolds: ManifoldUpdater<V>,
    /// How many pairs the lists have room for.
    pub room: usize,
    search: CandidateSearch<V>,
    /// The pairs of changed shapes that touched before this update. It is empty between updates.
    before: Vec<Pair>,
    /// These hold the last update's events, in order.
    pub shards: Vec<Shard<V>>,
}

impl<V: Vector> PairUpdater<V> {
    pub fn new() -> Self {
        let (contacts, before, shards) = Default::default();
        Self {
            contacts,
            manifolds: ManifoldUpdater::new(),
            room: 0,
            search: CandidateSearch::new(),
            before,
            shards,
        }
    }

    /// Finds the contacts and events, and tells `released` of each slot that its key has left.
    pub fn update(&mut self, scene: &mut Scene<V>, released: &mut dyn FnMut(u32)) {
        scene.finish_refresh();
        self.update_contacts(scene);
        self.shards.iter().flat_map(|shard| &shard.events).for_each(|&event| scene.count(event));
        scene.end_update(released);
    }

    /// Stops sharing a slot's shape with the scene, so that it can be changed in place.
    pub fn release_shape(&mut self, scene: &mut Scene<V>, slot: u32) {
        self.manifolds.release_shape(slot, &mut self.contacts);
        scene.margins.note_new_shape(slot);
        scene.mark(slot);
    }

    fn update_contacts(&mut self, scene: &mut Scene<V>) {
        let pruning = plan_pruning(scene);
        if pruning != Pruning::None {
            scene.movers.note_busy_update();
        }
        if scene.margins.are_used() {
            self.manifolds.record(scene);
        }
        let scene = &*scene;

        let (shard_count, shift) = plan_shards(scene);
        self.shards.resize_with(shard_count, Shard::new);
        let Self { contacts, search, before, shards, .. } = self;
        let take_old = || {
            let is_stale = |pair| SlotState::has_changed(&scene.tags, pair);
            contacts.take(&scene.changed, is_stale, |old| before.push(old.pair));
        };
        let find_new = || {
            for pruning in [pruning, Pruning::All] {
                shards.iter_mut().for_each(Shard::clear);
                let mut unfiltered = scene.changed.len() * UNFILTERED_PER_SHAPE;
                let add_candidate = |a: u32, b: u32| {
                    let pair = Pair::new(a, b);
                    if unfiltered > 0 || scene.needs_test(pair) {
                        shards[(pair.slots()[0] >> shift) as usize].candidates.push(pair);
                        unfiltered = unfiltered.saturating_sub(1);
                    }
                };
                if search.run(scene, pruning, add_candidate).is_continue() {
                    break;
                }
            }
        };
        both(shard_count > 1, find_new, take_old);
        shards.iter_mut().for_each(|shard| shard.count = shard.candidates.len());
        if !before.is_sorted() {
            shards[0].sorter.sort(before);
        }
        if scene.margins.are_used() {
            self.manifolds.update(scene, shards, shift);
        }

        if let [only] = &mut shards[..] {
            only.resolve(scene, before, contacts.fresh());
        } else if cfg!(feature = "parallel") {
            let start = |shard: usize| {
                before.partition_point(|pair| ((pair.slots()[0] >> shift) as usize) < shard)
            };
            for_each(shards, |index, shard| {
                let mut found = Vec::with_capacity(shard.candidates.len() / 2);
                shard.resolve(scene, &before[start(index)..start(index + 1)], &mut found);
                shard.contacts = found;
            });
            shards
                .iter_mut()
                .for_each(|shard| contacts.fresh().extend(core::mem::take(&mut shard.contacts)));
        }
        contacts.keep_fresh(scene.tags.len());
        before.clear();

        // Any contact may be the next to change.
        let share = if shard_count == 1 { contacts.len() } else { 0 };
        self.room = shards.iter_mut().map(|shard| shard.make_room(share)).sum();
        fit(before, self.room);
    }
}

fn plan_pruning<V: Vector>(scene: &Scene<V>) -> Pruning {
    // Box pruning also scans the slots that hold no moving shape, but at far less cost.
    let boxes = scene.movers.len() + scene.movers.boxes().len() / BOXES_PER_SEARCH;
    match scene.changed.len() * BOXES_PER_SEARCH > boxes {
        true if scene.uses_layers && scene.statics.boxes().len() <= 2 * scene.changed.len() => {
            Pruning::All
        }
        true => Pruning::Movers,
        false => Pruning::None,
    }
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
