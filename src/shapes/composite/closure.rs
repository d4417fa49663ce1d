//! Whether a mesh or a polyline is closed, and so has an inside.

use crate::Error;
use crate::math::{MapInline, Vector, Wide, sort_by};
use alloc::{vec, vec::Vec};
use core::cmp::Ordering;
use glam::DVec3;

/// Checks that an even number of facets meet at every edge of a mesh, or every point of a polyline.
///
/// Vertices in the same place count as one. The result gives, for each vertex, one that stands for
/// all in its place.
pub(super) fn check_closed<V: Vector>(vertices: &[V], indices: &[u32]) -> Result<Vec<u32>, Error> {
    let positions: Vec<DVec3> = vertices.iter().map(|vertex| vertex.widen().to_3d()).collect();
    let welds = weld(&positions);
    check_joints(&welds, indices, V::DIM).map(|()| welds)
}

/// `arity` is the number of vertices in a facet.
fn check_joints(welds: &[u32], indices: &[u32], arity: usize) -> Result<(), Error> {
    let mut joints = Vec::with_capacity(indices.len());
    for facet in indices.chunks_exact(arity) {
        for corner in 0..arity {
            let edge = [facet[corner], facet[(corner + 1) % arity]];
            let [a, b] = edge.map_inline(|vertex| welds[vertex as usize]);
            if arity == 2 {
                joints.push(([a, a], [facet[0], facet[1]]));
            } else if a != b {
                joints.push(([a.min(b), a.max(b)], edge));
            }
        }
    }
    sort_by(&mut joints, Ord::cmp);
    match joints.chunk_by(|a, b| a.0 == b.0).find(|meeting| meeting.len() % 2 == 1) {
        Some(open) => Err(Error::Open { edge: open[0].1.map_inline(|vertex| vertex as usize) }),
        None => Ok(()),
    }
}

fn weld(vertices: &[DVec3]) -> Vec<u32> {
    let by_position = |&a: &u32, &b: &u32| {
        let (a, b) = (vertices[a as usize], vertices[b as usize]);
        let mut orders = (0..3).filter_map(|axis| a[axis].partial_cmp(&b[axis]));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    };
    let mut sorted: Vec<u32> = (0..vertices.len() as u32).collect();
    sort_by(&mut sorted, by_position);
    let mut welds = vec![0; vertices.len()];
    for twins in sorted.chunk_by(|a, b| by_position(a, b).is_eq()) {
        twins.iter().for_each(|&twin| welds[twin as usize] = twins[0]);
    }
    welds
}
