//! A map whose clones share everything but the few entries near those that change.

use super::super::implicit_tree::Coords;
use crate::math::MapInline;
use alloc::sync::Arc;
use hashbrown::HashTable;

/// A place, and which grid it is in.
pub(super) type Key = (u32, Coords);

/// A leaf with this many entries is split.
const LEAF: usize = 56;
/// How many bits of the hash each branch goes by.
const BRANCH_BITS: u32 = 4;
/// The bits of the hash that branches go by. The tables use those below and above.
const PATH: core::ops::Range<u32> = 24..56;

/// A trie on the keys' hashes, with a hash table in each leaf.
#[derive(Clone)]
pub(super) struct CoordMap<T>(Arc<TrieNode<T>>);

#[derive(Clone)]
enum TrieNode<T> {
    Leaf(HashTable<(Key, T)>),
    Branch([CoordMap<T>; 1 << BRANCH_BITS]),
}

#[inline]
fn hash(&(grid, coords): &Key) -> u64 {
    /// 2⁶⁴ over the golden ratio.
    const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
    let [x, y, z] = coords.map_inline(|coordinate| u64::from(coordinate as u32));
    [x << 32 | y, z << 32 | u64::from(grid), 0].into_iter().fold(0, |hash, word| {
        let mixed = (hash ^ word).wrapping_mul(SPREAD);
        mixed ^ mixed >> 32
    })
}

#[inline]
fn way(hash: u64, shift: u32) -> usize {
    (hash >> shift) as usize % (1 << BRANCH_BITS)
}

impl<T: Copy> CoordMap<T> {
    #[inline(never)]
    pub fn new() -> Self {
        Self(Arc::new(TrieNode::Leaf(HashTable::new())))
    }

    #[inline(never)]
    pub fn get(&self, key: Key) -> Option<&T> {
        let (hashed, mut map, mut shift) = (hash(&key), self, PATH.start);
        loop {
            match &*map.0 {
                TrieNode::Leaf(table) => {
                    return table.find(hashed, |entry| entry.0 == key).map(|entry| &entry.1);
                }
                TrieNode::Branch(below) => {
                    (map, shift) = (&below[way(hashed, shift)], shift + BRANCH_BITS)
                }
            }
        }
    }

    /// `None` removes the entry.
    pub fn set(&mut self, key: Key, value: Option<T>) {
        self.set_below(PATH.start, hash(&key), key, value);
    }

    /// Recurses once for each branch on the [`PATH`].
    fn set_below(&mut self, shift: u32, hashed: u64, key: Key, value: Option<T>) {
        let node = Arc::make_mut(&mut self.0);
        let table = match node {
            TrieNode::Leaf(table) => table,
            TrieNode::Branch(below) => {
                return below[way(hashed, shift)].set_below(
                    shift + BRANCH_BITS,
                    hashed,
                    key,
                    value,
                );
            }
        };
        match (table.find_entry(hashed, |entry| entry.0 == key), value) {
            (Ok(mut entry), Some(value)) => entry.get_mut().1 = value,
            (Ok(entry), None) => drop(entry.remove()),
            (Err(_), Some(value)) => {
                table.insert_unique(hashed, (key, value), |entry| hash(&entry.0));
            }
            (Err(_), None) => {}
        }
        if table.len() >= LEAF && PATH.contains(&shift) {
            let entries = core::mem::take(table);
            *node = TrieNode::Branch(core::array::from_fn(|_| Self::new()));
            for (key, value) in entries {
                self.set_below(shift, hash(&key), key, Some(value));
            }
        }
    }
}
