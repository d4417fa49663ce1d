//! Two triangles in 3D, measured along the axes that may separate them: their normals, and the nine cross
//! products of their edges.

use super::{Best, MapInline, Vectors, Wide, with_simd_256};
use fearless_simd::{f64x4, prelude::*};
use glam::DVec3;

/// The eleven axes, and one of no length that fills the last lane.
const AXES: usize = 12;

/// What an axis is at right angles to.
#[derive(Clone, Copy)]
pub(crate) enum AxisOf {
    /// The first triangle (0) or the second (1).
    Face(usize),
    /// An edge of each.
    Edges(usize, usize),
}

impl AxisOf {
    /// The largest of the values for the axes, and its axis. A face wins a tie, since it has the surer witness point.
    #[inline(always)]
    pub fn largest(values: &[f64; AXES]) -> (f64, Self) {
        let mut best = Best::NONE;
        for lane in [3, 7, 0, 1, 2, 4, 5, 6, 8, 9, 10] {
            best.consider(values[lane], lane);
        }
        match (best.1 / 4 % 3, best.1 % 4) {
            (side, 3) => (best.0, Self::Face(side % 2)),
            (ours, theirs) => (best.0, Self::Edges(ours, theirs)),
        }
    }
}

pub(crate) struct TrianglePair {
    /// As seen from the second triangle's first vertex.
    pub vertices: [[DVec3; 3]; 2],
    /// Each runs from the vertex of its number to the next.
    pub edges: [[DVec3; 3]; 2],
}

impl TrianglePair {
    #[inline(always)]
    pub fn new<W: Wide>(a: &[W; 3], b: &[W; 3]) -> Self {
        let vertices = [a, b].map_inline(|corners| corners.map_inline(|it| (it - b[0]).to_3d()));
        Self { vertices, edges: vertices.map_inline(|[p, q, r]| [q - p, r - q, p - r]) }
    }

    /// An axis, of any length.
    #[inline(always)]
    pub fn axis(&self, of: AxisOf) -> DVec3 {
        match of {
            AxisOf::Face(side) => self.edges[side][0].cross(self.edges[side][1]),
            AxisOf::Edges(ours, theirs) => self.edges[0][ours].cross(self.edges[1][theirs]),
        }
    }

    /// The gap along each axis, as a square that is negative where they overlap. It is
    /// NaN for an axis that is too short to square.
    #[inline(never)]
    pub fn signed_square_gaps(&self) -> [f64; AXES] {
        with_simd_256!(simd => self.measure(simd, #[inline(always)] |axes, ahead, behind| {
            let gap = ahead.simd_gt(behind).select(ahead, behind);
            let squared = axes.x * axes.x + axes.y * axes.y + axes.z * axes.z;
            squared.simd_ge(f64::MIN_POSITIVE).select(gap / squared * gap.abs(), f64x4::splat(simd, f64::NAN))
        }))
    }

    /// For each axis, minus the move of the first triangle along a unit `way` after which that axis parts them for good.
    #[inline(never)]
    pub fn gaps_along(&self, way: DVec3) -> [f64; AXES] {
        with_simd_256!(simd => self.measure(simd, #[inline(always)] |axes, ahead, behind| {
            let speed = axes.dot(way);
            speed.simd_ge(0.0).select(ahead, behind) / speed.abs()
        }))
    }

    /// Gives `result` four axes at a time, with the gaps along and against them, times their lengths.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn measure<S: Simd>(
        &self,
        simd: S,
        result: impl Fn(&Vectors<S>, f64x4<S>, f64x4<S>) -> f64x4<S>,
    ) -> [f64; AXES] {
        let ([ours, theirs], mut results) = (&self.edges, [0.0; AXES]);
        let faces = [[ours[0], ours[1]], [theirs[0], theirs[1]], [DVec3::ZERO; 2]];
        for (row, [first, second]) in faces.into_iter().enumerate() {
            let axes = Vectors::new(simd, [ours[row], ours[row], ours[row], first])
                .cross(&Vectors::new(simd, [theirs[0], theirs[1], theirs[2], second]));
            let ([a, b, c], [_, q, r]) = (self.vertices[0], self.vertices[1]);
            let [low, high] = span([axes.dot(a), axes.dot(b), axes.dot(c)]);
            let [least, most] = span([f64x4::splat(simd, 0.0), axes.dot(q), axes.dot(r)]);
            result(&axes, low - most, least - high).store_slice(&mut results[4 * row..][..4]);
        }
        results
    }
}

/// Platforms differ on which of two zeros is the lesser, so the sign of a zero gap must not be used.
#[inline(always)]
fn span<S: Simd>([a, b, c]: [f64x4<S>; 3]) -> [f64x4<S>; 2] {
    [a.min(b).min(c), a.max(b).max(c)]
}
