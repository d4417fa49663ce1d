//! A hull's flat sides. Rounded input splits one into several faces, and a manifold needs it whole.

use super::adjacency::HalfEdge;
use crate::math::tolerance::{COPLANAR_HEIGHT, MAX_COPLANAR_HEIGHT, ONE_FACE_COSINE};
use crate::math::{Aabb, Wide, min, sort_by};
use crate::shapes::IndexLists;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// It is empty for a hull whose faces are all whole sides.
#[derive(Debug, Default)]
pub(super) struct FlatFaces {
    /// For each face, the largest face of its side.
    main_faces: Vec<u32>,
    /// For each such face, where its side is in `vertices`; empty for a face that is a whole side.
    outlines: Vec<Range<usize>>,
    vertices: Vec<u32>,
}

impl FlatFaces {
    /// Grows each side from its largest face, across the edges to faces that are level with that one.
    pub fn new<W: Wide>(
        points: &[W],
        bounds: &Aabb<W>,
        normals: &[W],
        faces: &IndexLists,
        edges: &[HalfEdge],
    ) -> Self {
        let is_level =
            |a: u32, b: u32| normals[a as usize].dot(normals[b as usize]) >= ONE_FACE_COSINE;
        if W::IS_2D || !edges.iter().any(|edge| is_level(edge.left, edge.right)) {
            return Self::default();
        }
        let corner = |face: u32, index: usize| points[faces.get(face as usize)[index] as usize];
        let height =
            min(COPLANAR_HEIGHT * bounds.max_abs(), MAX_COPLANAR_HEIGHT * bounds.longest_side());
        let is_in_plane = |face: u32, of: u32| {
            let (normal, on) = (normals[of as usize], corner(of, 0));
            normals[face as usize].dot(normal) > 0.0
                && faces
                    .get(face as usize)
                    .iter()
                    .all(|&vertex| (points[vertex as usize] - on).dot(normal).abs() <= height)
        };
        // A triangle of each face stands for its size.
        let mut seeds = Vec::with_capacity(normals.len());
        for face in 0..normals.len() as u32 {
            let spoke = |share: usize| {
                corner(face, faces.get(face as usize).len() * share / 3) - corner(face, 0)
            };
            seeds.push((spoke(1).cross(spoke(2)).length_squared(), face));
        }
        sort_by(&mut seeds, |a, b| b.0.total_cmp(&a.0));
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
        let (mut main_faces, mut stack) = (vec![u32::MAX; normals.len()], Vec::new());
        for (_, seed) in seeds {
            if main_faces[seed as usize] != u32::MAX {
                continue;
            }
            main_faces[seed as usize] = seed;
            let (start, mut has_grown) = (vertices.len(), false);
            push_edges(&mut stack, seed, faces.get(seed as usize)[0], 0);
            while let Some([from, to, beyond]) = stack.pop() {
                if main_faces[beyond as usize] == u32::MAX
                    && (is_level(beyond, seed) || is_in_plane(beyond, seed))
                {
                    // The way round the neighbour takes the place of the edge.
                    (main_faces[beyond as usize], has_grown) = (seed, true);
                    push_edges(&mut stack, beyond, from, 1);
                } else if vertices[start..].last() == Some(&to) {
                    // A trip into the middle of the side, and straight back.
                    vertices.pop();
                } else {
                    vertices.push(from);
                }
            }
            if !has_grown {
                vertices.truncate(start);
                continue;
            }
            // The outline may also start and end with such a trip.
            let mut outline = start..vertices.len();
            while outline.len() > 4 && vertices[outline.start + 1] == vertices[outline.end - 1] {
                outline = outline.start + 1..outline.end - 1;
            }
            outlines[seed as usize] = outline;
        }
        Self { main_faces, outlines, vertices }
    }

    #[inline]
    pub fn main_face(&self, face: u32) -> usize {
        *self.main_faces.get(face as usize).unwrap_or(&face) as usize
    }

    /// The vertices, in order, of the side that a main face is only a part of.
    #[inline]
    pub fn around(&self, face: usize) -> Option<&[u32]> {
        Some(&self.vertices[self.outlines.get(face)?.clone()]).filter(|side| !side.is_empty())
    }
}
