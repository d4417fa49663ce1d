//! Work that is shared among threads with the `parallel` feature, and done in turn without it.

use alloc::vec::Vec;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

pub(super) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Send + Sync) -> Vec<R> {
    #[cfg(feature = "parallel")]
    return items.par_iter().map(work).collect();
    #[cfg(not(feature = "parallel"))]
    items.iter().map(work).collect()
}
