//! A small 2D core as a list of vertices, whose edges are tested four at a time.

use crate::math::tolerance::CLEAR_CUT_SINE_SQUARED;
use crate::math::{Best, Transform, Wide, max};
use crate::shapes::Core;
use core::hint::select_unpredictable;
use fearless_simd::{f64x4, prelude::*};
use glam::DVec2;

/// SAT tests every edge against every vertex, so with more vertices than this GJK is quicker.
const MAX_VERTICES: usize = 12;
/// Edges are tested this many at a time.
const LANES: usize = 4;
/// A power of two above every edge's number.
const NUMBERS: usize = 16;

/// Whether a 2D core is a small polygon with a true corner at every vertex. Edges in one line would tie.
#[inline(always)]
pub(super) fn is_plain_polygon<W: Wide>(core: &Core<W>) -> bool {
    match core {
        Core::Triangle([p, q, r]) | Core::Parallelogram([p, q, r, _]) => {
            let (first, second) = (*q - *p, *r - *q);
            let (area, longer) =
                (first.perp().dot(second), max(first.length_squared(), second.length_squared()));
            area * area > CLEAR_CUT_SINE_SQUARED * longer * longer
        }
        Core::Cuboid(cuboid) => cuboid.half_extents.min_element() > 0.0,
        Core::Hull(hull, transform) => {
            hull.is_plain_polygon() && hull.points().len() <= MAX_VERTICES && transform.scale > 0.0
        }
        Core::Point(_) | Core::Segment(_) | Core::TruncatedCone(_) | Core::Custom(..) => false,
    }
}

/// Anticlockwise vertices, measured from near the shapes so that short edges keep their direction.
pub(super) struct Polygon {
    /// The first vertex comes again after the last.
    xs: [f64; MAX_VERTICES + 1],
    ys: [f64; MAX_VERTICES + 1],
    len: usize,
}

impl Polygon {
    pub const EMPTY: Self =
        Self { xs: [0.0; MAX_VERTICES + 1], ys: [0.0; MAX_VERTICES + 1], len: 0 };

    #[inline(always)]
    pub fn vertex(&self, index: usize) -> DVec2 {
        DVec2::new(self.xs[index], self.ys[index])
    }

    /// The vertex after or before another.
    #[inline(always)]
    pub fn neighbour(&self, index: usize, is_next: bool) -> DVec2 {
        self.vertex(if is_next { index + 1 } else { index.checked_sub(1).unwrap_or(self.len - 1) })
    }

    #[inline(always)]
    fn set<W: Wide>(&mut self, index: usize, vertex: W) {
        (self.xs[index], self.ys[index]) = (vertex[0], vertex[1]);
    }

    #[inline(never)]
    pub fn fill<W: Wide>(&mut self, core: &Core<W>, origin: W) {
        self.len = match core {
            Core::Cuboid(cuboid) => {
                let half = |axis: usize| cuboid.rotation.axes[axis] * cuboid.half_extents[axis];
                for (index, spoke) in [half(0) - half(1), half(0) + half(1)].into_iter().enumerate()
                {
                    self.set(index, cuboid.center - origin + spoke);
                    self.set(index + 2, cuboid.center - origin - spoke);
                }
                4
            }
            Core::Hull(hull, transform) => {
                let local = Transform { translation: transform.translation - origin, ..*transform };
                for (index, &point) in hull.points().iter().enumerate() {
                    self.set(index, local.point(point));
                }
                hull.points().len()
            }
            _ => {
                let points = core.listed_vertices();
                let last = points.len() - 1;
                let is_clockwise =
                    (points[last.min(1)] - points[0]).perp().dot(points[last] - points[0]) < 0.0;
                for index in 0..points.len() {
                    self.set(
                        index,
                        points[select_unpredictable(is_clockwise, last - index, index)] - origin,
                    );
                }
                points.len()
            }
        };
        self.set(self.len, self.vertex(0));
    }

    /// The edge with the highest `score`. That takes how far `other` is outside each edge, times the edge's
    /// length, and then the x and y of an outward normal of that length.
    #[inline(always)]
    pub fn best_edge<S: Simd>(
        &self,
        simd: S,
        other: &Self,
        score: impl Fn(f64x4<S>, f64x4<S>, f64x4<S>) -> f64x4<S>,
    ) -> BestEdge {
        let splat = |value: f64| f64x4::splat(simd, value);
        let mut edges = f64x4::from_slice(simd, &[0.0, 1.0, 2.0, 3.0]);
        // An edge's number and its nearest vertex's are kept in one.
        let (mut best, mut most) = (splat(0.0), splat(f64::NEG_INFINITY));
        for block in 0..self.len.div_ceil(LANES).min(MAX_VERTICES / LANES) {
            let (xs, ys) =
                (&self.xs[block * LANES..][..=LANES], &self.ys[block * LANES..][..=LANES]);
            let (x, y) =
                (f64x4::from_slice(simd, &xs[..LANES]), f64x4::from_slice(simd, &ys[..LANES]));
            let (normal_x, normal_y) =
                (f64x4::from_slice(simd, &ys[1..]) - y, x - f64x4::from_slice(simd, &xs[1..]));
            let (mut lowest, mut nearest, mut number) = (splat(f64::INFINITY), edges, edges);
            for (&x, &y) in other.xs[..other.len].iter().zip(&other.ys) {
                let height = normal_x * x + normal_y * y;
                let is_lower = height.simd_lt(lowest);
                (lowest, nearest) =
                    (is_lower.select(height, lowest), is_lower.select(number, nearest));
                number += NUMBERS as f64;
            }
            let scores = score(lowest - (normal_x * x + normal_y * y), normal_x, normal_y);
            let is_better = scores.simd_gt(most) & edges.simd_lt(self.len as f64);
            (best, most) = (is_better.select(nearest, best), is_better.select(scores, most));
            edges += LANES as f64;
        }
        let mut top = Best::NONE;
        for lane in 0..LANES {
            top.consider(most[lane], lane);
        }
        let number = best[top.1 % LANES] as u32 as usize;
        BestEdge { score: top.0, edge: number % NUMBERS, vertex: number / NUMBERS }
    }
}

/// An edge of one polygon, and the other's vertex that is nearest to its line.
#[derive(Clone, Copy)]
pub(super) struct BestEdge {
    pub score: f64,
    pub edge: usize,
    pub vertex: usize,
}
