//! The way in to the sweep, for any type of box.

use super::scan::{Scanner, Sink};
use super::source::{Lookup, Source};
use super::walk::{Job, Walker};
use super::{Entry, Pairing};
use crate::math::{Aabb, Vector};
use alloc::vec::Vec;

/// Finds pairs from nothing, and keeps its buffers so that the next search allocates little.
///
/// A list holds at most [`MAX_BOXES`](crate::broadphase::MAX_BOXES). Boxes that are NaN or inside
/// out, as vacant slots are, meet nothing; infinite ones are fine.
#[derive(Debug, Default)]
pub(crate) struct PairFinder {
    ids: Vec<Entry>,
    walker: Walker,
    #[cfg(feature = "parallel")]
    crew: super::threads::Crew,
}

/// Buffers hold nothing worth copying.
impl Clone for PairFinder {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PairFinder {
    /// Visits the indices of each pair, the smaller first.
    pub(crate) fn find<V: Vector>(&mut self, boxes: &[Aabb<V>], visit: impl FnMut(u32, u32)) {
        self.ids.clear();
        list_ordered(boxes, 0, &mut self.ids);
        self.run::<V>(&Lookup(|id| &boxes[id]), Pairing::All, &mut each(visit));
    }

    /// Like `find`, for only the boxes that `ids` names, once each, which must be ordered. It hands
    /// over the smaller and the larger indices of many pairs at once.
    pub(crate) fn find_in_batches<V: Vector>(
        &mut self,
        boxes: &[Aabb<V>],
        ids: impl Iterator<Item = u32>,
        sink: &mut Sink,
    ) {
        self.ids.clear();
        self.ids.extend(ids);
        self.run::<V>(&Lookup(|id| &boxes[id]), Pairing::All, sink);
    }

    /// Visits the index in `left` and the index in `right` of each pair.
    pub(crate) fn find_between<V: Vector>(
        &mut self,
        left: &[Aabb<V>],
        right: &[Aabb<V>],
        mut visit: impl FnMut(u32, u32),
    ) {
        let split = left.len() as u32;
        self.ids.clear();
        list_ordered(left, 0, &mut self.ids);
        list_ordered(right, split, &mut self.ids);
        let source = Lookup(|id: usize| left.get(id).unwrap_or_else(|| &right[id - left.len()]));
        self.run::<V>(&source, Pairing::Across(split), &mut each(|a, b| visit(a, b - split)));
    }

    fn run<V: Vector>(&mut self, source: &dyn Source, pairing: Pairing, sink: &mut Sink) {
        let job = Job { source, pairing, is_kept: false };
        // As a constant, so that only the dimension in use is compiled.
        if const { V::DIM == 2 } {
            self.search::<4>(job, sink)
        } else {
            self.search::<8>(job, sink)
        }
    }

    fn search<const W: usize>(&mut self, job: Job, sink: &mut Sink) {
        #[cfg(feature = "parallel")]
        if self.crew.search::<W>(job, &self.ids, sink) {
            return;
        }
        let mut scanner = Scanner::new(job.source, job.pairing, sink);
        self.walker.walk::<W>(job, &self.ids, &mut scanner);
        scanner.flush();
    }
}

fn list_ordered<V: Vector>(boxes: &[Aabb<V>], first: u32, ids: &mut Vec<Entry>) {
    ids.reserve(boxes.len());
    ids.extend((first..).zip(boxes).filter(|(_, bounds)| bounds.is_ordered()).map(|(id, _)| id));
}

fn each(mut visit: impl FnMut(u32, u32)) -> impl FnMut(&[u32], &[u32]) {
    move |firsts, seconds| firsts.iter().zip(seconds).for_each(|(&a, &b)| visit(a, b))
}
