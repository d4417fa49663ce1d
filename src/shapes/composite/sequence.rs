//! A list of indices with a cursor. Each step takes O(log n) amortised time, because the two sides
//! of the cursor are splay trees (Sleator and Tarjan, 1985).

use alloc::{vec, vec::Vec};

const NONE: usize = usize::MAX;
const BEFORE: usize = 0;
const AFTER: usize = 1;

pub(super) struct Sequence {
    /// Each item's subtrees, before it and after it. The last entry is scratch space.
    children: Vec<[usize; 2]>,
    /// The trees before the cursor and after it.
    roots: [usize; 2],
}

impl Sequence {
    /// An empty list that can hold each index below `limit` once.
    pub fn new(limit: usize) -> Self {
        Self { children: vec![[NONE; 2]; limit + 1], roots: [NONE; 2] }
    }

    /// The item just before the cursor.
    pub fn before(&mut self) -> Option<usize> {
        self.raise_neighbour(BEFORE)
    }

    /// The item just after the cursor.
    pub fn after(&mut self) -> Option<usize> {
        self.raise_neighbour(AFTER)
    }

    /// Puts `item` just before the cursor.
    pub fn push(&mut self, item: usize) {
        self.children[item] = [self.roots[BEFORE], NONE];
        self.roots[BEFORE] = item;
    }

    /// Takes out the item just after the cursor.
    pub fn pop(&mut self) -> Option<usize> {
        let item = self.after()?;
        self.roots[AFTER] = self.children[item][AFTER];
        Some(item)
    }

    /// Moves the cursor to the end of the items for which `is_before` holds. They must come first.
    pub fn seek(&mut self, is_before: &dyn Fn(usize) -> bool) {
        let whole = match self.before() {
            Some(last) => {
                self.children[last][AFTER] = self.roots[AFTER];
                last
            }
            None if self.roots[AFTER] == NONE => return,
            None => self.roots[AFTER],
        };
        let (root, cut) = self.splay(whole, &|item| if is_before(item) { AFTER } else { BEFORE });
        self.roots[cut] = core::mem::replace(&mut self.children[root][cut], NONE);
        self.roots[1 - cut] = root;
    }

    /// Makes the cursor's neighbour on `side` the root of its tree.
    #[inline(never)]
    fn raise_neighbour(&mut self, side: usize) -> Option<usize> {
        let root = Some(self.roots[side]).filter(|&root| root != NONE)?;
        self.roots[side] = self.splay(root, &|_| 1 - side).0;
        Some(self.roots[side])
    }

    /// Goes down from `root`, from each item to the side that `way` gives. The last item becomes
    /// the root, and is returned with its way.
    #[inline(never)]
    fn splay(&mut self, mut root: usize, way: &dyn Fn(usize) -> usize) -> (usize, usize) {
        let children = self.children.as_mut_slice();
        // What the path leaves behind on each side hangs from the scratch entry, down to a tail.
        let scratch = children.len() - 1;
        let mut tails = [scratch; 2];
        let mut side = way(root);
        while children[root][side] != NONE {
            let child = children[root][side];
            let child_side = way(child);
            let rotates = child_side == side;
            if rotates {
                children[root][side] = core::mem::replace(&mut children[child][1 - side], root);
                root = child;
                if children[root][side] == NONE {
                    break;
                }
            }
            children[tails[side]][side] = root;
            tails[side] = root;
            root = children[root][side];
            side = if rotates { way(root) } else { child_side };
        }
        for side in [BEFORE, AFTER] {
            children[tails[side]][side] = children[root][1 - side];
            children[root][1 - side] = children[scratch][side];
        }
        (root, side)
    }
}
