//! Many short lists of indices in one allocation, such as the faces of a hull.

use alloc::{vec, vec::Vec};
use core::ops::Range;

/// Lists of indices, end to end.
#[derive(Debug, Clone)]
pub(crate) struct IndexLists {
    starts: Vec<usize>,
    /// What is pushed here becomes a list at [`end_list`](Self::end_list).
    pub items: Vec<u32>,
}

impl IndexLists {
    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut starts = Vec::with_capacity(lists + 1);
        starts.push(0);
        Self { starts, items: Vec::with_capacity(items) }
    }

    #[inline]
    pub fn end_list(&mut self) {
        self.starts.push(self.items.len());
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a list is in `items`.
    #[inline]
    pub fn range(&self, list: usize) -> Range<usize> {
        self.starts[list]..self.starts[list + 1]
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[u32] {
        &self.items[self.range(list)]
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        self.starts.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }
}

/// The first half of a counting sort: where each of `count` groups ends, and then the last end again.
/// Filling each group from its end leaves its start in that place.
pub(super) fn group_ends(count: usize, keys: &[u32]) -> Vec<usize> {
    let (mut ends, mut total) = (vec![0; count + 1], 0);
    keys.iter().for_each(|&key| ends[key as usize] += 1);
    for end in &mut ends {
        total += *end;
        *end = total;
    }
    ends
}
