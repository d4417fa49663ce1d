//! Triangle meshes and height fields.

use crate::boxes::Bounds;
use crate::{Place, Random, data};
use glam::{Quat, Vec3};
use std::f32::consts::TAU;

#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// `herd`, which is 171 copies of `spot` and a million triangles; or an OBJ file of the data.
    pub fn named(name: &str) -> Result<Self, String> {
        if name != "herd" {
            return data::mesh(name);
        }
        let (spot, mut herd, mut random) =
            (data::mesh("spot")?, Self::default(), Random::new(1, 3));
        for _ in 0..171 {
            let place = Place { at: random.vector(-5.0, 5.0), turn: random.rotation() };
            herd.append(
                spot.vertices.iter().map(|&vertex| place.transform_point(vertex)),
                &spot.triangles,
            );
        }
        Ok(herd)
    }

    /// A ring around y, with so many steps around it and around its tube.
    pub fn torus(radius: f32, tube: f32, [around, across]: [u32; 2]) -> Self {
        let angle = |step: u32, steps: u32| step as f32 * TAU / steps as f32;
        let vertex = |index: u32| {
            let section = Quat::from_rotation_z(angle(index % across, across)) * Vec3::X * tube;
            Quat::from_rotation_y(angle(index / across, around)) * (section + Vec3::X * radius)
        };
        let quad = |index: u32| {
            let at = |ahead: u32, up: u32| {
                (index / across + ahead) % around * across + (index + up) % across
            };
            [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
        };
        let all = 0..around * across;
        Self {
            vertices: all.clone().map(vertex).collect(),
            triangles: all.flat_map(quad).collect(),
        }
    }

    pub fn append(&mut self, vertices: impl Iterator<Item = Vec3>, triangles: &[[u32; 3]]) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices);
        self.triangles.extend(triangles.iter().map(|corners| corners.map(|index| first + index)));
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::around(&self.vertices)
    }
}

/// A square grid of heights, row by row, that is centred on the origin.
#[derive(Debug, Clone)]
pub struct Heights {
    /// The number of points along each side.
    pub side: usize,
    pub spacing: f32,
    pub values: Vec<f32>,
}

impl Heights {
    /// `height` takes x and z.
    pub fn from_fn(side: usize, spacing: f32, height: impl Fn(f32, f32) -> f32) -> Self {
        let mut grid = Self { side, spacing, values: Vec::new() };
        grid.values =
            (0..side * side).map(|index| grid.foot(index)).map(|at| height(at.x, at.z)).collect();
        grid
    }

    pub fn width(&self) -> f32 {
        (self.side - 1) as f32 * self.spacing
    }

    /// Point `index`, at height 0.
    pub fn foot(&self, index: usize) -> Vec3 {
        let [x, z] = [index % self.side, index / self.side]
            .map(|i| i as f32 * self.spacing - self.width() / 2.0);
        Vec3::new(x, 0.0, z)
    }

    /// The same surface as a mesh, with each cell split as carom splits a height field's.
    pub fn mesh(&self) -> Mesh {
        let vertices = self.values.iter().enumerate().map(|(index, &y)| self.foot(index).with_y(y));
        let side = self.side as u32;
        let cells = (0..side * (side - 1)).filter(|at| at % side != side - 1);
        let triangles =
            cells.flat_map(|at| [[at, at + side, at + side + 1], [at, at + side + 1, at + 1]]);
        Mesh { vertices: vertices.collect(), triangles: triangles.collect() }
    }
}
