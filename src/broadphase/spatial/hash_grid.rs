//! A hierarchical hash grid, after Mirtich (1997), with the spatial hashing of Teschner and others
//! (2003).
//!
//! Each level's cells are four times as wide as the last's. A box goes on the finest level whose
//! cells are as large as it, and is listed once, in the cell of its min corner. Cells are hashed
//! into one table, so the grid needs no bounds.

use super::cell_size::{best_cell_size, clamp_cell_size};
use super::intrusive_lists::{END, IntrusiveLists, set_or_extend};
use crate::Error;
use crate::broadphase::slots::{Handle, Slots};
use crate::math::tolerance::FEW_ROUNDINGS;
use crate::math::{Aabb, Vector, Wide, max};
use alloc::{vec, vec::Vec};

/// The grid is refilled once the cell size that would suit the boxes is off by this factor.
const MAX_MISFIT: f64 = 1.5;

/// A cell's coordinates. They saturate at the ends of the range, which keeps their order.
type CellCoordinates = [i64; 3];

/// The boxes of one range of sizes. Cells at rank `r` are 4ʳ times as wide as the finest.
#[derive(Debug, Clone, Copy)]
pub(super) struct GridLevel<W> {
    pub rank: u16,
    count: u32,
    pub cells_per_unit: W,
    /// No box here is larger than this, so a query need look no farther below its min corner.
    pub max_size: W,
}

impl<W: Wide> GridLevel<W> {
    #[inline(always)]
    pub fn cell(&self, point: W) -> CellCoordinates {
        let mut cell = [0; 3];
        for axis in 0..W::DIM {
            let scaled = point[axis] * self.cells_per_unit[axis];
            let whole = scaled as i64;
            cell[axis] = whole.saturating_sub(i64::from(whole as f64 > scaled));
        }
        cell
    }
}

#[derive(Debug, Clone)]
pub(crate) struct HashGrid<W> {
    /// The size of the finest cells.
    pub cell_size: W,
    /// The head of a list for each hash; a power of two of them. Cells may share one.
    pub(super) buckets: Vec<u32>,
    pub(super) lists: IntrusiveLists,
    /// The rank of each slot's level.
    pub(super) ranks: Vec<u16>,
    /// The levels that hold a box, finest first.
    pub(super) levels: Vec<GridLevel<W>>,
    /// `None` if the user chose the cell size.
    changes_until_refit: Option<usize>,
}

impl<W: Wide> HashGrid<W> {
    /// With no `cell_size`, the grid fits its cells to its boxes.
    pub fn new(cell_size: Option<f64>) -> Self {
        Self {
            cell_size: W::splat(cell_size.map_or(1.0, clamp_cell_size)),
            buckets: vec![END; 2],
            lists: IntrusiveLists::default(),
            ranks: Vec::new(),
            levels: Vec::new(),
            changes_until_refit: cell_size.is_none().then_some(0),
        }
    }

    pub fn insert<V: Vector<Wide = W>>(&mut self, slots: &Slots<V>, slot: u32) {
        self.link(slot, &slots.boxes()[slot as usize].widen());
        self.count_change(slots);
    }

    pub fn remove<V: Vector<Wide = W>>(&mut self, slots: &Slots<V>, slot: u32, old: &Aabb<V>) {
        self.unlink(slot, &old.widen());
        self.count_change(slots);
    }

    pub fn update<V: Vector<Wide = W>>(
        &mut self,
        slots: &mut Slots<V>,
        handle: Handle,
        bounds: &Aabb<V>,
    ) -> Result<(), Error> {
        let old = slots.update(handle, bounds)?;
        if self.relink(handle.slot(), &old.widen(), &bounds.widen()) {
            self.count_change(slots);
        }
        Ok(())
    }

    /// Now and then, fits the cells and the table to the boxes.
    #[inline(never)]
    fn count_change<V: Vector<Wide = W>>(&mut self, slots: &Slots<V>) {
        let (boxes, mut size) = (slots.boxes(), self.cell_size);
        if self.changes_until_refit == Some(0) {
            let best = best_cell_size(boxes, slots.len()).unwrap_or(size);
            let misfit = W::from_fn(|axis| max(best[axis] / size[axis], size[axis] / best[axis]));
            size = if misfit.max_element() > MAX_MISFIT { best } else { size };
        }
        if let Some(left) = &mut self.changes_until_refit {
            *left = left.checked_sub(1).unwrap_or(boxes.len() / 2);
        }
        if size != self.cell_size || 2 * slots.len() > self.buckets.len() {
            self.reset(size, slots.len());
            for (slot, bounds) in (0..).zip(boxes).filter(|(_, bounds)| bounds.is_ordered()) {
                self.link(slot, &bounds.widen());
            }
        }
    }

    /// Empties the table, and sizes it for `count` boxes.
    #[inline(never)]
    fn reset(&mut self, cell_size: W, count: usize) {
        self.cell_size = cell_size;
        self.levels.clear();
        self.buckets.clear();
        self.buckets.resize((2 * count + 2).next_power_of_two(), END);
    }

    #[inline(never)]
    fn link(&mut self, slot: u32, bounds: &Aabb<W>) {
        let rank = self.rank(bounds);
        let index = self.level_index(rank);
        if self.levels.get(index).is_none_or(|level| level.rank != rank) {
            let cells_per_unit =
                W::from_fn(|axis| libm::scalbn(1.0 / self.cell_size[axis], -2 * i32::from(rank)));
            let level = GridLevel { rank, count: 0, cells_per_unit, max_size: W::ZERO };
            self.levels.insert(index, level);
        }
        self.levels[index].count += 1;
        let bucket = self.admit(index, bounds);
        self.lists.push(&mut self.buckets[bucket], slot);
        set_or_extend(&mut self.ranks, slot, rank);
    }

    #[inline(never)]
    fn unlink(&mut self, slot: u32, bounds: &Aabb<W>) {
        let index = self.level_index(self.ranks[slot as usize]);
        debug_assert!(self.levels[index].rank == self.ranks[slot as usize]);
        let bucket = self.admit(index, bounds);
        self.lists.unlink(&mut self.buckets[bucket], slot);
        self.levels[index].count -= 1;
        if self.levels[index].count == 0 {
            self.levels.remove(index);
        }
    }

    /// Returns whether the box did more than move within its cell.
    #[inline(never)]
    fn relink(&mut self, slot: u32, old: &Aabb<W>, new: &Aabb<W>) -> bool {
        let rank = self.ranks[slot as usize];
        let index = self.level_index(rank);
        let stays = self.rank(new) == rank && self.admit(index, old) == self.admit(index, new);
        if !stays {
            self.unlink(slot, old);
            self.link(slot, new);
        }
        // Boxes that shrink stay in their cells, but call for finer ones.
        !stays || new.longest_side() < old.longest_side()
    }

    /// The finest level whose cells are as large as `bounds`, from the exponent of their ratio.
    #[inline]
    fn rank(&self, bounds: &Aabb<W>) -> u16 {
        let cells = W::from_fn(|axis| bounds.size()[axis] / self.cell_size[axis]).max_element();
        let exponent = (max(cells, 0.25).to_bits() >> 52) as u16;
        (exponent - (f64::MAX_EXP as u16 - 3)) / 2
    }

    #[inline]
    pub(super) fn level_index(&self, rank: u16) -> usize {
        self.levels.partition_point(|level| level.rank < rank)
    }

    /// Raises a level's `max_size` to a box's, and returns the box's bucket on that level.
    #[inline]
    fn admit(&mut self, index: usize, bounds: &Aabb<W>) -> usize {
        let level = &mut self.levels[index];
        // The size itself was rounded, perhaps down.
        level.max_size = level.max_size.max(bounds.size() * (1.0 + FEW_ROUNDINGS));
        let (rank, cell) = (level.rank, level.cell(bounds.min));
        self.bucket(rank, cell)
    }

    /// Runs of 16 cells along x get consecutive buckets, so that a query reads few cache lines.
    #[inline(always)]
    pub(super) fn bucket(&self, rank: u16, [x, y, z]: CellCoordinates) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        debug_assert!(self.buckets.len().is_power_of_two());
        let mix = |hash: u64, word: i64| (hash.rotate_left(29) ^ word as u64).wrapping_mul(GOLDEN);
        let run = mix(mix(mix(mix(rank.into(), x >> 4), y), z), 0) >> 32;
        (run as usize).wrapping_add(x as usize) & (self.buckets.len() - 1)
    }
}
