//! A conservative `f32` test of a ray against eight triangles at once: the edge test of Woop,
//! Benthin and Wald (2013), with a bound on its rounding error.

use super::super::nodes::{LANES, LaneSet};
use crate::math::tolerance::PACKET_EDGE_ERROR;
use crate::math::{MapInline, Wide, max};
use fearless_simd::{f32x8, prelude::*};
use glam::{DVec3, Vec3};

/// The coordinates of eight triangles, by axis and then by vertex; NaN where there is no triangle.
pub(crate) type Rows<T> = [[[T; LANES]; 3]; 3];

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Packet {
    pub coordinates: Rows<f32>,
    pub items: [u32; LANES],
}

impl Packet {
    #[inline(always)]
    pub fn vertices(&self, lane: usize) -> [Vec3; 3] {
        let [xs, ys, zs] = &self.coordinates;
        [0, 1, 2].map_inline(|at| Vec3::new(xs[at][lane], ys[at][lane], zs[at][lane]))
    }
}

/// The axis that `direction` is most along, found without a branch.
#[inline(always)]
pub(crate) fn longest_axis<W: Wide>(direction: W) -> usize {
    let [x, y, z] = direction.to_3d().abs().to_array();
    usize::from(y > x).max(2 * usize::from(z > max(x, y)))
}

/// A ray, as the shear and offset that take it to the depth axis.
pub(super) struct ShearedRay {
    /// The last is the depth axis: the one that the ray is most along.
    axes: [usize; 3],
    shear: [f32; 2],
    offsets: [f32; 2],
}

impl ShearedRay {
    #[inline(always)]
    pub fn new(origin: DVec3, direction: &DVec3) -> Self {
        const NEXT_AXIS: [usize; 4] = [1, 2, 0, 1];
        let (start, depth) = (origin.to_array(), longest_axis(*direction));
        // A vector's own index is a branch, which the processor cannot predict.
        let (direction, x, y) = (direction.to_array(), NEXT_AXIS[depth], NEXT_AXIS[depth + 1]);
        let shear = [x, y].map_inline(|axis| direction[axis] / direction[depth]);
        let offset = |axis: usize, shear: f64| (start[axis] - shear * start[depth]) as f32;
        Self {
            axes: [x, y, depth],
            shear: shear.map_inline(|shear| shear as f32),
            offsets: [offset(x, shear[0]), offset(y, shear[1])],
        }
    }

    /// The lanes in which the ray is not both clearly left of one edge and clearly right of another.
    #[inline(always)]
    pub fn candidates<S: Simd>(&self, simd: S, packet: &Packet) -> LaneSet {
        let [xs, ys, depths] = self.axes.map_inline(|axis| &packet.coordinates[axis]);
        let mut projected = [[f32x8::splat(simd, 0.0); 2]; 3];
        let mut extent = f32x8::splat(simd, PACKET_EDGE_ERROR);
        for vertex in 0..3 {
            let depth = f32x8::load_array_ref(simd, &depths[vertex]);
            let x =
                f32x8::load_array_ref(simd, &xs[vertex]) - self.offsets[0] - depth * self.shear[0];
            let y =
                f32x8::load_array_ref(simd, &ys[vertex]) - self.offsets[1] - depth * self.shear[1];
            (projected[vertex], extent) = ([x, y], extent.max(x.abs().max(y.abs())));
        }
        let [[ax, ay], [bx, by], [cx, cy]] = projected;
        let [u, v, w] = [ax * by - ay * bx, bx * cy - by * cx, cx * ay - cy * ax];
        // In an empty lane all three are NaN, and neither test holds.
        let (lowest, highest, error) =
            (u.min(v).min(w), u.max(v).max(w), extent * PACKET_EDGE_ERROR);
        LaneSet::of(lowest.simd_ge(-error) | highest.simd_le(error))
    }
}
