//! What changed between two updates.

/// Two shapes began or ceased to touch. A pair keeps its order from `Started` to `Stopped`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ContactEvent<K> {
    /// They touch, and did not at the update before.
    Started(K, K),
    /// They touched at the update before. Now they are apart, or may not pair, or one is gone.
    Stopped(K, K),
}

impl<K: Copy> ContactEvent<K> {
    /// The two keys.
    pub fn keys(&self) -> (K, K) {
        let (Self::Started(a, b) | Self::Stopped(a, b)) = *self;
        (a, b)
    }

    pub(super) fn map<L>(self, rename: impl Fn(K) -> L) -> ContactEvent<L> {
        match self {
            Self::Started(a, b) => ContactEvent::Started(rename(a), rename(b)),
            Self::Stopped(a, b) => ContactEvent::Stopped(rename(a), rename(b)),
        }
    }
}
