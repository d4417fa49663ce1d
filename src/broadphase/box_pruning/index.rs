//! The cells and sorted columns of box pruning, kept as an index for region queries.

use super::column::Column;
use super::entry::{CellEntry, ID_MASK, PairMode, continues_on};
use super::partition::{CellVisitor, Partitioner, PruningJob};
use super::plan::GridPlan;
use super::quantizer::Quantizer;
use super::rows::{LANES, dimension};
use super::soa::{SoaBoxes, set_bits};
use super::source::{one_list, write_row};
use crate::broadphase::slots::VisitSlot;
use crate::math::{Aabb, MapInline, Real, Vector, Wide, max, min, with_simd_256};
use crate::tree::F32Mapping;
use alloc::{vec, vec::Vec};
use core::ops::{ControlFlow, Range};
use fearless_simd::{f32x16, prelude::*, u32x16};

/// Fills the last block of a column. It continues on every axis, so it is no box's first entry.
const PADDING: CellEntry = CellEntry::MAX;

/// Boxes as they were when it was built. Each column is stored in blocks of [`LANES`] boxes.
#[derive(Debug)]
pub(crate) struct ColumnIndex {
    nodes: Vec<IndexNode>,
    /// For each block, a list for each side of a box.
    sides: Vec<[f32; LANES]>,
    entries: Vec<[CellEntry; LANES]>,
    /// For each [`LANES`] blocks of a column, where on its axis each begins, and where each ends.
    spans: Vec<[[f32; LANES]; 2]>,
    len: usize,
}

#[derive(Debug, Clone)]
enum IndexNode {
    Empty,
    Grid { mapping: F32Mapping, cuts: [(usize, Quantizer); 2], stride: usize, first_cell: usize },
    Column { mapping: F32Mapping, axis: usize, blocks: Range<usize>, spans: Range<usize> },
}

impl ColumnIndex {
    /// Sorts the boxes that `ids` names, none of which is NaN or inside out.
    pub(crate) fn new<V: Vector>(boxes: &[Aabb<V>], ids: &[u32]) -> Self {
        let job = PruningJob { source: &one_list(boxes), mode: PairMode::All, is_for_index: true };
        if const { V::DIM == 2 } { Self::build::<4>(job, ids) } else { Self::build::<8>(job, ids) }
    }

    #[inline(never)]
    fn build<const ROW: usize>(job: PruningJob, ids: &[u32]) -> Self {
        let blocks = ids.len() * 3 / 2 / LANES + 1;
        let mut index = Self {
            nodes: vec![IndexNode::Empty],
            sides: Vec::with_capacity(blocks * 2 * dimension(ROW)),
            entries: Vec::with_capacity(blocks),
            spans: Vec::new(),
            len: ids.len(),
        };
        Partitioner::default().partition::<ROW>(job, ids, &mut index);
        index.sides.shrink_to_fit();
        index.entries.shrink_to_fit();
        index
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The id of each box, once.
    pub(crate) fn ids(&self) -> impl Iterator<Item = u32> {
        first_entries(&self.entries)
    }

    /// For each column, the ids of the boxes that begin in it.
    pub(crate) fn columns(&self) -> impl Iterator<Item = impl Iterator<Item = u32>> {
        self.nodes.iter().filter_map(|node| match node {
            IndexNode::Column { blocks, .. } => Some(first_entries(&self.entries[blocks.clone()])),
            _ => None,
        })
    }

    /// Visits each box that overlaps `bounds`, once. For ids whose box in `boxes` has changed
    /// since, the answer means nothing.
    pub(crate) fn search<V: Vector>(
        &self,
        boxes: &[Aabb<V>],
        bounds: &Aabb<V>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search_node(0, &bounds.widen(), 0, &mut |id| {
            let is_sure = V::Scalar::IS_F32 || boxes[id as usize].overlaps(bounds);
            if is_sure { visit(id) } else { ControlFlow::Continue(()) }
        })
    }

    /// `flags` has the axes on which `bounds` began in an earlier cell. The partitioner bounds the
    /// depth.
    fn search_node<W: Wide>(
        &self,
        node: usize,
        bounds: &Aabb<W>,
        flags: CellEntry,
        visit: &mut VisitSlot,
    ) -> ControlFlow<()> {
        let mut row = [0.0; 6];
        match &self.nodes[node] {
            IndexNode::Empty => ControlFlow::Continue(()),
            IndexNode::Grid { mapping, cuts, stride, first_cell } => {
                write_row(mapping, bounds, &mut row);
                let bins = |(axis, quantizer): (usize, Quantizer)| {
                    let first = quantizer.bin(row[axis]);
                    let flag = move |bin| if bin > first { continues_on(axis) } else { 0 };
                    (first..quantizer.bin(row[W::DIM + axis]) + 1).map(move |bin| (bin, flag(bin)))
                };
                for (y, below) in bins(cuts[1]) {
                    for (x, beside) in bins(cuts[0]) {
                        let cell = first_cell + y * stride + x;
                        self.search_node(cell, bounds, flags | below | beside, visit)?;
                    }
                }
                ControlFlow::Continue(())
            }
            IndexNode::Column { mapping, axis, blocks, spans } => {
                write_row(mapping, bounds, &mut row);
                let column = (*axis, blocks.start, &self.spans[spans.clone()]);
                self.search_column::<W>(column, (&row, flags), visit)
            }
        }
    }

    fn search_column<W: Wide>(
        &self,
        column: (usize, usize, &[[[f32; LANES]; 2]]),
        region: (&[f32; 6], CellEntry),
        visit: &mut VisitSlot,
    ) -> ControlFlow<()> {
        if W::IS_2D {
            with_simd_256!(simd => self.search_blocks::<_, 4>(simd, column, region, visit))
        } else {
            with_simd_256!(simd => self.search_blocks::<_, 8>(simd, column, region, visit))
        }
    }

    #[inline(always)]
    fn search_blocks<S: Simd, const ROW: usize>(
        &self,
        simd: S,
        (axis, first_block, spans): (usize, usize, &[[[f32; LANES]; 2]]),
        (row, flags): (&[f32; 6], CellEntry),
        visit: &mut VisitSlot,
    ) -> ControlFlow<()> {
        let (low, high, sides_per_box) =
            (row[axis], row[dimension(ROW) + axis], 2 * dimension(ROW));
        for (index, [lows, highs]) in spans.iter().enumerate() {
            let overlapped = f32x16::load_array_ref(simd, lows).simd_le(high)
                & f32x16::load_array_ref(simd, highs).simd_ge(low);
            for block in set_bits(overlapped.to_bitmask() as u32) {
                let block = first_block + index * LANES + block;
                let sides = &self.sides[block * sides_per_box..][..sides_per_box];
                let sides = core::array::from_fn(|side| &sides[side % sides_per_box][..]);
                let entries = &self.entries[block];
                let owned =
                    (u32x16::load_array_ref(simd, entries) & flags).simd_eq(0).to_bitmask() as u32;
                for lane in
                    set_bits(owned & SoaBoxes::new(sides, LANES).test::<S, ROW>(simd, row, 0))
                {
                    visit(entries[lane] & ID_MASK)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl<const ROW: usize> CellVisitor<ROW> for ColumnIndex {
    fn cut(&mut self, node: usize, plan: &GridPlan) -> usize {
        let (first_cell, stride) = (self.nodes.len(), plan.cuts[0].count);
        let cuts = plan.cuts.map_inline(|cut| (cut.axis, cut.quantizer()));
        self.nodes[node] =
            IndexNode::Grid { mapping: plan.sort_plan.mapping, cuts, stride, first_cell };
        self.nodes.resize(first_cell + plan.cell_count(), IndexNode::Empty);
        first_cell
    }

    fn column(&mut self, node: usize, column: &Column) {
        let (first_block, blocks) = (self.entries.len(), column.len.div_ceil(LANES));
        let spans = self.spans.len()..self.spans.len() + blocks.div_ceil(LANES);
        self.spans.resize(spans.end, [[f32::NAN; LANES]; 2]);
        let axis = column.sort_plan.axis;
        for block in 0..blocks {
            let sides = &column.sides[..2 * dimension(ROW)];
            self.sides.extend(sides.iter().map(|list| list.as_chunks::<LANES>().0[block]));
            self.entries.push(column.entries.as_chunks().0[block]);
            let [lows, highs] = &mut self.spans[spans.start + block / LANES];
            let values = |side: usize| sides[side].as_chunks::<LANES>().0[block];
            lows[block % LANES] = extreme(values(axis), min);
            highs[block % LANES] = extreme(values(dimension(ROW) + axis), max);
        }
        self.entries.as_flattened_mut()[first_block * LANES + column.len..].fill(PADDING);
        let blocks = first_block..self.entries.len();
        self.nodes[node] =
            IndexNode::Column { mapping: column.sort_plan.mapping, axis, blocks, spans };
    }
}

fn first_entries(blocks: &[[CellEntry; LANES]]) -> impl Iterator<Item = u32> {
    blocks.as_flattened().iter().copied().filter(|&entry| entry <= ID_MASK)
}

/// `choose` gives its second argument if the first is NaN, and NaN pads only the end.
#[inline(always)]
fn extreme(mut values: [f32; LANES], choose: impl Fn(f32, f32) -> f32) -> f32 {
    for half in [8, 4, 2, 1] {
        for lane in 0..half {
            values[lane] = choose(values[half + lane], values[lane]);
        }
    }
    values[0]
}
