//! The lowest and highest coordinates in a set of cells, as cells come and go.

use super::super::implicit_tree::Coords;
use super::coord_map::{CoordMap, Key};

/// Each mask has a bit for this many bits of a coordinate.
const MASK_BITS: u32 = 6;
/// The tier whose masks are at -1 and 0 alone.
const TOP: u32 = 32u32.div_ceil(MASK_BITS);

#[derive(Clone)]
pub(super) struct Extent {
    /// On each axis: at tier 0, how many cells have each coordinate; at each tier above, masks of the
    /// entries that the tier below has.
    tallies: CoordMap<u64>,
    pub first: Coords,
    pub last: Coords,
}

fn key(axis: usize, tier: u32, at: i32) -> Key {
    (tier, [at, axis as i32, 0])
}

impl Extent {
    pub fn new() -> Self {
        Self { tallies: CoordMap::new(), first: [0; 3], last: [0; 3] }
    }

    /// Counts one cell more, or one fewer, that is `at` on `axis`.
    pub fn count(&mut self, axis: usize, at: i32, adding: bool) {
        if !self.change(key(axis, 0, at), |count| if adding { count + 1 } else { count - 1 }) {
            return;
        }
        let mut below = at;
        for tier in 1..=TOP {
            let bit = 1 << (below & ((1 << MASK_BITS) - 1));
            below >>= MASK_BITS;
            if !self.change(key(axis, tier, below), |mask| mask ^ bit) {
                break;
            }
        }
        self.first[axis] = self.end(axis, [-1, 0], u64::trailing_zeros);
        self.last[axis] = self.end(axis, [0, -1], u64::ilog2);
    }

    /// Returns whether the entry came or went.
    fn change(&mut self, key: Key, change: impl Fn(u64) -> u64) -> bool {
        let old = self.tallies.get(key).copied();
        let new = Some(change(old.unwrap_or(0))).filter(|&new| new != 0);
        self.tallies.set(key, new);
        old.is_some() != new.is_some()
    }

    /// The coordinate that is reached from the first of `tops` that is there, by the bit that `pick`
    /// gives of each mask; 0 if there are no cells.
    fn end(&self, axis: usize, tops: [i32; 2], pick: fn(u64) -> u32) -> i32 {
        let descend = |at: i32, tier| {
            Some(at << MASK_BITS | pick(*self.tallies.get(key(axis, tier, at))?) as i32)
        };
        tops.into_iter().find_map(|top| (1..=TOP).rev().try_fold(top, descend)).unwrap_or(0)
    }
}
