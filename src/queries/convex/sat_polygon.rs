//! Small 2D polygons of any kind against each other, by the separating axis test (SAT) on their
//! edges' normals.

use super::sat::{SeparatingAxis, Witness};
use super::separation::{DistanceInput, Separation};
use crate::math::tolerance::CLEAR_CUT_SINE_SQUARED;
use crate::math::{Best, Wide, max, min, sqrt};
use crate::shapes::{Core, farthest};
use core::hint::select_unpredictable;
use glam::DVec2;

/// SAT tests every edge against every vertex, so with more vertices than this GJK is quicker.
const MAX_VERTICES: usize = 12;
/// Edges are tested this many at a time, so that the compiler uses vector instructions.
const LANES: usize = 4;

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
    /// The first comes again after the last.
    vertices: [DVec2; MAX_VERTICES + 1],
    len: usize,
}

impl Polygon {
    const EMPTY: Self = Self { vertices: [DVec2::ZERO; MAX_VERTICES + 1], len: 0 };

    #[inline(always)]
    fn fill<W: Wide>(&mut self, core: &Core<W>, origin: W) {
        let vertices = &mut self.vertices;
        self.len = match core {
            Core::Cuboid(cuboid) => {
                let center = (cuboid.center - origin).to_2d();
                let half =
                    |axis: usize| (cuboid.rotation.axes[axis] * cuboid.half_extents[axis]).to_2d();
                let (rising, falling) = (half(0) + half(1), half(0) - half(1));
                vertices[..4].copy_from_slice(&[
                    center - rising,
                    center + falling,
                    center + rising,
                    center - falling,
                ]);
                4
            }
            Core::Hull(hull, transform) => {
                let offset = transform.translation - origin;
                for (vertex, &point) in vertices.iter_mut().zip(hull.points()) {
                    *vertex = (transform.vector(point) + offset).to_2d();
                }
                hull.points().len()
            }
            _ => {
                let points = core.listed_vertices();
                let last = points.len() - 1;
                let is_clockwise =
                    (points[1] - points[0]).perp().dot(points[last] - points[0]) < 0.0;
                for (index, vertex) in vertices[..=last].iter_mut().enumerate() {
                    *vertex = (points[select_unpredictable(is_clockwise, last - index, index)]
                        - origin)
                        .to_2d();
                }
                points.len()
            }
        };
        self.vertices[self.len] = self.vertices[0];
    }

    /// The greatest separation of `other` from an edge, as a signed square, and that edge.
    #[inline(never)]
    fn best_edge(&self, other: &Self) -> Best {
        let mut best = Best::NONE;
        for block in 0..self.len.div_ceil(LANES).min(MAX_VERTICES / LANES) {
            let ends = &self.vertices[block * LANES..][..=LANES];
            let (mut xs, mut ys, mut own) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
            for lane in 0..LANES {
                let outward = (ends[lane] - ends[lane + 1]).perp();
                (xs[lane], ys[lane], own[lane]) = (outward.x, outward.y, outward.dot(ends[lane]));
            }
            let mut lowest = [f64::INFINITY; LANES];
            for point in &other.vertices[..other.len] {
                for lane in 0..LANES {
                    lowest[lane] = min(lowest[lane], xs[lane] * point.x + ys[lane] * point.y);
                }
            }
            for lane in 0..LANES {
                let (edge, scaled) = (block * LANES + lane, lowest[lane] - own[lane]);
                let signed = scaled * scaled.abs() / (xs[lane] * xs[lane] + ys[lane] * ys[lane]);
                // Lanes past the last edge never win.
                best.consider(signed + [0.0, f64::NAN][usize::from(edge >= self.len)], edge);
            }
        }
        best
    }
}

pub(super) fn signed_distance<W: Wide>(
    a: &Core<W>,
    b: &Core<W>,
    input: &DistanceInput,
) -> Option<Separation<W>> {
    let (origin, limit) = (a.center(), input.max_distance * input.max_distance);
    let mut polygons = [Polygon::EMPTY; 2];
    polygons[0].fill(a, origin);
    polygons[1].fill(b, origin);
    let of_b = Some(polygons[1].best_edge(&polygons[0])).filter(|best| best.0 <= limit)?;
    let of_a = Some(polygons[0].best_edge(&polygons[1])).filter(|best| best.0 <= limit)?;
    let side = usize::from(of_b.0 >= of_a.0);
    let (reference, incident, signed) = (&polygons[side], &polygons[1 - side], max(of_a.0, of_b.0));
    let edge = [of_a.1, of_b.1][side];
    let (start, end) = (reference.vertices[edge], reference.vertices[edge + 1]);
    let (way, length) = (end - start, start.distance(end));

    let outward = -way.perp() / length;
    let vertex = incident.vertices[farthest(&incident.vertices[..incident.len], -outward)];
    let height = (vertex - start).dot(outward);
    let distance = if signed > 0.0 { max(height, sqrt(signed)) } else { min(height, 0.0) };
    let (is_before, is_after) = ((vertex - start).dot(way) < 0.0, (vertex - end).dot(way) > 0.0);
    let world = |point: DVec2| origin + W::from_2d(point);
    let witness = if is_before | is_after {
        Witness::Beside(side, world(reference.vertices[edge + usize::from(is_after)]))
    } else {
        Witness::OnB(world(vertex - outward * (distance * side as f64)))
    };
    let normal = W::from_2d(outward * [-1.0, 1.0][side]) + W::ZERO;
    SeparatingAxis { distance, normal, witness }.into_separation(|| (*a, *b), input)
}
