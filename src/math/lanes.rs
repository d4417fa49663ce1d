//! Four vectors in 3D, one in each SIMD lane.

use fearless_simd::{f64x4, prelude::*};
use glam::DVec3;

pub(crate) struct Vectors<S: Simd> {
    pub x: f64x4<S>,
    pub y: f64x4<S>,
    pub z: f64x4<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn new(simd: S, [a, b, c, d]: [DVec3; 4]) -> Self {
        Self {
            x: f64x4::from_slice(simd, &[a.x, b.x, c.x, d.x]),
            y: f64x4::from_slice(simd, &[a.y, b.y, c.y, d.y]),
            z: f64x4::from_slice(simd, &[a.z, b.z, c.z, d.z]),
        }
    }

    #[inline(always)]
    pub fn dot(&self, other: DVec3) -> f64x4<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(&self, other: &Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}
