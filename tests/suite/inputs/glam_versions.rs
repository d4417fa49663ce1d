//! Four versions of glam in one build give the same answers.

use carom::prelude::*;

macro_rules! answers {
    ($glam:ident) => {{
        use $glam::{DVec2, IVec2, Quat, Vec3};
        let block = Obb::from_quat(Vec3::ZERO, Vec3::ONE, Quat::from_xyzw(0.1, 0.2, 0.3, 0.9));
        let mut world = CollisionWorld::new();
        world.insert(1, block).unwrap();
        world.insert(2, Capsule::new(Vec3::Y, Vec3::splat(2.0), 0.5)).unwrap();
        world.update();
        let (_, _, touch) = world.contacts().next().unwrap();
        let mut tiles = Tiles::new(DVec2::ZERO, DVec2::ONE);
        tiles.set(IVec2::new(3, 1), true);
        let hit = cast_ray(&Ray::new(DVec2::ZERO, DVec2::new(3.0, 1.1)), &tiles).unwrap();
        #[cfg(feature = "serde")]
        let world = serde_json::to_string(&world).unwrap();
        (
            touch.normal.to_array(),
            block.quat().to_array(),
            hit.point.to_array(),
            format!("{world:?}"),
        )
    }};
}

#[test]
fn every_version_agrees() {
    assert_eq!(answers!(glam_027), answers!(glam));
    assert_eq!(answers!(glam_032), answers!(glam));
    assert_eq!(answers!(glam_033), answers!(glam));
}
