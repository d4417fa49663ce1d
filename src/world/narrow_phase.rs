//! The narrow phase of an update: the contacts of many pairs at once.
//!
//! Pairs are solved in batches, and within a batch in order of their kinds, so that the processor
//! can predict the branches of each solver. The contacts still come out in the order of the pairs.

use super::contact_cache::PairContact;
use super::pair::Pair;
use super::scene::{CachedProxy, Scene};
use crate::math::{MapInline, Vector, Wide};
use crate::queries::convex;
use crate::queries::with_parts::WithParts;
use crate::queries::{Contact, dispatch};
use crate::shapes::{ConvexProxy, Core};
use alloc::vec::Vec;
use core::hint::black_box;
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
    let mut found = [None; BATCH];
    for pairs in pairs.chunks(BATCH) {
        // A bit for each pair that touches, which spares a branch for each on the way out.
        let mut touching = [0u64; BATCH / 64];
        for &index in &fetch_in_order(&scene.proxies, pairs)[..pairs.len()] {
            let (index, pair) = (usize::from(index), pairs[usize::from(index)]);
            let mut keep = |value| {
                found[index] = Some(PairContact { pair, value });
                touching[index / 64] |= 1 << (index % 64);
            };
            match proxies_of(&scene.proxies, pair) {
                Some((a, b)) => {
                    if let Some(separation) = convex::signed_distance_inline(a, b, 0.0) {
                        keep(Contact::new(WithParts::single(separation)));
                    }
                }
                None => uncached_contact(scene, pair).into_iter().for_each(keep),
            }
        }
        for (found, mut bits) in found.chunks(64).zip(touching) {
            while bits != 0 {
                contacts.extend(found[bits.trailing_zeros() as usize]);
                bits &= bits - 1;
            }
        }
    }
}

#[inline(never)]
fn uncached_contact<V: Vector>(scene: &Scene<V>, pair: Pair) -> Option<Contact<V>> {
    let [a, b] = pair.slots().map_inline(|slot| &scene.entries[slot as usize]);
    dispatch::signed_distance(&a.view(), &b.view(), 0.0).map(Contact::new)
}

#[inline(always)]
fn proxies_of<W: Wide>(
    proxies: &[CachedProxy<W>],
    pair: Pair,
) -> Option<(&ConvexProxy<'static, W>, &ConvexProxy<'static, W>)> {
    let [a, b] = pair.slots();
    proxies[a as usize].0.as_ref().zip(proxies[b as usize].0.as_ref())
}

/// The indices of `pairs` in order of their kinds. It reads their proxies in short loops, so that the cache misses
/// overlap.
#[inline(never)]
fn fetch_in_order<W: Wide>(proxies: &[CachedProxy<W>], pairs: &[Pair]) -> [u8; BATCH] {
    let mut groups = [UNCACHED; BATCH];
    for (group, &pair) in groups.iter_mut().zip(pairs) {
        *group = proxies_of(proxies, pair)
            .map_or(UNCACHED, |(a, b)| (a.core.kind() * KINDS + b.core.kind()) as u8);
    }
    let order = counting_sort(&groups[..pairs.len()]);
    for &index in &order[..pairs.len()] {
        let Some((a, b)) = proxies_of(proxies, pairs[usize::from(index)]) else { break };
        black_box(fetch(&a.core) + fetch(&b.core));
    }
    order
}

/// Reads a number from each cache line of a core but its first.
#[inline(always)]
fn fetch<W: Wide>(core: &Core<W>) -> f64 {
    match core {
        Core::Cuboid(cuboid) => cuboid.center[0] + cuboid.rotation.axes[W::DIM - 1][0],
        _ => 0.0,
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
