//! The watertight test of a ray against a facet.
//!
//! After Woop, Benthin and Wald (2013): vertices are projected along the ray, each by itself, so
//! all facets agree on where a shared vertex is. The side of an edge that the ray passes is then a
//! difference of two products, which rounding can make zero but cannot give the wrong sign.

use super::facet::front;
use crate::math::tolerance::{CLEAR_CUT_SINE_SQUARED, TOUCHING};
use crate::math::{MapInline, Vector, Wide, clamp, max, min, ring_edges};
use crate::shapes::RayInput;
use crate::tree::longest_axis;
use glam::{DVec2, DVec3};

/// Where a ray meets a facet.
#[derive(Debug, Clone, Copy)]
pub(crate) struct FacetHit<W> {
    pub distance: f64,
    /// The facet's normal on the side that the ray comes from. For a ray that runs in
    /// the facet's plane, it is that of the edge where the ray enters. A [cast](super::ray_cast) may leave
    /// it with any length.
    pub normal: W,
    /// Below zero on the facet's front, above on its back, and zero in its plane.
    pub approach: f64,
    pub part: u32,
    /// Whether it is on an edge of the facet, within rounding.
    pub is_on_edge: bool,
}

impl<W: Wide> FacetHit<W> {
    /// Nearest first; then a face before an edge, and then by part.
    #[inline]
    pub fn precedes(&self, other: &Self) -> bool {
        let key = |hit: &Self| (hit.distance, hit.approach == 0.0, hit.part);
        key(self) < key(other)
    }
}

/// A ray, with the axes that vertices are projected on.
pub(crate) struct WatertightRay<W> {
    origin: W,
    direction: W,
    /// Two directions at right angles to the ray; one in 2D.
    across: [W; 2],
    magnitude: f64,
}

impl<W: Wide> WatertightRay<W> {
    #[inline(always)]
    pub fn new(ray: &RayInput<W>) -> Self {
        let across = if W::IS_2D {
            [ray.direction.perp(), W::ZERO]
        } else {
            // Made of the direction's own components, they are exactly at right angles to it.
            let DVec3 { x, y, z } = ray.direction.to_3d();
            let without = [DVec3::new(0.0, z, -y), DVec3::new(z, 0.0, -x), DVec3::new(y, -x, 0.0)];
            let [first, second] = [[1, 2], [2, 0], [0, 1]][longest_axis(ray.direction)];
            [W::from_3d(without[first]), W::from_3d(without[second])]
        };
        Self {
            origin: ray.origin,
            direction: ray.direction,
            across,
            magnitude: ray.origin.max_abs(),
        }
    }

    /// Where the ray meets the facet with these vertices, if that is within `max_distance`.
    #[inline(never)]
    pub fn hit(&self, vertices: &[W], part: u32, max_distance: f64) -> Option<FacetHit<W>> {
        let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let (mut least_turn, mut most_turn) = (f64::INFINITY, f64::NEG_INFINITY);
        let mut previous = self.project(vertices[vertices.len() - 1]);
        for &vertex in vertices {
            let seen = self.project(vertex);
            // In 2D, the ray passes between a facet's ends.
            let turn = if W::IS_2D { seen.x } else { previous.perp_dot(seen) };
            (least_turn, most_turn) = (min(turn, least_turn), max(turn, most_turn));
            (low, high) = (Vector::min(low, seen), Vector::max(high, seen));
            previous = seen;
        }
        let spread = Vector::max_element(Vector::max(high, -low));
        let tolerance = TOUCHING * (self.magnitude + vertices[0].max_abs() + spread);
        let area_tolerance = if W::IS_2D { tolerance } else { tolerance * spread };
        // How far the ray is inside the nearest edge, times that edge's length.
        let inset =
            if W::IS_2D { min(-least_turn, most_turn) } else { max(least_turn, -most_turn) };
        // A facet that is seen as a line may point at the ray and still fall short of it.
        if !((inset >= -area_tolerance)
            & (Vector::max_element(Vector::max(low, -high)) <= tolerance))
        {
            return None;
        }
        let front = front(vertices);
        let approach = front.dot(self.direction);
        let facing = front.normalized().map(|front| front * -1f64.copysign(approach) + W::ZERO);
        let facing =
            facing.filter(|_| (max(most_turn, -least_turn) > area_tolerance) & (approach != 0.0));
        let (distance, normal, approach) = if let Some(normal) = facing {
            // The plane gives exact answers on aligned facets; the clamp tames grazing rays.
            let depths = vertices.iter().map(|&vertex| self.depth(vertex));
            let (near, far) =
                (depths.clone().fold(f64::INFINITY, min), depths.fold(f64::NEG_INFINITY, max));
            let height = front.dot(vertices[0] - self.origin);
            let starts_on = (height.abs() <= tolerance * front.max_abs())
                & (near <= tolerance)
                & (far >= -tolerance);
            let distance = clamp(height / approach, near - tolerance, far + tolerance);
            let is_grazing = approach * approach < CLEAR_CUT_SINE_SQUARED * front.length_squared();
            let distance = if W::IS_3D && is_grazing {
                self.kept_over(vertices, distance, tolerance)
            } else {
                distance
            };
            (if starts_on { 0.0 } else { distance }, normal, approach)
        } else {
            let spread_along = usize::from(high.y - low.y > high.x - low.x);
            let distance = self.edge_on(vertices, spread_along, tolerance)?;
            (distance, self.edge_normal(vertices, distance, tolerance), 0.0)
        };
        let hit =
            FacetHit { distance, normal, approach, part, is_on_edge: inset <= area_tolerance };
        ((distance >= 0.0) & (distance <= max_distance)).then_some(hit)
    }

    #[inline(always)]
    fn project(&self, vertex: W) -> DVec2 {
        let offset = vertex - self.origin;
        let up = if W::IS_2D { 0.0 } else { offset.dot(self.across[1]) };
        DVec2::new(offset.dot(self.across[0]), up)
    }

    #[inline(always)]
    fn depth(&self, vertex: W) -> f64 {
        (vertex - self.origin).dot(self.direction)
    }

    /// The nearest distance to `distance` at which the ray is over the facet. A grazing ray that passes
    /// within rounding of an edge may meet the plane far beyond it.
    #[cold]
    fn kept_over(&self, vertices: &[W], distance: f64, tolerance: f64) -> f64 {
        let (front, mut entry, mut exit) = (front(vertices), f64::NEG_INFINITY, f64::INFINITY);
        for (from, to) in ring_edges(vertices) {
            let inward = front.cross(to - from).normalized().unwrap_or(W::ZERO);
            let speed = inward.dot(self.direction);
            let crosses = (inward.dot(from - self.origin) - tolerance) / speed;
            entry = if speed > 0.0 { max(crosses, entry) } else { entry };
            exit = if speed < 0.0 { min(crosses, exit) } else { exit };
        }
        if entry <= exit { clamp(distance, entry, exit) } else { distance }
    }

    /// The normal where the ray enters a facet in whose plane it runs: one that has no vertex in front.
    #[cold]
    fn edge_normal(&self, vertices: &[W], distance: f64, tolerance: f64) -> W {
        let (back, point) = (W::ZERO - self.direction, self.origin + self.direction * distance);
        let rise =
            |normal: W| vertices.iter().map(|&vertex| (vertex - point).dot(normal)).fold(0.0, max);
        let (mut best, mut least) = (back, if distance > 0.0 { rise(back) } else { 0.0 });
        for (from, to) in ring_edges(vertices) {
            if let Some(normal) = back.scaled_rejection(to - from).normalized()
                && rise(normal) < least - tolerance
            {
                (best, least) = (normal + W::ZERO, rise(normal));
            }
        }
        best
    }

    /// Where the ray enters a facet in whose plane it runs, and which it sees spread along `axis`.
    #[cold]
    fn edge_on(&self, vertices: &[W], axis: usize, tolerance: f64) -> Option<f64> {
        let (mut entry, mut exit) = (f64::INFINITY, f64::NEG_INFINITY);
        for (index, &a) in vertices.iter().enumerate() {
            let b = vertices[(index + 1) % vertices.len()];
            let [side_a, side_b] = [a, b].map_inline(|end| {
                Some(self.project(end)[axis]).filter(|side| side.abs() > tolerance).unwrap_or(0.0)
            });
            if side_a == 0.0 || (side_b != 0.0 && (side_a < 0.0) != (side_b < 0.0)) {
                let fraction = if side_a == 0.0 { 0.0 } else { side_a / (side_a - side_b) };
                let depth = self.depth(a) + (self.depth(b) - self.depth(a)) * fraction;
                (entry, exit) = (min(depth, entry), max(depth, exit));
            }
        }
        (exit >= -tolerance).then_some(if entry > tolerance { entry } else { 0.0 })
    }
}
