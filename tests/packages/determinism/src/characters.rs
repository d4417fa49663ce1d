//! Walkers and balls in a level. Each frame starts where the last ended, so any difference grows.

use crate::catalogue::{Source, Space, every_kind};
use crate::tour::Note;
use carom::{prelude::*, shapes::HalfSpace};

const FRAMES: usize = 100;

pub fn play<V: Space>(source: &mut Source, note: Note) {
    let number = V::Scalar::from_f64;
    let up = V::from_fn(|axis| number(if axis == 1 { 1.0 } else { 0.0 }));
    let level = |point: V| point - up * point.dot(up);
    let mut world = CollisionWorld::new();
    world.insert_static(0, HalfSpace::new(V::ZERO, up)).unwrap();
    let bounded =
        every_kind::<V>(source).into_iter().filter(|shape| shape.aabb().validate().is_ok());
    for (shape, key) in bounded.zip(10..) {
        let place = level(source.random.point(if V::DIM == 2 { 30.0 } else { 8.0 }));
        world
            .insert_static(key, Posed::new(shape, V::pose(source).with_translation(place)))
            .unwrap();
    }

    let bodies: [Shape<V>; 3] = [
        Capsule::new(-up * number(0.6), up * number(0.6), number(0.3)).into(),
        Aabb::from_center(V::ZERO, V::splat(number(0.4))).into(),
        Ball::new(V::ZERO, number(0.25)).into(),
    ];
    let mut movers = [1, 2, 3, 4, 5, 6].map(|key| {
        world.insert(key, bodies[key % 3].clone()).unwrap();
        (key, level(source.point()) + up * number(4.0), source.point::<V>())
    });
    for _ in 0..FRAMES {
        for (key, place, velocity) in &mut movers {
            let body = Posed::new(&bodies[*key % 3], Pose::from_translation(*place));
            let (filter, step) = (Filter::all().excluding(*key), number(0.1));
            if *key % 3 == 2 {
                let bounced =
                    world.move_and_bounce(&body, *velocity - up, step, number(0.9), filter);
                (*place, *velocity) = (*place + bounced.translation, bounced.velocity);
                note(&bounced);
            } else {
                let motion = (level(*velocity) - up * number(3.0)) * step;
                let moved = world.move_and_slide(&body, motion, &Slide::up(up), filter);
                *place += moved.translation;
                note(&moved);
            }
            world.set_pose(*key, Pose::from_translation(*place)).unwrap();
        }
        world.update();
        world.events().for_each(|event| note(&event));
    }
}
