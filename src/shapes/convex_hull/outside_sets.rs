//! The points that are outside each face of a growing hull.

use alloc::{vec, vec::Vec};

/// The buffer grows and shifts by at least this many points.
const LEAST_STEP: usize = 64;

/// A run of points for each face. Faces are dealt with in the order that they were made in, so runs
/// are added at the back and forgotten at the front. A point's *place* counts forgotten ones too.
pub(super) struct OutsideSets {
    /// The points from the place `start`. Those from the place `end` on are spare.
    points: Vec<u32>,
    start: usize,
    end: usize,
}

impl OutsideSets {
    pub fn new(point_count: usize) -> Self {
        Self { points: vec![0; 4 * point_count + LEAST_STEP], start: 0, end: 0 }
    }

    /// A run. Only an empty one may be at a place that is forgotten.
    #[inline(always)]
    pub fn get(&self, place: usize, count: u32) -> &[u32] {
        let first = place.saturating_sub(self.start);
        &self.points[first..first + count as usize]
    }

    /// Room in which to write a run of up to `count` points.
    #[inline(always)]
    pub fn spare(&mut self, count: usize) -> &mut [u32] {
        let used = self.end - self.start;
        if self.points.len() < used + count {
            self.points.resize(used + count + LEAST_STEP, 0);
        }
        &mut self.points[used..used + count]
    }

    /// Makes a run of the first `count` spare points, and returns its place.
    #[inline(always)]
    pub fn keep(&mut self, count: usize) -> usize {
        self.end += count;
        self.end - count
    }

    /// Frees the points before `place`, once they are enough to repay moving the rest.
    #[inline]
    pub fn forget_before(&mut self, place: usize) {
        if place - self.start > self.end - place + LEAST_STEP {
            self.points.copy_within(place - self.start..self.end - self.start, 0);
            self.start = place;
        }
    }
}
