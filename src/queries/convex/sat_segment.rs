//! Whether a segment meets a polygon in 2D, by the separating axis test. Every wall and tile face is such
//! a segment.

use super::closest_point::is_small_polygon;
use super::polygon::is_plain_polygon;
use crate::math::tolerance::CLEAR_CUT;
use crate::math::{MapInline, Wide, max, min};
use crate::shapes::Core;

/// `None` if that is too close to call, or the core is no polygon.
#[inline(always)]
pub(super) fn clearly_overlap<W: Wide>(ends: &[W; 2], core: &Core<W>) -> Option<bool> {
    let doubt = CLEAR_CUT * (ends[0].abs().max(ends[1].abs()).max_element() + core.max_abs());
    let mut axes = Axes { doubt, most: f64::NEG_INFINITY, least: f64::NEG_INFINITY };
    match core {
        Core::Cuboid(cuboid) => {
            let ([start, end], half) =
                (ends.map_inline(|it| cuboid.local_point(it)), cuboid.half_extents);
            let across = (end - start).perp();
            axes.add((start.min(end).max(-start.max(end)) - half).max_element(), W::AXES[0]);
            axes.add(across.dot(start).abs() - across.abs().dot(half), across);
        }
        Core::Triangle(vertices @ [a, b, c]) if is_plain_polygon(core) => {
            axes.add_polygon(ends, vertices, 1.0, 1f64.copysign((*b - *a).perp().dot(*c - *a)))
        }
        Core::Hull(hull, transform) if is_small_polygon(hull) => {
            let local =
                ends.map_inline(|it| transform.rotation.inverse_apply(it - transform.translation));
            axes.add_polygon(&local, hull.points(), transform.scale, 1.0);
        }
        _ => return None,
    }
    (max(axes.least, -axes.most) > 0.0).then_some(axes.most < 0.0)
}

/// Bounds on the widest gap along any axis, each on the scale of that axis.
struct Axes {
    doubt: f64,
    least: f64,
    most: f64,
}

impl Axes {
    #[inline(always)]
    fn add<W: Wide>(&mut self, gap: f64, axis: W) {
        let doubt = self.doubt * axis.abs().sum();
        (self.least, self.most) = (max(gap - doubt, self.least), max(gap + doubt, self.most));
    }

    /// `winding` is 1 if the vertices run anticlockwise, and else -1.
    #[inline(always)]
    fn add_polygon<W: Wide>(
        &mut self,
        &[start, end]: &[W; 2],
        vertices: &[W],
        scale: f64,
        winding: f64,
    ) {
        let (across, mut from) = ((end - start).perp(), vertices[vertices.len() - 1] * scale);
        let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
        for &vertex in vertices {
            let to = vertex * scale;
            let (outward, height) = ((from - to).perp() * winding, across.dot(to - start));
            self.add(min(outward.dot(start - to), outward.dot(end - to)), outward);
            (low, high, from) = (min(height, low), max(height, high), to);
        }
        self.add(max(low, -high), across);
    }
}
