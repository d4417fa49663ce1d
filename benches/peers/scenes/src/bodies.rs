//! Many shapes in one world.

use crate::boxes::uniform_width;
use crate::frames::MAX_STEP;
use crate::{Kind, Place, Random, Solid};
use glam::Vec3;
use std::rc::Rc;

/// The kinds in a pile, and in the world that rays are cast in.
const MIXED: [Kind; 5] = [Kind::Ball, Kind::Box, Kind::Capsule, Kind::Cylinder, Kind::Hull(24)];

/// A shape that stays where it is, or starts there.
pub type Body = (Rc<Solid>, Place);

/// Shapes, and their places in each frame. The last frame leads back to the first.
#[derive(Debug, Clone)]
pub struct Crowd {
    pub dim: usize,
    pub solids: Vec<Rc<Solid>>,
    pub frames: Vec<Vec<Place>>,
}

impl Crowd {
    /// Balls, boxes and capsules that drift and spin through each other, for 4 frames and back.
    pub fn drifting(count: usize, random: &mut Random) -> Self {
        let width = uniform_width(count, random.dim);
        let mut body = |_| {
            let solid = [Kind::Ball, Kind::Box, Kind::Capsule][random.below(3)].draw(random);
            let start = Place { at: random.vector(0.0, width), turn: random.rotation() };
            (Rc::new(solid), (start, random.vector(-MAX_STEP, MAX_STEP), random.spin(0.05)))
        };
        let (solids, paths): (_, Vec<_>) = (0..count).map(&mut body).unzip();
        Self::along(random.dim, solids, &paths)
    }

    /// Small, fast balls, and then the larger shapes that they fly among. About one bullet in forty is in an enemy.
    pub fn bullets(bullets: usize, enemies: usize, random: &mut Random) -> Self {
        let width = uniform_width(enemies, random.dim) * if random.dim == 2 { 4.0 } else { 2.0 };
        let bullet = Rc::new(Solid::Ball { radius: 0.05 });
        let mut body = |index: usize| {
            let solid = match index < bullets {
                true => bullet.clone(),
                false => Rc::new([Kind::Ball, Kind::Box, Kind::Capsule][index % 3].draw(random)),
            };
            let start = Place { at: random.vector(0.0, width), turn: random.rotation() };
            (solid, (start, random.vector(-MAX_STEP, MAX_STEP), random.spin(0.05)))
        };
        let (solids, paths): (_, Vec<_>) = (0..bullets + enemies).map(&mut body).unzip();
        Self::along(random.dim, solids, &paths)
    }

    /// Each path is a start, a velocity and a spin.
    fn along(dim: usize, solids: Vec<Rc<Solid>>, paths: &[(Place, Vec3, Vec3)]) -> Self {
        let frame = |time: u8| {
            paths
                .iter()
                .map(|&(start, velocity, spin)| start.advanced(velocity, spin, time.into()))
                .collect()
        };
        Self::there_and_back(dim, solids, (0..=4).map(frame).collect())
    }

    /// Plays `frames` forwards and then backwards.
    pub fn there_and_back(dim: usize, solids: Vec<Rc<Solid>>, mut frames: Vec<Vec<Place>>) -> Self {
        let back: Vec<_> = frames[1..frames.len() - 1].iter().rev().cloned().collect();
        frames.extend(back);
        Self { dim, solids, frames }
    }

    /// Shapes times frames.
    pub fn items(&self) -> usize {
        self.solids.len() * self.frames.len()
    }

    /// The frames in a library's own type for poses.
    pub fn poses<P>(&self, pose: impl Fn(Place) -> P) -> Vec<Vec<P>> {
        self.frames.iter().map(|frame| frame.iter().copied().map(&pose).collect()).collect()
    }
}

/// Bodies of mixed kinds. `position` takes a body's index.
pub fn mixed(
    count: usize,
    random: &mut Random,
    position: impl Fn(usize, &mut Random) -> Vec3,
) -> Vec<Body> {
    let body = |index: usize| {
        let solid = MIXED[index % MIXED.len()].draw(random);
        (Rc::new(solid), Place { at: position(index, random), turn: random.rotation() })
    };
    (0..count).map(body).collect()
}
