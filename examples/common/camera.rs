//! Rays through the pixels of a picture.

use carom::glam::{Vec3, vec3};
use carom::prelude::*;

pub struct Camera {
    pub forward: Vec3,
    eye: Vec3,
    size: [f32; 2],
}

impl Camera {
    /// It sees all of `bounds`, from the front, right and above.
    pub fn framing(bounds: &Aabb3, width: u32, height: u32) -> Self {
        let forward = vec3(-0.55, -0.5, -0.8).normalize();
        let eye =
            bounds.center() - forward * bounds.half_extents().as_dvec3().length() as f32 * 3.0;
        Self { forward, eye, size: [width as f32, height as f32] }
    }

    pub fn ray(&self, column: u32, row: u32) -> Ray<Vec3> {
        let ([width, height], right) = (self.size, self.forward.cross(Vec3::Y).normalize());
        let across = right * (column as f32 - width / 2.0)
            - right.cross(self.forward) * (row as f32 - height / 2.0);
        Ray::new(self.eye, self.forward + across * (0.6 / height))
    }
}
