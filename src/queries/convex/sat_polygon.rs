//! Small 2D polygons of any kind against each other, by the separating axis test (SAT) on their
//! edges' normals.

use super::sat::{SeparatingAxis, Witness};
use super::separation::{DistanceInput, Separation};
use crate::math::tolerance::CLEAR_CUT_SINE_SQUARED;
use crate::math::{Best, Transform, Wide, max, sqrt, with_simd_256};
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

/// Whether each core is a small polygon with a true corner at every vertex, or the first a segment.
/// Edges in one line would tie, and two segments have too few normals.
#[inline(always)]
pub(super) fn applies<W: Wide>(a: &Core<W>, b: &Core<W>) -> bool {
    W::DIM == 2 && (matches!(a, Core::Segment(_)) || is_plain_polygon(a)) && is_plain_polygon(b)
}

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
struct Polygon {
    /// The first vertex comes again after the last.
    xs: [f64; MAX_VERTICES + 1],
    ys: [f64; MAX_VERTICES + 1],
    len: usize,
}

impl Polygon {
    const EMPTY: Self = Self { xs: [0.0; MAX_VERTICES + 1], ys: [0.0; MAX_VERTICES + 1], len: 0 };

    #[inline(always)]
    fn vertex(&self, index: usize) -> DVec2 {
        DVec2::new(self.xs[index], self.ys[index])
    }

    #[inline(always)]
    fn set<W: Wide>(&mut self, index: usize, vertex: W) {
        (self.xs[index], self.ys[index]) = (vertex[0], vertex[1]);
    }

    #[inline(always)]
    fn fill<W: Wide>(&mut self, core: &Core<W>, origin: W) {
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
                    (points[1] - points[0]).perp().dot(points[last] - points[0]) < 0.0;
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

    /// The greatest separation of `other` from an edge.
    #[inline(always)]
    fn best_edge<S: Simd>(&self, simd: S, other: &Self) -> EdgeSeparation {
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
            let scaled = lowest - (normal_x * x + normal_y * y);
            let signed = scaled * scaled.abs() / (normal_x * normal_x + normal_y * normal_y);
            let is_better = signed.simd_gt(most) & edges.simd_lt(self.len as f64);
            (best, most) = (is_better.select(nearest, best), is_better.select(signed, most));
            edges += LANES as f64;
        }
        let mut top = Best::NONE;
        for lane in 0..LANES {
            top.consider(most[lane], lane);
        }
        let number = best[top.1 % LANES] as u32 as usize;
        EdgeSeparation { signed_square: top.0, edge: number % NUMBERS, vertex: number / NUMBERS }
    }
}

/// How far a polygon's nearest vertex is outside an edge of another.
#[derive(Clone, Copy)]
struct EdgeSeparation {
    /// It saves a square root for each edge.
    signed_square: f64,
    edge: usize,
    vertex: usize,
}

#[inline(never)]
fn best_edges(a: &Polygon, b: &Polygon) -> [EdgeSeparation; 2] {
    with_simd_256!(simd => [a.best_edge(simd, b), b.best_edge(simd, a)])
}

pub(super) fn signed_distance<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (origin, limit) = (a.anchor(), input.max_distance * input.max_distance);
    let (mut first, mut second) = (Polygon::EMPTY, Polygon::EMPTY);
    first.fill(a, origin);
    second.fill(b, origin);
    let best = best_edges(&first, &second);
    let side = usize::from(best[1].signed_square >= best[0].signed_square);
    let EdgeSeparation { signed_square, edge, vertex } =
        Some(best[side]).filter(|best| best.signed_square <= limit)?;
    let (reference, incident) = ([&first, &second][side], [&second, &first][side]);
    let (start, end, vertex) =
        (reference.vertex(edge), reference.vertex(edge + 1), incident.vertex(vertex));
    let way = end - start;
    let outward = -way.perp() / way.length();
    let distance = sqrt(signed_square.abs()).copysign(signed_square);
    let (is_before, is_after) = ((vertex - start).dot(way) < 0.0, (vertex - end).dot(way) > 0.0);
    let world = |point: DVec2| origin + W::from_2d(point);
    let witness = if is_before | is_after {
        Witness::Beside(side, world(reference.vertex(edge + usize::from(is_after))))
    } else {
        Witness::OnB(world(vertex - outward * (distance * side as f64)))
    };
    let normal = W::from_2d(outward * [-1.0, 1.0][side]) + W::ZERO;
    SeparatingAxis { distance, normal, witness }.into_separation(|| (*a, *b), input)
}
