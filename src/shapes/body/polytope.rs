//! The core of convex hulls: corners, faces, and which faces meet at each corner.

use super::farthest;
use crate::math::{Aabb, Wide};
use alloc::{vec, vec::Vec};
use smallvec::SmallVec;

/// With more corners than this, walking uphill along edges beats looking at them all.
const MOST_TO_SCAN: usize = 48;

#[derive(Debug)]
pub(crate) struct Polytope<W> {
    /// A small hull keeps these two in place, which saves a query two cache misses.
    points: SmallVec<[W; 8]>,
    normals: SmallVec<[W; 8]>,
    face_corners: Lists,
    corner_faces: Lists,
    neighbours: Lists,
    /// Well-spread corners, to start a walk from.
    landmarks: Vec<u32>,
    bounds: Aabb<W>,
    center: W,
}

impl<W: Wide> Polytope<W> {
    /// `points` are the hull's corners, at least one. Each face lists its corners anticlockwise, as
    /// seen from outside; in 2D the corners run anticlockwise, and face i goes from corner i to the next. A flat hull has two
    /// opposite faces, and one with less to it has none.
    pub fn new(points: Vec<W>, faces: &[Vec<u32>]) -> Self {
        let mut corner_faces = vec![Vec::new(); points.len()];
        let mut neighbours = corner_faces.clone();
        for (face, corners) in (0..).zip(faces) {
            for (&corner, &next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                corner_faces[corner as usize].push(face);
                neighbours[corner as usize].push(next);
            }
        }
        let spread = (0..27).map(|i| W::from_fn(|axis| f64::from(i / [1, 3, 9][axis] % 3 - 1)));
        let mut landmarks: Vec<u32> = spread.map(|way| farthest(&points, way) as u32).collect();
        landmarks.sort_unstable();
        landmarks.dedup();
        let offsets = points.iter().fold(W::ZERO, |sum, &point| sum + (point - points[0]));
        Self {
            normals: faces.iter().map(|corners| face_normal(&points, corners)).collect(),
            face_corners: Lists::new(faces),
            corner_faces: Lists::new(&corner_faces),
            neighbours: Lists::new(&neighbours),
            landmarks,
            bounds: Aabb::around(points.iter().copied()),
            center: points[0] + offsets / points.len() as f64,
            points: SmallVec::from_slice(&points),
        }
    }

    #[inline]
    pub fn points(&self) -> &[W] {
        &self.points
    }

    /// Each face's unit outward normal; zero for a face that is too thin to have one.
    #[inline]
    pub fn normals(&self) -> &[W] {
        &self.normals
    }

    #[inline]
    pub fn corners_of(&self, face: usize) -> &[u32] {
        self.face_corners.get(face)
    }

    #[inline]
    pub fn faces_at(&self, corner: usize) -> &[u32] {
        self.corner_faces.get(corner)
    }

    /// The corners that share an edge with `corner`.
    #[inline]
    pub fn neighbours_of(&self, corner: usize) -> &[u32] {
        self.neighbours.get(corner)
    }

    #[inline]
    pub fn bounds(&self) -> &Aabb<W> {
        &self.bounds
    }

    #[inline]
    pub fn center(&self) -> W {
        self.center
    }

    /// The index of a corner that is farthest along `direction`.
    #[inline]
    pub fn farthest(&self, direction: W) -> usize {
        if self.points.len() <= MOST_TO_SCAN {
            farthest(&self.points, direction)
        } else {
            self.climb(direction)
        }
    }

    fn climb(&self, direction: W) -> usize {
        let highest = |from: usize, corners: &[u32]| {
            corners.iter().map(|&corner| corner as usize).fold(from, |best, corner| {
                // The difference keeps its digits where two corners are close together.
                let rise = (self.points[corner] - self.points[best]).dot(direction);
                if rise > 0.0 { corner } else { best }
            })
        };
        let mut corner = highest(0, &self.landmarks);
        for _ in 0..self.points.len() {
            match highest(corner, self.neighbours_of(corner)) {
                top if top == corner => break,
                higher => corner = higher,
            }
        }
        corner
    }
}

fn face_normal<W: Wide>(points: &[W], corners: &[u32]) -> W {
    let spoke = |i: usize| points[corners[i] as usize] - points[corners[0] as usize];
    let area = if W::DIM == 2 {
        -spoke(1).perp()
    } else {
        (2..corners.len()).fold(W::ZERO, |sum, i| sum + spoke(i - 1).cross(spoke(i)))
    };
    area.direction().unwrap_or(W::ZERO)
}

/// Lists of indices, end to end.
#[derive(Debug)]
struct Lists {
    starts: Vec<usize>,
    items: Vec<u32>,
}

impl Lists {
    fn new(lists: &[Vec<u32>]) -> Self {
        let mut starts = vec![0];
        for list in lists {
            starts.push(starts[starts.len() - 1] + list.len());
        }
        Self { starts, items: lists.concat() }
    }

    #[inline]
    fn get(&self, list: usize) -> &[u32] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}
