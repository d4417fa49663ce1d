//! A sparse set of cells, which also knows their exposed faces, and which blocks hold any.
//!
//! The cells are in [`Word`]s. Each mask of the first tier has a bit for each of as many words, each
//! of the second tier for masks of the first, and so on.

use super::super::implicit_tree::{Block, Coords};
use super::coord_map::CoordMap;
use super::extent::Extent;
use super::word::{Layout, Word, ones};
use crate::math::MapInline;

#[derive(Clone)]
pub(super) struct Occupancy {
    layout: &'static Layout,
    words: CoordMap<Word>,
    /// By tier and place.
    masks: CoordMap<u64>,
    /// One for each word, so that 32 bits can name a cell.
    slots: CoordMap<Slot>,
    slot_count: u32,
    first_free: Option<u32>,
    extent: Extent,
    len: usize,
}

#[derive(Clone, Copy)]
struct Slot {
    /// Of the word that has the slot, or had it last.
    place: Coords,
    next_free: Option<u32>,
}

impl Occupancy {
    pub fn new(dimensions: usize) -> Self {
        Self {
            layout: Layout::of(dimensions),
            words: CoordMap::new(),
            masks: CoordMap::new(),
            slots: CoordMap::new(),
            slot_count: 0,
            first_free: None,
            extent: Extent::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The lowest and the highest coordinates of any cell; zeros if there is none.
    #[inline]
    pub fn extent(&self) -> [Coords; 2] {
        [self.extent.first, self.extent.last]
    }

    #[inline]
    pub fn word(&self, place: Coords) -> Option<&Word> {
        self.words.get((0, place))
    }

    fn slot(&self, slot: u32) -> Option<&Slot> {
        self.slots.get((slot, [0; 3]))
    }

    #[inline]
    pub fn contains(&self, cell: Coords) -> bool {
        self.name_of(cell).is_some()
    }

    /// A number for a cell of the set, which holds as long as the cell stays in it.
    pub fn name_of(&self, cell: Coords) -> Option<u32> {
        let (place, bit) = self.layout.locate(cell);
        self.word(place).filter(|word| word.solid >> bit & 1 == 1).map(|word| word.name(bit))
    }

    /// The cell that has this name, or had it last.
    pub fn named(&self, name: u32) -> Option<Coords> {
        self.slot(name >> 6).map(|slot| self.layout.cell(slot.place, name % 64))
    }

    pub fn cells(&self) -> impl Iterator<Item = Coords> {
        let words = (0..self.slot_count).filter_map(|slot| {
            let place = self.slot(slot)?.place;
            self.word(place).filter(|word| word.slot == slot).map(|word| (place, word.solid))
        });
        words.flat_map(move |(place, solid)| {
            ones(solid).map(move |bit| self.layout.cell(place, bit))
        })
    }

    /// The bits that stand for `block`, which is larger than a word, and how many each child has.
    #[inline]
    fn bits_of(&self, block: Block) -> (u64, u32) {
        let &Layout { dimensions, levels, .. } = self.layout;
        // With constant divisors, these are quick.
        let tier = if dimensions == 2 { (block.level - 1) / 3 } else { (block.level - 1) / 2 };
        let below = block.level - 1 - tier * levels;
        let (place, first) = self.layout.locate(block.coords.map_inline(|at| at << (below + 1)));
        let bits = self.masks.get((tier, place)).map_or(0, |bits| bits >> first);
        let run = 1 << (dimensions as u32 * below);
        (bits & u64::MAX >> (64 - (run << dimensions)), run)
    }

    /// Whether a block that is larger than a word holds a cell.
    pub fn holds_any(&self, block: Block) -> bool {
        self.bits_of(block).0 != 0
    }

    /// A bit for each child that holds a cell, of a block that is larger than a word.
    pub fn children(&self, block: Block) -> u8 {
        let (bits, run) = self.bits_of(block);
        let holds = |child: u32| bits >> (child * run) & ((1 << run) - 1) != 0;
        (0..1 << self.layout.dimensions).fold(0, |set, child| set | u8::from(holds(child)) << child)
    }

    /// Adds a cell that is not in the set, or removes one that is.
    pub fn toggle(&mut self, cell: Coords) {
        let (place, bit) = self.layout.locate(cell);
        let old = self.word(place).copied();
        let mut word =
            old.unwrap_or_else(|| Word { solid: 0, exposed: [0; 6], slot: self.take_slot(place) });
        word.solid ^= 1 << bit;
        for side in 0..2 * self.layout.dimensions {
            self.toggle_face(&mut word, cell, side);
        }
        self.words.set((0, place), (word.solid != 0).then_some(word));
        if word.solid == 0 {
            let next_free = self.first_free.replace(word.slot);
            self.slots.set((word.slot, [0; 3]), Some(Slot { place, next_free }));
        }
        if old.is_none() || word.solid == 0 {
            self.toggle_masks(place);
        }
        let adding = word.solid >> bit & 1 == 1;
        self.len = if adding { self.len + 1 } else { self.len - 1 };
        (0..self.layout.dimensions).for_each(|axis| self.extent.count(axis, cell[axis], adding));
    }

    /// As `cell` of `word` comes or goes, so does the face on its `side`. That face is the
    /// neighbour's if the neighbour is solid.
    fn toggle_face(&mut self, word: &mut Word, cell: Coords, side: usize) {
        let (place, bit) = self.layout.locate(cell);
        match beside(cell, side)
            .filter(|&next| self.contains(next))
            .map(|at| self.layout.locate(at))
        {
            None => word.exposed[side] ^= 1 << bit,
            Some((next, bit)) if next == place => word.exposed[side ^ 1] ^= 1 << bit,
            Some((next, bit)) => {
                let mut neighbour = self.word(next).copied();
                neighbour.iter_mut().for_each(|word| word.exposed[side ^ 1] ^= 1 << bit);
                self.words.set((0, next), neighbour);
            }
        }
    }

    /// Records that the word at `below` came or went.
    fn toggle_masks(&mut self, mut below: Coords) {
        for tier in 1..=30 / self.layout.levels {
            let (place, bit) = self.layout.locate(below);
            let old = self.masks.get((tier, place)).map_or(0, |&bits| bits);
            let new = old ^ 1 << bit;
            self.masks.set((tier, place), (new != 0).then_some(new));
            if old != 0 && new != 0 {
                break;
            }
            below = place;
        }
    }

    fn take_slot(&mut self, place: Coords) -> u32 {
        let slot = self.first_free.unwrap_or(self.slot_count);
        self.first_free = self.slot(slot).and_then(|slot| slot.next_free);
        self.slot_count = self.slot_count.max(slot + 1);
        self.slots.set((slot, [0; 3]), Some(Slot { place, next_free: None }));
        slot
    }
}

/// The neighbour on one side, if coordinates go that far.
fn beside(mut cell: Coords, side: usize) -> Option<Coords> {
    cell[side / 2] = cell[side / 2].checked_add(if side % 2 == 1 { 1 } else { -1 })?;
    Some(cell)
}
