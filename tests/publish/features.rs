//! A program on Bevy's glam, macroquad's glam and `cook`.

use carom::{cook, prelude::*};

fn main() -> Result<(), carom::Error> {
    assert!(contains_point(&Ball::new(bevy_glam::Vec3::ZERO, 1.0), bevy_glam::Vec3::X));
    assert!(contains_point(&Ball::new(macroquad_glam::Vec2::ZERO, 1.0), macroquad_glam::Vec2::X));
    let mesh = cook::tessellate(&Aabb::new(bevy_glam::Vec3::ZERO, bevy_glam::Vec3::ONE), 0.1)?;
    assert_eq!(cook::decompose(&mesh, &cook::Decomposition::new())?.measure(), 1.0);
    Ok(())
}
