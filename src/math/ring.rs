//! Lists that close on themselves, such as a polygon's corners.

/// Each item with the next, and the last with the first.
#[inline]
pub(crate) fn ring_edges<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}
