//! Merges a hull's coplanar triangles into whole faces, and drops the points within faces and
//! edges.

use super::exact::InputPoint;
use super::order::{sorted_faces, sorted_points};
use super::quickhull::HullBuilder;
use crate::shapes::IndexLists;
use alloc::{vec, vec::Vec};

/// The vertices and faces, in order.
pub(super) fn merge_coplanar(builder: &HullBuilder) -> (Vec<InputPoint>, IndexLists) {
    let mut faces = match builder.has_coplanar_faces {
        true => without_midpoints(&outlines(builder), builder.points.len()),
        false => triangles(builder),
    };
    let mut ranks = vec![0; builder.points.len()];
    faces.items.iter().for_each(|&point| ranks[point as usize] = 1);
    let mut vertices = Vec::with_capacity(faces.items.len() / 3);
    for (&point, &is_vertex) in builder.points.iter().zip(&ranks) {
        if is_vertex == 1 {
            vertices.push(point);
        }
    }
    let vertices = sorted_points(&vertices);
    vertices.iter().zip(0..).for_each(|(vertex, rank)| ranks[vertex.index as usize] = rank);
    faces.items.iter_mut().for_each(|point| *point = ranks[*point as usize]);
    let faces = sorted_faces(&faces, vertices.len());
    (vertices, faces)
}

fn triangles(builder: &HullBuilder) -> IndexLists {
    let mut triangles = IndexLists::with_capacity(builder.faces.len(), 3 * builder.faces.len());
    for face in builder.faces.iter().filter(|face| !face.is_removed) {
        triangles.items.extend_from_slice(&face.vertices);
        triangles.end_list();
    }
    triangles
}

/// Drops each point that is in the middle of an edge, and so on only two faces.
fn without_midpoints(outlines: &IndexLists, point_count: usize) -> IndexLists {
    let mut faces_at = vec![0_u32; point_count];
    outlines.items.iter().for_each(|&point| faces_at[point as usize] += 1);
    let mut faces = IndexLists::with_capacity(outlines.len(), outlines.items.len());
    for outline in outlines.iter() {
        faces.items.extend(outline.iter().filter(|&&point| faces_at[point as usize] > 2));
        faces.end_list();
    }
    faces
}

/// The points around each group of coplanar triangles, anticlockwise.
fn outlines(builder: &HullBuilder) -> IndexLists {
    let mut taken: Vec<bool> = builder.faces.iter().map(|face| face.is_removed).collect();
    let mut next_point = vec![0; builder.points.len()];
    let mut outlines = IndexLists::with_capacity(taken.len(), 3 * taken.len());
    let mut stack = Vec::new();
    for start in 0..builder.faces.len() {
        if core::mem::replace(&mut taken[start], true) {
            continue;
        }
        let (mut point, mut length, mut next_face) = (0, 0, Some(start as u32));
        while let Some(inner) = next_face {
            let face = &builder.faces[inner as usize];
            for (edge, &beyond) in face.neighbours.iter().enumerate() {
                let (from, to) = (face.vertices[edge], face.vertices[(edge + 1) % 3]);
                let [a, b, c] = builder.faces[beyond as usize].vertices;
                let far_vertex = a ^ b ^ c ^ from ^ to;
                if builder.height(face, far_vertex) != 0.0 {
                    next_point[from as usize] = to;
                    (point, length) = (from, length + 1);
                } else if !core::mem::replace(&mut taken[beyond as usize], true) {
                    stack.push(beyond);
                }
            }
            next_face = stack.pop();
        }
        for _ in 0..length {
            point = next_point[point as usize];
            outlines.items.push(point);
        }
        outlines.end_list();
    }
    outlines
}
