//! The closest point of a 3D hull to a point: GJK in the hull's own space, where a step needs no
//! transforms. It answers only where the result is clear.

use super::simplex::{Simplex, Vertex};
use crate::math::Wide;
use crate::math::tolerance::{NEAR_CONTACT, TOUCHING};
use crate::shapes::Polytope;

/// A hull takes three or four.
const MAX_STEPS: usize = 16;

/// The vector to `point` from the closest point of the scaled hull; zero inside it.
#[inline(always)]
pub(super) fn offset_from_hull<W: Wide>(point: W, hull: &Polytope<W>, scale: f64) -> Option<W> {
    let towards = |direction: W| {
        let site = hull.farthest(direction);
        Vertex { at: point - hull.vertex(site) * scale, on_b: W::ZERO, sites: [0, site as u32] }
    };
    let magnitude = point.max_abs() + hull.max_abs() * scale;
    let (first, mut simplex) = (towards(point - hull.center() * scale), Simplex::EMPTY);
    let (mut nearest, near) = (first.at, NEAR_CONTACT * magnitude);
    simplex.push(first);
    // Once a plane shows that the point is outside, only a flat simplex can seem to hold it.
    let mut is_outside = false;
    for _ in 0..MAX_STEPS {
        let squared = nearest.length_squared();
        if squared <= near * near {
            return (simplex.vertices().len() > W::DIM && !is_outside).then_some(W::ZERO);
        }
        let vertex = towards(nearest);
        is_outside |= vertex.at.dot(nearest) > 0.0;
        if squared - vertex.at.dot(nearest) <= TOUCHING * magnitude * nearest.max_abs() {
            return Some(nearest);
        }
        nearest = simplex.advance(vertex, squared)?;
    }
    None
}
