//! A hull's flat sides. Rounded input splits one into several faces, and a manifold needs it whole.

use super::adjacency::HalfEdge;
use crate::math::Wide;
use crate::math::tolerance::COPLANAR_COSINE;
use crate::shapes::IndexLists;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// It is empty for a hull whose faces are all whole sides.
#[derive(Debug, Default)]
pub(super) struct FlatFaces {
    /// For each face, where its side is in `vertices`; empty for a face that is a whole side.
    outlines: Vec<Range<usize>>,
    vertices: Vec<u32>,
}

impl FlatFaces {
    /// Grows each side from one face, across the edges to faces that are level with that one.
    pub fn new<W: Wide>(normals: &[W], faces: &IndexLists, edges: &[HalfEdge]) -> Self {
        let is_level =
            |a: u32, b: u32| normals[a as usize].dot(normals[b as usize]) >= COPLANAR_COSINE;
        if W::DIM == 2 || !edges.iter().any(|edge| is_level(edge.left, edge.right)) {
            return Self::default();
        }
        let mut across = vec![0; edges.len()];
        for edge in edges {
            across[faces.range(edge.left as usize).start + edge.corner as usize] = edge.right;
        }
        // Stacks a face's edges, each with the face beyond it, to come off in order from a vertex.
        let push_edges = |stack: &mut Vec<[u32; 3]>, face: u32, from: u32, skipped: usize| {
            let (around, beyond) = (faces.get(face as usize), &across[faces.range(face as usize)]);
            let (count, first) =
                (around.len(), around.iter().position(|&at| at == from).unwrap_or(0));
            for edge in (first..first + count - skipped).rev() {
                stack.push([
                    around[edge % count],
                    around[(edge + 1) % count],
                    beyond[edge % count],
                ]);
            }
        };
        let (mut outlines, mut vertices) = (vec![0..0; normals.len()], Vec::new());
        let mut is_taken = vec![false; normals.len()];
        let (mut members, mut stack) = (Vec::new(), Vec::new());
        for seed in 0..normals.len() as u32 {
            if core::mem::replace(&mut is_taken[seed as usize], true) {
                continue;
            }
            let start = vertices.len();
            push_edges(&mut stack, seed, faces.get(seed as usize)[0], 0);
            while let Some([from, to, beyond]) = stack.pop() {
                if !is_taken[beyond as usize] && is_level(beyond, seed) {
                    // The way round the neighbour takes the place of the edge.
                    is_taken[beyond as usize] = true;
                    members.push(beyond);
                    push_edges(&mut stack, beyond, from, 1);
                } else if vertices[start..].last() == Some(&to) {
                    // A trip into the middle of the side, and straight back.
                    vertices.pop();
                } else {
                    vertices.push(from);
                }
            }
            if members.is_empty() {
                vertices.truncate(start);
                continue;
            }
            // The outline may also start and end with such a trip.
            let mut outline = start..vertices.len();
            while outline.len() > 4 && vertices[outline.start + 1] == vertices[outline.end - 1] {
                outline = outline.start + 1..outline.end - 1;
            }
            outlines[seed as usize] = outline.clone();
            while let Some(face) = members.pop() {
                outlines[face as usize] = outline.clone();
            }
        }
        Self { outlines, vertices }
    }

    /// The vertices, in order, of the side that `face` is only a part of.
    #[inline]
    pub fn around(&self, face: usize) -> Option<&[u32]> {
        Some(&self.vertices[self.outlines.get(face)?.clone()]).filter(|side| !side.is_empty())
    }
}
