//! What the last update found for each pair, in order of pair, kept so that those at rest cost nothing
//! in the next.

use super::capacity::reserve_spare;
use super::pair::Pair;
use crate::math::{MapInline, Scalar, Vector};
use crate::queries::Contact;
use crate::shapes::Part;
use alloc::vec::Vec;

#[derive(Debug, Clone, Copy)]
pub(crate) struct PairEntry<T> {
    pub pair: Pair,
    pub value: T,
}

pub(crate) type PairContact<V> = PairEntry<Contact<V>>;

impl<V: Vector> PairContact<V> {
    /// Stands for the contact of a pair that is known to touch, but has not been solved.
    pub fn deferred(pair: Pair) -> Self {
        let (depth, zero, part) = (V::Scalar::from_f64(f64::NAN), V::ZERO, Part::default());
        let value = Contact {
            normal: zero,
            depth,
            point_a: zero,
            point_b: zero,
            part_a: part,
            part_b: part,
        };
        Self { pair, value }
    }

    #[inline]
    pub fn is_deferred(&self) -> bool {
        self.value.depth.to_f64().is_nan()
    }
}

/// What is kept beside each settled contact.
#[derive(Debug, Clone, Copy)]
struct SettledLinks {
    /// The next settled contact at each of its two slots: a linked list for each slot.
    next: [usize; 2],
    is_taken: bool,
}

/// A place in a [`ContactCache`]: an index into each of its lists.
#[derive(Clone, Default)]
pub(crate) struct Cursor {
    settled: usize,
    recent: usize,
}

const NO_CONTACT: usize = usize::MAX;

/// Two sorted lists. An update scans all of the recent one, but reaches into the settled one only
/// at the slots that changed. The recent ones are merged into it once scanning them has cost as
/// much as that would.
#[derive(Debug, Clone)]
pub(crate) struct ContactCache<T> {
    recent: Vec<PairEntry<T>>,
    settled: Vec<PairEntry<T>>,
    /// Empty between updates.
    fresh: Vec<PairEntry<T>>,
    links: Vec<SettledLinks>,
    /// The first settled contact at each slot.
    heads: Vec<usize>,
    /// How many settled contacts have been taken out, and wait to be dropped at the next merge.
    taken: usize,
    /// How many recent contacts were scanned and kept, since the last merge.
    wasted_scans: usize,
}

impl<T> Default for ContactCache<T> {
    fn default() -> Self {
        let (recent, settled, fresh, links, heads) = Default::default();
        Self { recent, settled, fresh, links, heads, taken: 0, wasted_scans: 0 }
    }
}

impl<T: Copy + 'static> ContactCache<T> {
    pub fn len(&self) -> usize {
        self.recent.len() + self.settled.len() - self.taken
    }

    /// The contact at `cursor`, which then moves on. From the default, that gives all by rising pair.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<&PairEntry<T>> {
        while self.links.get(cursor.settled).is_some_and(|entry| entry.is_taken) {
            cursor.settled += 1;
        }
        let (settled, recent) = (self.settled.get(cursor.settled), self.recent.get(cursor.recent));
        if settled.is_some_and(|settled| recent.is_none_or(|recent| settled.pair < recent.pair)) {
            cursor.settled += 1;
            settled
        } else {
            cursor.recent += 1;
            recent
        }
    }

    /// Takes out the contacts of the changed `slots`, which `stale` picks too, and hands each to
    /// `taken`.
    pub fn take(
        &mut self,
        slots: &[u32],
        stale: impl Fn(Pair) -> bool,
        mut taken: impl FnMut(&PairEntry<T>),
    ) {
        self.recent.retain(|cached| {
            let is_stale = stale(cached.pair);
            if is_stale {
                taken(cached);
            }
            !is_stale
        });
        self.wasted_scans += self.recent.len();
        if self.settled.is_empty() {
            return;
        }
        for &slot in slots {
            let Some(head) = self.heads.get_mut(slot as usize) else { continue };
            let mut index = core::mem::replace(head, NO_CONTACT);
            while let Some(entry) = self.links.get_mut(index) {
                let pair = self.settled[index].pair;
                if !core::mem::replace(&mut entry.is_taken, true) {
                    taken(&self.settled[index]);
                    self.taken += 1;
                }
                index = entry.next[usize::from(pair.slots()[1] == slot)];
            }
        }
    }

    /// Takes in lists that are in order when put end to end, in a scene of `slot_count` slots.
    pub fn add<'a>(
        &mut self,
        lists: impl ExactSizeIterator<Item = &'a mut Vec<PairEntry<T>>>,
        slot_count: usize,
    ) {
        debug_assert!(self.fresh.is_empty() && self.taken <= self.settled.len());
        self.heads.resize(slot_count, NO_CONTACT);
        if self.wasted_scans + 2 * self.taken > self.settled.len() {
            self.settle();
        }
        match lists.len() {
            1 => lists.for_each(|list| core::mem::swap(&mut self.fresh, list)),
            _ => lists.for_each(|list| self.fresh.append(list)),
        }
        merge(&mut self.recent, &mut self.fresh);
        let count = self.len();
        for list in [&mut self.recent, &mut self.settled, &mut self.fresh] {
            reserve_spare(list, count);
        }
        reserve_spare(&mut self.links, count);
    }

    fn settle(&mut self) {
        for slot in self.settled.iter().flat_map(|cached| cached.pair.slots()) {
            self.heads[slot as usize] = NO_CONTACT;
        }
        let mut links = self.links.iter();
        self.settled.retain(|_| links.next().is_some_and(|entry| !entry.is_taken));
        merge(&mut self.settled, &mut self.recent);

        self.links.clear();
        self.links.extend(self.settled.iter().enumerate().map(|(index, cached)| {
            let link = |slot: u32| core::mem::replace(&mut self.heads[slot as usize], index);
            SettledLinks { next: cached.pair.slots().map_inline(link), is_taken: false }
        }));
        (self.taken, self.wasted_scans) = (0, 0);
    }
}

/// Moves one sorted list into another.
pub(super) fn merge<T: Copy>(into: &mut Vec<PairEntry<T>>, from: &mut Vec<PairEntry<T>>) {
    if into.is_empty() {
        return core::mem::swap(into, from);
    }
    let mut unmoved = into.len();
    into.extend_from_slice(from);
    while let Some(cached) = from.pop() {
        while unmoved > 0 && into[unmoved - 1].pair > cached.pair {
            unmoved -= 1;
            into[unmoved + from.len() + 1] = into[unmoved];
        }
        into[unmoved + from.len()] = cached;
    }
}
