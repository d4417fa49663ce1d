//! Exact orientation predicates (Shewchuk, 1997), on points of any size.

use crate::math::tolerance::PREDICATE_UNDERFLOW;
use crate::math::{MapInline, Wide, max};
use alloc::vec::Vec;
use core::cmp::Ordering;
use glam::{DVec2, DVec3};
use robust::{Coord, Coord3D};

/// Points are scaled to just under two to this power, where products of three cannot overflow.
const TOP_EXPONENT: i32 = 300;

/// A point in the range where the tests are exact, and its place in the input.
#[derive(Clone, Copy)]
pub(super) struct InputPoint {
    pub at: DVec3,
    pub index: u32,
}

/// Scales finite `points` by a power of two.
pub(super) fn scaled_points<W: Wide>(points: &[W]) -> Vec<InputPoint> {
    let largest = points.iter().fold(0.0, |most, point| max(most, point.max_abs()));
    let shift = TOP_EXPONENT - libm::frexp(largest).1;
    // One factor alone might overflow.
    let factors = [shift / 2, shift - shift / 2].map_inline(|shift| libm::scalbn(1.0, shift));
    let flush = |value: f64| if value.abs() < PREDICATE_UNDERFLOW { 0.0 } else { value };
    let scale = |point: &W| (point.to_3d() * factors[0] * factors[1]).map(flush);
    points.iter().zip(0..).map(|(point, index)| InputPoint { at: scale(point), index }).collect()
}

impl InputPoint {
    /// By x, then y, then z. Along any line, that is an order along it.
    #[inline]
    pub fn order(&self, other: &Self) -> Ordering {
        let (a, b) = (self.at, other.at);
        let (a, b) = match a.x == b.x {
            false => (a.x, b.x),
            true if a.y != b.y => (a.y, b.y),
            true => (a.z, b.z),
        };
        (a > b).cmp(&(a < b))
    }
}

/// Positive if the vertices run anticlockwise as seen from far along `axis`; zero if in line.
pub(crate) fn orient2d(vertices: [DVec3; 3], axis: usize) -> f64 {
    let flat = |point: DVec3| DVec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]);
    let [a, b, c] = vertices.map_inline(flat).map_inline(|point| Coord { x: point.x, y: point.y });
    robust::orient2d(a, b, c)
}

/// Positive if the vertices run anticlockwise as seen from `point`; zero if it is in their plane.
#[inline]
pub(crate) fn orient3d([a, b, c]: [DVec3; 3], point: DVec3) -> f64 {
    // A zero is slow to prove. Most come from a repeated point, or a face that is square to an axis.
    let [at_a, at_b, at_c] = [a, b, c].map_inline(|vertex| vertex.cmpeq(point));
    if at_a.all() || at_b.all() || at_c.all() || (at_a & at_b & at_c).any() {
        return 0.0;
    }
    let coord = |point: DVec3| Coord3D { x: point.x, y: point.y, z: point.z };
    -robust::orient3d(coord(a), coord(b), coord(c), coord(point))
}
