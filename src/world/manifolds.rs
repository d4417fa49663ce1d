//! The part of an update that finds the manifolds of the pairs with a margin.
//!
//! The events need to know only whether such a pair touches, and its manifold mostly tells. So its
//! contact is *deferred*: it is solved when it is read, from the shapes as they were at the update.

use super::capacity::fit;
use super::contact_cache::{ContactCache, Cursor, PairContact};
use super::near_pairs::NearPairs;
use super::pair::Pair;
use super::scene::{Entry, Scene};
use super::shard::Shard;
use super::touching::clearly_touch;
use crate::math::{MapInline, Pose, Scalar, Vector};
use crate::queries::{Contact, Manifold, ManifoldCache, kernels};
use alloc::vec::Vec;

#[derive(Debug, Clone)]
pub(crate) struct ManifoldUpdater<V: Vector> {
    near: NearPairs,
    pool: Vec<PooledCache<V>>,
    /// Each slot's shape and pose at the last update.
    entries: Vec<Entry<V>>,
}

#[derive(Debug, Clone)]
struct PooledCache<V: Vector> {
    cache: ManifoldCache<V>,
    /// The pair, while it waits for a thread.
    #[cfg(feature = "parallel")]
    due: Option<Pair>,
    is_touching: bool,
}

impl<V: Vector> ManifoldUpdater<V> {
    pub fn new() -> Self {
        Self { near: NearPairs::default(), pool: Vec::new(), entries: Vec::new() }
    }

    /// The next pair that has manifolds. From the default cursor, that gives all by rising pair.
    pub fn next(&self, cursor: &mut Cursor) -> Option<(Pair, &[Manifold<V>])> {
        loop {
            let near = self.near.next(cursor)?;
            let manifolds = self.pool[near.value].cache.manifolds();
            if !manifolds.is_empty() {
                return Some((near.pair, manifolds));
            }
        }
    }

    /// Solves a contact that the last update deferred.
    pub fn deferred_contact(&self, deferred: &PairContact<V>) -> Option<Contact<V>> {
        match deferred.pair.slots().map_inline(|slot| self.entries.get(slot as usize)) {
            [Some(a), Some(b)] => kernels::contact(&a.view(), &b.view(), V::Scalar::ZERO),
            // A contact between shapes that are out of range can look deferred.
            _ => Some(deferred.value),
        }
    }

    /// Drops the copy of a slot's shape, after solving the deferred `contacts` that need it.
    pub fn release_shape(&mut self, slot: u32, contacts: &mut ContactCache<Contact<V>>) {
        if self.entries.get(slot as usize).is_some_and(|entry| entry.shape.is_some()) {
            for cached in
                contacts.iter_mut().filter(|it| it.pair.slots().contains(&slot) && it.is_deferred())
            {
                cached.value = self.deferred_contact(cached).unwrap_or(cached.value);
            }
            self.entries[slot as usize].shape = None;
        }
    }

    /// Starts an update, by copying what has changed in the scene.
    #[inline(never)]
    pub fn record(&mut self, scene: &mut Scene<V>) {
        let (known, count) = (self.entries.len(), scene.entries.len());
        scene.margins.cover(count);
        self.entries.resize_with(count, || Entry { shape: None, pose: Pose::IDENTITY });
        for slot in scene.changed.iter().copied().chain(known as u32..count as u32) {
            let (copy, entry) = (&mut self.entries[slot as usize], &scene.entries[slot as usize]);
            copy.pose = entry.pose;
            if scene.margins.take_new_shape(slot) {
                copy.shape = entry.shape.clone();
            }
        }
    }

    /// Takes the candidates with a margin from the shards, updates their manifolds, and gives those
    /// that touch back as deferred contacts. A slot's shard is its number shifted by `shift`.
    #[inline(never)]
    pub fn update(&mut self, scene: &Scene<V>, shards: &mut [Shard<V>], shift: u32) {
        let Self { near, pool, .. } = self;
        near.recover(&mut |cache| pool[cache] = PooledCache::new());
        for shard in shards.iter_mut() {
            near.claim(&mut shard.candidates, &scene.margins, &scene.tags);
        }
        near.assign_caches(&scene.changed, &scene.tags);
        pool.resize_with(near.cache_count, PooledCache::new);

        let is_shared = cfg!(feature = "parallel") && shards.len() > 1;
        #[cfg(feature = "parallel")]
        if is_shared {
            near.due.iter().for_each(|due| pool[due.value].due = Some(due.pair));
            super::threads::for_each_of_many(pool, |pooled| {
                if let Some(pair) = pooled.due.take() {
                    pooled.update(scene, pair);
                }
            });
        }

        for due in &near.due {
            let pooled = &mut pool[due.value];
            if !is_shared {
                pooled.update(scene, due.pair);
            }
            if pooled.is_touching {
                let shard = &mut shards[(due.pair.slots()[0] >> shift) as usize];
                shard.deferred.push(due.pair);
            }
        }
        let room = near.end_update(scene.tags.len(), &mut |a, b| pool.swap(a, b));
        pool.truncate(near.cache_count);
        fit(pool, room);
    }
}

impl<V: Vector> PooledCache<V> {
    fn new() -> Self {
        Self {
            cache: ManifoldCache::new(),
            #[cfg(feature = "parallel")]
            due: None,
            is_touching: false,
        }
    }

    #[inline(never)]
    fn update(&mut self, scene: &Scene<V>, pair: Pair) {
        let [first, second] = pair.slots();
        let (a, b) = (scene.view(first), scene.view(second));
        let margin = scene.margins.of_pair(pair).unwrap_or(0.0);
        let distance = self.cache.update_views(&a, &b, V::Scalar::from_f64(margin));
        let clear = scene.bounds(first).zip(scene.bounds(second)).and_then(|(of_a, of_b)| {
            clearly_touch([&a, &b], [of_a.widen(), of_b.widen()], self.cache.manifolds(), distance)
        });
        self.is_touching = clear.unwrap_or_else(|| kernels::intersects(&a, &b));
    }
}
