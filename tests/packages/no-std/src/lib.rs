//! Uses carom without `std`. If a dependency brought it in, there would be two panic handlers.

#![no_std]

use carom::{Error, glam::Vec3, prelude::*};

/// Whether two balls in a world touch.
pub fn touch(a: Ball<Vec3>, b: Ball<Vec3>) -> Result<bool, Error> {
    let mut world = CollisionWorld::new();
    world.insert(0, a)?;
    world.insert(1, b)?;
    world.update();
    Ok(world.contacts().count() == 1)
}

#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    loop {
        core::hint::spin_loop();
    }
}
