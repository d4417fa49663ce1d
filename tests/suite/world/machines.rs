//! Characters and balls in a closed room full of lifts, pistons, doors and turntables.

use crate::long_runs::{rounds, seeded};
use crate::support::random::Random;
use crate::world::space::Space;
use crate::world::stage::{Stage, stages};
use carom::glam::{DVec3, Vec2, Vec3, dvec3};
use carom::prelude::*;

/// The room reaches this far each way from its middle, and is as high. Its walls have no thickness.
const REACH: f64 = 4.0;
/// No point of a machine moves faster than this, in metres a second.
const MAX_SPEED: f64 = 6.0;

/// An overlap of a quarter of the skin counts as a tight fit.
const SLOP: f64 = 0.6 / 1024.0 + 1e-5;

/// A box about its pivot, which goes to and fro by `swing` and turns by `spin` degrees a second.
struct Machine {
    pivot: DVec3,
    swing: DVec3,
    spin: f64,
    phase: f64,
}

impl Machine {
    fn random<V: Space<Scalar = f32>>(stage: &mut Stage<V>, random: &mut Random) -> Self {
        let place = (random.point::<V>(REACH).wide()).with_y(0.0);
        let (pivot, [low, high], swing, spin) = match random.below(4) {
            0 => (
                place.with_y(1.5),
                [dvec3(-1.2, -0.3, -1.2), dvec3(1.2, 0.0, 1.2)],
                DVec3::Y * 1.6,
                0.0,
            ),
            1 => (place, [dvec3(-0.5, 0.0, -2.0), dvec3(0.5, 3.0, 2.0)], DVec3::X * 3.0, 0.0),
            2 => (
                place,
                [dvec3(0.0, 0.0, -0.05), dvec3(2.0, if V::DIM == 2 { 0.1 } else { 2.5 }, 0.05)],
                DVec3::ZERO,
                70.0,
            ),
            _ => (
                place.with_y(0.2),
                [dvec3(-2.0, -0.2, -2.0), dvec3(2.0, 0.0, 2.0)],
                DVec3::ZERO,
                -40.0,
            ),
        };
        let key = stage.world.len();
        stage
            .world
            .insert(key, Aabb::new(V::at(low.x, low.y, low.z), V::at(high.x, high.y, high.z)))
            .unwrap();
        if random.below(5) == 0 {
            stage.world.set_one_way(key, Some(V::at(0.0, 1.0, 0.0))).unwrap();
        }
        Self { pivot, swing, spin, phase: random.between(0.0, 6.0) }
    }

    fn pose<V: Space<Scalar = f32>>(&self, time: f64) -> Pose<V> {
        let (DVec3 { x, y, z }, degrees) =
            (self.pivot + self.swing * (time + self.phase).sin(), self.spin * (time + self.phase));
        (if V::DIM == 2 { V::turn(degrees, 0.0) } else { V::turn(0.0, degrees) })
            .with_translation(V::at(x, y, z))
    }
}

/// Builds the room, and returns its machines, whose keys come first.
fn build<V: Space<Scalar = f32>>(stage: &mut Stage<V>, random: &mut Random) -> Vec<Machine> {
    let machines =
        Vec::from_iter((0..[0, 0, 2, 5][V::DIM]).map(|_| Machine::random(stage, random)));
    for side in 0..2 * V::DIM {
        let (mut wall, axis) =
            (Aabb::new(V::at(-REACH, 0.0, -REACH), V::at(REACH, REACH, REACH)), side / 2);
        let place = if side % 2 == 0 { wall.min[axis] } else { wall.max[axis] };
        (wall.min[axis], wall.max[axis]) = (place, place);
        stage.add(wall);
    }
    machines
}

/// Checks that the mover is in no still wall, and that it went no farther than it or a machine could take it.
fn check_move<V: Space<Scalar = f32>>(
    stage: &Stage<V>,
    machines: usize,
    before: (DVec3, f64),
    own: f64,
    rate: f64,
) {
    let (shape, (from, depth)) = (stage.shape(), before);
    for (key, contact) in stage.world.contacts_with(&shape, 0.0, |key| key >= machines) {
        assert!(contact.depth <= stage.length(SLOP), "{stage} is in wall {key}: {contact:?}");
    }
    let feet = stage.feet();
    assert!(
        feet.with_y(0.0).abs().max_element() < REACH && (-0.01..REACH).contains(&feet.y),
        "{stage} is out"
    );
    // A step or a snap, a carry, and the longest way out.
    let way_out =
        if depth > 0.0 { f64::max(0.3, (8.0 * depth).min(1.9)).max(1.25 * depth) } else { 0.0 };
    let most = 2.5 * own + 0.5 + 2.0 * MAX_SPEED / rate + way_out;
    assert!(feet.distance(from) < most, "{stage} jumped from {from}, where it was {depth} deep");
}

/// Moves the machines, and returns where the mover is and how deep in any of them.
fn advance<V: Space<Scalar = f32>>(
    stage: &mut Stage<V>,
    machines: &[Machine],
    time: f64,
) -> (DVec3, f64) {
    machines.iter().enumerate().for_each(|(key, machine)| stage.place(key, machine.pose(time)));
    let depths =
        stage.world.contacts_with(&stage.shape(), 0.0, Filter::all()).map(|(_, it)| it.depth);
    (stage.feet(), f64::from(depths.fold(0.0, f32::max) / stage.length(1.0)))
}

fn check<V: Space<Scalar = f32>>(unit: &str) {
    let chosen =
        Vec::from_iter(stages::<V>().into_iter().filter(|stage| stage.name.contains(unit)));
    let [mut carried, mut crushed, mut bounces] = [0; 3];
    for seed in 0..rounds(24) as u64 {
        let random = &mut seeded(seed);
        let (mut stage, rate) = (random.pick(&chosen), random.pick(&[30.0, 60.0, 144.0]));
        stage.name += &format!(", seed {seed}");
        stage.slide = stage.slide.with_one_way_depth(stage.length(0.1));
        let machines = build(&mut stage, random);
        stage.put(0.0, 0.01);
        let (mut ball, mut flight) = (stage.clone(), random.direction::<V>() * stage.length(8.0));
        let (mut heading, mut velocity) = (DVec3::ZERO, DVec3::ZERO);
        for frame in 0..8 * rate as u32 {
            let time = f64::from(frame) / rate;
            if frame % (rate as u32 / 2) == 0 {
                heading = random.point::<V>(4.0).wide() * random.pick(&[0.0, 1.0]);
                velocity.y +=
                    if stage.ground.is_some() { random.pick(&[0.0, 0.0, 5.0]) } else { 0.0 };
            }
            velocity = heading.with_y(velocity.y - 9.81 / rate);
            let before = advance(&mut stage, &machines, time);
            let (moved, clipped) = stage.go_at(velocity, rate);
            check_move(&stage, machines.len(), before, velocity.length() / rate, rate);
            check_clip(&stage, &moved, velocity, clipped);
            carried += usize::from(moved.carried != V::ZERO);
            (velocity, crushed) = (clipped, crushed + usize::from(moved.crushed));

            let before = advance(&mut ball, &machines, time);
            let after = ball.world.move_and_bounce(
                &ball.shape(),
                flight,
                1.0 / rate as f32,
                1.0,
                Filter::all(),
            );
            ball.shift(after.translation);
            check_move(&ball, machines.len(), before, 8.0 / rate, rate);
            (flight, bounces) = (after.velocity, bounces + after.bounces as usize);
        }
    }
    assert!(carried > 100 && crushed > 100 && bounces > 100, "{carried}, {crushed}, {bounces}");
}

fn check_clip<V: Space<Scalar = f32>>(
    stage: &Stage<V>,
    moved: &Moved<V>,
    given: DVec3,
    clipped: DVec3,
) {
    let normals = moved
        .hits()
        .iter()
        .filter(|&hit| Some(hit) != moved.ground())
        .map(|hit| stage.unplace(hit.normal).normalize());
    let walls = Vec::from_iter(normals.filter(|normal| normal.y.abs() < 0.706));
    let holds = clipped.length() <= given.length() + 1e-4
        && clipped.y <= given.y.max(0.0) + 1e-4
        && (!moved.grounded || clipped.y > -1e-4)
        && (!moved.hit_ceiling || clipped.y < 1e-4)
        && (moved.hit_wall || (clipped - given).with_y(0.0).length() < 1e-4)
        && (moved.hit_wall || walls.is_empty())
        && walls.iter().all(|normal| clipped.dot(*normal) > -1e-4);
    assert!(holds, "{stage}: {given} is clipped to {clipped} by {moved:?}");
}

#[test]
fn nothing_crosses_a_still_wall_or_jumps_in_2d_pixels() {
    check::<Vec2>("pixels");
}

#[test]
fn nor_in_3d_metres() {
    check::<Vec3>("metres");
}
