//! A block of 8 × 8 or 4 × 4 × 4 cells, with one bit for each.
//!
//! Bits are in Morton order, so each smaller block is a run of them.

use super::super::implicit_tree::Coords;
use crate::math::MapInline;

/// A block that has some solid cells.
#[derive(Clone, Copy)]
pub(super) struct Word {
    pub solid: u64,
    /// The solid cells with an empty neighbour on each side: low x, high x, low y and so on.
    pub exposed: [u64; 6],
    /// A small number that no other word has.
    pub slot: u32,
}

impl Word {
    /// A number for a solid cell, which holds as long as the cell stays solid.
    #[inline]
    pub fn name(&self, bit: u32) -> u32 {
        self.slot << 6 | bit
    }
}

/// Which bit of a word stands for which cell.
pub(super) struct Layout {
    pub dimensions: usize,
    /// A word is two to this power cells wide.
    pub levels: u32,
    /// Each bit's cell, counted from the word's first.
    offsets: [[u8; 3]; 64],
    /// For each axis and offset, the bits of the cells that are at least so far along.
    from: [[u64; 9]; 3],
    /// For each offset along x, its bit. Those along y and z are two and four times as high.
    spread: [u8; 8],
}

impl Layout {
    #[inline(always)]
    pub const fn of(dimensions: usize) -> &'static Self {
        if dimensions == 2 { &const { Self::new(2, 3) } } else { &const { Self::new(3, 2) } }
    }

    const fn new(dimensions: usize, levels: u32) -> Self {
        let spread =
            if dimensions == 2 { [0, 1, 4, 5, 16, 17, 20, 21] } else { [0, 1, 8, 9, 0, 1, 8, 9] };
        let (mut offsets, mut from) = ([[0; 3]; 64], [[0; 9]; 3]);
        let mut bit = 0;
        while bit < 64 {
            let mut digit = 0;
            while digit < 6 {
                offsets[bit][digit % dimensions] |=
                    (bit as u8 >> digit & 1) << (digit / dimensions);
                digit += 1;
            }
            let mut entry = 0;
            while entry < 3 * 9 {
                let (axis, offset) = (entry / 9, entry % 9);
                from[axis][offset] |= ((offsets[bit][axis] as usize >= offset) as u64) << bit;
                entry += 1;
            }
            bit += 1;
        }
        Self { dimensions, levels, offsets, from, spread }
    }

    /// The place of the word that holds `cell`, and the cell's bit there.
    #[inline(always)]
    pub fn locate(&self, cell: Coords) -> (Coords, u32) {
        let [x, y, z] = cell.map_inline(|at| u32::from(self.spread[(at & 7) as usize]));
        (cell.map_inline(|at| at >> self.levels), x | y << 1 | z << 2)
    }

    /// The cell that has `bit` of the word at `place`.
    #[inline(always)]
    pub fn cell(&self, place: Coords, bit: u32) -> Coords {
        let offsets = self.offsets[bit as usize % 64];
        [0, 1, 2].map_inline(|axis| place[axis] << self.levels | i32::from(offsets[axis]))
    }

    /// The bits of the cells from `first` to `last` on `axis`, in a word that is at `place` on it.
    #[inline(always)]
    pub fn between(&self, axis: usize, place: i32, [first, last]: [i32; 2]) -> u64 {
        let start = i64::from(place) << self.levels;
        let from = |cell: i64| self.from[axis][(cell - start).clamp(0, 8) as usize];
        from(first.into()) & !from(i64::from(last) + 1)
    }
}

/// The set bits, from the lowest.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
