//! A face of many vertices, as seen along the contact normal, indexed so that clipping need not test every side.

use crate::math::tolerance::UPRIGHT_SIDES;
use crate::math::{Best, max, min, sqrt};
use crate::queries::convex::feature::FeatureVertex;
use core::ops::Range;
use glam::{DVec2, DVec3};

#[derive(Clone, Copy)]
pub(super) struct Outline {
    /// The index of the rightmost vertex. The leftmost is last.
    rightmost: usize,
    /// A circle around the vertices.
    pub center: DVec2,
    pub radius: f64,
    /// The radius of a circle within the edges, about the same centre.
    pub inradius: f64,
}

impl Outline {
    /// Rotates the list of vertices, so that the leftmost is last.
    #[inline(never)]
    pub fn new(vertices: &mut [FeatureVertex<DVec3>]) -> Self {
        let (mut left, mut right, count) = (Best::NONE, Best::NONE, vertices.len());
        let (center, mut squared) =
            ((vertices[0].at + vertices[count / 2].at).truncate() * 0.5, 0.0);
        let (mut from, mut inner) = (vertices[count - 1].at.truncate() - center, f64::INFINITY);
        for (index, vertex) in vertices.iter().enumerate() {
            let to = vertex.at.truncate() - center;
            // No point of an edge is nearer than it would be if the edge were a chord through its nearer end.
            inner = min(
                min(from.length_squared(), to.length_squared()) - 0.25 * from.distance_squared(to),
                inner,
            );
            from = to;
            left.consider(-vertex.at.x, index);
            right.consider(vertex.at.x, index);
            squared = max(to.length_squared(), squared);
        }
        vertices.rotate_left(left.1 + 1);
        Self {
            rightmost: (right.1 + count - left.1 - 1) % count,
            center,
            radius: sqrt(squared),
            inradius: sqrt(max(inner, 0.0)),
        }
    }

    /// Of the edges that run to the right and of those that run back, the ones that span some `xs`.
    #[inline(never)]
    pub fn sides_across(
        &self,
        vertices: &[FeatureVertex<DVec3>],
        xs: &[[f64; 4]; 2],
    ) -> [Range<usize>; 2] {
        let (low, high) = xs
            .as_flattened()
            .iter()
            .fold((xs[0][0], xs[0][0]), |(low, high), &x| (min(x, low), max(x, high)));
        let (low, high) = (low - UPRIGHT_SIDES * self.radius, high + UPRIGHT_SIDES * self.radius);
        let span = |run: Range<usize>, sign: f64, [first, last]: [f64; 2]| {
            let place = |x: f64| {
                (run.start
                    + vertices[run.clone()].partition_point(|end| end.at.x * sign < x * sign))
                .min(run.end - 1)
            };
            let start = place(first);
            start..place(last).max(start) + 1
        };
        [
            span(0..self.rightmost + 1, 1.0, [low, high]),
            span(self.rightmost + 1..vertices.len(), -1.0, [high, low]),
        ]
    }
}
