//! The table under a grid: which slots are in which cell, on levels of growing cell size.

use super::chains::{Chains, END, set_or_extend};
use crate::math::{Aabb, Vector, Wide, max};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// A cell's coordinates. They stop at the ends of the range, which keeps their order.
type Coordinates = [i64; 3];

/// The boxes of one range of sizes. Cells at rank `r` are 4ʳ times the finest.
#[derive(Debug, Clone, Copy)]
struct Level<W> {
    rank: u16,
    count: u32,
    cells_per_unit: W,
    /// No box here is larger than this.
    largest: W,
}

impl<W: Wide> Level<W> {
    #[inline(always)]
    fn cell(&self, point: W) -> Coordinates {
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
pub(super) struct Cells<W> {
    /// The size of the finest cells.
    pub size: W,
    /// The head of a list for each hash; a power of two of them. Cells may share one.
    pub buckets: Vec<u32>,
    chains: Chains,
    ranks: Vec<u16>,
    /// Those that hold a box, finest first.
    levels: Vec<Level<W>>,
}

impl<W: Wide> Cells<W> {
    pub fn new(size: W) -> Self {
        let buckets = alloc::vec![END; 2];
        Self { size, buckets, chains: Chains::default(), ranks: Vec::new(), levels: Vec::new() }
    }

    /// Empties the table, and readies it for `count` boxes.
    pub fn reset(&mut self, size: W, count: usize) {
        self.size = size;
        self.levels.clear();
        self.buckets.clear();
        self.buckets.resize((2 * count + 2).next_power_of_two(), END);
    }

    pub fn insert(&mut self, slot: u32, bounds: &Aabb<W>) {
        let rank = self.rank(bounds);
        let index = self.level_index(rank);
        if self.levels.get(index).is_none_or(|level| level.rank != rank) {
            let cells_per_unit =
                W::from_fn(|axis| libm::scalbn(1.0 / self.size[axis], -2 * i32::from(rank)));
            self.levels.insert(index, Level { rank, count: 0, cells_per_unit, largest: W::ZERO });
        }
        self.levels[index].count += 1;
        let bucket = self.admit(index, bounds);
        self.chains.push(&mut self.buckets[bucket], slot);
        set_or_extend(&mut self.ranks, slot, rank);
    }

    pub fn remove(&mut self, slot: u32, bounds: &Aabb<W>) {
        let index = self.level_index(self.ranks[slot as usize]);
        let bucket = self.admit(index, bounds);
        self.chains.unlink(&mut self.buckets[bucket], slot);
        self.levels[index].count -= 1;
        if self.levels[index].count == 0 {
            self.levels.remove(index);
        }
    }

    /// Returns whether the box changed more than its place within a cell.
    pub fn update(&mut self, slot: u32, old: &Aabb<W>, new: &Aabb<W>) -> bool {
        let rank = self.ranks[slot as usize];
        let index = self.level_index(rank);
        let stays = self.rank(new) == rank && self.admit(index, old) == self.admit(index, new);
        if !stays {
            self.remove(slot, old);
            self.insert(slot, new);
        }
        // Boxes that shrink stay in their cells, but call for finer ones.
        !stays || new.size().max_element() < old.size().max_element()
    }

    /// The finest level whose cells are as large as `bounds`.
    #[inline]
    fn rank(&self, bounds: &Aabb<W>) -> u16 {
        let cells = W::from_fn(|axis| bounds.size()[axis] / self.size[axis]).max_element();
        let exponent = (max(cells, 0.25).to_bits() >> 52) as u16;
        (exponent - (f64::MAX_EXP as u16 - 3)) / 2
    }

    #[inline]
    fn level_index(&self, rank: u16) -> usize {
        self.levels.partition_point(|level| level.rank < rank)
    }

    /// Lets a level know of a box's size, and returns its bucket there.
    #[inline]
    fn admit(&mut self, index: usize, bounds: &Aabb<W>) -> usize {
        let level = &mut self.levels[index];
        // The size itself was rounded, perhaps down.
        level.largest = level.largest.max(bounds.size() * (1.0 + 2.0 * f64::EPSILON));
        let (rank, cell) = (level.rank, level.cell(bounds.min));
        self.bucket(rank, cell)
    }

    /// Cells in a row get buckets in a row, so that a search reads few cache lines.
    #[inline(always)]
    fn bucket(&self, rank: u16, [x, y, z]: Coordinates) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let mix = |hash: u64, word: i64| (hash.rotate_left(29) ^ word as u64).wrapping_mul(GOLDEN);
        let run = mix(mix(mix(mix(rank.into(), x >> 4), y), z), 0) >> 32;
        (run as usize).wrapping_add(x as usize) & (self.buckets.len() - 1)
    }

    pub fn search<V: Vector<Wide = W>>(
        &self,
        boxes: &[Aabb<V>],
        region: &Aabb<V>,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search_levels(&self.levels, boxes, region, visit)
    }

    /// Each box looks for those on its own level and on coarser ones, where it covers few cells.
    pub fn pairs<V: Vector<Wide = W>>(&self, boxes: &[Aabb<V>], visit: &mut dyn FnMut(u32, u32)) {
        for slot in self.slots() {
            let rank = self.ranks[slot as usize];
            let levels = &self.levels[self.level_index(rank)..];
            let _ = self.search_levels(levels, boxes, &boxes[slot as usize], &mut |other| {
                if other > slot || self.ranks[other as usize] != rank {
                    visit(slot, other);
                }
                ControlFlow::Continue(())
            });
        }
    }

    /// Every slot, with those of a cell together.
    fn slots(&self) -> impl Iterator<Item = u32> {
        self.buckets.iter().flat_map(|&head| self.chains.iter(head))
    }

    #[inline]
    fn search_levels<V: Vector<Wide = W>>(
        &self,
        levels: &[Level<W>],
        boxes: &[Aabb<V>],
        region: &Aabb<V>,
        visit: &mut (impl FnMut(u32) -> ControlFlow<()> + ?Sized),
    ) -> ControlFlow<()> {
        let wide = region.widen();
        // Where there are more cells to look in than boxes, it is quicker to test every box.
        let mut scanned_ranks = None;
        for level in levels.iter().rev() {
            let (low, high) = (level.cell(wide.min - level.largest), level.cell(wide.max));
            let across = |axis: usize| high[axis].abs_diff(low[axis]).saturating_add(1);
            if across(0).saturating_mul(across(1)).saturating_mul(across(2)) > boxes.len() as u64 {
                scanned_ranks = Some(levels[0].rank..=level.rank);
                break;
            }
            for z in low[2]..=high[2] {
                for y in low[1]..=high[1] {
                    for x in low[0]..=high[0] {
                        for slot in
                            self.chains.iter(self.buckets[self.bucket(level.rank, [x, y, z])])
                        {
                            let bounds = &boxes[slot as usize];
                            if bounds.overlaps(region)
                                && self.ranks[slot as usize] == level.rank
                                && level.cell(bounds.min.widen()) == [x, y, z]
                            {
                                visit(slot)?;
                            }
                        }
                    }
                }
            }
        }
        let Some(ranks) = scanned_ranks else { return ControlFlow::Continue(()) };
        let met = (0..).zip(boxes).filter(|(_, bounds)| bounds.overlaps(region));
        met.filter(|&(slot, _)| ranks.contains(&self.ranks[slot as usize]))
            .try_for_each(|(slot, _)| visit(slot))
    }

    /// Visits each cell that holds a box, once.
    pub fn for_each_cell<V: Vector<Wide = W>>(
        &self,
        boxes: &[Aabb<V>],
        mut visit: impl FnMut(Aabb<W>),
    ) {
        let home = |slot: u32| {
            let index = self.level_index(self.ranks[slot as usize]);
            (index, self.levels[index].cell(boxes[slot as usize].min.widen()))
        };
        let mut cells: Vec<_> = self.slots().map(home).collect();
        cells.sort_unstable();
        cells.dedup();
        for (index, cell) in cells {
            let corner = |step: f64| {
                W::from_fn(|axis| {
                    (cell[axis] as f64 + step) / self.levels[index].cells_per_unit[axis]
                })
            };
            visit(Aabb { min: corner(0.0), max: corner(1.0) });
        }
    }
}
