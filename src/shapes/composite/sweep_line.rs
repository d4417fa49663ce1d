//! A line that sweeps over 2D edges from left to right, in O(n log n) time, with exact predicates
//! (Shamos and Hoey, 1976). It leans a little, so that it meets points of equal x from the bottom up.

use super::exact::orient2d;
use super::sequence::Sequence;
use crate::math::sort_by;
use alloc::vec::Vec;
use core::cmp::Ordering;
use glam::DVec2;

pub(crate) struct SweepLine {
    /// The ends of each edge, in the order that the line meets them.
    edges: Vec<[DVec2; 2]>,
    /// The ends that are yet to come, with the next one last. Each is twice its edge, plus 0 or 1.
    queue: Vec<usize>,
    /// The edges on the line, from the bottom up.
    active: Sequence,
    /// Sorts the edges that leave a point.
    fan: Sequence,
    stop: Stop,
}

/// A point at which some edge starts or ends. An edge that passes through it is in both lists.
#[derive(Default)]
pub(crate) struct Stop {
    pub point: DVec2,
    /// The edges that come from the left, from the bottom up.
    pub arriving: Vec<usize>,
    /// The edges that go on to the right, from the bottom up.
    pub leaving: Vec<usize>,
    /// The edges that are only this point.
    pub collapsed: Vec<usize>,
    /// The nearest edge that passes under the point.
    pub below: Option<usize>,
}

/// Two edges that cross at a point within both.
pub(crate) struct Crossing(pub [usize; 2]);

fn sweep_order(a: DVec2, b: DVec2) -> Ordering {
    // Adding zero makes the two zeros equal.
    let (a, b) = (a + 0.0, b + 0.0);
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

impl SweepLine {
    pub fn new(mut edges: Vec<[DVec2; 2]>) -> Self {
        for ends in &mut edges {
            if sweep_order(ends[0], ends[1]).is_gt() {
                ends.swap(0, 1);
            }
        }
        let (ends, count) = (edges.as_flattened(), edges.len());
        let mut queue: Vec<usize> = (0..2 * count).collect();
        sort_by(&mut queue, |&a, &b| sweep_order(ends[b], ends[a]));
        let (active, fan) = (Sequence::new(count), Sequence::new(count));
        Self { edges, queue, active, fan, stop: Stop::default() }
    }

    /// Moves on to the next point, if there is one. A crossing is found before the line passes it,
    /// unless it is at one of these points.
    pub fn advance(&mut self) -> Result<Option<&Stop>, Crossing> {
        let Self { edges, queue, active, fan, stop } = self;
        let ends = edges.as_flattened();
        let Some(point) = queue.last().map(|&end| ends[end]) else { return Ok(None) };
        let side = |edge: usize, point| orient2d(edges[edge][0], edges[edge][1], point);
        let mut add_leaving = |edge: usize| {
            fan.seek(&|other| side(other, edges[edge][1]).is_ge());
            fan.push(edge);
        };
        stop.point = point;
        stop.arriving.clear();
        stop.leaving.clear();
        stop.collapsed.clear();

        // Comparing ends first spares the predicate its slow case.
        let side_of_point =
            |edge: usize| if edges[edge][1] == point { Ordering::Equal } else { side(edge, point) };
        active.seek(&|edge| side_of_point(edge).is_gt());
        while let Some(edge) = active.after().filter(|&edge| side_of_point(edge).is_eq()) {
            active.pop();
            stop.arriving.push(edge);
            if edges[edge][1] != point {
                add_leaving(edge);
            }
        }
        while let Some(end) = queue.pop_if(|end| ends[*end] == point) {
            match (end % 2, end / 2) {
                (0, edge) if edges[edge][1] == point => stop.collapsed.push(edge),
                (0, edge) => add_leaving(edge),
                _ => {}
            }
        }
        stop.below = active.before();
        fan.seek(&|_| false);
        while let Some(edge) = fan.pop() {
            active.push(edge);
            stop.leaving.push(edge);
        }

        let splits = |line: usize, edge: usize| {
            let [from, to] = [side(line, edges[edge][0]), side(line, edges[edge][1])];
            from.is_ne() && from == to.reverse()
        };
        let above = active.after();
        let lowest = stop.leaving.first().copied().or(above);
        for new_neighbours in [stop.below.zip(lowest), stop.leaving.last().copied().zip(above)] {
            if let Some((a, b)) = new_neighbours.filter(|&(a, b)| splits(a, b) && splits(b, a)) {
                return Err(Crossing([a, b]));
            }
        }
        Ok(Some(stop))
    }
}
