//! Builds nodes over a list of boxes.
//!
//! It cuts the list in two again and again, and then merges those forks into 8-wide nodes in the
//! way that leaves the least surface area (Ylitie, Karras and Laine, 2017).

use super::nodes::LANES;
use super::split::{Entry, Survey};
use super::{Bounds, Child, MAX_DEPTH, MAX_ITEMS, Nodes, ROOT};
use crate::math::{Wide, min, with_simd};
use alloc::vec::Vec;
use fearless_simd::Simd;

/// Below this depth lists are only halved, which ends within [`MAX_DEPTH`] for any count.
pub(super) const FREE_DEPTH: u32 = MAX_DEPTH - MAX_ITEMS.ilog2() - 1;

/// A run of entries: either few enough for one node, or cut into two forks.
///
/// Forks are listed children first, so the second half of one comes just before it.
#[derive(Debug, Clone, Copy)]
struct Fork {
    bounds: Bounds,
    entries: u32,
    /// How many forks this one is made of, itself included.
    forks: u32,
    /// `shares[n - 1]` is how many of `n` lanes go to the first half; 0 to take one lane, as a node.
    shares: [u8; LANES],
    /// The share of the first half when the fork is a node.
    own_share: u8,
}

/// `costs[n - 1]` is the least total exposure of the nodes that fit a fork into `n` lanes.
type Costs = [f64; LANES];

/// The entries to build over. It can be used again without allocating.
#[derive(Debug, Clone, Default)]
pub(super) struct Builder {
    entries: Vec<Entry>,
    forks: Vec<Fork>,
}

impl Builder {
    pub fn with_capacity(count: usize) -> Self {
        Self { entries: Vec::with_capacity(count), forks: Vec::with_capacity(count / 3) }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry) {
        self.entries.push(entry);
    }

    /// Makes room for `count` entries in all.
    pub fn reserve(&mut self, count: usize) {
        self.entries.reserve_exact(count.saturating_sub(self.entries.len()));
        self.forks.reserve_exact(count / 2);
    }

    /// Moves the entries into `node`, which is empty, and into new nodes below it.
    pub fn build_into<W: Wide>(&mut self, nodes: &mut Nodes<W>, node: u32) {
        let root = self.plan::<W>();
        self.fill(nodes, node, root);
        self.entries.clear();
        self.forks.clear();
    }

    /// The nodes of a whole tree.
    pub fn into_nodes<W: Wide>(mut self) -> Nodes<W> {
        let root = self.plan::<W>();
        let mut nodes = Nodes::with_capacity(self.count_nodes(root));
        self.fill(&mut nodes, ROOT, root);
        nodes
    }

    fn plan<W: Wide>(&mut self) -> Run {
        with_simd!(simd => plan::<_, W>(simd, &mut self.entries, &mut self.forks, 0));
        Run { fork: self.forks.len() - 1, start: 0 }
    }

    fn count_nodes(&self, run: Run) -> usize {
        let mut count = 1;
        self.lanes(run, None, &mut |lane| {
            if let Lane::Node(run) = lane {
                count += self.count_nodes(run);
            }
        });
        count
    }

    fn fill<W: Wide>(&self, nodes: &mut Nodes<W>, node: u32, run: Run) {
        // Siblings are allocated together, since searches tend to want several of them.
        let (mut below, mut next) = ([None; LANES], 0);
        self.lanes(run, None, &mut |lane| {
            match lane {
                Lane::Entry(entry) => nodes.set(node, next, entry.child(), &entry.bounds()),
                Lane::Node(run) => {
                    let child = nodes.allocate();
                    nodes.set(node, next, Child::node(child), &self.forks[run.fork].bounds);
                    below[next] = Some((child, run));
                }
            }
            next += 1;
        });
        for (child, run) in below.into_iter().flatten() {
            self.fill(nodes, child, run);
        }
    }

    /// Visits what `run` puts in `room` lanes of a node above it, or else in a node of its own.
    fn lanes(&self, run: Run, room: Option<usize>, visit: &mut impl FnMut(Lane<'_>)) {
        let fork = &self.forks[run.fork];
        let share = usize::from(room.map_or(fork.own_share, |room| fork.shares[room - 1]));
        let room = room.unwrap_or(LANES);
        if fork.entries as usize <= room {
            let entries = &self.entries[run.start..][..fork.entries as usize];
            entries.iter().for_each(|entry| visit(Lane::Entry(entry)));
        } else if share == 0 {
            visit(Lane::Node(run));
        } else {
            let second = run.fork - 1;
            let first = second - self.forks[second].forks as usize;
            let middle = run.start + self.forks[first].entries as usize;
            self.lanes(Run { fork: first, start: run.start }, Some(share), visit);
            self.lanes(Run { fork: second, start: middle }, Some(room - share), visit);
        }
    }
}

/// A fork, and where its entries start.
#[derive(Clone, Copy)]
struct Run {
    fork: usize,
    start: usize,
}

enum Lane<'a> {
    Entry(&'a Entry),
    Node(Run),
}

/// Orders `entries` and appends their forks.
fn plan<S: Simd, W: Wide>(
    simd: S,
    entries: &mut [Entry],
    forks: &mut Vec<Fork>,
    depth: u32,
) -> Costs {
    simd.vectorize(
        #[inline(always)]
        || {
            let (count, earlier) = (entries.len(), forks.len());
            let survey = Survey::new(simd, entries);
            let bounds = survey.bounds();
            // Kept finite and above zero, so that fewer nodes always cost less.
            let exposure = min(bounds.exposure::<W>(), 1e100) + 1e-100;
            let (mut costs, mut shares, mut own_share) = ([exposure; LANES], [0; LANES], 0);
            if count <= LANES {
                for (room, cost) in costs.iter_mut().enumerate() {
                    *cost = if room + 1 < count { exposure } else { 0.0 };
                }
            } else {
                let cut =
                    if depth < FREE_DEPTH { survey.best_cut::<W>(simd, entries) } else { None };
                let middle = match cut {
                    Some(cut) => cut.partition(simd, entries, |entry| *entry),
                    None => survey.halve(simd, entries),
                };
                let halves = plan_halves::<S, W>(simd, entries, middle, forks, depth + 1);
                (costs, shares) = share_lanes(&halves);
                own_share = shares[LANES - 1];
                let as_node = exposure + costs[LANES - 1];
                for (cost, share) in costs.iter_mut().zip(&mut shares) {
                    *share = if as_node < *cost { 0 } else { *share };
                    *cost = min(as_node, *cost);
                }
            }
            let (entries, made) = (count as u32, (forks.len() - earlier + 1) as u32);
            forks.push(Fork { bounds, entries, forks: made, shares, own_share });
            costs
        },
    )
}

#[inline(always)]
fn plan_halves<S: Simd, W: Wide>(
    simd: S,
    entries: &mut [Entry],
    middle: usize,
    forks: &mut Vec<Fork>,
    depth: u32,
) -> [Costs; 2] {
    let (first, second) = entries.split_at_mut(middle);
    [plan::<S, W>(simd, first, forks, depth), plan::<S, W>(simd, second, forks, depth)]
}

/// For each number of lanes, the cheapest way to share them between two halves.
#[inline(always)]
fn share_lanes([first, second]: &[Costs; 2]) -> (Costs, [u8; LANES]) {
    let (mut costs, mut shares) = ([f64::INFINITY; LANES], [0; LANES]);
    for room in 2..=LANES {
        for share in 1..room {
            let cost = first[share - 1] + second[room - share - 1];
            let better = cost < costs[room - 1];
            shares[room - 1] =
                core::hint::select_unpredictable(better, share as u8, shares[room - 1]);
            costs[room - 1] = min(cost, costs[room - 1]);
        }
    }
    (costs, shares)
}
