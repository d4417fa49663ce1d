//! Convex polygons, and cutting them by planes (Sutherland and Hodgman, 1974).

use crate::math::{Aabb, Wide, sqrt};
use crate::shapes::{ConvexProxy, Core, Plane};
use alloc::vec::Vec;

/// The vertices of a convex polygon, in order around it. It may be a segment, a point or nothing.
#[derive(Clone)]
pub(crate) struct Flat<W>(pub Vec<W>);

impl<W: Wide> Flat<W> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A point near the middle. The very middle is often where a vertex of a tidy mesh touches it.
    #[inline(never)]
    pub fn inner_point(&self) -> W {
        let weighted =
            self.0.iter().zip(2..).map(|(&vertex, index)| (vertex, sqrt(f64::from(index))));
        let (sum, total) = weighted.fold((W::ZERO, 0.0), |(sum, total), (vertex, weight)| {
            (sum + (vertex - self.0[0]) * weight, total + weight)
        });
        self.0[0] + sum / total
    }

    #[inline(never)]
    pub fn bounds(&self) -> Aabb<W> {
        Aabb::around(self.0.iter().copied())
    }

    /// Segments in 2D, or triangles in 3D, that fill it.
    pub fn simplices(&self) -> impl Iterator<Item = W::Axes> {
        let corner = |i: usize, last: usize| self.0[if i == 0 { 0 } else { last + 1 + i - W::DIM }];
        (W::DIM - 1..self.0.len()).map(move |last| W::axes_from_fn(|i| corner(i, last)))
    }

    /// The same as shapes.
    pub fn proxies(&self) -> impl Iterator<Item = ConvexProxy<'static, W>> {
        self.simplices().map(|corners| {
            ConvexProxy::sharp(match W::DIM {
                2 => Core::Segment([corners[0], corners[1]]),
                _ => Core::Triangle([corners[0], corners[1], corners[W::DIM - 1]]),
            })
        })
    }

    /// The parts behind `plane` and ahead of it. One that is no thicker than `tolerance` is empty.
    #[inline(never)]
    pub fn split(&self, plane: &Plane<W>, tolerance: f64) -> [Self; 2] {
        let (mut parts, mut is_thick) = ([Self(Vec::new()), Self(Vec::new())], [false; 2]);
        trace(&self.0, plane, tolerance, &mut |point, height| {
            for (side, height) in [(0, -height), (1, height)] {
                is_thick[side] |= height > 0.0;
                if height >= 0.0 {
                    parts[side].0.push(point);
                }
            }
        });
        for (part, is_thick) in parts.iter_mut().zip(is_thick) {
            if !is_thick {
                part.0.clear();
            }
        }
        parts
    }
}

/// Goes round a polygon, and visits each vertex and each point where an edge passes through
/// `plane`, with its height. Heights within `tolerance` are zero.
#[inline(never)]
pub(super) fn trace<W: Wide>(
    vertices: &[W],
    plane: &Plane<W>,
    tolerance: f64,
    visit: &mut dyn FnMut(W, f64),
) {
    let height = |point| Some(plane.height(point)).filter(|h| h.abs() > tolerance).unwrap_or(0.0);
    // A segment has one edge, not two.
    let first = if vertices.len() == 2 { vertices.first() } else { vertices.last() };
    let Some(mut previous) = first.map(|&point| (point, height(point))) else { return };
    for &to in vertices {
        let ((from, start), end) = (previous, height(to));
        if (start < 0.0 && end > 0.0) || (start > 0.0 && end < 0.0) {
            visit(from + (to - from) * (start / (start - end)), 0.0);
        }
        visit(to, end);
        previous = (to, end);
    }
}
