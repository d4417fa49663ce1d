//! The shapes that one solid can be given as.

use super::solid::Solid;
use crate::parts::scenes::*;
use crate::support::random::Random;
use carom::glam::{DVec2, DVec3, IVec3, Vec2, Vec3};
use carom::prelude::*;
use carom::shapes::Polygon;

/// A solid as the input to a constructor. Boxes are given by their low and high corners.
#[derive(Debug, Clone)]
pub enum Form {
    Aabb([IVec3; 2]),
    Tiles(Vec<IVec3>),
    Compound(Vec<[IVec3; 2]>),
    /// The outline and then the holes.
    Polygon(Vec<Vec<IVec3>>),
    /// A solid `TriMesh` or `Polyline` of the cells' exposed faces, wound either way.
    Skin(Vec<Vec<IVec3>>),
    /// The same, of whole boxes that touch.
    Shells(Vec<Vec<IVec3>>),
}

impl Form {
    pub fn random(random: &mut Random, solid: &Solid) -> Self {
        std::iter::repeat_with(|| Self::attempt(random, solid)).flatten().next().unwrap()
    }

    fn attempt(random: &mut Random, solid: &Solid) -> Option<Self> {
        let [low, high] = solid.bounds();
        let is_block = (high - low).element_product() as usize == solid.cells.len();
        match (random.below(7), solid.dim) {
            (0 | 1, _) => is_block.then_some(Self::Aabb([low, high])),
            (2, _) => Some(Self::Tiles(solid.cells.clone())),
            (3, _) => Some(Self::Compound(solid.boxes(random))),
            (4, 2) => polygon(random, solid).map(Self::Polygon),
            (4, _) => None,
            (5, 2) => chain(random, rings(solid)).map(Self::Skin),
            (5, _) => Some(Self::Skin(triangles(random, exposed_faces(solid)))),
            (_, 2) => {
                let rings = solid.boxes(random).into_iter().map(|ends| face(ends, 2, 0).to_vec());
                chain(random, rings.collect()).map(Self::Shells)
            }
            (_, _) => {
                let faces = |ends| (0..6).map(move |side| face(ends, side / 2, side % 2));
                let faces = solid.boxes(random).into_iter().flat_map(faces).collect();
                Some(Self::Shells(triangles(random, faces)))
            }
        }
    }

    pub fn name(&self) -> String {
        format!("{self:?}").split('(').next().unwrap().into()
    }

    pub fn shape<V: Lattice>(&self) -> Shape<V> {
        let point = |at: IVec3| vector::<V>(|axis| f64::from(at[axis]));
        let block = |&[low, high]: &[IVec3; 2]| Aabb::new(point(low), point(high)).into();
        let points = |lists: &[Vec<IVec3>]| -> Vec<Vec<V>> {
            lists.iter().map(|list| list.iter().copied().map(point).collect()).collect()
        };
        match self {
            Self::Aabb(ends) => block(ends),
            Self::Tiles(cells) => tiles(cells.iter().map(IVec3::to_array)).into(),
            Self::Compound(boxes) => Compound::new(boxes.iter().map(block)).unwrap().into(),
            Self::Polygon(rings) => V::polygon(&points(rings)),
            Self::Skin(facets) | Self::Shells(facets) => solid(V::surface(&points(facets))),
        }
    }
}

pub trait Lattice: Space {
    fn polygon(_rings: &[Vec<Self>]) -> Shape<Self> {
        unreachable!("only 2D solids take this form")
    }
}

impl Lattice for Vec2 {
    fn polygon(rings: &[Vec<Self>]) -> Shape<Self> {
        Polygon::with_holes(&rings[0], &rings[1..]).unwrap().into()
    }
}

impl Lattice for DVec2 {
    fn polygon(rings: &[Vec<Self>]) -> Shape<Self> {
        Polygon::with_holes(&rings[0], &rings[1..]).unwrap().into()
    }
}

impl Lattice for Vec3 {}
impl Lattice for DVec3 {}

/// The corners of a box's face at `end`, 0 or 1, of `axis`, anticlockwise about that axis.
fn face(ends: [IVec3; 2], axis: usize, end: usize) -> [IVec3; 4] {
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(i, j)| {
        let mut corner = ends[end];
        (corner[u], corner[v]) = (ends[i][u], ends[j][v]);
        corner
    })
}

fn exposed_faces(solid: &Solid) -> Vec<[IVec3; 4]> {
    let sides = solid.cells.iter().flat_map(|&cell| (0..6).map(move |i| (cell, i / 2, i % 2)));
    sides
        .filter(|&(cell, axis, end)| !solid.has(cell + IVec3::AXES[axis] * [-1, 1][end]))
        .map(|(cell, axis, end)| face([cell, cell + 1], axis, end))
        .collect()
}

/// Two triangles for each face, with either diagonal and either winding.
fn triangles(random: &mut Random, faces: Vec<[IVec3; 4]>) -> Vec<Vec<IVec3>> {
    let mut triangles = Vec::new();
    for mut face in faces {
        face.rotate_left(random.below(2));
        for half in [[0, 1, 2], [0, 2, 3]] {
            let mut corners = half.map(|corner| face[corner]).to_vec();
            corners.swap(0, random.below(2));
            triangles.push(corners);
        }
    }
    triangles
}

/// The loops of unit edges around a 2D solid, which is on their left.
fn rings(solid: &Solid) -> Vec<Vec<IVec3>> {
    let left = |way: IVec3| IVec3::Z.cross(way);
    let mut edges = Vec::new();
    for &cell in &solid.cells {
        let corners = face([cell, cell + 1], 2, 0);
        let sides = (0..4).map(|i| (corners[i], corners[(i + 1) % 4] - corners[i]));
        edges.extend(sides.filter(|&(_, way)| !solid.has(cell - left(way))));
    }
    let (all, mut rings) = (edges.clone(), Vec::new());
    while let Some(&(mut from, mut way)) = edges.first() {
        let mut ring = Vec::new();
        while let Some(index) = edges.iter().position(|&edge| edge == (from, way)) {
            ring.push(edges.remove(index).0);
            from += way;
            let turns = [left(way), way, -left(way)];
            way = turns.into_iter().find(|&turn| all.contains(&(from, turn))).unwrap();
        }
        rings.push(ring);
    }
    rings
}

/// `None` if the solid is in several pieces.
fn polygon(random: &mut Random, solid: &Solid) -> Option<Vec<Vec<IVec3>>> {
    let mut rings = rings(solid);
    let is_hole = |ring: &Vec<IVec3>| {
        (0..ring.len()).map(|i| ring[i].cross(ring[(i + 1) % ring.len()]).z).sum::<i32>() < 0
    };
    rings.sort_by_key(is_hole);
    if !rings[1..].iter().all(is_hole) {
        return None;
    }
    for ring in &mut rings {
        let (all, count) = (ring.clone(), ring.len());
        let is_corner =
            |i: usize| all[(i + count - 1) % count] + all[(i + 1) % count] != 2 * all[i];
        *ring =
            (0..count).filter(|&i| is_corner(i) || random.below(3) == 0).map(|i| all[i]).collect();
        if random.below(2) == 0 {
            ring.reverse();
        }
    }
    Some(rings)
}

/// The edges of one closed chain through all of `rings`, if they share enough points to join.
fn chain(random: &mut Random, mut rings: Vec<Vec<IVec3>>) -> Option<Vec<Vec<IVec3>>> {
    let mut chain = vec![rings[0][0]];
    while !rings.is_empty() {
        let joins = |ring: &Vec<IVec3>| ring.iter().any(|point| chain.contains(point));
        let mut ring = rings.remove(rings.iter().position(joins)?);
        if random.below(2) == 0 {
            ring.reverse();
        }
        let start = ring.iter().position(|point| chain.contains(point))?;
        ring.rotate_left(start);
        let at = chain.iter().position(|&point| point == ring[0])?;
        chain.splice(at..at, ring);
    }
    Some(chain.windows(2).map(<[_]>::to_vec).collect())
}
