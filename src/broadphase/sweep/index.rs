//! Sorted columns that are kept, to be searched for the boxes in a region.

use super::column::Column;
use super::lists::{Lists, set_bits};
use super::plan::Plan;
use super::rows::dimension;
use super::ruler::Ruler;
use super::source::{Lens, Lookup};
use super::walk::{Job, Visitor, Walker};
use super::{Entry, ID_MASK, LANES, Pairing, continues_on};
use crate::math::{Aabb, Vector, max, min, with_simd};
use alloc::{vec, vec::Vec};
use core::ops::{ControlFlow, Range};
use fearless_simd::{f32x16, prelude::*, u32x16};

/// Fills the last block of a column. It continues on every axis, so it is no box's first entry.
const PADDING: Entry = Entry::MAX;

/// Boxes as they were when it was built. Each column is stored in blocks of [`LANES`] boxes.
#[derive(Debug)]
pub(crate) struct Columns {
    nodes: Vec<Node>,
    /// For each block, a list for each place in a row.
    places: Vec<[f32; LANES]>,
    entries: Vec<[Entry; LANES]>,
    /// For each [`LANES`] blocks of a column, where on its axis each begins, and where each ends.
    spans: Vec<[[f32; LANES]; 2]>,
    len: usize,
}

#[derive(Debug, Clone)]
enum Node {
    Empty,
    Cut { lens: Lens, cuts: [(usize, Ruler); 2], stride: usize, first_cell: usize },
    Column { lens: Lens, axis: usize, blocks: Range<usize>, spans: Range<usize> },
}

type Visit<'a> = dyn FnMut(u32) -> ControlFlow<()> + 'a;

impl Columns {
    /// Sorts the boxes that `ids` names, none of which is NaN or inside out.
    pub(crate) fn new<V: Vector>(boxes: &[Aabb<V>], ids: &[u32]) -> Self {
        let blocks = ids.len() * 3 / 2 / LANES + 1;
        let mut columns = Self {
            nodes: vec![Node::Empty],
            places: Vec::with_capacity(blocks * 2 * V::DIM),
            entries: Vec::with_capacity(blocks),
            spans: Vec::new(),
            len: ids.len(),
        };
        let job = Job { source: &Lookup(|id| &boxes[id]), pairing: Pairing::All, is_kept: true };
        if const { V::DIM == 2 } {
            Walker::default().walk::<4>(job, ids, &mut columns);
        } else {
            Walker::default().walk::<8>(job, ids, &mut columns);
        }
        columns.places.shrink_to_fit();
        columns.entries.shrink_to_fit();
        columns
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
            Node::Column { blocks, .. } => Some(first_entries(&self.entries[blocks.clone()])),
            _ => None,
        })
    }

    /// Visits each box that overlaps `bounds`, once. For ids whose box in `boxes` has changed since, the
    /// answer means nothing.
    pub(crate) fn search<V: Vector>(
        &self,
        boxes: &[Aabb<V>],
        bounds: &Aabb<V>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.search_node(0, bounds, 0, &mut |id| {
            let is_sure = Lens::is_needless::<V>() || boxes[id as usize].overlaps(bounds);
            if is_sure { visit(id) } else { ControlFlow::Continue(()) }
        })
    }

    /// `flags` has the axes on which `bounds` began in an earlier cell. The depth is that of a walk.
    fn search_node<V: Vector>(
        &self,
        node: usize,
        bounds: &Aabb<V>,
        flags: Entry,
        visit: &mut Visit,
    ) -> ControlFlow<()> {
        let mut row = [0.0; 6];
        match &self.nodes[node] {
            Node::Empty => ControlFlow::Continue(()),
            Node::Cut { lens, cuts, stride, first_cell } => {
                lens.write_row(bounds, &mut row);
                let steps = |(axis, ruler): (usize, Ruler)| {
                    let first = ruler.step(row[axis]);
                    let flag = move |step| if step > first { continues_on(axis) } else { 0 };
                    (first..ruler.step(row[V::DIM + axis]) + 1).map(move |step| (step, flag(step)))
                };
                for (y, below) in steps(cuts[1]) {
                    for (x, beside) in steps(cuts[0]) {
                        let cell = first_cell + y * stride + x;
                        self.search_node(cell, bounds, flags | below | beside, visit)?;
                    }
                }
                ControlFlow::Continue(())
            }
            Node::Column { lens, axis, blocks, spans } => {
                lens.write_row(bounds, &mut row);
                let column = (*axis, blocks.start, &self.spans[spans.clone()]);
                self.search_column::<V>(column, (&row, flags), visit)
            }
        }
    }

    fn search_column<V: Vector>(
        &self,
        column: (usize, usize, &[[[f32; LANES]; 2]]),
        region: (&[f32; 6], Entry),
        visit: &mut Visit,
    ) -> ControlFlow<()> {
        if const { V::DIM == 2 } {
            with_simd!(simd => self.search_blocks::<_, 4>(simd, column, region, visit))
        } else {
            with_simd!(simd => self.search_blocks::<_, 8>(simd, column, region, visit))
        }
    }

    #[inline(always)]
    fn search_blocks<S: Simd, const W: usize>(
        &self,
        simd: S,
        (axis, first_block, spans): (usize, usize, &[[[f32; LANES]; 2]]),
        (row, flags): (&[f32; 6], Entry),
        visit: &mut Visit,
    ) -> ControlFlow<()> {
        let (low, high, place_count) = (row[axis], row[dimension(W) + axis], 2 * dimension(W));
        for (index, [lows, highs]) in spans.iter().enumerate() {
            let reached = f32x16::load_array_ref(simd, lows).simd_le(high)
                & f32x16::load_array_ref(simd, highs).simd_ge(low);
            for block in set_bits(reached.to_bitmask() as u32) {
                let block = first_block + index * LANES + block;
                let places = &self.places[block * place_count..][..place_count];
                let places = core::array::from_fn(|place| &places[place % place_count][..]);
                let entries = &self.entries[block];
                let owned =
                    (u32x16::load_array_ref(simd, entries) & flags).simd_eq(0).to_bitmask() as u32;
                for lane in set_bits(owned & Lists::new(places, LANES).test::<S, W>(simd, row, 0)) {
                    visit(entries[lane] & ID_MASK)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

impl<const W: usize> Visitor<W> for Columns {
    fn cut(&mut self, node: usize, plan: &Plan) -> usize {
        let (first_cell, stride) = (self.nodes.len(), plan.cuts[0].count);
        let cuts = plan.cuts.map(|cut| (cut.axis, cut.ruler()));
        self.nodes[node] = Node::Cut { lens: plan.sorting.lens, cuts, stride, first_cell };
        self.nodes.resize(first_cell + plan.cell_count(), Node::Empty);
        first_cell
    }

    fn column(&mut self, node: usize, column: &Column) {
        let (first_block, blocks) = (self.entries.len(), column.len.div_ceil(LANES));
        let spans = self.spans.len()..self.spans.len() + blocks.div_ceil(LANES);
        self.spans.resize(spans.end, [[f32::NAN; LANES]; 2]);
        let axis = column.sorting.axis;
        for block in 0..blocks {
            let places = &column.places[..2 * dimension(W)];
            self.places.extend(places.iter().map(|list| list.as_chunks::<LANES>().0[block]));
            self.entries.push(column.entries.as_chunks().0[block]);
            let [lows, highs] = &mut self.spans[spans.start + block / LANES];
            let values = |place: usize| places[place].as_chunks::<LANES>().0[block];
            lows[block % LANES] = extreme(values(axis), min);
            highs[block % LANES] = extreme(values(dimension(W) + axis), max);
        }
        self.entries.as_flattened_mut()[first_block * LANES + column.len..].fill(PADDING);
        let blocks = first_block..self.entries.len();
        self.nodes[node] = Node::Column { lens: column.sorting.lens, axis, blocks, spans };
    }
}

fn first_entries(blocks: &[[Entry; LANES]]) -> impl Iterator<Item = u32> {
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
