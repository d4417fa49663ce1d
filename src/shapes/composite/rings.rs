//! The exact checks on a polygon's outline and holes, in one sweep.

use super::exact::orient2d;
use super::sweep_line::{Crossing, Stop, SweepLine};
use crate::Error;
use alloc::{vec, vec::Vec};
use glam::DVec2;

/// The ring that a place is directly within, if any. Ring 0 is the outline.
type Region = Option<usize>;

/// An edge has the index of the point that it starts at.
#[derive(Clone, Copy)]
struct Edge {
    from: DVec2,
    to: DVec2,
    ring: usize,
    /// The next edge of the ring that has a length.
    next: usize,
}

/// Checks that no edges cross, and that each hole is in the outline and in no other hole. `starts`
/// has the first point of each ring, and then the end of the last.
pub(super) fn check_rings(points: &[DVec2], starts: &[usize]) -> Result<(), Error> {
    let (edges, ring_count) = (edges_of(points, starts), starts.len() - 1);
    // An outline that has collapsed to a line is that line.
    let goes_straight = |edge: &Edge| orient2d(edge.from, edge.to, edges[edge.next].to).is_eq();
    if ring_count == 1 && edges.iter().all(goes_straight) {
        return Ok(());
    }
    let around = regions_around(&edges, ring_count)
        .map_err(|Crossing([a, b])| Error::SelfCrossing { edges: [a.min(b), a.max(b)] })?;
    for hole in 1..ring_count {
        let Some(region) = around[hole] else { continue };
        if region != Some(0) || around[0] != Some(None) {
            let outwards = core::iter::successors(region, |&ring| around[ring].flatten());
            let reason = match outwards.take(ring_count).any(|ring| ring == 0) {
                true => "the hole is within another hole",
                false => "the hole is outside the outline",
            };
            return Err(Error::Malformed { reason, index: Some(hole - 1) });
        }
    }
    Ok(())
}

fn edges_of(points: &[DVec2], starts: &[usize]) -> Vec<Edge> {
    let mut edges = Vec::with_capacity(points.len());
    for ring in 0..starts.len() - 1 {
        let (start, end) = (starts[ring], starts[ring + 1]);
        for index in start..end {
            let to = points[if index + 1 == end { start } else { index + 1 }];
            edges.push(Edge { from: points[index], to, ring, next: index });
        }
        // The first time round only finds the edge that follows the last.
        let mut next = start;
        for _ in 0..2 {
            for index in (start..end).rev() {
                edges[index].next = next;
                if edges[index].from != edges[index].to {
                    next = index;
                }
            }
        }
    }
    edges
}

/// The region that each ring lies in. A ring that is only a point on another ring has none.
fn regions_around(edges: &[Edge], ring_count: usize) -> Result<Vec<Option<Region>>, Crossing> {
    let mut line = SweepLine::new(edges.iter().map(|edge| [edge.from, edge.to]).collect());
    let (mut around, mut above) = (vec![None; ring_count], vec![None; edges.len()]);
    let mut open = Vec::new();
    while let Some(stop) = line.advance()? {
        check_meeting(edges, stop, &mut open)?;
        let mut region: Region = stop.below.and_then(|edge| above[edge]);
        if stop.arriving.is_empty() && stop.leaving.is_empty() {
            stop.collapsed.iter().for_each(|&edge| around[edges[edge].ring] = Some(region));
        }
        for &edge in &stop.leaving {
            let ring = edges[edge].ring;
            let outside = *around[ring].get_or_insert(region);
            region = if region == Some(ring) { outside } else { Some(ring) };
            above[edge] = region;
        }
    }
    Ok(around)
}

/// Checks that the rings which meet at a point only touch there. `open` is scratch space.
///
/// Each pass through the point has two arms. If none crosses another, then around the point the
/// arms nest like brackets.
fn check_meeting(edges: &[Edge], stop: &Stop, open: &mut Vec<usize>) -> Result<(), Crossing> {
    let &Stop { point, ref arriving, ref leaving, .. } = stop;
    for pair in leaving.windows(2) {
        let (a, b) = (&edges[pair[0]], &edges[pair[1]]);
        // A ring of two edges is a slit, which overlaps nothing but itself.
        let is_slit = a.next == pair[1] && b.next == pair[0];
        let is_along = |end| end == point || orient2d(a.from, a.to, end).is_eq();
        if !is_slit && is_along(b.from) && is_along(b.to) {
            return Err(Crossing([pair[0], pair[1]]));
        }
    }
    open.clear();
    for &index in arriving.iter().chain(leaving.iter().rev()) {
        // A pass is named by the edge that it goes on with. A slit's two sides are in no order, so
        // only one of them counts.
        let edge = &edges[index];
        let is_slit = edges[edge.next].next == index;
        if is_slit && (index > edge.next || point == edge.from || point == edge.to) {
            continue;
        }
        let pass = if point == edge.to { edge.next } else { index };
        if open.pop_if(|last| *last == pass).is_none() {
            open.push(pass);
        }
    }
    if open.is_empty() {
        return Ok(());
    }
    // The first pass to come round again crosses the one that was opened last.
    let mut seen = vec![false; edges.len()];
    match open.iter().position(|&pass| core::mem::replace(&mut seen[pass], true)) {
        Some(again) => Err(Crossing([open[again - 1], open[again]])),
        // Only numbers beyond the predicates' range leave an arm without its twin.
        None => Err(Crossing([open[0]; 2])),
    }
}
