//! The sweep itself: each box of a column against those that begin before it ends.

use super::column::Column;
use super::couples::{Couples, FULL, Lanes};
use super::rows::dimension;
use super::source::Source;
use super::walk::Visitor;
use super::{Entry, ID_MASK, LANES, Pairing};
use crate::math::with_simd;
use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

/// Takes some pairs: the smaller id of each, and the larger.
pub(super) type Sink<'a> = dyn FnMut(&[u32], &[u32]) + 'a;

/// Sweeps each column that it is shown. Call `flush` after the last.
pub(super) struct Scanner<'a, 'b> {
    source: &'a dyn Source,
    pairing: Pairing,
    sink: &'a mut Sink<'b>,
    found: Couples,
    len: usize,
}

impl<'a, 'b> Scanner<'a, 'b> {
    pub(super) fn new(source: &'a dyn Source, pairing: Pairing, sink: &'a mut Sink<'b>) -> Self {
        Self { source, pairing, sink, found: Couples::EMPTY, len: 0 }
    }

    #[inline(never)]
    pub(super) fn flush(&mut self) {
        let len = core::mem::take(&mut self.len);
        with_simd!(simd => tidy(simd, &mut self.found, len));
        let (firsts, seconds) = (&mut self.found.firsts[..len], &mut self.found.seconds[..len]);
        let len = self.source.confirm(firsts, seconds);
        (self.sink)(&firsts[..len], &seconds[..len]);
    }

    #[inline(always)]
    fn sweep<S: Simd, const W: usize>(&mut self, simd: S, column: &Column) {
        let lists = Lists::of(column);
        let (reaches, starts) = (&column.reaches[..column.len], &column.starts[1..]);
        let mut len = self.len;
        for (index, &reach) in reaches.iter().enumerate() {
            let (probe, end) = (lists.probe::<S, W>(simd, index), starts[reach as usize] as usize);
            // Lanes past the end fail the test on the sweep's axis, so they need no mask.
            let mut next = index + 1;
            loop {
                let (entries, met) = lists.test(&probe, next);
                len = self.record(len, probe.entry, entries, met);
                next += LANES;
                if next >= end {
                    break;
                }
            }
        }
        self.len = len;
    }

    /// Two boxes that begin in one bucket are tested from the first list's side.
    #[inline(always)]
    fn sweep_across<S: Simd, const W: usize>(&mut self, simd: S, column: &Column) {
        let lists = Lists::of(column);
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let mut len = self.len;
        for index in 0..column.len {
            let in_first = index < column.starts[column.buckets] as usize;
            let others = &column.starts[if in_first { column.buckets } else { 0 }..];
            let bucket = column.ruler.step(column.places[column.sorting.axis][index]);
            let start = others[bucket + usize::from(!in_first)];
            let end = others[column.reaches[index] as usize + 1];
            let probe = lists.probe::<S, W>(simd, index);
            for next in (start..end).step_by(LANES) {
                let (entries, met) = lists.test(&probe, next as usize);
                len = self.record(len, probe.entry, entries, met & lanes.simd_lt(end - next));
            }
        }
        self.len = len;
    }

    #[inline(always)]
    fn record<S: Simd>(&mut self, len: usize, a: Entry, b: u32x16<S>, met: mask32x16<S>) -> usize {
        let len = self.found.push_where(len, met, Lanes::Same(a), b);
        if len < FULL {
            return len;
        }
        self.len = len;
        self.flush();
        0
    }
}

impl<const W: usize> Visitor<W> for Scanner<'_, '_> {
    fn column(&mut self, _node: usize, column: &Column) {
        match self.pairing {
            Pairing::All => with_simd!(simd => self.sweep::<_, W>(simd, column)),
            Pairing::Across(_) => with_simd!(simd => self.sweep_across::<_, W>(simd, column)),
        }
    }
}

/// Turns entries into ids, the smaller first.
#[inline(always)]
fn tidy<S: Simd>(simd: S, found: &mut Couples, len: usize) {
    let couples = found.firsts.as_chunks_mut().0.iter_mut().zip(found.seconds.as_chunks_mut().0);
    for (firsts, seconds) in couples.take(len.div_ceil(LANES)) {
        let a = u32x16::load_array_ref(simd, firsts) & ID_MASK;
        let b = u32x16::load_array_ref(simd, seconds) & ID_MASK;
        a.min(b).store_array(firsts);
        a.max(b).store_array(seconds);
    }
}

/// One box, in every lane.
pub(super) struct Probe<S: Simd, const W: usize> {
    places: [f32x16<S>; W],
    entry: Entry,
}

impl<S: Simd, const W: usize> Probe<S, W> {
    #[inline(always)]
    pub(super) fn new(simd: S, row: [f32; W], entry: Entry) -> Self {
        let mut places = [f32x16::splat(simd, 0.0); W];
        for place in 0..2 * dimension(W) {
            places[place] = f32x16::splat(simd, row[place]);
        }
        Self { places, entry }
    }
}

/// Boxes as a list for each place. All have one length, so one check covers them.
pub(super) struct Lists<'a> {
    places: [&'a [f32]; 6],
    entries: &'a [Entry],
}

impl<'a> Lists<'a> {
    #[inline(always)]
    pub(super) fn new(mut places: [&'a [f32]; 6], entries: &'a [Entry]) -> Self {
        for list in &mut places {
            *list = &list[..entries.len()];
        }
        Self { places, entries }
    }

    #[inline(always)]
    fn of(column: &Column<'a>) -> Self {
        Self::new(column.places, column.entries)
    }

    #[inline(always)]
    fn probe<S: Simd, const W: usize>(&self, simd: S, index: usize) -> Probe<S, W> {
        let (entry, mut row) = (self.entries[index], [0.0; W]);
        for (value, list) in row.iter_mut().zip(&self.places) {
            *value = list[index];
        }
        Probe::new(simd, row, entry)
    }

    /// The entries from `start` on, and which of them make a pair with `probe` in this cell.
    #[inline(always)]
    pub(super) fn test<S: Simd, const W: usize>(
        &self,
        probe: &Probe<S, W>,
        start: usize,
    ) -> (u32x16<S>, mask32x16<S>) {
        let (simd, end) = (probe.places[0].simd, start + LANES);
        let entries = u32x16::from_slice(simd, &self.entries[start..end]);
        let mut met = (entries & (probe.entry & !ID_MASK)).simd_eq(0);
        for low in 0..dimension(W) {
            let high = dimension(W) + low;
            met &=
                probe.places[high].simd_ge(f32x16::from_slice(simd, &self.places[low][start..end]));
            met &=
                probe.places[low].simd_le(f32x16::from_slice(simd, &self.places[high][start..end]));
        }
        (entries, met)
    }
}
