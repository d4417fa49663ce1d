//! An implicit quadtree or octree over a grid of cells: blocks that double in width at each level,
//! with no stored nodes. A search of a few cells skips the tree, and loops over them.

use super::{Facet, PartSearch, STOP};
use crate::math::tolerance::BOUNDS_PADDING;
use crate::math::{Aabb, MapInline, Wide, max, min};
use core::ops::ControlFlow;
use smallvec::SmallVec;

/// How many facets are put in order at a time.
const BATCH: usize = 32;

/// A cell's coordinates, or a block's. In 2D the last is 0.
pub(super) type Coords = [i32; 3];

/// The cells whose coordinates, shifted right by `level`, are `coords`.
#[derive(Clone, Copy)]
pub(super) struct Block {
    pub level: u32,
    pub coords: Coords,
}

impl Block {
    /// The first cell on `axis`, and the one after the last.
    #[inline]
    pub fn span(&self, axis: usize) -> [i64; 2] {
        [0, 1].map_inline(|end| (i64::from(self.coords[axis]) + end) << self.level)
    }

    /// The child that is low on every axis.
    #[inline]
    pub fn first_child(&self) -> Self {
        Self { level: self.level - 1, coords: self.coords.map_inline(|at| at << 1) }
    }

    /// The block that is one further on each axis whose bit is set in `which`.
    #[inline]
    pub fn neighbour(&self, which: u8) -> Self {
        let coords = [0, 1, 2].map_inline(|axis| self.coords[axis] + i32::from(which >> axis & 1));
        Self { coords, ..*self }
    }
}

/// Takes a facet, and says whether to go on.
pub(super) type FacetVisitor<'a, W> = dyn FnMut(&Facet<W>) -> ControlFlow<()> + 'a;

pub(super) trait ImplicitTree<W: Wide> {
    /// The level of the smallest blocks.
    const LEAF_LEVEL: u32;
    /// Up to this many cells, ranking all their facets costs less than ranking blocks first.
    const FEW_CELLS: f64;

    /// How far from `target` to look first for the nearest facet.
    fn likely_distance(&self, target: &Aabb<W>) -> f64;

    /// A first and a last cell, between which are all that `region` meets.
    fn cells_near(&self, region: &Aabb<W>) -> [Coords; 2];

    fn block_bounds(&self, block: Block) -> Aabb<W>;

    /// A bit for each [neighbour](Block::neighbour) of the first child that may have facets.
    fn children(&self, block: Block) -> u8;

    /// Visits the facets of the cells from a first to a last whose bounds overlap `region`. There
    /// is at least one such cell.
    fn facets_in(
        &self,
        cells: &[Coords; 2],
        region: &Aabb<W>,
        visit: &mut FacetVisitor<'_, W>,
    ) -> ControlFlow<()>;
}

/// The first and last of `cells`, `size` wide from `origin` on, that may meet `low..=high`.
#[inline]
pub(super) fn cells_along(
    [low, high]: [f64; 2],
    origin: f64,
    size: f64,
    cells: [i32; 2],
) -> [i32; 2] {
    let slack = |side: f64| (side.abs() + origin.abs()) * BOUNDS_PADDING;
    let (low, high) = ((low - slack(low) - origin) / size, (high + slack(high) - origin) / size);
    // A NaN, from a size of zero or an infinite side, rules nothing out.
    let first = if low > cells[0].into() { -1 - floor(-low) } else { cells[0] };
    let last = if high < cells[1].into() { floor(high) } else { cells[1] };
    [first, last]
}

/// Rounds down, to the nearest `i32`. It is much quicker than `libm`'s.
#[inline]
pub(super) fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub((f64::from(truncated) > value).into())
}

/// Rounds a value that is within the range of `i32`, by a sum that leaves the result in its low bits.
#[inline]
pub(super) fn nearest(value: f64) -> i32 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    (value + SHIFT).to_bits() as i32
}

/// How many cells there are from a first to a last.
#[inline]
fn count([first, last]: &[Coords; 2]) -> f64 {
    let width = |axis: usize| max(f64::from(last[axis]) - f64::from(first[axis]) + 1.0, 0.0);
    width(0) * width(1) * width(2)
}

/// Offers the facets that `search` asks for, nearer ones first.
pub(super) fn search<W: Wide, T: ImplicitTree<W>>(
    tree: &T,
    search: &PartSearch<'_, W>,
    max_distance: f64,
    visit: &mut dyn FnMut(&Facet<W>) -> f64,
) {
    if let PartSearch::Overlap(region) = search {
        let cells = tree.cells_near(region);
        if (1.0..=4.0 * T::FEW_CELLS).contains(&count(&cells)) && max_distance > STOP {
            let _ = tree.facets_in(&cells, region, &mut |facet| go_on(visit(facet)));
            return;
        }
    }
    let mut descent = Descent { tree, search, offered: f64::NEG_INFINITY, max_distance, visit };
    // Most searches for the nearest end close by, however far they may go.
    if let PartSearch::Nearest(target) | PartSearch::NearestWeighted(target, _) = search {
        let likely = tree.likely_distance(target);
        for close in [likely, 3.0 * likely] {
            if descent.max_distance > 2.0 * close {
                let visit = &mut |facet: &Facet<W>| {
                    descent.max_distance = (descent.visit)(facet);
                    min(descent.max_distance, close)
                };
                Descent { tree, search, offered: descent.offered, max_distance: close, visit }
                    .run();
                descent.offered = close;
            }
        }
    }
    if descent.max_distance > descent.offered {
        descent.run();
    }
}

#[inline(always)]
fn go_on(max_distance: f64) -> ControlFlow<()> {
    if max_distance >= 0.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
}

struct Descent<'a, W, T> {
    tree: &'a T,
    search: &'a PartSearch<'a, W>,
    /// The facets of up to this rank were offered before.
    offered: f64,
    max_distance: f64,
    visit: &'a mut dyn FnMut(&Facet<W>) -> f64,
}

impl<W: Wide, T: ImplicitTree<W>> Descent<'_, W, T> {
    #[inline(never)]
    fn run(&mut self) {
        let region = self.search.region(self.max_distance);
        let cells @ [first, last] = self.tree.cells_near(&region);
        // The less that a search gains from its order, the more cells it takes at once.
        let few = match self.search {
            PartSearch::Overlap(_) | PartSearch::Cast(..) => T::FEW_CELLS,
            _ => 0.25 * T::FEW_CELLS,
        };
        if count(&cells) <= few {
            return self.offer(&cells, &region);
        }
        // The search starts at the lowest level where two blocks on each axis hold all those cells.
        let width = |axis: usize, level: u32| (last[axis] >> level) - (first[axis] >> level);
        let fits = |&level: &u32| (0..3).all(|axis| width(axis, level) <= 1);
        let level = (T::LEAF_LEVEL..31).find(fits).unwrap_or(31);
        let is_needed = |which: u8| (0..3).all(|i| i32::from(which >> i & 1) <= width(i, level));
        let roots = (0..8).fold(0, |set, which| set | u8::from(is_needed(which)) << which);
        self.through(Block { level, coords: first.map_inline(|at| at >> level) }, roots);
    }

    /// Enters, nearest first, the [neighbours](Block::neighbour) of `first` whose bits are in `set`.
    fn through(&mut self, first: Block, mut set: u8) {
        let (mut ranks, mut blocks, mut count) = ([0.0; 8], [0; 8], 0);
        while set != 0 {
            blocks[count] = set.trailing_zeros() as u8;
            let bounds = self.tree.block_bounds(first.neighbour(blocks[count]));
            ranks[count] = self.search.rank(&bounds, self.max_distance);
            count += usize::from(ranks[count] <= self.max_distance);
            set &= set - 1;
        }
        while let Some(next) = take_least(&mut ranks[..count], self.max_distance) {
            self.enter(first.neighbour(blocks[next]));
        }
    }

    /// Recurses once for each level: at most 31 times.
    fn enter(&mut self, block: Block) {
        if block.level > T::LEAF_LEVEL {
            return self.through(block.first_child(), self.tree.children(block));
        }
        let region = self.search.region(self.max_distance);
        let [mut first, mut last] = self.tree.cells_near(&region);
        for axis in 0..3 {
            let [start, end] = block.span(axis);
            first[axis] = first[axis].max(start as i32);
            last[axis] = last[axis].min((end - 1) as i32);
        }
        self.offer(&[first, last], &region);
    }

    /// Offers the facets that a few cells have in `region`.
    #[inline]
    fn offer(&mut self, cells: &[Coords; 2], region: &Aabb<W>) {
        if !(count(cells) > 0.0 && self.max_distance > STOP) {
            return;
        }
        if !matches!(self.search, PartSearch::Overlap(_)) {
            return self.offer_in_order(cells, region);
        }
        let _ = self.tree.facets_in(cells, region, &mut |facet| {
            self.max_distance = (self.visit)(facet);
            go_on(self.max_distance)
        });
    }

    #[inline(never)]
    fn offer_in_order(&mut self, cells: &[Coords; 2], region: &Aabb<W>) {
        let (mut ranks, mut facets) = ([0.0; BATCH], SmallVec::<[Facet<W>; BATCH]>::new());
        let _ = self.tree.facets_in(cells, region, &mut |facet| {
            let rank = self.search.rank(&facet.bounds(), self.max_distance);
            if (rank > self.offered) & (rank <= self.max_distance) {
                ranks[facets.len()] = rank;
                facets.push(*facet);
            }
            if facets.len() == BATCH {
                self.offer_batch(&mut ranks, &facets);
                facets.clear();
            }
            ControlFlow::Continue(())
        });
        self.offer_batch(&mut ranks[..facets.len()], &facets);
    }

    fn offer_batch(&mut self, ranks: &mut [f64], facets: &[Facet<W>]) {
        while let Some(next) = take_least(ranks, self.max_distance) {
            self.max_distance = (self.visit)(&facets[next]);
        }
    }
}

/// Finds the least rank that is at most `limit`, and makes it NaN so that it is not found again.
#[inline]
fn take_least(ranks: &mut [f64], mut limit: f64) -> Option<usize> {
    let mut least = usize::MAX;
    for (index, &rank) in ranks.iter().enumerate().rev() {
        least = if rank <= limit { index } else { least };
        limit = min(rank, limit);
    }
    *ranks.get_mut(least)? = f64::NAN;
    Some(least)
}
