//! carom beside Bevy 0.20, macroquad 0.4 and nalgebra.

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/engines.md")]
mod recipes {}

/// Compiles only if no name is in both carom's prelude and macroquad's.
#[deny(ambiguous_glob_reexports)]
pub mod beside_macroquad {
    pub use carom::prelude::*;
    pub use macroquad::prelude::*;
}

/// Compiles only if no name is in both carom's prelude and Bevy's geometry preludes.
#[deny(ambiguous_glob_reexports)]
pub mod preludes {
    pub use bevy_math::prelude::*;
    pub use bevy_shape::prelude::*;
    pub use carom::prelude::*;
}

#[cfg(test)]
mod tests {
    use super::preludes::*;

    #[test]
    fn bevy_vectors_go_through_a_world_as_they_are() -> Result<(), carom::Error> {
        let mut world = CollisionWorld::<Vec3, &str>::new();
        world.insert_static("floor", Aabb::new(vec3(-9.0, -1.0, -9.0), vec3(9.0, 0.0, 9.0)))?;
        world.insert("crate", Obb::from_quat(Vec3::ZERO, Vec3::ONE, Quat::IDENTITY))?;
        world
            .set_pose("crate", Pose::from_quat(vec3(0.0, 0.75, 0.0), Quat::from_rotation_y(1.0)))?;
        world.update();
        let (_, _, contact) = world.contacts().next().unwrap();
        assert_eq!((contact.normal, contact.depth), (Vec3::NEG_Y, 0.25));

        let (key, hit) =
            world.cast_ray(&Ray::new(Vec3::Y * 5.0, *Dir3::NEG_Y), Filter::all()).unwrap();
        assert_eq!((key, hit.point), ("crate", Vec3::Y * 1.75));
        let walker = Ball::new(vec3(5.0, 1.0, 0.0), 0.5);
        assert!(
            world.move_and_slide(&walker, Vec3::NEG_Y, &Slide::up(Vec3::Y), Filter::all()).grounded
        );
        assert_eq!(
            world.visible(&Frustum::from_view_projection(Mat4::IDENTITY), Filter::all()).count(),
            2
        );
        Ok(())
    }

    #[test]
    fn bevy_cells_name_tiles() {
        let mut tiles = Tiles::new(Vec2::ZERO, Vec2::ONE);
        tiles.set(IVec2::new(2, 0), true);
        assert!(contains_point(&tiles, vec2(2.5, 0.5)));
    }
}
