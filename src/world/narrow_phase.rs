//! The narrow phase of an update: the contacts of many pairs at once.
//!
//! Pairs are solved in batches, and within a batch in order of their kinds, so that the processor
//! can predict the branches of each solver. The contacts still come out in the order of the pairs.

use super::contact_cache::PairContact;
use super::pair::Pair;
use super::scene::{CachedProxy, Scene};
use crate::math::{MapInline, Vector, Wide};
use crate::queries::convex::{self, Separation};
use crate::queries::with_parts::WithParts;
use crate::queries::{Contact, dispatch};
use crate::shapes::Core;
use alloc::vec::Vec;
use glam::DVec3;

/// The pairs in a batch: few enough for their shapes to stay in the cache.
const BATCH: usize = 256;
const KINDS: usize = Core::<DVec3>::KINDS;
/// The group of the pairs in which a shape has no cached proxy.
const UNCACHED: u8 = (KINDS * KINDS) as u8;

/// Adds the contact of each of `pairs` that touches, in their order.
pub(super) fn collide_pairs<V: Vector>(
    scene: &Scene<V>,
    pairs: &[Pair],
    contacts: &mut Vec<PairContact<V>>,
) {
    if pairs.is_empty() {
        return;
    }
    let mut batch = Batch { groups: [UNCACHED; BATCH], results: [None; BATCH] };
    for pairs in pairs.chunks(BATCH) {
        batch.collide(&scene.proxies, pairs);
        for ((&pair, &group), result) in pairs.iter().zip(&batch.groups).zip(&batch.results) {
            let found = if group == UNCACHED {
                let [a, b] = pair.slots().map_inline(|slot| &scene.entries[slot as usize]);
                dispatch::signed_distance(&a.view(), &b.view(), 0.0)
            } else {
                result.map(WithParts::single)
            };
            if let Some(found) = found {
                contacts.push(PairContact { pair, value: Contact::new(found) });
            }
        }
    }
}

struct Batch<W> {
    /// For each pair, a number for its two kinds of core.
    groups: [u8; BATCH],
    results: [Option<Separation<W>>; BATCH],
}

impl<W: Wide> Batch<W> {
    /// Solves the pairs that are not [`UNCACHED`].
    #[inline(never)]
    fn collide(&mut self, proxies: &[CachedProxy<W>], pairs: &[Pair]) {
        let proxies_of = |pair: Pair| {
            let [a, b] = pair.slots();
            proxies[a as usize].0.as_ref().zip(proxies[b as usize].0.as_ref())
        };
        // A loop of its own, so that the cache misses overlap.
        for (group, &pair) in self.groups.iter_mut().zip(pairs) {
            *group = proxies_of(pair)
                .map_or(UNCACHED, |(a, b)| (a.core.kind() * KINDS + b.core.kind()) as u8);
        }
        for &index in &counting_sort(&self.groups[..pairs.len()])[..pairs.len()] {
            let Some((a, b)) = proxies_of(pairs[usize::from(index)]) else { break };
            self.results[usize::from(index)] = convex::signed_distance(a, b, 0.0);
        }
    }
}

/// The indices of `groups`, in order of group.
fn counting_sort(groups: &[u8]) -> [u8; BATCH] {
    let (mut starts, mut total, mut order) = ([0; UNCACHED as usize + 1], 0, [0; BATCH]);
    groups.iter().for_each(|&group| starts[usize::from(group)] += 1);
    for start in &mut starts {
        total += core::mem::replace(start, total);
    }
    for (index, &group) in groups.iter().enumerate() {
        order[starts[usize::from(group)]] = index as u8;
        starts[usize::from(group)] += 1;
    }
    order
}
