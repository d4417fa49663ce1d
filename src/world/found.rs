//! The results of a query that finds many shapes.

use core::iter::FusedIterator;
use smallvec::SmallVec;

/// How many keys a query can find without allocating.
const INLINE_KEYS: usize = 32;

/// The keys that a query found. It borrows nothing, and holds up to 32 without allocating.
#[derive(Debug, Clone)]
pub struct FoundKeys<K>(pub(super) smallvec::IntoIter<[(u32, K); INLINE_KEYS]>);

impl<K> Iterator for FoundKeys<K> {
    type Item = K;

    #[inline]
    fn next(&mut self) -> Option<K> {
        self.0.next().map(|(_, key)| key)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<K> ExactSizeIterator for FoundKeys<K> {}
impl<K> FusedIterator for FoundKeys<K> {}

/// How many hits a query can find without allocating.
const INLINE_HITS: usize = 16;

/// The keys that a query found, each with its hit or contact. It borrows nothing, and holds up to 16 without
/// allocating.
#[derive(Debug, Clone)]
pub struct FoundHits<K, T>(smallvec::IntoIter<[(u32, K, T); INLINE_HITS]>);

impl<K, T> FoundHits<K, T> {
    /// The hits that `search` gives with their slots, by rising `rank` and then by slot.
    pub(super) fn collect(
        keys: &[K],
        rank: impl Fn(&T) -> f64,
        search: impl FnOnce(&mut dyn FnMut(u32, T)),
    ) -> Self
    where
        K: Copy,
    {
        let mut found = SmallVec::new();
        search(&mut |slot, hit| found.push((slot, keys[slot as usize], hit)));
        found.sort_unstable_by(|a: &(u32, K, T), b| {
            (rank(&a.2) + 0.0).total_cmp(&(rank(&b.2) + 0.0)).then(a.0.cmp(&b.0))
        });
        Self(found.into_iter())
    }
}

impl<K, T> Iterator for FoundHits<K, T> {
    type Item = (K, T);

    #[inline]
    fn next(&mut self) -> Option<(K, T)> {
        self.0.next().map(|(_, key, hit)| (key, hit))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<K, T> ExactSizeIterator for FoundHits<K, T> {}
impl<K, T> FusedIterator for FoundHits<K, T> {}
