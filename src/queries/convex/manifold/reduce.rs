//! Manifold reduction: of many points, the four that span about the largest area, with the deepest
//! among them.
//!
//! A quadrilateral's area is half the cross product of its diagonals. So for one diagonal, the best
//! other one joins the outermost points to each side of it, and a few such steps settle.

use super::frame::Candidate;
use super::points::DistanceRange;
use crate::math::tolerance::{LEVEL_MANIFOLD, NEEDLE_PATCH, REDUCTION_HYSTERESIS, REDUCTION_SKEW};
use crate::math::{Vector, max, min};
use core::hint::select_unpredictable;
use glam::DVec2;
use smallvec::SmallVec;

pub(super) type Candidates = SmallVec<[Candidate; 256]>;

/// The indices of a diagonal's ends.
type Diagonal = [usize; 2];

/// Leaves one to `most` points: four, or two of points on a line. Some may be repeats.
///
/// The frame's origin, which is the deepest point, is added with `deepest_id` unless a point is as
/// deep. `start` is any direction, which breaks ties.
#[inline(never)]
pub(super) fn reduce(
    points: &mut Candidates,
    deepest_id: u32,
    range: &DistanceRange,
    start: DVec2,
    most: usize,
    max_width: f64,
) {
    if !range.needs_deepest && (1..=most).contains(&points.len()) {
        return;
    }
    let (mut lowest, mut least) = (0, f64::INFINITY);
    let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    for (index, point) in points.iter().enumerate() {
        lowest = select_unpredictable(point.distance < least, index, lowest);
        least = min(point.distance, least);
        (low, high) = (Vector::min(point.at, low), Vector::max(point.at, high));
    }
    // Among points that lie level, the deepest place would wander under jitter.
    let width = min(max(Vector::max_element(high - low), 0.0), max_width);
    let deepest = if range.needs_deepest { range.deepest } else { least };
    let (count, level) = (points.len(), deepest + range.tolerance + LEVEL_MANIFOLD * width);
    if count == 0 || least > level {
        lowest = count;
        points.push(Candidate {
            at: DVec2::ZERO,
            height: 0.0,
            distance: range.deepest,
            id: deepest_id,
        });
    }

    if points.len() <= most {
        return;
    }

    let is_deep = |chosen: &[Diagonal; 2]| {
        chosen.as_flattened().iter().any(|&index| points[index].distance <= level)
    };
    let chosen = if most == 2 {
        let ends = [outermost(&points[..count], points[0].at - points[farthest(points, 0)].at); 2];
        if is_deep(&ends) { ends } else { [[lowest, farthest(points, lowest)]; 2] }
    } else {
        let mut first = outermost(&points[..count], start);
        if way(points, first).dot(start)
            <= NEEDLE_PATCH * Vector::max_element(high - low) * start.length()
        {
            first = outermost(&points[..count], start.perp());
        }
        let aspect = aspect(&points[..count], first);
        let skew = REDUCTION_SKEW * aspect;
        // Points on a line have no area to go by.
        let free =
            if aspect > NEEDLE_PATCH { widest(&points[..count], first, skew) } else { [first; 2] };
        match is_deep(&free) {
            true => free,
            false if aspect > NEEDLE_PATCH => anchored(points, free, lowest, skew),
            false => [first, [lowest; 2]],
        }
    };
    let [[a, b], [c, d]] = chosen;
    let kept = [points[a], points[b], points[c], points[d]];
    points[..most].copy_from_slice(&kept[..most]);
    points.truncate(most);
}

/// About the points' width over their length.
fn aspect(points: &[Candidate], diagonal: Diagonal) -> f64 {
    let (along, other) = (way(points, diagonal), way(points, across(points, diagonal, 0.0)));
    max(along.perp_dot(other).abs() / max(along.length_squared(), other.length_squared()), 0.0)
}

/// The diagonals of a large quadrilateral.
fn widest(points: &[Candidate], first: Diagonal, skew: f64) -> [Diagonal; 2] {
    let second = across(points, first, skew);
    let side = |end: usize| way(points, first).perp_dot(way(points, [first[0], end])).abs();
    let apex = second[usize::from(side(second[1]) > side(second[0]))];
    // Any side of that triangle may be the best diagonal, so each is a start.
    let mut best = [across(points, second, skew), second];
    for end in first {
        let other = across(points, [end, apex], skew);
        best = larger(points, best, [across(points, other, skew), other]);
    }
    best
}

/// The diagonals of a large quadrilateral with a corner at `anchor`, like `free` if that will do.
fn anchored(points: &[Candidate], free: [Diagonal; 2], anchor: usize, skew: f64) -> [Diagonal; 2] {
    let away = |corner: usize| way(points, [anchor, free[corner / 2][corner % 2]]).length_squared();
    let nearest =
        (1..4).fold(0, |best, corner| if away(corner) < away(best) { corner } else { best });
    let mut best = free;
    best[nearest / 2][nearest % 2] = anchor;
    for corner in (0..4).filter(|&corner| corner != nearest) {
        let other = across(points, [anchor, free[corner / 2][corner % 2]], skew);
        for opposite in across(points, other, skew) {
            best = larger(points, best, [[anchor, opposite], other]);
        }
    }
    best
}

/// `new` if its area is clearly larger, so that ties do not flicker.
#[inline(always)]
fn larger(points: &[Candidate], old: [Diagonal; 2], new: [Diagonal; 2]) -> [Diagonal; 2] {
    let area = |[a, b]: [Diagonal; 2]| way(points, a).perp_dot(way(points, b)).abs();
    if area(new) > area(old) * REDUCTION_HYSTERESIS { new } else { old }
}

#[inline(always)]
fn way(points: &[Candidate], [from, to]: Diagonal) -> DVec2 {
    points[to].at - points[from].at
}

/// The outermost points to each side of a diagonal.
#[inline(always)]
fn across(points: &[Candidate], diagonal: Diagonal, skew: f64) -> Diagonal {
    let along = way(points, diagonal);
    outermost(points, along.perp() + along * skew)
}

/// The first and the last point along a direction.
#[inline(never)]
fn outermost(points: &[Candidate], direction: DVec2) -> Diagonal {
    let (mut first, mut last, mut low, mut high) = (0, 0, f64::INFINITY, f64::NEG_INFINITY);
    for (index, point) in points.iter().enumerate() {
        let along = point.at.dot(direction);
        first = select_unpredictable(along < low, index, first);
        last = select_unpredictable(along > high, index, last);
        (low, high) = (min(along, low), max(along, high));
    }
    [first, last]
}

fn farthest(points: &[Candidate], from: usize) -> usize {
    let away = |index: usize| way(points, [from, index]).length_squared();
    (0..points.len()).fold(from, |best, index| if away(index) > away(best) { index } else { best })
}
