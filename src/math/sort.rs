//! A sort for the lists that are short or seldom sorted.
//!
//! The standard sorts compile to some 15 kB for each type and comparison, which adds up in a
//! clean build. This one is a tenth of that, and long lists share one copy of it.

use alloc::vec::Vec;
use core::cmp::Ordering;

/// Up to this many items are sorted by insertion, without allocating.
const MAX_FOR_INSERTION: usize = 32;

/// A stable sort in O(n log n) time.
#[inline(never)]
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() <= MAX_FOR_INSERTION {
        for next in 1..items.len() {
            let mut at = next;
            while at > 0 && compare(&items[at], &items[at - 1]).is_lt() {
                items.swap(at, at - 1);
                at -= 1;
            }
        }
        return;
    }
    let swaps = sorting_swaps(items.len(), &|a, b| compare(&items[a], &items[b]));
    for (at, &from) in swaps.iter().enumerate() {
        items.swap(at, from);
    }
}

/// The index to swap each item with, in turn, to sort them.
fn sorting_swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let (mut order, mut destination): (Vec<usize>, _) = ((0..len).collect(), alloc::vec![0; len]);
    // A bottom-up merge sort.
    let mut run = 1;
    while run < len {
        for (merged, both) in destination.chunks_mut(2 * run).zip(order.chunks(2 * run)) {
            let (mut left, mut right) = both.split_at(run.min(both.len()));
            for slot in merged {
                let is_right = left
                    .first()
                    .is_none_or(|&a| right.first().is_some_and(|&b| compare(b, a).is_lt()));
                let side = if is_right { &mut right } else { &mut left };
                (*slot, *side) = (side[0], &side[1..]);
            }
        }
        core::mem::swap(&mut order, &mut destination);
        run *= 2;
    }
    order.iter().enumerate().for_each(|(to, &from)| destination[from] = to);
    for at in 0..len {
        // The swap moves the item that is at `at` to where the wanted one was.
        let (from, displaced_to) = (order[at], destination[at]);
        (order[displaced_to], destination[from]) = (from, displaced_to);
        order[at] = from;
    }
    order
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    #[test]
    fn sorts_as_the_standard_stable_sort_does() {
        for len in 0..200_u32 {
            let mut items: Vec<_> = (0..len).map(|i| ((i * i * 31 + len * i) % 23, i)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected);
        }
    }
}
