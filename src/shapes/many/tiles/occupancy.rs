//! A sparse set of cells, which also knows which blocks of them hold any.
//!
//! A word holds a bit for each of 8 × 8 or 4 × 4 × 4 cells. The words of the next tier hold a bit for
//! each word that is not empty, and so on. Bits are in Morton order, so each block is a run of them.

use super::super::pyramid::{Block, Place};
use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use hashbrown::HashTable;

/// The data is spread over two to this many pages, so that a change to a clone copies little of it.
const PAGE_BITS: u32 = 6;

#[derive(Clone)]
pub(super) struct Occupancy {
    dimensions: u32,
    pages: [Option<Arc<Page>>; 1 << PAGE_BITS],
    extent: Option<[Place; 2]>,
    len: usize,
}

#[derive(Clone, Default)]
struct Page {
    words: HashTable<Word>,
    /// The place of each word of the lowest tier, so that 32 bits can name a cell.
    slots: Vec<Place>,
    free_slots: Vec<u32>,
    /// On each axis, how many cells have each coordinate, so that the bounds can shrink.
    counts: [BTreeMap<i32, usize>; 3],
}

#[derive(Clone, Copy)]
struct Word {
    tier: u32,
    place: Place,
    bits: u64,
    slot: u32,
}

#[inline]
fn hash(tier: u32, place: Place) -> u64 {
    /// 2⁶⁴ over the golden ratio.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    place.iter().fold(u64::from(tier), |hash, &coordinate| {
        let mixed = (hash ^ u64::from(coordinate as u32) << 8).wrapping_mul(SPREAD);
        mixed ^ mixed >> 32
    })
}

/// From bits of the hash that the tables do not use.
#[inline]
fn page_of(hash: u64) -> usize {
    (hash >> 40) as usize % (1 << PAGE_BITS)
}

impl Occupancy {
    pub fn new(dimensions: usize) -> Self {
        let pages = [const { None }; 1 << PAGE_BITS];
        Self { dimensions: dimensions as u32, pages, extent: None, len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The lowest and the highest coordinates of any cell.
    pub fn extent(&self) -> Option<[Place; 2]> {
        self.extent
    }

    /// How many levels of blocks one word spans.
    #[inline]
    fn levels(&self) -> u32 {
        if self.dimensions == 2 { 3 } else { 2 }
    }

    /// The place of the word that holds the bit of `place`, and which bit that is.
    #[inline]
    fn locate(&self, place: Place) -> (Place, u32) {
        let spread = if self.dimensions == 2 {
            [0, 1, 4, 5, 16, 17, 20, 21]
        } else {
            [0, 1, 8, 9, 0, 1, 8, 9]
        };
        let bit = (0..3).fold(0, |bit, axis| bit | spread[(place[axis] & 7) as usize] << axis);
        (place.map(|coordinate| coordinate >> self.levels()), bit)
    }

    #[inline]
    fn word(&self, tier: u32, place: Place) -> Option<&Word> {
        let hashed = hash(tier, place);
        self.pages[page_of(hashed)].as_ref()?.words.find(hashed, |word| word.is(tier, place))
    }

    #[inline]
    pub fn contains(&self, cell: Place) -> bool {
        self.name_of(cell).is_some()
    }

    /// A number for a cell of the set, which holds as long as the cell stays in it.
    #[inline]
    pub fn name_of(&self, cell: Place) -> Option<u32> {
        let (place, bit) = self.locate(cell);
        self.word(0, place)
            .filter(|word| word.bits >> bit & 1 == 1)
            .map(|word| word.slot << 6 | bit)
    }

    /// The cell that has this name, or had it last.
    pub fn named(&self, name: u32) -> Option<Place> {
        let slot = name as usize >> 6;
        let place = *self.pages[slot % self.pages.len()].as_ref()?.slots.get(slot >> PAGE_BITS)?;
        let mut block = Block { level: self.levels(), place };
        while block.level > 0 {
            let which =
                name >> ((block.level - 1) * self.dimensions) & ((1 << self.dimensions) - 1);
            block = block.child(which as usize);
        }
        Some(block.place)
    }

    pub fn cells(&self) -> impl Iterator<Item = Place> {
        let pages = self.pages.iter().flatten();
        let slots = pages.flat_map(|page| (0..).zip(&page.slots));
        let words = slots.filter_map(|(slot, &place)| {
            self.word(0, place).filter(|word| word.slot >> PAGE_BITS == slot)
        });
        let names = words.flat_map(|word| {
            (0..64).filter(|bit| word.bits >> bit & 1 == 1).map(|bit| word.slot << 6 | bit)
        });
        names.filter_map(|name| self.named(name))
    }

    /// A bit for each child of `block` that holds a cell, unless they are all deep among others.
    #[inline]
    pub fn children(&self, block: Block) -> u8 {
        let (tier, below) = ((block.level - 1) / self.levels(), (block.level - 1) % self.levels());
        let (place, first) = self.locate(block.place.map(|coordinate| coordinate << (below + 1)));
        let bits = self.word(tier, place).map_or(0, |word| word.bits);
        if bits == u64::MAX && block.level == self.levels() && self.is_buried(place) {
            return 0;
        }
        let run = 1 << (self.dimensions * below);
        let holds = |child: u32| bits >> (first + child * run) & ((1 << run) - 1) != 0;
        (0..1 << self.dimensions).fold(0, |set, child| set | u8::from(holds(child)) << child)
    }

    fn is_buried(&self, place: Place) -> bool {
        (0..2 * self.dimensions as usize).all(|side| {
            let word = beside(place, side / 2, side % 2 == 1).and_then(|next| self.word(0, next));
            word.is_some_and(|word| word.bits == u64::MAX)
        })
    }

    /// Adds a cell that is not in the set, or removes one that is.
    pub fn toggle(&mut self, cell: Place) {
        let adding = !self.contains(cell);
        let mut below = cell;
        for tier in 0..=30 / self.levels() {
            let (place, bit) = self.locate(below);
            if !self.page_mut(page_of(hash(tier, place))).toggle_bit(tier, place, bit) {
                break;
            }
            below = place;
        }
        let step = |count: usize| if adding { count + 1 } else { count - 1 };
        self.len = step(self.len);
        let [mut first, mut last] = self.extent.unwrap_or([cell; 2]);
        for (axis, &at) in cell.iter().enumerate().take(self.dimensions as usize) {
            let counts = &mut self.page_mut(at as usize % (1 << PAGE_BITS)).counts[axis];
            let count = counts.entry(at).or_default();
            *count = step(*count);
            (first[axis], last[axis]) = (first[axis].min(at), last[axis].max(at));
            if *count == 0 {
                counts.remove(&at);
                let all = || self.pages.iter().flatten().map(|page| page.counts[axis].keys());
                first[axis] = *all().filter_map(|mut keys| keys.next()).min().unwrap_or(&0);
                last[axis] = *all().filter_map(|mut keys| keys.next_back()).max().unwrap_or(&0);
            }
        }
        self.extent = (self.len > 0).then_some([first, last]);
    }

    fn page_mut(&mut self, page: usize) -> &mut Page {
        Arc::make_mut(self.pages[page].get_or_insert_default())
    }
}

impl Word {
    #[inline]
    fn is(&self, tier: u32, place: Place) -> bool {
        (self.tier, self.place) == (tier, place)
    }
}

impl Page {
    /// Returns whether that made a word, or emptied one.
    fn toggle_bit(&mut self, tier: u32, place: Place, bit: u32) -> bool {
        let hashed = hash(tier, place);
        if let Ok(mut entry) = self.words.find_entry(hashed, |word| word.is(tier, place)) {
            entry.get_mut().bits ^= 1 << bit;
            let is_empty = entry.get().bits == 0;
            if is_empty {
                let slot = entry.remove().0.slot >> PAGE_BITS;
                self.free_slots.extend((tier == 0).then_some(slot));
            }
            return is_empty;
        }
        let slot = if tier == 0 { self.take_slot(place) } else { 0 };
        let word =
            Word { tier, place, bits: 1 << bit, slot: slot << PAGE_BITS | page_of(hashed) as u32 };
        self.words.insert_unique(hashed, word, |word| hash(word.tier, word.place));
        true
    }

    fn take_slot(&mut self, place: Place) -> u32 {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.slots.push(place);
            (self.slots.len() - 1) as u32
        });
        self.slots[slot as usize] = place;
        slot
    }
}

/// The next place along `axis`, if coordinates go that far.
#[inline]
pub(super) fn beside(mut place: Place, axis: usize, high: bool) -> Option<Place> {
    place[axis] = place[axis].checked_add(if high { 1 } else { -1 })?;
    Some(place)
}
