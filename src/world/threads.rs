//! Work that is shared among threads with the `parallel` feature, and done in turn without it.

#[cfg(feature = "parallel")]
use rayon::prelude::*;

pub(super) fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// Does two jobs, side by side if they are to be `shared`.
pub(super) fn both(shared: bool, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    match shared {
        #[cfg(feature = "parallel")]
        true => _ = rayon::join(first, second),
        _ => _ = (first(), second()),
    }
}

/// Does `work` on each item, with its index.
pub(super) fn for_each<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        let items = items.par_iter_mut().with_max_len(1);
        return items.enumerate().for_each(|(index, item)| work(index, item));
    }
    items.iter_mut().enumerate().for_each(|(index, item)| work(index, item));
}

/// Does `work` on each of many items that take little time.
#[cfg(feature = "parallel")]
pub(super) fn for_each_of_many<T: Send>(items: &mut [T], work: impl Fn(&mut T) + Sync + Send) {
    /// Long enough to repay a task, and short enough for the threads to even out.
    const RUN: usize = 256;
    items.par_chunks_mut(RUN).with_max_len(1).for_each(|run| run.iter_mut().for_each(&work));
}
