//! Stamps, by which a cache knows that a composite has not changed.

use core::sync::atomic::{AtomicUsize, Ordering};

/// A number that no other data has had. It repeats only once `usize` wraps.
pub(super) fn new_stamp() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
