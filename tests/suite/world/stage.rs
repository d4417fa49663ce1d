//! A character in a level that is described in metres with y up, and then put anywhere.

use crate::world::space::Space;
use carom::glam::{DVec3, dvec3};
use carom::prelude::*;

pub const HEIGHT: f64 = 1.8;
pub const RADIUS: f64 = 0.3;
/// What a frame at 60 Hz adds to the distance fallen in a frame.
pub const GRAVITY: f64 = 9.81 / 3600.0;
/// The most that a character may hover.
pub const GAP: f64 = 0.025;

/// Runs a check that is generic over the dimension in both.
macro_rules! in_2d_and_3d {
    ($check:ident) => {{
        $check::<carom::glam::Vec2>();
        $check::<carom::glam::Vec3>();
    }};
}
pub(crate) use in_2d_and_3d;

#[derive(Clone)]
pub struct Stage<V: Space> {
    pub world: CollisionWorld<V, usize>,
    pub slide: Slide<V>,
    pub name: String,
    /// The character, with its feet on the origin.
    pub body: Shape<V>,
    pub height: f64,
    /// How far rounding moves a position, in metres.
    pub noise: f64,
    /// What it rides on.
    pub ground: Option<MoveHit<V>>,
    placement: Pose<V>,
    position: V,
}

/// Each kind of character, at each scale, place and way up.
pub fn stages<V: Space<Scalar = f32>>() -> Vec<Stage<V>> {
    let (r, radius) = (RADIUS, RADIUS as f32);
    let capsule = Capsule::new(V::at(0.0, r, 0.0), V::at(0.0, HEIGHT - r, 0.0), radius);
    let mut bodies: Vec<(&str, Shape<V>, f64)> = vec![
        ("capsule", capsule.into(), HEIGHT),
        ("box", Aabb::new(V::at(-r, 0.0, -r), V::at(r, HEIGHT, r)).into(), HEIGHT),
        ("ball", Ball::new(V::at(0.0, r, 0.0), radius).into(), 2.0 * r),
    ];
    bodies.extend(V::cylinder(HEIGHT, r).map(|cylinder| ("cylinder", cylinder, HEIGHT)));
    let placements = [
        ("metres", Pose::IDENTITY),
        ("pixels", Pose::IDENTITY.with_scale(64.0)),
        ("tiny", V::turn(180.0, 0.0).with_scale(0.001)),
        ("tilted", V::turn(37.0, 61.0)),
        ("far", Pose::from_translation(V::at(9000.0, -5000.0, 7000.0))),
    ];
    let mut stages = Vec::new();
    for (place, placement) in placements {
        for (kind, body, height) in &bodies {
            stages.push(Stage {
                world: CollisionWorld::new(),
                slide: Slide::up(placement.transform_vector(V::at(0.0, 1.0, 0.0))),
                name: format!("{}D {kind}, {place}", V::DIM),
                body: body.clone(),
                height: *height,
                noise: if place == "far" { 1e-3 } else { 1e-5 },
                ground: None,
                placement,
                position: placement.translation(),
            });
        }
    }
    stages
}

impl<V: Space<Scalar = f32>> Stage<V> {
    pub fn add(&mut self, shape: impl Into<Shape<V>>) {
        let key = self.world.len();
        self.world.insert_static(key, shape).unwrap();
        self.world.set_pose(key, self.placement).unwrap();
    }

    /// Moves a shape, by a pose in the level's own metres.
    pub fn place(&mut self, key: usize, pose: Pose<V>) {
        self.world.set_pose(key, self.placement * pose).unwrap();
    }

    /// A vector of the world, in the level's own metres.
    pub fn unplace(&self, vector: V) -> DVec3 {
        self.placement.inverse().transform_vector(vector).wide()
    }

    /// A box that runs far both ways in z.
    pub fn slab(x: [f64; 2], y: [f64; 2]) -> Aabb<V> {
        Aabb::new(V::at(x[0], y[0], -30.0), V::at(x[1], y[1], 30.0))
    }

    pub fn block(&mut self, x: [f64; 2], y: [f64; 2]) {
        self.add(Self::slab(x, y));
    }

    pub fn floor(&mut self) {
        self.block([-50.0, 50.0], [-1.0, 0.0]);
    }

    /// The solid to the right of, and so below, a line through (x, y) at an angle to the x axis.
    pub fn ramp(&mut self, x: f64, y: f64, degrees: f64) {
        let pose = V::turn(degrees, 0.0).with_translation(V::at(x, y, 0.0));
        self.add(Posed::new(Self::slab([-40.0, 40.0], [-2.0, 0.0]), pose));
    }

    pub fn length(&self, metres: f64) -> f32 {
        metres as f32 * self.placement.scale()
    }

    pub fn put(&mut self, x: f64, y: f64) {
        self.put_at(dvec3(x, y, 0.0));
    }

    pub fn put_at(&mut self, feet: DVec3) {
        self.position = self.placement.transform_point(V::at(feet.x, feet.y, feet.z));
    }

    /// Whether the character could move by `motion` and come no nearer to anything than `GAP`, or
    /// than it is now.
    pub fn is_clear(&self, motion: DVec3) -> bool {
        let motion = self.placement.transform_vector(V::at(motion.x, motion.y, motion.z));
        let gap = GAP as f32;
        let padded: Shape<V> = match self.body {
            Shape::Aabb(body) => Rounded::new(body, gap).into(),
            Shape::Ball(body) => Rounded::new(body, gap).into(),
            Shape::Capsule(body) => Rounded::new(body, gap).into(),
            Shape::Cylinder(body) => Rounded::new(body, gap).into(),
            _ => unreachable!("no such character"),
        };
        let padded = Posed::new(padded, self.shape().pose());
        self.world.sweep(&padded, motion * 1.2, Filter::all()).is_none()
    }

    pub fn feet(&self) -> DVec3 {
        self.placement.inverse().transform_point(self.position).wide()
    }

    pub fn shape(&self) -> Posed<V, &Shape<V>> {
        Posed::new(&self.body, self.placement.with_translation(self.position))
    }

    pub fn shift(&mut self, translation: V) {
        self.position += translation;
    }

    /// What a frame would do, with its translation in metres.
    pub fn try_move(&self, motion: DVec3) -> (Moved<V>, DVec3) {
        let motion = self.placement.transform_vector(V::at(motion.x, motion.y, motion.z));
        let moved = self.world.move_and_slide(
            &self.shape(),
            motion,
            &self.slide.riding(self.ground.as_ref()),
            Filter::all(),
        );
        let way = self.unplace(moved.translation);
        (moved, way)
    }

    /// One frame.
    pub fn step(&mut self, motion: DVec3) -> Moved<V> {
        let (moved, _) = self.try_move(motion);
        self.shift(moved.translation);
        self.ground = moved.ground().copied();
        moved
    }

    /// One frame at a `rate` in Hz. Returns the velocity for the next too.
    pub fn go_at(&mut self, velocity: DVec3, rate: f64) -> (Moved<V>, DVec3) {
        let moved = self.step(velocity / rate);
        let clipped =
            moved.clip(self.placement.transform_vector(V::at(velocity.x, velocity.y, velocity.z)));
        (moved, self.unplace(clipped))
    }

    /// The manual's loop, for a `launch` whose level part is held.
    pub fn run(&mut self, launch: DVec3, seconds: f64, rate: f64) -> Vec<Moved<V>> {
        let mut velocity = launch;
        let frame = |_| {
            let moved;
            (moved, velocity) = self.go_at(launch.with_y(velocity.y - 9.81 / rate), rate);
            moved
        };
        (0..(seconds * rate).round() as usize).map(frame).collect()
    }

    /// One frame, after which the character must be in nothing solid.
    pub fn go(&mut self, motion: DVec3) -> Moved<V> {
        let moved = self.step(motion);
        for key in self.world.overlapping(&self.shape(), |key| self.world.one_way(key).is_none()) {
            let depth = contact(&self.shape(), &self.world.posed(key).unwrap()).unwrap().depth;
            assert!(depth <= self.length(self.noise), "{self}: {depth} deep in {key}");
        }
        moved
    }

    pub fn would_move(&mut self, motion: DVec3) -> DVec3 {
        let position = self.position;
        let moved = self.go(motion);
        self.position = position;
        self.unplace(moved.translation)
    }

    /// Walks under gravity that builds up in the air. Returns the frames spent off the ground.
    pub fn walk(&mut self, x: f64, z: f64, frames: usize) -> usize {
        let (mut fall, mut airborne) = (0.0, 0);
        for _ in 0..frames {
            fall += GRAVITY;
            if self.go(dvec3(x, -fall, z)).grounded {
                fall = 0.0;
            } else {
                airborne += 1;
            }
        }
        airborne
    }

    /// Checks that pushing on with `motion` leaves the character on the ground and exactly still.
    pub fn assert_rests(&mut self, motion: DVec3) {
        (0..5).for_each(|_| _ = self.go(motion));
        let place = self.position;
        for _ in 0..10 {
            let moved = self.go(motion);
            assert!(moved.grounded && self.position == place, "{self}: {motion} gives {moved:?}");
        }
    }
}

impl<V: Space<Scalar = f32>> std::fmt::Display for Stage<V> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} at {}", self.name, self.feet())
    }
}

/// Checks that a character crosses a floor at height 0 at full speed, grounded and level.
pub fn assert_crosses_floor<V: Space<Scalar = f32>>(stage: &mut Stage<V>) {
    for (speed, gravity) in [(0.125, GRAVITY), (0.31, 0.16), (0.125, 0.0), (0.25, 40.0)] {
        stage.put(-9.0, 0.0);
        let motion = dvec3(speed, -gravity, if V::DIM == 3 { speed / 8.0 } else { 0.0 });
        for _ in 0..(15.0 / speed) as usize {
            let before = stage.feet();
            let moved = stage.go(motion);
            let error = (stage.feet() - before - motion).with_y(0.0).length();
            assert!(moved.grounded && error <= 0.01 * speed, "{stage}: {motion} gives {moved:?}");
            assert!((0.0..GAP).contains(&stage.feet().y), "{stage}");
        }
    }
}
