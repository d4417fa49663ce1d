//! The edges at each vertex of a hull, and the faces to either side of them.

use crate::shapes::index_lists::{IndexLists, group_ends};
use alloc::{vec, vec::Vec};

/// An edge as seen from one end, from outside the hull.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct HalfEdge {
    pub to: u32,
    pub left: u32,
    pub right: u32,
    /// Which edge of the left face this is.
    pub corner: u32,
}

#[derive(Debug)]
pub(super) struct Adjacency {
    starts: Vec<usize>,
    edges: Vec<HalfEdge>,
}

impl Adjacency {
    pub fn new(faces: &IndexLists, vertex_count: usize) -> Self {
        let mut starts = group_ends(vertex_count, &faces.items);
        let mut edges = vec![HalfEdge::default(); faces.items.len()];
        for face in (0..faces.len()).rev() {
            let vertices = faces.get(face);
            let mut to = vertices[0];
            for (corner, &vertex) in vertices.iter().enumerate().rev() {
                let before = vertices[corner.checked_sub(1).unwrap_or(vertices.len() - 1)];
                let start = &mut starts[vertex as usize];
                *start -= 1;
                // `right` holds the vertex before this one until the pass below.
                edges[*start] =
                    HalfEdge { to, left: face as u32, right: before, corner: corner as u32 };
                to = vertex;
            }
        }
        // To the right of the edge to a neighbour is the face that arrives from that neighbour.
        let mut arriving = vec![0; vertex_count];
        for vertex in 0..vertex_count {
            let around = &mut edges[starts[vertex]..starts[vertex + 1]];
            around.iter().for_each(|edge| arriving[edge.right as usize] = edge.left);
            around.iter_mut().for_each(|edge| edge.right = arriving[edge.to as usize]);
        }
        Self { starts, edges }
    }

    #[inline]
    pub fn edges_at(&self, vertex: usize) -> &[HalfEdge] {
        &self.edges[self.starts[vertex]..self.starts[vertex + 1]]
    }

    pub fn all_edges(&self) -> &[HalfEdge] {
        &self.edges
    }
}
