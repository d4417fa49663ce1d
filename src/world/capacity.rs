//! Spare capacity in the lists of an update: enough that steady frames do not allocate, and no more.

use alloc::vec::Vec;

/// The least capacity of a list, so that a small world's first contacts allocate nothing.
const MIN_ROOM: usize = 128;
/// Small counts vary most from frame to frame, so up to this many spare items cost nothing worth saving.
const CHEAP_SPARE: usize = 1024;
/// A capacity that is somewhat too large is cut after this many updates.
const PATIENCE: u32 = 64;

/// The capacity for some lists whose lengths go with one count.
#[derive(Debug, Clone, Default)]
pub(super) struct Room {
    capacity: usize,
    /// For how many updates it has been too large.
    idle: u32,
}

impl Room {
    /// Notes an update's count, and returns the capacity for the next.
    #[inline(never)]
    pub fn follow(&mut self, count: usize) -> usize {
        let spare = (count / 4).max((3 * count).min(CHEAP_SPARE)) + MIN_ROOM;
        let wanted = (count + spare).max(4 * CHEAP_SPARE);
        self.idle = if self.capacity > wanted + wanted / 8 { self.idle + 1 } else { 0 };
        // Growing early keeps a nearly full list from allocating in a later, steady frame.
        if self.capacity < count + spare / 4 || self.capacity > 2 * wanted || self.idle > PATIENCE {
            (self.capacity, self.idle) = (count + spare, 0);
        }
        self.capacity
    }
}

/// Grows or shrinks a list to this capacity, or to its length if that is more.
#[inline]
pub(super) fn fit<T>(list: &mut Vec<T>, capacity: usize) {
    if list.capacity() != capacity {
        list.reserve_exact(capacity.saturating_sub(list.len()));
        list.shrink_to(capacity);
    }
}
