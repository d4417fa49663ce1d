//! One scenario over the whole library, with a hash of the results of each part of it.

#[path = "../../../suite/support/catalogue.rs"]
mod catalogue;
mod characters;
mod colliders;
#[path = "../../../suite/support/random.rs"]
mod random;
#[path = "../../../suite/support/tour.rs"]
mod tour;

use carom::glam::{DVec3, Vec2};
use carom::prelude::*;
use catalogue::{Source, Space, every_kind};
use std::fmt::{self, Write};
use tour::Note;

/// Enough boxes, and enough shapes in a world, for the work to be spread over threads.
const MANY_BOXES: usize = 20_000;
const CROWD: u32 = 10_000;

/// FNV-1a of the results as text, which tells any two numbers apart but no two NaNs.
struct Hash(u64);

impl Write for Hash {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text
            .bytes()
            .fold(self.0, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}

/// A line for each part of the scenario, in two spaces that cover both dimensions and precisions.
pub fn report() -> String {
    parts::<Vec2>("Vec2") + &parts::<DVec3>("DVec3")
}

/// For a host without a console: the report's byte at `index`, and 0 past its end.
#[cfg(target_arch = "wasm32")]
#[unsafe(no_mangle)]
pub extern "C" fn report_byte(index: usize) -> u8 {
    static REPORT: std::sync::LazyLock<String> = std::sync::LazyLock::new(report);
    REPORT.as_bytes().get(index).copied().unwrap_or(0)
}

fn parts<V: Space>(space: &str) -> String {
    let shapes = &every_kind::<V>(&mut Source::ordinary(1));
    let part = |name: &str, run: &dyn Fn(&mut Source, Note)| {
        let (mut hash, mut count) = (Hash(0xcbf2_9ce4_8422_2325), 0u32);
        run(&mut Source::ordinary(2), &mut |result| {
            count += 1;
            write!(hash, "{result:?};").unwrap();
        });
        format!("{:016x} {space} {name}, {count} results\n", hash.0)
    };
    [
        part("one shape", &|source, note| {
            shapes.iter().for_each(|shape| tour::measures(shape, source, note));
            shapes.iter().cycle().take(500).for_each(|shape| tour::one_shape(shape, source, note));
        }),
        part("two shapes", &|source, note| {
            for (i, a) in shapes.iter().enumerate() {
                let ahead = shapes.iter().cycle().skip(i).take(shapes.len() / 2 + 1);
                ahead.for_each(|b| tour::two_shapes(a, b, source, note));
            }
        }),
        part("one-call searches", &|source, note| {
            note(&find_contacts(shapes));
            for count in [10, 100, 1000, MANY_BOXES] {
                tour::one_call_searches::<V>(count, source, note);
            }
        }),
        part("broadphases", &|source, note| tour::broadphases(1000, shapes, source, note)),
        part("world", &|source, note| {
            let mut world = CollisionWorld::new();
            for probe in shapes.iter().step_by(3) {
                tour::stir(&mut world, 30, shapes, source, note);
                world.update();
                tour::world_manifolds(&world, note);
                tour::world_queries(&world, probe, source, note);
            }
        }),
        part("colliders", &colliders::make::<V>),
        part("crowd", &crowd::<V>),
        part("characters", &characters::play::<V>),
    ]
    .concat()
}

fn crowd<V: Space>(source: &mut Source, note: Note) {
    let (mut world, reach) = (CollisionWorld::new(), if V::DIM == 2 { 150.0 } else { 35.0 });
    for key in 0..CROWD {
        world.insert(key, Ball::new(source.random.point::<V>(reach), source.size())).unwrap();
        world.set_margin(key, (key % 4 == 0).then(|| source.size())).unwrap();
    }
    for moving in [CROWD, CROWD, CROWD / 100] {
        (0..moving)
            .for_each(|key| world.set_pose(key, Pose::from_translation(source.point())).unwrap());
        world.update();
        world.events().for_each(|event| note(&event));
    }
    world.contacts().for_each(|contact| note(&contact));
    tour::world_manifolds(&world, note);
}
