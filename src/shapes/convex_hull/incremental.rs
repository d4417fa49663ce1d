//! The triangles around points in space, by adding the points in a shuffled order.
//!
//! Replaced triangles are kept as a history, through which each new point finds a triangle that it
//! sees (Boissonnat et al., 1992). That takes O(n log n) expected time for any set of points.

use super::exact::{Site, side};
use alloc::{vec, vec::Vec};
use glam::DVec3;

const NONE: u32 = u32::MAX;

/// A closed convex surface of triangles, some of which may be coplanar.
pub(super) struct Shell {
    pub sites: Vec<Site>,
    /// Every triangle that the surface has had. The first four are the starting tetrahedron.
    pub facets: Vec<Facet>,
}

#[derive(Clone, Copy)]
pub(super) struct Facet {
    /// Anticlockwise from outside.
    pub corners: [u32; 3],
    /// The triangle across the edge that starts at each corner.
    pub neighbours: [u32; 3],
    pub replaced: bool,
    /// The last site that was tested against it.
    tested_by: u32,
    /// The head of the list of triangles that were built on its edges.
    newest_child: u32,
    /// The two triangles whose common edge it was built on. Whatever sees it sees one of them.
    parents: [u32; 2],
    /// The next in each parent's list.
    older_siblings: [u32; 2],
}

/// Buffers that are kept from one site to the next.
struct Scratch {
    stack: Vec<u32>,
    /// For each site on the horizon, the new triangle whose first corner it is.
    built_from: Vec<u32>,
}

impl Facet {
    fn new(corners: [u32; 3], neighbours: [u32; 3]) -> Self {
        let (parents, older_siblings) = ([NONE; 2], [NONE; 2]);
        let (tested_by, newest_child) = (NONE, NONE);
        Self {
            corners,
            neighbours,
            replaced: false,
            tested_by,
            newest_child,
            parents,
            older_siblings,
        }
    }
}

impl Shell {
    /// `seed` is four of the sites that are not in one plane.
    pub fn around(mut sites: Vec<Site>, mut seed: [Site; 4]) -> Self {
        if side([seed[0].at, seed[1].at, seed[2].at], seed[3].at) > 0.0 {
            seed.swap(1, 2);
        }
        shuffle(&mut sites);
        let first = seed.into_iter().chain(outermost(&sites));
        sites.splice(0..0, first);
        let facets = vec![
            Facet::new([0, 1, 2], [1, 2, 3]),
            Facet::new([1, 0, 3], [0, 3, 2]),
            Facet::new([2, 1, 3], [0, 1, 3]),
            Facet::new([0, 2, 3], [0, 2, 1]),
        ];
        let mut scratch = Scratch { stack: Vec::new(), built_from: vec![NONE; sites.len()] };
        let mut shell = Self { sites, facets };
        for site in 4..shell.sites.len() as u32 {
            if let Some(facet) = shell.find_seen(site, &mut scratch.stack) {
                shell.add(site, facet, &mut scratch);
            }
        }
        shell
    }

    /// Positive if `site` sees the outside of `facet`; zero if it is in its plane.
    #[inline]
    pub fn side_of(&self, facet: u32, site: u32) -> f64 {
        let at = |site: u32| self.sites[site as usize].at;
        let [a, b, c] = self.facets[facet as usize].corners;
        side([at(a), at(b), at(c)], at(site))
    }

    /// A triangle of the surface that `site` sees, unless it is inside.
    fn find_seen(&mut self, site: u32, stack: &mut Vec<u32>) -> Option<u32> {
        stack.clear();
        stack.extend(0..4);
        while let Some(parent) = stack.pop() {
            let facet = &mut self.facets[parent as usize];
            let is_new = core::mem::replace(&mut facet.tested_by, site) != site;
            let (replaced, mut child) = (facet.replaced, facet.newest_child);
            if !is_new || self.side_of(parent, site) <= 0.0 {
                continue;
            }
            if !replaced {
                return Some(parent);
            }
            while let Some(facet) = self.facets.get(child as usize) {
                stack.push(child);
                child = facet.older_siblings[usize::from(facet.parents[1] == parent)];
            }
        }
        None
    }

    /// Replaces every triangle that `site` sees, of which `seen` is one, by a cone to `site`.
    fn add(&mut self, site: u32, seen: u32, Scratch { stack, built_from }: &mut Scratch) {
        let first_new = self.facets.len();
        self.facets[seen as usize].replaced = true;
        stack.clear();
        stack.push(seen);
        while let Some(old) = stack.pop() {
            let Facet { corners, neighbours, .. } = self.facets[old as usize];
            for (edge, beyond) in neighbours.into_iter().enumerate() {
                if self.facets[beyond as usize].replaced {
                    continue;
                }
                if self.side_of(beyond, site) > 0.0 {
                    self.facets[beyond as usize].replaced = true;
                    stack.push(beyond);
                } else {
                    let corners = [corners[edge], corners[(edge + 1) % 3], site];
                    built_from[corners[0] as usize] = self.build_on_edge(corners, [old, beyond]);
                }
            }
        }
        for new in first_new..self.facets.len() {
            let next = built_from[self.facets[new].corners[1] as usize];
            self.facets[new].neighbours[1] = next;
            self.facets[next as usize].neighbours[2] = new as u32;
        }
    }

    fn build_on_edge(&mut self, corners: [u32; 3], parents @ [_, kept]: [u32; 2]) -> u32 {
        let new = self.facets.len() as u32;
        let beyond = &mut self.facets[kept as usize];
        for edge in (0..3).filter(|&edge| beyond.corners[edge] == corners[1]) {
            beyond.neighbours[edge] = new;
        }
        let older_siblings = parents
            .map(|parent| core::mem::replace(&mut self.facets[parent as usize].newest_child, new));
        self.facets.push(Facet { parents, older_siblings, ..Facet::new(corners, [kept; 3]) });
        new
    }
}

/// The farthest sites along the diagonals. Added first, they rule out most inner sites at once.
fn outermost(sites: &[Site]) -> [Site; 8] {
    core::array::from_fn(|bits| {
        let way = DVec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { 1.0 } else { -1.0 }));
        let farther = |best: Site, &site: &Site| {
            if site.at.dot(way) > best.at.dot(way) { site } else { best }
        };
        sites.iter().fold(sites[0], farther)
    })
}

/// Fisher and Yates's shuffle, from a fixed linear congruential sequence (Knuth's MMIX constants).
pub(crate) fn shuffle<T>(items: &mut [T]) {
    let mut state = 0u64;
    for last in 1..items.len() {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        items.swap(last, (((state >> 32) * (last as u64 + 1)) >> 32) as usize);
    }
}
