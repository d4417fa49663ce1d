//! The order of a hull's vertices and faces, which does not depend on how the hull was built.

use super::exact::InputPoint;
use crate::math::{max, min, sort_by};
use crate::shapes::index_lists::{IndexLists, group_ends};
use alloc::{vec, vec::Vec};
use core::hint::select_unpredictable;

/// The points in [order](InputPoint::order), and equal ones as they were: a bucket sort along x.
pub(super) fn sorted_points(points: &[InputPoint]) -> Vec<InputPoint> {
    let (low, high) = (points.iter().map(|point| point.at.x))
        .fold((f64::MAX, f64::MIN), |(low, high), x| (min(low, x), max(high, x)));
    let last = points.len() as u32;
    let scale = f64::from(last) / (high - low);
    let buckets: Vec<u32> =
        points.iter().map(|point| last.min(((point.at.x - low) * scale) as u32)).collect();
    let (mut starts, mut sorted) = (group_ends(points.len() + 1, &buckets), points.to_vec());
    for (&bucket, &point) in buckets.iter().zip(points).rev() {
        starts[bucket as usize] -= 1;
        sorted[starts[bucket as usize]] = point;
    }
    for ends in starts.windows(2).filter(|ends| ends[1] - ends[0] > 1) {
        sort_by(&mut sorted[ends[0]..ends[1]], InputPoint::order);
    }
    sorted
}

/// The faces, at least one, each from its lowest vertex and in order of their first two.
pub(super) fn sorted_faces(faces: &IndexLists, vertex_count: usize) -> IndexLists {
    let count = faces.len();
    let mut table = vec![0; 5 * count];
    let mut columns = table.chunks_exact_mut(count);
    let [starts, firsts, seconds, mut order, mut spare] =
        core::array::from_fn(|_| columns.next().unwrap_or_default());
    for (face, vertices) in faces.iter().enumerate() {
        let (mut start, mut first) = (0, u32::MAX);
        for (at, &vertex) in vertices.iter().enumerate() {
            (start, first) = select_unpredictable(vertex < first, (at, vertex), (start, first));
        }
        let second = cyclic(vertices, start + 1);
        (starts[face], firsts[face], seconds[face]) = (start as u32, first, second);
        order[face] = face as u32;
    }

    // A radix sort. No two faces have the same first edge.
    for keys in [seconds, firsts] {
        let mut ends = group_ends(vertex_count, keys);
        for &face in order.iter().rev() {
            let end = &mut ends[keys[face as usize] as usize];
            *end -= 1;
            spare[*end] = face;
        }
        core::mem::swap(&mut order, &mut spare);
    }

    let mut sorted = IndexLists::with_capacity(count, faces.items.len());
    for &mut face in order {
        let (vertices, start) = (faces.get(face as usize), starts[face as usize] as usize);
        sorted.items.extend((start..start + vertices.len()).map(|at| cyclic(vertices, at)));
        sorted.end_list();
    }
    sorted
}

/// The item at an index that may have gone once around.
#[inline(always)]
fn cyclic(items: &[u32], index: usize) -> u32 {
    items[index.min(index.wrapping_sub(items.len()))]
}
