//! Shapes, and where they are.

use crate::Random;
use crate::mesh::{Heights, Mesh};
use glam::{IVec3, Quat, Vec3};
use std::f32::consts::TAU;
use std::fmt::{self, Display};

/// A kind of shape that can be drawn at random.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// Where a ray starts, or what is projected on a shape.
    Point,
    Ball,
    Box,
    Capsule,
    Triangle,
    /// With this many vertices.
    Hull(usize),
    /// A hull with this many sides around y.
    Prism(usize),
    Cylinder,
    Cone,
    /// Of eight boxes.
    Compound,
    /// A ring of 576 triangles.
    Mesh,
}

impl Kind {
    /// The list from which the matrix is generated.
    pub fn matrix(dim: usize) -> Vec<Self> {
        let mut kinds = vec![Self::Ball, Self::Box, Self::Capsule, Self::Triangle];
        match dim {
            2 => kinds.push(Self::Hull(8)),
            _ => kinds.extend([Self::Hull(24), Self::Cylinder, Self::Cone]),
        }
        kinds
    }

    /// A shape of this kind, 0.5 to 1.5 across.
    pub fn draw(self, random: &mut Random) -> Solid {
        let half = random.half_extents();
        let (radius, half_height) = (half.x, half.y);
        match self {
            Self::Point => Solid::Ball { radius: 0.0 },
            Self::Ball => Solid::Ball { radius },
            Self::Box => Solid::Box { half },
            Self::Capsule => Solid::Capsule { half_height, radius: radius / 2.0 },
            Self::Cylinder => Solid::Cylinder { half_height, radius },
            Self::Cone => Solid::Cone { half_height, radius },
            Self::Triangle => Solid::Triangle([0, 1, 2].map(|i| on_circle(i, 3, random) * half)),
            // Points on an ellipse or ellipsoid are all vertices of their hull.
            Self::Hull(count) if random.dim == 2 => {
                Solid::Hull((0..count).map(|i| on_circle(i, count, random) * half).collect())
            }
            Self::Hull(count) => {
                Solid::Hull((0..count).map(|_| random.direction() * half).collect())
            }
            Self::Prism(sides) => {
                let corner = |i: usize| {
                    Quat::from_rotation_y(i as f32 * TAU / sides as f32) * Vec3::X * radius
                };
                let ends = |i| [-half_height, half_height].map(|y| corner(i).with_y(y));
                Solid::Hull((0..sides).flat_map(ends).collect())
            }
            Self::Compound => {
                let child = |_| {
                    let place = Place { at: random.vector(-0.6, 0.6), turn: random.rotation() };
                    (place, Solid::Box { half: random.vector(0.15, 0.35) })
                };
                Solid::Compound((0..8).map(child).collect())
            }
            Self::Mesh => Solid::Mesh(Mesh::torus(half.x, half.y / 3.0, [24, 12])),
        }
    }
}

/// Clouds of `count` points to build hulls of, on a sphere or within a cube.
pub fn clouds(count: usize, is_on_sphere: bool, random: &mut Random) -> Vec<Vec<Vec3>> {
    let mut point = || if is_on_sphere { random.direction() } else { random.vector(-1.0, 1.0) };
    (0..(4096 / count).max(2)).map(|_| (0..count).map(|_| point()).collect()).collect()
}

/// Near vertex `index` of a regular polygon.
fn on_circle(index: usize, count: usize, random: &mut Random) -> Vec3 {
    let angle = (index as f32 + random.between(-0.2, 0.2)) * TAU / count as f32;
    Vec3::new(angle.cos(), angle.sin(), 0.0)
}

impl Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hull(vertices) => write!(formatter, "hull{vertices}"),
            Self::Prism(sides) => write!(formatter, "prism{sides}"),
            _ => write!(formatter, "{}", format!("{self:?}").to_lowercase()),
        }
    }
}

/// A shape in its own frame. Those with an axis lie along y.
#[derive(Debug, Clone)]
pub enum Solid {
    Ball {
        radius: f32,
    },
    Box {
        half: Vec3,
    },
    Capsule {
        half_height: f32,
        radius: f32,
    },
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    Cone {
        half_height: f32,
        radius: f32,
    },
    Triangle([Vec3; 3]),
    Hull(Vec<Vec3>),
    Compound(Vec<(Place, Solid)>),
    Mesh(Mesh),
    HeightField(Heights),
    /// Squares or cubes. Cell 0 has its least corner on the origin.
    Tiles {
        size: f32,
        cells: Vec<IVec3>,
    },
    /// Segments in 2D.
    Walls(Vec<[Vec3; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub at: Vec3,
    pub turn: Quat,
}

impl Place {
    pub const ORIGIN: Self = Self { at: Vec3::ZERO, turn: Quat::IDENTITY };

    pub fn transform_point(self, point: Vec3) -> Vec3 {
        self.at + self.turn * point
    }

    /// The turn of a 2D place.
    pub fn angle(self) -> f32 {
        2.0 * self.turn.z.atan2(self.turn.w)
    }

    /// Where it is after `time` at a linear and an angular velocity.
    pub fn advanced(self, velocity: Vec3, spin: Vec3, time: f32) -> Self {
        let turn = (Quat::from_scaled_axis(spin * time) * self.turn).normalize();
        Self { at: self.at + velocity * time, turn }
    }
}
