//! What the last update found for each pair, in order of pair, kept so that those at rest cost nothing
//! in the next.

use super::capacity::{Room, fit};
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
    next: [u32; 2],
    is_taken: bool,
}

/// A place in a [`ContactCache`]: an index into each of its lists.
#[derive(Clone, Default)]
pub(crate) struct Cursor {
    settled: usize,
    recent: usize,
}

const NO_CONTACT: u32 = u32::MAX;
/// At most one settled contact in this many is one that was taken out.
const MAX_TAKEN_SHARE: usize = 8;

/// Two sorted lists, end to end. An update scans all of the recent one, but reaches into the settled one only
/// at the slots that changed. The recent ones are merged into it once scanning them has cost as
/// much as that would.
#[derive(Debug, Clone)]
pub(crate) struct ContactCache<T> {
    /// The settled entries, the recent ones and, during an update, the fresh ones.
    entries: Vec<PairEntry<T>>,
    /// One for each settled entry.
    links: Vec<SettledLinks>,
    /// Where the recent entries end.
    end: usize,
    /// The first settled contact at each slot.
    heads: Vec<u32>,
    /// How many settled contacts have been taken out, and wait to be dropped at the next merge.
    taken: usize,
    /// How many recent contacts were scanned and kept, since the last merge.
    wasted_scans: usize,
    spare: Vec<PairEntry<T>>,
    room: Room,
}

impl<T> Default for ContactCache<T> {
    fn default() -> Self {
        let (entries, links, heads, spare, room) = Default::default();
        Self { entries, links, end: 0, heads, taken: 0, wasted_scans: 0, spare, room }
    }
}

impl<T: Copy + 'static> ContactCache<T> {
    pub fn len(&self) -> usize {
        self.end - self.taken
    }

    /// The contact at `cursor`, which then moves on. From the default, that gives all by rising pair.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<&PairEntry<T>> {
        while self.links.get(cursor.settled).is_some_and(|entry| entry.is_taken) {
            cursor.settled += 1;
        }
        let (settled, recent) = self.entries[..self.end].split_at(self.links.len());
        let (settled, recent) = (settled.get(cursor.settled), recent.get(cursor.recent));
        if settled.is_some_and(|settled| recent.is_none_or(|recent| settled.pair < recent.pair)) {
            cursor.settled += 1;
            settled
        } else {
            cursor.recent += 1;
            recent
        }
    }

    /// Every contact, in no order.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut PairEntry<T>> {
        let is_kept = |index: usize| self.links.get(index).is_none_or(|link| !link.is_taken);
        self.entries[..self.end]
            .iter_mut()
            .enumerate()
            .filter_map(move |(index, entry)| is_kept(index).then_some(entry))
    }

    /// Starts an update. Takes out the contacts of the changed `slots`, which `stale` picks too, and hands each to
    /// `taken`.
    pub fn take(
        &mut self,
        slots: &[u32],
        stale: impl Fn(Pair) -> bool,
        mut taken: impl FnMut(&PairEntry<T>),
    ) {
        let (settled, mut kept) = (self.links.len(), self.links.len());
        for index in settled..self.end {
            if stale(self.entries[index].pair) {
                taken(&self.entries[index]);
            } else {
                self.entries[kept] = self.entries[index];
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        (self.end, self.wasted_scans) = (kept, self.wasted_scans + kept - settled);
        for &slot in if settled > 0 { slots } else { &[] } {
            let Some(head) = self.heads.get_mut(slot as usize) else { continue };
            let mut index = core::mem::replace(head, NO_CONTACT) as usize;
            while let Some(link) = self.links.get_mut(index) {
                let entry = &self.entries[index];
                if !core::mem::replace(&mut link.is_taken, true) {
                    taken(entry);
                    self.taken += 1;
                }
                index = link.next[usize::from(entry.pair.slots()[1] == slot)] as usize;
            }
        }
        if self.wasted_scans + MAX_TAKEN_SHARE * self.taken > settled && kept < NO_CONTACT as usize
        {
            self.settle();
        }
    }

    /// The list to append an update's contacts to, in order.
    pub fn fresh(&mut self) -> &mut Vec<PairEntry<T>> {
        &mut self.entries
    }

    /// Ends an update, in a scene of `slot_count` slots.
    #[inline(never)]
    pub fn keep_fresh(&mut self, slot_count: usize) {
        let settled = self.links.len();
        merge(&mut self.entries[settled..], self.end - settled, &mut self.spare);
        self.end = self.entries.len();
        self.heads.resize(slot_count, NO_CONTACT);
        let room = self.room.follow(self.len());
        fit(&mut self.entries, room + room / MAX_TAKEN_SHARE);
        fit(&mut self.spare, room / 2);
        fit(&mut self.links, room);
    }

    #[inline(never)]
    fn settle(&mut self) {
        let (was_settled, mut kept) = (self.links.len(), 0);
        for (index, link) in self.links.iter().enumerate() {
            self.entries[index]
                .pair
                .slots()
                .into_iter()
                .for_each(|slot| self.heads[slot as usize] = NO_CONTACT);
            self.entries[kept] = self.entries[index];
            kept += usize::from(!link.is_taken);
        }
        self.entries.drain(kept..was_settled);
        merge(&mut self.entries, kept, &mut self.spare);

        self.links.clear();
        self.links.extend(self.entries.iter().enumerate().map(|(index, cached)| {
            let link = |slot: u32| core::mem::replace(&mut self.heads[slot as usize], index as u32);
            SettledLinks { next: cached.pair.slots().map_inline(link), is_taken: false }
        }));
        (self.end, self.taken, self.wasted_scans) = (self.entries.len(), 0, 0);
    }
}

/// Merges the two sorted runs of a list that meet at `middle`. The shorter one is moved to `spare` meanwhile.
#[inline(never)]
pub(super) fn merge<T: Copy>(
    list: &mut [PairEntry<T>],
    middle: usize,
    spare: &mut Vec<PairEntry<T>>,
) {
    if 2 * middle <= list.len() {
        spare.extend_from_slice(&list[..middle]);
        let mut unmoved = middle;
        for (placed, entry) in spare.iter().enumerate() {
            while list.get(unmoved).is_some_and(|next| next.pair < entry.pair) {
                list[unmoved - middle + placed] = list[unmoved];
                unmoved += 1;
            }
            list[unmoved - middle + placed] = *entry;
        }
    } else {
        spare.extend_from_slice(&list[middle..]);
        let mut unmoved = middle;
        for (before, entry) in spare.iter().enumerate().rev() {
            while unmoved > 0 && list[unmoved - 1].pair > entry.pair {
                unmoved -= 1;
                list[unmoved + before + 1] = list[unmoved];
            }
            list[unmoved + before] = *entry;
        }
    }
    spare.clear();
}
