//! The cells of a height field that have no ground.

use crate::math::MapInline;
use alloc::{vec, vec::Vec};

/// It takes no memory until the first hole is made.
#[derive(Clone, Default)]
pub(super) struct Holes {
    /// A bit for each cell, row by row.
    bits: Vec<u64>,
    /// How many holes each column has, and each row.
    counts: [Vec<usize>; 2],
}

impl Holes {
    /// Whether there has ever been a hole.
    #[inline]
    pub fn may_exist(&self) -> bool {
        !self.bits.is_empty()
    }

    #[inline]
    pub fn contains(&self, [column, row]: [usize; 2]) -> bool {
        let index = row * self.counts[0].len() + column;
        self.bits.get(index / 64).is_some_and(|bits| bits >> (index % 64) & 1 == 1)
    }

    /// Makes or fills the hole at `cell`, in a field with so many `cells` along x and z.
    pub fn toggle(&mut self, cell: [usize; 2], cells: [usize; 2]) {
        if !self.may_exist() {
            self.bits = vec![0; (cells[0] * cells[1]).div_ceil(64)];
            self.counts = cells.map_inline(|lines| vec![0; lines]);
        }
        let (index, was_hole) = (cell[1] * cells[0] + cell[0], self.contains(cell));
        self.bits[index / 64] ^= 1 << (index % 64);
        for (counts, line) in self.counts.iter_mut().zip(cell) {
            counts[line] = if was_hole { counts[line] - 1 } else { counts[line] + 1 };
        }
    }

    /// The first and the last point of the grid that have ground beside them; `None` if none has.
    pub fn span_of_ground(&self, cells: [usize; 2]) -> Option<[[usize; 2]; 2]> {
        let mut span = [[0; 2], cells];
        for axis in (0..2).filter(|_| self.may_exist()) {
            let has_ground = |&holes: &usize| holes < cells[1 - axis];
            span[0][axis] = self.counts[axis].iter().position(has_ground)?;
            span[1][axis] = self.counts[axis].iter().rposition(has_ground)? + 1;
        }
        Some(span)
    }
}
