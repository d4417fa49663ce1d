//! Union-find.

use alloc::{collections::BTreeMap, vec::Vec};

/// Disjoint sets, each named for its lowest member.
pub(super) struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// The `items` of each group, by its name.
    pub fn sort<T>(&mut self, items: Vec<T>, member: fn(&T) -> usize) -> BTreeMap<usize, Vec<T>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        items
            .into_iter()
            .for_each(|item| groups.entry(self.root(member(&item))).or_default().push(item));
        groups
    }
}
