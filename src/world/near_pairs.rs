//! The pairs that have a margin and whose bounds meet, each with the number of its manifold cache.
//!
//! A cache is large, so it stays where it is in a pool, and only its number is kept in order.

use super::capacity::{Room, fit};
use super::contact_cache::{ContactCache, Cursor, PairEntry};
use super::margins::Margins;
use super::pair::{Pair, PairSorter};
use super::scene::SlotState;
use alloc::vec::Vec;

const NO_CACHE: usize = usize::MAX;
/// The pool may have this many vacant caches, and as many again as are in use.
const MAX_SPARE_CACHES: usize = 256;

#[derive(Debug, Clone, Default)]
pub(super) struct NearPairs {
    /// The changed pairs, in order, from [`assign_caches`](Self::assign_caches) until
    /// [`end_update`](Self::end_update).
    pub due: Vec<PairEntry<usize>>,
    /// How many caches the pool must have.
    pub cache_count: usize,
    kept: ContactCache<usize>,
    candidates: Vec<Pair>,
    /// The caches that no pair has.
    vacant: Vec<usize>,
    sorter: PairSorter,
    room: Room,
}

impl NearPairs {
    /// The pair at `cursor` and its cache. The cursor then moves on.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<&PairEntry<usize>> {
        self.kept.next(cursor)
    }

    /// Drops what an update that panicked has left, and tells `freed` of each cache that it may have spoilt.
    pub fn recover(&mut self, freed: &mut dyn FnMut(usize)) {
        for PairEntry { value, .. } in self.due.drain(..) {
            self.vacant.push(value);
            freed(value);
        }
    }

    /// Takes over those of `candidates` that have a margin.
    pub fn claim(&mut self, candidates: &mut Vec<Pair>, margins: &Margins, tags: &[SlotState]) {
        candidates.retain(|&pair| {
            let has_margin = margins.of_pair(pair).is_some();
            if has_margin && SlotState::needs_test(tags, pair) {
                self.candidates.push(pair);
            }
            !has_margin
        });
    }

    /// Makes the claimed pairs due, each with the cache that it had or else a vacant one. The other
    /// pairs of the `changed` slots are dropped.
    pub fn assign_caches(&mut self, changed: &[u32], tags: &[SlotState]) {
        let Self { due, cache_count, kept, candidates, vacant, sorter, .. } = self;
        sorter.sort(candidates);
        due.extend(candidates.iter().map(|&pair| PairEntry { pair, value: NO_CACHE }));

        // When everything moves, the old pairs come in order, and few need a search.
        let mut next = 0;
        let is_stale = |pair| SlotState::has_changed(tags, pair);
        kept.take(changed, is_stale, |old| {
            let is_next = candidates.get(next) == Some(&old.pair);
            match if is_next { Ok(next) } else { candidates.binary_search(&old.pair) } {
                Ok(index) => (due[index].value, next) = (old.value, index + 1),
                Err(_) => vacant.push(old.value),
            }
        });
        for new in due.iter_mut().filter(|entry| entry.value == NO_CACHE) {
            new.value = vacant.pop().unwrap_or(*cache_count);
            *cache_count = (*cache_count).max(new.value + 1);
        }
        candidates.clear();
    }

    /// Keeps the due pairs, in a scene of `slot_count` slots. If most caches are vacant, it closes the gaps with `swap`.
    /// Returns how many caches to make room for.
    pub fn end_update(&mut self, slot_count: usize, swap: &mut dyn FnMut(usize, usize)) -> usize {
        self.kept.fresh().append(&mut self.due);
        self.kept.keep_fresh(slot_count);
        let used = self.kept.len();
        if self.vacant.len() > used + MAX_SPARE_CACHES {
            let gaps = self.vacant.drain(..).filter(|&cache| cache < used);
            for (entry, gap) in self.kept.iter_mut().filter(|entry| entry.value >= used).zip(gaps) {
                swap(core::mem::replace(&mut entry.value, gap), gap);
            }
            self.cache_count = used;
        }
        let room = self.room.follow(self.cache_count);
        fit(&mut self.due, room);
        fit(&mut self.candidates, room);
        fit(&mut self.vacant, room);
        self.sorter.fit(room);
        room
    }
}
